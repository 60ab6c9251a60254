//! Finds and filters the texels of a triangle.

use fearless_simd::{prelude::*, u16x16};

use super::interpolate::Ints;
use super::{CAPACITY, Quads, Queue};
use crate::video::Filter;
use crate::video::color::ONE;
use crate::video::raster::canvas::LANES;
use crate::video::raster::forms::Opacity;
use crate::video::raster::ink::{Ink, each_channel, unpack};
use crate::video::raster::wide::{Wide, gather_pairs, highs, lows};
use crate::video::triangle::SUBTEXEL_BITS;

const WHOLE: i32 = 1 << SUBTEXEL_BITS;

/// Finds the quads of one level of a texture. Each way of wrapping and filtering is the same few steps, with other numbers.
#[derive(Clone, Copy)]
pub struct Addresser {
    /// What it was made from.
    pub key: ([bool; 2], u32),
    pub axes: [Axis; 2],
    level: u32,
    /// From a texel to the quad whose first it is.
    offset: i32,
    stride: i32,
    start: i32,
}

#[derive(Clone, Copy)]
pub struct Axis {
    /// Of the texture itself.
    pub size: i32,
    /// Whether it repeats and is no power of two, so that no mask can wrap it.
    pub divides: bool,
    mask: i32,
    least: i32,
    most: i32,
}

impl Addresser {
    pub fn new(texture: &Quads, filter: Filter, repeats: [bool; 2], wanted_level: u32) -> Self {
        let number = wanted_level.min(texture.levels.len() as u32 - 1);
        let (level, is_sharp) = (texture.levels[number as usize], filter.is_sharp(number));
        let axis = |axis: usize| {
            let (size, extent) = (texture.size()[axis], level.size[axis] * WHOLE);
            let divides = repeats[axis] && !size.unsigned_abs().is_power_of_two();
            let wrapping = if repeats[axis] && !divides { extent - 1 } else { -1 };
            let (least, most) = if repeats[axis] { (0, i32::MAX) } else { (WHOLE, extent) };
            Axis { size, divides, mask: if is_sharp { wrapping & -WHOLE } else { wrapping }, least, most }
        };
        Self {
            key: (repeats, wanted_level),
            axes: [axis(0), axis(1)],
            level: number,
            // At the start of a quad its first texel has all the weight, as it should at its own centre.
            offset: if is_sharp { WHOLE } else { WHOLE / 2 },
            stride: level.stride(),
            start: level.start,
        }
    }

    /// From sixteenths of the texture's own texels to the index of a quad, and the fractions across and down it.
    #[inline(always)]
    pub fn address<S: Simd, I: Ints<S>>(&self, [u, v]: [I; 2]) -> (I, I) {
        let [across, down] = &self.axes;
        let u = (((u >> self.level) & across.mask) + self.offset).max(across.least).min(across.most);
        let v = (((v >> self.level) & down.mask) + self.offset).max(down.least).min(down.most);
        (
            (v >> SUBTEXEL_BITS) * self.stride + (u >> SUBTEXEL_BITS) + self.start,
            (u & (WHOLE - 1)) | ((v & (WHOLE - 1)) << 8),
        )
    }
}

impl Axis {
    /// Wraps what no mask can.
    #[inline(always)]
    pub fn divided<S: Simd, I: Ints<S>>(&self, subtexels: I) -> I {
        if !self.divides {
            return subtexels;
        }
        // Exact: the half keeps the quotient further from a whole number than rounding can move it.
        let repeats = ((subtexels >> SUBTEXEL_BITS).floats() + 0.5) * (1.0 / self.size as f32);
        subtexels - I::truncated(repeats) * (self.size * WHOLE)
    }
}

/// Reads the quad of each of the queue's first pixels. In a loop of its own it needs no vector, and nothing waits for it.
#[inline(always)]
pub fn fetch<S: Simd>(simd: S, texture: &Quads, queue: &mut Queue, vectors: usize) {
    for (words, quads) in
        [&texture.colors, &texture.alphas].into_iter().zip(&mut queue.quads).filter(|(words, _)| !words.is_empty())
    {
        for (indices, quads) in queue.indices.as_chunks().0[..vectors].iter().zip(quads.as_chunks_mut().0) {
            gather_pairs(words, Wide::load_array_ref(simd, indices), quads);
        }
    }
}

/// The left columns of a vector's quads, and the right ones.
#[inline(always)]
fn columns<S: Simd>(simd: S, quads: &[[u32; 2]; CAPACITY], vector: usize) -> [Wide<S>; 2] {
    let (first, second) = bytemuck::cast_slice::<_, i32>(&quads.as_chunks::<LANES>().0[vector]).split_at(LANES);
    let (first, second) = (Wide::from_slice(simd, first), Wide::from_slice(simd, second));
    [first.unzip_low(second), first.unzip_high(second)]
}

#[inline(always)]
pub fn sample<S: Simd, const SOLID: bool>(
    texture: &Quads,
    filter: Filter,
    queue: &Queue,
    vector: usize,
    fractions: u16x16<S>,
) -> Ink<S> {
    let simd = fractions.token();
    let [left, right] = columns(simd, &queue.quads[0], vector);
    let opaque = u16x16::splat(simd, ONE);
    let is_opaque = SOLID || texture.opacity == Opacity::Opaque;
    if filter == Filter::Nearest {
        let alpha = if is_opaque { opaque } else { lows(columns(simd, &queue.quads[1], vector)[0]) };
        return Ink::new(lows(left), alpha);
    }
    let (across, down) = (fractions & 0xff, fractions >> 8);
    let both = across * down;
    let (top_right, bottom_left) = ((across << SUBTEXEL_BITS) - both, (down << SUBTEXEL_BITS) - both);
    let weights =
        [u16x16::splat(simd, (WHOLE * WHOLE) as u16) - top_right - bottom_left - both, top_right, bottom_left, both];

    let colors = [unpack(lows(left)), unpack(lows(right)), unpack(highs(left)), unpack(highs(right))];
    let channels =
        each_channel!(|index| mean([colors[0][index], colors[1][index], colors[2][index], colors[3][index]], weights));
    if is_opaque {
        return Ink { channels, alpha: opaque };
    }
    let [left, right] = columns(simd, &queue.quads[1], vector);
    Ink { channels, alpha: mean([lows(left), lows(right), highs(left), highs(right)], weights) }
}

#[inline(always)]
fn mean<S: Simd>([a, b, c, d]: [u16x16<S>; 4], weights: [u16x16<S>; 4]) -> u16x16<S> {
    (a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3] + (WHOLE * WHOLE / 2) as u16)
        >> (2 * SUBTEXEL_BITS)
}
