//! Repairs the input of a replay that no longer meets its outcomes, with the old run as its guide.
//!
//! ```text
//! guide ─► course ─► search ─► frontier: which play to go on from ─► tidy, rewrite, account
//!                      │ ▲
//!     plight ─► tactic ▼ │ progress: how far it got; hazards: what hurt it
//!                     pilot: the input of each tick
//! ```
//!
//! A cursor runs through the old play, and the new one uses the input under it. Scenes, areas, dialogues and milestones
//! are gates: the cursor waits at each until it has come true again, which puts the two plays back in step.
//!
//! The old build is never run, so a repair does not depend on any cache.

mod account;
mod course;
mod frontier;
mod gauge;
mod hazards;
mod pilot;
mod plight;
mod progress;
mod rewrite;
mod search;
mod tactic;
mod tidy;
mod walk;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::course::Course;
use self::search::Search;
use super::{Case, Check, Findings, parse_replay, read_text};
use crate::disk;
use crate::error::LoadError;
use crate::replay::Replay;

pub enum Repair {
    /// It meets its outcomes as it is, or has none.
    Needless,
    /// The lines say what has changed.
    Made(Vec<String>),
    /// Its file has been left alone. The lines say how far the search got.
    Failed(Box<Findings>, Vec<String>),
}

pub trait Listener {
    /// So many of the replay's ticks have been got through.
    fn progress(&self, tick: u64);
    /// Keeps a play that has come to a fault, and says where.
    fn keep(&self, play: &Replay) -> Option<PathBuf>;
}

pub fn mend(case: &Case, time: Duration, listener: &dyn Listener) -> Result<Repair, LoadError> {
    let deadline = Instant::now() + time;
    let findings = case.judge()?;
    if findings.reasons.is_empty() {
        return Ok(Repair::Needless);
    }
    if case.is_scripted() {
        return Ok(Repair::Failed(
            findings,
            vec!["a scripted test finds its own way. Mend the script, or the game".into()],
        ));
    }
    if findings.has(Check::Fault) || findings.has(Check::Test) {
        return Ok(Repair::Failed(findings, vec!["other input would only hide that, so none was looked for".into()]));
    }

    let guide = case.guide();
    let course = Course::new(&case.replay, guide.as_ref());
    let mut search = Search::new(&case.cartridge, &case.replay, &course, deadline);
    let steps = search.run(&|tick| listener.progress(tick));
    let fault = search.crash.as_ref().map(|crash| {
        let kept = listener.keep(&rewrite::play_of(&case.replay, &crash.steps));
        let place = kept.map(|path| format!(". To watch it: dreamtick play {}", path.display()));
        format!("a play that it tried failed {}{}", crash.fault.headline(), place.unwrap_or_default())
    });
    if search.crash.as_ref().is_some_and(|crash| crash.is_the_recordings) {
        let why = "that is the recorded play, and other input would only hide it".into();
        return Ok(Repair::Failed(findings, fault.into_iter().chain([why]).collect()));
    }
    let Some(steps) = steps else {
        let gave_up = format!("no repair was found in {} s, and the file is as it was", time.as_secs());
        let hints = [
            (guide.is_none(), "it has never been accepted, so there was no old run to go by"),
            (
                search.has_been_late(),
                "it was too late for an outcome. If the tick is not the point, write `next` for `by`",
            ),
        ];
        let hints = hints.into_iter().filter(|&(applies, _)| applies).map(|(_, hint)| hint.into());
        return Ok(Repair::Failed(
            findings,
            [gave_up, how_far(&search)].into_iter().chain(hints).chain(fault).collect(),
        ));
    };
    let steps = tidy::tidy(&case.cartridge, &case.replay, steps);

    let text = rewrite::rewrite(&read_text(&case.path)?, &case.replay, &steps);
    let mended = Case::new(&case.path, parse_replay(&text, &case.path)?, &case.cartridge);
    // The file may have been edited during the search.
    let (left, new_guide) = mended.judge_and_guide()?;
    if !left.reasons.is_empty() {
        return Ok(Repair::Failed(left, vec!["the repair does not hold, and the file is as it was".into()]));
    }
    let lines = account::account(&course, &steps, &new_guide);
    disk::write(&case.path, text.as_bytes()).map_err(LoadError::new)?;
    mended.write_guide(new_guide, &guide.map(|guide| guide.found()).unwrap_or_default())?;
    Ok(Repair::Made(lines.into_iter().chain(fault).collect()))
}

fn how_far(search: &Search) -> String {
    match (search.furthest.last_milestone(), search.furthest_gate()) {
        (Some((last, tick)), _) => format!("the last milestone that it reached is {}, at tick {tick}", last.condition),
        (None, Some(gate)) => format!("it reached no milestone, and got as far as {}", gate.condition),
        (None, None) => "it reached no milestone".into(),
    }
}
