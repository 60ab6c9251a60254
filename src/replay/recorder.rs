//! Writes a replay while it is being played.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{MAX_TICKS, Replay};
use crate::console::MemoryCard;
use crate::disk::{Replacement, cannot_write};
use crate::input::Input;

/// After each `save` the file is a whole replay, so it survives even a killed process. A save is one write, which puts
/// the new lines and a new last line over the old last line.
pub struct Recorder {
    path: PathBuf,
    /// `None` until the first save, so that a run that never starts leaves an older file alone.
    file: Option<File>,
    /// Where the line that says "end" begins.
    saved_bytes: u64,
    unsaved: String,
    ticks: u64,
    last: Input,
}

impl Recorder {
    pub fn new(path: &Path, seed: u64, card: &MemoryCard) -> Self {
        Self {
            path: path.into(),
            file: None,
            saved_bytes: 0,
            unsaved: Replay::header(seed, card),
            ticks: 0,
            last: Input::NONE,
        }
    }

    /// Called before the tick runs, so that the input of a crash is kept.
    pub fn record(&mut self, input: Input) {
        if self.ticks < MAX_TICKS {
            self.ticks += 1;
            if input != self.last.continued() {
                let _ = writeln!(self.unsaved, "{} {}", self.ticks, input.words(self.last.mouse));
            }
            self.last = input;
        }
    }

    /// Marks the latest tick's frame as a golden one.
    #[cfg(any(feature = "desktop", test))]
    pub fn mark(&mut self) {
        if self.ticks > 0 {
            let _ = writeln!(self.unsaved, "{} golden", self.ticks);
        }
    }

    pub fn save(&mut self) -> Result<(), String> {
        self.write().map_err(|error| cannot_write(&self.path, &error))
    }

    fn write(&mut self) -> io::Result<()> {
        let text = format!("{}{} end\n", self.unsaved, self.ticks);
        if let Some(file) = &mut self.file {
            file.seek(SeekFrom::Start(self.saved_bytes))?;
            file.write_all(text.as_bytes())?;
        } else {
            let mut first = Replacement::begin(&self.path)?;
            first.file.write_all(text.as_bytes())?;
            self.file = Some(first.commit()?);
        }
        self.saved_bytes += self.unsaved.len() as u64;
        self.unsaved.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Value;

    #[test]
    fn the_file_is_a_whole_replay_after_every_save() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut card) = (folder.path().join("a.replay"), MemoryCard::default());
        card.set("best", Some(Value::Integer(9))).unwrap();
        let mut recorder = Recorder::new(&path, 3, &card);
        let words = [
            "-",
            "a mouse=1,2",
            "a mouse=1,2",
            "type=x mouse=1,2",
            "type=x mouse=1,2",
            "mouse=1,2",
            "-",
            "b",
            "b",
            "b",
        ];
        let inputs = words.map(|words| words.parse::<Input>().unwrap());
        for (tick, input) in (1..).zip(inputs) {
            recorder.record(input);
            (tick == 2).then(|| recorder.mark());
            recorder.save().unwrap();
            let replay = Replay::read(&path).unwrap();
            assert_eq!((replay.seed, &replay.card, replay.end), (3, &card, tick));
            assert!((1..=tick).all(|earlier| replay.input_at(earlier) == inputs[earlier as usize - 1]));
            assert_eq!(replay.goldens.contains(&2), tick >= 2);
        }
    }
}
