//! Dreamtick is a fantasy console of the Dreamcast's class in which any play-through is a test.
//!
//! This crate is the machine, and the `dreamtick` command. A [`Console`] has no window, speakers or clock: give it one
//! [`Input`] for each tick, and ask it for pixels and samples.
//!
//! ```
//! use dreamtick::{Button, Cartridge, Console, Input};
//!
//! let cartridge = Cartridge::open("roms/starter")?;
//! let mut console = Console::new(&cartridge, 0);
//! for _ in 0..30 {
//!     console.tick(Input::NONE.with(1, Button::Right))?;
//! }
//! assert_eq!(console.watched("x"), Some("410"));
//! assert_eq!(console.frame().pixel(0, 479), 0x101829);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same cartridge, seed, memory card and input give the same bytes on every machine. [`Console::snapshot`] copies
//! the whole machine, and [`Console::restore`] goes back to the copy.

#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "a page has none of the tools"))]

// Each group uses only the groups after it. `docs/architecture.md` says what each is for.
#[cfg(not(target_family = "wasm"))]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a host")]
mod cli;

#[cfg(fuzzing)]
mod fuzz;

#[cfg(feature = "editor")]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a host")]
mod editor;

#[cfg(feature = "desktop")]
#[expect(clippy::disallowed_methods, reason = "a host")]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "writes files")]
mod export;
#[cfg(not(target_family = "wasm"))]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "reads files")]
mod verify;

#[cfg(not(target_family = "wasm"))]
#[expect(clippy::disallowed_methods, reason = "times drawing, and speaks to an editor")]
mod debug;

#[cfg(not(target_family = "wasm"))]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "reads files")]
mod import;

#[cfg(not(target_family = "wasm"))]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "writes files")]
mod disk;

#[cfg(any(feature = "desktop", target_family = "wasm"))]
mod player;

mod console;
mod replay;

mod api;

mod game;

mod space;

mod lua;

mod cart;
mod effects;
mod noise;
mod physics;

mod map;

mod audio;
mod input;
mod video;

mod edition;
mod error;
mod fuel;
mod random;
mod value;
mod wording;

pub use cart::{Cartridge, MemoryCard};
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub use cli::main as run_command_line;
pub use console::{Console, Fault, Meter, Meters, Snapshot};
#[doc(hidden)]
#[cfg(feature = "editor")]
pub use editor::time_painting;
pub use error::LoadError;
#[cfg(fuzzing)]
pub use fuzz::fuzz;
pub use input::{Button, Input, ParseInputError};
pub use video::Frame;
