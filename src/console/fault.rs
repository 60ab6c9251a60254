//! Why a console has stopped.

use std::fmt;

use crate::script::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A Lua error that nothing caught.
    Script,
    /// The CPU, a memory or the display list ran out.
    Limit,
    /// A `test.never` came true.
    Never,
    /// A level or music could not be read.
    Cartridge,
}

/// A game has failed, or passed a limit of the hardware. Its text gives the tick, file, line, cause and traceback.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    tick: u64,
    pub(crate) kind: FaultKind,
    message: String,
    traceback: Vec<String>,
}

impl Fault {
    pub(super) fn new(tick: u64, Failure { kind, message, traceback }: Failure) -> Self {
        Self { tick, kind, message, traceback }
    }

    pub(super) fn damaged(tick: u64, message: String) -> Self {
        Self { tick, kind: FaultKind::Cartridge, message, traceback: Vec::new() }
    }

    /// The tick in which it happened, or 0 for `main.lua` and `init`.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The file, line and cause, without the traceback.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.tick {
            0 => write!(formatter, "at start-up: {}", self.message)?,
            tick => write!(formatter, "at tick {tick}: {}", self.message)?,
        }
        if !self.traceback.is_empty() {
            write!(formatter, "\ntraceback:\n  {}", self.traceback.join("\n  "))?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
