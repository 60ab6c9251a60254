//! Tells which object of one heap is which of another.
//!
//! Two objects may be one if the same variable or field leads to each. A variable can be pointed at another table, by
//! the game or by an edit, so there may be several such. Those that agree most in their fields are paired first.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lua::{Code, Datum, Object, Sort};
use crate::wording::shortened;

/// A key of a table, in a form that can be sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'h> {
    Integer(i64),
    Float(u64),
    Text(&'h [u8]),
    Bool(bool),
    /// By its identity in the old build.
    Object(u64),
}

impl<'h> Key<'h> {
    /// The name of what a table of this name holds under it.
    pub fn within(self, table: &str) -> String {
        match self {
            Self::Text(text) if table.is_empty() || table.ends_with(' ') => {
                table.to_owned() + &String::from_utf8_lossy(text)
            }
            Self::Text(text) => format!("{}.{}", shortened(table), String::from_utf8_lossy(text)),
            Self::Integer(index) => format!("{}[{index}]", shortened(table)),
            _ => format!("{}[...]", shortened(table)),
        }
    }
}

/// A table's keys and values, by keys that mean the same in another heap.
pub type Entries<'h> = BTreeMap<Key<'h>, (Datum<'h>, Datum<'h>)>;

/// `in_old` gives an object of the table's heap as the old build has it.
pub fn entries<'h>(table: Object<'h>, in_old: impl Fn(Object<'h>) -> Option<Object<'h>>) -> Entries<'h> {
    let sortable = |key| match key {
        Datum::Integer(number) => Some(Key::Integer(number)),
        Datum::Float(number) => Some(Key::Float(number.to_bits())),
        Datum::Text(text) => Some(Key::Text(text)),
        Datum::Bool(truth) => Some(Key::Bool(truth)),
        Datum::Object(object) => Some(Key::Object(in_old(object)?.identity())),
        Datum::Nil | Datum::Handle(_) => None,
    };
    table.entries().filter_map(|(key, value)| Some((sortable(key)?, (key, value)))).collect()
}

/// As `#` gives it.
pub fn length(entries: &Entries) -> i64 {
    (1..).take_while(|&index| entries.contains_key(&Key::Integer(index))).count() as i64
}

pub struct Pair<'h> {
    pub old: Object<'h>,
    pub other: Object<'h>,
    /// By the first way that was found to it.
    pub name: String,
    /// From -1 to 1, or more for a pair that is given.
    agreement: f64,
}

/// From the old build to another heap.
#[derive(Default)]
pub struct Matching<'h> {
    /// Those nearest to the roots first.
    pub pairs: Vec<Pair<'h>>,
    forwards: FxHashMap<Object<'h>, Object<'h>>,
    backwards: FxHashMap<Object<'h>, Object<'h>>,
}

impl<'h> Matching<'h> {
    /// `roots` are known to be pairs. `is_same_code` is asked of functions.
    pub fn new(roots: &[(String, [Datum<'h>; 2])], is_same_code: &dyn Fn(Code, Code) -> bool) -> Self {
        // An object that is a key can be followed only once it is known.
        let first = Self::of(candidates(roots, is_same_code, &Self::default()));
        Self::of(candidates(roots, is_same_code, &first))
    }

    fn of(candidates: Vec<Pair<'h>>) -> Self {
        let mut ranked: Vec<&Pair> = candidates.iter().collect();
        let merit = |pair: &Pair| (pair.agreement, pair.old.identity() == pair.other.identity());
        ranked.sort_by(|one, other| merit(other).partial_cmp(&merit(one)).expect("no agreement is NaN"));
        let mut matching = Self::default();
        for &Pair { old, other, .. } in ranked {
            if !matching.forwards.contains_key(&old) && !matching.backwards.contains_key(&other) {
                matching.forwards.insert(old, other);
                matching.backwards.insert(other, old);
            }
        }
        matching.pairs = candidates.into_iter().filter(|pair| matching.partner(pair.old) == Some(pair.other)).collect();
        matching
    }

    pub fn partner(&self, old: Object<'h>) -> Option<Object<'h>> {
        self.forwards.get(&old).copied()
    }

    pub fn in_old(&self, other: Object<'h>) -> Option<Object<'h>> {
        self.backwards.get(&other).copied()
    }
}

fn candidates<'h>(
    roots: &[(String, [Datum<'h>; 2])],
    is_same_code: &dyn Fn(Code, Code) -> bool,
    known: &Matching<'h>,
) -> Vec<Pair<'h>> {
    let mut waiting: VecDeque<_> = roots.iter().map(|(name, ends)| (name.clone(), *ends, true)).collect();
    let (mut pairs, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((name, ends, is_given)) = waiting.pop_front() {
        let [Datum::Object(old), Datum::Object(other)] = ends else { continue };
        let is_like = match old.code().zip(other.code()) {
            Some((old, other)) => is_same_code(old, other),
            None => old.sort() == other.sort() && old.sort() != Sort::Primitive,
        };
        if !is_like || !seen.insert([old, other]) {
            continue;
        }
        let inside = insides(&name, [old, other], known);
        let is_plain = |(_, ends): &&(String, [Datum; 2])| !matches!(ends, [Datum::Object(_), Datum::Object(_)]);
        let (same, different): (Vec<_>, Vec<_>) =
            inside.iter().filter(is_plain).partition(|(_, [old, other])| old == other);
        let agreement = (same.len() as f64 - different.len() as f64) / (same.len() + different.len()).max(1) as f64;
        waiting.extend(inside.into_iter().filter(|it| !is_plain(&it)).map(|(name, ends)| (name, ends, false)));
        pairs.push(Pair { old, other, name, agreement: if is_given { 2.0 } else { agreement } });
    }
    pairs
}

/// What two objects hold in the same places. Only what may be a pair is given a name.
fn insides<'h>(name: &str, [old, other]: [Object<'h>; 2], known: &Matching<'h>) -> Vec<(String, [Datum<'h>; 2])> {
    match old.sort() {
        Sort::Cell => vec![(name.into(), [old.content(), other.content()])],
        Sort::Function if old.code().is_some_and(|code| code.file().is_some()) => {
            let both = |(name, cell): (&str, _)| {
                let (_, others) = other.captured().find(|&(other, _)| other == name)?;
                Some((name.into(), [cell, others].map(Datum::Object)))
            };
            old.captured().filter_map(both).collect()
        }
        Sort::Table => {
            let (own, others) = (entries(old, Some), entries(other, |key| known.in_old(key)));
            // After an item is put into a list or taken out, those behind it are in step with its end.
            let shift = length(&others) - length(&own);
            let both = |key: Key, value, others_key| {
                let others = others.get(&others_key).map_or(Datum::Nil, |&(_, value)| value);
                (if matches!(value, Datum::Object(_)) { key.within(name) } else { String::new() }, [value, others])
            };
            let in_place = own.iter().map(|(&key, &(_, value))| both(key, value, key));
            let shifted = own.iter().filter_map(|(&key, &(_, value))| match (key, value) {
                (Key::Integer(index), Datum::Object(_)) if shift != 0 => {
                    Some(both(key, value, Key::Integer(index.wrapping_add(shift))))
                }
                _ => None,
            });
            let metatables = Some((name.into(), [old.content(), other.content()]));
            let others =
                shifted.chain(metatables).filter(|(_, ends)| matches!(ends, [Datum::Object(_), Datum::Object(_)]));
            in_place.chain(others).collect()
        }
        _ => Vec::new(),
    }
}
