//! `gfx`: lights in 2D.

use super::arguments::{Pixels, Rgb};
use super::gfx::drawn;
use crate::console::Machine;
use crate::script::lua::{Lua, Native, Reply, Result};
use crate::video::shares;

pub const NATIVES: &[Native] = natives!("gfx.": light, apply_lights);

/// How many pixels light reaches into a wall, unless the game says.
const USUAL_DEPTH: f64 = 8.0;

fn light(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { list, library, tick, .. }) = lua.split();
    let (center, Pixels(radius)) = (lua.point(1)?, lua.arg(3)?);
    let color = shares(lua.arg::<Option<Rgb>>(4)?.map_or(0xffffff, u32::from));
    let (strength, shadows, depth) = lua.options(5, |options| {
        let strength = options.get("strength")?.unwrap_or(1.0);
        Ok((strength, options.get("shadows")?.unwrap_or(false), options.finite("depth")?.unwrap_or(USUAL_DEPTH)))
    })?;
    if let (Some(area), true, Some(stage)) = (list.light(center, radius, color * strength), shadows, &mut library.stage)
    {
        let depth = depth.clamp(0.0, radius.into());
        lua.charge(stage.for_each_open_side(*tick, &area.into(), |side| list.shadow(side, depth)));
    }
    drawn(list)
}

fn apply_lights(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    machine.list.apply_lights(shares(lua.arg::<Rgb>(1)?.0));
    drawn(&machine.list)
}
