//! The player's memory cards, one file for each game.

use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

use crate::cart::MemoryCard;
use crate::disk;

pub struct CardFile {
    /// `None` if the system has no folder for a user's data.
    path: Option<PathBuf>,
    saved: MemoryCard,
}

impl CardFile {
    /// A card that cannot be used is set aside, never overwritten, and `warn` is told.
    pub fn open(game: &str, warn: impl FnOnce(&str)) -> Result<Self, String> {
        let readable: String = game.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let name = format!("{readable}-{:08x}.card", XxHash3_64::oneshot(game.as_bytes()) as u32);
        let path = disk::data_folder("cards").map(|folder| folder.join(name));
        let saved = path.as_deref().filter(|path| path.exists()).map(|path| load(path, warn)).transpose()?;
        Ok(Self { path, saved: saved.unwrap_or_default() })
    }

    pub fn card(&self) -> &MemoryCard {
        &self.saved
    }

    /// Writes only if the game has.
    pub fn save(&mut self, card: &MemoryCard) -> Result<(), String> {
        if card.is_unchanged_from(&self.saved) {
            return Ok(());
        }
        self.saved = card.clone();
        disk::write(self.path.as_ref().ok_or("the game cannot be saved: there is no home folder")?, &card.to_bytes())
    }
}

fn load(path: &Path, warn: impl FnOnce(&str)) -> Result<MemoryCard, String> {
    let at_path = |problem: &dyn std::fmt::Display| format!("{}: {problem}", path.display());
    MemoryCard::from_bytes(&crate::import::read_file(path).map_err(|problem| at_path(&problem))?).or_else(|error| {
        let aside = disk::set_aside(path, "unreadable")
            .map_err(|why| at_path(&format_args!("{error}, and it cannot be set aside: {why}")))?;
        warn(&at_path(&format_args!("{error}. It is now {}, and the game starts with an empty one", aside.display())));
        Ok(MemoryCard::default())
    })
}
