//! JSON as a plain value. It is read by a visitor so that each of our own complaints has a line too.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::import::Result;
use crate::import::files::error_in;
use crate::import::text::Source;
use crate::value::{MAX_DEPTH, Properties, Value};
use crate::wording::shortened;

pub fn read(mut source: Source) -> Result<Value> {
    source.relax_json();
    let Root(value) = source.json(&source.text)?;
    value.ok_or_else(|| error_in(&source.path, "it holds only null"))
}

struct Root(Option<Value>);

impl<'de> Deserialize<'de> for Root {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Nested { depth: 0 }.deserialize(deserializer).map(Self)
    }
}

/// Reads a value that has so many tables round it. Null is `None`.
#[derive(Clone, Copy)]
struct Nested {
    depth: usize,
}

type Read<E> = std::result::Result<Option<Value>, E>;

impl Nested {
    fn inner<E: de::Error>(self) -> std::result::Result<Self, E> {
        match self.depth {
            MAX_DEPTH => Err(E::custom(format_args!("tables nest more than {MAX_DEPTH} deep"))),
            depth => Ok(Self { depth: depth + 1 }),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Nested {
    type Value = Option<Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Read<D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Nested {
    type Value = Option<Value>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Read<E> {
        Ok(None)
    }

    fn visit_bool<E>(self, truth: bool) -> Read<E> {
        Ok(Some(Value::Bool(truth)))
    }

    fn visit_i64<E>(self, number: i64) -> Read<E> {
        Ok(Some(Value::Integer(number)))
    }

    fn visit_u64<E>(self, number: u64) -> Read<E> {
        Ok(Some(number.try_into().map_or(Value::Float(number as f64), Value::Integer)))
    }

    fn visit_f64<E>(self, number: f64) -> Read<E> {
        Ok(Some(Value::Float(number)))
    }

    fn visit_str<E>(self, text: &str) -> Read<E> {
        Ok(Some(Value::text(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Read<A::Error> {
        let inner = self.inner()?;
        let items = std::iter::from_fn(|| items.next_element_seed(inner).transpose());
        Ok(Some(Value::list(items.collect::<std::result::Result<Vec<_>, _>>()?)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Read<A::Error> {
        let inner = self.inner()?;
        let mut fields = Properties::new();
        while let Some(name) = members.next_key::<String>()? {
            if fields.contains_key(&name) {
                return Err(de::Error::custom(format_args!("\"{}\" is given twice. Take one out", shortened(&name))));
            }
            fields.extend(members.next_value_seed(inner)?.map(|value| (name, value)));
        }
        Ok(Some(Value::record(fields)))
    }
}
