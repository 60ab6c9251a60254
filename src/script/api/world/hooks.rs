//! Finds and calls the functions that a game gives its kinds and entities.

use super::methods;
use crate::console::Cast;
use crate::script::lua::{Function, Key, Lua, Private, Result, Stack, Table, Value};
use crate::world::{EntityId, Slot};

#[derive(Clone, Copy, PartialEq)]
pub enum Hook {
    Spawn,
    Listen,
    Update,
    Collide,
    Bump,
    AnimationEnd,
    Draw,
    Removed,
}

impl Hook {
    pub const NAMES: [(&str, Self); 8] = [
        ("spawn", Self::Spawn),
        ("listen", Self::Listen),
        ("update", Self::Update),
        ("collide", Self::Collide),
        ("bump", Self::Bump),
        ("animation_end", Self::AnimationEnd),
        ("draw", Self::Draw),
        ("removed", Self::Removed),
    ];

    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// The table of a living entity.
#[inline]
pub fn table_of<'f>(lua: &Stack<'f>, slot: Slot) -> Table<'f> {
    match lua.get(lua.private(Private::Entities), i64::from(slot) + 1) {
        Value::Table(table) => table,
        _ => unreachable!("each entity has a table"),
    }
}

/// What a kind, its bases or the methods of all entities hold under a key.
#[inline]
pub fn inherited<'f>(lua: &Stack<'f>, cast: &Cast, kind: u32, key: impl Key + Copy) -> Value<'f> {
    let tables = lua.private(Private::Kinds);
    let mut values = cast.lineage(kind).map(|kind| lua.get(lua.subtable(tables, i64::from(kind) + 1), key));
    values.find(|value| !value.is_nil()).unwrap_or_else(|| lua.get(methods(lua), key))
}

/// What an entity holds or inherits under a name that is not a built-in field.
#[inline]
pub fn lookup<'f>(lua: &Stack<'f>, cast: &Cast, slot: Slot, table: Table, name: &str) -> Value<'f> {
    match lua.get(table, name) {
        Value::Nil => inherited(lua, cast, cast.world[slot].life.kind, name),
        own => own,
    }
}

/// Whether an entity is alive and may have a hook. This needs no Lua, so ask it before making arguments.
#[inline]
pub fn may_have(cast: &Cast, who: (EntityId, Slot), hook: Hook) -> bool {
    cast.world.living(who).is_some_and(|entity| cast.hooks(entity) & hook.bit() != 0)
}

/// An entity's hook and its table, if it is alive and has one.
#[inline]
pub fn find<'f>(lua: &Stack<'f>, cast: &Cast, who: (EntityId, Slot), hook: Hook) -> Option<(Function<'f>, Table<'f>)> {
    if !may_have(cast, who, hook) {
        return None;
    }
    let (table, name, life) = (table_of(lua, who.1), Hook::NAMES[hook as usize].0, &cast.world[who.1].life);
    let found = match life.own_hooks & hook.bit() {
        0 => inherited(lua, cast, life.kind, name),
        _ => lookup(lua, cast, who.1, table, name),
    };
    if let Value::Function(function) = found { Some((function, table)) } else { None }
}

/// Calls an entity's hook, with at most one argument after the entity, and says whether it had one.
#[inline]
pub fn call(lua: &mut Lua, who: (EntityId, Slot), hook: Hook, arguments: &[Value]) -> Result<bool> {
    if !may_have(&lua.machine().cast, who, hook) {
        return Ok(false);
    }
    lua.scope(|lua| {
        let (stack, machine) = lua.split();
        let Some((function, table)) = find(stack, &machine.cast, who, hook) else { return Ok(false) };
        let mut all = [Value::Table(table); 2];
        all[1..=arguments.len()].copy_from_slice(arguments);
        lua.call(function, &all[..=arguments.len()]).map(|_| true)
    })
}
