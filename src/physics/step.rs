//! One tick of movement: every body moves, and then the contacts along their paths are found.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::broad::BoxIndex;
use super::motion::{Buffers, Mover, Obstacles};
use super::path::{PathRecord, SLICE_LENGTH, Waypoint, first_contact};
use super::stacks::Stacks;
use super::sweep::Contact;
use super::{Body, Entity, EntityId, EntityRef, Ground, Place, Response, Slot, World};
use crate::error::{Error, Result};
use crate::fuel::Fuel;

/// A tick with more pairs of nearby entities than this is refused, which bounds the memory of its hits.
const MAX_PAIRS: usize = 1 << 21;

const WORK_PER_BODY: usize = 8;
const WORK_PER_SOLID: usize = 64;
const WORK_PER_SLICE: usize = 4;
const WORK_PER_SWEEP: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Party {
    Entity(EntityRef),
    Terrain(Place),
}

/// The contact's normal points at `entity`. Between two entities, that is the one with the lower id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub entity: EntityRef,
    pub other: Party,
    pub contact: Contact,
}

impl Hit {
    fn between(entity: EntityRef, other: EntityRef, contact: Contact) -> Self {
        if other.id < entity.id {
            Self {
                entity: other,
                other: Party::Entity(entity),
                contact: Contact { normal: -contact.normal, ..contact },
            }
        } else {
            Self { entity, other: Party::Entity(other), contact }
        }
    }

    /// Terrain counts as 0.
    fn ids(&self) -> [EntityId; 2] {
        match self.other {
            Party::Entity(other) => [self.entity.id, other.id],
            Party::Terrain(_) => [self.entity.id, 0],
        }
    }
}

/// A part of a path.
#[derive(Clone, Copy)]
struct Slice {
    slot: Slot,
    reacts: bool,
    times: [f32; 2],
}

/// How far a solid entity has moved in this tick.
#[derive(Clone, Copy)]
struct Displacement {
    /// With any jump that the game gave it.
    in_all: DVec2,
    by_velocity: DVec2,
}

/// Buffers that each step fills anew.
#[derive(Default)]
pub struct Scratch {
    /// By slot.
    paths: Vec<PathRecord>,
    turns: Vec<Waypoint>,
    /// In the order of moving.
    queue: Vec<Slot>,
    solids: BoxIndex<Slot>,
    stacks: Stacks,
    displacements: FxHashMap<EntityId, Displacement>,
    buffers: Buffers,
    slices: BoxIndex<Slice>,
    pairs: Vec<[Slot; 2]>,
}

impl<T> World<T> {
    /// Moves every body, and leaves the contacts in `hits`. The only error is running out of fuel.
    pub fn step(&mut self, ground: Option<Ground>, scratch: &mut Scratch, fuel: &Fuel) -> Result<()> {
        self.tidy();
        self.forget_indexes();
        self.hits.clear();
        scratch.paths.resize(self.slots.len(), PathRecord::default());
        scratch.turns.clear();
        scratch.displacements.clear();
        // A step that ran out of fuel has left these behind.
        scratch.solids.clear();
        scratch.slices.clear();
        fuel.spend(self.count(), WORK_PER_BODY)?;

        self.move_bodies(ground.filter(|ground| !ground.is_empty()), scratch, fuel)?;
        self.find_hits(scratch, fuel)?;
        self.sort_hits();
        Ok(())
    }

    fn move_bodies(&mut self, ground: Option<Ground>, scratch: &mut Scratch, fuel: &Fuel) -> Result<()> {
        let any_reacts = self.accelerate();
        let solid_count = self.queue_bodies(scratch, fuel);
        let is_open_space = ground.is_none() && solid_count == 0;
        for index in 0..scratch.queue.len() {
            let slot = scratch.queue[index];
            let body = &mut self[slot].body;
            let start = body.position;
            let settled = body.settled.position;
            let first_turn = scratch.turns.len() as u32;
            if is_open_space || body.shapes.is_none() || body.response == Response::Ignore {
                body.position += if body.pause == 0 { body.velocity } else { DVec2::ZERO };
                body.support = None;
            } else {
                self.move_against_obstacles(slot, ground, scratch, fuel);
            }

            let Entity { id, body, .. } = &mut self[slot];
            let end = limited(body.position, Body::MAX_POSITION);
            body.position = end;
            body.settle();
            if body.is_solid() && end != settled {
                scratch.displacements.insert(*id, Displacement { in_all: end - settled, by_velocity: end - start });
            }
            let path = PathRecord { start, end, turns: first_turn..scratch.turns.len() as u32 };
            if any_reacts && body.shapes.is_some() {
                fuel.charge(body.shape_work());
                path.with(&scratch.turns).slice(body.bounds(), |bounds, times| {
                    fuel.charge(WORK_PER_SLICE);
                    scratch.slices.add(bounds, Slice { slot, reacts: body.reacts, times });
                });
            }
            scratch.paths[slot as usize] = path;
            fuel.check()?;
        }
        Ok(())
    }

    /// Returns whether any body reacts to another.
    fn accelerate(&mut self) -> bool {
        let mut any_reacts = false;
        self.for_each_mut(|Entity { body, .. }| {
            any_reacts |= body.reacts;
            body.rested = body.pause > 0;
            if !body.rested {
                body.velocity = limited(body.velocity + body.acceleration + DVec2::Y * body.gravity, Body::MAX_SPEED);
                body.angle += body.spin;
            }
        });
        any_reacts
    }

