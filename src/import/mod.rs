//! From the files that game makers have, to a cartridge.
//!
//! A folder is always packed into the bytes of a `.cart` and opened from those, so the two cannot behave differently.

mod aseprite;
mod assets;
mod bitmap_font;
mod cache;
mod config;
mod data;
mod files;
mod folder;
mod font;
mod gallery;
mod keys;
mod ldtk;
mod level;
mod lint;
mod model;
mod picture;
#[cfg(feature = "editor")]
pub mod preview;
mod sound;
mod sprite;
mod text;
mod tiled;
mod tune;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use self::cache::Cache;
use self::config::Config;
use self::files::{Files, error_in};
pub use self::files::{open_regular, read_file};
#[cfg(feature = "editor")]
pub use self::folder::sources;
use self::folder::{Folder, LevelSource};
use self::gallery::Gallery;
use self::level::LevelBuilder;
pub use self::lint::lint;
pub use self::picture::Picture;
pub use self::text::decode as decode_text;
#[cfg(feature = "editor")]
pub use self::tiled::draft;
use crate::cart::{Assets, Bundle, Cartridge, PackedMusic, Purpose, Storage, Usage, VIDEO_RAM, Writer};
use crate::edition::Edition;
use crate::error::LoadError;
use crate::map::{Level, Tileset};

type Result<T> = std::result::Result<T, LoadError>;

/// Hears about a build as it goes.
pub trait Observer {
    /// Something in the source could not be honoured as it stands.
    fn warn(&self, _message: &str) {}

    /// `done` of `total` files have been read, and this is the next.
    fn progress(&self, _done: usize, _total: usize, _name: &str) {}
}

impl Observer for () {}

impl Cartridge {
    /// Opens a game's source folder, or a `.cart` file.
    ///
    /// Warnings about the source are not reported here. `dreamtick build` shows them.
    ///
    /// # Errors
    /// If a file is missing, damaged or past a limit, or the game does not fit the console's memory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        open(path.as_ref(), &())
    }
}

pub fn open(path: &Path, observer: &dyn Observer) -> Result<Cartridge> {
    if path.is_dir() {
        return Cartridge::from_bytes(build(path, observer)?);
    }
    let (file, size) = open_regular(path).map_err(|problem| error_in(path, problem))?;
    Cartridge::from_storage(Box::new(CartFile { file: Mutex::new(file), size })).map_err(|error| error.in_file(path))
}

/// The same, for a game that is only to be run. A source folder imports only what has changed since the last time.
pub fn open_to_run(path: &Path, observer: &dyn Observer) -> Result<Cartridge> {
    if path.is_dir() {
        return Cartridge::from_bytes(pack(path, observer, &Cache::of_user(), Purpose::Run)?);
    }
    open(path, observer)
}

/// Changes when any file that a cartridge is made from does.
#[cfg(feature = "desktop")]
pub fn fingerprint(path: &Path) -> u64 {
    let describe =
        |path: std::path::PathBuf| (path.metadata().ok().map(|about| (about.len(), about.modified().ok())), path);
    let files = if path.is_dir() { folder::sources(path) } else { vec![path.into()] };
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, files.into_iter().map(describe).collect::<Vec<_>>())
}

struct CartFile {
    file: Mutex<File>,
    size: u64,
}

impl Storage for CartFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// The bytes of the `.cart` for a source folder. The same source gives the same bytes.
pub fn build(root: &Path, observer: &dyn Observer) -> Result<Vec<u8>> {
    pack(root, observer, &Cache::none(), Purpose::Ship)
}

fn pack(root: &Path, observer: &dyn Observer, cache: &Cache, purpose: Purpose) -> Result<Vec<u8>> {
    folder::check_is_a_game(root)?;
    let mut files = Files::new(root, observer);
    let config = Config::read(&files)?;
    files.edition = config.edition;
    let folder = Folder::scan(&files, Some(&config))?;
    let manifest = config.manifest(&files)?;
    files.expect(folder.file_count());
    let in_root = |message: String| error_in(root, message);
    let prove = |what: &str, shared: &Assets, bundle: Option<&Bundle>| match Usage::of(shared, bundle).excess() {
        Some(memory) => Err(in_root(format!("{what} need {}", memory.complaint()))),
        None => Ok(()),
    };

    let reader = assets::Reader { files: &files, cache, folder: &folder, config: &config };
    let mut shared_gallery = Gallery::default();
    let shared = reader.read(&folder.shared, &mut shared_gallery)?;
    prove("the shared assets", &shared, None)?;
    let mut writer = Writer::new(manifest, &shared, purpose).map_err(in_root)?;
    for (name, source) in &folder.levels {
        let mut gallery = shared_gallery.clone();
        let assets = reader.read(&source.assets, &mut gallery)?;
        let meshes = shared.models.iter().chain(assets.models.iter()).map(|(_, model)| model.video_bytes());
        let video_left = VIDEO_RAM.saturating_sub(gallery.video_bytes + meshes.sum::<usize>());
        let solid = config.solid_in(name);
        let maps = cache.import(&files, root, (name, &source.maps, solid, video_left), || {
            let level = read_level(&files, source, solid)?.finish(&files, name, Some(video_left))?;
            Ok(Bundle { assets: Assets::default(), level })
        })?;
        let hung = |tileset: &Tileset| Tileset { image: gallery.hang(&tileset.image), ..tileset.clone() };
        let tilesets = maps.level.tilesets.iter().map(hung).collect();
        let bundle = Bundle { assets, level: Level { tilesets, ..maps.level } };
        prove(&format!("the level \"{name}\" and the shared assets"), &shared, Some(&bundle))?;
        writer.add_level(name, &bundle).map_err(in_root)?;
    }
    for (name, path) in &folder.music {
        files.begin(path);
        let settings = config.music(name).map(|entry| entry.settings);
        let import = || Ok(PackedMusic::new(&sound::read_music(&files, path, config.music(name))?));
        writer.add_music(name, &cache.import(&files, path, settings, import)?);
    }
    config.warn_of_unused(&files, &folder);
    // Shots and recordings gather beside a game that is being worked on, so a mere run says nothing of them.
    if matches!(purpose, Purpose::Ship) {
        folder.warn_of_left_out(&files);
    }
    writer.finish().map_err(in_root)
}

fn read_level(files: &Files, source: &LevelSource, solid: Option<&[String]>) -> Result<LevelBuilder> {
    let mut level = LevelBuilder::new(solid);
    for (area, path) in &source.maps {
        files.begin(path);
        match files::extension(path).as_str() {
            "ldtk" => ldtk::read(files, path, &mut level)?,
            "glb" | "gltf" => model::read_area(files, path, area, folder::model_of_area(area), &mut level)?,
            _ => tiled::read(files, path, area, &mut level)?,
        }
    }
    Ok(level)
}

/// Of the game that a file is in, or else the latest.
fn edition_around(file: &Path) -> Edition {
    let whole = std::path::absolute(file).unwrap_or_default();
    let root = whole.ancestors().find(|folder| folder.join("main.lua").exists());
    root.and_then(|root| Config::read(&Files::new(root, &())).ok()).map_or(Edition::LATEST, |config| config.edition)
}

/// A Tiled map or an LDtk project on its own, whether or not it fits the console's memory.
pub fn read_map(path: &Path, observer: &dyn Observer) -> Result<Level> {
    let mut files = Files::new(Path::new(""), observer);
    files.edition = edition_around(path);
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let source = LevelSource { maps: [(name.clone(), path.into())].into(), assets: Default::default() };
    read_level(&files, &source, None)?.finish(&files, &name, None)
}
