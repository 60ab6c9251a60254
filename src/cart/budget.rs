//! What a cartridge takes of the console's three memories.

use rustc_hash::FxHashSet;

use super::{Assets, Bundle};
use crate::video::Image;
use crate::wording;

pub const MAIN_RAM: usize = 16 << 20;
pub const VIDEO_RAM: usize = 8 << 20;
pub const SOUND_RAM: usize = 2 << 20;

/// The part of main RAM that maps must leave for Lua.
pub const LUA_RESERVE: usize = 1 << 20;
const MAP_RAM: usize = MAIN_RAM - LUA_RESERVE;

/// The frames that have been counted, by their address.
#[derive(Clone, Default)]
struct Counted(FxHashSet<usize>);

impl Counted {
    /// The video RAM that an image takes beyond those before it.
    fn add(&mut self, image: &Image) -> usize {
        if self.0.insert(image.frames.as_ptr().addr()) { image.video_bytes() } else { 0 }
    }
}

/// The bytes taken of each memory. [`Usage`] also says by what, which takes far longer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub maps: usize,
    pub video: usize,
    pub sound: usize,
}

impl Footprint {
    pub fn of_shared(shared: &Assets) -> Self {
        Self::default().with_assets(shared, &mut Counted::default())
    }

    fn with_assets(mut self, assets: &Assets, counted: &mut Counted) -> Self {
        self.video += assets.pictures().map(|(_, _, image)| counted.add(image)).sum::<usize>();
        self.video += assets.models.iter().map(|(_, model)| model.video_bytes()).sum::<usize>();
        self.video += assets.fonts.iter().map(|(_, font)| font.video_bytes()).sum::<usize>();
        self.sound += assets.sounds.iter().map(|(_, sound)| sound.sound_bytes()).sum::<usize>();
        self
    }

    /// With a level loaded beside the shared assets, whose footprint this is.
    pub fn with_bundle(self, shared: &Assets, Bundle { assets, level }: &Bundle) -> Self {
        let mut counted = Counted(shared.pictures().map(|(_, _, image)| image.frames.as_ptr().addr()).collect());
        let mut all = self.with_assets(assets, &mut counted);
        all.maps += level.ram_bytes();
        all.video += level.tilesets.iter().map(|tileset| counted.add(&tileset.image)).sum::<usize>();
        all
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
        let mut counted = Counted::default();
        for assets in [shared].into_iter().chain(bundle.map(|bundle| &bundle.assets)) {
            video.extend(assets.pictures().map(|(noun, name, image)| (format!("{noun} {name}"), counted.add(image))));
            video.extend(assets.models.iter().map(|(name, model)| (format!("model {name}"), model.video_bytes())));
            video.extend(assets.fonts.iter().map(|(name, font)| (format!("font {name}"), font.video_bytes())));
            sound.extend(assets.sounds.iter().map(|(name, sound)| (format!("sound {name}"), sound.sound_bytes())));
        }
        if let Some(Bundle { level, .. }) = bundle {
            video.extend(level.tilesets.iter().map(|set| (format!("tileset {}", set.name), counted.add(&set.image))));
            for (area, layer) in level.areas.iter().flat_map(|area| area.layers.iter().map(move |layer| (area, layer)))
            {
                maps.push((format!("layer {} of area {}", layer.path(), area.name), layer.ram_bytes()));
            }
            let layers: usize = maps.iter().map(|(_, bytes)| bytes).sum();
            maps.push(("properties and shapes".into(), level.ram_bytes() - layers));
        }
        let memory = |name, limit, mut items: Vec<(String, usize)>, remedy| {
            items.retain(|&(_, bytes)| bytes > 0);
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
