//! `world.draw`, `world.debug` and `entity:draw_sprite`.

use super::entities;
use crate::api::Lua;
use crate::api::gfx::drawn;
use crate::api::space::view_of;
use crate::error::Result;
use crate::game::{self, Machine, Script, camera};
use crate::lua::Reply;

const WORK_PER_LOOK: usize = 16;

pub fn draw(lua: &mut Lua) -> Result<Reply> {
    game::draw::world(lua)?;
    drawn(&lua.machine().output.list)
}

pub fn draw_sprite(lua: &mut Lua) -> Result<Reply> {
    if let Some(entity) = entities::argument(lua, 1)? {
        lua.charge(WORK_PER_LOOK);
        let (fuel, machine) = lua.parts();
        if machine.state.world[entity.slot].actor.spatial.is_some() {
            let view = *view_of(&machine.output.list)?;
            game::spatial::draw::look(machine, entity.slot, &view, fuel)?;
        } else {
            game::draw::look(machine, entity.slot)?;
        }
    }
    drawn(&lua.machine().output.list)
}

pub fn debug(lua: &mut Lua) -> Result<Reply> {
    camera::draw_through(lua, |lua| {
        let (fuel, Machine { state, output, .. }) = lua.parts();
        state.world.draw_shapes(state.ground(), &mut output.list, fuel);
        if let Some(&view) = output.list.view_3d().filter(|_| state.space.is_used) {
            game::spatial::draw::outlines(state, view, &mut output.list, fuel);
        }
        drawn(&output.list)
    })
}
