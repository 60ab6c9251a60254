//! Reads the scripts, sprites, sounds, fonts and models of one bundle.

use std::sync::Arc;

use super::cache::Cache;
use super::config::Config;
use super::files::Files;
use super::folder::{AssetSources, Folder, Named};
use super::{Result, font, model, sound, sprite};
use crate::cart::{Assets, Catalog, Usage, VIDEO_RAM};

pub fn read(files: &Files, cache: &Cache, folder: &Folder, sources: &AssetSources, config: &Config) -> Result<Assets> {
    let mut assets = Assets {
        scripts: shelve(files, &sources.scripts, |_, path| script(files, path))?,
        sounds: shelve(files, &sources.sounds, |name, path| {
            let settings = config.sound(name).map(|entry| entry.settings);
            cache.import(files, path, settings, || sound::read(files, path, config.sound(name))).map(Arc::new)
        })?,
        fonts: shelve(files, &sources.fonts, |name, path| font::read(files, folder, path, config.font(name)))?,
        models: shelve(files, &sources.models, |_, path| cache.import(files, path, (), || model::read(files, path)))?,
        images: Catalog::default(),
    };
    let mut video_bytes = 0;
    for (name, path) in &sources.sprites {
        files.begin(path);
        let settings = config.sprite(name).map(|entry| entry.settings);
        let image = cache.import(files, path, settings, || sprite::read(files, path, config.sprite(name)))?;
        video_bytes += image.video_bytes();
        assets.images.insert(name.clone(), Arc::new(image));
        // The build is going to be refused, and this much is enough to say why.
        if video_bytes > 8 * VIDEO_RAM {
            debug_assert!(Usage::of(&assets, None).excess().is_some());
            break;
        }
    }
    Ok(assets)
}

fn shelve<T>(files: &Files, sources: &Named, read: impl Fn(&str, &std::path::Path) -> Result<T>) -> Result<Catalog<T>> {
    let mut shelf = Catalog::default();
    for (name, path) in sources {
        files.begin(path);
        shelf.insert(name.clone(), read(name, path)?);
    }
    Ok(shelf)
}

fn script(files: &Files, path: &std::path::Path) -> Result<Vec<u8>> {
    let mut text = files.read_text(path)?.text;
    if text.starts_with("#!") {
        text.replace_range(..2, "--");
    }
    Ok(text.into_bytes())
}
