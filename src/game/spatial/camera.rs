//! The camera in space. It circles a point, which follows an entity.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::fuel::Fuel;
use crate::game::{Entity, Machine, State};
use crate::input::Controls;
use crate::physics::EntityId;
use crate::space::{Body, Bounds, Capsule, Obstacles, Placed, Probe};

/// Radians in a tick with the stick right over, and for each count of the mouse.
const STICK_SPEED: DVec2 = DVec2::new(0.05, 0.03);
const MOUSE_SPEED: f64 = 0.004;

/// The pitch that a player can give it.
const PITCHES: (f64, f64) = (-0.4, 1.3);

/// The ball that it keeps out of walls. It holds the corners of the near plane.
const RADIUS: f64 = 0.25;

/// It comes in at once when something is in the way, and goes out again by this share of the rest in each tick.
const RECOVERY: f64 = 0.08;

/// The eye must not be at what it looks at.
const LEAST_REACH: f64 = 0.01;

/// A shake's pixels, as an angle.
const RADIANS_PER_PIXEL: f64 = 1.0 / 400.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    pub target: Option<EntityId>,
    /// Clockwise from above, from looking along -z.
    pub turn: f64,
    /// How far it looks down.
    pub pitch: f64,
    pub distance: f64,
    /// From the target's position up to the focus.
    pub height: f64,
    /// The share of the remaining way that the focus leaves for later ticks.
    pub lag: f64,
    /// How much it swings round behind a target that goes across its view, from 0 to 1.
    pub drift: f64,
    /// The pad that turns it, counted from 0. The first has the mouse too, while that is captured.
    pub player: Option<usize>,
    /// It goes to its target at once, as after a warp.
    pub cuts: bool,
    pub focus: DVec3,
    pub eye: DVec3,
    /// The distance that walls have left it.
    reach: f64,
}

impl Default for Camera {
    fn default() -> Self {
        let mut camera = Self {
            target: None,
            turn: 0.0,
            pitch: 0.35,
            distance: 8.0,
            height: 1.5,
            lag: 0.8,
            drift: 0.0,
            player: Some(0),
            cuts: true,
            focus: DVec3::ZERO,
            eye: DVec3::ZERO,
            reach: 0.0,
        };
        camera.circle();
        camera
    }
}

impl Camera {
    /// As an entity's, so that the yaw of one puts the camera behind it.
    pub fn set_yaw(&mut self, yaw: f64) {
        self.turn = (yaw - PI) % TAU;
    }

    /// The x and z of the picture's right.
    pub fn right(&self) -> DVec2 {
        DVec2::from_angle(self.turn)
    }

    /// From a direction on a pad, with y down, to x and z.
    pub fn turned(&self, direction: DVec2) -> DVec2 {
        self.right().rotate(direction)
    }

    /// From the focus towards the eye.
    fn backwards(&self) -> DVec3 {
        let level = self.turned(DVec2::Y);
        let DVec2 { x: along, y: up } = DVec2::from_angle(self.pitch);
        DVec3::new(level.x * along, up, level.y * along)
    }

    /// Puts the eye where the angles and the distance say.
    pub fn circle(&mut self) {
        self.eye = self.focus + self.backwards() * self.distance;
    }

    /// The other way about.
    pub fn look_from(&mut self, eye: DVec3) {
        let back = eye - self.focus;
        self.eye = eye;
        self.distance = back.length().max(LEAST_REACH);
        self.pitch = libm::atan2(back.y, back.xz().length());
        self.turn = libm::atan2(-back.x, back.z);
    }

    fn steer(&mut self, controls: &mut Controls) {
        let Some(pad) = self.player else { return };
        let mut by = DVec2::from(controls.right_stick(pad)) * STICK_SPEED;
        if pad == 0 && controls.captures_mouse {
            by += DVec2::from(controls.mouse_motion().map(f64::from)) * MOUSE_SPEED;
        }
        self.turn = (self.turn + by.x) % TAU;
        if by.y != 0.0 {
            self.pitch = (self.pitch + by.y).clamp(PITCHES.0.min(self.pitch), PITCHES.1.max(self.pitch));
        }
    }

