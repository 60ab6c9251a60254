//! Draws a broad, opaque triangle in strips: as many pixels of a row as a vector holds at 16 bits each.
//!
//! The stages are those of the queue. But a strip needs no place for each pixel, and a batch is all of one triangle, so
//! most sums fit 16 bits, and what the triangle lacks is skipped. That repays the lanes that are idle at its edges.

mod mixer;
mod sampler;
mod shade;

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use glam::IVec2;

use self::shade::Shader;
use super::Run;
use super::rows::{Span, Spans};
use super::scan::{DepthTest, along};
use super::weights::{clamped, have_strayed, negated_weights};
use crate::video::color::ONE;
use crate::video::light::DITHER;
use crate::video::raster::canvas::STRIDE;
use crate::video::setup::twice_area;
use crate::video::triangle::{Plane, Planes, SUBPIXEL_BITS, Triangle};

/// The most pixels in a strip, on any processor.
pub const WIDEST: usize = 32;

/// Each stage takes this many at a time. One loop for all would be longer than a processor can look ahead.
const BATCH: usize = 32;

/// Each row of the dither, repeated so that a strip can start anywhere in it.
static DITHER_ROWS: [[u16; WIDEST + 4]; 4] = {
    let (mut rows, mut index) = ([[0; WIDEST + 4]; 4], 0);
    while index < 4 * (WIDEST + 4) {
        rows[index % 4][index / 4] = DITHER[index % 4][index / 4 % 4];
        index += 1;
    }
    rows
};

/// From `STRIDE - length` on, it has all bits for each pixel that is past a span of that length.
static OUTSIDE: [i32; STRIDE + WIDEST] = {
    let mut outside = [0; STRIDE + WIDEST];
    outside.split_at_mut(STRIDE).1.copy_from_slice(&[-1; WIDEST]);
    outside
};

/// Some of its pixels have passed the depth test.
#[derive(Clone, Copy)]
struct Strip<S: Simd> {
    /// All bits for each of those.
    passed: S::i16s,
    /// Of the second and third vertices, negated.
    weights: [S::i16s; 2],
    /// What is added before light is rounded down.
    dither: S::u16s,
    /// Into the canvas.
    offset: usize,
}

type Batch<S> = ArrayVec<Strip<S>, BATCH>;

/// Whether a triangle's rows are long enough for strips: one strip, on average.
#[inline(always)]
pub fn is_broad<S: Simd>(triangle: &Triangle) -> bool {
    let [a, b, c] = &triangle.vertices;
    let pixels = twice_area([a.at, b.at, c.at]) >> (2 * SUBPIXEL_BITS + 1);
    pixels >= i64::from(triangle.pixels().height()) * S::u16s::LEN as i64
}

/// An opaque triangle that can be drawn in strips.
pub struct Striper<'a> {
    shader: Shader<'a>,
    /// The total, and its two parts.
    planes: [Plane; 3],
    test: DepthTest,
    dithers: bool,
}

impl<'a> Striper<'a> {
    /// `None` if it needs what only the queue can do.
    pub fn new(run: &'a Run, triangle: &'a Triangle, planes: &Planes, test: DepthTest) -> Option<Self> {
        let Planes { total, parts: [of_b, of_c], .. } = *planes;
        Some(Self {
            shader: Shader::new(run, triangle)?,
            planes: [total, of_b, of_c],
            test,
            dithers: run.shading.dithers,
        })
    }

    #[inline(never)]
    pub fn draw<S: Simd>(&self, simd: S, spans: Spans, screen: &mut [u16], depths: &mut [i32]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut batch, mut level) = (Batch::new(), 0);
                for Span { y, mut columns, level: wanted } in spans {
                    // A piece fits the batch, so its loop holds no call and keeps its vectors in registers.
                    while !columns.is_empty() {
                        let piece = columns.start..columns.end.min(columns.start + (BATCH * S::u16s::LEN) as i32);
                        columns.start = piece.end;
                        let fits = piece.len() <= batch.remaining_capacity() * S::u16s::LEN;
                        if !fits || (wanted != level && !batch.is_empty()) {
                            self.shader.shade(simd, &mut batch, level, screen);
                        }
                        level = wanted;
                        self.scan(simd, (y, piece), &mut batch, depths);
                    }
                }
                if !batch.is_empty() {
                    self.shader.shade(simd, &mut batch, level, screen);
                }
            },
        );
    }

    /// Adds the strips that show in some columns of a row. The batch has room for them all.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, (y, columns): (i32, Range<i32>), batch: &mut Batch<S>, depths: &mut [i32]) {
        let [total, of_b, of_c] = self.planes;
        // Planes are straight, so what has not strayed at either end has not strayed between.
        let strays_at = |x: i32| have_strayed([total.at(x, y), of_b.at(x, y), of_c.at(x, y)]);
        let strays = strays_at(columns.start) | strays_at(columns.end - 1);
        // The browser's module is built for size, and its compiler would leave these tests inside the loop.
        if self.test.is_usual() && !strays {
            self.scan_with(simd, self.test.as_usual(), false, (y, columns), batch, depths);
        } else {
            self.scan_with(simd, self.test, strays, (y, columns), batch, depths);
        }
    }

    #[inline(always)]
    fn scan_with<S: Simd>(
        &self,
        simd: S,
        test: DepthTest,
        strays: bool,
        (y, columns): (i32, Range<i32>),
        batch: &mut Batch<S>,
        depths: &mut [i32],
    ) {
        let [total, of_b, of_c] = self.planes;
        let start = IVec2::new(columns.start, y);
        let dither = match self.dithers {
            true => S::u16s::from_slice(simd, &DITHER_ROWS[y as usize % 4][start.x as usize % 4..][..S::u16s::LEN]),
            false => S::u16s::splat(simd, ONE / 2),
        };

        let step = |plane: Plane| plane.across.wrapping_mul(S::i32s::LEN as i32);
        let steps = [step(total), step(of_b), step(of_c)];
        let mut values = [along(simd, total, start), along(simd, of_b, start), along(simd, of_c, start)];
        let mut offset = usize::from(y as u16) * STRIDE + usize::from(start.x as u16);
        let length = columns.len().next_multiple_of(S::u16s::LEN);
        let depths = depths[offset..][..length].chunks_exact_mut(S::u16s::LEN);
        let outside = OUTSIDE[STRIDE - columns.len()..][..length].chunks_exact(S::u16s::LEN);
        for (depths, outside) in depths.zip(outside) {
            let (mut low, mut high) = (values, stepped::<S>(values, steps));
            values = stepped::<S>(high, steps);
            if strays {
                std::hint::cold_path();
                (low, high) = (clamped::<S>(low), clamped::<S>(high));
            }
            let (first, second) = outside.split_at(S::i32s::LEN);
            let outside = [S::i32s::from_slice(simd, first), S::i32s::from_slice(simd, second)];
            let passed = test.pass_strip::<S>([low[0], high[0]], outside, depths);
            if passed.simd_lt(0).any_true() {
                let ([low_b, low_c], [high_b, high_c]) = (negated_weights::<S>(low), negated_weights::<S>(high));
                let weights = [low_b.saturating_narrow(high_b), low_c.saturating_narrow(high_c)];
                assert!(batch.try_push(Strip { passed, weights, dither, offset }).is_ok(), "there is room for a piece");
            }
            offset += S::u16s::LEN;
        }
    }
}

#[inline(always)]
fn stepped<S: Simd>([total, of_b, of_c]: [S::i32s; 3], steps: [i32; 3]) -> [S::i32s; 3] {
    [total + steps[0], of_b + steps[1], of_c + steps[2]]
}
