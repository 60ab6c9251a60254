//! What the console's own keys do, in a game and in the menu.

use super::menu::{Choice, Menu};
use super::transport::Transport;
use super::{Game, HostKey, Player, Press, Request, overlay};
use crate::input::{Button, Key, Switch};

impl<G: Game> Player<G> {
    pub(super) fn press(&mut self, press: Press) {
        if self.menu.is_some() {
            return self.press_in_menu(press);
        }
        let deck = self.game.deck();
        let has_stopped = deck.fault().is_some();
        let reads_escape = deck.console.view().input_asked().holds(Switch::Key(Key::ESCAPE));
        match press {
            Press::Key(HostKey::ESCAPE) if has_stopped => self.requests.push(Request::Quit),
            Press::Key(HostKey::ESCAPE) if reads_escape && !self.transport.is_watching => {}
            Press::Key(HostKey::ESCAPE | HostKey::F(1)) => self.menu = Some(Menu::default()),
            Press::Key(HostKey::F(11)) => self.requests.push(Request::Gif),
            Press::Key(HostKey::F(12)) => self.requests.push(Request::Screenshot),
            _ if self.has_tools => self.press_tool(press),
            _ => {}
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
            Press::Key(HostKey::ENTER) | Press::Pad(Button::Start) if self.transport.is_watching => {
                self.transport = Transport::new(false);
                self.devices.latch.clear();
                self.tell("you are playing. The replay's file is left as it is, and `dreamtick keep` keeps this one");
            }
            Press::Key(key) => self.transport.press(key, false, tick),
            Press::Repeat(key) => self.transport.press(key, true, tick),
            Press::Click => self.seek_to_pointer(),
            Press::Pad(_) => {}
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
