//! The sides of the terrain that face the open, for shadows.

use std::f64::consts::TAU;

use glam::{DVec2, I64Vec2};

use super::{Aabb, Ground};

const CIRCLE_CORNERS: u32 = 16;

/// Ends are compared in this many parts of a pixel.
const FINENESS: f64 = 16.0;

type Side = [[i64; 2]; 2];

/// Memory to work in.
#[derive(Clone, Default)]
pub struct Outlines(Vec<Side>);

impl Outlines {
    /// Visits the sides of the solids that meet `bounds`, but for those that two of them share. Each goes clockwise
    /// around its solid. One-way platforms have none. Returns the work it took.
    pub fn for_each_side(&mut self, ground: Ground, bounds: &Aabb, mut visit: impl FnMut([DVec2; 2])) -> usize {
        let sides = &mut self.0;
        let mut add = |ends: [DVec2; 2]| sides.push(ends.map(|end| (end * FINENESS).round().as_i64vec2().to_array()));
        let work = ground.for_each_piece(bounds, |piece| match (piece.one_way, &piece.figure.corners[..]) {
            (true, _) => {}
            (_, &[center]) => {
                let rim =
                    |step: u32| DVec2::from_angle(f64::from(step % CIRCLE_CORNERS) * TAU / f64::from(CIRCLE_CORNERS));
                (0..CIRCLE_CORNERS)
                    .for_each(|step| add([step, step + 1].map(|step| center + rim(step) * piece.figure.radius)));
            }
            (_, &[from, to]) => [[from, to], [to, from]].into_iter().for_each(&mut visit),
            _ => piece.figure.sides().for_each(|(from, to)| add([from, to])),
        });
        sides.sort_unstable();
        for side in sides.iter().filter(|&&[from, to]| sides.binary_search(&[to, from]).is_err()) {
            visit(side.map(|end| I64Vec2::from(end).as_dvec2() / FINENESS));
        }
        let count = sides.len();
        sides.clear();
        4 * work + 16 * count
    }
}
