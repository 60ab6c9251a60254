//! The cartridge: a game and its assets in one checksummed file, read a bundle at a time.
//!
//! `docs/formats.md` gives the layout. The structures here and under `video`, `audio` and `map` are stored field by
//! field, so changing one of them is a change of [`VERSION`].

mod budget;
mod bundle;
mod card;
mod container;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

pub use self::budget::{MAIN_RAM, SOUND_RAM, Usage, VIDEO_RAM};
pub use self::bundle::{Assets, Bundle, Catalog};
pub use self::card::{CARD_BYTES, MemoryCard};
use self::container::{Section, read_directory};
pub use self::container::{VERSION, Writer};
use crate::audio::codec::PAGE_FRAMES;
use crate::audio::{Layout, Track};
use crate::error::{self, LoadError};
use crate::fuel::Fuel;
use crate::video::SCREEN;

/// The screen sizes that a cartridge can pick.
pub const SCREEN_MODES: [(u32, u32); 2] = [SCREEN, (320, 240)];

/// The bytes of a cartridge, wherever the host keeps them.
pub trait Storage: Send + Sync {
    fn size(&self) -> u64;
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Storage for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        io::Read::read_exact(&mut self.get(offset as usize..).unwrap_or_default(), buffer)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// Empty if the author gave none. So are the next two.
    pub title: String,
    pub author: String,
    /// Names the game's memory card.
    pub id: String,
    pub screen: (u32, u32),
    #[serde(skip)]
    pub edition: crate::edition::Edition,
}

#[derive(Debug, Serialize, Deserialize)]
struct Directory {
    manifest: Manifest,
    shared: Section,
    levels: BTreeMap<String, Section>,
    music: BTreeMap<String, (Layout, Vec<Section>)>,
}

struct Contents {
    storage: Box<dyn Storage>,
    directory: Directory,
    shared: Assets,
}

/// A game, ready for any number of consoles on any number of threads. Cloning it is cheap.
#[derive(Clone)]
pub struct Cartridge(Arc<Contents>);

impl Cartridge {
    /// Opens the contents of a `.cart` file.
    ///
    /// # Errors
    /// If they are damaged, or from a later release.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, LoadError> {
        Self::from_storage(Box::new(bytes))
    }

    /// Reads the directory and the shared assets. Levels and music stay in `storage` until a game asks for them.
    pub(crate) fn from_storage(storage: Box<dyn Storage>) -> Result<Self, LoadError> {
        let directory: Directory = read_directory(&*storage)?;
        let pages_add_up = |(layout, pages): &(Layout, Vec<Section>)| {
            layout.is_valid() && pages.len() == layout.frames.div_ceil(PAGE_FRAMES) as usize
        };
        if !SCREEN_MODES.contains(&directory.manifest.screen) || !directory.music.values().all(pages_add_up) {
            return Err(container::damaged("its directory makes no sense"));
        }
        let shared: Assets = directory.shared.decode(&*storage, "the shared assets")?;
        if !shared.is_valid() || Usage::of(&shared, None).excess().is_some() {
            return Err(container::damaged("the shared assets make no sense"));
        }
        Ok(Self(Arc::new(Contents { storage, directory, shared })))
    }

    /// The title in `cart.toml`, or an empty string.
    pub fn title(&self) -> &str {
        &self.manifest().title
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.0.directory.manifest
    }

    pub(crate) fn size(&self) -> u64 {
        self.0.storage.size()
    }

    /// The contents of its `.cart` file.
    pub(crate) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size() as usize];
        self.0.storage.read_at(0, &mut bytes).map(|()| bytes)
    }

    pub(crate) fn shared(&self) -> &Assets {
        &self.0.shared
    }

    pub(crate) fn level_names(&self) -> impl Iterator<Item = &str> {
        self.0.directory.levels.keys().map(String::as_str)
    }

    pub(crate) fn level_name(&self, index: usize) -> &str {
        self.level_names().nth(index).expect("the level exists")
    }

    pub(crate) fn level_index(&self, name: &str) -> Option<usize> {
        self.level_names().position(|level| level == name)
    }

    pub(crate) fn load_bundle(&self, index: usize, fuel: &Fuel) -> error::Result<Bundle> {
        let bundle = self.bundle(index)?;
        let usage = Usage::of(&Assets::default(), Some(&bundle));
        fuel.charge(10_000 + (usage.maps.used() + usage.video.used() + usage.sound.used()) / 2);
        Ok(bundle)
    }

    /// Reads the level at an index of [`Self::level_names`].
    pub(crate) fn bundle(&self, index: usize) -> Result<Bundle, LoadError> {
        let (name, section) = self.0.directory.levels.iter().nth(index).expect("the level exists");
        let bundle: Bundle = section.decode(&*self.0.storage, &format!("the level \"{name}\""))?;
        if !bundle.assets.is_valid()
            || !bundle.level.is_valid()
            || Usage::of(self.shared(), Some(&bundle)).excess().is_some()
        {
            return Err(container::damaged(&format!("the level \"{name}\" makes no sense")));
        }
        Ok(bundle)
    }

    pub(crate) fn music_names(&self) -> impl Iterator<Item = &str> {
        self.0.directory.music.keys().map(String::as_str)
    }

    pub(crate) fn track(&self, name: &str) -> Option<Track> {
        let layout = self.0.directory.music.get(name)?.0;
        let (contents, key) = (self.0.clone(), name.to_owned());
        let read_page = Arc::new(move |page: u32| {
            let section = &contents.directory.music[&key].1[page as usize];
            section.read(&*contents.storage, &format!("the music \"{key}\"")).map_err(|error| error.to_string())
        });
        Some(Track { name: name.into(), layout, read_page })
    }
}

impl fmt::Debug for Cartridge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Cartridge").field("title", &self.title()).finish_non_exhaustive()
    }
}
