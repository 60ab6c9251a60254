//! Plays one game for a person: the pause menu, bindings, recording, and travel in time.
//!
//! ```text
//!   Event ─► hear ─► Devices ─► one Input a tick ─┐
//!              └───► Menu, Transport ─────────────┴─► step ─► Game ─► picture(), sound, requests
//! ```
//!
//! There is no window, clock or file here. A host passes in its events and its time, and carries out each [`Request`].

mod devices;
mod edits;
mod error_screen;
mod event;
mod latch;
mod menu;
mod overlay;
mod pacer;
mod pad_button;
mod pads;
pub mod pen;
mod presses;
mod progress;
mod prompt;
mod screen;
mod settings;
mod transport;
mod viewport;

use std::time::Duration;

pub use self::devices::Devices;
use self::edits::Edits;
pub use self::event::{Event, HostKey, PadEvent, Press};
use self::menu::Menu;
use self::overlay::Overlay;
pub use self::pacer::Pacer;
pub use self::pad_button::PadButton;
pub use self::progress::Progress;
use self::prompt::Prompt;
use self::screen::Screen;
pub use self::settings::Settings;
use self::transport::{Motion, Transport};
pub use self::viewport::Viewport;
use crate::audio::FRAMES_PER_TICK;
use crate::console::TICKS_PER_SECOND;
use crate::input::{Button, Input, PLAYERS, Switch};
use crate::replay::Deck;

/// Of each frame. A longer seek goes on in the next, so that the window stays alive.
const SEEKING_TIME: Duration = Duration::from_millis(14);

/// A deck, with whatever the host keeps of its play.
pub trait Game {
    fn deck(&mut self) -> &mut Deck;
    /// Records and runs a tick, or with `None`, runs the next one of the recording.
    fn run_tick(&mut self, input: Option<Input>);
    /// Returns what to tell the user.
    fn mark_golden(&mut self) -> String;
    fn restart(&mut self);
    /// What the user should be told of the latest tick, such as a save that failed.
    fn take_news(&mut self) -> Vec<String> {
        Vec::new()
    }
    /// The deck has been given a new build: by a swap, or else for a rerun.
    fn note_swap(&mut self, _is_swapped: bool) {}
    /// Called on each frame, for a game that a debugger has a say in.
    fn attend(&mut self) -> Verdict {
        Verdict::Run
    }
}

/// What a debugger wants of the player.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no debugger"))]
pub enum Verdict {
    Run,
    Hold,
    Quit,
}

/// Something that only the host can do.
#[derive(Debug, PartialEq)]
pub enum Request {
    Quit,
    /// The settings have changed: follow them, and keep them.
    ApplySettings,
    /// Give the user the play so far as a file.
    SaveReplay,
    Screenshot,
    Gif,
    /// Write this where it will last, such as the terminal.
    Say(String),
}

/// Who is playing, which decides what the menu and the console's keys offer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Audience {
    /// Of an exported game.
    #[default]
    Owner,
    /// Has the tools too: time travel, the overlay and golden frames.
    Author,
    /// Of a page, which has no window to size or close.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only a page has one"))]
    Visitor,
}

#[derive(Default)]
pub struct Options {
    /// Starts by following the deck's recording.
    pub is_watching: bool,
    pub paused_at: Option<u64>,
    pub audience: Audience,
    /// How many may draw a frame.
    pub threads: usize,
}

pub struct Player<G> {
    pub game: G,
    pub devices: Devices,
    /// For the host to drain, as the next is.
    pub requests: Vec<Request>,
    pub sound: Vec<[[i16; 2]; FRAMES_PER_TICK]>,
    audience: Audience,
    threads: usize,
    transport: Transport,
    overlay: Overlay,
    menu: Option<Menu>,
    screen: Screen,
    prompt: Prompt,
    edits: Edits,
    /// By a debugger.
    is_held: bool,
    /// For how many ticks a pad's start has been held.
    start_held: u32,
}

impl<G: Game> Player<G> {
    pub fn new(mut game: G, mut devices: Devices, options: Options) -> Self {
        devices.latch.clear();
        let mut transport = Transport::new(options.is_watching);
        transport.target = options.paused_at;
        transport.is_paused = options.paused_at.is_some();
        let mut player = Self {
            screen: Screen::new(game.deck().screen()),
            game,
            devices,
            requests: Vec::new(),
            sound: Vec::new(),
            audience: options.audience,
            threads: options.threads,
            transport,
            overlay: Overlay::default(),
            menu: None,
            prompt: Prompt::default(),
            edits: Edits::default(),
            is_held: false,
            start_held: 0,
        };
        player.meet_console();
        player
    }

    pub fn hear(&mut self, event: Event) {
        if matches!(event, Event::Motion(_)) && !self.wants_mouse() {
            return;
        }
        if let (Event::Typed(character), true) = (event, self.prompt.is_open) {
            return self.prompt.type_in(character);
        }
        if let Some(press) = self.devices.hear(event) {
            self.press(press);
        }
    }

    /// Lets some sixtieths of a second pass, and makes the picture. `clock` gives the time since any fixed moment.
    pub fn step(&mut self, beats: u64, clock: &dyn Fn() -> Duration) {
        let start = clock();
        let verdict = self.game.attend();
        self.is_held = verdict != Verdict::Run;
        self.requests.extend((verdict == Verdict::Quit).then_some(Request::Quit));
        for _ in 0..beats {
            self.beat(&|| clock() >= start + SEEKING_TIME);
        }
        let ticked = clock();
        self.draw();
        self.overlay.note_frame(start, [ticked - start, clock() - ticked]);
    }

