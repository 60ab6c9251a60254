//! A map as the console has it, kept up to date with the edits.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;

use super::painting::listed_cells;
use super::{Document, File, Place, State};
use crate::import::draft::{Address, Detail};
use crate::import::preview::Previewer;
use crate::import::{self, Observer};
use crate::map::{Area, CellFlags, Content, Layer, Level, Object};

pub struct Preview {
    pub file: PathBuf,
    pub level: Level,
    /// Which of the level's areas is shown. Only an LDtk project has more than one.
    pub area: usize,
    /// Where each of the area's layers is in the file.
    addresses: Vec<Address>,
    /// For each layer, the cells that are listed as open, and as solid.
    listed: Vec<[BTreeSet<[i32; 2]>; 2]>,
}

impl Preview {
    pub fn area(&self) -> &Area {
        &self.level.areas[self.area]
    }

    pub fn place_of(&self, layer: usize) -> Option<Place> {
        Some(Place { file: self.file.clone(), address: self.addresses.get(layer)?.clone() })
    }

    pub fn index_of(&self, layer: &Place) -> Option<usize> {
        self.addresses.iter().position(|address| *address == layer.address && layer.file == self.file)
    }

    pub fn layer(&self, layer: &Place) -> Option<&Layer> {
        self.area().layers.get(self.index_of(layer)?)
    }

    pub fn object(&self, object: &Place) -> Option<(&Layer, &Object)> {
        let (layer, index) = object.parent()?;
        let layer = self.layer(&layer)?;
        Some((layer, layer.objects().iter().find(|object| object.id as usize == index + 1)?))
    }

    /// Whether a cell's tile would make it solid, if it were not listed.
    pub fn is_solid_by_tile(&self, layer: usize, at: IVec2) -> bool {
        let layer = &self.area().layers[layer];
        let cell = layer.tiles().map(|tiles| tiles.cells.get(at)).unwrap_or_default();
        cell.flags.contains(CellFlags::SOLID)
            || (cell.tile != 0 && layer.makes_solid(self.level.tile(self.area(), cell.tile)))
    }

    pub fn is_solid(&self, layer: usize, at: IVec2) -> bool {
        let is_listed =
            |solid: bool| self.listed.get(layer).is_some_and(|lists| lists[usize::from(solid)].contains(&[at.y, at.x]));
        is_listed(true) || (!is_listed(false) && self.is_solid_by_tile(layer, at))
    }

    /// As in [`Area::tilesets`], without those that only hold the picture of a text object.
    pub fn tilesets(&self) -> Vec<(u32, u32)> {
        let is_in_the_map = |&(_, index): &(u32, u32)| !self.level.tilesets[index as usize].fit.keep_size;
        self.area().tilesets.iter().copied().filter(is_in_the_map).collect()
    }

    /// The number for the first tile of another tileset.
    pub fn next_tile(&self) -> u32 {
        self.tilesets()
            .last()
            .map_or(1, |&(first, index)| first + self.level.tilesets[index as usize].image.frames.len() as u32)
    }
}

#[derive(Default)]
struct Warnings(RefCell<Vec<String>>);

impl Observer for Warnings {
    fn warn(&self, message: &str) {
        self.0.borrow_mut().push(message.into());
    }
}

#[derive(Default)]
pub struct Previews {
    pub shown: Option<Preview>,
    /// Of the latest import.
    pub warnings: Vec<String>,
    pub error: Option<String>,
    importer: Previewer,
    /// What `shown` was made from.
    map: PathBuf,
    state: State,
    outlines: Vec<(PathBuf, String)>,
}

impl Previews {
    /// Imports a map again only if more than its cells have changed.
    pub fn refresh(&mut self, document: &Document, map: &Path) {
        if self.map == map && self.state.is_same(&document.state) {
            return;
        }
        self.state = document.state.clone();
        let mut files: Vec<_> = document.unsaved().into_iter().filter_map(|(path, file)| Some((path, file?))).collect();
        files.retain(|(path, _)| {
            path.extension().is_some_and(|kind| kind != "toml") && !self.state.maps().any(|other| other == path)
        });
        files.extend(self.state.0.get(map).map(|file| (map.into(), file.clone())));
        let outline = |(path, file): (PathBuf, Arc<File>)| {
            if let File::Tiled(draft) = &*file { Some((path, draft.to_text(Detail::Outline))) } else { None }
        };
        let outlines: Vec<_> = files.into_iter().filter_map(outline).collect();
        if self.map != map || self.outlines != outlines {
            (self.map, self.outlines) = (map.into(), outlines);
            self.import();
        }
        if let Some((preview, root)) = self.shown.as_mut().zip(self.state.item(&Place::root(map))) {
            let area = Arc::make_mut(&mut preview.level.areas[0]);
            for (layer, item) in
                area.layers.iter_mut().zip(preview.addresses.iter().filter_map(|address| root.at(address)))
            {
                if let (Content::Tiles(tiles), Some(cells)) = (&mut layer.content, &item.cells) {
                    Arc::make_mut(tiles).cells = cells.clone();
                    area.cells =
                        area.cells.union(if root.flag("infinite") == Some(true) { cells.extent() } else { area.cells });
                }
            }
            area.bounds = area.grid.pixel_bounds(area.cells);
        }
    }

    /// Has the next refresh read every file again, pictures too.
    pub fn forget(&mut self) {
        (self.importer, self.map) = Default::default();
    }

    fn import(&mut self) {
        let (warnings, root) = (Warnings::default(), self.state.item(&Place::root(&self.map)));
        let level = match root {
            Some(_) => Some(self.importer.read(&self.map, self.outlines.clone(), &warnings)),
            None => self.state.is_ldtk(&self.map).then(|| import::read_map(&self.map, &warnings)),
        };
        let addresses = root.map(|root| root.layers()).unwrap_or_default();
        let lists = |address: &Address| {
            [false, true].map(|solid| {
                root.and_then(|root| root.at(address)).map(|layer| listed_cells(layer, solid)).unwrap_or_default()
            })
        };
        let listed = addresses.iter().map(lists).collect();
        (self.error, self.warnings) =
            (level.as_ref().and_then(|level| level.as_ref().err()).map(|error| error.to_string()), warnings.0.take());
        self.shown = level.and_then(Result::ok).map(|level| Preview {
            file: self.map.clone(),
            level,
            area: 0,
            addresses,
            listed,
        });
    }
}
