//! The world's entities, with what ties them to Lua: their kinds, their groups and their tables.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::map::Cell;
use crate::wording::unknown;
use crate::world::{Body, Entity, EntityId, Scratch, Slot, World};

/// A bit of a `u64` for each.
const MAX_GROUPS: usize = 64;

/// What a kind takes of main RAM, beside its Lua table.
const KIND_BYTES: usize = 512;

#[derive(Clone)]
pub struct Kind {
    pub name: Arc<str>,
    pub base: Option<u32>,
    /// What each new entity of the kind starts as. Its `own_hooks` are those of the kind itself.
    pub template: Entity,
}

/// What a Lua table stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Entity(Slot),
    Kind(u32),
}

/// Where in an area a warp leads.
#[derive(Clone)]
pub enum Arrival {
    Named(String),
    Numbered(i64),
    At([Option<f64>; 2]),
}

#[derive(Clone)]
pub struct Warp {
    pub traveller: EntityId,
    pub level: Option<String>,
    pub area: Option<String>,
    pub arrival: Arrival,
}

/// Where a play that was begun from the editor puts the player, as soon as there is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub level: String,
    pub area: String,
    pub x: f64,
    pub y: f64,
}

/// Something that `world.draw` draws. Layers go by their index.
#[derive(Clone, Copy)]
pub enum Figure {
    Entity(EntityId, Slot),
    Cell { layer: u32, at: IVec2, cell: Cell },
    Loose { layer: u32, index: u32 },
    Object { layer: u32, index: u32 },
}

/// A figure, and what decides when it is drawn.
#[derive(Clone, Copy)]
pub struct Sorted {
    pub z: f64,
    pub depth: f64,
    pub order: usize,
    pub figure: Figure,
}

#[derive(Clone, Default)]
pub struct Cast {
    pub world: World,
    pub kinds: Arc<Vec<Kind>>,
    /// A kind has been given a hook since the world was last told who reacts.
    pub kinds_have_changed: bool,
    /// A bit for each hook that any kind or entity has been given.
    pub hooks_in_use: u8,
    /// The groups after the first, which is "default".
    groups: Arc<Vec<String>>,
    /// By the identity of the table.
    pub subjects: FxHashMap<u64, Subject>,
    /// The table and entity whose update began last, which spares most look-ups in `subjects`.
    pub running: Option<(u64, (EntityId, Slot))>,
    /// Taken at the end of the tick's step. With the file and line that asked for it, if a script did.
    pub warp: Option<(Warp, Option<String>)>,
    pub start: Option<Start>,
    pub is_frozen: bool,
    /// The camera that the world was last drawn with.
    pub drawn_from: IVec2,
    /// These three are memory for a tick to use again, and hold no state.
    pub scratch: Scratch,
    pub present: Vec<(EntityId, Slot)>,
    pub figures: Vec<Sorted>,
}

impl Cast {
    pub fn kind_named(&self, name: &str) -> Result<u32, String> {
        let names = || self.kinds.iter().map(|kind| &*kind.name);
        names().position(|other| other == name).map(|index| index as u32).ok_or_else(|| unknown("kind", name, names()))
    }

    /// The entity that the camera follows, or else one that is marked as, or named like, a player.
    pub fn player(&self) -> Option<EntityId> {
        let is_player = |entity: &&Entity| {
            entity.life.persistent || matches!(&*self.kinds[entity.life.kind as usize].name, "player" | "hero")
        };
        let followed = self.world.camera.target.filter(|&id| self.world.slot_of(id).is_some());
        followed.or_else(|| self.world.iter().map(|(_, entity)| entity).find(is_player).map(|entity| entity.id))
    }

    /// A kind, then its base, and so on.
    #[inline]
    pub fn lineage(&self, kind: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(kind), |&kind| self.kinds[kind as usize].base)
    }

    pub fn is_a(&self, entity: &Entity, wanted: u32) -> bool {
        self.lineage(entity.life.kind).any(|kind| kind == wanted)
    }

    /// A bit for each hook that an entity may have.
    #[inline]
    pub fn hooks(&self, entity: &Entity) -> u8 {
        hooks(&self.kinds, entity)
    }

    /// Tells the world whether one entity, or each, has the hook `collide_bit` or does damage.
    pub fn note_who_reacts(&mut self, only: Option<Slot>, collide_bit: u8) {
        let note = |entity: &mut Entity| {
            entity.body.reacts = hooks(&self.kinds, entity) & collide_bit != 0 || entity.life.damage != 0.0;
        };
        match only {
            Some(slot) => note(&mut self.world[slot]),
            None => self.world.iter_mut().for_each(note),
        }
    }

    #[inline]
    pub fn entity(&self, subject: Subject) -> &Entity {
        match subject {
            Subject::Entity(slot) => &self.world[slot],
            Subject::Kind(kind) => &self.kinds[kind as usize].template,
        }
    }

    #[inline]
    pub fn entity_mut(&mut self, subject: Subject) -> &mut Entity {
        match subject {
            Subject::Entity(slot) => &mut self.world[slot],
            Subject::Kind(kind) => &mut Arc::make_mut(&mut self.kinds)[kind as usize].template,
        }
    }

    /// The fields that `quick_number` reaches.
    pub const QUICK_NUMBERS: [&str; 5] = ["x", "y", "vx", "vy", "angle"];

    /// Where a living entity keeps one of [`Self::QUICK_NUMBERS`].
    #[inline]
    pub fn quick_number(&mut self, table: u64, key: usize) -> Option<&mut f64> {
        let slot = match self.running {
            Some((running, who)) if running == table && self.world.living(who).is_some() => who.1,
            _ => self
                .subjects
                .get(&table)
                .and_then(|subject| if let Subject::Entity(slot) = subject { Some(*slot) } else { None })?,
        };
        let Body { position, velocity, angle, .. } = &mut self.world[slot].body;
        [&mut position.x, &mut position.y, &mut velocity.x, &mut velocity.y, angle].into_iter().nth(key)
    }

    /// In the order of their bits.
    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        ["default"].into_iter().chain(self.groups.iter().map(String::as_str))
    }

    /// A group comes into being when it is first named.
    pub fn group_bit(&mut self, name: &str) -> Result<u64, String> {
        let index = self.group_names().position(|other| other == name).unwrap_or(self.groups.len() + 1);
        if index == MAX_GROUPS {
            return Err(format!("names one group too many: there can be {MAX_GROUPS}"));
        }
        if index > self.groups.len() {
            Arc::make_mut(&mut self.groups).push(name.into());
        }
        Ok(1 << index)
    }

    pub fn ram_bytes(&self) -> usize {
        self.world.ram_bytes() + self.kinds.len() * KIND_BYTES
    }
}

#[inline]
fn hooks(kinds: &[Kind], entity: &Entity) -> u8 {
    let lineage =
        std::iter::successors(Some(&kinds[entity.life.kind as usize]), |kind| Some(&kinds[kind.base? as usize]));
    lineage.fold(entity.life.own_hooks, |all, kind| all | kind.template.life.own_hooks)
}
