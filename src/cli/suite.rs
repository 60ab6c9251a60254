//! Finds the replays that a command means, and runs them side by side.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use super::open;
use super::output::{Progress, warn};
use crate::cart::Cartridge;
use crate::error::LoadError;
use crate::verify::report::Entry;
use crate::verify::{Case, Findings, Verdict, plays};

#[derive(clap::Args)]
pub struct Selection {
    /// A source folder, a .cart file with a tests folder beside it, or one .replay in a game's tests folder
    #[arg(default_value = ".")]
    cart: Vec<PathBuf>,
    /// Only the replays whose path under tests/ has this text in it. It can be given more than once
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
}

/// A replay, or a game that has none.
pub struct Item {
    game: PathBuf,
    replay: Option<PathBuf>,
}

impl Selection {
    pub fn items(&self) -> Result<Vec<Item>, String> {
        let mut items = Vec::new();
        for given in &self.cart {
            let (game, mut replays) =
                if is_replay(given) { (game_of(given), vec![given.clone()]) } else { (given.clone(), Vec::new()) };
            if replays.is_empty() {
                find_replays(&tests_of(&game), &mut replays);
                replays.sort();
            }
            items.extend(replays.is_empty().then(|| Item { game: game.clone(), replay: None }));
            let is_wanted = |path: &PathBuf| {
                let name = path.strip_prefix(tests_of(&game)).unwrap_or(path).with_extension("");
                self.filter.is_empty() || self.filter.iter().any(|text| is_match(&name, text))
            };
            items.extend(
                replays.into_iter().filter(is_wanted).map(|path| Item { game: game.clone(), replay: Some(path) }),
            );
        }
        if items.is_empty() {
            Err(format!("no replay has \"{}\" in its name", self.filter.join("\" or \"")))
        } else {
            Ok(items)
        }
    }
}

/// Runs one replay on each core at a time, and tells `done` of each as it ends. The results are in the items' order.
pub fn run_all(
    items: &[Item],
    run: &(dyn Fn(&Case, &Progress) -> Result<Verdict, LoadError> + Sync),
    done: &(dyn Fn(&Entry) + Sync),
) -> Vec<(Option<Case>, Entry)> {
    let mut jobs = Vec::new();
    for items in items.chunk_by(|a, b| a.game == b.game) {
        let cartridge = open(&items[0].game);
        jobs.extend(
            items.iter().take(if cartridge.is_ok() { items.len() } else { 1 }).map(|item| (item, cartridge.clone())),
        );
    }
    let (count, progress) = (jobs.len(), Progress::new());
    let (queue, results) = (Mutex::new(jobs.into_iter().enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("no test thread panics").next();
    let work = || {
        while let Some((index, (item, cartridge))) = next() {
            let (start, name) = (Instant::now(), item.replay.as_ref().unwrap_or(&item.game).display().to_string());
            progress.set(index, count, &name);
            let (case, result) = item.run(cartridge, &progress, run);
            let entry = Entry { game: item.game.display().to_string(), name, time: start.elapsed(), result };
            progress.around(|| done(&entry));
            results.lock().expect("no test thread panics").push((index, (case, entry)));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(count);
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    let mut results = results.into_inner().expect("no test thread panics");
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

impl Item {
    fn run(
        &self,
        cartridge: Result<Cartridge, LoadError>,
        progress: &Progress,
        run: &dyn Fn(&Case, &Progress) -> Result<Verdict, LoadError>,
    ) -> (Option<Case>, Result<Verdict, LoadError>) {
        match cartridge.and_then(|cartridge| self.replay.as_ref().map(|path| Case::open(path, &cartridge)).transpose())
        {
            Err(error) => (None, Err(error)),
            Ok(None) => {
                let mut findings = Findings::of(Vec::new());
                findings.add(
                    "replay",
                    0,
                    format!(
                        "it has no replays. Play it with `dreamtick run {}`, and then `dreamtick keep NAME`",
                        self.game.display()
                    ),
                );
                (None, Ok(Verdict::Failed(findings)))
            }
            Ok(Some(case)) => {
                progress.around(|| warn_if_idle(&case));
                let result = run(&case, progress);
                (Some(case), result)
            }
        }
    }
}

pub fn warn_if_idle(case: &Case) {
    if !case.replay.has_input() {
        warn(&format!("{}: it has no input, so it tests only what the game does by itself", case.path.display()));
    }
}

pub fn tests_of(game: &Path) -> PathBuf {
    if game.is_dir() { game.join("tests") } else { game.with_file_name("tests") }
}

/// The game that a replay was recorded from, or else is inside of, or else the current folder.
pub fn game_of(replay: &Path) -> PathBuf {
    let whole = std::path::absolute(replay).unwrap_or_default();
    let mut folders = replay.ancestors().chain(whole.ancestors()).filter(|folder| !folder.as_os_str().is_empty());
    let inside = || folders.find(|folder| folder.join("main.lua").exists()).map(Into::into);
    plays::game_of(replay).or_else(inside).unwrap_or_else(|| ".".into())
}

/// Either slash parts folders, so that one filter serves on every system.
fn is_match(name: &Path, filter: &str) -> bool {
    let with_slashes = |text: &str| text.replace('\\', "/");
    with_slashes(&name.to_string_lossy()).contains(&with_slashes(filter.trim_end_matches(".replay")))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_takes_either_slash() {
        assert!(is_match(Path::new(r"boss\win"), "boss/win.replay"));
        assert!(is_match(Path::new("boss/win"), r"boss\w"));
        assert!(!is_match(Path::new("boss-win"), "boss/win"));
    }
}
