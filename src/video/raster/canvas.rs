//! The memory that kernels draw on.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u16x8, u16x16};

use crate::video::command::Bounds;
use crate::video::{Frame, Rect, SCREEN};

/// Pixels in a vector.
pub const LANES: usize = 16;

/// From one row to the next, whatever the size of the screen. As a constant it frees inner loops of bounds checks.
pub const STRIDE: usize = SCREEN.0 as usize;

/// Kernels read and write whole vectors, and put back the pixels that are not theirs. At the sides those belong to
/// the neighbouring row, and before the first row and after the last, to these margins.
const MARGIN_BEFORE: usize = 2 * LANES;
const MARGIN_AFTER: usize = 2 * STRIDE;

/// Aligned, so that an aligned vector of pixels never straddles two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u16; 32]);

pub struct Canvas {
    lines: Vec<CacheLine>,
    screen: Rect,
}

impl Canvas {
    pub fn new() -> Self {
        let pixels = MARGIN_BEFORE + STRIDE * SCREEN.1 as usize + MARGIN_AFTER;
        Self { lines: vec![CacheLine::zeroed(); pixels / 32], screen: Rect::new(0, 0, 1, 0) }
    }

    /// Everything from one pixel on. `x` may be up to a vector left of the screen.
    #[inline(always)]
    pub fn from(&mut self, x: i32, y: usize) -> &mut [u16] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[(MARGIN_BEFORE + y * STRIDE).wrapping_add_signed(x as isize)..]
    }

    /// A vector's worth of each row, from `y` down.
    #[inline(always)]
    pub fn column(&mut self, x: i32, y: usize) -> impl Iterator<Item = &mut [u16; LANES]> {
        self.from(x, y).as_chunks_mut::<STRIDE>().0.iter_mut().map(|row| &mut row.as_chunks_mut().0[0])
    }

    #[inline(always)]
    pub fn vector(&mut self, x: i32, y: usize) -> &mut [u16; LANES] {
        self.from(x, y).first_chunk_mut().expect("the margin holds a vector")
    }

    #[inline(always)]
    pub fn row_pairs(&mut self, x: i32, y: usize) -> &mut [RowPair] {
        self.from(x, y).as_chunks_mut().0
    }

    /// Closes the gaps between the rows of a screen that is narrower than the stride.
    pub fn finish(&mut self, screen: Rect) {
        self.screen = screen;
        let width = screen.width() as usize;
        if width < STRIDE {
            for y in 1..screen.height() as usize {
                self.from(0, 0).copy_within(y * STRIDE..y * STRIDE + width, y * width);
            }
        }
    }

    pub fn replace(&mut self, screen: Rect, pixels: &[u16]) {
        self.screen = screen;
        self.from(0, 0)[..pixels.len()].copy_from_slice(pixels);
    }

    pub fn frame(&self) -> Frame<'_> {
        let pixels = &bytemuck::cast_slice(&self.lines)[MARGIN_BEFORE..][..self.screen.area() as usize];
        Frame::new(self.screen.width() as u32, pixels)
    }
}

/// A bit for each lane of the vector at `x` that is in `left..right`, which it must overlap.
#[inline(always)]
pub fn lanes_between(x: i32, left: i32, right: i32) -> u16 {
    (u16::MAX << (left - x).max(0)) & (u16::MAX >> (x + LANES as i32 - right).max(0))
}

/// The vectors that cover the columns of `bounds`, the first starting `lead` pixels to its left.
#[inline(always)]
pub fn vectors_across(bounds: Bounds, lead: usize) -> impl Iterator<Item = (i32, u16)> {
    let (left, right) = (i32::from(bounds.left), i32::from(bounds.right));
    (0..(lead + bounds.width()).div_ceil(LANES)).map(move |index| {
        let x = left - lead as i32 + (index * LANES) as i32;
        (x, lanes_between(x, left, right))
    })
}

/// The part of `range` in which `value + n * step` is not negative.
#[inline(always)]
pub fn where_positive(range: Range<i32>, value: i64, step: i64) -> Range<i32> {
    let within = |n: i64| n.max(range.start.into()).min(range.end.into()) as i32;
    match step {
        1.. => within(-value.div_euclid(step))..range.end,
        ..0 => range.start..within(value.div_euclid(-step) + 1),
        0 if value < 0 => range.start..range.start,
        0 => range,
    }
}

/// Eight pixels from each of two rows, which suits narrow things.
pub type RowPair = [u16; 2 * STRIDE];

#[inline(always)]
pub fn load_block<S: Simd>(simd: S, rows: &RowPair) -> u16x16<S> {
    u16x8::from_slice(simd, &rows[..8]).combine(u16x8::from_slice(simd, &rows[STRIDE..STRIDE + 8]))
}

#[inline(always)]
pub fn store_block<S: Simd>(rows: &mut RowPair, pixels: u16x16<S>) {
    let (upper, lower) = pixels.split();
    upper.store_slice(&mut rows[..8]);
    lower.store_slice(&mut rows[STRIDE..STRIDE + 8]);
}
