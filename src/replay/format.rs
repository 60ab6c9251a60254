//! The text of a `.replay`.
//!
//! ```text
//! dreamtick replay 1
//! seed 0
//! 30 right        # from tick 30 on, exactly this is held
//! 45 right a
//! 60 -            # nothing
//! 90 golden
//! 120 end
//! expect score >= 30 by 100
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::sync::Arc;

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use super::{Outcome, When, versioned_lines};
use crate::cart::Cartridge;
use crate::cart::MemoryCard;
use crate::console::Console;
use crate::game::{MAX_GOLDENS, Start, TestScript};
use crate::input::Input;
use crate::video::Rect;
use crate::wording::{choose, shortened, unknown};

const VERSION: u32 = 2;

/// Two days of play.
pub const MAX_TICKS: u64 = 10_368_000;
const MAX_MASKS: usize = 64;
pub const MAX_OUTCOMES: usize = 1000;

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Checks: u8 {
        const FRAMES = 1;
        const SOUND = 2;
        const STATE = 4;
        const OUTCOMES = 8;
    }
}

impl Checks {
    const NAMES: [(&str, Self); 4] =
        [("frames", Self::FRAMES), ("sound", Self::SOUND), ("state", Self::STATE), ("outcomes", Self::OUTCOMES)];
}

/// What follows `start`, as JSON.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredStart {
    level: String,
    area: String,
    x: f64,
    y: f64,
}

/// What follows `script`, as JSON.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredScript {
    path: String,
    files: BTreeMap<String, String>,
}

