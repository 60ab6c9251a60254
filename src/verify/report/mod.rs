//! The results of tests, for people and for CI.

mod html;
mod junit;

use std::time::Duration;

pub use self::html::html;
pub use self::junit::junit;
use super::{Findings, Verdict};
use crate::error::LoadError;
use crate::wording::printable;

/// What came of one replay, or of a game that could not be tested.
pub struct Entry {
    pub game: String,
    pub name: String,
    pub time: Duration,
    pub result: Result<Verdict, LoadError>,
    /// The name of an earlier entry that has failed for the same cause.
    pub leader: Option<String>,
    /// What has changed here that has not there.
    pub beyond: Option<String>,
}

impl Entry {
    pub fn findings(&self) -> Option<&Findings> {
        if let Ok(Verdict::Failed(findings)) = &self.result { Some(findings) } else { None }
    }

    pub fn fails_like(&self, other: &Self) -> bool {
        self.game == other.game && self.findings().zip(other.findings()).is_some_and(|(own, other)| own.is_like(other))
    }

    pub fn has_failed(&self) -> bool {
        self.findings().is_some() || self.result.is_err()
    }
}

/// Fit for HTML and XML, between tags or in quotes.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
