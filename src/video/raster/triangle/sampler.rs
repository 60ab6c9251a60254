//! Finds and filters the texels of a triangle.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::words::Words;
use super::{CAPACITY, Quads};
use crate::video::Filter;
use crate::video::color::ONE;
use crate::video::raster::forms::Opacity;
use crate::video::raster::ink::{Ink, Shorts, unpack};
use crate::video::triangle::SUBTEXEL_BITS;

pub const WHOLE: i32 = 1 << SUBTEXEL_BITS;

/// Finds the quads of one level of a texture.
/// Each way of wrapping and filtering is the same few steps, with other numbers.
#[derive(Clone, Copy)]
pub struct Addresser {
    /// What it was made from.
    pub key: ([bool; 2], u32),
    pub axes: [Axis; 2],
    pub level: u32,
    /// From a texel to the quad whose first it is.
    pub offset: i32,
    pub stride: i32,
    pub start: i32,
}

#[derive(Clone, Copy)]
pub struct Axis {
    /// Of the texture itself.
    pub size: i32,
    /// See [`Quads::divides`].
    pub divides: bool,
    pub mask: i32,
    pub least: i32,
    pub most: i32,
}

impl Addresser {
    pub fn new(texture: &Quads, filter: Filter, repeats: [bool; 2], wanted_level: u32) -> Self {
        let number = wanted_level.min(texture.levels.len() as u32 - 1);
        let (level, is_sharp) = (texture.levels[number as usize], filter.is_sharp(number));
        let axis = |axis: usize| {
            let (size, extent) = (texture.size()[axis], level.size[axis] * WHOLE);
            let divides = texture.divides(axis, repeats[axis]);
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

    /// From sixteenths of the texture's own texels, with `fine_bits` below those, to the index of a quad, and the
    /// fractions across and down it.
    #[inline(always)]
    pub fn address<S: Simd>(&self, [u, v]: [S::i32s; 2], fine_bits: u32) -> (S::i32s, S::i32s) {
        let Self { key: (repeats, _), axes: [across, down], .. } = *self;
        let shift = (fine_bits + self.level).min(i32::BITS - 1);
        let (mut u, mut v) = (((u >> shift) & across.mask) + self.offset, ((v >> shift) & down.mask) + self.offset);
        if repeats != [true; 2] {
            (u, v) = (u.max(across.least).min(across.most), v.max(down.least).min(down.most));
        }
        // Both fit 16 bits, and this product takes half as long as a full one.
        let strides = S::i32s::splat(v.token(), self.stride).bitcast::<S::i16s>();
        let row = (v >> SUBTEXEL_BITS).bitcast::<S::i16s>().pairwise_dot_product(strides);
        (row + (u >> SUBTEXEL_BITS) + self.start, (u & (WHOLE - 1)) | ((v & (WHOLE - 1)) << 8))
    }
}

impl Axis {
    /// Wraps what no mask can.
    #[inline(always)]
    pub fn divided<S: Simd>(&self, subtexels: S::i32s) -> S::i32s {
        if !self.divides {
            return subtexels;
        }
        // Exact: the half keeps the quotient further from a whole number than rounding can move it.
        let repeats = ((subtexels >> SUBTEXEL_BITS).to_float::<S::f32s>() + 0.5) * (1.0 / self.size as f32);
        subtexels - S::i32s::truncate_from(repeats) * (self.size * WHOLE)
    }
}

/// The colours of each pixel's quad, and their alphas. A quad is its left column and its right one.
pub type Fetched = [[[i32; 2]; CAPACITY]; 2];

/// Reads the quads of pixels in the queue.
pub struct Fetcher<'a> {
    colors: &'a [u32],
    /// As many as the colours, or none.
    alphas: &'a [u32],
    /// None is past the last word but one.
    indices: &'a [u32],
}

impl<'a> Fetcher<'a> {
    /// The lanes past the last pixel hold any number, so each index is first brought within the texture.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, texture: &'a Quads, indices: &'a mut [i32]) -> Self {
        let (colors, alphas, indices) = (&texture.colors, &texture.alphas, bytemuck::cast_slice_mut::<_, u32>(indices));
        assert!(colors.len() >= 2 && (alphas.is_empty() || alphas.len() == colors.len()));
        let last = u32::try_from(colors.len() - 2).unwrap_or(u32::MAX);
        assert!(indices.len().is_multiple_of(S::u32s::LEN));
        for lanes in indices.chunks_exact_mut(S::u32s::LEN) {
            S::u32s::from_slice(simd, lanes).min(last).store_slice(lanes);
        }
        Self { colors, alphas, indices }
    }

