//! `log`: messages for the author, with levels and sections.

use super::base::joined;
use crate::console::{MAX_LOG_DEPTH, Severity};
use crate::script::lua::{Lua, Native, Reply, Result};

pub const NATIVES: &[Native] = natives!("log.": debug, info, warn, error, push, pop);

fn add(lua: &mut Lua, severity: Severity) -> Result<Reply> {
    let message = joined(lua, b' ')?;
    lua.charge(64 * (1 + message.matches('\n').count()));
    lua.machine().log.add(severity, &message);
    Ok(Reply::NOTHING)
}

fn debug(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Debug)
}

fn info(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Info)
}

fn warn(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Warn)
}

fn error(lua: &mut Lua) -> Result<Reply> {
    add(lua, Severity::Error)
}

fn push(lua: &mut Lua) -> Result<Reply> {
    if lua.machine().log.depth == MAX_LOG_DEPTH {
        return Err(format!("sections nest at most {MAX_LOG_DEPTH} deep. Is a log.pop missing?").into());
    }
    add(lua, Severity::Info).inspect(|_| lua.machine().log.depth += 1)
}

fn pop(lua: &mut Lua) -> Result<Reply> {
    let depth = &mut lua.machine().log.depth;
    *depth = depth.checked_sub(1).ok_or("no section is open. Each log.pop needs a log.push before it")?;
    Ok(Reply::NOTHING)
}
