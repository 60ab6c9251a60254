//! Layers and groups.

use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::Importer;
use super::data::{self, Encoding};
use super::tree::Element;
use crate::import::level::{Art, solid_flag};
use crate::import::{Picture, Result};
use crate::map::{Cell, CellFlags, Content, Layer, MAX_CELL_COORDINATE, Projection, Tiles};
use crate::value::Value;
use crate::video::{Blend, Rect};

/// A smaller picture that repeats is laid side by side up to this size, so that a screen takes few sprites.
const SMALLEST_REPEAT: u32 = 64;

/// The properties of a layer that list cells which are solid, or are not, whatever their tiles are.
pub const SOLIDITY_LISTS: [(&str, bool); 2] = [("open_cells", false), ("solid_cells", true)];

pub fn parse_cell_list(list: &str) -> Option<Vec<IVec2>> {
    let coordinate =
        |text: &str| text.parse().ok().filter(|number: &i32| number.unsigned_abs() < MAX_CELL_COORDINATE as u32);
    list.split_whitespace()
        .map(|pair| pair.split_once(',').and_then(|(x, y)| Some(IVec2::new(coordinate(x)?, coordinate(y)?))))
        .collect()
}

/// What the layers at the top of a map inherit: nothing.
pub fn outermost() -> Layer {
    Layer::new("", Content::Objects(Arc::default()))
}

