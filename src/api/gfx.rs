//! `gfx`: the screen, the camera and shapes.

use arrayvec::ArrayVec;
use glam::{DVec2, IVec2};

use super::arguments::Pixels;
use super::figures::WORK_PER_THICK_LINE;
use super::{Lua, Native};
use crate::error::Kind;
use crate::error::{Error, Result};
use crate::game::Script;
use crate::lua::{FromLua, Options, Reply, Stack, Table, Value};
use crate::video::{
    Color, DisplayList, MAX_COVERED_PIXELS, MAX_PALETTES, MAX_PRIMITIVES, MAX_SWAPS, Paint, Rect, Style, Swap, Zoom,
};

pub const NATIVES: &[Native] = natives!("gfx.": size, camera, clip, palette, clear, pixel, line, rect, circle);

/// Ends a function that has drawn.
#[inline]
pub fn drawn(list: &DisplayList) -> Result<Reply> {
    if list.is_overfull() { Err(overfull(list)) } else { Ok(Reply::NOTHING) }
}

#[cold]
fn overfull(list: &DisplayList) -> Error {
    let excess = match list.primitives() > MAX_PRIMITIVES {
        true => format!("has more than {MAX_PRIMITIVES} primitives"),
        false => format!("covers more than {MAX_COVERED_PIXELS} pixels"),
    };
    Error::fault(Kind::DisplayList, format!("the display list is full: this frame {excess}. Draw less in one tick"))
}

fn size(lua: &mut Lua) -> Result<Reply> {
    let size = lua.machine().output.list.screen().size();
    lua.reply_all(size.to_array())
}

fn camera(lua: &mut Lua) -> Result<Reply> {
    let camera = if lua.argument_count() == 0 { IVec2::ZERO } else { lua.point(1)? };
    let (lua, machine) = lua.split();
    let list = &mut machine.output.list;
    // Edition 1 has passed over whatever came third, such as one more result of a function.
    let given = if let Value::Table(options) = lua.argument(3) { Some(options) } else { None };
    let zoom = lua.read_options(given, |options| {
        let (scale, angle) = zoom_and_angle(options, (1.0, 0.0))?;
        let shift = DVec2::new(options.finite("shift_x")?.unwrap_or(0.0), options.finite("shift_y")?.unwrap_or(0.0));
        Ok(Zoom::new(scale, angle, list.screen().size(), shift.clamp(DVec2::NEG_ONE, DVec2::ONE)))
    })?;
    reply_with_camera(lua, std::mem::replace(&mut list.camera, camera), std::mem::replace(&mut list.zoom, zoom))
}

pub fn zoom_and_angle(options: &mut Options, before: (f64, f64)) -> Result<(f64, f64)> {
    match options.finite("zoom")?.unwrap_or(before.0) {
        scale @ Zoom::LEAST..=Zoom::MOST => Ok((scale, options.finite("angle")?.unwrap_or(before.1))),
        scale => Err(format!("option \"zoom\" must be from {} to {}, not {scale}", Zoom::LEAST, Zoom::MOST).into()),
    }
}

/// As `gfx.camera` takes it.
pub fn reply_with_camera(lua: &Stack, corner: IVec2, zoom: Option<Zoom>) -> Result<Reply> {
    let Some(zoom) = zoom else { return lua.reply_all(corner.to_array()) };
    let options = lua.new_record(4);
    for (name, number) in
        [("zoom", zoom.scale), ("angle", zoom.angle), ("shift_x", zoom.shift.x), ("shift_y", zoom.shift.y)]
    {
        lua.set(options, name, number);
    }
    lua.charge(40);
    lua.reply_all([Value::Integer(corner.x.into()), Value::Integer(corner.y.into()), Value::Table(options)])
}

pub fn rectangle(lua: &Stack, first: usize) -> Result<Rect> {
    let (corner, size) = (lua.point(first)?, lua.point(first + 2)?);
    Ok(Rect::new(corner.x, corner.y, size.x, size.y))
}

