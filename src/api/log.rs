//! `log`: messages for the author, with levels and sections.

use super::base::joined;
use super::{Lua, Native};
use crate::error::Result;
use crate::game::Script;
use crate::game::Severity;
use crate::game::{MAX_LOG_DEPTH, Machine};
use crate::lua::Reply;

pub const NATIVES: &[Native] = natives!("log.": debug, info, warn, error, push, pop);

fn add(lua: &mut Lua, severity: Severity) -> Result<Reply> {
    let message = joined(lua, b' ')?;
    lua.charge(64 * (1 + message.matches('\n').count()));
    let Machine { state, output, .. } = lua.machine();
    output.log.add(severity, state.log_depth, &message);
    Ok(Reply::NOTHING)
}

fn debug(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Debug)
}

fn info(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Info)
}

pub fn warn(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Warn)
}

fn error(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Error)
}

fn push(lua: &mut Lua) -> Result<Reply> {
    if lua.state().log_depth == MAX_LOG_DEPTH {
        return Err(format!("sections nest at most {MAX_LOG_DEPTH} deep. Is a log.pop missing?").into());
    }
    add(lua, Severity::Info).inspect(|_| lua.state().log_depth += 1)
}

fn pop(lua: &mut Lua) -> Result<Reply> {
    let depth = &mut lua.state().log_depth;
    *depth = depth.checked_sub(1).ok_or("no section is open. Each log.pop needs a log.push before it")?;
    Ok(Reply::NOTHING)
}
