//! A Tiled file as a tree of elements, under the names that its XML form gives them.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use glam::{DVec2, IVec2};

use super::{json, xml};
use crate::error::LoadError;
use crate::error::Location;
use crate::import::Result;
use crate::import::files::Files;
use crate::import::level::parse_color;
use crate::import::text::Source;
use crate::map::MAX_CELL_COORDINATE;
use crate::wording::{choose, shortened};

const MAX_DEPTH: usize = 64;

/// Refuses a file with too many elements before any of them takes memory. `starts` is where each may start.
pub fn limit_count(source: &Source, mut starts: impl Iterator<Item = usize>, limit: usize) -> Result<()> {
    let too_many = |at| source.error(at, format_args!("a file can have at most {limit} elements. Split the map"));
    starts.nth(limit).map(too_many).map_or(Ok(()), Err)
}

pub fn limit_depth(source: &Source, at: usize, depth: usize) -> Result<()> {
    match depth {
        ..MAX_DEPTH => Ok(()),
        _ => Err(source.error(at, format_args!("elements can only be nested {MAX_DEPTH} deep. Use fewer groups"))),
    }
}

#[derive(Default)]
pub struct Node {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    pub content: Content,
    /// All of it, in the source text.
    pub span: Range<usize>,
}

/// The text inside an element.
pub enum Content {
    /// Tile data is large, and is not copied.
    Verbatim(Range<usize>),
    Unescaped(String),
}

impl Default for Content {
    fn default() -> Self {
        Self::Verbatim(0..0)
    }
}

impl Content {
    pub fn as_str<'a>(&'a self, source: &'a Source) -> &'a str {
        match self {
            Self::Verbatim(span) => &source.text[span.clone()],
            Self::Unescaped(text) => text,
        }
    }
}

pub struct Document {
    source: Source,
    root: Node,
}

impl Document {
    /// Tells XML from JSON by the text, not by the file's name.
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let mut source = files.read_text(path)?;
        let root = match source.text.trim_start().chars().next() {
            Some('<') => xml::parse(&source)?,
            Some('{' | '/') => {
                source.relax_json();
                json::parse(&source)?
            }
            _ => return Err(source.error(0, "this is not a Tiled file: it must start with < for XML or { for JSON")),
        };
        Ok(Self { source, root })
    }

    pub fn any_root(&self) -> Element<'_> {
        Element { source: &self.source, node: &self.root }
    }

    pub fn root(&self, tag: &str) -> Result<Element<'_>> {
        let root = self.any_root();
        if root.tag() == tag {
            Ok(root)
        } else {
            Err(root.error(format_args!("this is a {}, and not a Tiled {tag}", shortened(root.tag()))))
        }
    }
}

/// A node, which knows its file.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub(super) source: &'a Source,
    pub(super) node: &'a Node,
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        &self.node.tag
    }

    pub fn content(self) -> &'a str {
        self.node.content.as_str(self.source)
    }

    pub fn all_children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |node| Self { node, ..self })
    }

    pub fn children(self, tag: &'a str) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.tag() == tag)
    }

    pub fn child(self, tag: &'a str) -> Option<Self> {
        self.children(tag).next()
    }

    pub fn file(self) -> &'a Path {
        &self.source.path
    }

    pub fn place(self) -> Location {
        self.source.place(self.node.span.start)
    }

    pub fn error(self, message: impl Display) -> LoadError {
        self.source.error(self.node.span.start, message)
    }

    /// An error at the line of `part`, which is a slice of the content.
    pub fn error_at(self, part: &str, message: impl Display) -> LoadError {
        match self.node.content {
            Content::Verbatim(_) => self.source.syntax_error(self.source.offset_of(part), message),
            Content::Unescaped(_) => self.error(message),
        }
    }

    /// The file that this element refers to.
    pub fn resolve(self, files: &Files, reference: &str) -> Result<PathBuf> {
        files.resolve(self.file(), &|| self.place(), reference)
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.node.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Tiled 1.9 wrote `class` where earlier and later versions write `type`.
    pub fn class(self) -> Option<&'a str> {
        ["class", "type"].into_iter().filter_map(|name| self.text(name)).find(|class| !class.is_empty())
    }

    fn parsed<T>(self, name: &str, wanted: impl Display, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let Some(text) = self.text(name).map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
        let problem =
            || self.error(format_args!("the {}'s {name} is \"{}\", and must be {wanted}", self.tag(), shortened(text)));
        parse(text).map(Some).ok_or_else(problem)
    }

    pub fn required<T>(self, name: &str, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| self.error(format_args!("the {} has no {name}", self.tag())))
    }

    pub fn number(self, name: &str) -> Result<Option<f64>> {
        self.parsed(name, "a number, written like 12.5", parse_number)
    }

    pub fn integer<T>(self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let whole = |text: &str| text.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        let parse = |text: &str| T::try_from(whole(text)? as i64).ok().filter(|number| range.contains(number));
        self.parsed(name, format_args!("a whole number from {} to {}", range.start(), range.end()), parse)
    }

    pub fn flag(self, name: &str) -> Result<Option<bool>> {
        self.parsed(name, "true or false", |text| match text.to_lowercase().as_str() {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })
    }

    pub fn color(self, name: &str) -> Result<Option<(u32, f64)>> {
        self.parsed(name, "a colour, written #RRGGBB or #AARRGGBB", parse_color)
    }

    /// The first choice is the default.
    pub fn choice<T: Copy>(self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let wanted = self.text(name).map(|text| text.trim().to_lowercase()).filter(|text| !text.is_empty());
        wanted.map_or(Ok(choices[0].1), |wanted| choose(name, &wanted, choices).map_err(|problem| self.error(problem)))
    }

    pub fn point(self, x: &str, y: &str, default: f64) -> Result<DVec2> {
        Ok(DVec2::new(self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    /// `width` and `height`, in cells.
    pub fn size(self, default: Option<IVec2>) -> Result<IVec2> {
        let side = |name, default| self.required(name, self.integer(name, 0..=MAX_CELL_COORDINATE)?.or(default));
        Ok(IVec2::new(side("width", default.map(|size| size.x))?, side("height", default.map(|size| size.y))?))
    }
}

pub fn parse_number(text: &str) -> Option<f64> {
    text.parse::<f64>().ok().filter(|number| number.abs() < 1e9)
}
