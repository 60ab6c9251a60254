//! Text. Glyphs are narrow, so a vector holds eight pixels from each of two rows.

use fearless_simd::{prelude::*, u16x16};
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, lanes_between, load_block, store_block};
use super::ink::{Ink, lane_mask, load, over, scaled};
use crate::video::color::ONE;
use crate::video::command::{Bounds, GlyphId};
use crate::video::{Color, Font, Paint};

const COLUMN: usize = 8;

/// The cache starts again after a frame that leaves it with this much, or this many glyphs.
const CACHE_BYTES: usize = 2 << 20;
const CACHE_GLYPHS: usize = 8192;

const RECENT: usize = 512;

/// A glyph's coverage in columns of eight pixels, one column after another. Each ends in a clear row.
#[derive(Clone, Copy)]
pub struct Bitmap<'a> {
    rows: &'a [[u16; COLUMN]],
    width: usize,
    height: usize,
}

/// A font's id, and the rest of a [`GlyphId`].
type Key = (u64, u64);

#[derive(Clone, Copy, Default)]
struct Place {
    first_row: u32,
    size: [u16; 2],
}

/// Keyed by glyph and not by string, so text that keeps changing adds nothing to it.
pub struct GlyphCache {
    rows: Vec<[u16; COLUMN]>,
    places: FxHashMap<Key, Place>,
    /// Some of `places`, by the glyph's index, since a hash table takes as long as drawing a small glyph does.
    recent: Box<[(Key, Place); RECENT]>,
}

impl GlyphCache {
    pub fn new() -> Self {
        Self { rows: Vec::new(), places: FxHashMap::default(), recent: Box::new([Default::default(); RECENT]) }
    }

    /// Nothing is dropped within a frame, since the display list has paid for making each of its glyphs only once.
    pub fn begin_frame(&mut self) {
        if self.bytes() >= CACHE_BYTES || self.places.len() >= CACHE_GLYPHS {
            *self = Self::new();
        }
    }

    #[inline(always)]
    pub fn get(&mut self, font: &Font, glyph: GlyphId) -> Bitmap<'_> {
        let key = (font.id(), glyph.packed());
        let slot = (usize::from(glyph.index) + usize::from(glyph.outline) * RECENT / 2) % RECENT;
        if self.recent[slot].0 != key {
            self.recent[slot] = (key, self.find(key, font, glyph));
        }
        let Place { first_row, size: [width, height] } = self.recent[slot].1;
        Bitmap { rows: &self.rows[first_row as usize..], width: width.into(), height: height.into() }
    }

    #[cold]
    fn find(&mut self, key: Key, font: &Font, glyph: GlyphId) -> Place {
        if let Some(&place) = self.places.get(&key) {
            return place;
        }
        let coverage = font.coverage(glyph.index, glyph.size, glyph.outline);
        let place = Place { first_row: self.rows.len() as u32, size: coverage.size.as_u16vec2().into() };
        for left in (0..coverage.size.x).step_by(COLUMN) {
            let row = |y| std::array::from_fn(|lane| coverage.at(IVec2::new(left + lane as i32, y)).into());
            self.rows.extend((0..=coverage.size.y).map(row));
        }
        self.places.insert(key, place);
        place
    }

    fn bytes(&self) -> usize {
        size_of_val(self.rows.as_slice())
    }
}

#[inline(always)]
pub fn draw<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    bounds: Bounds,
    bitmap: Bitmap,
    offset: [u16; 2],
    color: Color,
    paint: Paint,
) {
    if paint == Paint::PLAIN {
        let [red, green, blue] = color.channels();
        let one = u16x16::splat(simd, ONE);
        each_block(
            simd,
            canvas,
            bounds,
            bitmap,
            offset,
            #[inline(always)]
            |coverage, old| over(scaled([red, green, blue], coverage), one - coverage, old),
        );
    } else {
        let ink = Ink::solid(simd, color, paint);
        each_block(
            simd,
            canvas,
            bounds,
            bitmap,
            offset,
            #[inline(always)]
            |coverage, old| ink.times(coverage).blended(old, paint.blend),
        );
    }
}

/// `shade` makes new pixels from coverage and old pixels.
#[inline(always)]
fn each_block<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    bounds: Bounds,
    bitmap: Bitmap,
    offset: [u16; 2],
    shade: impl Fn(u16x16<S>, u16x16<S>) -> u16x16<S>,
) {
    let ([u, v], area, pairs) = (offset.map(usize::from), bounds.rect(), bounds.height().div_ceil(2));
    // The bitmap is clear to the right of the glyph and below it, so only the clip needs a mask.
    let is_whole = bounds.width() == bitmap.width && bounds.height() == bitmap.height;
    for column in u / COLUMN..(u + bounds.width()).div_ceil(COLUMN) {
        let x = area.left + (column * COLUMN) as i32 - u as i32;
        let coverage = bitmap.rows[column * (bitmap.height + 1) + v..][..2 * pairs].as_flattened().as_chunks().0;
        let blocks = canvas.row_pairs(x, bounds.top.into()).iter_mut().zip(coverage);
        if is_whole {
            for (pixels, coverage) in blocks {
                store_block(pixels, shade(load(simd, coverage), load_block(simd, pixels)));
            }
            continue;
        }
        let lanes = lanes_between(x, area.left, area.right) & 0xff;
        for (pair, (pixels, coverage)) in blocks.enumerate() {
            let lanes = if 2 * pair + 1 < bounds.height() { lanes << 8 | lanes } else { lanes };
            let coverage = load(simd, coverage) & lane_mask(simd, lanes).to_vector().cast_unsigned();
            store_block(pixels, shade(coverage, load_block(simd, pixels)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_stays_bounded() {
        let mut cache = GlyphCache::new();
        let mut most = 0;
        for (size, index) in (100..160).flat_map(|size| (30..60).map(move |index| (size, index))) {
            cache.begin_frame();
            cache.get(Font::builtin(), GlyphId { font: 0, index, size, outline: 0 });
            most = most.max(cache.bytes());
        }
        assert!((CACHE_BYTES..CACHE_BYTES + 2 * 160 * 160).contains(&most), "it grew to {most} bytes");
    }
}
