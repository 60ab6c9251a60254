//! Records triangles: clips them, and turns their floats into whole numbers.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, DVec4, IVec2};

use super::DisplayList;
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::command::Shape;
use crate::video::triangle::{NEARNESS_BITS, SUBPIXEL_BITS, Sampling, Triangle, Vertex};
use crate::video::{Color, Filter, Image, Paint, Rect, View, to_pixel};

/// Nothing nearer to the eye than this is drawn.
pub const NEAREST: f64 = 1.0 / 16.0;

/// Triangles are cut off this many pixels from the screen's top left, which keeps their sums within 32 bits.
const GUARD: f64 = 2048.0;

/// A vertex before clipping.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// x and y on the screen, each times z, which is the distance from the eye.
    pub position: DVec3,
    /// In texels.
    pub uv: DVec2,
    /// Red, green, blue and alpha, from 0 to 1.
    pub color: DVec4,
    /// 0 is clear and 1 is hidden.
    pub fog: f64,
}

impl Corner {
    /// At a point of the screen.
    pub fn flat(at: DVec2, distance: f64, uv: DVec2, color: DVec4) -> Self {
        Self { position: at.extend(1.0) * distance, uv, color, fog: 0.0 }
    }

    fn towards(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            uv: self.uv.lerp(other.uv, share),
            color: self.color.lerp(other.color, share),
            fog: self.fog + (other.fog - self.fog) * share,
        }
    }
}

/// Which triangles are left out. The front of one is the side on which its corners go anticlockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

impl Cull {
    pub const NAMES: [(&str, Self); 3] = [("none", Self::None), ("back", Self::Back), ("front", Self::Front)];
}

/// What the triangles of one call share.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    /// With the frame.
    pub image: Option<(&'a Arc<Image>, u32)>,
    pub filter: Filter,
    pub cull: Cull,
    pub tests_depth: bool,
    /// Nothing nearer to the eye is drawn. At least [`NEAREST`].
    pub near: f64,
    pub fog_color: Color,
    pub paint: Paint,
}

impl Surface<'_> {
    pub fn plain(paint: Paint) -> Self {
        let (filter, cull) = (Filter::Nearest, Cull::None);
        Self { image: None, filter, cull, tests_depth: false, near: NEAREST, fog_color: Color::BLACK, paint }
    }

    pub fn seen_in(self, view: &View) -> Self {
        Self { near: view.near, fog_color: view.fog_color, ..self }
    }

    pub fn texture_size(&self) -> DVec2 {
        self.image.map_or(DVec2::ONE, |(image, frame)| image.frames[frame as usize].size().as_dvec2())
    }
}

/// Each of five planes can add a corner, and rounding a few more.
type Polygon = ArrayVec<Corner, 16>;

impl DisplayList {
    pub fn view_3d(&self) -> Option<View> {
        self.view_3d
    }

    /// What is drawn next hides nothing behind what has been drawn so far.
    pub fn set_view_3d(&mut self, view: View) {
        (self.view_3d, self.has_depth) = (Some(view), false);
    }

    /// In screen pixels.
    pub fn clip(&self) -> Rect {
        self.clip
    }

