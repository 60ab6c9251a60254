//! The latest plays of every game, so that one can be made a test after the fact.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use twox_hash::XxHash3_64;

use crate::disk;

/// Of all games together. Each game has one more, which names it.
const MOST_FILES: usize = 200;
const MOST_BYTES: u64 = 64 << 20;

const UNSAVED: &str = "unsaved";
const SWAPPED: &str = "swapped";

fn prefix(canonical_game: &Path) -> String {
    format!("{:016x}", XxHash3_64::oneshot(canonical_game.as_os_str().as_encoded_bytes()))
}

/// Makes room for a play, and says where to write it.
pub fn begin(game: &Path) -> Result<PathBuf, String> {
    let folder = disk::data_folder("plays").ok_or("there is no home folder")?;
    let whole = game.canonicalize().map_err(|error| format!("{}: {error}", game.display()))?;
    disk::prune(&folder, MOST_FILES, MOST_BYTES);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
    let play = folder.join(format!("{}-{now}.replay", prefix(&whole)));
    let named = disk::write(&folder.join(format!("{}.game", prefix(&whole))), whole.to_string_lossy().as_bytes());
    named.map_err(|problem| mark_unsaved(&play, problem)).map(|()| play)
}

/// Keeps a play that is cut short, or one from before it, from being taken for the last. The mark is an empty file,
/// which a full disk still has room for. Returns what to tell the user.
pub fn mark_unsaved(play: &Path, problem: String) -> String {
    match File::create(play.with_extension(UNSAVED)) {
        Ok(_) => problem,
        Err(_) => problem + ". `dreamtick keep` would take an earlier play",
    }
}

pub fn mark_saved(play: &Path) -> Result<(), String> {
    unmark(&play.with_extension(UNSAVED))
}

/// Says whether code was swapped in while it was played.
#[cfg(feature = "desktop")]
pub fn mark_swapped(play: &Path, is_swapped: bool) -> Result<(), String> {
    let mark = play.with_extension(SWAPPED);
    if is_swapped { disk::write(&mark, b"") } else { unmark(&mark) }
}

fn unmark(mark: &Path) -> Result<(), String> {
    fs::remove_file(mark).or_else(|error| if mark.exists() { Err(disk::cannot_write(mark, &error)) } else { Ok(()) })
}

/// Of one game, or of any. One that could not be saved whole is an error.
pub fn latest(game: Option<&Path>) -> Result<Option<PathBuf>, String> {
    let prefix = game.map_or(Some(String::new()), |game| Some(prefix(&game.canonicalize().ok()?)));
    let Some((prefix, folder)) = prefix.zip(disk::data_folder("plays")) else { return Ok(None) };
    let is_wanted = |path: &PathBuf| {
        let is_play = path.extension().is_some_and(|kind| kind == "replay" || kind == UNSAVED);
        is_play && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
    };
    let Some(newest) = disk::newest_first(&folder).into_iter().map(|(path, _)| path).find(is_wanted) else {
        return Ok(None);
    };
    let play = newest.with_extension("replay");
    match (play.with_extension(UNSAVED).exists(), play.exists()) {
        _ if play.with_extension(SWAPPED).exists() => {
            Err("code was swapped in during the last play, so it would not replay, and cannot be kept. Play it again"
                .into())
        }
        (false, _) => Ok(Some(play)),
        (true, true) => Err(format!("only the start of the last play could be saved. It is {}", play.display())),
        (true, false) => Err("the last play could not be saved. Make room on the disk, and play it again".into()),
    }
}

/// The game that one of these plays is of.
pub fn game_of(play: &Path) -> Option<PathBuf> {
    let (prefix, _) = play.file_name()?.to_str()?.split_once('-')?;
    fs::read_to_string(play.with_file_name(format!("{prefix}.game"))).ok().map(PathBuf::from)
}
