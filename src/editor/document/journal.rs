//! Keeps unsaved work where a crash cannot lose it. Each editor that has a game open has a journal of its own.

use std::collections::BTreeMap;
use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::storage::{modified, parse};
use super::{Document, Edited};
use crate::disk;
use crate::import::read_file;

const VERSION: u32 = 1;

/// Work that editors have left is looked for in this many journals.
const USUAL_JOURNALS: usize = 16;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// Each file's text, or `None` if it has been deleted.
    files: BTreeMap<PathBuf, Option<String>>,
}

pub struct Journal {
    path: PathBuf,
    /// The system lets go of it when the editor ends, even by a crash. `None` where files cannot be locked.
    _lock: Option<fs::File>,
}

impl Journal {
    /// One that an editor has left work in, or else any that no editor has open.
    pub fn claim(folder: &Path, name: &str) -> Self {
        let path = |number: usize| {
            folder.join(if number == 1 { format!("{name}.json") } else { format!("{name}-{number}.json") })
        };
        let left = (1..=USUAL_JOURNALS).map(path).filter(|path| path.exists());
        left.chain((1..).map(path)).find_map(Self::take).expect("there is no end of names")
    }

    fn take(path: PathBuf) -> Option<Self> {
        let lock = disk::lock_beside(&path).ok();
        let is_taken = lock.as_ref().is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)));
        (!is_taken).then_some(Self { path, _lock: lock })
    }
}

impl Document {
    /// A job that brings the journal up to date. It can be slow, and can run on another thread.
    pub fn journal_job(&self) -> impl FnOnce() -> Edited + Send + use<> {
        let (path, unsaved) = (self.journal.as_ref().map(|journal| journal.path.clone()), self.unsaved());
        move || {
            let path = path.ok_or("unsaved work cannot be kept safe: there is no home folder")?;
            if unsaved.is_empty() {
                return fs::remove_file(&path)
                    .or_else(|error| if path.exists() { Err(disk::cannot_write(&path, &error)) } else { Ok(()) });
            }
            let files = unsaved.into_iter().map(|(path, file)| (path, file.and_then(|file| file.to_text()))).collect();
            disk::write(
                &path,
                &serde_json::to_vec(&Stored { version: VERSION, files }).map_err(|error| error.to_string())?,
            )
        }
    }

    /// Whether an earlier sitting has left unsaved work, and whether any of its files has been written since.
    pub fn leftover(&self) -> Option<bool> {
        let left = modified(&self.journal.as_ref()?.path)?;
        Some(self.on_disk.values().any(|file| file.modified > Some(left)))
    }

    /// Brings that work back, as a step that can be undone. A journal that cannot be used is set aside.
    pub fn recover(&mut self) -> Edited {
        let path = self.journal.as_ref().map(|journal| journal.path.clone()).unwrap_or_default();
        let recovered = self.edit(|state| {
            let journal: Stored = serde_json::from_slice(&read_file(&path)?).map_err(|error| error.to_string())?;
            if journal.version > VERSION {
                return Err("it is from a newer Dreamtick".into());
            }
            journal.files.into_iter().try_for_each(|(path, text)| {
                match text {
                    Some(text) => state.0.insert(path.clone(), Arc::new(parse(&path, text.into())?)),
                    None => state.0.remove(&path),
                };
                Ok(())
            })
        });
        recovered.map_err(|problem| {
            format!(
                "the unsaved work cannot be read: {problem}. It is in {}",
                disk::set_aside(&path, "unreadable").unwrap_or(path).display()
            )
        })
    }
}
