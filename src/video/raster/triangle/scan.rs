//! Queues the pixels of a triangle that pass its edges and the depth buffer.

use std::ops::Range;

use fearless_simd::{i32x4, i32x8, prelude::*};
use glam::IVec2;

use super::{CAPACITY, ROOM, STEP};
use crate::video::Rect;
use crate::video::raster::canvas::{STRIDE, where_positive};
use crate::video::raster::wide::from_memory;
use crate::video::triangle::{Plane, SUBPIXEL_BITS, Triangle};

/// For each set of lanes, their numbers in order.
static LANES_OF: [[i32; STEP]; 1 << STEP] = {
    let (mut table, mut set) = ([[0; STEP]; 1 << STEP], 0);
    while set < table.len() {
        let (mut left, mut place) = (set, 0);
        while left != 0 {
            table[set][place] = left.trailing_zeros() as i32;
            (left, place) = (left & (left - 1), place + 1);
        }
        set += 1;
    }
    table
};

/// What becomes of the depth buffer.
#[derive(Clone, Copy)]
pub struct DepthTest {
    pub reads: bool,
    pub writes: bool,
    /// The triangle's nearness, shifted left by `spare_bits`.
    pub total: Plane,
    pub spare_bits: u32,
}

/// The three edges of a large triangle.
pub struct Edges([Plane; 3]);

/// Negative at the pixels that it leaves out.
#[inline(always)]
fn edge(from: IVec2, to: IVec2) -> Plane {
    let along = to - from;
    let is_top_or_left = (along.y < 0) | ((along.y == 0) & (along.x > 0));
    let at_origin = along.as_i64vec2().perp_dot(((1 << SUBPIXEL_BITS) / 2 - from).as_i64vec2());
    // A step is a whole pixel, so the bits that are shifted out never change a sign.
    let origin = ((at_origin - i64::from(!is_top_or_left)) >> SUBPIXEL_BITS) as i32;
    Plane { origin, across: -along.y, down: along.x }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// Queues the lanes that have passed after the first `count`, and returns how many there then are.
#[inline(always)]
fn append<S: Simd>(passed: i32x8<S>, first_place: i32x8<S>, places: &mut [i32; CAPACITY], count: usize) -> usize {
    let set = passed.simd_lt(0).to_bitmask() as u8;
    (i32x8::load_array_ref(passed.token(), &LANES_OF[usize::from(set)]) + first_place)
        .store_slice(&mut places[count % ROOM..][..STEP]);
    count + set.count_ones() as usize
}

impl Edges {
    pub fn of(Triangle { vertices: [a, b, c], .. }: &Triangle) -> Self {
        Self([edge(a.at, b.at), edge(b.at, c.at), edge(c.at, a.at)])
    }

    /// The part of a row that is inside them.
    #[inline(always)]
    pub fn span(&self, y: i32, row: Range<i32>) -> Range<i32> {
        self.0.iter().fold(row, |span, edge| where_positive(span, edge.at(0, y).into(), edge.across.into()))
    }
}

/// What [`edge`] gives, for a small triangle's three at once, from a pixel within it: their origins, and their steps across and down.
#[inline(always)]
fn small_edges<S: Simd>(simd: S, Triangle { vertices: [a, b, c], .. }: &Triangle, from: IVec2) -> [[i32; 4]; 3] {
    let center = (from << SUBPIXEL_BITS) + (1 << SUBPIXEL_BITS) / 2;
    let x = i32x4::load_array(simd, [a.at.x, b.at.x, c.at.x, a.at.x]);
    let y = i32x4::load_array(simd, [a.at.y, b.at.y, c.at.y, a.at.y]);
    let (down, across) = (x.rotate_elements_left::<1>() - x, y - y.rotate_elements_left::<1>());
    // An edge that goes up is a left one, and a level one that goes right is a top one.
    let bias = ((across << 16) + down - 1) >> 31;
    let origin = (bias - across * (x - center.x) - down * (y - center.y)) >> SUBPIXEL_BITS;
    [origin.to_array(), across.to_array(), down.to_array()]
}

impl DepthTest {
    /// Takes lanes that are negative where they are outside, and gives them negative where they pass.
    #[inline(always)]
    fn pass<S: Simd>(&self, outside: i32x8<S>, total: i32x8<S>, depths: &mut [i32], pixel: usize) -> i32x8<S> {
        if !self.reads {
            return !outside;
        }
        let depths = &mut depths[pixel..pixel + STEP];
        let stored = i32x8::from_slice(total.token(), depths);
        // Nothing in the buffer is below 0, so a lane that is negative neither passes nor is written.
        let nearness = (total >> self.spare_bits).max(self.least()) | (outside >> 31);
        if self.writes {
            nearness.max(stored).store_slice(depths);
        }
        stored - nearness
    }

    /// What a total of 1 comes to, which is the least that a total counts as.
    #[inline(always)]
    fn least(&self) -> i32 {
        1 >> self.spare_bits
    }

    /// Goes down each column of vectors of a small triangle. No branch depends on the picture.
    #[inline(always)]
    pub fn scan_small<S: Simd>(
        &self,
        simd: S,
        triangle: &Triangle,
        area: Rect,
        depths: &mut [i32],
        places: &mut [i32; CAPACITY],
        mut count: usize,
    ) -> usize {
        let edges = small_edges(simd, triangle, area.origin());
        let [origins, across, down] = from_memory(&edges);
        let (mut left, corner) = (0, self.total.at(area.left, area.top));
        while left < area.width() {
            let x = lanes(simd) + left;
            let mut sides = [x * across[0] + origins[0], x * across[1] + origins[1], x * across[2] + origins[2]];
            let mut total = x * self.total.across + corner;
            let past_the_end = !(x - area.width());
            let mut place = i32x8::splat(simd, (area.left + left) | area.top << 16);
            let mut pixel = (area.top as u16 as usize) * STRIDE + (area.left + left) as u16 as usize;
            for _ in 0..area.height() {
                count = append(
                    self.pass(sides[0] | sides[1] | sides[2] | past_the_end, total, depths, pixel),
                    place,
                    places,
                    count,
                );
                sides = [sides[0] + down[0], sides[1] + down[1], sides[2] + down[2]];
                (total, place, pixel) = (total + self.total.down, place + (1 << 16), pixel + STRIDE);
            }
            left += STEP as i32;
        }
        count
    }

    /// Goes along a span that is all inside the edges.
    #[inline(always)]
    pub fn scan_row<S: Simd>(
        &self,
        simd: S,
        y: i32,
        span: Range<i32>,
        depths: &mut [i32],
        places: &mut [i32; CAPACITY],
        mut count: usize,
    ) -> usize {
        let (mut total, mut place) =
            (lanes(simd) * self.total.across + self.total.at(span.start, y), i32x8::splat(simd, span.start | y << 16));
        let (mut left_over, step) = (!(lanes(simd) - span.len() as i32), STEP as i32);
        let first = (y as u16 as usize) * STRIDE + span.start as u16 as usize;
        for vector in 0..span.len().div_ceil(STEP) {
            let passed = self.pass(left_over, total, depths, first + vector * STEP);
            // Along a row this branch is foreseen, so the next vector need not wait for this one's count.
            if passed.simd_lt(0).all_true() {
                (place + lanes(simd)).store_slice(&mut places[count % ROOM..][..STEP]);
                count += STEP;
            } else {
                count = append(passed, place, places, count);
            }
            (total, place, left_over) = (total + self.total.across.wrapping_mul(step), place + step, left_over - step);
        }
        count
    }
}
