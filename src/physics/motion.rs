//! Moves one body against terrain and solid entities.

use glam::DVec2;

use super::broad::BoxIndex;
use super::convex::{Aabb, Convex};
use super::path::Waypoint;
use super::sweep::{Contact, SLOP, sweep, touching_normals};
use super::terrain::{Ground, Piece, Place};
use super::{Body, Entity, EntityId, Response, Slot, Sort, World};
use crate::fuel::Fuel;

/// A surface whose normal points up at least this much is ground: slopes up to about 53 degrees.
const GROUND: f64 = 0.6;

/// A body is on a surface that is no farther than this.
const PROBE: f64 = 0.01;

/// A move is looked at this many pixels at a time, so that a fast body does not gather half the map.
const STRIDE: f64 = 64.0;

/// After this many surfaces in one tick, a body stays where it is for the rest.
const MAX_LEGS: usize = 12;

/// A body that is among more pieces than this spends all the fuel. They would take over 90 MiB.
const MAX_PIECES: usize = 1 << 19;

/// A walker follows the ground down this far for each pixel that it has gone: the steepest ground, and a little more.
const STEEPEST_DESCENT: f64 = 1.4;

/// Normals whose dot product is over this, about 2.5 degrees apart, are of one surface.
const SAME_SURFACE: f64 = 0.999;

const WORK_PER_SWEEP: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Touching {
    pub ground: bool,
    pub ceiling: bool,
    pub left: bool,
    pub right: bool,
}

impl Touching {
    pub fn wall(self) -> bool {
        self.left || self.right
    }

    /// -1 for the left, 1 for the right, and 0 for neither or both.
    pub fn wall_side(self) -> i64 {
        i64::from(self.right) - i64::from(self.left)
    }
}

/// All that blocks bodies.
pub struct Obstacles<'a, T> {
    pub world: &'a World<T>,
    pub ground: Option<Ground<'a>>,
    /// The step's own index. Between steps, the world's is used.
    pub solids: Option<&'a BoxIndex<Slot>>,
    /// Once it is spent nothing blocks, so every move ends quickly.
    pub fuel: &'a Fuel,
}

#[derive(Default)]
pub struct Buffers {
    figures: Vec<Convex>,
    pieces: Vec<Piece>,
    /// The earliest contacts of the latest cast, which all have one time, each with its piece.
    first: Vec<(Contact, usize)>,
    /// What the body has run into, with times from 0 to 1 over the tick.
    pub bumps: Vec<(Contact, Place)>,
    /// Each change of course.
    pub turns: Vec<Waypoint>,
}

pub struct Mover<'a, T> {
    obstacles: Obstacles<'a, T>,
    entity: &'a Entity<T>,
    buffers: &'a mut Buffers,
    bounds: Aabb,
    /// Left out while it is carrying or pushing the body.
    ignored: EntityId,
    pub position: DVec2,
    pub velocity: DVec2,
}

fn is_ground(normal: DVec2) -> bool {
    normal.y <= -GROUND
}

/// A circle that meets a floor right on a seam meets a corner, whose normal is upright only to within rounding.
fn squared_up(contact: Contact) -> Contact {
    let is_square = contact.normal.abs().min_element() < 1e-9;
    Contact { normal: if is_square { contact.normal.round() } else { contact.normal }, ..contact }
}

/// A solid body that falls gives way to the solid that it stands on, and to one that does not fall. It moves after
/// them, and is carried or pushed.
fn blocks<T>(obstacle: &Entity<T>, mover: &Entity<T>) -> bool {
    let is_dynamic = obstacle.body.gravity > 0.0 && obstacle.body.response.is_blocked();
    let moves_first = mover.body.is_solid() && (mover.body.gravity <= 0.0 || obstacle.body.support == Some(mover.id));
    obstacle.body.is_solid() && !(is_dynamic && moves_first) && mover.can_touch(obstacle)
}

