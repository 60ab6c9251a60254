//! Walking: a body keeps its level speed, and the ground gives it its height.
//!
//! ```text
//! a stride:  glide on the level ─► if a wall stopped it, try again one step higher ─► drop to the ground
//! ```

use glam::DVec3;

use super::mover::{MOST_LEGS, Mover, Planes};
use super::touch::Footing;
use super::{GROUND, SLOP, Strike, TOUCH};

/// A stride is half a radius, so that no stair is skipped. A body that is faster than this many takes longer ones.
const MOST_STRIDES: f64 = 16.0;

/// How far the steepest ground falls for each unit along.
const STEEPEST: f64 = 4.0 / 3.0;

/// How fast ground with this normal lifts a level velocity.
fn climb(ground: DVec3, velocity: DVec3) -> f64 {
    -ground.dot(velocity) / ground.y
}

impl Mover<'_> {
    /// Until the end of the tick. Returns whether it has left the ground before that.
    pub(super) fn walk(&mut self) -> bool {
        let wish = self.velocity.with_y(0.0);
        let distance = wish.length() * (1.0 - self.time);
        let strides = (distance / (self.capsule.radius / 2.0)).ceil().clamp(1.0, MOST_STRIDES);
        let fall = self.velocity.y;
        for left in (1..=strides as u32).rev() {
            let Some(footing) = self.footing else { return true };
            let until = if left == 1 { 1.0 } else { self.time + (1.0 - self.time) / f64::from(left) };
            self.velocity = self.stride(wish, until, footing);
            if self.footing.is_none() {
                self.velocity.y = fall;
            }
        }
        false
    }

    /// Returns what is left of the level velocity.
    fn stride(&mut self, wish: DVec3, until: f64, footing: Footing) -> DVec3 {
        let (start, began) = (self.position, self.time);
        let (turns, bumps) = (self.trail.turns.len(), self.trail.bumps.len());
        let length = wish.length() * (until - began);
        let mut velocity = self.glide(wish, until, footing.normal);

        let mut landing = None;
        if velocity != wish && self.step > 0.0 {
            let blocked = self.position;
            let (low_turns, low_bumps) = (self.trail.turns.len(), self.trail.bumps.len());
            self.position = start;
            self.time = began;
            let stepped = self.step_up(wish, until, footing);
            let gain = (self.position - blocked).dot(wish);
            match stepped.filter(|_| gain > 1e-3 * length * wish.length()) {
                Some((kept, strike)) => {
                    self.trail.turns.drain(turns..low_turns);
                    self.trail.bumps.drain(bumps..low_bumps);
                    velocity = kept;
                    landing = Some(strike);
                }
                None => {
                    self.trail.turns.truncate(low_turns);
                    self.trail.bumps.truncate(low_bumps);
                    self.position = blocked;
                }
            }
        }
        self.time = until;
        let depth = (self.position.y - start.y).max(0.0) + self.step.max(length * STEEPEST) + TOUCH;
        let landing = landing.or_else(|| self.drop_to_ground(depth, length));
        self.footing = landing.map(|strike| Footing::new(self.bump(strike), &self.placed()));
        // The drop is spread over the stride's last leg, as the ground is.
        self.trail.turns.pop();
        self.mark_turn();
        velocity
    }

    /// Goes up over ground and along walls, and returns what is left of the level velocity.
    fn glide(&mut self, wish: DVec3, until: f64, mut ground: DVec3) -> DVec3 {
        let mut walls = Planes::default();
        let mut velocity = wish;
        let mut since_wall = DVec3::ZERO;
        // It goes down a slope by dropping afterwards, unless something overhead leaves no room for that.
        let mut stoops = false;
        for _ in 0..MOST_LEGS {
            let rise = if stoops { climb(ground, velocity) } else { climb(ground, velocity).max(0.0) };
            let Some((strike, travelled)) = self.leg(velocity.with_y(rise), until) else { return velocity };
            since_wall += travelled;
            let normal = strike.contact.normal;
            if normal.y >= GROUND {
                ground = normal;
                continue;
            }
            if normal.y < 0.0 && !std::mem::replace(&mut stoops, true) && climb(ground, velocity) < 0.0 {
                continue;
            }
            // A body that is climbing goes along the line in which the wall meets its slope.
            // That is how a ceiling, too, can be a wall.
            let across = if rise != 0.0 { normal - ground * (normal.y / ground.y) } else { normal };
            let Some(wall) = across.with_y(0.0).try_normalize() else { return DVec3::ZERO };
            walls.add(wall, std::mem::take(&mut since_wall));
            velocity = walls.deflect(wish);
        }
        velocity
    }

    /// Makes the stride from a step higher. Returns its velocity and its landing, unless that is too high.
    fn step_up(&mut self, wish: DVec3, until: f64, footing: Footing) -> Option<(DVec3, Strike)> {
        let start = self.position;
        let floor = self.placed().bounds().min.y + footing.height;
        let length = wish.length() * (until - self.time);
        self.shift(DVec3::Y * self.step);
        let velocity = self.glide(wish, until, DVec3::Y);
        let landing = self.drop_to_ground(self.position.y - start.y + length * STEEPEST + TOUCH, length)?;
        // From up there, a round foot would roll over an edge that is higher still.
        let is_in_reach = landing.contact.point.y - floor <= self.step + SLOP;
        (is_in_reach || self.obstacles.is_on_stair(&landing.contact, self.step)).then_some((velocity, landing))
    }

    /// Goes down to ground that is within `depth`, or else stays where it is. It may slip aside on the way, as far as
    /// `slack`, to follow the foot of a steep slope.
    fn drop_to_ground(&mut self, depth: f64, slack: f64) -> Option<Strike> {
        let start = self.position;
        let mut slopes = Planes::default();
        let mut way = DVec3::NEG_Y;
        for _ in 0..MOST_LEGS / 2 {
            let before = self.position;
            let left = depth - (start.y - before.y);
            let Some(strike) = self.shift(way * (left / -way.y)) else { break };
            if (self.position - start).with_y(0.0).length() > slack + TOUCH {
                break;
            }
            slopes.add(strike.contact.normal, self.position - before);
            if self.obstacles.is_foothold(&strike.contact, self.step) || slopes.are_wedge() {
                return Some(strike);
            }
            way = slopes.deflect(DVec3::NEG_Y);
            if way.y >= 0.0 {
                break;
            }
        }
        self.position = start;
        None
    }
}
