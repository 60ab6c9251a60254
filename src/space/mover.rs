//! One body's way through one tick, against what is in it. `walk.rs` has the part that is on the ground.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::path::Waypoint;
use super::sweep::deflected;
use super::touch::{Footing, is_wedge};
use super::{Body, Capsule, Collider, Contact, GROUND, Obstacles, SLOP, Strike, TOUCH};
use crate::physics::{EntityRef, Response};

/// A move that has met this many things in a row ends there.
pub(super) const MOST_LEGS: usize = 8;

/// Of leaving the ground and landing, in one tick.
const MOST_PHASES: usize = 8;

const MOST_PUSHES: usize = 16;

/// The planes that a body is up against.
#[derive(Default)]
pub(super) struct Planes(ArrayVec<DVec3, MOST_LEGS>);

impl Planes {
    /// `travelled` is how far it has come since the last plane, which it has left behind if that is far.
    pub fn add(&mut self, normal: DVec3, travelled: DVec3) {
        if travelled.length_squared() > TOUCH * TOUCH {
            self.0.clear();
        }
        self.0.push(normal);
    }

    pub fn deflect(&self, wish: DVec3) -> DVec3 {
        deflected(wish, &self.0)
    }

    pub fn are_wedge(&self) -> bool {
        is_wedge(&self.0)
    }
}

/// What a move leaves for the step to read.
#[derive(Default)]
pub(super) struct Trail {
    pub turns: Vec<Waypoint>,
    pub bumps: Vec<Strike>,
}

pub(super) struct Mover<'a> {
    pub obstacles: Obstacles<'a>,
    pub trail: &'a mut Trail,
    /// About the position.
    pub capsule: Capsule,
    pub position: DVec3,
    pub velocity: DVec3,
    pub gravity: f64,
    pub step: f64,
    pub footing: Option<Footing>,
    /// From 0 to 1 over the tick.
    pub time: f64,
}

impl<'a> Mover<'a> {
    pub fn new(body: &Body, capsule: Capsule, obstacles: Obstacles<'a>, trail: &'a mut Trail) -> Self {
        let Body { place, velocity, gravity, step, footing, .. } = *body;
        Self { obstacles, trail, capsule, position: place.position, velocity, gravity, step, footing, time: 0.0 }
    }

    pub fn placed(&self) -> Capsule {
        self.capsule.moved(self.position)
    }

    /// Goes as far as it can in a straight line, in no time.
    pub fn shift(&mut self, by: DVec3) -> Option<Strike> {
        let strike = self.obstacles.sweep(&self.placed(), by);
        self.position += by * strike.map_or(1.0, |strike| strike.contact.time);
        strike
    }

    /// Goes at a velocity until a time, or until it meets something. Returns that, and how far it went.
    pub fn leg(&mut self, velocity: DVec3, until: f64) -> Option<(Strike, DVec3)> {
        let start = self.position;
        let strike = if velocity == DVec3::ZERO { None } else { self.shift(velocity * (until - self.time)) };
        self.time = strike.map_or(until, |strike| self.time + (until - self.time) * strike.contact.time);
        self.mark_turn();
        strike.map(|strike| (self.bump(strike), self.position - start))
    }

    pub fn mark_turn(&mut self) {
        self.trail.turns.push(Waypoint { time: self.time, position: self.position });
    }

    /// Notes a contact as being at this time.
    /// Each thing is told of once as a floor, once as a wall and once as a ceiling.
    pub fn bump(&mut self, strike: Strike) -> Strike {
        let side =
            |strike: &Strike| (strike.source, strike.contact.normal.y >= GROUND, strike.contact.normal.y <= -GROUND);
        if self.trail.bumps.iter().all(|known| side(known) != side(&strike)) {
            self.trail.bumps.push(Strike { contact: Contact { time: self.time, ..strike.contact }, ..strike });
        }
        strike
    }

    /// Is carried or pushed, sliding along what it was not inside already. Its velocity stays as it is.
    pub fn shove(&mut self, wish: DVec3) {
        let mut planes = Planes::default();
        let mut left = 1.0;
        for _ in 0..MOST_LEGS {
            let by = planes.deflect(wish) * left;
            let strike = self.obstacles.sweep_unless_inside(&self.placed(), by, 2.0 * SLOP);
            let share = strike.map_or(1.0, |strike| strike.contact.time);
            self.position += by * share;
            let Some(strike) = strike else { return };
            planes.add(strike.contact.normal, by * share);
            left *= 1.0 - share;
        }
    }

    /// Is carried or pushed by an entity, which is therefore not in its way.
    pub fn be_moved_by(&mut self, entity: EntityRef, by: DVec3) {
        self.obstacles.ignored = Some(entity);
        self.shove(by);
        self.obstacles.ignored = None;
    }

