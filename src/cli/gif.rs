//! `dreamtick gif`.

use std::path::PathBuf;

use super::output::file_of_kind;
use super::play::locate;
use super::{Failure, Outcome, open};
use crate::console::TICKS_PER_SECOND;
use crate::replay::MAX_TICKS;
use crate::verify::{read_play, write_gif};

const MOST_SECONDS: u32 = 300;

/// Write a replay as an animated GIF, at 30 frames a second
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick gif my-game/tests/win.replay --from 120 --to 600 -o win.gif")]
pub struct Arguments {
    /// [default: the last play]
    replay: Option<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.gif", value_parser = file_of_kind("gif"))]
    output: PathBuf,
    /// The game [default: the one that the replay is in]
    #[arg(long)]
    cart: Option<PathBuf>,
    /// The first tick
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    from: u64,
    /// The last tick [default: the replay's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    to: Option<u64>,
    /// Enlarge each pixel this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4))]
    scale: u16,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let (game, replay) = locate(self.replay, self.cart)?;
        let cartridge = open(&game)?;
        let replay = read_play(&replay, &cartridge)?;
        let (from, to, most) = (self.from, self.to.unwrap_or(replay.end), u64::from(MOST_SECONDS * TICKS_PER_SECOND));
        if to < from || to - from >= most {
            return Err(format!("ticks {from} to {to} make no GIF: it takes 1 to {most}. Give --from and --to").into());
        }
        let fault = write_gif(&self.output, &cartridge, &replay, from..=to, self.scale)?;
        fault.map_or(Ok(()), |fault| Err(Failure::of(&fault, &game)))
    }
}