    /// Platforms move first, then what is stacked on them from the bottom up, and then all else. Indexes the solids
    /// too, and returns how many they are.
    fn queue_bodies(&self, Scratch { queue, solids, stacks, .. }: &mut Scratch, fuel: &Fuel) -> usize {
        queue.clear();
        for (slot, Entity { body, .. }) in self.iter().filter(|(_, entity)| entity.body.is_solid()) {
            fuel.charge(body.shape_work() + WORK_PER_SOLID);
            // Its box has to hold it wherever this tick takes it, which for a rider is up to its carrier.
            let may_be_carried = body.support > Some(0) || body.gravity > 0.0;
            let reach = body.velocity.abs().max_element() + if may_be_carried { SLICE_LENGTH } else { 0.0 };
            solids.add(body.bounds().moved(body.position).grown(reach), slot);
            queue.push(slot);
        }
        solids.build();
        stacks.measure(queue, self.slots.len(), |slot| self.slot_of(self[slot].body.support?));
        queue.sort_by_key(|&slot| (stacks.height(slot), self[slot].body.gravity > 0.0));
        let solid_count = queue.len();
        if solid_count == 0 {
            queue.extend(self.order.iter().map(|entity| entity.slot));
        } else {
            queue.extend(self.iter().filter(|(_, entity)| !entity.body.is_solid()).map(|(slot, _)| slot));
        }
        solid_count
    }

    fn move_against_obstacles(&mut self, slot: Slot, ground: Option<Ground>, scratch: &mut Scratch, fuel: &Fuel) {
        let Scratch { solids, displacements, buffers, turns, .. } = scratch;
        let entity = &self[slot];
        let body = &entity.body;
        let is_moving = body.velocity != DVec2::ZERO && body.pause == 0;
        let is_disturbed = is_moving || body.settled != body.placement();
        let is_fixture = body.is_solid() && body.support.is_none();
        if !is_disturbed && (displacements.is_empty() || is_fixture) {
            return;
        }

        let mut mover = Mover::new(Obstacles { world: self, ground, solids: Some(solids), fuel }, entity, buffers);
        if body.response.is_blocked() && !displacements.is_empty() {
            if let Some(carrier) = body.support
                && let Some(carried) = displacements.get(&carrier)
            {
                mover.shove(carried.in_all, carrier);
            }
            solids.query(&body.bounds().moved(mover.position), fuel, |other| {
                let other = &self[other];
                if Some(other.id) != body.support
                    && entity.can_touch(other)
                    && let Some(pushed) = displacements.get(&other.id)
                {
                    // Nothing breaks free of a one-way platform, so one that is set higher has to lift what it passes.
                    mover.yield_to(other, if other.body.solidity.one_way { pushed.in_all } else { pushed.by_velocity });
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
        let support = if body.response.is_blocked() { mover.land((mover.position.x - before.x).abs()) } else { None };

        let Mover { position, velocity, .. } = mover;
        let moved = EntityRef { id: entity.id, slot };
        for &(contact, place) in &buffers.bumps {
            let hit = match place {
                Place::Entity(id) => {
                    Hit::between(moved, EntityRef { id, slot: self.slot_of(id).expect("it was just met") }, contact)
                }
                _ => Hit { entity: moved, other: Party::Terrain(place), contact },
            };
            self.hits.push(hit);
        }
        turns.extend(&buffers.turns);
        let body = &mut self[slot].body;
        body.position = position;
        body.velocity = velocity;
        body.support = support;
    }

    fn find_hits(&mut self, scratch: &mut Scratch, fuel: &Fuel) -> Result<()> {
        let Scratch { paths, turns, slices, pairs, .. } = scratch;
        slices.build();
        pairs.clear();
        slices.pairs(fuel, |a, b| {
            let at_once = a.times[0] <= b.times[1] && b.times[0] <= a.times[1];
            if at_once && (a.reacts || b.reacts) && pairs.len() <= MAX_PAIRS && self[a.slot].can_touch(&self[b.slot]) {
                pairs.push(if self[a.slot].id < self[b.slot].id { [a.slot, b.slot] } else { [b.slot, a.slot] });
            }
        });
        if pairs.len() > MAX_PAIRS {
            return Err(Error::OutOfFuel);
        }
        fuel.check()?;
        pairs.sort_unstable();
        pairs.dedup();
        for &slots in pairs.iter() {
            let [a, b] = slots.map(|slot| &self[slot]);
            let [a_path, b_path] = slots.map(|slot| paths[slot as usize].with(turns));
            let stretches = a_path.leg_count() + b_path.leg_count() - 1;
            fuel.spend(a.body.shape_count() * b.body.shape_count() * stretches, WORK_PER_SWEEP)?;
            if let Some(contact) = first_contact(&a.body, a_path, &b.body, b_path) {
                let [a, b] = slots.map(|slot| EntityRef { id: self[slot].id, slot });
                self.hits.push(Hit::between(a, b, contact));
            }
        }
        Ok(())
    }

    /// By time, and then by ids. A solid entity can be met by moving against it and by overlapping it, and only the
    /// earlier of the two is kept.
    fn sort_hits(&mut self) {
        let by_time = |a: &Hit, b: &Hit| a.contact.time.total_cmp(&b.contact.time);
        self.hits.sort_by(|a, b| a.ids().cmp(&b.ids()).then_with(|| by_time(a, b)));
        self.hits.dedup_by(|later, first| later.ids() == first.ids() && matches!(first.other, Party::Entity(_)));
        self.hits.sort_by(by_time);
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
