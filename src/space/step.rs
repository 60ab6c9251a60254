//! One tick of movement: every body moves, and then the contacts along their paths are found.

use glam::{DAffine3, DVec3};

use super::body::Placement;
use super::mover::{Mover, Trail};
use super::obstacles::Obstacle;
use super::path::Paths;
use super::{Body, Bounds, Collider, Obstacles, Placed, Probe, Shape, Source, Strike, Structure, TOUCH, Tree};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::physics::{self, Entity, EntityRef, Response, Slot, World};

const WORK_PER_BODY: usize = 12;
const WORK_PER_SOLID: usize = 40;
const WORK_PER_MOVER: usize = 40;

/// A walker's way is longer than its speed by the slope that it climbs, and this is more than that.
const DETOUR: f64 = 2.0;

/// The contact's normal points at `entity`. Between two entities, that is the one with the lower id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub entity: EntityRef,
    pub strike: Strike,
}

impl Hit {
    pub(super) fn new(entity: EntityRef, strike: Strike) -> Self {
        match strike.source {
            Source::Entity(other) if other.id < entity.id => Self {
                entity: other,
                strike: Strike { contact: strike.contact.reversed(), source: Source::Entity(entity) },
            },
            _ => Self { entity, strike },
        }
    }

    /// Terrain counts as 0.
    fn ids(&self) -> [i64; 2] {
        [self.entity.id, if let Source::Entity(other) = self.strike.source { other.id } else { 0 }]
    }
}

/// How a solid entity has moved in this tick.
#[derive(Clone, Copy)]
struct Shift {
    /// Takes a point of it to where that is now, with any jump that the game gave it.
    carry: DAffine3,
    turn: f64,
    by_velocity: DVec3,
}

struct Solid {
    collider: Collider,
    /// Holds it wherever this tick takes it.
    range: Bounds,
    /// Nothing stops it, so it pushes other solids too.
    is_platform: bool,
    shift: Option<Shift>,
}

/// Buffers that each step fills anew.
#[derive(Default)]
pub struct Scratch {
    /// Those that are stopped by things, in the order of moving.
    queue: Vec<Slot>,
    /// By id.
    solids: Vec<Solid>,
    entries: Vec<(Bounds, u32)>,
    tree: Tree<u32>,
    /// The solids that one body may meet, and how each of them that pushes it has moved.
    near: Vec<Collider>,
    pushes: Vec<(usize, DVec3)>,
    gathered: Vec<Obstacle>,
    trail: Trail,
    paths: Paths,
}

struct Step<'a, T> {
    world: &'a mut World<T>,
    terrain: &'a Structure,
    hits: &'a mut Vec<Hit>,
    scratch: &'a mut Scratch,
    any_reacts: bool,
    fuel: &'a Fuel,
}

/// Moves every body in space, and leaves the contacts in `hits`, by time. The only error is running out of fuel.
pub fn step<T: Placed>(
    world: &mut World<T>,
    terrain: &Structure,
    hits: &mut Vec<Hit>,
    scratch: &mut Scratch,
    fuel: &Fuel,
) -> Result<()> {
    fuel.spend(world.count(), WORK_PER_BODY)?;
    hits.clear();
    scratch.solids.clear();
    scratch.paths.clear();
    let mut queue = std::mem::take(&mut scratch.queue);
    queue.clear();
    queue.extend(world.iter().filter(|(_, entity)| entity.actor.in_space().is_some()).map(|(slot, _)| slot));
    let any_reacts = queue.iter().any(|&slot| world[slot].body.reacts);

    let mut step = Step { world, terrain, hits, scratch, any_reacts, fuel };
    queue.retain(|&slot| step.begin(slot));
    step.index_solids();
    step.put_in_order(&mut queue);
    let moved = queue.iter().try_for_each(|&slot| step.move_against_obstacles(slot));
    scratch.queue = queue;
    moved?;

    if any_reacts {
        scratch.paths.find_hits(world, hits, fuel)?;
    }
    sort(hits);
    fuel.check()
}

/// By time, and then by ids. Of a pair's hits only the earliest is kept.
fn sort(hits: &mut Vec<Hit>) {
    let by_time = |a: &Hit, b: &Hit| a.strike.contact.time.total_cmp(&b.strike.contact.time);
    hits.sort_by(|a, b| a.ids().cmp(&b.ids()).then_with(|| by_time(a, b)));
    hits.dedup_by(|later, first| later.ids() == first.ids() && first.ids()[1] != 0);
    hits.sort_by(by_time);
}

