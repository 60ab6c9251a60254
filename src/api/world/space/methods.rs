//! The methods that only entities in space have.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3Swizzles};

use crate::api::Lua;
use crate::api::arguments::Finite;
use crate::api::world::entities;
use crate::error::Result;
use crate::game::spatial::Playing;
use crate::game::{Machine, Script};
use crate::lua::{Reply, Stack, Table};
use crate::physics::Slot;
use crate::space::Placed;
use crate::video::Blend;

/// In radians for each call.
const USUAL_TURN: f64 = 0.2;

const WORK_TO_TURN: usize = 12;
const WORK_TO_POSE: usize = 60;

/// The entity in argument 1, or `None` if it has been removed.
fn own(lua: &mut Lua) -> Result<Option<Slot>> {
    let slot = entities::argument(lua, 1)?.map(|entity| entity.slot);
    if slot.is_some_and(|slot| lua.state().world[slot].actor.spatial.is_none()) {
        return Err("argument 1 must be an entity in space".into());
    }
    Ok(slot)
}

pub fn turn_to(lua: &mut Lua) -> Result<Reply> {
    let slot = own(lua)?;
    let goal = DVec2::new(lua.arg::<Finite>(2)?.0, lua.arg::<Finite>(3)?.0);
    let most = lua.arg::<Option<Finite>>(4)?.map_or(USUAL_TURN, |most| most.0.abs());
    lua.charge(WORK_TO_TURN);
    let state = lua.state();
    let Some((slot, body)) = slot.and_then(|slot| Some((slot, state.world[slot].actor.in_space_mut()?))) else {
        return lua.reply(false);
    };
    let way = goal - body.place.position.xz();
    if way == DVec2::ZERO {
        return lua.reply(true);
    }
    let left = (libm::atan2(-way.x, way.y) - body.place.angles.x + PI).rem_euclid(TAU) - PI;
    body.place.angles.x += left.clamp(-most, most);
    state.note_moved(slot);
    lua.reply(left.abs() <= most)
}

pub fn forward(lua: &mut Lua) -> Result<Reply> {
    let slot = own(lua)?;
    lua.charge(WORK_TO_TURN);
    let forward = slot.and_then(|slot| Some(lua.state().world[slot].actor.in_space()?.forward().xz()));
    lua.reply_all((forward.unwrap_or_default() + 0.0).to_array())
}

fn describe_playing(lua: &Stack, table: Table, playing: Option<Playing>) {
    if let Some(Playing { clip, ticks, loops }) = playing {
        lua.set(table, "animation", clip as i64 + 1);
        lua.set(table, "time", ticks);
        lua.set(table, "loop", loops);
    }
}

pub fn pose(lua: &mut Lua) -> Result<Reply> {
    let slot = own(lua)?;
    let (lua, Machine { state, .. }) = lua.split();
    lua.charge(WORK_TO_POSE);
    let pose = lua.new_record(16);
    let Some(actor) = slot.map(|slot| &state.world[slot].actor) else { return lua.reply(pose) };
    let (spatial, style) = (actor.spatial.as_ref().expect("it is in space"), actor.look.style);
    let place = spatial.body.place;
    let [yaw, pitch, roll] = place.angles.to_array();
    let numbers = [
        ("yaw", yaw),
        ("pitch", pitch),
        ("roll", roll),
        ("scale", place.scale),
        ("alpha", style.alpha),
        ("flash", style.flash),
    ];
    numbers.into_iter().for_each(|(name, number)| lua.set(pose, name, number));
    lua.set(pose, "tint", style.tint);
    lua.set(pose, "blend", Blend::NAMES[style.blend as usize].0);
    describe_playing(lua, pose, spatial.animator.now);
    if spatial.animator.lingering > 0.0 {
        let from = lua.new_record(3);
        describe_playing(lua, from, spatial.animator.before);
        lua.set(pose, "from", from);
        lua.set(pose, "fade", 1.0 - spatial.animator.lingering);
    }
    lua.reply(pose)
}
