//! Entities and their collisions, with no Lua in it.
//!
//! Everything is swept: a body's move in a tick is a path of straight legs, and contacts are found along it, so speed
//! cannot carry one thing through another. A body keeps one angle for a whole tick.

mod broad;
mod camera;
mod convex;
mod debug;
mod entity;
mod motion;
mod outline;
mod query;
mod step;
mod sweep;
mod terrain;

#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use self::camera::Camera;
pub use self::convex::{Aabb, Convex};
pub use self::entity::{Body, Entity, EntityId, Form, Look, Response, Shape};
pub use self::motion::Touching;
pub use self::outline::Outlines;
pub use self::step::{Hit, Overworked, Party, Scratch};
pub use self::sweep::Contact;
pub use self::terrain::{Ground, Place, Terrain};

/// What an entity takes of main RAM, beside its Lua table.
const ENTITY_BYTES: usize = 256;

/// Where an entity is kept. A slot is used again after its entity is removed, and an [`EntityId`] never is.
pub type Slot = u32;

#[derive(Clone, Default)]
pub struct World {
    slots: Vec<Option<Entity>>,
    free: Vec<Slot>,
    /// By ascending id. It still lists removed entities until the next [`Self::tidy`].
    order: Vec<(EntityId, Slot)>,
    by_id: FxHashMap<EntityId, Slot>,
    last_id: EntityId,
    pub camera: Camera,
    /// Those of the latest step, in order of time.
    pub hits: Vec<Hit>,
}

impl World {
    /// Gives the entity the next id.
    pub fn add(&mut self, mut entity: Entity) -> Slot {
        self.last_id += 1;
        entity.id = self.last_id;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as Slot - 1
        });
        if self.order.len() > 2 * self.by_id.len() + 64 {
            self.tidy();
        }
        self.order.push((entity.id, slot));
        self.by_id.insert(entity.id, slot);
        self.slots[slot as usize] = Some(entity);
        slot
    }

    pub fn remove(&mut self, slot: Slot) -> Option<Entity> {
        let entity = self.slots[slot as usize].take()?;
        self.by_id.remove(&entity.id);
        self.free.push(slot);
        Some(entity)
    }

    fn tidy(&mut self) {
        let slots = &self.slots;
        if self.order.len() > self.by_id.len() {
            self.order.retain(|&(id, slot)| slots[slot as usize].as_ref().is_some_and(|entity| entity.id == id));
        }
    }

    /// Who is there, by ascending id.
    pub fn roll(&mut self) -> &[(EntityId, Slot)] {
        self.tidy();
        &self.order
    }

    pub fn slot_of(&self, id: EntityId) -> Option<Slot> {
        self.by_id.get(&id).copied()
    }

    /// The entity, if it is still the one in that slot.
    #[inline]
    pub fn living(&self, (id, slot): (EntityId, Slot)) -> Option<&Entity> {
        self.slots[slot as usize].as_ref().filter(|entity| entity.id == id)
    }

    /// By ascending id.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Entity)> {
        self.order.iter().filter_map(|&(id, slot)| Some((slot, self.living((id, slot))?)))
    }

    #[inline]
    pub fn living_mut(&mut self, (id, slot): (EntityId, Slot)) -> Option<&mut Entity> {
        self.slots[slot as usize].as_mut().filter(|entity| entity.id == id)
    }

    /// In no useful order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Entity> {
        self.slots.iter_mut().flatten()
    }

    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    pub fn ram_bytes(&self) -> usize {
        self.count() * ENTITY_BYTES
    }
}

impl std::ops::Index<Slot> for World {
    type Output = Entity;

    #[inline]
    fn index(&self, slot: Slot) -> &Entity {
        self.slots[slot as usize].as_ref().expect("the slot is in use")
    }
}

impl std::ops::IndexMut<Slot> for World {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Entity {
        self.slots[slot as usize].as_mut().expect("the slot is in use")
    }
}
