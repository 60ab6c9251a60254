//! `test`: what replays check.

use super::data;
use crate::console::FaultKind;
use crate::script::lua::{Error, Lua, Native, Reply, Result, Value};

pub const NATIVES: &[Native] = natives!("test.": watch, never);

fn watch(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    let value = match lua.argument(2) {
        Value::Nil => None,
        value => Some(data::from_lua(lua, value)?),
    };
    lua.charge(32);
    lua.machine().watches.set(name, value.as_ref())?;
    Ok(Reply::NOTHING)
}

fn never(lua: &mut Lua) -> Result<Reply> {
    let name: &str = lua.arg(1)?;
    if lua.argument_count() < 2 {
        return Err("argument 2, the condition, is missing".into());
    }
    if lua.argument(2).is_truthy() {
        return Err(Error::Fault(
            FaultKind::Never,
            format!("\"{name}\" happened, and test.never says that it must not"),
        ));
    }
    Ok(Reply::NOTHING)
}
