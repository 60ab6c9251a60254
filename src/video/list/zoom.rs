//! A camera that zooms and turns, about the middle of the screen.
//!
//! All sprites share one mapping from pixels to the world, in integers. Each pixel therefore lies in exactly one of two
//! tiles that meet, at any zoom and angle.

use std::sync::Arc;

use glam::{DAffine2, DVec2, I64Vec2, IVec2};

use super::DisplayList;
use crate::video::affine::{AffineMap, FRACTION_BITS};
use crate::video::{Image, Orientation, Paint, Rect, pixel_at, to_pixel};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    pub scale: f64,
    /// How far the camera is turned clockwise. The picture turns the other way.
    pub angle: f64,
    /// The part of a pixel by which the camera is further on.
    pub shift: DVec2,
    /// Takes what would show at a point of the screen without it to where that does show.
    to_screen: DAffine2,
    /// The other way about, for the centres of pixels, as in an [`AffineMap`].
    origin: I64Vec2,
    across: I64Vec2,
    down: I64Vec2,
}

impl Zoom {
    pub const LEAST: f64 = 1.0 / 16.0;
    pub const MOST: f64 = 64.0;

    /// `None` if it would change nothing.
    pub fn new(scale: f64, angle: f64, screen: IVec2, shift: DVec2) -> Option<Self> {
        let middle = (screen / 2).as_dvec2();
        let to_screen = DAffine2::from_scale_angle_translation(DVec2::splat(scale), -angle, middle)
            * DAffine2::from_translation(-middle - shift);
        let from_screen = to_screen.inverse();
        let fixed = |vector: DVec2| (vector * f64::from(1 << FRACTION_BITS)).round().as_i64vec2();
        let [origin, across, down] =
            [from_screen.transform_point2(DVec2::splat(0.5)), from_screen.x_axis, from_screen.y_axis].map(fixed);
        (scale != 1.0 || angle != 0.0).then_some(Self { scale, angle, shift, to_screen, origin, across, down })
    }
}

impl DisplayList {
    /// From the world.
    pub fn to_screen(&self) -> DAffine2 {
        let moved = DAffine2::from_translation(-self.camera.as_dvec2());
        self.zoom.map_or(moved, |zoom| zoom.to_screen * moved)
    }

    /// Where a point of the world shows.
    #[inline]
    pub fn place(&self, point: DVec2) -> DVec2 {
        let moved = point - self.camera.as_dvec2();
        self.zoom.map_or(moved, |zoom| zoom.to_screen.transform_point2(moved))
    }

    /// Where the middle of a pixel of the world shows.
    #[inline]
    pub(super) fn place_pixel(&self, pixel: IVec2) -> IVec2 {
        if self.zoom.is_some() { pixel_at(self.place(pixel.as_dvec2() + 0.5)) } else { pixel - self.camera }
    }

    pub(super) fn zoomed_length(&self, length: i32) -> i32 {
        self.zoom.map_or(length, |zoom| to_pixel(f64::from(length) * zoom.scale + 0.5))
    }

    /// Runs `draw` in the pixels of the screen.
    pub fn without_camera<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let camera = std::mem::take(&mut self.camera);
        let zoom = self.zoom.take();
        let result = draw(self);
        self.camera = camera;
        self.zoom = zoom;
        result
    }

    /// Holds all of the screen that shows a part of the world.
    pub(super) fn zoomed_bounds(&self, area: Rect) -> Rect {
        Rect::around(area.corners().map(|corner| self.place(corner))).grown(1)
    }

    /// Holds all of the world that shows in the clip.
    pub(super) fn zoomed_view(&self) -> Rect {
        let from_screen = self.to_screen().inverse();
        Rect::around(self.clip.corners().map(|corner| from_screen.transform_point2(corner))).grown(1)
    }

    pub(super) fn zoomed_sprite(
        &mut self,
        image: &Arc<Image>,
        frame: u32,
        area: Rect,
        orientation: Orientation,
        paint: Paint,
    ) {
        let Some(Zoom { origin, across, down, .. }) = self.zoom else { return };
        let size = image.frames[frame as usize].size();
        let first = orientation.source(IVec2::ZERO, size);
        let [along_x, along_y] = [IVec2::X, IVec2::Y].map(|step| (orientation.source(step, size) - first).as_i64vec2());
        let oriented = |vector: I64Vec2| along_x * vector.x + along_y * vector.y;
        // Along an axis that is flipped, a texel begins at its far edge.
        let start =
            (first.as_i64vec2() << FRACTION_BITS) - (along_x + along_y).min(I64Vec2::ZERO) * ((1 << FRACTION_BITS) - 1);
        let from_camera = (area.origin() - self.camera).as_i64vec2() << FRACTION_BITS;

        self.push_affine(image, frame, self.zoomed_bounds(area), paint, |texture, corner| {
            let within = origin + across * i64::from(corner.x) + down * i64::from(corner.y) - from_camera;
            let [across, down] = [across, down].map(|step| oriented(step).as_ivec2());
            Some(AffineMap {
                texture,
                window: Rect::new(0, 0, size.x, size.y),
                origin: start + oriented(within),
                across,
                down,
            })
        });
    }
}
