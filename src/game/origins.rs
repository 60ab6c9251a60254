//! Which line of the game drew each command. It is only kept when a test wants to know.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct Origins {
    /// The calls that are under way, outermost first. A hook of `world.draw` makes calls within a call.
    open: Vec<String>,
    /// Where each run of commands ends, and what drew it.
    runs: Vec<(usize, String)>,
}

impl Origins {
    /// `commands` is how many the list has so far, as it is below.
    pub fn enter(&mut self, commands: usize, origin: String) {
        self.close_run(commands);
        self.open.push(origin);
    }

    pub fn leave(&mut self, commands: usize) {
        self.close_run(commands);
        self.open.pop();
    }

    /// Says what the call under way was drawing with some of its commands.
    pub fn name(&mut self, commands: Range<usize>, subject: &str) {
        self.enter(commands.start, format!("{}, for {subject}", self.open.last().map_or("", String::as_str)));
        self.leave(commands.end);
    }

    fn close_run(&mut self, commands: usize) {
        if let Some(origin) = self.open.last().filter(|_| commands > self.runs.last().map_or(0, |run| run.0)) {
            self.runs.push((commands, origin.clone()));
        }
    }

    pub fn has(&self, origin: &str) -> bool {
        self.runs.iter().any(|(_, other)| other == origin)
    }

    pub fn of(&self, command: usize) -> Option<&str> {
        self.runs.get(self.runs.partition_point(|&(end, _)| end <= command)).map(|(_, origin)| origin.as_str())
    }
}
