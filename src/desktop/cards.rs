//! The player's memory cards, one file for each game.

use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

use crate::cart::MemoryCard;
use crate::disk;
use crate::player::Progress;

pub struct CardFile {
    /// `None` if the system has no folder for a user's data.
    path: Option<PathBuf>,
    progress: Progress,
    /// Why the latest write failed.
    problem: Option<String>,
    /// One copy is kept of another instance's saves, and not one for each time that they clash.
    has_kept_a_copy: bool,
    /// For the player.
    pub news: Vec<String>,
}

impl CardFile {
    /// Also returns the card to play with.
    pub fn open(game: &str) -> Result<(Self, MemoryCard), String> {
        let readable: String = game.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let name = format!("{readable}-{:08x}.card", XxHash3_64::oneshot(game.as_bytes()) as u32);
        Self::at(disk::data_folder("cards").map(|folder| folder.join(name)))
    }

    fn at(path: Option<PathBuf>) -> Result<(Self, MemoryCard), String> {
        let progress = Progress::new(MemoryCard::default());
        let mut file = Self { path, progress, problem: None, has_kept_a_copy: false, news: Vec::new() };
        let real = file.read()?;
        let card = file.progress.restart(real);
        Ok((file, card))
    }

    /// A card that cannot be used is set aside, and never overwritten.
    fn read(&mut self) -> Result<MemoryCard, String> {
        let Some(path) = self.path.as_deref().filter(|path| path.exists()) else { return Ok(MemoryCard::default()) };
        let at_path = |problem: &dyn std::fmt::Display| format!("{}: {problem}", path.display());
        MemoryCard::from_bytes(&crate::import::read_file(path).map_err(|problem| at_path(&problem))?).or_else(|error| {
            let aside = disk::set_aside(path, "unreadable")
                .map_err(|why| at_path(&format_args!("{error}, and it cannot be set aside: {why}")))?;
            self.news.push(format!("{error}. It is now {}, and the game starts with an empty one", aside.display()));
            Ok(MemoryCard::default())
        })
    }

    /// Takes the console's card from before and after a tick that the player has played.
    pub fn follow(&mut self, before: &MemoryCard, after: &MemoryCard) {
        if self.progress.note_tick(before, after) {
            self.news.push("this play has left your saved game behind, so it saves nothing until you restart".into());
        }
        if self.progress.is_due() {
            self.save();
        }
    }

    fn save(&mut self) {
        let written = self.write();
        self.progress.note_write(written.is_ok());
        match (&written, &self.problem) {
            // It is said at each try, so that it stays on the screen for as long as it is true.
            (Err(problem), _) => self.news.push(format!("the game is not saved yet: {problem}")),
            (Ok(()), Some(_)) => self.news.push("the game is saved now".into()),
            (Ok(()), None) => {}
        }
        self.problem = written.err();
    }

    fn write(&mut self) -> Result<(), String> {
        let path = self.path.clone().ok_or("there is no home folder")?;
        let lock = disk::lock_beside(&path).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|error| disk::cannot_write(&path, &error))?;
        let real = self.read()?;
        let merged = self.progress.merged_into(&real)?;
        if !self.has_kept_a_copy && self.progress.conflicts_with(&real) {
            self.keep_a_copy(&path, &real)?;
        }
        disk::write(&path, &merged.to_bytes())
    }

    fn keep_a_copy(&mut self, path: &Path, theirs: &MemoryCard) -> Result<(), String> {
        let copy = disk::unused_name(path, "replaced");
        disk::write(&copy, &theirs.to_bytes())?;
        self.news.push(format!("another copy of this game has saved too. Its card is kept as {}", copy.display()));
        self.has_kept_a_copy = true;
        Ok(())
    }

    /// The card for a new play.
    pub fn restart(&mut self) -> Result<MemoryCard, String> {
        let real = self.read()?;
        Ok(self.progress.restart(real))
    }

    /// Tries once more to write what is left.
    pub fn close(mut self) -> Result<(), String> {
        if self.progress.has_changes() {
            self.write().map_err(|problem| format!("the game is not saved: {problem}"))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::value::Value;

    struct Instance {
        file: CardFile,
        card: MemoryCard,
    }

    impl Instance {
        fn start(path: &Path) -> Self {
            let (file, card) = CardFile::at(Some(path.into())).unwrap();
            Self { file, card }
        }

        fn save(&mut self, name: &str, number: i64) {
            let before = self.card.clone();
            self.card.set(name, Some(Value::Integer(number))).unwrap();
            self.file.follow(&before, &self.card);
        }
    }

    fn on_disk(path: &Path, name: &str) -> Option<i64> {
        match MemoryCard::from_bytes(&fs::read(path).ok()?).unwrap().get(name)? {
            &Value::Integer(number) => Some(number),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_failed_write_is_told_of_and_tried_again() {
        let home = tempfile::tempdir().unwrap();
        let (folder, path) = (home.path().join("cards"), home.path().join("cards/a.card"));
        let mut game = Instance::start(&path);
        fs::write(&folder, "in the way").unwrap();
        game.save("level", 2);
        assert!(game.file.news.pop().unwrap().contains("not saved yet"));
        assert_eq!(game.file.restart().unwrap(), game.card);

        game.save("level", 2);
        fs::remove_file(&folder).unwrap();
        (0..60).for_each(|_| game.save("level", 2));
        assert_eq!((on_disk(&path, "level"), game.file.news.pop().unwrap()), (Some(2), "the game is saved now".into()));
    }

    #[test]
    fn closing_tries_once_more() {
        let home = tempfile::tempdir().unwrap();
        let (folder, path) = (home.path().join("cards"), home.path().join("cards/a.card"));
        let [mut first, mut second] = [(); 2].map(|()| Instance::start(&path));
        fs::write(&folder, "in the way").unwrap();
        first.save("a", 1);
        second.save("b", 2);
        assert!(first.file.close().unwrap_err().contains("is not saved"));
        fs::remove_file(&folder).unwrap();
        assert_eq!((second.file.close(), on_disk(&path, "b")), (Ok(()), Some(2)));
    }

    #[test]
    fn two_instances_keep_each_others_saves() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("cards/a.card");
        let [mut first, mut second] = [(); 2].map(|()| Instance::start(&path));
        first.save("slot1", 1);
        second.save("slot2", 2);
        first.save("slot1", 3);
        assert_eq!([on_disk(&path, "slot1"), on_disk(&path, "slot2")], [Some(3), Some(2)]);
        assert!(first.file.news.is_empty() && second.file.news.is_empty());

        second.save("slot1", 4);
        assert!(second.file.news[0].contains("another copy"));
        assert_eq!(
            [on_disk(&path, "slot1"), on_disk(&path.with_added_extension("replaced-1"), "slot1")],
            [Some(4), Some(3)]
        );
    }

    #[test]
    fn a_rewind_takes_nothing_off_the_card_and_a_faithful_rerun_goes_on_saving() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("cards/a.card");
        let mut game = Instance::start(&path);
        game.save("level", 1);
        let early = game.card.clone();
        game.save("level", 2);
        game.card = MemoryCard::from_bytes(&game.card.to_bytes()).unwrap();
        game.save("level", 3);
        assert_eq!(on_disk(&path, "level"), Some(3));

        game.card = early;
        game.save("level", 2);
        assert_eq!((on_disk(&path, "level"), game.file.news.len()), (Some(3), 1));
        game.card = game.file.restart().unwrap();
        game.save("coins", 9);
        assert_eq!([on_disk(&path, "level"), on_disk(&path, "coins")], [Some(3), Some(9)]);
    }
}
