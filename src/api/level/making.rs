//! `level.make`: an area with no map behind it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::api::arguments::Within;
use crate::api::{Lua, assets, data};
use crate::error::{Error, Result};
use crate::game::{Library, areas};
use crate::lua::{Options, Reply, Value};
use crate::map::{
    Area, Axis, Content, Grid, Layer, MAX_CELL_COORDINATE, MAX_CELL_SIDE, Projection, RenderOrder, Tile, Tiles, Tileset,
};
use crate::value::{self, Properties, flag};
use crate::video::Rect;

const MOST_LAYERS: usize = 256;
const WORK_TO_MAKE: usize = 400;

type Count = Within<1, { MAX_CELL_COORDINATE as i64 }>;
type Side = Within<1, { MAX_CELL_SIDE as i64 }>;

pub fn make(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let name: &str = stack.arg(1)?;
    let size = IVec2::new(stack.arg::<Count>(2)?.0 as i32, stack.arg::<Count>(3)?.0 as i32);
    stack.charge(WORK_TO_MAKE);
    let library = &machine.state.library;
    let (tileset, grid, [layers, tiles, properties]) = stack.options(4, |options| {
        let image = options.get("tileset")?.map(|image| assets::image(library, image)).transpose()?;
        let tileset =
            image.map(|(_, image)| Tileset { name: format!("/{name}"), image: image.clone(), ..Tileset::default() });
        let grid = grid(options, library, tileset.as_ref(), size.y)?;
        let mut table = |name| options.get(name).map(|table| table.map_or(Value::Nil, Value::Table));
        Ok((tileset, grid, [table("layers")?, table("tiles")?, table("properties")?]))
    })?;
    let tilesets = if tileset.is_some() { Vec::new() } else { library.stage()?.area().tilesets.clone() };
    stack.charge(tileset.as_ref().map_or(0, |tileset| tileset.image.frames.len()));

    let mut entries = |option: &str, table| match data::from_lua(lua, table) {
        Ok(Some(value::Value::Table(entries))) => Ok(entries),
        Ok(_) => Ok(Vec::new()),
        Err(error) => Err(error.reworded(|why| format!("in the option \"{option}\": {why}"))),
    };
    let layers = layers_of(entries("layers", layers)?, grid)?;
    let tiles = entries("tiles", tiles)?;
    let properties = named(entries("properties", properties)?);
    let tileset = match tileset {
        Some(tileset) => Some(Tileset { tiles: tiles_of(tiles, tileset.image.frames.len())?, ..tileset }),
        None if tiles.is_empty() => None,
        None => return Err("the option \"tiles\" goes with a \"tileset\"".into()),
    };
    let cells = Rect::new(0, 0, size.x, size.y);
    let area = Area {
        name: name.into(),
        class: String::new(),
        grid,
        cells,
        bounds: grid.pixel_bounds(cells),
        world_position: IVec2::ZERO,
        background: None,
        parallax_origin: DVec2::ZERO,
        tilesets,
        tile_reach: Rect::default(),
        layers,
        properties,
        model: None,
    };
    areas::make(lua, area, tileset)?;
    Ok(Reply::NOTHING)
}

/// What is not given is as the tileset or else the present area has it.
fn grid(options: &mut Options, library: &Library, tileset: Option<&Tileset>, rows: i32) -> Result<Grid> {
    let usual = match (tileset, &library.stage) {
        (Some(tileset), _) => Grid::orthogonal(tileset.image.frames[0].size()),
        (None, Some(stage)) => stage.area().grid,
        (None, None) => {
            return Err(
                "give a \"tileset\", which is an image with a frame for each tile, or load a level first".into()
            );
        }
    };
    let mut side = |name, usual: i32| {
        options.get::<Side>(name).map(|side| side.map_or(usual.clamp(1, MAX_CELL_SIDE), |side| side.0 as i32))
    };
    let cell = IVec2::new(side("cell_w", usual.cell.x)?, side("cell_h", usual.cell.y)?);
    let projections = [
        ("orthogonal", Projection::Orthogonal(RenderOrder::default())),
        ("isometric", Projection::Isometric { rows }),
        ("staggered", Projection::Staggered { axis: Axis::Y, even: false }),
        ("hexagonal", Projection::Hexagonal { axis: Axis::Y, even: false, side: cell.y / 2 }),
    ];
    let projection = match options.choice("projection", &projections)?.unwrap_or(usual.projection) {
        Projection::Isometric { .. } => Projection::Isometric { rows },
        projection => projection,
    };
    Ok(Grid { projection, cell, ..usual })
}

type Entries = Vec<(value::Value, value::Value)>;

fn named(entries: Entries) -> Properties {
    entries.into_iter().filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value))).collect()
}

fn layers_of(entries: Entries, grid: Grid) -> Result<Vec<Layer>> {
    let wrong = || {
        Error::from(format!(
            "the layers are up to {MOST_LAYERS} names, or tables such as {{ name = \"walls\", solid = true }}"
        ))
    };
    let layer = |name: &str, properties: Properties| Layer {
        front: flag(&properties, "front") == Some(true),
        properties,
        ..Layer::new(name, Content::Tiles(Arc::new(Tiles::new(grid))))
    };
    let read = |(_, entry): (value::Value, value::Value)| match entry {
        value::Value::Table(fields) => {
            let mut properties = named(fields);
            let name = properties.remove("name").ok_or_else(wrong)?;
            Ok(layer(name.as_str().ok_or_else(wrong)?, properties))
        }
        name => Ok(layer(name.as_str().ok_or_else(wrong)?, Properties::new())),
    };
    match entries.len() {
        0 => Ok(vec![layer("tiles", Properties::new())]),
        1..=MOST_LAYERS => entries.into_iter().map(read).collect(),
        _ => Err(wrong()),
    }
}

fn tiles_of(entries: Entries, count: usize) -> Result<BTreeMap<u32, Tile>> {
    let read = |entry| match entry {
        (value::Value::Integer(number), value::Value::Table(fields)) if (1..=count as i64).contains(&number) => {
            Ok((number as u32 - 1, Tile { properties: named(fields), ..Tile::default() }))
        }
        _ => {
            Err(format!("the tiles are properties by a number from 1 to {count}, as in {{ [2] = {{ solid = true }} }}")
                .into())
        }
    };
    entries.into_iter().map(read).collect()
}
