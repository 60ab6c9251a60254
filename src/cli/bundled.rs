//! The games of `roms/`, which are inside the executable.

use std::path::PathBuf;

use twox_hash::XxHash3_64;

use crate::disk;

/// Each file's path under `roms/`, and its contents. The build script lists them.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Writes them to the user's cache, if they are not there yet, and returns their folders.
pub fn unpack() -> Result<Vec<PathBuf>, String> {
    let hash = FILES
        .iter()
        .fold(0, |hash, (name, bytes)| XxHash3_64::oneshot_with_seed(hash, &[name.as_bytes(), bytes].concat()));
    let cache = disk::cache_folder("games").ok_or("the bundled games cannot be unpacked: there is no home folder")?;
    let (root, mut games) = (cache.join(format!("{hash:016x}")), Vec::new());
    for (name, bytes) in FILES {
        if !root.join(name).exists() {
            disk::write(&root.join(name), bytes)?;
        }
        games.extend(name.split('/').next().map(|game| root.join(game)));
    }
    games.dedup();
    Ok(games)
}
