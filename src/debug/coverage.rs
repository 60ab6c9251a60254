//! Which lines of a game its plays have run.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::Path;

use super::Scripts;
use crate::cart::Cartridge;
use crate::console::{Console, Event, Fault, Interest, Step};
use crate::input::Input;
use crate::replay::Replay;

/// How often each line has begun.
#[derive(Clone, Default)]
pub struct Hits {
    /// The counts are by line.
    files: Vec<(String, Vec<u64>)>,
    /// The next line is mostly in the same file.
    latest: usize,
    /// How many different lines have.
    pub reached: usize,
}

impl Hits {
    pub fn of_play(cartridge: &Cartridge, replay: &Replay) -> Self {
        let (mut hits, mut console) = (Self::default(), replay.console(cartridge));
        _ = (1..=replay.end).try_for_each(|tick| hits.tick(&mut console, replay.input_at(tick)));
        hits
    }

    /// Runs a tick, and counts its lines.
    pub fn tick(&mut self, console: &mut Console, input: Input) -> Result<(), Fault> {
        console.tick_probed(input, Interest::Lines, &mut |_, event| {
            if let Event::Step(Step { file: Some(file), line, .. }) = event {
                self.add(file, line);
            }
            ControlFlow::Continue(())
        })
    }

    fn add(&mut self, file: &str, line: u32) {
        if self.files.get(self.latest).is_none_or(|(latest, _)| latest != file) {
            self.latest = self.files.iter().position(|(other, _)| other == file).unwrap_or(self.files.len());
            self.files.extend((self.latest == self.files.len()).then(|| (file.into(), Vec::new())));
        }
        let counts = &mut self.files[self.latest].1;
        if counts.len() <= line as usize {
            counts.resize(line as usize + 1, 0);
        }
        self.reached += usize::from(counts[line as usize] == 0);
        counts[line as usize] += 1;
    }

    pub fn count(&self, file: &str, line: u32) -> u64 {
        let counts = self.files.iter().find(|(other, _)| other == file);
        counts.and_then(|(_, counts)| counts.get(line as usize)).copied().unwrap_or(0)
    }

    /// Each file, line and count.
    fn iter(&self) -> impl Iterator<Item = (&str, u32, u64)> {
        let all = self
            .files
            .iter()
            .flat_map(|(file, counts)| (0..).zip(counts).map(|(line, &count)| (file.as_str(), line, count)));
        all.filter(|&(.., count)| count > 0)
    }
}

/// Of one game.
pub struct Coverage {
    pub scripts: Scripts,
    /// For each script, how often each of its lines of code has run.
    pub files: BTreeMap<String, BTreeMap<u32, u64>>,
}

impl Coverage {
    pub fn new(scripts: Scripts) -> Self {
        let unreached =
            |path: &str| (path.into(), scripts.lines_of_code(path).into_iter().map(|line| (line, 0)).collect());
        Self { files: scripts.paths().map(unreached).collect(), scripts }
    }

    pub fn add(&mut self, hits: &Hits) {
        for (file, lines) in &mut self.files {
            lines.iter_mut().for_each(|(&line, count)| *count += hits.count(file, line));
        }
    }

    /// How many lines a play would add.
    pub fn gain(&self, hits: &Hits) -> usize {
        hits.iter()
            .filter(|&(file, line, _)| self.files.get(file).and_then(|lines| lines.get(&line)) == Some(&0))
            .count()
    }

    /// How many lines have run, and how many there are.
    pub fn totals(&self) -> [usize; 2] {
        let counts = || self.files.values().flat_map(BTreeMap::values);
        [counts().filter(|&&count| count > 0).count(), counts().count()]
    }

    /// `root` is the game's folder.
    pub fn to_lcov(&self, root: &Path) -> String {
        let mut text = String::new();
        for (file, lines) in self.files.iter().filter(|(_, lines)| !lines.is_empty()) {
            _ = writeln!(text, "TN:\nSF:{}", root.join(file).display().to_string().replace(['\n', '\r'], " "));
            lines.iter().for_each(|(line, count)| _ = writeln!(text, "DA:{line},{count}"));
            let reached = lines.values().filter(|&&count| count > 0).count();
            _ = writeln!(text, "LF:{}\nLH:{reached}\nend_of_record", lines.len());
        }
        text
    }
}