impl Default for Checks {
    fn default() -> Self {
        Self::all()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub seed: u64,
    pub card: MemoryCard,
    pub start: Option<Start>,
    /// The scripted test that the play began with. It may have changed the game, so its input alone would not do.
    pub script: Option<Arc<TestScript>>,
    /// Each input holds from its tick until the next one's.
    changes: Vec<(u64, Input)>,
    /// The ticks that are marked to be kept as pictures.
    goldens: BTreeSet<u64>,
    pub end: u64,
    pub checks: Checks,
    /// Parts of the screen that are not checked.
    pub masks: Vec<Rect>,
    pub outcomes: Vec<Outcome>,
}

impl Replay {
    pub fn new(seed: u64, card: MemoryCard) -> Self {
        Self { seed, card, ..Self::default() }
    }

    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let (mut replay, mut ended, mut last_line) = (Self::default(), false, 1);
        let (mut settings, mut outcome_lines) = (BTreeSet::new(), Vec::new());
        for (number, line) in versioned_lines(text, "replay", VERSION)? {
            let line = without_comment(line).trim();
            let (first, rest) =
                line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim()));
            let result = match first.starts_with(|character: char| !character.is_alphabetic()) {
                true if ended => Err("no tick can follow the line that says \"end\"".into()),
                true => replay.read_tick(first, rest),
                false if matches!(first, "mask" | "expect") || settings.insert(first) => {
                    replay.read_setting(first, rest)
                }
                false => Err(format!("\"{first}\" is given twice")),
            };
            result.map_err(|problem| (number, problem))?;
            outcome_lines.resize(replay.outcomes.len(), number);
            (ended, last_line) = (ended || rest == "end", number);
        }
        if replay.end == 0 {
            return Err((last_line, "the replay has no ticks. Give it a last line such as \"600 end\"".into()));
        }
        for (outcome, number) in replay.outcomes.iter().zip(outcome_lines) {
            if matches!(outcome.when, When::At(tick) | When::By(tick) if tick > replay.end) {
                return Err((number, format!("the replay ends at tick {}, before that", replay.end)));
            }
        }
        Ok(replay)
    }

    fn read_setting(&mut self, name: &str, value: &str) -> Result<(), String> {
        let words = || value.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match name {
            "seed" => self.seed = value.parse().map_err(|_| "the seed must be a whole number, 0 or more")?,
            "card" => self.card = MemoryCard::from_text(value)?,
            "start" => {
                let stored = serde_json::from_str(value).map_err(|error| format!("the start is damaged: {error}"))?;
                let StoredStart { level, area, x, y } = stored;
                self.start = Some(Start { level, area, x, y });
            }
            "script" => {
                let stored = serde_json::from_str(value).map_err(|error| format!("the script is damaged: {error}"))?;
                let StoredScript { path, files } = stored;
                if !files.contains_key(&path) {
                    return Err(format!("the script is damaged: \"{}\" is not among its files", shortened(&path)));
                }
                self.script = Some(Arc::new(TestScript { path, files }));
            }
            "checks" if value.is_empty() => return Err("name some of frames, sound, state and outcomes".into()),
            "checks" => {
                self.checks = words().map(|word| choose("check", word, &Checks::NAMES)).collect::<Result<_, _>>()?
            }
            "mask" if self.masks.len() == MAX_MASKS => return Err(format!("there can be at most {MAX_MASKS} masks")),
            "mask" => match words().map(str::parse::<u16>).collect::<Vec<_>>()[..] {
                [Ok(x), Ok(y), Ok(w @ 1..), Ok(h @ 1..)] => {
                    self.masks.push(Rect::new(x.into(), y.into(), w.into(), h.into()))
                }
                _ => return Err("a mask is x, y, width and height, as in \"mask 0,0,640,20\"".into()),
            },
            "expect" if self.outcomes.len() == MAX_OUTCOMES => {
                return Err(format!("there can be at most {MAX_OUTCOMES} outcomes"));
            }
            "expect" => self.outcomes.push(value.parse()?),
            _ => {
                let problem = unknown("setting", name, ["seed", "card", "start", "script", "checks", "mask", "expect"]);
                return Err(format!("{problem} (other lines start with a tick, as in \"600 end\")"));
            }
        }
        Ok(())
    }

    fn read_tick(&mut self, tick: &str, words: &str) -> Result<(), String> {
        let Some(tick) = tick.parse().ok().filter(|tick| (1..=MAX_TICKS).contains(tick)) else {
            return Err(format!("\"{}\" is not a tick. They go from 1 to {MAX_TICKS}", shortened(tick)));
        };
        if tick < self.end {
            return Err(format!("tick {tick} comes after tick {}. Put the lines in order", self.end));
        }
        self.end = tick;
        let (last_tick, last) = self.changes.last().copied().unwrap_or_default();
        match words {
            "end" => {}
            _ if words.starts_with("expect") => {
                return Err(format!("put the tick last: \"{} at {tick}\"", shortened(words)));
            }
            "golden" if self.goldens.len() == MAX_GOLDENS => {
                return Err(format!("a replay can mark at most {MAX_GOLDENS} ticks"));
            }
            "golden" => _ = self.goldens.insert(tick),
            "" => return Err(format!("tick {tick} says nothing. Write \"{tick} -\" to let go of everything")),
            _ if tick == last_tick => {
                return Err(format!("tick {tick} has input already. Put all that is held on one line"));
            }
            _ => self.changes.push((tick, Input { mouse: last.mouse, ..Input::NONE }.with_words(words)?)),
        }
        Ok(())
    }

    /// Adds a tick at the end.
    pub fn push(&mut self, input: Input) {
        self.end += 1;
        if input != self.changes.last().map_or(Input::NONE, |(_, last)| last.continued()) {
            self.changes.push((self.end, input));
        }
    }

    /// Drops the ticks after one.
    pub fn truncate(&mut self, last: u64) {
        self.end = self.end.min(last);
        self.changes.truncate(self.changes.partition_point(|&(from, _)| from <= last));
        self.goldens.retain(|&tick| tick <= last);
    }

    /// Returns `false` if the tick cannot be marked.
    pub fn mark(&mut self, tick: u64) -> bool {
        let can = (1..=self.end).contains(&tick) && self.goldens.len() < MAX_GOLDENS;
        self.goldens.extend(can.then_some(tick));
        can
    }

    pub fn marks(&self) -> impl Iterator<Item = u64> {
        self.goldens.iter().copied()
    }

    /// Whether a tick's frame is kept as a picture. The last always is.
    pub fn is_golden(&self, tick: u64) -> bool {
        tick == self.end || self.goldens.contains(&tick)
    }

    /// The oldest version that holds the ticks after one.
    /// That is what is written, so a file changes no more than it must.
    pub fn version_after(&self, tick: u64) -> u32 {
        let later = &self.changes[self.changes.partition_point(|&(from, _)| from <= tick)..];
        let of_header = if self.script.is_some() || self.has_milestones() { 2 } else { 1 };
        later.iter().map(|(_, input)| input.replay_version()).fold(of_header, u32::max)
    }

    pub fn has_milestones(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.when == When::Next)
    }

    /// The same beginning, with no ticks and nothing that a test adds.
    pub fn beginning(&self) -> Self {
        Self { start: self.start.clone(), script: self.script.clone(), ..Self::new(self.seed, self.card.clone()) }
    }

    /// The lines before the first tick.
    pub fn header(&self) -> String {
        let mut text = format!("dreamtick replay {}\nseed {}\n", self.version_after(0), self.seed);
        if self.card != MemoryCard::default() {
            _ = writeln!(text, "card {}", self.card.to_text());
        }
        if let Some(Start { level, area, x, y }) = self.start.clone() {
            _ = writeln!(
                text,
                "start {}",
                serde_json::to_string(&StoredStart { level, area, x, y }).expect("it is plain data")
            );
        }
        if let Some(script) = &self.script {
            let stored = StoredScript { path: script.path.clone(), files: script.files.clone() };
            _ = writeln!(text, "script {}", serde_json::to_string(&stored).expect("it is plain data"));
        }
        if self.checks != Checks::all() {
            let chosen = Checks::NAMES.into_iter().filter(|&(_, check)| self.checks.contains(check));
            _ = writeln!(text, "checks {}", chosen.map(|(name, _)| name).collect::<Vec<_>>().join(" "));
        }
        self.masks
            .iter()
            .for_each(|at| _ = writeln!(text, "mask {},{},{},{}", at.left, at.top, at.width(), at.height()));
        self.outcomes.iter().for_each(|outcome| _ = writeln!(text, "expect {outcome}"));
        text
    }

    /// The lines of the ticks after one, but for the line that says "end".
    pub fn lines_after(&self, tick: u64) -> String {
        let inputs = (self.changes.partition_point(|&(from, _)| from <= tick)..self.changes.len()).map(|index| {
            let ((from, input), before) = (self.changes[index], self.changes[..index].last());
            (from, input.words(before.map_or([0; 2], |(_, before)| before.mouse)))
        });
        let mut lines: Vec<_> =
            inputs.chain(self.goldens.range(tick + 1..).map(|&tick| (tick, "golden".into()))).collect();
        lines.sort_by_key(|&(tick, _)| tick);
        lines.iter().map(|(tick, words)| format!("{tick} {words}\n")).collect()
    }

    /// A console as it was when the replay began.
    pub fn console(&self, cartridge: &Cartridge) -> Console {
        let mut console = Console::with_card(cartridge, self.seed, self.card.clone());
        console.start_at(self.start.clone());
        console.run_script(self.script.clone());
        console
    }

    /// The input of a tick. After the end, everything is let go.
    pub fn input_at(&self, tick: u64) -> Input {
        match self.changes[..self.changes.partition_point(|&(from, _)| from <= tick)].last() {
            Some(&(_, input)) if tick > self.end => Input { mouse: input.mouse, ..Input::NONE },
            Some(&(from, input)) if from == tick => input,
            Some(&(_, input)) => input.continued(),
            None => Input::NONE,
        }
    }

    pub fn has_input(&self) -> bool {
        self.changes.iter().any(|&(_, input)| input != Input::NONE)
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}{}{} end", self.header(), self.lines_after(0), self.end)
    }
}

