//! Reads a texture for a triangle.

use fearless_simd::{f32x16, prelude::*, u16x16};

use super::forms::{Opacity, Texels};
use super::ink::{Ink, each_channel, unpack};
use super::wide::{Wide, gather, highs, lows};
use crate::video::Filter;
use crate::video::color::ONE;
use crate::video::triangle::{SUBTEXEL_BITS, Sampling, WEIGHT_BITS};

const WHOLE: i32 = 1 << SUBTEXEL_BITS;

/// Like [`each_channel`], for the four texels round a position, in reading order.
macro_rules! each_corner {
    (|$index:ident| $body:expr) => {
        [
            each_channel!($index = 0, $body),
            each_channel!($index = 1, $body),
            each_channel!($index = 2, $body),
            each_channel!($index = 3, $body),
        ]
    };
}

/// `u` and `v` are the vertices' own, shifted left by `WEIGHT_BITS`.
#[inline(always)]
pub fn sample<S: Simd>(texels: &Texels, sampling: Sampling, u: Wide<S>, v: Wide<S>) -> Ink<S> {
    let (size, repeats, shift) = (texels.size, sampling.repeats, WEIGHT_BITS + u32::from(sampling.fraction_bits));
    if sampling.filter == Filter::Nearest {
        return fetch(texels, within(v >> shift, size.y, repeats) * size.x + within(u >> shift, size.x, repeats));
    }
    let ([left, right], across) = neighbours(u >> (shift - SUBTEXEL_BITS), size.x, repeats);
    let ([upper, lower], down) = neighbours(v >> (shift - SUBTEXEL_BITS), size.y, repeats);
    let (upper, lower) = (upper * size.x, lower * size.x);
    let indices = [upper + left, upper + right, lower + left, lower + right];
    let corners = each_corner!(|index| gather(&texels.words, indices[index]));
    let colors = each_corner!(|index| unpack(lows(corners[index])));
    let channels = each_channel!(|channel| filtered(each_corner!(|index| colors[index][channel]), across, down));
    let alpha = match texels.opacity {
        Opacity::Opaque => u16x16::splat(u.token(), ONE),
        Opacity::Keyed | Opacity::Translucent => filtered(each_corner!(|index| highs(corners[index])), across, down),
    };
    Ink { channels, alpha }
}

#[inline(always)]
fn fetch<S: Simd>(texels: &Texels, indices: Wide<S>) -> Ink<S> {
    let words = gather(&texels.words, indices);
    Ink::new(lows(words), highs(words))
}

/// Brings a coordinate that is not negative into the texture.
#[inline(always)]
fn within<S: Simd>(texel: Wide<S>, size: i32, repeats: bool) -> Wide<S> {
    if !repeats {
        texel.min(size - 1)
    } else if size & (size - 1) == 0 {
        texel & (size - 1)
    } else {
        // Exact: the half keeps the quotient further from a whole number than rounding can move it.
        texel - ((texel.to_float::<f32x16<S>>() + 0.5) * (1.0 / size as f32)).to_int::<Wide<S>>() * size
    }
}

/// The texels on either side of a position, and how far it is from the first.
#[inline(always)]
fn neighbours<S: Simd>(fine: Wide<S>, size: i32, repeats: bool) -> ([Wide<S>; 2], u16x16<S>) {
    let fine = if repeats { fine + (size * WHOLE - WHOLE / 2) } else { (fine - WHOLE / 2).max(0) };
    let first = fine >> SUBTEXEL_BITS;
    ([within(first, size, repeats), within(first + 1, size, repeats)], lows(fine) & (WHOLE as u16 - 1))
}

/// One channel of four texels, mixed.
#[inline(always)]
fn filtered<S: Simd>(corners: [u16x16<S>; 4], across: u16x16<S>, down: u16x16<S>) -> u16x16<S> {
    let (upper, lower) = (between(corners[0], corners[1], across), between(corners[2], corners[3], across));
    (between(upper, lower, down) + (WHOLE * WHOLE / 2) as u16) >> (2 * SUBTEXEL_BITS)
}

/// Shifted left by `SUBTEXEL_BITS`.
#[inline(always)]
fn between<S: Simd>(from: u16x16<S>, to: u16x16<S>, share: u16x16<S>) -> u16x16<S> {
    (from << SUBTEXEL_BITS) + (to - from) * share
}
