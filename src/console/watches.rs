//! The values that a game names for its tests, each as a line of text.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Bound;
use std::sync::Arc;

use crate::value::Value;
use crate::wording::shortened;

const MAX_WATCHES: usize = 4096;
const MAX_TEXT: usize = 1024;

/// A value stays until it is watched again. A table becomes one value for each field, as in `player.x`.
#[derive(Clone, Debug, Default)]
pub struct Watches {
    values: Arc<BTreeMap<String, String>>,
    /// Memory to write a value in.
    scratch: String,
}

impl Watches {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Changes a value that is watched already, without allocating. Returns `false` if it is not.
    pub fn replace(&mut self, name: &str, value: Scalar) -> bool {
        let Some(old) = self.values.get(name).filter(|_| !matches!(value, Scalar::Text(text) if text.len() > MAX_TEXT))
        else {
            return false;
        };
        self.scratch.clear();
        _ = write!(self.scratch, "{value}");
        if *old != self.scratch {
            Arc::make_mut(&mut self.values).get_mut(name).expect("it was just there").clone_from(&self.scratch);
        }
        true
    }

    pub fn set(&mut self, name: &str, value: Option<&Value>) -> Result<(), String> {
        let mut fresh = BTreeMap::new();
        value.map(|value| flatten(name.into(), value, &mut fresh)).transpose()?;
        let following = self.values.range::<str, _>((Bound::Included(name), Bound::Unbounded));
        let family = following.take_while(|(other, _)| other.starts_with(name));
        let old = family.filter(|(other, _)| other.len() == name.len() || other[name.len()..].starts_with('.'));
        if old.clone().eq(&fresh) {
            return Ok(());
        }
        let old: Vec<String> = old.map(|(name, _)| name.clone()).collect();
        if self.values.len() - old.len() + fresh.len() > MAX_WATCHES {
            return Err(format!("at most {MAX_WATCHES} values can be watched at once"));
        }
        let values = Arc::make_mut(&mut self.values);
        old.iter().for_each(|name| drop(values.remove(name)));
        values.extend(fresh);
        Ok(())
    }
}

fn flatten(name: String, value: &Value, into: &mut BTreeMap<String, String>) -> Result<(), String> {
    match value {
        Value::Table(entries) if !entries.is_empty() => entries.iter().try_for_each(|(key, value)| {
            flatten(format!("{name}.{}", key.as_str().map_or_else(|| literal(key), Into::into)), value, into)
        }),
        _ if name.is_empty() || name.len() > MAX_TEXT || name.contains(char::is_control) => {
            Err(format!("the name {:?} must be one line of 1 to {MAX_TEXT} bytes", shortened(&name)))
        }
        Value::Text(text) if text.len() > MAX_TEXT => Err(format!("a watched string can be at most {MAX_TEXT} bytes")),
        _ => {
            into.insert(name, literal(value));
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
