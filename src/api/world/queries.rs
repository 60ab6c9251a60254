//! Finding entities, and casting rays.

use glam::DVec2;

use super::hooks::describe_hit;
use super::kinds::kind_of;
use super::proxies::{Proxy, table_of};
use crate::api::Lua;
use crate::api::arguments::Finite;
use crate::error::{Error, Result};
use crate::game::{Actor, Entity, KindId, Machine, State, Subject};
use crate::lua::{Options, Reply, Stack, Table, Value};
use crate::physics::{Body, Convex, EntityId, Slot, Sort};

/// A region of no size would overlap nothing, so it is taken to be this large.
pub(super) const SMALLEST_REGION: f64 = 0.001;

/// Which entities a query is about: a kind, or a table of options.
pub struct Filter {
    kind: Option<KindId>,
    group: Option<u64>,
    ignored: Option<EntityId>,
    pub entities: bool,
    pub terrain: bool,
}

impl Filter {
    pub fn read(lua: &Stack, state: &State, number: usize) -> Result<Self> {
        let all = Self { kind: None, group: None, ignored: None, entities: true, terrain: true };
        match lua.argument(number) {
            Value::Nil => Ok(all),
            value @ Value::Table(table) if Proxy::of(lua, state, value).is_none() => {
                lua.read_options(Some(table), |options| Self::from_options(lua, state, options))
            }
            kind => Ok(Self { kind: Some(kind_of(lua, state, kind)?), ..all }),
        }
    }

    fn from_options(lua: &Stack, state: &State, options: &mut Options) -> Result<Self> {
        let group_bit =
            |name| state.groups.bit(name).ok_or_else(|| Error::unknown("group", name, state.groups.names()));
        let id_of = |table: Table| match Proxy::of(lua, state, Value::Table(table)).map(Proxy::subject) {
            Some(Subject::Entity(slot)) => Ok(Some(state.world[slot].id)),
            Some(Subject::Kind(_)) => Ok(None),
            None => Err("option \"ignore\" must be an entity"),
        };
        Ok(Self {
            kind: options.get("kind")?.map(|kind| kind_of(lua, state, kind)).transpose()?,
            group: options.get("group")?.map(group_bit).transpose()?,
            ignored: options.get("ignore")?.map(id_of).transpose()?.flatten(),
            entities: options.get("entities")?.unwrap_or(true),
            terrain: options.get("terrain")?.unwrap_or(true),
        })
    }

    fn is_of_sort(&self, state: &State, entity: &Entity) -> bool {
        self.group.is_none_or(|group| entity.body.groups & group != 0)
            && self.kind.is_none_or(|kind| state.kinds.is_a(entity, kind))
    }

    /// All but its kind and its group.
    pub fn allows(&self, entity: &Entity) -> bool {
        self.entities && !entity.actor.is_being_removed && Some(entity.id) != self.ignored
    }

    pub fn admits(&self, state: &State, entity: &Entity) -> bool {
        self.allows(entity) && self.is_of_sort(state, entity)
    }

    /// Gives `ask` the entities of its kind and its group, as the world indexes them.
    pub fn with_sort<T>(&self, state: &State, ask: impl FnOnce(&Sort<Actor>) -> T) -> T {
        let key = [self.kind.map_or(0, |kind| u64::from(kind) + 1), self.group.unwrap_or(0)];
        ask(&Sort { key, admits: &|entity| self.is_of_sort(state, entity), work: state.kinds.lineage_work() })
    }
}

/// Gives `take` the entities that the filter in argument 1 admits.
fn selected<T>(lua: &Stack, state: &State, take: impl FnOnce(&mut dyn Iterator<Item = Slot>) -> T) -> Result<T> {
    let filter = Filter::read(lua, state, 1)?;
    Ok(filter.with_sort(state, |sort| {
        take(
            &mut state
                .world
                .select(sort, None, lua.fuel())
                .filter(|(_, entity)| filter.allows(entity))
                .map(|(slot, _)| slot),
        )
    }))
}

/// Two arguments. Beyond twice the world's size they would only lose precision.
fn point(lua: &Stack, first: usize) -> Result<DVec2> {
    let far = DVec2::splat(2.0 * Body::MAX_POSITION);
    Ok(DVec2::new(lua.arg::<Finite>(first)?.0, lua.arg::<Finite>(first + 1)?.0).clamp(-far, far))
}

pub fn reply_with_list(lua: &mut Lua, slots: Vec<Slot>) -> Result<Reply> {
    let list = lua.new_table();
    for (index, slot) in (1..).zip(slots) {
        lua.scope(|lua| lua.set(list, index, table_of(lua, slot)));
    }
    lua.reply(list)
}

pub fn get(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    lua.reply(state.world.slot_of(lua.arg(1)?).map(|slot| table_of(lua, slot)))
}

pub fn all(lua: &mut Lua) -> Result<Reply> {
    let (stack, Machine { state, .. }) = lua.split();
    let slots = selected(stack, state, |slots| slots.collect())?;
    reply_with_list(lua, slots)
}

pub fn first(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    lua.reply(selected(lua, state, |slots| slots.next())?.map(|slot| table_of(lua, slot)))
}

pub fn count(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    lua.reply(selected(lua, state, |slots| slots.count())? as i64)
}

pub fn nearest(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    let from = point(lua, 1)?;
    let filter = Filter::read(lua, state, 3)?;
    let is_wanted = |entity: &Entity| entity.actor.spatial.is_none() && filter.allows(entity);
    match filter.with_sort(state, |sort| state.world.nearest(from, sort, lua.fuel(), is_wanted)) {
        Some((slot, distance)) => lua.reply_all([Value::Table(table_of(lua, slot)), Value::Float(distance)]),
        None => lua.reply(Value::Nil),
    }
}

fn overlapping(lua: &mut Lua, region: &Convex, filter_argument: usize) -> Result<Reply> {
    let (stack, Machine { state, .. }) = lua.split();
    let filter = Filter::read(stack, state, filter_argument)?;
    let mut slots = filter.with_sort(state, |sort| state.world.overlapping(region, sort, stack.fuel()));
    slots.retain(|&slot| state.world[slot].actor.spatial.is_none() && filter.allows(&state.world[slot]));
    reply_with_list(lua, slots)
}

pub fn in_rect(lua: &mut Lua) -> Result<Reply> {
    let corner = point(lua, 1)?;
    let size = point(lua, 3)?;
    let half = (size.abs() / 2.0).max(DVec2::splat(SMALLEST_REGION));
    overlapping(lua, &Convex::rectangle(corner + size / 2.0, half, DVec2::X), 5)
}

pub fn in_circle(lua: &mut Lua) -> Result<Reply> {
    let center = point(lua, 1)?;
    let radius = lua.arg::<Finite>(3)?.0.clamp(SMALLEST_REGION, 4.0 * Body::MAX_POSITION);
    overlapping(lua, &Convex::circle(center, radius), 4)
}

pub fn raycast(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    let ends = [point(lua, 1)?, point(lua, 3)?];
    let filter = Filter::read(lua, state, 5)?;
    let ground = if filter.terrain { state.ground() } else { None };
    let hit = filter
        .with_sort(state, |sort| state.world.raycast(ends, ground, sort, lua.fuel(), |entity| filter.allows(entity)));
    lua.reply(hit.map(|(contact, place)| describe_hit(lua, state, contact, place)))
}
