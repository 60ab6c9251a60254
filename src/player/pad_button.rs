//! The buttons of a real gamepad, which has more than the console's.

use std::fmt;

use crate::input::Button;
use crate::wording::choose;

/// The face buttons go by their places, with A at the bottom and B to the right, whatever is printed on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
    Start,
    Back,
    Guide,
    LeftShoulder,
    RightShoulder,
    LeftStick,
    RightStick,
    LeftTrigger,
    RightTrigger,
    /// One that no table names, by the host's number for it.
    Other(u8),
}

impl PadButton {
    /// The first are in the order of [`Button::NAMES`].
    const NAMES: [(&str, Self); 17] = [
        ("up", Self::Up),
        ("down", Self::Down),
        ("left", Self::Left),
        ("right", Self::Right),
        ("a", Self::A),
        ("b", Self::B),
        ("x", Self::X),
        ("y", Self::Y),
        ("start", Self::Start),
        ("back", Self::Back),
        ("guide", Self::Guide),
        ("left_shoulder", Self::LeftShoulder),
        ("right_shoulder", Self::RightShoulder),
        ("left_stick", Self::LeftStick),
        ("right_stick", Self::RightStick),
        ("left_trigger", Self::LeftTrigger),
        ("right_trigger", Self::RightTrigger),
    ];

    /// The one that works a button of the console, until the user binds another.
    pub fn usual_for(button: Button) -> Self {
        Self::NAMES[button as usize].1
    }

    pub fn named(name: &str) -> Result<Self, String> {
        match name.strip_prefix("button_").and_then(|number| number.parse().ok()) {
            Some(number) => Ok(Self::Other(number)),
            None => choose("button", name, &Self::NAMES),
        }
    }
}

impl fmt::Display for PadButton {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Self::Other(number) = self {
            return write!(out, "button_{number}");
        }
        let (name, _) = Self::NAMES.iter().find(|(_, button)| button == self).expect("all the rest have names");
        out.write_str(name)
    }
}
