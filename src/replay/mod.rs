//! Play-throughs: the replay format, and a console that follows one.
//!
//! A replay holds only what goes into a console. What should come out is kept beside it, by `verify`, so that
//! accepting new art never touches the input.

mod bot;
mod condition;
mod deck;
mod format;

pub use self::bot::Bot;
pub use self::condition::{Condition, Outcome, When};
pub use self::deck::Deck;
pub use self::format::{Checks, MAX_OUTCOMES, MAX_TICKS, Replay, without_comment};

/// The lines of one of our text formats, each with its number, after a first line such as `dreamtick replay 1`.
pub fn versioned_lines<'a>(
    text: &'a str,
    kind: &str,
    version: u32,
) -> Result<impl Iterator<Item = (usize, &'a str)> + use<'a>, (usize, String)> {
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (number, first) = lines.next().unwrap_or((1, ""));
    check_version(first, kind, version).map_err(|problem| (number, problem))?;
    Ok(lines)
}

pub fn check_version(first_line: &str, kind: &str, version: u32) -> Result<(), String> {
    match first_line.split_whitespace().collect::<Vec<_>>()[..] {
        ["dreamtick", stated_kind, stated, ..] if stated_kind == kind => match stated.parse::<u32>() {
            Ok(stated) if (1..=version).contains(&stated) => Ok(()),
            Ok(stated @ 1..) => {
                Err(format!("this is version {stated}, and this release reads up to {version}. Use a newer Dreamtick"))
            }
            _ => Err(format!("the version must be a number, as in \"dreamtick {kind} 1\"")),
        },
        _ => Err(format!("the first line must be \"dreamtick {kind} 1\"")),
    }
}
