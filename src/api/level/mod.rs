//! `level`: loading levels, and drawing their layers.

mod cells;
mod describe;
mod making;
mod paths;

use self::cells::{cell, set_cell, solid, tile, to_cell, to_pixel};
pub use self::describe::describe_points;
use self::describe::{area, areas, layers, name, object, objects, tile_info};
use self::making::make;
use self::paths::path;
use super::arguments::Finite;
use super::gfx::drawn;
use crate::api::{Lua, Native};
use crate::error::{Error, Result};
use crate::game::Script;
use crate::game::areas::{Destination, go_to};
use crate::game::{Machine, camera};
use crate::lua::{Reply, Stack};
use crate::map::{Area, Content, Layer};

pub const NATIVES: &[Native] = natives!("level.":
    load, enter, make, name, area, areas, layers, set_layer, objects, object, tile_info,
    tile, cell, set_cell, solid, to_cell, to_pixel, path,
    draw, draw_back, draw_front,
);

/// To copy a layer's settings, with its name and properties.
const WORK_TO_SET_LAYER: usize = 64;

/// Pays for comparing a name with each layer's. A path is dearer, since each layer's has to be put together.
fn pay_for_search(lua: &Stack, area: &Area, name: &str) -> Result<()> {
    lua.fuel().spend(area.layers.len(), if name.contains('/') { 16 } else { 1 })
}

/// The first layer with a name or path among those that `fits`.
fn find_layer(lua: &Stack, area: &Area, what: &str, name: &str, fits: impl Fn(&Layer) -> bool) -> Result<usize> {
    pay_for_search(lua, area, name)?;
    let found = area.layers.iter().position(|layer| layer.is_named(name) && fits(layer));
    found.ok_or_else(|| Error::unknown(what, name, area.layers.iter().filter(|layer| fits(layer)).map(Layer::path)))
}

fn load(lua: &mut Lua) -> Result<Reply> {
    go_to(lua, Destination { level: Some(lua.arg(1)?), area: lua.arg(2)? })?;
    Ok(Reply::NOTHING)
}

fn enter(lua: &mut Lua) -> Result<Reply> {
    go_to(lua, Destination { level: None, area: Some(lua.arg(1)?) })?;
    Ok(Reply::NOTHING)
}

/// Whether a name means this layer, or a group that it is in.
fn is_meant(layer: &Layer, name: &str) -> bool {
    let is_in_path = || layer.path().strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    let is_in_group = || layer.groups.iter().any(|group| group == name) || is_in_path();
    layer.is_named(name) || (!layer.groups.is_empty() && is_in_group())
}

/// Fails unless a name means some layer, and pays for asking [`is_meant`] of each.
fn check_meant(lua: &Stack, area: &Area, name: &str) -> Result<()> {
    lua.fuel().spend(area.layers.len(), 32)?;
    if !area.layers.iter().any(|layer| is_meant(layer, name)) {
        find_layer(lua, area, "layer", name, |_| true)?;
    }
    Ok(())
}

fn set_layer(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let name = lua.arg(1)?;
    let stage = machine.state.library.stage_mut()?;
    check_meant(lua, stage.area(), name)?;
    let may_be_terrain =
        stage.area().layers.iter().any(|layer| is_meant(layer, name) && !matches!(layer.content, Content::Image(..)));
    for layer in stage.area_mut(may_be_terrain).layers.iter_mut().filter(|layer| is_meant(layer, name)) {
        let mut changed = layer.clone();
        lua.options(2, |options| {
            options.read::<bool, _>("visible", &mut changed.visible)?;
            options.read::<bool, _>("front", &mut changed.front)?;
            options.read::<Finite, _>("x", &mut changed.offset.x)?;
            options.read::<Finite, _>("y", &mut changed.offset.y)?;
            options.read::<Finite, _>("parallax_x", &mut changed.parallax.x)?;
            options.read::<Finite, _>("parallax_y", &mut changed.parallax.y)?;
            options.read::<bool, _>("repeat_x", &mut changed.repeat[0])?;
            options.read::<bool, _>("repeat_y", &mut changed.repeat[1])?;
            options.style(layer.style).map(|style| changed.style = style)
        })?;
        lua.fuel().spend(1, WORK_TO_SET_LAYER + crate::value::ram_bytes(&layer.properties) / 4)?;
        *layer = changed;
    }
    Ok(Reply::NOTHING)
}

fn draw_layers(lua: &mut Lua, wanted: impl Fn(&Layer) -> bool) -> Result<Reply> {
    lua.state().library.stage()?;
    camera::draw_through(lua, |lua| {
        let (fuel, Machine { state, output, .. }) = lua.parts();
        let map = state.library.stage()?.map_view(state.tick);
        fuel.spend(map.area.layers.len(), 4)?;
        for layer in map.area.layers.iter().filter(|layer| wanted(layer)) {
            map.draw_layer(&mut output.list, layer, fuel);
        }
        drawn(&output.list)
    })
}

/// A sorted layer is left to `world.draw`.
fn is_shown(layer: &Layer) -> bool {
    layer.visible && !layer.is_sorted()
}

/// A layer that is asked for by its own name is drawn even if it is hidden.
fn draw(lua: &mut Lua) -> Result<Reply> {
    if lua.argument_count() == 0 {
        return draw_layers(lua, is_shown);
    }
    for number in 1..=lua.argument_count() {
        let name = lua.arg(number)?;
        let (stack, machine) = lua.split();
        check_meant(stack, machine.state.library.stage()?.area(), name)?;
        let _ = draw_layers(lua, |layer| layer.is_named(name) || (is_shown(layer) && is_meant(layer, name)))?;
    }
    Ok(Reply::NOTHING)
}

fn draw_back(lua: &mut Lua) -> Result<Reply> {
    draw_layers(lua, |layer| is_shown(layer) && !layer.front)
}

fn draw_front(lua: &mut Lua) -> Result<Reply> {
    draw_layers(lua, |layer| is_shown(layer) && layer.front)
}
