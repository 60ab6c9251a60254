//! What a replay shows on each tick, as text: a hash of every frame, and each change of each watched value.
//!
//! ```text
//! dreamtick expected 1
//! [frames]
//! 1 9f3c01aa*18 5be0c2d7 77a41e09
//! [watch score]
//! 1 0
//! 19 10
//! ```

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use super::{MAX_TICKS, read_lines, versioned_lines};
use crate::cart::LoadError;
use crate::console::Watches;
use crate::video::Frame;

const VERSION: u32 = 1;

/// Fixed, so that a change to some ticks leaves the other lines alone.
const TICKS_PER_LINE: usize = 20;

const UNWATCHED: &str = "nil";

#[derive(Debug, Default, PartialEq)]
pub struct Timeline {
    /// From tick 1.
    pub frames: Vec<u32>,
    values: BTreeMap<String, Vec<(u64, String)>>,
}

/// A watched value that is not what it was.
pub struct Change<'a> {
    pub tick: u64,
    pub name: &'a str,
    pub was: &'a str,
    pub is: &'a str,
}

/// The low half of the frame's hash. A changed frame slips through once in four billion.
pub fn digest(frame: Frame) -> u32 {
    frame.hash() as u32
}

impl Timeline {
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        read_lines(path, Self::parse)
            .map_err(|error| LoadError(format!("{error}. `dreamtick test --update` writes it anew")))
    }

    pub(super) fn parse(text: &str) -> Result<Self, (usize, String)> {
        let (mut timeline, mut watch) = (Self::default(), None);
        for (number, line) in versioned_lines(text, "expected", VERSION)? {
            match line.strip_prefix("[watch ").and_then(|rest| rest.strip_suffix(']')) {
                Some(name) => watch = Some(name),
                None if line == "[frames]" => watch = None,
                None => timeline
                    .read_line(watch, line)
                    .ok_or((number, String::from("this line is damaged, or out of order")))?,
            }
        }
        Ok(timeline)
    }

    fn read_line(&mut self, watch: Option<&str>, line: &str) -> Option<()> {
        let (tick, rest) = line.split_once(' ')?;
        let tick: u64 = tick.parse().ok()?;
        if let Some(name) = watch {
            let changes = self.values.entry(name.into()).or_default();
            return changes.last().is_none_or(|&(last, _)| last < tick).then(|| changes.push((tick, rest.into())));
        }
        if tick != self.frames.len() as u64 + 1 || tick > MAX_TICKS {
            return None;
        }
        for run in rest.split_whitespace() {
            let (hash, count) = run.split_once('*').unwrap_or((run, "1"));
            let count = count.parse().ok().filter(|&count| count <= TICKS_PER_LINE)?;
            self.frames.extend(std::iter::repeat_n(u32::from_str_radix(hash, 16).ok()?, count));
        }
        Some(())
    }

    /// Notes how the watched values of a tick differ from those of the tick before.
    pub fn observe(&mut self, tick: u64, before: &Watches, now: &Watches) {
        let changed = now.iter().filter(|&(name, value)| before.get(name) != Some(value));
        let gone = before.iter().filter(|(name, _)| now.get(name).is_none()).map(|(name, _)| (name, UNWATCHED));
        for (name, value) in changed.chain(gone) {
            self.values.entry(name.into()).or_default().push((tick, value.into()));
        }
    }

    fn value_at(&self, name: &str, tick: u64) -> &str {
        let changes = self.values.get(name).map_or(&[][..], Vec::as_slice);
        changes[..changes.partition_point(|&(from, _)| from <= tick)].last().map_or(UNWATCHED, |(_, value)| value)
    }

    /// The first difference of each value up to the tick `last`, earliest first.
    pub fn changes<'a>(&'a self, actual: &'a Self, last: u64) -> Vec<Change<'a>> {
        let names = self.values.keys().chain(actual.values.keys().filter(|name| !self.values.contains_key(*name)));
        let first_change = |name: &'a String| {
            let ticks =
                [self, actual].into_iter().filter_map(|side| side.values.get(name)).flatten().map(|&(tick, _)| tick);
            let tick =
                ticks.filter(|&tick| tick <= last && self.value_at(name, tick) != actual.value_at(name, tick)).min()?;
            Some(Change { tick, name, was: self.value_at(name, tick), is: actual.value_at(name, tick) })
        };
        let mut changes: Vec<_> = names.filter_map(first_change).collect();
        changes.sort_by_key(|change| change.tick);
        changes
    }
}

impl Display for Timeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "dreamtick expected {VERSION}\n[frames]")?;
        for (line, hashes) in self.frames.chunks(TICKS_PER_LINE).enumerate() {
            write!(out, "{}", line * TICKS_PER_LINE + 1)?;
            hashes.chunk_by(|a, b| a == b).try_for_each(|run| match run.len() {
                1 => write!(out, " {:08x}", run[0]),
                count => write!(out, " {:08x}*{count}", run[0]),
            })?;
            writeln!(out)?;
        }
        for (name, changes) in &self.values {
            writeln!(out, "[watch {name}]")?;
            changes.iter().try_for_each(|(tick, value)| writeln!(out, "{tick} {value}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeline_survives_being_written_and_read() {
        let values = [("a ] #b".into(), vec![(1, "\"x # y\"".into()), (30, UNWATCHED.into())])].into();
        let timeline = Timeline { frames: (0..47).map(|tick| tick / 9 * 0x1234_5678).collect(), values };
        assert_eq!(Timeline::parse(&timeline.to_string()), Ok(timeline));
        assert_eq!(Timeline::parse("dreamtick expected 1\n[frames]\n1 00*3\n5 00").unwrap_err().0, 4);
    }
}
