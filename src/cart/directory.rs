//! What a cartridge says of itself, and where its parts lie.

use super::Catalog;
use super::container::Section;
use crate::audio::Layout;
use crate::edition::Edition;

#[derive(Clone, Debug)]
pub struct Manifest {
    /// Empty if the author gave none. So are the next two.
    pub title: String,
    pub author: String,
    /// Names the game's memory card.
    pub id: String,
    pub screen: (u32, u32),
    pub edition: Edition,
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
