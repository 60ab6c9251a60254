//! Values by their contents, written as Lua would be. It runs no metamethod and allocates nothing in Lua.

use std::fmt;

use crate::api::assets::asset_name;
use crate::api::world::Builtin;
use crate::game::{State, Subject};
use crate::lua::{Datum, Heap, Object, Sort, Stack};

/// A line that is longer is broken, where there is a page for it.
const PAGE_WIDTH: usize = 100;

/// How much of a value to show.
#[derive(Clone, Copy)]
pub struct Room {
    depth: usize,
    items: usize,
    /// Of each string.
    letters: usize,
    /// How many entries it may look at, since the first of a table are known only when all are.
    effort: usize,
}

impl Room {
    pub const GLANCE: Self = Self { depth: 1, items: 5, letters: 32, effort: 64 };
    pub const LINE: Self = Self { depth: 3, items: 40, letters: 80, effort: 1000 };
    pub const PAGE: Self = Self { depth: 8, items: 5000, letters: 4000, effort: usize::MAX };
}

pub enum Shown {
    Plain(String),
    /// What goes before its braces, and each item with what goes before that.
    Table(String, Vec<(String, Shown)>),
}

impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plain(text) => out.write_str(text),
            Self::Table(title, items) if items.is_empty() => write!(out, "{title}{{}}"),
            Self::Table(title, items) => {
                let items: Vec<String> = items.iter().map(|(key, item)| format!("{key}{item}")).collect();
                write!(out, "{title}{{ {} }}", items.join(", "))
            }
        }
    }
}

impl Shown {
    /// On as many lines as it needs.
    pub fn page(&self, indent: usize) -> String {
        let line = self.to_string();
        let Self::Table(title, items) = self else { return line };
        let is_plain_list = items.iter().all(|(key, item)| key.is_empty() && matches!(item, Self::Plain(_)));
        if indent + line.len() <= PAGE_WIDTH || is_plain_list {
            return line;
        }
        let inner = indent + 2;
        let lines: String =
            items.iter().map(|(key, item)| format!("{:inner$}{key}{},\n", "", item.page(inner))).collect();
        format!("{title}{{\n{lines}{:indent$}}}", "")
    }
}

#[derive(Clone, Copy)]
pub struct Viewer<'h, 'f> {
    pub lua: &'h Stack<'f>,
    pub state: &'h State,
    pub heap: Heap<'h>,
}

impl<'h, 'f: 'h> Viewer<'h, 'f> {
    pub fn show(self, value: Datum<'h>, mut room: Room) -> Shown {
        self.show_within(value, &mut room, &mut Vec::new())
    }

    /// What a table stands for, if it is a living entity's or a kind's.
    pub fn subject_of(self, table: Object) -> Option<Subject> {
        self.state.proxies.get(table.identity()).filter(|_| table.sort() == Sort::Table)
    }

    /// `around` are the tables that it is inside.
    fn show_within(self, value: Datum<'h>, room: &mut Room, around: &mut Vec<Object<'h>>) -> Shown {
        let Some(table) = value.object(Sort::Table) else { return Shown::Plain(self.name(value, room.letters)) };
        let subject = self.subject_of(table);
        if around.contains(&table) || subject.is_some() && !around.is_empty() || around.len() == room.depth {
            return Shown::Plain(self.name(value, 0));
        }
        let mut entries: Vec<_> = table.entries().take(room.effort.saturating_add(1)).collect();
        self.lua.charge(4 * entries.len() + table.bytes() / 256);
        if entries.len() > room.effort {
            return Shown::Plain(self.name(value, 0));
        }
        room.effort -= entries.len();
        entries.sort_by(|one, other| one.0.order(other.0));
        entries.sort_by_key(|&(key, _)| !matches!(key, Datum::Integer(1..)));
        entries.splice(..0, subject.into_iter().flat_map(|subject| self.telling_fields(subject)));

        let (mut items, mut listed) = (Vec::new(), 0);
        around.push(table);
        for (key, value) in entries {
            if room.items == 0 {
                items.push((String::new(), Shown::Plain("...".into())));
                break;
            }
            room.items -= 1;
            let is_next = key == Datum::Integer(listed + 1);
            listed += i64::from(is_next);
            let key = if is_next { String::new() } else { self.key(key) + " = " };
            items.push((key, self.show_within(value, room, around)));
        }
        around.pop();
        Shown::Table(subject.map_or(String::new(), |subject| self.title(subject) + " "), items)
    }

    /// Where an entity is, and each other plain field in which it differs from its kind.
    fn telling_fields(self, subject: Subject) -> impl Iterator<Item = (Datum<'h>, Datum<'h>)> {
        let Self { lua, state, heap } = self;
        let entity = state.entity(subject);
        let kind = Subject::Kind(entity.actor.kind);
        Builtin::all_of(entity).filter(|field| field.is_plain()).filter_map(move |field| {
            let own = field.get(lua, state, subject);
            let usual = Builtin::named(state.entity(kind), field.name()).map(|field| field.get(lua, state, kind));
            let is_position = subject != kind && matches!(field.name(), b"x" | b"y");
            let is_telling = is_position || !usual.is_some_and(|usual| usual.is_same_scalar(own));
            is_telling.then(|| (Datum::Text(field.name()), heap.peek(lua, own)))
        })
    }

    fn title(self, subject: Subject) -> String {
        match subject {
            Subject::Entity(slot) => format!("<{} {}>", self.state.kind_name(subject), self.state.world[slot].id),
            Subject::Kind(_) => format!("<kind {}>", self.state.kind_name(subject)),
        }
    }

    /// As it stands before an `=`.
    pub fn key(self, key: Datum<'h>) -> String {
        let is_name = |text: &&str| {
            let is_plain = text.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
            is_plain && text.len() <= Room::LINE.letters && text.starts_with(|first: char| !first.is_ascii_digit())
        };
        key.text().filter(is_name).map_or_else(|| format!("[{}]", self.name(key, Room::LINE.letters)), String::from)
    }

    /// Without what is inside it.
    pub fn name(self, value: Datum<'h>, letters: usize) -> String {
        match value {
            Datum::Nil => "nil".into(),
            Datum::Bool(truth) => truth.to_string(),
            Datum::Integer(number) => number.to_string(),
            Datum::Float(number) => format!("{number:?}").to_lowercase(),
            Datum::Text(text) => {
                let more = if text.len() > letters { "..." } else { "" };
                format!("{:?}{more}", String::from_utf8_lossy(&text[..text.len().min(letters)]))
            }
            Datum::Handle(handle) => match asset_name(&self.state.library, handle) {
                (noun, Some(name)) => format!("<{noun} {name:?}>"),
                (noun, None) => format!("<{noun} that has gone>"),
            },
            Datum::Object(object) => {
                match (object.sort(), object.code().and_then(|code| Some((code.file()?, code.lines()[0])))) {
                    (Sort::Table, _) => self.subject_of(object).map_or("{ ... }".into(), |subject| self.title(subject)),
                    (Sort::Coroutine, _) => "<coroutine>".into(),
                    (_, Some((file, line))) => format!("<function {file}:{line}>"),
                    _ => "<function>".into(),
                }
            }
        }
    }
}
