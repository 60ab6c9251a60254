//! Making a cartridge, in the latest version.

use flate2::Compression;
use serde::Serialize;

use super::container::{Packed, Packer, Section};
use super::directory::{Directory, Music};
use super::v2::{self, Sheets, cbor};
use super::version::Version;
use super::{Assets, Bundle, Catalog, Manifest};
use crate::audio::{Layout, Sound, codec};

/// What a cartridge is made for. A game cannot tell which it was.
#[derive(Clone, Copy)]
pub enum Purpose {
    Ship,
    /// It is run once and dropped, so its bundles are not worth compressing.
    Run,
}

impl Purpose {
    fn effort(self) -> Compression {
        match self {
            // Beyond this, DEFLATE takes much longer and saves little.
            Self::Ship => Compression::new(5),
            Self::Run => Compression::none(),
        }
    }
}

/// Music, encoded and compressed.
pub struct PackedMusic {
    pub(super) layout: Layout,
    pub(super) pages: Vec<Packed>,
}

impl PackedMusic {
    pub fn new(music: &Sound) -> Self {
        let pages = codec::encode(&music.samples, music.layout.channels.into());
        let pages = pages.map(|page| Packed::new(&page, Compression::fast()).expect("a page is small"));
        Self { layout: music.layout, pages: pages.collect() }
    }
}

/// Lays out a cartridge. The same calls give the same bytes.
pub struct Writer {
    packer: Packer,
    directory: Directory,
    purpose: Purpose,
    shared_sheets: Sheets,
}

impl Writer {
    pub fn new(manifest: Manifest, shared: &Assets, purpose: Purpose) -> Result<Self, String> {
        let mut packer = Packer::new();
        let mut shared_sheets = Sheets::default();
        let shared = append(&mut packer, &v2::Assets::store(shared, &mut shared_sheets), purpose)?;
        let directory = Directory { manifest, shared, levels: Catalog::default(), music: Catalog::default() };
        Ok(Self { packer, directory, purpose, shared_sheets })
    }

    pub fn add_level(&mut self, name: &str, bundle: &Bundle) -> Result<(), String> {
        let stored = v2::Bundle::store(bundle, &mut self.shared_sheets.clone());
        let section = append(&mut self.packer, &stored, self.purpose)?;
        self.directory.levels.insert(name.into(), section);
        Ok(())
    }

    pub fn add_music(&mut self, name: &str, music: &PackedMusic) {
        let pages = music.pages.iter().map(|page| self.packer.append(page)).collect();
        self.directory.music.insert(name.into(), Music { layout: music.layout, pages });
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        let directory = append(&mut self.packer, &v2::Directory::from(&self.directory), self.purpose)?;
        Ok(self.packer.finish(Version::LATEST, directory))
    }
}

fn append(packer: &mut Packer, stored: &impl Serialize, purpose: Purpose) -> Result<Section, String> {
    let bytes = cbor::encode(stored);
    let items = cbor::count_items(&bytes);
    if items > cbor::MAX_ITEMS {
        return Err(format!(
            "frames, objects and properties come to {items} values, and one bundle holds {}",
            cbor::MAX_ITEMS
        ));
    }
    Ok(packer.append(&Packed::new(&bytes, purpose.effort())?))
}