    /// Whether the host should hold and hide the pointer now, and send its motion.
    pub fn wants_mouse(&mut self) -> bool {
        self.is_running() && !self.transport.is_watching && self.game.deck().console.view().controls().captures_mouse
    }

    /// How hard one of the host's gamepads should shake now, from 0 to 1.
    pub fn rumble(&mut self, device: usize) -> f32 {
        match self.devices.pads.seat_of(device) {
            Some(seat) if self.is_running() => self.game.deck().console.view().controls().rumble(seat.into()) as f32,
            _ => 0.0,
        }
    }

    fn is_running(&mut self) -> bool {
        let deck = self.game.deck();
        let has_ended = deck.is_over() || self.transport.is_watching && deck.tick() >= deck.replay.end;
        !has_ended && self.menu.is_none() && self.edits.problem.is_none() && !self.transport.is_paused && !self.is_held
    }

    /// What the host should be now.
    pub fn is_fullscreen(&mut self) -> bool {
        let manifest = self.game.deck().cartridge.manifest();
        self.devices.settings.fullscreen.get(manifest.key()).copied().unwrap_or(manifest.fullscreen)
    }

    pub fn toggle_fullscreen(&mut self) {
        let is_fullscreen = !self.is_fullscreen();
        let manifest = self.game.deck().cartridge.manifest();
        let choices = &mut self.devices.settings.fullscreen;
        choices.remove(manifest.key());
        if is_fullscreen != manifest.fullscreen {
            choices.insert(manifest.key().into(), is_fullscreen);
        }
        self.requests.push(Request::ApplySettings);
    }

    pub fn open_menu(&mut self) {
        self.menu.get_or_insert_with(|| Menu::new(self.audience));
    }

    /// Shows a message for a few seconds.
    pub fn notify(&mut self, message: &str) {
        self.overlay.notify(message);
    }

    /// Shows a message, and has the host keep it.
    pub fn tell(&mut self, message: &str) {
        self.notify(message);
        self.requests.push(Request::Say(message.into()));
    }

    /// To be called whenever the deck has another console.
    fn meet_console(&mut self) {
        let deck = self.game.deck();
        deck.console.set_threads(self.threads);
        self.screen.game_size = deck.screen();
    }

    pub fn restart(&mut self) {
        if self.transport.is_watching {
            self.transport.target = Some(1);
            return;
        }
        self.game.restart();
        self.devices.latch.clear();
        self.transport = Transport::new(false);
        self.edits.settle();
        self.meet_console();
    }

    fn held_tools(&self) -> &[HostKey] {
        if self.audience == Audience::Author { &self.devices.held_keys } else { &[] }
    }

    fn beat(&mut self, is_late: &dyn Fn() -> bool) {
        if !self.wants_mouse() {
            self.devices.latch.point(self.pointer_in_game().as_i16vec2().into());
        }
        let mut input = self.devices.latch.next_input();
        self.open_menu_at_long_start(input);
        if self.menu.is_some() || self.edits.problem.is_some() || self.is_held {
            return;
        }
        if self.prompt.is_open {
            // What is typed there is not for the game.
            self.devices.latch.clear();
            input = self.game.deck().console.view().input().continued();
        }
        if self.devices.is_dragging {
            self.seek_to_pointer();
        }
        let held = self.held_tools().to_vec();
        match self.transport.beat(&held, self.game.deck().tick()) {
            Motion::Seek(target) => self.seek(target, is_late),
            Motion::Run(ticks) => {
                for count in 1..=ticks {
                    self.run_tick(input, count == ticks);
                    input = input.continued();
                }
            }
        }
    }

    /// A short press of start is the game's own, so a pad reaches the menu by holding it for a second.
    fn open_menu_at_long_start(&mut self, input: Input) {
        let holds_start = (0..PLAYERS as u8).any(|pad| input.holds(Switch::Pad(pad, Button::Start)));
        self.start_held = if holds_start { self.start_held + 1 } else { 0 };
        if self.start_held == TICKS_PER_SECOND {
            self.open_menu();
        }
    }

    fn seek(&mut self, target: u64, is_late: &dyn Fn() -> bool) {
        if !self.game.deck().seek(target, is_late) {
            return;
        }
        self.transport.target = None;
        if self.edits.lost_tick == Some(target) {
            self.finish_rerun(target);
        }
    }

    fn run_tick(&mut self, input: Input, is_heard: bool) {
        let deck = self.game.deck();
        let has_ended = self.transport.is_watching && deck.tick() >= deck.replay.end;
        if deck.fault().is_some() || has_ended || self.requests.contains(&Request::Quit) {
            return;
        }
        let before = deck.tick();
        self.edits.settle();
        self.game.run_tick(if self.transport.is_watching { None } else { Some(input) });
        if self.game.deck().tick() == before {
            return;
        }
        for news in self.game.take_news() {
            // The terminal needs it only once, however long it stays on the screen.
            if self.overlay.is_showing(&news) { self.notify(&news) } else { self.tell(&news) }
        }
        let console = &self.game.deck().console;
        if console.view().has_quit() && !self.transport.is_watching {
            self.requests.push(Request::Quit);
        }
        self.overlay.note_tick(console);
        if is_heard {
            let gain = self.devices.settings.gain();
            self.sound.push(console.samples().map(|frame| frame.map(|sample| (f32::from(sample) * gain) as i16)));
        }
    }
}

#[cfg(test)]
mod edit_tests;
#[cfg(test)]
mod tests;
