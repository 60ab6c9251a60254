//! `world.camera` and `world.shake`.

use super::fields::subject_of;
use crate::console::{Machine, Subject};
use crate::script::api::arguments::{Finite, Ticks};
use crate::script::lua::{FromLua, Lua, Reply, Result, Table, Value};
use crate::world::Camera;

fn follow(machine: &mut Machine, lag: bool) {
    let (world, screen) = (&mut machine.cast.world, machine.list.screen().size());
    let target = world.camera.target.and_then(|id| world.slot_of(id)).map(|slot| world[slot].body.position);
    let bounds = machine.library.stage.as_ref().map(|stage| stage.area().bounds);
    world.camera.follow(target.filter(|_| lag || world.camera.cuts), screen, bounds);
}

/// Once a tick, after everything has moved.
pub fn advance(machine: &mut Machine) {
    follow(machine, true);
    machine.cast.world.camera.advance_shake(machine.tick);
}

/// Runs `draw` with the world's camera in place of the one from `gfx.camera`.
pub fn with_camera<T>(lua: &mut Lua, draw: impl FnOnce(&mut Lua) -> T) -> T {
    let Machine { list, cast, .. } = lua.machine();
    let before = list.camera;
    list.camera = cast.world.camera.corner(list.screen().size(), before);
    cast.drawn_from = list.camera;
    let result = draw(lua);
    lua.machine().list.camera = before;
    result
}

pub fn camera(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let (mut camera, screen) = (machine.cast.world.camera.clone(), machine.list.screen().size());
    if let Value::Bool(false) = stack.argument(1) {
        camera = Camera::default();
    } else {
        stack.options(1, |options| {
            for (axis, name) in ["x", "y"].into_iter().enumerate() {
                if let Some(Finite(coordinate)) = options.get(name)? {
                    camera.center.get_or_insert(screen.as_dvec2() / 2.0)[axis] = coordinate;
                    camera.target = None;
                }
            }
            if let Some(value) = options.get::<Value>("follow")? {
                camera.target =
                    match Table::from_lua(value).ok().and_then(|table| subject_of(stack, &machine.cast, table)) {
                        Some((Subject::Entity(slot), _)) => Some(machine.cast.world[slot].id),
                        Some((_, true)) => None,
                        _ if !value.is_truthy() => None,
                        _ => return Err("option \"follow\" must be an entity, or false".into()),
                    };
            }
            options.read::<Finite, _>("lead_x", &mut camera.lead.x)?;
            options.read::<Finite, _>("lead_y", &mut camera.lead.y)?;
            options.read::<Finite, _>("slack_w", &mut camera.slack.x)?;
            options.read::<Finite, _>("slack_h", &mut camera.slack.y)?;
            options.read::<Finite, _>("lag", &mut camera.lag)?;
            options.read::<bool, _>("bounded", &mut camera.bounded)
        })?;
        if !(0.0..=1.0).contains(&camera.lag) {
            return Err(format!("option \"lag\" is a share from 0 to 1, such as 0.8, not {}", camera.lag).into());
        }
        let far = glam::DVec2::splat(1e9);
        (camera.slack, camera.lead) = (camera.slack.abs().min(far), camera.lead.clamp(-far, far));
    }
    machine.cast.world.camera = camera;
    follow(machine, false);
    stack.reply_all(machine.cast.world.camera.corner(screen, glam::IVec2::ZERO).to_array())
}

pub fn shake(lua: &mut Lua) -> Result<Reply> {
    let (Finite(strength), ticks) = (lua.arg(1)?, lua.arg::<Option<Ticks>>(2)?.map_or(20, |ticks| ticks.0 as u32));
    lua.machine().cast.world.camera.shake(strength.clamp(0.0, 1000.0), ticks);
    Ok(Reply::NOTHING)
}
