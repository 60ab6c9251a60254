//! Finds and reads source files, alike on every system, and reports on them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;
use unicode_normalization::UnicodeNormalization;

use super::text::{self, Source};
use super::{Observer, Result};
use crate::edition::Edition;
use crate::error::{LoadError, Location};
use crate::wording::{self, shortened, suggest};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// After this many, a build only says that there are more.
const MAX_WARNINGS: usize = 200;

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Opening a pipe would wait for ever, so this looks first.
pub fn open_regular(path: &Path) -> std::result::Result<(File, u64), String> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => File::open(path).map(|file| (file, metadata.len())),
        Ok(_) => return Err("this is not an ordinary file".into()),
        Err(error) if error.kind() == ErrorKind::NotFound => return Err("there is no such file or folder".into()),
        Err(error) => Err(error),
    }
    .map_err(|error| format!("cannot be read: {error}"))
}

/// The whole of an ordinary file of a sane size.
pub fn read_file(path: &Path) -> std::result::Result<Vec<u8>, String> {
    let (file, size) = open_regular(path)?;
    if size > MAX_FILE_BYTES {
        let (size, limit) = (wording::bytes(size as usize), wording::bytes(MAX_FILE_BYTES as usize));
        return Err(format!("the file is {size}, and the limit is {limit}"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(|error| format!("cannot be read: {error}"))?;
    Ok(bytes)
}

/// All that an import has looked at, each with its hash, and the warnings that came of it.
#[derive(Default, Serialize, Deserialize)]
pub struct Trail {
    files: BTreeMap<PathBuf, u64>,
    folders: BTreeMap<PathBuf, u64>,
    warnings: BTreeSet<String>,
}

/// The same for two ways to one file.
fn plain(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn hash_of_names(names: &[String]) -> u64 {
    XxHash3_64::oneshot(names.join("/").as_bytes())
}

pub struct Files<'a> {
    pub root: &'a Path,
    /// Of the game. A map on its own is read as the latest would read it.
    pub edition: Edition,
    /// The text of files that an editor has not saved. They are read in place of those on the disk.
    pub unsaved: HashMap<PathBuf, String>,
    observer: &'a dyn Observer,
    listings: RefCell<HashMap<PathBuf, Rc<[String]>>>,
    warnings: RefCell<BTreeSet<String>>,
    /// Only during [`Self::trace`].
    trail: RefCell<Option<Trail>>,
    /// Every file that has been read.
    read: RefCell<BTreeSet<PathBuf>>,
    /// Files begun, and files in all.
    progress: Cell<(usize, usize)>,
}

impl<'a> Files<'a> {
    pub fn new(root: &'a Path, observer: &'a dyn Observer) -> Self {
        let (listings, warnings, trail, read) = Default::default();
        Self {
            root,
            edition: Edition::LATEST,
            unsaved: HashMap::new(),
            observer,
            listings,
            warnings,
            trail,
            read,
            progress: Cell::new((0, 1)),
        }
    }

    pub fn expect(&self, total: usize) {
        self.progress.set((0, total));
    }

    pub fn begin(&self, path: &Path) {
        let (done, total) = self.progress.get();
        self.progress.set((done + 1, total));
        self.observer.progress(done, total, &path.strip_prefix(self.root).unwrap_or(path).to_string_lossy());
    }

    /// Runs an import. There is no trail if the result may depend on more than a trail can hold.
    pub fn trace<T>(&self, import: impl FnOnce() -> T) -> (T, Option<Trail>) {
        self.trail.replace(Some(Trail::default()));
        let result = import();
        (result, self.trail.take().filter(|_| self.warnings.borrow().len() <= MAX_WARNINGS))
    }

    pub fn is_unchanged(&self, trail: &Trail) -> bool {
        trail.folders.iter().all(|(folder, &hash)| hash_of_names(&self.list(folder)) == hash)
            && trail
                .files
                .iter()
                .all(|(path, &hash)| self.read(path).is_ok_and(|bytes| XxHash3_64::oneshot(&bytes) == hash))
    }

    pub fn warn_again(&self, trail: &Trail) {
        trail.warnings.iter().for_each(|warning| self.give(warning.clone()));
    }

    fn note(&self, add: impl FnOnce(&mut Trail)) {
        if let Some(trail) = self.trail.borrow_mut().as_mut() {
            add(trail);
        }
    }

    pub fn warn(&self, place: impl Display, message: impl Display) {
        self.give(format!("{place}: {message}"));
    }

    /// For what a whole pack of files has in common. Only the first is named.
    pub fn warn_once(&self, file: &Path, message: &str) {
        if !self.warnings.borrow().iter().any(|given| given.ends_with(message)) {
            self.warn(file.display(), message);
        }
    }

    /// Whether the game's edition has a rule. If not, the author is told what is passed over `instead`.
    pub fn follows(&self, rule: fn(Edition) -> bool, file: &Path, instead: impl Display) -> bool {
        if !rule(self.edition) {
            self.warn(file.display(), format_args!("in edition 1, {instead}. `edition = 2` in cart.toml changes that"));
        }
        rule(self.edition)
    }

    /// Each warning is given once.
    fn give(&self, warning: String) {
        let mut given = self.warnings.borrow_mut();
        if given.len() <= MAX_WARNINGS {
            self.note(|trail| _ = trail.warnings.insert(warning.clone()));
        }
        if given.len() <= MAX_WARNINGS && given.insert(warning.clone()) {
            self.observer.warn(if given.len() > MAX_WARNINGS {
                "there are more; mend these to see them"
            } else {
                &warning
            });
        }
    }

    /// For a warning that can come once for each cell or object, since finding a line takes time.
    pub fn warn_lazily(&self, place: impl FnOnce() -> Location, message: impl Display) {
        if self.warnings.borrow().len() <= MAX_WARNINGS {
            self.warn(place(), message);
        }
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.read.borrow().contains(&plain(path))
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.read.borrow_mut().insert(plain(path));
        if let Some(text) = self.unsaved.get(path) {
            return Ok(text.clone().into_bytes());
        }
        let bytes = read_file(path);
        match &bytes {
            Ok(bytes) => self.note(|trail| _ = trail.files.insert(path.into(), XxHash3_64::oneshot(bytes))),
            // An import may go on without the file.
            Err(_) => _ = self.trail.take(),
        }
        let bytes = bytes.map_err(|problem| error_in(path, problem))?;
        if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
            return Err(error_in(path, "this is only a Git LFS pointer. Fetch the file with `git lfs pull`"));
        }
        Ok(bytes)
    }

    pub fn read_text(&self, path: &Path) -> Result<Source> {
        let (text, guessed) = text::decode(self.read(path)?).map_err(|problem| error_in(path, problem))?;
        if guessed {
            self.warn(path.display(), "this is not UTF-8, so it was read as Windows-1252. Save it as UTF-8");
        }
        Ok(Source { path: path.into(), text })
    }

    /// The names in a folder, sorted. Empty if it cannot be listed.
    fn list(&self, folder: &Path) -> Rc<[String]> {
        let list = || {
            let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
            let unsaved = self.unsaved.keys().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
            names.extend(unsaved.map(|name| name.to_string_lossy().into()));
            names.sort_unstable();
            names.dedup();
            names.into()
        };
        let names = self.listings.borrow_mut().entry(folder.into()).or_insert_with(list).clone();
        self.note(|trail| _ = trail.folders.entry(folder.into()).or_insert_with(|| hash_of_names(&names)));
        names
    }

    /// The files with an extension that lie beside a file, and then in each folder further out, up to the game's own.
    pub fn around(&self, file: &Path, kind: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for folder in file.ancestors().skip(1) {
            let names = self.list(folder);
            let visible = names.iter().filter(|name| !name.starts_with('.')).map(|name| folder.join(name));
            found.extend(visible.filter(|path| extension(path) == kind));
            if names.iter().any(|name| name.eq_ignore_ascii_case("main.lua")) {
                break;
            }
        }
        found
    }

    /// What is in a folder of the game that a file is in.
    pub fn of_game(&self, file: &Path, folder: &str) -> Vec<PathBuf> {
        let root = file
            .ancestors()
            .skip(1)
            .find(|outer| self.list(outer).iter().any(|name| name.eq_ignore_ascii_case("main.lua")));
        let Some(folder) = root.map(|root| root.join(folder)) else { return Vec::new() };
        self.list(&folder).iter().map(|name| folder.join(name)).collect()
    }

    /// The file that `from` means by `reference`. Folders are listed, and not just tried, so that a name in the wrong
    /// letter case gives the same file and the same warning everywhere.
    pub fn resolve(&self, from: &Path, place: &dyn Fn() -> Location, reference: &str) -> Result<PathBuf> {
        let (slashed, beside) = (reference.replace('\\', "/"), from.parent().unwrap_or(Path::new("")));
        let is_absolute = slashed.starts_with('/') || slashed.get(1..3) == Some(":/");
        if is_absolute {
            // Whether that file exists is in no listing.
            self.trail.take();
        }
        if is_absolute && Path::new(&slashed).is_file() {
            self.warn(
                place(),
                format_args!("\"{reference}\" will be missing on another computer. Move it beside the map"),
            );
            return Ok(slashed.into());
        }
        let relative = if is_absolute { slashed.rsplit('/').next().unwrap_or_default() } else { &slashed };
        let (mut path, mut corrected) = (beside.to_path_buf(), is_absolute);
        for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                let is_plain_folder =
                    matches!(path.components().next_back(), Some(Component::Normal(_))) && !path.is_symlink();
                if is_plain_folder {
                    _ = path.pop()
                } else {
                    path.push("..")
                }
                continue;
            }
            let (names, wanted) = (self.list(&path), folded(part));
            let mut alike: Vec<&String> = names.iter().filter(|name| folded(name) == wanted).collect();
            let is_spelled_alike = |name: &&String| name.nfc().eq(part.nfc());
            if alike.iter().any(is_spelled_alike) {
                alike.retain(is_spelled_alike);
            }
            let problem =
                |problem: String| LoadError::new(format!("\"{}\" {problem}", shortened(reference))).at(place());
            match alike[..] {
                _ if alike.iter().any(|name| *name == part) => path.push(part),
                [only] => {
                    corrected |= !is_spelled_alike(&only);
                    path.push(only);
                }
                [] => {
                    let (missing, hint) = (path.join(shortened(part)), suggest(part, names.iter()));
                    return Err(problem(format!("is missing: there is no {}; {hint}", missing.display())));
                }
                [one, other, ..] => {
                    return Err(problem(format!("could mean {one} or {other}. Match the letter case of one")));
                }
            }
        }
        if corrected {
            self.warn(place(), format_args!("\"{reference}\" was taken to mean {}. Name it exactly", path.display()));
        }
        Ok(path)
    }
}

/// The same for two names that differ only in letter case, or in whether their accents are composed.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

pub fn error_in(path: &Path, message: impl Display) -> LoadError {
    LoadError::new(message).in_file(path)
}
