//! Accepts what a test shows now.

use std::path::{Path, PathBuf};

use super::run::Run;
use super::{Case, Verdict, remove_files};
use crate::disk;
use crate::error::LoadError;
use crate::replay::Checks;
use crate::verify::builds;
use crate::verify::guide::{Guide, Recorder};
use crate::verify::shot::{Shot, Signature};
use crate::verify::timeline::{FRAMES, Format, Section, Timeline};
use crate::wording;

/// Expectations that are larger than this are a burden to a repository.
const LARGE: u64 = 16 << 20;

impl Case {
    /// Files that would not change are not touched.
    pub fn update(&self, print: &dyn Fn(&str), warn: &dyn Fn(&str)) -> Result<Verdict, LoadError> {
        let (mut goldens, mut new_goldens, mut last) = (Vec::new(), Vec::new(), None::<Signature>);
        let mut recorder = Recorder::new(&self.replay);
        let Run { timeline, findings } = self.run(self.comparing_checks(), print, |console, golden, timeline| {
            recorder.look(console);
            let has_signatures = timeline.checks.contains(Checks::FRAMES);
            if !has_signatures && golden.is_none() {
                return;
            }
            let (tick, shot) = (console.ticks(), Shot::of(console.frame(), &self.replay.masks));
            if has_signatures && !last.is_some_and(|last| last.matches(shot.frame())) {
                timeline.note(tick, FRAMES, Some(last.insert(Signature::of(shot.frame())).as_str()));
            }
            if let Some(path) = golden {
                if Shot::read(&path).as_ref() != Some(&shot) {
                    new_goldens.push((path.clone(), disk::png(shot.frame())));
                }
                goldens.push(path);
            }
        })?;
        if !findings.reasons.is_empty() {
            return Ok(Verdict::Failed(findings));
        }

        // The old expectations may be all that is known of the way that the play went, so the guide comes first.
        if !self.is_scripted() {
            let (old, new) = (self.guide(), recorder.finish());
            self.ground_lost(old.as_ref(), &new).inspect(|warning| warn(warning));
            self.write_guide(new, &old.map(|old| old.found()).unwrap_or_default())?;
        }
        // Stale ones go first, since on some systems a name in another letter case is the same file.
        let mut changed = remove_files(&self.expected(""), |path| self.is_stale_golden(path, &goldens))?;
        for (path, png) in &new_goldens {
            disk::write(path, png).map_err(LoadError::new)?;
            changed = true;
        }
        if !timeline.checks.is_empty() && timeline.write(&self.timeline_file(), Format::Expected)? {
            self.bulk(&timeline).inspect(|warning| warn(warning));
            changed = true;
        }
        self.clear_failures();
        self.cache.as_ref().and_then(|cache| builds::remember(cache, &self.cartridge, &self.replay, &timeline));
        Ok(if changed { Verdict::Updated } else { Verdict::Passed })
    }

    pub(super) fn is_stale_golden(&self, path: &Path, goldens: &[PathBuf]) -> bool {
        let is_of_a_tick = || path.file_stem().is_some_and(|stem| stem.to_string_lossy().parse::<u64>().is_ok());
        path.extension().is_some_and(|kind| kind == "png")
            && (self.is_scripted() || is_of_a_tick())
            && !goldens.iter().any(|golden| golden.file_name() == path.file_name())
    }

    /// A warning, if an update would accept a play that no longer gets where it did.
    pub fn loses_ground(&self) -> Option<String> {
        self.ground_lost(Some(&self.guide()?), &Guide::record(&self.cartridge, &self.replay))
    }

    /// A replay with milestones of its own has said where it must get.
    fn ground_lost(&self, old: Option<&Guide>, new: &Guide) -> Option<String> {
        let lost = old.filter(|old| !self.replay.has_milestones() && old.ticks() == new.ticks())?.lost_in(new)?;
        let path = self.path.display();
        Some(format!(
            "{path}: the play no longer gets where it did: {lost}. It has no milestones to say so. Go back to the game \
             as it was, and give it some with `dreamtick keep NAME --force --from {path}`"
        ))
    }

    fn bulk(&self, timeline: &Timeline) -> Option<String> {
        let path = self.timeline_file();
        let size = wording::bytes(path.metadata().ok().filter(|about| about.len() > LARGE)?.len() as usize);
        let busiest = timeline.keys().filter(|key| key.0 <= Section::Crowd).max_by_key(|key| timeline.count(key))?;
        let remedy = "Watch less, or leave `state` out of the replay's checks";
        Some(format!(
            "{}: it is {size}. `{}` alone changes {} times. {remedy}",
            path.display(),
            busiest.1,
            timeline.count(busiest)
        ))
    }
}
