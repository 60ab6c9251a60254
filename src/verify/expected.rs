//! What a replay shows on each tick, as text: a signature of every frame, each sound, and each change of state.
//!
//! ```text
//! dreamtick expected 1
//! ticks 20
//! [frames]
//! 1 n3Qx0aT1bUu9KcE7wZp2*9 W4+eLsT1bUu9mcE7wZR2
//! [sound]
//! 10 play "jump" pitch=1.2
//! [entity player.vy]
//! 1 0
//! 10 -4 -3.75 -3.5
//! ```

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use super::read_lines;
use super::shot::Signature;
use super::state::{Key, Section};
use crate::error::LoadError;
use crate::replay::Checks;
use crate::replay::{MAX_TICKS, versioned_lines};

const VERSION: u32 = 1;

/// Lines break at fixed ticks, so that a change to some ticks leaves the other lines alone.
const TICKS_PER_LINE: usize = 20;

const MISSING: &str = "nil";

#[derive(Debug, Default, PartialEq)]
pub struct Timeline {
    pub ticks: u64,
    /// Those that it has been made with, of frames, sound and state.
    pub checks: Checks,
    /// From tick 1.
    pub frames: Vec<Signature>,
    pub sounds: BTreeMap<u64, String>,
    /// Each holds from its tick until the next one's.
    values: BTreeMap<Key, Vec<(u64, String)>>,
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

/// The part of the file that is being read.
enum Part {
    Head,
    Frames,
    Sound,
    Value(Key),
}

impl Timeline {
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        read_lines(path, Self::parse).map_err(|mut error| {
            error.0.text += ". `dreamtick test --update` writes it anew";
            error
        })
    }

    pub(super) fn parse(text: &str) -> Result<Self, (usize, String)> {
        let (mut timeline, mut part, mut last) = (Self { checks: Checks::empty(), ..Self::default() }, Part::Head, 1);
        for (number, line) in versioned_lines(text, "expected", VERSION)? {
            let read = match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(title) => timeline.begin_part(title).map(|next| part = next),
                None => timeline.read_line(&part, line),
            };
            read.ok_or((number, String::from("this line is damaged, or out of order")))?;
            last = number;
        }
        let is_whole = !timeline.checks.contains(Checks::FRAMES) || timeline.frames.len() as u64 == timeline.ticks;
        if is_whole && timeline.ticks > 0 { Ok(timeline) } else { Err((last, "the file is cut short".into())) }
    }

    fn begin_part(&mut self, title: &str) -> Option<Part> {
        let (check, part) = match title.split_once(' ').unwrap_or((title, "")) {
            ("frames", "") => (Checks::FRAMES, Part::Frames),
            ("sound", "") => (Checks::SOUND, Part::Sound),
            ("state", "") => (Checks::STATE, Part::Head),
            (word, name) => {
                (Checks::STATE, Part::Value((Section::NAMES.iter().find(|section| section.0 == word)?.1, name.into())))
            }
        };
        self.checks |= check;
        Some(part)
    }

    fn read_line(&mut self, part: &Part, line: &str) -> Option<()> {
        let (first, rest) = line.split_once(' ')?;
        let tick = first.parse().ok().filter(|tick| (1..=self.ticks).contains(tick));
        match part {
            Part::Head => self.ticks = rest.parse().ok().filter(|&ticks| first == "ticks" && ticks <= MAX_TICKS)?,
            Part::Sound => self.sounds.insert(tick?, rest.into()).is_none().then_some(())?,
            Part::Frames => {
                tick.filter(|&tick| tick == self.frames.len() as u64 + 1)?;
                for run in rest.split_whitespace() {
                    let (signature, count) = run.split_once('*').unwrap_or((run, "1"));
                    let count = count.parse().ok().filter(|&count| count <= TICKS_PER_LINE)?;
                    self.frames.extend(std::iter::repeat_n(Signature::parse(signature)?, count));
                }
            }
            Part::Value(key) => {
                let changes = self.values.entry(key.clone()).or_default();
                let tick = tick.filter(|&tick| changes.last().is_none_or(|&(last, _)| last < tick))?;
                let values = rest.splitn(if rest.starts_with('"') { 1 } else { usize::MAX }, ' ');
                changes.extend((tick..).zip(values.map(String::from)));
            }
        }
        Some(())
    }

    /// Notes that a value has changed, or gone.
    pub fn note(&mut self, tick: u64, key: &Key, value: Option<&str>) {
        let change = (tick, value.unwrap_or(MISSING).into());
        match self.values.get_mut(key) {
            Some(changes) => changes.push(change),
            None => _ = self.values.insert(key.clone(), vec![change]),
        }
    }

    pub fn value_at(&self, key: &Key, tick: u64) -> &str {
        let changes = self.values.get(key).map_or(&[][..], Vec::as_slice);
        changes[..changes.partition_point(|&(from, _)| from <= tick)].last().map_or(MISSING, |(_, value)| value)
    }

    /// Of all that has had a value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().filter(|(section, _)| *section != Section::Crowd).map(|(_, name)| name.as_str())
    }

    /// The first difference of each value up to the tick `last`, earliest first.
    pub fn changes(&self, actual: &Self, last: u64) -> Vec<Change> {
        let keys = self.values.keys().chain(actual.values.keys().filter(|key| !self.values.contains_key(*key)));
        let keys = keys.filter(|key| self.values.get(*key) != actual.values.get(*key));
        let first_change = |key: &Key| {
            let differs = |&tick: &u64| tick <= last && self.value_at(key, tick) != actual.value_at(key, tick);
            let first_in = |side: &Self| side.values.get(key)?.iter().map(|&(tick, _)| tick).find(differs);
            let tick = first_in(self).into_iter().chain(first_in(actual)).min()?;
            let [was, is] = [self, actual].map(|side| side.value_at(key, tick).into());
            Some(Change { tick, section: key.0, name: key.1.clone(), was, is })
        };
        let mut changes: Vec<_> = keys.filter_map(first_change).collect();
        changes.sort_by_key(|change| (change.tick, change.section));
        changes
    }
}

