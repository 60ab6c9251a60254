//! The host of a player in a browser. This half is compiled to WebAssembly, and `page/` is the half in JavaScript.
//!
//! ```text
//!   page/*.js ── events, and the time ──► exports.rs ─► Page ─► Player ─► Console
//!       ▲                                                 │
//!       └── pictures, sound, and text to keep ── host.rs ◄┘
//! ```
//!
//! `tools/web/build` makes `console.wasm.gz` of it, which `export` puts in a page.

mod exports;
mod host;
mod keys;
mod play;

use std::sync::LazyLock;
use std::time::Duration;

use self::host::Stored;
use self::play::Play;
use crate::audio::FRAMES_PER_TICK;
use crate::cart::{Cartridge, MemoryCard};
use crate::player::{Audience, Devices, Options, Pacer, Player, Request, Settings};
use crate::video::Color;

struct Page {
    player: Player<Play>,
    pacer: Pacer,
    /// Red, green, blue and alpha, as a canvas takes them.
    pixels: Vec<u32>,
}

impl Page {
    /// `card` and `settings` are what the browser has kept, and are empty at a first visit.
    fn open(cartridge: Cartridge, card: &str, settings: &str) -> Self {
        let card = read_card(card).inspect_err(|why| host::set_aside(Stored::Card, why));
        let settings = read_settings(settings).inspect_err(|why| host::set_aside(Stored::Settings, why));
        let play = Play::new(cartridge, card.unwrap_or_default());
        let options = Options { audience: Audience::Visitor, threads: 1, ..Options::default() };
        let player = Player::new(play, Devices::new(settings.unwrap_or_default()), options);
        Self { player, pacer: Pacer::default(), pixels: Vec::new() }
    }

    /// Runs the ticks that are due at a refresh of the monitor, and returns how many those were.
    fn step(&mut self, played: Duration) -> u64 {
        let due = self.pacer.due_at_refresh(played);
        if due > 0 {
            self.player.step(due, &|| played);
        }
        // The menu's silence is sent too, so that the page can tell it from a gap.
        self.player.sound.resize(due as usize, [[0; 2]; FRAMES_PER_TICK]);
        for tick in self.player.sound.drain(..) {
            host::play(&tick);
        }
        self.serve();
        due
    }

    fn serve(&mut self) {
        for request in std::mem::take(&mut self.player.requests) {
            match request {
                Request::Quit => host::quit(),
                Request::SaveReplay => host::save_replay(),
                // The page tells the player if the browser refuses them.
                Request::ApplySettings => _ = host::keep(Stored::Settings, &self.player.devices.settings.to_string()),
                Request::Say(message) => host::warn(&message),
                // Their keys are left to the browser.
                Request::Screenshot | Request::Gif => {}
            }
        }
    }

    fn show(&mut self) {
        let (frame, viewport) = self.player.picture();
        let colors: &[u32; 1 << 16] = &CANVAS_COLORS;
        self.pixels.clear();
        self.pixels.extend(frame.rgb565().iter().map(|&pixel| colors[usize::from(pixel)]));
        host::show(&self.pixels, frame.width(), viewport.picture);
    }
}

/// Each of the screen's colours as a canvas takes it. Looking one up is several times as quick as widening it.
static CANVAS_COLORS: LazyLock<Box<[u32; 1 << 16]>> = LazyLock::new(|| {
    let colors: Vec<u32> = (0..=u16::MAX).map(|pixel| (Color(pixel).to_hex() << 8 | 0xff).to_be()).collect();
    colors.try_into().expect("there is one for each")
});

fn read_card(text: &str) -> Result<MemoryCard, String> {
    if text.is_empty() { Ok(MemoryCard::default()) } else { MemoryCard::from_text(text) }
}

fn read_settings(text: &str) -> Result<Settings, String> {
    if text.is_empty() { Ok(Settings::default()) } else { Settings::parse(text) }
}
