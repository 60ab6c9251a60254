//! Reads the scripts, sprites, sounds, fonts, models and data of one bundle.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::cache::Cache;
use super::config::Config;
use super::files::Files;
use super::folder::{AssetSources, Folder, Named};
use super::gallery::Gallery;
use super::model::{BareModel, Recipe, Source};
use super::{Result, data, font, model, sound, sprite};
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
                let read = || sound::read(files, path, config.sound(name), config.sound_format());
                cache.import(files, path, (settings, config.sound_format()), read).map(Arc::new)
            })?,
            fonts: shelve(files, &sources.fonts, |name, path| font::read(files, folder, path, config.font(name)))?,
            data: shelve(files, &sources.data, |_, path| data::read(files, path))?,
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
    fn models(&self, sources: &Named, gallery: &mut Gallery) -> Result<Catalog<Arc<Model>>> {
        let (Self { files, cache, config, .. }, mut known) =
            (*self, HashMap::<(Recipe, Option<u32>), Arc<Image>>::new());
        shelve(files, sources, |name, path| {
            let (entry, longest_side) = (config.model(name), config.longest_side_in_model(name));
            let animations = entry.as_ref().map(|entry| &entry.settings.animations);
            let BareModel { mut model, recipes, pictures } =
                cache.import(files, path, animations, || model::read(files, path, entry.as_ref()))?;

            let mut images = Vec::new();
            for recipe in recipes {
                if gallery.video_bytes > HOPELESS_VIDEO_BYTES {
                    break;
                }
                images.push(match known.entry((recipe, longest_side)) {
                    Entry::Occupied(entry) => entry.get().clone(),
                    Entry::Vacant(entry) => {
                        let image = gallery.hang(&self.picture(&entry.key().0, path, longest_side)?);
                        entry.insert(image).clone()
                    }
                });
            }
            let parts = &mut Arc::get_mut(&mut model).expect("it has just been made").parts;
            for (part, picture) in parts.iter_mut().zip(pictures) {
                part.image = picture.and_then(|picture| images.get(picture).cloned());
            }
            Ok(model)
        })
    }

    fn picture(&self, recipe: &Recipe, model: &Path, longest_side: Option<u32>) -> Result<Arc<Image>> {
        let (file, contents) = match &recipe.source {
            Source::File(path) => (path.as_path(), 0),
            Source::Embedded(bytes) => (model, XxHash3_64::oneshot(bytes)),
        };
        self.cache.import(self.files, file, (contents, recipe.alpha, longest_side), || {
            recipe.make(self.files, model, longest_side)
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
