//! `world.kind`.

use std::sync::Arc;

use super::fields::{set_all, subject_of};
use super::metatable;
use crate::console::{Cast, Kind, Subject};
use crate::script::api::level::account;
use crate::script::lua::{FromLua, Lua, Private, Reply, Result, Stack, Table, Value, mismatch};
use crate::world::Entity;

const MAX_KINDS: usize = 4096;
const MAX_ANCESTORS: usize = 32;

/// A kind given by its name or its table.
pub fn kind_of(lua: &Stack, cast: &Cast, value: Value) -> Result<u32> {
    let table = if let Value::Table(table) = value { subject_of(lua, cast, table) } else { None };
    match (value, table) {
        (Value::Text(_), _) => Ok(cast.kind_named(<&str>::from_lua(value)?)?),
        (_, Some((Subject::Kind(kind), false))) => Ok(kind),
        _ => Err(format!("the kind {}", mismatch("a name, or from world.kind", value)).into()),
    }
}

/// Defining a kind again replaces it, as a level's script does each time that the level is loaded.
pub fn kind(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (name, definition): (&str, Option<Table>) = (lua.arg(1)?, lua.arg(2)?);
    let cast = &mut machine.cast;
    let index = cast.kinds.iter().position(|kind| *kind.name == *name).unwrap_or(cast.kinds.len());
    let extends = definition.map(|definition| lua.get(definition, "extends")).filter(|base| !base.is_nil());
    let base = extends.map(|base| kind_of(lua, cast, base)).transpose()?;
    let lineage: Vec<u32> = base.iter().flat_map(|&base| cast.lineage(base)).collect();
    if lineage.contains(&(index as u32)) || lineage.len() >= MAX_ANCESTORS || index == MAX_KINDS {
        return Err(
            format!("a kind cannot extend itself, and there can be {MAX_KINDS} kinds, {MAX_ANCESTORS} deep").into()
        );
    }
    let mut template = base.map_or_else(Entity::default, |base| cast.kinds[base as usize].template.clone());
    (template.life.kind, template.life.own_hooks) = (index as u32, 0);
    let kinds = Arc::make_mut(&mut cast.kinds);
    kinds.splice(index..kinds.len().min(index + 1), [Kind { name: name.into(), base, template }]);

    let (table, tables, subject) = (lua.new_table(), lua.private(Private::Kinds), Subject::Kind(index as u32));
    if let Value::Table(old) = lua.get(tables, index as i64 + 1) {
        cast.subjects.remove(&lua.identity(old));
    }
    lua.set(tables, index as i64 + 1, table);
    lua.set_metatable(table, metatable(lua));
    cast.subjects.insert(lua.identity(table), subject);
    cast.kinds_have_changed = true;
    lua.charge(64 + cast.kinds.len());
    definition.map(|definition| set_all(lua, machine, subject, table, definition)).transpose()?;
    account(lua, machine)?;
    lua.reply(table)
}

/// By kind, the fields that are numbers, strings or booleans.
#[cfg(feature = "editor")]
pub fn kind_fields(lua: &mut Lua) -> Vec<crate::value::Properties> {
    use crate::value::{Properties, Value as Plain};
    let note = |fields: &mut Properties, key: Value, value: Value| {
        let plain = match value {
            Value::Bool(truth) => Plain::Bool(truth),
            Value::Integer(number) => Plain::Integer(number),
            Value::Float(number) => Plain::Float(number),
            Value::Text(text) => Plain::Text(text.into()),
            _ => return true,
        };
        <&str>::from_lua(key).into_iter().for_each(|name| _ = fields.entry(name.into()).or_insert(plain.clone()));
        fields.len() < 256
    };
    let count = lua.machine().cast.kinds.len();
    let fields_of = |kind: usize| {
        lua.scope(|lua| {
            let ((lua, machine), mut fields) = (lua.split(), Properties::new());
            for kind in machine.cast.lineage(kind as u32) {
                if let Value::Table(table) = lua.get(lua.private(Private::Kinds), i64::from(kind) + 1) {
                    lua.collect(table, &mut fields, note);
                }
            }
            fields.remove("extends");
            fields
        })
    };
    (0..count).map(fields_of).collect()
}
