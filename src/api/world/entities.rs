//! Making and clearing entities, and their methods.

use super::fields::{self, Builtin};
use super::hooks::lookup;
use super::kinds::kind_of;
use super::proxies::{Proxy, attach, entity_of};
use super::space;
use crate::api::arguments::Finite;
use crate::api::{Lua, audio};
use crate::audio::Settings;
use crate::error::Result;
use crate::game::spatial::sounds::{USUAL_RANGE, place_at_entity};
use crate::game::{Machine, Script, State, Subject, damage, sounds, spawning};
use crate::lua::{FromLua, Reply, Stack, Table, mismatch};
use crate::physics::{EntityRef, Slot};

pub fn spawn(lua: &mut Lua) -> Result<Reply> {
    let (stack, Machine { state, .. }) = lua.split();
    let entity = state.kinds[kind_of(stack, state, stack.argument(1))?].template.clone();
    let fields = lua.arg(2)?;
    let table = lua.new_table();
    spawning::spawn(lua, entity, |lua, slot| attach(lua, Subject::Entity(slot), table, fields))?;
    lua.reply(table)
}

pub fn clear(lua: &mut Lua) -> Result<Reply> {
    spawning::clear(lua, |_| true)?;
    Ok(Reply::NOTHING)
}

pub fn freeze(lua: &mut Lua) -> Result<Reply> {
    lua.state().is_frozen = lua.arg(1)?;
    Ok(Reply::NOTHING)
}

/// The entity in an argument, or `None` if it has been removed.
pub fn argument(lua: &mut Lua, number: usize) -> Result<Option<EntityRef>> {
    let (lua, Machine { state, .. }) = lua.split();
    let value = lua.argument(number);
    entity_of(lua, state, value).ok_or_else(|| {
        let problem = mismatch("an entity", value);
        format!("argument {number} {problem}. A method is called with a colon, as in self:remove()").into()
    })
}

pub fn remove(lua: &mut Lua) -> Result<Reply> {
    if let Some(entity) = argument(lua, 1)? {
        spawning::remove(lua, entity)?;
    }
    Ok(Reply::NOTHING)
}

pub fn is(lua: &mut Lua) -> Result<Reply> {
    argument(lua, 1)?;
    let (lua, Machine { state, .. }) = lua.split();
    let wanted = kind_of(lua, state, lua.argument(2))?;
    let proxy = Proxy::of(lua, state, lua.argument(1));
    lua.charge(state.kinds.lineage_work());
    lua.reply(proxy.is_some_and(|proxy| state.kinds.is_a(state.entity(proxy.subject()), wanted)))
}

pub fn hurt(lua: &mut Lua) -> Result<Reply> {
    let entity = argument(lua, 1)?;
    let Finite(amount) = lua.arg(2)?;
    if let Some(entity) = entity {
        damage::hurt(lua, entity, amount)?;
    }
    Ok(Reply::NOTHING)
}

pub fn animate(lua: &mut Lua) -> Result<Reply> {
    if let Some(EntityRef { slot, .. }) = argument(lua, 1)? {
        let (lua, Machine { state, .. }) = lua.split();
        let field = Builtin::named(&state.world[slot], b"animation").expect("every entity has it");
        let before = state.world[slot].actor.look.animation.clone();
        fields::set(lua, state, Subject::Entity(slot), field, lua.argument(2))?;
        let actor = &mut state.world[slot].actor;
        actor.look.restart_animation();
        if let Some(spatial) = actor.spatial.as_mut().filter(|_| actor.look.animation == before) {
            spatial.animator.play(spatial.animator.now.map(|now| now.clip));
        }
    }
    Ok(Reply::NOTHING)
}

pub fn play(lua: &mut Lua) -> Result<Reply> {
    let entity = argument(lua, 1)?;
    let name = lua.arg(2)?;
    let Some(entity) = entity else { return Ok(Reply::NOTHING) };
    let (lua, machine) = lua.split();
    let sound = own_sound(lua, &machine.state, entity.slot, name)?.unwrap_or(name);
    let ((settings, fade), range) =
        lua.options(3, |options| Ok((audio::settings(options, Settings::default())?, space::range(options)?)))?;
    let voice = sounds::play(machine, sound, settings, fade, lua.fuel())?;
    place_at_entity(&mut machine.state, voice, entity, range);
    lua.reply(voice)
}

pub fn play_own_sound(lua: &mut Lua, slot: Slot, occasion: &str) -> Result<()> {
    let (lua, machine) = lua.split();
    let Some(sound) = own_sound(lua, &machine.state, slot, occasion)? else { return Ok(()) };
    let voice = sounds::play(machine, sound, Settings::default(), 0, lua.fuel()).map_err(|error| {
        // No line of the game's may be running, so the message has to say whose sound it is.
        error.reworded(|why| format!("{}.sounds.{occasion}: {why}", machine.state.kind_name(Subject::Entity(slot))))
    })?;
    let entity = EntityRef { id: machine.state.world[slot].id, slot };
    place_at_entity(&mut machine.state, voice, entity, USUAL_RANGE);
    Ok(())
}

/// The sound that an entity's `sounds` gives for a name.
fn own_sound<'f>(lua: &Stack<'f>, state: &State, slot: Slot, name: &str) -> Result<Option<&'f str>> {
    let kind = state.kind_name(Subject::Entity(slot));
    let sounds = Option::<Table>::from_lua(lookup(lua, state, slot, "sounds"));
    let Some(sounds) = sounds.map_err(|problem| format!("{kind}.sounds {problem}"))? else { return Ok(None) };
    Ok(FromLua::from_lua(lua.get(sounds, name)).map_err(|problem| format!("{kind}.sounds.{name} {problem}"))?)
}
