//! One game in a page: its recording, what it prints, and its memory card.

use super::host::{self, Stored};
use crate::cart::{Cartridge, MemoryCard};
use crate::game::Severity;
use crate::input::Input;
use crate::player::{Game, Progress};
use crate::replay::{Deck, Replay};

/// A visitor cannot rewind, so the deck keeps no snapshots.
const REWIND_BYTES: usize = 0;

pub struct Play {
    pub deck: Deck,
    /// What the browser has, from this page or from another tab.
    pub card: MemoryCard,
    progress: Progress,
    /// What a replay saves is not the visitor's progress.
    is_following: bool,
}

impl Play {
    pub fn new(cartridge: Cartridge, card: MemoryCard) -> Self {
        Self {
            deck: Deck::new(cartridge, Replay::new(host::new_seed(), card.clone()), REWIND_BYTES),
            progress: Progress::new(card.clone()),
            card,
            is_following: false,
        }
    }

    /// Starts again. The visitor's input counts only once the replay has run out.
    pub fn follow(&mut self, replay: Replay) {
        self.deck.load(self.deck.cartridge.clone(), replay);
        self.is_following = true;
    }

    fn keep_card(&mut self, before: &MemoryCard) {
        if self.is_following {
            return;
        }
        self.progress.note_tick(before, self.deck.console.card());
        if self.progress.is_due() {
            let merged = self.progress.merged_into(&self.card).inspect_err(|problem| host::warn(problem));
            // The page tells the visitor if the browser refuses.
            let kept = merged.ok().filter(|card| host::keep(Stored::Card, &card.to_text()));
            self.progress.note_write(kept.is_some());
            if let Some(card) = kept {
                self.card = card;
            }
        }
    }
}

impl Game for Play {
    fn deck(&mut self) -> &mut Deck {
        &mut self.deck
    }

    fn run_tick(&mut self, input: Option<Input>) {
        if let Some(input) = input
            && self.deck.tick() == self.deck.replay.end
        {
            self.deck.record(input);
        }
        let before = self.deck.console.card().clone();
        let result = self.deck.advance();
        let console = &self.deck.console;
        if let Some(lines) = console.printed().strip_suffix('\n') {
            host::print(lines);
        }
        for entry in console.view().log().filter(|entry| entry.severity >= Severity::Warn) {
            host::warn(&entry.to_string());
        }
        match result {
            Ok(()) => self.keep_card(&before),
            // The card is not kept, since the tick may have left it half written.
            Err(fault) => host::warn(&format!("error: {fault}")),
        }
    }

    fn mark_golden(&mut self) -> String {
        "only the game's author can mark a golden frame".into()
    }

    fn restart(&mut self) {
        let card = self.progress.restart(self.card.clone());
        self.follow(Replay::new(host::new_seed(), card));
        self.is_following = false;
    }
}
