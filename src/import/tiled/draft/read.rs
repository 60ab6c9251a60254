//! From the importer's tree and its source text to a draft.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::IVec2;
use serde_json::value::RawValue;

use super::{Draft, Field, Item, LISTS};
use crate::import::Result;
use crate::import::files::{Files, error_in};
use crate::import::level::MAX_LAYER_CELLS;
use crate::import::tiled::data::{self, Encoding};
use crate::import::tiled::tree::{Document, Element};
use crate::map::{Cells, MAX_CELL_COORDINATE};
use crate::video::Rect;

impl Draft {
    /// `path` only names it in errors.
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let (has_crlf, mut files) =
            (bytes.windows(2).take(4096).any(|pair| pair == b"\r\n"), Files::new(Path::new(""), &()));
        files
            .unsaved
            .insert(path.into(), crate::import::decode_text(bytes).map_err(|problem| error_in(path, problem))?.0);
        let document = Document::read(&files, path)?;
        let root = document.any_root();
        let (text, span) = (&root.source.text, &root.node.span);
        let reader = Reader { is_json: text[span.start..].starts_with('{'), map: root };
        // It is written as UTF-8, whatever it was.
        let head = match text[..span.start].split_once("?>").filter(|(declaration, _)| declaration.contains("<?xml ")) {
            Some((_, rest)) => format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>{rest}"),
            None => text[..span.start].into(),
        };
        Ok(Self { root: reader.item(root)?, margins: [head, text[span.end..].into()], has_crlf })
    }
}

struct Reader<'a> {
    is_json: bool,
    map: Element<'a>,
}

impl Reader<'_> {
    fn item(&self, element: Element) -> Result<Item> {
        let mut item = Item { tag: element.tag().into(), is_json: self.is_json, ..Item::default() };
        if self.is_json {
            self.read_json(element, &mut item)?
        } else {
            self.read_xml(element, &mut item)?
        }
        if element.tag() == "layer" {
            self.read_cells(element, &mut item)?;
        }
        Ok(item)
    }

    fn read_xml(&self, element: Element, item: &mut Item) -> Result<()> {
        let (text, span) = (&element.source.text, &element.node.span);
        item.fields =
            element.node.attributes.iter().map(|(name, value)| (name.clone(), Field::Text(value.clone()))).collect();
        // With its prefix, if it has one.
        item.tag = text[span.start + 1..]
            .chars()
            .take_while(|&letter| !letter.is_whitespace() && !"/>".contains(letter))
            .collect();
        if element.node.children.is_empty() || !element.content().trim().is_empty() {
            item.text = element.content().into();
        }
        let mut from = span.start;
        for child in element.all_children() {
            add_comments(&text[from..child.node.span.start], item);
            let is_tile_data = element.tag() == "layer" && child.tag() == "data";
            let attributes =
                child.node.attributes.iter().map(|(name, value)| (name.clone(), Field::Text(value.clone())));
            item.push(if is_tile_data {
                Item { tag: "data".into(), fields: attributes.collect(), ..Item::default() }
            } else {
                self.item(child)?
            });
            from = child.node.span.end;
        }
        if !item.children.is_empty() {
            add_comments(&text[from..span.end], item);
        }
        Ok(())
    }

    fn read_json(&self, element: Element, item: &mut Item) -> Result<()> {
        let source = element.source;
        let fields: BTreeMap<String, &RawValue> = source.json(&source.text[element.node.span.clone()])?;
        let mut fields: Vec<(String, &str)> = fields.into_iter().map(|(name, value)| (name, value.get())).collect();
        fields.sort_by_key(|(_, raw)| source.offset_of(raw));
        for (name, raw) in fields {
            let span = source.offset_of(raw)..source.offset_of(raw) + raw.len();
            let inside = element.all_children().filter(|child| span.contains(&child.node.span.start));
            let field = match (name.as_str(), raw.as_bytes()[0]) {
                ("data" | "chunks", _) if element.tag() == "layer" => Field::List,
                (_, b'[') if LISTS.iter().any(|(list, _)| *list == name) => {
                    let children = inside.map(|child| self.item(child).map(Arc::new)).collect::<Result<Vec<_>>>()?;
                    item.children.extend(children);
                    Field::List
                }
                ("properties", b'[') => {
                    let children = inside.flat_map(Element::all_children).map(|one| self.item(one).map(Arc::new));
                    item.push(Item { children: children.collect::<Result<_>>()?, ..item.fresh("properties") });
                    Field::List
                }
                (_, b'"') => Field::Text(source.json(raw)?),
                _ => Field::Raw(raw.into()),
            };
            item.fields.push((name, field));
        }
        Ok(())
    }

    fn read_cells(&self, layer: Element, item: &mut Item) -> Result<()> {
        let cells = item.cells.insert(Cells::default());
        let Some(data) = layer.child("data") else { return Ok(()) };
        let area = |block: Element, usual: Option<IVec2>| -> Result<Rect> {
            let limit = MAX_CELL_COORDINATE / 2;
            let (x, y, size) =
                (block.integer("x", -limit..=limit)?, block.integer("y", -limit..=limit)?, block.size(usual)?);
            let area = Rect::new(x.unwrap_or(0), y.unwrap_or(0), size.x, size.y);
            if area.area() > MAX_LAYER_CELLS {
                Err(block.error("the layer has too many cells. Split the map"))
            } else {
                Ok(area)
            }
        };
        let mut blocks: Vec<_> =
            data.children("chunk").map(|chunk| Ok((chunk, area(chunk, None)?))).collect::<Result<_>>()?;
        if blocks.is_empty() && !(self.map.flag("infinite")? == Some(true) && data.content().trim().is_empty()) {
            blocks.push((data, area(layer, Some(self.map.size(Some(IVec2::ZERO))?))?));
        }
        for (block, area) in blocks {
            let mut positions = area.points();
            data::for_each_gid(block, Encoding::of(layer, data)?, area.area(), |gid| {
                cells.set(positions.next().expect("there is a place for each"), data::cell(gid, true));
                Ok(())
            })?;
            item.chunks.push(area);
        }
        Ok(())
    }
}

/// Those in the text between two elements.
fn add_comments(gap: &str, item: &mut Item) {
    for comment in gap.split("<!--").skip(1).filter_map(|rest| rest.split_once("-->")) {
        item.push(Item { text: format!("<!--{}-->", comment.0), ..Item::default() });
    }
}
