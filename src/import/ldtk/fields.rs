//! The custom fields of levels and entities.

use serde_json::Value as Json;

use super::{Importer, schema};
use crate::import::level::{parse_color, portable_path};
use crate::value::{Properties, Value};

impl Importer<'_> {
    /// Points are given in cells of `grid_size`.
    pub(super) fn fields(&self, fields: &[schema::Field], grid_size: f64) -> Properties {
        let field = |field: &schema::Field| {
            let kind = field.kind.trim_start_matches("Array<").trim_end_matches('>');
            let value = match &field.value {
                Json::Array(items) => Value::list(items.iter().map(|item| self.value(kind, item, grid_size))),
                single => self.value(kind, single, grid_size)?,
            };
            Some((field.identifier.clone(), value))
        };
        fields.iter().filter_map(field).collect()
    }

    fn value(&self, kind: &str, json: &Json, grid_size: f64) -> Option<Value> {
        let record = |fields: &[(&str, Value)]| {
            Value::record(fields.iter().map(|(name, value)| ((*name).into(), value.clone())).collect())
        };
        Some(match (kind, json) {
            (_, Json::Null) => return None,
            ("Color", Json::String(color)) => Value::Integer(parse_color(color)?.0.into()),
            ("FilePath", Json::String(path)) => Value::text(&portable_path(path)),
            ("Point", _) => {
                let [column, row] = [json["cx"].as_i64()?, json["cy"].as_i64()?];
                let [x, y] = [column, row].map(|cell| Value::Float((cell as f64 + 0.5) * grid_size));
                record(&[("column", Value::Integer(column)), ("row", Value::Integer(row)), ("x", x), ("y", y)])
            }
            ("EntityRef", _) => {
                let Some(&(id, area)) = self.entities.get(json["entityIid"].as_str()?) else {
                    self.warn("a field refers to an entity that is gone, and is nil");
                    return None;
                };
                record(&[("id", Value::Integer(id.into())), ("area", Value::text(area))])
            }
            (_, Json::Object(members)) => Value::record(
                members.iter().filter_map(|(name, member)| Some((name.clone(), scalar("", member)?))).collect(),
            ),
            _ => scalar(kind, json)?,
        })
    }
}

fn scalar(kind: &str, json: &Json) -> Option<Value> {
    match json {
        Json::Bool(truth) => Some(Value::Bool(*truth)),
        Json::String(text) => Some(Value::text(text)),
        _ => json.as_i64().filter(|_| kind != "Float").map(Value::Integer).or(json.as_f64().map(Value::Float)),
    }
}
