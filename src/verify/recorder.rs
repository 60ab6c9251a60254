//! Writes a replay while it is being played.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::disk::{Replacement, cannot_write};
use crate::replay::Replay;

/// After each `save` the file is a whole replay, so it survives even a killed process. A save is one write, which puts
/// the new lines and a new last line over the old last line. One that fails puts the old last line back.
pub struct Recorder {
    pub path: PathBuf,
    /// `None` until the first save, so that a run that never starts leaves an older file alone.
    file: Option<File>,
    /// Of the format, as the first line gives it.
    version: u32,
    saved_ticks: u64,
    /// Where the line that says "end" begins.
    saved_bytes: u64,
}

impl Recorder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, version: 0, saved_ticks: 0, saved_bytes: 0 }
    }

    /// Has the next save write the whole file, because ticks that are in it have changed.
    pub fn start_over(&mut self) {
        *self = Self::new(std::mem::take(&mut self.path));
    }

    pub fn save(&mut self, replay: &Replay) -> Result<(), String> {
        if replay.end == 0 { Ok(()) } else { self.write(replay).map_err(|error| cannot_write(&self.path, &error)) }
    }

    fn write(&mut self, replay: &Replay) -> io::Result<()> {
        if replay.version_after(self.saved_ticks) > self.version {
            self.start_over();
        }
        if self.file.is_none() {
            self.version = replay.version_after(0);
        }
        let lines =
            if self.file.is_none() { replay.header() } else { String::new() } + &replay.lines_after(self.saved_ticks);
        let text = format!("{lines}{} end\n", replay.end);
        if let Some(file) = &mut self.file {
            file.seek(SeekFrom::Start(self.saved_bytes))?;
            if let Err(error) = file.write_all(text.as_bytes()) {
                // The file had room for this before, so even a full disk takes it.
                let old_end = format!("{} end\n", self.saved_ticks);
                file.seek(SeekFrom::Start(self.saved_bytes))?;
                file.write_all(old_end.as_bytes())?;
                file.set_len(self.saved_bytes + old_end.len() as u64)?;
                return Err(error);
            }
        } else {
            let mut first = Replacement::begin(&self.path)?;
            first.file.write_all(text.as_bytes())?;
            self.file = Some(first.commit()?);
        }
        self.saved_ticks = replay.end;
        self.saved_bytes += lines.len() as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cart::MemoryCard;
    use crate::input::Input;
    use crate::value::Value;

    #[test]
    fn the_file_is_a_whole_replay_after_every_save() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut card) = (folder.path().join("a.replay"), MemoryCard::default());
        card.set("best", Some(Value::Integer(9))).unwrap();
        let (mut recorder, mut replay) = (Recorder::new(path.clone()), Replay::new(3, card));
        let words = "-|a mouse=1,2|a mouse=1,2|type=x mouse=1,2|type=x mouse=1,2|mouse=1,2|-|b|b|motion=1,2|b";
        for (step, input) in words.split('|').map(|words| words.parse::<Input>().unwrap()).enumerate() {
            if step == 8 {
                replay.truncate(3);
                replay.mark(2);
                recorder.start_over();
            }
            replay.push(input);
            recorder.save(&replay).unwrap();
            assert_eq!((&crate::verify::read_replay(&path).unwrap(), replay.input_at(replay.end)), (&replay, input));
            assert!(std::fs::read_to_string(&path).unwrap().starts_with(&replay.header()));
        }
    }
}
