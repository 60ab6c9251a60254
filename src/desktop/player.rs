//! The loop that plays one game in the window.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use minifb::Key;

use super::captures::Captures;
use super::menu::{Choice, Menu};
use super::overlay::{self, Overlay};
use super::pen::Pen;
use super::settings::LOUDEST;
use super::sound::Speakers;
use super::transport::{Motion, Transport};
use super::watcher::Watcher;
use super::{Desktop, Press, error_screen, keyboard};
use crate::cart::Cartridge;
use crate::console::TICKS_PER_SECOND;
use crate::error::LoadError;
use crate::input::{Button, Input, PLAYERS, Switch};
use crate::replay::Deck;
use crate::video::Rasterizer;

/// Of each frame. A longer seek goes on in the next, so that the window stays alive.
const SEEKING_TIME: Duration = Duration::from_millis(14);

const LIVE_KEYS: &str = "F5 pause    F6 step    F7 rewind    F8 fast    F9 slow    F10 restart";
const WATCHING_KEYS: &str = "Space pause    Arrows or mouse seek    F8 fast    F9 slow    Enter take over";

/// What runs in the window.
pub trait Game {
    fn deck(&mut self) -> &mut Deck;
    /// Records and runs a tick, or with `None`, runs the next one of the recording.
    fn tick(&mut self, input: Option<Input>);
    /// Returns what to tell the player.
    fn mark_golden(&mut self) -> String;
    fn restart(&mut self);
    fn notify(&mut self, message: &str);
}

#[derive(Default)]
pub struct PlayOptions {
    /// Stops after this many beats of the clock.
    pub beats: Option<u64>,
    /// Starts by following the deck's recording.
    pub is_watching: bool,
    pub paused_at: Option<u64>,
    /// Whether the author's keys work: time travel, the overlay and golden frames.
    pub has_tools: bool,
    /// Built again when it changes.
    pub source: Option<PathBuf>,
    /// Shown at the start.
    pub notice: Option<String>,
}

struct Player<'a> {
    desktop: &'a mut Desktop,
    game: &'a mut dyn Game,
    has_tools: bool,
    speakers: Option<Speakers>,
    transport: Transport,
    overlay: Overlay,
    menu: Option<Menu>,
    captures: Captures,
    /// Why the latest edit cannot be built.
    broken_edit: Option<String>,
    /// The tick that an edit has been unable to get back to.
    lost_tick: Option<u64>,
    /// For how many ticks a pad's start has been held.
    start_held: u32,
    /// For the shapes, and for the rest of the overlay.
    layers: [Rasterizer; 2],
}

impl Desktop {
    /// Plays until the player quits.
    pub fn play(&mut self, game: &mut dyn Game, play: PlayOptions) {
        let mut player = Player {
            speakers: Speakers::open().inspect_err(|why| game.notify(&format!("playing without sound: {why}"))).ok(),
            desktop: self,
            game,
            has_tools: play.has_tools,
            transport: Transport::new(play.is_watching),
            overlay: Overlay::default(),
            menu: None,
            captures: Captures::default(),
            broken_edit: None,
            lost_tick: None,
            start_held: 0,
            layers: [Rasterizer::new(), Rasterizer::new()],
        };
        let (watcher, mut beats_left) = (play.source.map(Watcher::new), play.beats.unwrap_or(u64::MAX));
        (player.transport.target, player.transport.is_paused) = (play.paused_at, play.paused_at.is_some());
        play.notice.iter().for_each(|notice| player.overlay.notify(notice));
        player.use_threads();
        player.desktop.latch.clear();
        player.desktop.restart_clock();
        while beats_left > 0
            && let Some((presses, due)) = player.desktop.wait()
        {
            if !presses.into_iter().all(|press| player.press(press)) {
                break;
            }
            watcher.as_ref().and_then(Watcher::latest).into_iter().for_each(|build| player.reload(build));
            player.captures.finished(false).into_iter().for_each(|news| player.tell(&news));
            let (due, start) = (due.min(beats_left), Instant::now());
            (0..due).for_each(|_| player.beat(start + SEEKING_TIME));
            beats_left -= due;
            player.show(start.elapsed());
        }
        player.captures.finished(true).into_iter().for_each(|news| player.tell(&news));
    }
}

