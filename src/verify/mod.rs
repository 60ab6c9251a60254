//! Replays as files and as tests: recording them, checking them, explaining a failure, and exploring.

mod builds;
mod case;
mod expected;
mod explain;
pub mod explore;
mod gif;
mod heavy;
pub mod plays;
mod recorder;
pub mod report;
mod shot;
mod state;

use std::path::Path;

pub use self::case::{Case, Depth, Findings, Verdict};
pub use self::gif::write_gif;
pub use self::recorder::Recorder;
use crate::error::{LoadError, Location};
use crate::import;
use crate::replay::Replay;

pub fn read_replay(path: &Path) -> Result<Replay, LoadError> {
    read_lines(path, Replay::parse)
}

/// Reads a text file, and puts its name on what `parse` finds wrong with a line.
fn read_lines<T>(path: &Path, parse: fn(&str) -> Result<T, (usize, String)>) -> Result<T, LoadError> {
    let unreadable = |problem: &str| LoadError::new(problem).in_file(path);
    let bytes = import::read_file(path).map_err(|problem| unreadable(&problem))?;
    let (text, _) = import::decode_text(bytes).map_err(unreadable)?;
    parse(&text).map_err(|(line, problem)| LoadError::new(problem).at(Location::line(path.display(), line as u32)))
}

#[cfg(fuzzing)]
pub fn fuzz(text: &str) {
    _ = expected::Timeline::parse(text).map(|timeline| timeline.changes(&Default::default(), 99).len());
    _ = Replay::parse(text).map(|replay| (replay.input_at(replay.end), replay.to_string()));
}
