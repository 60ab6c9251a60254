//! Indexes of where the entities are, for the questions that a game asks between steps.
//!
//! One is made for each sort of entity that is asked about often in a tick.
//! The world notes which entities may have changed.
//! One that has left its place in an index is a stray, and is looked at by every search until the index is made again.

use std::sync::{Mutex, PoisonError};

use glam::DVec2;

use super::broad::BoxIndex;
use super::{Aabb, Entity, EntityRef, Slot, World};
use crate::fuel::Fuel;

/// Fewer than this are quicker to look through than to index.
const FEW: usize = 16;

/// An index costs about as much as this many looks at every entity.
const LOOKS_BEFORE_INDEXING: usize = 3;

const MOST_INDEXES: usize = 16;

/// In pixels. An entity can be moved this far and keep its place.
const SPARE: f64 = 8.0;

const WORK_PER_ENTRY: usize = 8;

/// Some of the entities. Two sorts with one key must admit the same.
pub struct Sort<'a, T> {
    pub key: [u64; 2],
    pub admits: &'a dyn Fn(&Entity<T>) -> bool,
    /// The CPU that asking takes.
    pub work: usize,
}

impl<T> Sort<'_, T> {
    pub fn solid() -> Self {
        Self { key: [u64::MAX; 2], admits: &|entity| entity.body.solidity.is_any(), work: 1 }
    }
}

#[derive(Default)]
struct Index {
    key: [u64; 2],
    /// How often it has been asked for. It is empty until that is enough.
    uses: usize,
    /// By id.
    members: Vec<EntityRef>,
    boxes: BoxIndex<EntityRef>,
    /// By slot: the id that is there, and the box that it must keep inside.
    places: Vec<Option<(i64, Aabb)>>,
    strays: Vec<EntityRef>,
    /// How many of the changes it has seen.
    seen: usize,
}

/// It changes no answer, and lasts no longer than a tick, so a copy starts with none.
#[derive(Default)]
pub(super) struct Lookup {
    /// With how many are in use. The others keep their memory.
    indexes: Mutex<(Vec<Index>, usize)>,
    /// The slots that may have changed since the first index was asked for.
    changes: Vec<Slot>,
}

impl Clone for Lookup {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Lookup {
    #[inline]
    fn in_use(&mut self) -> &mut usize {
        &mut self.indexes.get_mut().unwrap_or_else(PoisonError::into_inner).1
    }

    #[inline]
    pub fn note_change(&mut self, slot: Slot, slots: usize) {
        if *self.in_use() > 0 && self.changes.last() != Some(&slot) {
            self.changes.push(slot);
            if self.changes.len() > 16 * slots {
                self.forget();
            }
        }
    }

    pub fn forget(&mut self) {
        *self.in_use() = 0;
        self.changes.clear();
    }
}

/// Holds its shapes, and its position.
fn reach<T>(entity: &Entity<T>) -> Aabb {
    entity.body.bounds().union(Aabb::around(DVec2::ZERO, DVec2::ZERO)).moved(entity.body.position)
}

impl Index {
    fn make<T>(&mut self, world: &World<T>, sort: &Sort<T>, fuel: &Fuel) {
        fuel.charge(world.count() * sort.work + world.slots.len() / 4);
        self.members.clear();
        self.strays.clear();
        self.places.clear();
        self.places.resize(world.slots.len(), None);
        for (slot, entity) in world.iter().filter(|(_, entity)| (sort.admits)(entity)) {
            fuel.charge(WORK_PER_ENTRY + entity.body.shape_work());
            let (which, place) = (EntityRef { id: entity.id, slot }, reach(entity).grown(SPARE));
            self.members.push(which);
            self.boxes.add(place, which);
            self.places[slot as usize] = Some((entity.id, place));
        }
        self.boxes.build();
        self.seen = world.lookup.changes.len();
    }

