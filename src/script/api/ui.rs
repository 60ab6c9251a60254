//! `ui`, which is written in Lua on top of `gfx` and `input`.

use crate::script::lua::{Lua, Native, Private, Reply, Result, Value};
use crate::wording::unknown;

const SOURCE: &str = include_str!("ui.lua");

pub fn install(lua: &mut Lua) -> Result<()> {
    let chunk = lua.compile("=dreamtick", SOURCE.as_bytes())?;
    let refuse = lua.new_function(&Native { name: "", run: refuse });
    let check_sound = lua.new_function(&Native { name: "", run: check_sound });
    let can_wait = lua.get(lua.subtable(lua.private(Private::Stock), "world"), "can_wait");
    let end_tick = lua.call(chunk, &[Value::Function(refuse), Value::Function(check_sound), can_wait])?;
    lua.set(lua.private(Private::Stock), "ui", end_tick);
    Ok(())
}

/// Raises an error at the game's line. With a key and a table, it is that the table does not know the key.
fn refuse(lua: &mut Lua) -> Result<Reply> {
    let (message, mut known): (&str, Vec<String>) = (lua.arg(1)?, Vec::new());
    let Value::Table(table) = lua.argument(3) else { return Err(message.into()) };
    lua.collect(table, &mut known, |known, key, _| {
        known.extend(if let Value::Text(name) = key { Some(String::from_utf8_lossy(name).into()) } else { None });
        true
    });
    known.sort_unstable();
    Err(format!("{message}: {}", unknown("option", lua.arg(2)?, known)).into())
}

fn check_sound(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    lua.machine().library.find_sound(name).map_err(|missing| format!("ui.skin: {missing}"))?;
    Ok(Reply::NOTHING)
}

/// After the game's `draw`.
pub fn end_tick(lua: &mut Lua) -> Result<()> {
    let Value::Function(end_tick) = lua.get(lua.private(Private::Stock), "ui") else { unreachable!("it is installed") };
    lua.call(end_tick, &[]).map(drop)
}
