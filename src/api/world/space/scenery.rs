//! `space.place` and `space.clear`: terrain that is put together in Lua.

use std::sync::Arc;

use glam::DVec2;

use super::point;
use crate::api::{Lua, assets, posture};
use crate::error::Result;
use crate::game::{Machine, Script, State};
use crate::lua::{Options, Reply};
use crate::space::Marks;
use crate::video::{DrawRange, Model};

fn distance(options: &mut Options, name: &'static str) -> Result<Option<f64>> {
    match options.finite(name)? {
        Some(distance @ ..0.0) => Err(format!("option \"{name}\" is a distance, from 0 up, not {distance}").into()),
        distance => Ok(distance),
    }
}

pub fn place(lua: &mut Lua) -> Result<Reply> {
    let (stack, Machine { state: State { library, space, .. }, .. }) = lua.split();
    let (name, model) = assets::named::<Arc<Model>>(library, stack.argument(1))?;
    let at = point(stack, 2)?;
    let (transform, marks) = stack.options(5, |options| {
        let usual = Marks::default();
        let marks = Marks {
            is_seen: options.get("visible")?.unwrap_or(usual.is_seen),
            is_solid: options.get("solid")?.unwrap_or(usual.is_solid),
            is_one_way: options.get("one_way")?.unwrap_or(usual.is_one_way),
            blocks_camera: options.get("blocks_camera")?.unwrap_or(usual.blocks_camera),
            scroll: options.get("scroll")?.map(|list| stack.numbers("scroll", list).map(DVec2::from)).transpose()?,
            range: DrawRange {
                within: distance(options, "visible_within")?,
                beyond: distance(options, "visible_beyond")?,
            },
        };
        Ok((posture::transform(options, at)?, marks))
    })?;
    if !transform.is_finite() {
        return Err("its angles and scales must be finite numbers".into());
    }
    space.place(name, model, transform, marks, stack.fuel())?;
    lua.reserve_ram()?;
    Ok(Reply::NOTHING)
}

pub fn clear(lua: &mut Lua) -> Result<Reply> {
    lua.state().space.clear();
    lua.reserve_ram()?;
    Ok(Reply::NOTHING)
}
