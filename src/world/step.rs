//! One tick of movement: every body moves, and then the contacts along their paths are found.

use std::ops::Range;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::broad::BoxIndex;
use super::convex::Aabb;
use super::motion::{Buffers, Mover, Obstacles};
use super::sweep::{Contact, sweep};
use super::{Body, EntityId, Ground, Place, Response, Slot, World};

/// A fast body's path is boxed in slices, since one box around a long diagonal would take in everything.
const SLICE_LENGTH: f64 = 32.0;
const MAX_SLICES: f64 = 64.0;

/// A tick with more pairs of nearby entities than this is refused.
const MAX_PAIRS: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Party {
    Entity(EntityId, Slot),
    Terrain(Place),
}

/// The contact's normal points at `entity`. Between two entities, that is the one with the lower id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub entity: (EntityId, Slot),
    pub other: Party,
    pub contact: Contact,
}

/// The step was given up, as it took more work than it was allowed.
#[derive(Debug)]
pub struct Overworked;

/// A body's way through this tick.
#[derive(Clone, Default)]
struct Path {
    start: DVec2,
    end: DVec2,
    /// In [`Scratch::turns`].
    turns: Range<u32>,
}

/// A part of a path.
#[derive(Clone, Copy)]
struct Slice {
    slot: Slot,
    reacts: bool,
    times: [f32; 2],
}

