//! `space.camera` and `space.direction`.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};

use crate::api::arguments::Within;
use crate::api::space::vector;
use crate::api::world::proxies::entity_of;
use crate::api::{Lua, input};
use crate::error::Result;
use crate::game::spatial::camera::{self, Camera};
use crate::game::{Script, State};
use crate::input::PLAYERS;
use crate::lua::{FromLua, Options, Reply, Stack, Value};
use crate::space::{Body, Placed};

const WORK_TO_SET: usize = 40;

pub fn camera(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.charge(WORK_TO_SET);
    match lua.argument(1) {
        Value::Nil => {}
        Value::Bool(false) => machine.state.space.camera = Camera::default(),
        _ => {
            machine.state.space.camera = lua.options(1, |options| read(lua, options, &machine.state))?;
            camera::settle(machine, lua.fuel());
        }
    }
    let view = lua.new_record(2);
    for (name, point) in ["eye", "target"].into_iter().zip(machine.state.line_of_sight()) {
        lua.set(view, name, lua.new_list(point.to_array()));
    }
    lua.reply(view)
}

/// The camera as it is, with what the options change.
fn read(lua: &Stack, options: &mut Options, state: &State) -> Result<Camera> {
    let mut camera = state.space.camera.clone();
    let far = DVec3::splat(Body::LIMIT);
    let [eye, focus] =
        [vector(lua, options, "eye")?, vector(lua, options, "target")?].map(|at| Some(at?.clamp(-far, far)));
    camera.target = match options.get::<Value>("follow")? {
        Some(Value::Bool(false)) => None,
        Some(_) if eye.or(focus).is_some() => {
            return Err("give an entity to follow, or an eye and a target, not both".into());
        }
        Some(value) => {
            let is_in_space = |entity: &crate::physics::EntityRef| state.world[entity.slot].actor.in_space().is_some();
            let entity = entity_of(lua, state, value).filter(|entity| entity.as_ref().is_none_or(is_in_space));
            entity.ok_or("option \"follow\" must be an entity in space, or false")?.map(|entity| entity.id)
        }
        None => camera.target.filter(|_| eye.or(focus).is_none()),
    };
    if let Some(yaw) = options.finite("yaw")? {
        camera.set_yaw(yaw);
    }
    camera.turn = (camera.turn + options.finite("turn")?.unwrap_or(0.0) % TAU) % TAU;
    let mut within = |name, setting: &mut f64, least: f64, most: f64| -> Result<()> {
        match options.finite(name)? {
            Some(number) if (least..=most).contains(&number) => *setting = number,
            Some(number) => {
                return Err(format!("option \"{name}\" must be from {least:.2} to {most:.2}, not {number}").into());
            }
            None => {}
        }
        Ok(())
    };
    within("pitch", &mut camera.pitch, -FRAC_PI_2, FRAC_PI_2)?;
    within("distance", &mut camera.distance, 0.01, Body::LIMIT)?;
    within("height", &mut camera.height, -Body::LIMIT, Body::LIMIT)?;
    within("lag", &mut camera.lag, 0.0, 1.0)?;
    within("drift", &mut camera.drift, 0.0, 1.0)?;
    camera.player = match options.get::<Value>("player")? {
        None => camera.player,
        Some(Value::Bool(false)) => None,
        Some(value) => {
            let player = Within::<1, { PLAYERS as i64 }>::from_lua(value);
            Some(player.map_err(|problem| format!("option \"player\" is false, or {problem}"))?.0 as usize - 1)
        }
    };
    camera.cuts |= options.get("cut")?.unwrap_or(false);

    camera.focus = focus.unwrap_or(camera.focus);
    match eye {
        Some(eye) => camera.look_from(eye),
        None if camera.target.is_none() => camera.circle(),
        None => {}
    }
    Ok(camera)
}

pub fn direction(lua: &mut Lua) -> Result<Reply> {
    let on_pad = DVec2::from(input::direction_of(lua)?).clamp_length_max(1.0);
    // Adding zero turns -0.0 into 0.0.
    let turned = lua.state().space.camera.turned(on_pad) + 0.0;
    lua.charge(8);
    lua.reply_all(turned.to_array())
}
