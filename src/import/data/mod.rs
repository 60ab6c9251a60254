//! The files of `data/`. Each becomes a plain value when the game is built.

mod json;
mod table;

use std::path::Path;

use super::Result;
use super::files::{Files, error_in, extension};
use super::text::Source;
use crate::value::{MAX_DEPTH, Value};
use crate::wording::bytes;

/// As a table in Lua, more would not fit main RAM.
const MOST_BYTES: usize = 4 << 20;

/// These are text, so how an editor has saved one does not show.
const PROSE_KINDS: [&str; 8] = ["txt", "md", "ini", "xml", "yaml", "yml", "po", "ink"];

pub fn read(files: &Files, path: &Path) -> Result<Value> {
    let content = files.read(path)?;
    if content.len() > MOST_BYTES {
        let [size, limit] = [content.len(), MOST_BYTES].map(bytes);
        return Err(error_in(path, format_args!("the file is {size}, and a data file can be {limit}. Split it")));
    }
    match extension(path).as_str() {
        "json" => json::read(files.read_text(path)?),
        "toml" => read_toml(&files.read_text(path)?),
        "csv" => table::read(files, &files.read_text(path)?, b','),
        "tsv" => table::read(files, &files.read_text(path)?, b'\t'),
        kind if PROSE_KINDS.contains(&kind) => Ok(Value::text(&files.read_text(path)?.text)),
        _ => Ok(Value::Text(content)),
    }
}

fn read_toml(source: &Source) -> Result<Value> {
    let at_place =
        |error: toml::de::Error| source.syntax_error(error.span().map_or(0, |span| span.start), error.message());
    let root = toml::from_str(&source.text).map_err(at_place)?;
    value_of(toml::Value::Table(root), 0)
        .ok_or_else(|| error_in(&source.path, format_args!("tables nest more than {MAX_DEPTH} deep")))
}

fn value_of(item: toml::Value, depth: usize) -> Option<Value> {
    Some(match item {
        toml::Value::Boolean(truth) => Value::Bool(truth),
        toml::Value::Integer(number) => Value::Integer(number),
        toml::Value::Float(number) => Value::Float(number),
        toml::Value::String(text) => Value::Text(text.into()),
        toml::Value::Datetime(time) => Value::Text(time.to_string().into()),
        _ if depth == MAX_DEPTH => return None,
        toml::Value::Array(items) => {
            Value::list(items.into_iter().map(|item| value_of(item, depth + 1).map(Some)).collect::<Option<Vec<_>>>()?)
        }
        toml::Value::Table(members) => Value::record(
            members.into_iter().map(|(name, item)| Some((name, value_of(item, depth + 1)?))).collect::<Option<_>>()?,
        ),
    })
}
