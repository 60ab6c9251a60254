//! The window, and what comes in through it.

use std::sync::mpsc::{self, Receiver, Sender};

use glam::{IVec2, Vec2};
use minifb::{InputCallback, Key, MouseMode, Scale, ScaleMode, WindowOptions};

use super::keyboard;
use super::latch::{Latch, Source};
use super::viewport::Viewport;
use crate::input::{MouseButton, Switch};
use crate::video::Frame;

/// What minifb reports for one notch of the wheel. On X11 a notch is a press and a release, and it counts both.
const NOTCH: f32 = if cfg!(windows) {
    12.0
} else if cfg!(target_os = "macos") {
    1.0
} else {
    2.0
};

/// A key that is for the console.
pub enum Hotkey {
    MarkGolden,
    Dismiss,
}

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
    pub fn open(title: &str, (width, height): (u32, u32)) -> Result<Self, String> {
        let options = WindowOptions {
            resize: true,
            scale: Scale::FitScreen,
            scale_mode: ScaleMode::UpperLeft,
            ..Default::default()
        };
        let title: String = title.chars().filter(|character| !character.is_control()).take(200).collect();
        let mut host = minifb::Window::new(&title, width as usize, height as usize, options).map_err(|error| {
            format!(
                "cannot open a window: is there a display? ({error:?})\nTo run without one, add --headless --ticks N"
            )
        })?;
        // minifb's own pacing drifts, and sleeps after reading input.
        host.set_target_fps(0);
        let events = mpsc::channel();
        host.set_input_callback(Box::new(Listener(events.0.clone())));
        #[cfg(target_os = "linux")]
        let hears_clicks = super::clicks::listen(&host, events.0.clone());
        #[cfg(not(target_os = "linux"))]
        let hears_clicks = false;
        let viewport = Viewport::new(IVec2::new(width as i32, height as i32), IVec2::ONE);
        Ok(Self { host, events, hears_clicks, was_active: false, viewport, pixels: vec![0] })
    }

    pub fn is_open(&self) -> bool {
        self.host.is_open()
    }

    pub fn poll(&mut self, latch: &mut Latch) -> Vec<Hotkey> {
        self.host.update();
        self.note_wheel();
        if let Some(point) = self.host.get_unscaled_mouse_pos(MouseMode::Pass) {
            latch.point(self.viewport.to_screen(Vec2::from(point)).as_i16vec2().into());
        }
        if !self.hears_clicks {
            self.poll_mouse_and_focus();
        }
        let mut hotkeys = Vec::new();
        for event in self.events.1.try_iter() {
            match event {
                Event::Key(Key::F2, false) => hotkeys.push(Hotkey::MarkGolden),
                Event::Key(key, down) => {
                    hotkeys.extend((key == Key::Escape && down).then_some(Hotkey::Dismiss));
                    keyboard::set(latch, key, down);
                }
                Event::Typed(character) => latch.type_character(character),
                Event::Click(button, down) => latch.set(Source::Mouse, Switch::Mouse(button), down),
                Event::Wheel(notches) => latch.scroll(notches),
                Event::FocusLost => latch.release(|source| !matches!(source, Source::Pad(_))),
            }
        }
        hotkeys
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
    pub fn show(&mut self, frame: Frame) {
        let (width, height) = self.host.get_size();
        let screen = IVec2::new(frame.width() as i32, frame.height() as i32);
        let viewport = Viewport::new(screen, IVec2::new(width as i32, height as i32));
        if std::mem::replace(&mut self.viewport, viewport) != viewport {
            self.pixels = vec![0; viewport.window.element_product() as usize];
        }
        viewport.paint(frame, &mut self.pixels);
        // A frame that cannot be shown, as while minimized, is no reason to stop the game.
        _ = self.host.update_with_buffer(&self.pixels, viewport.window.x as usize, viewport.window.y as usize);
        self.note_wheel();
    }
}
