//! The functions that games call.
//!
//! To add one, write `fn name(lua: &mut Lua) -> Result<Reply>`, list it in its module's `natives!`, and describe it
//! in `dreamtick.lua`. A test holds the two lists equal.

/// Lists functions under the names that they have in Rust.
macro_rules! natives {
    ($prefix:literal: $($function:ident),+ $(,)?) => {
        &[$($crate::script::lua::Native { name: concat!($prefix, stringify!($function)), run: $function }),+]
    };
}

mod arguments;
mod assets;
mod audio;
mod base;
mod data;
mod fx;
mod gfx;
mod input;
mod level;
mod light;
mod log;
mod save;
mod space;
mod sprite;
mod sys;
mod test;
mod text;
mod triangle;
mod ui;
mod world;

pub use self::base::require_module;
pub use self::fx::advance as advance_effects;
pub use self::ui::end_tick;
#[cfg(feature = "editor")]
pub use self::world::kind_fields;
pub use self::world::{advance, begin_tick};
use super::lua::{Lua, Native, Private, Result};

const NATIVES: &[&[Native]] = &[
    base::NATIVES,
    audio::NATIVES,
    gfx::NATIVES,
    sprite::NATIVES,
    text::NATIVES,
    triangle::NATIVES,
    space::NATIVES,
    light::NATIVES,
    fx::NATIVES,
    input::NATIVES,
    level::NATIVES,
    save::NATIVES,
    sys::NATIVES,
    test::NATIVES,
    #[cfg(test)]
    test::planted::NATIVES,
    log::NATIVES,
    world::NATIVES,
];

pub fn install(lua: &mut Lua) -> Result<()> {
    let globals = lua.globals();
    for native in NATIVES.iter().copied().flatten() {
        lua.scope(|lua| {
            let mut path = native.name.split('.');
            let name = path.next_back().expect("a split has a part");
            let module = path.fold(globals, |outer, name| lua.subtable(outer, name));
            lua.set(module, name, lua.new_function(native));
        });
    }
    lua.set(lua.private(Private::Stock), "tostring", lua.get(globals, "tostring"));
    assets::install(lua);
    world::install(lua)?;
    ui::install(lua)
}
