//! The pause menu.

use glam::IVec2;

use super::pen::{DIM, DUSK, GOLD, LINE, NIGHT, PALE, Pen};
use super::settings::{KEYBOARD_PLAYERS, LARGEST_SCALE, LOUDEST};
use super::{Audience, HostKey, Press, Settings};
use crate::input::Button;
use crate::video::{Align, Rect, TextStyle};

const ROW: i32 = 24;

/// From the right of the panel. A click to one side of it lowers a value, and to the other raises it.
const VALUE_MIDDLE: i32 = 36;

const TOOL_KEYS: &str = "F2 golden frame    F3 overlay    F4 shapes    F5 pause    F6 step
F7 rewind    F8 fast forward    F9 slow motion    F10 restart
F11 GIF    F12 screenshot    Alt+Enter fullscreen
Tab ask, while paused    Shift+F10 rerun or swap on a save";

#[derive(Debug, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
    Fullscreen,
    SaveReplay,
    Quit,
    /// The settings have changed.
    Changed,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Resume,
    Restart,
    Volume,
    Scale,
    Fullscreen,
    Controls,
    SaveReplay,
    Quit,
    Player,
    Binding(Button),
    Defaults,
    Back,
}

pub struct Menu {
    audience: Audience,
    row: usize,
    /// Whose controls are shown, if anyone's.
    player: Option<usize>,
    /// The next press is bound to the chosen button.
    is_listening: bool,
}

impl Menu {
    pub fn new(audience: Audience) -> Self {
        Self { audience, row: 0, player: None, is_listening: false }
    }

    fn items(&self) -> Vec<Item> {
        use Item::*;
        match (self.player, self.audience) {
            (Some(_), _) => [Player].into_iter().chain(Button::all().map(Binding)).chain([Defaults, Back]).collect(),
            (None, Audience::Author) => vec![Resume, Restart, Volume, Scale, Fullscreen, Controls, Quit],
            (None, Audience::Owner) => vec![Resume, Restart, Volume, Scale, Fullscreen, Controls, SaveReplay, Quit],
            (None, Audience::Visitor) => vec![Resume, Restart, Volume, Fullscreen, Controls, SaveReplay],
        }
    }

    pub fn press(&mut self, press: Press, settings: &mut Settings) -> Option<Choice> {
        let items = self.items();
        if let (true, Item::Binding(button), Some(player)) = (self.is_listening, items[self.row], self.player) {
            match press {
                Press::Key(HostKey::ESCAPE) | Press::Click => {}
                Press::Key(HostKey::Game(key)) => settings.bind_key(player, button, key),
                Press::Pad(physical) => settings.bind_pad(button, physical),
                _ => return None,
            }
            self.is_listening = false;
            return Some(Choice::Changed);
        }
        match press.button()? {
            Button::Up => self.row = (self.row + items.len() - 1) % items.len(),
            Button::Down => self.row = (self.row + 1) % items.len(),
            Button::Left => return self.adjust(items[self.row], -1, settings),
            Button::Right => return self.adjust(items[self.row], 1, settings),
            Button::A => return self.choose(items[self.row], settings),
            Button::B if self.player.is_none() => return Some(Choice::Resume),
            Button::B => *self = Self::new(self.audience),
            _ => {}
        }
        None
    }

    fn choose(&mut self, item: Item, settings: &mut Settings) -> Option<Choice> {
        match item {
            Item::Resume => return Some(Choice::Resume),
            Item::Restart => return Some(Choice::Restart),
            Item::SaveReplay => return Some(Choice::SaveReplay),
            Item::Quit => return Some(Choice::Quit),
            Item::Fullscreen | Item::Player => return self.adjust(item, 1, settings),
            Item::Defaults => {
                settings.reset_controls();
                return Some(Choice::Changed);
            }
            Item::Controls => *self = Self { player: Some(0), ..Self::new(self.audience) },
            Item::Back => *self = Self::new(self.audience),
            Item::Binding(_) => self.is_listening = true,
            Item::Volume | Item::Scale => {}
        }
        None
    }

    fn adjust(&mut self, item: Item, step: i8, settings: &mut Settings) -> Option<Choice> {
        match item {
            Item::Volume => settings.volume = settings.volume.saturating_add_signed(step).min(LOUDEST),
            Item::Scale => settings.scale = settings.scale.saturating_add_signed(step).min(LARGEST_SCALE),
            Item::Fullscreen => return Some(Choice::Fullscreen),
            Item::Player => {
                self.player = self.player.map(|player| (player + 1) % KEYBOARD_PLAYERS);
                return None;
            }
            _ => return None,
        }
        Some(Choice::Changed)
    }

    /// Chooses the row under the mouse, and gives the press that the click stands for.
    pub fn click(&mut self, at: IVec2, page: Rect) -> Option<Press> {
        let items = self.items();
        self.row = (0..items.len()).find(|&row| !self.is_listening && self.row_area(row, page).contains(at))?;
        Some(Press::Like(match items[self.row] {
            Item::Volume | Item::Scale if at.x < self.panel(page).right - VALUE_MIDDLE => Button::Left,
            Item::Volume | Item::Scale => Button::Right,
            _ => Button::A,
        }))
    }

