//! The cartridge: a game and its assets in one checksummed file, read a bundle at a time.
//!
//! `docs/formats.md` gives the layout. `container` is the header and the sections, `v1` and `v2` are what sections hold
//! in each version, and `writer` makes the latest. No type that runs is stored, so any of them may change freely.

mod budget;
mod bundle;
mod card;
mod container;
mod cost;
mod directory;
mod icon;
mod nesting;
mod part;
mod v1;
mod v2;
mod version;
mod writer;

#[cfg(test)]
mod growth_tests;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::{fmt, io};

pub use self::budget::{Footprint, MAIN_RAM, SOUND_RAM, Usage, VIDEO_RAM};
pub use self::bundle::{Assets, Bundle, Catalog};
pub use self::card::{CARD_BYTES, MemoryCard};
use self::container::{Header, damaged, read_header};
use self::directory::Directory;
pub use self::directory::Manifest;
pub use self::icon::Icon;
pub use self::part::Part;
use self::v2::{Load, Sheets};
use self::version::Version;
pub use self::writer::{PackedMusic, Purpose, Writer};
use crate::audio::Track;
use crate::error::{self, LoadError};
use crate::fuel::Fuel;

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

struct Contents {
    storage: Box<dyn Storage>,
    version: Version,
    checksum: u64,
    directory: Directory,
    shared: Assets,
    shared_sheets: Sheets,
    shared_footprint: Footprint,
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
        let Header { version, directory } = read_header(&*storage)?;
        let checksum = directory.checksum;
        let directory = version.directory(&directory.read(&*storage, "its directory")?)?;
        let directory = directory.load().ok_or_else(|| damaged("its directory makes no sense"))?;

        let shared = version.assets(&directory.shared.read(&*storage, "the shared assets")?);
        let shared = shared.ok_or_else(|| damaged("the shared assets cannot be decoded"))?;
        let senseless = || damaged("the shared assets make no sense");
        let mut shared_sheets = Sheets::default();
        let shared = shared.load_with(&mut shared_sheets).ok_or_else(senseless)?;
        let shared_footprint = Footprint::of_shared(&shared);
        if !shared_footprint.fits() {
            return Err(senseless());
        }
        Ok(Self(Arc::new(Contents { storage, version, checksum, directory, shared, shared_sheets, shared_footprint })))
    }

    /// The title in `cart.toml`, or an empty string.
    pub fn title(&self) -> &str {
        &self.manifest().title
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.0.directory.manifest
    }

    /// The version of the format that its file is in.
    pub(crate) fn format_version(&self) -> u64 {
        self.0.version.number()
    }

    /// Of its directory, which holds the checksums of all the rest.
    pub(crate) fn checksum(&self) -> u64 {
        self.0.checksum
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
        self.0.directory.levels.names()
    }

    pub(crate) fn level_name(&self, index: usize) -> &str {
        &self.0.directory.levels.at(index).0
    }

    pub(crate) fn level_index(&self, name: &str) -> Option<usize> {
        self.0.directory.levels.index_of(name)
    }

    /// Reads the level at an index of [`Self::level_names`], for a game.
    pub(crate) fn load_bundle(&self, index: usize, fuel: &Fuel) -> error::Result<Bundle> {
        self.read_bundle(index, |units| fuel.spend(units, 1))
    }

    /// The same for a tool, which is not on a budget.
    pub(crate) fn bundle(&self, index: usize) -> Result<Bundle, LoadError> {
        self.read_bundle(index, |_| Ok(()))
    }

    fn read_bundle<E: From<LoadError>>(&self, index: usize, pay: impl Fn(usize) -> Result<(), E>) -> Result<Bundle, E> {
        let Contents { storage, version, directory, shared_sheets, .. } = &*self.0;
        let (name, section) = directory.levels.at(index);
        let what = format!("the level \"{name}\"");

        pay(cost::of_unpacking(section))?;
        let bytes = section.read(&**storage, &what)?;

        pay(cost::of_decoding(*version, &bytes))?;
        let stored = version.bundle(&bytes).ok_or_else(|| damaged(&format!("{what} cannot be decoded")))?;

        pay(cost::of_loading(&stored, shared_sheets))?;
        match stored.load_with(&mut shared_sheets.clone()) {
            Some(bundle) if self.footprint(Some(&bundle)).fits() => Ok(bundle),
            _ => Err(damaged(&format!("{what} makes no sense")).into()),
        }
    }

    /// Of the shared assets, and perhaps a level.
    pub(crate) fn footprint(&self, bundle: Option<&Bundle>) -> Footprint {
        let Contents { shared, shared_footprint, .. } = &*self.0;
        bundle.map_or(*shared_footprint, |bundle| shared_footprint.with_bundle(shared, bundle))
    }

    pub(crate) fn music_names(&self) -> impl Iterator<Item = &str> {
        self.0.directory.music.names()
    }

    pub(crate) fn has_same_level(&self, other: &Self, name: &str) -> bool {
        let [own, others] = [self, other].map(|it| it.0.directory.levels.get(name).map(|section| section.checksum));
        own == others
    }

    pub(crate) fn has_same_music(&self, other: &Self, name: &str) -> bool {
        let [own, others] =
            [self, other].map(|it| it.0.directory.music.get(name).into_iter().flat_map(|music| &music.pages));
        own.map(|page| page.checksum).eq(others.map(|page| page.checksum))
    }

    pub(crate) fn track(&self, name: &str) -> Option<Track> {
        let index = self.0.directory.music.index_of(name)?;
        let (_, music) = self.0.directory.music.at(index);
        let contents = self.0.clone();
        let read_page = Arc::new(move |page: u32| {
            let (name, music) = contents.directory.music.at(index);
            let section = &music.pages[page as usize];
            section.read(&*contents.storage, &format!("the music \"{name}\"")).map_err(|error| error.to_string())
        });
        Some(Track { name: name.into(), layout: music.layout, read_page })
    }
}

/// What the decoder of each version makes of the unpacked bytes of a level.
#[cfg(fuzzing)]
pub fn bundles_in(bytes: &[u8]) -> impl Iterator<Item = Bundle> {
    [Version::One, Version::Two].into_iter().filter_map(|version| {
        cost::of_decoding(version, bytes);
        let stored = version.bundle(bytes)?;
        cost::of_loading(&stored, &Sheets::default());
        stored.load_with(&mut Sheets::default())
    })
}

impl fmt::Debug for Cartridge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Cartridge").field("title", &self.title()).finish_non_exhaustive()
    }
}
