//! Everything that a player can say in one tick, as one plain value.

mod controls;
mod keys;
mod notation;

pub use controls::Controls;
pub use keys::Key;
pub use notation::ParseInputError;

pub const PLAYERS: usize = 4;

/// A button of a pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the buttons'")]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
    Start,
}

impl Button {
    pub(crate) const NAMES: [(&str, Self); 9] = [
        ("up", Self::Up),
        ("down", Self::Down),
        ("left", Self::Left),
        ("right", Self::Right),
        ("a", Self::A),
        ("b", Self::B),
        ("x", Self::X),
        ("y", Self::Y),
        ("start", Self::Start),
    ];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(_, button)| button)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MouseButton {
    Left,
    Right,
    Middle,
}

impl MouseButton {
    pub const NAMES: [(&str, Self); 3] = [("left", Self::Left), ("right", Self::Right), ("middle", Self::Middle)];
}

/// Anything that is either held or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    /// The pad counts from 0.
    Pad(u8, Button),
    Mouse(MouseButton),
    Key(Key),
}

impl Switch {
    pub fn all() -> impl Iterator<Item = Self> {
        let pads = (0..PLAYERS as u8).flat_map(|pad| Button::all().map(move |button| Self::Pad(pad, button)));
        pads.chain(MouseButton::NAMES.map(|(_, button)| Self::Mouse(button))).chain(Key::all().map(Self::Key))
    }

    /// Its word and bit in [`Input::held`].
    fn place(self) -> (usize, u64) {
        let bit = match self {
            Self::Pad(pad, button) => usize::from(pad) * 12 + button as usize,
            Self::Mouse(button) => 48 + button as usize,
            Self::Key(key) => 64 + key.index(),
        };
        (bit / 64, 1 << (bit % 64))
    }
}

/// The analogue parts of a pad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes {
    /// From -127 to 127, with y down.
    pub stick: [i8; 2],
    pub right_stick: [i8; 2],
    pub triggers: [u8; 2],
}

/// The state of the pads, mouse and keyboard during one tick.
///
/// Build one from buttons, or parse it from the notation of replays, which also reaches the sticks, mouse and keys:
///
/// ```
/// use dreamtick::{Button, Input};
///
/// let jump_right = Input::NONE.with(1, Button::Right).with(1, Button::A);
/// assert_eq!("right a".parse(), Ok(jump_right));
/// assert_eq!("key:space mouse=10,20".parse::<Input>()?.to_string(), "key:space mouse=10,20");
/// # Ok::<(), dreamtick::ParseInputError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Input {
    pub(crate) held: [u64; 3],
    pub(crate) axes: [Axes; PLAYERS],
    /// In screen pixels.
    pub(crate) mouse: [i16; 2],
    /// How far a captured mouse has moved in this tick.
    pub(crate) motion: [i16; 2],
    /// Notches turned away from the player in this tick.
    pub(crate) wheel: i8,
    pub(crate) typed: Option<char>,
}

impl Input {
    /// Nothing is touched.
    pub const NONE: Self = Self {
        held: [0; 3],
        axes: [Axes { stick: [0; 2], right_stick: [0; 2], triggers: [0; 2] }; PLAYERS],
        mouse: [0; 2],
        motion: [0; 2],
        wheel: 0,
        typed: None,
    };

    /// Also holds a button of one of the pads, which count from 1.
    ///
    /// # Panics
    /// If `player` is not from 1 to 4.
    #[must_use]
    pub fn with(mut self, player: u8, button: Button) -> Self {
        assert!((1..=PLAYERS as u8).contains(&player), "players count from 1 to {PLAYERS}");
        self.set(Switch::Pad(player - 1, button), true);
        self
    }

    pub(crate) fn holds(&self, switch: Switch) -> bool {
        let (word, bit) = switch.place();
        self.held[word] & bit != 0
    }

    /// Those that it holds.
    pub(crate) fn switches(self) -> impl Iterator<Item = Switch> {
        Switch::all().filter(move |&switch| self.holds(switch))
    }

    pub(crate) fn set(&mut self, switch: Switch, held: bool) {
        let (word, bit) = switch.place();
        self.held[word] = if held { self.held[word] | bit } else { self.held[word] & !bit };
    }

    /// The next tick's input if the player changes nothing: motion, the wheel and typing happen once.
    pub(crate) fn continued(self) -> Self {
        Self { motion: [0; 2], wheel: 0, typed: None, ..self }
    }

    /// The first version of the replay format that has words for it.
    pub(crate) fn replay_version(&self) -> u32 {
        let has_right_stick = self.axes.iter().any(|axes| axes.right_stick != [0; 2]);
        if has_right_stick || self.motion != [0; 2] { 2 } else { 1 }
    }
}
