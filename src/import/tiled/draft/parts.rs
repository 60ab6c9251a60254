//! The parts of an item that XML and JSON lay out differently: outlines, animations, collision shapes and terrain sets.
//!
//! JSON keeps such a part as text until it is edited. Either way, it is handed out as the tree that XML would give.

use std::sync::Arc;

use glam::DVec2;
use serde_json::{Map, Value};

use super::{Field, Item};

/// Parts that in JSON are a bare list, with the tag of their members.
const BARE_LISTS: [(&str, &str); 2] = [("wangsets", "wangset"), ("animation", "frame")];

/// The lists inside a part, by their key in JSON and the tag of their members.
const INNER_LISTS: [(&str, &str); 3] = [("colors", "wangcolor"), ("wangtiles", "wangtile"), ("objects", "object")];

fn member_tag(lists: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    lists.iter().find(|(list, _)| *list == key).map(|&(_, tag)| tag)
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

impl Item {
    /// A copy of a part, which is empty if there is none.
    pub fn part(&self, tag: &str) -> Self {
        let found = match self.is_json {
            true => self.get(tag).and_then(|raw| serde_json::from_str(raw).ok()).map(|json| Self::from_json(tag, json)),
            false => self.tagged(tag).next().map(|(_, part)| part.clone()),
        };
        found.unwrap_or_else(|| self.fresh(tag))
    }

    /// One with nothing in it is taken out.
    pub fn set_part(&mut self, part: Self) {
        let place = self.children.iter().position(|child| child.tag == part.tag);
        match (part.children.is_empty(), self.is_json, place) {
            (true, ..) => {
                self.unset(&part.tag);
                self.children.retain(|child| child.tag != part.tag);
            }
            (false, true, _) => self.set(&part.tag, Field::Raw(part.to_json().to_string())),
            (false, false, Some(index)) => self.children[index] = Arc::new(part),
            (false, false, None) => self.children.push(Arc::new(part)),
        }
    }

    fn from_json(tag: &str, json: Value) -> Self {
        let mut item = Self { tag: tag.into(), is_json: true, ..Self::default() };
        let mut adopt = |tag, members: Vec<Value>| {
            item.children.extend(members.into_iter().map(|member| Arc::new(Self::from_json(tag, member))));
        };
        let mut fields = Vec::new();
        match (json, member_tag(&BARE_LISTS, tag)) {
            (Value::Array(members), Some(tag)) => adopt(tag, members),
            (Value::Object(members), _) => {
                for (key, value) in members {
                    let field = match (value, member_tag(&INNER_LISTS, &key)) {
                        (Value::Array(members), Some(tag)) => {
                            adopt(tag, members);
                            Field::List
                        }
                        (Value::String(text), _) => Field::Text(text),
                        (other, _) => Field::Raw(other.to_string()),
                    };
                    fields.push((key, field));
                }
            }
            _ => {}
        }
        Self { fields, ..item }
    }

    fn to_json(&self) -> Value {
        let members = |tag| self.tagged(tag).map(|(_, member)| member.to_json()).collect::<Vec<_>>();
        if let Some(tag) = member_tag(&BARE_LISTS, &self.tag) {
            return members(tag).into();
        }
        let mut object = Map::new();
        for (key, field) in &self.fields {
            let value = match field {
                Field::Text(text) => text.as_str().into(),
                Field::Raw(raw) => serde_json::from_str(raw).unwrap_or_default(),
                Field::List => Value::Array(Vec::new()),
            };
            object.insert(key.clone(), value);
        }
        for (key, list) in INNER_LISTS.map(|(key, tag)| (key, members(tag))) {
            if !list.is_empty() {
                object.insert(key.into(), list.into());
            }
        }
        object.into()
    }

    /// A list such as `0,1,0`, which JSON has in brackets.
    pub fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        self.get(name)?
            .trim()
            .trim_matches(['[', ']'])
            .split(',')
            .map(|number| number.trim().parse::<u8>().ok())
            .collect()
    }

    pub fn set_bytes(&mut self, name: &str, bytes: &[u8]) {
        let list = bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
        self.set(name, if self.is_json { Field::Raw(format!("[{list}]")) } else { Field::Text(list) });
    }

    /// Makes an object a "point" or an "ellipse".
    pub fn set_form(&mut self, form: &str) {
        if self.is_json { self.set_flag(form, true) } else { _ = self.push(self.fresh(form)) }
    }

    /// Of an object that is a polygon or a polyline: whether it is closed, and its points.
    pub fn points(&self) -> Option<(bool, Vec<DVec2>)> {
        let in_json = |tag| {
            let list: Vec<Value> = serde_json::from_str(self.get(tag)?).ok()?;
            list.iter().map(|point| Some(DVec2::new(point["x"].as_f64()?, point["y"].as_f64()?))).collect::<Option<_>>()
        };
        let in_xml = |tag| {
            let pairs = self.tagged(tag).next()?.1.get("points")?.split_whitespace();
            let point = |(x, y): (&str, &str)| Some(DVec2::new(x.parse().ok()?, y.parse().ok()?));
            pairs.map(|pair| point(pair.split_once(',')?)).collect()
        };
        [("polygon", true), ("polyline", false)]
            .into_iter()
            .find_map(|(tag, is_closed)| Some((is_closed, in_json(tag).or_else(|| in_xml(tag))?)))
    }

    pub fn set_points(&mut self, is_closed: bool, points: &[DVec2]) {
        let tag = if is_closed { "polygon" } else { "polyline" };
        let points = points.iter().map(|point| point.to_array().map(rounded));
        if self.is_json {
            let list: Vec<_> = points.map(|[x, y]| format!(r#"{{"x":{x},"y":{y}}}"#)).collect();
            return self.set(tag, Field::Raw(format!("[{}]", list.join(","))));
        }
        let list: Vec<_> = points.map(|[x, y]| format!("{x},{y}")).collect();
        self.children.retain(|child| child.tag != tag);
        self.push(self.fresh(tag)).set_text("points", &list.join(" "));
    }
}
