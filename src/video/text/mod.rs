//! Fonts, and the placing of glyphs.

mod font;
mod kerning;
mod layout;
mod typesetter;

pub use font::Font;
pub use layout::{Align, TextStyle};

/// In pixels to the em.
pub const MAX_TEXT_SIZE: u16 = 512;
