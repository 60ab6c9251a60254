//! `gfx`: polygons, lines through many points, and ellipses.

use glam::DVec2;

use super::gfx::{drawn, paint};
use super::{Lua, Native};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::lua::{FromLua, Reply, Stack, Table, Value};
use crate::video::DisplayList;

pub const NATIVES: &[Native] = natives!("gfx.": polygon, polyline, ellipse);

const MOST_POINTS: i64 = 4096;
const WORK_PER_POINT: usize = 16;
/// For each point, since its sides are tried on each row of the figure, and their crossings sorted.
const WORK_PER_ROW: usize = 2;

/// With the disc at its bend.
pub const WORK_PER_THICK_LINE: usize = 160;

/// Argument 1: numbers in pairs, or tables with an x and a y, as a path and a map's object have them.
fn points(lua: &mut Lua) -> Result<Vec<DVec2>> {
    let list: Table = lua.arg(1)?;
    let are_tables = matches!(lua.get(list, 1), Value::Table(_));
    let length = lua.length(list);
    let count = if are_tables { length } else { length / 2 };
    if count > MOST_POINTS || !are_tables && length % 2 == 1 {
        return Err(format!(
            "argument 1 is an x and a y for each of up to {MOST_POINTS} points, and it has {length} items"
        )
        .into());
    }
    lua.fuel().spend(count as usize, WORK_PER_POINT)?;
    let point = |lua: &Stack, number: i64| {
        let [x, y] = match lua.get(list, number) {
            Value::Table(point) if are_tables => ["x", "y"].map(|name| lua.get(point, name)),
            _ if are_tables => [Value::Nil; 2],
            _ => [2 * number - 1, 2 * number].map(|index| lua.get(list, index)),
        };
        let coordinate =
            |value, name| f64::from_lua(value).map_err(|problem| format!("the {name} of point {number} {problem}"));
        Ok(DVec2::new(coordinate(x, "x")?, coordinate(y, "y")?))
    };
    (1..=count).map(|number| lua.scope(|lua| point(lua, number))).collect()
}

fn pay_for_stroke(fuel: &Fuel, list: &DisplayList, points: &[DVec2], width: f64) -> Result<()> {
    let rows = list.rows_across(points, width.max(0.0) / 2.0);
    fuel.spend(points.len(), WORK_PER_THICK_LINE + WORK_PER_ROW * rows)
}

fn polygon(lua: &mut Lua) -> Result<Reply> {
    let corners = points(lua)?;
    let (lua, machine) = lua.split();
    let (color, list) = (lua.arg(2)?, &mut machine.output.list);
    match lua.options(3, |options| Ok((paint(options)?, options.finite("outline")?)))? {
        (paint, Some(width)) => {
            pay_for_stroke(lua.fuel(), list, &corners, width)?;
            list.stroke(&corners, true, width.max(0.0), color, paint);
        }
        (paint, None) => {
            lua.fuel().spend(corners.len(), WORK_PER_ROW * list.rows_across(&corners, 0.0))?;
            list.polygon(&corners, color, paint);
        }
    }
    drawn(list)
}

fn polyline(lua: &mut Lua) -> Result<Reply> {
    let points = points(lua)?;
    let (lua, machine) = lua.split();
    let color = lua.arg(2)?;
    let (paint, width) = lua.options(3, |options| Ok((paint(options)?, options.finite("width")?.unwrap_or(1.0))))?;
    pay_for_stroke(lua.fuel(), &machine.output.list, &points, width)?;
    machine.output.list.stroke(&points, false, width.max(0.0), color, paint);
    drawn(&machine.output.list)
}

fn ellipse(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let center = lua.point(1)?.as_dvec2();
    let radii = DVec2::new(lua.arg(3)?, lua.arg(4)?);
    let color = lua.arg(5)?;
    let (paint, angle, thickness) = lua.options(6, |options| {
        Ok((paint(options)?, options.finite("angle")?.unwrap_or(0.0), options.finite("outline")?))
    })?;
    lua.charge(4 * WORK_PER_POINT);
    machine.output.list.ellipse(center, radii, angle, thickness.map(|thickness| thickness.max(0.0)), color, paint);
    drawn(&machine.output.list)
}
