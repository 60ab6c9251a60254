//! What a cartridge takes of the console's three memories.

use super::{Assets, Bundle};
use crate::wording;

pub const MAIN_RAM: usize = 16 << 20;
pub const VIDEO_RAM: usize = 8 << 20;
pub const SOUND_RAM: usize = 2 << 20;

/// The part of main RAM that maps must leave for Lua.
pub const LUA_RESERVE: usize = 1 << 20;
const MAP_RAM: usize = MAIN_RAM - LUA_RESERVE;

/// The bytes taken of each memory. [`Usage`] also says by what, which takes far longer.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    maps: usize,
    video: usize,
    sound: usize,
}

impl Footprint {
    pub fn with_assets(mut self, assets: &Assets) -> Self {
        self.video += assets.video_bytes();
        self.sound += assets.sounds.iter().map(|(_, sound)| sound.sound_bytes()).sum::<usize>();
        self
    }

    pub fn with_bundle(mut self, Bundle { assets, level }: &Bundle) -> Self {
        self.maps += level.ram_bytes();
        self.video += level.tilesets.iter().map(|tileset| tileset.image.video_bytes()).sum::<usize>();
        self.with_assets(assets)
    }

    pub fn fits(self) -> bool {
        self.maps <= MAP_RAM && self.video <= VIDEO_RAM && self.sound <= SOUND_RAM
    }
}

/// What is in one memory.
#[derive(Debug)]
pub struct Memory {
    pub name: &'static str,
    pub limit: usize,
    /// Largest first.
    pub items: Vec<(String, usize)>,
    remedy: &'static str,
}

impl Memory {
    pub fn used(&self) -> usize {
        self.items.iter().map(|(_, bytes)| bytes).sum()
    }

    /// Names the largest items, and says what to do about them.
    pub fn complaint(&self) -> String {
        let largest =
            self.items.iter().take(5).map(|(name, bytes)| format!("\n  {:>10}  {name}", wording::bytes(*bytes)));
        let (used, limit) = (wording::bytes(self.used()), wording::bytes(self.limit));
        format!(
            "{used} of {}, and there is {limit}. The largest:{}\n{}",
            self.name,
            largest.collect::<String>(),
            self.remedy
        )
    }
}

#[derive(Debug)]
pub struct Usage {
    pub maps: Memory,
    pub video: Memory,
    pub sound: Memory,
}

impl Usage {
    /// With the shared assets loaded, and perhaps a level.
    pub fn of(shared: &Assets, bundle: Option<&Bundle>) -> Self {
        let (mut maps, mut video, mut sound) = (Vec::new(), Vec::new(), Vec::new());
        for assets in [shared].into_iter().chain(bundle.map(|bundle| &bundle.assets)) {
            video.extend(assets.images.iter().map(|(name, image)| (format!("image {name}"), image.video_bytes())));
            video.extend(assets.models.iter().map(|(name, model)| (format!("model {name}"), model.video_bytes())));
            sound.extend(assets.sounds.iter().map(|(name, sound)| (format!("sound {name}"), sound.sound_bytes())));
        }
        if let Some(Bundle { level, .. }) = bundle {
            video.extend(level.tilesets.iter().map(|set| (format!("tileset {}", set.name), set.image.video_bytes())));
            for (area, layer) in level.areas.iter().flat_map(|area| area.layers.iter().map(move |layer| (area, layer)))
            {
                maps.push((format!("layer {} of area {}", layer.path(), area.name), layer.ram_bytes()));
            }
            let layers: usize = maps.iter().map(|(_, bytes)| bytes).sum();
            maps.push(("properties and shapes".into(), level.ram_bytes() - layers));
        }
        let memory = |name, limit, mut items: Vec<(String, usize)>, remedy| {
            items.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
            Memory { name, limit, items, remedy }
        };
        Self {
            maps: memory("main RAM for maps", MAP_RAM, maps, "Split the level into several."),
            video: memory(
                "video RAM",
                VIDEO_RAM,
                video,
                "Use smaller art or at most 256 colours, or move art into the sprites folder of the level that uses it.",
            ),
            sound: memory(
                "sound RAM",
                SOUND_RAM,
                sound,
                "Move long recordings to music/, which streams, or save them in mono or at a lower rate.",
            ),
        }
    }

    /// The first memory that is too full.
    pub fn excess(&self) -> Option<&Memory> {
        [&self.maps, &self.video, &self.sound].into_iter().find(|memory| memory.used() > memory.limit)
    }
}
