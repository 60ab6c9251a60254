//! The host of a player on a computer: a window, speakers, gamepads, a clock and the user's files.

mod captures;
mod cards;
mod keyboard;
mod pads;
mod play;
mod settings_file;
mod shelf;
mod sound;
mod terminal;
mod watcher;
pub mod window;

use std::time::{Duration, Instant};

use glam::IVec2;

pub use self::cards::CardFile;
use self::pads::Pads;
pub use self::play::PlayOptions;
pub use self::shelf::Shelf;
pub use self::terminal::leave_terminal;
use self::window::Window;
use crate::player::{Devices, Event, Pacer};

/// Between ticks, events are fetched this often, so that a captured pointer never reaches the window's edge.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct Desktop {
    window: Window,
    screen: IVec2,
    /// The one that the window was last sized by.
    scale: u8,
    pads: Pads,
    /// A player has them while it plays.
    devices: Devices,
    start: Instant,
    pacer: Pacer,
}

impl Desktop {
    /// `warn` is told if the user's settings cannot be used.
    pub fn open(title: &str, (width, height): (u32, u32), warn: impl Fn(&str)) -> Result<Self, String> {
        let settings = settings_file::load(&warn);
        let screen = IVec2::new(width as i32, height as i32);
        window::refuse_stretching();
        Ok(Self {
            window: Window::open(title, window::size_at_scale(screen, settings.scale))?,
            screen,
            scale: settings.scale,
            pads: Pads::open(warn),
            devices: Devices::new(settings),
            start: Instant::now(),
            pacer: Pacer::default(),
        })
    }

    pub fn retitle(&mut self, title: &str) {
        self.window.retitle(title);
    }

    fn restart_clock(&mut self) {
        self.start = Instant::now();
        self.pacer = Pacer::default();
    }

    /// Waits for the next tick. Gives what has happened and how many ticks are due, or `None` if the window is closed.
    fn wait(&mut self) -> Option<(Vec<Event>, u64)> {
        let mut events = Vec::new();
        while self.window.is_open() {
            self.poll(&mut events);
            match self.pacer.due(self.start.elapsed()) {
                0 => std::thread::sleep(self.pacer.wait(self.start.elapsed()).min(POLL_INTERVAL)),
                due => return Some((events, due)),
            }
        }
        None
    }

    fn poll(&mut self, events: &mut Vec<Event>) {
        let heard = self.window.events();
        self.pads.poll(|device, event| events.push(Event::Pad(device, event)));
        events.push(Event::Resized(self.window.size()));
        events.extend(heard.into_iter().filter_map(|event| {
            Some(match event {
                window::Event::Key { place, down, .. } => Event::Key(keyboard::key_of(place)?, down),
                window::Event::Pointer(at) => Event::Pointer(at.as_ivec2()),
                window::Event::Motion(by) => Event::Motion(by),
                window::Event::Typed(character) => Event::Typed(character),
                window::Event::Click(button, down) => Event::Click(button, down),
                window::Event::Wheel(notches) => Event::Wheel(notches),
                window::Event::FocusLost => Event::FocusLost,
            })
        }));
    }
}
