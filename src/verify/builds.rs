//! Keeps the build that a replay last passed with, in the user's cache.
//!
//! Expectations are too small to say which pixels have changed, or which of many entities. That build can, by being
//! run again. Without it a failure is the same failure, told less exactly.

use std::fs;

use twox_hash::XxHash3_64;

use super::expected::Timeline;
use crate::cart::Cartridge;
use crate::disk;
use crate::replay::Replay;

const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 256 << 20;

/// The name of the file that names the build.
fn key(replay: &Replay, expected: &Timeline) -> String {
    let played = format!("{} {:?} {}{expected}", replay.seed, replay.card.to_bytes(), replay.lines_after(0));
    format!("{:016x}.build", XxHash3_64::oneshot(played.as_bytes()))
}

/// Fails in silence, since nothing depends on it.
pub fn remember(cartridge: &Cartridge, replay: &Replay, expected: &Timeline) -> Option<()> {
    let folder = disk::cache_folder("accepted").filter(|_| cartridge.size() <= MOST_BYTES / 4)?;
    let bytes = cartridge.to_bytes().ok()?;
    let (name, link) = (format!("{:016x}.cart", XxHash3_64::oneshot(&bytes)), folder.join(key(replay, expected)));
    if !folder.join(&name).exists() {
        disk::prune(&folder, MOST_FILES, MOST_BYTES);
        disk::write(&folder.join(&name), &bytes).ok()?;
    }
    // A torn link only names no build.
    fs::write(link, name).ok()
}

pub fn recall(replay: &Replay, expected: &Timeline) -> Option<Cartridge> {
    let folder = disk::cache_folder("accepted")?;
    let name = fs::read_to_string(folder.join(key(replay, expected))).ok()?;
    Cartridge::from_bytes(fs::read(folder.join(name)).ok()?).ok()
}
