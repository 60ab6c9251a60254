//! The window's keys as the console's.

use minifb::Key as Host;

use crate::input::Key;
use crate::player::HostKey;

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

/// `None` for one that the console has no use for.
pub fn key_of(host: Host) -> Option<HostKey> {
    use Host::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    let function_keys = (1..).map(HostKey::F).zip([F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]);
    let mut keys = Key::all().map(HostKey::Game).zip(KEYS).chain(function_keys);
    keys.find(|&(_, other)| other == host).map(|(key, _)| key)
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
}
