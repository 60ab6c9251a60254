//! Triangles as the rasterizer gets them: whole numbers, on the screen.
//!
//! A pixel is drawn if its centre is inside, or on a top or left edge. What it shows is a mix of the three vertices.
//! Their weights come from three [`Planes`], by one exact division each, which is what makes them perspective-correct.

use glam::IVec2;

use super::color::ONE;
use super::command::TextureId;
use super::{Color, Rect};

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

/// A triangle with no longer side to its box is small. It has one level of mipmap throughout.
pub const SMALL_SIDE: i32 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    #[default]
    Nearest,
    Bilinear,
    /// Bilinear, from the mipmap whose texels are nearest to the size of a pixel.
    Mipmap,
    /// The same, but with sharp texels where they are larger than pixels.
    NearestMipmap,
}

impl Filter {
    pub const NAMES: [(&str, Self); 4] = [
        ("nearest", Self::Nearest),
        ("bilinear", Self::Bilinear),
        ("mipmap", Self::Mipmap),
        ("nearest_mipmap", Self::NearestMipmap),
    ];

    pub fn has_mipmaps(self) -> bool {
        matches!(self, Self::Mipmap | Self::NearestMipmap)
    }

    /// Whether a pixel is one texel of a mipmap, and not a mix of four.
    #[inline(always)]
    pub fn is_sharp(self, level: u32) -> bool {
        self == Self::Nearest || (self == Self::NearestMipmap && level == 0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Vertex {
    pub at: IVec2,
    /// In proportion to one over the distance from the eye, and at least 1.
    pub nearness: u32,
    /// In texels, with [`Triangle::fraction_bits`].
    pub uv: [u16; 2],
    /// Red, green, blue and alpha, out of [`ONE`](super::color::ONE). They multiply the texel.
    pub color: [u8; 4],
    /// Out of `ONE` too. It may be far outside that range, since it is clamped for each pixel.
    pub fog: i16,
}

/// What the triangles of one command share.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Shading {
    /// Without it the texel is white.
    pub texture: Option<TextureId>,
    pub filter: Filter,
    /// A filtered texel becomes opaque if it is at least half so, and otherwise clear.
    pub is_cutout: bool,
    /// Draws only pixels nearer than the depth buffer's. Those that hide the screen are written to it.
    pub tests_depth: bool,
    /// Light and fog round by an ordered dither, and not to the nearest colour.
    pub dithers: bool,
    pub fog_color: Color,
    /// Whether what is behind them can show through a pixel that they draw.
    pub is_translucent: bool,
    /// They are drawn from far to near, after the opaque ones around them.
    pub is_sorted: bool,
    /// They are drawn only where nothing has been written to the depth buffer. It is only for the rasterizer's speed.
    pub is_backdrop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Triangle {
    /// Clockwise on the screen, and not in a line.
    pub vertices: [Vertex; 3],
    /// What [`pixels_around`] gives for those: left, top, right and bottom.
    pub extent: [i16; 4],
    /// Across and down. Where the texture does not repeat, its edge goes on.
    pub repeats: [bool; 2],
    pub fraction_bits: u8,
    /// Of the list's mappings. It stands in for the `uv` and the `fog` of the vertices.
    pub mapping: Option<u32>,
}

/// The pixels whose centres are in the box around three points.
#[inline(always)]
pub fn pixels_around([a, b, c]: [IVec2; 3]) -> Rect {
    let half = 1 << (SUBPIXEL_BITS - 1);
    let first = (a.min(b).min(c) + half - 1) >> SUBPIXEL_BITS;
    let end = (a.max(b).max(c) + half) >> SUBPIXEL_BITS;
    Rect { left: first.x, top: first.y, right: end.x, bottom: end.y }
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
    pub fn pixels(&self) -> Rect {
        let [left, top, right, bottom] = self.extent;
        Rect { left: left.into(), top: top.into(), right: right.into(), bottom: bottom.into() }
    }

    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.pixels().size().max_element() <= SMALL_SIDE
    }

    #[inline(always)]
    pub fn is_faded(&self) -> bool {
        let [a, b, c] = &self.vertices;
        u16::from(a.color[3].min(b.color[3]).min(c.color[3])) < ONE
    }

    pub fn planes(&self) -> Planes {
        let slopes = Slopes::of(self);
        Planes { total: slopes.total(), parts: slopes.parts(), spare_bits: slopes.spare_bits }
    }
}

/// What the three [`Planes`] of a triangle are made from. The parts are not needed for one that is hidden.
pub struct Slopes {
    pub spare_bits: u32,
    /// Of each vertex, shifted left by those.
    nearness: [i64; 3],
    /// The weights of the second and third vertices, times the area: at the anchor, for a step across, and for a step
    /// down.
    weights: [[i64; 2]; 3],
    /// Rounding errors grow with the distance from here, which does not depend on the clip.
    anchor: IVec2,
    /// One division serves all three planes: `x / area` is `(x * reciprocal) >> (30 + area_bits)`.
    reciprocal: i64,
    area_bits: u32,
    /// Whether it is neither a speck nor vast, and so its sums fit 64 bits.
    is_ordinary: bool,
}

impl Slopes {
    #[inline(always)]
    pub fn of(Triangle { vertices: [a, b, c], .. }: &Triangle) -> Self {
        let spare_bits = (a.nearness | b.nearness | c.nearness).leading_zeros() - (32 - NEARNESS_BITS);
        let (ab, ac) = ((b.at - a.at).as_i64vec2(), (c.at - a.at).as_i64vec2());
        let area = ab.perp_dot(ac) as u64;
        let area_bits = area.ilog2();

        let anchor = (a.at.min(b.at).min(c.at) >> SUBPIXEL_BITS).max(IVec2::ZERO);
        let to_anchor = ((anchor << SUBPIXEL_BITS) + (1 << SUBPIXEL_BITS) / 2 - a.at).as_i64vec2();
        let at_anchor = [to_anchor.perp_dot(ac), ab.perp_dot(to_anchor)];
        Self {
            spare_bits,
            nearness: [
                (a.nearness << spare_bits).into(),
                (b.nearness << spare_bits).into(),
                (c.nearness << spare_bits).into(),
            ],
            weights: [
                at_anchor,
                [ac.y << SUBPIXEL_BITS, -ab.y << SUBPIXEL_BITS],
                [-ac.x << SUBPIXEL_BITS, ab.x << SUBPIXEL_BITS],
            ],
            anchor,
            reciprocal: ((1 << 61) / (area << (62 - area_bits) >> 31)) as i64,
            area_bits,
            is_ordinary: area_bits >= 3 && (at_anchor[0].abs() | at_anchor[1].abs()) < 1 << 32,
        }
    }

    #[inline(always)]
    pub fn total(&self) -> Plane {
        let [a, b, c] = self.nearness;
        self.plane(a, [b - a, c - a])
    }

    #[inline(always)]
    pub fn parts(&self) -> [Plane; 2] {
        [self.plane(0, [self.nearness[1], 0]), self.plane(0, [0, self.nearness[2]])]
    }

    /// From its value at the first vertex, and its rise from there to the others.
    #[inline(always)]
    fn plane(&self, start: i64, rises: [i64; 2]) -> Plane {
        let [at_anchor, across, down] = self.weights;
        let [origin, across, down] = match self.is_ordinary {
            true => [self.mix(rises, at_anchor), self.mix(rises, across), self.mix(rises, down)],
            false => mix_widely(rises, self.weights, self.reciprocal, self.area_bits),
        };
        let from_anchor = Plane { origin: origin.wrapping_add(start as i32), across, down };
        Plane { origin: from_anchor.at(-self.anchor.x, -self.anchor.y), ..from_anchor }
    }

    /// Gives what [`mix_widely`] would, with one wide product and no wide shift.
    #[inline(always)]
    fn mix(&self, rises: [i64; 2], weights: [i64; 2]) -> i32 {
        let sum = rises[0] * weights[0] + rises[1] * weights[1];
        // In a browser a wide product is a call.
        let high = if cfg!(target_family = "wasm") {
            (sum >> 32) * self.reciprocal + (((sum & 0xffff_ffff) * self.reciprocal) >> 32)
        } else {
            ((i128::from(sum) * i128::from(self.reciprocal << 32)) >> 64) as i64
        };
        (((high >> (self.area_bits - 3)) + 1) >> 1) as i32
    }
}

/// The rises by each pair of weights, over the area, to the nearest whole number.
#[cold]
fn mix_widely(rises: [i64; 2], weights: [[i64; 2]; 3], reciprocal: i64, area_bits: u32) -> [i32; 3] {
    weights.map(|weights| {
        let sum = i128::from(rises[0]) * i128::from(weights[0]) + i128::from(rises[1]) * i128::from(weights[1]);
        ((((sum * i128::from(reciprocal)) >> (29 + area_bits)) + 1) >> 1) as i32
    })
}
