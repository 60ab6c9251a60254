//! Why a test has failed.

use std::fmt;

use crate::verify::explain::{Pixels, Still};
use crate::verify::timeline::{Change, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Fault,
    Outcome,
    /// The test itself is at fault, and no update would help.
    Test,
    /// Its expectations are missing, or of another replay.
    Replay,
    State,
    Sound,
    Frames,
    /// `--heavy` has caught the console out.
    Machine,
}

impl Check {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Outcome => "outcome",
            Self::Test => "test",
            Self::Replay => "replay",
            Self::State => "state",
            Self::Sound => "sound",
            Self::Frames => "frames",
            Self::Machine => "machine",
        }
    }
}

pub struct Reason {
    pub check: Check,
    pub tick: u64,
    pub text: String,
}

#[derive(Default)]
pub struct Findings {
    /// The earliest first.
    pub reasons: Vec<Reason>,
    /// In words that leave out ticks and values, so that tests which fail alike have the same.
    pub cause: String,
    /// Each says that a difference stays within one thing.
    pub scopes: Vec<String>,
    /// The first difference of each value, the earliest first.
    pub changes: Vec<Change>,
    /// Of the first of those: ticks, each with what it was and what it is.
    pub history: Vec<(u64, String, String)>,
    /// The first frame that differs, and then the first golden one, if that is a later one.
    pub pixels: Vec<Pixels>,
    pub film: Vec<Still>,
    /// Where the frames differ, for a closer look later.
    pub(super) strays: Strays,
}

#[derive(Default)]
pub struct Strays {
    /// Ticks from all over those whose frames differ, the first among them.
    pub samples: Vec<u64>,
    pub count: usize,
    /// The tick and file of each golden that differs.
    pub goldens: Vec<(u64, std::path::PathBuf)>,
}

impl Findings {
    /// For a failure that has one reason.
    pub fn of(check: Check, text: String, cause: &str) -> Box<Self> {
        Box::new(Self { reasons: vec![Reason { check, tick: 0, text }], cause: cause.into(), ..Self::default() })
    }

    pub fn add(&mut self, check: Check, tick: u64, text: String) {
        let place = self.reasons.partition_point(|reason| reason.tick <= tick);
        self.reasons.insert(place, Reason { check, tick, text });
    }

    pub fn has(&self, check: Check) -> bool {
        self.first_tick(check).is_some()
    }

    pub(super) fn first_tick(&self, check: Check) -> Option<u64> {
        self.reasons.iter().find(|reason| reason.check == check).map(|reason| reason.tick)
    }

    /// Whether an update would make it pass.
    pub fn can_be_accepted(&self) -> bool {
        ![Check::Fault, Check::Outcome, Check::Test, Check::Machine].into_iter().any(|check| self.has(check))
    }

    /// What has changed in this failure, and not in another of the same cause.
    /// Accepting both at a stroke would hide it.
    pub fn beyond(&self, other: &Self) -> Option<String> {
        const LISTED: usize = 4;
        let is_news = |change: &&Change| other.changes.iter().all(|known| known.subject() != change.subject());
        let mut news: Vec<&Change> = self.changes.iter().filter(is_news).collect();
        news.sort_by_key(|change| change.section != Section::Watch);
        let more = (news.len() > LISTED).then(|| format!("and {} more", news.len() - LISTED));
        let told: Vec<String> = news.iter().take(LISTED).map(ToString::to_string).chain(more).collect();
        (!told.is_empty()).then(|| told.join("\n"))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.cause == other.cause && self.can_be_accepted() == other.can_be_accepted()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = |name: &str, text: &str| format!("{name:8}{}", text.replace('\n', "\n        "));
        let reasons = self.reasons.iter().map(|reason| line(reason.check.name(), &reason.text));
        let scopes = self.scopes.iter().map(|scope| line("", scope));
        out.write_str(&reasons.chain(scopes).collect::<Vec<_>>().join("\n"))
    }
}

impl Change {
    /// The kind that it is of, or else its own name.
    fn subject(&self) -> &str {
        match self.section {
            Section::Entity => self
                .name
                .rsplit_once('.')
                .map_or(&*self.name, |(entity, _)| entity)
                .split('[')
                .next()
                .unwrap_or_default(),
            _ => &self.name,
        }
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
