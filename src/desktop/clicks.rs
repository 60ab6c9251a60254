//! Hears every click on X11.
//!
//! minifb keeps only the latest state of the mouse's buttons and of the focus, so a press and a release that arrive
//! together cancel out. Xlib lets us stand between the wire and its queue, where each event passes.
#![expect(unsafe_code)]

use std::cell::RefCell;
use std::ffi::c_int;
use std::sync::mpsc::Sender;

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{self, Display, XEvent, Xlib, xEvent};

use super::window::Event;
use crate::input::MouseButton;

type Converter = unsafe extern "C" fn(*mut Display, *mut XEvent, *mut xEvent) -> c_int;

thread_local! {
    /// Xlib's own converter, and where events go. Only the window's thread reads from its display.
    static LISTENER: RefCell<Option<(Converter, Sender<Event>)>> = const { RefCell::new(None) };
}

/// Returns whether events will come.
pub fn listen(window: &minifb::Window, sender: Sender<Event>) -> bool {
    let Ok(RawDisplayHandle::Xlib(handle)) = window.display_handle().map(|handle| handle.as_raw()) else {
        return false;
    };
    let (Some(display), Ok(library)) = (handle.display, Xlib::open()) else { return false };
    for kind in [xlib::ButtonPress, xlib::ButtonRelease, xlib::FocusOut] {
        // SAFETY: the display is open for as long as the window is, and `convert` has a converter's type. minifb
        // keeps Xlib loaded. All core events share one converter, so keeping the last is keeping them all.
        let original = unsafe { (library.XESetWireToEvent)(display.as_ptr().cast(), kind, Some(convert)) };
        LISTENER.set(original.map(|original| (original, sender.clone())));
    }
    true
}

unsafe extern "C" fn convert(display: *mut Display, event: *mut XEvent, wire: *mut xEvent) -> c_int {
    let Some((original, sender)) = LISTENER.with_borrow(Clone::clone) else { return xlib::False };
    // SAFETY: the pointers are Xlib's, for this very purpose, and the original fills in the event.
    let (is_kept, event) = unsafe { (original(display, event, wire), *event) };
    let heard = match event.get_type() {
        xlib::FocusOut => Some(Event::FocusLost),
        kind => {
            let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
            let number = xlib::XButtonEvent::from(event).button as usize;
            buttons.get(number.wrapping_sub(1)).map(|&button| Event::Click(button, kind == xlib::ButtonPress))
        }
    };
    heard.into_iter().for_each(|event| _ = sender.send(event));
    is_kept
}
