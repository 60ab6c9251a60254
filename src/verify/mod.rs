//! Plays as tests: recording them, checking them, explaining a failure, mending them, and exploring.
//!
//! ```text
//! NAME.test.lua ─► scripted ─┐          ┌─► judge: outcomes        ┌─► guide: the way that it went ─► mend
//!                            ├─► Case ──┼─► timeline: expectations │
//! NAME.replay ───────────────┘          └──── when it is accepted ─┘
//! ```

mod archive;
mod builds;
mod case;
mod explain;
pub mod explore;
mod gif;
mod guide;
mod heavy;
mod helm;
mod judge;
pub mod keeping;
pub mod mend;
mod moves;
pub mod plays;
mod proofs;
mod recorder;
pub mod report;
mod route;
mod scripted;
mod shot;
mod state;
mod timeline;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

pub use self::case::{Case, Check, Detail, Findings, Verdict};
pub use self::gif::write_gif;
pub use self::recorder::Recorder;
pub use self::scripted::is_script;
use crate::cart::Cartridge;
use crate::error::{LoadError, Location};
use crate::import;
use crate::replay::Replay;

/// A replay's file, or what a scripted test plays in a game.
pub fn read_play(path: &Path, cartridge: &Cartridge) -> Result<Replay, LoadError> {
    if is_script(path) { scripted::record(path, cartridge) } else { read_replay(path) }
}

fn read_replay(path: &Path) -> Result<Replay, LoadError> {
    parse_replay(&read_text(path)?, path)
}

fn parse_replay(text: &str, path: &Path) -> Result<Replay, LoadError> {
    Replay::parse(text)
        .map_err(|(line, problem)| LoadError::new(problem).at(Location::line(path.display(), line as u32)))
}

fn read_text(path: &Path) -> Result<String, LoadError> {
    let unreadable = |problem: &str| LoadError::new(problem).in_file(path);
    let bytes = import::read_file(path).map_err(|problem| unreadable(&problem))?;
    Ok(import::decode_text(bytes).map_err(unreadable)?.0)
}

/// Names a replay in a cache, wherever its file is and whatever it expects.
fn digest_of_input(replay: &Replay) -> u64 {
    XxHash3_64::oneshot(format!("{}{}{}", replay.beginning().header(), replay.lines_after(0), replay.end).as_bytes())
}

/// The files that are not hidden, in order. Links are followed, and each folder is entered once. A link that leads
/// nowhere is an error, since it may have held tests.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let (mut files, mut entered, mut folders) = (Vec::new(), BTreeSet::new(), BTreeSet::from([root.to_owned()]));
    let unreadable = |path: &Path, error| LoadError::new(format!("cannot be read: {error}")).in_file(path);
    while let Some(folder) = folders.pop_first() {
        if !entered.insert(folder.canonicalize().map_err(|error| unreadable(&folder, error))?) {
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(|error| unreadable(&folder, error))? {
            let entry = entry.map_err(|error| unreadable(&folder, error))?;
            if entry.file_name().to_string_lossy().starts_with('.') || entry.file_name() == "__MACOSX" {
                continue;
            }
            let path = entry.path();
            match fs::metadata(&path) {
                Ok(about) if about.is_dir() => _ = folders.insert(path),
                Ok(_) => files.push(path),
                // Another test may have just cleared its pictures away.
                Err(_) if !path.is_symlink() => {}
                Err(error) => return Err(unreadable(&path, error)),
            }
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(fuzzing)]
pub fn fuzz(text: &str) {
    use self::timeline::{Format, Timeline};
    let empty = Timeline::new(Default::default());
    _ = Timeline::parse(text.as_bytes(), Format::Expected).map(|timeline| timeline.changes(&empty, 99).len());
    _ = Timeline::parse(text.as_bytes(), Format::Guide).map(|timeline| guide::Guide::from(timeline).milestones().len());
    _ = Replay::parse(text).map(|replay| (replay.input_at(replay.end), replay.to_string()));
}
