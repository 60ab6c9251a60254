//! A font's glyphs and metrics.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use glam::IVec2;
use rustc_hash::FxHasher;
use twox_hash::XxHash3_64;

use super::Bitmaps;
use super::character_map::mapped_characters;
use super::kerning::Kerning;
use crate::video::Rect;
use crate::video::color::{ONE, rescale};

/// A glyph wider or taller than this is left out. Only a damaged font has one.
const MAX_GLYPH_SIDE: usize = 2048;

pub struct Font {
    face: Face,
    /// Tells fonts apart in the glyph cache.
    id: u64,
    pub default_size: u16,
}

enum Face {
    Outlines { outlines: Box<fontdue::Font>, file: Vec<u8>, has_positioning: bool },
    Bitmaps(Bitmaps),
}

impl Font {
    pub fn new(file: Vec<u8>, default_size: u16) -> Result<Self, &'static str> {
        if ttf_parser::Face::parse(&file, 0).is_ok_and(|face| mapped_characters(&face).is_none()) {
            return Err("it maps more characters than there are");
        }
        let settings = fontdue::FontSettings { scale: 96.0, load_substitutions: false, ..Default::default() };
        let outlines = Box::new(fontdue::Font::from_bytes(file.as_slice(), settings)?);
        let has_positioning = Kerning::new(&file).is_some();
        Ok(Self {
            id: XxHash3_64::oneshot(&file),
            face: Face::Outlines { outlines, file, has_positioning },
            default_size,
        })
    }

    pub fn of_bitmaps(bitmaps: Bitmaps, default_size: u16) -> Self {
        let mut hasher = FxHasher::default();
        bitmaps.size.hash(&mut hasher);
        for frame in bitmaps.image.frames.iter() {
            (frame.size(), frame.format(), frame.data()).hash(&mut hasher);
        }
        Self { id: hasher.finish(), face: Face::Bitmaps(bitmaps), default_size }
    }

    /// For small screens: ASCII on lines of 8 pixels.
    pub fn small() -> &'static Arc<Self> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| Arc::new(Font::of_bitmaps(Bitmaps::small(), 8)));
        &FONT
    }

    /// A pixel font for Latin-1, crisp at every multiple of 16.
    pub fn builtin() -> &'static Arc<Self> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
            let file = include_bytes!(concat!(env!("OUT_DIR"), "/builtin.ttf"));
            Arc::new(Font::new(file.to_vec(), 16).expect("the built-in font is well formed"))
        });
        &FONT
    }

    /// The built-in font's Latin Extended-A, Greek and Cyrillic.
    /// They are kept apart since edition 1 does not have them.
    pub(super) fn supplement() -> &'static Arc<Self> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
            let file = include_bytes!(concat!(env!("OUT_DIR"), "/supplement.ttf"));
            Arc::new(Font::new(file.to_vec(), 16).expect("the built-in font is well formed"))
        });
        &FONT
    }

    pub fn id(&self) -> u64 {
        self.id
    }

    /// Empty if it is bitmaps.
    pub fn file(&self) -> &[u8] {
        if let Face::Outlines { file, .. } = &self.face { file } else { &[] }
    }

    pub fn bitmaps(&self) -> Option<&Bitmaps> {
        if let Face::Bitmaps(bitmaps) = &self.face { Some(bitmaps) } else { None }
    }

    pub fn video_bytes(&self) -> usize {
        self.bitmaps().map_or(0, |bitmaps| bitmaps.image.video_bytes())
    }

    pub(super) fn glyph_for(&self, character: char) -> u16 {
        match &self.face {
            Face::Outlines { outlines, .. } => Some(outlines.lookup_glyph_index(character))
                .filter(|&glyph| glyph < outlines.glyph_count())
                .unwrap_or(0),
            Face::Bitmaps(bitmaps) => bitmaps.glyph_for(character),
        }
    }

    /// The distance from the top of a line to its baseline, and to the top of the next.
    pub(super) fn line_metrics(&self, size: u16) -> (i32, i32) {
        let lengths = match &self.face {
            Face::Outlines { outlines, .. } => outlines
                .horizontal_line_metrics(size.into())
                .map_or([size.into(); 2], |line| [line.ascent, line.new_line_size]),
            Face::Bitmaps(bitmaps) => {
                [bitmaps.ascent, bitmaps.line_height].map(|length| bitmaps.scaled(length, size) as f32)
            }
        };
        lengths.map(|length| length.clamp(0.0, MAX_GLYPH_SIDE as f32).round() as i32).into()
    }

    /// A glyph's pixels from the pen on the baseline, and how far it moves the pen.
    pub(super) fn glyph_metrics(&self, glyph: u16, size: u16) -> (Rect, f32) {
        let (pixels, advance) = match &self.face {
            Face::Outlines { outlines, .. } => {
                let metrics = outlines.metrics_indexed(glyph, size.into());
                if metrics.width.max(metrics.height) > MAX_GLYPH_SIDE {
                    return (Rect::default(), metrics.advance_width);
                }
                let (width, height) = (metrics.width as i32, metrics.height as i32);
                (Rect::new(metrics.xmin, -height.saturating_add(metrics.ymin), width, height), metrics.advance_width)
            }
            Face::Bitmaps(bitmaps) => {
                (bitmaps.pixels(glyph, size), bitmaps.scaled(bitmaps.glyphs[usize::from(glyph)].advance, size) as f32)
            }
        };
        (if pixels.size().max_element() > MAX_GLYPH_SIDE as i32 { Rect::default() } else { pixels }, advance)
    }

    pub(super) fn kerner(&self, size: u16) -> Kerner<'_> {
        let has_positioning = matches!(self.face, Face::Outlines { has_positioning: true, .. });
        Kerner { face: &self.face, positioning: has_positioning.then(|| Kerning::new(self.file())).flatten(), size }
    }

    pub(in crate::video) fn coverage(&self, glyph: u16, size: u16, outline: u8) -> Coverage {
        let plain = match &self.face {
            Face::Outlines { outlines, .. } => {
                let (metrics, bytes) = outlines.rasterize_indexed(glyph, size.into());
                let values = bytes.into_iter().map(|byte| rescale(byte.into(), 255, ONE) as u8).collect();
                Coverage { size: IVec2::new(metrics.width as i32, metrics.height as i32), values }
            }
            Face::Bitmaps(bitmaps) => {
                let size = bitmaps.pixels(glyph, size).size();
                Coverage { size, values: bitmaps.alphas(glyph, size) }
            }
        };
        (0..outline).fold(plain, |thinner, step| thinner.thickened(step % 2 == 0))
    }
}

