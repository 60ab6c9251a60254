//! Sorts the files of a source folder by what they are for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Result;
use super::config::Config;
use super::files::{Files, error_in, extension};
use super::sound::TRACKER_KINDS;
use crate::edition::Edition;

const MAX_FILES: usize = 50_000;
const MAX_DEPTH: usize = 32;
const TEXT_KINDS: [&str; 10] = ["lua", "tmx", "tsx", "tx", "tmj", "tsj", "tj", "json", "ldtk", "ldtkl"];
const SOUND_KINDS: [&str; 9] = ["tune", "wav", "flac", "ogg", "mp3", "it", "xm", "s3m", "mod"];

/// Where a file of each kind would be used.
const HOMES: [(&str, &str); 7] = [
    ("png jpg jpeg ase aseprite", "sprites/"),
    ("wav ogg mp3 flac tune", "sounds/ or music/"),
    ("mod xm s3m it", "music/"),
    ("ttf otf fnt", "fonts/"),
    ("obj glb gltf", "models/"),
    ("tmx tmj ldtk", "levels/"),
    ("csv tsv json", "data/"),
];

/// What people, file managers and other engines leave beside assets. Nobody expects these in a game.
const COMPANION_KINDS: [&str; 8] = ["", "txt", "md", "db", "ini", "import", "uid", "meta"];

/// From each asset's name to its file.
pub type Named = BTreeMap<String, PathBuf>;

#[derive(Default)]
pub struct AssetSources {
    pub scripts: Named,
    pub sprites: Named,
    pub sounds: Named,
    pub fonts: Named,
    pub models: Named,
    /// By their whole names, with extensions.
    pub data: Named,
}

#[derive(Default)]
pub struct LevelSource {
    /// By the name of the area that each gives.
    pub maps: Named,
    pub assets: AssetSources,
}

#[derive(Default)]
pub struct Folder {
    pub shared: AssetSources,
    pub music: Named,
    pub levels: BTreeMap<String, LevelSource>,
    /// Every file that a game's words can come from.
    pub texts: Vec<PathBuf>,
    /// Those that are nothing by themselves. A map, a model or a font may still name them.
    others: Vec<PathBuf>,
}

/// A file, and the parts of its path from the root.
type Entry = (Vec<String>, PathBuf);

impl Folder {
    /// `config` tells which pictures are fonts. Whoever looks only for maps needs none.
    pub fn scan(files: &Files, config: Option<&Config>) -> Result<Self> {
        let (mut walk, mut folder) = (Walk::default(), Self::default());
        walk.visit(files.root)?;
        let mut entries = walk.found;
        if files.edition.names_are_composed() {
            entries.iter_mut().flat_map(|(parts, _)| parts).for_each(|part| *part = part.nfc().collect());
        }
        leave_out_ldtk_exports(files, &mut entries);
        // Maps go first, since they decide which folders under levels/ are levels.
        for entry in &entries {
            folder.add_map(files, entry)?;
        }
        entries.iter().for_each(|entry| folder.add_asset(files, config, entry));
        let paths = entries.into_iter().map(|(_, path)| path);
        let is_data = |path: &PathBuf| folder.all_assets().any(|assets| assets.data.values().any(|data| data == path));
        let has_words = |path: &PathBuf| match extension(path).as_str() {
            "csv" | "tsv" | "toml" | "txt" => is_data(path),
            kind => TEXT_KINDS.contains(&kind),
        };
        folder.texts = paths.filter(has_words).collect();
        Ok(folder)
    }

    pub fn all_assets(&self) -> impl Iterator<Item = &AssetSources> {
        [&self.shared].into_iter().chain(self.levels.values().map(|level| &level.assets))
    }

    pub fn file_count(&self) -> usize {
        let shelves = self
            .all_assets()
            .flat_map(|own| [&own.scripts, &own.sprites, &own.sounds, &own.fonts, &own.models, &own.data]);
        let assets = shelves.map(Named::len);
        assets.chain(self.levels.values().map(|level| level.maps.len())).sum::<usize>() + self.music.len()
    }

    /// Names what looks like an asset, and has not been read. Of each folder, only the first of a kind is named.
    pub fn warn_of_left_out(&self, files: &Files) {
        let mut left_out = BTreeMap::<_, Vec<&Path>>::new();
        for path in self.others.iter().filter(|path| !files.has_read(path)) {
            let kind = extension(path);
            if let Some((_, home)) = HOMES.iter().find(|(kinds, _)| kinds.split(' ').any(|known| known == kind)) {
                left_out.entry((path.parent(), *home)).or_default().push(path);
            }
        }
        for ((folder, home), paths) in left_out {
            let more =
                if paths.len() > 1 { format!(", with {} more beside it", paths.len() - 1) } else { String::new() };
            let remedy = match folder.is_some_and(|folder| folder.ends_with("fonts")) && extension(paths[0]) == "png" {
                true => "To make it a font, give its `frame` under [fonts] in cart.toml".into(),
                false => format!("To use it, move it to {home}"),
            };
            files.warn(paths[0].display(), format_args!("this is left out{more}, since nothing names it. {remedy}"));
        }
    }

