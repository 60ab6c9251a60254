//! What is loaded: the cartridge's shared assets, and at most one level's bundle.

use std::sync::Arc;

use crate::cart::{Assets, Bundle, Cartridge, Shelf, Usage};
use crate::map::{Area, Content, Level, Scene, Tiles};
use crate::wording::unknown;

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
}

/// The loaded level, as the game has changed it.
#[derive(Clone)]
pub struct Stage {
    owner: Owner,
    pub name: Arc<str>,
    pub assets: Arc<Assets>,
    pub level: Arc<Level>,
    area: usize,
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
            ram_bytes: usage.maps.used(),
            video_bytes: usage.video.used(),
            sound_bytes: usage.sound.used(),
        }
    }

    pub fn enter(&mut self, name: &str) -> Result<(), String> {
        let names = || self.level.areas.iter().map(|area| area.name.as_str());
        self.area = names().position(|area| area == name).ok_or_else(|| unknown("area", name, names()))?;
        Ok(())
    }

    pub fn area(&self) -> &Area {
        &self.level.areas[self.area]
    }

    pub fn area_mut(&mut self) -> &mut Area {
        Arc::make_mut(&mut Arc::make_mut(&mut self.level).areas[self.area])
    }

    /// Changes a tile layer, and keeps count of the RAM that it takes.
    pub fn edit_tiles<T>(&mut self, layer: usize, edit: impl FnOnce(&mut Tiles) -> T) -> T {
        let Content::Tiles(tiles) = &mut self.area_mut().layers[layer].content else { panic!("not a tile layer") };
        let (before, result, after) = (tiles.ram_bytes(), edit(Arc::make_mut(tiles)), tiles.ram_bytes());
        self.ram_bytes = self.ram_bytes + after - before;
        result
    }

    pub fn scene(&self, tick: u64) -> Scene<'_> {
        Scene { level: &self.level, area: self.area(), tick, parallax: true }
    }
}