impl Player<'_> {
    fn tell(&mut self, message: &str) {
        self.overlay.notify(message);
        self.game.notify(message);
    }

    fn use_threads(&mut self) {
        self.game.deck().console.set_threads(std::thread::available_parallelism().map_or(1, usize::from));
    }

    fn restart(&mut self) {
        if self.transport.is_watching {
            self.transport.target = Some(1);
        } else {
            self.game.restart();
            (self.transport, self.lost_tick) = (Transport::new(false), None);
            self.use_threads();
        }
    }

    /// Plays the same input to the same tick in the new build.
    fn reload(&mut self, build: Result<Cartridge, LoadError>) {
        self.broken_edit = build.as_ref().err().map(ToString::to_string);
        let cartridge = match build {
            Ok(cartridge) => cartridge,
            Err(error) => return self.game.notify(&format!("error: {error}")),
        };
        let deck = self.game.deck();
        let tick = self.lost_tick.or(self.transport.target).unwrap_or(deck.tick()).min(deck.replay.end);
        self.desktop.retitle(&self.desktop.title.clone(), cartridge.manifest().screen);
        deck.load(cartridge, deck.replay.clone());
        (self.transport.target, self.lost_tick) = (Some(tick), Some(tick));
        self.use_threads();
    }

    /// Returns `false` to quit.
    fn press(&mut self, press: Press) -> bool {
        if self.menu.is_some() {
            return self.press_in_menu(press);
        }
        let deck = self.game.deck();
        let escape = Switch::Key(keyboard::key_of(Key::Escape).expect("games can see it"));
        let game_has_escape = !self.transport.is_watching && deck.console.view().input_asked().holds(escape);
        match (press, self.has_tools) {
            (Press::Key(Key::Escape), _) if deck.fault().is_some() => return false,
            (Press::Key(Key::Escape), _) if game_has_escape => {}
            (Press::Key(Key::Escape | Key::F1), _) => self.menu = Some(Menu::default()),
            (Press::Key(Key::F11), _) => self.overlay.notify(&self.captures.begin_gif(deck)),
            (Press::Key(Key::F12), _) => {
                let news = Captures::screenshot(deck);
                self.tell(&news);
            }
            (_, false) => {}
            (Press::Key(Key::F2), _) => {
                let news = self.game.mark_golden();
                self.tell(&news);
            }
            (Press::Key(Key::F3), _) => self.overlay.shows_meters ^= true,
            (Press::Key(Key::F4), _) => self.overlay.shows_shapes ^= true,
            (Press::Key(Key::F10), _) => self.restart(),
            (Press::Key(Key::Enter) | Press::Pad(Button::Start), _) if self.transport.is_watching => {
                self.transport = Transport::new(false);
                self.desktop.latch.clear();
                self.tell("you are playing. The replay's file is left as it is, and `dreamtick keep` keeps this one");
            }
            (Press::Key(key) | Press::Repeat(key), _) => {
                self.transport.press(key, press == Press::Repeat(key), deck.tick())
            }
            (Press::Click, _) => self.seek_to_mouse(),
            (Press::Pad(_), _) => {}
        }
        true
    }

    fn seek_to_mouse(&mut self) {
        if self.transport.is_watching || self.transport.is_paused {
            self.transport.target = overlay::tick_at(self.desktop.mouse(), self.game.deck()).or(self.transport.target);
        }
    }

    fn press_in_menu(&mut self, press: Press) -> bool {
        let (scale, mouse) = (self.desktop.settings.scale, self.desktop.mouse());
        let press =
            self.menu.as_mut().filter(|_| press == Press::Click).and_then(|menu| menu.click(mouse)).unwrap_or(press);
        match self.menu.as_mut().and_then(|menu| menu.press(press, &mut self.desktop.settings)) {
            None => {}
            Some(Choice::Quit) => return false,
            Some(Choice::Changed) => {
                let rescaled = if scale == self.desktop.settings.scale { Ok(()) } else { self.desktop.rescale() };
                rescaled.and(self.desktop.settings.save()).unwrap_or_else(|problem| self.tell(&problem));
            }
            Some(choice) => {
                self.menu = None;
                self.desktop.latch.clear();
                if choice == Choice::Restart {
                    self.restart();
                }
            }
        }
        true
    }

    fn held_tools(&self) -> &[Key] {
        if self.has_tools { &self.desktop.held_keys } else { &[] }
    }

    fn beat(&mut self, deadline: Instant) {
        let mut input = self.desktop.latch.next_input();
        let holds_start = (0..PLAYERS as u8).any(|pad| input.holds(Switch::Pad(pad, Button::Start)));
        self.start_held = if holds_start { self.start_held + 1 } else { 0 };
        if self.start_held == TICKS_PER_SECOND {
            self.menu.get_or_insert_default();
        }
        if self.menu.is_some() || self.broken_edit.is_some() {
            return;
        }
        if self.desktop.is_dragging {
            self.seek_to_mouse();
        }
        let held = self.held_tools().to_vec();
        match self.transport.beat(&held, self.game.deck().tick()) {
            Motion::Seek(target) => self.seek(target, deadline),
            Motion::Run(ticks) => {
                for count in 1..=ticks {
                    self.run_tick(input, count == ticks);
                    input = input.continued();
                }
            }
        }
    }

    fn seek(&mut self, target: u64, deadline: Instant) {
        if !self.game.deck().seek(target, || Instant::now() >= deadline) {
            return;
        }
        self.transport.target = None;
        match (self.lost_tick == Some(target), self.game.deck().fault().cloned()) {
            (true, Some(fault)) => self.game.notify(&format!("error: {fault}")),
            (true, None) => {
                self.lost_tick = None;
                self.tell(&format!("rebuilt, and replayed to tick {target}"));
            }
            _ => {}
        }
    }

    fn run_tick(&mut self, input: Input, is_heard: bool) {
        let deck = self.game.deck();
        if deck.fault().is_some() || (self.transport.is_watching && deck.tick() >= deck.replay.end) {
            return;
        }
        self.lost_tick = None;
        self.game.tick(Some(input).filter(|_| !self.transport.is_watching));
        let console = &self.game.deck().console;
        self.overlay.note_tick(console);
        if let Some(speakers) = self.speakers.as_ref().filter(|_| is_heard) {
            speakers.play(&console.samples(), f32::from(self.desktop.settings.volume) / f32::from(LOUDEST));
        }
    }

    fn draw_overlay(&mut self) -> Pen {
        let (mut pen, state) = (Pen::new(), self.transport.state(self.held_tools()));
        let deck = self.game.deck();
        if let Some(problem) = &self.broken_edit {
            error_screen::draw(
                &mut pen,
                "That cannot be built",
                [problem, ""],
                "Nothing is lost. Mend it and save, and the play goes on.",
            );
        } else if let Some(fault) = deck.fault() {
            let tools = "Mend it and save, and your play is run again. F7 rewinds, and F10 restarts.\n";
            let advice =
                format!("{}Escape closes. This is in the terminal too.", if self.has_tools { tools } else { "" });
            error_screen::draw(&mut pen, "The game has stopped", [&fault.headline(), &fault.traceback()], &advice);
        }
        if self.menu.is_none() && (self.transport.is_watching || state.is_some()) {
            let usual = if deck.tick() < deck.replay.end { "Playing" } else { "Ended" };
            let keys = if self.transport.is_watching { WATCHING_KEYS } else { LIVE_KEYS };
            overlay::draw_timeline(&mut pen, deck, state.unwrap_or(usual), keys);
        }
        self.menu.iter().for_each(|menu| menu.draw(&mut pen, &self.desktop.settings, self.has_tools));
        if self.broken_edit.is_none() && deck.fault().is_none() {
            self.overlay.draw(&mut pen, &deck.console);
        }
        pen
    }

    fn show(&mut self, ticking_time: Duration) {
        let (Pen(overlay), deck) = (self.draw_overlay(), self.game.deck());
        let shapes = self.overlay.shows_shapes.then(|| deck.console.view().collision_shapes());
        let start = Instant::now();
        let mut frame = deck.console.frame();
        self.overlay.note_frame([ticking_time, start.elapsed()]);
        for (layer, list) in self.layers.iter_mut().zip([shapes, Some(overlay)]) {
            if let Some(list) = list.filter(|list| list.command_count() > 0) {
                frame = layer.draw_over(frame, &list);
            }
        }
        self.desktop.window.show(frame);
    }
}
