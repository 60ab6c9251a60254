//! `world.camera` and `world.shake`.

use glam::{DVec2, IVec2};

use super::proxies::entity_of;
use crate::api::Lua;
use crate::api::arguments::{Finite, Ticks};
use crate::error::Result;
use crate::game::camera::{self, Camera};
use crate::game::{Script, State};
use crate::lua::{Options, Reply, Stack, Value};
use crate::physics::Body;

const USUAL_SHAKE_TICKS: u32 = 20;

/// In pixels. It is more than the screen already.
const STRONGEST_SHAKE: f64 = 1000.0;

pub fn camera(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let screen = machine.output.list.screen().size();
    machine.state.camera = match lua.argument(1) {
        Value::Bool(false) => Camera::default(),
        _ => checked(lua.options(1, |options| read(lua, options, &machine.state, screen))?)?,
    };
    camera::settle(machine);
    lua.reply_all(machine.state.camera.corner(screen, IVec2::ZERO).to_array())
}

/// The camera as it is, with what the options change.
fn read(lua: &Stack, options: &mut Options, state: &State, screen: IVec2) -> Result<Camera> {
    let mut camera = state.camera.clone();
    for (axis, name) in ["x", "y"].into_iter().enumerate() {
        if let Some(coordinate) = options.finite(name)? {
            camera.center.get_or_insert(screen.as_dvec2() / 2.0)[axis] = coordinate;
            camera.target = None;
        }
    }
    camera.target = match options.get::<Value>("follow")? {
        None => camera.target,
        Some(Value::Bool(false)) => None,
        Some(value) => {
            let entity = entity_of(lua, state, value).ok_or("option \"follow\" must be an entity, or false")?;
            entity.map(|entity| entity.id)
        }
    };
    options.read::<Finite, _>("lead_x", &mut camera.lead.x)?;
    options.read::<Finite, _>("lead_y", &mut camera.lead.y)?;
    options.read::<Finite, _>("slack_w", &mut camera.slack.x)?;
    options.read::<Finite, _>("slack_h", &mut camera.slack.y)?;
    options.read::<Finite, _>("lag", &mut camera.lag)?;
    options.read::<bool, _>("bounded", &mut camera.bounded)?;
    Ok(camera)
}

fn checked(mut camera: Camera) -> Result<Camera> {
    if !(0.0..=1.0).contains(&camera.lag) {
        return Err(format!("option \"lag\" is a share from 0 to 1, such as 0.8, not {}", camera.lag).into());
    }
    // Sums with a position must stay finite.
    let far = DVec2::splat(Body::MAX_POSITION);
    camera.slack = camera.slack.abs().min(far);
    camera.lead = camera.lead.clamp(-far, far);
    Ok(camera)
}

pub fn shake(lua: &mut Lua) -> Result<Reply> {
    let Finite(strength) = lua.arg(1)?;
    let ticks = lua.arg::<Option<Ticks>>(2)?.map_or(USUAL_SHAKE_TICKS, |ticks| ticks.0 as u32);
    lua.state().camera.shake(strength.clamp(0.0, STRONGEST_SHAKE), ticks);
    Ok(Reply::NOTHING)
}
