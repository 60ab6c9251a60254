//! The keys of the console's keyboard.

/// Function keys are not here: they belong to the console, not to games.
#[rustfmt::skip]
const NAMES: [&str; 84] = [
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "up", "down", "left", "right", "space", "enter", "escape", "tab", "backspace", "delete", "insert",
    "home", "end", "page_up", "page_down", "left_shift", "right_shift", "left_ctrl", "right_ctrl",
    "left_alt", "right_alt", "apostrophe", "backquote", "backslash", "comma", "equals", "left_bracket",
    "right_bracket", "minus", "period", "semicolon", "slash",
    "pad_0", "pad_1", "pad_2", "pad_3", "pad_4", "pad_5", "pad_6", "pad_7", "pad_8", "pad_9",
    "pad_period", "pad_slash", "pad_asterisk", "pad_minus", "pad_plus", "pad_enter",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u8);

#[cfg_attr(not(feature = "desktop"), allow(dead_code, reason = "only a player names keys in its code"))]
impl Key {
    pub const ESCAPE: Self = Self::known("escape");

    /// For constants, where a wrong name stops the build.
    pub const fn known(name: &str) -> Self {
        let mut index = 0;
        while !NAMES[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index as u8)
    }
}

impl Key {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len() as u8).map(Self)
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name() == name)
    }

    pub fn named(name: &str) -> Result<Self, String> {
        Self::find(name).ok_or_else(|| crate::wording::unknown("key", name, NAMES))
    }

    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}
