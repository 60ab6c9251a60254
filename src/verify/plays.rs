//! The latest plays of every game, so that one can be made a test after the fact.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use twox_hash::XxHash3_64;

use crate::disk;

/// Of all games together. Each game has one more, which names it.
const MOST_FILES: usize = 200;
const MOST_BYTES: u64 = 64 << 20;

fn prefix(game: &Path) -> Option<String> {
    Some(format!("{:016x}", XxHash3_64::oneshot(game.canonicalize().ok()?.as_os_str().as_encoded_bytes())))
}

/// Makes room for a play, and says where to write it. `None` if there is no home folder that can be written.
pub fn begin(game: &Path) -> Option<PathBuf> {
    let (folder, prefix) = (disk::data_folder("plays")?, prefix(game)?);
    disk::prune(&folder, MOST_FILES, MOST_BYTES);
    disk::write(&folder.join(format!("{prefix}.game")), game.canonicalize().ok()?.to_string_lossy().as_bytes()).ok()?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
    Some(folder.join(format!("{prefix}-{now}.replay")))
}

/// Of one game, or of any.
pub fn latest(game: Option<&Path>) -> Option<PathBuf> {
    let prefix = game.map_or(Some(String::new()), prefix)?;
    let is_wanted = |name: &str| name.starts_with(&prefix) && name.ends_with(".replay");
    let mut files = disk::newest_first(&disk::data_folder("plays")?).into_iter().map(|(path, _)| path);
    files.find(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_wanted))
}

/// The game that one of these plays is of.
pub fn game_of(play: &Path) -> Option<PathBuf> {
    let (prefix, _) = play.file_name()?.to_str()?.split_once('-')?;
    std::fs::read_to_string(play.with_file_name(format!("{prefix}.game"))).ok().map(PathBuf::from)
}
