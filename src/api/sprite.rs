//! `gfx`: images.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::arguments::{Pixels, Within};
use super::assets::{self, no_such_field};
use super::gfx::{drawn, rectangle};
use super::{Lua, Native};
use crate::error::{Error, Result};
use crate::game::Script;
use crate::lua::{FromLua, Options, Reply, Stack, Table};
use crate::video::{Animation, Image, Orientation, Paint, Pose, Rect, Slice, Style, to_pixel};
use crate::wording::counted;

pub const NATIVES: &[Native] = natives!("gfx.": image, slice, sprite, batch, nine_slice);

/// An image with its name, for messages.
pub type Named = (String, Arc<Image>);

fn image(lua: &mut Lua) -> Result<Reply> {
    assets::open::<Arc<Image>>(lua)
}

pub fn image_field(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (name, image) = assets::image(&machine.state.library, lua.argument(1))?;
    match lua.arg(2)? {
        "name" => lua.reply(name.as_str()),
        "width" => lua.reply(image.frames[0].size().x),
        "height" => lua.reply(image.frames[0].size().y),
        "frames" => lua.reply(image.frames.len() as i64),
        other => no_such_field::<Arc<Image>>(other, &["name", "width", "height", "frames"]),
    }
}

/// Takes a frame counted from 1, and gives it counted from 0.
#[inline]
pub fn frame_index((name, image): &Named, frame: i64) -> Result<u32> {
    if !(1..=image.frames.len() as i64).contains(&frame) {
        let frames = counted(image.frames.len(), "frame");
        let hint =
            if image.frames.len() == 1 { ". To cut it into frames, give its `frame` size in cart.toml" } else { "" };
        return Err(format!("there is no frame {frame}: \"{name}\" has {frames}, counted from 1{hint}").into());
    }
    Ok(frame as u32 - 1)
}

pub fn find_animation<'a>((name, image): &'a Named, wanted: &str) -> Result<&'a Animation> {
    let missing =
        || Error::unknown("animation", wanted, image.animations.keys()).reworded(|why| format!("in \"{name}\", {why}"));
    image.animations.get(wanted).ok_or_else(missing)
}

fn find_slice<'a>((name, image): &'a Named, wanted: &str, frame: u32) -> Result<&'a Slice> {
    let missing =
        || Error::unknown("slice", wanted, image.slices.keys()).reworded(|why| format!("in \"{name}\", {why}"));
    image.slice(wanted, frame).ok_or_else(missing)
}

fn slice(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let image = assets::image(&machine.state.library, lua.argument(1))?;
    let slice = find_slice(image, lua.arg(2)?, frame_index(image, lua.arg::<Option<i64>>(3)?.unwrap_or(1))?)?;
    let (table, bounds) = (lua.new_table(), slice.bounds);
    for (field, value) in [("x", bounds.left), ("y", bounds.top), ("w", bounds.width()), ("h", bounds.height())] {
        lua.set(table, field, value);
    }
    lua.set(table, "pivot_x", slice.pivot.map(|pivot| pivot.x));
    lua.set(table, "pivot_y", slice.pivot.map(|pivot| pivot.y));
    lua.reply(table)
}

#[inline]
fn read_pose(lua: &Stack, options: &mut Options, image: &Named, tick: u64) -> Result<Pose> {
    let (frame, animation, time) = (options.get("frame")?, options.get("animation")?, options.get::<i64>("time")?);
    let frame = match (frame, animation) {
        (Some(frame), None) => frame_index(image, frame)?,
        (None, Some(name)) => find_animation(image, name)?.frame_at(time.map_or(tick, |time| time.max(0) as u64)),
        (None, None) => 0,
        _ => return Err("give a frame or an animation, not both".into()),
    };
    let slice = options.get("slice")?.map(|name| find_slice(image, name, frame)).transpose()?;
    let (own_pivot, scale) = (slice.and_then(|slice| slice.pivot), options.get("scale")?.unwrap_or(1.0));
    let source = options.get("source")?.map(|list| lua.numbers("source", list)).transpose()?;
    let source = source.map(|numbers| numbers.map(to_pixel)).map(|[x, y, w, h]| Rect::new(x, y, w, h));
    let style = options.style(Style::default())?;
    Ok(Pose {
        frame,
        part: match (slice, source) {
            (Some(_), Some(_)) => return Err("give a slice or a source, not both".into()),
            _ => slice.map(|slice| slice.bounds).or(source),
        },
        orientation: options.orientation()?,
        angle: options.get("angle")?.unwrap_or(0.0),
        scale: DVec2::new(options.get("scale_x")?.unwrap_or(1.0), options.get("scale_y")?.unwrap_or(1.0)) * scale,
        pivot: [
            options.get("pivot_x")?.or(own_pivot.map(|pivot| pivot.x.into())),
            options.get("pivot_y")?.or(own_pivot.map(|pivot| pivot.y.into())),
        ],
        paint: if style == Style::default() { Paint::PLAIN } else { style.into() },
    })
}

