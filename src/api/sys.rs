//! `sys`: the run itself, its data files, and random numbers.

use std::collections::BTreeSet;

use glam::DVec3;

use super::arguments::{Finite, Within};
use super::{Lua, Native, data};
use crate::error::{Error, Result};
use crate::game::Script;
use crate::lua::{Reply, Value};
use crate::value;

pub const NATIVES: &[Native] = natives!("sys.": tick, seed, quit, data, noise);

const BYTES_COPIED_PER_UNIT: usize = 2;
const WORK_PER_OCTAVE: usize = 40;

pub fn install(lua: &mut Lua) -> Result<()> {
    let chunk = lua.compile("=dreamtick", include_bytes!("random.lua"))?;
    lua.call(chunk, &[]).map(drop)
}

fn tick(lua: &mut Lua) -> Result<Reply> {
    let tick = lua.state().tick;
    lua.reply(tick as i64)
}

fn seed(lua: &mut Lua) -> Result<Reply> {
    let seed = lua.state().seed;
    lua.reply(seed.cast_signed())
}

fn quit(lua: &mut Lua) -> Result<Reply> {
    lua.state().has_quit = true;
    Ok(Reply::NOTHING)
}

fn data(lua: &mut Lua) -> Result<Reply> {
    // The copy needs Lua, so the bundles are held apart from it.
    let library = &lua.state().library;
    let (cartridge, own) = (library.cartridge.clone(), library.stage.as_ref().map(|stage| stage.assets.clone()));
    let bundles = || own.as_deref().into_iter().chain([cartridge.shared()]);
    let Some(name) = lua.arg::<Option<&str>>(1)? else {
        let names: BTreeSet<&str> = bundles().flat_map(|assets| assets.data.names()).collect();
        return reply_with_copy(lua, &value::Value::list(names.into_iter().map(|name| Some(value::Value::text(name)))));
    };
    match bundles().find_map(|assets| assets.data.get(name)) {
        Some(value) => reply_with_copy(lua, value),
        None if cartridge.manifest().edition.has_data_files() => {
            Err(Error::unknown("data file", name, bundles().flat_map(|assets| assets.data.names())))
        }
        None => Err("data files need `edition = 2` in cart.toml".into()),
    }
}

fn reply_with_copy(lua: &mut Lua, value: &value::Value) -> Result<Reply> {
    lua.fuel().spend(value.ram_bytes() / BYTES_COPIED_PER_UNIT, 1)?;
    let copy = data::to_lua(lua, value);
    lua.reply(copy)
}

fn noise(lua: &mut Lua) -> Result<Reply> {
    let mut at = DVec3::X * lua.arg::<Finite>(1)?.0;
    let is_coordinate = |number: &usize| !matches!(lua.argument(*number), Value::Table(_) | Value::Nil);
    let count = 1 + (2..=3).take_while(is_coordinate).count();
    for number in 2..=count {
        at[number - 1] = lua.arg::<Finite>(number)?.0;
    }
    let (seed, octaves) = lua.options(lua.argument_count().max(count + 1), |options| {
        Ok((
            options.get::<i64>("seed")?.unwrap_or(0),
            options.get::<Within<1, 12>>("octaves")?.map_or(1, |count| count.0),
        ))
    })?;
    lua.charge(WORK_PER_OCTAVE * octaves as usize);
    // Further out, a number has no fraction left.
    let at = at.clamp(DVec3::splat(-1e15), DVec3::splat(1e15));
    lua.reply(crate::noise::noise(at, seed.cast_unsigned(), octaves as u32))
}
