//! Turned and scaled sprites.

use fearless_simd::{i32x8, prelude::*, u16x16, u32x8};
use glam::{DVec2, IVec2};

use super::canvas::{Canvas, LANES, lanes_between};
use super::cover::Cover;
use super::forms::{Opacity, Texels};
use super::ink::{Ink, lane_mask, load};
use crate::video::Paint;
use crate::video::command::Bounds;
use crate::video::warp::{FRACTION_BITS, Warp};

/// With a `cover`, the sprite must be opaque or keyed, and is drawn wherever nothing has been drawn yet.
#[inline(always)]
pub fn draw<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    mut cover: Option<&mut Cover>,
    bounds: Bounds,
    warp: &Warp,
    texels: &Texels,
    paint: Paint,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (area, spans, sampler) = (bounds.rect(), Spans::new(warp), Sampler::new(simd, warp, texels));
            let copies = paint == Paint::PLAIN && texels.opacity != Opacity::Translucent;
            for row in 0..area.height() {
                let (y, (start, end)) = ((area.top + row) as usize, spans.of_row(row, area.width()));
                let (left, right) = (area.left + start, area.left + end);
                let mut x = left & !(LANES as i32 - 1);
                while x < right && left < right {
                    let covered = cover.as_mut().map_or(0, |cover| *cover.word(x, y));
                    let wanted = lanes_between(x, left, right) & !covered;
                    if wanted != 0 {
                        let position = warp.position(IVec2::new(x - area.left, row)).as_ivec2();
                        let (colors, alpha) = sampler.sample(position);
                        let (drawn, pixels) = (alpha.simd_ne(0) & lane_mask(simd, wanted), canvas.vector(x, y));
                        let old = load(simd, pixels);
                        let new = match copies {
                            true => colors,
                            false => Ink::new(colors, alpha).painted(paint).blended(old, paint.blend),
                        };
                        drawn.select(new, old).store_array(pixels);
                        if let Some(cover) = &mut cover {
                            *cover.word(x, y) |= drawn.to_bitmask() as u16;
                        }
                    }
                    x += LANES as i32;
                }
            }
        },
    );
}

/// Where each row enters and leaves the window, with a little to spare. The sampler then decides exactly, so the
/// rounding of these floats never shows.
struct Spans {
    /// For the bounds on u and on v, in pixels along row 0.
    enter: DVec2,
    leave: DVec2,
    /// How both move from one row to the next.
    drift: DVec2,
}

impl Spans {
    fn new(warp: &Warp) -> Self {
        let (origin, one) = (warp.origin.as_dvec2(), f64::from(1 << FRACTION_BITS));
        let [near, _, far, _] = warp.window.corners().map(|corner| corner * one - 0.5 - origin);
        // A coordinate that is the same all along a row is treated as changing by next to nothing.
        let across = DVec2::select(warp.across.cmpeq(IVec2::ZERO), DVec2::splat(1e-4), warp.across.as_dvec2());
        let (near, far) = (near / across, far / across);
        Self { enter: near.min(far) + 0.9, leave: near.max(far) + 1.1, drift: -warp.down.as_dvec2() / across }
    }

    #[inline(always)]
    fn of_row(&self, row: i32, width: i32) -> (i32, i32) {
        let drift = self.drift * f64::from(row);
        let within = |x: f64| (x as i32).clamp(0, width);
        (within((self.enter + drift).max_element()), within((self.leave + drift).min_element()))
    }
}

struct Sampler<'a, S: Simd> {
    simd: S,
    texels: &'a Texels,
    warp: &'a Warp,
    /// What the first eight lanes add to u and to v.
    steps: [i32x8<S>; 2],
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    fn new(simd: S, warp: &'a Warp, texels: &'a Texels) -> Self {
        let lanes = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        Self { simd, texels, warp, steps: [lanes * warp.across.x, lanes * warp.across.y] }
    }

    /// Premultiplied colours and alphas of 16 pixels. Positions wrap, but only in lanes far outside the span.
    #[inline(always)]
    fn sample(&self, position: IVec2) -> (u16x16<S>, u16x16<S>) {
        let first = self.half(position);
        let second = self.half(position.wrapping_add(self.warp.across.wrapping_mul(IVec2::splat(8))));
        (first.narrow(second), (first >> 16).relaxed_narrow(second >> 16))
    }

    #[inline(always)]
    fn half(&self, position: IVec2) -> u32x8<S> {
        let window = self.warp.window;
        let u = (self.steps[0] + position.x) >> FRACTION_BITS;
        let v = (self.steps[1] + position.y) >> FRACTION_BITS;
        let inside =
            u.simd_gt(window.left - 1) & u.simd_lt(window.right) & v.simd_gt(window.top - 1) & v.simd_lt(window.bottom);
        let indices = (v * self.texels.width as i32 + u + 1) & inside.to_vector();
        gather(self.simd, &self.texels.words, indices.cast_unsigned())
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, words: &[u32], indices: u32x8<S>) -> u32x8<S> {
    let [a, b, c, d, e, f, g, h] = indices.to_array();
    let at = |index: u32| words[index as usize];
    u32x8::load_array(simd, [at(a), at(b), at(c), at(d), at(e), at(f), at(g), at(h)])
}
