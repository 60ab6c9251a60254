//! `dreamtick eval`.

use std::path::PathBuf;

use super::output::print;
use super::{Failure, Outcome, open, play_or_none};
use crate::replay::MAX_TICKS;

/// Show the value of a Lua expression after some tick
///
/// It can use globals, the console's functions, and each `local` that a function of the game uses.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dreamtick eval my-game --tick 300 --replay my-game/tests/win.replay 'world.first(\"hero\")'"
)]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// The tick, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    tick: u64,
    /// Take the seed, memory card and input from a replay or a scripted test
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    #[arg(allow_hyphen_values = true)]
    expression: String,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        let replay = play_or_none(self.replay.as_deref(), &cartridge)?;
        let mut console = replay.console(&cartridge);
        for tick in 1..=self.tick {
            console.tick(replay.input_at(tick)).map_err(|fault| Failure::of(&fault, &self.cart))?;
        }
        let value = console.evaluate(&self.expression).map_err(|problem| format!("in the expression: {problem}"))?;
        print(&(value + "\n"));
        Ok(())
    }
}
