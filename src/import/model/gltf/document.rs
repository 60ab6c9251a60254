//! A glTF file with its buffers, and the way that its faults are told.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, buffer};

use crate::error::{LoadError, Location};
use crate::import::Result;
use crate::import::files::{Files, error_in};
use crate::import::model::Source;
use crate::import::text;

const MAX_JSON_OBJECTS: usize = 1 << 19;

/// Of all that is taken out of one file's buffers. Video RAM holds an eighth as many.
const MAX_NUMBERS: u64 = 1 << 24;

const GLB_HEADER: usize = 12;

pub struct Document<'a> {
    files: &'a Files<'a>,
    path: &'a Path,
    pub root: Root,
    /// The second chunk of a `.glb`.
    chunk: Vec<u8>,
    /// Each is read when it is first needed.
    buffers: Vec<OnceCell<Vec<u8>>>,
    numbers: Cell<u64>,
    /// What the console cannot show.
    omissions: RefCell<BTreeSet<&'static str>>,
}

impl<'a> Document<'a> {
    pub fn read(files: &'a Files<'a>, path: &'a Path) -> Result<Self> {
        let bytes = files.read(path)?;
        let (json, chunk) = if bytes.starts_with(b"glTF") { split(path, &bytes)? } else { (bytes, Vec::new()) };
        let text = text::decode(json).map_err(|problem| error_in(path, problem))?.0;
        if text.matches('{').nth(MAX_JSON_OBJECTS).is_some() {
            return Err(error_in(
                path,
                format_args!("its JSON has more than {MAX_JSON_OBJECTS} objects. Split the model"),
            ));
        }
        let mut source = text::Source { path: path.into(), text };
        source.relax_json();
        let root: Root = source.json(&source.text)?;
        if !root.asset.version.starts_with("2.") {
            return Err(error_in(path, "this is not glTF 2.0. Export it again as that"));
        }
        let buffers = root.buffers.iter().map(|_| OnceCell::new()).collect();
        Ok(Self { files, path, root, chunk, buffers, numbers: Cell::new(0), omissions: RefCell::default() })
    }

    pub fn error(&self, message: impl Display) -> LoadError {
        error_in(self.path, message)
    }

    pub fn damaged(&self, problem: impl Display) -> LoadError {
        self.error(format_args!("this glTF is damaged: {problem}. Export it again"))
    }

    pub fn get<'b, T>(&self, items: &'b [T], index: Index<T>, noun: &str) -> Result<&'b T> {
        items.get(index.value()).ok_or_else(|| self.damaged(format_args!("there is no {noun} {}", index.value())))
    }

    pub fn known<T: Copy>(&self, value: Checked<T>, noun: &str) -> Result<T> {
        match value {
            Checked::Valid(value) => Ok(value),
            Checked::Invalid => Err(self.damaged(format_args!("{noun} is not one of the format's"))),
        }
    }

    /// Counts numbers before they are made.
    pub fn admit(&self, count: u64) -> Result<()> {
        self.numbers.update(|numbers| numbers.saturating_add(count));
        if self.numbers.get() > MAX_NUMBERS {
            let remedy = "Decimate it, or list the animations to keep in cart.toml";
            return Err(
                self.error(format_args!("its meshes and animations hold more than {MAX_NUMBERS} numbers. {remedy}"))
            );
        }
        Ok(())
    }

    pub fn omit(&self, what: &'static str) {
        self.omissions.borrow_mut().insert(what);
    }

    pub fn warn_of_omissions(&self) {
        for what in self.omissions.borrow().iter() {
            self.files.warn_once(self.path, &format!("{what} are left out, here and in any other model"));
        }
    }

    pub fn source(&self, uri: &str) -> Result<Source> {
        let Some(data) = uri.strip_prefix("data:") else { return self.file(uri).map(Source::File) };
        let bytes = data.split_once(";base64,").and_then(|(_, digits)| BASE64_STANDARD.decode(digits).ok());
        Ok(Source::Embedded(bytes.ok_or_else(|| self.damaged("a data URI is not base64"))?.into()))
    }

    /// Names should be escaped as in a URL, and not every tool does that.
    fn file(&self, uri: &str) -> Result<PathBuf> {
        let resolve = |name: &str| self.files.resolve(self.path, &|| Location::file(self.path.display()), name);
        resolve(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
            .or_else(|missing| resolve(uri).map_err(|_| missing))
    }

    fn buffer(&self, index: Index<buffer::Buffer>) -> Result<&[u8]> {
        let Some(uri) = &self.get(&self.root.buffers, index, "buffer")?.uri else { return Ok(&self.chunk) };
        let cell = &self.buffers[index.value()];
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = match self.source(uri)? {
            Source::File(path) => self.files.read(&path)?,
            Source::Embedded(bytes) => bytes.into_vec(),
        };
        // Buffers may all name one large file.
        self.admit(bytes.len() as u64 / 64)?;
        Ok(cell.get_or_init(|| bytes))
    }

    /// Its bytes, and its stride if it has one.
    pub fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = self.get(&self.root.buffer_views, index, "buffer view")?;
        let [start, length] = [view.byte_offset.unwrap_or_default(), view.byte_length]
            .map(|size| usize::try_from(size.0).unwrap_or(usize::MAX));
        let bytes = self.buffer(view.buffer)?.get(start..).and_then(|rest| rest.get(..length));
        let cut_short =
            || self.damaged(format_args!("buffer view {} reaches past the end of its buffer", index.value()));
        Ok((bytes.ok_or_else(cut_short)?, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

/// The JSON and the binary chunk of a `.glb`.
fn split(path: &Path, bytes: &[u8]) -> Result<(Vec<u8>, Vec<u8>)> {
    let damaged = |problem: &dyn Display| {
        error_in(path, format_args!("this is not a whole .glb of glTF 2.0 ({problem}). Export it again"))
    };
    // The crate takes the header's size from the stated length without looking.
    if bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .is_none_or(|&length| (u32::from_le_bytes(length) as usize) < GLB_HEADER)
    {
        return Err(damaged(&"its header makes no sense"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| damaged(&error))?;
    Ok((glb.json.into_owned(), glb.bin.unwrap_or_default().into_owned()))
}