    fn catch_up<T>(&mut self, world: &World<T>, sort: &Sort<T>, fuel: &Fuel) {
        self.places.resize(world.slots.len(), None);
        // The latest may have been changed again, and is not noted twice.
        for &slot in &world.lookup.changes[self.seen.saturating_sub(1)..] {
            let Some(entity) = world.slots[slot as usize].as_ref() else { continue };
            fuel.charge(sort.work + entity.body.shape_work());
            let place = &mut self.places[slot as usize];
            let is_in_place = place.is_some_and(|(id, place)| id == entity.id && place.union(reach(entity)) == place);
            if !is_in_place && (sort.admits)(entity) {
                *place = Some((entity.id, Aabb { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY }));
                self.strays.push(EntityRef { id: entity.id, slot });
            }
        }
        self.seen = world.lookup.changes.len();
        if self.strays.len() > FEW + 4 * world.count().isqrt() {
            self.make(world, sort, fuel);
        }
    }
}

impl<T> World<T> {
    /// Before anything that the world cannot see may change what a sort admits, and at the start of each tick.
    pub fn forget_indexes(&mut self) {
        self.lookup.forget();
    }

    /// Runs `search` on a sort's index, unless that is not yet worth having.
    fn with_index<R>(&self, sort: &Sort<T>, fuel: &Fuel, search: impl FnOnce(&Index) -> R) -> Option<R> {
        if self.count() <= FEW {
            return None;
        }
        let (indexes, in_use) = &mut *self.lookup.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        let number = indexes[..*in_use].iter().position(|index| index.key == sort.key).or_else(|| {
            let number = Some(*in_use).filter(|&number| number < MOST_INDEXES)?;
            *in_use += 1;
            indexes.resize_with(indexes.len().max(*in_use), Index::default);
            indexes[number].key = sort.key;
            indexes[number].uses = 0;
            Some(number)
        })?;
        let index = &mut indexes[number];
        index.uses += 1;
        match index.uses.checked_sub(LOOKS_BEFORE_INDEXING)? {
            0 => index.make(self, sort, fuel),
            _ => index.catch_up(self, sort, fuel),
        }
        Some(search(index))
    }

    /// The entities of a sort, by id.
    /// With `near`, it may leave out those whose shapes and positions are all outside that.
    pub fn select(&self, sort: &Sort<T>, near: Option<&Aabb>, fuel: &Fuel) -> impl Iterator<Item = (Slot, &Entity<T>)> {
        let listed = self.with_index(sort, fuel, |index| {
            let mut found = index.strays.clone();
            match near.filter(|_| index.members.len() > FEW) {
                Some(near) => index.boxes.query(near, fuel, |entity| found.push(entity)),
                None => found.extend(&index.members),
            }
            fuel.charge(2 * found.len());
            found.sort_by_key(|entity| entity.id);
            found.dedup();
            found
        });
        let all = if listed.is_some() { &[][..] } else { &self.order };
        fuel.charge(listed.as_ref().map_or(self.count(), Vec::len) * sort.work);
        let living = listed
            .into_iter()
            .flatten()
            .chain(all.iter().copied())
            .filter_map(|which| Some((which.slot, self.get(which)?)));
        living.filter(|(_, entity)| (sort.admits)(entity))
    }

    /// By the distance between positions. Of two as near, the one with the lower id.
    pub fn nearest(
        &self,
        point: DVec2,
        sort: &Sort<T>,
        fuel: &Fuel,
        wanted: impl Fn(&Entity<T>) -> bool,
    ) -> Option<(Slot, f64)> {
        let nearest_in = |near: Option<&Aabb>| {
            let admitted = self.select(sort, near, fuel).filter(|(_, entity)| wanted(entity));
            let distances = admitted.map(|(slot, entity)| (slot, entity.body.position.distance_squared(point)));
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(slot, squared)| (slot, squared.sqrt()))
        };
        // Only one that is within a square's half side is sure to be nearer than all outside it.
        let is_crowd = self.with_index(sort, fuel, |index| index.members.len() > FEW) == Some(true);
        let mut radii = [32.0, 128.0, 512.0, 2048.0].into_iter().filter(|_| is_crowd);
        let within = |radius: f64| {
            nearest_in(Some(&Aabb::around(point, DVec2::splat(radius + 1.0))))
                .filter(|&(_, distance)| distance <= radius)
        };
        radii.find_map(within).or_else(|| nearest_in(None))
    }
}
