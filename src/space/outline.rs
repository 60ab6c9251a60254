//! Outlines of all that collides, drawn over a view.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::{Bounds, Capsule, Figure, Hit, Placed, Probe, Structure, Upright};
use crate::fuel::Fuel;
use crate::physics::World;
use crate::video::{Color, DisplayList, Paint, View, nearest_pixel};

const WORK_PER_LINE: usize = 24;
const RING_SIDES: u32 = 16;

/// Lines hide nothing, so all of a level's would be a blur. Only those this near to the focus are drawn.
const RANGE: f64 = 8.0;
const MOST_TRIANGLES: usize = 4000;

const NORMAL_LENGTH: f64 = 0.5;

pub struct Outliner<'a> {
    pub list: &'a mut DisplayList,
    pub view: View,
    pub fuel: &'a Fuel,
}

impl Outliner<'_> {
    /// Terrain is blue, or yellow if one-way. Entities are green, and contacts red, along their normals.
    pub fn draw<T: Placed>(&mut self, world: &World<T>, terrain: &Structure, hits: &[Hit], focus: DVec3) {
        let fuel = self.fuel;
        let near = Probe::still(Bounds::around(focus, DVec3::splat(RANGE)));
        let mut room = 0..MOST_TRIANGLES;
        terrain.search(None, &near, fuel, |triangle, piece| {
            let is_one_way = terrain.pieces()[piece as usize].marks.is_one_way;
            if room.next().is_some() {
                self.figure(&Figure::Triangle(triangle), if is_one_way { 0xffe040 } else { 0x40a0ff });
            }
        });
        fuel.charge(world.count());
        let around = Probe::still(near.bounds.grown(3.0 * RANGE));
        let mut room = 0..MOST_TRIANGLES;
        for form in world.iter().filter_map(|(_, entity)| entity.actor.in_space()?.form()) {
            form.search(&around, fuel, |figure| {
                if room.next().is_some() {
                    self.figure(&figure, 0x40ff60);
                }
            });
        }
        for contact in hits.iter().map(|hit| hit.strike.contact) {
            self.line(contact.point, contact.point + contact.normal * NORMAL_LENGTH, 0xff3030);
        }
    }

    fn line(&mut self, from: DVec3, to: DVec3, rgb: u32) {
        if self.fuel.spend(1, WORK_PER_LINE).is_ok()
            && let Some(ends) = self.view.project_line([from, to])
        {
            let [from, to] = ends.map(|end| nearest_pixel(end) + self.list.camera);
            self.list.line(from, to, Color::from_hex(rgb), Paint::PLAIN);
        }
    }

    fn figure(&mut self, figure: &Figure, rgb: u32) {
        match figure {
            Figure::Triangle(triangle) => {
                triangle.sides().into_iter().for_each(|(start, side)| self.line(start, start + side, rgb));
            }
            Figure::Upright(upright) => match upright.as_capsule() {
                Some(capsule) => self.capsule(&capsule, rgb),
                None => self.block(upright, rgb),
            },
        }
    }

    fn block(&mut self, block: &Upright, rgb: u32) {
        let corner = |bits: usize| {
            let signs = DVec3::from([0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { -1.0 } else { 1.0 }));
            block.center + block.outwards(block.half * signs)
        };
        for (from, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if from & axis == 0 {
                self.line(corner(from), corner(from | axis), rgb);
            }
        }
    }

    /// Two rings round it, and two over it.
    fn capsule(&mut self, capsule: &Capsule, rgb: u32) {
        let around = |side: u32| DVec2::from_angle(TAU * f64::from(side) / f64::from(RING_SIDES)) * capsule.radius;
        let end = |side: u32| if side < RING_SIDES / 2 { capsule.high() } else { capsule.low };
        for side in 0..RING_SIDES {
            let [from, to] = [side, side + 1].map(around);
            for center in [capsule.low, capsule.high()] {
                self.line(center + DVec3::new(from.x, 0.0, from.y), center + DVec3::new(to.x, 0.0, to.y), rgb);
            }
            for across in [DVec3::X, DVec3::Z] {
                let [from, to] = [from, to].map(|point| across * point.x + DVec3::Y * point.y);
                self.line(end(side) + from, end(side) + to, rgb);
                if side % (RING_SIDES / 2) == 0 {
                    self.line(capsule.low + from, capsule.high() + from, rgb);
                }
            }
        }
    }
}
