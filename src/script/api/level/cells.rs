//! `level`: reading and writing cells, and finding them from pixels.

use glam::{DVec2, IVec2};

use super::{account, find_layer, stage, stage_mut};
use crate::map::{Area, Cell, CellFlags, Grid, Layer, MAX_CELL_COORDINATE};
use crate::script::api::arguments::{Finite, Within};
use crate::script::lua::{Lua, Reply, Result, Stack};
use crate::video::Rect;

fn tile_layer(area: &Area, name: &str) -> Result<usize> {
    find_layer(area, "tile layer", name, |layer| layer.tiles().is_some())
}

fn read(lua: &mut Lua) -> Result<(Cell, u32)> {
    let (lua, machine) = lua.split();
    let (area, at) = (stage(machine)?.area(), lua.point(2)?);
    let tiles = area.layers[tile_layer(area, lua.arg(1)?)?].tiles().expect("it is a tile layer");
    Ok((tiles.cells.get(at), tiles.values.get(at).tile))
}

pub fn tile(lua: &mut Lua) -> Result<Reply> {
    let (cell, _) = read(lua)?;
    lua.reply(cell.tile)
}

pub fn cell(lua: &mut Lua) -> Result<Reply> {
    let ((cell, value), table) = (read(lua)?, lua.new_table());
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
    let (lua, machine) = lua.split();
    let (stage, at, tile) = (stage_mut(machine)?, lua.point(2)?, lua.arg::<Number>(4)?.0 as u32);
    let (area, layer) = (stage.area(), tile_layer(stage.area(), lua.arg(1)?)?);
    if !Rect::default().grown(MAX_CELL_COORDINATE).contains(at) {
        return Err(format!("cells lie within {MAX_CELL_COORDINATE} of the origin").into());
    }
    let has_art = |(tileset, within): (&crate::map::Tileset, u32)| tileset.image.frames[within as usize].size().x > 0;
    if tile != 0 && !stage.level.locate(area, tile).is_some_and(has_art) {
        return Err(format!("the area has no tile {tile}, or the builder had to leave it out to fit video RAM").into());
    }
    let usually_solid = tile != 0 && area.layers[layer].makes_solid(stage.level.tile(area, tile));
    let (flags, value) = lua.options(5, |options| {
        let mut flags = CellFlags::from(options.orientation()?);
        flags.set(CellFlags::SOLID, options.get("solid")?.unwrap_or(usually_solid));
        Ok((flags, options.get::<Number>("value")?))
    })?;
    let work = stage.edit_tiles(layer, |tiles| {
        let (cell_box, bits) = (tiles.grid.cell_box(at), tiles.cells.bits_per_cell());
        tiles.cells.set(at, Cell { tile, flags });
        if let Some(Within(value)) = value {
            tiles.values.set(at, Cell { tile: value as u32, flags: CellFlags::empty() });
        }
        tiles.loose.retain(|loose| !cell_box.contains(loose.at + cell_box.size() / 2));
        tiles.loose.len() + if tiles.cells.bits_per_cell() == bits { 16 } else { tiles.cells.ram_bytes() }
    });
    lua.charge(work);
    account(lua, machine).map(|()| Reply::NOTHING)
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
    lua.reply(stage(machine)?.area().layers.iter().any(is_solid))
}

/// The grid and offset of the layer in argument 3, or else the area's own.
fn grid(lua: &mut Lua) -> Result<(Grid, DVec2)> {
    let (lua, machine) = lua.split();
    let area = stage(machine)?.area();
    let Some(name) = lua.arg(3)? else { return Ok((area.grid, DVec2::ZERO)) };
    let layer = &area.layers[tile_layer(area, name)?];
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
