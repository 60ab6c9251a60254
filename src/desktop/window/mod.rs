//! The window, and what comes in through it.
//!
//! minifb opens the window and shows its pixels. It loses short clicks, and has no fullscreen and no captured mouse,
//! so each system has a [`Native`] part that does the rest.

mod capture;
mod listener;
mod mouse;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "x11/mod.rs")]
mod system;

#[cfg(not(target_os = "macos"))]
mod scancodes;

use std::sync::mpsc::{self, Receiver, Sender};

use glam::{IVec2, Vec2};
use minifb::{Key, MouseMode, ScaleMode, WindowOptions};

use self::capture::Capture;
use self::listener::Listener;
use self::mouse::Buttons;
use self::system::System;
use crate::cart::Icon;
use crate::input::MouseButton;
use crate::player::Viewport;
use crate::video::Frame;
use crate::wording;

/// Set this to leave the mouse to minifb, as happens where a system refuses to send us its events.
const POLL_MOUSE: &str = "DREAMTICK_POLL_MOUSE";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key {
        /// The key that a US keyboard has in this place.
        place: Key,
        /// What the key types by itself on the user's layout.
        label: Option<char>,
        down: bool,
    },
    Typed(char),
    /// In the window's own pixels, as the next is.
    Pointer(Vec2),
    /// It comes in place of `Pointer` while the mouse is captured.
    Motion(Vec2),
    Click(MouseButton, bool),
    Wheel(f32),
    FocusLost,
}

/// What each system does in its own way.
trait Native: Sized {
    /// Whether it sends [`Event::Motion`] itself. If not, motion is worked out from where the pointer is.
    const SENDS_MOTION: bool = false;

    /// Runs before any window opens.
    fn prepare() {}

    /// Asks to be given the display's own pixels, and never stretched.
    fn refuse_stretching() {}

    /// How large the inside of a window can be, or `None` if there is no display.
    fn room() -> Option<IVec2>;

    /// What the key that minifb is reporting at this moment really is.
    fn amend_key(place: Key) -> (Key, Option<char>) {
        (place, None)
    }

    /// Starts to send events, with those of the mouse if `wants_mouse`.
    fn attach(host: &minifb::Window, sender: Sender<Event>, wants_mouse: bool) -> Option<Self>;

    /// If not, the buttons and the wheel have to be polled.
    fn hears_mouse(&self) -> bool;

    /// Sends the events that minifb's update has not brought out.
    fn pump(&mut self) {}

    fn has_focus(&self, host: &mut minifb::Window) -> bool {
        host.is_active()
    }

    fn size(&self, host: &minifb::Window) -> IVec2 {
        let (width, height) = host.get_size();
        IVec2::new(width as i32, height as i32)
    }

    fn pointer(&self, host: &minifb::Window) -> Option<Vec2> {
        host.get_unscaled_mouse_pos(MouseMode::Pass).map(Vec2::from)
    }

    fn resize(&mut self, size: IVec2);

    fn set_fullscreen(&mut self, is_fullscreen: bool);

    /// Keeps the pointer inside the window, or lets it go. Returns `false` if that is refused for now.
    fn confine_pointer(&mut self, is_confined: bool) -> bool;

    fn move_pointer(&mut self, to: Vec2);

    fn set_icon(&mut self, icon: &Icon);
}

pub struct Window {
    /// Dropped before `host`, whose window it uses.
    system: System,
    host: minifb::Window,
    sender: Sender<Event>,
    receiver: Receiver<Event>,
    buttons: Buttons,
    capture: Option<Capture>,
    had_focus: bool,
    is_fullscreen: bool,
    /// The size to take, once the window does not fill the display.
    next_size: Option<IVec2>,
    viewport: Viewport,
    pixels: Vec<u32>,
}

/// For a program that scales its own picture. It must come before any window.
pub fn refuse_stretching() {
    System::refuse_stretching();
}

/// `scale` is a multiple of the screen, or 0 for the largest that fits the display.
pub fn size_at_scale(screen: IVec2, scale: u8) -> IVec2 {
    let fitting = || System::room().map_or(1, |room| (room / screen).min_element().max(1));
    screen * if scale == 0 { fitting() } else { scale.into() }
}

