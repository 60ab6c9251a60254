//! The keys and text that minifb hears. Polling would miss a tap between two updates, and its callback does not.

use std::ops::RangeInclusive;
use std::sync::mpsc::Sender;

use minifb::{InputCallback, Key};

use super::{Event, Native, System};

const HIGH_SURROGATES: RangeInclusive<u32> = 0xd800..=0xdbff;

/// What macOS types for the arrows, the function keys and their like.
const FUNCTION_KEYS: RangeInclusive<u32> = 0xf700..=0xf7ff;

pub struct Listener {
    sender: Sender<Event>,
    /// Windows and macOS type UTF-16, a unit at a time.
    high_surrogate: Option<u32>,
}

impl Listener {
    pub fn new(sender: Sender<Event>) -> Self {
        Self { sender, high_surrogate: None }
    }

    fn decode(&mut self, code: u32) -> Option<char> {
        let high = std::mem::replace(&mut self.high_surrogate, HIGH_SURROGATES.contains(&code).then_some(code));
        if FUNCTION_KEYS.contains(&code) {
            return None;
        }
        char::from_u32(code).or_else(|| char::decode_utf16([high? as u16, code as u16]).next()?.ok())
    }
}

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = self.decode(code) {
            _ = self.sender.send(Event::Typed(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let (place, label) = System::amend_key(key);
        _ = self.sender.send(Event::Key { place, label, down });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surrogates_are_joined_and_arrows_type_nothing() {
        let mut listener = Listener::new(std::sync::mpsc::channel().0);
        let codes = [0x61, 0xd83d, 0xde00, 0xf700, 0xde00, 0xd83d, 0x62, 0xde00, 0xd83d, 0xd83d, 0xde01, 0x1f602];
        let typed: String = codes.into_iter().filter_map(|code| listener.decode(code)).collect();
        assert_eq!(typed, "a😀b😁😂");
    }
}
