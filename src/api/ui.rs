//! `ui`, which is written in Lua on top of `gfx` and `input`.

use super::registry;
use super::{Lua, Native};
use crate::audio::Sound;
use crate::error::{Error, Result};
use crate::game::Script;
use crate::lua::{Reply, Value};
use std::sync::Arc;

/// The name of its function that ends a tick, and returns whether a dialogue is open.
pub const END_TICK: &str = "end_ui";

pub const REFUSE: Native = Native { name: "", run: refuse };

pub fn install(lua: &mut Lua) -> Result<()> {
    let chunk = lua.compile("=dreamtick", include_bytes!("ui/widgets.lua"))?;
    let refuse = lua.new_function(&REFUSE);
    let check_sound = lua.new_function(&Native { name: "", run: check_sound });
    let can_wait = lua.get(lua.registry(registry::PRELUDE), "can_wait");
    let edition = lua.state().library.edition();
    let [follows_unicode, keeps_focus, choices_scroll] =
        [edition.text_follows_unicode(), edition.menus_keep_their_focus(), edition.choices_scroll()].map(Value::Bool);
    let kit = lua.new_table();
    let [refuse, check_sound] = [refuse, check_sound].map(Value::Function);
    lua.call(chunk, &[Value::Table(kit), refuse, check_sound, keeps_focus])?;
    let field = lua.compile("=dreamtick", include_bytes!("ui/field.lua"))?;
    lua.call(field, &[Value::Table(kit), refuse])?;
    let dialogue = lua.compile("=dreamtick", include_bytes!("ui/dialogue.lua"))?;
    let end_tick = lua.call(dialogue, &[Value::Table(kit), refuse, can_wait, follows_unicode, choices_scroll])?;
    lua.set(lua.registry(registry::PRELUDE), END_TICK, end_tick);
    lua.set(lua.registry(registry::PRELUDE), "skin", lua.get(kit, "skin"));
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
    Err(Error::unknown("option", lua.arg(2)?, known).reworded(|why| format!("{message}: {why}")))
}

fn check_sound(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    lua.state().library.find::<Arc<Sound>>(name).map_err(|error| error.reworded(|why| format!("ui.skin: {why}")))?;
    Ok(Reply::NOTHING)
}
