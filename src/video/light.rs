//! Point lights, and the shadows that they cast.

use std::ops::Range;

use glam::IVec2;

use super::Rect;

pub const MAX_LIGHT_RADIUS: i32 = 2048;

/// Light can at most double a colour. Out of [`ONE`](super::color::ONE).
pub const BRIGHTEST: u16 = 256;

/// What is added before a lit channel is rounded down, by the pixel's row and column. It hides the bands that RGB565
/// would make of a smooth falloff.
pub const DITHER: [[u16; 4]; 4] = [[4, 68, 20, 84], [100, 36, 116, 52], [28, 92, 12, 76], [124, 60, 108, 44]];

/// Falls off as `(1 - (distance / radius)^2)^2`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Light {
    pub center: IVec2,
    pub radius: i32,
    /// Out of `ONE`.
    pub color: [u8; 3],
    /// Of the list's shadows.
    pub shadows: Range<u32>,
}

impl Light {
    /// Holds every pixel that it reaches.
    pub fn area(&self) -> Rect {
        Rect::new(self.center.x, self.center.y, 1, 1).grown(self.radius)
    }

    /// A distance up to the radius, times this and over 256, is a share of the radius out of 255.
    pub fn scale(&self) -> u16 {
        (i32::from(u16::MAX) / self.radius) as u16
    }
}

/// Darkens what lies beyond a wall, between the rays through its ends. The ends are measured from the light, and go
/// clockwise around it.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Shadow {
    pub from: IVec2,
    pub to: IVec2,
    /// The first and last of the light's rows in which it may darken anything.
    pub rows: [i32; 2],
}

impl Shadow {
    pub fn new(from: IVec2, to: IVec2, radius: i32) -> Self {
        // Rounding lets a light reach a little past its radius.
        let reach = f64::from(radius) * 1.05 + 2.0;
        let [one, other] = [from, to].map(|end| end.as_dvec2().normalize_or_zero().y * reach);
        let highest = if from.x <= 0 && to.x >= 0 { -reach } else { one.min(other) };
        let lowest = if from.x >= 0 && to.x <= 0 { reach } else { one.max(other) };
        let (top, bottom) = (from.y.min(to.y), from.y.max(to.y));
        Self {
            from,
            to,
            rows: [if top > 0 { top } else { highest as i32 - 1 }, if bottom < 0 { bottom } else { lowest as i32 + 1 }],
        }
    }
}
