//! `level`: loading levels, and drawing their layers.

mod cells;
mod describe;

use std::sync::Arc;

use self::cells::{cell, set_cell, solid, tile, to_cell, to_pixel};
pub use self::describe::describe_points;
use self::describe::{area, areas, layers, name, object, objects, tile_info};
use super::arguments::Finite;
use super::base::forget_level_modules;
use super::gfx::drawn;
use super::world::{enter_area, leave_area, with_camera};
use crate::console::{FaultKind, Machine, Stage};
use crate::map::{Area, Content, Layer};
use crate::script::lua::{Error, Lua, Native, Reply, Result, Stack};
use crate::wording::{self, unknown};
use crate::world::EntityId;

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
    go_to(lua, Destination { level: Some(lua.arg(1)?), area: lua.arg(2)? }, None)?;
    enter_area(lua).map(|()| Reply::NOTHING)
}

fn enter(lua: &mut Lua) -> Result<Reply> {
    go_to(lua, Destination { level: None, area: Some(lua.arg(1)?) }, None)?;
    enter_area(lua).map(|()| Reply::NOTHING)
}

pub struct Destination<'a> {
    /// Loaded afresh, even if it is the one that is loaded.
    pub level: Option<&'a str>,
    pub area: Option<&'a str>,
}

/// Leaves the area, and its entities but for `traveller`. If the destination does not exist, nothing changes.
pub fn go_to(lua: &mut Lua, destination: Destination, traveller: Option<EntityId>) -> Result<()> {
    let (stack, machine) = lua.split();
    let mut next = match destination.level {
        Some(name) => read_level(stack, machine, name)?,
        None => stage(machine)?.clone(),
    };
    destination.area.map(|area| next.enter(area)).transpose()?;
    let Some(old) = machine.library.stage.replace(next) else { return account(stack, machine) };
    if destination.level.is_some() {
        machine.mixer.stop_sounds(|sound| old.assets.sounds.iter().any(|(_, own)| Arc::ptr_eq(own, sound)), 0);
        forget_level_modules(stack);
    }
    leave_area(lua, traveller);
    let (stack, machine) = lua.split();
    account(stack, machine)
}

fn read_level(lua: &Stack, machine: &Machine, name: &str) -> Result<Stage> {
    let cartridge = &machine.library.cartridge;
    let index = cartridge.level_names().position(|level| level == name);
    let index = index.ok_or_else(|| unknown("level", name, cartridge.level_names()))?;
    let bundle = cartridge.bundle(index).map_err(|error| Error::Fault(FaultKind::Cartridge, error.0))?;
    let stage = Stage::new(index, name, bundle);
    lua.charge(10_000 + (stage.ram_bytes + stage.video_bytes + stage.sound_bytes) / 2);
    Ok(stage)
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
        lua.charge(64);
        *layer = changed;
    }
    Ok(Reply::NOTHING)
}

fn draw_layers(lua: &mut Lua, wanted: impl Fn(&Layer) -> bool) -> Result<Reply> {
    stage(lua.machine())?;
    with_camera(lua, |lua| {
        let (lua, machine) = lua.split();
        let scene = machine.library.stage.as_ref().expect("it was just there").scene(machine.tick);
        for layer in scene.area.layers.iter().filter(|layer| wanted(layer)) {
            lua.charge(scene.draw_layer(&mut machine.list, layer) * WORK_PER_CELL);
        }
        drawn(&machine.list)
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
        check_meant(stage(lua.machine())?.area(), name)?;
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
