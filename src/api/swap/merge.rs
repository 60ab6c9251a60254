//! Finds what differs between the two fresh builds, and where each such value is in the running game.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::graft::{Graft, Place, variables_of};
use super::{Fresh, Swapped};
use crate::api::assets::asset_name;
use crate::lua::{Datum, Object, Sort};
use crate::wording::shortened;

/// Of one thing, as each of the three has it.
#[derive(Clone, Copy)]
pub struct Three<T, Live = T> {
    pub old: T,
    pub new: T,
    pub live: Live,
}

/// A key that means the same in each of the three.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'h> {
    Integer(i64),
    Float(u64),
    Text(&'h [u8]),
    Bool(bool),
}

impl<'h> Key<'h> {
    fn of(key: Datum<'h>) -> Option<Self> {
        match key {
            Datum::Integer(number) => Some(Self::Integer(number)),
            Datum::Float(number) => Some(Self::Float(number.to_bits())),
            Datum::Text(text) => Some(Self::Text(text)),
            Datum::Bool(truth) => Some(Self::Bool(truth)),
            _ => None,
        }
    }

    /// The name of what a table of this name holds under it.
    fn within(self, table: &str) -> String {
        match self {
            Self::Text(text) if table.is_empty() || table.ends_with(' ') => {
                table.to_owned() + &String::from_utf8_lossy(text)
            }
            Self::Text(text) => format!("{}.{}", shortened(table), String::from_utf8_lossy(text)),
            Self::Integer(index) => format!("{}[{index}]", shortened(table)),
            _ => table.into(),
        }
    }
}

struct Change<'h> {
    name: String,
    place: Place<'h>,
    /// In the new build.
    value: Datum<'h>,
}

pub struct Merge<'m, 'a, 'f, 'h> {
    pub graft: &'m mut Graft<'a, 'f, 'h>,
    old: Fresh<'h>,
    /// Objects whose insides are yet to be compared. A queue, so that each is known by its shortest name.
    waiting: std::collections::VecDeque<(String, Three<Option<Object<'h>>, Object<'h>>)>,
    seen: FxHashSet<Object<'h>>,
    changes: Vec<Change<'h>>,
    kept: Vec<String>,
}

impl<'m, 'a, 'f: 'h, 'h> Merge<'m, 'a, 'f, 'h> {
    pub fn new(graft: &'m mut Graft<'a, 'f, 'h>, old: Fresh<'h>) -> Self {
        Self {
            graft,
            old,
            waiting: Default::default(),
            seen: Default::default(),
            changes: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// Takes two objects for one and the same, whose insides are to be merged. The old build may lack it.
    pub fn compare(&mut self, Three { old, new, live }: Three<Datum<'h>>, name: &str) {
        let (Datum::Object(new), Datum::Object(live)) = (new, live) else { return };
        if new.sort() == live.sort() && self.seen.insert(new) {
            self.graft.counterparts.insert(new, live);
            self.waiting.push_back((name.into(), Three { old: old.object(new.sort()), new: Some(new), live }));
        }
    }

    /// The `local`s at the top of each file.
    pub fn compare_variables(&mut self) {
        let [old, new] = [(self.old.heap, false), (self.graft.new.heap, true)]
            .map(|(heap, is_new)| variables_of(heap, &self.graft.files, is_new));
        for (key, new) in new {
            if let Some((&old, &live)) = old.get(&key).zip(self.graft.variables.get(&key)) {
                let [old, new, live] = [old, new, live].map(Datum::Object);
                self.compare(Three { old, new, live }, key.1);
            }
        }
    }

    fn compare_insides(&mut self, name: &str, old: Option<Object<'h>>, new: Object<'h>, live: Object<'h>) {
        let contents = Three { old: old.map_or(Datum::Nil, Object::content), new: new.content(), live: live.content() };
        match new.sort() {
            Sort::Cell => self.settle(name, Place::Cell(live), contents),
            Sort::Table => {
                let mut entries = BTreeMap::new();
                for (side, table) in [old, Some(new), Some(live)].into_iter().enumerate() {
                    for (key, value) in table.into_iter().flat_map(Object::entries) {
                        if let Some(name) = Key::of(key).filter(|name| side < 2 || entries.contains_key(name)) {
                            entries.entry(name).or_insert((key, [Datum::Nil; 3])).1[side] = value;
                        }
                    }
                }
                for (field, (key, [old, new, own])) in entries {
                    self.settle(&field.within(name), Place::Entry(live, key), Three { old, new, live: own });
                }
                // A new kind has its metatable already.
                if old.is_some() {
                    self.settle(name, Place::Metatable(live), contents);
                }
            }
            Sort::Function if new.code().is_some_and(|code| code.file().is_some()) => {
                let cell = |function: Object<'h>, wanted| {
                    function.captured().find(|&(name, _)| name == wanted).map(|it| Datum::Object(it.1))
                };
                for (name, new) in new.captured() {
                    if let Some((old, live)) = old.and_then(|old| cell(old, name)).zip(cell(live, name)) {
                        self.compare(Three { old, new: Datum::Object(new), live }, name);
                    }
                }
            }
            _ => {}
        }
    }

    fn settle(&mut self, name: &str, place: Place<'h>, three: Three<Datum<'h>>) {
        let Three { old, new, live } = three;
        let is_untouched = self.is_alike(old, live, false);
        if self.is_alike(old, new, true) {
            if is_untouched {
                self.compare(three, name);
            }
        } else if is_untouched {
            self.changes.push(Change { name: name.into(), place, value: new });
        } else if live != new {
            self.kept.push(name.into());
        }
    }

    /// Whether a value of the old build is still what another is, in the new build or else in the running game.
    fn is_alike(&mut self, old: Datum, other: Datum, is_of_new: bool) -> bool {
        match (old, other) {
            (Datum::Float(one), Datum::Float(other)) => one == other || one.is_nan() && other.is_nan(),
            (Datum::Handle(one), Datum::Handle(other)) => {
                let library =
                    if is_of_new { &self.graft.new.state.library } else { &self.graft.lua.host().state.library };
                asset_name(&self.old.state.library, one) == asset_name(library, other)
            }
            (Datum::Object(one), Datum::Object(other)) => match (one.code(), other.code()) {
                (Some(one), Some(other)) => self.graft.is_same_code(one, other, is_of_new),
                _ => one.sort() == other.sort() && (one.sort() != Sort::Primitive || one == other),
            },
            _ => old == other,
        }
    }

    pub fn apply(mut self, swapped: &mut Swapped) {
        while let Some((name, Three { old, new: Some(new), live })) = self.waiting.pop_front() {
            self.compare_insides(&name, old, new, live);
        }
        swapped.left.extend(self.kept.iter().map(|name| format!("{name} keeps the value that the game has given it")));
        for Change { name, place, value } in self.changes {
            match self.graft.copy(value, 0) {
                Ok(copy) => {
                    self.graft.set(place, copy);
                    *if value.object(Sort::Function).is_some() {
                        &mut swapped.functions
                    } else {
                        &mut swapped.values
                    } += 1;
                }
                Err(what) => _ = swapped.left.insert(format!("{name} has {what}, which only a rerun can make")),
            }
        }
    }
}
