//! What the user has chosen, and its text.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use super::PadButton;
use crate::input::{Button, Key};
use crate::wording::choose;

const VERSION: u32 = 2;

pub const LOUDEST: u8 = 10;
pub const LARGEST_SCALE: u8 = 6;
pub const KEYBOARD_PLAYERS: usize = 2;

const BUTTONS: usize = Button::NAMES.len();

/// In the order of [`Button::NAMES`]. Each first key is in the same place on QWERTY, QWERTZ and AZERTY. The second is
/// there because keyboards drop some chords of three keys.
const USUAL_KEYS: [[&str; BUTTONS]; KEYBOARD_PLAYERS] = [
    ["up i", "down k", "left j", "right l", "x space", "c z", "s v", "d b", "enter pad_enter"],
    ["t pad_8", "g pad_5", "f pad_4", "h pad_6", "e pad_0", "r pad_period", "u pad_7", "o pad_9", "tab pad_plus"],
];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub volume: u8,
    /// Of the window, or 0 for as large as fits.
    pub scale: u8,
    /// By player and button.
    pub keys: [[Vec<Key>; BUTTONS]; KEYBOARD_PLAYERS],
    /// For each of the console's buttons, the gamepad's button that works it.
    pub pad: [PadButton; BUTTONS],
    /// By game, where the user has chosen otherwise than its author.
    pub fullscreen: BTreeMap<String, bool>,
    /// Whether a save swaps code into the running game, and does not run the play again.
    pub swaps: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let keys = USUAL_KEYS.map(|player| player.map(|names| names.split(' ').flat_map(Key::named).collect()));
        let pad = Button::NAMES.map(|(_, button)| PadButton::usual_for(button));
        Self { volume: LOUDEST, scale: 0, keys, pad, fullscreen: BTreeMap::new(), swaps: false }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: u32,
    volume: Option<u8>,
    scale: Option<u8>,
    #[serde(default)]
    keys: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    #[serde(default)]
    pad: BTreeMap<String, String>,
    #[serde(default)]
    fullscreen: BTreeMap<String, bool>,
    #[serde(default)]
    swap: bool,
}

impl Settings {
    /// What samples are multiplied by. The ear hears a square as even steps.
    pub fn gain(&self) -> f32 {
        let share = f32::from(self.volume) / f32::from(LOUDEST);
        share * share
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let Head { version } = toml::from_str(text).map_err(|error| error.to_string())?;
        if version > VERSION {
            return Err(format!("this is version {version}, and this release reads up to {VERSION}"));
        }
        let stored: Stored = toml::from_str(text).map_err(|error| error.to_string())?;
        let mut settings = Self {
            volume: stored.volume.unwrap_or(LOUDEST).min(LOUDEST),
            scale: stored.scale.unwrap_or(0).min(LARGEST_SCALE),
            fullscreen: stored.fullscreen,
            swaps: stored.swap,
            ..Self::default()
        };
        let button = |name: &str| choose("button", name, &Button::NAMES);
        for (player, buttons) in &stored.keys {
            let keys = &mut settings.keys[choose("player", player, &[("1", 0), ("2", 1)])?];
            for (name, names) in buttons {
                keys[button(name)? as usize] = names.iter().map(|name| Key::named(name)).collect::<Result<_, _>>()?;
            }
        }
        for (name, physical) in &stored.pad {
            settings.pad[button(name)? as usize] = PadButton::named(physical)?;
        }
        Ok(settings)
    }

    /// Makes a key a button's first, and takes it from any other. The button keeps one of its old keys.
    /// The button that had it gets the key that this one gives up.
    pub fn bind_key(&mut self, player: usize, button: Button, key: Key) {
        let mut keys = std::mem::take(&mut self.keys[player][button as usize]);
        keys.retain(|&other| other != key);
        keys.insert(0, key);
        let spare = keys.drain(keys.len().min(2)..).next();
        for others in self.keys.iter_mut().flatten() {
            *others = others.iter().filter_map(|&other| if other == key { spare } else { Some(other) }).collect();
        }
        self.keys[player][button as usize] = keys;
    }

