//! Finds which entities of a kind have changed, by running both builds side by side.
//!
//! Entities are paired when they are spawned, and a pair stays one. So each keeps its name when another dies.

use std::collections::{BTreeMap, BTreeSet};

use super::Detective;
use crate::console::View;
use crate::physics::EntityId;
use crate::verify::state::{FIELDS, Fields, field_text, fields};
use crate::verify::timeline::{Change, MISSING, Section};

const PRESENT: &str = "there";
const ABSENT: &str = "absent";

/// One entity in the accepted build and in the present one.
struct Pair {
    name: String,
    ids: [Option<EntityId>; 2],
    /// The fields that have been told of.
    told: BTreeSet<usize>,
}

#[derive(Default)]
struct Roster {
    /// Those that are alive in both builds.
    pairs: Vec<Pair>,
    /// The latest that has been seen in each.
    last_ids: [EntityId; 2],
    spawned: usize,
    newcomers: usize,
}

impl Detective<'_> {
    /// The first difference of each value of each entity of some kinds, as in `bat[2].x`, until there are `most`.
    /// Entities are numbered as they were spawned in the accepted build. It is empty without that build.
    pub fn members(&self, kinds: &[&str], most: usize) -> Vec<Change> {
        let Some(then) = self.then.as_ref().filter(|_| !kinds.is_empty()) else { return Vec::new() };
        let mut consoles = [then, self.now].map(|build| self.replay.console(build));
        let mut rosters: Vec<Roster> = kinds.iter().map(|_| Roster::default()).collect();
        let mut changes = Vec::new();
        for tick in 1..=self.replay.end.min(self.expected.ticks) {
            if changes.len() >= most
                || consoles.iter_mut().any(|console| console.tick(self.replay.input_at(tick)).is_err())
            {
                break;
            }
            let views = consoles.each_ref().map(|console| console.view());
            for (kind, roster) in kinds.iter().zip(&mut rosters) {
                roster.pair_the_new(kind, views);
                roster.compare(views, |name, was, is| {
                    changes.push(Change { tick, section: Section::Entity, name, was, is })
                });
            }
        }
        changes
    }
}

impl Roster {
    /// Those that begin at the same place go together, and then the rest in order.
    fn pair_the_new(&mut self, kind: &str, views: [View; 2]) {
        let [old, new] = [0, 1].map(|side| {
            let kind = views[side].kinds().get(kind);
            let fresh = views[side]
                .entities()
                .filter(|entity| entity.id > self.last_ids[side] && Some(entity.actor.kind) == kind);
            let fresh: Vec<(EntityId, Fields)> = fresh.map(|entity| (entity.id, fields(entity))).collect();
            self.last_ids[side] = fresh.last().map_or(self.last_ids[side], |&(id, _)| id);
            fresh
        });
        let mut unpaired: BTreeSet<([i64; 2], EntityId)> = new.iter().map(|&(id, [x, y, ..])| ([x, y], id)).collect();
        let mut partners = BTreeMap::new();
        for &(id, [x, y, ..]) in &old {
            if let Some(&twin) = unpaired.range(([x, y], 0)..=([x, y], EntityId::MAX)).next() {
                unpaired.remove(&twin);
                partners.insert(id, twin.1);
            }
        }
        let mut rest: BTreeSet<EntityId> = unpaired.into_iter().map(|(_, id)| id).collect();
        for (id, _) in old {
            self.spawned += 1;
            let partner = partners.remove(&id).or_else(|| rest.pop_first());
            self.pairs.push(Pair {
                name: format!("{kind}[{}]", self.spawned),
                ids: [Some(id), partner],
                told: BTreeSet::new(),
            });
        }
        for id in rest {
            self.newcomers += 1;
            self.pairs.push(Pair {
                name: format!("{kind}[new {}]", self.newcomers),
                ids: [None, Some(id)],
                told: BTreeSet::new(),
            });
        }
    }

    /// `tell` gets a name, what it was and what it is.
    fn compare(&mut self, views: [View; 2], mut tell: impl FnMut(String, String, String)) {
        self.pairs.retain_mut(|pair| {
            let sides = [0, 1].map(|side| views[side].entity(pair.ids[side]?).map(fields));
            let [Some(was), Some(is)] = sides else {
                let [was, is] = sides.map(|side| if side.is_some() { PRESENT } else { ABSENT });
                if was != is {
                    tell(pair.name.clone(), was.into(), is.into());
                }
                return false;
            };
            for field in (0..FIELDS.len()).filter(|&field| was[field] != is[field] && pair.told.insert(field)) {
                let [was, is] = [was, is].map(|side| field_text(side[field]).unwrap_or(MISSING.into()));
                tell(format!("{}.{}", pair.name, FIELDS[field]), was, is);
            }
            true
        });
    }
}
