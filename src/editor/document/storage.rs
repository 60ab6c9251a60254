//! Opening and saving, so that nothing is lost: neither the author's work, nor another program's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use twox_hash::XxHash3_64;

use super::journal::Journal;
use super::{Document, Edited, File, Place, State};
use crate::disk;
use crate::import::draft::{Detail, Draft};
use crate::import::{self, preview, read_file};

/// A file as it was last read or written.
pub struct OnDisk {
    file: Arc<File>,
    hash: u64,
    pub modified: Option<SystemTime>,
}

pub fn parse(path: &Path, bytes: Vec<u8>) -> Edited<File> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("ldtk") => Ok(File::Ldtk),
        Some("toml") => import::decode_text(bytes)
            .map(|(text, _)| File::Text(text))
            .map_err(|problem| format!("{}: {problem}", path.display())),
        _ => Draft::parse(path, bytes).map(File::Tiled).map_err(|error| error.to_string()),
    }
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl OnDisk {
    fn read(path: &Path) -> Edited<Self> {
        let (modified, bytes) =
            (modified(path), read_file(path).map_err(|problem| format!("{}: {problem}", path.display()))?);
        Ok(Self { hash: XxHash3_64::oneshot(&bytes), file: Arc::new(parse(path, bytes)?), modified })
    }
}

impl File {
    pub fn to_text(&self) -> Option<String> {
        match self {
            Self::Tiled(draft) => Some(draft.to_text(Detail::Whole)),
            Self::Text(text) => Some(text.clone()),
            Self::Ldtk => None,
        }
    }
}

impl State {
    /// The item that describes each of a map's tilesets, after the number of its first tile.
    pub fn tilesets(&self, map: &Path) -> Vec<(u32, Option<Place>)> {
        let root = Place::root(map);
        let references = self.item(&root).into_iter().flat_map(|map| map.tagged("tileset"));
        let described = references.map(|(index, reference)| {
            let file = |source| preview::resolve(map, source, self.0.keys().cloned()).map(|file| Place::root(&file));
            (
                reference.number("firstgid").unwrap_or(1.0) as u32,
                reference.get("source").map_or(Some(root.child(index)), file),
            )
        });
        described.collect()
    }
}

impl Document {
    /// `path` is a game's folder, or a map. Unsaved work is kept in the folder `journals`. Also returns what could not
    /// be opened.
    pub fn open(path: &Path, journals: Option<PathBuf>) -> Edited<(Self, Vec<String>)> {
        let path = path.canonicalize().map_err(|error| format!("{}: cannot be opened: {error}", path.display()))?;
        if path.extension().is_some_and(|kind| kind == "cart") {
            return Err(format!(
                "{}: a cartridge cannot be edited. Give the folder that it was built from",
                path.display()
            ));
        }
        let is_game = |folder: &&Path| folder.join("main.lua").exists() && path.starts_with(folder.join("levels"));
        let root = if path.is_dir() { Some(&*path) } else { path.ancestors().find(is_game) }.map(PathBuf::from);
        let name =
            format!("{:016x}", XxHash3_64::oneshot(root.as_ref().unwrap_or(&path).as_os_str().as_encoded_bytes()));
        let (state, journal) = (State::default(), journals.map(|folder| Journal::claim(&folder, &name)));
        let mut document = Self {
            root,
            state,
            undone: Vec::new(),
            done: Vec::new(),
            is_in_step: false,
            on_disk: BTreeMap::new(),
            journal,
        };
        if path.is_file() {
            document.load(&path)?;
            if document.state.maps().next().is_none() {
                return Err(format!(
                    "{}: this is not a map. Give a map that uses it, or the game's folder",
                    path.display()
                ));
            }
        }
        let problems = document.load_newcomers()?;
        Ok((document, problems))
    }

    /// Adds the game's maps and their tilesets, if they are not known yet. Returns what could not be opened.
    pub fn load_newcomers(&mut self) -> Edited<Vec<String>> {
        let mut files = self
            .root
            .as_deref()
            .map(preview::maps_of)
            .transpose()
            .map_err(|error| error.to_string())?
            .unwrap_or_default();
        files.extend(self.root.iter().map(|root| root.join("cart.toml")).filter(|settings| settings.exists()));
        files.retain(|file| !self.on_disk.contains_key(file));
        let mut problems: Vec<String> = files.iter().filter_map(|file| self.load(file).err()).collect();
        let tilesets: Vec<Place> =
            self.state.maps().flat_map(|map| self.state.tilesets(map)).filter_map(|(_, place)| place).collect();
        problems.extend(tilesets.iter().filter_map(|place| self.load(&place.file).err()));
        Ok(problems)
    }