/// Memory that a step uses and the next one uses again. It holds no state.
#[derive(Default)]
pub struct Scratch {
    /// By slot.
    paths: Vec<Path>,
    turns: Vec<(f64, DVec2)>,
    /// The solid entities, and the others.
    queues: [Vec<Slot>; 2],
    any_reacts: bool,
    solids: BoxIndex<Slot>,
    /// For each solid entity that has moved: how far in all, and how far by its velocity.
    moved: FxHashMap<EntityId, (DVec2, DVec2)>,
    buffers: Buffers,
    slices: BoxIndex<Slice>,
    pairs: Vec<(Slot, Slot)>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl World {
    /// Moves every body, and leaves the contacts in `hits`. Returns the work that it took.
    pub fn step(&mut self, ground: Option<Ground>, scratch: &mut Scratch, budget: usize) -> Result<usize, Overworked> {
        self.tidy();
        self.hits.clear();
        scratch.paths.resize(self.slots.len(), Path::default());
        scratch.turns.clear();
        scratch.moved.clear();
        scratch.buffers.work = 8 * self.count();
        self.move_bodies(ground.filter(|ground| !ground.is_empty()), scratch, budget)?;
        self.find_hits(scratch, budget)?;

        let pair = |hit: &Hit| (hit.entity.0, if let Party::Entity(other, _) = hit.other { other } else { 0 });
        // A solid entity can be met by moving against it and by overlapping it, but is reported once.
        self.hits.sort_by(|a, b| pair(a).cmp(&pair(b)).then(a.contact.time.total_cmp(&b.contact.time)));
        self.hits.dedup_by(|later, first| pair(later) == pair(first) && pair(first).1 != 0);
        self.hits.sort_by(|a, b| a.contact.time.total_cmp(&b.contact.time));
        Ok(scratch.buffers.work)
    }

    fn move_bodies(&mut self, ground: Option<Ground>, scratch: &mut Scratch, budget: usize) -> Result<(), Overworked> {
        let [mut queue, mut others] = std::mem::take(&mut scratch.queues);
        queue.clear();
        others.clear();
        scratch.any_reacts = false;
        for &(_, slot) in &self.order {
            let body = &mut self.slots[slot as usize].as_mut().expect("the order is tidy").body;
            body.rested = body.pause > 0;
            scratch.any_reacts |= body.reacts;
            if body.pause == 0 {
                body.velocity = limited(body.velocity + body.acceleration + DVec2::Y * body.gravity, Body::MAX_SPEED);
                body.angle += body.spin;
            }
            if body.is_solid() {
                let may_be_shoved = body.support > Some(0) || body.gravity > 0.0;
                let (reach, ride) = (body.velocity.abs().max_element(), if may_be_shoved { SLICE_LENGTH } else { 0.0 });
                scratch.solids.add(body.bounds().moved(body.position).grown(reach + ride), slot);
                queue.push(slot);
            } else {
                others.push(slot);
            }
        }
        scratch.solids.build();
        // Platforms move first, then what is stacked on them from the bottom up, and then all else.
        let height = |slot: Slot| {
            std::iter::successors(Some(slot), |&slot| self.slot_of(self[slot].body.support?)).take(16).count()
        };
        queue.sort_by_key(|&slot| (height(slot), self[slot].body.gravity > 0.0));
        let is_open_space = ground.is_none() && queue.is_empty();
        for &slot in queue.iter().chain(&others) {
            let body = &mut self[slot].body;
            let (start, before) = (body.position, body.settled.0);
            let first_turn = scratch.turns.len() as u32;
            if is_open_space || body.shapes.is_none() || body.response == Response::Ignore {
                body.position += if body.pause == 0 { body.velocity } else { DVec2::ZERO };
                body.support = None;
            } else {
                self.move_against_obstacles(slot, ground, scratch);
            }
            let entity = &mut self[slot];
            let end = limited(entity.body.position, Body::MAX_POSITION);
            entity.body.position = end;
            entity.body.settle();
            if entity.body.is_solid() && end != before {
                scratch.moved.insert(entity.id, (end - before, end - start));
            }
            scratch.paths[slot as usize] = Path { start, end, turns: first_turn..scratch.turns.len() as u32 };
            if scratch.any_reacts && entity.body.shapes.is_some() {
                let (course, reacts) =
                    (Course { path: &scratch.paths[slot as usize], turns: &scratch.turns }, entity.body.reacts);
                course.slice(entity.body.bounds(), |bounds, times| {
                    scratch.slices.add(bounds, Slice { slot, reacts, times })
                });
            }
            if scratch.buffers.work > budget {
                return Err(Overworked);
            }
        }
        scratch.queues = [queue, others];
        Ok(())
    }

    fn move_against_obstacles(&mut self, slot: Slot, ground: Option<Ground>, scratch: &mut Scratch) {
        let (entity, Scratch { solids, moved, buffers, .. }) = (&self[slot], &mut *scratch);
        let body = &entity.body;
        let is_moving = body.velocity != DVec2::ZERO && body.pause == 0;
        let is_disturbed = is_moving || body.settled != (body.position, body.angle);
        if !is_disturbed && (moved.is_empty() || body.is_solid() && body.support.is_none()) {
            return;
        }
        let mut mover = Mover::new(Obstacles { world: self, ground, solids: Some(solids) }, entity, buffers);
        if body.response.is_blocked() && !moved.is_empty() {
            let support = body.support.and_then(|id| Some((id, moved.get(&id)?.0)));
            support.into_iter().for_each(|(id, carried)| mover.shove(carried, id));
            solids.query(&body.bounds().moved(mover.position), |other| {
                let other = &self[other];
                if let Some(&(in_all, by_velocity)) =
                    moved.get(&other.id).filter(|_| Some(other.id) != body.support && entity.can_touch(other))
                {
                    // Nothing breaks free of a one-way platform, so one that is set higher has to lift what it passes.
                    mover.yield_to(other, if other.body.solidity.one_way { in_all } else { by_velocity });
                }
            });
        }
        if is_disturbed && body.response.is_blocked() {
            mover.break_free();
        }
        let before = mover.position;
        if is_moving {
            mover.travel();
        }
        let support = body.response.is_blocked().then(|| mover.land((mover.position.x - before.x).abs())).flatten();
        let (id, position, velocity) = (entity.id, mover.position, mover.velocity);
        for &(contact, place) in &scratch.buffers.bumps {
            let other =
                if let Place::Entity(other) = place { self.slot_of(other).map(|slot| (other, slot)) } else { None };
            self.hits.push(match other {
                Some(other) if other.0 < id => Hit {
                    entity: other,
                    other: Party::Entity(id, slot),
                    contact: Contact { normal: -contact.normal, ..contact },
                },
                Some((other, other_slot)) => {
                    Hit { entity: (id, slot), other: Party::Entity(other, other_slot), contact }
                }
                None => Hit { entity: (id, slot), other: Party::Terrain(place), contact },
            });
        }
        scratch.turns.extend(&scratch.buffers.turns);
        let body = &mut self[slot].body;
        (body.position, body.velocity, body.support) = (position, velocity, support);
    }

    fn find_hits(&mut self, scratch: &mut Scratch, budget: usize) -> Result<(), Overworked> {
        let Scratch { paths, turns, slices, pairs, buffers: Buffers { work, .. }, .. } = scratch;
        let course = |slot: Slot| Course { path: &paths[slot as usize], turns };
        slices.build();
        pairs.clear();
        *work += slices.pairs(budget, |a, b| {
            let at_once = a.times[0] <= b.times[1] && b.times[0] <= a.times[1];
            if at_once && (a.reacts || b.reacts) && pairs.len() <= MAX_PAIRS && self[a.slot].can_touch(&self[b.slot]) {
                pairs.push(if self[a.slot].id < self[b.slot].id { (a.slot, b.slot) } else { (b.slot, a.slot) });
            }
        });
        if pairs.len() > MAX_PAIRS {
            return Err(Overworked);
        }
        pairs.sort_unstable();
        pairs.dedup();
        for &(a, b) in pairs.iter() {
            let (first, second) = (&self[a], &self[b]);
            *work += 16
                * [first, second]
                    .map(|entity| entity.body.shapes.as_ref().map_or(0, |shapes| shapes.len()))
                    .iter()
                    .product::<usize>();
            if *work > budget {
                return Err(Overworked);
            }
            if let Some(contact) = first_contact((&first.body, course(a)), (&second.body, course(b))) {
                self.hits.push(Hit { entity: (first.id, a), other: Party::Entity(second.id, b), contact });
            }
        }
        if *work > budget { Err(Overworked) } else { Ok(()) }
    }
}

/// Nearly always within the limit already, which is quicker to see than to clamp.
#[inline]
fn limited(vector: DVec2, limit: f64) -> DVec2 {
    if vector.x.abs() <= limit && vector.y.abs() <= limit {
        vector
    } else {
        vector.clamp(DVec2::splat(-limit), DVec2::splat(limit))
    }
}

#[derive(Clone, Copy)]
struct Course<'a> {
    path: &'a Path,
    turns: &'a [(f64, DVec2)],
}

