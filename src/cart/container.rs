//! The outer layout of a `.cart` file: a header, compressed sections, and a directory of them.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use twox_hash::XxHash3_64;

use super::Storage;
use super::version::Version;
use crate::error::LoadError;
use crate::wording;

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
#[derive(Clone, Copy)]
pub struct Section {
    pub offset: u64,
    pub packed_bytes: u64,
    pub bytes: u64,
    /// XXH3 of the packed bytes.
    pub checksum: u64,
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
}

fn read(storage: &dyn Storage, offset: u64, count: usize) -> Result<Vec<u8>, LoadError> {
    let mut bytes = vec![0; count];
    storage
        .read_at(offset, &mut bytes)
        .map_err(|error| LoadError::new(format!("the cartridge cannot be read: {error}")))?;
    Ok(bytes)
}

pub struct Header {
    pub version: Version,
    pub directory: Section,
}

pub fn read_header(storage: &dyn Storage) -> Result<Header, LoadError> {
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
    let version = Version::from_number(version)?;
    let wanted = offset.saturating_add(packed_bytes);
    if storage.size() != wanted {
        return Err(damaged(&format!("it has {} bytes and should have {wanted}", storage.size())));
    }
    Ok(Header { version, directory: Section { offset, packed_bytes, bytes, checksum } })
}

/// A file that grows by a section at a time.
pub struct Packer {
    file: Vec<u8>,
}

impl Packer {
    pub fn new() -> Self {
        Self { file: vec![0; HEADER_BYTES] }
    }

    /// The directory must be the last section.
    pub fn finish(mut self, version: Version, directory: Section) -> Vec<u8> {
        let Section { offset, packed_bytes, bytes, checksum } = directory;
        let mut header = MAGIC.to_vec();
        header.extend([version.number(), offset, packed_bytes, bytes, checksum].map(u64::to_le_bytes).as_flattened());
        header.extend(XxHash3_64::oneshot(&header).to_le_bytes());
        self.file[..HEADER_BYTES].copy_from_slice(&header);
        self.file
    }

    pub fn append(&mut self, Packed { bytes, data }: &Packed) -> Section {
        let offset = self.file.len() as u64;
        self.file.extend_from_slice(data);
        Section { offset, packed_bytes: data.len() as u64, bytes: *bytes, checksum: XxHash3_64::oneshot(data) }
    }
}

/// A section that has no place in a file yet.
pub struct Packed {
    /// Unpacked.
    pub bytes: u64,
    pub data: Vec<u8>,
}

impl Packed {
    pub fn new(bytes: &[u8], effort: Compression) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_SECTION_BYTES {
            let (size, limit) = (wording::bytes(bytes.len()), wording::bytes(MAX_SECTION_BYTES as usize));
            return Err(format!("scripts, fonts and other assets come to {size}, and one bundle holds {limit}"));
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), effort);
        let data = encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write");
        Ok(Self { bytes: bytes.len() as u64, data })
    }
}
