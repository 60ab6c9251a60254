//! Turns a scripted test into a replay, by playing it. From there on every tool takes it as one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{files_under, read_text};
use crate::cart::Cartridge;
use crate::error::LoadError;
use crate::game::TestScript;
use crate::replay::{Checks, Replay};
use crate::wording;

const SUFFIX: &str = ".test.lua";

/// Half an hour of play. A test that is still waiting by then has a loop with no end.
pub const MOST_TICKS: u64 = 108_000;

/// Of a test with its modules.
const MOST_BYTES: usize = 4 << 20;

pub fn is_script(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(SUFFIX))
}

/// The replay ends with the script, or where that faults, or is given up.
pub fn record(path: &Path, cartridge: &Cartridge) -> Result<Replay, LoadError> {
    let mut replay = Replay::default();
    replay.checks = Checks::empty();
    replay.script = Some(Arc::new(load(path)?));
    let mut console = replay.console(cartridge);
    while let Some(input) = console.view().scripted_input() {
        replay.push(input);
        if console.tick(input).is_err() {
            break;
        }
        if console.view().golden().is_some() {
            replay.mark(replay.end);
        }
        if console.view().has_quit() || replay.end == MOST_TICKS {
            break;
        }
    }
    Ok(replay)
}

fn load(path: &Path) -> Result<TestScript, LoadError> {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let is_tests = |folder: &&Path| folder.ends_with("tests");
    let of_a_game = whole.ancestors().filter(is_tests).find(|folder| folder.with_file_name("main.lua").exists());
    let tests = of_a_game.or_else(|| whole.ancestors().find(is_tests));
    let name_of = |file: &Path| {
        let inner = tests.and_then(|tests| file.strip_prefix(tests).ok()).or(file.file_name().map(Path::new));
        let parts = inner.into_iter().flatten().map(|part| part.to_string_lossy());
        parts.fold(String::from("tests"), |name, part| name + "/" + &part)
    };
    let is_module = |file: &PathBuf| file.extension().is_some_and(|kind| kind == "lua") && !is_script(file);
    let modules = tests.map(files_under).transpose()?.unwrap_or_default().into_iter().filter(is_module);

    let mut files = BTreeMap::from([(name_of(&whole), read_text(path)?)]);
    for module in modules {
        files.insert(name_of(&module), read_text(&module)?);
    }
    if files.values().map(String::len).sum::<usize>() > MOST_BYTES {
        let limit = wording::bytes(MOST_BYTES);
        return Err(LoadError::new(format!("with the other Lua under tests/, it is over {limit}")).in_file(path));
    }
    Ok(TestScript { path: name_of(&whole), files })
}
