//! What a game has logged during one tick.

use std::fmt;
use std::ops::Range;

pub const MAX_LOG_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Debug,
    Info,
    Warn,
    Error,
}

impl Severity {
    pub const NAMES: [(&str, Self); 4] =
        [("debug", Self::Debug), ("info", Self::Info), ("warn", Self::Warn), ("error", Self::Error)];
}

#[derive(Clone, Default)]
pub struct Log {
    text: String,
    lines: Vec<Line>,
}

#[derive(Clone)]
struct Line {
    severity: Severity,
    depth: usize,
    /// Of the log's text.
    part: Range<usize>,
}

pub struct LogEntry<'a> {
    pub severity: Severity,
    depth: usize,
    text: &'a str,
}

impl Log {
    pub fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
    }

    /// Each line becomes an entry.
    pub fn add(&mut self, severity: Severity, depth: usize, message: &str) {
        for line in message.split('\n') {
            self.lines.push(Line { severity, depth, part: self.text.len()..self.text.len() + line.len() });
            self.text += line;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = LogEntry<'_>> {
        self.lines.iter().map(|&Line { severity, depth, ref part }| LogEntry {
            severity,
            depth,
            text: &self.text[part.clone()],
        })
    }
}

impl fmt::Display for LogEntry<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{:5} {:indent$}{}",
            Severity::NAMES[self.severity as usize].0,
            "",
            self.text,
            indent = 2 * self.depth
        )
    }
}
