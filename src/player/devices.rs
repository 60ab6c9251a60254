//! The keyboard, the mouse and the gamepads, through the user's bindings.

use glam::IVec2;

use super::latch::{Latch, Source};
use super::pads::Pads;
use super::{Event, HostKey, Press, Settings};
use crate::input::{Button, Key, MouseButton, Switch};

/// It outlives a game, so that a pad keeps its seat from the shelf into the next.
#[derive(Default)]
pub struct Devices {
    pub settings: Settings,
    pub(super) latch: Latch,
    pub(super) pads: Pads,
    pub(super) held_keys: Vec<HostKey>,
    pub(super) is_dragging: bool,
    /// In the window's pixels, as the next is.
    pub pointer: IVec2,
    pub window: IVec2,
}

impl Devices {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Keeps an event for the game's next tick, and gives what it is to the console's own menus.
    pub fn hear(&mut self, event: Event) -> Option<Press> {
        match event {
            Event::Key(key, down) => return self.hear_key(key, down),
            Event::Click(button, down) => return self.hear_click(button, down),
            Event::Pad(device, event) => return self.pads.hear(device, event, &self.settings, &mut self.latch),
            Event::Typed(character) => self.latch.type_character(character),
            Event::Pointer(at) => self.pointer = at,
            Event::Motion(by) => self.latch.move_mouse(by),
            Event::Resized(size) => self.window = size,
            Event::Wheel(notches) => self.latch.scroll(notches),
            Event::FocusLost => {
                self.held_keys.clear();
                self.is_dragging = false;
                self.latch.release(|source| !matches!(source, Source::Pad(_)));
            }
        }
        None
    }

    fn hear_key(&mut self, key: HostKey, down: bool) -> Option<Press> {
        if down && self.held_keys.contains(&key) {
            return Some(Press::Repeat(key));
        }
        self.held_keys.retain(|&other| other != key);
        if down {
            self.held_keys.push(key);
        }
        if down && key == HostKey::ENTER && HostKey::ALTS.iter().any(|alt| self.held_keys.contains(alt)) {
            return Some(Press::AltEnter);
        }
        if let HostKey::Game(key) = key {
            self.set_key(key, down);
        }
        down.then_some(Press::Key(key))
    }

    /// A key that is bound to a button is both the key and the button.
    fn set_key(&mut self, key: Key, down: bool) {
        self.latch.set(Source::Key(key), Switch::Key(key), down);
        for (pad, bindings) in (0..).zip(&self.settings.keys) {
            for (button, keys) in Button::all().zip(bindings) {
                if keys.contains(&key) {
                    self.latch.set(Source::Key(key), Switch::Pad(pad, button), down);
                }
            }
        }
    }

    fn hear_click(&mut self, button: MouseButton, down: bool) -> Option<Press> {
        self.latch.set(Source::Mouse, Switch::Mouse(button), down);
        if button != MouseButton::Left {
            return None;
        }
        let was_down = std::mem::replace(&mut self.is_dragging, down);
        (down && !was_down).then_some(Press::Click)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_of_the_pad_is_both_and_its_repeat_is_neither() {
        let mut devices = Devices::default();
        let presses = [(); 2].map(|()| devices.hear(Event::Key(HostKey::LEFT, true)));
        assert_eq!(presses, [Some(Press::Key(HostKey::LEFT)), Some(Press::Repeat(HostKey::LEFT))]);
        assert_eq!(devices.latch.next_input().to_string(), "left key:left");
        devices.hear(Event::FocusLost);
        assert_eq!(devices.latch.next_input().to_string(), "-");
    }
}
