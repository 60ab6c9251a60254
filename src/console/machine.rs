//! All of the console's state that is outside Lua. It holds no pointer into Lua, so a clone is a snapshot.

use super::{Cast, Fault, Library, Log, MemoryCard, Origins, Watches};
use crate::audio::{Cues, Mixer};
use crate::cart::Cartridge;
use crate::effects::Effects;
use crate::input::Controls;
use crate::video::{Corner, DisplayList};
use crate::world::Ground;

#[derive(Clone)]
pub struct Machine {
    /// 0 while `main.lua` and `init` run.
    pub tick: u64,
    pub seed: u64,
    pub library: Library,
    pub cast: Cast,
    pub effects: Effects,
    pub controls: Controls,
    pub list: DisplayList,
    /// Memory for a call to use again. It holds no state.
    pub corners: Vec<Corner>,
    pub mixer: Mixer,
    pub card: MemoryCard,
    pub watches: Watches,
    /// These three are of this tick.
    pub printed: String,
    pub log: Log,
    pub cues: Cues,
    pub origins: Option<Box<Origins>>,
    /// The CPU that the latest tick took.
    pub work: u64,
    pub fault: Option<Fault>,
}

impl Machine {
    pub fn new(cartridge: Cartridge, seed: u64, card: MemoryCard) -> Self {
        Self {
            tick: 0,
            seed,
            list: DisplayList::new(cartridge.manifest().screen),
            library: Library { cartridge, stage: None },
            cast: Cast::default(),
            effects: Effects::new(seed),
            corners: Vec::new(),
            controls: Controls::default(),
            mixer: Mixer::default(),
            card,
            watches: Watches::default(),
            printed: String::new(),
            log: Log::default(),
            cues: Cues::default(),
            origins: None,
            work: 0,
            fault: None,
        }
    }

    /// What it takes of main RAM, beside Lua.
    pub fn ram_bytes(&self) -> usize {
        self.library.stage.as_ref().map_or(0, |stage| stage.ram_bytes) + self.cast.ram_bytes()
    }

    pub fn ground(&self) -> Option<Ground<'_>> {
        self.library.stage.as_ref().map(|stage| stage.ground(self.tick))
    }
}
