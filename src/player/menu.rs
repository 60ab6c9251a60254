//! The pause menu.

use glam::IVec2;

use super::pen::{DIM, DUSK, GOLD, LINE, NIGHT, PALE, Pen};
use super::settings::{KEYBOARD_PLAYERS, LARGEST_SCALE, LOUDEST};
use super::{HostKey, Press, Settings};
use crate::input::Button;
use crate::video::{Align, Rect, TextStyle};

const ROW: i32 = 24;

/// From the right of the panel. A click to one side of it lowers a value, and to the other raises it.
const VALUE_MIDDLE: i32 = 36;

const TOOL_KEYS: &str = "F2 golden frame    F3 overlay    F4 shapes    F5 pause    F6 step
F7 rewind    F8 fast forward    F9 slow motion    F10 restart";
const CAPTURE_KEYS: &str = "F11 GIF    F12 screenshot";

#[derive(Debug, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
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
    Controls,
    Quit,
    Player,
    Binding(Button),
    Defaults,
    Back,
}

#[derive(Default)]
pub struct Menu {
    row: usize,
    /// Whose controls are shown, if anyone's.
    player: Option<usize>,
    /// The next press is bound to the chosen button.
    is_listening: bool,
}

impl Menu {
    fn items(&self) -> Vec<Item> {
        if self.player.is_none() {
            return vec![Item::Resume, Item::Restart, Item::Volume, Item::Scale, Item::Controls, Item::Quit];
        }
        let bindings = Button::NAMES.map(|(_, button)| Item::Binding(button));
        [Item::Player].into_iter().chain(bindings).chain([Item::Defaults, Item::Back]).collect()
    }

    pub fn press(&mut self, press: Press, settings: &mut Settings) -> Option<Choice> {
        let items = self.items();
        if let (true, Item::Binding(button), Some(player)) = (self.is_listening, items[self.row], self.player) {
            match press {
                Press::Key(HostKey::ESCAPE) => {}
                Press::Key(HostKey::Game(key)) => settings.bind_key(player, button, key),
                Press::Pad(physical) => settings.bind_pad(button, physical),
                _ => return None,
            }
            self.is_listening = false;
            return Some(Choice::Changed);
        }
        let button = press.button()?;
        let step =
            |value: u8, most: u8| if button == Button::Left { value.saturating_sub(1) } else { most.min(value + 1) };
        match (button, items[self.row]) {
            (Button::Up, _) => self.row = (self.row + items.len() - 1) % items.len(),
            (Button::Down, _) => self.row = (self.row + 1) % items.len(),
            (Button::B, _) if self.player.is_none() => return Some(Choice::Resume),
            (Button::B, _) | (Button::A, Item::Back) => *self = Self::default(),
            (Button::A, Item::Resume) => return Some(Choice::Resume),
            (Button::A, Item::Restart) => return Some(Choice::Restart),
            (Button::A, Item::Quit) => return Some(Choice::Quit),
            (Button::A, Item::Controls) => (self.player, self.row) = (Some(0), 0),
            (Button::A, Item::Binding(_)) => self.is_listening = true,
            (Button::A | Button::Left | Button::Right, Item::Player) => {
                self.player = self.player.map(|player| (player + 1) % KEYBOARD_PLAYERS)
            }
            (_, item) => {
                match (button, item) {
                    (Button::Left | Button::Right, Item::Volume) => settings.volume = step(settings.volume, LOUDEST),
                    (Button::Left | Button::Right, Item::Scale) => settings.scale = step(settings.scale, LARGEST_SCALE),
                    (Button::A, Item::Defaults) => {
                        *settings = Settings { volume: settings.volume, scale: settings.scale, ..Settings::default() }
                    }
                    _ => return None,
                }
                return Some(Choice::Changed);
            }
        }
        None
    }

    /// Chooses the row under the mouse, and gives the press that the click stands for.
    pub fn click(&mut self, at: IVec2, page: Rect) -> Option<Press> {
        let items = self.items();
        self.row = (0..items.len()).find(|&row| !self.is_listening && self.row_area(row, page).contains(at))?;
        Some(Press::Pad(match items[self.row] {
            Item::Volume | Item::Scale if at.x < self.panel(page).right - VALUE_MIDDLE => Button::Left,
            Item::Volume | Item::Scale => Button::Right,
            _ => Button::A,
        }))
    }

