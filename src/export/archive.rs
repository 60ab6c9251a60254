//! Zip files. The same entries always give the same bytes.

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::disk;

pub struct Entry<'a> {
    name: String,
    bytes: &'a [u8],
    unix_mode: u32,
}

impl<'a> Entry<'a> {
    pub fn file(name: String, bytes: &'a [u8]) -> Self {
        Self { name, bytes, unix_mode: 0o644 }
    }

    pub fn executable(name: String, bytes: &'a [u8]) -> Self {
        Self { name, bytes, unix_mode: 0o755 }
    }
}

pub fn write(path: &Path, entries: &[Entry]) -> Result<(), String> {
    disk::write(path, &pack(entries).map_err(|error| disk::cannot_write(path, &error))?)
}

fn pack(entries: &[Entry]) -> io::Result<Vec<u8>> {
    // An archive that says it was made on Windows has its modes ignored, and its player would not start.
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).system(zip::System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        zip.start_file(entry.name.as_str(), options.unix_permissions(entry.unix_mode))?;
        zip.write_all(entry.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
