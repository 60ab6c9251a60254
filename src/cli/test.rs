//! `dreamtick test`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::output::{Progress, file_of_kind, print, say, warn};
use super::selection::{Item, Selection, Subject};
use super::suite::{advise, announce, name_of, run_all, status};
use super::{Outcome, coverage, open};
use crate::console::Console;
use crate::disk;
use crate::input::Input;
use crate::verify::report::{self, Entry};
use crate::verify::{Case, Check, Detail, Findings, Verdict};

/// Run the replays and scripted tests in a game's tests folder, and check their frames, sound, state and outcomes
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
    /// Also test the console: draw every frame, restore and rerun every tick, and rerun with another collector, heap
    /// and rasterizer
    #[arg(long, conflicts_with = "update")]
    heavy: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = file_of_kind("xml"))]
    junit: Option<PathBuf>,
    /// Write index.html, with pictures of each failure, to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write which lines the tests reach, as LCOV. The report then shows those that none does
    #[arg(long, value_name = "FILE", value_parser = file_of_kind("info"))]
    coverage: Option<PathBuf>,
    /// Run only the Ith of every N tests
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
        let (items, left_out) = self.split_by_shard(self.selection.items()?);
        let detail = if self.report.is_some() { Detail::Film } else { Detail::Pictures };
        let run = |case: &Case, progress: &Progress| {
            let show = |text: &str| _ = (!text.is_empty()).then(|| progress.around(|| print(text)));
            match self.update {
                true => case.update(&show, &|warning| progress.around(|| warn(warning))),
                false => case.verify(self.heavy, &show),
            }
        };
        let (cases, mut entries): (Vec<_>, Vec<Entry>) = run_all(&items, detail, &run, &announce).into_iter().unzip();
        entries.extend(left_out.iter().map(|game| start_only(game)).inspect(announce));
        let count = |is_counted: fn(&Entry) -> bool| entries.iter().filter(|entry| is_counted(entry)).count();
        let (failed, updated) = (count(Entry::has_failed), count(|entry| matches!(entry.result, Ok(Verdict::Updated))));
        let passed = entries.len() - failed - updated;
        say(&format!(
            "{passed} passed, {failed} failed{}",
            if self.update { format!(", {updated} updated") } else { String::new() }
        ));
        advise(&entries.iter().collect::<Vec<_>>());
        let of_game = |case: &Case| items.iter().find(|item| item.path() == case.path).map(|item| item.game.as_path());
        let cases: Vec<_> = cases.iter().flatten().filter_map(|case| Some((of_game(case)?, case))).collect();
        let coverage = self.coverage.map(|path| coverage::write(&path, &cases)).transpose()?.unwrap_or_default();
        self.junit.map(|path| disk::write(&path, report::junit(&entries).as_bytes())).transpose()?;
        if let Some(path) = self.report.map(|folder| folder.join("index.html")) {
            disk::write(&path, report::html(&entries, &coverage).as_bytes())?;
            say(&format!("The report is {}", path.display()));
        }
        status(entries.iter())
    }

    /// This shard's items, and the games that it has none of. A game with no tests fails in every shard.
    fn split_by_shard(&self, all: Vec<Item>) -> (Vec<Item>, Vec<PathBuf>) {
        let (index, count) = self.shard;
        let mut games: Vec<PathBuf> = all.iter().map(|item| item.game.clone()).collect();
        let is_own =
            |(number, item): &(usize, Item)| number % count == index - 1 || matches!(item.subject, Subject::Nothing);
        let items: Vec<Item> = all.into_iter().enumerate().filter(is_own).map(|(_, item)| item).collect();
        games.dedup();
        games.retain(|game| items.iter().all(|item| item.game != *game));
        (items, games)
    }
}

/// A shard that has none of a game's tests must not pass a game that does not even start.
fn start_only(game: &Path) -> Entry {
    let start = Instant::now();
    let result = open(game).map(|cartridge| match Console::new(&cartridge, 0).tick(Input::NONE) {
        Ok(()) => Verdict::Passed,
        Err(fault) => Verdict::Failed(Findings::of(Check::Fault, fault.to_string(), fault.message())),
    });
    let name = format!("{} (this shard has none of its tests, so it was only started)", game.display());
    Entry { game: name_of(game), name, time: start.elapsed(), result, leader: None, beyond: None }
}
