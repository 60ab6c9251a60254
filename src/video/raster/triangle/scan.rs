//! Queues the pixels of a triangle that pass its edges and the depth buffer.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::IVec2;

use super::{CAPACITY, LANE_NUMBERS, Queue, ROOM};
use crate::video::Rect;
use crate::video::raster::canvas::STRIDE;
use crate::video::triangle::{Plane, SUBPIXEL_BITS, Shading, Triangle};

/// What the queue holds as a pixel's place.
const PLACE: Plane = Plane { origin: 0, across: 1, down: 1 << 16 };

/// What becomes of the depth buffer.
#[derive(Clone, Copy)]
pub struct DepthTest {
    reads: bool,
    writes: bool,
    is_backdrop: bool,
    total: Plane,
    /// A pixel's nearness is its total shifted right by this, and at least `least`.
    shift: u32,
    least: i32,
}

#[inline(always)]
fn lanes<S: Simd>(simd: S) -> S::i32s {
    S::i32s::from_slice(simd, &LANE_NUMBERS[..S::i32s::LEN])
}

/// Queues the lanes that have passed after the first `count`, and returns how many there then are.
#[inline(always)]
fn append<S: Simd>(passed: S::i32s, place: S::i32s, places: &mut [i32; CAPACITY], count: usize) -> usize {
    let passed = passed.simd_lt(0);
    place.compress(passed).store_slice(&mut places[count % ROOM..][..S::i32s::LEN]);
    count + passed.to_bitmask().count_ones() as usize
}

/// Negative at the pixels that it leaves out. Its ends are measured from the centre of a pixel in the triangle's box.
#[inline(always)]
fn small_edge(from: IVec2, to: IVec2) -> Plane {
    let (across, down) = (i32::from((from.y - to.y) as i16), to.x - from.x);
    // An edge that goes up is a left one, and a level one that goes right is a top one.
    let bias = ((across << 16) + down - 1) >> 31;
    Plane { origin: (bias - across * from.x - down * from.y) >> SUBPIXEL_BITS, across, down }
}

/// Whether the depth buffer plainly hides all of a triangle that is within `area`. Most of a scene is behind something,
/// and this takes a tenth of the time of setting a triangle up.
#[inline(always)]
pub fn is_hidden<S: Simd>(simd: S, shading: &Shading, triangle: &Triangle, area: Rect, depths: &[i32]) -> bool {
    let [a, b, c] = &triangle.vertices;
    let nearest = a.nearness.max(b.nearness).max(c.nearness) as i32;
    // The rounding of its plane adds less than this anywhere on the screen.
    let nearest = if shading.is_backdrop { 1 } else { nearest + (nearest >> 17) + 1 };
    let (width, columns) = (S::i32s::LEN, (area.right - area.left) as usize);
    let mut row = area.top as usize * STRIDE + area.left as usize;
    for _ in area.top..area.bottom {
        // The lanes past the right side can only make the answer no.
        let mut least = S::i32s::from_slice(simd, &depths[row..row + width]);
        let mut pixel = row + width;
        while pixel < row + columns {
            least = least.min(S::i32s::from_slice(simd, &depths[pixel..pixel + width]));
            pixel += width;
        }
        if least.simd_lt(nearest).any_true() {
            return false;
        }
        row += STRIDE;
    }
    true
}

impl DepthTest {
    /// `total` and `spare_bits` are those of a triangle's [`Planes`](crate::video::triangle::Planes).
    #[inline(always)]
    pub fn new(shading: &Shading, is_solid: bool, total: Plane, spare_bits: u32) -> Self {
        if shading.is_backdrop {
            // A nearness of 1 passes only where there is none.
            return Self { reads: true, writes: false, is_backdrop: true, total, shift: 31, least: 1 };
        }
        // A total counts as at least 1.
        Self {
            reads: shading.tests_depth,
            writes: is_solid,
            is_backdrop: false,
            total,
            shift: spare_bits,
            least: 1 >> spare_bits,
        }
    }

    /// Takes lanes that are negative where they are outside, and gives them negative where they pass.
    #[inline(always)]
    fn pass<S: Simd>(&self, outside: S::i32s, total: S::i32s, depths: &mut [i32], pixel: usize) -> S::i32s {
        if !self.reads {
            return !outside;
        }
        self.compare::<S>(
            (total >> self.shift).max(self.least) | (outside >> 31),
            &mut depths[pixel..pixel + S::i32s::LEN],
        )
    }

    /// Gives lanes that are negative where they pass.
    /// Nothing in the buffer is below 0, so a lane that is negative neither passes nor is written.
    #[inline(always)]
    fn compare<S: Simd>(&self, nearness: S::i32s, depths: &mut [i32]) -> S::i32s {
        let stored = S::i32s::from_slice(nearness.token(), depths);
        if self.writes {
            nearness.max(stored).store_slice(depths);
        }
        stored - nearness
    }

