//! `dreamtick run`.

use std::path::{Path, PathBuf};

use super::session::{Options, Session};
use super::{Outcome, open, window};
use crate::cart::Cartridge;
use crate::cart::MemoryCard;
use crate::input::Input;
use crate::replay::{Deck, MAX_TICKS, Replay};

/// Play a game, in a window or without one
///
/// Pad 1 is the arrows, X (a), C (b), S (x), D (y) and Enter (start). Escape opens the menu, which lists the other
/// keys. Every play is recorded, for `keep`. When a source file is saved, the play is run again with it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick run my-game")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        start(&self.cart, open(&self.cart)?, &self.options, true)
    }
}

/// `has_tools` is whether the author's keys work in the window.
pub fn start(cart: &Path, cartridge: Cartridge, options: &Options, has_tools: bool) -> Outcome {
    if !options.headless {
        return window::run(cart, cartridge, options, has_tools);
    }
    let replay =
        options.opening(&cartridge)?.unwrap_or_else(|| Replay::new(options.seed.unwrap_or(0), MemoryCard::default()));
    let last = replay.end + options.ticks.unwrap_or(0);
    let mut session = Session::begin(cart, options, Deck::new(cartridge, replay, 0))?;
    session.catch_up();
    while session.deck.tick() < last.min(MAX_TICKS) && !session.deck.is_over() {
        session.play(Input::NONE);
    }
    session.end()
}
