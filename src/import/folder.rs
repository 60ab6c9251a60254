//! Sorts the files of a source folder by what they are for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::Result;
use super::files::{Files, error_in, extension};

const MAX_FILES: usize = 50_000;
const MAX_DEPTH: usize = 32;
const TEXT_KINDS: [&str; 10] = ["lua", "tmx", "tsx", "tx", "tmj", "tsj", "tj", "json", "ldtk", "ldtkl"];

/// From each asset's name to its file.
pub type Named = BTreeMap<String, PathBuf>;

#[derive(Default)]
pub struct AssetSources {
    pub scripts: Named,
    pub sprites: Named,
    pub sounds: Named,
    pub fonts: Named,
    pub models: Named,
}

#[derive(Default)]
pub struct LevelSource {
    /// By the name of the area that each gives.
    pub maps: Named,
    pub assets: AssetSources,
}

#[derive(Default)]
pub struct Folder {
    pub config: Option<PathBuf>,
    pub shared: AssetSources,
    pub music: Named,
    pub levels: BTreeMap<String, LevelSource>,
    /// Every file that a game's words can come from.
    pub texts: Vec<PathBuf>,
}

/// A file, and the parts of its path from the root.
type Entry = (Vec<String>, PathBuf);

impl Folder {
    pub fn scan(files: &Files) -> Result<Self> {
        if !files.root.is_dir() {
            return Err(error_in(files.root, "there is no such folder"));
        }
        let is_main = |name: &std::ffi::OsStr| name.eq_ignore_ascii_case("main.lua");
        if !fs::read_dir(files.root).into_iter().flatten().flatten().any(|entry| is_main(&entry.file_name())) {
            return Err(error_in(files.root, "this is not a game: it has no main.lua. `dreamtick new` makes one"));
        }
        let (mut walk, mut folder) = (Walk::default(), Self::default());
        walk.visit(files.root)?;
        let entries = walk.found;
        // Maps go first, since they decide which folders under levels/ are levels.
        for entry in &entries {
            folder.add_map(files, entry)?;
        }
        entries.iter().for_each(|entry| folder.add_asset(files, entry));
        let paths = entries.into_iter().map(|(_, path)| path);
        folder.texts = paths.filter(|path| TEXT_KINDS.contains(&extension(path).as_str())).collect();
        Ok(folder)
    }

    pub fn all_assets(&self) -> impl Iterator<Item = &AssetSources> {
        [&self.shared].into_iter().chain(self.levels.values().map(|level| &level.assets))
    }

    pub fn file_count(&self) -> usize {
        let shelves =
            self.all_assets().flat_map(|own| [&own.scripts, &own.sprites, &own.sounds, &own.fonts, &own.models]);
        let assets = shelves.map(Named::len);
        assets.chain(self.levels.values().map(|level| level.maps.len())).sum::<usize>() + self.music.len()
    }

    fn add_map(&mut self, files: &Files, (parts, path): &Entry) -> Result<()> {
        let [top, inner @ ..] = &parts[..] else { return Ok(()) };
        // LDtk keeps old copies of a project in backups/.
        let is_backup = inner.iter().any(|part| part == "backups");
        if !top.eq_ignore_ascii_case("levels") || inner.is_empty() || is_backup || !is_map(files, path)? {
            return Ok(());
        }
        let (level, area) = match inner {
            [_] => (name_of(inner), name_of(inner)),
            _ => (inner[0].clone(), name_of(&inner[1..])),
        };
        add(files, &mut self.levels.entry(level).or_default().maps, area, path, &["tmx", "tmj", "json", "ldtk"]);
        Ok(())
    }