fn clip(lua: &mut Lua) -> Result<Reply> {
    let clip = if lua.argument_count() == 0 { None } else { Some(rectangle(lua, 1)?) };
    lua.machine().output.list.set_clip(clip);
    Ok(Reply::NOTHING)
}

fn palette(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    // With whether every entry so far has been a pair of colours.
    let mut read = (ArrayVec::<Swap, MAX_SWAPS>::new(), true);
    if let Some(table) = lua.arg::<Option<Table>>(1)? {
        lua.collect(table, &mut read, |(swaps, is_valid), from, to| {
            let swap = Color::from_lua(from).ok().zip(Color::from_lua(to).ok());
            *is_valid = swap.is_some_and(|swap| swaps.try_push(swap).is_ok());
            *is_valid
        });
    }
    let (mut swaps, true) = read else {
        return Err(
            format!("a palette is up to {MAX_SWAPS} pairs of colours, as in {{ [0xff0000] = 0x0000ff }}").into()
        );
    };
    lua.charge(20 * swaps.len() + machine.output.list.palettes.count());
    if !machine.output.list.palettes.select(&mut swaps) {
        return Err(format!("one frame can use at most {MAX_PALETTES} different palettes").into());
    }
    Ok(Reply::NOTHING)
}

fn clear(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    match (lua.arg::<Option<Color>>(1)?, machine.output.target.as_ref().map(|target| target.canvas)) {
        (None, Some(canvas)) => {
            let clip = machine.output.list.clip();
            machine.flush_target(lua.fuel())?;
            machine.state.library.made.canvases.edit(canvas, lua.fuel(), |planes| {
                planes.clear(clip);
                Ok(())
            })?;
        }
        (color, _) => machine.output.list.clear(color.unwrap_or(Color::BLACK)),
    }
    drawn(&machine.output.list)
}

pub fn paint(options: &mut Options) -> Result<Paint> {
    Ok(options.blending(Style::default())?.into())
}

/// And the thickness of the outline, if the shape is not filled.
fn paint_and_outline(options: &mut Options) -> Result<(Paint, Option<i32>)> {
    Ok((paint(options)?, options.get::<Pixels>("outline")?.map(|thickness| thickness.0.max(0))))
}

fn pixel(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let at = lua.point(1)?;
    machine.output.list.rect(Rect::new(at.x, at.y, 1, 1), lua.arg(3)?, lua.options(4, paint)?);
    drawn(&machine.output.list)
}

fn line(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (from, to, color) = (lua.point(1)?, lua.point(3)?, lua.arg(5)?);
    let (paint, width) = lua.options(6, |options| Ok((paint(options)?, options.finite("width")?)))?;
    // An end at NaN would otherwise pull the line across the screen.
    if (1..=4).all(|number| lua.arg::<f64>(number).is_ok_and(|coordinate| !coordinate.is_nan())) {
        match width {
            Some(width) => {
                lua.charge(WORK_PER_THICK_LINE);
                machine.output.list.stroke(&[from.as_dvec2(), to.as_dvec2()], false, width.max(0.0), color, paint);
            }
            None => machine.output.list.line(from, to, color, paint),
        }
    }
    drawn(&machine.output.list)
}

fn rect(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (area, color) = (rectangle(lua, 1)?, lua.arg(5)?);
    match lua.options(6, paint_and_outline)? {
        (paint, Some(thickness)) => machine.output.list.rect_outline(area, thickness, color, paint),
        (paint, None) => machine.output.list.rect(area, color, paint),
    }
    drawn(&machine.output.list)
}

fn circle(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (center, Pixels(radius), color) = (lua.point(1)?, lua.arg(3)?, lua.arg(4)?);
    let (paint, thickness) = lua.options(5, paint_and_outline)?;
    machine.output.list.circle(center, radius, thickness, color, paint);
    drawn(&machine.output.list)
}
