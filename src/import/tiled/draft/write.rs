//! From a draft to text, laid out as Tiled lays it out.

use std::fmt::Write as _;
use std::io::Write as _;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::IVec2;
use quick_xml::escape::{escape, partial_escape};

use super::{Draft, Field, Item, LISTS, gid};
use crate::map::{Cell, Cells};
use crate::video::Rect;

const CHUNK_SIDE: i32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Whole,
    /// For a preview: tile layers have no cells, and an object's id is its index in its layer plus one.
    Outline,
}

impl Draft {
    pub fn to_text(&self, detail: Detail) -> String {
        let mut writer = Writer { out: self.margins[0].clone(), map: &self.root, detail };
        if self.root.is_json {
            writer.json(&self.root, 0, 0)
        } else {
            writer.xml(&self.root, 0, 0)
        }
        let text = writer.out.trim_end().to_owned() + &self.margins[1];
        if self.has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }
}

struct Writer<'a> {
    out: String,
    map: &'a Item,
    detail: Detail,
}

impl Writer<'_> {
    fn is_infinite(&self) -> bool {
        self.map.flag("infinite") == Some(true)
    }

    /// With the changes that an outline makes.
    fn fields(&self, item: &Item, index: usize) -> Vec<(String, Field)> {
        let mut head = Item { fields: item.fields.clone(), ..Item::default() };
        match (self.detail, item.tag.as_str()) {
            (Detail::Outline, "object") => head.set_number("id", index as f64 + 1.0),
            (Detail::Outline, "layer") => ["width", "height"].into_iter().for_each(|name| head.set_number(name, 0.0)),
            _ => {}
        }
        head.fields
    }

    /// The blocks that a layer's cells are written in.
    fn blocks(&self, layer: &Item, cells: &Cells) -> Vec<Rect> {
        let number = |name| layer.number(name).or(self.map.number(name)).unwrap_or(0.0) as i32;
        match (self.detail, self.is_infinite()) {
            (Detail::Outline, true) => Vec::new(),
            (Detail::Outline, false) => vec![Rect::default()],
            (_, false) => vec![Rect::new(number("x"), number("y"), number("width"), number("height"))],
            (_, true) => {
                let mut chunks = layer.chunks.clone();
                for square in cells
                    .chunk_areas()
                    .into_iter()
                    .flat_map(|area| area.points().filter(|at| (*at % CHUNK_SIDE) == IVec2::ZERO))
                {
                    let square = Rect::new(square.x, square.y, CHUNK_SIDE, CHUNK_SIDE);
                    let near: Vec<&Rect> =
                        layer.chunks.iter().filter(|old| !old.intersection(square).is_empty()).collect();
                    let is_new = |at| cells.get(at) != Cell::default() && !near.iter().any(|old| old.contains(at));
                    chunks.extend(square.points().any(is_new).then_some(square));
                }
                chunks
            }
        }
    }

    fn xml(&mut self, item: &Item, index: usize, depth: usize) {
        if item.tag.is_empty() {
            _ = writeln!(self.out, "{:depth$}{}", "", item.text);
            return;
        }
        self.xml_head(item, index, depth);
        if item.children.is_empty() && item.text.is_empty() {
            self.out += "/>\n";
            return;
        }
        _ = write!(self.out, ">{}", partial_escape(&item.text));
        if !item.children.is_empty() {
            self.out.push('\n');
            for (index, child) in item.children.iter().enumerate() {
                match &item.cells {
                    Some(cells) if child.tag == "data" => self.xml_data(item, child, cells, depth + 1),
                    _ => self.xml(child, index, depth + 1),
                }
            }
            _ = write!(self.out, "{:depth$}", "");
        }
        _ = writeln!(self.out, "</{}>", item.tag);
    }

    fn xml_head(&mut self, item: &Item, index: usize, depth: usize) {
        _ = write!(self.out, "{:depth$}<{}", "", item.tag);
        for (name, field) in self.fields(item, index) {
            if let Field::Text(text) | Field::Raw(text) = field {
                _ = write!(self.out, " {name}=\"{}\"", escape(&text).replace('\n', "&#10;").replace('\t', "&#9;"));
            }
        }
    }

    fn xml_data(&mut self, layer: &Item, data: &Item, cells: &Cells, depth: usize) {
        self.xml_head(data, 0, depth);
        self.out.push('>');
        for area in self.blocks(layer, cells) {
            let body = match data.get("encoding").map(str::to_lowercase).as_deref() {
                Some("base64") => {
                    format!("\n{:depth$} {}\n{:depth$}", "", base64(cells, area, data.get("compression")), "")
                }
                Some("csv") => format!("\n{}\n", csv(cells, area)),
                _ => {
                    area.points().map(|at| format!("\n{:depth$} <tile gid=\"{}\"/>", "", gid(cells.get(at)))).collect()
                }
            };
            let Rect { left, top, .. } = area;
            _ = match self.is_infinite() {
                true => write!(
                    self.out,
                    "\n{:depth$} <chunk x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{}\">{body}</chunk>",
                    "",
                    area.width(),
                    area.height()
                ),
                false => write!(self.out, "{body}"),
            };
        }
        self.out += "</data>\n";
    }

    fn json(&mut self, item: &Item, index: usize, depth: usize) {
        let mut fields = self.fields(item, index);
        let lists = LISTS.into_iter().chain([("properties", &["properties"][..])]);
        let used = lists.filter(|(_, tags)| item.children.iter().any(|child| tags.contains(&child.tag.as_str())));
        for (name, _) in used {
            fields.extend((!fields.iter().any(|(other, _)| other == name)).then(|| (name.into(), Field::List)));
        }
        self.out.push('{');
        for (number, (name, field)) in fields.iter().enumerate() {
            let cells = item.cells.as_ref().filter(|_| matches!(name.as_str(), "data" | "chunks"));
            let name = cells.map_or(name.as_str(), |_| if self.is_infinite() { "chunks" } else { "data" });
            _ = write!(
                self.out,
                "{}\n{:depth$} {}:",
                if number > 0 { "," } else { "" },
                "",
                serde_json::Value::from(name)
            );
            match (field, cells) {
                (Field::Text(text), _) => _ = write!(self.out, "{}", serde_json::Value::from(text.as_str())),
                (Field::Raw(raw), _) => self.out += raw,
                (Field::List, Some(cells)) => self.json_data(item, cells),
                (Field::List, None) => self.json_list(item, name, depth + 1),
            }
        }
        _ = write!(self.out, "\n{:depth$}}}", "");
    }

    fn json_list(&mut self, item: &Item, name: &str, depth: usize) {
        // Layers of a kind that is not known are the only children that no other list takes.
        let is_in = |list: &str, child: &Item| {
            LISTS.iter().any(|(other, tags)| *other == list && tags.contains(&child.tag.as_str()))
        };
        let list_of = |child: &Item| {
            ["tilesets", "objects", "tiles"].into_iter().find(|list| is_in(list, child)).unwrap_or("layers")
        };
        let members: Vec<(usize, &Item)> = match name {
            "properties" => item.tagged("properties").flat_map(|(_, list)| list.tagged("property")).collect(),
            _ => item
                .children
                .iter()
                .map(|child| &**child)
                .enumerate()
                .filter(|(_, child)| child.tag != "properties" && list_of(child) == name)
                .collect(),
        };
        self.out.push('[');
        for (number, (index, member)) in members.into_iter().enumerate() {
            _ = write!(self.out, "{}\n{:depth$} ", if number > 0 { "," } else { "" }, "");
            self.json(member, index, depth + 1);
        }
        self.out.push(']');
    }

    fn json_data(&mut self, layer: &Item, cells: &Cells) {
        let data = |area: Rect| match layer.get("encoding") {
            Some("base64") => format!("\"{}\"", base64(cells, area, layer.get("compression"))),
            _ => format!("[{}]", csv(cells, area)),
        };
        let chunk = |&area: &Rect| {
            format!(
                r#"{{"data":{},"height":{},"width":{},"x":{},"y":{}}}"#,
                data(area),
                area.height(),
                area.width(),
                area.left,
                area.top
            )
        };
        let blocks = self.blocks(layer, cells);
        self.out += &if self.is_infinite() {
            format!("[{}]", blocks.iter().map(chunk).collect::<Vec<_>>().join(",\n"))
        } else {
            data(blocks[0])
        };
    }
}

fn csv(cells: &Cells, area: Rect) -> String {
    let (mut text, mut read) = (String::new(), cells.reader());
    for at in area.points() {
        _ = write!(text, "{},{}", gid(read(at)), if at.x + 1 == area.right { "\n" } else { "" });
    }
    text.truncate(text.trim_end_matches([',', '\n']).len());
    text
}

fn base64(cells: &Cells, area: Rect, compression: Option<&str>) -> String {
    let bytes: Vec<u8> = area.points().map(cells.reader()).flat_map(|cell| gid(cell).to_le_bytes()).collect();
    let packed = match compression.unwrap_or_default().to_lowercase().as_str() {
        "gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&bytes).and_then(|()| encoder.finish())
        }
        "zlib" => {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&bytes).and_then(|()| encoder.finish())
        }
        "zstd" => Ok(ruzstd::encoding::compress_to_vec(bytes.as_slice(), ruzstd::encoding::CompressionLevel::Fastest)),
        _ => Ok(bytes),
    };
    BASE64_STANDARD.encode(packed.expect("memory can be written"))
}