    fn add_asset(&mut self, files: &Files, (parts, path): &Entry) {
        let (top, kind) = (parts[0].to_lowercase(), extension(path));
        let level =
            parts.get(1).filter(|_| top == "levels" && parts.len() > 2).and_then(|name| self.levels.get_mut(name));
        let (assets, inner) = level.map_or((&mut self.shared, &parts[..]), |level| (&mut level.assets, &parts[2..]));
        let (shelf, kinds): (_, &[&str]) = match (inner[0].to_lowercase().as_str(), inner.len()) {
            _ if kind == "lua" => {
                let name = if top == "main.lua" { top } else { name_of(parts) + ".lua" };
                return add(files, &mut assets.scripts, name, path, &["lua"]);
            }
            ("cart.toml", 1) if parts.len() == 1 => return self.config = Some(path.clone()),
            ("cart.toml.txt", 1) => return files.warn(path.display(), "this is not read. Rename it to cart.toml"),
            ("sprites", 2..) if !matches!(kind.as_str(), "tsx" | "tsj") => {
                (&mut assets.sprites, &["aseprite", "ase", "png"])
            }
            ("sounds", 2..) => (&mut assets.sounds, &["tune", "wav", "ogg"]),
            ("fonts", 2..) => (&mut assets.fonts, &["ttf", "otf"]),
            // Materials and their pictures are read when a model names them.
            ("models", 2..) if !matches!(kind.as_str(), "mtl" | "png" | "ase" | "aseprite") => {
                (&mut assets.models, &["obj"])
            }
            ("music", 2..) => (&mut self.music, &["tune", "wav", "ogg"]),
            _ => return,
        };
        if kinds.contains(&kind.as_str()) {
            add(files, shelf, name_of(&inner[1..]), path, kinds);
        } else if !matches!(kind.as_str(), "" | "txt" | "md" | "db" | "ini") {
            files.warn(
                path.display(),
                format_args!("this is left out: {}/ takes .{} files", inner[0], kinds.join(", .")),
            );
        }
    }
}

/// The files that may go into a cartridge, and not those that a run writes.
#[cfg(feature = "desktop")]
pub fn sources(root: &Path) -> Vec<PathBuf> {
    let mut walk = Walk::default();
    _ = walk.visit(root);
    let is_source = |(parts, path): &Entry| match extension(path).as_str() {
        "replay" | "log" | "gif" | "cart" => false,
        kind => parts.len() > 1 || matches!(kind, "toml" | "png") || TEXT_KINDS.contains(&kind),
    };
    walk.found.into_iter().filter(is_source).map(|(_, path)| path).collect()
}

/// The path without its extension.
fn name_of(parts: &[String]) -> String {
    let path = parts.join("/");
    path.rsplit_once('.').map_or(path.as_str(), |(name, _)| name).into()
}

/// Of two files with one name, such as a source and its export, the kind that comes first in `kinds` wins.
fn add(files: &Files, shelf: &mut Named, name: String, path: &Path, kinds: &[&str]) {
    let rank = |path: &Path| kinds.iter().position(|&kind| kind == extension(path));
    let Some(other) = shelf.insert(name.clone(), path.into()) else { return };
    let (kept, left_out) = if rank(path) < rank(&other) { (path.into(), other) } else { (other, path.into()) };
    files.warn(left_out.display(), format_args!("this is left out, because {} is \"{name}\" too", kept.display()));
    shelf.insert(name, kept);
}

/// Tiled gives maps, tilesets and templates alike the extension .json.
fn is_map(files: &Files, path: &Path) -> Result<bool> {
    Ok(match extension(path).as_str() {
        "tmx" | "tmj" | "ldtk" => true,
        "json" => {
            let mut source = files.read_text(path)?;
            let is_map = source.text.contains("\"layers\"") && source.text.contains("\"tilewidth\"");
            // What is left of a damaged map may not look like one.
            if !is_map {
                source.relax_json();
                source.json::<serde::de::IgnoredAny>(&source.text)?;
            }
            is_map
        }
        _ => false,
    })
}

#[derive(Default)]
struct Walk {
    found: Vec<Entry>,
    /// Files and folders.
    seen: usize,
    parts: Vec<String>,
    /// The folders on the way here, with links followed.
    inside: BTreeSet<PathBuf>,
}

impl Walk {
    /// Leaves out hidden files, editors' backups and the tests.
    fn visit(&mut self, folder: &Path) -> Result<()> {
        let unreadable = |error| error_in(folder, format_args!("cannot be read: {error}"));
        let real = fs::canonicalize(folder).map_err(unreadable)?;
        if self.parts.len() > MAX_DEPTH || !self.inside.insert(real.clone()) {
            return Err(error_in(
                folder,
                format_args!("folders nest over {MAX_DEPTH} deep, or a link leads in a circle"),
            ));
        }
        let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let paths: BTreeSet<PathBuf> = listed.map_err(unreadable)?;
        self.seen += paths.len();
        if self.seen > MAX_FILES {
            return Err(error_in(folder, format_args!("a game can have at most {MAX_FILES} files and folders")));
        }
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_tests = self.parts.is_empty() && name == "tests";
            if name.starts_with('.') || name.ends_with('~') || name == "__MACOSX" || is_tests {
                continue;
            }
            self.parts.push(name);
            if path.is_dir() {
                self.visit(&path)?
            } else {
                self.found.push((self.parts.clone(), path))
            }
            self.parts.pop();
        }
        self.inside.remove(&real);
        Ok(())
    }
}
