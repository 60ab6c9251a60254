//! `dreamtick shot`.

use std::path::PathBuf;

use super::output::{file_of_kind, print};
use super::{Failure, Outcome, open, play_or_none};
use crate::disk;
use crate::replay::MAX_TICKS;

/// Save one tick's frame as a PNG
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick shot my-game --tick 300 --replay my-game/tests/win.replay -o win.png")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// The tick to show, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    tick: u64,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png", value_parser = file_of_kind("png"))]
    output: PathBuf,
    /// Take the seed, memory card and input from a replay
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        let replay = play_or_none(self.replay.as_deref(), &cartridge)?;
        let mut console = replay.console(&cartridge);
        for tick in 1..=self.tick {
            let result = console.tick(replay.input_at(tick));
            print(console.printed());
            result.map_err(|fault| Failure::of(&fault, &self.cart))?;
        }
        Ok(disk::write_png(&self.output, console.frame())?)
    }
}
