//! Compares what a replay shows with what it showed when it was accepted.

mod run;

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use self::run::Run;
use super::expected::{Change, Timeline};
use super::explain::{Detective, Pixels, Still};
use super::shot::Shot;
use super::state::Section;
use super::{builds, heavy};
use crate::cart::Cartridge;
use crate::disk;
use crate::error::LoadError;
use crate::replay::Checks;
use crate::replay::Replay;
use crate::verify::read_replay;
use crate::wording::counted;

const TIMELINE: &str = "ticks.txt";

/// How many changed values a failure lists, and how many it keeps for the long form.
const LISTED: usize = 6;
const KEPT: usize = 200;

/// How many ticks to each side of its change a value's history shows.
const HISTORY_REACH: u64 = 3;

pub enum Verdict {
    Passed,
    Updated,
    Failed(Box<Findings>),
}

/// How hard to look.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    /// Tests the machine too.
    pub heavy: bool,
    /// A failure gets a film strip.
    pub film: bool,
}

pub struct Reason {
    pub check: &'static str,
    pub tick: u64,
    pub text: String,
}

/// Why a replay has failed.
#[derive(Default)]
pub struct Findings {
    /// The earliest first.
    pub reasons: Vec<Reason>,
    /// The first difference of each value, the earliest first.
    pub changes: Vec<Change>,
    /// Of the first of those: ticks, each with what it was and what it is.
    pub history: Vec<(u64, String, String)>,
    /// The first frame that differs, and then the first golden one, if that is a later one.
    pub pixels: Vec<Pixels>,
    pub film: Vec<Still>,
}

impl Findings {
    pub fn of(reasons: Vec<Reason>) -> Box<Self> {
        Box::new(Self { reasons, ..Self::default() })
    }

    pub fn add(&mut self, check: &'static str, tick: u64, text: String) {
        self.reasons.push(Reason { check, tick, text });
    }

    /// Whether an update would make it pass.
    pub fn can_be_accepted(&self) -> bool {
        !self.reasons.iter().any(|reason| matches!(reason.check, "fault" | "outcome" | "machine"))
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = |reason: &Reason| format!("{:8}{}", reason.check, reason.text.replace('\n', "\n        "));
        out.write_str(&self.reasons.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.section {
            Section::Crowd => write!(out, "tick {}: the entities of the kind `{}` differ", self.tick, self.name),
            _ => write!(out, "tick {}: `{}` was {} and is {}", self.tick, self.name, self.was, self.is),
        }
    }
}

/// One replay of one game, with its expectations in the folder `NAME.expected` beside it.
pub struct Case {
    pub path: PathBuf,
    pub replay: Replay,
    pub cartridge: Cartridge,
}

impl Case {
    pub fn open(path: &Path, cartridge: &Cartridge) -> Result<Self, LoadError> {
        Ok(Self { path: path.into(), replay: read_replay(path)?, cartridge: cartridge.clone() })
    }

    fn expected(&self, file: &str) -> PathBuf {
        self.path.with_extension("expected").join(file)
    }

    fn golden(&self, tick: u64) -> PathBuf {
        self.expected(&format!("{tick}.png"))
    }

    pub fn failures(&self) -> PathBuf {
        self.path.with_file_name("failures").join(self.path.file_stem().unwrap_or_default())
    }

    /// Those that compare with expectations.
    fn comparing_checks(&self) -> Checks {
        self.replay.checks - Checks::OUTCOMES
    }

