//! What a host tells the player, in words that belong to no window system.

use glam::{IVec2, Vec2};

use super::PadButton;
use crate::input::{Button, Key, MouseButton};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// With whether it is down. A key that repeats goes down again without coming up.
    Key(HostKey, bool),
    Typed(char),
    /// In the window's own pixels, as the next is.
    Pointer(IVec2),
    Resized(IVec2),
    /// Of a captured mouse.
    Motion(Vec2),
    Click(MouseButton, bool),
    /// Notches away from the user.
    Wheel(f32),
    /// The host gives each gamepad a number that no other has.
    Pad(usize, PadEvent),
    /// No release will come for the keys and mouse buttons that are down.
    FocusLost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Unplugged,
    Button(PadButton, bool),
    /// Axes 0 and 1 are the left stick, and 2 and 3 the right. Each is from -1 to 1, with y down.
    Stick(usize, f32),
    /// Side 0 or 1, from 0 to 1.
    Trigger(usize, f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKey {
    Game(Key),
    /// F1 to F12, which belong to the console.
    F(u8),
}

impl HostKey {
    pub const UP: Self = Self::named("up");
    pub const DOWN: Self = Self::named("down");
    pub const LEFT: Self = Self::named("left");
    pub const RIGHT: Self = Self::named("right");
    pub const ENTER: Self = Self::named("enter");
    pub const PAD_ENTER: Self = Self::named("pad_enter");
    pub const TAB: Self = Self::named("tab");
    pub const SPACE: Self = Self::named("space");
    pub const ESCAPE: Self = Self::Game(Key::ESCAPE);
    pub const HOME: Self = Self::named("home");
    pub const END: Self = Self::named("end");
    pub(super) const ALTS: [Self; 2] = [Self::named("left_alt"), Self::named("right_alt")];
    pub(super) const SHIFTS: [Self; 2] = [Self::named("left_shift"), Self::named("right_shift")];
    const X: Self = Self::named("x");
    const C: Self = Self::named("c");

    pub const fn named(name: &str) -> Self {
        Self::Game(Key::known(name))
    }
}

/// A press as the console's own menus see it, before any binding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    Key(HostKey),
    /// The keyboard repeats a key that is held.
    Repeat(HostKey),
    AltEnter,
    Pad(PadButton),
    /// A push of the stick, or a click on a menu, as the button that it stands for.
    Like(Button),
    Click,
}

impl Press {
    /// What it means in a menu.
    pub fn button(self) -> Option<Button> {
        Some(match self {
            Self::Key(HostKey::UP) | Self::Repeat(HostKey::UP) => Button::Up,
            Self::Key(HostKey::DOWN) | Self::Repeat(HostKey::DOWN) => Button::Down,
            Self::Key(HostKey::LEFT) | Self::Repeat(HostKey::LEFT) => Button::Left,
            Self::Key(HostKey::RIGHT) | Self::Repeat(HostKey::RIGHT) => Button::Right,
            Self::Key(HostKey::ENTER | HostKey::PAD_ENTER | HostKey::SPACE | HostKey::X) => Button::A,
            Self::Key(HostKey::ESCAPE | HostKey::F(1) | HostKey::C) => Button::B,
            Self::Pad(PadButton::Start) => Button::A,
            Self::Pad(PadButton::Back | PadButton::Guide) => Button::B,
            Self::Pad(physical) => Button::all().find(|&button| PadButton::usual_for(button) == physical)?,
            Self::Like(button) => button,
            _ => return None,
        })
    }
}
