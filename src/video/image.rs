//! A named piece of art: its frames, and what the artist said about them.

use std::collections::BTreeMap;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Rect, Texture};

const THIRDS_PER_TICK: u32 = 50;

/// A sprite, a sheet or a tileset. Shared through `Arc`, so a display list keeps alive what it draws.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Image {
    pub frames: Vec<Texture>,
    /// Milliseconds for each frame, or none at all.
    pub durations: Vec<u32>,
    pub animations: BTreeMap<String, Animation>,
    /// Each slice's keys, in order of frame.
    pub slices: BTreeMap<String, Vec<Slice>>,
}

impl Image {
    pub fn from_frames(frames: Vec<Texture>) -> Self {
        Self { frames, ..Self::default() }
    }

    pub fn video_bytes(&self) -> usize {
        self.frames.iter().map(Texture::video_bytes).sum()
    }

    pub fn texels(&self) -> u64 {
        self.frames.iter().map(|frame| frame.size().element_product().max(1) as u64).sum()
    }

    pub fn is_valid(&self) -> bool {
        self.frames.iter().all(Texture::is_valid)
            && self.animations.values().all(|animation| animation.fits(self.frames.len()))
    }

    /// The key of a slice that holds on a frame, counted from 0.
    pub fn slice(&self, name: &str, frame: u32) -> Option<&Slice> {
        let keys = self.slices.get(name)?;
        keys.iter().rfind(|key| key.from_frame <= frame).or(keys.first())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    pub from_frame: u32,
    pub bounds: Rect,
    /// The part that stretches in a nine-slice, from the top left of `bounds`.
    pub center: Option<Rect>,
    pub pivot: Option<IVec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Playback {
    #[default]
    Loop,
    /// Stays on the last frame.
    Once,
}

/// Reverse and ping-pong are spelled out in `steps`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// A frame, counted from 0, and how long it shows in thirds of a millisecond. In those, a tick is whole too.
    pub steps: Vec<(u32, u32)>,
    pub playback: Playback,
}

impl Animation {
    /// The length of a step.
    pub fn milliseconds(count: u32) -> u32 {
        count.saturating_mul(3)
    }

    /// The length of a step.
    pub fn ticks(count: u32) -> u32 {
        count.saturating_mul(THIRDS_PER_TICK)
    }

    /// Goes through `steps` and back again, without showing either end twice.
    pub fn ping_pong(mut steps: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
        let back: Vec<_> = steps.iter().skip(1).rev().skip(1).copied().collect();
        steps.extend(back);
        steps
    }

    pub fn fits(&self, frames: usize) -> bool {
        !self.steps.is_empty() && self.steps.iter().all(|&(frame, _)| (frame as usize) < frames)
    }

    fn length(&self) -> u64 {
        self.steps.iter().map(|&(_, duration)| u64::from(duration)).sum::<u64>().max(1)
    }

    /// How many times it has played through after `ticks`.
    pub fn passes(&self, ticks: u64) -> u64 {
        let passes = ticks.saturating_mul(THIRDS_PER_TICK.into()) / self.length();
        if self.playback == Playback::Once { passes.min(1) } else { passes }
    }

    pub fn frame_at(&self, ticks: u64) -> u32 {
        let mut time = ticks.saturating_mul(THIRDS_PER_TICK.into());
        if self.playback == Playback::Loop {
            time %= self.length();
        }
        let showing = self.steps.iter().find(|&&(_, duration)| match time.checked_sub(duration.into()) {
            Some(rest) => {
                time = rest;
                false
            }
            None => true,
        });
        showing.or(self.steps.last()).map_or(0, |&(frame, _)| frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playback_follows_durations() {
        let steps = Animation::ping_pong(vec![
            (0, Animation::milliseconds(100)),
            (1, Animation::ticks(3)),
            (2, Animation::ticks(6)),
        ]);
        let mut animation = Animation { steps, playback: Playback::Loop };
        assert_eq!([0, 5, 6, 8, 9, 15, 18].map(|tick| animation.frame_at(tick)), [0, 0, 1, 1, 2, 1, 0]);
        assert_eq!([17, 18, 36].map(|tick| animation.passes(tick)), [0, 1, 2]);
        animation.playback = Playback::Once;
        assert_eq!((animation.frame_at(500), animation.passes(500)), (1, 1));
    }
}
