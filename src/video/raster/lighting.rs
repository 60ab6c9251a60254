//! Lights, a row at a time, so that their sum never leaves the nearest cache.

use std::ops::Range;

use fearless_simd::{prelude::*, u16x16};

use super::canvas::{Canvas, LANES, STRIDE, lanes_between, vectors_across, where_positive};
use super::ink::{each_channel, lane_mask, load, pack, unpack};
use super::wide::lane_numbers;
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::command::Bounds;
use crate::video::light::{BRIGHTEST, DITHER, Light, Shadow};

const VECTORS: usize = STRIDE / LANES;

#[inline(always)]
pub fn draw<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    bounds: Bounds,
    ambient: [u8; 3],
    lights: &[Light],
    shadows: &[Shadow],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let ambient = each_channel!(|index| u16x16::splat(simd, ambient[index].into()));
            let dither_rows = DITHER.map(|row| std::array::from_fn(|lane| row[lane % 4]));
            let mut sums = [ambient; VECTORS];
            for y in bounds.top..bounds.bottom {
                sums[..usize::from(bounds.right).div_ceil(LANES)].fill(ambient);
                for light in lights.iter().filter(|light| (i32::from(y) - light.center.y).abs() <= light.radius) {
                    add(simd, &mut sums, light, shadows, y.into());
                }
                let dither = load(simd, &dither_rows[usize::from(y) % 4]);
                for (x, lanes) in vectors_across(bounds, usize::from(bounds.left) % LANES) {
                    let (sum, pixels) = (sums[x as usize / LANES], canvas.vector(x, y.into()));
                    let old = load(simd, pixels);
                    let channels = unpack(old);
                    let lit = pack(each_channel!(|index| {
                        ((channels[index] * sum[index].min(BRIGHTEST) + dither) >> ONE.ilog2()).min(CHANNEL_MAX[index])
                    }));
                    let new = if lanes == u16::MAX { lit } else { lane_mask(simd, lanes).select(lit, old) };
                    new.store_array(pixels);
                }
            }
        },
    );
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [[u16x16<S>; 3]; VECTORS], light: &Light, shadows: &[Shadow], y: i32) {
    let (rise, scale) = (y - light.center.y, light.scale());
    let room = 255 * 255 - ((rise.unsigned_abs() as u16 * scale) >> 8).pow(2);
    let half_chord = ((i32::from(room.isqrt()) + 1) * 256 / i32::from(scale)).min(light.radius);
    let (left, right) = ((light.center.x - half_chord).max(0), (light.center.x + half_chord + 1).min(STRIDE as i32));
    if left >= right {
        return;
    }
    let (mut lit, mut dark) = ([0; VECTORS], 0..0);
    each_word(left..right, |index, lanes| lit[index] = lanes);
    let mut darken = |span: Range<i32>| {
        each_word(span.start + light.center.x..span.end + light.center.x, |index, lanes| lit[index] &= !lanes);
    };
    let shadows = shadows[light.shadows.start as usize..light.shadows.end as usize].iter();
    for shadow in shadows.filter(|shadow| (shadow.rows[0]..=shadow.rows[1]).contains(&rise)) {
        let span = shadowed(shadow, left - light.center.x..right - light.center.x, rise);
        // The tiles of a wall come in order, so most spans join the one before.
        if span.start <= dark.end && dark.start <= span.end && !span.is_empty() {
            dark = dark.start.min(span.start)..dark.end.max(span.end);
        } else if !span.is_empty() {
            darken(std::mem::replace(&mut dark, span));
        }
    }
    darken(dark);
    let room = u16x16::splat(simd, room);
    for index in (left as usize / LANES..(right as usize).div_ceil(LANES)).filter(|&index| lit[index] != 0) {
        let run = (lane_numbers(simd).cast_signed() + ((index * LANES) as i32 - light.center.x) as i16).unsigned_abs();
        let run = (run * scale) >> 8;
        let near = room.saturating_sub(run * run) >> 8;
        let strength = ((near * near) >> 8) & lane_mask(simd, lit[index]).to_vector().cast_unsigned();
        let sum = &mut sums[index];
        *sum = each_channel!(|channel| sum[channel].saturating_add((strength * u16::from(light.color[channel])) >> 8));
    }
}

/// Visits each aligned vector that a span of pixels touches, with its lanes that are in the span.
#[inline(always)]
fn each_word(span: Range<i32>, mut visit: impl FnMut(usize, u16)) {
    if !span.is_empty() {
        for index in span.start as usize / LANES..(span.end as usize).div_ceil(LANES) {
            visit(index, lanes_between((index * LANES) as i32, span.start, span.end));
        }
    }
}

/// The part of a row that is in a shadow. Everything is measured from the light.
#[inline(always)]
fn shadowed(shadow: &Shadow, span: Range<i32>, rise: i32) -> Range<i32> {
    let (from, to, rise) = (shadow.from.as_i64vec2(), shadow.to.as_i64vec2(), i64::from(rise));
    let span = where_positive(span, from.x * rise, -from.y);
    let span = where_positive(span, -to.x * rise, to.y);
    let (along, is_past_both_ends) =
        (to - from, if rise > 0 { rise > from.y.max(to.y) } else { rise < from.y.min(to.y).min(0) });
    if is_past_both_ends || span.is_empty() {
        return span;
    }
    where_positive(span, along.perp_dot(from) - along.x * rise - 1, along.y)
}
