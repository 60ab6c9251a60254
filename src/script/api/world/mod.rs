//! `world`: entities as Lua sees them.
//!
//! An entity is a table that holds only the author's own fields. The built-in ones live in Rust, behind its
//! metatable, so each write is checked at the line that makes it and a step needs no copying.

mod areas;
mod camera;
mod draw;
mod entities;
mod fields;
mod hooks;
mod kinds;
mod queries;
mod shapes;
mod step;

use self::areas::warp;
pub use self::areas::{enter_area, leave_area};
pub use self::camera::with_camera;
use self::camera::{camera, shake};
use self::draw::{debug, draw, draw_sprite};
use self::entities::{animate, clear, hurt, is, play, remove, spawn};
use self::kinds::kind;
#[cfg(feature = "editor")]
pub use self::kinds::kind_fields;
use self::queries::{all, count, first, get, in_circle, in_rect, nearest, raycast};
use self::step::freeze;
use crate::console::Cast;
use crate::script::lua::{Lua, Native, Private, Result, Stack, Table, Value};
use crate::world::Body;

pub const NATIVES: &[Native] = natives!("world.":
    kind, spawn, clear, freeze, warp, draw, debug, camera, shake,
    get, all, first, count, nearest, in_rect, in_circle, raycast,
);

const METHODS: &[Native] = natives!("": remove, is, hurt, animate, play, draw_sprite);

/// Scenes, timers and the `warp` kind, which are plainer in Lua.
const PRELUDE: &str = include_str!("prelude.lua");

pub fn install(lua: &mut Lua) -> Result<()> {
    let (metatable, methods) = (metatable(lua), methods(lua));
    lua.set(metatable, "__name", "entity");
    lua.set(metatable, "__metatable", "entity");
    lua.set(metatable, "__index", lua.new_function(&Native { name: "", run: fields::index }));
    lua.set(metatable, "__newindex", lua.new_function(&Native { name: "", run: fields::new_index }));
    lua.set_quick_numbers(metatable, Cast::QUICK_NUMBERS, Body::MAX_SPEED);
    METHODS.iter().for_each(|method| lua.set(methods, method.name, lua.new_function(method)));
    let prelude = lua.compile("=dreamtick", PRELUDE.as_bytes())?;
    let rethrow = lua.new_function(&Native { name: "", run: |lua| Err(lua.rethrow(lua.argument(1), lua.argument(2))) });
    let stages = lua.call(prelude, &[Value::Table(methods), Value::Function(rethrow)])?;
    lua.set(lua.private(Private::Stock), "world", stages);
    Ok(())
}

pub fn is_entity(lua: &mut Lua, table: Table) -> bool {
    let identity = lua.identity(table);
    lua.machine().cast.subjects.contains_key(&identity)
}

/// Of all entities and kinds.
fn metatable<'f>(lua: &Stack<'f>) -> Table<'f> {
    lua.subtable(lua.private(Private::Metatables), "entity")
}

fn methods<'f>(lua: &Stack<'f>) -> Table<'f> {
    lua.subtable(lua.private(Private::Metatables), "entity methods")
}

/// Runs one of the prelude's parts of a tick.
fn run_stage(lua: &mut Lua, name: &str) -> Result<()> {
    lua.scope(|lua| match lua.get(lua.subtable(lua.private(Private::Stock), "world"), name) {
        Value::Function(stage) => lua.call(stage, &[]).map(drop),
        _ => unreachable!("the prelude defines each stage"),
    })
}

/// Before the game's `update`.
pub fn begin_tick(lua: &mut Lua) -> Result<()> {
    run_stage(lua, "change_scene")
}

/// Between the game's `update` and its `draw`.
pub fn advance(lua: &mut Lua) -> Result<()> {
    run_stage(lua, "update")?;
    step::step(lua)?;
    run_stage(lua, "draw")
}
