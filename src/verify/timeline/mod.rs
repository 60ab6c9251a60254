//! What a play shows on each tick, as tracks of values that change.
//!
//! A timeline's memory does not grow with the play, so its tracks can only be read from their start. `text` is how
//! expectations and guides are written.

mod spool;
mod text;

use std::collections::BTreeMap;

use twox_hash::XxHash3_64;

use self::spool::{Reader, Spool, TrackId};
pub use self::text::Format;
use crate::error::LoadError;
use crate::replay::Checks;

/// The value of what does not exist.
pub const MISSING: &str = "nil";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Watch,
    Entity,
    /// The digest of a kind that has several entities.
    Crowd,
    Frames,
    Sound,
    /// This and the rest are only in a guide.
    Place,
    Player,
    Near,
    Moving,
    Milestone,
}

pub type Key = (Section, String);

pub const FRAMES: &Key = &(Section::Frames, String::new());
pub const SOUND: &Key = &(Section::Sound, String::new());

pub struct Timeline {
    pub ticks: u64,
    /// Those that it has been made with, of frames, sound and state.
    pub checks: Checks,
    tracks: BTreeMap<Key, TrackId>,
    spool: Spool,
    digest: u64,
}

/// A value that is not what it was.
#[derive(Clone)]
pub struct Change {
    pub tick: u64,
    pub section: Section,
    pub name: String,
    pub was: String,
    pub is: String,
}

impl Timeline {
    pub fn new(checks: Checks) -> Self {
        Self { ticks: 0, checks, tracks: BTreeMap::new(), spool: Spool::default(), digest: 0 }
    }

    /// Notes that a value has changed, or gone. Returns `false` unless the tick is later than the value's last.
    pub fn note(&mut self, tick: u64, key: &Key, value: Option<&str>) -> bool {
        let value = value.unwrap_or(MISSING);
        let track = match self.tracks.get(key) {
            Some(&track) => track,
            None => *self.tracks.entry(key.clone()).or_insert(self.spool.add_track()),
        };
        let is_in_order = self.spool.push(track, tick, value);
        if is_in_order {
            self.digest = self.digest.wrapping_add(XxHash3_64::oneshot_with_seed(tick, value.as_bytes()));
        }
        is_in_order
    }

    /// Of its values and their ticks, in whatever order they were noted.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Fails if some of it has been lost on the way to or from the disk.
    pub fn check(&self) -> Result<(), LoadError> {
        self.spool.check().map_err(LoadError::new)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.tracks.keys()
    }

    pub fn keys_of(&self, section: Section) -> impl Iterator<Item = &Key> {
        self.keys().filter(move |key| key.0 == section)
    }

    pub fn remove(&mut self, key: &Key) {
        self.tracks.remove(key);
    }

    /// How often a value changes.
    pub fn count(&self, key: &Key) -> usize {
        self.tracks.get(key).map_or(0, |&track| self.spool.count(track))
    }

    /// Each change of a value, with its tick.
    pub fn track(&self, key: &Key) -> Reader<'_> {
        self.spool.read(self.tracks.get(key).copied())
    }

    pub fn playhead(&self, key: &Key) -> Playhead<'_> {
        Playhead { reader: self.track(key), value: MISSING.into() }
    }

    /// The first difference of each value of the state up to the tick `last`, earliest first.
    pub fn changes(&self, actual: &Self, last: u64) -> Vec<Change> {
        let keys = self.keys().chain(actual.keys().filter(|key| !self.tracks.contains_key(*key)));
        let first_change = |key: &Key| {
            let [mut was, mut is] = [self, actual].map(|side| side.playhead(key));
            loop {
                let tick = was.next_change().into_iter().chain(is.next_change()).min().filter(|&tick| tick <= last)?;
                if was.at(tick) != is.at(tick) {
                    return Some(Change { tick, section: key.0, name: key.1.clone(), was: was.value, is: is.value });
                }
            }
        };
        let mut changes: Vec<_> = keys.filter(|key| key.0 <= Section::Crowd).filter_map(first_change).collect();
        changes.sort_by_key(|change| (change.tick, change.section));
        changes
    }
}

/// Gives a value at ticks that do not go back.
pub struct Playhead<'a> {
    reader: Reader<'a>,
    value: String,
}

impl Playhead<'_> {
    pub fn at(&mut self, tick: u64) -> &str {
        while let Some((_, value)) = self.reader.peek().filter(|&(from, _)| from <= tick) {
            value.clone_into(&mut self.value);
            self.reader.advance();
        }
        &self.value
    }

    pub fn next_change(&self) -> Option<u64> {
        self.reader.peek().map(|(tick, _)| tick)
    }
}
