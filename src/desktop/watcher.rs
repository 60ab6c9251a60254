//! Builds a game again whenever its source is saved.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crate::cart::Cartridge;
use crate::error::LoadError;
use crate::import;

/// The least time between two looks at the folder. A change is built at the second look that sees it.
const INTERVAL: Duration = Duration::from_millis(30);

/// A large folder is looked at less often, so that looking takes about this share of a core.
const IDLE_PER_BUSY: u32 = 20;

pub struct Watcher {
    builds: Receiver<Result<Cartridge, LoadError>>,
    /// The thread ends when this is dropped.
    _alive: Sender<()>,
}

impl Watcher {
    pub fn new(source: PathBuf) -> Self {
        let ((sender, builds), (alive, dropped)) = (mpsc::channel(), mpsc::channel());
        let mut built = import::fingerprint(&source);
        std::thread::spawn(move || {
            let (mut seen, mut interval) = (built, INTERVAL);
            while dropped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let start = Instant::now();
                let before = std::mem::replace(&mut seen, import::fingerprint(&source));
                interval = INTERVAL.max(start.elapsed() * IDLE_PER_BUSY);
                // Editors save in steps, so a change must first have come to rest.
                if seen == before && seen != built {
                    built = seen;
                    _ = sender.send(import::open_to_run(&source, &()));
                }
            }
        });
        Self { builds, _alive: alive }
    }

    pub fn latest(&self) -> Option<Result<Cartridge, LoadError>> {
        self.builds.try_iter().last()
    }
}
