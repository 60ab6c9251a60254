//! Making a cartridge, in the latest version.

use flate2::Compression;
use serde::Serialize;

use super::container::{Packer, Section};
use super::directory::{Directory, Music};
use super::v2::{self, cbor};
use super::version::Version;
use super::{Assets, Bundle, Catalog, Manifest};
use crate::audio::{Sound, codec};

/// Beyond this, DEFLATE takes much longer and saves little.
const EFFORT: Compression = Compression::new(5);

/// Lays out a cartridge. The same calls give the same bytes.
pub struct Writer {
    packer: Packer,
    directory: Directory,
}

impl Writer {
    pub fn new(manifest: Manifest, shared: &Assets) -> Result<Self, String> {
        let mut packer = Packer::new();
        let shared = append(&mut packer, &v2::Assets::from(shared))?;
        let directory = Directory { manifest, shared, levels: Catalog::default(), music: Catalog::default() };
        Ok(Self { packer, directory })
    }

    pub fn add_level(&mut self, name: &str, bundle: &Bundle) -> Result<(), String> {
        let section = append(&mut self.packer, &v2::Bundle::from(bundle))?;
        self.directory.levels.insert(name.into(), section);
        Ok(())
    }

    pub fn add_music(&mut self, name: &str, music: &Sound) -> Result<(), String> {
        let pages = codec::encode(&music.samples, music.layout.channels.into());
        let pages = pages.map(|page| self.packer.append(&page, Compression::fast())).collect::<Result<_, _>>()?;
        self.directory.music.insert(name.into(), Music { layout: music.layout, pages });
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        let directory = append(&mut self.packer, &v2::Directory::from(&self.directory))?;
        Ok(self.packer.finish(Version::LATEST, directory))
    }
}

fn append(packer: &mut Packer, stored: &impl Serialize) -> Result<Section, String> {
    let bytes = cbor::encode(stored);
    let items = cbor::count_items(&bytes);
    if items > cbor::MAX_ITEMS {
        return Err(format!(
            "frames, objects and properties come to {items} values, and one bundle holds {}",
            cbor::MAX_ITEMS
        ));
    }
    packer.append(&bytes, EFFORT)
}
