//! Textures, lights, fogs and draws the pixels of the queue.

use fearless_simd::prelude::*;

use super::pixels::Pixels;
use super::sampler::{Fetcher, sample};
use super::words::Words;
use super::{Queue, ROOM, Run};
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::raster::canvas::Canvas;
use crate::video::raster::ink::{Ink, ONE_BITS, each_channel, rounded};
use crate::video::{Blend, Color, Paint};

/// Texels are fetched this many pixels before they are wanted.
/// The loads then overlap the arithmetic, and nothing waits for them.
const LEAD: usize = 64;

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
            let (paint, screen, width) = (run.paint, canvas.from(0, 0), Words::<S>::LEN);
            let pixels = Pixels::new(simd, &queue.places, count, &mut queue.offsets);
            let end = count.next_multiple_of(width);
            let fetcher = run.texture.map(
                #[inline(always)]
                |texture| Fetcher::new(simd, texture, &mut queue.indices[..end]),
            );
            if let Some(fetcher) = &fetcher {
                fetcher.fetch::<SOLID>(0..end.min(LEAD), &mut queue.quads);
            }
            if !SOLID {
                pixels.read(screen, &mut queue.colors);
            }
            let (may_hide, mut hides) = (!SOLID && run.shading.tests_depth && paint.blend == Blend::Alpha, false);
            for vector in 0..end / width {
                let first = vector * width % ROOM;
                if let Some(fetcher) = &fetcher {
                    fetcher.fetch::<SOLID>(first + LEAD..first + LEAD + width, &mut queue.quads);
                }
                let fractions = Words::load(simd, &queue.fractions[first..]);
                let texels = match run.texture {
                    Some(texture) => {
                        sample::<S, SOLID>(texture, run.shading.filter, &queue.quads, first, fractions.lows())
                    }
                    None => Ink::solid(simd, Color::WHITE, Paint::PLAIN),
                };
                let (places, factors) =
                    (Words::load(simd, &queue.places[first..]), Words::load(simd, &queue.factors[first..]));
                let ink = lit_and_fogged::<S, SOLID>(run, texels, places, factors, fractions.highs()).painted(paint);
                let colors = &mut queue.colors[first..];
                let color =
                    if SOLID { ink.color() } else { ink.blended(Words::load(simd, colors).lows(), paint.blend) };
                Words::<S>::of_lows(color).store(colors);
                if may_hide {
                    let (is_opaque, nearness) = (ink.alpha.simd_eq(ONE), &mut queue.nearness[first..]);
                    Words::load(simd, nearness).only(is_opaque).store(nearness);
                    hides |= is_opaque.any_true();
                }
            }
            pixels.write(screen, &queue.colors);
            if hides {
                pixels.hide(depths, &queue.nearness[..count]);
            }
        },
    );
}

/// What is added before light is rounded down, and before fog is.
#[derive(Clone, Copy)]
pub struct Dither<S: Simd> {
    for_light: S::u16s,
    for_fog: S::u16s,
}

impl<S: Simd> Dither<S> {
    #[inline(always)]
    pub fn new(for_light: S::u16s, dithers: bool) -> Self {
        // Fog takes the pattern two rows down, so that its error does not simply add to the light's.
        Self { for_light, for_fog: for_light ^ if dithers { 0b1_1000 } else { 0 } }
    }

    /// [`DITHER`](crate::video::light::DITHER), from its bits.
    #[inline(always)]
    fn at(places: Words<S>, dithers: bool) -> Self {
        if !dithers {
            return Self::new(S::u16s::splat(places.lows().token(), ONE / 2), false);
        }
        let (y, mixed) = (places.highs(), places.lows() ^ places.highs());
        Self::new(((mixed & 1) << 6) | ((y & 1) << 5) | ((mixed & 2) << 3) | ((y & 2) << 2) | 4, true)
    }
}

#[inline(always)]
pub fn lit<S: Simd>(channels: [S::u16s; 3], light: [S::u16s; 3], dither: Dither<S>) -> [S::u16s; 3] {
    each_channel!(|index| (channels[index] * light[index] + dither.for_light) >> ONE_BITS)
}

#[inline(always)]
pub fn fogged<S: Simd>(channels: [S::u16s; 3], haze: [S::u16s; 3], fog: S::u16s, dither: Dither<S>) -> [S::u16s; 3] {
    each_channel!(|index| {
        let change = (haze[index] - channels[index]) * fog + dither.for_fog;
        channels[index] + (change.cast_signed() >> ONE_BITS).cast_unsigned()
    })
}

#[inline(always)]
fn lit_and_fogged<S: Simd, const SOLID: bool>(
    run: &Run,
    mut ink: Ink<S::u16s>,
    places: Words<S>,
    factors: Words<S>,
    fog: S::u16s,
) -> Ink<S::u16s> {
    let simd = fog.token();
    let one = S::u16s::splat(simd, ONE);
    if !SOLID && run.shading.is_cutout {
        ink = cut_out::<S>(ink);
    }

    let dither = Dither::at(places, run.shading.dithers);
    let (red_green, blue_alpha) = (factors.lows(), factors.highs());
    let light = [red_green & 0xff, red_green >> 8, blue_alpha & 0xff];
    let haze = run.shading.fog_color.channels();
    let haze =
        each_channel!(|index| if SOLID { S::u16s::splat(simd, haze[index]) } else { rounded(ink.alpha * haze[index]) });
    ink.channels = fogged(lit(ink.channels, light, dither), haze, fog, dither);
    if SOLID {
        return ink;
    }
    if run.paint.blend != Blend::Alpha {
        ink.alpha = rounded(ink.alpha * (one - fog));
    }
    ink.times(blue_alpha >> 8)
}

#[inline(always)]
fn cut_out<S: Simd>(ink: Ink<S::u16s>) -> Ink<S::u16s> {
    let one = S::u16s::splat(ink.alpha.token(), ONE);
    let (is_kept, lack) = (ink.alpha.simd_ge(ONE / 2).to_vector().cast_unsigned(), one - ink.alpha);
    let restored = (one + lack + ((lack * lack) >> (ONE_BITS - 1))) & is_kept;
    Ink {
        channels: each_channel!(|index| rounded(ink.channels[index] * restored).min(CHANNEL_MAX[index])),
        alpha: one & is_kept,
    }
}
