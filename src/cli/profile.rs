//! `dreamtick profile`.

use std::path::PathBuf;

use super::output::{file_of_kind, print, say};
use super::{Failure, Outcome, open, play_or_none};
use crate::debug::Scripts;
use crate::debug::profile::{Profile, flame_graph};
use crate::disk;
use crate::replay::MAX_TICKS;

/// Show where a game's CPU, drawing time and RAM go, by function and by line
///
/// CPU units are counted exactly, and are the same on every computer. Only the times of drawing are measured.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick profile my-game --replay my-game/tests/win.replay --flame flame.svg")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// Take the seed, memory card and input from a replay or a scripted test
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// How many ticks to run [default: the replay's length, or 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    ticks: Option<u64>,
    /// Look at this tick alone. 0 is the start-up
    #[arg(long, value_name = "N", conflicts_with = "ticks", value_parser = clap::value_parser!(u64).range(0..=MAX_TICKS))]
    tick: Option<u64>,
    /// How long each list may be
    #[arg(long, value_name = "N", default_value_t = 10)]
    rows: usize,
    /// Write a flame graph too
    #[arg(long, value_name = "FILE.svg", value_parser = file_of_kind("svg"))]
    flame: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        let (replay, scripts) = (play_or_none(self.replay.as_deref(), &cartridge)?, Scripts::of(&cartridge)?);
        let last = self.ticks.unwrap_or(if self.replay.is_some() { replay.end } else { 600 });
        let profile = Profile::of(&cartridge, &replay, self.tick.map_or(1..=last, |tick| tick..=tick));
        print(&profile.report(&scripts, self.rows));
        self.flame.map(|path| disk::write(&path, flame_graph(&profile, &scripts).as_bytes())).transpose()?;
        if let Some(replay) = self.replay.filter(|_| self.tick.is_none()) {
            say(&format!("\n--tick N profiles one tick, and `dreamtick play {} --tick N` shows it", replay.display()));
        }
        profile.fault.map_or(Ok(()), |fault| Err(Failure::of(&fault, &self.cart)))
    }
}