fn sprite(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (image, at) = (assets::image(&machine.state.library, lua.argument(1))?, lua.point(2)?);
    if lua.argument_count() < 4 {
        machine.output.list.sprite(&image.1, 0, at, Orientation::empty(), Paint::PLAIN);
    } else {
        lua.options(4, |options| read_pose(lua, options, image, machine.state.tick))?.draw(
            &mut machine.output.list,
            &image.1,
            at,
        );
    }
    drawn(&machine.output.list)
}

fn batch(lua: &mut Lua) -> Result<Reply> {
    const WORK_PER_SPRITE: usize = 8;
    let (items, paint): (Table, Paint) =
        (lua.arg(2)?, lua.options(3, |options| options.style(Style::default()))?.into());
    let (stack, machine) = lua.split();
    let id = assets::id_of::<Arc<Image>>(&machine.state.library, stack.argument(1))?;
    let length = stack.length(items);
    if length % 4 != 0 {
        return Err(
            format!("each sprite is four numbers, x, y, frame and orientation, and the list has {length}").into()
        );
    }
    lua.fuel().spend(usize::try_from(length / 4).unwrap_or(usize::MAX), WORK_PER_SPRITE)?;
    for first in (1..=length).step_by(4) {
        lua.scope(|lua| -> Result<()> {
            let (lua, machine) = lua.split();
            let image = machine.state.library.resolve::<Arc<Image>>(id)?;
            let wrong = |what: &'static str| move |problem| format!("the {what} of sprite {} {problem}", first / 4 + 1);
            let Pixels(x) = FromLua::from_lua(lua.get(items, first)).map_err(wrong("x"))?;
            let Pixels(y) = FromLua::from_lua(lua.get(items, first + 1)).map_err(wrong("y"))?;
            let frame = frame_index(image, FromLua::from_lua(lua.get(items, first + 2)).map_err(wrong("frame"))?)?;
            let Within::<0, 7>(bits) = FromLua::from_lua(lua.get(items, first + 3)).map_err(wrong("orientation"))?;
            machine.output.list.sprite(
                &image.1,
                frame,
                IVec2::new(x, y),
                Orientation::from_bits_retain(bits as u8),
                paint,
            );
            Ok(())
        })?;
    }
    drawn(&lua.machine().output.list)
}

fn nine_slice(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (image, area) = (assets::image(&machine.state.library, lua.argument(1))?, rectangle(lua, 2)?);
    lua.options(6, |options| {
        let frame = frame_index(image, options.get("frame")?.unwrap_or(1))?;
        let slice = options.get("slice")?.map(|name| find_slice(image, name, frame)).transpose()?;
        let size = image.1.frames[frame as usize].size();
        let whole = slice.map_or(Rect::new(0, 0, size.x, size.y), |slice| slice.bounds);
        let third = whole.size() / 3;
        let center = match (options.get::<Within<0, 8192>>("border")?, slice.and_then(|slice| slice.center)) {
            (None, Some(center)) => center.moved(whole.origin()),
            (None, None) => Rect::new(third.x, third.y, whole.width() - 2 * third.x, whole.height() - 2 * third.y)
                .moved(whole.origin()),
            (Some(Within(border)), _) if 2 * border < whole.size().min_element().into() => whole.grown(-border as i32),
            _ => {
                return Err(
                    format!("that border leaves no middle in art of {}x{}", whole.width(), whole.height()).into()
                );
            }
        };
        machine.output.list.nine_slice(&image.1, frame, [whole, center], area, options.style(Style::default())?.into());
        Ok(())
    })?;
    lua.charge(100);
    drawn(&machine.output.list)
}
