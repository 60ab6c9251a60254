//! What a cartridge says of itself, and where its parts lie.

use super::container::Section;
use super::{Catalog, Icon};
use crate::audio::Layout;
use crate::edition::Edition;
use crate::video::SCREEN;

#[derive(Clone, Debug)]
pub struct Manifest {
    /// Empty if the author gave none. So are the next two.
    pub title: String,
    pub author: String,
    /// Names the game's memory card.
    pub id: String,
    pub screen: (u32, u32),
    pub edition: Edition,
    /// How it starts, until the user chooses otherwise.
    pub fullscreen: bool,
    pub icon: Option<Icon>,
}

impl Manifest {
    pub fn can_have_screen((width, height): (u32, u32)) -> bool {
        (1..=SCREEN.0).contains(&width) && (1..=SCREEN.1).contains(&height)
    }

    /// What a user's card and choices for this game are kept under. It is empty if the game has no id or title.
    pub fn key(&self) -> &str {
        if self.id.is_empty() { &self.title } else { &self.id }
    }
}

pub struct Directory {
    pub manifest: Manifest,
    pub shared: Section,
    pub levels: Catalog<Section>,
    pub music: Catalog<Music>,
}

pub struct Music {
    pub layout: Layout,
    pub pages: Vec<Section>,
}
