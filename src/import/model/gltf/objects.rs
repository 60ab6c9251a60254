//! A level's nodes as objects, with the custom properties that glTF keeps as `extras`.

use gltf::json::Extras;
use serde_json::Value as Json;

use super::document::Document;
use super::nodes;
use crate::import::Result;
use crate::map::{Object, Outline};
use crate::value::{self, Properties, Value, flag};
use crate::wording::shortened;

/// The ends of names that stand for a property being false.
const SUFFIXES: [(&str, &str); 2] = [("-seen", "solid"), ("-solid", "visible")];

const FLAGS: [&str; 4] = ["solid", "visible", "one_way", "blocks_camera"];
const DISTANCES: [&str; 2] = ["visible_within", "visible_beyond"];

/// One for each node of the scene, in the order of the model's rig, and the scene's own properties.
pub fn read(document: &Document) -> Result<(Vec<Object>, Properties)> {
    let root = &document.root;
    let objects = (1..).zip(nodes::order(document)?).map(|(id, index)| {
        let node = &root.nodes[index];
        let name = node.name.clone().unwrap_or_default();
        let in_node = |problem: String| document.error(format_args!("in the node \"{}\", {problem}", shortened(&name)));
        let mesh = node.mesh.map(|mesh| document.get(&root.meshes, mesh, "mesh")).transpose()?;
        let mut properties = mesh.map_or(Ok(Properties::new()), |mesh| properties_of(&mesh.extras)).map_err(in_node)?;
        properties.extend(properties_of(&node.extras).map_err(in_node)?);
        let class = interpret(&name, &mut properties).map_err(in_node)?;
        let visible = flag(&properties, "visible").unwrap_or(true);
        Ok(Object { id, name, class, outline: Outline::Point, visible, alpha: 1.0, properties, ..Object::default() })
    });
    let objects = objects.collect::<Result<_>>()?;
    let of_scene = nodes::scene(document)?.map_or(Ok(Properties::new()), |scene| properties_of(&scene.extras));
    Ok((objects, of_scene.map_err(|problem| document.error(format_args!("in the scene, {problem}")))?))
}

/// Returns the kind that a node is named for, and tidies the properties that mean something to the console.
fn interpret(name: &str, properties: &mut Properties) -> std::result::Result<String, String> {
    // Blender numbers copies, as in "coin.001".
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut stem = name.rsplit_once('.').filter(|(_, number)| is_number(number)).map_or(name, |(stem, _)| stem);
    for (suffix, property) in SUFFIXES {
        if let Some(rest) = stem.strip_suffix(suffix) {
            stem = rest;
            properties.entry(property.into()).or_insert(Value::Bool(false));
        }
    }
    for name in FLAGS {
        let Some(value) = properties.get_mut(name) else { continue };
        // A new property in Blender is a number until its type is changed.
        *value = match (&*value, value.as_number(), value.as_str()) {
            (Value::Bool(true), ..) | (_, Some(1.0), _) | (.., Some("true" | "True")) => Value::Bool(true),
            (Value::Bool(false), ..) | (_, Some(0.0), _) | (.., Some("false" | "False")) => Value::Bool(false),
            _ => return Err(format!("the property \"{name}\" must be true or false")),
        };
    }
    let is_distance = |value: &Value| value.as_number().is_some_and(|distance| distance >= 0.0);
    if let Some(name) = DISTANCES.into_iter().find(|&name| !properties.get(name).is_none_or(is_distance)) {
        return Err(format!("the property \"{name}\" must be a number from 0 up, as in 40"));
    }
    let is_pair = |value: &Value| matches!(value, Value::Table(items) if items.len() == 2 && items.iter().all(|(_, item)| item.as_number().is_some()));
    if !properties.get("scroll").is_none_or(is_pair) {
        return Err("the property \"scroll\" must be two numbers, as in [0.01, 0]".into());
    }
    match properties.remove("kind") {
        Some(kind) => Ok(kind.as_str().ok_or("the property \"kind\" must be a kind's name")?.trim().into()),
        None => Ok(stem.trim().into()),
    }
}

fn properties_of(extras: &Extras) -> std::result::Result<Properties, String> {
    let Some(text) = extras else { return Ok(Properties::new()) };
    let json =
        serde_json::from_str(text.get()).map_err(|error| format!("the custom properties cannot be read: {error}"))?;
    // glTF allows any JSON here, and only an object has names.
    let Json::Object(members) = json else { return Ok(Properties::new()) };
    members_of(&members, 1)
}

fn members_of(members: &serde_json::Map<String, Json>, depth: usize) -> std::result::Result<Properties, String> {
    let member =
        |(name, json): (&String, &Json)| value_of(json, depth).map(|value| Some((name.clone(), value?))).transpose();
    members.iter().filter_map(member).collect()
}

fn value_of(json: &Json, depth: usize) -> std::result::Result<Option<Value>, String> {
    if depth >= value::MAX_DEPTH {
        return Err(format!("the custom properties nest more than {} deep", value::MAX_DEPTH));
    }
    Ok(match json {
        Json::Null => None,
        Json::Bool(truth) => Some(Value::Bool(*truth)),
        Json::Number(number) => number.as_i64().map(Value::Integer).or(number.as_f64().map(Value::Float)),
        Json::String(text) => Some(Value::text(text)),
        Json::Array(items) => Some(Value::list(
            items.iter().map(|item| value_of(item, depth + 1)).collect::<std::result::Result<Vec<_>, _>>()?,
        )),
        Json::Object(members) => Some(Value::record(members_of(members, depth + 1)?)),
    })
}
