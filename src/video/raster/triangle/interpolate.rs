//! Mixes a triangle's vertices for each pixel that has passed.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec3;

use super::sampler::Addresser;
use super::weights::{clamped, negated_weights};
use super::{Queue, ROOM};
use crate::video::Wrap;
use crate::video::color::ONE;
use crate::video::mapping::{LEAST_DIVISOR, MOST_REPEATS, Mapping};
use crate::video::triangle::{COLOR_WEIGHT_BITS, Plane, Planes, SUBTEXEL_BITS, Triangle, WEIGHT_BITS};

/// Two bytes that each have a byte free above them, so that one multiplication serves both.
const EVEN_BYTES: i32 = 0x00ff_00ff;

pub struct Interpolator<'a> {
    pub triangle: &'a Triangle,
    pub planes: &'a Planes,
    pub mapping: Option<&'a Mapping>,
    /// `None` without a texture.
    pub addresser: Option<&'a Addresser>,
    /// Whether its pixels are in the depth buffer already, so that nothing will ask for their nearness.
    pub is_solid: bool,
}

/// Where x and y are a pixel's place, or its weights.
#[inline(always)]
fn value<S: Simd>(plane: Plane, [x, y]: [S::i32s; 2]) -> S::i32s {
    x * plane.across + y * plane.down + plane.origin
}

/// The plane of three vertices' values, for weights that add up to `1 << bits`.
#[inline(always)]
fn between(bits: u32, [a, b, c]: [i32; 3]) -> Plane {
    Plane { origin: a << bits, across: b - a, down: c - a }
}

/// The lanes of each vector that some pixels take. Those past the last pixel give nonsense that nothing reads.
#[inline(always)]
fn vectors<S: Simd>(pixels: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let width = S::i32s::LEN;
    (0..pixels.len().div_ceil(width))
        .map(move |vector| (pixels.start + vector * width) % ROOM)
        .map(move |start| start..start + width)
}

#[inline(always)]
fn place<S: Simd>(simd: S, queue: &Queue, lanes: Range<usize>) -> [S::i32s; 2] {
    let place = S::i32s::from_slice(simd, &queue.places[lanes]);
    [place & 0xffff, place >> 16]
}

#[inline(always)]
fn weights<S: Simd>(simd: S, Queue { weights: [of_b, of_c], .. }: &Queue, lanes: Range<usize>) -> [S::i32s; 2] {
    [S::i32s::from_slice(simd, &of_b[lanes.clone()]), S::i32s::from_slice(simd, &of_c[lanes])]
}

