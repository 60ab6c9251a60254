//! Writing files so that a crash or a full disk never leaves half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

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

/// Hands rows of pixels to the function that it is given, from the top, as many at a time as it likes.
pub trait Rows: FnOnce(&mut dyn FnMut(&[u16]) -> io::Result<()>) -> io::Result<()> {}
impl<F: FnOnce(&mut dyn FnMut(&[u16]) -> io::Result<()>) -> io::Result<()>> Rows for F {}

fn encode_png(out: impl Write, (width, height): (u32, u32), fill: impl Rows) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    fill(&mut |pixels| {
        let widened = |&pixel: &u16| Color(pixel).to_hex().to_be_bytes().into_iter().skip(1);
        stream.write_all(&pixels.iter().flat_map(widened).collect::<Vec<u8>>())
    })?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub fn write_png_rows(path: &Path, size: (u32, u32), fill: impl Rows) -> Result<(), String> {
    let written =
        Replacement::begin(path).and_then(|mut new| encode_png(&mut new.file, size, fill).and_then(|()| new.commit()));
    written.map(drop).map_err(|error| cannot_write(path, &error))
}

pub fn png(frame: Frame) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_png(&mut bytes, (frame.width(), frame.height()), |rows| rows(frame.rgb565()))
        .expect("memory can be written");
    bytes
}

pub fn write_png(path: &Path, frame: Frame) -> Result<(), String> {
    write(path, &png(frame))
}

/// Removes the files of a folder that were changed longest ago, until the rest are within both limits.
/// The newest stays.
pub fn prune(folder: &Path, most_files: usize, most_bytes: u64) {
    let mut bytes = 0;
    for (index, (path, size)) in newest_first(folder).into_iter().enumerate() {
        bytes += size;
        if index > 0 && (index >= most_files || bytes > most_bytes) {
            _ = fs::remove_file(path);
        }
    }
}

/// The files of a folder that are not hidden, each with its size.
pub fn newest_first(folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let described =
        visible.filter_map(|entry| Some((entry.metadata().ok().filter(fs::Metadata::is_file)?, entry.path())));
    let mut files: Vec<_> = described.map(|(about, path)| (about.modified().ok(), path, about.len())).collect();
    files.sort_unstable_by(|a, b| b.cmp(a));
    files.into_iter().map(|(_, path, size)| (path, size)).collect()
}

/// A folder that takes the place of all the system's own. On Windows, no other variable can move those.
pub fn chosen_home() -> Option<PathBuf> {
    std::env::var_os("DREAMTICK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from)
}

/// Where the user's own files of one kind are kept. `None` if there is no home folder.
pub fn data_folder(name: &str) -> Option<PathBuf> {
    let folder = chosen_home().or_else(|| Some(dirs::data_dir()?.join("dreamtick")))?;
    Some(folder.join(name))
}

/// The same, for files that can be made again.
pub fn cache_folder(name: &str) -> Option<PathBuf> {
    let folder = chosen_home().map(|home| home.join("cache")).or_else(|| Some(dirs::cache_dir()?.join("dreamtick")))?;
    Some(folder.join(name))
}

/// Changes whenever the console is built again. What one build has cached means nothing to another.
pub fn console_identity() -> Option<&'static str> {
    static IDENTITY: LazyLock<Option<String>> = LazyLock::new(|| {
        let path = std::env::current_exe().ok()?;
        let about = path.metadata().ok()?;
        Some(format!("{path:?} {} {:?}", about.len(), about.modified().ok()?))
    });
    IDENTITY.as_deref()
}

/// Renames a file, so that it is never overwritten, and returns its new name. That says `why`, in a word.
pub fn set_aside(path: &Path, why: &str) -> io::Result<PathBuf> {
    let aside = unused_name(path, why);
    fs::rename(path, &aside).map(|()| aside)
}

/// Such as `game.card.unreadable-1`.
pub fn unused_name(path: &Path, why: &str) -> PathBuf {
    let mut names = (1..).map(|number| path.with_added_extension(format!("{why}-{number}")));
    names.find(|name| !name.exists()).expect("there is no end of names")
}

/// An empty file to lock in place of `path`, since a [`Replacement`] would leave a lock on the old file behind.
/// It is in a folder beside that of `path`.
#[cfg(feature = "desktop")]
pub fn lock_beside(path: &Path) -> io::Result<File> {
    let folder = path.parent().unwrap_or(path).with_added_extension("locks");
    fs::create_dir_all(&folder)?;
    File::options().write(true).create(true).truncate(false).open(folder.join(path.file_name().unwrap_or_default()))
}
