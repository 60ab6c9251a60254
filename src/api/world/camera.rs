//! `world.camera`, `world.shake`, and points through that camera.

use glam::{DAffine2, DVec2, IVec2};

use super::proxies::entity_of;
use crate::api::Lua;
use crate::api::arguments::{Finite, Ticks};
use crate::api::gfx::{reply_with_camera, zoom_and_angle};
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
    reply_with_camera(lua, machine.state.camera.corner(screen, IVec2::ZERO), machine.state.camera.zoom_on(screen))
}

/// Takes the point in two arguments through the camera, one way or the other.
fn convert(lua: &mut Lua, way: fn(DAffine2) -> DAffine2) -> Result<Reply> {
    let point = DVec2::new(lua.arg(1)?, lua.arg(2)?);
    lua.charge(20);
    let to_screen = camera::draw_through(lua, |lua| lua.machine().output.list.to_screen());
    lua.reply_all(way(to_screen).transform_point2(point).to_array())
}

pub fn to_screen(lua: &mut Lua) -> Result<Reply> {
    convert(lua, |to_screen| to_screen)
}

pub fn from_screen(lua: &mut Lua) -> Result<Reply> {
    convert(lua, |to_screen| to_screen.inverse())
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
    (camera.zoom, camera.angle) = zoom_and_angle(options, (camera.zoom, camera.angle))?;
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
