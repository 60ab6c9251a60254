//! Writing files so that a crash or a full disk never leaves half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::video::{Color, Frame};

/// A file that takes the place of `path` only once it is whole.
pub struct Replacement<'a> {
    path: &'a Path,
    pub file: BufWriter<File>,
    /// `None` for a pipe or a device, which is written as it is.
    temporary: Option<tempfile::TempPath>,
}

impl<'a> Replacement<'a> {
    pub fn begin(path: &'a Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self { path, file: BufWriter::new(File::options().write(true).open(path)?), temporary: None });
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
        let temporary: NamedTempFile = tempfile::Builder::new().prefix(".dreamtick-").make_in(folder, create)?;
        let (file, temporary) = temporary.into_parts();
        Ok(Self { path, file: BufWriter::new(file), temporary: Some(temporary) })
    }

    /// Returns the file, still open.
    pub fn commit(self) -> io::Result<File> {
        let file = self.file.into_inner()?;
        if let Some(temporary) = self.temporary {
            file.sync_all()?;
            temporary.persist(fs::canonicalize(self.path).unwrap_or_else(|_| self.path.into()))?;
        }
        Ok(file)
    }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot be written: {error}", path.display())
}

/// Creates the folders on the way.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let written = Replacement::begin(path).and_then(|mut new| new.file.write_all(bytes).and_then(|()| new.commit()));
    written.map(drop).map_err(|error| cannot_write(path, &error))
}

/// Writes a PNG whose rows `fill` hands over from the top, as many at a time as it likes.
pub fn write_png_rows(
    path: &Path,
    (width, height): (u32, u32),
    fill: impl FnOnce(&mut dyn FnMut(&[u16]) -> io::Result<()>) -> io::Result<()>,
) -> Result<(), String> {
    let write = || -> io::Result<()> {
        let mut new = Replacement::begin(path)?;
        let mut encoder = png::Encoder::new(&mut new.file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        fill(&mut |pixels| {
            let widened = |&pixel: &u16| Color(pixel).to_hex().to_be_bytes().into_iter().skip(1);
            stream.write_all(&pixels.iter().flat_map(widened).collect::<Vec<u8>>())
        })?;
        stream.finish()?;
        writer.finish()?;
        new.commit().map(drop)
    };
    write().map_err(|error| cannot_write(path, &error))
}

pub fn write_png(path: &Path, frame: Frame) -> Result<(), String> {
    write_png_rows(path, (frame.width(), frame.height()), |rows| rows(frame.rgb565()))
}
