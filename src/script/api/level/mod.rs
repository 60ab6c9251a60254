//! `level`: loading levels, and drawing their layers.

mod cells;
mod describe;

use std::sync::Arc;

use self::cells::{cell, set_cell, solid, tile, to_cell, to_pixel};
use self::describe::{area, areas, layers, name, object, objects, tile_info};
use super::arguments::Finite;
use super::base::forget_level_modules;
use super::gfx::drawn;
use crate::console::{FaultKind, Machine, Stage};
use crate::map::{Area, Layer};
use crate::script::lua::{Error, Lua, Native, Reply, Result, Stack};
use crate::wording::{self, unknown};

pub const NATIVES: &[Native] = natives!("level.":
    load, enter, name, area, areas, layers, set_layer, objects, object, tile_info,
    tile, cell, set_cell, solid, to_cell, to_pixel,
    draw, draw_back, draw_front,
);

const WORK_PER_CELL: usize = 4;

fn stage(machine: &Machine) -> Result<&Stage> {
    Ok(machine.library.stage.as_ref().ok_or("no level is loaded; call level.load first")?)
}

fn stage_mut(machine: &mut Machine) -> Result<&mut Stage> {
    stage(machine)?;
    Ok(machine.library.stage.as_mut().expect("it was just there"))
}

/// The first layer with a name or path among those that `fits`.
fn find_layer(area: &Area, what: &str, name: &str, fits: impl Fn(&Layer) -> bool) -> Result<usize> {
    let found = area.layers.iter().position(|layer| layer.is_named(name) && fits(layer));
    Ok(found.ok_or_else(|| unknown(what, name, area.layers.iter().filter(|layer| fits(layer)).map(Layer::path)))?)
}

/// Holds the budget of main RAM after maps or entities have grown.
pub fn account(lua: &Stack, machine: &Machine) -> Result<()> {
    let bytes = machine.ram_bytes();
    if lua.reserve_ram(bytes) {
        return Ok(());
    }
    let message = format!("main RAM ran out: maps and entities take {}, and Lua the rest", wording::bytes(bytes));
    Err(Error::Fault(FaultKind::Limit, message))
}

fn load(lua: &mut Lua) -> Result<Reply> {
    load_level(lua, lua.arg(1)?, lua.arg(2)?)?;
    Ok(Reply::NOTHING)
}

pub fn load_level(lua: &mut Lua, name: &str, area: Option<&str>) -> Result<()> {
    let (lua, machine) = lua.split();
    let cartridge = &machine.library.cartridge;
    let index = cartridge.level_names().position(|level| level == name);
    let index = index.ok_or_else(|| unknown("level", name, cartridge.level_names()))?;
    let bundle = cartridge.bundle(index).map_err(|error| Error::Fault(FaultKind::Cartridge, error.0))?;
    let mut stage = Stage::new(index, name, bundle);
    lua.charge(10_000 + (stage.ram_bytes + stage.video_bytes + stage.sound_bytes) / 2);
    area.map(|area| stage.enter(area)).transpose()?;
    if let Some(old) = machine.library.stage.replace(stage) {
        machine.mixer.stop_sounds(|sound| old.assets.sounds.iter().any(|(_, own)| Arc::ptr_eq(own, sound)), 0);
    }
    forget_level_modules(lua);
    account(lua, machine)
}

fn enter(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    stage_mut(lua.machine())?.enter(name)?;
    Ok(Reply::NOTHING)
}

/// Whether a name means this layer, or a group that it is in.
fn is_meant(layer: &Layer, name: &str) -> bool {
    let in_group = || layer.path().strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    layer.is_named(name) || (!layer.groups.is_empty() && (layer.groups.iter().any(|group| group == name) || in_group()))
}

fn check_meant(area: &Area, name: &str) -> Result<()> {
    if !area.layers.iter().any(|layer| is_meant(layer, name)) {
        find_layer(area, "layer", name, |_| true)?;
    }
    Ok(())
}

fn set_layer(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (name, stage) = (lua.arg(1)?, stage_mut(machine)?);
    check_meant(stage.area(), name)?;
    for layer in stage.area_mut().layers.iter_mut().filter(|layer| is_meant(layer, name)) {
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
        lua.charge(64);
        *layer = changed;
    }
    Ok(Reply::NOTHING)
}

fn draw_layers(lua: &mut Lua, wanted: impl Fn(&Layer) -> bool) -> Result<Reply> {
    let (lua, machine) = lua.split();
    stage(machine)?;
    let scene = machine.library.stage.as_ref().expect("it was just there").scene(machine.tick);
    for layer in scene.area.layers.iter().filter(|layer| wanted(layer)) {
        lua.charge(scene.draw_layer(&mut machine.list, layer) * WORK_PER_CELL);
    }
    drawn(&machine.list)
}

/// A layer that is asked for by its own name is drawn even if it is hidden.
fn draw(lua: &mut Lua) -> Result<Reply> {
    if lua.argument_count() == 0 {
        return draw_layers(lua, |layer| layer.visible);
    }
    for number in 1..=lua.argument_count() {
        let name = lua.arg(number)?;
        check_meant(stage(lua.machine())?.area(), name)?;
        let _ = draw_layers(lua, |layer| layer.is_named(name) || (layer.visible && is_meant(layer, name)))?;
    }
    Ok(Reply::NOTHING)
}

fn draw_back(lua: &mut Lua) -> Result<Reply> {
    draw_layers(lua, |layer| layer.visible && !layer.front)
}

fn draw_front(lua: &mut Lua) -> Result<Reply> {
    draw_layers(lua, |layer| layer.visible && layer.front)
}
