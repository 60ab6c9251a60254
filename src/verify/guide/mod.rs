//! The way that a play went: its places, its calm values, the path of each player, and what they touched.
//!
//! It is kept beside the expectations, and no verdict depends on it. `keep` finds milestones in it, `mend` steers by
//! it, and an update compares the old one with the new.

pub mod milestones;
pub mod movers;
mod record;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, DVec3};

use self::milestones::{History, Milestone};
pub use self::record::Recorder;
use super::timeline::{Format, Key, Section, Timeline};
use crate::error::LoadError;
use crate::replay::Condition;

/// A value that changes more often than this is left out, which also bounds the memory that the rest take.
const MOST_CHANGES: usize = 1000;

/// A player that ends this many pixels from where it did has gone astray.
const ASTRAY: f64 = 64.0;

pub struct Guide(Timeline);

/// What was nearest to player 1 when something happened.
#[derive(Clone)]
pub struct Landmark {
    pub kind: String,
    pub position: DVec2,
}

/// Something that moved near player 1, such as a platform or a guard. z is its height in space.
#[derive(Clone)]
pub struct Sighting {
    pub kind: String,
    pub position: DVec3,
    pub velocity: DVec3,
}

impl From<Timeline> for Guide {
    fn from(timeline: Timeline) -> Self {
        Self(timeline)
    }
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

fn point_text(point: DVec2) -> String {
    format!("{},{}", tenths(point.x), tenths(point.y))
}

/// A point that may have a height.
fn place_text(point: DVec2, height: Option<f64>) -> String {
    height.map_or_else(|| point_text(point), |height| format!("{},{}", point_text(point), tenths(height)))
}

fn parse_numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|number| number.parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

fn point_of(numbers: &[f64]) -> Option<DVec3> {
    match *numbers {
        [x, y] => Some(DVec3::new(x, y, 0.0)),
        [x, y, height] => Some(DVec3::new(x, y, height)),
        _ => None,
    }
}

fn parse_point(text: &str) -> Option<DVec3> {
    point_of(&parse_numbers(text)?)
}

fn player_key(seat: usize, mover: &str) -> Key {
    (Section::Player, format!("{} {}", seat + 1, mover.replace(char::is_control, " ")))
}

impl Guide {
    pub fn write(&self, path: &Path) -> Result<(), LoadError> {
        self.0.write(path, Format::Guide).map(drop)
    }

    pub fn ticks(&self) -> u64 {
        self.0.ticks
    }

    /// Watched values and places, by name.
    pub fn values(&self) -> BTreeMap<String, History> {
        let keys = self.0.keys_of(Section::Place).chain(self.0.keys_of(Section::Watch));
        keys.map(|key| (key.1.clone(), self.0.track(key).take(MOST_CHANGES).collect())).collect()
    }

    pub fn milestones(&self) -> Vec<Milestone> {
        milestones::find(&self.values(), self.ticks())
    }

    /// The milestones that `keep` has written into the replay. Any other line there is the author's.
    pub fn found(&self) -> Vec<Condition> {
        self.0.keys_of(Section::Milestone).filter_map(|key| key.1.parse().ok()).collect()
    }

    pub fn with_found(mut self, found: &[Condition]) -> Self {
        for condition in found {
            self.0.note(1, &(Section::Milestone, condition.to_string()), Some("true"));
        }
        self
    }

    /// For each mover that a seat steers at some time: its name, and each tick from which it is somewhere or is not.
    pub fn paths(&self, seat: usize) -> impl Iterator<Item = (&str, impl Iterator<Item = (u64, Option<DVec3>)>)> {
        let prefix = player_key(seat, "").1;
        self.0.keys_of(Section::Player).filter_map(move |key| {
            Some((key.1.strip_prefix(&prefix)?, self.0.track(key).map(|(tick, point)| (tick, parse_point(&point)))))
        })
    }

    /// By tick.
    pub fn landmarks(&self) -> BTreeMap<u64, Landmark> {
        let of_kind = |key: &Key| {
            let kind = key.1.clone();
            self.0.track(key).filter_map(move |(tick, point)| {
                Some((tick, Landmark { kind: kind.clone(), position: parse_point(&point)?.truncate() }))
            })
        };
        self.0.keys_of(Section::Near).flat_map(of_kind).collect()
    }

    /// By tick.
    pub fn sightings(&self) -> BTreeMap<u64, Vec<Sighting>> {
        let mut sightings = BTreeMap::<u64, Vec<Sighting>>::new();
        for key in self.0.keys_of(Section::Moving) {
            for (tick, text) in self.0.track(key) {
                let numbers = parse_numbers(&text).unwrap_or_default();
                let (position, velocity) = numbers.split_at(numbers.len() / 2);
                if let Some((position, velocity)) = point_of(position).zip(point_of(velocity)) {
                    sightings.entry(tick).or_default().push(Sighting { kind: key.1.clone(), position, velocity });
                }
            }
        }
        sightings
    }

    fn last_position(&self) -> Option<DVec2> {
        self.paths(0).find_map(|(_, path)| path.last()?.1).map(DVec3::truncate)
    }

    /// Whether a condition holds at some time.
    pub fn reaches(&self, condition: &Condition) -> bool {
        let keys = [Section::Watch, Section::Place].map(|section| (section, condition.name.clone()));
        keys.iter().any(|key| self.0.track(key).any(|(_, value)| condition.holds(Some(&value))))
    }

    /// The first thing that this play got to, and another does not.
    pub fn lost_in(&self, other: &Self) -> Option<String> {
        if let Some(Milestone { tick, condition }) = self.milestones().iter().find(|one| !other.reaches(&one.condition))
        {
            return Some(format!("it reached {condition} at tick {tick}, and now does not"));
        }
        let was = self.last_position()?;
        match other.last_position() {
            Some(is) if is.distance(was) <= ASTRAY => None,
            Some(is) => Some(format!("the player ended at {}, and now ends at {}", point_text(was), point_text(is))),
            None => Some(format!("the player ended at {}, and now there is none", point_text(was))),
        }
    }
}
