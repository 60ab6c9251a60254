//! Turned and scaled sprites, drawn in columns one vector wide, so that going down a row is two additions.

use std::ops::Range;

use fearless_simd::{mask16x16, prelude::*, u16x16};
use glam::IVec2;

use super::canvas::{Canvas, LANES, vectors_across, where_positive};
use super::cover::Cover;
use super::forms::{Opacity, Texels};
use super::ink::{Ink, lane_mask, load};
use super::wide::{Wide, gather, highs, lane_numbers, lows, widened};
use crate::video::Paint;
use crate::video::affine::{AffineMap, FRACTION_BITS};
use crate::video::command::Bounds;

#[inline(always)]
pub fn draw<S: Simd>(simd: S, canvas: &mut Canvas, bounds: Bounds, map: &AffineMap, texels: &Texels, paint: Paint) {
    simd.vectorize(
        #[inline(always)]
        || {
            let copies = paint == Paint::PLAIN && texels.opacity != Opacity::Translucent;
            for (x, lanes) in vectors_across(bounds, 0) {
                let mut column = Column::new(simd, bounds, map, texels, x);
                let (inside, rows) = (lane_mask(simd, lanes), column.rows.clone());
                for pixels in canvas.column(x, usize::from(bounds.top) + rows.start as usize).take(rows.len()) {
                    let ((colors, alpha), old) = (column.sample(), load(simd, pixels));
                    let new =
                        if copies { colors } else { Ink::new(colors, alpha).painted(paint).blended(old, paint.blend) };
                    (alpha.simd_eq(0) | !(column.in_window() & inside)).select(old, new).store_array(pixels);
                    column.descend(1);
                }
            }
        },
    );
}

/// Draws an opaque or keyed sprite wherever nothing has been drawn yet.
#[inline(always)]
pub fn draw_uncovered<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    cover: &mut Cover,
    bounds: Bounds,
    map: &AffineMap,
    texels: &Texels,
    paint: Paint,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (x, lanes) in vectors_across(bounds, usize::from(bounds.left) % LANES) {
                let mut column = Column::new(simd, bounds, map, texels, x);
                let (top, height) = (usize::from(bounds.top) + column.rows.start as usize, column.rows.len());
                // Which rows have anything to draw is worked out first, so that no branch depends on it.
                let mut latest = 0;
                for band in (0..height).step_by(LANES) {
                    let mut open = cover.open_rows(simd, x, top + band, lanes, height - band);
                    while open != 0 {
                        let row = band + open.trailing_zeros() as usize;
                        open &= open - 1;
                        column.descend((row - std::mem::replace(&mut latest, row)) as i32);
                        let (word, (mut colors, alpha)) = (cover.word(x, top + row), column.sample());
                        if paint != Paint::PLAIN {
                            colors = Ink::new(colors, alpha).painted(paint).color();
                        }
                        let drawn = !alpha.simd_eq(0) & column.in_window() & lane_mask(simd, lanes & !*word);
                        let pixels = canvas.vector(x, top + row);
                        drawn.select(colors, load(simd, pixels)).store_array(pixels);
                        *word |= drawn.to_bitmask() as u16;
                    }
                }
            }
        },
    );
}

struct Column<'a, S: Simd> {
    /// The rows of the bounds on which some lane may be in the window.
    rows: Range<i32>,
    /// On the present row, from the window's top left. They cannot wrap into it, as steps are limited.
    u: Wide<S>,
    v: Wide<S>,
    down: IVec2,
    window_size: IVec2,
    /// From the window's top left on.
    words: &'a [u32],
    width: i32,
}

impl<'a, S: Simd> Column<'a, S> {
    /// Starts on the first of its rows.
    #[inline(always)]
    fn new(simd: S, bounds: Bounds, map: &AffineMap, texels: &'a Texels, x: i32) -> Self {
        let (corner, window_size) = (map.window.origin(), map.window.size());
        let top = map.position(IVec2::new(x - i32::from(bounds.left), 0)) - (corner << FRACTION_BITS).as_i64vec2();
        let mut rows = 0..bounds.height() as i32;
        for axis in 0..2 {
            let (spread, down) = (i64::from(map.across[axis]) * (LANES as i64 - 1), i64::from(map.down[axis]));
            let last = (i64::from(window_size[axis]) << FRACTION_BITS) - 1;
            rows = where_positive(rows, top[axis] + spread.max(0), down);
            rows = where_positive(rows, last - top[axis] - spread.min(0), -down);
        }
        let (start, lanes) =
            ((top + map.down.as_i64vec2() * i64::from(rows.start)).as_ivec2(), widened(lane_numbers(simd)));
        Self {
            rows,
            u: lanes * map.across.x + start.x,
            v: lanes * map.across.y + start.y,
            down: map.down,
            window_size,
            words: &texels.words[(corner.y * texels.size.x + corner.x) as usize..],
            width: texels.size.x,
        }
    }

    #[inline(always)]
    fn descend(&mut self, rows: i32) {
        self.u += self.down.x.wrapping_mul(rows);
        self.v += self.down.y.wrapping_mul(rows);
    }

    #[inline(always)]
    fn in_window(&self) -> mask16x16<S> {
        highs(self.u).simd_le(self.window_size.x as u16 - 1) & highs(self.v).simd_le(self.window_size.y as u16 - 1)
    }

    /// Premultiplied colours and alphas. They mean nothing outside the window.
    #[inline(always)]
    fn sample(&self) -> (u16x16<S>, u16x16<S>) {
        let words = gather(self.words, (self.v >> FRACTION_BITS) * self.width + (self.u >> FRACTION_BITS));
        (lows(words), highs(words))
    }
}
