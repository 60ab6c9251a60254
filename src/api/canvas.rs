//! `gfx`: canvases.

use std::sync::Arc;

use glam::IVec2;

use super::arguments::Within;
use super::sprite::frame_index;
use super::{Lua, Native, assets};
use crate::error::Result;
use crate::game::{AssetId, Machine};
use crate::lua::{FromLua, Reply, Stack, Table, Value};
use crate::video::{Color, Image, Rect, SCREEN, Texel};

pub const NATIVES: &[Native] = natives!("gfx.": canvas, free, target, read, write);

const WORK_PER_PIXEL: usize = 4;

/// The image in argument 1, with all that has been drawn on it.
fn finished(lua: &Stack, machine: &mut Machine) -> Result<AssetId> {
    let id = assets::id_of::<Arc<Image>>(&machine.state.library, lua.argument(1))?;
    if machine.output.target.as_ref().is_some_and(|target| target.canvas == id) {
        machine.flush_target(lua.fuel())?;
    }
    Ok(id)
}

fn canvas(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let Within::<1, { SCREEN.0 as i64 }>(width) = lua.arg(1)?;
    let Within::<1, { SCREEN.1 as i64 }>(height) = lua.arg(2)?;
    let id = machine.state.library.add_canvas(IVec2::new(width as i32, height as i32), lua.fuel())?;
    lua.reply(assets::to_lua::<Arc<Image>>(lua, id))
}

fn free(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let id = assets::id_of::<Arc<Image>>(&machine.state.library, lua.argument(1))?;
    if machine.output.target.as_ref().is_some_and(|target| target.canvas == id) {
        machine.drop_target();
    }
    machine.state.library.made.canvases.free(id, lua.fuel())?;
    assets::forget::<Arc<Image>>(lua, id);
    Ok(Reply::NOTHING)
}

fn target(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let given = Some(lua.argument(1)).filter(|value| !value.is_nil());
    let canvas = given.map(|value| assets::id_of::<Arc<Image>>(&machine.state.library, value)).transpose()?;
    let erases = lua.options(2, |options| Ok(options.get("erase")?.unwrap_or(false)))?;
    let before = machine.output.target.as_ref().map(|target| target.canvas);
    lua.charge(20);
    machine.set_target(canvas, erases, lua.fuel())?;
    lua.reply(before.map_or(Value::Nil, |id| assets::to_lua::<Arc<Image>>(lua, id)))
}

fn read(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let id = finished(lua, machine)?;
    let image = machine.state.library.resolve::<Arc<Image>>(id)?;
    let at = lua.point(2)?;
    let texture = &image.1.frames[frame_index(image, lua.arg::<Option<i64>>(4)?.unwrap_or(1))? as usize];
    lua.charge(WORK_PER_PIXEL);
    let is_inside = Rect::new(0, 0, texture.size().x, texture.size().y).contains(at);
    match if is_inside { texture.texel(at) } else { Texel::CLEAR } {
        Texel { alpha: 0, .. } => lua.reply_all([Value::Nil, Value::Float(0.0)]),
        texel => lua.reply_all([Value::Integer(texel.color.to_hex().into()), Value::Float(texel.opacity())]),
    }
}

fn write(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let id = finished(lua, machine)?;
    let corner = lua.point(2)?;
    let texel_of = |value: Value, alpha: f64| match value {
        Value::Bool(false) => Ok(Texel::CLEAR),
        _ => Color::from_lua(value).map(|color| Texel::with_opacity(color, alpha)),
    };
    let (width, alpha) = lua.options(5, |options| {
        Ok((options.get::<Within<1, { SCREEN.0 as i64 }>>("w")?, options.finite("alpha")?.unwrap_or(1.0)))
    })?;
    machine.state.library.made.canvases.edit(id, lua.fuel(), |planes| {
        let Ok(colors) = Table::from_lua(lua.argument(4)) else {
            planes.set(corner, texel_of(lua.argument(4), alpha).map_err(|problem| format!("argument 4 {problem}"))?);
            return Ok(());
        };
        let (count, width) = (lua.length(colors), width.map_or(planes.size().x.into(), |width| width.0));
        lua.fuel().spend(usize::try_from(count).unwrap_or(usize::MAX), WORK_PER_PIXEL)?;
        for index in 0..count {
            let texel = lua.with_item(colors, index + 1, |value| texel_of(value, alpha));
            let at = corner + IVec2::new((index % width) as i32, (index / width) as i32);
            planes.set(at, texel.map_err(|problem| format!("pixel {} {problem}", index + 1))?);
        }
        Ok(())
    })?;
    Ok(Reply::NOTHING)
}
