//! Which of the script's objects stands for which entity or kind. An object goes by a number that no other will have.

use rustc_hash::FxHashMap;

use super::{Entity, KindId, Kinds, State, World};
use crate::physics::{Body, EntityRef, Slot};

/// The fields that scripts read most, in the order that [`State::quick_number`] counts them.
pub const QUICK_NUMBERS: [&str; 5] = ["x", "y", "vx", "vy", "angle"];

/// What a proxy stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Entity(Slot),
    Kind(KindId),
}

impl Subject {
    #[inline]
    pub fn entity_mut<'a>(self, world: &'a mut World, kinds: &'a mut Kinds) -> &'a mut Entity {
        match self {
            Self::Entity(slot) => &mut world[slot],
            Self::Kind(kind) => &mut kinds[kind].template,
        }
    }
}

#[derive(Clone, Default)]
pub struct Proxies {
    subjects: FxHashMap<u64, Subject>,
    /// The proxy whose update began last, and its entity. That spares most look-ups.
    updating: Option<(u64, EntityRef)>,
}

impl Proxies {
    #[inline]
    pub fn get(&self, proxy: u64) -> Option<Subject> {
        self.subjects.get(&proxy).copied()
    }

    pub fn insert(&mut self, proxy: u64, subject: Subject) {
        self.subjects.insert(proxy, subject);
    }

    pub fn remove(&mut self, proxy: u64) {
        self.subjects.remove(&proxy);
    }

    #[inline]
    pub fn note_updating(&mut self, proxy: u64, entity: EntityRef) {
        self.updating = Some((proxy, entity));
    }
}

impl State {
    /// Where a living entity keeps one of [`QUICK_NUMBERS`].
    #[inline]
    pub fn quick_number(&mut self, proxy: u64, key: usize) -> Option<&mut f64> {
        let slot = match self.proxies.updating {
            Some((updating, entity)) if updating == proxy && self.world.get(entity).is_some() => entity.slot,
            _ => match self.proxies.get(proxy)? {
                Subject::Entity(slot) => slot,
                Subject::Kind(_) => return None,
            },
        };
        let Entity { body, actor, .. } = &mut self.world[slot];
        if let Some(spatial) = &mut actor.spatial {
            // A write to a position in space has to be noted, so that goes the long way.
            let velocity = &mut spatial.body.velocity;
            return [None, None, Some(&mut velocity.x), Some(&mut velocity.y)].into_iter().nth(key)?;
        }
        let Body { position, velocity, angle, .. } = body;
        [&mut position.x, &mut position.y, &mut velocity.x, &mut velocity.y, angle].into_iter().nth(key)
    }
}
