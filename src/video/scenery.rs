//! The sky, and pictures that face the eye. Both are a few triangles.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3, DVec4};

use super::{Corner, DisplayList, Finish, Optics, Surface, TriangleRun, View, Wrap};

/// The dome has this many cells round, and half as many from top to bottom.
const MERIDIANS: usize = 24;

pub const SKY_TRIANGLES: usize = MERIDIANS * MERIDIANS;

/// Each colour is red, green and blue from 0 to 1.
pub struct Sky {
    pub top: DVec3,
    pub horizon: DVec3,
    pub bottom: DVec3,
    /// How far its picture is turned, clockwise from above.
    pub yaw: f64,
}

impl Sky {
    /// It covers the clip rectangle.
    /// An image goes once round, with its middle towards -z, and from straight up to straight down.
    pub fn draw(&self, list: &mut DisplayList, view: &View, surface: Surface) {
        let size = surface.texture_size().unwrap_or_default();
        let optics = Optics { dithers: view.optics.dithers, ..Optics::FLAT };
        let finish = Finish { wrap: [Wrap::Repeat, Wrap::Clamp], tests_depth: false, optics, ..surface.finish };
        let bearings: [DVec2; MERIDIANS] =
            std::array::from_fn(|column| DVec2::from_angle(self.yaw + TAU * (column as f64 / MERIDIANS as f64 - 0.5)));
        let ring = |row: usize| -> [Corner; MERIDIANS + 1] {
            // From 1 at the top to -1. Rings crowd towards the horizon, where a sky changes most.
            let height = 1.0 - 4.0 * row as f64 / MERIDIANS as f64;
            let latitude = height * height.abs();
            let DVec2 { x: across, y: up } = DVec2::from_angle(latitude * FRAC_PI_2);
            let color = self
                .horizon
                .lerp(if height > 0.0 { self.top } else { self.bottom }, (2.0 * up.abs()).min(1.0))
                .extend(1.0);
            std::array::from_fn(|column| {
                let bearing = bearings[column % MERIDIANS] * across;
                let uv = DVec2::new(column as f64 / MERIDIANS as f64, (1.0 - latitude) / 2.0) * size;
                Corner { position: view.to_sky * DVec3::new(bearing.y, up, -bearing.x) * 64.0, uv, color, fog: 0.0 }
            })
        };
        let (mut run, mut upper) = (list.triangles(Surface { finish, ..surface }), ring(0));
        for row in 1..=MERIDIANS / 2 {
            let lower = ring(row);
            for (above, below) in upper.windows(2).zip(lower.windows(2)) {
                run.add_quad([above[0], below[0], below[1], above[1]]);
            }
            upper = lower;
        }
    }
}

/// A rectangle in space that faces the eye.
pub struct Billboard {
    pub at: DVec3,
    /// A side that is negative is flipped.
    pub size: DVec2,
    /// The point of it that is at `at`, from 0, 0 at its top left to 1, 1.
    pub pivot: DVec2,
    /// Clockwise about that point.
    pub angle: f64,
    /// It turns only about y, as a tree would.
    pub is_upright: bool,
    pub color: DVec4,
}

impl Billboard {
    /// Takes a point of it, from 0, 0 to 1, 1, to a corner.
    pub fn corner(&self, view: &View, texture_size: DVec2) -> impl Fn(DVec2) -> Corner {
        let (right, up) = if self.is_upright {
            (view.right.with_y(0.0).normalize_or(DVec3::X), DVec3::Y)
        } else {
            (view.right, view.up)
        };
        let turn = if self.angle == 0.0 { DVec2::X } else { DVec2::from_angle(self.angle) };
        move |point| {
            let offset = turn.rotate((point - self.pivot) * self.size);
            view.corner(self.at + right * offset.x - up * offset.y, point * texture_size, self.color)
        }
    }

    pub fn draw(&self, run: &mut TriangleRun, view: &View, texture_size: DVec2) {
        run.add_quad([DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X].map(self.corner(view, texture_size)));
    }
}

impl View {
    /// What way a direction in space goes across the picture, with y down.
    pub fn flattened(&self, direction: DVec3) -> DVec2 {
        DVec2::new(direction.dot(self.right), -direction.dot(self.up))
    }
}