    fn panel(&self, page: Rect) -> Rect {
        let width = if self.player.is_some() { 440 } else { 260 };
        let height = self.items().len() as i32 * ROW + 72;
        Rect::new((page.width() - width) / 2, ((page.height() - height) / 2 - ROW).max(0), width, height)
    }

    fn row_area(&self, row: usize, page: Rect) -> Rect {
        let panel = self.panel(page);
        Rect::new(panel.left + 8, panel.top + 56 + row as i32 * ROW, panel.width() - 16, ROW)
    }

    /// Its name, and its value.
    fn words(&self, item: Item, settings: &Settings, is_fullscreen: bool) -> (&'static str, String) {
        let player = self.player.unwrap_or(0);
        match item {
            Item::Resume => ("Resume", String::new()),
            Item::Restart => ("Restart", String::new()),
            Item::Volume => ("Volume", format!("< {} >", settings.volume)),
            Item::Scale if settings.scale == 0 => ("Scale", "< fit >".into()),
            Item::Scale => ("Scale", format!("< {}x >", settings.scale)),
            Item::Fullscreen => ("Fullscreen", if is_fullscreen { "on" } else { "off" }.into()),
            Item::Controls => ("Controls", String::new()),
            Item::SaveReplay => ("Save a replay", String::new()),
            Item::Quit => ("Quit", String::new()),
            Item::Player => ("Player", format!("< {} >", player + 1)),
            Item::Binding(button) => {
                let keys: Vec<&str> = settings.keys[player][button as usize].iter().map(|key| key.name()).collect();
                let bound = format!("{}    gamepad {}", keys.join(", "), settings.pad[button as usize]);
                let is_asked = self.is_listening && self.items()[self.row] == item;
                (Button::NAMES[button as usize].0, if is_asked { "press a key or a button".into() } else { bound })
            }
            Item::Defaults => ("Back to the usual controls", String::new()),
            Item::Back => ("Done", String::new()),
        }
    }

    pub fn draw(&self, pen: &mut Pen, settings: &Settings, is_fullscreen: bool) {
        let items = self.items();
        let screen = pen.0.screen();
        let panel = self.panel(screen);
        pen.fill(screen, NIGHT, 0.7);
        pen.fill(panel.grown(2), DUSK, 1.0);
        pen.fill(panel, NIGHT, 1.0);
        let title = if self.player.is_some() { "Controls" } else { "Paused" };
        pen.styled(
            title,
            (screen.right / 2, panel.top + 12),
            GOLD,
            &TextStyle { size: 32, align: Align::Center, ..Pen::style() },
        );
        for (row, &item) in items.iter().enumerate() {
            let (name, value) = self.words(item, settings, is_fullscreen);
            let y = self.row_area(row, screen).top + 4;
            if row == self.row {
                pen.fill(self.row_area(row, screen), DUSK, 1.0);
            }
            pen.text(name, (panel.left + 20, y), if row == self.row { GOLD } else { PALE });
            pen.aligned(&value, (panel.right - 20, y), if row == self.row { PALE } else { DIM }, Align::Right);
        }
        let keys = match self.audience {
            Audience::Author => TOOL_KEYS,
            Audience::Owner => "F11 fullscreen    F12 screenshot    Shift+F12 GIF",
            Audience::Visitor => "",
        };
        let top = screen.bottom - (keys.lines().count() as i32 + 1) * LINE;
        if top >= panel.bottom {
            pen.aligned(keys, (screen.right / 2, top), PALE, Align::Center);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::PadButton;

    const PAGE: Rect = Rect { left: 0, top: 0, right: 640, bottom: 480 };

    #[test]
    fn keys_and_pads_change_settings_and_rebind() {
        let (mut menu, mut settings) = (Menu::new(Audience::Author), Settings::default());
        let keys = [
            HostKey::DOWN,
            HostKey::DOWN,
            HostKey::LEFT,
            HostKey::DOWN,
            HostKey::RIGHT,
            HostKey::DOWN,
            HostKey::DOWN,
            HostKey::ENTER,
            HostKey::DOWN,
            HostKey::ENTER,
            HostKey::named("x"),
        ];
        let presses =
            keys.map(Press::Key).into_iter().chain([PadButton::A, PadButton::Y, PadButton::B].map(Press::Pad));
        presses.for_each(|press| _ = menu.press(press, &mut settings));
        let names = |button: Button| settings.keys[0][button as usize].iter().map(|key| key.name()).collect::<Vec<_>>();
        assert_eq!(
            (settings.volume, settings.scale, names(Button::Up), names(Button::A)),
            (9, 1, vec!["x", "up"], vec!["i", "space"])
        );
        assert_eq!([Button::Up, Button::Y].map(|button| settings.pad[button as usize]), [PadButton::Y, PadButton::Up]);
        let quit = menu.click(menu.row_area(6, PAGE).origin(), PAGE).unwrap();
        assert_eq!(menu.press(quit, &mut settings), Some(Choice::Quit));
        assert_eq!(menu.press(Press::Key(HostKey::ESCAPE), &mut settings), Some(Choice::Resume));
    }
}
