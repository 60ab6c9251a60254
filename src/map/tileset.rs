//! The art of a map, and what each tile means.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::Object;
use crate::value::{self, Properties};
use crate::video::{Animation, Image};

/// How a tile's size relates to the place where it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fit {
    /// Scaled to its cell, and not drawn at its own size.
    pub to_cell: bool,
    /// Scaled alike in both directions, and centred.
    pub keep_aspect: bool,
    /// On an object it is drawn at its own size, and not stretched over the object's box.
    pub keep_size: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tile {
    pub class: String,
    pub properties: Properties,
    pub animation: Option<Animation>,
    /// In the pixels of the upright tile.
    pub shapes: Vec<Object>,
}

impl Tile {
    /// Whether a cell is solid for having this tile.
    pub fn is_solid(&self) -> bool {
        value::flag(&self.properties, "solid").unwrap_or(!self.shapes.is_empty() || self.is_one_way())
    }

    pub fn is_one_way(&self) -> bool {
        value::flag(&self.properties, "one_way").unwrap_or(false)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tileset {
    pub name: String,
    /// A frame for each tile. It is empty where a collection skips an id, or the builder left a tile out.
    pub image: Arc<Image>,
    /// Moves every tile as it is drawn.
    pub offset: IVec2,
    pub fit: Fit,
    /// Only the tiles that have something to say.
    pub tiles: BTreeMap<u32, Tile>,
}

impl Tileset {
    /// The frame that shows for a tile, animated or not.
    #[inline]
    pub fn frame_at(&self, tile: u32, tick: u64) -> u32 {
        self.tiles
            .get(&tile)
            .and_then(|tile| tile.animation.as_ref())
            .map_or(tile, |animation| animation.frame_at(tick))
    }

    pub fn is_valid(&self) -> bool {
        let tile_is_valid = |tile: &Tile| {
            tile.animation.iter().all(|animation| animation.fits(self.image.frames.len()))
                && tile.shapes.iter().all(Object::is_valid)
        };
        self.image.is_valid()
            && self.offset.min_element() >= -(1 << 16)
            && self.offset.max_element() <= 1 << 16
            && self.tiles.values().all(tile_is_valid)
    }

    pub fn ram_bytes(&self) -> usize {
        let tile_bytes = |tile: &Tile| {
            let steps = tile.animation.as_ref().map_or(0, |animation| animation.steps().len());
            let shapes: usize = tile.shapes.iter().map(Object::ram_bytes).sum();
            32 + tile.class.len() + value::ram_bytes(&tile.properties) + steps * 8 + shapes
        };
        self.tiles.values().map(tile_bytes).sum()
    }
}
