//! `dreamtick play`.

use std::path::PathBuf;

use super::keep::last_play;
use super::selection::game_of;
use super::{Outcome, open, window};
use crate::replay::MAX_TICKS;
use crate::verify::read_play;

/// Watch a replay or a scripted test in a window, seek in it, and take over
///
/// Space pauses, the arrows and the mouse seek, and Enter takes over. The replay and your memory card never change.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick play my-game/tests/win.replay --tick 160")]
pub struct Arguments {
    /// [default: the last play]
    replay: Option<PathBuf>,
    /// The game [default: the one that the replay is in]
    #[arg(long)]
    cart: Option<PathBuf>,
    /// Start paused at this tick
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    tick: Option<u64>,
}

/// A replay that may be left out, and its game.
pub fn locate(replay: Option<PathBuf>, cart: Option<PathBuf>) -> Result<(PathBuf, PathBuf), String> {
    match replay {
        Some(replay) => Ok((cart.unwrap_or_else(|| game_of(&replay)), replay)),
        None => last_play(cart.as_deref()),
    }
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let (game, replay) = locate(self.replay, self.cart)?;
        let cartridge = open(&game)?;
        let replay = read_play(&replay, &cartridge)?;
        window::watch(&game, cartridge, replay, self.tick)
    }
}
