//! What the page can call. `page/console.js` has the other end.
//!
//! A `Box` or a reference crosses as a number. Bytes cross in a [`Buffer`], which the side that gets it then owns.
// SAFETY: the `page_` prefix keeps these symbols from clashing with another.
#![expect(unsafe_code)]

use std::time::Duration;

use glam::{IVec2, Vec2};

use super::{Page, host, keys};
use crate::cart::Cartridge;
use crate::input::MouseButton;
use crate::player::{Event, PadButton, PadEvent};
use crate::replay::Replay;

type Buffer = Box<Vec<u8>>;

fn text(buffer: Buffer) -> String {
    String::from_utf8_lossy(&buffer).into()
}

#[unsafe(no_mangle)]
extern "C" fn page_buffer(length: usize) -> Buffer {
    Box::new(vec![0; length])
}

#[unsafe(no_mangle)]
extern "C" fn page_buffer_address(buffer: &mut Vec<u8>) -> *mut u8 {
    buffer.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn page_buffer_length(buffer: &mut Vec<u8>) -> usize {
    buffer.len()
}

#[unsafe(no_mangle)]
extern "C" fn page_buffer_drop(_: Buffer) {}

#[unsafe(no_mangle)]
extern "C" fn page_open(cartridge: Buffer, card: Buffer, settings: Buffer) -> Option<Box<Page>> {
    // A panic cannot be caught here. The module traps after this, and can still be asked for the replay.
    std::panic::set_hook(Box::new(|panic| host::fail(&format!("the console itself has a bug: {panic}"))));
    let cartridge = Cartridge::from_bytes(*cartridge).inspect_err(|error| host::fail(&error.to_string())).ok()?;
    Some(Box::new(Page::open(cartridge, &text(card), &text(settings))))
}

/// Another tab has saved the game.
#[unsafe(no_mangle)]
extern "C" fn page_card(page: &mut Page, card: Buffer) {
    if let Ok(card) = super::read_card(&text(card)) {
        page.player.game.card = card;
    }
}

/// `played` is in milliseconds, and leaves out the time that the tab was hidden.
#[unsafe(no_mangle)]
extern "C" fn page_step(page: &mut Page, played: f64) -> u32 {
    page.step(Duration::from_secs_f64(played / 1000.0)) as u32
}

#[unsafe(no_mangle)]
extern "C" fn page_show(page: &mut Page) {
    page.show();
}

#[unsafe(no_mangle)]
extern "C" fn page_replay(page: &Page) -> Buffer {
    Box::new(page.player.game.deck.replay.to_string().into())
}

#[unsafe(no_mangle)]
extern "C" fn page_follow(page: &mut Page, replay: Buffer) {
    match Replay::parse(&text(replay)) {
        Ok(replay) => page.player.game.follow(replay),
        Err((line, problem)) => host::warn(&format!("line {line} of the replay: {problem}")),
    }
}

/// For tests.
#[unsafe(no_mangle)]
extern "C" fn page_frame_hash(page: &mut Page) -> u64 {
    page.player.picture().0.hash()
}

/// Returns whether the console has a use for the key.
#[unsafe(no_mangle)]
extern "C" fn page_key(page: &mut Page, code: Buffer, down: bool) -> bool {
    let Some(key) = keys::key_of(&text(code)) else { return false };
    page.player.hear(Event::Key(key, down));
    true
}

#[unsafe(no_mangle)]
extern "C" fn page_typed(page: &mut Page, code_point: u32) {
    if let Some(character) = char::from_u32(code_point) {
        page.player.hear(Event::Typed(character));
    }
}

#[unsafe(no_mangle)]
extern "C" fn page_resize(page: &mut Page, width: i32, height: i32) {
    page.player.hear(Event::Resized(IVec2::new(width, height)));
}

#[unsafe(no_mangle)]
extern "C" fn page_pointer(page: &mut Page, x: i32, y: i32) {
    page.player.hear(Event::Pointer(IVec2::new(x, y)));
}

#[unsafe(no_mangle)]
extern "C" fn page_motion(page: &mut Page, x: f32, y: f32) {
    page.player.hear(Event::Motion(Vec2::new(x, y)));
}

/// `button` is a `MouseEvent.button`.
#[unsafe(no_mangle)]
extern "C" fn page_click(page: &mut Page, button: usize, down: bool) {
    if let Some(&button) = [MouseButton::Left, MouseButton::Middle, MouseButton::Right].get(button) {
        page.player.hear(Event::Click(button, down));
    }
}

#[unsafe(no_mangle)]
extern "C" fn page_wheel(page: &mut Page, notches: f32) {
    page.player.hear(Event::Wheel(notches));
}

/// `value` is from 0 to 1. Only a trigger has any between.
#[unsafe(no_mangle)]
extern "C" fn page_pad_button(page: &mut Page, device: usize, index: u8, value: f32) {
    let event = match keys::button_of(index) {
        PadButton::LeftTrigger => PadEvent::Trigger(0, value),
        PadButton::RightTrigger => PadEvent::Trigger(1, value),
        button => PadEvent::Button(button, value > 0.0),
    };
    page.player.hear(Event::Pad(device, event));
}

#[unsafe(no_mangle)]
extern "C" fn page_pad_axis(page: &mut Page, device: usize, axis: usize, value: f32) {
    if axis < 4 {
        page.player.hear(Event::Pad(device, PadEvent::Stick(axis, value)));
    }
}

#[unsafe(no_mangle)]
extern "C" fn page_unplug(page: &mut Page, device: usize) {
    page.player.hear(Event::Pad(device, PadEvent::Unplugged));
}

#[unsafe(no_mangle)]
extern "C" fn page_lose_focus(page: &mut Page) {
    page.player.hear(Event::FocusLost);
}

#[unsafe(no_mangle)]
extern "C" fn page_notify(page: &mut Page, message: Buffer) {
    page.player.notify(&text(message));
}

#[unsafe(no_mangle)]
extern "C" fn page_open_menu(page: &mut Page) {
    page.player.open_menu();
}

#[unsafe(no_mangle)]
extern "C" fn page_restart(page: &mut Page) {
    page.player.restart();
}

#[unsafe(no_mangle)]
extern "C" fn page_rumble(page: &mut Page, device: usize) -> f32 {
    page.player.rumble(device)
}

#[unsafe(no_mangle)]
extern "C" fn page_wants_mouse(page: &mut Page) -> bool {
    page.player.wants_mouse()
}

#[unsafe(no_mangle)]
extern "C" fn page_is_fullscreen(page: &mut Page) -> bool {
    page.player.is_fullscreen()
}

#[unsafe(no_mangle)]
extern "C" fn page_toggle_fullscreen(page: &mut Page) {
    page.player.toggle_fullscreen();
}
