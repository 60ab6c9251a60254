//! The two places where the chip works in floats: the texels of vast triangles, and the choice of a mipmap.
//!
//! Each step is one IEEE operation on finite numbers, and so gives the same bits on every machine.

use std::hash::{Hash, Hasher};

use glam::{DMat3, DVec3, IVec2, Vec2, Vec3, Vec4};

use super::Rect;
use super::triangle::{Planes, SMALL_SIDE, SUBPIXEL_BITS, Triangle};

/// What a texture shows past one of its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// It repeats on a triangle that reaches outside it, and otherwise its edge goes on.
    #[default]
    AsNeeded,
    Repeat,
    Clamp,
    Mirror,
}

/// No sum of a plane's terms overflows, and no quotient of two is NaN.
const LARGEST_TERM: f32 = 1e30;
pub const LEAST_DIVISOR: f32 = 1e-20;

/// Past this many repeats a float has no fraction left.
pub const MOST_REPEATS: f32 = (1 << 22) as f32;

/// For a triangle that spans more texels or fog than a vertex's 16 bits hold.
///
/// Each is a plane, `x * across + y * down + origin` at the pixel x, y.
/// A pixel's value is its plane's over the `divisor`'s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// In widths and heights of the texture.
    pub uv: [Vec3; 2],
    /// From 0 to 1.
    pub fog: Vec3,
    pub divisor: Vec3,
    pub wrap: [Wrap; 2],
}

impl Mapping {
    /// `corners` are x and y on the screen, each times w, and w. The other arguments hold a value for each.
    /// `None` if the triangle is seen too nearly edge on.
    pub fn new(corners: [DVec3; 3], uv: [DVec3; 2], fog: DVec3, wrap: [Wrap; 2]) -> Option<Self> {
        let to_plane = DMat3::from_cols(corners[0], corners[1], corners[2]).transpose().try_inverse()?;
        let plane = |values: DVec3| {
            let DVec3 { x, y, z } = to_plane * values;
            Some(DVec3::new(x, y, z + (x + y) / 2.0).as_vec3())
                .filter(|plane| plane.abs().cmplt(Vec3::splat(LARGEST_TERM)).all())
        };
        Some(Self { uv: [plane(uv[0])?, plane(uv[1])?], fog: plane(fog)?, divisor: plane(DVec3::ONE)?, wrap })
    }
}

impl Hash for Mapping {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { uv: [u, v], fog, divisor, wrap } = self;
        ([u, v, fog, divisor].map(|plane| plane.to_array().map(f32::to_bits)), wrap).hash(state);
    }
}

/// How many texels a pixel of a triangle spans.
///
/// Where `u` is `U / W` for two planes, its slope across is `(U.x * W - U * W.x) / W²`. The top of that changes only
/// down the screen, and the top of its slope down changes only across.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The point of the screen that the rest are from.
    origin: Vec2,
    /// The tops of the slopes of u and v across, and then down.
    tops: [f32; 4],
    /// What a step down adds to the first two, and a step across to the others.
    steps: [f32; 4],
    divisor: Vec3,
    least_divisor: f32,
}

impl Footprint {
    #[inline(always)]
    fn new(origin: Vec2, [u, v]: [Vec3; 2], w: Vec3, least_divisor: f32) -> Self {
        let tops = [u.x * w.z - u.z * w.x, v.x * w.z - v.z * w.x, u.y * w.z - u.z * w.y, v.y * w.z - v.z * w.y];
        let twists = [u.x * w.y - u.y * w.x, v.x * w.y - v.y * w.x];
        Self { origin, tops, steps: [twists[0], twists[1], -twists[0], -twists[1]], divisor: w, least_divisor }
    }

