//! The places of the keys that type, by the PC's scan codes. Linux and Windows both number them so.

use minifb::Key::{self, *};

/// Each row of the keyboard, with the code of its first key.
#[rustfmt::skip]
const ROWS: [(usize, &[Key]); 6] = [
    (0x02, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
    (0x10, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
    (0x1e, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote]),
    (0x2b, &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
    (0x37, &[NumPadAsterisk]),
    (0x47, &[
        NumPad7, NumPad8, NumPad9, NumPadMinus,
        NumPad4, NumPad5, NumPad6, NumPadPlus,
        NumPad1, NumPad2, NumPad3,
        NumPad0, NumPadDot,
    ]),
];

pub fn place(scancode: usize) -> Option<Key> {
    ROWS.iter().find_map(|&(first, keys)| keys.get(scancode.checked_sub(first)?).copied())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn each_place_has_the_kernels_name_for_its_code() {
        let places: Vec<_> = (0..256).filter_map(|code| Some((evdev::KeyCode(code), place(code.into())?))).collect();
        assert_eq!(places.len(), 61);
        let spellings =
            [("KEY", ""), ("NUMPAD", "KP"), ("BRACKET", "BRACE"), ("BACKQUOTE", "GRAVE"), ("PERIOD", "DOT")];
        for (code, place) in places {
            let ours = format!("{place:?}").to_uppercase();
            let name = spellings.iter().fold(ours, |name, (ours, theirs)| name.replace(ours, theirs));
            assert_eq!(format!("{code:?}"), format!("KEY_{name}"));
        }
    }
}
