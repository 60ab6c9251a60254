//! The pictures of models. They are read apart from the meshes, so that the models of a pack can share one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use crate::cart::Part;
use crate::import::files::{Files, error_in};
use crate::import::{Picture, Result};
use crate::video::{Image, Model};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    File(PathBuf),
    /// A PNG or a JPEG that is inside the model's file.
    Embedded(ByteBuf),
}

/// What becomes of a picture's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Alpha {
    Kept,
    Dropped,
    /// A pixel with at least this much is opaque, and any other is clear.
    Cut(u16),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Recipe {
    pub source: Source,
    pub alpha: Alpha,
}

/// A model whose pictures are still to be read.
pub struct BareModel {
    pub model: Arc<Model>,
    pub recipes: Vec<Recipe>,
    /// For each part, one of those.
    pub pictures: Vec<Option<usize>>,
}

impl Part for BareModel {
    fn to_bytes(&self) -> Vec<u8> {
        // A path that is not Unicode cannot be written. Nothing is then kept, and the model is read again.
        postcard::to_stdvec(&(&self.recipes, &self.pictures, Bytes::new(&self.model.to_bytes()))).unwrap_or_default()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (recipes, pictures, model): (_, _, &[u8]) = postcard::from_bytes(bytes).ok()?;
        Some(Self { model: Part::from_bytes(model)?, recipes, pictures })
    }
}

impl Recipe {
    /// The picture is halved until no side is longer than `longest_side`.
    pub fn make(&self, files: &Files, model: &Path, longest_side: Option<u32>) -> Result<Arc<Image>> {
        let mut picture = match &self.source {
            Source::File(path) => Picture::read(files, path)?,
            Source::Embedded(bytes) => Picture::from_bytes(bytes)
                .map_err(|problem| error_in(model, format_args!("in one of its pictures, {problem}")))?,
        };
        if self.alpha == Alpha::Dropped {
            picture.pixels.iter_mut().for_each(|[.., alpha]| *alpha = u8::MAX);
        }
        while longest_side.is_some_and(|longest| picture.width.max(picture.height) > longest) {
            picture = picture.halved();
        }
        if let Alpha::Cut(least) = self.alpha {
            picture
                .pixels
                .iter_mut()
                .for_each(|[.., alpha]| *alpha = if u16::from(*alpha) >= least { u8::MAX } else { 0 });
        }
        Ok(Arc::new(Image::from_frames(vec![picture.to_texture()])))
    }
}
