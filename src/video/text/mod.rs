//! Fonts, and the placing of glyphs.

mod bitmaps;
mod font;
mod kerning;
mod layout;
mod markup;
mod typesetter;

pub use bitmaps::{Bitmaps, Glyph};
pub use font::Font;
pub use layout::{Align, TextStyle};
pub use markup::{Mark, Markup};
pub(super) use typesetter::PlacedGlyph;

/// In pixels to the em.
pub const MAX_TEXT_SIZE: u16 = 512;
