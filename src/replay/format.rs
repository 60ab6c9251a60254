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
//! ```

use std::collections::BTreeSet;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{read_lines, versioned_lines};
use crate::cart::{Cartridge, LoadError};
use crate::console::{Console, MemoryCard};
use crate::input::Input;
use crate::wording::{shortened, unknown};

const VERSION: u32 = 1;

/// Two days of play.
pub const MAX_TICKS: u64 = 10_368_000;
const MAX_GOLDENS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub seed: u64,
    pub card: MemoryCard,
    /// Each input holds from its tick until the next one's.
    changes: Vec<(u64, Input)>,
    /// The ticks whose frames are kept as pictures. The last is always one.
    pub goldens: BTreeSet<u64>,
    pub end: u64,
}

impl Replay {
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        read_lines(path, Self::parse)
    }

    pub(super) fn parse(text: &str) -> Result<Self, (usize, String)> {
        let (mut replay, mut ended, mut last_line) = (Self::default(), false, 1);
        let mut settings = BTreeSet::new();
        for (number, line) in versioned_lines(text, "replay", VERSION)? {
            let line = line.split('#').next().unwrap_or_default().trim();
            let (first, rest) =
                line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim()));
            let result = match first.starts_with(|character: char| !character.is_alphabetic()) {
                _ if ended => Err("nothing can follow the line that says \"end\"".into()),
                true => replay.read_tick(first, rest),
                false if settings.insert(first) => replay.read_setting(first, rest),
                false => Err(format!("\"{first}\" is given twice")),
            };
            result.map_err(|problem| (number, problem))?;
            (ended, last_line) = (rest == "end", number);
        }
        if replay.end == 0 {
            return Err((last_line, "the replay has no ticks. Give it a last line such as \"600 end\"".into()));
        }
        replay.goldens.insert(replay.end);
        Ok(replay)
    }

    fn read_setting(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "seed" => self.seed = value.parse().map_err(|_| "the seed must be a whole number, 0 or more")?,
            "card" => {
                let bytes = BASE64_STANDARD.decode(value).map_err(|_| "the memory card is not base64")?;
                self.card = MemoryCard::from_bytes(&bytes).map_err(|error| error.0)?;
            }
            _ => {
                return Err(format!(
                    "{} (other lines start with a tick, as in \"600 end\")",
                    unknown("setting", name, ["seed", "card"])
                ));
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

    /// The lines before the first tick.
    pub(super) fn header(seed: u64, card: &MemoryCard) -> String {
        let card =
            (*card != MemoryCard::default()).then(|| format!("card {}\n", BASE64_STANDARD.encode(card.to_bytes())));
        format!("dreamtick replay {VERSION}\nseed {seed}\n{}", card.unwrap_or_default())
    }

    /// A console as it was when the replay began.
    pub fn console(&self, cartridge: &Cartridge) -> Console {
        Console::with_card(cartridge, self.seed, self.card.clone())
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
        assert_eq!((replay.seed, replay.end, replay.goldens), (7, 5, [4, 5].into()));
    }

    #[test]
    fn a_mistake_is_refused_with_its_line() {
        assert!(Replay::parse("dreamtick replay 2\n1 end").unwrap_err().1.contains("newer"));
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
            ("5 end\n6 a", 3, "nothing can follow"),
            ("seed 1", 2, "no ticks"),
        ] {
            let (number, message) = Replay::parse(&format!("dreamtick replay 1\n{lines}")).unwrap_err();
            assert!(number == line && message.contains(reason), "{lines}: line {number}, {message}");
        }
    }
}
