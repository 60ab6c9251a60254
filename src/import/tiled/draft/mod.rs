//! A Tiled file as a tree that can be changed and written back, with all that the console does not understand.
//!
//! Trees share their unchanged branches, and layers their unchanged chunks, so keeping every version is cheap.

mod parts;
mod read;
mod write;

use std::sync::Arc;

pub use self::write::Detail;
pub use super::layer::{SOLIDITY_LISTS, parse_cell_list};
use crate::map::{Cell, CellFlags, Cells};
use crate::video::Rect;

const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];

/// In JSON, the children with these tags are in the lists with these keys.
const LISTS: [(&str, &[&str]); 4] =
    [("layers", &LAYER_TAGS), ("tilesets", &["tileset"]), ("objects", &["object"]), ("tiles", &["tile"])];

#[derive(Clone)]
pub struct Draft {
    pub root: Item,
    /// The text before the root, and after it.
    margins: [String; 2],
    has_crlf: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Text(String),
    /// JSON that is written as it is: a number, a truth, or anything that is not understood.
    Raw(String),
    /// The place of a JSON list whose items are among the children.
    List,
}

/// An XML element, or a JSON object under the name that XML gives it.
#[derive(Clone, Default)]
pub struct Item {
    /// Empty for a comment, which is then in `text`.
    pub tag: String,
    fields: Vec<(String, Field)>,
    pub children: Vec<Arc<Item>>,
    text: String,
    /// Of a tile layer. They hold every bit of Tiled's ids, and nothing is solid.
    pub cells: Option<Cells>,
    /// Those of an infinite map's layer, as it was read.
    chunks: Vec<Rect>,
    is_json: bool,
}

/// The indices of the children that lead from the root to an item.
pub type Address = Vec<usize>;

/// Tiled's global id.
pub fn gid(cell: Cell) -> u32 {
    let flags = [CellFlags::FLIP_X, CellFlags::FLIP_Y, CellFlags::TRANSPOSE, CellFlags::TURN_120];
    flags
        .into_iter()
        .zip((28..32).rev())
        .fold(cell.tile, |gid, (flag, bit)| gid | u32::from(cell.flags.contains(flag)) << bit)
}

impl Draft {
    /// An XML file.
    pub fn new(tag: &str) -> Self {
        let margins = ["<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".into(), "\n".into()];
        Self { root: Item { tag: tag.into(), ..Item::default() }, margins, has_crlf: false }.with_version()
    }

    fn with_version(mut self) -> Self {
        self.root.set_text("version", "1.10");
        self
    }
}

impl Item {
    /// A new item of this one's format, which is not yet in it.
    pub fn fresh(&self, tag: &str) -> Self {
        let mut item = Self { tag: tag.into(), is_json: self.is_json, ..Self::default() };
        if self.is_json && item.is_layer() {
            item.set_text("type", if tag == "layer" { "tilelayer" } else { tag });
            ["x", "y"].into_iter().for_each(|name| item.set_number(name, 0.0));
            item.set_number("opacity", 1.0);
            item.set_flag("visible", true);
        }
        match (tag, self.is_json) {
            ("layer", true) => item.set("data", Field::List),
            ("layer", false) => item.push(item.fresh("data")).set_text("encoding", "csv"),
            ("objectgroup", true) => item.set("objects", Field::List),
            ("group", true) => item.set("layers", Field::List),
            ("object", true) => item.set_flag("visible", true),
            _ => {}
        }
        item.cells = (tag == "layer").then(Cells::default);
        item
    }

    pub fn is_layer(&self) -> bool {
        LAYER_TAGS.contains(&self.tag.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        match &self.fields.iter().find(|(key, _)| key == name)?.1 {
            Field::Text(text) | Field::Raw(text) => Some(text),
            Field::List => None,
        }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.trim().parse().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|text| matches!(text.trim().to_lowercase().as_str(), "1" | "true"))
    }

    fn set(&mut self, name: &str, value: Field) {
        match self.fields.iter_mut().find(|(key, _)| key == name) {
            Some((_, old)) => *old = value,
            None => self.fields.push((name.into(), value)),
        }
    }

    pub fn set_text(&mut self, name: &str, text: &str) {
        self.set(name, Field::Text(text.into()));
    }

    pub fn set_number(&mut self, name: &str, number: f64) {
        self.set(name, Field::Raw(((number * 1e6).round() / 1e6 + 0.0).to_string()));
    }

    pub fn set_flag(&mut self, name: &str, truth: bool) {
        self.set(name, Field::Raw(if self.is_json { truth.to_string() } else { u8::from(truth).to_string() }));
    }