    fn panel(&self, page: Rect) -> Rect {
        let (width, height) = (if self.player.is_some() { 400 } else { 260 }, self.items().len() as i32 * ROW + 72);
        Rect::new((page.width() - width) / 2, ((page.height() - height) / 2 - ROW).max(0), width, height)
    }

    fn row_area(&self, row: usize, page: Rect) -> Rect {
        let panel = self.panel(page);
        Rect::new(panel.left + 8, panel.top + 56 + row as i32 * ROW, panel.width() - 16, ROW)
    }

    /// Its name, and its value.
    fn words(&self, item: Item, settings: &Settings) -> (&'static str, String) {
        let player = self.player.unwrap_or(0);
        match item {
            Item::Resume => ("Resume", String::new()),
            Item::Restart => ("Restart", String::new()),
            Item::Volume => ("Volume", format!("< {} >", settings.volume)),
            Item::Scale if settings.scale == 0 => ("Scale", "< fit >".into()),
            Item::Scale => ("Scale", format!("< {}x >", settings.scale)),
            Item::Controls => ("Controls", String::new()),
            Item::Quit => ("Quit", String::new()),
            Item::Player => ("Player", format!("< {} >", player + 1)),
            Item::Binding(button) => {
                let keys: Vec<&str> = settings.keys[player][button as usize].iter().map(|key| key.name()).collect();
                let bound = format!(
                    "{}    gamepad {}",
                    keys.join(", "),
                    Button::NAMES[settings.pad[button as usize] as usize].0
                );
                let is_asked = self.is_listening && self.items()[self.row] == item;
                (Button::NAMES[button as usize].0, if is_asked { "press a key or a button".into() } else { bound })
            }
            Item::Defaults => ("Back to the usual controls", String::new()),
            Item::Back => ("Done", String::new()),
        }
    }

    pub fn draw(&self, pen: &mut Pen, settings: &Settings, has_tools: bool) {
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
            let ((name, value), y) = (self.words(item, settings), self.row_area(row, screen).top + 4);
            if row == self.row {
                pen.fill(self.row_area(row, screen), DUSK, 1.0);
            }
            pen.text(name, (panel.left + 20, y), if row == self.row { GOLD } else { PALE });
            pen.aligned(&value, (panel.right - 20, y), if row == self.row { PALE } else { DIM }, Align::Right);
        }
        let keys = if has_tools { format!("{TOOL_KEYS}\n{CAPTURE_KEYS}") } else { CAPTURE_KEYS.into() };
        pen.aligned(&keys, (screen.right / 2, screen.bottom - 4 * LINE), PALE, Align::Center);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: Rect = Rect { left: 0, top: 0, right: 640, bottom: 480 };

    #[test]
    fn keys_and_pads_change_settings_and_rebind() {
        let (mut menu, mut settings) = (Menu::default(), Settings::default());
        let keys = [
            HostKey::DOWN,
            HostKey::DOWN,
            HostKey::LEFT,
            HostKey::DOWN,
            HostKey::RIGHT,
            HostKey::DOWN,
            HostKey::ENTER,
            HostKey::DOWN,
            HostKey::ENTER,
            HostKey::named("x"),
        ];
        let presses = keys.map(Press::Key).into_iter().chain([Button::A, Button::Y, Button::B].map(Press::Pad));
        presses.for_each(|press| _ = menu.press(press, &mut settings));
        let names = |button: Button| settings.keys[0][button as usize].iter().map(|key| key.name()).collect::<Vec<_>>();
        assert_eq!(
            (settings.volume, settings.scale, names(Button::Up), names(Button::A)),
            (9, 1, vec!["x", "up"], vec!["i", "space"])
        );
        assert_eq!([Button::Up, Button::Y].map(|button| settings.pad[button as usize]), [Button::Y, Button::Up]);
        let quit = menu.click(menu.row_area(5, PAGE).origin(), PAGE).unwrap();
        assert_eq!(menu.press(quit, &mut settings), Some(Choice::Quit));
        assert_eq!(menu.press(Press::Key(HostKey::ESCAPE), &mut settings), Some(Choice::Resume));
    }
}
