//! `world.kind`.

use super::proxies::{Proxy, attach};
use crate::api::Lua;
use crate::error::Result;
use crate::game::{Entity, KindId, Machine, Script, State, Subject};
use crate::lua::{FromLua, Reply, Stack, Table, Value, mismatch};

const WORK_TO_DEFINE: usize = 100;

/// A kind given by its name or its table.
pub fn kind_of(lua: &Stack, state: &State, value: Value) -> Result<KindId> {
    match (value, Proxy::of(lua, state, value)) {
        (Value::Text(_), _) => state.kinds.named(<&str>::from_lua(value)?),
        (_, Some(Proxy::Of(Subject::Kind(kind)))) => Ok(kind),
        _ => Err(format!("the kind {}", mismatch("a name, or from world.kind", value)).into()),
    }
}

pub fn kind(lua: &mut Lua) -> Result<Reply> {
    define(lua, |_| {})
}

/// `prepare` is given the template before it has its fields.
pub fn define(lua: &mut Lua, prepare: fn(&mut Entity)) -> Result<Reply> {
    let (stack, Machine { state, .. }) = lua.split();
    let name = stack.arg(1)?;
    let definition: Option<Table> = stack.arg(2)?;
    let base = match definition.map_or(Value::Nil, |definition| stack.get(definition, "extends")) {
        Value::Nil => None,
        base => Some(kind_of(stack, state, base)?),
    };
    stack.charge(WORK_TO_DEFINE);
    let kind = state.kinds.define(name, base, stack.fuel())?;
    prepare(&mut state.kinds[kind].template);
    state.world.forget_indexes();
    let table = lua.new_table();
    attach(lua, Subject::Kind(kind), table, definition)?;
    lua.reserve_ram()?;
    lua.reply(table)
}

/// With no fields of its own yet.
pub fn define_bare(lua: &mut Lua, name: &str, base: Option<KindId>, is_in_space: bool) -> Result<KindId> {
    let (fuel, Machine { state, .. }) = lua.parts();
    let kind = state.kinds.define(name, base, fuel)?;
    if is_in_space {
        state.kinds[kind].template.move_into_space();
    }
    let table = lua.new_table();
    attach(lua, Subject::Kind(kind), table, None).map(|()| kind)
}

/// By kind, the fields that are numbers, strings or booleans.
#[cfg(feature = "editor")]
pub fn kind_fields(lua: &mut Lua) -> Vec<crate::value::Properties> {
    use crate::value::Properties;

    /// More would not fit the editor's panel.
    const MOST_FIELDS: usize = 256;
    let note = |fields: &mut Properties, key: Value, value: Value| {
        if let (Ok(name), Some(plain)) = (<&str>::from_lua(key), crate::api::data::scalar_from_lua(value)) {
            fields.entry(name.into()).or_insert(plain);
        }
        fields.len() < MOST_FIELDS
    };
    let count = lua.state().kinds.all().len() as KindId;
    let fields_of = |kind: KindId| {
        lua.scope(|lua| {
            let (lua, Machine { state, .. }) = lua.split();
            let tables = lua.registry(crate::api::registry::KINDS);
            let mut fields = Properties::new();
            for kind in state.kinds.lineage(kind) {
                lua.collect(lua.subtable(tables, i64::from(kind) + 1), &mut fields, note);
            }
            fields.remove("extends");
            fields
        })
    };
    (0..count).map(fields_of).collect()
}
