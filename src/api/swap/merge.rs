//! Finds what differs between the two fresh builds, and changes it in the running game.

use std::collections::BTreeSet;

use super::graft::{Graft, Place, variables_of};
use super::matching::{Entries, Key, Matching, entries, length};
use super::{Fresh, Swapped};
use crate::api::assets::asset_name;
use crate::game::Library;
use crate::lua::{Datum, Object, Sort};

/// Of one thing, as each of the three has it.
#[derive(Clone, Copy)]
pub struct Three<T, Live = T> {
    pub old: T,
    pub new: T,
    pub live: Live,
}

/// The new build or the running game, beside the old build.
struct Side<'a, 'h> {
    matching: Matching<'h>,
    /// The old build's, and its own.
    libraries: [&'a Library; 2],
}

impl<'h> Side<'_, 'h> {
    /// Whether it still has a value of the old build.
    fn has_kept(&self, old: Datum<'h>, own: Datum<'h>) -> bool {
        match (old, own) {
            (Datum::Float(old), Datum::Float(own)) => old == own || old.is_nan() && own.is_nan(),
            (Datum::Handle(old), Datum::Handle(own)) => {
                asset_name(self.libraries[0], old) == asset_name(self.libraries[1], own)
            }
            (Datum::Object(old), Datum::Object(own)) if old.sort() != Sort::Primitive => {
                self.matching.partner(old) == Some(own)
            }
            _ => old == own,
        }
    }

    fn entries(&self, table: Object<'h>) -> Entries<'h> {
        entries(table, |key| self.matching.in_old(key))
    }
}

struct Change<'h> {
    name: String,
    place: Place<'h>,
    /// The new build's.
    value: Datum<'h>,
}

struct Merge<'a, 'h> {
    new: Side<'a, 'h>,
    live: Side<'a, 'h>,
    changes: Vec<Change<'h>>,
    /// The names of what both have changed.
    kept: Vec<String>,
}

impl<'h> Merge<'_, 'h> {
    /// The old build may lack it.
    fn compare(&mut self, name: &str, old: Option<Object<'h>>, new: Object<'h>, live: Object<'h>) {
        let contents = Three { old: old.map_or(Datum::Nil, Object::content), new: new.content(), live: live.content() };
        match new.sort() {
            Sort::Cell => self.settle(|| name.into(), Place::Cell(live), contents),
            Sort::Table => {
                let old_entries = old.map(|old| entries(old, Some)).unwrap_or_default();
                self.compare_entries(
                    name,
                    live,
                    Three { old: old_entries, new: self.new.entries(new), live: self.live.entries(live) },
                );
                // A new kind has its metatable already.
                if old.is_some() {
                    self.settle(|| name.into(), Place::Metatable(live), contents);
                }
            }
            _ => {}
        }
    }

    fn compare_entries(&mut self, name: &str, table: Object<'h>, Three { old, new, live }: Three<Entries<'h>>) {
        // Two changes to the length of one list cannot both be made.
        let is_list_kept = length(&old) != length(&new) && length(&old) != length(&live);
        self.kept.extend(is_list_kept.then(|| name.into()));
        let keys: BTreeSet<&Key> =
            old.keys().chain(new.keys()).filter(|key| !is_list_kept || !matches!(key, Key::Integer(_))).collect();
        for key in keys {
            let value = |entries: &Entries<'h>| entries.get(key).map_or(Datum::Nil, |&(_, value)| value);
            let in_live = |key| {
                if let Datum::Object(key) = key {
                    self.live.matching.partner(key).map(Datum::Object)
                } else {
                    Some(key)
                }
            };
            let in_old = |key| {
                if let Datum::Object(key) = key { self.new.matching.in_old(key).map(Datum::Object) } else { Some(key) }
            };
            let old_key = old.get(key).map(|it| it.0).or_else(|| in_old(new.get(key)?.0));
            if let Some(own_key) = old_key.and_then(in_live) {
                let three = Three { old: value(&old), new: value(&new), live: value(&live) };
                self.settle(|| key.within(name), Place::Entry(table, own_key), three);
            }
        }
    }

    fn settle(&mut self, name: impl Fn() -> String, place: Place<'h>, Three { old, new, live }: Three<Datum<'h>>) {
        if self.new.has_kept(old, new) {
            return;
        }
        if self.live.has_kept(old, live) {
            self.changes.push(Change { name: name(), place, value: new });
        } else if live != new {
            self.kept.push(name());
        }
    }
}

pub fn merge<'f: 'h, 'h>(
    graft: &mut Graft<'_, 'f, 'h>,
    old: Fresh<'h>,
    mut roots: Vec<(String, Three<Datum<'h>>)>,
    swapped: &mut Swapped,
) {
    let old_variables = variables_of(old.heap, &graft.files, false);
    for (key, &new) in &graft.new_variables {
        if let Some((&old, &live)) = old_variables.get(key).zip(graft.variables.get(key)) {
            let [old, new, live] = [old, new, live].map(Datum::Object);
            roots.push((key.1.into(), Three { old, new, live }));
        }
    }
    let side = |is_new: bool, library| {
        let ends = |(name, three): &(String, Three<_>)| {
            (name.clone(), [three.old, if is_new { three.new } else { three.live }])
        };
        let matching = Matching::new(&roots.iter().map(ends).collect::<Vec<_>>(), &|old, other| {
            graft.is_same_code(old, other, is_new)
        });
        Side { matching, libraries: [&old.state.library, library] }
    };
    let (new, live) = (side(true, &graft.new.state.library), side(false, &graft.lua.host().state.library));

    let in_all = new
        .matching
        .pairs
        .iter()
        .filter_map(|pair| Some((pair.name.clone(), Some(pair.old), pair.other, live.matching.partner(pair.old)?)));
    let of_new_kinds = roots.iter().filter(|(_, three)| three.old == Datum::Nil).filter_map(|(name, three)| {
        Some((name.clone(), None, three.new.object(Sort::Table)?, three.live.object(Sort::Table)?))
    });
    let objects: Vec<_> = in_all.chain(of_new_kinds).collect();
    let mut merge = Merge { new, live, changes: Vec::new(), kept: Vec::new() };
    objects.iter().for_each(|(name, old, new, live)| merge.compare(name, *old, *new, *live));
    let Merge { changes, kept, .. } = merge;

    graft.counterparts.extend(objects.into_iter().map(|(.., new, live)| (new, live)));
    swapped.left.extend(kept.iter().map(|name| format!("{name} keeps the value that the game has given it")));
    for Change { name, place, value } in changes {
        match graft.copy(value, 0).map(|copy| graft.set(place, copy)) {
            Ok(()) if value.object(Sort::Function).is_some() => swapped.functions += 1,
            Ok(()) => swapped.values += 1,
            Err(what) => _ = swapped.left.insert(format!("{name} has {what}, which only a rerun can make")),
        }
    }
}
