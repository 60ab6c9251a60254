//! Kinds, which entities are made from, and groups, which say who collides.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::{Entity, Hook, Hooks};
use crate::error::{Error, Result};
use crate::fuel::Fuel;

const MAX_KINDS: usize = 4096;
const MAX_DEPTH: usize = 32;

/// A body has a bit of a `u64` for each.
const MAX_GROUPS: usize = 64;

/// What a kind takes of main RAM, beside its Lua table.
const KIND_BYTES: usize = 512;

/// Counts from 0 in order of first definition.
pub type KindId = u32;

#[derive(Clone)]
pub struct Kind {
    pub name: Arc<str>,
    pub base: Option<KindId>,
    /// What each new entity of the kind starts as. Its `own_hooks` are those of the kind itself.
    pub template: Entity,
}

#[derive(Clone, Default)]
pub struct Kinds {
    list: Arc<Vec<Kind>>,
    by_name: Arc<BTreeMap<Arc<str>, KindId>>,
    /// The longest lineage that any kind has had.
    depth: usize,
    /// Of all kinds and entities together.
    pub hooks_in_use: Hooks,
    hooks_changed: bool,
}

impl Kinds {
    /// Defining a name again replaces its kind, as a level's script does each time that the level is loaded.
    pub fn define(&mut self, name: &str, base: Option<KindId>, fuel: &Fuel) -> Result<KindId> {
        let known = self.by_name.get(name).copied();
        let id = known.unwrap_or(self.list.len() as KindId);
        let ancestors: Vec<KindId> = base.iter().flat_map(|&base| self.lineage(base)).collect();
        let below = match known {
            Some(id) if self[id].base != base => self.generations_below(id, fuel)?,
            _ => 0,
        };
        let depth = ancestors.len() + 1 + below;
        if ancestors.contains(&id) || depth > MAX_DEPTH || id as usize == MAX_KINDS {
            let limits = format!("there can be {MAX_KINDS} kinds, {MAX_DEPTH} deep");
            return Err(format!("a kind cannot extend itself, and {limits}").into());
        }

        let mut template = base.map_or_else(Entity::default, |base| self[base].template.clone());
        template.actor.kind = id;
        template.actor.own_hooks = Hooks::default();
        let kind = Kind { name: name.into(), base, template };
        if known.is_some() {
            self[id] = kind;
        } else {
            Arc::make_mut(&mut self.by_name).insert(kind.name.clone(), id);
            Arc::make_mut(&mut self.list).push(kind);
        }
        self.depth = self.depth.max(depth);
        self.note_hooks_changed();
        Ok(id)
    }

    /// How far the longest line of kinds that extend this one goes on.
    fn generations_below(&self, kind: KindId, fuel: &Fuel) -> Result<usize> {
        fuel.spend(self.list.len(), self.depth)?;
        let distances =
            (0..self.list.len() as KindId).filter_map(|other| self.lineage(other).position(|id| id == kind));
        Ok(distances.max().unwrap_or(0))
    }

    pub fn get(&self, name: &str) -> Option<KindId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&self, name: &str) -> Result<KindId> {
        self.get(name).ok_or_else(|| Error::unknown("kind", name, self.list.iter().map(|kind| &kind.name)))
    }

    /// The kind that a map object's class names. Editors capitalize classes, so the letter case need not match.
    pub fn for_class(&self, class: &str) -> Option<KindId> {
        if class.is_empty() {
            return None;
        }
        let alike = || self.list.iter().position(|kind| kind.name.eq_ignore_ascii_case(class));
        self.get(class).or_else(|| alike().map(|id| id as KindId))
    }

    /// In order of id.
    pub fn all(&self) -> &[Kind] {
        &self.list
    }

    /// A kind, then its base, and so on.
    #[inline]
    pub fn lineage(&self, kind: KindId) -> impl Iterator<Item = KindId> {
        std::iter::successors(Some(kind), |&kind| self[kind].base)
    }

    /// The CPU that following one entity's lineage takes, at most.
    pub fn lineage_work(&self) -> usize {
        1 + self.depth / 4
    }

    pub fn is_a(&self, entity: &Entity, wanted: KindId) -> bool {
        self.lineage(entity.actor.kind).any(|kind| kind == wanted)
    }

    /// An entity's own hooks, and those that it inherits.
    #[inline]
    pub fn hooks_of(&self, entity: &Entity) -> Hooks {
        let inherited = self.lineage(entity.actor.kind).map(|kind| self[kind].template.actor.own_hooks);
        inherited.fold(entity.actor.own_hooks, Hooks::union)
    }

    /// Tells an entity's body whether anything comes of its touching another.
    pub(super) fn note_reaction(&self, entity: &mut Entity) {
        entity.body.reacts = self.hooks_of(entity).contains(Hook::Collide) || entity.actor.damage != 0.0;
    }

    pub(super) fn note_hooks_changed(&mut self) {
        self.hooks_changed = true;
    }

    /// Whether any kind's hooks have changed since this was last asked.
    pub(super) fn take_hooks_changed(&mut self) -> bool {
        std::mem::take(&mut self.hooks_changed)
    }

    pub(super) fn ram_bytes(&self) -> usize {
        self.list.len() * KIND_BYTES
    }
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    #[inline]
    fn index(&self, kind: KindId) -> &Kind {
        &self.list[kind as usize]
    }
}

impl IndexMut<KindId> for Kinds {
    fn index_mut(&mut self, kind: KindId) -> &mut Kind {
        &mut Arc::make_mut(&mut self.list)[kind as usize]
    }
}

/// The names of the groups after the first, which is "default".
#[derive(Clone, Default)]
pub struct Groups(Arc<Vec<String>>);

impl Groups {
    /// In the order of their bits.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        ["default"].into_iter().chain(self.0.iter().map(String::as_str))
    }

    pub fn bit(&self, name: &str) -> Option<u64> {
        self.names().position(|other| other == name).map(|index| 1 << index)
    }

    /// A group comes into being when it is first named.
    pub fn bit_or_add(&mut self, name: &str) -> Result<u64> {
        if let Some(bit) = self.bit(name) {
            return Ok(bit);
        }
        if self.0.len() + 1 == MAX_GROUPS {
            return Err(format!("names one group too many: there can be {MAX_GROUPS}").into());
        }
        Arc::make_mut(&mut self.0).push(name.into());
        Ok(1 << self.0.len())
    }
}
