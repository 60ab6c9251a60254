//! The ways that bodies have gone in a tick, and where they first met each other.

use std::ops::Range;

use glam::DVec3;

use super::{Bounds, Collider, Contact, Hit, Placed, Probe, Source, Strike, Tree};
use crate::error::{Error, Result};
use crate::fuel::Fuel;
use crate::physics::World;

/// A tick with more than this is refused, which bounds their memory.
const MOST_HITS: usize = 1 << 20;

const WORK_PER_STRETCH: usize = 8;
const WORK_PER_HIT: usize = 24;

/// An end of a straight leg.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    /// From 0 to 1 over the tick.
    pub time: f64,
    pub position: DVec3,
}

struct Path {
    /// Where it ends.
    collider: Collider,
    /// From time 0 to time 1. Their positions are from the end.
    waypoints: Range<usize>,
    reacts: bool,
}

#[derive(Default)]
pub(super) struct Paths {
    paths: Vec<Path>,
    waypoints: Vec<Waypoint>,
    entries: Vec<(Bounds, u32)>,
    tree: Tree<u32>,
}

/// The leg that goes on from a time, as its start and its end.
fn leg_after(waypoints: &[Waypoint], time: f64) -> [Waypoint; 2] {
    let next = waypoints.partition_point(|waypoint| waypoint.time <= time);
    [waypoints[next - 1], waypoints[next]]
}

fn position_on([from, to]: [Waypoint; 2], time: f64) -> DVec3 {
    from.position.lerp(to.position, (time - from.time) / (to.time - from.time))
}

impl Paths {
    pub fn clear(&mut self) {
        self.paths.clear();
        self.waypoints.clear();
        self.entries.clear();
    }

    pub fn add(&mut self, collider: Collider, reacts: bool, [start, end]: [DVec3; 2], turns: &[Waypoint]) {
        let first = self.waypoints.len();
        let turns = turns.iter().filter(|turn| turn.time < 1.0);
        self.waypoints.push(Waypoint { time: 0.0, position: start - end });
        self.waypoints.extend(turns.map(|turn| Waypoint { position: turn.position - end, ..*turn }));
        self.waypoints.push(Waypoint { time: 1.0, position: DVec3::ZERO });

        let way = Bounds::of(self.waypoints[first..].iter().map(|waypoint| waypoint.position));
        let shape = collider.form.bounds();
        self.entries.push((Bounds { min: shape.min + way.min, max: shape.max + way.max }, self.paths.len() as u32));
        self.paths.push(Path { collider, waypoints: first..self.waypoints.len(), reacts });
    }

    /// Adds a hit for each pair that has met, if either of them reacts.
    pub fn find_hits<T: Placed>(&mut self, world: &World<T>, hits: &mut Vec<Hit>, fuel: &Fuel) -> Result<()> {
        self.tree.build(&self.entries, fuel);
        for (path, &(bounds, index)) in self.paths.iter().zip(&self.entries).filter(|(path, _)| path.reacts) {
            let entity = path.collider.entity;
            self.tree.search(&Probe::still(bounds), fuel, |&other_index| {
                let other = &self.paths[other_index as usize];
                let is_sought_here = !other.reacts || index < other_index;
                if is_sought_here
                    && bounds.meets(&self.entries[other_index as usize].0)
                    && world[entity.slot].can_touch(&world[other.collider.entity.slot])
                    && let Some(contact) = self.first_contact(path, other, fuel)
                {
                    fuel.charge(WORK_PER_HIT);
                    hits.push(Hit::new(entity, Strike { contact, source: Source::Entity(other.collider.entity) }));
                }
            });
            if hits.len() > MOST_HITS {
                return Err(Error::OutOfFuel);
            }
        }
        fuel.check()
    }

    /// Sweeps by relative motion over each stretch of time in which neither changes course.
    fn first_contact(&self, path: &Path, other: &Path, fuel: &Fuel) -> Option<Contact> {
        let mut from = 0.0;
        while from < 1.0 {
            fuel.charge(WORK_PER_STRETCH);
            let legs = [path, other].map(|path| leg_after(&self.waypoints[path.waypoints.clone()], from));
            let to = legs[0][1].time.min(legs[1][1].time);
            let [starts, ends] = [from, to].map(|time| legs.map(|leg| position_on(leg, time)));
            let offset = starts[0] - starts[1];
            if let Some(contact) =
                path.collider.form.meet(offset, ends[0] - ends[1] - offset, &other.collider.form, fuel)
            {
                let point = contact.point + starts[1].lerp(ends[1], contact.time);
                return Some(Contact { time: from + (to - from) * contact.time, point, ..contact });
            }
            from = to;
        }
        None
    }
}
