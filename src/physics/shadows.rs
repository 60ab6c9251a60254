//! The sides of the terrain that face the open, for shadows.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::terrain::Piece;
use super::{Aabb, Ground};
use crate::fuel::Fuel;
use crate::video::Rect;

const CIRCLE_CORNERS: u32 = 16;

/// Ends are compared in this many parts of a pixel.
const FINENESS: f64 = 16.0;

type Side = [[i64; 2]; 2];

/// Sides are found and kept a square of this many pixels at a time.
const BLOCK: f64 = 128.0;
const MOST_BLOCKS: usize = 2048;

/// To sort a side, and to look for its twin.
const WORK_PER_SIDE: usize = 24;

/// The sides that have been found so far. It must be emptied when the terrain changes.
#[derive(Clone, Default)]
pub struct ShadowCasters(FxHashMap<IVec2, Arc<[[DVec2; 2]]>>);

impl ShadowCasters {
    /// Visits the sides of the solids that meet `bounds`, but for those that two of them share. Each goes clockwise
    /// around its solid, and may come twice. One-way platforms have none.
    pub fn for_each_side(&mut self, ground: Ground, bounds: &Aabb, fuel: &Fuel, mut visit: impl FnMut([DVec2; 2])) {
        if self.0.len() > MOST_BLOCKS {
            self.0.clear();
        }
        for block in Rect::around([bounds.min / BLOCK, bounds.max / BLOCK]).points() {
            let square = Aabb { min: block.as_dvec2() * BLOCK, max: (block + 1).as_dvec2() * BLOCK };
            let sides = self.0.entry(block).or_insert_with(|| open_sides(ground, &square, fuel));
            if fuel.spend(1 + sides.len(), 4).is_err() {
                return;
            }
            sides.iter().copied().filter(|&side| reaches(side, bounds)).for_each(&mut visit);
        }
    }
}

fn reaches([from, to]: [DVec2; 2], bounds: &Aabb) -> bool {
    Aabb { min: from.min(to), max: from.max(to) }.meets(bounds)
}

fn open_sides(ground: Ground, square: &Aabb, fuel: &Fuel) -> Arc<[[DVec2; 2]]> {
    let mut sides = Vec::<Side>::new();
    let mut lines = Vec::new();
    let mut add = |ends: [DVec2; 2]| {
        if fuel.spend(1, WORK_PER_SIDE).is_ok() {
            sides.push(ends.map(|end| (end * FINENESS).round().as_i64vec2().to_array()));
        }
    };
    // The spare pixel finds the neighbours that share a side along the square's edge.
    ground.for_each_piece(&square.grown(1.0), fuel, |Piece { figure, one_way, .. }| match figure.corners[..] {
        _ if one_way => {}
        [center] => {
            let rim = |step: u32| DVec2::from_angle(f64::from(step % CIRCLE_CORNERS) * TAU / f64::from(CIRCLE_CORNERS));
            for step in 0..CIRCLE_CORNERS {
                add([step, step + 1].map(|step| center + rim(step) * figure.radius));
            }
        }
        [from, to] => lines.extend([[from, to], [to, from]]),
        _ => figure.sides().for_each(|(from, to)| add([from, to])),
    });
    sides.sort_unstable();
    let unshared = sides.iter().filter(|&&[from, to]| sides.binary_search(&[to, from]).is_err());
    let unshared = unshared.map(|side| side.map(|end| I64Vec2::from(end).as_dvec2() / FINENESS));
    unshared.chain(lines).filter(|&side| reaches(side, &square.grown(0.5))).collect()
}
