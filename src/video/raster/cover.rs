//! One bit for each pixel that something nearer has already drawn.

use fearless_simd::{prelude::*, u16x16};

use super::canvas::{LANES, STRIDE};
use crate::video::SCREEN;
use crate::video::command::Bounds;

/// A vector may start on the last row.
const ROWS: usize = SCREEN.1 as usize + LANES;

/// One to spare on each side of the screen.
const COLUMNS: usize = STRIDE / LANES + 2;

/// A word holds 16 pixels of a row, and the words of a column follow each other, so that one vector holds a block of
/// 16 by 16.
pub struct Cover {
    columns: Box<[[u16; ROWS]; COLUMNS]>,
    /// For each row of blocks, a bit for each block that had a bare pixel at the latest [`Self::survey`].
    open_blocks: [u64; ROWS / LANES + 2],
}

impl Cover {
    pub fn new() -> Self {
        Self { columns: Box::new([[0; ROWS]; COLUMNS]), open_blocks: [0; _] }
    }

    pub fn clear(&mut self, screen: Bounds) {
        self.columns.as_flattened_mut().fill(0);
        self.open_blocks.fill(0);
        let rows = usize::from(screen.top) / LANES..usize::from(screen.bottom).div_ceil(LANES);
        self.open_blocks[rows].fill((1 << screen.width().div_ceil(LANES)) - 1);
    }

    /// Notes which blocks have been filled, and returns whether any has not.
    #[inline(always)]
    pub fn survey<S: Simd>(&mut self, simd: S) -> bool {
        for (row, open) in self.open_blocks.iter_mut().enumerate() {
            let mut left = *open;
            while left != 0 {
                let column = left.trailing_zeros() as usize;
                left &= left - 1;
                let block = u16x16::from_slice(simd, &self.columns[column + 1][row * LANES..][..LANES]);
                *open ^= u64::from(block.simd_eq(u16::MAX).all_true()) << column;
            }
        }
        self.open_blocks.iter().any(|&open| open != 0)
    }

    /// `false` only if nothing in `bounds` can show.
    #[inline(always)]
    pub fn may_show(&self, bounds: Bounds) -> bool {
        let block = |pixel: u16| usize::from(pixel) / LANES;
        let (first, last) = (block(bounds.top), block(bounds.bottom - 1));
        let mut open = self.open_blocks[first] | self.open_blocks[(first + last) / 2] | self.open_blocks[last];
        if last - first > 2 {
            open = self.open_blocks[first..=last].iter().fold(0, |any, open| any | open);
        }
        (open & ((2 << block(bounds.right - 1)) - 1)) >> block(bounds.left) != 0
    }

    /// A bit for each of the first `rows` rows of a block on which one of `lanes` is bare. `x` is a multiple of 16.
    #[inline(always)]
    pub fn open_rows<S: Simd>(&self, simd: S, x: i32, y: usize, lanes: u16, rows: usize) -> u16 {
        let covered = u16x16::from_slice(simd, &self.columns[x as usize / LANES + 1][y..y + LANES]);
        !((block(simd, lanes, rows) & !covered).simd_eq(0).to_bitmask() as u16)
    }

    /// The word for the pixels from `x`, which is a multiple of 16.
    #[inline(always)]
    pub fn word(&mut self, x: i32, y: usize) -> &mut u16 {
        &mut self.columns[x as usize / LANES + 1][y]
    }

    /// Covers the pixels of a block that are `wanted`, and calls `draw` with each row that gained any, and which.
    #[inline(always)]
    pub fn claim<S: Simd>(&mut self, x: i32, y: usize, wanted: u16x16<S>, mut draw: impl FnMut(usize, u16)) {
        let simd = wanted.token();
        let from_margin = (x + LANES as i32) as usize;
        let shift = (from_margin % LANES) as u32;
        let [left, right] = self.columns[from_margin / LANES..].first_chunk_mut().expect("x is near the screen");
        let (left, right) = (&mut left[y..y + LANES], &mut right[y..y + LANES]);
        let (left_bits, right_bits) = (u16x16::from_slice(simd, left), u16x16::from_slice(simd, right));
        // In two steps, since a shift by all 16 bits differs between processors.
        let gained = wanted & !((left_bits >> shift) | (right_bits << 1 << (15 - shift)));
        let mut rows = gained.simd_eq(0).to_bitmask() as u16 ^ u16::MAX;
        if rows == 0 {
            return;
        }
        (left_bits | (gained << shift)).store_slice(left);
        (right_bits | (gained >> 1 >> (15 - shift))).store_slice(right);
        let gained = gained.to_array();
        while rows != 0 {
            let row = rows.trailing_zeros() as usize;
            draw(row, gained[row]);
            rows &= rows - 1;
        }
    }
}

/// `lanes` in each of the first `rows` rows of a block.
#[inline(always)]
pub fn block<S: Simd>(simd: S, lanes: u16, rows: usize) -> u16x16<S> {
    const FIRST_ROWS: [u16; 2 * LANES] = {
        let mut words = [0; 2 * LANES];
        *words.first_chunk_mut().unwrap() = [u16::MAX; LANES];
        words
    };
    u16x16::from_slice(simd, &FIRST_ROWS[LANES - rows.min(LANES)..][..LANES]) & lanes
}
