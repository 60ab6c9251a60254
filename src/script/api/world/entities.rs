//! The beginning and end of entities, and their methods.

use super::fields::{self, Field, set_all, subject_of};
use super::hooks::{self, Hook, lookup, table_of};
use super::kinds::kind_of;
use super::metatable;
use crate::audio::Settings;
use crate::console::{Machine, Subject};
use crate::script::api::arguments::Finite;
use crate::script::api::audio;
use crate::script::api::level::account;
use crate::script::lua::{Error, FromLua, Lua, Private, Reply, Result, Table, Value, mismatch};
use crate::world::{Entity, EntityId, Slot};

const WORK_TO_SPAWN: usize = 100;

pub fn spawn(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let template = machine.cast.entity(Subject::Kind(kind_of(stack, &machine.cast, stack.argument(1))?)).clone();
    let table = create(lua, template, lua.arg(2)?)?;
    lua.reply(table)
}

/// Adds an entity, gives it `fields`, and tells it that it has been spawned.
pub fn create<'f>(lua: &mut Lua<'f>, mut entity: Entity, fields: Option<Table>) -> Result<Table<'f>> {
    let (stack, machine) = lua.split();
    entity.life.own_hooks = 0;
    let (slot, table) = (machine.cast.world.add(entity), stack.new_table());
    stack.set(stack.private(Private::Entities), i64::from(slot) + 1, table);
    stack.set_metatable(table, metatable(stack));
    stack.charge(WORK_TO_SPAWN);
    machine.cast.note_who_reacts(Some(slot), Hook::Collide.bit());
    machine.cast.subjects.insert(stack.identity(table), Subject::Entity(slot));
    let filled = fields.map_or(Ok(()), |fields| set_all(stack, machine, Subject::Entity(slot), table, fields));
    machine.cast.world[slot].body.settle();
    let who = (machine.cast.world[slot].id, slot);
    filled.and_then(|()| account(stack, machine)).inspect_err(|_| retire(lua, slot))?;
    play_own(lua, slot, "spawn")?;
    hooks::call(lua, who, Hook::Spawn, &[])?;
    Ok(table)
}

/// Removes an entity with its sound and its hook. Doing so twice is harmless.
pub fn destroy(lua: &mut Lua, who: (EntityId, Slot)) -> Result<()> {
    let machine = lua.machine();
    let Some(life) = machine.cast.world.living(who).map(|entity| &entity.life).filter(|life| !life.leaving) else {
        return Ok(());
    };
    if let (Some(origin), Some(stage)) = (life.origin.filter(|_| life.once), &mut machine.library.stage) {
        stage.spend(origin);
    }
    machine.cast.world[who.1].life.leaving = true;
    let farewell = play_own(lua, who.1, "removed").and_then(|()| hooks::call(lua, who, Hook::Removed, &[]));
    if lua.machine().cast.world.living(who).is_some() {
        retire(lua, who.1);
    }
    farewell.map(drop)
}

/// Takes an entity out of the world. Its table keeps each field that differs from its kind's, so that whoever still
/// holds it reads its last state.
pub fn retire(lua: &mut Lua, slot: Slot) {
    lua.scope(|lua| {
        let (lua, machine) = lua.split();
        let (table, kind) = (table_of(lua, slot), Subject::Kind(machine.cast.world[slot].life.kind));
        let (own, usual) = (&machine.cast.world[slot].body, &machine.cast.entity(kind).body);
        let may_differ = |&&field: &&Field| match field {
            Field::Shape => own.shapes != usual.shapes,
            Field::Group => own.groups != usual.groups,
            Field::Collides => own.collides != usual.collides,
            _ => field < Field::Alive,
        };
        for &field in Field::ALL.iter().filter(may_differ) {
            let [own, usual] = [Subject::Entity(slot), kind]
                .map(|subject| fields::get(lua, machine, subject, field).unwrap_or(Value::Nil));
            if field == Field::Kind || !own.is_same_scalar(usual) {
                lua.set(table, field.name(), own);
            }
        }
        lua.set(table, "alive", false);
        lua.set(lua.private(Private::Entities), i64::from(slot) + 1, false);
        lua.charge(WORK_TO_SPAWN);
        machine.cast.subjects.remove(&lua.identity(table));
        machine.cast.world.remove(slot);
        lua.reserve_ram(machine.ram_bytes());
    });
}

/// Takes entities out without their hooks or sounds.
pub fn retire_all(lua: &mut Lua, doomed: impl Fn(&Entity) -> bool) {
    let slots: Vec<Slot> =
        lua.machine().cast.world.iter().filter(|(_, entity)| doomed(entity)).map(|(slot, _)| slot).collect();
    slots.into_iter().for_each(|slot| retire(lua, slot));
}