    #[inline(always)]
    pub fn fetch<const SOLID: bool>(&self, pixels: Range<usize>, [colors, alphas]: &mut Fetched) {
        self.read(self.colors, pixels.clone(), colors);
        if !SOLID && !self.alphas.is_empty() {
            self.read(self.alphas, pixels, alphas);
        }
    }

    /// Four pixels at a time, since the browser's module unrolls no loop.
    #[inline(always)]
    fn read(&self, words: &[u32], pixels: Range<usize>, quads: &mut [[i32; 2]; CAPACITY]) {
        let Some(indices) = self.indices.get(pixels.clone()) else { return };
        #[expect(unsafe_code, reason = "a check of each lane is a large part of texturing")]
        // SAFETY: `words` is as long as `self.colors`, and `new` has brought each index to that length less 2, or lower.
        let quad = |index: u32| unsafe { words.as_ptr().add(index as usize).cast::<[i32; 2]>().read() };
        for (quads, &[a, b, c, d]) in quads[pixels].as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
            *quads = [quad(a), quad(b), quad(c), quad(d)];
        }
    }
}

/// For the vector that starts at the pixel `first`.
#[inline(always)]
pub fn sample<S: Simd, const SOLID: bool>(
    texture: &Quads,
    filter: Filter,
    [colors, alphas]: &Fetched,
    first: usize,
    fractions: S::u16s,
) -> Ink<S::u16s> {
    let simd = fractions.token();
    let fractions = [fractions & 0xff, fractions >> 8];
    let [left, right] = Words::unzip(simd, &colors[first..]);
    let channels = filtered::<S>([left.lows(), left.highs(), right.lows(), right.highs()], filter, fractions);
    if SOLID || texture.opacity == Opacity::Opaque {
        return Ink { channels, alpha: S::u16s::splat(simd, ONE) };
    }
    let [left, right] = Words::unzip(simd, &alphas[first..]);
    let alpha = match filter {
        Filter::Nearest => left.lows(),
        _ => mean(sum([left.lows(), left.highs(), right.lows(), right.highs()], weights(fractions))),
    };
    Ink { channels, alpha }
}

/// From the texels of quads, column by column, to their channels at some fractions across and down.
#[inline(always)]
pub fn filtered<S: Simd>([a, b, c, d]: [S::u16s; 4], filter: Filter, fractions: [S::u16s; 2]) -> [S::u16s; 3] {
    if filter == Filter::Nearest {
        return unpack(a);
    }
    let weights = weights(fractions);
    // Taking the higher channels out of a sum is cheaper than masking them out of four texels. The sums may wrap.
    let red = sum([a >> 11, b >> 11, c >> 11, d >> 11], weights);
    let from_green = sum([a >> 5, b >> 5, c >> 5, d >> 5], weights);
    let all = sum([a, b, c, d], weights);
    [mean(red), mean(from_green - (red << 6)), mean(all - (from_green << 5))]
}

/// Of a quad's texels, column by column.
#[inline(always)]
fn weights<S: Simd, V: Shorts<S>>([across, down]: [V; 2]) -> [V; 4] {
    let both = across * down;
    let (top_right, bottom_left) = ((across << SUBTEXEL_BITS) - both, (down << SUBTEXEL_BITS) - both);
    [V::splat(both.token(), (WHOLE * WHOLE) as u16) - top_right - (down << SUBTEXEL_BITS), bottom_left, top_right, both]
}

#[inline(always)]
fn sum<S: Simd, V: Shorts<S>>([a, b, c, d]: [V; 4], weights: [V; 4]) -> V {
    a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3]
}

#[inline(always)]
fn mean<S: Simd, V: Shorts<S>>(sum: V) -> V {
    (sum + (WHOLE * WHOLE / 2) as u16) >> (2 * SUBTEXEL_BITS)
}