impl<'a, T> Mover<'a, T> {
    pub fn new(obstacles: Obstacles<'a, T>, entity: &'a Entity<T>, buffers: &'a mut Buffers) -> Self {
        obstacles.fuel.charge(2 * entity.body.shape_work());
        buffers.figures.clear();
        buffers.figures.extend(entity.body.figures());
        buffers.bumps.clear();
        buffers.turns.clear();
        let Body { position, velocity, .. } = entity.body;
        Self { obstacles, entity, buffers, bounds: entity.body.bounds(), ignored: 0, position, velocity }
    }

    /// Finds the pieces that meet `bounds`, and pays for a sweep against each.
    fn gather(&mut self, bounds: Aabb) {
        let Buffers { pieces, figures, .. } = &mut *self.buffers;
        let Obstacles { world, ground, solids, fuel } = self.obstacles;
        pieces.clear();
        let mut keep = |piece| {
            fuel.charge(if pieces.len() < MAX_PIECES { WORK_PER_SWEEP * figures.len() } else { usize::MAX });
            if !fuel.is_spent() {
                pieces.push(piece);
            }
        };
        if let Some(ground) = ground {
            ground.for_each_piece(&bounds, fuel, &mut keep);
        }
        let mut add = |other: &Entity<T>| {
            if other.id == self.ignored || !blocks(other, self.entity) || fuel.is_spent() {
                return;
            }
            fuel.charge(other.body.shape_work());
            for figure in other.body.placed_figures().filter(|figure| figure.bounds().meets(&bounds)) {
                keep(Piece { figure, one_way: other.body.solidity.one_way, place: Place::Entity(other.id) });
            }
        };
        match solids {
            Some(solids) => solids.query(&bounds, fuel, |slot| add(&world[slot])),
            None => world.select(&Sort::solid(), Some(&bounds), fuel).for_each(|(_, other)| add(other)),
        }
        if fuel.spend(1, 2).is_err() {
            pieces.clear();
        }
    }

    /// The first contact of any of the body's figures, from `at`, that stands in the way of a move.
    fn blocked_by(&self, piece: &Piece, at: DVec2, by: DVec2) -> Option<Contact> {
        let contacts = self.buffers.figures.iter().filter_map(|figure| sweep(&figure.moved(at), by, &piece.figure));
        let blocks = |contact: &Contact| match piece.one_way {
            true => is_ground(contact.normal) && !contact.began_inside() && !self.entity.body.drops,
            false => {
                !contact.began_inside() || by.dot(contact.normal) < -SLOP || self.entity.body.response == Response::Pass
            }
        };
        contacts.filter(blocks).min_by(|a, b| a.time.total_cmp(&b.time)).map(squared_up)
    }

    /// Finds the earliest contacts along a move, and returns their time.
    fn cast(&mut self, by: DVec2) -> Option<f64> {
        let length = by.length();
        let (strides, tie) = ((length / STRIDE).ceil().max(1.0), 4.0 * SLOP / length);
        let mut first = std::mem::take(&mut self.buffers.first);
        first.clear();
        let mut earliest = f64::INFINITY;
        for stride in 0..strides as u32 {
            let start = self.position + by * (f64::from(stride) / strides);
            self.gather(self.bounds.moved(start).swept(by / strides).grown(PROBE));
            let contacts = self.buffers.pieces.iter().map(|piece| self.blocked_by(piece, self.position, by));
            first.extend(contacts.enumerate().filter_map(|(index, contact)| Some((contact?, index))));
            earliest = first.iter().map(|(contact, _)| contact.time).fold(f64::INFINITY, f64::min);
            // A later contact may yet be beaten by a piece that the next stride gathers.
            first.retain(|(contact, _)| contact.time <= earliest + tie && earliest <= f64::from(stride + 1) / strides);
            if !first.is_empty() || self.obstacles.fuel.is_spent() {
                break;
            }
        }
        self.buffers.first = first;
        (!self.buffers.first.is_empty()).then_some(earliest)
    }

