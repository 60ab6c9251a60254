//! `world.warp`.

use super::entities;
use crate::api::Lua;
use crate::error::Result;
use crate::game::{Arrival, Script, Warp};
use crate::lua::{FromLua, Options, Reply, Value};

pub fn warp(lua: &mut Lua) -> Result<Reply> {
    let traveller = entities::argument(lua, 1)?;
    let asked_at = lua.caller();
    lua.state().warp = lua.options(2, |options| {
        let level = name(options, "level")?;
        let area = name(options, "area")?;
        let arrival = arrival(options)?;
        Ok(traveller.map(|traveller| Warp { traveller: traveller.id, level, area, arrival, asked_at }))
    })?;
    Ok(Reply::NOTHING)
}

/// An editor saves a property that was left blank as an empty string.
fn name(options: &mut Options, option: &'static str) -> Result<Option<String>> {
    Ok(options.get::<&str>(option)?.filter(|name| !name.is_empty()).map(String::from))
}

fn arrival(options: &mut Options) -> Result<Arrival> {
    let x = options.finite("x")?;
    let y = options.finite("y")?;
    let z = options.finite("z")?;
    Ok(match options.get::<Value>("to")? {
        None => Arrival::At { x, y, z },
        Some(name @ Value::Text(_)) => Arrival::ObjectNamed(<&str>::from_lua(name)?.into()),
        Some(id) => {
            Arrival::ObjectNumbered(i64::from_lua(id).map_err(|_| "option \"to\" must be an object's name or id")?)
        }
    })
}
