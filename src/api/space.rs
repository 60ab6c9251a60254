//! `gfx`: a 3D camera, and the lamps, sky and billboards that it sees.

use std::f64::consts::{FRAC_PI_3, PI};

use glam::{DVec2, DVec3, DVec4};

use super::arguments::Rgb;
use super::assets;
use super::gfx::drawn;
use super::sprite::frame_index;
use super::triangle::{WORK_PER_TRIANGLE, finish, pay_for_clipping};
use super::{Lua, Native};
use crate::error::Result;
use crate::lua::{Options, Reply, Stack, Table};
use crate::video::{
    Billboard, DisplayList, Field, Filter, Finish, Lamp, MAX_LAMPS, NEAREST, Paint, SKY_TRIANGLES, Sky, Sphere,
    Surface, View, Wrap, shares,
};

pub const NATIVES: &[Native] = natives!("gfx.": view, project, lamp, sky, billboard);

/// At this span a texel's edge is within a sixteenth of a texel.
const FINE_SPAN: u16 = 2048;

pub fn view_of(list: &DisplayList) -> Result<&View> {
    Ok(list.view_3d().ok_or("there is no 3D camera. Call gfx.view first, in each frame")?)
}

pub fn vector(lua: &Stack, options: &mut Options, name: &'static str) -> Result<Option<DVec3>> {
    options.get(name)?.map(|list| lua.numbers(name, list).map(DVec3::from)).transpose()
}

pub fn point(lua: &Stack, first: usize) -> Result<DVec3> {
    Ok(DVec3::new(lua.arg(first)?, lua.arg(first + 1)?, lua.arg(first + 2)?))
}

fn color(options: &mut Options, name: &'static str) -> Result<Option<DVec3>> {
    Ok(options.get::<Rgb>(name)?.map(|rgb| shares(rgb.0)))
}

fn field(options: &mut Options) -> Result<Field> {
    match (options.finite("fov")?, options.finite("ortho")?) {
        (Some(_), Some(_)) => Err("give a fov, for perspective, or ortho, not both".into()),
        (None, Some(height)) if (1e-6..1e9).contains(&height) => Ok(Field::Height(height)),
        (None, Some(height)) => {
            Err(format!("option \"ortho\" is how much of space shows from top to bottom, above 0, not {height}").into())
        }
        (Some(fov), None) if !(0.001..PI - 0.001).contains(&fov) => {
            Err(format!("option \"fov\" is in radians, between 0 and pi, not {fov}. Try math.rad(60)").into())
        }
        (fov, None) => Ok(Field::Angle(fov.unwrap_or(FRAC_PI_3))),
    }
}

fn view(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let edition = machine.state.library.edition();
    let more = if edition.has_bodies_in_space() { lua.arg(2)? } else { None };
    let view = lua.read_options([lua.arg::<Option<Table>>(1)?, more].into_iter().flatten(), |options| {
        let eye = vector(lua, options, "eye")?.unwrap_or(DVec3::Z * 5.0);
        let target = vector(lua, options, "target")?.unwrap_or_default();
        let up = vector(lua, options, "up")?.unwrap_or(DVec3::Y);
        let view = View::new(eye, target, up, field(options)?, machine.output.list.clip());
        let mut view = view.ok_or("the eye must not be at the target, and `up` must have a length")?;
        view.to_light = vector(lua, options, "light")?.map_or(view.to_light, DVec3::normalize_or_zero);
        view.light_color = color(options, "light_color")?.unwrap_or(view.light_color);
        view.ambient = color(options, "ambient")?.unwrap_or(view.ambient);
        view.fog = options.get("fog")?.map(|list| lua.numbers::<2>("fog", list).map(Into::into)).transpose()?;

        let optics = &mut view.optics;
        optics.near = options.finite("near")?.unwrap_or(optics.near);
        optics.fog_color = options.get("fog_color")?.unwrap_or(optics.fog_color);
        optics.dithers = options.get("dither")?.unwrap_or(edition.dithers_and_sorts());
        optics.sorts = options.get("sort")?.unwrap_or(edition.dithers_and_sorts());
        if edition.maps_textures_finely() {
            optics.widest_span = FINE_SPAN;
        }
        Ok(view)
    })?;
    if view.optics.near < NEAREST {
        return Err(format!(
            "option \"near\" must be at least {NEAREST}, not {}. Scale the scene up",
            view.optics.near
        )
        .into());
    }
    if view.fog.is_some_and(|(start, end)| start >= end) {
        return Err("option \"fog\" is where it begins and where it hides all, as in { 10, 40 }".into());
    }
    lua.charge(100);
    machine.output.list.set_view_3d(view);
    Ok(Reply::NOTHING)
}

