//! Custom properties.

use super::tree::Element;
use crate::import::Result;
use crate::import::files::Files;
use crate::import::level::portable_path;
use crate::value::{MAX_DEPTH, Properties, Value};

pub fn read(files: &Files, owner: Element) -> Result<Properties> {
    members(files, owner, 0)
}

fn members(files: &Files, owner: Element, depth: usize) -> Result<Properties> {
    let mut properties = Properties::new();
    for property in owner.children("properties").flat_map(|list| list.children("property")) {
        let name = property.required("name", property.text("name"))?;
        properties.extend(value(files, property, depth)?.map(|value| (name.into(), value)));
    }
    Ok(properties)
}

/// `None` for a colour, file or object that is not set.
fn value(files: &Files, property: Element, depth: usize) -> Result<Option<Value>> {
    if depth + 1 >= MAX_DEPTH {
        return Err(property.error(format_args!("properties nest more than {MAX_DEPTH} deep")));
    }
    let (name, text) =
        (property.text("name").unwrap_or_default(), property.text("value").unwrap_or(property.content()));
    let warn = |message: &str| files.warn(property.file().display(), format_args!("the property \"{name}\" {message}"));
    Ok(match property.text("type").unwrap_or("string") {
        "string" => Some(Value::text(text)),
        "int" => Some(Value::Integer(property.integer("value", i64::MIN..=i64::MAX)?.unwrap_or(0))),
        "float" => Some(Value::Float(
            text.trim().parse().or_else(|_| property.number("value").map(Option::unwrap_or_default))?,
        )),
        "bool" => Some(Value::Bool(property.flag("value")?.unwrap_or(false))),
        "object" => property.integer("value", 0..=i64::MAX)?.filter(|&id| id != 0).map(Value::Integer),
        "color" => property.color("value")?.map(|(rgb, alpha)| {
            if alpha < 1.0 {
                warn("loses its alpha, as colours are 0xRRGGBB");
            }
            Value::Integer(rgb.into())
        }),
        "file" => Some(portable_path(text)).filter(|path| !path.is_empty()).map(|path| {
            if path.len() != text.len() {
                warn("is an absolute path, and keeps only the file's name");
            }
            Value::text(&path)
        }),
        "class" => Some(Value::record(members(files, property, depth + 1)?)),
        "list" => {
            let items = property.children("item").map(|item| value(files, item, depth + 1));
            Some(Value::list(items.collect::<Result<Vec<_>>>()?))
        }
        other => {
            warn(&format!("is of the unknown type \"{other}\", and is kept as a string"));
            Some(Value::text(text))
        }
    })
}
