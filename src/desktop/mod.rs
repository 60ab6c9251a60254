//! Games in a window, with sound and pads.

mod captures;
mod cards;
#[cfg(target_os = "linux")]
mod clicks;
mod error_screen;
pub mod keyboard;
mod latch;
mod menu;
mod overlay;
mod pacer;
mod pads;
mod pen;
mod player;
mod settings;
mod shelf;
mod sound;
mod transport;
mod viewport;
mod watcher;
pub mod window;

use std::time::{Duration, Instant};

use glam::IVec2;
use minifb::Key;

pub use self::cards::CardFile;
use self::latch::{Latch, Source};
use self::pacer::Pacer;
use self::pads::Pads;
pub use self::player::{Game, PlayOptions};
use self::settings::Settings;
pub use self::shelf::Shelf;
use self::window::{Event, Window};
use crate::input::{Button, MouseButton, Switch};
use crate::video::SCREEN;

/// Between ticks, events are fetched this often, so that even a short click is seen.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A press as the console's own menus see it, before any binding.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Press {
    Key(Key),
    /// The keyboard repeats a key that is held.
    Repeat(Key),
    Pad(Button),
    Click,
}

impl Press {
    /// What it means in a menu.
    fn button(self) -> Option<Button> {
        match self {
            Self::Key(Key::Up) | Self::Repeat(Key::Up) => Some(Button::Up),
            Self::Key(Key::Down) | Self::Repeat(Key::Down) => Some(Button::Down),
            Self::Key(Key::Left) | Self::Repeat(Key::Left) => Some(Button::Left),
            Self::Key(Key::Right) | Self::Repeat(Key::Right) => Some(Button::Right),
            Self::Key(Key::Enter | Key::NumPadEnter | Key::Space | Key::X) | Self::Pad(Button::Start) => {
                Some(Button::A)
            }
            Self::Key(Key::Escape | Key::F1 | Key::C) => Some(Button::B),
            Self::Pad(button) => Some(button),
            _ => None,
        }
    }
}

pub struct Desktop {
    window: Window,
    title: String,
    pads: Pads,
    latch: Latch,
    settings: Settings,
    held_keys: Vec<Key>,
    is_dragging: bool,
    clock: (Instant, Pacer),
}

impl Desktop {
    /// `warn` is told if the player's settings cannot be used.
    pub fn open(title: &str, (width, height): (u32, u32), warn: impl Fn(&str)) -> Result<Self, String> {
        let settings = Settings::load(warn);
        Ok(Self {
            window: Window::open(title, IVec2::new(width as i32, height as i32), settings.scale)?,
            title: title.into(),
            pads: Pads::open(),
            latch: Latch::default(),
            settings,
            held_keys: Vec::new(),
            is_dragging: false,
            clock: (Instant::now(), Pacer::default()),
        })
    }

    pub fn retitle(&mut self, title: &str, (width, height): (u32, u32)) {
        self.title = title.into();
        self.window.retitle(title, IVec2::new(width as i32, height as i32));
    }

    /// A window cannot be given a new size, so this opens another.
    fn rescale(&mut self) -> Result<(), String> {
        self.window = Window::open(&self.title, self.window.screen(), self.settings.scale)?;
        self.held_keys.clear();
        Ok(())
    }

    fn restart_clock(&mut self) {
        self.clock = (Instant::now(), Pacer::default());
    }

    /// Waits for the next tick. Gives what was pressed and how many ticks are due, or `None` if the window is closed.
    fn wait(&mut self) -> Option<(Vec<Press>, u64)> {
        let mut presses = Vec::new();
        while self.window.is_open() {
            self.poll(&mut presses);
            let (start, pacer) = &mut self.clock;
            match pacer.due(start.elapsed()) {
                0 => std::thread::sleep(pacer.wait(start.elapsed()).min(POLL_INTERVAL)),
                due => return Some((presses, due)),
            }
        }
        None
    }

    fn poll(&mut self, presses: &mut Vec<Press>) {
        let (latch, events) = (&mut self.latch, self.window.events());
        self.pads.poll(latch, &self.settings, presses);
        self.window.mouse().into_iter().for_each(|at| latch.point(at.as_i16vec2().into()));
        for event in events {
            match event {
                Event::Key(key, true) if self.held_keys.contains(&key) => presses.push(Press::Repeat(key)),
                Event::Key(key, down) => {
                    self.held_keys.retain(|&other| other != key);
                    self.held_keys.extend(down.then_some(key));
                    presses.extend(down.then_some(Press::Key(key)));
                    keyboard::set(latch, &self.settings, key, down);
                }
                Event::Typed(character) => latch.type_character(character),
                Event::Click(button, down) => {
                    if button == MouseButton::Left && !std::mem::replace(&mut self.is_dragging, down) && down {
                        presses.push(Press::Click);
                    }
                    latch.set(Source::Mouse, Switch::Mouse(button), down);
                }
                Event::Wheel(notches) => latch.scroll(notches),
                Event::FocusLost => {
                    self.held_keys.clear();
                    self.is_dragging = false;
                    latch.release(|source| !matches!(source, Source::Pad(_)));
                }
            }
        }
    }

    /// On the large screen, where the console draws its own things.
    fn mouse(&self) -> IVec2 {
        self.window.mouse().unwrap_or_default() * SCREEN.0 as i32 / self.window.screen().x
    }
}
