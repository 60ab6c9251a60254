//! Copies plain data between Lua and the machine.

use std::cmp::Ordering;

use super::world::is_entity;
use crate::script::lua::{Error, Lua, Result, Table, Value, mismatch};
use crate::value::{self, MAX_DEPTH, Properties};
use crate::wording::shortened;

/// How many values and bytes of text one copy out of Lua may hold. It also ends tables that share their insides.
const MAX_VALUES: usize = 100_000;
const MAX_TEXT: usize = 1 << 20;

const IN_FIELD: &str = "in the field";

/// Sets `table[key]` to a copy of `data`.
pub fn store(lua: &mut Lua, table: Table, key: Value, data: &value::Value) {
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

/// A table's entries come out in the order of `pairs`.
pub fn from_lua(lua: &mut Lua, value: Value) -> Result<value::Value> {
    let mut copier = Copier { values: 0, text: 0 };
    let copy = copier.copy(lua, value, 0);
    lua.charge(copier.values * 16 + copier.text / 8);
    copy
}

struct Copier {
    values: usize,
    text: usize,
}

impl Copier {
    fn copy(&mut self, lua: &mut Lua, value: Value, depth: usize) -> Result<value::Value> {
        self.text += if let Value::Text(bytes) = value { bytes.len() } else { 0 };
        Ok(match value {
            _ if self.values > MAX_VALUES || self.text > MAX_TEXT => return Err("the value is far too large".into()),
            Value::Bool(truth) => value::Value::Bool(truth),
            Value::Integer(number) => value::Value::Integer(number),
            Value::Float(number) => value::Value::Float(number),
            Value::Text(bytes) => value::Value::Text(bytes.into()),
            Value::Table(_) if depth == MAX_DEPTH => {
                return Err(format!("tables nest more than {MAX_DEPTH} deep, or one holds itself").into());
            }
            Value::Table(table) if is_entity(lua, table) => {
                return Err(
                    "an entity cannot be copied whole. Give a table of the fields you want, as in { x = self.x }"
                        .into(),
                );
            }
            Value::Table(table) => lua.scope(|lua| self.copy_table(lua, table, depth))?,
            _ => {
                return Err(
                    format!("the value {}", mismatch("made of numbers, strings, booleans and tables", value)).into()
                );
            }
        })
    }

    fn copy_table(&mut self, lua: &mut Lua, table: Table, depth: usize) -> Result<value::Value> {
        let mut entries = Vec::new();
        lua.collect(table, &mut entries, |entries, key, value| {
            entries.push((key, value));
            entries.len() <= MAX_VALUES
        });
        self.values += entries.len();
        if entries.iter().any(|&(key, _)| rank(key).is_none()) {
            return Err("the keys of a table must be numbers, strings or booleans".into());
        }
        entries.sort_unstable_by(|&(a, _), &(b, _)| compare(a, b));
        let copy = |(key, value)| {
            let key = self.copy(lua, key, depth)?;
            match (self.copy(lua, value, depth + 1), key.as_str()) {
                (Err(Error::Mistake(problem)), Some(name)) if !problem.starts_with(IN_FIELD) => {
                    Err(format!("{IN_FIELD} \"{}\", {problem}", shortened(name)).into())
                }
                (value, _) => Ok((key, value?)),
            }
        };
        entries.into_iter().map(copy).collect::<Result<_>>().map(value::Value::Table)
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

pub fn compare(a: Value, b: Value) -> Ordering {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(&b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        _ => rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal),
    }
}
