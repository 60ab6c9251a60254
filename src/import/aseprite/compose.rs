//! Flattens the layers of one frame.

use std::borrow::Cow;

use glam::IVec2;

use super::blend::blend;
use super::{Cel, Frame, Layer, Outcome, Sprite};
use crate::import::Picture;
use crate::video::{Orientation, Rect, Rgba};

impl Sprite {
    /// Counted from 0.
    pub fn frame(&self, index: usize) -> Outcome<Picture> {
        self.compose(&self.frames[index], None)
    }

    fn ancestors(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.layers[layer].parent, |&index| self.layers[index].parent)
    }

    /// The whole frame, or with `composes_groups`, only what is directly in `group`.
    fn compose(&self, frame: &Frame, group: Option<usize>) -> Outcome<Picture> {
        let is_drawn = |&index: &usize| match self.composes_groups {
            true => self.layers[index].parent == group,
            false => !self.layers[index].is_group && self.ancestors(index).all(|outer| self.layers[outer].visible),
        };
        self.spend(self.layers.len() as u64 * 8)?;
        let mut order: Vec<(usize, usize)> = (0..self.layers.len()).filter(is_drawn).enumerate().collect();
        order.retain(|&(_, index)| self.layers[index].visible);
        order.sort_by_key(|&(among_siblings, index)| {
            let z_index = frame.cels.get(&index).map_or(0, |cel| cel.z_index);
            let place = if self.z_index_counts_siblings { among_siblings } else { index };
            (place as i64 + i64::from(z_index), z_index)
        });
        let mut canvas = Picture::clear(self.size.x as u32, self.size.y as u32);
        for (_, index) in order {
            let layer = &self.layers[index];
            if layer.is_group {
                self.spend(canvas.bounds().area() * 8)?;
                for (under, over) in canvas.pixels.iter_mut().zip(self.compose(frame, Some(index))?.pixels) {
                    *under = blend(*under, over, layer.blend, f32::from(layer.opacity) / 255.0);
                }
            } else if let Some(cel) = frame.cels.get(&index) {
                self.draw_cel(&mut canvas, frame, layer, cel)?;
            }
        }
        Ok(canvas)
    }

    fn draw_cel(&self, canvas: &mut Picture, frame: &Frame, layer: &Layer, cel: &Cel) -> Outcome<()> {
        let each = cel.tile_format.map_or(self.pixel_bytes, |(bytes, _)| bytes);
        let count = cel.size.as_u64vec2().element_product();
        let data = match cel.is_compressed {
            true => Cow::Owned(self.unpack(&cel.data, count, each)?),
            false => {
                Cow::Borrowed(cel.data.get(..count as usize * each).ok_or("the file is damaged: a cel is cut short")?)
            }
        };
        let entry = |at: IVec2| &data[(at.y as usize * cel.size.x as usize + at.x as usize) * each..][..each];
        let tileset = layer.tileset.and_then(|id| self.tilesets.get(&id));
        let tiles = cel
            .tile_format
            .map(|(_, masks)| tileset.zip(Some(masks)).ok_or("the file is damaged: a tileset is missing"));
        let tiles = tiles.transpose()?;
        let pixel = |at: IVec2| {
            let Some((tileset, [id_mask, flips @ ..])) = tiles else { return Some(entry(at)) };
            let (size, tile) = (tileset.tile_size, entry(at / tileset.tile_size));
            let tile = tile.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte));
            let orientation = Orientation::from_bits_retain(
                flips.iter().rfold(0, |bits, mask| bits << 1 | u8::from(tile & mask != 0)),
            );
            let within = orientation.source(at % size, orientation.size(size));
            let index =
                ((tile & id_mask) as usize * size.y as usize + within.y as usize) * size.x as usize + within.x as usize;
            tileset.pixels.chunks(self.pixel_bytes).nth(index).filter(|_| within.cmplt(size).all())
        };

        let extent = cel.size.saturating_mul(tiles.map_or(IVec2::ONE, |(tileset, _)| tileset.tile_size));
        let visible = Rect::new(cel.at.x, cel.at.y, extent.x, extent.y).intersection(canvas.bounds());
        self.spend(visible.area())?;
        let opacity = f32::from(cel.opacity) * f32::from(layer.opacity) / (255.0 * 255.0);
        for at in visible.points() {
            if let Some(bytes) = pixel(at - cel.at) {
                let under = &mut canvas.pixels[(at.y * self.size.x + at.x) as usize];
                *under = blend(*under, self.color(bytes, frame, layer), layer.blend, opacity);
            }
        }
        Ok(())
    }

    fn color(&self, bytes: &[u8], frame: &Frame, layer: &Layer) -> Rgba {
        match *bytes {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [gray, alpha] => [gray, gray, gray, alpha],
            [index] if index != self.transparent_index || layer.is_background => frame.palette[usize::from(index)],
            _ => [0; 4],
        }
    }
}