    /// Accepts what the replay shows now. Files that would not change are not touched.
    pub fn update(&self, print: &dyn Fn(&str)) -> Result<Verdict, LoadError> {
        let run = Run::new(&self.cartridge, &self.replay, None, print)?;
        let mut findings = Findings::of(run.wrongs(&self.replay));
        if !findings.reasons.is_empty() {
            findings.add("", self.replay.end, "this cannot be accepted: mend the game, or the replay".into());
            return Ok(Verdict::Failed(findings));
        }
        let mut changed = false;
        for (&tick, shot) in
            run.goldens.iter().filter(|&(&tick, shot)| Shot::read(&self.golden(tick)).as_ref() != Some(shot))
        {
            disk::write_png(&self.golden(tick), shot.frame()).map_err(LoadError::new)?;
            changed = true;
        }
        let (path, text) = (self.expected(TIMELINE), run.timeline.to_string());
        if !self.comparing_checks().is_empty() && !Timeline::read(&path).is_ok_and(|old| old.to_string() == text) {
            disk::write(&path, text.as_bytes()).map_err(LoadError::new)?;
            changed = true;
        }
        let tick_of = |name: &str| name.strip_suffix(".png")?.parse().ok();
        changed |=
            remove_files(&self.expected(""), |name| tick_of(name).is_some_and(|tick| !run.goldens.contains_key(&tick)));
        self.clear_failures();
        builds::remember(&self.cartridge, &self.replay, &run.timeline);
        Ok(if changed { Verdict::Updated } else { Verdict::Passed })
    }

    fn clear_failures(&self) {
        remove_files(&self.failures(), |name| {
            [".actual.png", ".expected.png", ".diff.png", "index.html"].iter().any(|end| name.ends_with(end))
        });
        // These fail, as they should, unless the folders are empty.
        self.failures().ancestors().take(2).for_each(|folder| _ = fs::remove_dir(folder));
    }

    pub fn verify(&self, depth: Depth, print: &dyn Fn(&str)) -> Result<Verdict, LoadError> {
        self.clear_failures();
        let (path, end) = (self.expected(TIMELINE), self.replay.end);
        let is_accepted = path.exists() && !self.comparing_checks().is_empty();
        let expected = if is_accepted { Timeline::read(&path)? } else { Timeline::default() };
        let run = Run::new(&self.cartridge, &self.replay, Some(&expected.frames), print)?;
        let mut findings = Findings::of(run.wrongs(&self.replay));
        if self.comparing_checks().is_empty() && self.replay.outcomes.is_empty() {
            findings.add(
                "outcome",
                end,
                "it checks only outcomes, and has none. Add one: expect score >= 30 by 900".into(),
            );
        } else if !self.comparing_checks().is_empty()
            && (!is_accepted || !expected.checks.contains(self.comparing_checks()))
        {
            findings.add(
                "replay",
                end,
                "nothing is expected of it yet. `dreamtick test --update` accepts what it shows".into(),
            );
        } else if is_accepted {
            if expected.ticks != end {
                findings.add(
                    "replay",
                    end,
                    format!("it has {end} ticks, and had {} when it was accepted", expected.ticks),
                );
            }
            self.compare(&expected, &run, &mut findings);
        }
        if let Some((tick, how)) = depth.heavy.then(|| heavy::check(&self.cartridge, &self.replay)).flatten() {
            findings.add("machine", tick, format!("tick {tick}: {how}"));
        }
        findings.reasons.sort_by_key(|reason| reason.tick);
        let Some(first) = findings.reasons.first() else {
            builds::remember(&self.cartridge, &self.replay, &expected);
            return Ok(Verdict::Passed);
        };
        if depth.film {
            let middle = findings.pixels.first().map_or(first.tick, |pixels| pixels.tick);
            findings.film = Detective::new(&self.cartridge, &self.replay, &expected).film(middle);
        }
        Ok(Verdict::Failed(findings))
    }

