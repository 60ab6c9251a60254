//! The `listen` hook, and the events that it hears.

use super::hooks;
use crate::api::Lua;
use crate::error::Result;
use crate::game::{Hook, Machine, Script};
use crate::input::{Button, MouseButton, Switch};
use crate::lua::{Table, Value};
use crate::physics::EntityRef;

pub fn listen(lua: &mut Lua, roll: &[EntityRef]) -> Result<()> {
    if !lua.state().kinds.hooks_in_use.contains(Hook::Listen) {
        return Ok(());
    }
    let mut events = None;
    for &entity in roll {
        if !lua.state().may_have(entity, Hook::Listen) || lua.state().active(entity).is_none() {
            continue;
        }
        for &event in events.get_or_insert_with(|| input_events(lua)).iter() {
            lua.scope(|lua| hooks::call(lua, entity, Hook::Listen, Some(Value::Table(event))))?;
        }
    }
    Ok(())
}

/// Pads, then the mouse, then keys, and then the wheel and typing.
fn input_events<'f>(lua: &mut Lua<'f>) -> Vec<Table<'f>> {
    let (lua, Machine { state, .. }) = lua.split();
    // A hook that listens may want any button.
    for (_, button) in Button::NAMES {
        state.controls.note_asked(Switch::Pad(0, button));
    }
    let mut events = Vec::new();
    let mut add = |kind: &str| {
        let event = lua.new_table();
        lua.set(event, "type", kind);
        events.push(event);
        event
    };
    for (switch, is_down) in state.controls.changes() {
        let event = add(if is_down { "pressed" } else { "released" });
        match switch {
            Switch::Pad(pad, button) => {
                lua.set(event, "button", Button::NAMES[button as usize].0);
                lua.set(event, "player", i32::from(pad) + 1);
            }
            Switch::Mouse(button) => lua.set(event, "mouse", MouseButton::NAMES[button as usize].0),
            Switch::Key(key) => lua.set(event, "key", key.name()),
        }
    }
    let input = state.controls.now;
    if input.wheel != 0 {
        lua.set(add("wheel"), "notches", i32::from(input.wheel));
    }
    if let Some(character) = input.typed {
        lua.set(add("typed"), "text", String::from(character));
    }
    events
}
