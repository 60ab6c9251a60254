//! Compares what a test shows with what it showed when it was accepted.

mod compare;
mod findings;
mod frames;
mod run;
mod update;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::findings::{Check, Findings};
use self::frames::FrameChecker;
use self::run::Run;
use super::explain::{Detective, Pixels};
use super::guide::Guide;
use super::proofs::Proofs;
use super::timeline::{FRAMES, Format, Section, Timeline};
use super::{builds, heavy, is_script, read_play};
use crate::cart::Cartridge;
use crate::disk;
use crate::error::LoadError;
use crate::replay::{Checks, Condition, Replay};
use crate::video::Rect;

pub enum Verdict {
    Passed,
    Updated,
    Failed(Box<Findings>),
}

/// How much of a failure is shown. Each takes more runs than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Pictures,
    Film,
}

/// One replay or scripted test of one game, with its expectations in a folder beside it.
pub struct Case {
    pub path: PathBuf,
    pub replay: Replay,
    pub cartridge: Cartridge,
    /// Nothing in this folder can change a verdict.
    cache: Option<PathBuf>,
}

impl Case {
    pub fn open(path: &Path, cartridge: &Cartridge) -> Result<Self, LoadError> {
        Ok(Self::new(path, read_play(path, cartridge)?, cartridge))
    }

    pub(super) fn new(path: &Path, replay: Replay, cartridge: &Cartridge) -> Self {
        Self { path: path.into(), replay, cartridge: cartridge.clone(), cache: disk::cache_folder("") }
    }

    pub fn is_scripted(&self) -> bool {
        is_script(&self.path)
    }

    fn expected(&self, file: &str) -> PathBuf {
        self.path.with_extension("expected").join(file)
    }

    fn timeline_file(&self) -> PathBuf {
        self.expected("ticks.txt")
    }

