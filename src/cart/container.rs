//! The outer layout of a `.cart` file: a header, compressed sections, and a directory of them.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::{Assets, Bundle, Directory, Manifest, Storage};
use crate::audio::{Layout, Sound, codec};
use crate::error::LoadError;
use crate::wording;

pub const VERSION: u64 = 1;

/// The line ending shows up a file that went through a text conversion.
const MAGIC: [u8; 8] = *b"DTCART\r\n";

/// Magic, version, the directory's four numbers, and a checksum of all those. Every version keeps this shape.
const HEADER_BYTES: usize = 56;

/// Unpacked. The three memories together are far smaller.
pub const MAX_SECTION_BYTES: u64 = 64 << 20;

pub(super) fn damaged(reason: &str) -> LoadError {
    LoadError::new(format!("the cartridge is damaged: {reason}. Get a fresh copy, or build it again"))
}

/// A run of raw DEFLATE data.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Section {
    offset: u64,
    packed_bytes: u64,
    bytes: u64,
    /// XXH3 of the packed bytes.
    checksum: u64,
}

impl Section {
    pub fn read(&self, storage: &dyn Storage, what: &str) -> Result<Vec<u8>, LoadError> {
        let too_large = self.bytes.max(self.packed_bytes / 2) > MAX_SECTION_BYTES;
        if too_large || self.offset.saturating_add(self.packed_bytes) > storage.size() {
            return Err(damaged(&format!("the size of {what} is impossible")));
        }
        let packed = read(storage, self.offset, self.packed_bytes as usize)?;
        if XxHash3_64::oneshot(&packed) != self.checksum {
            return Err(damaged(&format!("the checksum of {what} is wrong")));
        }
        let mut bytes = Vec::new();
        match DeflateDecoder::new(packed.as_slice()).take(self.bytes + 1).read_to_end(&mut bytes) {
            Ok(count) if count as u64 == self.bytes => Ok(bytes),
            _ => Err(damaged(&format!("{what} cannot be unpacked"))),
        }
    }

    pub fn decode<T: DeserializeOwned>(&self, storage: &dyn Storage, what: &str) -> Result<T, LoadError> {
        postcard::from_bytes(&self.read(storage, what)?).map_err(|_| damaged(&format!("{what} cannot be decoded")))
    }
}

fn read(storage: &dyn Storage, offset: u64, count: usize) -> Result<Vec<u8>, LoadError> {
    let mut bytes = vec![0; count];
    storage
        .read_at(offset, &mut bytes)
        .map_err(|error| LoadError::new(format!("the cartridge cannot be read: {error}")))?;
    Ok(bytes)
}

pub(super) fn read_directory(storage: &dyn Storage) -> Result<Directory, LoadError> {
    let header = read(storage, 0, storage.size().min(HEADER_BYTES as u64) as usize)?;
    if !header.starts_with(&MAGIC[..6]) {
        return Err(LoadError::new(
            "this is not a Dreamtick cartridge. Give a game's folder, or a file from `dreamtick build`",
        ));
    }
    let words: Vec<u64> = header.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    let [_, version, offset, packed_bytes, bytes, checksum, header_checksum] = words[..] else {
        return Err(damaged("it ends inside its header"));
    };
    if XxHash3_64::oneshot(&header[..HEADER_BYTES - 8]) != header_checksum {
        return Err(damaged("the checksum of its header is wrong"));
    }
    if version > VERSION {
        return Err(LoadError::new(format!(
            "the cartridge has format version {version}, and this release reads up to {VERSION}. Use a newer Dreamtick"
        )));
    }
    let wanted = offset.saturating_add(packed_bytes);
    if storage.size() != wanted {
        return Err(damaged(&format!("it has {} bytes and should have {wanted}", storage.size())));
    }
    Section { offset, packed_bytes, bytes, checksum }.decode(storage, "its directory")
}

/// Lays out a cartridge. The same calls give the same bytes.
pub struct Writer {
    file: Vec<u8>,
    directory: Directory,
}

impl Writer {
    pub fn new(manifest: Manifest, shared: &Assets) -> Result<Self, String> {
        let directory =
            Directory { manifest, shared: Section::default(), levels: BTreeMap::new(), music: BTreeMap::new() };
        let mut writer = Self { file: vec![0; HEADER_BYTES], directory };
        writer.directory.shared = writer.append(&encode(shared))?;
        Ok(writer)
    }

    pub fn add_level(&mut self, name: &str, bundle: &Bundle) -> Result<(), String> {
        let section = self.append(&encode(bundle))?;
        self.directory.levels.insert(name.into(), section);
        Ok(())
    }

    pub fn add_music(&mut self, name: &str, music: &Sound) -> Result<(), String> {
        let Layout { channels, .. } = music.layout;
        let pages =
            codec::encode(&music.samples, channels.into()).map(|page| self.append_with(&page, Compression::fast()));
        let pages = pages.collect::<Result<_, _>>()?;
        self.directory.music.insert(name.into(), (music.layout, pages));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        let Section { offset, packed_bytes, bytes, checksum } = self.append(&encode(&self.directory))?;
        let mut header = [MAGIC]
            .into_iter()
            .chain([VERSION, offset, packed_bytes, bytes, checksum].map(u64::to_le_bytes))
            .flatten()
            .collect::<Vec<u8>>();
        header.extend(XxHash3_64::oneshot(&header).to_le_bytes());
        self.file[..HEADER_BYTES].copy_from_slice(&header);
        Ok(self.file)
    }

    fn append(&mut self, bytes: &[u8]) -> Result<Section, String> {
        self.append_with(bytes, Compression::new(5))
    }

    fn append_with(&mut self, bytes: &[u8], effort: Compression) -> Result<Section, String> {
        if bytes.len() as u64 > MAX_SECTION_BYTES {
            let (size, limit) = (wording::bytes(bytes.len()), wording::bytes(MAX_SECTION_BYTES as usize));
            return Err(format!("scripts, fonts and other assets come to {size}, and one bundle holds {limit}"));
        }
        let offset = self.file.len();
        let mut encoder = DeflateEncoder::new(&mut self.file, effort);
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write");
        let packed = &self.file[offset..];
        let checksum = XxHash3_64::oneshot(packed);
        Ok(Section { offset: offset as u64, packed_bytes: packed.len() as u64, bytes: bytes.len() as u64, checksum })
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every stored type has a known length")
}
