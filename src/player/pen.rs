//! Draws the console's own screens.

use glam::IVec2;

use crate::video::{Align, Color, DisplayList, Font, Paint, Rect, Style, TextStyle};
use crate::wording::printable;

pub const NIGHT: u32 = 0x14122a;
pub const DUSK: u32 = 0x35306a;
pub const DIM: u32 = 0x9a96c8;
pub const PALE: u32 = 0xf0eeff;
pub const GOLD: u32 = 0xffd866;
pub const GREEN: u32 = 0x7ddc8a;
pub const RED: u32 = 0xf2566a;

pub const LINE: i32 = 18;

pub struct Pen(pub DisplayList);

impl Pen {
    pub fn new(size: IVec2) -> Self {
        Self(DisplayList::new(size.as_uvec2().into()))
    }

    pub fn style() -> TextStyle {
        TextStyle { line_height: Some(LINE), ..TextStyle::new(Font::builtin().clone()) }
    }

    pub fn fill(&mut self, area: Rect, rgb: u32, alpha: f64) {
        self.0.rect(area, Color::from_hex(rgb), Style { alpha, ..Style::default() }.into());
    }

    /// Returns the size of the text.
    pub fn styled(&mut self, text: &str, (x, y): (i32, i32), rgb: u32, style: &TextStyle) -> IVec2 {
        self.0.text(&printable(text), IVec2::new(x, y), Color::from_hex(rgb), style, Paint::PLAIN)
    }

    pub fn text(&mut self, text: &str, at: (i32, i32), rgb: u32) {
        self.styled(text, at, rgb, &Self::style());
    }

    pub fn aligned(&mut self, text: &str, at: (i32, i32), rgb: u32, align: Align) {
        self.styled(text, at, rgb, &TextStyle { align, ..Self::style() });
    }
}
