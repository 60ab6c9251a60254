//! `space`: entities in three dimensions, as Lua sees them. All of `world` that is not about the plane takes them too.

mod camera;
pub mod fields;
mod methods;
mod queries;
mod scenery;
mod shapes;

use self::camera::{camera, direction};
use self::methods::{forward, pose, turn_to};
pub use self::queries::{describe_contact, describe_strike};
use self::queries::{in_box, in_sphere, nearest, raycast};
use self::scenery::{clear, place};
use crate::api::arguments::Finite;
use crate::api::gfx::drawn;
use crate::api::space::view_of;
use crate::api::triangle::pay_for_clipping;
use crate::api::{Lua, Native, audio};
use crate::audio::Settings;
use crate::error::Result;
use crate::game::spatial::sounds::{self, Emitter, USUAL_RANGE};
use crate::game::{self, Script};
use crate::lua::{Options, Reply, Stack};
use crate::space::Body;

pub const NATIVES: &[Native] = natives!("space.":
    kind, draw, camera, direction, place, clear, play, raycast, in_sphere, in_box, nearest,
);

pub const METHODS: &[Native] = natives!("": turn_to, forward, pose);

/// Three arguments. Beyond twice the world's size they would only lose precision.
fn point(lua: &Stack, first: usize) -> Result<glam::DVec3> {
    let coordinate = |number| lua.arg::<Finite>(number).map(|it| it.0.clamp(-2.0 * Body::LIMIT, 2.0 * Body::LIMIT));
    Ok(glam::DVec3::new(coordinate(first)?, coordinate(first + 1)?, coordinate(first + 2)?))
}

fn kind(lua: &mut Lua) -> Result<Reply> {
    super::kinds::define(lua, |template| _ = template.move_into_space())
}

fn draw(lua: &mut Lua) -> Result<Reply> {
    let view = *view_of(&lua.machine().output.list)?;
    game::spatial::draw::space(lua, &view)?;
    let (fuel, machine) = lua.parts();
    pay_for_clipping(&mut machine.output.list, fuel)?;
    drawn(&machine.output.list)
}

pub fn range(options: &mut Options) -> Result<f64> {
    match options.finite("range")?.unwrap_or(USUAL_RANGE) {
        range if range > 0.0 => Ok(range),
        range => Err(format!("option \"range\" is how far away the sound can be heard, above 0, not {range}").into()),
    }
}

fn play(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let name = lua.arg(1)?;
    let position = point(lua, 2)?;
    let ((settings, fade), range) =
        lua.options(5, |options| Ok((audio::settings(options, Settings::default())?, range(options)?)))?;
    let voice = game::sounds::play(machine, name, settings, fade, lua.fuel())?;
    sounds::place(&mut machine.state, Emitter { voice, entity: None, position, range });
    lua.reply(voice)
}
