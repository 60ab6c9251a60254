//! Rectangles, circles and lines.

use fearless_simd::{prelude::*, u16x16};

use super::canvas::{Canvas, LANES, lanes_between, vectors_across};
use super::cover::{Cover, block};
use super::ink::{Ink, lane_mask, load, update};
use crate::video::command::{Bounds, widen};
use crate::video::{Color, Paint};

/// Fills runs of pixels with one colour.
struct Brush<S: Simd> {
    simd: S,
    ink: Ink<u16x16<S>>,
    paint: Paint,
}

impl<S: Simd> Brush<S> {
    #[inline(always)]
    fn new(simd: S, color: Color, paint: Paint) -> Self {
        Self { simd, ink: Ink::solid(simd, color, paint), paint }
    }

    #[inline(always)]
    fn span(&self, canvas: &mut Canvas, mut left: i32, right: i32, y: i32) {
        if self.paint.hides() && right - left >= LANES as i32 {
            let (color, span) = (self.ink.color(), &mut canvas.from(left, y as usize)[..(right - left) as usize]);
            color.store_array(span.last_chunk_mut().expect("the span holds a vector"));
            for pixels in span.as_chunks_mut().0 {
                color.store_array(pixels);
            }
            return;
        }
        while left < right {
            let (pixels, inside) = (canvas.vector(left, y as usize), lanes_between(left, left, right));
            let old = load(self.simd, pixels);
            let new = if self.paint.hides() { self.ink.color() } else { self.ink.blended(old, self.paint.blend) };
            lane_mask(self.simd, inside).select(new, old).store_array(pixels);
            left += LANES as i32;
        }
    }
}

#[inline(always)]
pub fn fill<S: Simd>(simd: S, canvas: &mut Canvas, bounds: Bounds, color: Color, paint: Paint) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (brush, area) = (Brush::new(simd, color, paint), bounds.rect());
            for y in area.top..area.bottom {
                brush.span(canvas, area.left, area.right, y);
            }
        },
    );
}

/// Draws an opaque rectangle wherever nothing has been drawn yet.
#[inline(always)]
pub fn fill_uncovered<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    cover: &mut Cover,
    bounds: Bounds,
    color: Color,
    paint: Paint,
) {
    let color = Ink::<u16x16<S>>::solid(simd, color, paint).color();
    for y in (usize::from(bounds.top)..bounds.bottom.into()).step_by(LANES) {
        for (x, lanes) in vectors_across(bounds, 0) {
            cover.claim(
                x,
                y,
                block(simd, lanes, usize::from(bounds.bottom) - y),
                #[inline(always)]
                |row, gained| update(simd, canvas.vector(x, y + row), lane_mask(simd, gained), |_| color),
            );
        }
    }
}

#[inline(always)]
pub fn ring<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    bounds: Bounds,
    center: [i16; 2],
    [radius, hole]: [i16; 2],
    color: Color,
    paint: Paint,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (brush, area, center) = (Brush::new(simd, color, paint), bounds.rect(), widen(center));
            for y in area.top..area.bottom {
                let Some(outer) = half_width(radius.into(), y - center.y) else { continue };
                let (left, right) = ((center.x - outer).max(area.left), (center.x + outer + 1).min(area.right));
                let spans = match half_width(hole.into(), y - center.y) {
                    Some(inner) => [(left, right.min(center.x - inner)), (left.max(center.x + inner + 1), right)],
                    None => [(left, right), (0, 0)],
                };
                for (left, right) in spans {
                    brush.span(canvas, left, right, y);
                }
            }
        },
    );
}

/// How far a disc reaches to each side, `rise` rows from its centre.
fn half_width(radius: i32, rise: i32) -> Option<i32> {
    (radius * radius + radius - rise * rise).checked_isqrt().filter(|_| radius >= 0)
}

#[inline(always)]
pub fn line<S: Simd>(simd: S, canvas: &mut Canvas, bounds: Bounds, ends: [[i16; 2]; 2], color: Color, paint: Paint) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (brush, area, from) = (Brush::new(simd, color, paint), bounds.rect(), widen(ends[0]));
            let (whole, opaque) = (widen(ends[1]) - from, brush.ink.color()[0]);
            let (major, minor) = if whole.y.abs() > whole.x.abs() { (1, 0) } else { (0, 1) };
            let (mut at, length) = (area.origin(), whole[major].max(1));
            // Bresenham's error term, started at the edge of the bounds.
            let numerator = 2 * (at[major] - from[major]) * whole[minor] + length;
            let mut error = numerator.rem_euclid(2 * length);
            at[minor] = from[minor] + numerator.div_euclid(2 * length);
            for _ in 0..area.size()[major] {
                match (area.contains(at), paint.hides()) {
                    (true, true) => canvas.from(at.x, at.y as usize)[0] = opaque,
                    (true, false) => brush.span(canvas, at.x, at.x + 1, at.y),
                    (false, _) => {}
                }
                error += 2 * whole[minor];
                let step = i32::from(error >= 2 * length) - i32::from(error < 0);
                error -= step * 2 * length;
                at[minor] += step;
                at[major] += 1;
            }
        },
    );
}
