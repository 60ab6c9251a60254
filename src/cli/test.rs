//! `dreamtick test`.

use std::path::PathBuf;

use super::output::{Progress, print, say};
use super::suite::{Selection, run_all};
use super::{Failure, Outcome};
use crate::disk;
use crate::verify::report::{self, Entry};
use crate::verify::{Case, Depth, Verdict};

/// Replay the play-throughs in a game's tests folder, and check their frames, sound, state and outcomes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dreamtick test my-game --report report\n  dreamtick test my-game --update    accept what the replays show now"
)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Accept what the replays show as what is expected
    #[arg(long)]
    update: bool,
    /// Also test the console: restore and rerun every tick, and rerun with another collector, heap and rasterizer
    #[arg(long, conflicts_with = "update")]
    heavy: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write index.html, with pictures of each failure, to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Run only the Ith of every N replays
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1", hide_default_value = true)]
    shard: (usize, usize),
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("a shard is I/N with I from 1 to N, such as 2/4")
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let items: Vec<_> = self.selection.items()?.into_iter().skip(self.shard.0 - 1).step_by(self.shard.1).collect();
        let depth = Depth { heavy: self.heavy, film: self.report.is_some() };
        let run = |case: &Case, progress: &Progress| {
            let show = |text: &str| _ = (!text.is_empty()).then(|| progress.around(|| print(text)));
            if self.update { case.update(&show) } else { case.verify(depth, &show) }
        };
        let entries: Vec<Entry> = run_all(&items, &run, &announce).into_iter().map(|(_, entry)| entry).collect();
        let count = |is_counted: fn(&Entry) -> bool| entries.iter().filter(|entry| is_counted(entry)).count();
        let (failed, updated) = (count(Entry::has_failed), count(|entry| matches!(entry.result, Ok(Verdict::Updated))));
        let passed = entries.len() - failed - updated;
        say(&format!(
            "{passed} passed, {failed} failed{}",
            if self.update { format!(", {updated} updated") } else { String::new() }
        ));
        if entries
            .iter()
            .filter_map(Entry::findings)
            .any(|findings| !findings.pixels.is_empty() || !findings.changes.is_empty())
        {
            say("`dreamtick why` says more, and `dreamtick review` accepts or rejects each change");
        }
        self.junit.map(|path| disk::write(&path, report::junit(&entries).as_bytes())).transpose()?;
        if let Some(path) = self.report.map(|folder| folder.join("index.html")) {
            disk::write(&path, report::html(&entries).as_bytes())?;
            say(&format!("The report is {}", path.display()));
        }
        status(entries.iter())
    }
}

pub fn announce(entry: &Entry) {
    say(&match &entry.result {
        Ok(Verdict::Passed) => format!("ok       {}", entry.name),
        Ok(Verdict::Updated) => format!("updated  {}", entry.name),
        Ok(Verdict::Failed(findings)) => format!("FAILED   {}\n{findings}", entry.name).replace('\n', "\n    "),
        Err(error) => format!("error: {error}"),
    });
}

/// For results that have been announced.
pub fn status<'a>(mut entries: impl Iterator<Item = &'a Entry> + Clone) -> Outcome {
    if entries.clone().any(|entry| entry.result.is_err()) {
        return Err(Failure::Unusable(String::new()));
    }
    if entries.any(Entry::has_failed) { Err(Failure::Game(String::new())) } else { Ok(()) }
}
