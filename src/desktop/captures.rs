//! Screenshots, GIFs and replays, in the user's folder of pictures.

use std::path::PathBuf;
use std::thread::JoinHandle;

use crate::console::TICKS_PER_SECOND;
use crate::disk;
use crate::replay::Deck;
use crate::verify::write_gif;

const GIF_SECONDS: u32 = 8;

#[derive(Default)]
pub struct Captures {
    /// It gives what to tell the player.
    gif: Option<JoinHandle<String>>,
}

fn free_path(deck: &Deck, extension: &str) -> PathBuf {
    let pictures = dirs::picture_dir().filter(|_| disk::chosen_home().is_none());
    let folder = pictures.map(|pictures| pictures.join("Dreamtick")).or(disk::data_folder("captures"));
    let title: String = deck.cartridge.title().chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    let (folder, title) = (folder.unwrap_or_default(), if title.is_empty() { "game" } else { &title });
    let mut paths = (1..).map(|number| folder.join(format!("{title}-{number:03}.{extension}")));
    paths.find(|path| !path.exists()).expect("there is no end of names")
}

impl Captures {
    /// Returns what to tell the player, as the others do.
    pub fn screenshot(deck: &mut Deck) -> String {
        let path = free_path(deck, "png");
        disk::write_png(&path, deck.console.frame()).err().unwrap_or(format!("saved {}", path.display()))
    }

    pub fn replay(deck: &Deck) -> String {
        let path = free_path(deck, "replay");
        disk::write(&path, deck.replay.to_string().as_bytes()).err().unwrap_or(format!("saved {}", path.display()))
    }

    /// The GIF is played again from the recording, on a thread of its own, so no frames need keeping.
    pub fn begin_gif(&mut self, deck: &Deck) -> String {
        if self.gif.is_none() {
            let (path, cartridge, replay, last) =
                (free_path(deck, "gif"), deck.cartridge.clone(), deck.replay.clone(), deck.tick());
            let ticks = last.saturating_sub((GIF_SECONDS * TICKS_PER_SECOND).into()) + 1..=last;
            let write = move || {
                write_gif(&path, &cartridge, &replay, ticks, 1).err().unwrap_or(format!("saved {}", path.display()))
            };
            self.gif = Some(std::thread::spawn(write));
        }
        format!("making a GIF of the last {GIF_SECONDS} seconds")
    }

    pub fn finished(&mut self, waits: bool) -> Option<String> {
        self.gif.take_if(|gif| waits || gif.is_finished())?.join().ok()
    }
}