fn project(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    match view_of(&machine.output.list)?.project(point(lua, 1)?) {
        Some(on_screen) => lua.reply_all(on_screen.to_array()),
        None => lua.reply(None::<f64>),
    }
}

fn lamp(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    view_of(&machine.output.list)?;
    let reach = Sphere { center: point(lua, 1)?, radius: lua.arg(4)? };
    let color = shares(lua.arg::<Option<Rgb>>(5)?.map_or(0xffffff, u32::from));
    let is_real = reach.center.is_finite() && reach.radius > 0.0;
    if is_real && !machine.output.list.lamp(Lamp { reach, color }) {
        return Err(format!("a view can have {MAX_LAMPS} lamps. Leave out those that are far away").into());
    }
    Ok(Reply::NOTHING)
}

fn sky(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (list, library) = (&mut machine.output.list, &machine.state.library);
    let view = *view_of(list)?;
    let (sky, surface) = lua.options(1, |options| {
        let mut surface = Surface::plain(Paint::PLAIN);
        surface.image =
            options.get("image")?.map(|image| assets::image(library, image)).transpose()?.map(|(_, image)| (image, 0));
        surface.finish.filter = options.choice("filter", &Filter::NAMES)?.unwrap_or(Filter::Bilinear);
        surface.finish.paint = options.blending(Default::default())?.into();

        let has_image = surface.image.is_some();
        let in_fog = view.fog.map(|_| shares(view.optics.fog_color.to_hex()));
        let horizon = color(options, "horizon")?.unwrap_or(if has_image {
            DVec3::ONE
        } else {
            in_fog.unwrap_or(shares(0xc6e3f7))
        });
        let top = color(options, "top")?.unwrap_or(if has_image { DVec3::ONE } else { shares(0x3a7bd5) });
        let bottom = color(options, "bottom")?.unwrap_or(horizon);
        Ok((Sky { top, horizon, bottom, yaw: options.finite("yaw")?.unwrap_or(0.0) }, surface))
    })?;
    lua.fuel().spend(SKY_TRIANGLES, WORK_PER_TRIANGLE)?;
    sky.draw(list, &view, surface);
    pay_for_clipping(list, lua.fuel())?;
    drawn(list)
}

fn billboard(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (list, library) = (&mut machine.output.list, &machine.state.library);
    let (view, image, at) = (*view_of(list)?, assets::image(library, lua.argument(1))?, point(lua, 2)?);
    let (board, surface) = lua.options(5, |options| {
        let frame = frame_index(image, options.get("frame")?.unwrap_or(1))?;
        let mut surface = Surface { image: Some((&image.1, frame)), ..view.surface() };
        surface.finish = Finish { wrap: [Wrap::Clamp; 2], ..finish(options, surface.finish)? };

        let texels = surface.texture_size().unwrap_or_default();
        let size = match (options.get::<f64>("w")?, options.get::<f64>("h")?) {
            (Some(width), Some(height)) => DVec2::new(width, height),
            (Some(width), None) => texels * (width / texels.x),
            (None, height) => texels * (height.unwrap_or(1.0) / texels.y),
        };
        let mut flip = |name| options.get(name).map(|flips| if flips == Some(true) { -1.0 } else { 1.0 });
        let board = Billboard {
            at,
            size: size * DVec2::new(flip("flip_x")?, flip("flip_y")?),
            pivot: options.get("pivot")?.map_or(Ok([0.5; 2]), |list| lua.numbers("pivot", list))?.into(),
            angle: options.finite("angle")?.unwrap_or(0.0),
            is_upright: options.get("upright")?.unwrap_or(false),
            color: DVec4::ONE,
        };
        Ok((board, surface))
    })?;
    lua.fuel().spend(3, WORK_PER_TRIANGLE)?;
    board.draw(&mut list.triangles(surface), &view, surface.texture_size().unwrap_or_default());
    pay_for_clipping(list, lua.fuel())?;
    drawn(list)
}
