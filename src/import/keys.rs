//! The keys of a TOML table, checked against the fields of the struct that it is read into.
//!
//! serde refuses an unknown key too, but only with a message, and that lists every field where a near match says more.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use toml::de::{DeTable, DeValue};

use super::Result;
use super::text::Source;
use crate::wording::unknown;

/// Refuses the first key that is not a field of `T`.
pub fn check<T: DeserializeOwned>(source: &Source, table: &DeTable) -> Result<()> {
    let fields = fields_of::<T>();
    let strangers = table.keys().filter(|key| !fields.contains(&key.get_ref().as_ref()));
    match strangers.min_by_key(|key| key.span().start) {
        Some(key) => Err(source.syntax_error(key.span().start, unknown("setting", key.get_ref(), fields))),
        None => Ok(()),
    }
}

pub fn check_each<T: DeserializeOwned>(source: &Source, parent: &DeTable, key: &str) -> Result<()> {
    tables_under(parent, key).try_for_each(|table| check::<T>(source, table))
}

/// Each `[key.name]`. What is not a table is left for serde to refuse.
pub fn tables_under<'a, 'text>(parent: &'a DeTable<'text>, key: &str) -> impl Iterator<Item = &'a DeTable<'text>> {
    let section = parent.get(key).and_then(|section| section.get_ref().as_table());
    section.into_iter().flat_map(|section| section.values()).filter_map(|entry| entry.get_ref().as_table())
}

pub fn whole_number(value: &DeValue) -> Option<u64> {
    let integer = value.as_integer()?;
    u64::from_str_radix(integer.as_str(), integer.radix()).ok()
}

fn fields_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut fields: &[&str] = &[];
    _ = T::deserialize(FieldProbe(&mut fields));
    fields
}

/// Notes the fields that a struct asks for, and gives it nothing.
struct FieldProbe<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldProbe<'_> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> std::result::Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> std::result::Result<V::Value, Error> {
        Err(Error::custom("a probe has no data"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
