//! What can be selected describes itself here as a tree of typed properties. The panel is made from that alone.

mod describe;
mod terrain;

use std::fmt;
use std::rc::Rc;

pub use self::describe::{Selection, Surroundings, describe};
use super::{Edited, Place, State};
use crate::import::draft::Item;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Flag,
    Whole(i64, i64),
    Number(f64, f64),
    Text,
    /// `#RRGGBB` or `#AARRGGBB`, or nothing.
    Color,
    Choice(&'static [&'static str]),
}

impl Type {
    pub const ANY_NUMBER: Self = Self::Number(-1e8, 1e8);

    /// Tiled's names for the types of custom properties.
    pub const CUSTOM: [(&str, Self); 7] = [
        ("string", Self::Text),
        ("int", Self::Whole(i32::MIN as i64, i32::MAX as i64)),
        ("float", Self::ANY_NUMBER),
        ("bool", Self::Flag),
        ("color", Self::Color),
        ("file", Self::Text),
        ("object", Self::Whole(0, i32::MAX as i64)),
    ];

    /// Takes what the author has typed.
    pub fn parse(self, text: &str) -> Edited<Value> {
        let (word, digits) = (text.trim(), text.trim().trim_start_matches('#').trim_start_matches("0x"));
        let within = |least: f64, most: f64| word.parse::<f64>().ok().filter(|number| (least..=most).contains(number));
        match self {
            Self::Flag => Ok(Value::Flag(matches!(word, "1" | "true"))),
            Self::Whole(least, most) => {
                let whole = within(least as f64, most as f64).filter(|number| number.fract() == 0.0);
                whole.map(Value::Number).ok_or(format!("this must be a whole number from {least} to {most}"))
            }
            Self::Number(least, most) => {
                within(least, most).map(Value::Number).ok_or(format!("this must be a number from {least} to {most}"))
            }
            Self::Color if word.is_empty() => Ok(Value::Text(String::new())),
            Self::Color if matches!(digits.len(), 6 | 8) && digits.chars().all(|digit| digit.is_ascii_hexdigit()) => {
                Ok(Value::Text(format!("#{digits}")))
            }
            Self::Color => Err("this must be a colour such as #ff8800, or nothing".into()),
            Self::Choice(choices) if !choices.contains(&word) => {
                Err(format!("this must be one of {}", choices.join(", ")))
            }
            Self::Text if text.contains(|letter: char| letter.is_control() && !letter.is_whitespace()) => {
                Err("text cannot hold control characters".into())
            }
            Self::Text | Self::Choice(_) => Ok(Value::Text(text.into())),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(truth) => write!(out, "{truth}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => out.write_str(text),
        }
    }
}

/// It returns the selection, if that has changed with the edit.
pub type Setter = Box<dyn Fn(&mut State, Value) -> Edited<Option<Selection>>>;

pub struct Property {
    pub name: String,
    pub kind: Type,
    pub get: Box<dyn Fn(&State) -> Value>,
    /// `None` if it is read-only.
    pub set: Option<Setter>,
    /// Takes away a custom property, or goes back to a default.
    pub remove: Option<Setter>,
}

pub enum Entry {
    Property(Property),
    Group(&'static str, Vec<Entry>),
    /// Where the author can add custom properties.
    Adder(Owner),
}

/// Finds the item that properties are kept on. A tile's is made when it is first needed.
#[derive(Clone)]
pub struct Owner {
    find: Finder,
    make: Maker,
}

type Finder = Rc<dyn Fn(&State) -> Option<Place>>;
type Maker = Rc<dyn Fn(&mut State) -> Edited<Place>>;

impl Entry {
    fn new(
        name: &str,
        kind: Type,
        get: impl Fn(&State) -> Value + 'static,
        set: impl Fn(&mut State, Value) -> Edited<Option<Selection>> + 'static,
    ) -> Self {
        Self::Property(Property { name: name.into(), kind, get: Box::new(get), set: Some(Box::new(set)), remove: None })
    }

    fn read_only(name: &str, text: impl ToString) -> Self {
        let text = text.to_string();
        Self::Property(Property {
            name: name.into(),
            kind: Type::Text,
            get: Box::new(move |_| Value::Text(text.clone())),
            set: None,
            remove: None,
        })
    }
}

impl Owner {
    fn at(place: &Place) -> Self {
        let (one, other) = (place.clone(), place.clone());
        Self { find: Rc::new(move |_| Some(one.clone())), make: Rc::new(move |_| Ok(other.clone())) }
    }

    fn item<'a>(&self, state: &'a State) -> Option<&'a Item> {
        state.item(&(self.find)(state)?)
    }

    fn item_mut<'a>(&self, state: &'a mut State) -> Edited<&'a mut Item> {
        let place = (self.make)(state)?;
        state.item_mut(&place)
    }

    /// One of Tiled's own attributes.
    fn attribute(&self, name: &str, key: &'static str, kind: Type, usual: &'static str) -> Entry {
        let (reader, writer) = (self.clone(), self.clone());
        let get = move |state: &State| shown(kind, reader.item(state).and_then(|item| item.get(key)).unwrap_or(usual));
        Entry::new(name, kind, get, move |state, value| {
            let item = writer.item_mut(state)?;
            match value {
                Value::Flag(truth) => item.set_flag(key, truth),
                Value::Number(number) => item.set_number(key, number),
                Value::Text(text) if text.is_empty() => item.unset(key),
                Value::Text(text) => item.set_text(key, &text),
            }
            Ok(None)
        })
    }

    /// A custom property, which shows `usual` until it is set. `stored_as` is one of [`Type::CUSTOM`].
    fn custom(&self, state: &State, name: &str, (stored_as, kind): (&'static str, Type), usual: &str) -> Entry {
        let is_set = self.item(state).is_some_and(|item| item.property(name).is_some());
        let [reader, writer, remover] = [(); 3].map(|()| (self.clone(), name.to_owned()));
        let usual = usual.to_owned();
        let remove: Setter =
            Box::new(move |state, _| remover.0.item_mut(state)?.set_property(&remover.1, None).map(|()| None));
        Entry::Property(Property {
            name: name.into(),
            kind,
            get: Box::new(move |state| {
                shown(kind, reader.0.item(state).and_then(|item| item.property(&reader.1)).unwrap_or(&usual))
            }),
            set: Some(Box::new(move |state, value| {
                writer.0.item_mut(state)?.set_property(&writer.1, Some((stored_as, &value.to_string()))).map(|()| None)
            })),
            remove: is_set.then_some(remove),
        })
    }

    /// Adds a custom property of one of [`Type::CUSTOM`].
    pub fn add(&self, state: &mut State, name: &str, (stored_as, kind): (&str, Type)) -> Edited {
        if name.trim().is_empty() || self.item(state).is_some_and(|item| item.property(name.trim()).is_some()) {
            return Err("give it a name that is not taken".into());
        }
        let value = kind.parse(if matches!(kind, Type::Text | Type::Color) { "" } else { "0" })?;
        Type::Text.parse(name)?;
        self.item_mut(state)?.set_property(name.trim(), Some((stored_as, &value.to_string())))
    }
}

/// A value in a file that its type does not allow is shown as it is.
fn shown(kind: Type, text: &str) -> Value {
    kind.parse(text).unwrap_or_else(|_| Value::Text(text.into()))
}
