//! The loaded level, as the game has changed it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{Library, Owner};
use crate::cart::{Assets, Bundle, Footprint};
use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::fuel::Fuel;
use crate::map::{Area, Content, Level, MapView, Object, Tiles, Tileset};
use crate::physics::{Aabb, Ground, Navigator, ShadowCasters, Terrain, Walker};
use crate::video::Model;
use crate::wording::other_spellings;

/// Names a map object within its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectRef {
    area: u32,
    id: u32,
}

#[derive(Clone)]
pub struct Stage {
    pub(super) owner: Owner,
    pub name: Arc<str>,
    pub assets: Arc<Assets>,
    pub level: Arc<Level>,
    area: usize,
    /// Made anew on each visit to an area.
    terrain: Arc<Terrain>,
    /// A cache, but state all the same, since a miss costs CPU.
    shadow_casters: ShadowCasters,
    /// The same.
    pub paths: Navigator,
    /// The objects that are not to be spawned again.
    used_up: Arc<BTreeSet<ObjectRef>>,
    pub ram_bytes: usize,
    /// As it was loaded, with the shared assets.
    pub footprint: Footprint,
}

impl Stage {
    /// It starts in the level's first area.
    pub(super) fn new(owner: Owner, name: &str, footprint: Footprint, bundle: Bundle) -> Self {
        Self {
            owner,
            name: name.into(),
            assets: Arc::new(bundle.assets),
            level: Arc::new(bundle.level),
            area: 0,
            terrain: Arc::default(),
            shadow_casters: ShadowCasters::default(),
            paths: Navigator::default(),
            used_up: Arc::default(),
            ram_bytes: footprint.maps,
            footprint,
        }
    }

    /// For areas that a game makes with no level loaded. It is of no use until it has one.
    pub(super) fn blank(name: &str, footprint: Footprint) -> Self {
        Self::new(Owner::BLANK, name, footprint, Bundle { assets: Assets::default(), level: Level::default() })
    }

    /// Goes on from where the same level of another build is.
    pub(super) fn take_over(&mut self, other: &Self, fuel: &Fuel) -> Result<()> {
        self.enter(&other.area().name, fuel)?;
        self.ram_bytes = self.level.ram_bytes();
        let moved = |used: &ObjectRef| {
            let area = self.area_index(&other.level.areas[used.area as usize].name, fuel).ok()?;
            Some(ObjectRef { area: area as u32, id: used.id })
        };
        self.used_up = Arc::new(other.used_up.iter().filter_map(moved).collect());
        Ok(())
    }

    pub fn area_index(&self, name: &str, fuel: &Fuel) -> Result<usize> {
        fuel.charge(self.level.areas.len());
        let names = || self.level.areas.iter().map(|area| area.name.as_str());
        let exactly = |name: &str| names().position(|area| area == name);
        let index = exactly(name).or_else(|| other_spellings(name).find_map(|spelling| exactly(&spelling)));
        index.ok_or_else(|| Error::unknown("area", name, names()))
    }

    /// The area has no terrain until [`Self::make_terrain`].
    pub(super) fn enter(&mut self, name: &str, fuel: &Fuel) -> Result<()> {
        self.area = self.area_index(name, fuel)?;
        self.terrain = Arc::default();
        self.shadow_casters = ShadowCasters::default();
        self.paths = Navigator::default();
        Ok(())
    }

    pub fn area(&self) -> &Area {
        &self.level.areas[self.area]
    }

    /// The model that the area is, if it is in space.
    pub(super) fn model(&self) -> Result<Option<&Arc<Model>>> {
        let find = |name: &str| self.assets.models.get(name).ok_or("the cartridge is damaged: an area lacks its model");
        Ok(self.area().model.as_deref().map(find).transpose()?)
    }

    /// `moves_terrain` is whether the change may.
    pub fn area_mut(&mut self, moves_terrain: bool) -> &mut Area {
        if moves_terrain {
            self.shadow_casters = ShadowCasters::default();
            self.paths = Navigator::default();
        }
        Arc::make_mut(&mut Arc::make_mut(&mut self.level).areas[self.area])
    }

    /// Changes one cell of a tile layer, and keeps count of the RAM that it takes.
    pub fn edit_cell(&mut self, layer: usize, at: IVec2, fuel: &Fuel, edit: impl FnOnce(&mut Tiles)) {
        let area = &self.level.areas[self.area];
        let cell = area.layers[layer].tiles().expect("it is a tile layer").grid.cell_box(at);
        let reach = self.terrain.reach().moved(IVec2::new(cell.left, cell.bottom)).union(cell);
        self.paths.forget(&Aabb::from(reach).moved(area.layers[layer].offset), fuel);
        self.shadow_casters = ShadowCasters::default();

        let Content::Tiles(tiles) = &mut self.area_mut(false).layers[layer].content else { panic!("not a tile layer") };
        let before = tiles.ram_bytes();
        edit(Arc::make_mut(tiles));
        let after = tiles.ram_bytes();
        self.ram_bytes = self.ram_bytes + after - before;
    }

