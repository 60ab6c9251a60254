//! Runs a replay once, and gathers what it shows.

use std::collections::BTreeMap;

use super::Reason;
use crate::cart::Cartridge;
use crate::console::{Console, Fault};
use crate::error::Kind;
use crate::error::LoadError;
use crate::replay::Checks;
use crate::replay::{Outcome, Replay, When};
use crate::verify::expected::Timeline;
use crate::verify::shot::{Shot, Signature};
use crate::verify::state::{self, Observer, State};
use crate::wording::unknown;

#[derive(Default)]
pub struct Run {
    /// It has frames only if none were expected.
    pub timeline: Timeline,
    pub goldens: BTreeMap<u64, Shot>,
    /// The ticks whose frames are not as expected.
    pub strays: Vec<u64>,
    pub fault: Option<Fault>,
    /// For each outcome, once it is known.
    settled: Vec<Option<Settled>>,
}

/// The tick that settled an outcome, whether it held, and the value.
type Settled = (u64, bool, Option<String>);

impl Run {
    pub fn new(
        cartridge: &Cartridge,
        replay: &Replay,
        expected: Option<&[Signature]>,
        print: &dyn Fn(&str),
    ) -> Result<Self, LoadError> {
        let (mut console, mut observer) = (replay.console(cartridge), Observer::default());
        let mut run = Self { settled: vec![None; replay.outcomes.len()], ..Self::default() };
        run.timeline.checks = replay.checks - Checks::OUTCOMES;
        for tick in 1..=replay.end {
            run.fault = console.tick(replay.input_at(tick)).err();
            print(console.printed());
            match &run.fault {
                Some(fault) if fault.kind() == Kind::File => return Err(LoadError(fault.diagnostic().clone())),
                Some(_) => break,
                None => run.timeline.ticks = tick,
            }
            observer.look(&console, |key, value| run.timeline.note(tick, key, value));
            run.settle(replay, &console, &observer.state);
            run.timeline.sounds.extend(console.view().cues().map(|cues| (tick, cues)));
            if replay.checks.contains(Checks::FRAMES) {
                run.look(replay, &mut console, expected);
            }
        }
        Ok(run)
    }

    fn look(&mut self, replay: &Replay, console: &mut Console, expected: Option<&[Signature]>) {
        let (tick, frame) = (console.ticks(), console.frame());
        let copy = (replay.is_golden(tick) || !replay.masks.is_empty()).then(|| Shot::of(frame, &replay.masks));
        let frame = copy.as_ref().map_or(frame, Shot::frame);
        match expected {
            Some(expected) => {
                self.strays.extend(expected.get(tick as usize - 1).filter(|it| !it.matches(frame)).map(|_| tick))
            }
            None => {
                let same = self.timeline.frames.last().copied().filter(|last| last.matches(frame));
                self.timeline.frames.push(same.unwrap_or_else(|| Signature::of(frame)));
            }
        }
        self.goldens.extend(copy.filter(|_| replay.is_golden(tick)).map(|shot| (tick, shot)));
    }

    fn settle(&mut self, replay: &Replay, console: &Console, state: &State) {
        let tick = console.ticks();
        for (outcome, settled) in replay.outcomes.iter().zip(&mut self.settled).filter(|(_, settled)| settled.is_none())
        {
            let value = state::look_up(console, state, &outcome.condition.name);
            let holds = outcome.condition.holds(value);
            let is_settled = match outcome.when {
                When::At(due) => tick == due,
                When::By(due) => holds || tick == due,
                When::Always => !holds && value.is_some(),
                When::AtTheEnd => tick == replay.end,
            };
            *settled = is_settled.then(|| (tick, holds, value.map(String::from)));
        }
    }

    /// Its fault, and the outcomes that did not hold. No update can accept these.
    pub fn wrongs(&self, replay: &Replay) -> Vec<Reason> {
        let fault =
            self.fault.iter().map(|fault| Reason { check: "fault", tick: fault.tick(), text: fault.to_string() });
        let judge = |(outcome, settled): (&Outcome, &Option<Settled>)| {
            let name = &outcome.condition.name;
            let has_existed = matches!(settled, Some((_, _, Some(_))))
                || name.ends_with(".count")
                || self.timeline.names().any(|known| known == name);
            let (tick, problem) = match settled {
                _ if !has_existed && self.fault.is_none() => {
                    (replay.end, unknown("value", name, self.timeline.names()))
                }
                Some((tick, false, value)) => {
                    (*tick, format!("at tick {tick} it is {}", value.as_deref().unwrap_or("nil")))
                }
                _ => return None,
            };
            Some(Reason { check: "outcome", tick, text: format!("expected {outcome}, but {problem}") })
        };
        let outcomes = replay.outcomes.iter().zip(&self.settled).filter(|_| replay.checks.contains(Checks::OUTCOMES));
        fault.chain(outcomes.filter_map(judge)).collect()
    }
}
