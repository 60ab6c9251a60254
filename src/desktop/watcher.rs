//! Builds a game again whenever its source is saved.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::cart::Cartridge;
use crate::error::LoadError;
use crate::import;

const INTERVAL: Duration = Duration::from_millis(150);

pub struct Watcher {
    builds: Receiver<Result<Cartridge, LoadError>>,
    /// The thread ends when this is dropped.
    _alive: Sender<()>,
}

impl Watcher {
    pub fn new(source: PathBuf) -> Self {
        let ((sender, builds), (alive, dropped)) = (mpsc::channel(), mpsc::channel());
        let mut built = import::fingerprint(&source);
        let mut seen = built;
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // Editors save in steps, so a change must first have come to rest.
                if std::mem::replace(&mut seen, import::fingerprint(&source)) == seen && seen != built {
                    built = seen;
                    _ = sender.send(import::open(&source, &()));
                }
            }
        });
        Self { builds, _alive: alive }
    }

    pub fn latest(&self) -> Option<Result<Cartridge, LoadError>> {
        self.builds.try_iter().last()
    }
}
