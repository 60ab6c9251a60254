//! The values that a game names for its tests, each as a line of text.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use crate::error::Result;
use crate::fuel::Fuel;
use crate::value::Value;
use crate::wording::shortened;

const MAX_WATCHES: usize = 4096;
const MAX_TEXT: usize = 1024;

/// To write a value out and file it, beside a unit for each byte.
const WORK_PER_VALUE: usize = 64;

/// A value stays until it is watched again. A table becomes one value for each field, as in `player.x`.
#[derive(Clone, Debug, Default)]
pub struct Watches {
    values: Arc<BTreeMap<String, String>>,
}

impl Watches {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Changes a value that is watched already, without allocating. Returns `false` if it is not.
    pub fn replace(&mut self, name: &str, value: Scalar, buffer: &mut String, fuel: &Fuel) -> bool {
        let Some(old) = self.values.get(name) else { return false };
        if matches!(value, Scalar::Text(text) if text.len() > MAX_TEXT) {
            return false;
        }
        buffer.clear();
        _ = write!(buffer, "{value}");
        fuel.charge(WORK_PER_VALUE / 2 + buffer.len());
        if old != buffer {
            Arc::make_mut(&mut self.values).get_mut(name).expect("it was just there").clone_from(buffer);
        }
        true
    }

    /// Replaces a name's value, and those of its fields. `None` stops watching them.
    pub fn set(&mut self, name: &str, value: Option<&Value>, fuel: &Fuel) -> Result<()> {
        let mut fresh = BTreeMap::new();
        if let Some(value) = value {
            flatten(name.into(), value, &mut fresh, fuel)?;
        }
        // The slash is the character after the dot, so these are the names that start with "name.".
        let fields = self.values.range(format!("{name}.")..format!("{name}/"));
        let old: Vec<_> = self.values.get_key_value(name).into_iter().chain(fields).collect();
        fuel.spend(1 + old.len(), WORK_PER_VALUE + name.len() / 4)?;
        if old.iter().copied().eq(&fresh) {
            return Ok(());
        }
        if self.values.len() - old.len() + fresh.len() > MAX_WATCHES {
            return Err(format!("at most {MAX_WATCHES} values can be watched at once").into());
        }
        let old: Vec<String> = old.into_iter().map(|(name, _)| name.clone()).collect();
        let values = Arc::make_mut(&mut self.values);
        for name in &old {
            values.remove(name);
        }
        values.extend(fresh);
        Ok(())
    }
}

fn flatten(name: String, value: &Value, into: &mut BTreeMap<String, String>, fuel: &Fuel) -> Result<()> {
    fuel.spend(1, WORK_PER_VALUE + name.len())?;
    match value {
        Value::Table(entries) if !entries.is_empty() => entries.iter().try_for_each(|(key, value)| {
            flatten(format!("{name}.{}", key.as_str().map_or_else(|| literal(key), Into::into)), value, into, fuel)
        }),
        _ if name.is_empty() || name.len() > MAX_TEXT || name.contains(char::is_control) => {
            Err(format!("the name {:?} must be one line of 1 to {MAX_TEXT} bytes", shortened(&name)).into())
        }
        Value::Text(text) if text.len() > MAX_TEXT => {
            Err(format!("a watched string can be at most {MAX_TEXT} bytes").into())
        }
        _ => {
            let text = literal(value);
            fuel.charge(text.len());
            into.insert(name, text);
            Ok(())
        }
    }
}

fn literal(value: &Value) -> String {
    match *value {
        Value::Bool(truth) => Scalar::Bool(truth).to_string(),
        Value::Integer(number) => Scalar::Integer(number).to_string(),
        Value::Float(number) => Scalar::Float(number).to_string(),
        Value::Text(ref bytes) => Scalar::Text(bytes).to_string(),
        Value::Table(_) => "{}".into(),
    }
}

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'a [u8]),
}

/// Numbers that Lua calls equal are written alike, so that changing `3` to `3.0` fails no test.
impl fmt::Display for Scalar<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Integer(number) => write!(out, "{number}"),
            Self::Float(number) if number as i64 as f64 == number => write!(out, "{}", number as i64),
            Self::Float(number) if number.is_nan() => write!(out, "nan"),
            Self::Float(number) if (1e-5..1e16).contains(&number.abs()) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number:e}"),
            Self::Text(bytes) => {
                out.write_char('"')?;
                for chunk in bytes.utf8_chunks() {
                    chunk.valid().chars().try_for_each(|character| match character {
                        '"' | '\\' => write!(out, "\\{character}"),
                        _ if character.is_control() => write!(out, "\\u{{{:x}}}", u32::from(character)),
                        _ => out.write_char(character),
                    })?;
                    chunk.invalid().iter().try_for_each(|byte| write!(out, "\\x{byte:02x}"))?;
                }
                out.write_char('"')
            }
        }
    }
}
