//! Mixes a triangle's vertices for each pixel that has passed.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec3;

use super::sampler::Addresser;
use super::{Queue, ROOM, STEP};
use crate::video::Wrap;
use crate::video::color::ONE;
use crate::video::mapping::{LEAST_DIVISOR, MOST_REPEATS, Mapping};
use crate::video::triangle::{COLOR_WEIGHT_BITS, Plane, Planes, SUBTEXEL_BITS, Triangle, WEIGHT_BITS};

/// Two bytes that each have a byte free above them, so that one multiplication serves both.
const EVEN_BYTES: i32 = 0x00ff_00ff;

/// Vectors of one width. A small triangle takes narrow ones, and a large one has the pixels for wide ones.
pub trait Ints<S: Simd>: SimdInt<S, Element = i32> {
    type Floats: SimdFloat<S, Element = f32, ByteVector = Self::ByteVector>;

    fn floats(self) -> Self::Floats;
    fn truncated(floats: Self::Floats) -> Self;
}

macro_rules! ints {
    ($($ints:ident and $floats:ident),+) => {$(
        impl<S: Simd> Ints<S> for fearless_simd::$ints<S> {
            type Floats = fearless_simd::$floats<S>;

            #[inline(always)]
            fn floats(self) -> Self::Floats {
                self.to_float()
            }

            #[inline(always)]
            fn truncated(floats: Self::Floats) -> Self {
                floats.to_int()
            }
        }
    )+};
}

ints!(i32x8 and f32x8, i32x16 and f32x16);

pub struct Interpolator<'a> {
    pub triangle: &'a Triangle,
    pub planes: &'a Planes,
    pub mapping: Option<&'a Mapping>,
    /// `None` without a texture.
    pub addresser: Option<&'a Addresser>,
}

/// Where x and y are a pixel's place, or its weights.
#[inline(always)]
fn value<S: Simd, I: Ints<S>>(plane: Plane, [x, y]: [I; 2]) -> I {
    x * plane.across + y * plane.down + plane.origin
}

/// The plane of three vertices' values, for weights that add up to `1 << bits`.
#[inline(always)]
fn between(bits: u32, [a, b, c]: [i32; 3]) -> Plane {
    Plane { origin: a << bits, across: b - a, down: c - a }
}

/// `(part << WEIGHT_BITS) / total`, exactly. Vectors cannot divide integers, so floats make a guess that is either
/// right or one too high, and the remainder says which.
#[inline(always)]
fn share<S: Simd, I: Ints<S>>(part: I, total: I, reciprocal: I::Floats) -> I {
    // Adding 2^23 leaves no bits for a fraction. A true conversion takes seven instructions in a browser.
    const SHIFTER: f32 = (1 << 23) as f32;
    let guess = (part.floats() * reciprocal + SHIFTER).bitcast::<I>() - SHIFTER.to_bits().cast_signed();
    guess + (((part << WEIGHT_BITS) - guess * total) >> 31)
}

/// The lanes of each vector that some pixels take. Those past the last pixel give nonsense that nothing reads.
#[inline(always)]
fn vectors(pixels: &Range<usize>, width: usize) -> impl Iterator<Item = Range<usize>> {
    (0..pixels.len().div_ceil(width))
        .map(move |vector| (pixels.start + vector * width) % ROOM)
        .map(move |start| start..start + width)
}

#[inline(always)]
fn place<S: Simd, I: Ints<S>>(simd: S, queue: &Queue, lanes: Range<usize>) -> [I; 2] {
    let place = I::from_slice(simd, &queue.places[lanes]);
    [place & 0xffff, place >> 16]
}

