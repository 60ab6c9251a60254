//! Lua 5.5 inside the console's RAM, behind a safe interface.
//!
//! This module holds the `unsafe` of scripting, and it rests on one rule: **nothing jumps while Rust is on top of
//! the stack**. The C code in `c/` keeps it. While Rust runs, a fault only sets a flag, allocation cannot fail, and
//! the stack has room to spare; Rust uses only raw table access, which raises no errors; and Rust calls Lua only
//! through a protected call. So a Lua function written in Rust may hold any value, and use `?`.
#![expect(unsafe_code)]

mod convert;
mod ffi;
mod heap;
mod maths;
mod options;
mod raw;
mod session;
mod stack;
mod trace;
mod vm;

pub use convert::{FromLua, ToLua, mismatch};
pub use options::Options;
pub use session::{Error, Lua, Native, Result};
pub use stack::{Function, Handle, Key, Private, Reply, Stack, Table, Value};
pub use vm::{Collector, Failure, Vm, VmSnapshot};