impl Window {
    pub fn open(title: &str, size: IVec2) -> Result<Self, String> {
        System::prepare();
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let mut host = minifb::Window::new(&wording::one_line(title), size.x as usize, size.y as usize, options)
            .map_err(|error| format!("cannot open a window: is there a display? ({error:?})"))?;
        // minifb's own pacing drifts, and sleeps after reading input.
        host.set_target_fps(0);
        let (sender, receiver) = mpsc::channel();
        host.set_input_callback(Box::new(Listener::new(sender.clone())));
        let wants_mouse = std::env::var_os(POLL_MOUSE).is_none();
        Ok(Self {
            system: System::attach(&host, sender.clone(), wants_mouse).ok_or("cannot listen to the window")?,
            host,
            sender,
            receiver,
            buttons: Buttons::default(),
            capture: None,
            had_focus: false,
            is_fullscreen: false,
            next_size: None,
            viewport: Viewport::new(size, IVec2::ONE),
            pixels: vec![0],
        })
    }

    pub fn is_open(&self) -> bool {
        self.host.is_open()
    }

    /// Keeps the window, for another game.
    pub fn retitle(&mut self, title: &str) {
        self.host.set_title(&wording::one_line(title));
    }

    pub fn set_icon(&mut self, icon: &Icon) {
        self.system.set_icon(icon);
    }

    pub fn size(&self) -> IVec2 {
        self.system.size(&self.host).max(IVec2::ONE)
    }

    pub fn resize(&mut self, size: IVec2) {
        if self.is_fullscreen {
            self.next_size = Some(size);
        } else {
            self.system.resize(size);
        }
    }

    pub fn set_fullscreen(&mut self, is_fullscreen: bool) {
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) == is_fullscreen {
            return;
        }
        self.system.set_fullscreen(is_fullscreen);
        if let Some(size) = self.next_size.take() {
            self.resize(size);
        }
    }

    /// Call it every frame: the mouse is let go when the window loses the focus, and taken when that is back.
    pub fn capture_mouse(&mut self, is_wanted: bool) {
        let is_wanted = is_wanted && self.had_focus;
        if is_wanted == self.capture.is_some() || !self.system.confine_pointer(is_wanted) {
            return;
        }
        let size = self.size();
        self.capture = is_wanted.then(|| Capture::begin(&mut self.system, size));
        self.host.set_cursor_visibility(!is_wanted);
    }

    /// What has happened since the last call, in order.
    pub fn events(&mut self) -> Vec<Event> {
        self.host.update();
        self.system.pump();
        self.poll_wheel();
        let mut events: Vec<Event> = self.receiver.try_iter().collect();
        if !self.system.hears_mouse() {
            events.extend(self.system.pointer(&self.host).map(Event::Pointer));
            events.extend(mouse::poll_buttons(&self.host));
        }
        let has_focus = self.system.has_focus(&mut self.host);
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            events.push(Event::FocusLost);
        }
        events.retain(|&event| self.buttons.is_news(event));
        self.follow_pointer(&mut events);
        events
    }

    /// Leaves positions in `events` for a free mouse, and motion for a captured one.
    fn follow_pointer(&mut self, events: &mut Vec<Event>) {
        let pointer = self.system.pointer(&self.host);
        let size = self.size();
        let Some(capture) = &mut self.capture else {
            events.retain(|event| !matches!(event, Event::Motion(_)));
            // A click brings its own position, which may be the newer.
            if !events.iter().any(|event| matches!(event, Event::Pointer(_))) {
                events.extend(pointer.map(Event::Pointer));
            }
            return;
        };
        events.retain(|event| !matches!(event, Event::Pointer(_)));
        events.extend(pointer.and_then(|at| capture.motion(&mut self.system, at, size)).map(Event::Motion));
    }

    /// minifb forgets the wheel at each update.
    fn poll_wheel(&self) {
        if !self.system.hears_mouse()
            && let Some(turn) = mouse::poll_wheel(&self.host)
        {
            _ = self.sender.send(turn);
        }
    }

    /// minifb would stretch the picture to any size, so it is given one that is already the window's.
    pub fn show(&mut self, frame: Frame, viewport: Viewport) {
        if std::mem::replace(&mut self.viewport, viewport) != viewport {
            self.pixels = vec![0; viewport.window.element_product() as usize];
        }
        let mut pixels = std::mem::take(&mut self.pixels);
        viewport.paint(frame, &mut pixels);
        self.show_pixels(&pixels, viewport.window);
        self.pixels = pixels;
    }

    /// Each is `0RGB`.
    pub fn show_pixels(&mut self, pixels: &[u32], size: IVec2) {
        // A frame that cannot be shown, as while minimized, is no reason to stop.
        _ = self.host.update_with_buffer(pixels, size.x as usize, size.y as usize);
        self.poll_wheel();
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.capture_mouse(false);
    }
}
