//! X11. Input is taken from minifb and read on a connection of our own, where every event comes, and in order.
#![expect(unsafe_code)]

mod connection;
mod keyboard;

use std::ffi::{c_int, c_long, c_uint, c_ulong};
use std::sync::mpsc::Sender;

use glam::{IVec2, Vec2};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{self, XButtonEvent, XEvent};

use self::connection::Connection;
use self::keyboard::Keyboard;
use super::{Event, Native};
use crate::cart::Icon;
use crate::input::MouseButton;

const KEYS: c_long = xlib::KeyPressMask | xlib::KeyReleaseMask;
const BUTTONS: c_long = xlib::ButtonPressMask | xlib::ButtonReleaseMask;

/// For borders, a title bar and a panel, whose sizes are the window manager's secret until a window is open.
const MARGIN: IVec2 = IVec2::new(8, 64);

pub struct System {
    x: Connection,
    window: xlib::Window,
    /// `None` if there is no input method, and minifb keeps the keys.
    keyboard: Option<Keyboard>,
    hears_mouse: bool,
    sender: Sender<Event>,
}

impl Native for System {
    /// minifb crashes if `XMODIFIERS` names an input method that is not running.
    fn prepare() {
        let Some(x) = Connection::open() else { return };
        match x.open_input_method() {
            // SAFETY: it is open, and is not used again.
            Some(method) => _ = unsafe { (x.xlib.XCloseIM)(method) },
            // SAFETY: Rust locks the environment against itself, and the threads that run C which reads it, those of
            // sound and pads, start after the window opens.
            None => unsafe { std::env::set_var("XMODIFIERS", "@im=none") },
        }
    }

    fn room() -> Option<IVec2> {
        Some(Connection::open()?.screen_size() - MARGIN)
    }

    fn attach(host: &minifb::Window, sender: Sender<Event>, wants_mouse: bool) -> Option<Self> {
        let RawDisplayHandle::Xlib(handle) = host.display_handle().ok()?.as_raw() else { return None };
        let hosts_display = handle.display?.as_ptr().cast();
        let window = host.get_window_handle() as xlib::Window;
        let x = Connection::open()?;
        // SAFETY: minifb's display is open while its window is. After this the server knows the window.
        unsafe { (x.xlib.XSync)(hosts_display, xlib::False) };
        let keyboard = Keyboard::open(&x, window);
        let taken = if keyboard.is_some() { KEYS } else { 0 } | if wants_mouse { BUTTONS } else { 0 };
        let left = (KEYS | BUTTONS | xlib::StructureNotifyMask | xlib::FocusChangeMask) & !taken;
        // SAFETY: both displays are open. Only one client may hear buttons, so minifb's lets go first.
        unsafe {
            (x.xlib.XSelectInput)(hosts_display, window, left);
            (x.xlib.XSync)(hosts_display, xlib::False);
            (x.xlib.XSelectInput)(x.display, window, taken | xlib::FocusChangeMask);
        }
        x.sync();
        Some(Self { x, window, keyboard, hears_mouse: wants_mouse, sender })
    }

    fn hears_mouse(&self) -> bool {
        self.hears_mouse
    }

    fn pump(&mut self) {
        let send = |event| _ = self.sender.send(event);
        while let Some(event) = self.x.next_event() {
            match event.get_type() {
                xlib::ButtonPress | xlib::ButtonRelease => hear_button(event.into(), send),
                xlib::FocusOut => send(Event::FocusLost),
                _ => {}
            }
            if let Some(keyboard) = &mut self.keyboard {
                keyboard.hear(&self.x, event, send);
            }
        }
    }

    fn resize(&mut self, size: IVec2) {
        // SAFETY: the display is open, and the window outlives us.
        unsafe { (self.x.xlib.XResizeWindow)(self.x.display, self.window, size.x as c_uint, size.y as c_uint) };
        self.x.sync();
    }

    /// Asks the window manager, in the words of the Extended Window Manager Hints.
    fn set_fullscreen(&mut self, is_fullscreen: bool) {
        const FROM_AN_APPLICATION: c_long = 1;
        let state = self.x.atom(c"_NET_WM_STATE_FULLSCREEN") as c_long;
        let mut message = XEvent::from(xlib::XClientMessageEvent {
            type_: xlib::ClientMessage,
            serial: 0,
            send_event: xlib::True,
            display: self.x.display,
            window: self.window,
            message_type: self.x.atom(c"_NET_WM_STATE"),
            format: 32,
            data: [is_fullscreen.into(), state, 0, FROM_AN_APPLICATION, 0].into(),
        });
        let manager = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
        // SAFETY: the display is open, and the message is whole.
        unsafe { (self.x.xlib.XSendEvent)(self.x.display, self.x.root(), xlib::False, manager, &mut message) };
        self.x.sync();
    }

    fn confine_pointer(&mut self, is_confined: bool) -> bool {
        let Self { x, window, .. } = self;
        if !is_confined {
            // SAFETY: the display is open.
            unsafe { (x.xlib.XUngrabPointer)(x.display, xlib::CurrentTime) };
            x.sync();
            return true;
        }
        let mode = xlib::GrabModeAsync;
        let heard = BUTTONS as c_uint;
        // SAFETY: the display is open, and the window outlives us. A cursor of 0 keeps the window's own.
        let answer = unsafe {
            (x.xlib.XGrabPointer)(x.display, *window, xlib::False, heard, mode, mode, *window, 0, xlib::CurrentTime)
        };
        answer == xlib::GrabSuccess
    }

    fn move_pointer(&mut self, to: Vec2) {
        let to = to.as_ivec2();
        // SAFETY: the display is open, and the window outlives us. The zeros say "from anywhere".
        unsafe { (self.x.xlib.XWarpPointer)(self.x.display, 0, self.window, 0, 0, 0, 0, to.x, to.y) };
        self.x.sync();
    }

    fn set_icon(&mut self, &Icon { side, ref rgba }: &Icon) {
        let pixels = rgba.as_chunks().0.iter().map(|&pixel| u32::from_be_bytes(pixel).rotate_right(8));
        let words: Vec<c_ulong> = [side, side].into_iter().chain(pixels).map(c_ulong::from).collect();
        let Self { x, window, .. } = self;
        // SAFETY: the display is open, and the window outlives us. Xlib takes each word of 32 bits from a long.
        unsafe {
            let name = x.atom(c"_NET_WM_ICON");
            let (data, count) = (words.as_ptr().cast(), words.len() as c_int);
            (x.xlib.XChangeProperty)(
                x.display,
                *window,
                name,
                xlib::XA_CARDINAL,
                32,
                xlib::PropModeReplace,
                data,
                count,
            );
        }
        x.sync();
    }
}

impl Drop for System {
    fn drop(&mut self) {
        if let Some(keyboard) = self.keyboard.take() {
            keyboard.close(&self.x);
        }
    }
}

fn hear_button(event: XButtonEvent, send: impl Fn(Event)) {
    let down = event.type_ == xlib::ButtonPress;
    send(Event::Pointer(IVec2::new(event.x, event.y).as_vec2()));
    match event.button {
        xlib::Button1 => send(Event::Click(MouseButton::Left, down)),
        xlib::Button2 => send(Event::Click(MouseButton::Middle, down)),
        xlib::Button3 => send(Event::Click(MouseButton::Right, down)),
        xlib::Button4 if down => send(Event::Wheel(1.0)),
        xlib::Button5 if down => send(Event::Wheel(-1.0)),
        _ => {}
    }
}
