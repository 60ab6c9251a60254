//! Runs a test once, and gathers what it shows.

use std::path::PathBuf;

use super::Case;
use super::findings::{Check, Findings};
use crate::console::Console;
use crate::error::{Kind, LoadError};
use crate::replay::Checks;
use crate::verify::guide::{Guide, Recorder};
use crate::verify::judge::Judge;
use crate::verify::scripted;
use crate::verify::state::Observer;
use crate::verify::timeline::{SOUND, Timeline};

pub struct Run {
    /// Of its state and sound, as far as the test checks those.
    pub timeline: Timeline,
    /// Its fault, and the outcomes that did not hold. No update can accept these.
    pub findings: Box<Findings>,
}

/// Looks at the frame of each tick that ends well. It gets the file of the tick's golden, if there should be one.
pub trait Viewer: FnMut(&mut Console, Option<PathBuf>, &mut Timeline) {}
impl<F: FnMut(&mut Console, Option<PathBuf>, &mut Timeline)> Viewer for F {}

impl Case {
    /// Only its fault and its outcomes.
    pub fn judge(&self) -> Result<Box<Findings>, LoadError> {
        Ok(self.run(Checks::empty(), &|_| (), |_, _, _| ())?.findings)
    }

    /// With the way that the play goes, from the same run.
    pub(in crate::verify) fn judge_and_guide(&self) -> Result<(Box<Findings>, Guide), LoadError> {
        let mut recorder = Recorder::new(&self.replay);
        let run = self.run(Checks::empty(), &|_| (), |console, _, _| recorder.look(console))?;
        Ok((run.findings, recorder.finish()))
    }

    pub(super) fn run(&self, checks: Checks, print: &dyn Fn(&str), mut viewer: impl Viewer) -> Result<Run, LoadError> {
        let replay = &self.replay;
        let mut console = replay.console(&self.cartridge);
        let mut timeline = Timeline::new(checks);
        let (mut observer, mut judge) = (Observer::default(), Judge::new(replay));
        for tick in 1..=replay.end {
            let result = console.tick(replay.input_at(tick));
            print(console.printed());
            match result {
                Err(fault) if fault.kind() == Kind::File => return Err(LoadError(fault.diagnostic().clone())),
                Err(_) => break,
                Ok(()) => timeline.ticks = tick,
            }
            let view = console.view();
            judge.look(view);
            if checks.contains(Checks::STATE) {
                observer.look(view, |key, value| _ = timeline.note(tick, key, value));
            }
            if let Some(cues) = view.cues().filter(|_| checks.contains(Checks::SOUND)) {
                timeline.note(tick, SOUND, Some(&cues));
            }
            let golden = match self.is_scripted() {
                true => view.golden().map(|name| self.expected(&format!("{name}.png"))),
                false => (checks.contains(Checks::FRAMES) && replay.is_golden(tick)).then(|| self.golden(tick)),
            };
            viewer(&mut console, golden, &mut timeline);
        }
        Ok(Run { timeline, findings: self.wrongs(&console, &judge) })
    }

    fn wrongs(&self, console: &Console, judge: &Judge) -> Box<Findings> {
        let (mut findings, view, end) = (Box::<Findings>::default(), console.view(), self.replay.end);
        let misses = if console.fault().is_some() { judge.broken() } else { judge.misses(view) };
        if let Some(miss) = misses.iter().min_by_key(|miss| miss.tick) {
            findings.cause = format!("{} is missed", judge.outcomes()[miss.index].condition);
        }
        misses.into_iter().for_each(|miss| findings.add(Check::Outcome, miss.tick, miss.text));

        let flaw = if let Some(fault) = console.fault() {
            let place = fault.diagnostic().location.as_ref();
            findings.cause = place.map_or_else(|| fault.message().into(), |place| format!("a fault at {place}"));
            findings.add(Check::Fault, fault.tick(), fault.to_string());
            None
        } else if self.is_scripted() && view.scripted_input().is_some() {
            Some(match view.has_quit() {
                true => "the game has quit, and the script is still waiting".into(),
                false => {
                    format!("the script is still waiting after {} ticks, which is the limit", scripted::MOST_TICKS)
                }
            })
        } else if !self.is_scripted() && self.comparing_checks().is_empty() && self.replay.outcomes.is_empty() {
            Some("it checks only outcomes, and has none. Add one: expect score >= 30 by 900".into())
        } else {
            None
        };
        if let Some(flaw) = flaw {
            findings.cause.clone_from(&flaw);
            findings.add(Check::Test, end, flaw);
        }
        findings
    }
}
