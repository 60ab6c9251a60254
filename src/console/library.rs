//! What is loaded: the cartridge's shared assets, and at most one level's bundle.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;

use crate::cart::{Assets, Bundle, Cartridge, Shelf, Usage};
use crate::map::{Area, Content, Level, Object, Scene, Tiles};
use crate::wording::unknown;
use crate::world::{Aabb, Ground, Outlines, Terrain};

/// The bundle that an asset is in: the shared one, or else a level's index plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(pub u32);

impl Owner {
    pub const SHARED: Self = Self(0);
}

#[derive(Clone)]
pub struct Library {
    pub cartridge: Cartridge,
    pub stage: Option<Stage>,
}

impl Library {
    /// The level's assets come first, so that they can stand in for shared ones of the same name.
    pub fn loaded(&self) -> impl Iterator<Item = (Owner, &Assets)> {
        let level = self.stage.iter().map(|stage| (stage.owner, &*stage.assets));
        level.chain([(Owner::SHARED, self.cartridge.shared())])
    }

    /// The error is the name of the level that is not loaded.
    #[inline]
    pub fn assets(&self, owner: Owner) -> Result<&Assets, &str> {
        match &self.stage {
            _ if owner == Owner::SHARED => Ok(self.cartridge.shared()),
            Some(stage) if stage.owner == owner => Ok(&stage.assets),
            _ => Err(self.cartridge.level_names().nth(owner.0 as usize - 1).unwrap_or_default()),
        }
    }

    pub fn find<T>(&self, noun: &str, name: &str, shelf: fn(&Assets) -> &Shelf<T>) -> Result<(Owner, usize), String> {
        let found = self.loaded().find_map(|(owner, assets)| Some((owner, shelf(assets).index_of(name)?)));
        found.ok_or_else(|| unknown(noun, name, self.loaded().flat_map(|(_, assets)| shelf(assets).names())))
    }

    pub fn find_sound(&self, name: &str) -> Result<(Owner, usize), String> {
        self.find("sound", name, |assets| &assets.sounds)
    }
}

/// The loaded level, as the game has changed it.
#[derive(Clone)]
pub struct Stage {
    owner: Owner,
    pub name: Arc<str>,
    pub assets: Arc<Assets>,
    pub level: Arc<Level>,
    area: usize,
    /// Made anew on each visit to an area.
    terrain: Arc<Terrain>,
    outlines: Outlines,
    /// The areas and ids of objects that are not to be spawned again.
    spent: Arc<BTreeSet<(u32, u32)>>,
    pub ram_bytes: usize,
    pub video_bytes: usize,
    pub sound_bytes: usize,
}

impl Stage {
    /// Starts in the level's first area.
    pub fn new(index: usize, name: &str, bundle: Bundle) -> Self {
        let usage = Usage::of(&Assets::default(), Some(&bundle));
        Self {
            owner: Owner(index as u32 + 1),
            name: name.into(),
            assets: Arc::new(bundle.assets),
            level: Arc::new(bundle.level),
            area: 0,
            terrain: Arc::default(),
            outlines: Outlines::default(),
            spent: Arc::default(),
            ram_bytes: usage.maps.used(),
            video_bytes: usage.video.used(),
            sound_bytes: usage.sound.used(),
        }
    }

    pub fn enter(&mut self, name: &str) -> Result<(), String> {
        let names = || self.level.areas.iter().map(|area| area.name.as_str());
        self.area = names().position(|area| area == name).ok_or_else(|| unknown("area", name, names()))?;
        (self.terrain, self.outlines) = Default::default();
        Ok(())
    }

    pub fn area(&self) -> &Area {
        &self.level.areas[self.area]
    }

    /// `moves_terrain` is whether the change may.
    pub fn area_mut(&mut self, moves_terrain: bool) -> &mut Area {
        if moves_terrain {
            self.outlines = Outlines::default();
        }
        Arc::make_mut(&mut Arc::make_mut(&mut self.level).areas[self.area])
    }

    /// Changes a tile layer, and keeps count of the RAM that it takes.
    pub fn edit_tiles<T>(&mut self, layer: usize, edit: impl FnOnce(&mut Tiles) -> T) -> T {
        let Content::Tiles(tiles) = &mut self.area_mut(true).layers[layer].content else { panic!("not a tile layer") };
        let (before, result, after) = (tiles.ram_bytes(), edit(Arc::make_mut(tiles)), tiles.ram_bytes());
        self.ram_bytes = self.ram_bytes + after - before;
        result
    }

    /// Marks the objects that become entities, and makes the terrain from the rest. Returns the terrain's size.
    pub fn hand_over_objects(&mut self, mut is_entity: impl FnMut(&Object) -> bool) -> usize {
        for layer in &mut self.area_mut(true).layers {
            if let Content::Objects(objects) = &mut layer.content {
                Arc::make_mut(objects).iter_mut().for_each(|object| object.is_spawned = is_entity(object));
            }
        }
        self.terrain = Arc::new(Terrain::new(&self.level, self.area()));
        self.terrain.size()
    }

    pub fn is_same_visit(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.terrain, &other.terrain)
    }

    /// Names an object of this area within the level.
    pub fn origin_of(&self, object: u32) -> (u32, u32) {
        (self.area as u32, object)
    }

    pub fn spend(&mut self, origin: (u32, u32)) {
        Arc::make_mut(&mut self.spent).insert(origin);
    }

    pub fn is_spent(&self, object: u32) -> bool {
        self.spent.contains(&self.origin_of(object))
    }

    pub fn ground(&self, tick: u64) -> Ground<'_> {
        Ground { scene: self.scene(tick), terrain: &self.terrain }
    }

    /// See [`Outlines::for_each_side`].
    pub fn for_each_open_side(&mut self, tick: u64, bounds: &Aabb, visit: impl FnMut([DVec2; 2])) -> usize {
        let mut outlines = std::mem::take(&mut self.outlines);
        let work = outlines.for_each_side(self.ground(tick), bounds, visit);
        self.outlines = outlines;
        work
    }

    pub fn scene(&self, tick: u64) -> Scene<'_> {
        Scene { level: &self.level, area: self.area(), tick, parallax: true }
    }
}
