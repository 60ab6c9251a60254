//! Stands in for `window.rs` in a build without the `desktop` feature.

use std::path::Path;

use super::Outcome;
use super::session::Options;
use crate::cart::Cartridge;
use crate::replay::Replay;

fn refuse(remedy: &str) -> Outcome {
    Err(format!("this build has no window, as its `desktop` feature is off. {remedy}").into())
}

pub fn run(_: &Path, _: Cartridge, _: &Options, _: bool) -> Outcome {
    refuse("Add --headless --ticks N")
}

pub fn watch(_: &Path, _: Cartridge, _: Replay, _: Option<u64>) -> Outcome {
    refuse("`dreamtick shot` and `dreamtick gif` need none")
}

pub fn shelf() -> Outcome {
    refuse("`dreamtick --help` lists the commands")
}
