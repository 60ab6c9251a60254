//! All that editions differ in. Each difference is one named condition, and no other code compares editions.
//!
//! A change that a working game could notice waits for a new edition, and a game moves up only when its author says so.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    /// Of a game that names none.
    #[default]
    One,
    Two,
}

impl Edition {
    /// Otherwise `__mode` does nothing, and a weak table keeps its entries.
    pub fn weak_tables_let_go(self) -> bool {
        self >= Self::Two
    }
}
