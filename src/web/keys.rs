//! The browser's keys and buttons as the console's.

use crate::input::Key;
use crate::player::{HostKey, PadButton};

/// Each `KeyboardEvent.code`, in the order of [`Key::all`]. A code names a place, whatever the layout prints there.
const CODES: &str = "KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM \
    KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ \
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 \
    ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Escape Tab Backspace Delete Insert \
    Home End PageUp PageDown ShiftLeft ShiftRight ControlLeft ControlRight \
    AltLeft AltRight Quote Backquote Backslash Comma Equal BracketLeft \
    BracketRight Minus Period Semicolon Slash \
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 \
    NumpadDecimal NumpadDivide NumpadMultiply NumpadSubtract NumpadAdd NumpadEnter";

/// In the order of the Gamepad API's standard mapping.
#[rustfmt::skip]
const BUTTONS: [PadButton; 17] = {
    use PadButton::*;
    [
        A, B, X, Y, LeftShoulder, RightShoulder, LeftTrigger, RightTrigger,
        Back, Start, LeftStick, RightStick, Up, Down, Left, Right, Guide,
    ]
};

/// `None` for a key that is left to the browser.
pub fn key_of(code: &str) -> Option<HostKey> {
    match code {
        "F1" => Some(HostKey::F(1)),
        "F11" => Some(HostKey::F(11)),
        _ => Key::all().zip(CODES.split(' ')).find(|&(_, other)| other == code).map(|(key, _)| HostKey::Game(key)),
    }
}

pub fn button_of(index: u8) -> PadButton {
    BUTTONS.get(usize::from(index)).copied().unwrap_or(PadButton::Other(index))
}
