//! `fx`: particles and weather.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::arguments::{Finite, Rgb, Within};
use super::assets;
use super::gfx::drawn;
use super::space::{self, point, view_of};
use super::{Lua, Native};
use crate::effects::{Emission, Form, Heading, Look, MAX_PARTICLES, Weather, WeatherKind};
use crate::error::Result;
use crate::error::choose;
use crate::game::Script;
use crate::game::{Library, Machine, camera};
use crate::lua::{FromLua, Options, Reply, Stack, Value, mismatch};
use crate::video::Blend;

pub const NATIVES: &[Native] = natives!("fx.": emit, emit_3d, weather, draw, draw_3d, clear);

const WORK_TO_EMIT: usize = 16;
const WORK_TO_DRAW: usize = 16;

/// A list of two numbers, or one number for both.
fn pair(lua: &Stack, options: &mut Options, name: &'static str, usual: [f64; 2]) -> Result<[f64; 2]> {
    match options.get(name)? {
        None => Ok(usual),
        Some(Value::Table(list)) => lua.numbers(name, list),
        Some(value) => Finite::from_lua(value).map(|number| [number.0; 2]).map_err(|_| {
            format!("option \"{name}\" {}", mismatch("a finite number, or two as in { 1, 3 }", value)).into()
        }),
    }
}

fn vector(options: &mut Options, x: &'static str, y: &'static str) -> Result<DVec2> {
    Ok(DVec2::new(options.finite(x)?.unwrap_or(0.0), options.finite(y)?.unwrap_or(0.0)))
}

fn look(options: &mut Options, library: &Library, is_in_space: bool) -> Result<Look> {
    type MakeForm = fn() -> Form;
    const SHAPES: [(&str, MakeForm); 3] =
        [("square", || Form::Square), ("circle", || Form::Circle), ("streak", || Form::Streak)];
    let (form, usual_size) = match (options.get("image")?, options.choice("shape", &SHAPES)?) {
        (Some(image), None) => (Form::Image(assets::image(library, image)?.1.clone()), 1.0),
        (None, shape) => (shape.map_or(Form::Square, |make| make()), if is_in_space { 0.2 } else { 2.0 }),
        _ => return Err("give an image or a shape, not both".into()),
    };
    let (size, color) = (options.finite("size")?.unwrap_or(usual_size), options.get("color")?.unwrap_or(Rgb(0xffffff)));
    let down = if is_in_space { -1.0 } else { 1.0 };
    Ok(Look {
        form,
        layer: options.get("layer")?.unwrap_or(1),
        is_in_space,
        gravity: (vector(options, "wind", "gravity")? * DVec2::new(1.0, down)).extend(0.0).as_vec3(),
        drag: options.finite("drag")?.unwrap_or(0.0).clamp(0.0, 1.0) as f32,
        size: [size, options.finite("end_size")?.unwrap_or(size)],
        color: [color.0, options.get("end_color")?.unwrap_or(color).0],
        alpha: [options.finite("alpha")?.unwrap_or(1.0), options.finite("end_alpha")?.unwrap_or(0.0)],
        blend: options.choice("blend", &Blend::NAMES)?.unwrap_or_default(),
    })
}

fn count(options: &mut Options) -> Result<usize> {
    Ok(options.get::<Within<0, { MAX_PARTICLES as i64 }>>("count")?.map_or(1, |count| count.0 as usize))
}

fn emit(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let center = DVec2::new(lua.arg(1)?, lua.arg(2)?);
    let (emission, look) = lua.options(3, |options| {
        let emission = Emission {
            count: count(options)?,
            center: center.extend(0.0),
            area: vector(options, "w", "h")?.extend(0.0),
            velocity: vector(options, "vx", "vy")?.extend(0.0),
            heading: Heading::Flat(pair(lua, options, "angle", [0.0, TAU])?),
            speed: pair(lua, options, "speed", [0.5, 2.0])?,
            life: pair(lua, options, "life", [20.0, 40.0])?,
            spin: pair(lua, options, "spin", [0.0; 2])?,
        };
        Ok((emission, look(options, &machine.state.library, false)?))
    })?;
    lua.charge(100 + machine.state.effects.particles.emit(&emission, look) * WORK_TO_EMIT);
    Ok(Reply::NOTHING)
}

fn emit_3d(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let center = point(lua, 1)?;
    let (emission, look) = lua.options(4, |options| {
        let direction = space::vector(lua, options, "direction")?.and_then(DVec3::try_normalize);
        let spread = options.finite("spread")?.unwrap_or(if direction.is_some() { PI / 8.0 } else { PI });
        let emission = Emission {
            count: count(options)?,
            center,
            area: vector(options, "w", "h")?.extend(options.finite("d")?.unwrap_or(0.0)),
            velocity: vector(options, "vx", "vy")?.extend(options.finite("vz")?.unwrap_or(0.0)),
            heading: Heading::Cone(direction.unwrap_or(DVec3::Y), spread.clamp(0.0, PI)),
            speed: pair(lua, options, "speed", [0.02, 0.08])?,
            life: pair(lua, options, "life", [20.0, 40.0])?,
            spin: pair(lua, options, "spin", [0.0; 2])?,
        };
        Ok((emission, look(options, &machine.state.library, true)?))
    })?;
    lua.charge(100 + machine.state.effects.particles.emit(&emission, look) * WORK_TO_EMIT);
    Ok(Reply::NOTHING)
}

fn weather(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let Some(name) = lua.arg::<Option<&str>>(1)? else {
        machine.state.effects.sky.clear();
        return Ok(Reply::NOTHING);
    };
    let kind = choose("weather", name, &WeatherKind::NAMES)?;
    let usual = Weather::usual(kind);
    let weather = lua.options(2, |options| {
        Ok(Weather {
            strength: options.finite("strength")?.unwrap_or(usual.strength).clamp(0.0, 1.0),
            wind: options.finite("wind")?.unwrap_or(usual.wind).clamp(-100.0, 100.0),
            color: options.get::<Rgb>("color")?.map_or(usual.color, u32::from),
            layer: options.get("layer")?.unwrap_or(usual.layer),
        })
    })?;
    machine.state.effects.sky.set(kind, weather);
    Ok(Reply::NOTHING)
}

fn draw(lua: &mut Lua) -> Result<Reply> {
    let layer = lua.arg::<Option<i64>>(1)?.unwrap_or(1);
    camera::draw_through(lua, |lua| {
        let (fuel, Machine { state, output, .. }) = lua.parts();
        fuel.spend(state.effects.particles.count(), WORK_TO_DRAW)?;
        state.effects.particles.draw(&mut output.list, layer);
        fuel.charge(state.effects.sky.draw(&mut output.list, layer) * WORK_TO_DRAW);
        drawn(&output.list)
    })
}

fn draw_3d(lua: &mut Lua) -> Result<Reply> {
    let layer = lua.arg::<Option<i64>>(1)?.unwrap_or(1);
    let (fuel, Machine { state, output, .. }) = lua.parts();
    let view = *view_of(&output.list)?;
    state.effects.particles.draw_in_space(&mut output.list, &view, view.surface().finish, layer, fuel)?;
    drawn(&output.list)
}

fn clear(lua: &mut Lua) -> Result<Reply> {
    lua.state().effects.particles.clear();
    Ok(Reply::NOTHING)
}
