//! `test`: what replays check.

use super::data;
use super::{Lua, Native};
use crate::error::Kind;
use crate::error::{Error, Result};
use crate::game::Script;
use crate::game::{Machine, Scalar};
use crate::lua::{Reply, Value};

pub const NATIVES: &[Native] = natives!("test.": watch, never);

fn watch(lua: &mut Lua) -> Result<Reply> {
    let name = lua.arg(1)?;
    let scalar = match lua.argument(2) {
        Value::Bool(truth) => Some(Scalar::Bool(truth)),
        Value::Integer(number) => Some(Scalar::Integer(number)),
        Value::Float(number) => Some(Scalar::Float(number)),
        Value::Text(bytes) => Some(Scalar::Text(bytes)),
        _ => None,
    };
    let (fuel, Machine { state, scratch, .. }) = lua.parts();
    if scalar.is_some_and(|scalar| state.watches.replace(name, scalar, &mut scratch.text, fuel)) {
        return Ok(Reply::NOTHING);
    }
    let value = data::from_lua(lua, lua.argument(2))?;
    let (fuel, Machine { state, .. }) = lua.parts();
    state.watches.set(name, value.as_ref(), fuel)?;
    Ok(Reply::NOTHING)
}

fn never(lua: &mut Lua) -> Result<Reply> {
    let name: &str = lua.arg(1)?;
    if lua.argument_count() < 2 {
        return Err("argument 2, the condition, is missing".into());
    }
    if lua.argument(2).is_truthy() {
        return Err(Error::fault(Kind::Never, format!("\"{name}\" happened, and test.never says that it must not")));
    }
    Ok(Reply::NOTHING)
}

/// Functions that break the machine's promises, so that tests can show `--heavy` finding them out.
#[cfg(test)]
pub mod planted {
    use std::cell::Cell;

    use super::{Lua, Native, Reply, Result, Script};

    pub const NATIVES: &[Native] = natives!("planted.": forgotten_state, collector, address, panic);

    fn panic(_: &mut Lua) -> Result<Reply> {
        panic!("it was planted")
    }

    fn forgotten_state(lua: &mut Lua) -> Result<Reply> {
        thread_local!(static CALLS: Cell<i64> = const { Cell::new(0) });
        let tick = lua.state().tick as i64;
        lua.reply(CALLS.replace(tick) == tick)
    }

    fn collector(lua: &mut Lua) -> Result<Reply> {
        lua.reply(lua.ram_used() as i64)
    }

    fn address(lua: &mut Lua) -> Result<Reply> {
        lua.reply((lua.arg::<&[u8]>(1)?.as_ptr().addr() % crate::cart::MAIN_RAM) as i64)
    }
}
