//! Breaks text into lines, and gives each glyph its place.

use std::sync::Arc;

use glam::IVec2;

use super::Font;
use crate::video::{Color, Rect, to_pixel};

const TAB_IN_SPACES: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

impl Align {
    pub const NAMES: [(&str, Self); 3] = [("left", Self::Left), ("center", Self::Center), ("right", Self::Right)];
}

#[derive(Clone, Debug)]
pub struct TextStyle {
    pub font: Arc<Font>,
    /// Pixels to the em.
    pub size: u16,
    /// Within `width` if there is one, and otherwise about the text's position.
    pub align: Align,
    /// Lines wrap to fit this.
    pub width: Option<i32>,
    pub line_height: Option<i32>,
    /// Thickness and colour.
    pub outline: Option<(u8, Color)>,
}

impl TextStyle {
    pub fn new(font: Arc<Font>) -> Self {
        Self { size: font.default_size, font, align: Align::Left, width: None, line_height: None, outline: None }
    }

    /// Calls `place` with each visible glyph and its pixels from the text's position, and returns the text's size.
    pub fn lay_out(&self, text: &str, mut place: impl FnMut(u16, Rect)) -> IVec2 {
        let (ascent, natural_height) = self.font.line_metrics(self.size);
        let kerning = self.font.kerning(self.size);
        let mut size = IVec2::ZERO;
        for paragraph in text.split('\n') {
            let mut rest = Some(paragraph);
            while let Some(paragraph) = rest {
                let line;
                (line, rest) = self.first_line(paragraph, &kerning);
                let slack = || self.width.unwrap_or(0) - self.walk(line, &kerning, |_, _| true);
                let left = match self.align {
                    Align::Left => 0,
                    Align::Center => slack().div_euclid(2),
                    Align::Right => slack(),
                };
                let origin = IVec2::new(left, size.y + ascent);
                let width = self.walk(line, &kerning, |glyph, _| {
                    if !glyph.pixels.is_empty() {
                        place(glyph.index, glyph.pixels.moved(origin));
                    }
                    true
                });
                let bottom = size.y + self.line_height.unwrap_or(natural_height);
                size = IVec2::new(size.x.max(width), to_pixel(bottom.into()));
            }
        }
        size
    }

    /// Breaks after the last space that fits, or inside a word that is too long for a line of its own.
    fn first_line<'a>(&self, text: &'a str, kerning: &impl Fn(u16, u16) -> f32) -> (&'a str, Option<&'a str>) {
        let Some(width) = self.width else { return (text, None) };
        let (mut last_space, mut end) = (None, None);
        self.walk(text, kerning, |glyph, (at, character)| {
            if character == ' ' {
                last_space = Some(at).filter(|&at| at > 0);
            } else if glyph.pixels.right > width && at > 0 {
                end = last_space.or(Some(at));
            }
            end.is_none()
        });
        match end {
            Some(end) => (text[..end].trim_end_matches(' '), Some(text[end..].trim_start_matches(' '))),
            None => (text, None),
        }
    }

    /// Moves the pen along a line for as long as `visit` says, and returns where it ends.
    fn walk(
        &self,
        line: &str,
        kerning: &impl Fn(u16, u16) -> f32,
        mut visit: impl FnMut(Placed, (usize, char)) -> bool,
    ) -> i32 {
        let (mut pen, mut previous) = (0.0, None);
        for (at, character) in line.char_indices().filter(|&(_, character)| character != '\r') {
            let index = self.font.glyph_for(if character == '\t' { ' ' } else { character });
            let (pixels, advance) = self.font.glyph_metrics(index, self.size);
            pen += previous.replace(index).map_or(0.0, |previous| f64::from(kerning(previous, index)));
            if !visit(Placed { index, pixels: pixels.moved(IVec2::new(to_pixel(pen + 0.5), 0)) }, (at, character)) {
                break;
            }
            let tab = (f64::from(advance) * TAB_IN_SPACES).max(1.0);
            pen = if character == '\t' { ((pen / tab).floor() + 1.0) * tab } else { pen + f64::from(advance) };
        }
        to_pixel(pen + 0.5)
    }
}

struct Placed {
    index: u16,
    pixels: Rect,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn style() -> TextStyle {
        TextStyle::new(Font::builtin().clone())
    }

    fn measure(text: &str, style: &TextStyle) -> IVec2 {
        style.lay_out(text, |_, _| ())
    }

    #[test]
    fn the_builtin_font_covers_latin_1_and_is_crisp() {
        let font = Font::builtin();
        for character in ('!'..='~').chain('¡'..='ÿ') {
            let glyph = font.glyph_for(character);
            assert_ne!(glyph, 0, "{character} is missing");
            for size in [16, 32, 48] {
                let coverage = font.coverage(glyph, size, 0);
                let mut pixels = Rect::new(0, 0, coverage.size.x, coverage.size.y).points();
                assert!(pixels.all(|pixel| matches!(coverage.at(pixel), 0 | 128)), "{character} is blurred");
            }
            style().lay_out(&character.to_string(), |_, area| assert!(area.top >= 0 && area.bottom <= 16));
        }
    }

    #[test]
    fn pairs_are_kerned() {
        let apart = measure("T", &style()).x + measure("o", &style()).x;
        assert_eq!(measure("To", &style()).x, apart - 2);
    }

    #[test]
    fn lines_wrap_at_spaces_and_inside_long_words() {
        let narrow = TextStyle { width: Some(measure("111 111", &style()).x), ..style() };
        assert_eq!(measure("111 111  111", &narrow), measure("111 111\n111", &style()));
        assert_eq!(measure("111111111", &narrow), measure("111111\n111", &style()));
        assert_eq!(measure("111", &TextStyle { width: Some(0), ..style() }).y, 48);
    }

    #[test]
    fn lines_align_within_the_width_or_about_the_position() {
        let left_edge = |align, width| {
            let mut left = 0;
            TextStyle { align, width, ..style() }.lay_out("0", |_, area| left = area.left);
            left
        };
        assert_eq!([Align::Left, Align::Center, Align::Right].map(|align| left_edge(align, None)), [0, -4, -8]);
        assert_eq!([Align::Center, Align::Right].map(|align| left_edge(align, Some(100))), [46, 92]);
    }
}
