//! Records text, a glyph to a command.

use glam::IVec2;

use super::DisplayList;
use crate::video::command::{GlyphId, Shape};
use crate::video::{Color, Paint, Rect, TextStyle};

/// What making a glyph's bitmap counts as covering: so much to follow its curves, and so much for each of its pixels.
const COST_PER_GLYPH: u64 = 2048;
const COST_PER_GLYPH_PIXEL: u64 = 4;

impl DisplayList {
    /// Draws text with the top of its first line at `at`, and returns its size.
    pub fn text(&mut self, text: &str, at: IVec2, color: Color, style: &TextStyle, paint: Paint) -> IVec2 {
        // All outlines go first, so that none covers the letter before it.
        let layers = style.outline.into_iter().chain([(0, color)]);
        let mut size = IVec2::ZERO;
        for (outline, color) in layers {
            size = style.lay_out(text, |placed| {
                let area = placed.pixels.grown(outline.into()).moved(at);
                let Some(visible) = self.visible(area) else { return };
                let Some(font) = self.fonts.hold(placed.font, 0, || ()) else { return self.push(visible, paint, None) };
                let glyph = GlyphId { font, index: placed.index, size: style.size, outline };
                self.pay_for_bitmap(glyph, area);
                let offset = (visible.origin() + self.camera - area.origin()).as_u16vec2().into();
                self.push(visible, paint, Some(Shape::Glyph { glyph, offset, color }));
            });
        }
        size
    }

    /// A bitmap is made whole, however little of it shows. Each frame pays, since no cache may decide a fault.
    #[inline]
    fn pay_for_bitmap(&mut self, glyph: GlyphId, area: Rect) {
        if !self.is_overfull() && self.glyphs.insert(u64::from(glyph.font) << 40 | glyph.packed()) {
            self.covered += COST_PER_GLYPH + area.area() * (COST_PER_GLYPH_PIXEL + u64::from(glyph.outline));
        }
    }
}