fn parts<T: Placed>(entity: &Entity<T>) -> (&physics::Body, &Body) {
    (&entity.body, entity.actor.in_space().expect("only bodies in space are queued"))
}

fn body_mut<T: Placed>(entity: &mut Entity<T>) -> &mut Body {
    entity.actor.in_space_mut().expect("only bodies in space are queued")
}

fn limited(vector: DVec3) -> DVec3 {
    vector.clamp(DVec3::splat(-Body::LIMIT), DVec3::splat(Body::LIMIT))
}

/// How far a body can go by itself in a tick.
fn reach(body: &Body) -> f64 {
    DETOUR * body.velocity.length() + body.step + 2.0 * TOUCH
}

/// Only a mesh tilts or grows with its entity.
fn frame_of_shape(body: &Body, place: Placement) -> DAffine3 {
    match body.shape {
        Some(Shape::Mesh(_)) => place.frame(),
        _ => Placement { angles: DVec3::X * place.angles.x, scale: 1.0, ..place }.frame(),
    }
}

impl<T: Placed> Step<'_, T> {
    /// Accelerates a body, and moves it at once if nothing can stop it. Returns whether it has yet to move.
    fn begin(&mut self, slot: Slot) -> bool {
        let entity = &mut self.world[slot];
        let physics::Body { rested, response, solidity, .. } = entity.body;
        let body = body_mut(entity);
        if !rested {
            body.velocity = limited(body.velocity + body.acceleration - DVec3::Y * body.gravity);
            body.place.angles.x += body.spin;
        }
        let meets_terrain = body.is_round() || (body.shape.is_some() && body.gravity != 0.0);
        let is_platform = !meets_terrain || response == Response::Ignore;
        let by = if rested { DVec3::ZERO } else { body.velocity };
        let range = reach(body);

        if solidity.is_any()
            && let Some(collider) = Collider::of(slot, &self.world[slot])
        {
            self.fuel.charge(WORK_PER_SOLID);
            let bounds = collider.form.bounds();
            let range = if is_platform { bounds.swept(by) } else { bounds.grown(range) };
            self.scratch.solids.push(Solid { collider, range, is_platform, shift: None });
        }
        if is_platform {
            let body = body_mut(&mut self.world[slot]);
            let start = body.place.position;
            body.teleport(start + by);
            self.scratch.trail.turns.clear();
            self.finish(slot, start);
        }
        !is_platform
    }

    fn solid(&self, entity: EntityRef) -> Option<usize> {
        self.scratch.solids.binary_search_by_key(&entity.id, |solid| solid.collider.entity.id).ok()
    }

    /// The solid that a body stands on, and how that has moved.
    fn carrier(&self, body: &Body) -> Option<(EntityRef, Shift)> {
        let Source::Entity(carrier) = body.footing?.source else { return None };
        Some((carrier, self.scratch.solids[self.solid(carrier)?].shift?))
    }

    fn index_solids(&mut self) {
        /// For being pushed, or carried by something that has yet to move.
        const SPARE: f64 = 1.0;
        self.scratch.entries.clear();
        for index in 0..self.scratch.solids.len() {
            let solid = &self.scratch.solids[index];
            let (_, body) = parts(&self.world[solid.collider.entity.slot]);
            let position = body.place.position;
            let carried =
                self.carrier(body).map_or(DVec3::ZERO, |(_, shift)| shift.carry.transform_point3(position) - position);
            let range = if solid.is_platform { solid.range } else { solid.range.swept(carried).grown(SPARE) };
            self.scratch.solids[index].range = range;
            self.scratch.entries.push((range, index as u32));
        }
        self.scratch.tree.build(&self.scratch.entries, self.fuel);
    }

    /// Solid bodies go first, from the bottom up, so that each has moved before what stands on it.
    fn put_in_order(&self, queue: &mut [Slot]) {
        let height = |slot: Slot| {
            let (rules, body) = parts(&self.world[slot]);
            if rules.solidity.is_any() { body.place.position.y } else { f64::INFINITY }
        };
        if self.scratch.solids.iter().any(|solid| !solid.is_platform) {
            self.fuel.charge(queue.len() * WORK_PER_BODY);
            queue.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        }
    }

    /// Lists the solids in a region that an entity can touch. Returns whether any of them has moved.
    fn find_near(&mut self, slot: Slot, region: Bounds) -> bool {
        let Scratch { solids, tree, near, pushes, .. } = &mut *self.scratch;
        let entity = &self.world[slot];
        let mut any_moved = false;
        near.clear();
        pushes.clear();
        tree.search(&Probe::still(region), self.fuel, |&index| {
            let solid = &solids[index as usize];
            if !solid.range.meets(&region) || !entity.can_touch(&self.world[solid.collider.entity.slot]) {
                return;
            }
            self.fuel.charge(4);
            if let Some(shift) = solid.shift {
                any_moved = true;
                // Any other solid has been stopped by this one, and so has not come through it.
                if solid.is_platform || !entity.body.solidity.is_any() {
                    pushes.push((near.len(), shift.by_velocity));
                }
            }
            near.push(solid.collider.clone());
        });
        pushes.sort_unstable_by_key(|&(index, _)| near[index].entity.id);
        any_moved
    }

    fn move_against_obstacles(&mut self, slot: Slot) -> Result<()> {
        let (rules, body) = parts(&self.world[slot]);
        let start = body.place.position;
        let capsule = body.capsule().expect("it has a shape");
        let is_blocked = rules.response.is_blocked();
        let is_moving = body.velocity != DVec3::ZERO && !rules.rested;
        let was_moved = start != body.settled.position;
        let carrier = self.carrier(body).filter(|_| is_blocked);
        let carried = carrier.map_or(DVec3::ZERO, |(_, shift)| shift.carry.transform_point3(start) - start);
        let region = capsule.moved(start).bounds().swept(carried).grown(reach(body));
        let is_jostled = self.find_near(slot, region) && is_blocked;
        self.scratch.trail.turns.clear();
        if !is_moving && !was_moved && !is_jostled && carrier.is_none() {
            self.finish(slot, start);
            return self.fuel.check();
        }

        self.fuel.charge(WORK_PER_MOVER);
        let Scratch { near, pushes, gathered, trail, .. } = &mut *self.scratch;
        let (rules, body) = parts(&self.world[slot]);
        let mut obstacles = Obstacles::new(Some(self.terrain), near, self.fuel);
        obstacles.drops = rules.drops;
        let way = carried + body.velocity;
        if way.length() <= 2.0 * capsule.radius {
            let sweep = capsule.moved(start).bounds().swept(way).grown(4.0 * TOUCH);
            let rise = DVec3::Y * reach(body);
            obstacles = obstacles.gather(sweep.swept(rise).swept(-rise), gathered);
        }
        trail.bumps.clear();
        let mut mover = Mover::new(body, capsule, obstacles, trail);
        if let Some((carrier, _)) = carrier {
            mover.be_moved_by(carrier, carried);
        }
        for &(index, by) in pushes.iter().filter(|_| is_blocked) {
            if carrier.is_none_or(|(carrier, _)| carrier != near[index].entity) {
                mover.yield_to(&near[index], by);
            }
        }
        if is_blocked && (is_jostled || body.touching.is_none()) {
            mover.break_free();
        }
        if is_moving {
            mover.travel(rules.response, rules.bounciness);
        }
        let feeling = obstacles.feel(&mover.placed(), body.step);

        let Mover { position, velocity, .. } = mover;
        let entity = EntityRef { id: self.world[slot].id, slot };
        self.hits.extend(trail.bumps.iter().map(|&strike| Hit::new(entity, strike)));
        let body = body_mut(&mut self.world[slot]);
        body.place.position = limited(position);
        body.place.angles.x += carrier.map_or(0.0, |(_, shift)| shift.turn);
        body.velocity = limited(velocity);
        // One that is still inside something tries again in the next tick.
        body.touching = (!feeling.is_overlapping).then_some(feeling.touching);
        body.footing = feeling.footing;
        self.finish(slot, start);
        self.fuel.check()
    }

    /// Tells the bodies that move later, and the search for pairs, where one has gone.
    fn finish(&mut self, slot: Slot, start: DVec3) {
        let entity = &self.world[slot];
        let (rules, body) = parts(entity);
        let end = body.place.position;
        if body.place != body.settled
            && let Some(index) = self.solid(EntityRef { id: entity.id, slot })
        {
            self.fuel.charge(WORK_PER_SOLID);
            let carry = frame_of_shape(body, body.place) * frame_of_shape(body, body.settled).inverse();
            let turn = body.place.angles.x - body.settled.angles.x;
            let solid = &mut self.scratch.solids[index];
            solid.collider.form = body.form().expect("a solid has a shape");
            solid.shift = carry.is_finite().then_some(Shift { carry, turn, by_velocity: end - start });
        }
        if self.any_reacts
            && let Some(collider) = Collider::of(slot, entity)
        {
            self.fuel.charge(WORK_PER_BODY);
            self.scratch.paths.add(collider, rules.reacts, [start, end], &self.scratch.trail.turns);
        }
        body_mut(&mut self.world[slot]).settle();
    }
}
