//! Text objects. Their words become a picture, which is then drawn as any object's tile is.

use glam::{DVec2, IVec2};

use super::Importer;
use super::tree::Element;
use crate::import::level::TilesetSource;
use crate::import::picture::check_size;
use crate::import::{Picture, Result};
use crate::map::{Cell, Fit};
use crate::video::{Align, Font, MAX_TEXT_SIZE, Rect, TextStyle, to_pixel};

/// Far more than a screen holds.
const MAX_TEXT_BYTES: usize = 1 << 14;

/// How a `text` element says that its words look.
pub struct Lettering {
    words: String,
    family: Option<String>,
    size: u16,
    wraps: bool,
    color: (u32, f64),
    align: Align,
    /// From 0 at the top to 1 at the bottom.
    drop: f64,
    is_styled: bool,
}

pub fn words(text: Element<'_>) -> &str {
    text.text("text").unwrap_or(text.content())
}

impl Lettering {
    pub fn read(text: Element) -> Result<Self> {
        if words(text).len() > MAX_TEXT_BYTES {
            return Err(text.error(format_args!("a text object can hold at most {MAX_TEXT_BYTES} bytes. Split it")));
        }
        let aligns =
            [("left", Align::Left), ("center", Align::Center), ("right", Align::Right), ("justify", Align::Left)];
        let styles = ["bold", "italic", "underline", "strikeout"].map(|style| text.flag(style));
        Ok(Self {
            words: words(text).into(),
            family: text.text("fontfamily").filter(|&family| family != "sans-serif").map(Into::into),
            size: text.integer("pixelsize", 1..=MAX_TEXT_SIZE)?.unwrap_or(16),
            wraps: text.flag("wrap")?.unwrap_or(false),
            color: text.color("color")?.unwrap_or((0, 1.0)),
            align: text.choice("halign", &aligns)?,
            drop: text.choice("valign", &[("top", 0.0), ("center", 0.5), ("bottom", 1.0)])?,
            is_styled: styles.contains(&Ok(Some(true))),
        })
    }
}

impl Importer<'_> {
    /// The tile that shows some words in a box, or `None` if nothing shows. Words that spill from the box are kept.
    pub(super) fn letter(&mut self, object: Element, lettering: &Lettering, size: DVec2) -> Result<Option<Cell>> {
        let room = IVec2::new(to_pixel(size.x + 0.5), to_pixel(size.y + 0.5));
        let style = TextStyle {
            size: lettering.size,
            align: lettering.align,
            width: lettering.wraps.then_some(room.x),
            ..TextStyle::new(self.font_of(object, lettering)?)
        };
        let mut inked = Rect::default();
        let height = style.lay_out(&lettering.words, |glyph| inked = inked.union(glyph.pixels)).y;
        if inked.is_empty() {
            return Ok(None);
        }
        // Centres that lie whole pixels apart keep the letters sharp.
        let picture_size = inked.size() + ((inked.size() ^ room) & 1);
        check_size(picture_size.x as u32, picture_size.y as u32).map_err(|problem| object.error(problem))?;

        let (rgb, alpha) = lettering.color;
        let [_, red, green, blue] = rgb.to_be_bytes();
        let mut picture = Picture::clear(picture_size.x as u32, picture_size.y as u32);
        style.ink(&lettering.words, |pixel, coverage| {
            let at = pixel - inked.origin();
            let under = &mut picture.pixels[(at.y * picture_size.x + at.x) as usize];
            *under = [red, green, blue, under[3].max((coverage * alpha * 255.0).round() as u8)];
        });

        let across = match lettering.align {
            Align::Center if !lettering.wraps => room.x / 2,
            Align::Right if !lettering.wraps => room.x,
            _ => 0,
        };
        let corner = inked.origin() + IVec2::new(across, to_pixel(f64::from(room.y - height) * lettering.drop));
        let picture = self.level.adopt(picture, None).map_err(|problem| object.error(problem))?;
        let tileset = TilesetSource {
            offset: corner + (picture_size - room) / 2,
            fit: Fit { keep_size: true, ..Fit::default() },
            ..TilesetSource::of_picture("text object", picture)
        };
        self.level.add_lone_tile(&mut self.area.tilesets, tileset).map(Some).map_err(|problem| object.error(problem))
    }

    fn font_of(&mut self, object: Element, lettering: &Lettering) -> Result<std::sync::Arc<Font>> {
        let warn = |message: &str| self.files.warn(object.file().display(), message);
        if lettering.is_styled {
            warn("text is not made bold, italic, underlined or struck out. Give it a font that is");
        }
        let Some(family) = &lettering.family else { return Ok(Font::builtin().clone()) };
        let font = self.level.surroundings.font(self.files, object.file(), family)?;
        if font.is_none() {
            warn(&format!("text in \"{family}\" is drawn in the built-in font. Put that font in fonts/"));
        }
        Ok(font.unwrap_or_else(|| Font::builtin().clone()))
    }
}