impl Interpolator<'_> {
    /// As one loop, its chain of steps would be longer than a processor can look ahead.
    #[inline(always)]
    pub fn interpolate<S: Simd, I: Ints<S>>(&self, simd: S, queue: &mut Queue, pixels: Range<usize>) {
        self.weigh::<S, I>(simd, queue, &pixels);
        match self.addresser {
            Some(addresser) if self.mapping.is_none() && !addresser.axes[0].divides && !addresser.axes[1].divides => {
                self.mix::<S, I, true>(simd, queue, &pixels, Some(addresser));
            }
            addresser => self.mix::<S, I, false>(simd, queue, &pixels, addresser),
        }
    }

    #[inline(always)]
    fn weigh<S: Simd, I: Ints<S>>(&self, simd: S, queue: &mut Queue, pixels: &Range<usize>) {
        let Planes { total, parts, spare_bits } = *self.planes;
        for lanes in vectors(pixels, I::LEN) {
            // The planes are rounded, so at an edge the total, which is a divisor, can stray to 0. A part can stray below
            // 0, or the two can sum to over the total. Either would wrap a colour or a texel round to its other end.
            let pixel: [I; 2] = place(simd, queue, lanes.clone());
            let total = value(total, pixel).max(1);
            let reciprocal = I::Floats::splat(simd, (1 << WEIGHT_BITS) as f32) / total.floats();
            let of_b = value(parts[0], pixel).max(0).min(total);
            let of_c = value(parts[1], pixel).max(0).min(total - of_b);
            (total >> spare_bits).store_slice(&mut queue.nearness[lanes.clone()]);
            share(of_b, total, reciprocal).store_slice(&mut queue.weights[0][lanes.clone()]);
            share(of_c, total, reciprocal).store_slice(&mut queue.weights[1][lanes]);
        }
    }

    /// Nearly every triangle is `USUAL`: it has no mapping, and a texture that needs no division to wrap.
    #[inline(always)]
    fn mix<S: Simd, I: Ints<S>, const USUAL: bool>(
        &self,
        simd: S,
        queue: &mut Queue,
        pixels: &Range<usize>,
        addresser: Option<&Addresser>,
    ) {
        let (Triangle { vertices: [a, b, c], fraction_bits, .. }, mapping) =
            (self.triangle, self.mapping.filter(|_| !USUAL));
        let u = between(WEIGHT_BITS, [a.uv[0].into(), b.uv[0].into(), c.uv[0].into()]);
        let v = between(WEIGHT_BITS, [a.uv[1].into(), b.uv[1].into(), c.uv[1].into()]);
        let haze = between(WEIGHT_BITS, [a.fog.into(), b.fog.into(), c.fog.into()]);
        let [first, second, third] =
            [i32::from_le_bytes(a.color), i32::from_le_bytes(b.color), i32::from_le_bytes(c.color)];
        let red_blue = between(COLOR_WEIGHT_BITS, [first & EVEN_BYTES, second & EVEN_BYTES, third & EVEN_BYTES]);
        let green_alpha =
            between(COLOR_WEIGHT_BITS, [first >> 8 & EVEN_BYTES, second >> 8 & EVEN_BYTES, third >> 8 & EVEN_BYTES]);
        // Walls and floors are mostly lit evenly. A small triangle would not repay the branch.
        let is_flat = I::LEN > STEP && first == second && first == third;
        let to_subtexels = WEIGHT_BITS + u32::from(*fraction_bits) - SUBTEXEL_BITS;

        for lanes in vectors(pixels, I::LEN) {
            let weights = [
                I::from_slice(simd, &queue.weights[0][lanes.clone()]),
                I::from_slice(simd, &queue.weights[1][lanes.clone()]),
            ];
            let factors = if is_flat {
                I::splat(simd, first)
            } else {
                let coarse =
                    [weights[0] >> (WEIGHT_BITS - COLOR_WEIGHT_BITS), weights[1] >> (WEIGHT_BITS - COLOR_WEIGHT_BITS)];
                ((value(red_blue, coarse) >> COLOR_WEIGHT_BITS) & EVEN_BYTES)
                    | (value(green_alpha, coarse) & !EVEN_BYTES)
            };
            factors.store_slice(&mut queue.factors[lanes.clone()]);

            // A corner's fog is not limited, so that it rises evenly with distance. Each pixel's is.
            let fog = match mapping.filter(|_| a.fog.max(b.fog).max(c.fog) > 0) {
                Some(mapping) => I::truncated(
                    mapped::<S, I>(mapping, mapping.fog, place(simd, queue, lanes.clone())) * f32::from(ONE),
                ),
                None => value(haze, weights) >> WEIGHT_BITS,
            };
            let mut fractions = fog.max(0).min(i32::from(ONE)) << 16;

            if let Some(addresser) = addresser {
                let [across, down] = &addresser.axes;
                let subtexels = match mapping {
                    Some(mapping) => {
                        let pixel = place(simd, queue, lanes.clone());
                        [
                            subtexel::<S, I>(mapping, 0, across.size, pixel),
                            subtexel::<S, I>(mapping, 1, down.size, pixel),
                        ]
                    }
                    None if USUAL => [value(u, weights) >> to_subtexels, value(v, weights) >> to_subtexels],
                    None => [
                        across.divided::<S, I>(value(u, weights) >> to_subtexels),
                        down.divided::<S, I>(value(v, weights) >> to_subtexels),
                    ],
                };
                let (indices, in_quad) = addresser.address::<S, I>(subtexels);
                indices.store_slice(&mut queue.indices[lanes.clone()]);
                fractions |= in_quad;
            }
            fractions.store_slice(&mut queue.fractions[lanes]);
        }
    }
}

/// One of a mapping's values.
#[inline(always)]
fn mapped<S: Simd, I: Ints<S>>(mapping: &Mapping, plane: Vec3, [x, y]: [I; 2]) -> I::Floats {
    let (x, y) = (x.floats(), y.floats());
    let divisor = (x * mapping.divisor.x + y * mapping.divisor.y + mapping.divisor.z).max(LEAST_DIVISOR);
    ((x * plane.x + y * plane.y + plane.z) / divisor).max(-MOST_REPEATS).min(MOST_REPEATS)
}

/// Along one axis of a texture of that `size`, in sixteenths of a texel.
#[inline(always)]
fn subtexel<S: Simd, I: Ints<S>>(mapping: &Mapping, axis: usize, size: i32, pixel: [I; 2]) -> I {
    let sizes = mapped(mapping, mapping.uv[axis], pixel);
    let within = match mapping.wrap[axis] {
        Wrap::Clamp => sizes.max(0.0).min(1.0),
        Wrap::Mirror => (sizes - (sizes * 0.5 + 0.5).floor() * 2.0).abs(),
        Wrap::Repeat | Wrap::AsNeeded => sizes - sizes.floor(),
    };
    I::truncated(within * (size << SUBTEXEL_BITS) as f32).min((size << SUBTEXEL_BITS) - 1)
}
