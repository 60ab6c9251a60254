//! `level.path`.

use glam::DVec2;

use crate::api::Lua;
use crate::api::arguments::Finite;
use crate::error::Result;
use crate::game::Script;
use crate::lua::{Options, Reply};
use crate::physics::Walker;

/// In pixels.
const WIDEST: f64 = 1024.0;
const WORK_PER_POINT: usize = 12;

fn walker(options: &mut Options) -> Result<Walker> {
    let mut size = |name| match options.finite(name)? {
        Some(size) if !(0.0..=WIDEST).contains(&size) => {
            Err(format!("option \"{name}\" must be from 0 to {WIDEST}, not {size}").into())
        }
        size => Result::Ok(size),
    };
    let (half, is_round) = match [size("radius")?, size("w")?, size("h")?] {
        [radius, None, None] => (DVec2::splat(radius.unwrap_or(0.0)), true),
        [None, Some(width), Some(height)] => (DVec2::new(width, height) / 2.0, false),
        _ => return Err("give the body a radius, or a w and an h".into()),
    };
    Ok(Walker { half, is_round, cost_property: options.get("cost")?.unwrap_or("cost").into() })
}

pub fn path(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let end = |first| Result::Ok(DVec2::new(stack.arg::<Finite>(first)?.0, stack.arg::<Finite>(first + 1)?.0));
    let ends = [end(1)?, end(3)?];
    let (walker, range) =
        stack.options(5, |options| Ok((walker(options)?, options.get("range")?.unwrap_or(f64::INFINITY))))?;
    let path = machine.state.library.stage_mut()?.path(&walker, ends, range, stack.fuel())?;
    lua.reserve_ram()?;
    let Some(points) = path else { return lua.reply(None::<i64>) };
    lua.fuel().spend(points.len(), WORK_PER_POINT)?;
    let list = lua.new_table();
    for (index, point) in (1..).zip(points) {
        lua.scope(|lua| {
            let table = lua.new_record(2);
            lua.set(table, "x", point.x);
            lua.set(table, "y", point.y);
            lua.set(list, index, table);
        });
    }
    lua.reply(list)
}
