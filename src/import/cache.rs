//! Keeps each imported asset in the user's cache, so that a build imports only what has changed.
//!
//! An entry lists all that its import looked at, with a hash of each, and is used only while those are the same. Times
//! of files are never trusted. Nothing here is an error, since all of it can be made again.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::Result;
use super::files::{Files, Trail};
use crate::cart::Part;
use crate::disk;

const MOST_FILES: usize = 5000;
const MOST_BYTES: u64 = 1 << 30;

/// An import that is quicker than this is as quick as its entry would be.
const WORTH_KEEPING: Duration = Duration::from_micros(500);

#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    trail: Trail,
    #[serde(with = "serde_bytes")]
    part: &'a [u8],
}

pub struct Cache {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
    has_grown: Cell<bool>,
}

impl Cache {
    pub fn none() -> Self {
        Self::at(None)
    }

    pub fn of_user() -> Self {
        Self::at(disk::cache_folder("imports"))
    }

    pub fn at(folder: Option<PathBuf>) -> Self {
        Self { folder, has_grown: Cell::new(false) }
    }

    /// What `import` gives. `settings` must be all that it depends on, beside what it gets from `files`.
    pub fn import<T: Part>(
        &self,
        files: &Files,
        source: &Path,
        settings: impl std::fmt::Debug,
        import: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some((folder, console)) = self.folder.as_ref().zip(disk::console_identity()) else { return import() };
        // Warnings name a file as it was given, so that counts as well as where it is.
        let key = format!(
            "{console} {:?} {} {source:?} {:?} {settings:?}",
            files.edition,
            std::any::type_name::<T>(),
            source.canonicalize().ok()
        );
        let path = folder.join(format!("{:016x}", XxHash3_64::oneshot(key.as_bytes())));
        if let Some(part) = recall(files, &path) {
            return Ok(part);
        }
        let start = Instant::now();
        let (part, trail) = files.trace(import);
        let part = part?;
        if let Some(trail) = trail.filter(|_| start.elapsed() >= WORTH_KEEPING) {
            self.has_grown.set(true);
            keep(&path, &Entry { trail, part: &part.to_bytes() });
        }
        Ok(part)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(folder) = self.folder.as_ref().filter(|_| self.has_grown.get()) {
            disk::prune(folder, MOST_FILES, MOST_BYTES);
        }
    }
}

fn recall<T: Part>(files: &Files, path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    if XxHash3_64::oneshot(body) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let Entry { trail, part } = postcard::from_bytes(body).ok()?;
    let part = files.is_unchanged(&trail).then(|| T::from_bytes(part))??;
    files.warn_again(&trail);
    Some(part)
}

/// The checksum shows up a torn file, so there is no need to wait for the disk.
fn keep(path: &Path, entry: &Entry) -> Option<()> {
    let mut bytes = postcard::to_stdvec(entry).ok()?;
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    fs::create_dir_all(path.parent()?).ok()?;
    fs::write(path, bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cart::Purpose;
    use crate::import::{build, pack};

    #[test]
    fn a_warm_build_and_one_from_a_damaged_cache_are_the_cold_one() {
        let folder = tempfile::tempdir().unwrap();
        for game in ["roms/glimmerwood", "roms/showcase"].map(Path::new) {
            let cached = || pack(game, &(), &Cache::at(Some(folder.path().into())), Purpose::Ship).unwrap();
            let cold = build(game, &()).unwrap();
            assert!(cached() == cold && cached() == cold);
            let entries = disk::newest_first(folder.path());
            assert!(!entries.is_empty());
            for (path, size) in entries {
                let mut bytes = fs::read(&path).unwrap();
                bytes[size as usize / 2] ^= 1;
                fs::write(path, bytes).unwrap();
            }
            assert!(cached() == cold);
        }
    }
}