    /// The camera does not move it. One with a number that is not finite draws nothing.
    pub fn triangle(&mut self, corners: [Corner; 3], surface: &Surface) {
        if !corners.iter().all(|corner| corner.position.is_finite() && corner.uv.is_finite()) {
            return;
        }
        let near = surface.near;
        let is_inside = |&Corner { position: DVec3 { x, y, z }, .. }| z >= near && x.abs().max(y.abs()) <= GUARD * z;
        let repeats = corners.iter().any(|corner| corner.uv.clamp(DVec2::ZERO, surface.texture_size()) != corner.uv);
        if corners.iter().all(is_inside) {
            return self.push_triangle(corners, repeats, surface);
        }
        let mut polygon = clipped(&Polygon::from_iter(corners), |position| position.z - near);
        self.corners_clipped += corners.len();
        for side in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
            self.corners_clipped += polygon.len();
            polygon = clipped(&polygon, |position| position.dot(side.extend(GUARD)));
        }
        for pair in polygon.windows(2).skip(1) {
            self.push_triangle([polygon[0], pair[0], pair[1]], repeats, surface);
        }
    }

    fn push_triangle(&mut self, mut corners: [Corner; 3], repeats: bool, surface: &Surface) {
        let mut points = corners.map(|corner| snapped(corner.position));
        let area = (points[1] - points[0]).as_i64vec2().perp_dot((points[2] - points[0]).as_i64vec2());
        if area == 0 || surface.cull == if area > 0 { Cull::Back } else { Cull::Front } {
            return;
        }
        if area < 0 {
            corners.swap(1, 2);
            points.swap(1, 2);
        }
        // The pixels whose centres are in the box around it.
        let half = 1 << (SUBPIXEL_BITS - 1);
        let first = (points[0].min(points[1]).min(points[2]) + half - 1) >> SUBPIXEL_BITS;
        let end = (points[0].max(points[1]).max(points[2]) + half) >> SUBPIXEL_BITS;
        let visible = Rect { left: first.x, top: first.y, right: end.x, bottom: end.y }.intersection(self.clip);
        let size = surface.texture_size();
        if visible.is_empty() || size.min_element() == 0.0 {
            return;
        }

        let [a, b, c] = corners.map(|corner| corner.uv);
        let whole_repeats = if repeats { (a.min(b).min(c) / size).floor() * size } else { DVec2::ZERO };
        let greatest = (a.max(b).max(c) - whole_repeats).max_element() as u16;
        let fraction_bits = greatest.saturating_add(1).leading_zeros().min(8) as u8;
        let sampling = match surface.image.map(|(image, frame)| self.hold(image, frame)) {
            Some(None) => return self.push(visible, surface.paint, None),
            held => held.flatten().map(|texture| Sampling { texture, filter: surface.filter, repeats, fraction_bits }),
        };
        let vertices = std::array::from_fn(|index| {
            let Corner { position, uv, color, fog } = corners[index];
            let nearness = f64::from(1 << NEARNESS_BITS) * NEAREST / position.z;
            Vertex {
                at: points[index],
                nearness: (nearness as u32).clamp(1, (1 << NEARNESS_BITS) - 1),
                uv: ((uv - whole_repeats) * f64::from(1 << fraction_bits) + 0.5).to_array().map(|part| part as u16),
                color: factors(color, sampling.is_none()),
                fog: ((fog * f64::from(ONE)) as i16).clamp(-(1 << 14), 1 << 14),
            }
        });

        if surface.tests_depth && !std::mem::replace(&mut self.has_depth, true) {
            self.push(self.screen, Paint::PLAIN, Some(Shape::ClearDepth));
        }
        self.push(visible, surface.paint, Some(Shape::Triangle(self.triangles.len() as u32)));
        if !self.is_overfull() {
            let Surface { tests_depth, fog_color, .. } = *surface;
            self.triangles.push(Triangle { vertices, sampling, tests_depth, fog_color });
        }
    }
}

/// The part of a polygon where `height` is not negative.
fn clipped(polygon: &Polygon, height: impl Fn(DVec3) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from_is_in, to_is_in) = (height(from.position) >= 0.0, height(to.position) >= 0.0);
        // Always from the inside out, so that two triangles cut the edge that they share at the same point.
        let (inside, outside) = if from_is_in { (from, to) } else { (to, from) };
        let share = height(inside.position) / (height(inside.position) - height(outside.position));
        let crossing = (from_is_in != to_is_in).then(|| inside.towards(outside, share));
        for corner in [from_is_in.then_some(from), crossing].into_iter().flatten() {
            _ = kept.try_push(corner);
        }
    }
    kept
}

fn snapped(position: DVec3) -> IVec2 {
    let fine = position.truncate() / position.z * f64::from(1 << SUBPIXEL_BITS) + 0.5;
    let limit = IVec2::splat((GUARD as i32) << SUBPIXEL_BITS);
    IVec2::new(to_pixel(fine.x), to_pixel(fine.y)).clamp(-limit, limit)
}

/// Without a texture, a colour is first rounded to the screen's, so that it matches a rectangle of that colour.
fn factors(color: DVec4, is_plain: bool) -> [u8; 4] {
    let mut shares = color.to_array();
    for (share, max) in shares.iter_mut().zip(CHANNEL_MAX).filter(|_| is_plain) {
        *share = f64::from((*share * f64::from(max) + 0.5) as u8) / f64::from(max);
    }
    shares.map(|share| ((share * f64::from(ONE) + 0.5) as u8).min(ONE as u8))
}
