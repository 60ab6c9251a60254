//! Moves the pixels of the queue from the screen, and to it.

use fearless_simd::{i32x16, prelude::*, u16x16, u32x16};

use super::LANE_NUMBERS;
use crate::video::SCREEN;
use crate::video::raster::canvas::{LANES, STRIDE};
use crate::video::raster::wide::from_memory;

/// Where the lanes past the last pixel draw: below the screen, in the canvas's margin.
const NOWHERE: i32 = SCREEN.1 as i32 * STRIDE as i32;

/// A loop over [`LANES`], spelled out, since the browser's module is built for size and unrolls none.
macro_rules! each_lane {
    (|$lane:ident| $body:expr) => {
        each_lane!($lane, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($lane:ident, $body:expr, $($number:literal)+) => {
        $({
            let $lane: usize = $number;
            $body;
        })+
    };
}

/// Where on the canvas each pixel of the queue goes.
pub struct Pixels<'a, S> {
    simd: S,
    offsets: &'a [[i32; LANES]],
}

impl<'a, S: Simd> Pixels<'a, S> {
    /// Of the first `count` places. It keeps what it works out in `offsets`.
    #[inline(always)]
    pub fn new(simd: S, places: &[i32], count: usize, offsets: &'a mut [i32]) -> Self {
        let vectors = count.div_ceil(LANES);
        for (places, offsets) in places.as_chunks().0[..vectors].iter().zip(offsets.as_chunks_mut().0) {
            let places = i32x16::load_array_ref(simd, places);
            ((places >> 16) * STRIDE as i32 + (places & 0xffff)).store_array(offsets);
        }
        offsets[count..][..LANES].fill(NOWHERE);
        Self { simd, offsets: &offsets.as_chunks().0[..vectors] }
    }

    /// As they mostly are in a large triangle.
    #[inline(always)]
    fn are_in_a_row(&self, offsets: &[i32; LANES]) -> bool {
        let lanes = i32x16::load_array(self.simd, LANE_NUMBERS);
        i32x16::load_array_ref(self.simd, offsets).simd_eq(lanes + offsets[0]).all_true()
    }

    #[inline(always)]
    pub fn read(&self, screen: &[u16], colors: &mut [i32]) {
        for (offsets, colors) in self.offsets.iter().zip(colors.as_chunks_mut::<LANES>().0) {
            if self.are_in_a_row(offsets) {
                let (first, second) = u16x16::from_slice(self.simd, &screen[offsets[0] as usize..][..LANES]).widen();
                first.combine(second).cast_signed().store_array(colors);
                continue;
            }
            let offsets = from_memory(offsets);
            each_lane!(|lane| colors[lane] = screen[offsets[lane] as u32 as usize].into());
        }
    }

    /// Of two colours for one pixel, the later in the queue counts.
    #[inline(always)]
    pub fn write(&self, screen: &mut [u16], colors: &[i32]) {
        for (offsets, colors) in self.offsets.iter().zip(colors.as_chunks::<LANES>().0) {
            if self.are_in_a_row(offsets) {
                let (first, second) = u32x16::load_array(self.simd, bytemuck::cast(*colors)).split();
                first.narrow(second).store_slice(&mut screen[offsets[0] as usize..][..LANES]);
                continue;
            }
            let offsets = from_memory(offsets);
            each_lane!(|lane| screen[offsets[lane] as u32 as usize] = colors[lane] as u16);
        }
    }

    /// What has passed is nearer than the depth buffer, and 0 never is.
    #[inline(always)]
    pub fn hide(&self, depths: &mut [i32], nearness: &[i32]) {
        for (&offset, &nearness) in self.offsets.as_flattened().iter().zip(nearness) {
            depths[offset as usize] = depths[offset as usize].max(nearness);
        }
    }
}
