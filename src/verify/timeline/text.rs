//! A timeline as a file. `docs/formats.md` has the details.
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

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{FRAMES, Key, SOUND, Section, Timeline};
use crate::disk::{Replacement, cannot_write};
use crate::error::{LoadError, Location};
use crate::import;
use crate::replay::{Checks, MAX_TICKS, check_version};
use crate::verify::shot::Signature;

/// Of both formats.
const VERSION: u32 = 1;

/// Lines break at fixed ticks, so that a change to some ticks leaves the other lines alone.
const TICKS_PER_LINE: u64 = 20;

const LONGEST_LINE: u64 = 64 << 20;

const SECTIONS: [(&str, Section); 8] = [
    ("watch", Section::Watch),
    ("entity", Section::Entity),
    ("entities", Section::Crowd),
    ("place", Section::Place),
    ("player", Section::Player),
    ("near", Section::Near),
    ("moving", Section::Moving),
    ("milestone", Section::Milestone),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Expected,
    Guide,
}

impl Format {
    fn word(self) -> &'static str {
        match self {
            Self::Expected => "expected",
            Self::Guide => "guide",
        }
    }
}

struct Parser {
    timeline: Timeline,
    format: Format,
    has_version: bool,
    /// Of the section that is being read. `None` where only `ticks` may stand.
    key: Option<Key>,
    frames: u64,
    last_frame: Option<Signature>,
}

impl Parser {
    fn read(&mut self, line: &str) -> Result<(), String> {
        if !std::mem::replace(&mut self.has_version, true) {
            return check_version(line, self.format.word(), VERSION);
        }
        let read = match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(title) => self.begin_section(title),
            None => self.read_values(line),
        };
        read.ok_or_else(|| "this line is damaged, or out of order".into())
    }

    fn begin_section(&mut self, title: &str) -> Option<()> {
        let (check, key) = match title.split_once(' ').unwrap_or((title, "")) {
            ("frames", "") => (Checks::FRAMES, Some(FRAMES.clone())),
            ("sound", "") => (Checks::SOUND, Some(SOUND.clone())),
            ("state", "") => (Checks::STATE, None),
            (word, name) => {
                let &(_, section) = SECTIONS.iter().find(|section| section.0 == word)?;
                (self.format == Format::Guide || section <= Section::Crowd).then_some(())?;
                (Checks::STATE, Some((section, name.into())))
            }
        };
        if self.format == Format::Expected {
            self.timeline.checks |= check;
        }
        self.key = key;
        Some(())
    }

    fn read_values(&mut self, line: &str) -> Option<()> {
        let (first, rest) = line.split_once(' ')?;
        let Some(key) = &self.key else {
            self.timeline.ticks = rest.parse().ok().filter(|&ticks| first == "ticks" && ticks <= MAX_TICKS)?;
            return Some(());
        };
        let tick: u64 = first.parse().ok().filter(|tick| (1..=self.timeline.ticks).contains(tick))?;
        if key.0 == Section::Frames {
            return self.read_frames(tick, rest);
        }
        let is_one_value = key.0 == Section::Sound || rest.starts_with('"');
        let values = rest.splitn(if is_one_value { 1 } else { usize::MAX }, ' ');
        (tick..).zip(values).all(|(tick, value)| self.timeline.note(tick, key, Some(value))).then_some(())
    }

    fn read_frames(&mut self, tick: u64, runs: &str) -> Option<()> {
        (tick == self.frames + 1).then_some(())?;
        for run in runs.split_whitespace() {
            let (text, count) = run.split_once('*').unwrap_or((run, "1"));
            let signature = Signature::parse(text)?;
            if self.last_frame.replace(signature) != Some(signature) {
                self.timeline.note(self.frames + 1, FRAMES, Some(text));
            }
            self.frames += count.parse().ok().filter(|count| (1..=TICKS_PER_LINE).contains(count))?;
        }
        Some(())
    }
}

impl Timeline {
    pub fn read(path: &Path, format: Format) -> Result<Self, LoadError> {
        let (file, _) = import::open_regular(path).map_err(|problem| LoadError::new(problem).in_file(path))?;
        let timeline = Self::parse(file, format).map_err(|(line, problem)| {
            let advised = format!("{problem}. `dreamtick test --update` writes it anew");
            LoadError::new(advised).at(Location::line(path.display(), line))
        })?;
        timeline.check()?;
        Ok(timeline)
    }

