//! A picture is stored once, however many images are made of it.

use rustc_hash::FxHashMap;

use crate::video::Frames;

/// The frames of each image that has its own, numbered in the order of storing: sprites by name, the parts of models,
/// and tilesets. A level's go on from those of the shared assets.
#[derive(Clone, Default)]
pub struct Sheets {
    all: Vec<Frames>,
    /// By address.
    numbers: FxHashMap<usize, u32>,
    #[cfg(test)]
    is_forgetful: bool,
}

impl Sheets {
    /// Has each image stored with frames of its own, as version 1 did.
    #[cfg(test)]
    pub fn forgetful() -> Self {
        Self { is_forgetful: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, number: u32) -> Option<&Frames> {
        self.all.get(number as usize)
    }

    pub fn number_of(&self, frames: &Frames) -> Option<u32> {
        #[cfg(test)]
        if self.is_forgetful {
            return None;
        }
        self.numbers.get(&frames.as_ptr().addr()).copied().filter(|_| !frames.is_empty())
    }

    pub fn add(&mut self, frames: Frames) -> Frames {
        self.numbers.insert(frames.as_ptr().addr(), self.all.len() as u32);
        self.all.push(frames.clone());
        frames
    }
}
