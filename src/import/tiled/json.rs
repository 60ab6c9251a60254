//! Tiled's JSON into the tree that its XML would give.
//!
//! Values stay raw slices of the source until they are needed. That gives each its place, and keeps a layer's million
//! numbers from becoming a million objects.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::tree::{Content, Node, limit_count, limit_depth};
use crate::import::Result;
use crate::import::text::Source;

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// Far more than fit main RAM.
const MAX_FIELDS: usize = 1 << 21;

pub fn parse(source: &Source) -> Result<Node> {
    // No node or attribute comes about without one of these.
    limit_count(source, source.text.match_indices(['{', ':']).map(|(at, _)| at), MAX_FIELDS)?;
    let fields: Fields = source.json(&source.text)?;
    let tag = ["layers", "object"].into_iter().zip(["map", "template"]).find(|(key, _)| fields.contains_key(*key));
    let mut root = Parser { source }.node(tag.map_or("tileset", |(_, tag)| tag), source.text.trim(), 0)?;
    if root.tag == "tileset" && !fields.contains_key("tilewidth") {
        root.tag = "JSON file of some other kind".into();
    }
    Ok(root)
}

struct Parser<'a> {
    source: &'a Source,
}

impl<'a> Parser<'a> {
    fn empty(&self, tag: &str, raw: &str, depth: usize) -> Result<Node> {
        let start = self.source.offset_of(raw);
        limit_depth(self.source, start, depth)?;
        Ok(Node { tag: tag.into(), span: start..start + raw.len(), ..Node::default() })
    }

    fn items(&self, raw: &'a str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        Ok(self.source.json::<Vec<&RawValue>>(raw)?.into_iter().map(RawValue::get))
    }

    fn fields(&self, raw: &'a str) -> Result<impl Iterator<Item = (String, &'a str)> + use<'a>> {
        let fields = self.source.json::<Fields>(raw)?.into_iter().map(|(key, value)| (key, value.get()));
        Ok(fields.filter(|&(_, value)| value != "null"))
    }

    fn scalar(&self, raw: &'a str) -> Result<String> {
        if raw.starts_with('"') { self.source.json(raw) } else { Ok(raw.into()) }
    }

    fn list(&self, tag: &str, raw: &'a str, depth: usize) -> Result<Vec<Node>> {
        self.items(raw)?.map(|item| self.node(tag, item, depth)).collect()
    }

    fn texts(&self, raw: &'a str, depth: usize) -> Result<Vec<Node>> {
        let text =
            |item| Ok(Node { content: Content::Unescaped(self.scalar(item)?), ..self.empty("item", item, depth)? });
        self.items(raw)?.map(text).collect()
    }

    fn node(&self, tag: &str, raw: &'a str, depth: usize) -> Result<Node> {
        let (mut node, inner) = (self.empty(tag, raw, depth)?, depth + 1);
        for (key, value) in self.fields(raw)? {
            let holding = |tag, children| Ok(Node { children, ..self.empty(tag, value, inner)? });
            let child = match (key.as_str(), value.as_bytes()[0]) {
                ("layers" | "tilesets" | "objects" | "tiles" | "propertyTypes", b'[') => {
                    node.children.extend(self.list(&key[..key.len() - 1], value, inner)?);
                    continue;
                }
                // Before Tiled 1.2 these were objects, keyed by the tile's id.
                ("tiles" | "tileproperties", b'{') => {
                    for (id, fields) in self.fields(value)? {
                        let mut tile = match key.as_str() {
                            "tiles" => self.node("tile", fields, inner)?,
                            _ => holding("tile", vec![self.members(fields, inner)?])?,
                        };
                        tile.attributes.push(("id".into(), id));
                        node.children.push(tile);
                    }
                    continue;
                }
                ("properties" | "members", b'[') => holding("properties", self.list("property", value, inner)?)?,
                ("useAs" | "values", b'[') if tag == "propertyType" => holding(&key, self.texts(value, inner)?)?,
                ("properties" | "value", b'{') => self.members(value, inner)?,
                ("value", b'[') => {
                    node.children.extend(self.list("item", value, inner)?);
                    continue;
                }
                ("animation", b'[') => holding("animation", self.list("frame", value, inner)?)?,
                ("chunks", b'[') => holding("data", self.list("chunk", value, inner)?)?,
                ("polygon" | "polyline", b'[') => holding(&key, self.list("point", value, inner)?)?,
                ("ellipse" | "point" | "capsule", b't') => holding(&key, Vec::new())?,
                ("data", first) => {
                    let start = self.source.offset_of(value);
                    let content = match first {
                        b'[' => Content::Verbatim(start + 1..start + value.len() - 1),
                        _ => Content::Unescaped(self.scalar(value)?),
                    };
                    if tag == "chunk" {
                        node.content = content;
                        continue;
                    }
                    Node { content, ..holding("data", Vec::new())? }
                }
                ("image", b'"') => {
                    Node { attributes: vec![("source".into(), self.scalar(value)?)], ..holding("image", Vec::new())? }
                }
                ("object" | "tileset" | "objectgroup" | "tileoffset" | "text" | "grid", b'{') => {
                    self.node(&key, value, inner)?
                }
                (_, b'[' | b'{') => holding(&key, Vec::new())?,
                _ => {
                    node.attributes.push((key, self.scalar(value)?));
                    continue;
                }
            };
            node.children.push(child);
        }
        if tag == "layer" {
            let kind = node.attributes.iter().find(|(key, _)| key == "type").map(|(_, kind)| kind.as_str());
            node.tag = kind.filter(|&kind| kind != "tilelayer").unwrap_or("layer").into();
        }
        Ok(node)
    }

    /// Properties as one object from names to values: those of a class, and all before Tiled 1.2.
    fn members(&self, raw: &'a str, depth: usize) -> Result<Node> {
        let member = |(name, value): (String, &'a str)| {
            let mut property = self.empty("property", value, depth + 1)?;
            let kind = match value.as_bytes()[0] {
                b'{' => "class",
                b'[' => "list",
                b'"' => "string",
                b't' | b'f' => "bool",
                _ if value.parse::<i64>().is_ok() => "int",
                _ => "float",
            };
            property.attributes = vec![("name".into(), name), ("type".into(), kind.into())];
            match kind {
                "class" => property.children.push(self.members(value, depth + 2)?),
                "list" => property.children = self.list("item", value, depth + 2)?,
                _ => property.attributes.push(("value".into(), self.scalar(value)?)),
            }
            Ok(property)
        };
        Ok(Node {
            children: self.fields(raw)?.map(member).collect::<Result<_>>()?,
            ..self.empty("properties", raw, depth)?
        })
    }
}
