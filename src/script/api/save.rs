//! `save`: the memory card.

use super::data;
use crate::script::lua::{Lua, Native, Reply, Result, Value};

pub const NATIVES: &[Native] = natives!("save.": get, set);

fn get(lua: &mut Lua) -> Result<Reply> {
    let (name, card) = (lua.arg(1)?, lua.machine().card.clone());
    let value = card.get(name).map_or(lua.argument(2), |saved| data::to_lua(lua, saved));
    lua.reply(value)
}

fn set(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    let value = match lua.argument(2) {
        Value::Nil => None,
        value => Some(data::from_lua(lua, value)?),
    };
    let (lua, machine) = lua.split();
    lua.charge(64 + machine.card.bytes() * 2);
    machine.card.set(name, value)?;
    Ok(Reply::NOTHING)
}