    fn approach(&mut self, target: &Body) {
        let wanted = target.place.position + DVec3::Y * self.height;
        let before = std::mem::replace(&mut self.focus, wanted);
        if !self.cuts {
            self.focus = wanted.lerp(before, self.lag);
            // At 1, it turns as if it were towed on a rope.
            self.turn += self.drift * target.velocity.xz().dot(self.right()) / self.distance;
        }
    }

    /// A ball goes from within the target to the focus, and on towards the eye, for as far as it can.
    fn avoid(&mut self, target: &Body, obstacles: &Obstacles) {
        let position = target.place.position;
        let mut ball = match target.capsule() {
            Some(capsule) => Capsule::sphere(position + capsule.high(), RADIUS.min(0.9 * capsule.radius)),
            None => Capsule::sphere(self.focus, RADIUS),
        };
        let mut roll = |by: DVec3| {
            let share = obstacles.sweep(&ball, by).map_or(1.0, |strike| strike.contact.time);
            ball = ball.moved(by * share);
            (share, ball.low)
        };
        let start = roll(DVec3::ZERO).1;
        if let (..1.0, stopped) = roll(self.focus - start) {
            self.focus = stopped;
        }
        let free = roll(self.backwards() * self.distance).0 * self.distance;
        let eased = if self.cuts { free } else { self.reach + (free - self.reach) * RECOVERY };
        self.reach = eased.min(free).max(LEAST_REACH);
        self.eye = self.focus + self.backwards() * self.reach;
    }
}

impl State {
    /// The target of the camera in space, if it is alive.
    pub fn followed_in_space(&self) -> Option<&Entity> {
        Some(&self.world[self.world.slot_of(self.space.camera.target?)?])
    }

    /// The eye and what it looks at, with any shake.
    pub fn line_of_sight(&self) -> [DVec3; 2] {
        let Camera { eye, focus, .. } = self.space.camera;
        let shake = self.camera.shaken_by().as_dvec2() * RADIANS_PER_PIXEL * eye.distance(focus);
        let right = self.space.camera.right() * shake.x;
        [eye, focus + DVec3::new(right.x, -shake.y, right.y)]
    }
}

/// Once a tick, after everything has moved.
pub(in crate::game) fn advance(machine: &mut Machine, fuel: &Fuel) {
    let state = &mut machine.state;
    if state.followed_in_space().is_some() && !state.is_frozen {
        state.space.camera.steer(&mut state.controls);
    }
    follow(machine, fuel);
}

/// After a script has changed the camera. Only a cut moves it now, so that lag counts in ticks and not in calls.
pub fn settle(machine: &mut Machine, fuel: &Fuel) {
    if machine.state.space.camera.cuts {
        follow(machine, fuel);
    }
}

fn follow(Machine { state, scratch, .. }: &mut Machine, fuel: &Fuel) {
    if state.followed_in_space().is_none() {
        return;
    }
    scratch.census.update(state, fuel);
    let Some((target, body)) = state.followed_in_space().and_then(|entity| Some((entity, entity.actor.in_space()?)))
    else {
        return;
    };
    let mut camera = state.space.camera.clone();
    camera.approach(body);
    let wanted = camera.focus + camera.backwards() * camera.distance;
    let around = Probe::still(Bounds::of([body.place.position, camera.focus, wanted]).grown(RADIUS));
    // It looks through people, who would have it jump about.
    let is_wall = |other: &Entity| {
        let is_angular = other.actor.in_space().is_some_and(|body| body.shape.is_some() && !body.is_round());
        is_angular && other.body.solidity.solid && other.actor.look.visible && target.can_touch(other)
    };
    let walls = scratch.census.search(state, &around, fuel, is_wall);
    let mut obstacles = Obstacles::new(Some(state.space.terrain()), walls, fuel).only(|marks| marks.blocks_camera);
    obstacles.drops = true;
    camera.avoid(body, &obstacles);
    camera.cuts = false;
    state.space.camera = camera;
}