    #[inline(always)]
    pub fn of_triangle(triangle: &Triangle, planes: &Planes) -> Self {
        let [a, b, c] = &triangle.vertices;
        let slopes = |part: usize| Vec3::new(planes.parts[part].across as f32, planes.parts[part].down as f32, 0.0);
        let texel = f32::from_bits(1.0_f32.to_bits() - (u32::from(triangle.fraction_bits) << 23));
        let plane = |axis: usize| {
            let rise = |to: u16| (i32::from(to) - i32::from(a.uv[axis])) as f32 * texel;
            slopes(0) * rise(b.uv[axis]) + slopes(1) * rise(c.uv[axis])
        };
        let total = |nearness: u32| (nearness << planes.spare_bits) as i32 as f32;
        let divisor = Vec3::new(planes.total.across as f32, planes.total.down as f32, total(a.nearness));
        let origin = a.at.as_vec2() / (1 << SUBPIXEL_BITS) as f32;
        Self::new(origin, [plane(0), plane(1)], divisor, total(a.nearness.min(b.nearness).min(c.nearness)))
    }

    pub fn of_mapping(mapping: &Mapping, size: IVec2) -> Self {
        let [u, v] = mapping.uv;
        Self::new(Vec2::splat(0.5), [u * size.x as f32, v * size.y as f32], mapping.divisor, LEAST_DIVISOR)
    }

    /// The pixels of a triangle that have the same mipmap as one of them.
    #[inline(always)]
    pub fn patch(triangle: &Triangle, pixel: IVec2) -> Rect {
        if triangle.is_small() { triangle.pixels() } else { Rect::new(pixel.x & -SMALL_SIDE, pixel.y, SMALL_SIDE, 1) }
    }

    /// The mipmap for a patch, which may be past the texture's last.
    #[inline(always)]
    pub fn level(&self, patch: Rect) -> u32 {
        let (tops, divisor) = self.at(patch);
        // As bits, numbers that are not negative sort as they should, and a NaN sorts last.
        let top = |index: usize| tops[index].abs().to_bits();
        level_of(f32::from_bits(top(0).max(top(1)).max(top(2).max(top(3)))), divisor)
    }

    /// The mipmap of every patch of a triangle with no mapping, if it is sure to be one, counting none past `last`.
    /// Each step of [`Self::level`] keeps numbers in order, so the corners of its box bound all that is between.
    #[inline(always)]
    pub fn level_throughout(&self, triangle: &Triangle, last: u32) -> Option<u32> {
        let Rect { left, top, right, bottom } = triangle.pixels();
        let corner = |x, y| self.at(Self::patch(triangle, IVec2::new(x, y)));
        let [(first, a), (second, b)] = [corner(left, top), corner(right - 1, bottom - 1)];
        let [(_, c), (_, d)] = [corner(right - 1, top), corner(left, bottom - 1)];
        let (first, second) = (Vec4::from(first), Vec4::from(second));
        let most = first.abs().max(second.abs()).max_element();
        let least = first.min(second).max(-first.max(second)).max_element().max(0.0);
        let (divisors, level) = (Vec4::new(a, b, c, d), |top, divisor| level_of(top, divisor).min(last));
        Some(level(most, divisors.min_element())).filter(|&highest| highest == level(least, divisors.max_element()))
    }

    /// The four tops in the middle of a patch, and the divisor.
    #[inline(always)]
    fn at(&self, patch: Rect) -> ([f32; 4], f32) {
        let Vec2 { x, y } = (patch.origin() + patch.end()).as_vec2() / 2.0 - self.origin;
        let top = |index: usize, along: f32| self.tops[index] + self.steps[index] * along;
        let divisor = x * self.divisor.x + y * self.divisor.y + self.divisor.z;
        let divisor = if divisor > self.least_divisor { divisor } else { self.least_divisor };
        ([top(0, y), top(1, y), top(2, x), top(3, x)], divisor)
    }
}

#[inline(always)]
fn level_of(top: f32, divisor: f32) -> u32 {
    let texels = top * std::f32::consts::SQRT_2 / (divisor * divisor);
    (texels.to_bits() >> 23 & 0xff).saturating_sub(127)
}