/// A font's kerning at one size.
pub(super) struct Kerner<'a> {
    face: &'a Face,
    positioning: Option<Kerning<'a>>,
    size: u16,
}

impl Kerner<'_> {
    /// The pixels to add between two glyphs.
    pub fn between(&self, left: u16, right: u16) -> f32 {
        match (self.face, &self.positioning) {
            (Face::Outlines { outlines, .. }, Some(positioning)) => {
                positioning.between(left, right) as f32 * outlines.scale_factor(self.size.into())
            }
            (Face::Outlines { outlines, .. }, None) => {
                outlines.horizontal_kern_indexed(left, right, self.size.into()).unwrap_or(0.0)
            }
            (Face::Bitmaps(bitmaps), _) => {
                bitmaps.kerning.get(&[left, right]).map_or(0.0, |&pixels| bitmaps.scaled(pixels, self.size) as f32)
            }
        }
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Font({:016x})", self.id)
    }
}

/// How much of each pixel a glyph covers, out of [`ONE`].
pub struct Coverage {
    pub size: IVec2,
    values: Vec<u8>,
}

impl Coverage {
    pub fn at(&self, pixel: IVec2) -> u8 {
        let inside = pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(self.size).all();
        if inside { self.values[(pixel.y * self.size.x + pixel.x) as usize] } else { 0 }
    }

    /// One pixel larger on each side. Taking the diagonals on every other step keeps thick outlines round.
    fn thickened(&self, diagonals: bool) -> Self {
        let size = self.size + 2;
        let width = size.x as usize;
        let mut values = vec![0; width * size.y as usize];
        for step in Rect::new(0, 0, 3, 3).points().filter(|step| diagonals || step.x == 1 || step.y == 1) {
            let moved = values[step.y as usize * width + step.x as usize..].chunks_mut(width);
            for (moved, row) in moved.zip(self.values.chunks(self.size.x.max(1) as usize)) {
                for (strongest, &value) in moved.iter_mut().zip(row) {
                    *strongest = value.max(*strongest);
                }
            }
        }
        Self { size, values }
    }
}
