//! `sys`: the run itself.

use super::{Lua, Native};
use crate::error::Result;
use crate::game::Script;
use crate::lua::Reply;

pub const NATIVES: &[Native] = natives!("sys.": tick, seed, quit);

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