    /// Whether it both reads and writes, as a solid mesh's does. A backdrop's never writes.
    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        self.reads && self.writes
    }

    /// One that [`Self::is_usual`], in a form that shows the compiler so.
    #[inline(always)]
    pub fn as_usual(self) -> Self {
        Self { reads: true, writes: true, is_backdrop: false, ..self }
    }

    /// Tests a strip against its `depths`. Its `totals` are at least 1, and `outside` has all bits for each lane that is
    /// past the end of its span. It gives all bits for the lanes that pass, and none for the rest.
    #[inline(always)]
    pub fn pass_strip<S: Simd>(&self, totals: [S::i32s; 2], outside: [S::i32s; 2], depths: &mut [i32]) -> S::i16s {
        let (low, high) = if self.reads {
            let (low, high) = depths.split_at_mut(S::i32s::LEN);
            let least = i32::from(self.is_backdrop);
            let low = self.compare::<S>((totals[0] >> self.shift) | outside[0] | least, low);
            (low, self.compare::<S>((totals[1] >> self.shift) | outside[1] | least, high))
        } else {
            (!outside[0], !outside[1])
        };
        // The high halves have the signs. Narrowing would too, but for a browser that compiles to twenty instructions.
        low.bitcast::<S::i16s>().unzip_high(high.bitcast::<S::i16s>()) >> 15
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
        let [a, b, c] = &triangle.vertices;
        let center = (area.origin() << SUBPIXEL_BITS) + (1 << SUBPIXEL_BITS) / 2;
        let [a, b, c] = [a.at - center, b.at - center, c.at - center];
        let [a, b, c] = [small_edge(a, b), small_edge(b, c), small_edge(c, a)];
        let (mut left, corner) = (0, self.total.at(area.left, area.top));
        let IVec2 { x: width, y: height } = area.end() - area.origin();
        while left < width {
            // The mask changes nothing. With the cast in `small_edge`, it lets the compiler use a cheaper multiplication.
            let x = (lanes(simd) + left) & 0xff;
            let mut sides = [x * a.across + a.origin, x * b.across + b.origin, x * c.across + c.origin];
            let mut total = x * self.total.across + corner;
            let past_the_end = !(x - width);
            let mut place = x + (area.left | area.top << 16);
            let mut pixel = (area.top as u16 as usize) * STRIDE + (area.left + left) as u16 as usize;
            for _ in 0..height {
                count = append::<S>(
                    self.pass::<S>(sides[0] | sides[1] | sides[2] | past_the_end, total, depths, pixel),
                    place,
                    places,
                    count,
                );
                sides = [sides[0] + a.down, sides[1] + b.down, sides[2] + c.down];
                (total, place, pixel) = (total + self.total.down, place + (1 << 16), pixel + STRIDE);
            }
            left += S::i32s::LEN as i32;
        }
        count
    }

    /// Goes along a span that is all inside the edges.
    /// It queues the value of each plane too, which here takes no multiplying.
    #[inline(always)]
    pub fn scan_row<S: Simd>(
        &self,
        simd: S,
        parts: [Plane; 2],
        (y, span): (i32, Range<i32>),
        depths: &mut [i32],
        queue: &mut Queue,
        mut count: usize,
    ) -> usize {
        let width = S::i32s::LEN;
        let start = IVec2::new(span.start, y);
        let mut values = Values::<S> {
            place: along(simd, PLACE, start),
            total: along(simd, self.total, start),
            parts: [along(simd, parts[0], start), along(simd, parts[1], start)],
        };
        let mut left_over = !(lanes(simd) - span.len() as i32);
        let first = (y as u16 as usize) * STRIDE + span.start as u16 as usize;
        for vector in 0..span.len().div_ceil(width) {
            let passed = self.pass::<S>(left_over, values.total, depths, first + vector * width).simd_lt(0);
            // Along a row this branch is foreseen, so the next vector need not wait for this one's count.
            if passed.all_true() {
                values.store(queue, count);
                count += width;
            } else if passed.any_true() {
                values.only(passed).store(queue, count);
                count += passed.to_bitmask().count_ones() as usize;
            }
            let step = |plane: Plane| plane.across.wrapping_mul(width as i32);
            values.place += step(PLACE);
            values.total += step(self.total);
            values.parts[0] += step(parts[0]);
            values.parts[1] += step(parts[1]);
            left_over -= width as i32;
        }
        count
    }
}

/// Of a plane, at the pixels from `start` to its right.
#[inline(always)]
pub fn along<S: Simd>(simd: S, plane: Plane, start: IVec2) -> S::i32s {
    lanes(simd) * plane.across + plane.at(start.x, start.y)
}

/// What a row queues. Each is spelled out, since the browser's module is built for size and unrolls no loop.
#[derive(Clone, Copy)]
struct Values<S: Simd> {
    place: S::i32s,
    total: S::i32s,
    parts: [S::i32s; 2],
}

impl<S: Simd> Values<S> {
    /// Moves the lanes that have passed to the front.
    #[inline(always)]
    fn only(self, passed: S::mask32s) -> Self {
        let Self { place, total, parts: [of_b, of_c] } = self;
        let parts = [of_b.compress(passed), of_c.compress(passed)];
        Self { place: place.compress(passed), total: total.compress(passed), parts }
    }

    #[inline(always)]
    fn store(self, queue: &mut Queue, count: usize) {
        let lanes = count % ROOM..count % ROOM + S::i32s::LEN;
        self.place.store_slice(&mut queue.places[lanes.clone()]);
        self.total.store_slice(&mut queue.nearness[lanes.clone()]);
        self.parts[0].store_slice(&mut queue.weights[0][lanes.clone()]);
        self.parts[1].store_slice(&mut queue.weights[1][lanes]);
    }
}