    /// Marks the objects that become entities, and makes the terrain from the rest.
    pub(super) fn make_terrain(
        &mut self,
        is_entity: impl Fn(&Object) -> bool,
        work_per_object: usize,
        edition: Edition,
        fuel: &Fuel,
    ) -> Result<()> {
        for layer in &mut self.area_mut(true).layers {
            fuel.spend(1 + layer.objects().len(), work_per_object)?;
            if let Content::Objects(objects) = &mut layer.content {
                for object in Arc::make_mut(objects) {
                    object.is_spawned = is_entity(object);
                }
            }
        }
        self.terrain = Arc::new(Terrain::new(&self.level, self.area(), edition, fuel)?);
        Ok(())
    }

    /// For an object of this area.
    pub(super) fn object_ref(&self, id: u32) -> ObjectRef {
        ObjectRef { area: self.area as u32, id }
    }

    pub(super) fn use_up(&mut self, object: ObjectRef) {
        Arc::make_mut(&mut self.used_up).insert(object);
    }

    pub(super) fn is_used_up(&self, object: ObjectRef) -> bool {
        self.used_up.contains(&object)
    }

    pub fn ground(&self, tick: u64) -> Ground<'_> {
        Ground { map: self.map_view(tick), terrain: &self.terrain }
    }

    /// See [`ShadowCasters::for_each_side`].
    pub fn for_each_open_side(&mut self, tick: u64, bounds: &Aabb, fuel: &Fuel, visit: impl FnMut([DVec2; 2])) {
        let mut casters = std::mem::take(&mut self.shadow_casters);
        casters.for_each_side(self.ground(tick), bounds, fuel, visit);
        self.shadow_casters = casters;
    }

    /// See [`Navigator::path`].
    pub fn path(&mut self, walker: &Walker, ends: [DVec2; 2], range: f64, fuel: &Fuel) -> Result<Option<Vec<DVec2>>> {
        let mut paths = std::mem::take(&mut self.paths);
        let path = paths.path(self.ground(0), walker, ends, range, fuel);
        self.paths = paths;
        path
    }

    /// Adds an area that a game has made, in place of any of its name. With a tileset, that is its only one.
    pub(super) fn add_area(&mut self, mut area: Area, tileset: Option<Tileset>, fuel: &Fuel) -> Result<()> {
        fuel.spend(self.ram_bytes / 16 + 8 * self.level.areas.len(), 1)?;
        let mut level = Level::clone(&self.level);
        if let Some(tileset) = tileset {
            let mut tilesets = level.tilesets.to_vec();
            let index = replace_or_add(&mut tilesets, tileset, |a, b| a.name == b.name);
            level.tilesets = tilesets.into();
            area.tilesets = vec![(1, index as u32)];
        }
        area.tile_reach = level.tile_reach(&area);
        replace_or_add(&mut level.areas, Arc::new(area), |a, b| a.name == b.name);
        self.ram_bytes = level.ram_bytes();
        self.level = Arc::new(level);
        Ok(())
    }

    pub fn map_view(&self, tick: u64) -> MapView<'_> {
        MapView { level: &self.level, area: self.area(), tick, parallax: true }
    }

    pub fn hold_map(&self) -> HeldMap {
        HeldMap { level: self.level.clone(), area: self.area, ram_bytes: self.ram_bytes }
    }
}

/// Returns its index.
fn replace_or_add<T>(items: &mut Vec<T>, item: T, is_same: fn(&T, &T) -> bool) -> usize {
    let index = items.iter().position(|other| is_same(other, &item)).unwrap_or(items.len());
    items.splice(index..items.len().min(index + 1), [item]);
    index
}

/// The map as it was at one moment, which stays so whatever a script does to the level meanwhile.
pub struct HeldMap {
    pub level: Arc<Level>,
    area: usize,
    ram_bytes: usize,
}

impl HeldMap {
    pub fn area(&self) -> &Area {
        &self.level.areas[self.area]
    }

    pub fn view(&self, tick: u64) -> MapView<'_> {
        MapView { level: &self.level, area: self.area(), tick, parallax: true }
    }

    /// Pays for the copy that a write has had to make while the map was held. Chunks of cells are shared, not copied.
    pub(super) fn release(self, library: &Library, fuel: &Fuel) {
        if library.stage.as_ref().is_some_and(|stage| !Arc::ptr_eq(&stage.level, &self.level)) {
            fuel.charge(self.ram_bytes / 32);
        }
    }
}
