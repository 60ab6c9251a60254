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

// Each group uses only the groups after it. `docs/architecture.md` says what each is for.
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a host")]
mod cli;

#[cfg(fuzzing)]
mod fuzz;

#[cfg(feature = "editor")]
#[expect(clippy::disallowed_methods, reason = "a host")]
mod editor;

#[cfg(feature = "desktop")]
#[expect(clippy::disallowed_methods, reason = "a host")]
mod desktop;

#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "reads files")]
mod import;
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "reads files")]
mod verify;

#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "writes files")]
mod disk;

#[cfg(feature = "desktop")]
mod player;

mod console;
mod replay;

mod api;

mod game;

mod lua;

mod cart;
mod effects;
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
