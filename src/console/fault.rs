//! Why a console has stopped.

use std::fmt;

use crate::error::{Diagnostic, Kind};
use crate::lua::{Call, Failure};

/// How many calls a traceback shows. Endless recursion has thousands.
const CALLS_SHOWN: usize = 16;

/// A game has failed, or passed a limit of the hardware. Its text gives the tick, file, line, cause and traceback.
#[derive(Clone, Debug, Eq)]
pub struct Fault {
    tick: u64,
    diagnostic: Box<Diagnostic>,
    /// Innermost first.
    calls: Vec<Call>,
    /// It follows the meters, which may differ between two runs that are otherwise the same.
    culprit: Option<String>,
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        (self.tick, &self.diagnostic, &self.calls) == (other.tick, &other.diagnostic, &other.calls)
    }
}

impl Fault {
    pub(super) fn new(tick: u64, Failure { diagnostic, calls, culprit }: Failure) -> Self {
        Self { tick, diagnostic: Box::new(diagnostic), calls, culprit }
    }

    /// The tick in which it happened, or 0 for `main.lua` and `init`.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The file, line and cause, without the traceback.
    pub fn message(&self) -> &str {
        &self.diagnostic.text
    }

    pub(crate) fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    pub(crate) fn kind(&self) -> Kind {
        self.diagnostic.kind
    }

    /// Whether another is the same bug: of one kind, at one line, by the same calls. Its tick and values may differ.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.kind() == other.kind()
            && self.diagnostic.location == other.diagnostic.location
            && self.calls == other.calls
    }

    /// When, where and why.
    pub(crate) fn headline(&self) -> String {
        match self.tick {
            0 => format!("at start-up: {}", self.message()),
            tick => format!("at tick {tick}: {}", self.message()),
        }
    }

    /// The lines after the headline, each with a line break before it.
    pub(crate) fn traceback(&self) -> String {
        let heading = if self.calls.is_empty() { "" } else { "\ntraceback:" };
        let calls: String = self.calls.iter().take(CALLS_SHOWN).map(|call| format!("\n  {call}")).collect();
        let more = if self.calls.len() > CALLS_SHOWN { "\n  ..." } else { "" };
        let culprit = self.culprit.as_ref().map_or(String::new(), |culprit| format!("\n{culprit}"));
        format!("{culprit}{heading}{calls}{more}")
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.headline(), self.traceback())
    }
}

impl std::error::Error for Fault {}
