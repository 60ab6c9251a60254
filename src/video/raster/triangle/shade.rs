//! Textures, lights, fogs and draws the pixels of the queue.

use fearless_simd::{prelude::*, u16x16};

use super::sampler::{fetch, sample};
use super::{Queue, Run};
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::raster::canvas::{Canvas, LANES, STRIDE};
use crate::video::raster::ink::{Ink, each_channel, rounded};
use crate::video::raster::wide::{Wide, from_memory, highs, lows, widened};
use crate::video::{Blend, Color, Paint, SCREEN};

const ONE_BITS: u32 = ONE.ilog2();

/// Where the lanes past the last pixel draw: below the screen, in the canvas's margin.
const NOWHERE: i32 = (SCREEN.1 as i32) << 16;

/// `SOLID` pixels are all opaque, and are in the depth buffer already. Others must not overlap.
#[inline(never)]
pub fn shade<S: Simd, const SOLID: bool>(
    simd: S,
    run: &Run,
    canvas: &mut Canvas,
    depths: &mut [i32],
    queue: &mut Queue,
    count: usize,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (paint, screen) = (run.paint, canvas.from(0, 0));
            queue.places[count..][..LANES].fill(NOWHERE);
            if let Some(texture) = run.texture {
                fetch(simd, texture, queue, count.div_ceil(LANES));
            }
            for vector in 0..count.div_ceil(LANES) {
                let ink = ink::<S, SOLID>(simd, run, queue, vector).painted(paint);
                let places = load(simd, &queue.places, vector);
                let pixels = Pixels::new((places >> 16) * STRIDE as i32 + (places & 0xffff));
                pixels.write(screen, if SOLID { ink.color() } else { ink.blended(pixels.read(screen), paint.blend) });
                if !SOLID && run.shading.tests_depth && paint.blend == Blend::Alpha {
                    pixels.hide(depths, ink.alpha, load(simd, &queue.nearness, vector));
                }
            }
        },
    );
}

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &[i32], vector: usize) -> Wide<S> {
    Wide::load_array_ref(simd, &numbers.as_chunks().0[vector])
}

/// Where on the canvas the lanes of a vector go.
struct Pixels<S: Simd> {
    simd: S,
    indices: [i32; LANES],
    /// As in a large triangle.
    are_in_a_row: bool,
}

impl<S: Simd> Pixels<S> {
    #[inline(always)]
    fn new(indices: Wide<S>) -> Self {
        let simd = indices.token();
        let in_a_row = Wide::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) + indices[0];
        Self { simd, indices: indices.to_array(), are_in_a_row: indices.simd_eq(in_a_row).all_true() }
    }

    /// The pixel for a lane of a `u16x16`, whose even lanes are the first half of a [`Wide`].
    #[inline(always)]
    fn of_lane(&self, lane: usize) -> usize {
        self.indices[lane / 2 + lane % 2 * LANES / 2] as usize
    }

    #[inline(always)]
    fn read(&self, screen: &[u16]) -> u16x16<S> {
        if self.are_in_a_row {
            let (first, second) = u16x16::from_slice(self.simd, &screen[self.of_lane(0)..][..LANES]).split();
            return first.zip_low(second).combine(first.zip_high(second));
        }
        u16x16::from_fn(
            self.simd,
            #[inline(always)]
            |lane| screen[self.of_lane(lane)],
        )
    }

    /// Of two lanes for one pixel, the later in the queue counts.
    #[inline(always)]
    fn write(&self, screen: &mut [u16], colors: u16x16<S>) {
        let (first, second) = colors.split();
        let in_order = first.unzip_low(second).combine(first.unzip_high(second));
        if self.are_in_a_row {
            return in_order.store_slice(&mut screen[self.of_lane(0)..][..LANES]);
        }
        let lanes = (self.indices, in_order.to_array());
        let (indices, colors) = from_memory(&lanes);
        for (&index, &color) in indices.iter().zip(colors) {
            screen[index as u32 as usize] = color;
        }
    }

    /// Writes the opaque ones to the depth buffer.
    #[inline(always)]
    fn hide(&self, depths: &mut [i32], alpha: u16x16<S>, nearness: Wide<S>) {
        let is_opaque = alpha.simd_eq(ONE);
        if is_opaque.any_true() {
            // What has passed is nearer, and 0 never is.
            let nearness = nearness & widened(is_opaque.to_vector().cast_unsigned());
            for (index, nearness) in self.indices.into_iter().zip(nearness.to_array()) {
                depths[index as usize] = depths[index as usize].max(nearness);
            }
        }
    }
}

/// What is added before light is rounded down, and before fog is: [`DITHER`](crate::video::light::DITHER), from its bits.
#[inline(always)]
fn dither<S: Simd>(places: Wide<S>) -> [u16x16<S>; 2] {
    let (y, mixed) = (highs(places), lows(places) ^ highs(places));
    let for_light = ((mixed & 1) << 6) | ((y & 1) << 5) | ((mixed & 2) << 3) | ((y & 2) << 2) | 4;
    // Fog takes the pattern two rows down, so that its error does not simply add to the light's.
    [for_light, for_light ^ 0b1_1000]
}

#[inline(always)]
fn ink<S: Simd, const SOLID: bool>(simd: S, run: &Run, queue: &Queue, vector: usize) -> Ink<S> {
    let (one, fractions) = (u16x16::splat(simd, ONE), load(simd, &queue.fractions, vector));
    let mut ink = match run.texture {
        Some(texture) => sample::<S, SOLID>(texture, run.shading.filter, queue, vector, lows(fractions)),
        None => Ink::solid(simd, Color::WHITE, Paint::PLAIN),
    };
    if !SOLID && run.shading.is_cutout {
        ink = cut_out(ink);
    }

    let [for_light, for_fog] =
        if run.shading.dithers { dither(load(simd, &queue.places, vector)) } else { [one >> 1; 2] };
    let factors = load(simd, &queue.factors, vector);
    let (red_green, blue_alpha) = (lows(factors), highs(factors));
    let light = [red_green & 0xff, red_green >> 8, blue_alpha & 0xff];
    let (fog, haze) = (highs(fractions), run.shading.fog_color.channels());
    ink.channels = each_channel!(|index| {
        let lit = (ink.channels[index] * light[index] + for_light) >> ONE_BITS;
        let haze = if SOLID { u16x16::splat(simd, haze[index]) } else { rounded(ink.alpha * haze[index]) };
        (lit * (one - fog) + haze * fog + for_fog) >> ONE_BITS
    });
    if SOLID {
        return ink;
    }
    if run.paint.blend != Blend::Alpha {
        ink.alpha = rounded(ink.alpha * (one - fog));
    }
    ink.times(blue_alpha >> 8)
}

#[inline(always)]
fn cut_out<S: Simd>(ink: Ink<S>) -> Ink<S> {
    let one = u16x16::splat(ink.alpha.token(), ONE);
    let (is_kept, lack) = (ink.alpha.simd_ge(ONE / 2).to_vector().cast_unsigned(), one - ink.alpha);
    let restored = (one + lack + ((lack * lack) >> (ONE_BITS - 1))) & is_kept;
    Ink {
        channels: each_channel!(|index| rounded(ink.channels[index] * restored).min(CHANNEL_MAX[index])),
        alpha: one & is_kept,
    }
}