impl Display for Timeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "dreamtick expected {VERSION}\nticks {}", self.ticks)?;
        if self.checks.contains(Checks::FRAMES) {
            writeln!(out, "[frames]")?;
            for (line, signatures) in self.frames.chunks(TICKS_PER_LINE).enumerate() {
                write!(out, "{}", line * TICKS_PER_LINE + 1)?;
                signatures.chunk_by(|a, b| a == b).try_for_each(|run| match run.len() {
                    1 => write!(out, " {}", run[0].as_str()),
                    count => write!(out, " {}*{count}", run[0].as_str()),
                })?;
                writeln!(out)?;
            }
        }
        if self.checks.contains(Checks::SOUND) {
            writeln!(out, "[sound]")?;
            self.sounds.iter().try_for_each(|(tick, cues)| writeln!(out, "{tick} {cues}"))?;
        }
        if self.checks.contains(Checks::STATE) {
            writeln!(out, "[state]")?;
            for ((section, name), changes) in &self.values {
                writeln!(out, "[{} {name}]", Section::NAMES[*section as usize].0)?;
                let share_a_line = |(before, one): &(u64, String), (tick, other): &(u64, String)| {
                    *tick == before + 1
                        && !before.is_multiple_of(TICKS_PER_LINE as u64)
                        && !one.starts_with('"')
                        && !other.starts_with('"')
                };
                for line in changes.chunk_by(share_a_line) {
                    write!(out, "{}", line[0].0)?;
                    line.iter().try_for_each(|(_, value)| write!(out, " {value}"))?;
                    writeln!(out)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeline_survives_being_written_and_read() {
        let changes = [(1, "1"), (2, "\"x # y\""), (3, "2"), (19, "-0.5"), (20, MISSING), (21, "true")];
        let timeline = Timeline {
            ticks: 47,
            checks: Checks::all() - Checks::OUTCOMES,
            frames: (0..47).map(|tick| Signature::parse(&format!("{:020}", tick / 9)).unwrap()).collect(),
            sounds: [(5, "play \"a]\"".into())].into(),
            values: [((Section::Watch, "a ] #b".into()), changes.map(|(tick, value)| (tick, value.into())).into())]
                .into(),
        };
        let text = timeline.to_string();
        assert!(text.ends_with("\n3 2\n19 -0.5 nil\n21 true\n"));
        assert_eq!(Timeline::parse(&text), Ok(timeline));
        assert_eq!(Timeline::parse(&text.replace("\n21 0", "\n22 0")).unwrap_err().0, 5);
        assert!(Timeline::parse(&text[..text.find("\n41").unwrap()]).unwrap_err().1.contains("cut short"));
    }
}
