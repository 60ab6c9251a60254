//! The cartridge's Lua: the boundary in `lua`, and one file in `api` for each module that games see.

mod api;
mod lua;

#[cfg(feature = "editor")]
pub use self::api::kind_fields;
pub use self::lua::{Collector, Failure, Vm, VmSnapshot};
use self::lua::{Lua, Result, Value, mismatch};

/// The API with LuaLS annotations, for editors.
pub const DEFINITIONS: &str = include_str!("dreamtick.lua");

/// Runs `main.lua` and then `init`, before the first tick.
pub fn boot(lua: &mut Lua) -> Result<()> {
    api::install(lua)?;
    api::require_module(lua, "main")?;
    callback(lua, "init")
}

/// The script's part of a tick, in order.
pub fn tick(lua: &mut Lua) -> Result<()> {
    api::begin_tick(lua)?;
    callback(lua, "update")?;
    api::advance(lua)?;
    callback(lua, "draw")?;
    api::end_tick(lua)?;
    api::advance_effects(lua);
    Ok(())
}

fn callback(lua: &mut Lua, name: &str) -> Result<()> {
    match lua.get(lua.globals(), name) {
        Value::Nil => Ok(()),
        Value::Function(function) => lua.call(function, &[]).map(drop),
        other => Err(format!("the global \"{name}\" {}", mismatch("a function", other)).into()),
    }
}
