//! A game in a form that someone without the console can play: a page, a zip for one system, or one executable.

mod app;
mod archive;
mod icon;
pub mod own_game;
pub mod page;
mod system;

use std::path::Path;

use self::archive::Entry;
pub use self::system::System;
use crate::cart::Cartridge;
use crate::wording;

/// The names that Windows keeps for devices, without their numbers. Ours is here too, since it plays no game.
const RESERVED_NAMES: [&str; 7] = ["con", "prn", "aux", "nul", "com", "lpt", "dreamtick"];

/// In characters. Four bytes each still fit a file's name.
const LONGEST_NAME: usize = 48;

pub struct Game {
    cartridge: Cartridge,
    bytes: Vec<u8>,
    /// Its own, or else its folder's name.
    title: String,
}

impl Game {
    /// Reads all of the cartridge, so that a damaged level is found now and not by a player.
    pub fn new(cartridge: Cartridge, source_name: &str) -> Result<Self, String> {
        for level in 0..cartridge.level_names().count() {
            cartridge.bundle(level).map_err(|error| error.to_string())?;
        }
        let bytes = cartridge.to_bytes().map_err(|error| format!("the cartridge cannot be read: {error}"))?;
        let title = wording::one_line(if cartridge.title().is_empty() { source_name } else { cartridge.title() });
        Ok(Self { cartridge, bytes, title })
    }

    /// The title, as every system takes it for a file. It has no dot, so that it is its own stem.
    fn file_name(&self) -> String {
        let is_plain = |character: char| match character {
            ' '..='~' => character.is_alphanumeric() || "-_'".contains(character),
            _ => !character.is_whitespace(),
        };
        let words: Vec<&str> =
            self.title.split(|character| !is_plain(character)).filter(|word| !word.is_empty()).collect();
        let name: String = words.join(" ").chars().take(LONGEST_NAME).collect();
        let name = name.trim_start_matches('-').trim();
        let stem = name.trim_end_matches(char::is_numeric).to_lowercase();
        if name.is_empty() || RESERVED_NAMES.contains(&stem.as_str()) {
            return format!("{name} game").trim().into();
        }
        name.into()
    }

    /// The player goes in unchanged, so that its signature holds and the whole can be signed.
    pub fn write_zip(&self, path: &Path, system: System, player: &[u8]) -> Result<(), String> {
        let name = self.file_name();
        if system == System::MacOs {
            return app::write(path, self, &name, player);
        }
        let extension = if system == System::Windows { ".exe" } else { "" };
        let executable = Entry::executable(format!("{name}/{name}{extension}"), player);
        archive::write(path, &[executable, Entry::file(format!("{name}/{name}.cart"), &self.bytes)])
    }
}
