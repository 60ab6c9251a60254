//! One bit for each pixel that something nearer has already drawn.

use fearless_simd::{prelude::*, u16x16};

use super::canvas::{LANES, STRIDE};
use crate::video::SCREEN;

/// A vector may start on the last row.
const ROWS: usize = SCREEN.1 as usize + LANES;

/// One to spare on each side of the screen.
const COLUMNS: usize = STRIDE / LANES + 2;

/// A word holds 16 pixels of a row, and the words of a column follow each other, so that one vector holds a block of
/// 16 by 16.
pub struct Cover {
    columns: Box<[[u16; ROWS]; COLUMNS]>,
}

impl Cover {
    pub fn new() -> Self {
        Self { columns: Box::new([[0; ROWS]; COLUMNS]) }
    }

    pub fn clear(&mut self) {
        self.columns.as_flattened_mut().fill(0);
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
