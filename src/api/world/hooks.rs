//! Finds and calls the functions that a game gives its kinds and entities.

use super::proxies::table_of;
use super::space;
use crate::api::{Lua, registry};
use crate::error::Result;
use crate::game::{Event, Hook, KindId, Machine, Script, State, Touch};
use crate::lua::{Function, Key, Stack, Table, ToLua, Value};
use crate::physics::{Contact, EntityRef, Place, Slot};

/// The `update` of this many kinds, the first to be defined, is looked up only once a tick.
const CACHED_KINDS: usize = 64;

/// What a kind, its bases or the methods of all entities hold under a key.
#[inline]
pub fn inherited<'f>(lua: &Stack<'f>, state: &State, kind: KindId, key: impl Key + Copy) -> Value<'f> {
    let tables = lua.registry(registry::KINDS);
    let mut values = state.kinds.lineage(kind).map(|kind| lua.get(lua.subtable(tables, i64::from(kind) + 1), key));
    let method = || match lua.get(lua.registry(registry::ENTITY_METHODS), key) {
        Value::Nil if state.kinds[kind].template.actor.spatial.is_some() => {
            lua.get(lua.registry(registry::METHODS_IN_SPACE), key)
        }
        method => method,
    };
    values.find(|value| !value.is_nil()).unwrap_or_else(method)
}

/// What an entity holds or inherits under a name that is not a built-in field.
#[inline]
pub fn lookup<'f>(lua: &Stack<'f>, state: &State, slot: Slot, name: &str) -> Value<'f> {
    match lua.get(table_of(lua, slot), name) {
        Value::Nil => inherited(lua, state, state.world[slot].actor.kind, name),
        own => own,
    }
}

/// An entity's hook, if it is alive and has one.
#[inline]
fn find<'f>(lua: &Stack<'f>, state: &State, entity: EntityRef, hook: Hook) -> Option<Function<'f>> {
    if !state.may_have(entity, hook) {
        return None;
    }
    let actor = &state.world[entity.slot].actor;
    let found = if actor.own_hooks.contains(hook) {
        lookup(lua, state, entity.slot, hook.name())
    } else {
        inherited(lua, state, actor.kind, hook.name())
    };
    if let Value::Function(function) = found { Some(function) } else { None }
}

/// Calls an entity's hook, and says whether it had one.
#[inline]
pub fn call(lua: &mut Lua, entity: EntityRef, hook: Hook, argument: Option<Value>) -> Result<bool> {
    let (stack, Machine { state, .. }) = lua.split();
    let Some(function) = find(stack, state, entity, hook) else { return Ok(false) };
    let table = Value::Table(table_of(stack, entity.slot));
    match argument {
        Some(argument) => lua.call(function, &[table, argument])?,
        None => lua.call(function, &[table])?,
    };
    Ok(true)
}

pub fn notify(lua: &mut Lua, entity: EntityRef, event: Event) -> Result<bool> {
    let (stack, Machine { state, .. }) = lua.split();
    let argument = match event {
        Event::Spawn | Event::Draw | Event::Removed => None,
        Event::Bump(contact, place) => Some(Value::Table(describe_hit(stack, state, contact, place))),
        Event::BumpInSpace(strike) => Some(Value::Table(space::describe_strike(stack, state, strike))),
        Event::AnimationEnd(name) => Some(Value::Text(name.as_bytes())),
    };
    call(lua, entity, event.hook(), argument)
}

pub fn update(lua: &mut Lua, roll: &[EntityRef]) -> Result<()> {
    let tables = lua.registry(registry::ENTITIES);
    let mut by_kind = [None; CACHED_KINDS];
    for &entity in roll {
        let (stack, Machine { state, .. }) = lua.split();
        let Some(actor) = state.active(entity).map(|entity| &entity.actor) else { continue };
        let cached = match by_kind.get_mut(actor.kind as usize) {
            Some(cached) if !actor.own_hooks.contains(Hook::Update) => cached,
            _ => {
                lua.scope(|lua| call(lua, entity, Hook::Update, None))?;
                continue;
            }
        };
        let Value::Function(function) = *cached.get_or_insert_with(|| inherited(stack, state, actor.kind, "update"))
        else {
            continue;
        };
        lua.scope(|lua| {
            let table = lua.get(tables, i64::from(entity.slot) + 1);
            if let Value::Table(table) = table {
                let proxy = lua.identity(table);
                lua.state().proxies.note_updating(proxy, entity);
            }
            lua.call(function, &[table]).map(drop)
        })?;
    }
    Ok(())
}

pub fn collide(lua: &mut Lua, pair: [EntityRef; 2], touch: Touch) -> Result<()> {
    let (stack, Machine { state, .. }) = lua.split();
    let [first, second] = pair.map(|entity| Value::Table(table_of(stack, entity.slot)));
    let hooks = pair.map(|entity| find(stack, state, entity, Hook::Collide));
    let sides = [(first, second, touch), (second, first, touch.reversed())];
    for (hook, (own, other, touch)) in hooks.into_iter().zip(sides) {
        let Some(hook) = hook else { continue };
        // Most hooks ignore the hit, whose table would be most of their cost.
        let hit = lua.takes_argument(hook, 3).then(|| match touch {
            Touch::InPlane(contact) => describe_contact(lua, contact),
            Touch::InSpace(contact) => space::describe_contact(lua, contact),
        });
        lua.call(hook, &[own, other, hit.to_lua()])?;
    }
    Ok(())
}

fn describe_contact<'f>(lua: &Stack<'f>, Contact { time, point, normal, .. }: Contact) -> Table<'f> {
    let table = lua.new_record(8);
    lua.set(table, "time", time);
    lua.set(table, "x", point.x);
    lua.set(table, "y", point.y);
    // Adding zero turns -0.0 into 0.0.
    lua.set(table, "nx", normal.x + 0.0);
    lua.set(table, "ny", normal.y + 0.0);
    table
}

/// A contact, and what it was with.
pub fn describe_hit<'f>(lua: &Stack<'f>, state: &State, contact: Contact, place: Place) -> Table<'f> {
    let table = describe_contact(lua, contact);
    let layer_path = |layer: u32| Some(state.library.stage.as_ref()?.area().layers.get(layer as usize)?.path());
    match place {
        Place::Cell { layer, at, tile } => {
            lua.set(table, "layer", layer_path(layer));
            lua.set(table, "column", at.x);
            lua.set(table, "row", at.y);
            lua.set(table, "tile", tile);
        }
        Place::Object { layer, id } => {
            lua.set(table, "layer", layer_path(layer));
            lua.set(table, "object", id);
        }
        Place::Entity(id) => lua.set(table, "entity", state.world.slot_of(id).map(|slot| table_of(lua, slot))),
    }
    table
}
