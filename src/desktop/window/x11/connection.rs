//! A connection of our own to the X server, beside minifb's.

use std::ffi::CStr;
use std::ptr;

use glam::IVec2;
use x11_dl::xlib::{self, Display, XEvent, XIM, Xlib};

pub struct Connection {
    pub xlib: Xlib,
    /// Open for as long as this lives.
    pub display: *mut Display,
}

impl Connection {
    pub fn open() -> Option<Self> {
        let xlib = Xlib::open().ok()?;
        // SAFETY: minifb asks for threads, which must come before any other call. A null name means `DISPLAY`.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(ptr::null())
        };
        (!display.is_null()).then(|| Self { xlib, display })
    }

    pub fn root(&self) -> xlib::Window {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XDefaultRootWindow)(self.display) }
    }

    pub fn screen_size(&self) -> IVec2 {
        // SAFETY: the display is open, and owns the screen.
        let screen = unsafe { &*(self.xlib.XDefaultScreenOfDisplay)(self.display) };
        IVec2::new(screen.width, screen.height)
    }

    pub fn atom(&self, name: &CStr) -> xlib::Atom {
        // SAFETY: the display is open, and the name ends in a zero.
        unsafe { (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False) }
    }

    /// Waits until the server has done all that was asked.
    pub fn sync(&self) {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XSync)(self.display, xlib::False) };
    }

    pub fn next_event(&self) -> Option<XEvent> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the display is open, and there is room for an event.
        unsafe {
            ((self.xlib.XPending)(self.display) > 0).then(|| {
                (self.xlib.XNextEvent)(self.display, &mut event);
                event
            })
        }
    }

    /// The one that `XMODIFIERS` names. The caller closes it.
    pub fn open_input_method(&self) -> Option<XIM> {
        // SAFETY: the display is open, and the resource names may be null.
        let method = unsafe {
            (self.xlib.XSetLocaleModifiers)(c"".as_ptr());
            (self.xlib.XOpenIM)(self.display, ptr::null_mut(), ptr::null_mut(), ptr::null_mut())
        };
        (!method.is_null()).then_some(method)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: the display is open, and is not used again.
        unsafe { (self.xlib.XCloseDisplay)(self.display) };
    }
}
