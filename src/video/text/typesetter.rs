//! Chooses each character's glyph, moves the pen along a line, and decides where lines end.

use std::sync::Arc;

use glam::IVec2;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

use super::font::Kerner;
use super::{Font, Mark, TextStyle};
use crate::video::{Rect, to_pixel};

const TAB_IN_SPACES: f64 = 4.0;
const SOFT_HYPHEN: char = '\u{ad}';
const LINE_ENDS: [char; 6] = ['\n', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Copy)]
pub struct PlacedGlyph<'a> {
    pub font: &'a Arc<Font>,
    pub index: u16,
    pub pixels: Rect,
    /// What it is in place of the glyph.
    pub mark: Option<&'a Mark>,
}

/// One character of a line.
pub struct Step<'a> {
    pub glyph: PlacedGlyph<'a>,
    character: char,
    /// In the line's bytes.
    offset: usize,
    /// Where the character before it left the pen.
    pen: i32,
}

pub struct Typesetter<'a> {
    style: &'a TextStyle,
    kerner: Kerner<'a>,
}

impl<'a> Typesetter<'a> {
    pub fn new(style: &'a TextStyle) -> Self {
        Self { style, kerner: style.font.kerner(style.size) }
    }

    pub fn for_each_line(&self, text: &str, mut visit: impl FnMut(&str)) {
        let ends_line = |character| character == '\n' || self.style.follows_unicode && LINE_ENDS.contains(&character);
        for paragraph in text.split(ends_line) {
            match self.style.width {
                None => visit(paragraph),
                Some(width) if self.style.follows_unicode => self.break_as_unicode(paragraph, width, &mut visit),
                Some(width) => self.break_at_spaces(paragraph, width, &mut visit),
            }
        }
    }

    /// Breaks at the last place that fits of those that UAX 14 allows, or else inside a word.
    fn break_as_unicode(&self, paragraph: &str, width: i32, visit: &mut impl FnMut(&str)) {
        let mut allowed = unicode_linebreak::linebreaks(paragraph).map(|(offset, _)| offset).peekable();
        let hyphen_width = self.walk("-", |_| true);
        let mut start = 0;
        loop {
            let rest = &paragraph[start..];
            let (mut latest, mut end, mut has_ink) = (None, None, false);
            self.walk(rest, |step| {
                while let Some(offset) = allowed.next_if(|&offset| offset <= start + step.offset) {
                    let fits = !paragraph[..offset].ends_with(SOFT_HYPHEN) || step.pen + hyphen_width <= width;
                    if has_ink && fits {
                        latest = Some(offset - start);
                    }
                }
                let is_color = matches!(step.glyph.mark, Some(Mark::Color(_)));
                let is_letter = !step.character.is_whitespace() && !is_combining_mark(step.character) && !is_color;
                if is_letter && has_ink && step.glyph.pixels.right > width {
                    end = latest.or(Some(step.offset));
                }
                has_ink |= is_letter;
                end.is_none()
            });
            let Some(end) = end else { return visit(rest) };
            match rest[..end].strip_suffix(SOFT_HYPHEN).filter(|_| latest.is_some()) {
                Some(syllables) => visit(&format!("{syllables}-")),
                None => visit(rest[..end].trim_end()),
            }
            start += end;
        }
    }

    /// Breaks after the last space that fits, or inside a word that is too long for a line of its own.
    fn break_at_spaces(&self, mut rest: &str, width: i32, visit: &mut impl FnMut(&str)) {
        loop {
            let (mut last_space, mut end) = (None, None);
            self.walk(rest, |Step { glyph, character, offset, .. }| {
                if character == ' ' {
                    last_space = Some(offset).filter(|&offset| offset > 0);
                } else if glyph.pixels.right > width && offset > 0 {
                    end = last_space.or(Some(offset));
                }
                end.is_none()
            });
            let Some(end) = end else { return visit(rest) };
            visit(rest[..end].trim_end_matches(' '));
            rest = rest[end..].trim_start_matches(' ');
        }
    }

    /// Moves the pen along a line for as long as `visit` says, and returns where it ends.
    pub fn walk(&self, line: &str, mut visit: impl FnMut(Step<'a>) -> bool) -> i32 {
        let (mut pen, mut previous) = (0.0, None);
        for (offset, character) in line.char_indices() {
            let mark = self.style.markup.mark(character);
            let Some((font, index)) = self.glyph_for(if mark.is_some() { ' ' } else { character }) else { continue };
            let (pixels, advance) =
                mark.map_or_else(|| font.glyph_metrics(index, self.style.size), |mark| self.metrics_of(mark));
            let before = to_pixel(pen + 0.5);
            // A font kerns only its own glyphs.
            let own = (Arc::ptr_eq(font, &self.style.font) && mark.is_none()).then_some(index);
            if let Some((left, right)) = std::mem::replace(&mut previous, own).zip(own) {
                pen += f64::from(self.kerner.between(left, right));
            }
            let glyph = PlacedGlyph { font, index, pixels: pixels.moved(IVec2::new(to_pixel(pen + 0.5), 0)), mark };
            if !visit(Step { glyph, character, offset, pen: before }) {
                break;
            }
            let tab = (f64::from(advance) * TAB_IN_SPACES).max(1.0);
            pen = if character == '\t' { ((pen / tab).floor() + 1.0) * tab } else { pen + f64::from(advance) };
        }
        to_pixel(pen + 0.5)
    }

    /// A picture is in the middle of the line's height, with a pixel to each side.
    fn metrics_of(&self, mark: &Mark) -> (Rect, f32) {
        let Mark::Picture { image, frame, .. } = mark else { return (Rect::default(), 0.0) };
        let size = image.frames[*frame as usize].size();
        let (ascent, height) = self.style.font.line_metrics(self.style.size);
        (Rect::new(1, (height - size.y).div_euclid(2) - ascent, size.x, size.y), (size.x + 2) as f32)
    }

    /// `None` for a character that takes no room. Glyph 0 of a font is its box for a missing one.
    #[inline]
    fn glyph_for(&self, character: char) -> Option<(&'a Arc<Font>, u16)> {
        let own = &self.style.font;
        let glyph_in =
            |font: &'a Arc<Font>, character| Some((font, font.glyph_for(character))).filter(|&(_, index)| index != 0);
        match character {
            '\r' => None,
            '\t' => Some((own, own.glyph_for(' '))),
            _ if !self.style.follows_unicode => Some((own, own.glyph_for(character))),
            _ if character.width().unwrap_or(0) == 0 => glyph_in(own, character).filter(|_| is_accent(character)),
            _ => glyph_in(own, character)
                .or_else(|| glyph_in(own, ' ').filter(|_| character.is_whitespace()))
                .or_else(|| {
                    glyph_in(Font::small(), character).filter(|_| own.bitmaps().is_some() && self.style.size < 12)
                })
                .or_else(|| glyph_in(Font::builtin(), character))
                .or_else(|| glyph_in(Font::supplement(), character))
                .or(Some((own, 0))),
        }
    }
}

/// Variation selectors and the grapheme joiner count as marks too, and show nothing.
fn is_accent(character: char) -> bool {
    is_combining_mark(character) && !matches!(character, '\u{34f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..)
}