impl Interpolator<'_> {
    /// As one loop, its chain of steps would be longer than a processor can look ahead.
    #[inline(always)]
    pub fn interpolate<S: Simd, const LARGE: bool>(&self, simd: S, queue: &mut Queue, pixels: Range<usize>) {
        self.weigh::<S, LARGE>(simd, queue, &pixels);
        match self.addresser {
            Some(addresser) if self.mapping.is_none() && !addresser.axes[0].divides && !addresser.axes[1].divides => {
                self.mix::<S, LARGE, true>(simd, queue, &pixels, Some(addresser));
            }
            addresser => self.mix::<S, LARGE, false>(simd, queue, &pixels, addresser),
        }
    }

    #[inline(always)]
    fn weigh<S: Simd, const LARGE: bool>(&self, simd: S, queue: &mut Queue, pixels: &Range<usize>) {
        let Planes { total, parts, spare_bits } = *self.planes;
        for lanes in vectors::<S>(pixels) {
            let values @ [total, ..] = clamped::<S>(if LARGE {
                let [of_b, of_c] = weights(simd, queue, lanes.clone());
                [S::i32s::from_slice(simd, &queue.nearness[lanes.clone()]), of_b, of_c]
            } else {
                let pixel = place(simd, queue, lanes.clone());
                [value::<S>(total, pixel), value::<S>(parts[0], pixel), value::<S>(parts[1], pixel)]
            });
            if !self.is_solid {
                (total >> spare_bits).store_slice(&mut queue.nearness[lanes.clone()]);
            }
            let [of_b, of_c] = negated_weights::<S>(values);
            (-of_b).store_slice(&mut queue.weights[0][lanes.clone()]);
            (-of_c).store_slice(&mut queue.weights[1][lanes]);
        }
    }

    /// Nearly every triangle is `USUAL`: it has no mapping, and a texture that needs no division to wrap.
    #[inline(always)]
    fn mix<S: Simd, const LARGE: bool, const USUAL: bool>(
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
        let is_flat = LARGE && first == second && first == third;
        let is_clear = LARGE && a.fog.max(b.fog).max(c.fog) <= 0;
        let to_subtexels = WEIGHT_BITS + u32::from(*fraction_bits) - SUBTEXEL_BITS;

        for lanes in vectors::<S>(pixels) {
            let weights = weights(simd, queue, lanes.clone());
            let factors = if is_flat {
                S::i32s::splat(simd, first)
            } else {
                let coarse =
                    [weights[0] >> (WEIGHT_BITS - COLOR_WEIGHT_BITS), weights[1] >> (WEIGHT_BITS - COLOR_WEIGHT_BITS)];
                ((value::<S>(red_blue, coarse) >> COLOR_WEIGHT_BITS) & EVEN_BYTES)
                    | (value::<S>(green_alpha, coarse) & !EVEN_BYTES)
            };
            factors.store_slice(&mut queue.factors[lanes.clone()]);

            let mut fractions = S::i32s::splat(simd, 0);
            if !is_clear {
                // A corner's fog is not limited, so that it rises evenly with distance. Each pixel's is.
                let fog = match mapping.filter(|_| a.fog.max(b.fog).max(c.fog) > 0) {
                    Some(mapping) => S::i32s::truncate_from(
                        mapped::<S>(mapping, mapping.fog, place(simd, queue, lanes.clone())) * f32::from(ONE),
                    ),
                    None => value::<S>(haze, weights) >> WEIGHT_BITS,
                };
                fractions = fog.max(0).min(i32::from(ONE)) << 16;
            }

            if let Some(addresser) = addresser {
                let [across, down] = &addresser.axes;
                let subtexels = match mapping {
                    Some(mapping) => {
                        let pixel = place(simd, queue, lanes.clone());
                        [subtexel::<S>(mapping, 0, across.size, pixel), subtexel::<S>(mapping, 1, down.size, pixel)]
                    }
                    None if USUAL => [value::<S>(u, weights), value::<S>(v, weights)],
                    None => [
                        across.divided::<S>(value::<S>(u, weights) >> to_subtexels),
                        down.divided::<S>(value::<S>(v, weights) >> to_subtexels),
                    ],
                };
                let (indices, in_quad) = addresser.address::<S>(subtexels, if USUAL { to_subtexels } else { 0 });
                indices.store_slice(&mut queue.indices[lanes.clone()]);
                fractions |= in_quad;
            }
            fractions.store_slice(&mut queue.fractions[lanes]);
        }
    }
}

/// One of a mapping's values. Against a constant `max_precise` is one instruction, where a browser's `max` is eight.
#[inline(always)]
fn mapped<S: Simd>(mapping: &Mapping, plane: Vec3, [x, y]: [S::i32s; 2]) -> S::f32s {
    let (x, y) = (x.to_float::<S::f32s>(), y.to_float::<S::f32s>());
    let divisor = (x * mapping.divisor.x + y * mapping.divisor.y + mapping.divisor.z).max_precise(LEAST_DIVISOR);
    ((x * plane.x + y * plane.y + plane.z) / divisor).max_precise(-MOST_REPEATS).min_precise(MOST_REPEATS)
}

/// Along one axis of a texture of that `size`, in sixteenths of a texel.
#[inline(always)]
fn subtexel<S: Simd>(mapping: &Mapping, axis: usize, size: i32, pixel: [S::i32s; 2]) -> S::i32s {
    let sizes = mapped::<S>(mapping, mapping.uv[axis], pixel);
    let within = match mapping.wrap[axis] {
        Wrap::Clamp => sizes.max_precise(0.0).min_precise(1.0),
        Wrap::Mirror => (sizes - (sizes * 0.5 + 0.5).floor() * 2.0).abs(),
        Wrap::Repeat | Wrap::AsNeeded => sizes - sizes.floor(),
    };
    S::i32s::truncate_from(within * (size << SUBTEXEL_BITS) as f32).min((size << SUBTEXEL_BITS) - 1)
}