    /// Is pushed ahead of a solid that has just moved `by`, if that has run into it.
    pub fn yield_to(&mut self, solid: &Collider, by: DVec3) {
        let mut pusher = Obstacles::new(None, std::slice::from_ref(solid), self.obstacles.fuel);
        pusher.drops = self.obstacles.drops;
        // As the solid saw it, this body came the other way.
        if let Some(Strike { contact, .. }) = pusher.sweep_unless_inside(&self.placed().moved(by), -by, TOUCH) {
            let push = by * (1.0 - contact.time);
            let is_face = contact.normal.dot(by) > GROUND * by.length();
            self.be_moved_by(solid.entity, if is_face { push } else { push.project_onto_normalized(contact.normal) });
        }
    }

    /// Leaves what it is inside, the deepest first, and never by way of anything else.
    pub fn break_free(&mut self) {
        for _ in 0..MOST_PUSHES {
            let mut push = DVec3::ZERO;
            let rank = |push: DVec3| [push.length_squared(), push.y, push.x, push.z];
            self.obstacles.for_each_touched(&self.placed(), |separation, _| {
                let out = separation.normal * -separation.gap;
                if separation.gap < -SLOP && rank(out) > rank(push) {
                    push = out;
                }
            });
            let before = self.position;
            self.shove(push);
            let gained = (self.position - before).dot(push);
            if gained <= 1e-6 * push.length_squared() {
                return;
            }
            // Out of a narrow corner, the way along one wall leads only slowly away from the other.
            let short = push.length_squared() / gained - 1.0;
            if short > 1e-6 {
                self.shove((self.position - before) * short.min(64.0));
            }
        }
    }

    /// Moves by its velocity until the end of the tick.
    pub fn travel(&mut self, response: Response, bounciness: f64) {
        match response {
            Response::Slide if self.gravity > 0.0 => self.walk_and_fall(),
            Response::Slide => self.slide(),
            Response::Bounce => self.bounce(bounciness),
            Response::Stop => {
                if self.leg(self.velocity, 1.0).is_some() {
                    self.velocity = DVec3::ZERO;
                }
            }
            Response::Pass | Response::Ignore => {
                if let Some(strike) = self.obstacles.sweep(&self.placed(), self.velocity) {
                    self.trail.bumps.push(strike);
                }
                self.position += self.velocity;
            }
        }
    }

    fn slide(&mut self) {
        let wish = self.velocity;
        let mut planes = Planes::default();
        for _ in 0..MOST_LEGS {
            let Some((strike, travelled)) = self.leg(self.velocity, 1.0) else { return };
            planes.add(strike.contact.normal, travelled);
            self.velocity = planes.deflect(wish);
        }
    }

    fn bounce(&mut self, bounciness: f64) {
        let speed = self.velocity.length();
        let mut planes = Planes::default();
        for _ in 0..MOST_LEGS {
            // A bounce that gains speed shows it from the next tick, so that a body's reach in this one is known.
            let Some((strike, travelled)) = self.leg(self.velocity.clamp_length_max(speed), 1.0) else { return };
            let normal = strike.contact.normal;
            let into = -self.velocity.dot(normal);
            // A rebound that gravity would undo at once is none, or a ball would tremble for ever.
            let is_spent = into * bounciness <= 2.0 * self.gravity * normal.y;
            planes.add(normal, travelled);
            self.velocity = match is_spent || bounciness == 0.0 {
                true => planes.deflect(self.velocity),
                false => self.velocity + normal * into * (1.0 + bounciness),
            };
        }
    }

    fn walk_and_fall(&mut self) {
        if self.velocity.y > 0.0 {
            self.footing = None;
        }
        for _ in 0..MOST_PHASES {
            let goes_on = if self.footing.is_some() { self.walk() } else { self.fall() };
            if !goes_on {
                return;
            }
        }
    }

    /// Through the air, up or down. Returns whether it has landed.
    fn fall(&mut self) -> bool {
        let wish = self.velocity;
        let mut way = wish;
        // The slopes as they are, and as they limit the body.
        let mut slopes = Planes::default();
        let mut limits = Planes::default();
        for _ in 0..MOST_LEGS {
            let Some((strike, travelled)) = self.leg(way, 1.0) else { return false };
            let normal = strike.contact.normal;
            slopes.add(normal, travelled);
            let is_footed =
                normal.y >= GROUND || (wish.y <= 0.0 && self.obstacles.is_on_stair(&strike.contact, self.step));
            if is_footed || (wish.y <= 0.0 && slopes.are_wedge()) {
                self.footing = Some(Footing::new(strike, &self.placed()));
                self.velocity.y = 0.0;
                return true;
            }
            // A steep slope is a wall to a body that pushes on it, or pushing would climb it.
            let wall = if normal.y > 0.0 { normal.with_y(0.0).normalize() } else { normal };
            let would_climb = way.reject_from_normalized(normal).y > way.y.max(0.0);
            limits.add(if would_climb { wall } else { normal }, travelled);
            way = limits.deflect(wish);
            // Nor can pushing hold it up.
            if wish.y < 0.0 && way.y > 1e-9 * wish.y {
                way = slopes.deflect(DVec3::Y * wish.y);
            }
            self.velocity = deflected(self.velocity, &[wall]);
        }
        false
    }
}
