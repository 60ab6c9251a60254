//! Draws a display list on a canvas.

use fearless_simd::dispatch;

use super::Rasterizer;
use crate::error::Result;
use crate::fuel::Fuel;
use crate::video::command::Shape;
use crate::video::transform::Transformer;
use crate::video::{DisplayList, Planes, Rect, reference};

/// For a unit of the CPU, in one plane.
const COVERED_PIXELS_PER_UNIT: usize = 4;
const COPIED_PIXELS_PER_UNIT: usize = 32;

const WORK_PER_PRIMITIVE: usize = 12;
const WORK_PER_ERASED_PIXEL: usize = 2;

impl Rasterizer {
    /// The list is of the canvas's size. If it `erases`, what it covers becomes see-through.
    pub fn draw_on(&mut self, planes: &mut Planes, list: &DisplayList, erases: bool, fuel: &Fuel) -> Result<()> {
        let mut transformer = self.transformer.take().unwrap_or_else(|| Box::new(Transformer::new()));
        let list = transformer.expand(list, self.level);
        let drawn = list.commands.iter().filter(|command| command.shape != Shape::ClearDepth);
        let part = drawn.fold(Rect::default(), |part, command| part.union(command.bounds.rect()));
        let result = if erases {
            let mut mask = Planes::new(planes.size());
            fuel.charge(part.area() as usize * WORK_PER_ERASED_PIXEL);
            self.draw_on_both(&mut mask, list, part, fuel).map(|()| planes.erase(&mask, part))
        } else {
            self.draw_on_both(planes, list, part, fuel)
        };
        self.transformer = Some(transformer);
        result
    }

    fn draw_on_both(&mut self, planes: &mut Planes, list: &DisplayList, part: Rect, fuel: &Fuel) -> Result<()> {
        let work = list.covered_pixels() as usize / COVERED_PIXELS_PER_UNIT
            + list.triangles.covered as usize
            + part.area() as usize / COPIED_PIXELS_PER_UNIT
            + (list.commands.len() + list.triangles.all.len()) * WORK_PER_PRIMITIVE;
        // What is opaque stays so, and so does all that a list starts by filling.
        let fills = list.commands.first().is_some_and(|first| {
            matches!(first.shape, Shape::Fill(_)) && first.is_opaque() && first.bounds.rect() == part
        });
        let are_alike = fills || planes.is_opaque_in(part);
        fuel.spend(if are_alike { 1 } else { 2 }, work)?;

        let rows: Vec<_> = planes.rows(part).collect();
        self.draw_on_plane(&mut planes.over_black, list, part, &rows);
        if are_alike {
            rows.into_iter().for_each(|row| planes.over_white[row.clone()].copy_from_slice(&planes.over_black[row]));
        } else {
            self.draw_on_plane(&mut planes.over_white, list, part, &rows);
        }
        Ok(())
    }

    fn draw_on_plane(&mut self, plane: &mut [u16], list: &DisplayList, part: Rect, rows: &[std::ops::Range<usize>]) {
        let Some(level) = self.level else { return plane.copy_from_slice(&reference::draw_over(list, plane)) };
        let placed = || (part.top as usize..).zip(rows.iter().cloned());
        for (y, row) in placed() {
            self.canvas.from(part.left, y)[..row.len()].copy_from_slice(&plane[row]);
        }
        self.art.prepare(list);
        self.glyphs.begin_frame();
        dispatch!(level, simd => self.draw_batch(simd, list, &list.commands));
        for (y, row) in placed() {
            plane[row.clone()].copy_from_slice(&self.canvas.from(part.left, y)[..row.len()]);
        }
    }
}
