//! Keys and text on X11. minifb names a key by its symbol, and so has no name for a Russian letter.

use std::collections::VecDeque;
use std::ffi::{c_int, c_uint, c_void};
use std::ptr;

use minifb::Key;
use x11_dl::keysym::*;
use x11_dl::xlib::{self, Time, XEvent, XIC, XIM, XKeyEvent};

use super::super::{Event, scancodes};
use super::connection::Connection;

/// X11's key codes are the kernel's, plus this.
const FIRST_KEY_CODE: c_uint = 8;

/// More keys than an input method holds back at once.
const MOST_HELD_BACK: usize = 64;

/// These go by their symbols, so that a user who has made Caps Lock a Ctrl keeps it.
#[rustfmt::skip]
const SYMBOLS: [(c_uint, Key); 38] = [
    (XK_Up, Key::Up), (XK_Down, Key::Down), (XK_Left, Key::Left), (XK_Right, Key::Right),
    (XK_space, Key::Space), (XK_Return, Key::Enter), (XK_Escape, Key::Escape), (XK_Tab, Key::Tab),
    (XK_BackSpace, Key::Backspace), (XK_Delete, Key::Delete), (XK_Insert, Key::Insert),
    (XK_Home, Key::Home), (XK_End, Key::End), (XK_Page_Up, Key::PageUp), (XK_Page_Down, Key::PageDown),
    (XK_Shift_L, Key::LeftShift), (XK_Shift_R, Key::RightShift),
    (XK_Control_L, Key::LeftCtrl), (XK_Control_R, Key::RightCtrl),
    (XK_Alt_L, Key::LeftAlt), (XK_Alt_R, Key::RightAlt), (ALT_GR, Key::RightAlt),
    (XK_Super_L, Key::LeftSuper), (XK_Super_R, Key::RightSuper),
    (XK_KP_Divide, Key::NumPadSlash), (XK_KP_Enter, Key::NumPadEnter),
    (XK_F1, Key::F1), (XK_F2, Key::F2), (XK_F3, Key::F3), (XK_F4, Key::F4),
    (XK_F5, Key::F5), (XK_F6, Key::F6), (XK_F7, Key::F7), (XK_F8, Key::F8),
    (XK_F9, Key::F9), (XK_F10, Key::F10), (XK_F11, Key::F11), (XK_F12, Key::F12),
];
const ALT_GR: c_uint = XK_ISO_Level3_Shift;

pub struct Keyboard {
    method: XIM,
    context: XIC,
    /// The keys that the input method has taken. It may give one back later, which must not count twice.
    held_back: VecDeque<(c_int, c_uint, Time)>,
}

impl Keyboard {
    /// It must be closed while the connection is open.
    pub fn open(x: &Connection, window: xlib::Window) -> Option<Self> {
        let method = x.open_input_method()?;
        // SAFETY: the display and the method are open. Each name is followed by a value of its type, and the list ends
        // in a null.
        unsafe {
            // Or a key that repeats would come up each time.
            (x.xlib.XkbSetDetectableAutoRepeat)(x.display, xlib::True, ptr::null_mut());
            let context = (x.xlib.XCreateIC)(
                method,
                xlib::XNInputStyle_0.as_ptr(),
                std::ffi::c_long::from(xlib::XIMPreeditNothing | xlib::XIMStatusNothing),
                xlib::XNClientWindow_0.as_ptr(),
                window,
                xlib::XNFocusWindow_0.as_ptr(),
                window,
                ptr::null::<c_void>(),
            );
            if context.is_null() {
                (x.xlib.XCloseIM)(method);
                return None;
            }
            (x.xlib.XSetICFocus)(context);
            Some(Self { method, context, held_back: VecDeque::new() })
        }
    }

    pub fn close(self, x: &Connection) {
        // SAFETY: both are open, and go with `self`.
        unsafe {
            (x.xlib.XDestroyIC)(self.context);
            (x.xlib.XCloseIM)(self.method);
        }
    }

    /// Takes events of every kind, since an input method talks through some.
    pub fn hear(&mut self, x: &Connection, mut event: XEvent, send: impl Fn(Event)) {
        // Filtering may change the event.
        let stroke = matches!(event.get_type(), xlib::KeyPress | xlib::KeyRelease).then(|| XKeyEvent::from(event));
        // SAFETY: the event has just come from the open display.
        let is_taken = unsafe { (x.xlib.XFilterEvent)(&mut event, 0) } == xlib::True;
        let Some(stroke) = stroke else { return };

        let identity = (stroke.type_, stroke.keycode, stroke.time);
        if !self.held_back.contains(&identity)
            && let Some(key) = key_of(x, stroke)
        {
            send(key);
        }
        if is_taken {
            self.held_back.push_front(identity);
            self.held_back.truncate(MOST_HELD_BACK);
        } else if stroke.type_ == xlib::KeyPress {
            for character in self.text(x, event.into()).chars() {
                send(Event::Typed(character));
            }
        }
    }

    fn text(&self, x: &Connection, mut stroke: XKeyEvent) -> String {
        let mut bytes = [0_u8; 256];
        let mut status = 0;
        // SAFETY: the context is open, and is told how much room there is. The symbol is not asked for.
        let length = unsafe {
            let room = bytes.len() as c_int;
            let buffer = bytes.as_mut_ptr().cast();
            (x.xlib.Xutf8LookupString)(self.context, &mut stroke, buffer, room, ptr::null_mut(), &mut status)
        };
        String::from_utf8_lossy(bytes.get(..length as usize).unwrap_or_default()).into()
    }
}

fn key_of(x: &Connection, stroke: XKeyEvent) -> Option<Event> {
    // Text that was composed comes with a code of 0.
    let scancode = stroke.keycode.checked_sub(FIRST_KEY_CODE)?;
    // Of the layouts that the user switches between, the one in use.
    let group = (stroke.state >> 13 & 3) as c_int;
    // SAFETY: the display is open. A key that has no symbol in a group gives 0.
    let symbol_in = |group| unsafe { (x.xlib.XkbKeycodeToKeysym)(x.display, stroke.keycode as u8, group, 0) } as c_uint;
    let symbol = match symbol_in(group) {
        0 => symbol_in(0),
        symbol => symbol,
    };
    let named = SYMBOLS.iter().find(|&&(other, _)| other == symbol).map(|&(_, key)| key);
    Some(Event::Key {
        place: named.or(scancodes::place(scancode as usize))?,
        // The symbols of ASCII have its own numbers.
        label: char::from_u32(symbol).filter(char::is_ascii_graphic),
        down: stroke.type_ == xlib::KeyPress,
    })
}
