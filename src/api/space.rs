//! `gfx`: a 3D camera, and models.

use std::f64::consts::{FRAC_PI_3, PI};

use glam::{DAffine3, DQuat, DVec2, DVec3, DVec4, EulerRot};

use super::arguments::Rgb;
use super::assets::{self, no_such_field};
use super::gfx::drawn;
use super::triangle::{WORK_PER_TRIANGLE, pay_for_clipping, surface};
use super::{Lua, Native};
use crate::error::Result;
use crate::lua::{Options, Reply, Stack};
use crate::video::{Cull, DisplayList, Model, NEAREST, Paint, Placement, Surface, View, shares};

pub const NATIVES: &[Native] = natives!("gfx.": view, project, model, mesh);

const WORK_PER_PART: usize = 50;
const WORK_PER_VERTEX: usize = 8;

pub fn view_of(list: &DisplayList) -> Result<View> {
    Ok(list.view_3d().ok_or("there is no 3D camera. Call gfx.view first, in each frame")?)
}

fn vector(lua: &Stack, options: &mut Options, name: &'static str) -> Result<Option<DVec3>> {
    options.get(name)?.map(|list| lua.numbers(name, list).map(DVec3::from)).transpose()
}

fn view(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let view = lua.options(1, |options| {
        let (eye, target) = (vector(lua, options, "eye")?, vector(lua, options, "target")?);
        let (up, fov) = (vector(lua, options, "up")?.unwrap_or(DVec3::Y), options.finite("fov")?.unwrap_or(FRAC_PI_3));
        if !(0.001..PI - 0.001).contains(&fov) {
            return Err(format!("option \"fov\" is in radians, between 0 and pi, not {fov}. Try math.rad(60)").into());
        }
        let view =
            View::new(eye.unwrap_or(DVec3::Z * 5.0), target.unwrap_or_default(), up, fov, machine.output.list.clip());
        let mut view = view.ok_or("the eye must not be at the target, and `up` must have a length")?;
        view.near = options.finite("near")?.unwrap_or(view.near);
        view.to_light = vector(lua, options, "light")?.map_or(view.to_light, DVec3::normalize_or_zero);
        view.light_color = options.get::<Rgb>("light_color")?.map_or(view.light_color, |rgb| shares(rgb.0));
        view.ambient = options.get::<Rgb>("ambient")?.map_or(view.ambient, |rgb| shares(rgb.0));
        view.fog = options.get("fog")?.map(|list| lua.numbers::<2>("fog", list).map(Into::into)).transpose()?;
        view.fog_color = options.get("fog_color")?.unwrap_or(view.fog_color);
        Ok(view)
    })?;
    if view.near < NEAREST {
        return Err(format!("option \"near\" must be at least {NEAREST}, not {}. Scale the scene up", view.near).into());
    }
    if view.fog.is_some_and(|(start, end)| start >= end) {
        return Err("option \"fog\" is where it begins and where it hides all, as in { 10, 40 }".into());
    }
    lua.charge(100);
    machine.output.list.set_view_3d(view);
    Ok(Reply::NOTHING)
}

fn point(lua: &Stack, first: usize) -> Result<DVec3> {
    Ok(DVec3::new(lua.arg(first)?, lua.arg(first + 1)?, lua.arg(first + 2)?))
}

fn project(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let view = view_of(&machine.output.list)?;
    let DVec3 { x, y, z } = view.corner(point(lua, 1)?, DVec2::ZERO, DVec4::ONE).position;
    if z >= view.near { lua.reply_all([x / z, y / z, z]) } else { lua.reply(None::<f64>) }
}

fn model(lua: &mut Lua) -> Result<Reply> {
    assets::open::<Model>(lua)
}

pub fn model_field(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (name, model) = assets::named::<Model>(&machine.state.library, lua.argument(1))?;
    match lua.arg(2)? {
        "name" => lua.reply(name.as_str()),
        "triangles" => lua.reply(model.triangle_count() as i64),
        other => no_such_field::<Model>(other, &["name", "triangles"]),
    }
}

fn mesh(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let ((_, model), at) = (assets::named::<Model>(&machine.state.library, lua.argument(1))?, point(lua, 2)?);
    let placement = lua.options(5, |options| {
        let mut three = |names: [&'static str; 3], usual: f64| -> Result<DVec3> {
            let mut get = |index: usize| options.get(names[index]).map(|number| number.unwrap_or(usual));
            Ok(DVec3::new(get(0)?, get(1)?, get(2)?))
        };
        let (angles, stretch) = (three(["yaw", "pitch", "roll"], 0.0)?, three(["scale_x", "scale_y", "scale_z"], 1.0)?);
        // Each turns clockwise, seen from the positive end of its axis.
        let turn = DQuat::from_euler(EulerRot::YXZ, -angles.x, -angles.y, -angles.z);
        let usual = Surface { cull: Cull::Back, tests_depth: true, ..Surface::plain(Paint::PLAIN) };
        Ok(Placement {
            to_world: DAffine3::from_scale_rotation_translation(
                stretch * options.get("scale")?.unwrap_or(1.0),
                turn,
                at,
            ),
            is_lit: options.get("lit")?.unwrap_or(true),
            surface: surface(options, &machine.state.library, usual)?,
        })
    })?;
    lua.fuel().spend(1 + model.parts.len(), WORK_PER_PART)?;
    lua.fuel().spend(model.vertex_count(), WORK_PER_VERTEX)?;
    lua.fuel().spend(model.triangle_count(), WORK_PER_TRIANGLE)?;
    let view = view_of(&machine.output.list)?;
    model.draw(&mut machine.output.list, &view, &placement, &mut machine.scratch.corners);
    machine.scratch.corners.clear();
    pay_for_clipping(&mut machine.output.list, lua.fuel())?;
    drawn(&machine.output.list)
}
