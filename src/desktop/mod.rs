//! A game in a window, with sound and pads.

mod cards;
#[cfg(target_os = "linux")]
mod clicks;
mod error_screen;
mod keyboard;
mod latch;
mod pacer;
mod pads;
mod sound;
mod viewport;
mod window;

use std::time::{Duration, Instant};

pub use self::cards::CardFile;
use self::latch::Latch;
use self::pacer::Pacer;
use self::pads::Pads;
use self::sound::Speakers;
use self::window::{Hotkey, Window};
use crate::console::{Console, Fault};
use crate::input::Input;
use crate::video::Rasterizer;

/// Between ticks, events are fetched this often, so that even a short click is seen.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// What runs in the window.
pub trait Game {
    fn console(&mut self) -> &mut Console;
    fn tick(&mut self, input: Input) -> Result<(), Fault>;
    fn mark_golden(&mut self);
    fn notify(&mut self, message: &str);
}

pub struct Desktop {
    window: Window,
    pads: Pads,
    latch: Latch,
}

impl Desktop {
    pub fn open(title: &str, screen: (u32, u32)) -> Result<Self, String> {
        Ok(Self { window: Window::open(title, screen)?, pads: Pads::open(), latch: Latch::default() })
    }

    /// Plays until the window is closed, or for `ticks`. A fault stays on the screen for the rest of that time.
    pub fn play(&mut self, game: &mut dyn Game, ticks: Option<u64>) {
        let speakers = Speakers::open().inspect_err(|why| game.notify(&format!("playing without sound: {why}"))).ok();
        let (start, mut pacer, mut ticks_left) = (Instant::now(), Pacer::default(), ticks.unwrap_or(u64::MAX));
        let mut error_screen: Option<Rasterizer> = None;
        while self.window.is_open() && ticks_left > 0 {
            self.pads.poll(&mut self.latch);
            for hotkey in self.window.poll(&mut self.latch) {
                match (hotkey, &error_screen) {
                    (Hotkey::MarkGolden, None) => game.mark_golden(),
                    (Hotkey::Dismiss, Some(_)) => return,
                    _ => {}
                }
            }
            let due = pacer.due(start.elapsed()).min(ticks_left);
            for _ in 0..due {
                let input = self.latch.next_input();
                if error_screen.is_none() {
                    error_screen = game.tick(input).err().map(|fault| error_screen::draw(&fault));
                    speakers.iter().for_each(|speakers| speakers.play(&game.console().samples()));
                }
            }
            ticks_left -= due;
            if due > 0 {
                self.window.show(error_screen.as_ref().map_or_else(|| game.console().frame(), Rasterizer::frame));
            }
            std::thread::sleep(pacer.wait(start.elapsed()).min(POLL_INTERVAL));
        }
    }
}