    fn add_map(&mut self, files: &Files, (parts, path): &Entry) -> Result<()> {
        let [top, inner @ ..] = &parts[..] else { return Ok(()) };
        // LDtk keeps old copies of a project in backups/.
        let is_backup = inner.iter().any(|part| part == "backups");
        if !top.eq_ignore_ascii_case("levels") || inner.is_empty() || is_backup {
            return Ok(());
        }
        let is_in = |folder: &str| inner.len() > 2 && inner[1].eq_ignore_ascii_case(folder);
        if is_in("data") && files.edition.has_data_files() {
            return Ok(());
        }
        let is_area = match is_scene(path) {
            true => !is_in("models") && files.follows(Edition::takes_more_file_kinds, path, "a model is not a level"),
            false => is_map(files, path)?,
        };
        if !is_area {
            return Ok(());
        }
        let (level, area) = match inner {
            [_] => (name_of(inner), name_of(inner)),
            _ => (inner[0].clone(), name_of(&inner[1..])),
        };
        let source = self.levels.entry(level).or_default();
        add(files, &mut source.maps, area.clone(), path, &["tmx", "tmj", "json", "ldtk", "glb", "gltf"]);
        if is_scene(&source.maps[&area]) {
            source.assets.models.insert(model_of_area(&area), source.maps[&area].clone());
        } else {
            source.assets.models.remove(&model_of_area(&area));
        }
        Ok(())
    }

    fn add_asset(&mut self, files: &Files, config: Option<&Config>, (parts, path): &Entry) {
        let (top, kind) = (parts[0].to_lowercase(), extension(path));
        let level =
            parts.get(1).filter(|_| top == "levels" && parts.len() > 2).and_then(|name| self.levels.get_mut(name));
        let (assets, inner) = level.map_or((&mut self.shared, &parts[..]), |level| (&mut level.assets, &parts[2..]));
        let has_frame = |font: &str| config.and_then(|config| config.font(font)?.settings.frame).is_some();
        let (shelf, kinds): (_, &[&str]) = match (inner[0].to_lowercase().as_str(), inner.len()) {
            _ if kind == "lua" => {
                let name = if top == "main.lua" { top } else { name_of(parts) + ".lua" };
                return add(files, &mut assets.scripts, name, path, &["lua"]);
            }
            ("cart.toml.txt", 1) => return files.warn(path.display(), "this is not read. Rename it to cart.toml"),
            ("sprites", 2..) if !matches!(kind.as_str(), "tsx" | "tsj") => {
                (&mut assets.sprites, &["aseprite", "ase", "png", "jpg", "jpeg"])
            }
            ("sounds", 2..) => (&mut assets.sounds, &SOUND_KINDS),
            ("data", 2..) => {
                if files.follows(Edition::has_data_files, &files.root.join(&parts[0]), "data files are left out") {
                    assets.data.insert(inner[1..].join("/"), path.clone());
                }
                return;
            }
            // A picture with no `frame` may be a page of a BMFont.
            ("fonts", 2..) if kind != "png" || has_frame(&name_of(&inner[1..])) => {
                (&mut assets.fonts, &["ttf", "otf", "fnt", "png"])
            }
            // Materials and their pictures are read when a model names them.
            ("models", 2..)
                if !matches!(kind.as_str(), "mtl" | "bin" | "png" | "jpg" | "jpeg" | "ase" | "aseprite") =>
            {
                (&mut assets.models, &["obj", "glb", "gltf"])
            }
            ("music", 2..) => (&mut self.music, &SOUND_KINDS),
            _ => return self.others.push(path.clone()),
        };
        if kinds.contains(&kind.as_str()) {
            let is_newer_kind = matches!(kind.as_str(), "mp3" | "flac" | "jpg" | "jpeg" | "glb" | "gltf" | "fnt")
                || TRACKER_KINDS.contains(&kind.as_str());
            if !is_newer_kind || files.follows(Edition::takes_more_file_kinds, path, "this kind of file is left out") {
                add(files, shelf, name_of(&inner[1..]), path, kinds);
            }
        } else if !COMPANION_KINDS.contains(&kind.as_str()) {
            files.warn(
                path.display(),
                format_args!("this is left out: {}/ takes .{} files", inner[0], kinds.join(", .")),
            );
        }
    }
}

pub fn check_is_a_game(root: &Path) -> Result<()> {
    if !root.is_dir() {
        return Err(error_in(root, "there is no such folder"));
    }
    let no_game = || error_in(root, "this is not a game: it has no main.lua. `dreamtick new` makes one");
    file_named(root, "main.lua").map(drop).ok_or_else(no_game)
}

/// In any letter case.
pub fn file_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path()).max()
}

/// LDtk writes its exports into a folder that has the project's name. They say nothing that the project does not.
fn leave_out_ldtk_exports(files: &Files, entries: &mut Vec<Entry>) {
    let projects = entries.iter().map(|(_, path)| path).filter(|path| extension(path) == "ldtk");
    let exports_of =
        |project: &PathBuf| ["tiled", "simplified", "png"].map(|name| project.with_extension("").join(name));
    let exports: BTreeSet<PathBuf> = projects.flat_map(exports_of).collect();
    entries.retain(|(_, path)| {
        let Some(folder) = path.ancestors().find(|&folder| exports.contains(folder)) else { return true };
        match extension(path).as_str() {
            "tmx" => {
                !files.follows(Edition::skips_ldtk_exports, folder, "the maps that LDtk exports here are areas too")
            }
            _ => !files.edition.skips_ldtk_exports(),
        }
    });
}

/// The files that may go into a cartridge, and not those that a run writes.
#[cfg(feature = "desktop")]
pub fn sources(root: &Path) -> Vec<PathBuf> {
    let mut walk = Walk::default();
    _ = walk.visit(root);
    let is_source = |(parts, path): &Entry| match extension(path).as_str() {
        "replay" | "log" | "gif" | "cart" => false,
        kind => {
            parts.len() > 1
                || matches!(kind, "toml" | "png" | "jpg" | "jpeg" | "tiled-project" | "world")
                || TEXT_KINDS.contains(&kind)
        }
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

fn is_scene(path: &Path) -> bool {
    matches!(extension(path).as_str(), "glb" | "gltf")
}

/// The name of the model that an area is. No file of `models/` can have it.
pub fn model_of_area(area: &str) -> String {
    format!("/{area}")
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
