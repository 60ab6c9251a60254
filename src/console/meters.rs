//! How much of the hardware a game uses.

use super::CPU_PER_TICK;
use crate::audio::MAX_VOICES;
use crate::cart::{CARD_BYTES, MAIN_RAM, SOUND_RAM, VIDEO_RAM};
use crate::game::Machine;
use crate::video::{MAX_COVERED_PIXELS, MAX_PRIMITIVES};

/// An amount in use, and how much there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meter {
    /// In the same unit as `limit`.
    pub used: u64,
    /// A later release may raise it, and never lowers it.
    pub limit: u64,
}

impl Meter {
    /// 1.0 is full.
    pub fn share(&self) -> f64 {
        self.used as f64 / self.limit as f64
    }
}

/// One [`Meter`] for each part of the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Meters {
    /// Units of script work. A tick may go over, and at 20 times the limit it is a fault.
    pub cpu: Meter,
    /// Bytes of Lua's objects, garbage included, and of maps and entities.
    pub main_ram: Meter,
    /// Bytes of loaded textures and models, and of canvases.
    pub video_ram: Meter,
    /// Bytes of loaded sounds.
    pub sound_ram: Meter,
    /// Commands on the display list.
    pub primitives: Meter,
    /// The sum of their on-screen bounding boxes.
    pub covered_pixels: Meter,
    /// Sounds that are playing.
    pub voices: Meter,
    /// Bytes on the memory card.
    pub memory_card: Meter,
}

impl Meters {
    pub(super) fn of(machine: &Machine, ram_used: usize) -> Self {
        let meter = |used: usize, limit: usize| Meter { used: used as u64, limit: limit as u64 };
        let library = &machine.state.library;
        let footprint = library.footprint();
        Self {
            cpu: Meter { used: machine.output.work, limit: CPU_PER_TICK },
            main_ram: meter(ram_used, MAIN_RAM),
            video_ram: meter(footprint.video + library.made.canvases.video_bytes, VIDEO_RAM),
            sound_ram: meter(footprint.sound, SOUND_RAM),
            primitives: meter(machine.output.list.primitives(), MAX_PRIMITIVES),
            covered_pixels: Meter { used: machine.output.list.covered_pixels(), limit: MAX_COVERED_PIXELS },
            voices: meter(machine.state.mixer.busy_voices(), MAX_VOICES),
            memory_card: meter(machine.state.card.bytes(), CARD_BYTES),
        }
    }

    pub(crate) fn named(&self) -> [(&'static str, Meter); 8] {
        [
            ("cpu", self.cpu),
            ("main_ram", self.main_ram),
            ("video_ram", self.video_ram),
            ("sound_ram", self.sound_ram),
            ("primitives", self.primitives),
            ("covered_pixels", self.covered_pixels),
            ("voices", self.voices),
            ("memory_card", self.memory_card),
        ]
    }
}
