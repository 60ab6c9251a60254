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
pub use self::format::{Checks, MAX_TICKS, Replay};

/// The lines of one of our text formats, each with its number, after a first line such as `dreamtick replay 1`.
pub fn versioned_lines<'a>(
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
            _ => Err((number, format!("the version must be a number, as in \"dreamtick {kind} 1\""))),
        },
        _ => Err((number, format!("the first line must be \"dreamtick {kind} 1\""))),
    }
}
