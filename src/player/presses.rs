//! What the console's own keys do, in a game and in the menu.

use super::menu::Choice;
use super::transport::Transport;
use super::{Audience, Game, HostKey, PadButton, Player, Press, Request, overlay};
use crate::input::{Key, Switch};

impl<G: Game> Player<G> {
    pub(super) fn press(&mut self, press: Press) {
        // A page has no tools, and this leaves them out of it.
        let is_author = self.audience == Audience::Author && cfg!(not(target_family = "wasm"));
        let holds_shift = HostKey::SHIFTS.iter().any(|shift| self.devices.held_keys.contains(shift));
        match press {
            Press::AltEnter => self.toggle_fullscreen(),
            Press::Key(HostKey::F(11)) if !is_author => self.toggle_fullscreen(),
            _ if self.menu.is_some() => self.press_in_menu(press),
            Press::Key(HostKey::F(10)) if is_author && holds_shift => self.switch_way_of_reloading(),
            Press::Key(HostKey::TAB | HostKey::ESCAPE) if self.prompt.is_open => self.close_prompt(),
            Press::Key(HostKey::TAB) if is_author && self.stand_still() => self.prompt.is_open = true,
            Press::Key(HostKey::Game(_)) | Press::Repeat(HostKey::Game(_)) if is_author && self.prompt.is_open => {
                self.prompt.press(press).into_iter().for_each(|question| self.ask(question));
            }
            Press::Key(HostKey::F(11)) => self.requests.push(Request::Gif),
            Press::Key(HostKey::F(12)) if holds_shift => self.requests.push(Request::Gif),
            Press::Key(HostKey::F(12)) => self.requests.push(Request::Screenshot),
            Press::Key(HostKey::ESCAPE) => self.press_escape(),
            Press::Key(HostKey::F(1)) => self.open_menu(),
            Press::Pad(spare @ (PadButton::Back | PadButton::Guide)) if !self.devices.settings.pad.contains(&spare) => {
                self.open_menu();
            }
            _ if is_author => self.press_tool(press),
            Press::Key(HostKey::ENTER) | Press::Pad(PadButton::Start) if self.game.deck().fault().is_some() => {
                self.requests.push(Request::SaveReplay);
            }
            _ => {}
        }
    }

    fn press_escape(&mut self) {
        let deck = self.game.deck();
        let has_stopped = deck.fault().is_some();
        let is_the_games = deck.console.view().input_asked().holds(Switch::Key(Key::ESCAPE));
        if has_stopped && self.audience != Audience::Visitor {
            self.requests.push(Request::Quit);
        } else if has_stopped || !is_the_games || self.transport.is_watching {
            self.open_menu();
        }
    }

    fn press_tool(&mut self, press: Press) {
        let tick = self.game.deck().tick();
        match press {
            Press::Key(HostKey::F(2)) => {
                let news = self.game.mark_golden();
                self.tell(&news);
            }
            Press::Key(HostKey::F(3)) => self.overlay.shows_meters ^= true,
            Press::Key(HostKey::F(4)) => self.overlay.shows_shapes ^= true,
            Press::Key(HostKey::F(10)) => self.restart(),
            Press::Key(HostKey::ENTER) | Press::Pad(PadButton::Start) if self.transport.is_watching => {
                self.transport = Transport::new(false);
                self.devices.latch.clear();
                self.tell("you are playing. The replay's file is left as it is, and `dreamtick keep` keeps this one");
            }
            Press::Key(HostKey::F(5)) if self.prompt.is_open => {
                self.close_prompt();
                self.transport.is_paused = false;
            }
            Press::Key(key) => self.transport.press(key, false, tick),
            Press::Repeat(key) => self.transport.press(key, true, tick),
            Press::Click => self.click(),
            _ => {}
        }
    }

    /// Returns whether the game is standing still, and can be asked about. After a fault, that is at the tick before.
    fn stand_still(&mut self) -> bool {
        let deck = self.game.deck();
        if deck.fault().is_some() && deck.tick() > 1 {
            self.transport.target = Some(deck.tick() - 1);
            self.transport.is_paused = true;
        }
        self.transport.is_paused |= self.transport.is_watching;
        self.transport.is_paused
    }

    fn close_prompt(&mut self) {
        self.prompt.is_open = false;
        self.devices.latch.clear();
    }

    fn ask(&mut self, question: String) {
        let answer = self.prompt.ask(question, &mut self.game.deck().console);
        self.requests.push(Request::Say(answer));
    }

    /// On the timeline, or else on an entity.
    fn click(&mut self) {
        let (pixel, pointer, page) = (self.pointer_in_game(), self.pointer_in_overlay(), self.screen.page());
        let deck = self.game.deck();
        let is_on_the_game = self.transport.is_paused && overlay::tick_at(pointer, page, deck).is_none();
        match deck.console.view().entity_at(pixel).filter(|_| is_on_the_game) {
            Some(id) => self.ask(format!("world.get({id})")),
            None => self.seek_to_pointer(),
        }
    }

    pub(super) fn seek_to_pointer(&mut self) {
        if !self.transport.is_watching && !self.transport.is_paused {
            return;
        }
        let (pointer, page) = (self.pointer_in_overlay(), self.screen.page());
        if let Some(tick) = overlay::tick_at(pointer, page, self.game.deck()) {
            self.transport.target = Some(tick);
        }
    }

    fn press_in_menu(&mut self, mut press: Press) {
        let (pointer, page) = (self.pointer_in_overlay(), self.screen.page());
        let Some(menu) = &mut self.menu else { return };
        if press == Press::Click {
            press = menu.click(pointer, page).unwrap_or(press);
        }
        match menu.press(press, &mut self.devices.settings) {
            None => {}
            Some(Choice::Fullscreen) => self.toggle_fullscreen(),
            Some(Choice::SaveReplay) => self.requests.push(Request::SaveReplay),
            Some(Choice::Quit) => self.requests.push(Request::Quit),
            Some(Choice::Changed) => self.requests.push(Request::ApplySettings),
            Some(Choice::Resume) => self.close_menu(),
            Some(Choice::Restart) => {
                self.close_menu();
                self.restart();
            }
        }
    }

    fn close_menu(&mut self) {
        self.menu = None;
        self.devices.latch.clear();
    }
}
