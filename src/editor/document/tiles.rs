//! Edits of a tile's collision shapes and of its animation.

use glam::DVec2;

use super::{Edited, GONE, Place, State};
use crate::import::draft::Item;

/// In the pixels of the tile.
pub enum TileShape {
    /// Between two corners, like the next.
    Box([DVec2; 2]),
    Ellipse([DVec2; 2]),
    Polygon(Vec<DVec2>),
}

/// A tile's id in its tileset, and how many milliseconds it shows for.
pub type Frame = (u32, u32);

impl State {
    fn edit_tile_part(
        &mut self,
        tileset: &Place,
        id: u32,
        tag: &str,
        edit: impl FnOnce(&mut Item) -> Edited,
    ) -> Edited {
        let tile = self.described_tile(tileset, id)?;
        let item = self.item_mut(&tile)?;
        let mut part = item.part(tag);
        edit(&mut part)?;
        item.set_part(part);
        Ok(())
    }

    pub fn add_tile_shape(&mut self, tileset: &Place, id: u32, shape: &TileShape) -> Edited {
        if self.item(tileset).ok_or(GONE)?.part("grid").get("orientation") == Some("isometric") {
            return Err("this tileset's shapes lie on an isometric grid. Draw them in Tiled".into());
        }
        self.edit_tile_part(tileset, id, "objectgroup", |group| {
            let last = group.tagged("object").filter_map(|(_, object)| object.number("id")).fold(0.0, f64::max);
            group.set_text("draworder", "index");
            let object = group.push(group.fresh("object"));
            let (corner, size) = match shape {
                TileShape::Box([one, other]) | TileShape::Ellipse([one, other]) => {
                    (one.min(*other), (one - other).abs())
                }
                TileShape::Polygon(_) => Default::default(),
            };
            let numbers = [last + 1.0, corner.x, corner.y, size.x, size.y];
            for (name, number) in ["id", "x", "y", "width", "height"].into_iter().zip(numbers) {
                object.set_number(name, number);
            }
            match shape {
                TileShape::Box(_) => {}
                TileShape::Ellipse(_) => object.set_form("ellipse"),
                TileShape::Polygon(points) => object.set_points(true, points),
            }
            Ok(())
        })
    }

    pub fn remove_tile_shape(&mut self, tileset: &Place, id: u32, rank: usize) -> Edited {
        self.edit_tile_part(tileset, id, "objectgroup", |group| {
            let index = group.tagged("object").nth(rank).ok_or(GONE)?.0;
            group.children.remove(index);
            Ok(())
        })
    }

    pub fn tile_animation(&self, tileset: &Place, id: u32) -> Vec<Frame> {
        let animation = self.tile(tileset, id).and_then(|tile| Some(self.item(&tile)?.part("animation")));
        let frame = |(_, frame): (_, &Item)| Some((frame.number("tileid")? as u32, frame.number("duration")? as u32));
        animation.unwrap_or_default().tagged("frame").filter_map(frame).collect()
    }

    pub fn set_tile_animation(&mut self, tileset: &Place, id: u32, frames: &[Frame]) -> Edited {
        self.edit_tile_part(tileset, id, "animation", |animation| {
            animation.children.clear();
            for &(tile, milliseconds) in frames {
                let frame = animation.push(animation.fresh("frame"));
                frame.set_number("tileid", tile.into());
                frame.set_number("duration", milliseconds.into());
            }
            Ok(())
        })
    }
}
