//! Makes a play into a test that knows what it is for.

use std::path::Path;

use super::guide::Guide;
use super::judge::Judge;
use super::{Case, is_script, parse_replay, read_play, read_text};
use crate::cart::Cartridge;
use crate::disk;
use crate::error::LoadError;
use crate::replay::{Condition, MAX_OUTCOMES, Outcome, Replay, When, without_comment};

/// A line of the old test that the author wrote, with the comments above it.
struct OwnLine {
    text: String,
    milestone: Option<Outcome>,
}

/// What is carried over from a test that is being replaced.
#[derive(Default)]
struct Legacy {
    lines: Vec<OwnLine>,
    /// Milestones that `keep` wrote, and the author has since changed or taken out.
    rejected: Vec<Condition>,
    /// Those that `keep` wrote, and that make way for the new play's.
    replaced: Vec<Condition>,
}

/// Writes a play to `path` with its milestones. Of a test that is there already, the author's own lines stay.
/// Also returns the milestones that the old test had, and the new play does not reach.
pub fn keep(path: &Path, source: &Path, cartridge: &Cartridge) -> Result<(Case, Vec<Condition>), LoadError> {
    let legacy = if path.exists() { Legacy::read(path, cartridge)? } else { Legacy::of(source)? };
    write(path, &read_play(source, cartridge)?, legacy, cartridge)
}

/// The same for a play that is in no file, where there is no test yet.
pub fn keep_play(path: &Path, play: &Replay, cartridge: &Cartridge) -> Result<Case, LoadError> {
    write(path, play, Legacy::default(), cartridge).map(|(case, _)| case)
}

fn write(
    path: &Path,
    play: &Replay,
    legacy: Legacy,
    cartridge: &Cartridge,
) -> Result<(Case, Vec<Condition>), LoadError> {
    let mut replay = play.beginning();
    (1..=play.end).for_each(|tick| replay.push(play.input_at(tick)));
    play.marks().for_each(|tick| _ = replay.mark(tick));

    let (own_milestones, others): (Vec<_>, Vec<_>) =
        legacy.lines.into_iter().partition(|line| line.milestone.is_some());
    let own: Vec<Outcome> = own_milestones.iter().filter_map(|line| line.milestone.clone()).collect();

    let guide = Guide::record(cartridge, &replay);
    let mut milestones = guide.milestones();
    milestones.retain(|new| {
        !legacy.rejected.contains(&new.condition) && !own.iter().any(|own| own.condition == new.condition)
    });
    milestones.truncate(MAX_OUTCOMES.saturating_sub(own.len() + others.len()));

    let found_lines = milestones.iter().map(|new| (new.tick, format!("expect {} next\n", new.condition)));
    let own_lines = ticks_of(own, &replay, cartridge).into_iter().zip(own_milestones.into_iter().map(|line| line.text));
    let mut ordered: Vec<(u64, String)> = own_lines.chain(found_lines).collect();
    ordered.sort_by_key(|&(tick, _)| tick);

    let version = replay.version_after(0).max(if ordered.is_empty() { 1 } else { 2 });
    let mut text = format!("dreamtick replay {version}\n");
    text.extend(replay.header().split_inclusive('\n').skip(1));
    text.extend(others.into_iter().map(|line| line.text).chain(ordered.into_iter().map(|(_, line)| line)));
    text += &format!("{}{} end\n", replay.lines_after(0), replay.end);

    let replay = Replay::parse(&text).map_err(|(number, problem)| {
        let line = text.lines().nth(number - 1).unwrap_or_default();
        let cause = format!("its line `{line}` does not fit the new play: {problem}. Change that line, and keep again");
        LoadError::new(cause).in_file(path)
    })?;
    let mut dropped = legacy.replaced;
    dropped.retain(|old| !guide.reaches(old));
    let found: Vec<Condition> = milestones.into_iter().map(|new| new.condition).chain(legacy.rejected).collect();
    disk::write(path, text.as_bytes()).map_err(LoadError::new)?;
    let case = Case::new(path, replay, cartridge);
    case.write_guide(guide, &found)?;
    Ok((case, dropped))
}

/// When a play reaches each of some milestones. Those that it misses come after all ticks.
fn ticks_of(milestones: Vec<Outcome>, replay: &Replay, cartridge: &Cartridge) -> Vec<u64> {
    let mut replay = replay.clone();
    replay.outcomes = milestones;
    let (mut console, mut judge) = (replay.console(cartridge), Judge::new(&replay));
    for tick in 1..=replay.end {
        if judge.count_held() == replay.outcomes.len() || console.tick(replay.input_at(tick)).is_err() {
            break;
        }
        judge.look(console.view());
    }
    (0..replay.outcomes.len()).map(|index| judge.held_at(index).unwrap_or(u64::MAX)).collect()
}

impl Legacy {
    fn read(path: &Path, cartridge: &Cartridge) -> Result<Self, LoadError> {
        let text = read_text(path)?;
        // A damaged test is replaced all the same, and what can be read of it stays.
        let old = parse_replay(&text, path).unwrap_or_default();
        let found = Case::new(path, old, cartridge).guide().map(|guide| guide.found()).unwrap_or_default();
        Ok(Self::from_text(&text, found))
    }

    /// A play from a file may have lines of its own.
    fn of(play: &Path) -> Result<Self, LoadError> {
        Ok(if is_script(play) { Self::default() } else { Self::from_text(&read_text(play)?, Vec::new()) })
    }

    fn from_text(text: &str, found: Vec<Condition>) -> Self {
        let (mut lines, mut comments, mut rejected) = (Vec::new(), String::new(), found.clone());
        let mut replaced = Vec::new();
        for line in text.lines().map(str::trim) {
            let bare = without_comment(line).trim();
            let (word, rest) = bare.split_once(char::is_whitespace).unwrap_or((bare, ""));
            let milestone =
                rest.parse::<Outcome>().ok().filter(|outcome| word == "expect" && outcome.when == When::Next);
            if let Some(Outcome { condition, .. }) = milestone.as_ref().filter(|line| found.contains(&line.condition)) {
                rejected.retain(|other| other != condition);
                // A remark beside it makes it the author's.
                if bare == line {
                    replaced.push(condition.clone());
                    continue;
                }
            }
            if matches!(word, "expect" | "mask" | "checks") {
                lines.push(OwnLine { text: format!("{}{line}\n", std::mem::take(&mut comments)), milestone });
            } else if bare != line {
                comments += &format!("{}\n", line[without_comment(line).len()..].trim());
            }
        }
        lines.extend((!comments.is_empty()).then_some(OwnLine { text: comments, milestone: None }));
        Self { lines, rejected, replaced }
    }
}
