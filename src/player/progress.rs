//! Which of a game's saves belong on the player's real memory card.
//!
//! Only changes go there, name by name, so two copies of a game that run at once keep each other's saves. And none go
//! there once the play has been wound back past a save, since its card is then older than the real one.

use crate::cart::MemoryCard;
use crate::console::TICKS_PER_SECOND;

/// After a write that failed.
const TICKS_BETWEEN_TRIES: u32 = TICKS_PER_SECOND;

pub struct Progress {
    /// The console's card as it was when the real one last had all its changes.
    stored: MemoryCard,
    /// The console's card after the latest tick that counts.
    latest: MemoryCard,
    is_left_behind: bool,
    ticks_to_wait: u32,
}

impl Progress {
    pub fn new(real: MemoryCard) -> Self {
        Self { stored: real.clone(), latest: real, is_left_behind: false, ticks_to_wait: 0 }
    }

    /// Takes the console's card from before and after a tick that was played, and not replayed.
    /// Returns whether the play has just been left behind.
    pub fn note_tick(&mut self, before: &MemoryCard, after: &MemoryCard) -> bool {
        self.ticks_to_wait = self.ticks_to_wait.saturating_sub(1);
        if self.is_left_behind {
            return false;
        }
        // A rerun makes the same card anew. Bytes are compared since a NaN is not equal to itself.
        self.is_left_behind = !before.is_unchanged_from(&self.latest) && before.to_bytes() != self.latest.to_bytes();
        if !self.is_left_behind {
            if !self.has_changes() {
                self.stored = before.clone();
            }
            self.latest = after.clone();
        }
        self.is_left_behind
    }

    pub fn has_changes(&self) -> bool {
        !self.latest.is_unchanged_from(&self.stored)
    }

    pub fn is_due(&self) -> bool {
        self.has_changes() && self.ticks_to_wait == 0
    }

    /// The real card as it should become.
    pub fn merged_into(&self, real: &MemoryCard) -> Result<MemoryCard, String> {
        real.with_changes(&self.stored, &self.latest)
    }

    /// Whether merging would replace something that another copy of the game has saved.
    #[cfg(feature = "desktop")]
    pub fn conflicts_with(&self, real: &MemoryCard) -> bool {
        let is_theirs = |name| real.get(name) != self.stored.get(name) && real.get(name) != self.latest.get(name);
        self.stored.names_changed_in(&self.latest).any(is_theirs)
    }

    pub fn note_write(&mut self, has_succeeded: bool) {
        if has_succeeded {
            self.stored = self.latest.clone();
        } else {
            self.ticks_to_wait = TICKS_BETWEEN_TRIES;
        }
    }

    /// Returns the card for a new play. Changes that could not be written yet are on it, and are still due.
    pub fn restart(&mut self, real: MemoryCard) -> MemoryCard {
        let latest = self.merged_into(&real).unwrap_or_else(|_| self.latest.clone());
        *self = Self { latest: latest.clone(), ..Self::new(real) };
        latest
    }
}
