//! Version 2 of the cartridge: CBOR with named fields, as `docs/formats.md` describes it.
//!
//! ```text
//! types that run --store--> types here --cbor--> a section
//! types that run <--load--- types here <--cbor-- a section, or <--upgrade-- version 1
//! ```
//!
//! A new field or kind of asset needs no new version, since a reader passes over what it does not know. Give it a
//! default that means what its absence has always meant. If a game would run wrongly without it, as with any new
//! variant, name it in [`FEATURES`](directory::FEATURES) and write that name into the `needs` of the games that use it.
//! A name, a type or a default that has been released never changes.

mod assets;
pub mod cbor;
mod directory;
mod level;
mod load;
mod model;
mod record;
mod sheets;
mod store;
mod value;

pub use self::assets::*;
pub use self::directory::{Directory, Icon, Music, Requirements, Section};
pub use self::level::*;
pub use self::load::Load;
pub use self::model::{Model, Part};
pub use self::record::{LooseTile, PaletteEntry, Records, Vertex};
pub use self::sheets::Sheets;
pub use self::value::{Properties, Value};
