//! Custom properties.

use super::project::{Member, Project, custom_type};
use super::tree::Element;
use crate::import::Result;
use crate::import::files::Files;
use crate::import::level::portable_path;
use crate::value::{MAX_DEPTH, Properties, Value};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub files: &'a Files<'a>,
    pub project: &'a Project,
}

impl Reader<'_> {
    /// Only those that an element states.
    pub fn own(self, owner: Element) -> Result<Properties> {
        self.members(owner, "", Properties::new(), 0)
    }

    /// Over the defaults of its class. `usage` is Tiled's word for what the owner is.
    pub fn with_defaults(self, owner: Element, class: Option<&str>, usage: &str) -> Result<Properties> {
        self.members(owner, "", self.project.defaults(owner, class.unwrap_or_default(), Some(usage))?, 0)
    }

    fn members(self, owner: Element, class: &str, mut properties: Properties, depth: usize) -> Result<Properties> {
        for property in owner.children("properties").flat_map(|list| list.children("property")) {
            let name = property.required("name", property.text("name"))?;
            match self.value(property, self.project.member(class, name), depth)? {
                Some(value) => properties.insert(name.into(), value),
                None => properties.remove(name),
            };
        }
        Ok(properties)
    }

    /// `None` for a colour, file or object that is not set.
    fn value(self, property: Element, declared: Option<&Member>, depth: usize) -> Result<Option<Value>> {
        if depth + 1 >= MAX_DEPTH {
            return Err(property.error(format_args!("properties nest more than {MAX_DEPTH} deep")));
        }
        let name = property.text("name").unwrap_or_default();
        let text = property.text("value").unwrap_or(property.content());
        let warn = |message: &str| {
            self.files.warn(property.file().display(), format_args!("the property \"{name}\" {message}"))
        };
        let custom =
            custom_type(property).or(declared.and_then(|member| member.custom_type.as_deref())).unwrap_or_default();
        let kind = match (property.text("type").unwrap_or("string"), declared.map(|member| member.kind.as_str())) {
            ("string", Some(kind @ ("color" | "file"))) | ("int", Some(kind @ ("float" | "object"))) => kind,
            (kind, _) => kind,
        };
        Ok(match kind {
            "string" => Some(Value::text(text)),
            "int" => {
                let number = property.integer("value", i64::MIN..=i64::MAX)?.unwrap_or(0);
                self.project.enum_value(custom, number).or(Some(Value::Integer(number)))
            }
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
            "class" => {
                let defaults = self.project.defaults(property, custom, None)?;
                Some(Value::record(self.members(property, custom, defaults, depth + 1)?))
            }
            "list" => {
                let items = property.children("item").map(|item| self.value(item, None, depth + 1));
                Some(Value::list(items.collect::<Result<Vec<_>>>()?))
            }
            other => {
                warn(&format!("is of the unknown type \"{other}\", and is kept as a string"));
                Some(Value::text(text))
            }
        })
    }
}
