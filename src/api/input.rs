//! `input`: pads, the mouse and the keyboard.

use super::arguments::{Finite, Ticks, Within};
use super::{Lua, Native};
use crate::error::{Error, Result, choose};
use crate::game::Script;
use crate::input::{Axes, Button, Controls, Key, MouseButton, PLAYERS, Switch};
use crate::lua::{Reply, Stack};

pub const NATIVES: &[Native] = natives!("input.":
    down, pressed, released, direction, stick, right_stick, triggers, rumble,
    key_down, key_pressed, key_released, typed,
    mouse, mouse_down, mouse_pressed, mouse_released, wheel, capture_mouse, mouse_motion,
);

/// Counted from 0.
fn pad(lua: &Stack, number: usize) -> Result<u8> {
    Ok(lua.arg::<Option<Within<1, { PLAYERS as i64 }>>>(number)?.map_or(0, |player| player.0 as u8 - 1))
}

fn pad_button(lua: &Stack) -> Result<Switch> {
    Ok(Switch::Pad(pad(lua, 2)?, choose("button", lua.arg(1)?, &Button::NAMES)?))
}

fn key(lua: &Stack) -> Result<Switch> {
    let name = lua.arg(1)?;
    Key::find(name).map(Switch::Key).ok_or_else(|| Error::unknown("key", name, Key::all().map(Key::name)))
}

fn mouse_button(lua: &Stack) -> Result<Switch> {
    Ok(Switch::Mouse(choose("mouse button", lua.arg::<Option<_>>(1)?.unwrap_or("left"), &MouseButton::NAMES)?))
}

/// Each device can be asked the same three things.
macro_rules! questions {
    ($($name:ident = $question:path, $switch:ident;)+) => {$(
        fn $name(lua: &mut Lua) -> Result<Reply> {
            let (lua, machine) = lua.split();
            lua.reply($question(&mut machine.state.controls, $switch(lua)?))
        }
    )+};
}

questions! {
    down = Controls::down, pad_button;
    pressed = Controls::pressed, pad_button;
    released = Controls::released, pad_button;
    key_down = Controls::down, key;
    key_pressed = Controls::pressed, key;
    key_released = Controls::released, key;
    mouse_down = Controls::down, mouse_button;
    mouse_pressed = Controls::pressed, mouse_button;
    mouse_released = Controls::released, mouse_button;
}

fn axes(lua: &mut Lua) -> Result<Axes> {
    let pad = usize::from(pad(lua, 1)?);
    lua.state().controls.asked.axes[pad].stick = [1; 2];
    Ok(lua.state().controls.now.axes[pad])
}

/// Of the player in argument 1.
pub fn direction_of(lua: &mut Lua) -> Result<[f64; 2]> {
    let (player, stick) = (pad(lua, 1)?, axes(lua)?.stick);
    let mut held = |button| f64::from(lua.state().controls.down(Switch::Pad(player, button)));
    let pressed = [held(Button::Right) - held(Button::Left), held(Button::Down) - held(Button::Up)];
    Ok(if pressed == [0.0; 2] { stick.map(|axis| f64::from(axis) / 127.0) } else { pressed })
}

fn direction(lua: &mut Lua) -> Result<Reply> {
    let direction = direction_of(lua)?;
    lua.reply_all(direction)
}

fn stick(lua: &mut Lua) -> Result<Reply> {
    let stick = axes(lua)?.stick;
    lua.reply_all(stick.map(|axis| f64::from(axis) / 127.0))
}

fn right_stick(lua: &mut Lua) -> Result<Reply> {
    let pad = usize::from(pad(lua, 1)?);
    let stick = lua.state().controls.right_stick(pad);
    lua.reply_all(stick)
}

fn rumble(lua: &mut Lua) -> Result<Reply> {
    let Finite(strength) = lua.arg(1)?;
    let ticks: Ticks = lua.arg(2)?;
    let pad = pad(lua, 3)?;
    lua.state().controls.start_rumble(pad.into(), strength, ticks.0 as u32);
    Ok(Reply::NOTHING)
}

fn triggers(lua: &mut Lua) -> Result<Reply> {
    let triggers = axes(lua)?.triggers;
    lua.reply_all(triggers.map(|trigger| f64::from(trigger) / 255.0))
}

fn typed(lua: &mut Lua) -> Result<Reply> {
    let typed = lua.state().controls.now.typed;
    lua.reply(typed.map(String::from).unwrap_or_default())
}

fn mouse(lua: &mut Lua) -> Result<Reply> {
    lua.state().controls.asked.mouse = [1; 2];
    let position = lua.state().controls.now.mouse;
    lua.reply_all(position.map(i32::from))
}

fn capture_mouse(lua: &mut Lua) -> Result<Reply> {
    lua.state().controls.captures_mouse = lua.arg::<Option<bool>>(1)?.unwrap_or(true);
    Ok(Reply::NOTHING)
}

fn mouse_motion(lua: &mut Lua) -> Result<Reply> {
    let motion = lua.state().controls.mouse_motion();
    lua.reply_all(motion.map(i32::from))
}

fn wheel(lua: &mut Lua) -> Result<Reply> {
    let notches = lua.state().controls.now.wheel;
    lua.reply(i32::from(notches))
}