    fn guide_file(&self) -> PathBuf {
        self.expected("guide.txt")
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

    /// The way that the play went when it was last accepted or mended, as far as that is known.
    pub(super) fn guide(&self) -> Option<Guide> {
        let own = Timeline::read(&self.guide_file(), Format::Guide).map(Guide::from);
        let derived = || Timeline::read(&self.timeline_file(), Format::Expected).ok();
        own.ok().or_else(|| Some(Guide::derive(derived()?, &self.replay)))
    }

    /// `found` are the milestones that `keep` wrote, and the author did not.
    pub(super) fn write_guide(&self, guide: Guide, found: &[Condition]) -> Result<(), LoadError> {
        guide.with_found(found).write(&self.guide_file())
    }

    /// Ways in which it tests less than it seems to.
    pub fn warnings(&self) -> Vec<String> {
        let replay = &self.replay;
        let (width, height) = self.cartridge.manifest().screen;
        let screen = Rect::new(0, 0, width as i32, height as i32);
        let is_masked = || screen.points().all(|at| replay.masks.iter().any(|mask| mask.contains(at)));
        let warnings = [
            (
                !replay.has_input() && replay.script.is_none(),
                "it has no input, so it tests only what the game does by itself",
            ),
            (
                !replay.outcomes.is_empty() && !replay.checks.contains(Checks::OUTCOMES),
                "its expect lines are not checked. Add `outcomes` to its checks",
            ),
            (
                replay.checks.contains(Checks::FRAMES) && is_masked(),
                "its masks cover the screen, so no pixel is checked",
            ),
        ];
        let given = warnings.into_iter().filter(|&(applies, _)| applies);
        given.map(|(_, warning)| format!("{}: {warning}", self.path.display())).collect()
    }

    fn clear_failures(&self) {
        // Pictures that stay do no harm.
        _ = remove_files(&self.failures(), |path| {
            let name = path.to_string_lossy();
            [".actual.png", ".expected.png", ".diff.png", "index.html"].iter().any(|end| name.ends_with(end))
        });
        // These fail, as they should, unless the folders are empty.
        self.failures().ancestors().take(2).for_each(|folder| _ = fs::remove_dir(folder));
    }

    /// Empty if there are none, or the test has no use for them.
    fn expectations(&self) -> Result<Timeline, LoadError> {
        match self.timeline_file().exists() && !self.comparing_checks().is_empty() {
            true => Timeline::read(&self.timeline_file(), Format::Expected),
            false => Ok(Timeline::new(Checks::empty())),
        }
    }

    /// `is_heavy` tests the machine too, and trusts no cache.
    pub fn verify(&self, is_heavy: bool, print: &dyn Fn(&str)) -> Result<Verdict, LoadError> {
        self.clear_failures();
        let (expected, checks, end) = (self.expectations()?, self.comparing_checks(), self.replay.end);
        let is_accepted = expected.checks.contains(checks);
        let has_signatures = is_accepted && checks.contains(Checks::FRAMES);
        let cache = self.cache.as_ref().filter(|_| has_signatures && !is_heavy);
        let proofs = cache.and_then(|cache| Proofs::open(cache, &self.replay));
        let mut frames =
            FrameChecker::new(&self.replay.masks, has_signatures.then(|| expected.playhead(FRAMES)), proofs);
        let Run { timeline, mut findings } = self.run(checks, print, |console, golden, _| {
            if self.is_scripted() || is_accepted && console.ticks() <= expected.ticks {
                frames.check(console, golden);
            }
        })?;
        frames.proofs.take().and_then(Proofs::save);

        let mut sound = None;
        if !is_accepted {
            let when = if findings.has(Check::Fault) { "Once the fault is mended, " } else { "" };
            let text = format!("nothing is expected of it yet. {when}`dreamtick test --update` accepts what it shows");
            findings.add(Check::Replay, end, text);
        } else if !checks.is_empty() {
            if expected.ticks != end {
                findings.add(
                    Check::Replay,
                    end,
                    format!("it has {end} ticks, and had {} when it was accepted", expected.ticks),
                );
            }
            if checks.contains(Checks::STATE) {
                findings.compare_state(&expected, &timeline);
            }
            if checks.contains(Checks::SOUND) {
                sound = findings.compare_sound(&expected, &timeline);
            }
        }
        self.tell_of_goldens(&frames, &mut findings);
        findings.strays = frames.strays;
        findings.tell_strays(&[]);
        expected.check().and(timeline.check())?;
        if let Some((tick, how)) = is_heavy.then(|| heavy::check(&self.cartridge, &self.replay)).flatten() {
            findings.add(Check::Machine, tick, format!("tick {tick}: {how}"));
        }

        if findings.reasons.is_empty() {
            self.cache.as_ref().and_then(|cache| builds::remember(cache, &self.cartridge, &self.replay, &expected));
            return Ok(Verdict::Passed);
        }
        let traced =
            if findings.strays_first() { self.trace(&self.detective(&expected), &findings, false) } else { Vec::new() };
        findings.tell_strays(&traced);
        findings.name_cause(sound, &traced);
        Ok(Verdict::Failed(findings))
    }

    fn tell_of_goldens(&self, frames: &FrameChecker, findings: &mut Findings) {
        if self.is_scripted() && findings.reasons.is_empty() {
            // The script has ended before it, or no longer takes it.
            for stale in files_in(&self.expected("")).filter(|path| self.is_stale_golden(path, &frames.goldens)) {
                findings.add(
                    Check::Replay,
                    self.replay.end,
                    format!("the test does not take the golden {}", stale.display()),
                );
            }
        }
        for (tick, path) in &frames.missing {
            findings.add(Check::Replay, *tick, format!("tick {tick}: {} is missing or damaged", path.display()));
        }
    }

    fn detective<'a>(&'a self, expected: &'a Timeline) -> Detective<'a> {
        // A script plays each build in its own way, so the ticks of two do not match.
        let cache = self.cache.as_ref().filter(|_| !self.is_scripted());
        let then = cache.and_then(|cache| builds::recall(cache, &self.replay, expected));
        Detective { replay: &self.replay, expected, now: &self.cartridge, then }
    }

    /// Those that a failure tells of get pictures, if any do.
    fn trace(&self, detective: &Detective, findings: &Findings, has_pictures: bool) -> Vec<Pixels> {
        let strays = &findings.strays;
        let goldens = strays.goldens.iter().take(strays.samples.len().max(3));
        let mut ticks: std::collections::BTreeMap<u64, Option<&Path>> =
            strays.samples.iter().map(|&tick| (tick, None)).collect();
        ticks.extend(goldens.map(|(tick, path)| (*tick, Some(path.as_path()))));
        let told = [strays.samples.first().copied(), strays.goldens.first().map(|&(tick, _)| tick)];
        detective.pixels(&ticks, |tick| has_pictures && told.contains(&Some(tick)))
    }

    /// Goes back over a failure, for the entities and the lines behind it. Its pictures go to the folder of failures.
    pub fn explain(&self, findings: &mut Findings, detail: Detail) -> Result<(), LoadError> {
        if findings.changes.is_empty() && !findings.has(Check::Frames) && detail < Detail::Film {
            return Ok(());
        }
        // An update can fail on its outcomes while its old expectations are damaged.
        let expected = self.expectations().unwrap_or_else(|_| Timeline::new(Checks::empty()));
        let detective = self.detective(&expected);

        let crowds = findings.changes.iter().filter(|change| change.section == Section::Crowd);
        let members = detective.members(&crowds.map(|crowd| crowd.name.as_str()).collect::<Vec<_>>(), compare::KEPT);
        if !members.is_empty() {
            let is_opened = |kind: &str| members.iter().any(|member| member.name.starts_with(&format!("{kind}[")));
            let others =
                findings.changes.iter().filter(|change| change.section != Section::Crowd || !is_opened(&change.name));
            findings.set_changes(others.cloned().chain(members.iter().cloned()).collect());
        }

        let mut traced = self.trace(&detective, findings, true);
        findings.tell_strays(&traced);
        findings.tell_scopes(&traced);
        traced.retain(|pixels| pixels.pictures.is_some());
        for pixels in &traced {
            self.leave_pictures(pixels, findings);
        }
        if detail == Detail::Film {
            findings.film = detective.film(traced.first().map_or(findings.reasons[0].tick, |pixels| pixels.tick));
        }
        findings.pixels = traced;
        expected.check()
    }

    fn leave_pictures(&self, pixels: &Pixels, findings: &mut Findings) {
        let is_its = |reason: &&mut findings::Reason| reason.check == Check::Frames && reason.tick == pixels.tick;
        let Some((pictures, reason)) = pixels.pictures.as_ref().zip(findings.reasons.iter_mut().find(is_its)) else {
            return;
        };
        let named = [
            ("expected", pictures.expected.as_ref()),
            ("actual", Some(&pictures.actual)),
            ("diff", Some(&pictures.marked)),
        ];
        for (kind, png) in named.into_iter().filter_map(|(kind, png)| Some((kind, png?))) {
            let path = self.failures().join(format!("{}.{kind}.png", pixels.tick));
            let told = disk::write(&path, png).map_or_else(|problem| problem, |()| path.display().to_string());
            reason.text += &format!("\n  {told}");
        }
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths: std::collections::BTreeSet<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.into_iter().filter(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'))
}

/// Says whether it removed any.
fn remove_files(folder: &Path, is_doomed: impl Fn(&Path) -> bool) -> Result<bool, LoadError> {
    let doomed: Vec<PathBuf> = files_in(folder).filter(|path| is_doomed(path)).collect();
    for path in &doomed {
        fs::remove_file(path).map_err(|error| LoadError::new(format!("cannot be removed: {error}")).in_file(path))?;
    }
    Ok(!doomed.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A forged proof makes a wrong frame pass. So frames with proofs are really not drawn, and `--heavy` reads none.
    #[test]
    fn a_planted_proof_fools_a_warm_run_and_not_a_heavy_one() {
        let folder = tempfile::tempdir().unwrap();
        let cache = folder.path().join(".cache");
        let case = |color: &str| {
            fs::write(
                folder.path().join("main.lua"),
                format!("function draw() gfx.clear(sys.tick() == 2 and {color} or 0) end"),
            )
            .unwrap();
            let replay = Replay::parse("dreamtick replay 1\n3 end").unwrap();
            let case =
                Case::new(&folder.path().join("tests/a.replay"), replay, &Cartridge::open(folder.path()).unwrap());
            Case { cache: Some(cache.clone()), ..case }
        };
        let passes = |case: &Case, is_heavy| matches!(case.verify(is_heavy, &|_| ()).unwrap(), Verdict::Passed);
        let red = case("0xff0000");
        red.update(&|_| (), &|_| ()).unwrap();
        assert!(passes(&red, false));
        let blue = case("0x0000ff");
        assert!(!passes(&blue, false) && !passes(&blue, false));

        let (expected, mut proofs) = (blue.expectations().unwrap(), Proofs::open(&cache, &blue.replay).unwrap());
        let (mut console, mut signatures) = (blue.replay.console(&blue.cartridge), expected.playhead(FRAMES));
        for tick in 1..=2 {
            console.tick(blue.replay.input_at(tick)).unwrap();
            let proof = proofs.next(console.view().display_list(), signatures.at(tick), None);
            proofs.settle(proof, true);
        }
        proofs.save().unwrap();
        assert!(passes(&blue, false));
        assert!(!passes(&blue, true));
    }
}
