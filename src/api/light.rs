//! `gfx`: lights in 2D.

use super::arguments::{Pixels, Rgb};
use super::gfx::drawn;
use super::{Lua, Native};
use crate::error::Result;
use crate::game::Machine;
use crate::lua::Reply;
use crate::video::shares;

pub const NATIVES: &[Native] = natives!("gfx.": light, apply_lights);

/// How many pixels light reaches into a wall, unless the game says.
const USUAL_DEPTH: f64 = 8.0;

fn light(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, output, .. }) = lua.split();
    let center = lua.point(1)?;
    let Pixels(radius) = lua.arg(3)?;
    let color = shares(lua.arg::<Option<Rgb>>(4)?.map_or(0xffffff, u32::from));
    let (strength, shadows, depth) = lua.options(5, |options| {
        let strength = options.get("strength")?.unwrap_or(1.0);
        Ok((strength, options.get("shadows")?.unwrap_or(false), options.finite("depth")?.unwrap_or(USUAL_DEPTH)))
    })?;
    let list = &mut output.list;
    let lit = list.light(center, radius, color * strength);
    if shadows
        && let Some(area) = lit
        && let Some(stage) = &mut state.library.stage
    {
        let depth = depth.clamp(0.0, radius.into());
        stage.for_each_open_side(state.tick, &area.into(), lua.fuel(), |side| list.shadow(side, depth));
    }
    drawn(list)
}

fn apply_lights(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    machine.output.list.apply_lights(shares(lua.arg::<Rgb>(1)?.0));
    drawn(&machine.output.list)
}