    pub fn unset(&mut self, name: &str) {
        self.fields.retain(|(key, _)| key != name);
    }

    pub fn tagged<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = (usize, &'a Self)> {
        self.children.iter().map(|child| &**child).enumerate().filter(move |(_, child)| child.tag == tag)
    }

    pub fn at(&self, address: &[usize]) -> Option<&Self> {
        address.iter().try_fold(self, |item, &index| item.children.get(index).map(|child| &**child))
    }

    pub fn at_mut(&mut self, address: &[usize]) -> Option<&mut Self> {
        address.iter().try_fold(self, |item, &index| item.children.get_mut(index).map(Arc::make_mut))
    }

    pub fn push(&mut self, child: Self) -> &mut Self {
        self.insert(self.children.len(), child)
    }

    pub fn insert(&mut self, index: usize, child: Self) -> &mut Self {
        self.children.insert(index, Arc::new(child));
        Arc::make_mut(&mut self.children[index])
    }

    /// This item and all that are in it, each before its children.
    pub fn all(&self) -> Vec<(Address, &Self)> {
        let inner = self.children.iter().enumerate().flat_map(|(index, child)| {
            child.all().into_iter().map(move |(address, item)| ([vec![index], address].concat(), item))
        });
        [(Address::new(), self)].into_iter().chain(inner).collect()
    }

    /// Those that are drawn, from the back, without their groups.
    pub fn layers(&self) -> Vec<Address> {
        let own = self.children.iter().enumerate().filter(|(_, child)| child.is_layer());
        let within = |child: &Self| if child.tag == "group" { child.layers() } else { vec![Address::new()] };
        own.flat_map(|(index, child)| within(child).into_iter().map(move |rest| [vec![index], rest].concat())).collect()
    }

    /// The file of its picture.
    pub fn image(&self) -> Option<&str> {
        self.get("image").or_else(|| self.tagged("image").next()?.1.get("source"))
    }

    pub fn set_image(&mut self, source: &str) {
        if self.is_json {
            return self.set_text("image", source);
        }
        self.children.retain(|child| child.tag != "image");
        self.push(self.fresh("image")).set_text("source", source);
    }

    /// Each custom property's name, type and value.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        let all = self.tagged("properties").flat_map(|(_, list)| list.tagged("property"));
        all.map(|(_, one)| {
            (
                one.get("name").unwrap_or_default(),
                one.get("type").unwrap_or("string"),
                one.get("value").unwrap_or(&one.text),
            )
        })
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties().find(|&(other, ..)| other == name).map(|(.., value)| value)
    }

    /// With a type and a value, or `None` to remove it.
    pub fn set_property(&mut self, name: &str, typed: Option<(&str, &str)>) -> Result<(), String> {
        if ["properties", "tileproperties"].iter().any(|key| self.get(key).is_some_and(|raw| raw.starts_with('{'))) {
            return Err("this is JSON from before Tiled 1.2. Save it with a newer Tiled first".into());
        }
        let found = self.tagged("properties").next().map(|(index, _)| index);
        let index = found.unwrap_or_else(|| {
            self.insert(0, self.fresh("properties"));
            0
        });
        let list = Arc::make_mut(&mut self.children[index]);
        let place = list.children.iter().position(|property| property.get("name") == Some(name));
        match (typed, place) {
            (None, _) => list.children.retain(|property| property.get("name") != Some(name)),
            (Some((kind, value)), place) => {
                let property = match place {
                    Some(place) => Arc::make_mut(&mut list.children[place]),
                    None => list.push(list.fresh("property")),
                };
                property.text.clear();
                [("name", name), ("type", kind)].into_iter().for_each(|(field, text)| property.set_text(field, text));
                let is_text = matches!(kind, "string" | "color" | "file");
                property.set("value", if is_text { Field::Text(value.into()) } else { Field::Raw(value.into()) });
            }
        }
        if list.children.is_empty() {
            self.children.remove(index);
        }
        Ok(())
    }

    /// Changes each reference to another file, here and in all that is inside.
    pub fn map_references(&mut self, change: &dyn Fn(&str) -> String) {
        let is_file_property = self.tag == "property" && self.get("type") == Some("file");
        for (name, field) in &mut self.fields {
            let is_reference =
                matches!(name.as_str(), "source" | "template" | "image") || (is_file_property && name == "value");
            if let (true, Field::Text(reference)) = (is_reference, field)
                && !reference.is_empty()
            {
                *reference = change(reference);
            }
        }
        self.children.iter_mut().for_each(|child| Arc::make_mut(child).map_references(change));
    }
}
