//! Remembers which frames have passed, so that they need not be drawn again.
//!
//! A proof is a hash of a display list, its art, and all that its frame was held to. A frame is a function of those, so
//! a proof can only stand for a comparison that would pass again. A file that is lost, torn or of another replay proves
//! nothing, and the frames are drawn.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;

use crate::disk;
use crate::replay::Replay;
use crate::video::{Digester, DisplayList};

const MOST_FILES: usize = 4000;
const MOST_BYTES: u64 = 128 << 20;

/// Stands in the file for a tick that did not pass.
const NO_PROOF: u64 = 0;

/// One proof a tick, read from the last run's file while this run's is written.
pub struct Proofs {
    path: PathBuf,
    old: Option<BufReader<File>>,
    new: BufWriter<NamedTempFile>,
    /// Of what holds for every frame: the build of the console, and the masks.
    seed: u64,
    digester: Digester,
    has_changed: bool,
}

#[derive(Clone, Copy)]
pub struct Proof {
    hash: u64,
    /// Whether the last run had it too.
    pub is_known: bool,
}

impl Proofs {
    /// `None` if the cache cannot be used.
    pub fn open(cache: &Path, replay: &Replay) -> Option<Self> {
        let folder = cache.join("frames");
        fs::create_dir_all(&folder).ok()?;
        let seed = XxHash3_64::oneshot(format!("{} {:?}", disk::console_identity()?, replay.masks).as_bytes());
        let path = folder.join(format!("{:016x}", super::digest_of_input(replay)));
        let new = BufWriter::new(NamedTempFile::new_in(&folder).ok()?);
        let old = File::open(&path).ok().map(BufReader::new);
        Some(Self { path, old, new, seed, digester: Digester::default(), has_changed: false })
    }

    /// For the next tick. `golden` is the file of its picture, if it has one.
    pub fn next(&mut self, list: &DisplayList, signature: &str, golden: Option<&[u8]>) -> Proof {
        let mut hash = XxHash3_64::oneshot_with_seed(self.seed, &self.digester.digest(list).to_le_bytes());
        for wanted in [signature.as_bytes()].into_iter().chain(golden) {
            hash = XxHash3_64::oneshot_with_seed(hash, wanted);
        }
        let mut old = [0; 8];
        let is_read = self.old.as_mut().is_some_and(|file| file.read_exact(&mut old).is_ok());
        Proof { hash, is_known: is_read && hash != NO_PROOF && hash == u64::from_le_bytes(old) }
    }

    /// Once for each of [`Self::next`].
    pub fn settle(&mut self, proof: Proof, has_passed: bool) {
        self.has_changed |= has_passed && !proof.is_known;
        // A write that fails leaves later proofs at the wrong ticks, where they are still true.
        _ = self.new.write_all(&if has_passed { proof.hash } else { NO_PROOF }.to_le_bytes());
    }

    pub fn save(self) -> Option<()> {
        let Self { path, old, new, has_changed, .. } = self;
        // Windows replaces no file that is open.
        drop(old);
        if has_changed {
            new.into_inner().ok()?.persist(&path).ok()?;
            disk::prune(path.parent()?, MOST_FILES, MOST_BYTES);
        }
        Some(())
    }
}
