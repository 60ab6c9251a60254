//! The host's keys as the console's keys, and as pads.

use minifb::Key as Host;

use super::Settings;
use super::latch::{Latch, Source};
use crate::input::{Button, Key, Switch};

/// In the order of [`Key::all`].
#[rustfmt::skip]
const KEYS: [Host; 84] = {
    use Host::*;
    [
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
        Up, Down, Left, Right, Space, Enter, Escape, Tab, Backspace, Delete, Insert,
        Home, End, PageUp, PageDown, LeftShift, RightShift, LeftCtrl, RightCtrl,
        LeftAlt, RightAlt, Apostrophe, Backquote, Backslash, Comma, Equal, LeftBracket,
        RightBracket, Minus, Period, Semicolon, Slash,
        NumPad0, NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6, NumPad7, NumPad8, NumPad9,
        NumPadDot, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus, NumPadEnter,
    ]
};

/// `None` for one that games cannot see.
pub fn key_of(host: Host) -> Option<Key> {
    Key::all().zip(KEYS).find(|&(_, other)| other == host).map(|(key, _)| key)
}

pub fn set(latch: &mut Latch, settings: &Settings, host: Host, down: bool) {
    let Some(key) = key_of(host) else { return };
    latch.set(Source::Key(key), Switch::Key(key), down);
    for (pad, buttons) in (0..).zip(&settings.keys) {
        for ((_, button), _) in Button::NAMES.into_iter().zip(buttons).filter(|(_, keys)| keys.contains(&key)) {
            latch.set(Source::Key(key), Switch::Pad(pad, button), down);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_the_name_of_the_hosts_key() {
        assert_eq!(Key::all().count(), KEYS.len());
        for (key, host) in Key::all().zip(KEYS) {
            let host =
                format!("{host:?}").to_lowercase().replace("key", "").replace("num", "").replace("dot", "period");
            assert_eq!(key.name().replace('_', "").replace("equals", "equal"), host);
        }
    }

    #[test]
    fn a_key_of_the_pad_is_both() {
        let mut latch = Latch::default();
        set(&mut latch, &Settings::default(), Host::Left, true);
        assert_eq!(latch.next_input().to_string(), "left key:left");
    }
}
