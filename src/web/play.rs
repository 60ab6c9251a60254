//! One game in a page: its recording, what it prints, and its memory card.

use super::host::{self, Stored};
use crate::cart::{Cartridge, MemoryCard};
use crate::game::Severity;
use crate::input::Input;
use crate::player::Game;
use crate::replay::{Deck, Replay};

/// A visitor cannot rewind, so the deck keeps no snapshots.
const REWIND_BYTES: usize = 0;

pub struct Play {
    pub deck: Deck,
    /// As the browser was last given it.
    card: MemoryCard,
    /// What a replay saves is not the visitor's progress.
    is_following: bool,
}

impl Play {
    pub fn new(cartridge: Cartridge, card: MemoryCard) -> Self {
        Self {
            deck: Deck::new(cartridge, Replay::new(host::new_seed(), card.clone()), REWIND_BYTES),
            card,
            is_following: false,
        }
    }

    /// Starts again. The visitor's input counts only once the replay has run out.
    pub fn follow(&mut self, replay: Replay) {
        self.deck.load(self.deck.cartridge.clone(), replay);
        self.is_following = true;
    }

    fn keep_card(&mut self) {
        let card = self.deck.console.card();
        if !self.is_following && !card.is_unchanged_from(&self.card) {
            self.card = card.clone();
            host::keep(Stored::Card, &card.to_text());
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
        let result = self.deck.advance();
        let console = &self.deck.console;
        if let Some(lines) = console.printed().strip_suffix('\n') {
            host::print(lines);
        }
        for entry in console.view().log().filter(|entry| entry.severity >= Severity::Warn) {
            host::warn(&entry.to_string());
        }
        match result {
            Ok(()) => self.keep_card(),
            // The card is not kept, since the tick may have left it half written.
            Err(fault) => host::warn(&format!("error: {fault}")),
        }
    }

    fn mark_golden(&mut self) -> String {
        "only the game's author can mark a golden frame".into()
    }

    fn restart(&mut self) {
        self.follow(Replay::new(host::new_seed(), self.card.clone()));
        self.is_following = false;
    }
}
