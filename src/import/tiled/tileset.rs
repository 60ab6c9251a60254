//! Tilesets: sheets and image collections, inside a map or in a file of their own.

use std::rc::Rc;

use base64::Engine;
use glam::{DVec2, IVec2};

use super::tree::{Document, Element};
use super::{Importer, object};
use crate::edition::Edition;
use crate::import::level::{Art, TilesetSource};
use crate::import::sprite::MAX_FRAMES;
use crate::import::{Picture, Result};
use crate::map::{Fit, Grid, MAX_CELL_SIDE, Projection, Tile};
use crate::video::{Animation, MAX_TEXTURE_SIDE, Playback, Rect};

impl Importer<'_> {
    /// Reads the tileset that an element of a map or template stands for, and returns its index in the level.
    pub(super) fn tileset(&mut self, reference: Element) -> Result<u32> {
        let Some(source) = reference.text("source") else { return self.define(reference) };
        let path = match reference.resolve(self.files, source) {
            Ok(path) => path,
            Err(missing) => return self.add(reference, broken(source, missing)),
        };
        let document = Document::read(self.files, &path)?;
        let tileset = document.root("tileset")?;
        if let Some(&index) = self.level.tilesets_by_path.get(&path) {
            return self.anchor(tileset, index);
        }
        let index = self.define(tileset)?;
        self.level.tilesets_by_path.insert(path, index);
        Ok(index)
    }

    fn add(&mut self, element: Element, tileset: TilesetSource) -> Result<u32> {
        let index = self.level.add_tileset(tileset).map_err(|problem| element.error(problem))?;
        self.anchor(element, index)
    }

    fn anchor(&mut self, tileset: Element, index: u32) -> Result<u32> {
        let usual = if matches!(self.area.grid.projection, Projection::Isometric { .. }) { 0.5 } else { 0.0 };
        #[rustfmt::skip]
        let anchors = [
            ("unspecified", (usual, 1.0)),
            ("topleft", (0.0, 0.0)), ("top", (0.5, 0.0)), ("topright", (1.0, 0.0)),
            ("left", (0.0, 0.5)), ("center", (0.5, 0.5)), ("right", (1.0, 0.5)),
            ("bottomleft", (0.0, 1.0)), ("bottom", (0.5, 1.0)), ("bottomright", (1.0, 1.0)),
        ];
        self.anchors.insert(index, DVec2::from(tileset.choice("objectalignment", &anchors)?));
        Ok(index)
    }

    fn define(&mut self, element: Element) -> Result<u32> {
        let offset = element.child("tileoffset").map_or(Ok(DVec2::ZERO), |offset| offset.point("x", "y", 0.0))?;
        let mut tileset = TilesetSource {
            name: crate::import::level::portable_path(element.text("name").unwrap_or("unnamed")),
            offset: offset.as_ivec2(),
            fit: Fit {
                to_cell: element.choice("tilerendersize", &[("tile", false), ("grid", true)])?,
                keep_aspect: element.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?,
                keep_size: false,
            },
            ..TilesetSource::default()
        };
        match self.picture(element) {
            Ok(Some(sheet)) => tileset.art = self.cut(element, &sheet)?,
            Ok(None) => {}
            Err(error) => return self.add(element, broken(&tileset.name, error)),
        }
        let id_of = |tile: Element| tile.required("id", tile.integer("id", 0..=MAX_FRAMES as u32 - 1)?);
        for tile in element.children("tile").filter(|tile| tile.child("image").is_some()) {
            let id = id_of(tile)? as usize;
            tileset.art.resize(tileset.art.len().max(id + 1), Art::None);
            tileset.art[id] = self.collected(tile).unwrap_or_else(|error| Art::Broken(Rc::new(error)));
        }
        // A tileset's own properties are the defaults of its tiles.
        let defaults = self.properties.with_defaults(element, element.text("class"), "tileset")?;
        if !defaults.is_empty() {
            let bytes = crate::value::ram_bytes(&defaults) * tileset.art.len();
            self.level.admit_bytes(bytes * 8).map_err(|problem| element.error(problem))?;
            let plain = Tile { properties: defaults, ..Tile::default() };
            tileset.tiles = (0..tileset.art.len() as u32).map(|id| (id, plain.clone())).collect();
        }
        let diamond = self.diamond(element)?;
        for tile in element.children("tile") {
            let (id, count) = (id_of(tile)?, tileset.art.len());
            let height = tileset.size_of(id).y;
            let described = tileset.tiles.entry(id).or_default();
            self.describe(tile, described, count)?;
            for shape in shapes_of(tile) {
                described.shapes.push(object::collision_shape(self.properties, shape, diamond, height)?);
            }
        }
        tileset.tiles.retain(|_, tile| *tile != Tile::default());
        self.add(element, tileset)
    }

    /// The cell on which an isometric tileset's collision shapes are drawn.
    fn diamond(&self, tileset: Element) -> Result<Option<Grid>> {
        let is_isometric = |grid: &Element| grid.text("orientation") == Some("isometric");
        let Some(grid) = tileset.child("grid").filter(is_isometric) else { return Ok(None) };
        let has_shapes = tileset.children("tile").flat_map(shapes_of).next().is_some();
        let instead = "an isometric tileset's collision shapes are not projected";
        if !has_shapes || !self.files.follows(Edition::projects_tile_shapes, tileset.file(), instead) {
            return Ok(None);
        }
        let side = |name| grid.required(name, grid.integer(name, 1..=MAX_CELL_SIDE)?);
        let cell = IVec2::new(side("width")?, side("height")?);
        Ok(Some(Grid { projection: Projection::Isometric { rows: 1 }, cell, rounds_as_tiled: false }))
    }

    /// The picture of a tileset, tile or image layer, if it has one.
    pub(super) fn picture(&mut self, owner: Element) -> Result<Option<Rc<Picture>>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let key = image.color("trans")?.or(owner.color("transparentcolor")?).map(|(rgb, _)| rgb);
        if let Some(source) = image.text("source").filter(|source| !source.is_empty()) {
            return self.level.picture(self.files, &image.resolve(self.files, source)?, key).map(Some);
        }
        let Some(embedded) = image.child("data") else { return Ok(None) };
        let digits: String = embedded.content().split_whitespace().collect();
        let bytes = base64::prelude::BASE64_STANDARD.decode(digits).map_err(|error| embedded.error(error))?;
        let picture = Picture::from_png(&bytes).and_then(|picture| self.level.adopt(picture, key));
        picture.map(Some).map_err(|problem| embedded.error(problem))
    }

    fn cut(&self, tileset: Element, sheet: &Rc<Picture>) -> Result<Vec<Art>> {
        let side = |name| tileset.required(name, tileset.integer(name, 1..=MAX_TEXTURE_SIDE)?);
        let gap = |name| tileset.integer(name, 0..=MAX_TEXTURE_SIDE).map(Option::unwrap_or_default);
        let (cells, columns) = sheet.cells((side("tilewidth")?, side("tileheight")?), gap("margin")?, gap("spacing")?);
        if cells.len() > MAX_FRAMES {
            return Err(
                tileset.error(format_args!("the tileset has {} tiles, and the limit is {MAX_FRAMES}", cells.len()))
            );
        }
        if let Some(stated) =
            tileset.integer("columns", 0..=u32::MAX)?.filter(|&stated| stated != 0 && stated != columns)
        {
            let message = format!(
                "its picture now has {columns} columns, not {stated}, so tiles have moved. Open the map in Tiled to adjust them"
            );
            self.files.warn(tileset.place(), message);
        }
        Ok(cells.map(|cell| Art::Part(sheet.clone(), cell)).collect())
    }

    /// A tile of an image collection, which may be a part of its picture.
    fn collected(&mut self, tile: Element) -> Result<Art> {
        let Some(picture) = self.picture(tile)? else { return Ok(Art::None) };
        let number = |name, default| Ok(tile.integer(name, 0..=MAX_TEXTURE_SIDE as i32)?.unwrap_or(default));
        let IVec2 { x: width, y: height } = picture.bounds().size();
        let part = Rect::new(number("x", 0)?, number("y", 0)?, number("width", width)?, number("height", height)?);
        Ok(Art::Part(picture.clone(), part.intersection(picture.bounds())))
    }

    fn describe(&self, element: Element, tile: &mut Tile, tile_count: usize) -> Result<()> {
        element.class().into_iter().for_each(|class| tile.class = class.into());
        tile.properties.extend(self.properties.with_defaults(element, element.class(), "tile")?);
        let step = |frame: Element| {
            let shown = frame.required("tileid", frame.integer("tileid", 0..=u32::MAX)?)?;
            Ok((shown, Animation::milliseconds(frame.integer("duration", 0..=u32::MAX)?.unwrap_or(0))))
        };
        let steps = element.children("animation").flat_map(|animation| animation.children("frame")).map(step);
        let animation = Animation::new(steps.collect::<Result<_>>()?, Playback::Loop);
        if animation.fits(tile_count) {
            tile.animation = Some(animation);
        } else if !animation.steps().is_empty() {
            self.files
                .warn(element.place(), "this tile's animation shows a tile that the tileset lacks, so it stands still");
        }
        Ok(())
    }
}

fn shapes_of(tile: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    tile.children("objectgroup").flat_map(|group| group.children("object"))
}

/// Stands for a tileset that cannot be read. Maps often keep naming one that they no longer use.
fn broken(name: &str, error: crate::error::LoadError) -> TilesetSource {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().into();
    TilesetSource { name, art: vec![Art::Broken(Rc::new(error))], is_unreadable: true, ..TilesetSource::default() }
}
