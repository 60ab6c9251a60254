//! Imports a map that is being edited, again and again, without making its art again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Files, error_in};
use super::folder::{Folder, check_is_a_game};
use super::level::{Art, LevelBuilder, Pictures, TilesetSource};
use super::{Observer, Result, edition_around, tiled};
use crate::error::Location;
use crate::map::{Level, Tileset};
use crate::video::{Image, Texture};

#[derive(Default)]
pub struct Previewer {
    pictures: Pictures,
    /// Of the latest import.
    images: Vec<(Vec<Art>, Arc<Image>)>,
}

impl Previewer {
    /// Keeps every tile. `unsaved` gives the text of the files that differ from the disk's.
    pub fn read(&mut self, map: &Path, unsaved: Vec<(PathBuf, String)>, observer: &dyn Observer) -> Result<Level> {
        let (mut files, mut builder) = (Files::new(Path::new(""), observer), LevelBuilder::new(None));
        (files.unsaved, builder.pictures) = (unsaved.into_iter().collect(), std::mem::take(&mut self.pictures));
        files.edition = edition_around(map);
        let read = tiled::read(&files, map, &map.file_stem().unwrap_or_default().to_string_lossy(), &mut builder);
        self.pictures = builder.pictures;
        read?;
        let old = std::mem::take(&mut self.images);
        let finish = |TilesetSource { name, art, offset, fit, tiles, .. }| {
            let encode = |art: &Art| match art {
                Art::Part(picture, part) => picture.crop(*part).to_texture(),
                Art::Broken(error) => {
                    observer.warn(&error.to_string());
                    Texture::empty()
                }
                Art::None => Texture::empty(),
            };
            let known = old.iter().find(|(other, _)| art == *other).map(|(_, image)| image.clone());
            let image = known.unwrap_or_else(|| Arc::new(Image::from_frames(art.iter().map(encode).collect())));
            self.images.push((art, image.clone()));
            Tileset { name, image, offset, fit, tiles }
        };
        let mut level = Level { tilesets: builder.tilesets.into_iter().map(finish).collect(), areas: Vec::new() };
        for mut area in builder.areas {
            area.tile_reach = level.tile_reach(&area);
            level.areas.push(Arc::new(area));
        }
        match level.is_valid() {
            true => Ok(level),
            false => Err(error_in(map, "something in it is impossibly large or far away")),
        }
    }
}

/// Every map of a game's folder.
pub fn maps_of(root: &Path) -> Result<Vec<PathBuf>> {
    check_is_a_game(root)?;
    let mut files = Files::new(root, &());
    files.edition = edition_around(root);
    Ok(Folder::scan(&files, None)?.levels.into_values().flat_map(|level| level.maps.into_values()).collect())
}

/// The file that a map means by a reference.
pub fn resolve(map: &Path, reference: &str, unsaved: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let mut files = Files::new(Path::new(""), &());
    files.unsaved = unsaved.map(|path| (path, String::new())).collect();
    files.resolve(map, &|| Location::file(map.display()), reference).ok()
}
