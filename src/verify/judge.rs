//! Follows a play, and says which of its outcomes hold.

use super::state::{self, look_up};
use super::timeline::MISSING;
use crate::console::View;
use crate::replay::{Checks, Outcome, Replay, When};
use crate::wording::{counted, unknown};

/// It is small, so a search keeps one beside each snapshot.
#[derive(Clone)]
pub struct Judge<'a> {
    outcomes: &'a [Outcome],
    standings: Vec<Standing>,
    tick: u64,
}

#[derive(Clone, Default)]
struct Standing {
    ruling: Ruling,
    /// A name that never has a value is a slip, whatever its condition makes of `nil`.
    has_existed: bool,
}

#[derive(Clone, Default)]
enum Ruling {
    #[default]
    Open,
    Held(u64),
    /// With the value that it had.
    Broken(u64, Option<String>),
}

/// An outcome that does not hold.
pub struct Miss {
    /// Among the replay's outcomes.
    pub index: usize,
    pub tick: u64,
    pub text: String,
}

impl<'a> Judge<'a> {
    pub fn new(replay: &'a Replay) -> Self {
        let outcomes = if replay.checks.contains(Checks::OUTCOMES) { &replay.outcomes[..] } else { &[] };
        Self { outcomes, standings: vec![Standing::default(); outcomes.len()], tick: 0 }
    }

    pub fn outcomes(&self) -> &'a [Outcome] {
        self.outcomes
    }

    /// After each tick.
    pub fn look(&mut self, view: View) {
        self.tick += 1;
        let (tick, mut awaits_milestone) = (self.tick, false);
        for (outcome, standing) in self.outcomes.iter().zip(&mut self.standings) {
            let is_due = matches!(standing.ruling, Ruling::Open)
                && match outcome.when {
                    When::At(due) => tick == due,
                    When::By(_) | When::Always => true,
                    When::Next => !awaits_milestone,
                    When::AtTheEnd => false,
                };
            if standing.has_existed && !is_due {
                continue;
            }
            let value = look_up(view, &outcome.condition.name);
            standing.has_existed |= value.is_some();
            if !is_due {
                continue;
            }
            match (outcome.when, outcome.condition.holds(value.as_deref())) {
                (When::Always, true) => {}
                (When::Always, false) if value.is_none() => {}
                (_, true) => standing.ruling = Ruling::Held(tick),
                (When::Next, false) => awaits_milestone = true,
                (When::By(due), false) if tick < due => {}
                (_, false) => standing.ruling = Ruling::Broken(tick, value.map(String::from)),
            }
        }
    }

    /// The tick on which an outcome was met for good.
    pub fn held_at(&self, index: usize) -> Option<u64> {
        if let Ruling::Held(tick) = self.standings[index].ruling { Some(tick) } else { None }
    }

    pub fn count_held(&self) -> usize {
        (0..self.outcomes.len()).filter_map(|index| self.held_at(index)).count()
    }

    /// The tick, while some outcome has yet to hold by a later one.
    pub fn tick_if_pressed(&self) -> Option<u64> {
        let is_pressing = |(outcome, standing): (&Outcome, &Standing)| {
            matches!((outcome.when, &standing.ruling), (When::By(_), Ruling::Open))
        };
        self.outcomes.iter().zip(&self.standings).any(is_pressing).then_some(self.tick)
    }

    /// Whether no way of going on could meet them all.
    pub fn is_lost(&self) -> bool {
        self.standings.iter().any(|standing| matches!(standing.ruling, Ruling::Broken(..)))
    }

    /// Whether a replay could end here, and pass.
    pub fn is_content(&self, view: View) -> bool {
        let is_past = |outcome: &Outcome| !matches!(outcome.when, When::At(due) | When::By(due) if due > self.tick);
        self.outcomes.iter().all(is_past) && (0..self.outcomes.len()).all(|index| self.is_met(index, view))
    }

    fn is_met(&self, index: usize, view: View) -> bool {
        let (Outcome { condition, when }, standing) = (&self.outcomes[index], &self.standings[index]);
        standing.has_existed
            && match (&standing.ruling, when) {
                (Ruling::Held(_), _) | (Ruling::Open, When::Always) => true,
                (Ruling::Open, When::AtTheEnd) => condition.holds(look_up(view, &condition.name).as_deref()),
                _ => false,
            }
    }

    /// The last milestone that has been reached, with its tick.
    pub fn last_milestone(&self) -> Option<(&'a Outcome, u64)> {
        let milestones = self.outcomes.iter().enumerate().filter(|(_, outcome)| outcome.when == When::Next);
        milestones.map_while(|(index, outcome)| Some((outcome, self.held_at(index)?))).last()
    }

    /// Those that are broken already. After a fault, the rest cannot be told.
    pub fn broken(&self) -> Vec<Miss> {
        let miss = |(index, standing): (usize, &Standing)| match &standing.ruling {
            Ruling::Broken(tick, value) => Some(self.miss(index, *tick, &stood_at(*tick, value.as_deref()))),
            _ => None,
        };
        self.standings.iter().enumerate().filter_map(miss).collect()
    }

    /// For a play that ends here. Of the milestones, only the first that is missed is told.
    pub fn misses(&self, view: View) -> Vec<Miss> {
        let is_missed_milestone =
            |&index: &usize| self.outcomes[index].when == When::Next && self.held_at(index).is_none();
        let later_milestones: Vec<usize> = (0..self.outcomes.len()).filter(is_missed_milestone).skip(1).collect();
        let miss = |index: usize| {
            let (outcome, standing) = (&self.outcomes[index], &self.standings[index]);
            let name = &outcome.condition.name;
            let now = stood_at(self.tick, look_up(view, name).as_deref());
            match &standing.ruling {
                Ruling::Open if outcome.when == When::Next => {
                    let since = self
                        .last_milestone()
                        .map_or(String::new(), |(last, tick)| format!(" after {}, at tick {tick}", last.condition));
                    let rest = match later_milestones.len() {
                        0 => String::new(),
                        count => format!(", nor to {}", counted(count, "later milestone")),
                    };
                    let value = if standing.has_existed { now } else { never_existed(name, view) };
                    self.miss(index, self.tick, &format!("the play does not get there{since}{rest}: {value}"))
                }
                _ if !standing.has_existed => self.miss(index, self.tick, &never_existed(name, view)),
                Ruling::Broken(tick, value) => self.miss(index, *tick, &stood_at(*tick, value.as_deref())),
                _ => self.miss(index, self.tick, &now),
            }
        };
        let missed =
            (0..self.outcomes.len()).filter(|index| !self.is_met(*index, view) && !later_milestones.contains(index));
        missed.map(miss).collect()
    }

    fn miss(&self, index: usize, tick: u64, problem: &str) -> Miss {
        Miss { index, tick, text: format!("expected {}, but {problem}", self.outcomes[index]) }
    }
}

fn stood_at(tick: u64, value: Option<&str>) -> String {
    format!("at tick {tick} it is {}", value.unwrap_or(MISSING))
}

fn never_existed(name: &str, view: View) -> String {
    let names = state::names(view);
    if names.iter().any(|known| known == name) {
        format!("`{name}` never has a value")
    } else {
        unknown("value", name, names)
    }
}
