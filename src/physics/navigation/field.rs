//! The cheapest ways to one goal: A* backwards from it, which goes on from where it stopped for each new start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::lattice::{Lattice, STEPS};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::physics::Ground;

/// Of one search, which bounds its memory.
const MOST_POINTS: usize = 1 << 18;

const WORK_TO_SETTLE: usize = 24;
const WORK_TO_REORDER: usize = 2;

#[derive(Clone, Copy)]
struct Mark {
    cost: f32,
    /// The one of [`STEPS`] that led here from nearer the goal.
    step: u8,
    is_settled: bool,
}

/// The bits of a float that is not negative are in its order.
type Entry = Reverse<(u32, [i32; 2])>;

#[derive(Clone)]
pub struct Field {
    pub goal: IVec2,
    marks: FxHashMap<IVec2, Mark>,
    frontier: BinaryHeap<Entry>,
}

fn entry(lattice: &Lattice, at: IVec2, cost: f32, start: DVec2) -> Entry {
    let at_least = cost + lattice.place(at).distance(start) as f32 * lattice.least_cost;
    Reverse((at_least.to_bits(), at.into()))
}

impl Field {
    pub fn new(goal: IVec2) -> Self {
        let marks = [(goal, Mark { cost: 0.0, step: 0, is_settled: false })].into_iter().collect();
        Self { goal, marks, frontier: [Reverse((0, goal.into()))].into() }
    }

    pub fn known(&self) -> usize {
        self.marks.len()
    }

    /// Whether searching on would tell nothing more of a point.
    pub fn has_settled(&self, at: IVec2) -> bool {
        self.frontier.is_empty() || self.marks.get(&at).is_some_and(|mark| mark.is_settled)
    }

    /// Goes on until `start` is settled, or cannot be within `range`.
    pub fn search(
        &mut self,
        lattice: &mut Lattice,
        ground: Ground,
        start: IVec2,
        range: f64,
        fuel: &Fuel,
    ) -> Result<()> {
        let aim = lattice.place(start);
        // What is settled stays right whatever the search aims for, so only the frontier has to be put in a new order.
        fuel.spend(self.frontier.len(), WORK_TO_REORDER)?;
        let waiting = self.frontier.drain().map(|Reverse((_, at))| (IVec2::from(at), self.marks[&IVec2::from(at)]));
        let waiting: Vec<Entry> =
            waiting.filter(|(_, mark)| !mark.is_settled).map(|(at, mark)| entry(lattice, at, mark.cost, aim)).collect();
        self.frontier = waiting.into();

        while let Some(&Reverse((at_least, at))) = self.frontier.peek() {
            if self.marks.get(&start).is_some_and(|mark| mark.is_settled) || f64::from(f32::from_bits(at_least)) > range
            {
                break;
            }
            if self.marks.len() > MOST_POINTS {
                return Err(
                    format!("no way was found among {MOST_POINTS} places. Give a `range`, or a nearer goal").into()
                );
            }
            fuel.spend(1, 4)?;
            self.frontier.pop();
            self.settle(lattice, ground, at.into(), aim, fuel);
        }
        Ok(())
    }

    fn settle(&mut self, lattice: &mut Lattice, ground: Ground, at: IVec2, aim: DVec2, fuel: &Fuel) {
        let mark = self.marks.get_mut(&at).expect("the frontier is marked");
        if std::mem::replace(&mut mark.is_settled, true) {
            return;
        }
        fuel.charge(WORK_TO_SETTLE);
        let (so_far, here) = (mark.cost, lattice.point(ground, at, fuel));
        for (step, next) in (0..).zip(STEPS.map(|step| at + step)).filter(|(step, _)| here.open >> step & 1 == 1) {
            let known = self.marks.get(&next).copied();
            if known.is_some_and(|known| known.is_settled) {
                continue;
            }
            let cost = so_far
                + lattice.lengths[usize::from(step)] * f32::midpoint(here.cost, lattice.cost(ground, next, fuel));
            if cost < known.map_or(f32::INFINITY, |known| known.cost) {
                self.marks.insert(next, Mark { cost, step, is_settled: false });
                self.frontier.push(entry(lattice, next, cost, aim));
            }
        }
    }

    /// Each point from `start` to the goal.
    pub fn way_from(&self, start: IVec2, range: f64, fuel: &Fuel) -> Option<Vec<IVec2>> {
        self.marks.get(&start).filter(|mark| mark.is_settled && f64::from(mark.cost) <= range)?;
        let next = |&at: &IVec2| (at != self.goal).then(|| at - STEPS[usize::from(self.marks[&at].step)]);
        let way: Vec<IVec2> = std::iter::successors(Some(start), next).collect();
        fuel.charge(3 * way.len());
        Some(way)
    }
}
