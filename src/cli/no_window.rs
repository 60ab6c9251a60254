//! Stands in for `window.rs` in a build without the `desktop` feature.

use std::path::Path;

use super::Outcome;
use super::session::Options;
use crate::cart::Cartridge;
use crate::debug::adapter::Adapter;
use crate::replay::{Deck, Replay};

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

pub fn debug(mut adapter: Adapter, deck: Deck) -> (Adapter, Deck) {
    adapter.wire.show("stderr", "this build has no window. Launch with \"headless\": true\n");
    (adapter, deck)
}
