//! Records lights.

use glam::{DVec2, DVec3, IVec2};

use super::DisplayList;
use crate::video::color::ONE;
use crate::video::command::Shape;
use crate::video::light::{Light, MAX_LIGHT_RADIUS, Shadow};
use crate::video::{Paint, Rect, to_pixel};

/// What a shadow counts as covering, on each row of its light.
const SHADOW_COST: u64 = 32;

fn factors(color: DVec3) -> [u8; 3] {
    (color * f64::from(ONE) + 0.5).to_array().map(|factor| factor as u8)
}

impl DisplayList {
    /// Adds a light for the next [`Self::apply_lights`], and returns the part of the world that it reaches, unless
    /// that is out of sight. A `color` of 1 shows art as it is.
    pub fn light(&mut self, center: IVec2, radius: i32, color: DVec3) -> Option<Rect> {
        let in_world = Rect::new(center.x, center.y, 1, 1).grown(radius.min(MAX_LIGHT_RADIUS));
        let (center, radius) = (self.place_pixel(center), self.zoomed_length(radius).min(MAX_LIGHT_RADIUS));
        let shadows = self.shadows.len() as u32;
        let light = Light { center, radius, color: factors(color), shadows: shadows..shadows };
        let area = light.area();
        let visible = Some(area.intersection(self.screen)).filter(|visible| !visible.is_empty() && radius > 0)?;
        self.primitives += 1;
        self.covered += visible.area() + self.screen.height() as u64;
        (!self.is_overfull()).then(|| self.lights.push(light))?;
        Some(if self.zoom.is_some() { in_world } else { area.moved(self.camera) })
    }

    /// Has one side of a solid, which goes clockwise around that solid, shadow the latest light. The light reaches
    /// `depth` pixels past it.
    pub fn shadow(&mut self, side: [DVec2; 2], depth: f64) {
        let Some(light) = self.lights.last() else { return };
        let [to, from] = side.map(|end| match self.zoom {
            Some(_) => self.place(end) - light.center.as_dvec2(),
            None => end - (light.center + self.camera).as_dvec2(),
        });
        let depth = depth * self.zoom.map_or(1.0, |zoom| zoom.scale);
        let (faces_away, nearest) = (from.perp_dot(to) <= 0.0, from.min(to).max(DVec2::ZERO.min(from.max(to))));
        if faces_away || nearest.length_squared() > f64::from(light.radius * light.radius) {
            return;
        }
        let [from, to] = [from, to].map(|end| {
            let pushed = end + end.normalize_or_zero() * depth + 0.5;
            IVec2::new(to_pixel(pushed.x), to_pixel(pushed.y))
        });
        if from.as_i64vec2().perp_dot(to.as_i64vec2()) <= 0 {
            return;
        }
        self.primitives += 1;
        self.covered += SHADOW_COST * light.area().intersection(self.screen).height() as u64;
        if !self.is_overfull() {
            self.shadows.push(Shadow::new(from, to, light.radius));
            self.lights.last_mut().expect("it was just there").shadows.end += 1;
        }
    }

    /// Shows what has been drawn by `ambient` light, and that of the lights added since the last call.
    pub fn apply_lights(&mut self, ambient: DVec3) {
        let end = self.lights.len() as u32;
        let lights = [std::mem::replace(&mut self.next_light, end), end];
        if let Some(visible) = self.clipped(self.clip) {
            self.push(visible, Paint::PLAIN, Some(Shape::Lighting { ambient: factors(ambient), lights }));
        }
    }
}
