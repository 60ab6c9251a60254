//! The CPU that a tick has left.
//!
//! A unit is about one Lua instruction, and no unit should stand for more than about ten nanoseconds of real work.
//! Work is paid for before it is done, and a loop of unknown length stops once the fuel is gone. What it then leaves
//! half done does not matter, since the tick ends in a fault.

use std::cell::Cell;

use crate::error::{Error, Result};

/// No single charge counts for more, so the counter cannot overflow.
const LARGEST_CHARGE: u64 = 1 << 40;

/// Lua's interpreter spends from the same counter, and moves the reserve to it a slice at a time.
#[repr(C)]
pub struct Fuel {
    slice: Cell<i64>,
    reserve: Cell<i64>,
}

impl Fuel {
    pub fn new(units: u64) -> Self {
        Self { slice: Cell::new(units as i64), reserve: Cell::new(0) }
    }

    /// For tools, which are not on a budget.
    pub fn unlimited() -> Self {
        Self::new(i64::MAX as u64)
    }

    /// Pays for work that is small, or has its own bound.
    #[inline]
    pub fn charge(&self, units: usize) {
        self.slice.set(self.slice.get() - (units as u64).min(LARGEST_CHARGE) as i64);
    }

    /// Pays for `count` things at `each`, and fails if they cannot be afforded.
    #[inline]
    pub fn spend(&self, count: usize, each: usize) -> Result<()> {
        self.charge(count.saturating_mul(each));
        self.check()
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_spent() { Err(Error::OutOfFuel) } else { Ok(()) }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left() < 0
    }

    /// Negative once it is spent.
    #[inline]
    pub fn left(&self) -> i64 {
        self.slice.get() + self.reserve.get()
    }

    pub fn set(&self, units: i64) {
        self.slice.set(units - self.reserve.get());
    }
}
