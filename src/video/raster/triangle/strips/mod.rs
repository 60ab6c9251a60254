//! Draws a broad, opaque triangle in strips: as many pixels of a row as a vector holds at 16 bits each.
//!
//! The stages are those of the queue. But a strip needs no place for each pixel, and a batch is all of one triangle, so
//! most sums fit 16 bits, and what the triangle lacks is skipped. That repays the lanes that are idle at its edges.

mod mixer;
mod sampler;
mod shade;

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
                for span in spans {
                    if span.level != level && !batch.is_empty() {
                        self.shader.shade(simd, &mut batch, level, screen);
                    }
                    level = span.level;
                    self.scan(simd, span, &mut batch, screen, depths);
                }
                if !batch.is_empty() {
                    self.shader.shade(simd, &mut batch, level, screen);
                }
            },
        );
    }

    /// Adds the strips of a span that show, and shades the batch whenever it is full.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, span: Span, batch: &mut Batch<S>, screen: &mut [u16], depths: &mut [i32]) {
        let (Span { y, columns, level }, [total, of_b, of_c], test) = (span, self.planes, self.test);
        // Planes are straight, so what has not strayed at either end has not strayed between.
        let strays_at = |x: i32| have_strayed([total.at(x, y), of_b.at(x, y), of_c.at(x, y)]);
        let strays = strays_at(columns.start) | strays_at(columns.end - 1);
        let start = IVec2::new(columns.start, y);
        let dither = match self.dithers {
            true => S::u16s::from_slice(simd, &DITHER_ROWS[y as usize % 4][start.x as usize % 4..][..S::u16s::LEN]),
            false => S::u16s::splat(simd, ONE / 2),
        };

        let step = |plane: Plane| plane.across.wrapping_mul(S::i32s::LEN as i32);
        let steps = [step(total), step(of_b), step(of_c)];
        let mut values = [along(simd, total, start), along(simd, of_b, start), along(simd, of_c, start)];
        let mut offset = usize::from(y as u16) * STRIDE + usize::from(start.x as u16);
        let end = offset + columns.len();
        while offset < end {
            let (mut low, mut high) = (values, stepped::<S>(values, steps));
            values = stepped::<S>(high, steps);
            if strays {
                std::hint::cold_path();
                (low, high) = (clamped::<S>(low), clamped::<S>(high));
            }
            let passed = test.pass_strip::<S>([low[0], high[0]], depths, offset..end);
            if passed.simd_lt(0).any_true() {
                let ([low_b, low_c], [high_b, high_c]) = (negated_weights::<S>(low), negated_weights::<S>(high));
                let weights = [low_b.saturating_narrow(high_b), low_c.saturating_narrow(high_c)];
                batch.push(Strip { passed, weights, dither, offset });
                if batch.is_full() {
                    self.shader.shade(simd, batch, level, screen);
                }
            }
            offset += S::u16s::LEN;
        }
    }
}

#[inline(always)]
fn stepped<S: Simd>([total, of_b, of_c]: [S::i32s; 3], steps: [i32; 3]) -> [S::i32s; 3] {
    [total + steps[0], of_b + steps[1], of_c + steps[2]]
}