    pub fn parse(file: impl Read, format: Format) -> Result<Self, (u32, String)> {
        let timeline = Self::new(Checks::empty());
        let mut parser = Parser { timeline, format, has_version: false, key: None, frames: 0, last_frame: None };
        let mut file = BufReader::new(DecodeReaderBytesBuilder::new().build(file));
        let (mut text, mut number) = (String::new(), 0_u32);
        loop {
            text.clear();
            let next = number.saturating_add(1);
            let count = file.by_ref().take(LONGEST_LINE).read_line(&mut text);
            if count.map_err(|error| (next, format!("it cannot be read: {error}")))? == 0 {
                break;
            }
            number = next;
            for line in text.split('\r').map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
                parser.read(line).map_err(|problem| (number, problem))?;
            }
        }
        let Parser { timeline, frames, .. } = parser;
        let is_whole = timeline.ticks > 0 && (!timeline.checks.contains(Checks::FRAMES) || frames == timeline.ticks);
        if is_whole { Ok(timeline) } else { Err((number.max(1), "the file is cut short".into())) }
    }

    /// Leaves alone a file that says the same already, and returns whether it wrote.
    pub fn write(&self, path: &Path, format: Format) -> Result<bool, LoadError> {
        if Self::read(path, format).is_ok_and(|old| old.says_the_same_as(self) && old.check().is_ok()) {
            return self.check().map(|()| false);
        }
        let failed = |error| LoadError::new(cannot_write(path, &error));
        let mut new = Replacement::begin(path).map_err(failed)?;
        self.print(&mut new.file, format).map_err(failed)?;
        self.check()?;
        new.commit().map_err(failed)?;
        Ok(true)
    }

    fn says_the_same_as(&self, other: &Self) -> bool {
        (self.ticks, self.checks) == (other.ticks, other.checks)
            && self.keys().eq(other.keys())
            && self.keys().all(|key| self.track(key).eq(other.track(key)))
    }

    fn print(&self, out: &mut impl Write, format: Format) -> io::Result<()> {
        writeln!(out, "dreamtick {} {VERSION}\nticks {}", format.word(), self.ticks)?;
        if self.checks.contains(Checks::FRAMES) {
            writeln!(out, "[frames]")?;
            self.print_frames(out)?;
        }
        if self.checks.contains(Checks::SOUND) {
            writeln!(out, "[sound]")?;
            self.track(SOUND).try_for_each(|(tick, cues)| writeln!(out, "{tick} {cues}"))?;
        }
        if self.checks.contains(Checks::STATE) {
            writeln!(out, "[state]")?;
        }
        for (word, section) in SECTIONS {
            for key in self.keys_of(section) {
                write!(out, "[{word} {}]", key.1)?;
                self.print_values(out, key)?;
            }
        }
        Ok(())
    }

    fn print_frames(&self, out: &mut impl Write) -> io::Result<()> {
        let mut frames = self.playhead(FRAMES);
        for first in (1..=self.ticks).step_by(TICKS_PER_LINE as usize) {
            write!(out, "{first}")?;
            let end = (first + TICKS_PER_LINE).min(self.ticks + 1);
            let mut tick = first;
            while tick < end {
                write!(out, " {}", frames.at(tick))?;
                let count = frames.next_change().map_or(end, |next| next.min(end)) - tick;
                if count > 1 {
                    write!(out, "*{count}")?;
                }
                tick += count;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// Begins at the end of the title's line.
    fn print_values(&self, out: &mut impl Write, key: &Key) -> io::Result<()> {
        let mut tick_that_fits = None;
        for (tick, value) in self.track(key) {
            let is_text = value.starts_with('"');
            if is_text || tick_that_fits != Some(tick) {
                write!(out, "\n{tick}")?;
            }
            write!(out, " {value}")?;
            tick_that_fits = (!is_text && !tick.is_multiple_of(TICKS_PER_LINE)).then_some(tick + 1);
        }
        writeln!(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(timeline: &Timeline, format: Format) -> String {
        let mut bytes = Vec::new();
        timeline.print(&mut bytes, format).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn a_timeline_survives_being_written_and_read() {
        let mut timeline = Timeline::new(Checks::all() - Checks::OUTCOMES);
        timeline.ticks = 47;
        for (tick, value) in [(1, "1"), (2, "\"x # y\""), (3, "2"), (19, "-0.5"), (20, "nil"), (21, "true")] {
            timeline.note(tick, &(Section::Watch, "a ] #b".into()), Some(value));
        }
        (1..47).step_by(9).for_each(|tick| _ = timeline.note(tick, FRAMES, Some(&format!("{tick:020}"))));
        timeline.note(5, SOUND, Some("play \"a]\""));
        let text = printed(&timeline, Format::Expected);
        assert!(text.ends_with("\n3 2\n19 -0.5 nil\n21 true\n"));

        let parse = |text: &str| Timeline::parse(text.as_bytes(), Format::Expected);
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants = [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")];
        for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
            let read = Timeline::parse(&bytes[..], Format::Expected).unwrap();
            assert!(read.says_the_same_as(&timeline) && read.digest() == timeline.digest());
        }
        assert_eq!(parse(&text.replace("\n21 0", "\n22 0")).err().unwrap().0, 5);
        assert!(parse(&text[..text.find("\n41").unwrap()]).err().unwrap().1.contains("cut short"));
    }

    #[test]
    fn version_1_is_written_as_it_was() {
        for (path, format) in [
            ("tests/frozen/1/variants/tests/tour.expected/ticks.txt", Format::Expected),
            ("tests/frozen/2/guide.txt", Format::Guide),
        ] {
            let text = std::fs::read_to_string(path).unwrap().replace('\r', "");
            assert_eq!(printed(&Timeline::read(Path::new(path), format).unwrap(), format), text);
        }
    }
}
