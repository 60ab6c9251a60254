//! `level`: reading and writing cells, and finding them from pixels.

use glam::{DVec2, IVec2};

use super::find_layer;
use crate::api::Lua;
use crate::api::arguments::{Finite, Within};
use crate::error::Result;
use crate::game::Script;
use crate::lua::{Reply, Stack};
use crate::map::{Area, Cell, CellFlags, Grid, Layer, MAX_CELL_COORDINATE};
use crate::video::Rect;

const WORK_TO_SET: usize = 16;

fn tile_layer(lua: &Stack, area: &Area, name: &str) -> Result<usize> {
    find_layer(lua, area, "tile layer", name, |layer| layer.tiles().is_some())
}

fn read(lua: &mut Lua) -> Result<(Cell, u32)> {
    let (lua, machine) = lua.split();
    let area = machine.state.library.stage()?.area();
    let at = lua.point(2)?;
    let tiles = area.layers[tile_layer(lua, area, lua.arg(1)?)?].tiles().expect("it is a tile layer");
    Ok((tiles.cells.get(at), tiles.values.get(at).tile))
}

pub fn tile(lua: &mut Lua) -> Result<Reply> {
    let (cell, _) = read(lua)?;
    lua.reply(cell.tile)
}

pub fn cell(lua: &mut Lua) -> Result<Reply> {
    let (cell, value) = read(lua)?;
    let table = lua.new_table();
    lua.set(table, "tile", cell.tile);
    lua.set(table, "value", value);
    let flags = [CellFlags::FLIP_X, CellFlags::FLIP_Y, CellFlags::TRANSPOSE, CellFlags::SOLID];
    for (name, flag) in ["flip_x", "flip_y", "transpose", "solid"].into_iter().zip(flags) {
        lua.set(table, name, cell.flags.contains(flag));
    }
    lua.reply(table)
}

pub fn set_cell(lua: &mut Lua) -> Result<Reply> {
    type Number = Within<0, { u32::MAX as i64 }>;
    let (stack, machine) = lua.split();
    let stage = machine.state.library.stage_mut()?;
    let at = stack.point(2)?;
    let tile = stack.arg::<Number>(4)?.0 as u32;
    let area = stage.area();
    let layer = tile_layer(stack, area, stack.arg(1)?)?;
    if !Rect::default().grown(MAX_CELL_COORDINATE).contains(at) {
        return Err(format!("cells lie within {MAX_CELL_COORDINATE} of the origin").into());
    }
    let has_art = |(tileset, within): (&crate::map::Tileset, u32)| tileset.image.frames[within as usize].size().x > 0;
    if tile != 0 && !stage.level.locate(area, tile).is_some_and(has_art) {
        return Err(format!("the area has no tile {tile}, or the builder had to leave it out to fit video RAM").into());
    }
    let usually_solid = tile != 0 && area.layers[layer].makes_solid(stage.level.tile(area, tile));
    let (flags, value) = stack.options(5, |options| {
        let mut flags = CellFlags::from(options.orientation()?);
        flags.set(CellFlags::SOLID, options.get("solid")?.unwrap_or(usually_solid));
        Ok((flags, options.get::<Number>("value")?))
    })?;
    let cell = Cell { tile, flags };
    let value = value.map(|Within(value)| Cell { tile: value as u32, flags: CellFlags::empty() });

    let tiles = area.layers[layer].tiles().expect("it is a tile layer");
    let to_widen =
        tiles.cells.cells_to_widen_for(cell) + value.map_or(0, |value| tiles.values.cells_to_widen_for(value));
    stack.fuel().spend(WORK_TO_SET + tiles.loose.len() + to_widen, 1)?;
    stage.edit_cell(layer, at, stack.fuel(), |tiles| {
        tiles.cells.set(at, cell);
        if let Some(value) = value {
            tiles.values.set(at, value);
        }
        let cell_box = tiles.grid.cell_box(at);
        tiles.loose.retain(|loose| !cell_box.contains(loose.at + cell_box.size() / 2));
    });
    lua.reserve_ram()?;
    Ok(Reply::NOTHING)
}

fn position(lua: &Stack) -> Result<DVec2> {
    Ok(DVec2::new(lua.arg::<Finite>(1)?.0, lua.arg::<Finite>(2)?.0))
}

pub fn solid(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let point = position(lua)?;
    let is_solid = |layer: &Layer| {
        layer.tiles().is_some_and(|tiles| {
            tiles.cells.get(tiles.grid.cell_at(point - layer.offset)).flags.contains(CellFlags::SOLID)
        })
    };
    let layers = &machine.state.library.stage()?.area().layers;
    lua.fuel().spend(layers.len(), 4)?;
    lua.reply(layers.iter().any(is_solid))
}

/// The grid and offset of the layer in argument 3, or else the area's own.
fn grid(lua: &mut Lua) -> Result<(Grid, DVec2)> {
    let (lua, machine) = lua.split();
    let area = machine.state.library.stage()?.area();
    let Some(name) = lua.arg(3)? else { return Ok((area.grid, DVec2::ZERO)) };
    let layer = &area.layers[tile_layer(lua, area, name)?];
    Ok((layer.tiles().expect("it is a tile layer").grid, layer.offset))
}

pub fn to_cell(lua: &mut Lua) -> Result<Reply> {
    let (grid, offset) = grid(lua)?;
    lua.reply_all(grid.cell_at(position(lua)? - offset).to_array())
}

pub fn to_pixel(lua: &mut Lua) -> Result<Reply> {
    let ((grid, offset), limit) = (grid(lua)?, IVec2::splat(MAX_CELL_COORDINATE));
    lua.reply_all((grid.cell_center(lua.point(1)?.clamp(-limit, limit)) + offset).to_array())
}