pub fn clear(lua: &mut Lua) -> Result<Reply> {
    retire_all(lua, |_| true);
    lua.machine().effects.particles.clear();
    Ok(Reply::NOTHING)
}

/// The entity in an argument, or `None` if it has been removed.
pub fn argument(lua: &mut Lua, number: usize) -> Result<Option<(EntityId, Slot)>> {
    let (stack, machine) = lua.split();
    let value = stack.argument(number);
    match Table::from_lua(value).ok().and_then(|table| subject_of(stack, &machine.cast, table)) {
        Some((Subject::Entity(slot), _)) => Ok(Some((machine.cast.world[slot].id, slot))),
        Some((_, true)) => Ok(None),
        _ => Err(format!(
            "argument {number} {}. A method is called with a colon, as in self:remove()",
            mismatch("an entity", value)
        )
        .into()),
    }
}

pub fn remove(lua: &mut Lua) -> Result<Reply> {
    argument(lua, 1)?.map(|who| destroy(lua, who)).transpose()?;
    Ok(Reply::NOTHING)
}

pub fn is(lua: &mut Lua) -> Result<Reply> {
    argument(lua, 1)?;
    let (lua, machine) = lua.split();
    let (cast, wanted) = (&machine.cast, kind_of(lua, &machine.cast, lua.argument(2))?);
    lua.reply(subject_of(lua, cast, lua.arg(1)?).is_some_and(|(subject, _)| cast.is_a(cast.entity(subject), wanted)))
}

/// Takes from an entity's health, if it has any, and says whether that leaves it none.
pub fn wound(entity: &mut Entity, damage: f64) -> bool {
    let health = entity.life.health.as_mut().filter(|_| damage != 0.0);
    health.is_some_and(|health| {
        *health = (*health - damage).clamp(f64::MIN, f64::MAX);
        *health <= 0.0
    })
}

pub fn hurt(lua: &mut Lua) -> Result<Reply> {
    let (who, Finite(damage)) = (argument(lua, 1)?, lua.arg(2)?);
    if let Some(who) = who.filter(|who| wound(&mut lua.machine().cast.world[who.1], damage)) {
        destroy(lua, who)?;
    }
    Ok(Reply::NOTHING)
}

pub fn animate(lua: &mut Lua) -> Result<Reply> {
    if let Some((_, slot)) = argument(lua, 1)? {
        let (lua, machine) = lua.split();
        fields::set(lua, machine, Subject::Entity(slot), Field::Animation, lua.argument(2))?;
        machine.cast.world[slot].look.rewind();
    }
    Ok(Reply::NOTHING)
}

/// The sound that an entity's `sounds` gives for a name.
fn own_sound<'f>(lua: &mut Lua<'f>, slot: Slot, name: &str) -> Result<Option<&'f str>> {
    let (lua, machine) = lua.split();
    let (cast, kind) = (&machine.cast, kind_name(machine, slot));
    let sounds = Option::<Table>::from_lua(lookup(lua, cast, slot, table_of(lua, slot), "sounds"));
    let Some(sounds) = sounds.map_err(|problem| format!("{kind}.sounds {problem}"))? else { return Ok(None) };
    Ok(FromLua::from_lua(lua.get(sounds, name)).map_err(|problem| format!("{kind}.sounds.{name} {problem}"))?)
}

fn kind_name(machine: &Machine, slot: Slot) -> &str {
    &machine.cast.kinds[machine.cast.world[slot].life.kind as usize].name
}

fn play_own(lua: &mut Lua, slot: Slot, name: &str) -> Result<()> {
    lua.scope(|lua| {
        let (Some(sound), machine) = (own_sound(lua, slot, name)?, lua.machine()) else { return Ok(()) };
        // No line of the game's is running, so the message has to say whose sound it is.
        audio::start(machine, sound, (Settings::default(), 0)).map(drop).map_err(|error| match error {
            Error::Mistake(problem) => format!("{}.sounds.{name}: {problem}", kind_name(machine, slot)).into(),
            other => other,
        })
    })
}

pub fn play(lua: &mut Lua) -> Result<Reply> {
    let (Some((_, slot)), name) = (argument(lua, 1)?, lua.arg(2)?) else { return Ok(Reply::NOTHING) };
    let sound = own_sound(lua, slot, name)?.unwrap_or(name);
    let (lua, machine) = lua.split();
    lua.reply(audio::start(machine, sound, lua.options(3, |options| audio::settings(options, Settings::default()))?)?)
}
