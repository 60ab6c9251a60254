//! Finds the tests that a command means.

use std::path::{Path, PathBuf};

use super::output::warn;
use crate::error::LoadError;
use crate::verify::{files_under, is_script, plays};

#[derive(clap::Args)]
pub struct Selection {
    /// A source folder, a .cart file with a tests folder beside it, or one .replay or .test.lua in a game's tests
    /// folder
    #[arg(default_value = ".")]
    cart: Vec<PathBuf>,
    /// Only the tests whose path under tests/ has this text in it. It can be given more than once
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
}

pub struct Item {
    pub game: PathBuf,
    pub subject: Subject,
}

pub enum Subject {
    /// A replay or a scripted test.
    Test(PathBuf),
    /// A folder of expectations whose test has gone.
    Orphan(PathBuf),
    /// The game has no tests.
    Nothing,
}

impl Item {
    pub fn path(&self) -> &Path {
        match &self.subject {
            Subject::Test(path) | Subject::Orphan(path) => path,
            Subject::Nothing => &self.game,
        }
    }
}

impl Selection {
    /// Those of one game are together.
    pub fn items(&self) -> Result<Vec<Item>, LoadError> {
        let mut items = Vec::new();
        for given in &self.cart {
            let game = if is_test(given) { game_of(given) } else { given.clone() };
            let subjects = if is_test(given) { vec![Subject::Test(given.clone())] } else { subjects_of(&game)? };
            items.extend(subjects.into_iter().map(|subject| Item { game: game.clone(), subject }));
        }
        let is_picked = |item: &Item, text: &String| {
            let name = item.path().strip_prefix(tests_of(&item.game)).unwrap_or(item.path());
            matches!(item.subject, Subject::Nothing) || is_match(&name.with_extension(""), text)
        };
        if self.filter.is_empty() {
            return Ok(items);
        }
        let unused = self.filter.iter().filter(|text| !items.iter().any(|item| is_picked(item, text)));
        let unused: Vec<&str> = unused.map(String::as_str).collect();
        let complaint = format!("no replay has \"{}\" in its name", unused.join("\" or \""));
        items.retain(|item| self.filter.iter().any(|text| is_picked(item, text)));
        if items.is_empty() {
            return Err(LoadError::new(complaint));
        }
        if !unused.is_empty() {
            warn(&complaint);
        }
        Ok(items)
    }
}

fn subjects_of(game: &Path) -> Result<Vec<Subject>, LoadError> {
    let folder = tests_of(game);
    let files = if folder.symlink_metadata().is_ok() { files_under(&folder)? } else { Vec::new() };
    for path in files.iter().filter(|path| is_misnamed(path)) {
        warn(&format!("{}: this is not run. A test is NAME.replay or NAME.test.lua", path.display()));
    }
    let tests: Vec<&PathBuf> = files.iter().filter(|path| is_test(path)).collect();
    let owned: std::collections::BTreeSet<String> =
        tests.iter().map(|test| lowercase(&test.with_extension("expected"))).collect();
    let mut orphans: Vec<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    orphans.retain(|folder| {
        folder.extension().is_some_and(|kind| kind == "expected") && !owned.contains(&lowercase(folder))
    });
    orphans.dedup();

    let tests = tests.into_iter().cloned().map(Subject::Test);
    let subjects: Vec<Subject> = tests.chain(orphans.into_iter().map(|path| Subject::Orphan(path.into()))).collect();
    Ok(if subjects.is_empty() { vec![Subject::Nothing] } else { subjects })
}

fn lowercase(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

fn is_test(path: &Path) -> bool {
    is_script(path) || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
}

/// As an editor, a browser or the habits of another test runner would name a test.
fn is_misnamed(path: &Path) -> bool {
    let name = lowercase(Path::new(path.file_name().unwrap_or_default()));
    let ends = [".replay.txt", ".test.lua.txt", "_test.lua", "-test.lua", "_spec.lua", ".spec.lua", ".tests.lua"];
    !is_test(path)
        && (ends.iter().any(|end| name.ends_with(end)) || name.starts_with("test_") && name.ends_with(".lua"))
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
    with_slashes(&name.to_string_lossy())
        .contains(&with_slashes(filter.trim_end_matches(".replay").trim_end_matches(".lua")))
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
