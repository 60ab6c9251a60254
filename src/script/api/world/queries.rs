//! Finding entities, and casting rays.

use glam::DVec2;

use super::fields::subject_of;
use super::hooks::table_of;
use super::kinds::kind_of;
use super::step::{describe_contact, describe_place};
use crate::console::{Cast, Subject};
use crate::script::api::arguments::Finite;
use crate::script::lua::{Lua, Reply, Result, Stack, Table, Value};
use crate::wording::unknown;
use crate::world::{Body, Convex, Entity, EntityId, Slot};

/// Which entities a query is about: a kind, or a table of options.
struct Filter {
    kind: Option<u32>,
    groups: u64,
    ignored: EntityId,
    entities: bool,
    terrain: bool,
}

impl Filter {
    fn read(lua: &Stack, cast: &Cast, number: usize) -> Result<Self> {
        let mut filter = Self { kind: None, groups: u64::MAX, ignored: 0, entities: true, terrain: true };
        lua.charge(cast.world.count());
        match lua.argument(number) {
            Value::Nil => {}
            Value::Table(table) if subject_of(lua, cast, table).is_none() => {
                lua.read_options(Some(table), |options| {
                    filter.kind = options.get("kind")?.map(|kind| kind_of(lua, cast, kind)).transpose()?;
                    if let Some(name) = options.get::<&str>("group")? {
                        let bit = cast.group_names().position(|group| group == name);
                        filter.groups = 1 << bit.ok_or_else(|| unknown("group", name, cast.group_names()))?;
                    }
                    if let Some(table) = options.get::<Table>("ignore")? {
                        let (subject, _) = subject_of(lua, cast, table).ok_or("option \"ignore\" must be an entity")?;
                        filter.ignored = if let Subject::Entity(slot) = subject { cast.world[slot].id } else { 0 };
                    }
                    options.read::<bool, _>("entities", &mut filter.entities)?;
                    options.read::<bool, _>("terrain", &mut filter.terrain)
                })?
            }
            kind => filter.kind = Some(kind_of(lua, cast, kind)?),
        }
        Ok(filter)
    }

    fn admits(&self, cast: &Cast, entity: &Entity) -> bool {
        let is_in_group = self.groups == u64::MAX || entity.body.groups & self.groups != 0;
        self.entities
            && !entity.life.leaving
            && entity.id != self.ignored
            && is_in_group
            && self.kind.is_none_or(|kind| cast.is_a(entity, kind))
    }

    fn select<'a>(
        &'a self,
        cast: &'a Cast,
        from: impl Iterator<Item = (Slot, &'a Entity)>,
    ) -> impl Iterator<Item = Slot> {
        from.filter(|(_, entity)| self.admits(cast, entity)).map(|(slot, _)| slot)
    }
}

fn point(lua: &Stack, first: usize) -> Result<DVec2> {
    let far = DVec2::splat(2.0 * Body::MAX_POSITION);
    Ok(DVec2::new(lua.arg::<Finite>(first)?.0, lua.arg::<Finite>(first + 1)?.0).clamp(-far, far))
}

fn reply_with_list(lua: &mut Lua, slots: Vec<Slot>) -> Result<Reply> {
    let list = lua.new_table();
    for (index, slot) in (1..).zip(slots) {
        lua.scope(|lua| lua.set(list, index, table_of(lua, slot)));
    }
    lua.reply(list)
}

pub fn get(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.reply(machine.cast.world.slot_of(lua.arg(1)?).map(|slot| table_of(lua, slot)))
}

pub fn all(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let slots = Filter::read(stack, &machine.cast, 1)?.select(&machine.cast, machine.cast.world.iter()).collect();
    reply_with_list(lua, slots)
}

pub fn first(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let slot = Filter::read(lua, &machine.cast, 1)?.select(&machine.cast, machine.cast.world.iter()).next();
    lua.reply(slot.map(|slot| table_of(lua, slot)))
}

pub fn count(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.reply(Filter::read(lua, &machine.cast, 1)?.select(&machine.cast, machine.cast.world.iter()).count() as i64)
}

pub fn nearest(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (from, filter) = (point(lua, 1)?, Filter::read(lua, &machine.cast, 3)?);
    match machine.cast.world.nearest(from, |entity| filter.admits(&machine.cast, entity)) {
        Some((slot, distance)) => lua.reply_all([Value::Table(table_of(lua, slot)), Value::Float(distance)]),
        None => lua.reply(Value::Nil),
    }
}

fn overlapping(lua: &mut Lua, region: &Convex, filter_argument: usize) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let filter = Filter::read(stack, &machine.cast, filter_argument)?;
    stack.charge(4 * machine.cast.world.count());
    let slots = filter.select(&machine.cast, machine.cast.world.overlapping(region)).collect();
    reply_with_list(lua, slots)
}

pub fn in_rect(lua: &mut Lua) -> Result<Reply> {
    let (corner, size) = (point(lua, 1)?, point(lua, 3)?);
    overlapping(lua, &Convex::rectangle(corner + size / 2.0, (size.abs() / 2.0).max(DVec2::splat(0.001)), DVec2::X), 5)
}

pub fn in_circle(lua: &mut Lua) -> Result<Reply> {
    let region = Convex::circle(point(lua, 1)?, lua.arg::<Finite>(3)?.0.clamp(0.001, 4.0 * Body::MAX_POSITION));
    overlapping(lua, &region, 4)
}

pub fn raycast(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (ends, filter) = ((point(lua, 1)?, point(lua, 3)?), Filter::read(lua, &machine.cast, 5)?);
    let ground = machine.ground().filter(|_| filter.terrain);
    let (hit, work) = machine.cast.world.raycast(ends, ground, |entity| filter.admits(&machine.cast, entity));
    lua.charge(work);
    lua.reply(hit.map(|(contact, place)| {
        let table = describe_contact(lua, contact);
        describe_place(lua, machine, table, place);
        table
    }))
}