    /// The button that had it gets this one's old one, so none is left without.
    pub fn bind_pad(&mut self, button: Button, physical: PadButton) {
        let old = self.pad[button as usize];
        self.pad.iter_mut().filter(|other| **other == physical).for_each(|other| *other = old);
        self.pad[button as usize] = physical;
    }

    pub fn reset_controls(&mut self) {
        let usual = Self::default();
        self.keys = usual.keys;
        self.pad = usual.pad;
    }

    /// The oldest that holds them, since games that an older release exported read the same file.
    fn version(&self) -> u32 {
        let usual = Self::default().pad;
        if self.fullscreen.is_empty() && !self.swaps && self.pad.iter().all(|button| usual.contains(button)) {
            1
        } else {
            2
        }
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "version = {}\nvolume = {}\nscale = {}", self.version(), self.volume, self.scale)?;
        if self.swaps {
            writeln!(out, "swap = true")?;
        }
        for (player, buttons) in (1..).zip(&self.keys) {
            writeln!(out, "\n[keys.{player}]")?;
            for ((name, _), keys) in Button::NAMES.iter().zip(buttons) {
                writeln!(out, "{name} = {:?}", keys.iter().map(|key| key.name()).collect::<Vec<_>>())?;
            }
        }
        writeln!(out, "\n[pad]")?;
        for ((name, _), physical) in Button::NAMES.iter().zip(self.pad) {
            writeln!(out, "{name} = \"{physical}\"")?;
        }
        if !self.fullscreen.is_empty() {
            writeln!(out, "\n[fullscreen]")?;
        }
        for (game, is_fullscreen) in &self.fullscreen {
            // JSON's strings are TOML's too, but for this one character.
            let key = serde_json::Value::from(game.as_str()).to_string().replace('\x7f', "\\u007f");
            writeln!(out, "{key} = {is_fullscreen}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_still_opens_and_is_what_these_choices_write() {
        let mut settings = Settings { volume: 7, scale: 2, ..Settings::default() };
        settings.bind_key(0, Button::A, Key::named("e").unwrap());
        settings.bind_pad(Button::A, PadButton::B);
        assert_eq!(Settings::parse(include_str!("../../tests/frozen/1/settings.toml")), Ok(settings.clone()));
        assert!(settings.to_string().starts_with("version = 1\n"));
        assert_eq!(Settings::parse(&settings.to_string()), Ok(settings));
    }

    #[test]
    fn version_2_still_opens_and_is_what_these_choices_write() {
        let mut settings = Settings::default();
        settings.bind_pad(Button::A, PadButton::RightTrigger);
        settings.bind_pad(Button::B, PadButton::Other(21));
        settings.fullscreen.insert("me.my-game".into(), true);
        settings.swaps = true;
        assert_eq!(Settings::parse(include_str!("../../tests/frozen/2/settings.toml")), Ok(settings.clone()));
        settings.fullscreen.insert("\"]\n\x7f\u{200b}é".into(), false);
        assert!(settings.to_string().starts_with("version = 2\n"));
        assert_eq!(Settings::parse(&settings.to_string()), Ok(settings));
    }

    #[test]
    fn mistakes_are_explained() {
        for (text, reason) in [
            ("version = 3\nnew = 1", "version 3"),
            ("version = 1\nvolum = 1", "line 2"),
            ("version = 1\nkeys.1.a = ['spcae']", "did you mean \"space\""),
        ] {
            assert!(Settings::parse(text).unwrap_err().contains(reason), "{text}");
        }
    }

    #[test]
    fn each_button_has_two_keys_of_its_own() {
        let keys = Settings::default().keys.concat().concat();
        assert_eq!(keys.iter().collect::<rustc_hash::FxHashSet<_>>().len(), 2 * BUTTONS * KEYBOARD_PLAYERS);
    }
}
