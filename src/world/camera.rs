//! The view of the world.

use glam::{DVec2, IVec2};
use twox_hash::XxHash3_64;

use super::EntityId;
use crate::video::{Rect, to_pixel};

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
    /// The strength in pixels, and the ticks that are left.
    shake: (f64, u32),
    jolt: IVec2,
}

impl Default for Camera {
    fn default() -> Self {
        let (lead, slack) = (DVec2::ZERO, DVec2::ZERO);
        Self {
            center: None,
            target: None,
            lead,
            slack,
            lag: 0.0,
            bounded: true,
            cuts: true,
            shake: (0.0, 0),
            jolt: IVec2::ZERO,
        }
    }
}

impl Camera {
    /// It dies away evenly. A weaker shake does not cut a stronger one short.
    pub fn shake(&mut self, strength: f64, ticks: u32) {
        if strength >= self.shake.0 && ticks > 0 {
            self.shake = (strength, ticks);
        }
    }

    /// Moves towards the target's position, if it is alive, and keeps the screen inside `bounds`.
    pub fn follow(&mut self, target: Option<DVec2>, screen: IVec2, bounds: Option<Rect>) {
        if let Some(wanted) = target.map(|position| position + self.lead) {
            let from = self.center.filter(|_| !std::mem::take(&mut self.cuts)).unwrap_or(wanted);
            let to = from.clamp(wanted - self.slack / 2.0, wanted + self.slack / 2.0);
            self.center = Some(to + (from - to) * self.lag);
            self.cuts = false;
        }
        if let (Some(center), Some(bounds)) = (&mut self.center, bounds.filter(|_| self.bounded)) {
            let [min, _, max, _] = bounds.corners();
            let half = screen.as_dvec2().min(max - min) / 2.0;
            *center = center.max(min + half).min(max - half);
        }
    }

    /// Shaking has random numbers of its own, so that adding it changes nothing else in a game.
    pub fn advance_shake(&mut self, tick: u64) {
        let (strength, ticks) = self.shake;
        let [x, y, ..] =
            XxHash3_64::oneshot(&tick.to_le_bytes()).to_le_bytes().map(|byte| f64::from(byte) / 127.5 - 1.0);
        self.jolt = (DVec2::new(x, y) * strength).round().as_ivec2();
        self.shake = if ticks > 1 { (strength * f64::from(ticks - 1) / f64::from(ticks), ticks - 1) } else { (0.0, 0) };
    }

    /// The point of the world at the top left of the screen, given what it would be without this camera.
    pub fn corner(&self, screen: IVec2, otherwise: IVec2) -> IVec2 {
        let placed =
            self.center.map(|center| IVec2::new(to_pixel(center.x + 0.5), to_pixel(center.y + 0.5)) - screen / 2);
        placed.unwrap_or(otherwise) + self.jolt
    }
}
