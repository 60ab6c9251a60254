//! A window procedure that stands before minifb's, and takes the messages that it loses or gets wrong.

use std::sync::mpsc::Sender;

use glam::Vec2;
use minifb::Key;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetCapture, MAPVK_VK_TO_CHAR, MapVirtualKeyW, ReleaseCapture, SetCapture, VK_F4, VK_PACKET,
};
use windows_sys::Win32::UI::Shell::DefSubclassProc;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::super::{Event, scancodes};
use crate::input::MouseButton;

const LEFT_CTRL: usize = 0x01d;
const LEFT_ALT: usize = 0x038;
const RIGHT_ALT: usize = 0x138;

/// In a mouse message, the flags of the left, right and middle buttons.
const ANY_BUTTON: WPARAM = 0x13;

pub struct Hook {
    pub sender: Sender<Event>,
    pub hears_mouse: bool,
}

#[derive(Clone, Copy)]
struct Message {
    window: HWND,
    kind: u32,
    word: WPARAM,
    long: LPARAM,
}

/// # Safety
/// `hook` is the address of a [`Hook`], and the rest is a message from the system.
pub unsafe extern "system" fn procedure(
    window: HWND,
    kind: u32,
    word: WPARAM,
    long: LPARAM,
    _id: usize,
    hook: usize,
) -> LRESULT {
    // SAFETY: the caller promises a hook, which is only ever shared.
    let hook = unsafe { &*(hook as *const Hook) };
    if hook.takes(Message { window, kind, word, long }) {
        return 0;
    }
    // SAFETY: the message goes on as it came.
    unsafe { DefSubclassProc(window, kind, word, long) }
}

impl Hook {
    fn send(&self, event: Event) {
        _ = self.sender.send(event);
    }

    /// Returns whether to keep the message from minifb.
    fn takes(&self, message: Message) -> bool {
        match message.kind {
            WM_SYSKEYDOWN if message.word == usize::from(VK_F4) => {
                // SAFETY: the message holds no pointer.
                unsafe { PostMessageW(message.window, WM_CLOSE, 0, 0) };
                return true;
            }
            WM_KEYDOWN | WM_SYSKEYDOWN => return self.takes_key(message, true),
            WM_KEYUP | WM_SYSKEYUP => return self.takes_key(message, false),
            // A key with Alt is no text, and would sound the bell.
            WM_SYSCHAR => return true,
            WM_KILLFOCUS => self.send(Event::FocusLost),
            _ if self.hears_mouse => self.hear_mouse(message),
            _ => {}
        }
        false
    }

    /// Takes the keys that type, to add their labels, and Alt, which minifb does not know.
    fn takes_key(&self, message: Message, down: bool) -> bool {
        let place = match scancode(message.long) {
            // Text from an on-screen keyboard, whose code is no key's.
            _ if message.word == usize::from(VK_PACKET) => return true,
            LEFT_CTRL => return is_alt_gr_next(message.window),
            LEFT_ALT => Some(Key::LeftAlt),
            RIGHT_ALT => Some(Key::RightAlt),
            code => scancodes::place(code),
        };
        let Some(place) = place else { return false };
        // SAFETY: it takes any number.
        let label = unsafe { MapVirtualKeyW(message.word as u32, MAPVK_VK_TO_CHAR) };
        let label = char::from_u32(label).filter(char::is_ascii_graphic).map(|label| label.to_ascii_lowercase());
        self.send(Event::Key { place, label, down });
        true
    }

    fn hear_mouse(&self, message: Message) {
        let (button, down) = match message.kind {
            WM_LBUTTONDOWN => (MouseButton::Left, true),
            WM_LBUTTONUP => (MouseButton::Left, false),
            WM_RBUTTONDOWN => (MouseButton::Right, true),
            WM_RBUTTONUP => (MouseButton::Right, false),
            WM_MBUTTONDOWN => (MouseButton::Middle, true),
            WM_MBUTTONUP => (MouseButton::Middle, false),
            WM_MOUSEWHEEL => {
                return self.send(Event::Wheel(f32::from((message.word >> 16) as i16) / WHEEL_DELTA as f32));
            }
            // No release will come.
            WM_CAPTURECHANGED => {
                return MouseButton::NAMES.into_iter().for_each(|(_, button)| self.send(Event::Click(button, false)));
            }
            _ => return,
        };
        let at = [message.long, message.long >> 16].map(|half| f32::from(half as i16));
        self.send(Event::Pointer(Vec2::from(at)));
        self.send(Event::Click(button, down));
        // Without the capture, a release outside the window goes to another.
        // SAFETY: the window is alive, since it has a message.
        unsafe {
            if message.word & ANY_BUTTON == 0 {
                ReleaseCapture();
            } else if GetCapture() != message.window {
                SetCapture(message.window);
            }
        }
    }
}

/// With the ninth bit for a key that the first PC lacked.
fn scancode(long: LPARAM) -> usize {
    long as usize >> 16 & 0x1ff
}

/// AltGr comes as a left Ctrl that nobody pressed, and a right Alt at the same moment.
fn is_alt_gr_next(window: HWND) -> bool {
    let mut next = MSG::default();
    // SAFETY: there is room for a message, and it stays in the queue.
    unsafe {
        let now = GetMessageTime() as u32;
        let is_waiting = PeekMessageW(&mut next, window, WM_KEYFIRST, WM_KEYLAST, PM_NOREMOVE) != 0;
        is_waiting && next.time == now && scancode(next.lParam) == RIGHT_ALT
    }
}
