//! `dreamtick test`.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::output::{Progress, print, say, warn};
use super::{Failure, Outcome, open};
use crate::cart::LoadError;
use crate::replay::{Case, Verdict};

/// Replay the play-throughs in a game's tests folder, and check every frame and watched value
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dreamtick test my-game --update    accept what the replays show now\n  dreamtick test my-game"
)]
pub struct Arguments {
    /// A source folder, a .cart file with a tests folder beside it, or one .replay in a game's tests folder
    #[arg(required = true)]
    cart: Vec<PathBuf>,
    /// Accept what the replays show as what is expected
    #[arg(long)]
    update: bool,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    updated: usize,
    failed: usize,
    /// Whether a failure was a file that cannot be used.
    unusable: bool,
}

impl Tally {
    fn count(&mut self, path: &Path, result: Result<Verdict, LoadError>) {
        let path = path.display();
        match result {
            Ok(Verdict::Passed) => {
                self.passed += 1;
                say(&format!("ok       {path}"));
            }
            Ok(Verdict::Updated) => {
                self.updated += 1;
                say(&format!("updated  {path}"));
            }
            Ok(Verdict::Failed(reasons)) => {
                self.failed += 1;
                say(&format!("FAILED   {path}\n{}", reasons.join("\n")).replace('\n', "\n    "));
            }
            Err(error) => {
                (self.failed, self.unusable) = (self.failed + 1, true);
                say(&format!("error: {error}"));
            }
        }
    }
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let (mut tally, mut cases) = (Tally::default(), Vec::new());
        for given in &self.cart {
            let (game, replays) = locate(given);
            match open(&game) {
                Err(error) => tally.count(given, Err(error)),
                Ok(_) if replays.is_empty() => {
                    let (game, tests) = (game.display(), tests_of(&game));
                    let advice = format!(
                        "it has no replays. Record one:\ndreamtick run {game} --record {}",
                        tests.join("first.replay").display()
                    );
                    tally.count(given, Ok(Verdict::Failed(vec![advice])));
                }
                Ok(cartridge) => replays.iter().for_each(|path| match Case::open(path, &cartridge) {
                    Ok(case) => cases.push(case),
                    Err(error) => tally.count(path, Err(error)),
                }),
            }
        }
        for case in cases.iter().filter(|case| !case.replay.has_input()) {
            warn(&format!("{}: it has no input, so it tests only what the game does by itself", case.path.display()));
        }
        let Tally { passed, updated, failed, unusable } = self.run_all(&cases, tally);
        let updated = if self.update { format!(", {updated} updated") } else { String::new() };
        say(&format!("{passed} passed, {failed} failed{updated}"));
        match (failed, unusable) {
            (0, _) => Ok(()),
            (_, true) => Err(Failure::Unusable(String::new())),
            _ => Err(Failure::Game(String::new())),
        }
    }

    /// One replay on each core at a time.
    fn run_all(&self, cases: &[Case], tally: Tally) -> Tally {
        let (tally, next, progress) = (Mutex::new(tally), AtomicUsize::new(0), Progress::new());
        let show = |text: &str| {
            if !text.is_empty() {
                progress.around(|| print(text));
            }
        };
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(case) = cases.get(index) else { return };
                progress.set(index, cases.len(), &case.path.to_string_lossy());
                let result = if self.update { case.update(&show) } else { case.verify(&show) };
                progress.around(|| tally.lock().expect("no test thread panics").count(&case.path, result));
            }
        };
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get).min(cases.len());
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
        tally.into_inner().expect("no test thread panics")
    }
}

fn tests_of(game: &Path) -> PathBuf {
    if game.is_dir() { game.join("tests") } else { game.with_file_name("tests") }
}

/// The game that an argument means, and its replays.
fn locate(given: &Path) -> (PathBuf, Vec<PathBuf>) {
    if is_replay(given) {
        let whole = std::path::absolute(given).unwrap_or_default();
        let game = whole.ancestors().find(|folder| folder.join("main.lua").exists());
        return (game.or(whole.parent()).unwrap_or(given).into(), vec![given.into()]);
    }
    let mut replays = Vec::new();
    find_replays(&tests_of(given), &mut replays);
    replays.sort();
    (given.into(), replays)
}

fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
}

fn find_replays(folder: &Path, found: &mut Vec<PathBuf>) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_replays(&entry.path(), found);
        } else if is_replay(&entry.path()) {
            found.push(entry.path());
        }
    }
}
