//! All that editions differ in. Each difference is one named condition, and no other code compares editions.
//!
//! A change that a working game could notice waits for a new edition, and a game moves up only when its author says so.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    /// Of a game that names none.
    #[default]
    One = 1,
    Two = 2,
}

impl Edition {
    /// Of a new game.
    pub const LATEST: Self = Self::Two;

    pub fn from_number(number: u64) -> Option<Self> {
        [Self::One, Self::Two].into_iter().find(|edition| edition.number() == number)
    }

    /// As `cart.toml` and a cartridge write it.
    pub fn number(self) -> u64 {
        self as u64
    }

    pub fn is_from_a_later_release(number: u64) -> bool {
        number > Self::LATEST.number()
    }

    /// Otherwise `__mode` does nothing, and a weak table keeps its entries.
    pub fn weak_tables_let_go(self) -> bool {
        self >= Self::Two
    }
}
