//! A font that is pictures of letters.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use crate::video::{Image, Rect, Rgba, Texture, to_pixel};

/// Glyph 0 is the one for a missing character, as in any font.
#[derive(Debug)]
pub struct Bitmaps {
    /// A frame for each glyph.
    pub image: Arc<Image>,
    pub glyphs: Vec<Glyph>,
    /// The pixels to add between two glyphs.
    pub kerning: BTreeMap<[u16; 2], i16>,
    /// The size at which it is drawn as it is.
    pub size: u16,
    pub ascent: i16,
    pub line_height: i16,
}

/// All but the first are in order of character.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub character: char,
    /// From the pen, at the top of the line, to the picture.
    pub offset: [i16; 2],
    pub advance: i16,
}

impl Bitmaps {
    /// Of a glyph, at its own size.
    pub const LONGEST_SIDE: i32 = 512;

    /// It makes the glyph for missing characters, which is a box. `None` if there are too many.
    pub fn new(mut letters: Vec<(Glyph, Texture)>, size: u16, ascent: i16, line_height: i16) -> Option<Self> {
        letters.sort_by_key(|(glyph, _)| glyph.character);
        letters.dedup_by_key(|(glyph, _)| glyph.character);
        let frame = Rect::new(0, 0, (i32::from(ascent) / 2).clamp(3, 64), i32::from(ascent).clamp(3, 128));
        let pixel = |at: IVec2| -> Rgba { [255, 255, 255, if frame.grown(-1).contains(at) { 0 } else { 255 }] };
        let pixels: Vec<Rgba> = frame.points().map(pixel).collect();
        let missing = Glyph { character: '\0', offset: [0; 2], advance: frame.width() as i16 + 1 };
        letters.insert(0, (missing, Texture::encode(frame.width() as u32, frame.height() as u32, &pixels)));
        let (glyphs, frames) = letters.into_iter().unzip();
        let image = Arc::new(Image::from_frames(frames));
        Some(Self { image, glyphs, kerning: BTreeMap::new(), size, ascent, line_height }).filter(Self::is_valid)
    }

    pub fn is_valid(&self) -> bool {
        (1..=usize::from(u16::MAX)).contains(&self.glyphs.len())
            && self.glyphs.len() == self.image.frames.len()
            && self.size > 0
            && self.image.frames.iter().all(|frame| frame.size().max_element() <= Self::LONGEST_SIDE)
    }

    /// The font "small".
    pub(super) fn small() -> Self {
        let mut letters = Vec::new();
        for block in include_str!("small.txt").split("\n\n").skip(1) {
            let mut rows = block.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
            let (names, rows): (Vec<&str>, Vec<_>) = (rows.next().unwrap_or_default(), rows.collect());
            for (column, character) in names.iter().filter_map(|name| name.chars().next()).enumerate() {
                let dots = rows.iter().flat_map(|row| row[column].bytes());
                let pixels: Vec<Rgba> = dots.map(|dot| [255, 255, 255, if dot == b'#' { 255 } else { 0 }]).collect();
                let width = rows[0][column].len();
                let texture = Texture::encode(width as u32, rows.len() as u32, &pixels);
                letters.push((Glyph { character, offset: [0, 1], advance: width as i16 + 1 }, texture));
            }
        }
        letters.push((Glyph { character: ' ', offset: [0; 2], advance: 3 }, Texture::empty()));
        Self::new(letters, 8, 6, 8).expect("the built-in font is well formed")
    }

    pub fn glyph_for(&self, character: char) -> u16 {
        self.glyphs[1..].binary_search_by_key(&character, |glyph| glyph.character).map_or(0, |index| index as u16 + 1)
    }

    /// A length of its own, at a size.
    pub(super) fn scaled(&self, length: impl Into<f64>, size: u16) -> f64 {
        length.into() * f64::from(size) / f64::from(self.size)
    }

    /// From the pen on the baseline.
    pub(super) fn pixels(&self, glyph: u16, size: u16) -> Rect {
        let [x, y] = self.glyphs[usize::from(glyph)].offset.map(i32::from);
        let sides = self.image.frames[usize::from(glyph)].size();
        let [x, y, width, height] =
            [x, y - i32::from(self.ascent), sides.x, sides.y].map(|length| to_pixel(self.scaled(length, size) + 0.5));
        Rect::new(x, y, width, height)
    }

    /// The alpha of each of those pixels.
    pub(super) fn alphas(&self, glyph: u16, size: IVec2) -> Vec<u8> {
        let texture = &self.image.frames[usize::from(glyph)];
        let source = |at: IVec2| (2 * at + 1) * texture.size() / (2 * size);
        Rect::new(0, 0, size.x, size.y).points().map(|at| texture.texel(source(at)).alpha).collect()
    }
}
