//! Outlines of all that collides.

use super::{Convex, Ground, World};
use crate::video::{Color, DisplayList, Paint, nearest_pixel, to_pixel};

const WORK_PER_FIGURE: usize = 12;

fn outline(list: &mut DisplayList, figure: &Convex, rgb: u32) {
    let color = Color::from_hex(rgb);
    if figure.radius > 0.0 {
        list.circle(nearest_pixel(figure.corners[0]), to_pixel(figure.radius + 0.5), Some(1), color, Paint::PLAIN);
    }
    figure.sides().for_each(|(from, to)| list.line(nearest_pixel(from), nearest_pixel(to), color, Paint::PLAIN));
}

impl World {
    /// Terrain is blue, or yellow if one-way. Entities are green, and contacts red with a line along the normal.
    /// Returns the work it took.
    pub fn draw_shapes(&self, ground: Option<Ground>, list: &mut DisplayList) -> usize {
        let (view, color) = (list.view().into(), |one_way| if one_way { 0xffe040 } else { 0x40a0ff });
        let terrain =
            |ground: Ground| ground.for_each_piece(&view, |piece| outline(list, &piece.figure, color(piece.one_way)));
        let work = 4 * ground.map_or(0, terrain);
        let figures = self.iter().flat_map(|(_, entity)| entity.body.placed_figures());
        let figures = figures.map(|figure| outline(list, &figure, 0x40ff60)).count();
        for contact in self.hits.iter().map(|hit| hit.contact) {
            let (red, point) = (Color::from_hex(0xff3030), nearest_pixel(contact.point));
            list.circle(point, 2, None, red, Paint::PLAIN);
            list.line(point, nearest_pixel(contact.point + contact.normal * 12.0), red, Paint::PLAIN);
        }
        work + (figures + self.hits.len()) * WORK_PER_FIGURE
    }
}
