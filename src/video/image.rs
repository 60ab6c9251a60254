//! A named piece of art: its frames, and what the artist said about them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::{Rect, Texture};

const THIRDS_PER_TICK: u32 = 50;

/// Images that are made of one picture share these, and so take video RAM once.
pub type Frames = Arc<[Texture]>;

/// A sprite, a sheet or a tileset. Shared through `Arc`, so a display list keeps alive what it draws.
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub frames: Frames,
    /// Milliseconds for each frame, or none at all.
    pub durations: Vec<u32>,
    pub animations: BTreeMap<String, Animation>,
    /// Each slice's keys, in order of frame.
    pub slices: BTreeMap<String, Vec<Slice>>,
}

impl Image {
    pub fn from_frames(frames: Vec<Texture>) -> Self {
        Self { frames: frames.into(), ..Self::default() }
    }

    pub fn video_bytes(&self) -> usize {
        self.frames.iter().map(Texture::video_bytes).sum()
    }

    pub fn texels(&self) -> u64 {
        self.frames.iter().map(|frame| frame.size().element_product().max(1) as u64).sum()
    }

    pub fn is_valid(&self) -> bool {
        self.animations.values().all(|animation| animation.fits(self.frames.len()))
    }

    /// The key of a slice that holds on a frame, counted from 0.
    pub fn slice(&self, name: &str, frame: u32) -> Option<&Slice> {
        let keys = self.slices.get(name)?;
        let begun = keys.partition_point(|key| key.from_frame <= frame);
        keys.get(begun.saturating_sub(1))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub from_frame: u32,
    pub bounds: Rect,
    /// The part that stretches in a nine-slice, from the top left of `bounds`.
    pub center: Option<Rect>,
    pub pivot: Option<IVec2>,
}

impl Slice {
    /// Puts keys in order of frame, and keeps what they mean as a file lists them: on a frame, the last key that has
    /// begun holds, or else the first.
    pub fn in_order(mut keys: Vec<Self>) -> Vec<Self> {
        if keys.is_sorted_by_key(|key| key.from_frame) {
            return keys;
        }
        keys[0].from_frame = 0;
        let mut ordered: Vec<Self> = Vec::new();
        for key in keys {
            ordered.truncate(ordered.partition_point(|earlier| earlier.from_frame < key.from_frame));
            ordered.push(key);
        }
        ordered
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Playback {
    #[default]
    Loop,
    /// Stays on the last frame.
    Once,
}

/// Reverse and ping-pong are spelled out in `steps`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    steps: Vec<(u32, u32)>,
    /// The time at which each step ends.
    ends: Vec<u64>,
    pub playback: Playback,
}

impl Animation {
    pub fn new(steps: Vec<(u32, u32)>, playback: Playback) -> Self {
        let mut time = 0;
        let ends = steps.iter().map(|&(_, duration)| {
            time += u64::from(duration);
            time
        });
        Self { ends: ends.collect(), steps, playback }
    }

    /// A frame, counted from 0, and how long it shows in thirds of a millisecond. In those, a tick is whole too.
    pub fn steps(&self) -> &[(u32, u32)] {
        &self.steps
    }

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
        self.ends.last().map_or(1, |&end| end.max(1))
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
        let showing = self.steps.get(self.ends.partition_point(|&end| end <= time));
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
        let mut animation = Animation::new(steps, Playback::Loop);
        assert_eq!([0, 5, 6, 8, 9, 15, 18].map(|tick| animation.frame_at(tick)), [0, 0, 1, 1, 2, 1, 0]);
        assert_eq!([17, 18, 36].map(|tick| animation.passes(tick)), [0, 1, 2]);
        animation.playback = Playback::Once;
        assert_eq!((animation.frame_at(500), animation.passes(500)), (1, 1));
    }

    #[test]
    fn a_step_of_no_length_shows_only_at_the_end() {
        let animation = Animation::new(vec![(0, 0), (1, 50), (2, 0), (3, 50), (4, 0)], Playback::Once);
        assert_eq!([0, 1, 2].map(|tick| animation.frame_at(tick)), [1, 3, 4]);
        assert_eq!(Animation::new(vec![(5, 0), (6, 0)], Playback::Loop).frame_at(9), 6);
    }

    #[test]
    fn the_last_key_that_has_begun_holds_in_any_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = rng.i32(0..6);
            let key = |x| Slice { from_frame: rng.u32(0..6), bounds: Rect::new(x, 0, 1, 1), center: None, pivot: None };
            let keys: Vec<Slice> = (0..count).map(key).collect();
            let image = Image { slices: [("a".into(), Slice::in_order(keys.clone()))].into(), ..Image::default() };
            for frame in 0..7 {
                let wanted = keys.iter().rfind(|key| key.from_frame <= frame).or(keys.first());
                assert_eq!(image.slice("a", frame).map(|key| key.bounds), wanted.map(|key| key.bounds));
            }
        }
    }
}
