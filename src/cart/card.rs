//! What a game keeps between runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use twox_hash::XxHash3_64;

use crate::error::LoadError;
use crate::value::Value;
use crate::wording;

pub const CARD_BYTES: usize = 128 << 10;

const MAGIC: &[u8] = b"DTCARD";
const VERSION: u16 = 1;

/// The values that a game has saved, by name. The default card is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryCard {
    values: Arc<BTreeMap<String, Value>>,
    /// Of the encoded names and values.
    bytes: usize,
}

impl MemoryCard {
    /// Reads what [`Self::to_bytes`] wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the bytes are damaged, or from a later release.
    pub fn from_bytes(file: &[u8]) -> Result<Self, LoadError> {
        let damaged = || LoadError::new("the memory card is damaged");
        let (body, checksum) = file.split_last_chunk().filter(|_| file.len() <= 2 * CARD_BYTES).ok_or_else(damaged)?;
        let whole = body.strip_prefix(MAGIC).filter(|_| XxHash3_64::oneshot(body) == u64::from_le_bytes(*checksum));
        let (version, values) = whole.and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
        if u16::from_le_bytes(*version) > VERSION {
            return Err(LoadError::new("the memory card is from a later release. Use a newer Dreamtick"));
        }
        let stored: BTreeMap<String, Stored> = postcard::from_bytes(values).map_err(|_| damaged())?;
        let values: BTreeMap<String, Value> = stored.into_iter().map(|(name, value)| (name, value.into())).collect();
        Ok(Self { bytes: values.iter().map(|(name, value)| entry_bytes(name, value)).sum(), values: Arc::new(values) })
    }

    /// The card as a versioned, checksummed file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored: BTreeMap<&String, Stored> = self.values.iter().map(|(name, value)| (name, value.into())).collect();
        let values = postcard::to_stdvec(&stored).expect("values have a known length");
        let mut file = [MAGIC, &VERSION.to_le_bytes(), &values].concat();
        file.extend(XxHash3_64::oneshot(&file).to_le_bytes());
        file
    }

    /// The card as it stands in a replay, and in a browser's storage.
    pub(crate) fn to_text(&self) -> String {
        BASE64_STANDARD.encode(self.to_bytes())
    }

    pub(crate) fn from_text(text: &str) -> Result<Self, String> {
        let bytes = BASE64_STANDARD.decode(text).map_err(|_| "the memory card is not base64")?;
        Self::from_bytes(&bytes).map_err(|error| error.to_string())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    /// Whether nothing has been written since `earlier` was cloned from it.
    #[cfg(any(feature = "desktop", target_family = "wasm"))]
    pub(crate) fn is_unchanged_from(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.values, &earlier.values)
    }

    /// This card, with what a game did to make `after` out of `before`. Other names keep their values.
    #[cfg(any(feature = "desktop", target_family = "wasm"))]
    pub(crate) fn with_changes(&self, before: &Self, after: &Self) -> Result<Self, String> {
        let mut merged = self.clone();
        // All go before any comes back, so that the card overflows only if the result does.
        for name in before.names_changed_in(after) {
            merged.set(name, None)?;
        }
        for name in before.names_changed_in(after) {
            merged.set(name, after.get(name).cloned())?;
        }
        Ok(merged)
    }

    /// A name may come twice.
    #[cfg(any(feature = "desktop", target_family = "wasm"))]
    pub(crate) fn names_changed_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let names = self.values.keys().chain(other.values.keys()).map(String::as_str);
        names.filter(|name| self.get(name) != other.get(name))
    }

    /// `None` removes the value. A card that would overflow stays as it was.
    pub(crate) fn set(&mut self, name: &str, value: Option<Value>) -> Result<(), String> {
        if self.get(name) == value.as_ref() {
            return Ok(());
        }
        let size = |value: Option<&Value>| value.map_or(0, |value| entry_bytes(name, value));
        let bytes = self.bytes - size(self.get(name)) + size(value.as_ref());
        if bytes > CARD_BYTES {
            let (needed, limit) = (wording::bytes(bytes), wording::bytes(CARD_BYTES));
            return Err(format!("the memory card is full: with \"{name}\" it would hold {needed} of {limit}"));
        }
        self.bytes = bytes;
        match value {
            Some(value) => Arc::make_mut(&mut self.values).insert(name.into(), value),
            None => Arc::make_mut(&mut self.values).remove(name),
        };
        Ok(())
    }
}

fn entry_bytes(name: &str, value: &Value) -> usize {
    postcard::to_stdvec(&(name, Stored::from(value))).expect("values have a known length").len()
}

/// A value on a card of version 1. Frozen: postcard stores a variant by its position.
#[derive(Serialize, Deserialize)]
enum Stored {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(ByteBuf),
    Table(#[serde(deserialize_with = "super::nesting::not_too_deep")] Vec<(Stored, Stored)>),
}

impl From<&Value> for Stored {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Integer(value) => Self::Integer(*value),
            Value::Float(value) => Self::Float(*value),
            Value::Text(text) => Self::Text(text.clone().into()),
            Value::Table(entries) => {
                Self::Table(entries.iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        }
    }
}

impl From<Stored> for Value {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Bool(value) => Self::Bool(value),
            Stored::Integer(value) => Self::Integer(value),
            Stored::Float(value) => Self::Float(value),
            Stored::Text(text) => Self::Text(text.into_vec()),
            Stored::Table(entries) => {
                Self::Table(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::MAX_DEPTH;

    #[test]
    fn the_frozen_card_is_written_back_byte_for_byte() {
        let file = include_bytes!("../../tests/frozen/1/game.card");
        let card = MemoryCard::from_bytes(file).unwrap();
        assert_eq!(card.to_bytes(), file);
        // All but the magic, the version, the count of values and the checksum.
        assert_eq!(card.bytes(), file.len() - 6 - 2 - 1 - 8);
    }

    #[test]
    fn decoding_stops_at_the_depth_limit() {
        for (depth, fits) in [(MAX_DEPTH, true), (MAX_DEPTH + 1, false)] {
            let mut card = MemoryCard::default();
            card.set("deep", Some((0..depth).fold(Value::Bool(true), |inner, _| Value::list([Some(inner)])))).unwrap();
            assert_eq!(MemoryCard::from_bytes(&card.to_bytes()).ok(), fits.then_some(card));
        }
    }
}
