//! The view of the world.

use glam::{DVec2, IVec2, Vec2Swizzles};
use twox_hash::XxHash3_64;

use super::{Entity, Machine, Script, State};
use crate::physics::EntityId;
use crate::video::{Rect, Zoom, nearest_pixel};

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The point at the middle of the screen, or `None` while the game has not used the camera.
    pub center: Option<DVec2>,
    pub target: Option<EntityId>,
    /// From the target to the point that is followed.
    pub lead: DVec2,
    /// The size of a box about the centre in which that point can move without the camera moving.
    pub slack: DVec2,
    /// The share of the remaining way that it leaves for later ticks.
    pub lag: f64,
    /// Whether it keeps inside the area.
    pub bounded: bool,
    /// It goes to its target at once, as after a change of area.
    pub cuts: bool,
    pub zoom: f64,
    pub angle: f64,
    shake: Shake,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Shake {
    /// In pixels.
    strength: f64,
    ticks_left: u32,
    /// This tick's.
    offset: IVec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            center: None,
            target: None,
            lead: DVec2::ZERO,
            slack: DVec2::ZERO,
            lag: 0.0,
            bounded: true,
            cuts: true,
            zoom: 1.0,
            angle: 0.0,
            shake: Shake::default(),
        }
    }
}

impl Camera {
    /// It dies away evenly. A weaker shake does not cut a stronger one short.
    pub fn shake(&mut self, strength: f64, ticks: u32) {
        if strength >= self.shake.strength && ticks > 0 {
            self.shake.strength = strength;
            self.shake.ticks_left = ticks;
        }
    }

    /// The point of the world at the top left of the screen, given what it would be without this camera.
    pub fn corner(&self, screen: IVec2, otherwise: IVec2) -> IVec2 {
        self.center.map_or(otherwise, |center| nearest_pixel(center) - screen / 2) + self.shake.offset
    }

    pub fn zoom_on(&self, screen: IVec2) -> Option<Zoom> {
        let shift = self.center.map_or(DVec2::ZERO, |center| center - nearest_pixel(center).as_dvec2());
        Zoom::new(self.zoom, self.angle, screen, shift.clamp(DVec2::NEG_ONE, DVec2::ONE))
    }

    /// In this tick, in pixels.
    pub fn shaken_by(&self) -> IVec2 {
        self.shake.offset
    }

    fn approach(&mut self, target: DVec2) {
        let wanted = target + self.lead;
        let from = if self.cuts { wanted } else { self.center.unwrap_or(wanted) };
        let to = from.clamp(wanted - self.slack / 2.0, wanted + self.slack / 2.0);
        self.center = Some(to + (from - to) * self.lag);
        self.cuts = false;
    }

    /// An area that is smaller than the screen is centred on it.
    fn keep_inside(&mut self, bounds: Rect, screen: IVec2) {
        let [min, _, max, _] = bounds.corners();
        let (size, turn) = (screen.as_dvec2() / self.zoom, DVec2::from_angle(self.angle).abs());
        let half = DVec2::new(size.dot(turn), size.dot(turn.yx())).min(max - min) / 2.0;
        self.center = self.center.map(|center| center.max(min + half).min(max - half));
    }
}

impl Shake {
    /// Shaking has random numbers of its own, so that adding it changes nothing else in a game.
    fn advance(&mut self, tick: u64) {
        let from_byte = |byte: u8| f64::from(byte) / 127.5 - 1.0;
        let [x, y, ..] = XxHash3_64::oneshot(&tick.to_le_bytes()).to_le_bytes().map(from_byte);
        self.offset = (DVec2::new(x, y) * self.strength).round().as_ivec2();
        let ticks = self.ticks_left;
        self.ticks_left = ticks.saturating_sub(1);
        self.strength = if ticks > 1 { self.strength * f64::from(ticks - 1) / f64::from(ticks) } else { 0.0 };
    }
}

impl State {
    /// The target of either camera, if it is alive.
    pub fn followed(&self) -> Option<&Entity> {
        self.followed_in_space().or_else(|| self.followed_in_plane())
    }

    fn followed_in_plane(&self) -> Option<&Entity> {
        Some(&self.world[self.world.slot_of(self.camera.target?)?])
    }
}

/// Once a tick, after everything has moved.
pub(super) fn advance(machine: &mut Machine) {
    place(machine, true);
    machine.state.camera.shake.advance(machine.state.tick);
}

/// After a script has changed the camera. Only a cut moves it now, so that lag counts in ticks and not in calls.
pub fn settle(machine: &mut Machine) {
    place(machine, machine.state.camera.cuts);
}

fn place(Machine { state, output, .. }: &mut Machine, follows: bool) {
    if follows && let Some(target) = state.followed_in_plane() {
        state.camera.approach(target.body.position);
    }
    if state.camera.bounded
        && let Some(stage) = state.library.stage.as_ref().filter(|stage| stage.area().model.is_none())
    {
        state.camera.keep_inside(stage.area().bounds, output.screen().screen().size());
    }
}

/// Runs `draw` with the world's camera in place of the one from `gfx.camera`.
pub fn draw_through<S: Script, T>(script: &mut S, draw: impl FnOnce(&mut S) -> T) -> T {
    let Machine { state, output, .. } = script.machine();
    let list = &mut output.list;
    let (corner, zoom) = (list.camera, list.zoom);
    list.camera = state.camera.corner(list.screen().size(), corner);
    list.zoom = state.camera.zoom_on(list.screen().size()).or(zoom.filter(|_| state.camera.center.is_none()));
    output.drawn_from = (list.camera, list.zoom);
    let result = draw(script);
    let list = &mut script.machine().output.list;
    list.camera = corner;
    list.zoom = zoom;
    result
}
