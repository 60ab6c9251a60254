//! The classes and enums of a `.tiled-project` file. A map holds only the values that differ from their defaults.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use super::properties;
use super::tree::{Document, Element};
use crate::import::Result;
use crate::import::files::Files;
use crate::value::{self, MAX_DEPTH, Properties, Value};

/// Of all the defaults that one level is given. Classes inside classes can multiply them.
const MAX_DEFAULT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Project {
    classes: BTreeMap<String, Class>,
    enums: BTreeMap<String, Enum>,
    default_bytes: Cell<usize>,
}

struct Class {
    /// Such as `object` or `tile`. `None` is anything.
    used_as: Option<Vec<String>>,
    defaults: Properties,
    members: BTreeMap<String, Member>,
}

/// How a class declares a member. A map in JSON does not say so again.
#[derive(Default)]
pub struct Member {
    pub kind: String,
    pub custom_type: Option<String>,
}

struct Enum {
    names: Vec<String>,
    is_flags: bool,
}

/// The class or enum of a property. Maps and projects spell the attribute differently.
pub fn custom_type(property: Element<'_>) -> Option<&str> {
    property.text("propertytype").or(property.text("propertyType"))
}

fn texts(owner: Element, list: &str) -> Option<Vec<String>> {
    let items = owner.all_children().find(|child| child.tag() == list)?.all_children();
    Some(items.map(|item| item.content().into()).collect())
}

fn members(class: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    class.children("properties").flat_map(Element::all_children)
}

impl Project {
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let document = Document::read(files, path)?;
        let (mut project, mut waiting) = (Self::default(), BTreeMap::new());
        for definition in document.any_root().children("propertyType") {
            let name = definition.required("name", definition.text("name"))?;
            if definition.text("type") == Some("class") {
                waiting.insert(name, definition);
            } else {
                let names = texts(definition, "values").unwrap_or_default();
                let is_flags = definition.flag("valuesAsFlags")?.unwrap_or(false);
                project.enums.insert(name.into(), Enum { names, is_flags });
            }
        }
        // A class is defined after those that it holds. Its values nest no deeper than there are rounds.
        for _ in 0..MAX_DEPTH / 2 {
            let holds_none =
                |class: Element| members(class).filter_map(custom_type).all(|held| !waiting.contains_key(held));
            let ready: Vec<_> =
                waiting.iter().map(|(&name, &class)| (name, class)).filter(|&(_, class)| holds_none(class)).collect();
            for (name, class) in ready {
                project.define(files, name, class)?;
                waiting.remove(name);
            }
        }
        match waiting.pop_first() {
            Some((name, class)) => Err(class
                .error(format_args!("the class \"{name}\" holds itself, or classes nested too deep. Remove a member"))),
            None => Ok(project),
        }
    }

    fn define(&mut self, files: &Files, name: &str, class: Element) -> Result<()> {
        let declared = |member: Element| {
            let kind = member.text("type").unwrap_or_default().into();
            (
                member.text("name").unwrap_or_default().into(),
                Member { kind, custom_type: custom_type(member).map(Into::into) },
            )
        };
        let defaults = properties::Reader { files, project: self }.own(class)?;
        let members = members(class).map(declared).collect();
        self.classes.insert(name.into(), Class { used_as: texts(class, "useAs"), defaults, members });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty() && self.enums.is_empty()
    }

    /// What `owner` has for being of a class. `usage` is Tiled's word for what it is, or `None` for a property's value.
    pub fn defaults(&self, owner: Element, class: &str, usage: Option<&str>) -> Result<Properties> {
        let applies = |class: &&Class| {
            usage.zip(class.used_as.as_ref()).is_none_or(|(usage, all)| all.iter().any(|one| one == usage))
        };
        let Some(Class { defaults, .. }) = self.classes.get(class).filter(applies) else {
            return Ok(Properties::new());
        };
        self.default_bytes.update(|bytes| bytes + value::ram_bytes(defaults));
        if self.default_bytes.get() > MAX_DEFAULT_BYTES {
            return Err(owner.error("the defaults of classes are many times the size of main RAM. Use smaller classes"));
        }
        Ok(defaults.clone())
    }

    pub fn member(&self, class: &str, name: &str) -> Option<&Member> {
        self.classes.get(class)?.members.get(name)
    }

    /// An enum that is stored as a number reads as one that is stored as text: `Red`, or `Red,Blue` for flags.
    pub fn enum_value(&self, name: &str, number: i64) -> Option<Value> {
        let Enum { names, is_flags } = self.enums.get(name)?;
        if !is_flags {
            return names.get(usize::try_from(number).ok()?).map(|name| Value::text(name));
        }
        let chosen = names.iter().zip(0..i64::BITS).filter(|&(_, bit)| number >> bit & 1 == 1);
        Some(Value::text(&chosen.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(",")))
    }
}
