//! Lua 5.5 inside the console's RAM, behind a safe interface. It knows nothing of games: what its functions work on
//! is a [`Host`].
//!
//! ```text
//! Vm::visit ─► Lua::call ─► C: dt_call ─► interpreter ─► C: run_native ─► a Native ─► Lua::call ─► ...
//!    Rust         Rust      └──── jumps start and land in here ─────┘       Rust         Rust
//! ```
//!
//! This module holds the `unsafe` of scripting, and it rests on one rule: **nothing jumps while Rust is on top of
//! the stack**. The C code in `c/` keeps it. While Rust runs, a fault only sets a flag, allocation cannot fail, and
//! the stack has room to spare; Rust uses only raw table access, which raises no errors; and Rust calls Lua only
//! through a protected call. So a Lua function written in Rust may hold any value, and use `?`.
#![expect(unsafe_code)]

mod call;
mod census;
mod convert;
mod ffi;
mod format;
mod frames;
mod graft;
mod heap;
mod maths;
mod native;
mod options;
mod peek;
mod probe;
mod raw;
mod stack;
#[cfg(not(target_family = "wasm"))]
mod syntax;
mod trace;
mod vm;

pub use call::Lua;
pub use census::holders;
pub use convert::{FromLua, ToLua, mismatch};
pub use frames::{Depth, Frame};
use heap::MAIN_RAM;
pub use native::{Host, Native};
pub use options::Options;
pub use peek::{Code, Datum, Heap, Object, Sort};
pub use probe::{Event, Interest, Probe, Step};
pub use stack::{Function, Handle, Key, Registry, Reply, Stack, Table, Value};
#[cfg(not(target_family = "wasm"))]
pub use syntax::{lines_of_code, syntax_error};
pub use trace::Call;
pub use vm::{Collector, Failure, Settings, Vm, VmSnapshot};
