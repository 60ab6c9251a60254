//! Copies plain data between Lua and the machine.

use std::cmp::Ordering;

use super::Lua;
use crate::error::Result;
use crate::fuel::Fuel;
use crate::game::Script;
use crate::lua::{Table, Value, mismatch};
use crate::value::{self, MAX_DEPTH, Properties};
use crate::wording::shortened;

/// How many values and bytes of text one copy out of Lua may hold. It also ends tables that share their insides.
const MAX_VALUES: usize = 100_000;
const MAX_TEXT: usize = 1 << 20;

/// To copy, sort and free one.
const WORK_PER_VALUE: usize = 24;

/// Sets `table[key]` to a copy of `data`.
pub fn store(lua: &mut Lua, table: Table, key: Value, data: &value::Value) {
    if lua.fuel().is_spent() {
        return;
    }
    lua.scope(|lua| {
        let copy = to_lua(lua, data);
        lua.set_any(table, key, copy);
    });
}

pub fn to_lua<'f: 'a, 'a>(lua: &mut Lua<'f>, data: &'a value::Value) -> Value<'a> {
    let value::Value::Table(entries) = data else { return scalar(data) };
    let table = lua.new_table();
    entries.iter().for_each(|(key, data)| store(lua, table, scalar(key), data));
    Value::Table(table)
}

fn scalar(data: &value::Value) -> Value<'_> {
    match data {
        value::Value::Bool(truth) => Value::Bool(*truth),
        value::Value::Integer(number) => Value::Integer(*number),
        value::Value::Float(number) => Value::Float(*number),
        value::Value::Text(bytes) => Value::Text(bytes),
        value::Value::Table(_) => Value::Nil,
    }
}

pub fn properties_to_lua<'f>(lua: &mut Lua<'f>, properties: &Properties) -> Table<'f> {
    let table = lua.new_table();
    properties.iter().for_each(|(name, data)| store(lua, table, Value::Text(name.as_bytes()), data));
    table
}

/// `None` for anything but a number, a string or a boolean.
pub fn scalar_from_lua(value: Value) -> Option<value::Value> {
    match value {
        Value::Bool(truth) => Some(value::Value::Bool(truth)),
        Value::Integer(number) => Some(value::Value::Integer(number)),
        Value::Float(number) => Some(value::Value::Float(number)),
        Value::Text(bytes) => Some(value::Value::Text(bytes.into())),
        _ => None,
    }
}

/// `None` for nil. A table's entries come out in the order of `pairs`.
pub fn from_lua(lua: &mut Lua, value: Value) -> Result<Option<value::Value>> {
    if value.is_nil() {
        return Ok(None);
    }
    let mut copier = Copier::default();
    copier.copy(lua, value, 0).map(Some).map_err(|error| match copier.failed_field {
        Some(name) => error.reworded(|problem| format!("in the field \"{name}\", {problem}")),
        None => error,
    })
}

#[derive(Default)]
struct Copier {
    values: usize,
    text: usize,
    /// The innermost named field that could not be copied.
    failed_field: Option<String>,
}

impl Copier {
    fn copy(&mut self, lua: &mut Lua, value: Value, depth: usize) -> Result<value::Value> {
        let bytes = if let Value::Text(bytes) = value { bytes.len() } else { 0 };
        self.text += bytes;
        if self.values > MAX_VALUES || self.text > MAX_TEXT {
            return Err("the value is far too large".into());
        }
        lua.charge(bytes / 8);
        let Value::Table(table) = value else {
            let problem = || format!("the value {}", mismatch("made of numbers, strings, booleans and tables", value));
            return Ok(scalar_from_lua(value).ok_or_else(problem)?);
        };
        if depth == MAX_DEPTH {
            return Err(format!("tables nest more than {MAX_DEPTH} deep, or one holds itself").into());
        }
        let identity = lua.identity(table);
        if lua.state().proxies.get(identity).is_some() {
            return Err(
                "an entity cannot be copied whole. Give a table of the fields you want, as in { x = self.x }".into()
            );
        }
        lua.scope(|lua| self.copy_table(lua, table, depth))
    }

    fn copy_table(&mut self, lua: &mut Lua, table: Table, depth: usize) -> Result<value::Value> {
        let mut entries = Vec::new();
        lua.collect(table, &mut entries, |entries, key, value| {
            entries.push((key, value));
            entries.len() <= MAX_VALUES
        });
        self.values += entries.len();
        lua.fuel().spend(entries.len(), WORK_PER_VALUE)?;
        if entries.iter().any(|&(key, _)| rank(key).is_none()) {
            return Err("the keys of a table must be numbers, strings or booleans".into());
        }
        entries.sort_unstable_by(|&(a, _), &(b, _)| compare(a, b, lua.fuel()));
        let mut copies = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            let key = self.copy(lua, key, depth)?;
            let value = self.copy(lua, value, depth + 1).inspect_err(|_| {
                self.failed_field = self.failed_field.take().or_else(|| key.as_str().map(shortened));
            })?;
            copies.push((key, value));
        }
        Ok(value::Value::Table(copies))
    }
}

fn rank(key: Value) -> Option<(u8, f64)> {
    match key {
        Value::Integer(number) => Some((0, number as f64)),
        Value::Float(number) => Some((0, number)),
        Value::Text(_) => Some((1, 0.0)),
        Value::Bool(truth) => Some((2, truth.into())),
        _ => None,
    }
}

/// The order of `pairs`.
pub fn compare(a: Value, b: Value, fuel: &Fuel) -> Ordering {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(&b),
        (Value::Text(a), Value::Text(b)) => {
            fuel.charge(1 + a.len().min(b.len()) / 64);
            a.cmp(b)
        }
        _ => rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal),
    }
}
