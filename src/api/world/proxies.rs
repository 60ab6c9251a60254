//! The table that stands for an entity or a kind.

use glam::DVec2;

use super::fields::{self, Builtin, Field};
use super::{metatable, space};
use crate::api::data::properties_to_lua;
use crate::api::level::describe_points;
use crate::api::{Lua, registry};
use crate::error::Result;
use crate::game::{Machine, State, Subject};
use crate::lua::{FromLua, Stack, Table, Value};
use crate::map::Object;
use crate::physics::{EntityRef, Slot};

/// What a table is to the world.
#[derive(Clone, Copy)]
pub enum Proxy {
    Of(Subject),
    /// Its table has kept what differed from its kind, and reads the rest from that.
    Removed {
        kind: Subject,
    },
}

impl Proxy {
    #[inline]
    pub fn of(lua: &Stack, state: &State, value: Value) -> Option<Self> {
        let Value::Table(table) = value else { return None };
        if let Some(subject) = state.proxies.get(lua.identity(table)) {
            return Some(Self::Of(subject));
        }
        let kind = state.kinds.get(<&str>::from_lua(lua.get(table, "kind")).ok()?)?;
        matches!(lua.get(table, "alive"), Value::Bool(false)).then_some(Self::Removed { kind: Subject::Kind(kind) })
    }

    /// Whose built-in fields it reads.
    #[inline]
    pub fn subject(self) -> Subject {
        match self {
            Self::Of(subject) | Self::Removed { kind: subject } => subject,
        }
    }
}

/// For a value that should be an entity: `Some(None)` if it has been removed, and `None` if it never was one.
pub fn entity_of(lua: &Stack, state: &State, value: Value) -> Option<Option<EntityRef>> {
    match Proxy::of(lua, state, value)? {
        Proxy::Of(Subject::Entity(slot)) => Some(Some(EntityRef { id: state.world[slot].id, slot })),
        Proxy::Of(Subject::Kind(_)) => None,
        Proxy::Removed { .. } => Some(None),
    }
}

/// The table of a living entity.
#[inline]
pub fn table_of<'f>(lua: &Stack<'f>, slot: Slot) -> Table<'f> {
    match lua.get(lua.registry(registry::ENTITIES), i64::from(slot) + 1) {
        Value::Table(table) => table,
        _ => unreachable!("each entity has a table"),
    }
}

/// Makes an empty table stand for an entity or a kind, and copies `fields` onto it.
pub fn attach(lua: &mut Lua, subject: Subject, table: Table, fields: Option<Table>) -> Result<()> {
    let (lua, Machine { state, .. }) = lua.split();
    let (tables, index) = match subject {
        Subject::Entity(slot) => (lua.registry(registry::ENTITIES), i64::from(slot) + 1),
        Subject::Kind(kind) => (lua.registry(registry::KINDS), i64::from(kind) + 1),
    };
    // A kind that is defined again gets a new table.
    if let Value::Table(old) = lua.get(tables, index) {
        state.proxies.remove(lua.identity(old));
    }
    lua.set(tables, index, table);
    lua.set_metatable(table, metatable(lua));
    state.proxies.insert(lua.identity(table), subject);
    fields.map_or(Ok(()), |source| fields::set_all(lua, state, subject, table, source))
}

pub fn attach_object(lua: &mut Lua, slot: Slot, object: &Object, layer_offset: DVec2) -> Result<()> {
    let fields = properties_to_lua(lua, &object.properties);
    let described = lua.new_table();
    lua.set(described, "w", object.size.x);
    lua.set(described, "h", object.size.y);
    lua.set(described, "id", object.id);
    lua.set(described, "name", object.name.as_str());
    if !object.outline.points().is_empty() {
        // This is the offset as the entity's position has rounded it.
        let offset = object.center + layer_offset - object.center;
        let points = describe_points(lua, object.outline.points(), offset);
        lua.set(described, "points", points);
    }
    if lua.get(fields, "object").is_nil() {
        lua.set(fields, "object", described);
    }
    let table = lua.new_table();
    attach(lua, Subject::Entity(slot), table, Some(fields))
}

/// The table keeps each field that differs from its kind's, so that whoever still holds it reads its last state.
pub fn detach(lua: &mut Lua, slot: Slot) {
    let (lua, Machine { state, .. }) = lua.split();
    let table = table_of(lua, slot);
    let kind = Subject::Kind(state.world[slot].actor.kind);
    let (own, usual) = (&state.world[slot].body, &state.entity(kind).body);
    // These three are read as new tables, which are costly and never the same.
    let may_differ = |field: Field| match field {
        Field::Shape => own.shapes != usual.shapes,
        Field::Group => own.groups != usual.groups,
        Field::Collides => own.collides != usual.collides,
        _ => field < Field::Alive,
    };
    let entity = &state.world[slot];
    let common = Field::ALL.iter().filter(|&&field| may_differ(field)).map(|&field| Builtin::Common(field));
    let in_space = space::fields::Field::ALL.iter().filter(|&&field| field < space::fields::Field::Angle);
    let all = common.chain(in_space.map(|&field| Builtin::InSpace(field)));
    for field in all.filter(|&field| Builtin::named(entity, field.name()) == Some(field)) {
        let own = fields::get(lua, state, Subject::Entity(slot), field);
        // A warp in space is of a kind that is not.
        let usual = Builtin::named(state.entity(kind), field.name())
            .map_or(Value::Nil, |field| fields::get(lua, state, kind, field));
        if field == Builtin::Common(Field::Kind) || !own.is_same_scalar(usual) {
            lua.set(table, field.name(), own);
        }
    }
    lua.set(table, "alive", false);
    lua.set(lua.registry(registry::ENTITIES), i64::from(slot) + 1, false);
    state.proxies.remove(lua.identity(table));
}