impl Importer<'_> {
    /// Adds the layers in `parent`, each combined with the `group` that it is in.
    pub(super) fn layers(&mut self, parent: Element, group: &Layer) -> Result<()> {
        let sizes = parent.children("layer").filter_map(|layer| layer.size(Some(self.area.cells.size())).ok());
        let stated = sizes.filter(|_| !self.infinite).map(|size| size.as_u64vec2().element_product());
        self.level.foresee(stated).map_err(|problem| parent.error(problem))?;
        for element in parent.all_children() {
            let is_layer = matches!(element.tag(), "layer" | "objectgroup" | "imagelayer" | "group");
            if !is_layer {
                if element.text("name").is_some() && element.tag() != "tileset" {
                    self.files.warn(
                        element.place(),
                        format_args!("a \"{}\" is not a known kind of layer, and is left out", element.tag()),
                    );
                }
                continue;
            }
            self.level.admit(1, 0).map_err(|problem| element.error(problem))?;
            let mut layer = self.inherit(element, group)?;
            self.level.admit_bytes(layer.ram_bytes()).map_err(|problem| element.error(problem))?;
            match element.tag() {
                "layer" => layer.content = Content::Tiles(Arc::new(self.tiles(element, &layer)?)),
                "objectgroup" => layer.content = Content::Objects(Arc::new(self.objects(element)?)),
                "imagelayer" => self.image(element, &mut layer)?,
                _ => {
                    layer.groups.push(layer.name.clone());
                    self.layers(element, &layer)?;
                    continue;
                }
            }
            self.area.layers.push(layer);
        }
        Ok(())
    }

    fn inherit(&mut self, element: Element, group: &Layer) -> Result<Layer> {
        let mut layer = group.clone();
        layer.name = element.text("name").unwrap_or_default().into();
        layer.class = element.text("class").unwrap_or_default().into();
        layer.visible &= element.flag("visible")?.unwrap_or(true);
        layer.offset += element.point("offsetx", "offsety", 0.0)?;
        layer.parallax *= element.point("parallaxx", "parallaxy", 1.0)?;
        layer.repeat = [element.flag("repeatx")?.unwrap_or(false), element.flag("repeaty")?.unwrap_or(false)];
        layer.properties.extend(self.properties.with_defaults(element, element.text("class"), "layer")?);
        if self.level.is_listed_solid(&layer.name) == Some(true) {
            layer.properties.insert("solid".into(), Value::Bool(true));
        }

        let (tint, tint_alpha) = element.color("tintcolor")?.unwrap_or((0xff_ffff, 1.0));
        let (inner, outer) = (tint.to_be_bytes(), layer.style.tint.to_be_bytes());
        layer.style.tint =
            u32::from_be_bytes([0, 1, 2, 3].map(|at| (u16::from(inner[at]) * u16::from(outer[at]) / 255) as u8));
        layer.style.alpha *= element.number("opacity")?.unwrap_or(1.0) * tint_alpha;
        if let Some(mode) = element.text("mode").filter(|&mode| mode != "normal") {
            match Blend::NAMES.iter().find(|(name, _)| *name == mode) {
                Some(&(_, blend)) => layer.style.blend = blend,
                None => self.files.warn(
                    element.place(),
                    format_args!("the console has no blend mode \"{mode}\", so the layer is drawn normally"),
                ),
            }
        }
        Ok(layer)
    }

    fn image(&mut self, element: Element, layer: &mut Layer) -> Result<()> {
        // Before Tiled 0.15 these held the offset.
        if element.text("offsetx").is_none() {
            layer.offset += element.point("x", "y", 0.0)?;
        }
        let mut picture = self.picture(element)?.unwrap_or_else(|| Rc::new(Picture::clear(0, 0)));
        let widened =
            |side: u32, repeats: bool| if repeats && side > 0 { SMALLEST_REPEAT.next_multiple_of(side) } else { side };
        let (width, height) = (widened(picture.width, layer.repeat[0]), widened(picture.height, layer.repeat[1]));
        if (width, height) != (picture.width, picture.height) {
            let source =
                |index: u32| (index / width % picture.height * picture.width + index % width % picture.width) as usize;
            picture = Rc::new(Picture {
                width,
                height,
                pixels: (0..width * height).map(|index| picture.pixels[source(index)]).collect(),
            });
        }
        let content = self.level.image(&layer.name, picture.clone(), picture.bounds(), DVec2::ONE);
        layer.content = content.map_err(|problem| element.error(problem))?;
        Ok(())
    }

    fn tiles(&mut self, element: Element, layer: &Layer) -> Result<Tiles> {
        let mut tiles = Tiles::new(self.area.grid);
        let Some(data) = element.child("data") else {
            self.files.warn(element.place(), "this tile layer has no data, and is empty");
            return Ok(tiles);
        };
        let (encoding, mut known) = (Encoding::of(element, data)?, FxHashMap::default());
        let corner = |block: Element| {
            let limit = MAX_CELL_COORDINATE / 2;
            let coordinate = |name| block.integer(name, -limit..=limit).map(Option::unwrap_or_default);
            Ok(IVec2::new(coordinate("x")?, coordinate("y")?))
        };
        let mut blocks: Vec<_> = data
            .children("chunk")
            .map(|chunk| Ok((chunk, corner(chunk)?, chunk.size(None)?)))
            .collect::<Result<_>>()?;
        if blocks.is_empty() && !(self.infinite && data.content().trim().is_empty()) {
            blocks.push((data, corner(element)?, element.size(Some(self.area.cells.size()))?));
        }
        for (block, corner, size) in blocks {
            let cells = Rect::new(corner.x, corner.y, size.x, size.y);
            if cells.right.max(cells.bottom) > MAX_CELL_COORDINATE {
                return Err(block.error(format_args!("cells must lie within {MAX_CELL_COORDINATE} of the origin")));
            }
            self.level.admit(0, cells.area()).map_err(|problem| block.error(problem))?;
            if self.infinite {
                self.area.cells = self.area.cells.union(cells);
            }
            let mut positions = cells.points();
            data::for_each_gid(block, encoding, cells.area(), |gid| {
                let at = positions.next().expect("there is a place for each");
                if gid == 0 {
                    return Ok(());
                }
                let cell = match known.get(&gid) {
                    Some(&cell) => cell,
                    None => {
                        let cell = self.placed(gid, element, layer, at)?;
                        // Without the limit, a crafted layer could fill this with 2^32 ids.
                        known.extend((known.len() < 1 << 20).then_some((gid, cell)));
                        cell
                    }
                };
                let before = tiles.cells.ram_bytes();
                tiles.cells.set(at, cell);
                self.level.admit_bytes(tiles.cells.ram_bytes() - before).map_err(|problem| block.error(problem))
            })?;
        }
        for (name, is_solid) in SOLIDITY_LISTS {
            let list = layer.properties.get(name).and_then(Value::as_str).unwrap_or_default();
            let wrong = || element.error(format_args!("the property \"{name}\" lists cells, as in \"3,4 5,4\""));
            for at in parse_cell_list(list).ok_or_else(wrong)? {
                let (mut cell, before) = (tiles.cells.get(at), tiles.cells.ram_bytes());
                cell.flags.set(CellFlags::SOLID, is_solid);
                tiles.cells.set(at, cell);
                self.level.admit_bytes(tiles.cells.ram_bytes() - before).map_err(|problem| element.error(problem))?;
            }
        }
        Ok(tiles)
    }

    fn placed(&self, gid: u32, element: Element, layer: &Layer, at: IVec2) -> Result<Cell> {
        let mut cell = data::cell(gid, matches!(self.area.grid.projection, Projection::Hexagonal { .. }));
        let Some((tileset, id)) = self.locate(cell.tile)? else {
            let (name, tile) = (&layer.name, cell.tile);
            let message = format_args!(
                "in the layer \"{name}\", no tileset has tile {tile}, first at {}, {}. Those cells are empty",
                at.x, at.y
            );
            self.files.warn_lazily(|| element.place(), message);
            return Ok(Cell::default());
        };
        cell.flags |= solid_flag(layer.makes_solid(self.level.tilesets[tileset as usize].tiles.get(&id)));
        Ok(cell)
    }

    /// The index in the level of a tile's tileset, and its id there. A tile whose art is unreadable is an error.
    pub(super) fn locate(&self, tile: u32) -> Result<Option<(u32, u32)>> {
        let Some(&(first, index)) = self.area.tilesets.iter().rfind(|&&(first, _)| first <= tile) else {
            return Ok(None);
        };
        let tileset = &self.level.tilesets[index as usize];
        match tileset.art.get(if tileset.is_unreadable { 0 } else { (tile - first) as usize }) {
            Some(Art::Part(..)) => Ok(Some((index, tile - first))),
            Some(Art::Broken(error)) => Err(error.as_ref().clone()),
            _ => Ok(None),
        }
    }
}
