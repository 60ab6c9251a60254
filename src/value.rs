//! Plain data that passes between files and Lua: properties of maps, and what is on the memory card.

use std::collections::BTreeMap;

/// How deep tables may nest.
pub const MAX_DEPTH: usize = 32;

pub type Properties = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// Lua's strings need not be UTF-8.
    Text(Vec<u8>),
    Table(Vec<(Value, Value)>),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// A table indexed from 1. Each `None` leaves a hole.
    pub fn list(items: impl IntoIterator<Item = Option<Value>>) -> Self {
        Self::Table((1..).zip(items).filter_map(|(index, item)| Some((Self::Integer(index), item?))).collect())
    }

    pub fn record(fields: Properties) -> Self {
        Self::Table(fields.into_iter().map(|(name, value)| (Self::Text(name.into()), value)).collect())
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Old maps have only text properties, so "true" and "1" count too.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true) | Self::Integer(1)) || matches!(self.as_str(), Some("true" | "1"))
    }

    /// What it takes of main RAM while its level is loaded.
    pub fn ram_bytes(&self) -> usize {
        16 + match self {
            Self::Text(bytes) => bytes.len(),
            Self::Table(entries) => entries.iter().map(|(key, value)| key.ram_bytes() + value.ram_bytes()).sum(),
            _ => 0,
        }
    }
}

/// Whether a property is there and true, or `None` if it is not there.
pub fn flag(properties: &Properties, name: &str) -> Option<bool> {
    properties.get(name).map(Value::is_true)
}

pub fn ram_bytes(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| name.len() + value.ram_bytes()).sum()
}
