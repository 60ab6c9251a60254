//! `gfx`: the screen, the camera and shapes.

use arrayvec::ArrayVec;
use glam::IVec2;

use super::arguments::Pixels;
use super::{Lua, Native};
use crate::error::Kind;
use crate::error::{Error, Result};
use crate::game::Script;
use crate::lua::{FromLua, Options, Reply, Stack, Table};
use crate::video::{
    Color, DisplayList, MAX_COVERED_PIXELS, MAX_PALETTES, MAX_PRIMITIVES, MAX_SWAPS, Paint, Rect, Style, Swap,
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
    let before = std::mem::replace(&mut lua.machine().output.list.camera, camera);
    lua.reply_all(before.to_array())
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
    machine.output.list.clear(lua.arg::<Option<Color>>(1)?.unwrap_or(Color::BLACK));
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
    let (from, to, color, paint) = (lua.point(1)?, lua.point(3)?, lua.arg(5)?, lua.options(6, paint)?);
    // An end at NaN would otherwise pull the line across the screen.
    if (1..=4).all(|number| lua.arg::<f64>(number).is_ok_and(|coordinate| !coordinate.is_nan())) {
        machine.output.list.line(from, to, color, paint);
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