    /// The files that another program has deleted. From now on they count as unsaved work.
    pub fn notice_deletions(&mut self) -> Vec<PathBuf> {
        self.on_disk.extract_if(.., |path, _| !path.exists()).map(|(path, _)| path).collect()
    }

    /// Adds a file as it is on the disk, to every state, so that no undo can be taken for deleting it.
    pub fn load(&mut self, path: &Path) -> Edited {
        if !self.state.0.contains_key(path) {
            let read = OnDisk::read(path)?;
            let states = self.done.iter_mut().chain(&mut self.undone).chain([&mut self.state]);
            states.for_each(|state| _ = state.0.entry(path.into()).or_insert(read.file.clone()));
            self.on_disk.insert(path.into(), read);
        }
        Ok(())
    }

    /// The files that differ from the disk's. `None` is one that has been deleted.
    pub fn unsaved(&self) -> Vec<(PathBuf, Option<Arc<File>>)> {
        let is_saved =
            |path: &PathBuf, file| self.on_disk.get(path).is_some_and(|saved| Arc::ptr_eq(&saved.file, file));
        let changed = self
            .state
            .0
            .iter()
            .filter(|(path, file)| !is_saved(path, file))
            .map(|(path, file)| (path, Some(file.clone())));
        let deleted = self.on_disk.keys().filter(|path| !self.state.0.contains_key(*path)).map(|path| (path, None));
        changed.chain(deleted).map(|(path, file)| (path.clone(), file)).collect()
    }

    fn is_changed_elsewhere(&self, path: &Path) -> bool {
        read_file(path)
            .is_ok_and(|bytes| self.on_disk.get(path).is_none_or(|saved| saved.hash != XxHash3_64::oneshot(&bytes)))
    }

    /// The files that another program has changed. It is quick if there are none.
    pub fn changed_elsewhere(&self) -> Vec<PathBuf> {
        let touched =
            self.on_disk.iter().filter(|(path, saved)| modified(path) != saved.modified).map(|(path, _)| path);
        let created = self.state.0.keys().filter(|path| !self.on_disk.contains_key(*path));
        touched.chain(created).filter(|path| self.is_changed_elsewhere(path)).cloned().collect()
    }

    /// Takes the other program's version of a file, as a step that can be undone.
    pub fn take_theirs(&mut self, path: &Path) -> Edited {
        let theirs = OnDisk::read(path)?;
        self.edit(|state| Ok(state.0.insert(path.into(), theirs.file.clone())))?;
        self.on_disk.insert(path.into(), theirs);
        Ok(())
    }

    /// Lets the next save write over the other program's version.
    pub fn keep_ours(&mut self, path: &Path) {
        let (hash, file) =
            (XxHash3_64::oneshot(&read_file(path).unwrap_or_default()), Arc::new(File::Text(String::new())));
        self.on_disk.insert(path.into(), OnDisk { file, hash, modified: modified(path) });
    }

    /// Returns how many files it has changed. Deleting comes last, so that a file that moves is never nowhere.
    pub fn save(&mut self) -> Edited<usize> {
        let unsaved = self.unsaved();
        if let Some((path, _)) = unsaved.iter().find(|(path, _)| self.is_changed_elsewhere(path)) {
            return Err(format!(
                "{} has been changed by another program, so nothing was saved. Choose which to keep",
                path.display()
            ));
        }
        for (path, file) in &unsaved {
            if let Some((file, text)) = file.as_ref().and_then(|file| Some((file.clone(), file.to_text()?))) {
                disk::write(path, text.as_bytes()).map_err(|problem| format!("{problem}. Your work is still here"))?;
                self.on_disk.insert(
                    path.clone(),
                    OnDisk { file, hash: XxHash3_64::oneshot(text.as_bytes()), modified: modified(path) },
                );
            } else if file.is_none() {
                fs::remove_file(path).or_else(|error| {
                    if path.exists() { Err(format!("{}: cannot be deleted: {error}", path.display())) } else { Ok(()) }
                })?;
                // This fails, as it should, unless the level's folder is empty.
                path.parent().into_iter().for_each(|folder| _ = fs::remove_dir(folder));
                self.on_disk.remove(path);
            }
        }
        Ok(unsaved.len())
    }
}
