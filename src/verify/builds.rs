//! Keeps the build that a replay last passed with, in the user's cache.
//!
//! Expectations are too small to say which pixels have changed, or which of many entities. That build can, by being
//! run again. Without it a failure is the same failure, told less exactly.

use std::fs;
use std::path::Path;

use super::timeline::Timeline;
use crate::cart::Cartridge;
use crate::disk;
use crate::replay::Replay;

const FOLDER: &str = "accepted";
const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 256 << 20;

/// The name of the file that names the build.
fn key(replay: &Replay, expected: &Timeline) -> String {
    format!("{:016x}.build", super::digest_of_input(replay) ^ expected.digest())
}

/// Fails in silence, since nothing depends on it.
pub fn remember(cache: &Path, cartridge: &Cartridge, replay: &Replay, expected: &Timeline) -> Option<()> {
    let folder = cache.join(FOLDER);
    let name = format!("{:016x}.cart", cartridge.checksum());
    if !folder.join(&name).exists() {
        let bytes = (cartridge.size() <= MOST_BYTES / 4).then(|| cartridge.to_bytes())?.ok()?;
        disk::prune(&folder, MOST_FILES, MOST_BYTES);
        disk::write(&folder.join(&name), &bytes).ok()?;
    }
    // A torn link only names no build.
    fs::write(folder.join(key(replay, expected)), name).ok()
}

pub fn recall(cache: &Path, replay: &Replay, expected: &Timeline) -> Option<Cartridge> {
    let folder = cache.join(FOLDER);
    let name = fs::read_to_string(folder.join(key(replay, expected))).ok()?;
    Cartridge::from_bytes(fs::read(folder.join(name)).ok()?).ok()
}
