//! The window, and what comes in through it.

use std::sync::mpsc::{self, Receiver, Sender};

use glam::{IVec2, Vec2};
use minifb::{InputCallback, Key, MouseMode, Scale, ScaleMode, WindowOptions};

use crate::input::MouseButton;
use crate::player::Viewport;
use crate::video::Frame;

/// What minifb reports for one notch of the wheel. On X11 a notch is a press and a release, and it counts both.
const NOTCH: f32 = if cfg!(windows) {
    12.0
} else if cfg!(target_os = "macos") {
    1.0
} else {
    2.0
};

pub enum Event {
    Key(Key, bool),
    Typed(char),
    Click(MouseButton, bool),
    Wheel(f32),
    FocusLost,
}

/// Polling misses a tap between two updates, and the callback does not.
struct Listener(Sender<Event>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        char::from_u32(code).into_iter().for_each(|character| _ = self.0.send(Event::Typed(character)));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        _ = self.0.send(Event::Key(key, down));
    }
}

pub struct Window {
    host: minifb::Window,
    events: (Sender<Event>, Receiver<Event>),
    /// Whether clicks and the loss of focus come as events, or have to be polled for.
    hears_clicks: bool,
    was_active: bool,
    viewport: Viewport,
    pixels: Vec<u32>,
}

impl Window {
    /// `scale` is a multiple of the screen, or 0 for the largest that fits the display.
    pub fn open(title: &str, screen: IVec2, scale: u8) -> Result<Self, String> {
        let options = WindowOptions {
            resize: true,
            scale: if scale == 0 { Scale::FitScreen } else { Scale::X1 },
            scale_mode: ScaleMode::UpperLeft,
            ..Default::default()
        };
        let size = (screen * i32::from(scale.max(1))).as_usizevec2();
        let mut host = minifb::Window::new(&one_line(title), size.x, size.y, options)
            .map_err(|error| format!("cannot open a window: is there a display? ({error:?})"))?;
        // minifb's own pacing drifts, and sleeps after reading input.
        host.set_target_fps(0);
        let events = mpsc::channel();
        host.set_input_callback(Box::new(Listener(events.0.clone())));
        #[cfg(target_os = "linux")]
        let hears_clicks = super::clicks::listen(&host, events.0.clone());
        #[cfg(not(target_os = "linux"))]
        let hears_clicks = false;
        let viewport = Viewport::new(screen, IVec2::ONE);
        Ok(Self { host, events, hears_clicks, was_active: false, viewport, pixels: vec![0] })
    }

    pub fn is_open(&self) -> bool {
        self.host.is_open()
    }

    /// Keeps the window, for another game.
    pub fn retitle(&mut self, title: &str) {
        self.host.set_title(&one_line(title));
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> Vec<Event> {
        self.host.update();
        self.note_wheel();
        if !self.hears_clicks {
            self.poll_mouse_and_focus();
        }
        self.events.1.try_iter().collect()
    }

    /// In the window's own pixels.
    pub fn pointer(&self) -> Option<Vec2> {
        self.host.get_unscaled_mouse_pos(MouseMode::Pass).map(Vec2::from)
    }

    pub fn size(&self) -> IVec2 {
        let (width, height) = self.host.get_size();
        IVec2::new(width as i32, height as i32).max(IVec2::ONE)
    }

    /// minifb forgets the wheel at each update.
    fn note_wheel(&self) {
        if let Some((_, along)) = self.host.get_scroll_wheel() {
            _ = self.events.0.send(Event::Wheel(along / NOTCH));
        }
    }

    fn poll_mouse_and_focus(&mut self) {
        let (is_active, sender) = (self.host.is_active(), &self.events.0);
        let buttons = [minifb::MouseButton::Left, minifb::MouseButton::Right, minifb::MouseButton::Middle];
        for (host, (_, button)) in buttons.into_iter().zip(MouseButton::NAMES) {
            _ = sender.send(Event::Click(button, is_active && self.host.get_mouse_down(host)));
        }
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            _ = sender.send(Event::FocusLost);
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
        self.note_wheel();
    }
}

fn one_line(title: &str) -> String {
    title.chars().filter(|character| !character.is_control()).take(200).collect()
}
