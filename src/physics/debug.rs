//! Outlines of all that collides.

use super::{Convex, Ground, World};
use crate::fuel::Fuel;
use crate::video::{Color, DisplayList, Paint, nearest_pixel, to_pixel};

const WORK_PER_FIGURE: usize = 24;

/// In pixels.
const NORMAL_LENGTH: f64 = 12.0;

fn outline(list: &mut DisplayList, figure: &Convex, rgb: u32) {
    let color = Color::from_hex(rgb);
    if figure.radius > 0.0 {
        list.circle(nearest_pixel(figure.corners[0]), to_pixel(figure.radius + 0.5), Some(1), color, Paint::PLAIN);
    }
    figure.sides().for_each(|(from, to)| list.line(nearest_pixel(from), nearest_pixel(to), color, Paint::PLAIN));
}

impl<T> World<T> {
    /// Terrain is blue, or yellow if one-way. Entities are green, and contacts red with a line along the normal.
    pub fn draw_shapes(&self, ground: Option<Ground>, list: &mut DisplayList, fuel: &Fuel) {
        let is_paid = || fuel.spend(1, WORK_PER_FIGURE).is_ok();
        if let Some(ground) = ground {
            ground.for_each_piece(&list.view().into(), fuel, |piece| {
                if is_paid() {
                    outline(list, &piece.figure, if piece.one_way { 0xffe040 } else { 0x40a0ff });
                }
            });
        }
        fuel.charge(self.count());
        for figure in self.iter().flat_map(|(_, entity)| entity.body.placed_figures()).take_while(|_| is_paid()) {
            outline(list, &figure, 0x40ff60);
        }
        let red = Color::from_hex(0xff3030);
        for contact in self.hits.iter().map(|hit| hit.contact).take_while(|_| is_paid()) {
            let point = nearest_pixel(contact.point);
            list.circle(point, 2, None, red, Paint::PLAIN);
            list.line(point, nearest_pixel(contact.point + contact.normal * NORMAL_LENGTH), red, Paint::PLAIN);
        }
    }
}
