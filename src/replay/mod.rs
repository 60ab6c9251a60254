//! Play-throughs as files, and as tests.
//!
//! A replay holds only what goes into a console. What should come out is kept beside it, so that accepting new art
//! never touches the input.

mod bot;
mod builds;
mod condition;
mod deck;
mod expected;
mod explain;
pub mod explore;
mod format;
mod gif;
mod heavy;
pub mod plays;
mod recorder;
pub mod report;
mod shot;
mod state;
mod verify;

pub use self::bot::Bot;
pub use self::condition::{Condition, Outcome, When};
pub use self::deck::Deck;
pub use self::format::{MAX_TICKS, Replay};
pub use self::gif::write_gif;
pub use self::recorder::Recorder;
pub use self::verify::{Case, Depth, Findings, Verdict};
use crate::cart::LoadError;

/// The lines of one of our text formats, each with its number, after a first line such as `dreamtick replay 1`.
fn versioned_lines<'a>(
    text: &'a str,
    kind: &str,
    version: u32,
) -> Result<impl Iterator<Item = (usize, &'a str)> + use<'a>, (usize, String)> {
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (number, first) = lines.next().unwrap_or((1, ""));
    match first.split_whitespace().collect::<Vec<_>>()[..] {
        ["dreamtick", stated_kind, stated, ..] if stated_kind == kind => match stated.parse::<u32>() {
            Ok(stated) if (1..=version).contains(&stated) => Ok(lines),
            Ok(stated @ 1..) => Err((
                number,
                format!("this is version {stated}, and this release reads up to {version}. Use a newer Dreamtick"),
            )),
            _ => Err((number, format!("the version must be a number, as in \"dreamtick {kind} {version}\""))),
        },
        _ => Err((number, format!("the first line must be \"dreamtick {kind} {version}\""))),
    }
}

/// Reads a text file, and puts its name on what `parse` finds wrong with a line.
fn read_lines<T>(path: &std::path::Path, parse: fn(&str) -> Result<T, (usize, String)>) -> Result<T, LoadError> {
    let unreadable = |problem: &str| LoadError(format!("{}: {problem}", path.display()));
    let bytes = crate::import::read_file(path).map_err(|problem| unreadable(&problem))?;
    let (text, _) = crate::import::decode_text(bytes).map_err(unreadable)?;
    parse(&text).map_err(|(line, problem)| LoadError(format!("{}:{line}: {problem}", path.display())))
}

#[cfg(fuzzing)]
pub fn fuzz(text: &str) {
    _ = expected::Timeline::parse(text).map(|timeline| timeline.changes(&Default::default(), 99).len());
    _ = Replay::parse(text).map(|replay| (replay.input_at(replay.end), replay.to_string()));
}
