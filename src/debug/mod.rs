//! Tools that see inside a running game: the profiler, coverage and the debugger.
//!
//! Each follows a tick through [`Console::tick_probed`](crate::console::Console::tick_probed), which changes nothing of
//! it.

pub mod adapter;
mod coverage;
mod debugger;
pub mod profile;
mod scripts;

pub use self::coverage::{Coverage, Hits};
pub use self::scripts::Scripts;