    fn compare(&self, expected: &Timeline, run: &Run, findings: &mut Findings) {
        let detective = std::cell::LazyCell::new(|| Detective::new(&self.cartridge, &self.replay, expected));
        let last = expected.ticks.min(run.timeline.ticks);
        if self.replay.checks.contains(Checks::STATE) {
            compare_state(expected, &run.timeline, last, &|crowd| detective.members(crowd), findings);
        }
        if self.replay.checks.contains(Checks::SOUND) {
            compare_sound(expected, &run.timeline, last, findings);
        }
        if let Some(&tick) = run.strays.first() {
            let pixels = detective.pixels(tick, Shot::read(&self.golden(tick)));
            let text =
                format!("tick {tick}: the first frame that differs, of {}: {}", run.strays.len(), pixels.place());
            self.add_pixels(text, pixels, findings);
        }
        let mut wrong_goldens = Vec::new();
        for (&tick, shot) in &run.goldens {
            match Shot::read(&self.golden(tick)) {
                Some(golden) => wrong_goldens.extend((golden != *shot).then_some((tick, golden))),
                None => findings.add(
                    "frames",
                    tick,
                    format!("tick {tick}: {} is missing or damaged", self.golden(tick).display()),
                ),
            }
        }
        let count = wrong_goldens.len();
        if let Some((tick, golden)) =
            wrong_goldens.into_iter().next().filter(|(tick, _)| Some(tick) != run.strays.first())
        {
            let pixels = detective.pixels(tick, Some(golden));
            self.add_pixels(
                format!("tick {tick}: the first golden that differs, of {count}: {}", pixels.place()),
                pixels,
                findings,
            );
        }
    }

    /// Also leaves the pictures in the folder of failures.
    fn add_pixels(&self, mut text: String, pixels: Pixels, findings: &mut Findings) {
        for (kind, shot) in
            [("expected", pixels.expected.as_ref()), ("actual", Some(&pixels.actual)), ("diff", Some(&pixels.marked))]
        {
            let path = self.failures().join(format!("{}.{kind}.png", pixels.tick));
            if let Some(written) = shot.map(|shot| disk::write_png(&path, shot.frame())) {
                text +=
                    &written.map_or_else(|problem| format!("\n  {problem}"), |()| format!("\n  {}", path.display()));
            }
        }
        findings.add("frames", pixels.tick, text);
        findings.pixels.push(pixels);
    }
}

/// `members` gives the values behind a changed digest.
fn compare_state(
    expected: &Timeline,
    actual: &Timeline,
    last: u64,
    members: &dyn Fn(&Change) -> Vec<Change>,
    findings: &mut Findings,
) {
    let mut changes = expected.changes(actual, last);
    if let Some(first) = changes.first().filter(|first| first.section != Section::Crowd) {
        let key = (first.section, first.name.clone());
        let ticks = first.tick.saturating_sub(HISTORY_REACH).max(1)..=(first.tick + HISTORY_REACH).min(last);
        findings.history = ticks
            .map(|tick| (tick, expected.value_at(&key, tick).into(), actual.value_at(&key, tick).into()))
            .collect();
    }
    // Each takes two more runs, so only the first digest is opened up.
    if let Some(index) = changes.iter().position(|change| change.section == Section::Crowd) {
        let members = members(&changes[index]);
        if !members.is_empty() {
            changes.splice(index..=index, members);
        }
    }
    // A game may watch an entity's field under the name that it has anyway.
    let mut seen = BTreeSet::new();
    changes.retain(|change| seen.insert(change.name.clone()));
    changes.iter().take(LISTED).for_each(|change| findings.add("state", change.tick, change.to_string()));
    if let Some(next) = changes.get(LISTED) {
        findings.add("state", next.tick, format!("and {}", counted(changes.len() - LISTED, "more value")));
    }
    changes.truncate(KEPT);
    findings.changes = changes;
}

fn compare_sound(expected: &Timeline, actual: &Timeline, last: u64, findings: &mut Findings) {
    let ticks = expected.sounds.keys().chain(actual.sounds.keys());
    let differing: BTreeSet<u64> =
        ticks.copied().filter(|tick| *tick <= last && expected.sounds.get(tick) != actual.sounds.get(tick)).collect();
    if let Some(tick) = differing.first() {
        let [was, is] =
            [expected, actual].map(|side| side.sounds.get(tick).map_or("nothing".into(), |cues| format!("`{cues}`")));
        findings.add(
            "sound",
            *tick,
            format!("tick {tick}: it was {was} and is {is} ({} in all)", counted(differing.len(), "tick")),
        );
    }
}

/// Says whether it removed any.
fn remove_files(folder: &Path, doomed: impl Fn(&str) -> bool) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| doomed(&entry.file_name().to_string_lossy()) && fs::remove_file(entry.path()).is_ok())
        .count()
        > 0
}