    /// Moves up to a contact. Against a level or upright surface it lands on a round number, if one is within the slop.
    fn touch(&mut self, by: DVec2, time: f64) {
        const STEPS_PER_PIXEL: f64 = (1 << 20) as f64;
        self.position += by * time;
        if let [(contact, _), ..] = self.buffers.first[..] {
            let on_axis = contact.normal.abs().cmpeq(DVec2::ONE);
            self.position += contact.normal * if contact.began_inside() { 0.0 } else { contact.depth };
            self.position =
                DVec2::select(on_axis, (self.position * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL, self.position);
        }
    }

    /// Keeps only the contact that the body can slide along without meeting the others, if there is one. At a seam,
    /// that is the floor, and not the edge of the next tile. In a real corner they all stay.
    fn drop_false_contacts(&mut self, by: DVec2) {
        let Buffers { first, pieces, figures, .. } = &*self.buffers;
        if first.len() < 2 {
            return;
        }
        let can_slide_along = |normal: DVec2| {
            let along = (by - normal * by.dot(normal)).normalize_or_zero() * PROBE;
            first.iter().all(|&(_, piece)| {
                let is_paid = self.obstacles.fuel.spend(figures.len(), WORK_PER_SWEEP).is_ok();
                is_paid && self.blocked_by(&pieces[piece], self.position, along).is_none()
            })
        };
        // Of those that it can slide along, the real one is the first that it meets most squarely. Asking only about
        // contacts that could win keeps a heap of like bodies from costing its square.
        let mut real = None::<(Contact, usize)>;
        let mut refused = None;
        for &(contact, piece) in first {
            let is_squarer =
                real.is_none_or(|(best, _)| by.dot(contact.normal).total_cmp(&by.dot(best.normal)).is_lt());
            if !is_squarer || refused == Some(contact.normal) {
                continue;
            }
            if can_slide_along(contact.normal) {
                real = Some((contact, piece));
            } else {
                refused = Some(contact.normal);
            }
        }
        if let Some(real) = real.or_else(|| self.way_past_a_corner(by)) {
            self.buffers.first.clear();
            self.buffers.first.push(real);
        }
    }

    /// A box whose corner lands on the very foot of a slope has met either the slope or a wall of no height, and a
    /// sweep reports only one. This finds such another surface, if the body can go on along it.
    fn way_past_a_corner(&self, by: DVec2) -> Option<(Contact, usize)> {
        let Buffers { first, pieces, figures, .. } = &*self.buffers;
        let is_paid = |sweeps: usize| self.obstacles.fuel.spend(sweeps * figures.len(), WORK_PER_SWEEP).is_ok();
        if self.entity.body.response != Response::Slide || !is_paid(first.len()) {
            return None;
        }
        let leads_on = |normal: DVec2| {
            let along = self.deflected(by, normal);
            let is_free = |&(_, piece): &(Contact, usize)| {
                is_paid(1) && self.blocked_by(&pieces[piece], self.position, along.normalize() * PROBE).is_none()
            };
            along.length() > SLOP && first.iter().all(|(met, _)| met.normal != normal) && first.iter().all(is_free)
        };
        first.iter().find_map(|&(contact, piece)| {
            let normal = figures.iter().find_map(|figure| {
                let figure = figure.moved(self.position);
                touching_normals(&figure, &pieces[piece].figure)
                    .find(|&normal| by.dot(normal) < 0.0 && leads_on(normal))
            })?;
            Some((Contact { normal, ..contact }, piece))
        })
    }

    fn walks(&self) -> bool {
        self.entity.body.gravity > 0.0 && self.entity.body.response == Response::Slide
    }

    /// What a surface makes of a move, or of a velocity.
    fn deflected(&self, by: DVec2, normal: DVec2) -> DVec2 {
        let into = by.dot(normal).min(0.0);
        let along = by - normal * into;
        match self.walks() && into < 0.0 && normal.y < 0.0 {
            // Walking keeps its pace on a slope, and does not slip down it.
            true if is_ground(normal) => DVec2::new(by.x, -by.x * normal.x / normal.y),
            // Nor does pushing at a steep one climb it.
            true if along.y < by.y.min(0.0) => DVec2::new(0.0, by.y),
            _ => along,
        }
    }

    fn note_bump(&mut self, contact: Contact, place: Place) {
        let is_known = |(other, at): &(Contact, Place)| {
            if matches!(place, Place::Entity(_)) {
                *at == place
            } else {
                other.normal.dot(contact.normal) > SAME_SURFACE
            }
        };
        self.obstacles.fuel.charge(self.buffers.bumps.len() / 4);
        if !self.obstacles.fuel.is_spent() && !self.buffers.bumps.iter().any(is_known) {
            self.buffers.bumps.push((contact, place));
        }
    }

    /// Spends the tick's velocity.
    pub fn travel(&mut self) {
        let body = &self.entity.body;
        let (mut by, mut elapsed) = (self.velocity, 0.0);
        for _ in 0..MAX_LEGS {
            let Some(time) = (by != DVec2::ZERO).then(|| self.cast(by)).flatten() else { return self.position += by };
            if body.response == Response::Pass {
                let (contact, piece) = self.buffers.first[0];
                self.note_bump(contact, self.buffers.pieces[piece].place);
                return self.position += by;
            }
            self.touch(by, time);
            self.drop_false_contacts(by);
            by *= 1.0 - time;
            elapsed += (1.0 - elapsed) * time;
            self.buffers.turns.push(Waypoint { time: elapsed, position: self.position });
            for index in 0..self.buffers.first.len() {
                let (contact, piece) = self.buffers.first[index];
                self.note_bump(Contact { time: elapsed, ..contact }, self.buffers.pieces[piece].place);
                let (normal, into) = (contact.normal, self.velocity.dot(contact.normal).min(0.0));
                // A rebound that one tick's pull would undo is rest, not an endless shiver.
                let pull = -(body.acceleration + DVec2::Y * body.gravity).dot(normal);
                (by, self.velocity) = match body.response {
                    Response::Stop => (DVec2::ZERO, DVec2::ZERO),
                    Response::Bounce if -into * body.bounciness > 1.5 * pull => {
                        let rebound = normal * (1.0 + body.bounciness);
                        (by - rebound * by.dot(normal).min(0.0), self.velocity - rebound * into)
                    }
                    _ if self.walks() && is_ground(normal) => {
                        (self.deflected(by, normal), self.velocity.min(DVec2::new(f64::MAX, 0.0)))
                    }
                    _ => (self.deflected(by, normal), self.deflected(self.velocity, normal)),
                };
            }
        }
    }

    /// Is moved by the entity `by`, sliding along all else.
    pub fn shove(&mut self, mut distance: DVec2, by: EntityId) {
        self.ignored = by;
        for _ in 0..3 {
            let Some(time) = (distance != DVec2::ZERO).then(|| self.cast(distance)).flatten() else {
                self.position += distance;
                break;
            };
            self.touch(distance, time);
            self.drop_false_contacts(distance);
            let normals = self.buffers.first.iter().map(|(contact, _)| contact.normal);
            distance = normals.fold(distance * (1.0 - time), |rest, normal| rest - normal * rest.dot(normal).min(0.0));
        }
        self.ignored = 0;
    }

    /// Gets out of the way of a solid entity that has just moved by `moved`.
    pub fn yield_to(&mut self, other: &Entity<T>, moved: DVec2) {
        if self.obstacles.fuel.spend(other.body.shape_count() * self.buffers.figures.len(), WORK_PER_SWEEP).is_err() {
            return;
        }
        let (one_way, place) = (other.body.solidity.one_way, Place::Entity(other.id));
        let pieces = other.body.placed_figures().map(|figure| Piece { figure: figure.moved(-moved), one_way, place });
        let contacts = pieces.filter_map(|piece| self.blocked_by(&piece, self.position, -moved));
        if let Some(contact) = contacts.min_by(|a, b| a.time.total_cmp(&b.time)) {
            self.note_bump(Contact { point: contact.point + moved * contact.time, ..contact }, place);
            self.shove(contact.normal * moved.dot(contact.normal) * (1.0 - contact.time), other.id);
        }
    }

    /// The deepest overlap at a position, among the pieces that `counts`.
    fn overlap(&mut self, at: DVec2, counts: fn(&Piece) -> bool) -> Option<(Contact, Place)> {
        self.gather(self.bounds.moved(at));
        let pieces = self.buffers.pieces.iter().filter(|piece| !piece.one_way && counts(piece));
        let overlaps = pieces.flat_map(|piece| {
            self.buffers
                .figures
                .iter()
                .filter_map(move |figure| Some((sweep(&figure.moved(at), DVec2::ZERO, &piece.figure)?, piece.place)))
        });
        overlaps.max_by(|a, b| a.0.depth.total_cmp(&b.0.depth))
    }

    /// Leaves what it has been put, turned or built into. Terrain wins: no entity presses a body into it.
    pub fn break_free(&mut self) {
        let is_terrain = |piece: &Piece| !matches!(piece.place, Place::Entity(_));
        let Some((contact, place)) = self.overlap(self.position, |_| true) else { return };
        self.note_bump(contact, place);
        // A shot that is fired from inside a wall has met it, whichever side it is moved out to.
        if self.entity.body.response == Response::Stop {
            self.velocity = DVec2::ZERO;
        }
        let mut pushed = self.position;
        for _ in 0..4 {
            if let Some((contact, _)) = self.overlap(pushed, is_terrain) {
                pushed += contact.normal * contact.depth;
            }
        }
        // Between two tiles each pushes it into the other, so look for the nearest free spot instead.
        let (start, step) = (self.position, (self.bounds.longest_side() / 8.0).max(1.0));
        let directions = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)]
            .map(|(x, y)| DVec2::new(x.into(), y.into()));
        let spots = (1..=32).flat_map(|ring| directions.map(|direction| start + direction * step * f64::from(ring)));
        self.position =
            [pushed].into_iter().chain(spots).find(|&spot| self.overlap(spot, is_terrain).is_none()).unwrap_or(start);
        if let Some((contact, Place::Entity(other))) = self.overlap(self.position, |_| true) {
            self.note_bump(contact, Place::Entity(other));
            self.shove(contact.normal * contact.depth, other);
        }
    }

    /// What it would stand on after falling at most `distance`, and how far down that is, from 0 to 1.
    fn ground_within(&mut self, distance: f64) -> Option<(f64, Place)> {
        let time = self.cast(DVec2::Y * distance)?;
        let grounds = self.buffers.first.iter().filter(|(contact, _)| is_ground(contact.normal));
        let places = grounds.map(|&(_, piece)| self.buffers.pieces[piece].place);
        Some((time, places.max_by_key(|place| matches!(place, Place::Entity(_)))?))
    }

    /// What it stands on at the end of its move. One that was walking follows the ground down first.
    pub fn land(&mut self, walked: f64) -> Option<EntityId> {
        let follows = self.walks() && self.entity.body.support.is_some() && self.velocity.y >= 0.0;
        let distance = PROBE + if follows { walked * STEEPEST_DESCENT } else { 0.0 };
        let (time, place) = self.ground_within(distance)?;
        if follows {
            self.touch(DVec2::Y * distance, time);
            self.velocity.y = 0.0;
        }
        Some(if let Place::Entity(id) = place { id } else { 0 })
    }

    pub fn touching(&mut self) -> Touching {
        let ground = self.ground_within(PROBE).is_some();
        let mut meets = |direction: DVec2, is_meant: fn(DVec2) -> bool| {
            self.cast(direction * PROBE).is_some()
                && self.buffers.first.iter().any(|(contact, _)| is_meant(contact.normal))
        };
        let is_wall = |normal: DVec2| normal.y.abs() < GROUND;
        let ceiling = meets(DVec2::NEG_Y, |normal| normal.y >= GROUND);
        Touching { ground, ceiling, left: meets(DVec2::NEG_X, is_wall), right: meets(DVec2::X, is_wall) }
    }
}
