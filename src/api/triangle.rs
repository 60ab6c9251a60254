//! `gfx`: triangles, given corner by corner.

use std::sync::Arc;

use glam::DVec2;

use super::arguments::{Rgb, Within};
use super::assets;
use super::gfx::{drawn, paint};
use super::space::view_of;
use super::sprite::frame_index;
use super::{Lua, Native};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::game::Library;
use crate::game::Script;
use crate::lua::{FromLua, Options, Reply, Stack, Table};
use crate::video::{
    Corner, Cull, DisplayList, Filter, Finish, Image, MAX_PRIMITIVES, Paint, Style, Surface, Wrap, shares,
};

pub const NATIVES: &[Native] = natives!("gfx.": triangle, triangles);

pub const WORK_PER_TRIANGLE: usize = 24;
const WORK_PER_VERTEX: usize = 60;
const WORK_TO_CLIP_CORNER: usize = 5;

/// For the triangles since it was last called. How much they must be cut is only known once it is done.
pub fn pay_for_clipping(list: &mut DisplayList, fuel: &Fuel) -> Result<()> {
    fuel.spend(std::mem::take(&mut list.corners_clipped), WORK_TO_CLIP_CORNER)
}

fn triangle(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let color = shares(lua.arg::<Rgb>(7)?.0).extend(1.0);
    let corner = |first: usize| -> Result<Corner> {
        Ok(Corner::flat(
            machine.output.list.place(DVec2::new(lua.arg(first)?, lua.arg(first + 1)?)),
            1.0,
            DVec2::ZERO,
            color,
        ))
    };
    lua.charge(WORK_PER_TRIANGLE);
    let corners = [corner(1)?, corner(3)?, corner(5)?];
    machine.output.list.triangle(corners, &Surface::plain(lua.options(8, paint)?));
    pay_for_clipping(&mut machine.output.list, lua.fuel())?;
    drawn(&machine.output.list)
}

/// `image` and `frame`.
pub fn image<'a>(options: &mut Options, library: &'a Library) -> Result<Option<(&'a Arc<Image>, u32)>> {
    let (image, frame) = (options.get("image")?, options.get("frame")?.unwrap_or(1));
    let image = image.map(|image| assets::image(library, image)).transpose()?;
    image.map(|image| frame_index(image, frame).map(|frame| (&image.1, frame))).transpose()
}

/// The options that all triangles share, over `usual`.
pub fn finish(options: &mut Options, usual: Finish) -> Result<Finish> {
    Ok(Finish {
        filter: options.choice("filter", &Filter::NAMES)?.unwrap_or(usual.filter),
        cull: options.choice("cull", &Cull::NAMES)?.unwrap_or(usual.cull),
        is_cutout: options.get("cutout")?.unwrap_or(false),
        tests_depth: options.get("depth")?.unwrap_or(usual.tests_depth),
        depth_bias: options.get::<Within<0, 16>>("depth_bias")?.map_or(0, |bias| bias.0 as u8),
        paint: options.style(Style::default())?.into(),
        ..usual
    })
}

/// In widths and heights of the texture. Whole ones change nothing, and are left out.
pub fn scroll(lua: &Stack, options: &mut Options) -> Result<Option<DVec2>> {
    options.get("scroll")?.map(|list| lua.numbers("scroll", list).map(|by| DVec2::from(by).fract_gl())).transpose()
}

/// And whether it is in space, and not on the screen.
fn vertex(fields: &mut Options, list: &DisplayList) -> Result<(Corner, bool)> {
    let (x, y, z, distance) = (fields.get("x")?, fields.get("y")?, fields.get("z")?, fields.get("distance")?);
    let uv = DVec2::new(fields.get("u")?.unwrap_or(0.0), fields.get("v")?.unwrap_or(0.0));
    let color =
        shares(fields.get::<Rgb>("color")?.map_or(0xffffff, u32::from)).extend(fields.get("alpha")?.unwrap_or(1.0));
    fields.finish()?;
    let at = DVec2::from(x.zip(y).ok_or("it needs an x and a y")?);
    match (z, distance) {
        (None, _) => Ok((Corner::flat(list.place(at), distance.unwrap_or(1.0), uv, color), false)),
        (Some(z), None) => Ok((view_of(list)?.corner(at.extend(z), uv, color), true)),
        _ => Err("give it a z, in space, or a distance, on the screen, not both".into()),
    }
}

/// Fills the machine's `corners`, and returns whether they are in space.
fn read_vertices(lua: &mut Lua, vertices: Table) -> Result<bool> {
    let (count, mut in_space) = (lua.length(vertices), None);
    if count > 3 * MAX_PRIMITIVES as i64 {
        return Err(format!("there can be at most {} vertices", 3 * MAX_PRIMITIVES).into());
    }
    lua.fuel().spend(count as usize, WORK_PER_VERTEX)?;
    lua.machine().scratch.corners.clear();
    for number in 1..=count {
        let read = lua.scope(|lua| -> Result<()> {
            let (lua, machine) = lua.split();
            let table = Table::from_lua(lua.get(vertices, number)).map_err(|problem| format!("it {problem}"))?;
            let (corner, has_z) = lua.read_options(Some(table), |fields| vertex(fields, &machine.output.list))?;
            machine.scratch.corners.push(corner);
            if *in_space.get_or_insert(has_z) == has_z { Ok(()) } else { Err("give every vertex a z, or none".into()) }
        });
        read.map_err(|error| error.reworded(|message| format!("vertex {number}: {message}")))?;
    }
    Ok(in_space.unwrap_or(false))
}

fn triangles(lua: &mut Lua) -> Result<Reply> {
    let is_in_space = read_vertices(lua, lua.arg(1)?)?;
    let (lua, machine) = lua.split();
    let usual =
        if is_in_space { view_of(&machine.output.list)?.surface() } else { Surface::plain(Paint::PLAIN) }.finish;
    let (mut surface, scroll, indices) = lua.options(2, |options| {
        let surface = Surface { image: image(options, &machine.state.library)?, finish: finish(options, usual)? };
        Ok((surface, scroll(lua, options)?, options.get::<Table>("indices")?))
    })?;
    surface.finish.is_faded = machine.scratch.corners.iter().any(|corner| corner.color.w < 1.0);
    if let Some((by, size)) = scroll.zip(surface.texture_size()) {
        surface.finish.wrap = [Wrap::Repeat; 2];
        machine.scratch.corners.iter_mut().for_each(|corner| corner.uv += by * size);
    }
    let (corners, list) = (&mut machine.scratch.corners, &mut machine.output.list);
    let count = indices.map_or(corners.len(), |indices| usize::try_from(lua.length(indices)).unwrap_or(usize::MAX));
    if count % 3 != 0 {
        let what = if indices.is_some() { "indices" } else { "vertices" };
        return Err(format!("each triangle takes three {what}, and there are {count}").into());
    }
    let corner = |place: usize| -> Result<Corner> {
        let number = indices.map_or(Some(place as i64), |indices| lua.integer_at(indices, place as i64));
        let corner = number.and_then(|number| corners.get(usize::try_from(number).ok()?.checked_sub(1)?));
        Ok(*corner
            .ok_or_else(|| format!("index {place} must be the number of a vertex, from 1 to {}", corners.len()))?)
    };
    lua.fuel().spend(count / 3, WORK_PER_TRIANGLE)?;
    let mut run = list.triangles(surface);
    for first in (1..=count).step_by(3) {
        run.add([corner(first)?, corner(first + 1)?, corner(first + 2)?]);
        pay_for_clipping(run.list, lua.fuel())?;
    }
    corners.clear();
    drawn(list)
}
