//! Fonts, and the placing of glyphs.

mod bitmaps;
mod character_map;
mod font;
mod kerning;
mod layout;
mod markup;
mod typesetter;

pub use bitmaps::{Bitmaps, Glyph};
pub use character_map::mapped_characters;
pub use font::Font;
pub use layout::{Align, TextStyle};
pub use markup::{Mark, Markup};
pub(super) use typesetter::PlacedGlyph;

/// In pixels to the em.
pub const MAX_TEXT_SIZE: u16 = 512;
