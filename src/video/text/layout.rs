//! Gives each glyph of a text its place.

use std::borrow::Cow;
use std::sync::Arc;

use glam::IVec2;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::typesetter::{PlacedGlyph, Typesetter};
use super::{Font, Markup};
use crate::video::{Color, to_pixel};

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
    /// See [`Edition::text_follows_unicode`](crate::edition::Edition::text_follows_unicode).
    pub follows_unicode: bool,
    pub markup: Markup,
    /// Only so many of its glyphs and pictures are drawn. Spaces do not count.
    pub letters: usize,
}

impl TextStyle {
    pub fn new(font: Arc<Font>) -> Self {
        Self {
            size: font.default_size,
            font,
            align: Align::Left,
            width: None,
            line_height: None,
            outline: None,
            follows_unicode: true,
            markup: Markup::default(),
            letters: usize::MAX,
        }
    }

    /// Calls `place` with each mark and each visible glyph, and its pixels from the text's position, and returns the
    /// text's size.
    pub fn lay_out<'a>(&'a self, text: &str, mut place: impl FnMut(PlacedGlyph<'a>)) -> IVec2 {
        let (ascent, natural_height) = self.font.line_metrics(self.size);
        let typesetter = Typesetter::new(self);
        let mut size = IVec2::ZERO;
        typesetter.for_each_line(&self.composed(text), |line| {
            let slack = || self.width.unwrap_or(0) - typesetter.walk(line, |_| true);
            let left = match self.align {
                Align::Left => 0,
                Align::Center => slack().div_euclid(2),
                Align::Right => slack(),
            };
            let origin = IVec2::new(left, size.y + ascent);
            let width = typesetter.walk(line, |step| {
                if !step.glyph.pixels.is_empty() || step.glyph.mark.is_some() {
                    place(PlacedGlyph { pixels: step.glyph.pixels.moved(origin), ..step.glyph });
                }
                true
            });
            let bottom = size.y + self.line_height.unwrap_or(natural_height);
            size = IVec2::new(size.x.max(width), to_pixel(bottom.into()));
        });
        size
    }

    /// Calls `visit` with each line as it is drawn.
    pub fn wrap(&self, text: &str, visit: impl FnMut(&str)) {
        Typesetter::new(self).for_each_line(&self.composed(text), visit);
    }

    /// Calls `put` with each pixel that a glyph touches, and how much of it the glyph covers, from 0 to 1.
    #[cfg(not(target_family = "wasm"))]
    pub fn ink(&self, text: &str, mut put: impl FnMut(IVec2, f64)) {
        self.lay_out(text, |PlacedGlyph { font, index, pixels, .. }| {
            let coverage = font.coverage(index, self.size, 0);
            for pixel in pixels.points() {
                let covered = coverage.at(pixel - pixels.origin());
                if covered > 0 {
                    put(pixel, f64::from(covered) / f64::from(crate::video::color::ONE));
                }
            }
        });
    }

    /// A letter and the accents after it become one character, which is what fonts have a glyph for.
    fn composed<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.follows_unicode || text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::video::Rect;

    fn style() -> TextStyle {
        TextStyle::new(Font::builtin().clone())
    }

    fn measure(text: &str, style: &TextStyle) -> IVec2 {
        style.lay_out(text, drop)
    }

    fn lines(text: &str, width: i32) -> Vec<String> {
        let mut lines = Vec::new();
        TextStyle { width: Some(width), ..style() }.wrap(text, |line| lines.push(line.to_owned()));
        lines
    }

    #[test]
    fn the_builtin_font_covers_latin_greek_and_cyrillic_and_is_crisp() {
        let greek = ('Ά'..='ώ').filter(|letter| letter.is_alphabetic());
        for character in ('!'..='~').chain('¡'..='ſ').chain(greek).chain('Ѐ'..='џ').filter(|&letter| letter != '\u{ad}')
        {
            let mut count = 0;
            style().lay_out(&character.to_string(), |PlacedGlyph { font, index, pixels, .. }| {
                count += 1;
                assert!(index != 0 && pixels.top >= 0 && pixels.bottom <= 16, "{character} is missing or too tall");
                for size in [16, 32, 48] {
                    let coverage = font.coverage(index, size, 0);
                    let mut pixels = Rect::new(0, 0, coverage.size.x, coverage.size.y).points();
                    assert!(pixels.all(|pixel| matches!(coverage.at(pixel), 0 | 128)), "{character} is blurred");
                }
            });
            assert_eq!(count, 1, "{character}");
        }
    }

    #[test]
    fn lines_break_where_unicode_allows() {
        let boxes = |count: i32| count * measure("勇", &style()).x;
        assert_eq!(lines("勇者は北へ。", boxes(5)), ["勇者は北", "へ。"]);
        assert_eq!(lines("勇者は「北」", boxes(4)), ["勇者は", "「北」"]);
        assert_eq!(lines("a 111-abc", 46), ["a 111-", "abc"]);
        assert_eq!(lines("1 11\u{a0}11", 46), ["1", "11\u{a0}11"]);
        assert_eq!(lines("111\u{200b}111", 40), ["111\u{200b}", "111"]);
        assert_eq!(lines("  111111", 40), ["  111", "111"]);
        assert_eq!(lines("1\u{2028}1\r\n1", 40), ["1", "1\r", "1"]);
    }

    #[test]
    fn a_soft_hyphen_shows_only_at_a_break_and_only_if_it_fits() {
        assert_eq!(lines("ab\u{ad}cd\u{ad}efgh", 36), ["ab\u{ad}cd-", "efgh"]);
        assert_eq!(lines("ab\u{ad}cd\u{ad}ef", 30), ["ab-", "cd\u{ad}ef"]);
    }

    #[test]
    fn invisible_characters_have_no_width_and_accents_join_their_letters() {
        let invisible = "T\u{fe0f}\u{200b}\u{200d}\u{ad}\u{2060}\u{feff}\u{202a}\u{e0101}\u{7}o";
        assert_eq!(measure(invisible, &style()), measure("To", &style()));
        let glyphs = |text| {
            let mut glyphs = Vec::new();
            style().lay_out(text, |glyph| glyphs.push((glyph.index, glyph.pixels)));
            glyphs
        };
        assert_eq!(glyphs("e\u{301}и\u{306}"), glyphs("éй"));
    }

    #[test]
    fn edition_1_has_a_box_for_all_that_its_font_lacks() {
        let old = TextStyle { follows_unicode: false, ..style() };
        assert_eq!(measure("Ж\u{200b}\u{301}", &old), measure("□□□", &old));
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
            TextStyle { align, width, ..style() }.lay_out("0", |glyph| left = glyph.pixels.left);
            left
        };
        assert_eq!([Align::Left, Align::Center, Align::Right].map(|align| left_edge(align, None)), [0, -4, -8]);
        assert_eq!([Align::Center, Align::Right].map(|align| left_edge(align, Some(100))), [46, 92]);
    }
}
