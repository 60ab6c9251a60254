//! Reads the scripts, sprites, sounds, fonts and models of one bundle.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Cache;
use super::config::Config;
use super::files::Files;
use super::folder::{AssetSources, Folder, Named};
use super::gallery::Gallery;
use super::model::BareModel;
use super::{Picture, Result, font, model, sound, sprite};
use crate::cart::{Assets, Catalog, VIDEO_RAM};
use crate::video::{Image, Model};

/// Past this the build is going to be refused, and what has been read is enough to say why.
const HOPELESS_VIDEO_BYTES: usize = 8 * VIDEO_RAM;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub files: &'a Files<'a>,
    pub cache: &'a Cache,
    pub folder: &'a Folder,
    pub config: &'a Config,
}

impl Reader<'_> {
    /// `gallery` has the pictures that are loaded already.
    pub fn read(&self, sources: &AssetSources, gallery: &mut Gallery) -> Result<Assets> {
        let Self { files, cache, folder, config } = *self;
        Ok(Assets {
            scripts: shelve(files, &sources.scripts, |_, path| script(files, path))?,
            sounds: shelve(files, &sources.sounds, |name, path| {
                let settings = config.sound(name).map(|entry| entry.settings);
                cache.import(files, path, settings, || sound::read(files, path, config.sound(name))).map(Arc::new)
            })?,
            fonts: shelve(files, &sources.fonts, |name, path| font::read(files, folder, path, config.font(name)))?,
            models: self.models(&sources.models, gallery)?,
            images: self.sprites(&sources.sprites, gallery)?,
        })
    }

    fn sprites(&self, sources: &Named, gallery: &mut Gallery) -> Result<Catalog<Arc<Image>>> {
        let (Self { files, cache, config, .. }, mut sprites) = (*self, Catalog::default());
        for (name, path) in sources {
            if gallery.video_bytes > HOPELESS_VIDEO_BYTES {
                break;
            }
            files.begin(path);
            let settings = config.sprite(name).map(|entry| entry.settings);
            let image =
                cache.import(files, path, settings, || sprite::read(files, path, config.sprite(name)).map(Arc::new))?;
            sprites.insert(name.clone(), gallery.hang(&image));
        }
        Ok(sprites)
    }

    /// A pack's models name one picture hundreds of times, and it is read once.
    fn models(&self, sources: &Named, gallery: &mut Gallery) -> Result<Catalog<Model>> {
        let (Self { files, cache, .. }, mut images) = (*self, BTreeMap::<PathBuf, Arc<Image>>::new());
        shelve(files, sources, |_, path| {
            let BareModel { mut model, pictures } = cache.import(files, path, (), || model::read(files, path))?;
            for (part, picture) in model.parts.iter_mut().zip(pictures) {
                let Some(picture) = picture.filter(|_| gallery.video_bytes <= HOPELESS_VIDEO_BYTES) else { continue };
                if !images.contains_key(&picture) {
                    let import =
                        || Ok(Arc::new(Image::from_frames(vec![Picture::read(files, &picture)?.to_texture()])));
                    images.insert(picture.clone(), gallery.hang(&cache.import(files, &picture, (), import)?));
                }
                part.image = Some(images[&picture].clone());
            }
            Ok(model)
        })
    }
}

fn shelve<T>(files: &Files, sources: &Named, mut read: impl FnMut(&str, &Path) -> Result<T>) -> Result<Catalog<T>> {
    let mut shelf = Catalog::default();
    for (name, path) in sources {
        files.begin(path);
        shelf.insert(name.clone(), read(name, path)?);
    }
    Ok(shelf)
}

fn script(files: &Files, path: &Path) -> Result<Vec<u8>> {
    let mut text = files.read_text(path)?.text;
    if text.starts_with("#!") {
        text.replace_range(..2, "--");
    }
    Ok(text.into_bytes())
}
