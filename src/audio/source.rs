//! What a voice can play: a sound in the chip's memory, or music that streams from the cartridge.

use std::sync::Arc;

use super::codec::{self, PAGE_FRAMES};
use super::{SAMPLE_RATE, adpcm};

/// A recording keeps its own rate, up to the console's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub rate: u32,
    pub channels: u8,
    pub frames: u32,
    /// A loop plays from the start to `loop_end`, and then again and again from `loop_start`.
    pub loop_start: u32,
    pub loop_end: u32,
}

impl Layout {
    pub fn is_valid(&self) -> bool {
        (1..=SAMPLE_RATE).contains(&self.rate)
            && matches!(self.channels, 1 | 2)
            && self.frames < 1 << 30
            && self.loop_start < self.loop_end
            && self.loop_end <= self.frames
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.frames) / f64::from(self.rate)
    }
}

#[derive(Debug)]
pub struct Sound {
    pub layout: Layout,
    /// Interleaved. Where they end early, the rest is silence.
    pub samples: Vec<i16>,
    /// What they were decoded from, if the chip holds them so.
    pub adpcm: Option<Vec<u8>>,
}

impl Sound {
    pub fn new(layout: Layout, samples: Vec<i16>) -> Self {
        Self { layout, samples, adpcm: None }
    }

    /// `None` if the bytes are not whole blocks.
    pub fn from_adpcm(layout: Layout, bytes: Vec<u8>) -> Option<Self> {
        let mut samples = adpcm::decode(&bytes, layout.channels.into())?;
        samples.truncate(layout.frames as usize * usize::from(layout.channels));
        Some(Self { layout, samples, adpcm: Some(bytes) })
    }

    pub fn sound_bytes(&self) -> usize {
        self.adpcm.as_ref().map_or(self.samples.len() * 2, Vec::len)
    }

    pub fn is_valid(&self) -> bool {
        self.layout.is_valid() && self.samples.len() <= self.layout.frames as usize * usize::from(self.layout.channels)
    }
}

/// Fetches one encoded page of a track, or says why it cannot.
pub type PageReader = dyn Fn(u32) -> Result<Vec<u8>, String> + Send + Sync;

#[derive(Clone)]
pub struct Track {
    pub name: Arc<str>,
    pub layout: Layout,
    pub read_page: Arc<PageReader>,
}

impl Track {
    pub fn page_count(&self) -> u32 {
        self.layout.frames.div_ceil(PAGE_FRAMES)
    }
}

#[derive(Clone)]
pub(super) enum Source {
    Sound(Arc<Sound>),
    /// With the decoded pages that this tick needs.
    Music(Track, Vec<(u32, Arc<[i16]>)>),
}

impl Source {
    pub fn layout(&self) -> Layout {
        match self {
            Self::Sound(sound) => sound.layout,
            Self::Music(track, _) => track.layout,
        }
    }

    /// Makes sure that [`Self::samples_from`] can give each of `frames`.
    pub fn fetch(&mut self, frames: impl Iterator<Item = u32>) -> Result<(), String> {
        let Self::Music(track, pages) = self else { return Ok(()) };
        let mut wanted: Vec<u32> = frames.map(|frame| frame / PAGE_FRAMES).collect();
        wanted.dedup();
        pages.retain(|(page, _)| wanted.contains(page));
        for page in wanted {
            if pages.iter().all(|&(held, _)| held != page) {
                let frames = PAGE_FRAMES.min(track.layout.frames - page * PAGE_FRAMES);
                let samples = codec::decode(&(track.read_page)(page)?, frames as usize, track.layout.channels.into());
                pages.push((page, samples.ok_or_else(|| format!("the music \"{}\" is damaged", track.name))?.into()));
            }
        }
        Ok(())
    }

    /// Interleaved samples from a frame on, as far as they lie together.
    pub fn samples_from(&self, frame: u32) -> &[i16] {
        let channels = usize::from(self.layout().channels);
        match self {
            Self::Sound(sound) => sound.samples.get(frame as usize * channels..).unwrap_or_default(),
            Self::Music(_, pages) => {
                let page = pages.iter().find(|&&(page, _)| page == frame / PAGE_FRAMES);
                page.map_or(&[], |(_, samples)| &samples[(frame % PAGE_FRAMES) as usize * channels..])
            }
        }
    }
}
