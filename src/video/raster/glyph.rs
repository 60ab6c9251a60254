//! Text. Glyphs are narrow, so a vector holds eight pixels from each of two rows.

use fearless_simd::{prelude::*, u8x16, u16x8, u16x16};
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, STRIDE, lanes_between};
use super::ink::{Ink, lane_mask};
use crate::video::command::{Bounds, GlyphId};
use crate::video::{Color, Font, Paint};

const COLUMN: usize = 8;

/// The cache starts again when it holds this much, or this many glyphs.
const CACHE_BYTES: usize = 1 << 20;
const CACHE_GLYPHS: usize = 8192;

/// A glyph's coverage in columns of eight pixels, one column after another.
#[derive(Clone, Copy)]
pub struct Bitmap<'a> {
    rows: &'a [[u8; COLUMN]],
    height: usize,
}

/// Keyed by glyph and not by string, so text that keeps changing adds nothing to it.
#[derive(Default)]
pub struct GlyphCache {
    rows: Vec<[u8; COLUMN]>,
    /// The first row, and the height.
    places: FxHashMap<u64, (u32, u32)>,
    fonts: Vec<u64>,
}

impl GlyphCache {
    #[inline(always)]
    pub fn get(&mut self, font: &Font, glyph: GlyphId) -> Bitmap<'_> {
        let known = self.fonts.iter().position(|&id| id == font.id());
        let place = known.and_then(|font| self.places.get(&key(font, glyph)).copied());
        let (start, height) = place.unwrap_or_else(|| self.insert(font, glyph));
        Bitmap { rows: &self.rows[start as usize..], height: height as usize }
    }

    #[cold]
    fn insert(&mut self, font: &Font, glyph: GlyphId) -> (u32, u32) {
        if self.rows.len() * COLUMN >= CACHE_BYTES || self.places.len() >= CACHE_GLYPHS {
            self.rows.clear();
            self.places.clear();
            self.fonts.clear();
        }
        let coverage = font.coverage(glyph.index, glyph.size, glyph.outline);
        let place = (self.rows.len() as u32, coverage.size.y as u32);
        for left in (0..coverage.size.x).step_by(COLUMN) {
            let row = |y| std::array::from_fn(|lane| coverage.at(IVec2::new(left + lane as i32, y)));
            self.rows.extend((0..coverage.size.y).map(row));
        }
        // The last pair of rows may have only one.
        self.rows.push([0; COLUMN]);
        let font = self.fonts.iter().position(|&id| id == font.id()).unwrap_or_else(|| {
            self.fonts.push(font.id());
            self.fonts.len() - 1
        });
        self.places.insert(key(font, glyph), place);
        place
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.rows.len() * COLUMN
    }
}

#[inline(always)]
fn key(font: usize, glyph: GlyphId) -> u64 {
    (font as u64) << 40 | u64::from(glyph.outline) << 32 | u64::from(glyph.size) << 16 | u64::from(glyph.index)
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
    let ([u, v], area, ink) = (offset.map(usize::from), bounds.rect(), Ink::solid(simd, color, paint));
    let pairs = bounds.height().div_ceil(2);
    for column in u / COLUMN..(u + bounds.width()).div_ceil(COLUMN) {
        let x = area.left + (column * COLUMN) as i32 - u as i32;
        let lanes = lanes_between(x, area.left, area.right) & 0xff;
        let both_rows = lane_mask(simd, lanes << 8 | lanes).to_vector().cast_unsigned();
        let last_rows = both_rows & lane_mask(simd, u16::MAX >> (bounds.height() % 2 * 8)).to_vector().cast_unsigned();
        let coverage = bitmap.rows[column * bitmap.height + v..][..2 * pairs].as_flattened().as_chunks().0;
        let screen = canvas.from(x, bounds.top.into()).as_chunks_mut::<{ 2 * STRIDE }>().0;
        for (pair, (pixels, coverage)) in screen.iter_mut().zip(coverage).enumerate() {
            let (upper, lower) = u8x16::load_array_ref(simd, coverage).widen();
            let coverage: u16x16<S> = upper.combine(lower) & if pair + 1 == pairs { last_rows } else { both_rows };
            let (upper, lower) = pixels.split_at_mut(STRIDE);
            let (upper, lower) = (&mut upper[..COLUMN], &mut lower[..COLUMN]);
            let old = u16x8::from_slice(simd, upper).combine(u16x8::from_slice(simd, lower));
            let new = ink.times(coverage).blended(old, paint.blend).split();
            new.0.store_slice(upper);
            new.1.store_slice(lower);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_stays_bounded() {
        let mut cache = GlyphCache::default();
        let mut most = 0;
        for (size, index) in (100..160).flat_map(|size| (30..60).map(move |index| (size, index))) {
            cache.get(Font::builtin(), GlyphId { font: 0, index, size, outline: 0 });
            most = most.max(cache.bytes());
        }
        assert!((CACHE_BYTES..CACHE_BYTES + 160 * 160).contains(&most), "it grew to {most} bytes");
    }
}
