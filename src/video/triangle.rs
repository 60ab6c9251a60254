//! Triangles as the rasterizer gets them: whole numbers, on the screen.
//!
//! A pixel is drawn if its centre is inside, or on a top or left edge. What it shows is a mix of the three vertices.
//! Their weights come from three [`Planes`], by one exact division each, which is what makes them perspective-correct.

use glam::IVec2;

use super::Color;
use super::command::TextureId;

/// Positions are in sixteenths of a pixel.
pub const SUBPIXEL_BITS: u32 = 4;

/// The three weights add up to 1 << this.
pub const WEIGHT_BITS: u32 = 15;

/// Colours are mixed with only this many of those bits.
pub const COLOR_WEIGHT_BITS: u32 = 8;

/// Bilinear filtering sees sixteenths of a texel.
pub const SUBTEXEL_BITS: u32 = 4;

/// `nearness` is below 1 << this.
pub const NEARNESS_BITS: u32 = 29;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    #[default]
    Nearest,
    Bilinear,
}

impl Filter {
    pub const NAMES: [(&str, Self); 2] = [("nearest", Self::Nearest), ("bilinear", Self::Bilinear)];
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Vertex {
    pub at: IVec2,
    /// In proportion to one over the distance from the eye, and at least 1.
    pub nearness: u32,
    /// In texels, with [`Sampling::fraction_bits`].
    pub uv: [u16; 2],
    /// Red, green, blue and alpha, out of [`ONE`](super::color::ONE). They multiply the texel.
    pub color: [u8; 4],
    /// Out of `ONE` too. It may be far outside that range, since it is clamped for each pixel.
    pub fog: i16,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Sampling {
    pub texture: TextureId,
    pub filter: Filter,
    /// Whether the texture repeats. If not, its edge goes on.
    pub repeats: bool,
    pub fraction_bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Triangle {
    /// Clockwise on the screen, and not in a line.
    pub vertices: [Vertex; 3],
    /// Without it the texel is white.
    pub sampling: Option<Sampling>,
    /// Draws only pixels nearer than the depth buffer's. Those that hide the screen are written to it.
    pub tests_depth: bool,
    pub fog_color: Color,
}

/// `origin + x * across + y * down` at the pixel x, y. It wraps, but never inside its triangle.
#[derive(Clone, Copy)]
pub struct Plane {
    pub origin: i32,
    pub across: i32,
    pub down: i32,
}

impl Plane {
    #[inline(always)]
    pub fn at(self, x: i32, y: i32) -> i32 {
        self.origin.wrapping_add(self.across.wrapping_mul(x)).wrapping_add(self.down.wrapping_mul(y))
    }
}

pub struct Planes {
    /// Nearness, shifted left by `spare_bits`.
    pub total: Plane,
    /// The parts of `total` that are due to the second vertex, and to the third.
    pub parts: [Plane; 2],
    pub spare_bits: u32,
}

impl Triangle {
    #[inline(always)]
    pub fn planes(&self) -> Planes {
        let [a, b, c] = &self.vertices;
        let spare_bits = (a.nearness | b.nearness | c.nearness).leading_zeros() - (32 - NEARNESS_BITS);
        let nearness = |vertex: &Vertex| i64::from(vertex.nearness << spare_bits);
        let (ab, ac) = ((b.at - a.at).as_i64vec2(), (c.at - a.at).as_i64vec2());

        // One division serves all three planes: x / area is (x * reciprocal) >> shift.
        let area = ab.perp_dot(ac);
        let area_bits = area.ilog2();
        let (reciprocal, shift) = ((1 << 61) / (area << (62 - area_bits) >> 31), 30 + area_bits);

        // Rounding errors grow with the distance from the anchor, which does not depend on the clip.
        let anchor = (a.at.min(b.at).min(c.at) >> SUBPIXEL_BITS).max(IVec2::ZERO);
        let to_anchor = ((anchor << SUBPIXEL_BITS) + (1 << SUBPIXEL_BITS) / 2 - a.at).as_i64vec2();
        let plane = |at_a: i64, rise_to_b: i64, rise_to_c: i64| {
            let (of_b, of_c) = (i128::from(rise_to_b * reciprocal), i128::from(rise_to_c * reciprocal));
            let mix =
                |b: i64, c: i64| ((((of_b * i128::from(b) + of_c * i128::from(c)) >> (shift - 1)) + 1) >> 1) as i32;
            let at_anchor = Plane {
                origin: mix(to_anchor.perp_dot(ac), ab.perp_dot(to_anchor)).wrapping_add(at_a as i32),
                across: mix(ac.y << SUBPIXEL_BITS, -ab.y << SUBPIXEL_BITS),
                down: mix(-ac.x << SUBPIXEL_BITS, ab.x << SUBPIXEL_BITS),
            };
            Plane { origin: at_anchor.at(-anchor.x, -anchor.y), ..at_anchor }
        };
        let (a, b, c) = (nearness(a), nearness(b), nearness(c));
        Planes { total: plane(a, b - a, c - a), parts: [plane(0, b, 0), plane(0, 0, c)], spare_bits }
    }
}
