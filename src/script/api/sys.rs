//! `sys`: the run itself.

use crate::script::lua::{Lua, Native, Reply, Result};

pub const NATIVES: &[Native] = natives!("sys.": tick, seed);

fn tick(lua: &mut Lua) -> Result<Reply> {
    let tick = lua.machine().tick;
    lua.reply(tick as i64)
}

fn seed(lua: &mut Lua) -> Result<Reply> {
    let seed = lua.machine().seed;
    lua.reply(seed.cast_signed())
}
