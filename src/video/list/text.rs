//! Records text, a glyph to a command.

use glam::{DAffine2, DVec2, IVec2};

use super::DisplayList;
use crate::video::command::{GlyphId, Shape};
use crate::video::text::PlacedGlyph;
use crate::video::{Bitmaps, Color, Mark, Orientation, Paint, Rect, TextStyle};

/// What making a glyph's bitmap counts as covering: so much to follow its curves, and so much for each of its pixels.
const COST_PER_GLYPH: u64 = 2048;
const COST_PER_GLYPH_PIXEL: u64 = 4;

impl DisplayList {
    /// Draws text with the top of its first line at `at`, and returns its size. A zoom moves it, and no more.
    pub fn text(&mut self, text: &str, at: IVec2, color: Color, style: &TextStyle, paint: Paint) -> IVec2 {
        let at = self.place_pixel(at);
        self.without_camera(|list| {
            // All outlines go first, so that none covers the letter before it.
            if let Some((outline, color)) = style.outline {
                for_each_letter(text, at, style, |placed, _| list.glyph(placed, style.size, outline, color, paint));
            }
            for_each_letter(text, at, style, |placed, own| list.letter(placed, style.size, own.unwrap_or(color), paint))
        })
    }

    fn letter(&mut self, placed: PlacedGlyph, size: u16, color: Color, paint: Paint) {
        match (placed.mark, placed.font.bitmaps()) {
            (Some(Mark::Picture { image, frame, .. }), _) => {
                self.sprite(image, *frame, placed.pixels.origin(), Orientation::empty(), paint);
            }
            (_, Some(bitmaps)) => self.bitmap(bitmaps, placed, paint.tinted(color)),
            _ => self.glyph(placed, size, 0, color, paint),
        }
    }

    fn bitmap(
        &mut self,
        Bitmaps { image, .. }: &Bitmaps,
        PlacedGlyph { index, pixels, .. }: PlacedGlyph,
        paint: Paint,
    ) {
        let own = image.frames[usize::from(index)].size();
        if pixels.size() == own {
            return self.sprite(image, index.into(), pixels.origin(), Orientation::empty(), paint);
        }
        let scale: DVec2 = pixels.size().as_dvec2() / own.as_dvec2();
        let to_screen = DAffine2::from_scale_angle_translation(scale, 0.0, pixels.origin().as_dvec2());
        self.affine(image, index.into(), Rect::new(0, 0, own.x, own.y), to_screen, paint);
    }

    fn glyph(&mut self, placed: PlacedGlyph, size: u16, outline: u8, color: Color, paint: Paint) {
        let area = placed.pixels.grown(outline.into());
        let Some(visible) = self.clipped(area).filter(|_| placed.mark.is_none()) else { return };
        let Some(font) = self.fonts.hold(placed.font, 0, || ()) else { return self.push(visible, paint, None) };
        let glyph = GlyphId { font, index: placed.index, size, outline };
        self.pay_for_bitmap(glyph, area);
        let offset = (visible.origin() - area.origin()).as_u16vec2().into();
        self.push(visible, paint, Some(Shape::Glyph { glyph, offset, color }));
    }

    /// A bitmap is made whole, however little of it shows. Each frame pays, since no cache may decide a fault.
    #[inline]
    fn pay_for_bitmap(&mut self, glyph: GlyphId, area: Rect) {
        if !self.is_overfull() && self.glyphs.insert(u64::from(glyph.font) << 40 | glyph.packed()) {
            self.covered += COST_PER_GLYPH + area.area() * (COST_PER_GLYPH_PIXEL + u64::from(glyph.outline));
        }
    }
}

/// Visits the glyphs and pictures that show, each in its place and with the colour that the text gives it.
#[inline]
fn for_each_letter(
    text: &str,
    at: IVec2,
    style: &TextStyle,
    mut visit: impl FnMut(PlacedGlyph, Option<Color>),
) -> IVec2 {
    let mut color = None;
    let mut shown = 0..style.letters;
    style.lay_out(text, |placed| match placed.mark.and_then(Mark::color) {
        Some(next) => color = next,
        None if shown.next().is_some() => visit(PlacedGlyph { pixels: placed.pixels.moved(at), ..placed }, color),
        None => {}
    })
}
