//! Tiled's maps, tilesets and templates, in XML and JSON.
//!
//! Reading has two steps. `xml` and `json` each give the same [`tree`] of elements, which keeps the source text and
//! where in it each element lies, understood or not. From that, `draft` makes a tree that the editor can change and
//! write back. The rest of this module reads it into an area.

mod data;
#[cfg(feature = "editor")]
pub mod draft;
mod json;
mod layer;
mod object;
mod project;
mod properties;
mod surroundings;
mod text;
mod tileset;
mod tree;
mod world;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, IVec2};

use self::project::Project;
pub use self::surroundings::Surroundings;
use self::tree::{Document, Element};
use super::Result;
use super::files::Files;
use super::level::{LevelBuilder, MAX_LAYER_CELLS, interpret_properties};
use crate::edition::Edition;
use crate::map::{Area, Axis, Grid, MAX_CELL_COORDINATE, MAX_CELL_SIDE, Projection, RenderOrder};
use crate::video::Rect;

/// What is known while one map is read.
struct Importer<'a> {
    files: &'a Files<'a>,
    properties: properties::Reader<'a>,
    level: &'a mut LevelBuilder,
    area: Area,
    infinite: bool,
    /// For each tileset of the level that this map uses, where on a tile object its position is, from 0 to 1.
    anchors: HashMap<u32, DVec2>,
    templates: HashMap<PathBuf, Rc<Document>>,
}

/// Adds a map to `level` as the area `name`.
pub fn read(files: &Files, path: &Path, name: &str, level: &mut LevelBuilder) -> Result<()> {
    let document = Document::read(files, path)?;
    let map = document.root("map")?;
    let (grid, infinite) = (grid(files, map)?, map.flag("infinite")?.unwrap_or(false));
    let [columns, rows] = map.size(infinite.then_some(IVec2::ZERO))?.to_array();
    let project: Rc<Project> = level.surroundings.project(files, path)?;
    let properties = properties::Reader { files, project: &project };
    let area = Area {
        name: name.into(),
        class: map.text("class").unwrap_or_default().into(),
        grid,
        cells: if infinite { Rect::default() } else { Rect::new(0, 0, columns, rows) },
        bounds: Rect::default(),
        world_position: level.surroundings.world_position(files, path)?,
        background: map.color("backgroundcolor")?.map(|(rgb, _)| rgb),
        parallax_origin: map.point("parallaxoriginx", "parallaxoriginy", 0.0)?,
        tilesets: Vec::new(),
        tile_reach: Rect::default(),
        model: None,
        layers: Vec::new(),
        properties: properties.with_defaults(map, map.text("class"), "map")?,
    };
    if area.cells.area() > MAX_LAYER_CELLS {
        return Err(map.error(format_args!(
            "the map has {} cells, and the limit is {MAX_LAYER_CELLS}. Split it",
            area.cells.area()
        )));
    }
    let mut importer =
        Importer { files, properties, level, area, infinite, anchors: HashMap::new(), templates: HashMap::new() };
    for tileset in map.children("tileset") {
        let first = tileset.integer("firstgid", 1..=data::TILE_MASK)?.unwrap_or(1);
        let index = importer.tileset(tileset)?;
        importer.area.tilesets.push((first, index));
    }
    importer.area.tilesets.sort_by_key(|&(first, _)| first);
    importer.layers(map, &layer::outermost())?;

    let mut area = importer.area;
    if area.cells.is_empty() {
        area.cells = Rect::new(0, 0, columns.max(1), rows.max(1));
    }
    area.bounds = grid.pixel_bounds(area.cells);
    interpret_properties(&mut area.layers).map_err(|problem| map.error(problem))?;
    level.areas.push(area);
    Ok(())
}

fn grid(files: &Files, map: Element) -> Result<Grid> {
    let side = |name| map.required(name, map.integer(name, 1..=MAX_CELL_SIDE)?);
    let axis = map.choice("staggeraxis", &[("y", Axis::Y), ("x", Axis::X)])?;
    let even = map.choice("staggerindex", &[("odd", false), ("even", true)])?;
    let order = |leftwards, upwards| RenderOrder { leftwards, upwards };
    let orders = [
        ("right-down", order(false, false)),
        ("right-up", order(false, true)),
        ("left-down", order(true, false)),
        ("left-up", order(true, true)),
    ];
    let projections = [
        ("orthogonal", Projection::Orthogonal(map.choice("renderorder", &orders)?)),
        ("isometric", Projection::Isometric { rows: map.integer("height", 0..=MAX_CELL_COORDINATE)?.unwrap_or(0) }),
        ("staggered", Projection::Staggered { axis, even }),
        (
            "hexagonal",
            Projection::Hexagonal { axis, even, side: map.integer("hexsidelength", 0..=MAX_CELL_SIDE)?.unwrap_or(0) },
        ),
    ];
    let projection = map.choice("orientation", &projections)?;
    let cell = IVec2::new(side("tilewidth")?, side("tileheight")?);
    let plain = Grid { projection, cell, rounds_as_tiled: false };

    // Tiled changed its hexagons in 1.10.1, and a map looks as it did in the version that saved it.
    let version = map.text("tiledversion").unwrap_or_default().split('.').map(|number| number.parse().unwrap_or(0_u32));
    let is_older = matches!(projection, Projection::Hexagonal { .. }) && version.lt([1, 10, 1]);
    let instead = "cells of an odd size lie up to a pixel from where Tiled shows them";
    let rounds_as_tiled =
        !is_older && plain.needs_rounding() && files.follows(Edition::rounds_cells_as_tiled, map.file(), instead);
    Ok(Grid { rounds_as_tiled, ..plain })
}