impl Course<'_> {
    /// The times and positions at which its legs end.
    #[inline]
    fn stops(self) -> impl Iterator<Item = (f64, DVec2)> {
        self.turns[self.path.turns.start as usize..self.path.turns.end as usize]
            .iter()
            .copied()
            .chain([(1.0, self.path.end)])
    }

    /// A leg of no time, such as being carried, has been made by then.
    #[inline]
    fn position_at(self, time: f64) -> DVec2 {
        let mut from = (0.0, self.path.start);
        for to in self.stops() {
            if time < to.0 {
                return from.1.lerp(to.1, (time - from.0) / (to.0 - from.0));
            }
            from = to;
        }
        from.1
    }

    #[inline]
    fn slice(self, bounds: Aabb, mut visit: impl FnMut(Aabb, [f32; 2])) {
        let whole = self.path.end - self.path.start;
        if self.path.turns.is_empty() && whole.x.abs() < SLICE_LENGTH && whole.y.abs() < SLICE_LENGTH {
            return visit(bounds.moved(self.path.start).swept(whole), [0.0, 1.0]);
        }
        let (mut from, longest) = ((0.0, self.path.start), SLICE_LENGTH.max(2.0 * bounds.longest_side()));
        for to in self.stops() {
            let count = ((to.1 - from.1).abs().max_element() / longest).min(MAX_SLICES) as u32 + 1;
            let (duration, by) = ((to.0 - from.0) / f64::from(count), (to.1 - from.1) / f64::from(count));
            for index in (0..count).map(f64::from) {
                // The spare time is for rounding to `f32`.
                let times = [from.0 + duration * index - 1e-6, from.0 + duration * (index + 1.0) + 1e-6];
                visit(bounds.moved(from.1 + by * index).swept(by), times.map(|time| time as f32));
            }
            from = to;
        }
    }
}

/// Sweeps by relative motion over each stretch of time in which neither changes course.
#[inline]
fn first_contact((a, a_course): (&Body, Course), (b, b_course): (&Body, Course)) -> Option<Contact> {
    let mut from = 0.0;
    while from < 1.0 {
        let to = a_course
            .stops()
            .chain(b_course.stops())
            .map(|(time, _)| time)
            .filter(|&time| time > from)
            .fold(1.0, f64::min);
        let (a_start, b_start) = (a_course.position_at(from), b_course.position_at(from));
        let b_by = b_course.position_at(to) - b_start;
        let by = a_course.position_at(to) - a_start - b_by;
        let mut first = None::<Contact>;
        for moving in a.figures().map(|figure| figure.moved(a_start - b_start)) {
            for contact in b.figures().filter_map(|still| sweep(&moving, by, &still)) {
                first = first.filter(|first| first.time <= contact.time).or(Some(contact));
            }
        }
        if let Some(contact) = first {
            let point = contact.point + b_start + b_by * contact.time;
            return Some(Contact { time: from + (to - from) * contact.time, point, ..contact });
        }
        from = to;
    }
    None
}
