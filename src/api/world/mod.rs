//! `world`: entities as Lua sees them.
//!
//! An entity is a table that holds only the author's own fields. The built-in ones live in Rust, behind its
//! metatable, so each write is checked at the line that makes it and a step needs no copying.

mod camera;
mod draw;
mod entities;
mod fields;
pub mod hooks;
mod kinds;
mod listening;
mod proxies;
mod queries;
mod shapes;
pub mod space;
mod warp;

use self::camera::{camera, from_screen, shake, to_screen};
use self::draw::{debug, draw, draw_sprite};
pub use self::entities::play_own_sound;
use self::entities::{animate, clear, freeze, hurt, is, play, remove, spawn};
pub use self::fields::Builtin;
pub use self::kinds::define_bare;
use self::kinds::kind;
#[cfg(feature = "editor")]
pub use self::kinds::kind_fields;
pub use self::listening::listen;
pub use self::proxies::{attach_object, detach};
use self::queries::{all, count, first, get, in_circle, in_rect, nearest, raycast};
use self::warp::warp;
use super::{Lua, Native, registry};
use crate::error::Result;
use crate::game::QUICK_NUMBERS;
use crate::lua::{Stack, Table, Value};
use crate::physics::Body;

pub const NATIVES: &[Native] = natives!("world.":
    kind, spawn, clear, freeze, warp, draw, debug, camera, shake, to_screen, from_screen,
    get, all, first, count, nearest, in_rect, in_circle, raycast,
);

const METHODS: &[Native] = natives!("": remove, is, hurt, animate, play, draw_sprite);

/// Raises the error that has ended a coroutine.
pub const RETHROW: Native = Native { name: "", run: |lua| Err(lua.rethrow(lua.argument(1), lua.argument(2))) };

/// Scenes, timers and the `warp` kind, which are plainer in Lua.
const PRELUDE: &str = include_str!("prelude.lua");

pub fn install(lua: &mut Lua) -> Result<()> {
    let metatable = metatable(lua);
    lua.set(metatable, "__name", "entity");
    lua.set(metatable, "__metatable", "entity");
    lua.set(metatable, "__index", lua.new_function(&Native { name: "", run: fields::index }));
    lua.set(metatable, "__newindex", lua.new_function(&Native { name: "", run: fields::new_index }));
    lua.set_quick_numbers(metatable, QUICK_NUMBERS, Body::MAX_SPEED);
    let methods = lua.registry(registry::ENTITY_METHODS);
    for (table, natives) in [(methods, METHODS), (lua.registry(registry::METHODS_IN_SPACE), space::METHODS)] {
        natives.iter().for_each(|method| lua.set(table, method.name, lua.new_function(method)));
    }
    let prelude = lua.compile("=dreamtick", PRELUDE.as_bytes())?;
    let rethrow = lua.new_function(&RETHROW);
    let exports = lua.registry(registry::PRELUDE);
    lua.call(prelude, &[Value::Table(methods), Value::Function(rethrow), Value::Table(exports)])?;
    let tweens = lua.compile("=dreamtick", include_bytes!("tweens.lua"))?;
    lua.call(tweens, &[]).map(drop)
}

/// Of all entities and kinds.
fn metatable<'f>(lua: &Stack<'f>) -> Table<'f> {
    lua.registry(registry::ENTITY_METATABLE)
}
