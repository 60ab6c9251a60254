//! The values that a game names for its tests, each as a line of text.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Bound;
use std::sync::Arc;

use crate::value::Value;
use crate::wording::shortened;

const MAX_WATCHES: usize = 4096;
const MAX_TEXT: usize = 1024;

/// A value stays until it is watched again. A table becomes one value for each field, as in `player.x`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watches(Arc<BTreeMap<String, String>>);

impl Watches {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn set(&mut self, name: &str, value: Option<&Value>) -> Result<(), String> {
        let mut fresh = BTreeMap::new();
        value.map(|value| flatten(name.into(), value, &mut fresh)).transpose()?;
        let following = self.0.range::<str, _>((Bound::Included(name), Bound::Unbounded));
        let family = following.take_while(|(other, _)| other.starts_with(name));
        let old = family.filter(|(other, _)| other.len() == name.len() || other[name.len()..].starts_with('.'));
        if old.clone().eq(&fresh) {
            return Ok(());
        }
        let old: Vec<String> = old.map(|(name, _)| name.clone()).collect();
        if self.0.len() - old.len() + fresh.len() > MAX_WATCHES {
            return Err(format!("at most {MAX_WATCHES} values can be watched at once"));
        }
        let values = Arc::make_mut(&mut self.0);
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

/// Numbers that Lua calls equal are written alike, so that changing `3` to `3.0` fails no test.
fn literal(value: &Value) -> String {
    match *value {
        Value::Bool(truth) => truth.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) if number as i64 as f64 == number => (number as i64).to_string(),
        Value::Float(number) if number.is_nan() => "nan".into(),
        Value::Float(number) if (1e-5..1e16).contains(&number.abs()) => number.to_string(),
        Value::Float(number) => format!("{number:e}"),
        Value::Table(_) => "{}".into(),
        Value::Text(ref bytes) => {
            let mut text = String::from('"');
            for chunk in bytes.utf8_chunks() {
                for character in chunk.valid().chars() {
                    let _ = match character {
                        '"' | '\\' => write!(text, "\\{character}"),
                        _ if character.is_control() => write!(text, "\\u{{{:x}}}", u32::from(character)),
                        _ => write!(text, "{character}"),
                    };
                }
                chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\x{byte:02x}"));
            }
            text + "\""
        }
    }
}
