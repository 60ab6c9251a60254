//! XML into a tree. It does not recurse, and expands no entities but the standard ones.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::tree::{Content, Node, limit_count, limit_depth};
use crate::import::Result;
use crate::import::text::Source;

/// Enough for a million cells in the old format that gives each an element.
const MAX_ELEMENTS: usize = 1 << 21;

pub fn parse(source: &Source) -> Result<Node> {
    let tags = source.text.match_indices('<').map(|(at, _)| at);
    limit_count(source, tags.filter(|&at| !source.text[at..].starts_with("</")), MAX_ELEMENTS)?;
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Node> = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let bad = |problem: &dyn std::fmt::Display| source.syntax_error(start, format_args!("bad XML: {problem}"));
        let event = reader.read_event().map_err(|error| {
            match source.text.get(start..).is_some_and(|rest| rest.contains('>')) {
                true => bad(&error),
                false => bad(&"the file ends in the middle of a tag. Save it again, or restore a backup"),
            }
        })?;
        let span = start..reader.buffer_position() as usize;
        let raw = source.text.get(span.clone()).unwrap_or_default();
        match (event, open.last_mut()) {
            (Event::Start(tag), _) => {
                limit_depth(source, start, open.len())?;
                open.push(Node { span, ..element(&tag).map_err(|problem| bad(&problem))? });
            }
            (Event::End(_), Some(_)) => {
                let mut node = open.pop().expect("one is open");
                node.span.end = span.end;
                match open.last_mut() {
                    Some(parent) => parent.children.push(node),
                    None => return rest_is_blank(source, &mut reader).map(|()| node),
                }
            }
            (Event::Text(_), Some(node)) if node.content.as_str(source).is_empty() => {
                node.content = Content::Verbatim(span)
            }
            (Event::Text(_), Some(node)) if node.children.is_empty() => append(source, node, raw),
            (Event::CData(_), Some(node)) => append(source, node, &raw["<![CDATA[".len()..raw.len() - "]]>".len()]),
            (Event::GeneralRef(_), Some(node)) => append(source, node, &unescape(raw).map_err(|error| bad(&error))?),
            (Event::Eof, node) => {
                let inside = node.map_or("before its first element".into(), |node| format!("inside <{}>", node.tag));
                return Err(bad(&format_args!("the file ends {inside}")));
            }
            _ => {}
        }
    }
}

fn element(tag: &BytesStart) -> std::result::Result<Node, Box<dyn std::error::Error>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut node = Node { tag: text(tag.local_name().as_ref().as_ref()), ..Node::default() };
    for attribute in tag.attributes().take(256) {
        let attribute = attribute?;
        let value = unescape(&text(attribute.value.as_ref().as_ref()))?.into_owned();
        node.attributes.push((text(attribute.key.as_ref().as_ref()), value));
    }
    Ok(node)
}

fn append(source: &Source, node: &mut Node, more: &str) {
    match &mut node.content {
        Content::Unescaped(text) => *text += more,
        verbatim => *verbatim = Content::Unescaped(verbatim.as_str(source).to_owned() + more),
    }
}

/// A second root, as from a botched merge, would otherwise be dropped in silence.
fn rest_is_blank(source: &Source, reader: &mut Reader<&[u8]>) -> Result<()> {
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Eof) => return Ok(()),
            Ok(Event::Text(_) | Event::Comment(_) | Event::PI(_)) => {}
            _ => return Err(source.error(at, "bad XML: there is more after the last closing tag")),
        }
    }
}
