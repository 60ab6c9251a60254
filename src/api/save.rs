//! `save`: the memory card.

use super::data;
use super::{Lua, Native};
use crate::error::Result;
use crate::game::Script;
use crate::lua::Reply;

pub const NATIVES: &[Native] = natives!("save.": get, set);

fn get(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    let card = lua.state().card.clone();
    let value = card.get(name).map_or(lua.argument(2), |saved| data::to_lua(lua, saved));
    lua.reply(value)
}

fn set(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    let value = data::from_lua(lua, lua.argument(2))?;
    let (lua, machine) = lua.split();
    // A write after a snapshot copies the whole card.
    lua.fuel().spend(32 + machine.state.card.bytes(), 2)?;
    machine.state.card.set(name, value)?;
    Ok(Reply::NOTHING)
}