/// Only an outcome, a start and a script have quotes, and a `#` between those is text.
pub fn without_comment(line: &str) -> &str {
    let has_strings = ["expect", "start", "script"].iter().any(|setting| line.starts_with(setting));
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'#' if !is_quoted => return &line[..at],
            b'"' if has_strings && !is_escaped => is_quoted = !is_quoted,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_holds_until_the_next_line() {
        let replay =
            Replay::parse("# mine\ndreamtick replay 1\nseed 7\n2 right mouse=5,6 wheel=1 # go\n4\ta\n4 golden\n5 end")
                .unwrap();
        let inputs: Vec<String> = (1..=6).map(|tick| replay.input_at(tick).to_string()).collect();
        assert_eq!(
            inputs,
            ["-", "right mouse=5,6 wheel=1", "right mouse=5,6", "a mouse=5,6", "a mouse=5,6", "mouse=5,6"]
        );
        assert_eq!((replay.seed, replay.end, replay.goldens), (7, 5, [4].into()));
    }

    #[test]
    fn a_replay_survives_being_written_and_read() {
        let text = "dreamtick replay 1\nseed 1\nchecks sound outcomes\nmask 1,2,3,4\nexpect a b == \"# by 3\" by 9\n2 a\n2 golden\n9 end\n";
        assert_eq!(Replay::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn version_2_still_opens_and_is_written_as_it_was() {
        let text = include_str!("../../tests/frozen/2/sticks.replay").replace('\r', "");
        let replay = Replay::parse(&text).unwrap();
        assert_eq!(replay.input_at(2).axes[1].right_stick, [-127, 5]);
        assert_eq!([3, 4].map(|tick| replay.input_at(tick).motion), [[12, -300], [0, 0]]);
        assert_eq!(replay.to_string(), text);
    }

    #[test]
    fn milestones_and_a_script_are_version_2() {
        let text = include_str!("../../tests/frozen/2/scripted.replay").replace('\r', "");
        let replay = Replay::parse(&text).unwrap();
        let script = replay.script.as_ref().unwrap();
        assert_eq!(script.files[&script.path], "local pad = { \"a\", \"\\\\\" }\ntest.press(pad[#pad - 1])\n");
        assert_eq!(replay.outcomes.iter().map(|outcome| outcome.when).collect::<Vec<_>>(), [When::Next; 2]);
        assert_eq!(replay.to_string(), text);
    }

    #[test]
    fn a_mistake_is_refused_with_its_line() {
        assert!(Replay::parse("dreamtick replay 3\n1 end").unwrap_err().1.contains("newer"));
        assert!(Replay::parse("1 end").unwrap_err().1.contains("first line"));
        for (lines, line, reason) in [
            ("5 a\n4 b", 3, "in order"),
            ("5 a\n5 b", 3, "one line"),
            ("5 lfet", 2, "did you mean \"left\""),
            ("5", 2, "says nothing"),
            ("0 a", 2, "not a tick"),
            ("99999999999 end", 2, "not a tick"),
            ("sead 1", 2, "did you mean \"seed\""),
            ("seed 1\nseed 2", 3, "twice"),
            ("card AAAA", 2, "damaged"),
            ("5 end\n6 a", 3, "no tick can follow"),
            ("5 end\nexpect x > 1 by 6", 3, "ends at tick 5"),
            ("5 expect x > 1", 2, "put the tick last"),
            ("expect x => 1", 2, "a name, one of"),
            ("expect x == cave", 2, "in quotes"),
            ("checks frame", 2, "did you mean \"frames\""),
            ("mask 1 2 3", 2, "x, y, width and height"),
            ("seed 1", 2, "no ticks"),
        ] {
            let (number, message) = Replay::parse(&format!("dreamtick replay 1\n{lines}")).unwrap_err();
            assert!(number == line && message.contains(reason), "{lines}: line {number}, {message}");
        }
    }
}
