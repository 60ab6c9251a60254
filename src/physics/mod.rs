//! Bodies in the plane, and their collisions.
//!
//! ```text
//! step: accelerate ─► move solids ─► move the rest ─► broad phase ─► narrow phase ─► hits, by time
//!                     └──── motion, against terrain ───┘   broad         sweep
//! ```
//!
//! Everything is swept: a body's move in a tick is a path of straight legs, and contacts are found along it, so speed
//! cannot carry one thing through another.
//!
//! Left out: mass, friction and joints. Turning is not swept, so a body keeps one angle for a whole tick. What a hit
//! means is for the game, whose part of each entity is a type that this module never looks into.

mod body;
mod broad;
mod convex;
#[cfg(test)]
mod corner_tests;
mod debug;
mod lookup;
mod motion;
mod navigation;
mod path;
mod query;
mod shadows;
mod stacks;
mod step;
mod sweep;
mod terrain;

#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use self::body::{Body, Form, Response, Shape};
pub use self::convex::{Aabb, Convex, decompose};
use self::lookup::Lookup;
pub use self::lookup::Sort;
pub use self::motion::Touching;
pub use self::navigation::{Navigator, Walker};
pub use self::shadows::ShadowCasters;
pub use self::step::{Hit, Party, Scratch};
pub use self::sweep::Contact;
pub use self::terrain::{Ground, Place, Terrain, figures_of_object};

/// What an entity takes of main RAM, beside its Lua table.
const ENTITY_BYTES: usize = 256;

/// Where an entity is kept. A slot is used again after its entity is removed, and an [`EntityId`] never is.
pub type Slot = u32;

/// Counts from 1 in order of spawning.
pub type EntityId = i64;

/// Finds an entity at once, and finds nothing after it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityRef {
    pub id: EntityId,
    pub slot: Slot,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity<T> {
    pub id: EntityId,
    pub body: Body,
    /// The game's own part.
    pub actor: T,
}

impl<T> Entity<T> {
    #[inline]
    pub fn can_touch(&self, other: &Self) -> bool {
        let (a, b) = (&self.body, &other.body);
        a.groups & b.collides != 0
            && b.groups & a.collides != 0
            && a.parent != other.id
            && b.parent != self.id
            && self.id != other.id
    }
}

#[derive(Clone, Default)]
pub struct World<T> {
    slots: Vec<Option<Entity<T>>>,
    free: Vec<Slot>,
    /// By ascending id. It still lists removed entities until the next [`Self::tidy`].
    order: Vec<EntityRef>,
    by_id: FxHashMap<EntityId, Slot>,
    last_id: EntityId,
    /// Those of the latest step, in order of time. They stay while the world is frozen.
    pub hits: Vec<Hit>,
    lookup: Lookup,
}

impl<T> World<T> {
    /// Gives the entity the next id.
    pub fn add(&mut self, mut entity: Entity<T>) -> EntityRef {
        self.last_id += 1;
        entity.id = self.last_id;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as Slot - 1
        });
        let added = EntityRef { id: entity.id, slot };
        self.order.push(added);
        self.by_id.insert(entity.id, slot);
        self.slots[slot as usize] = Some(entity);
        self.lookup.note_change(slot, self.slots.len());
        added
    }

    pub fn remove(&mut self, slot: Slot) {
        let Some(entity) = self.slots[slot as usize].take() else { return };
        self.by_id.remove(&entity.id);
        self.free.push(slot);
        // A walk is charged by the living, so the removed must never far outnumber them.
        if self.order.len() > 2 * self.count() + 16 {
            self.tidy();
        }
    }

    fn tidy(&mut self) {
        if self.order.len() > self.count() {
            let mut order = std::mem::take(&mut self.order);
            order.retain(|&entity| self.get(entity).is_some());
            self.order = order;
        }
    }

    /// Who is there, by ascending id.
    pub fn roll(&mut self) -> &[EntityRef] {
        self.tidy();
        &self.order
    }

    pub fn slot_of(&self, id: EntityId) -> Option<Slot> {
        self.by_id.get(&id).copied()
    }

    #[inline]
    pub fn get(&self, which: EntityRef) -> Option<&Entity<T>> {
        self.slots[which.slot as usize].as_ref().filter(|entity| entity.id == which.id)
    }

    #[inline]
    pub fn get_mut(&mut self, which: EntityRef) -> Option<&mut Entity<T>> {
        self.lookup.note_change(which.slot, self.slots.len());
        self.slots[which.slot as usize].as_mut().filter(|entity| entity.id == which.id)
    }

    /// By ascending id.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Entity<T>)> {
        self.order.iter().filter_map(|&entity| Some((entity.slot, self.get(entity)?)))
    }

    #[inline]
    pub fn for_each_mut(&mut self, mut visit: impl FnMut(&mut Entity<T>)) {
        for index in 0..self.order.len() {
            if let Some(entity) = self.get_mut(self.order[index]) {
                visit(entity);
            }
        }
    }

    /// Makes the latest step's hits name nobody. They can still be drawn.
    pub fn cancel_hits(&mut self) {
        for hit in &mut self.hits {
            hit.entity.id = 0;
        }
    }

    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    pub fn ram_bytes(&self) -> usize {
        self.count() * ENTITY_BYTES
    }
}

impl<T> std::ops::Index<Slot> for World<T> {
    type Output = Entity<T>;

    #[inline]
    fn index(&self, slot: Slot) -> &Entity<T> {
        self.slots[slot as usize].as_ref().expect("the slot is in use")
    }
}

impl<T> std::ops::IndexMut<Slot> for World<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Entity<T> {
        self.lookup.note_change(slot, self.slots.len());
        self.slots[slot as usize].as_mut().expect("the slot is in use")
    }
}
