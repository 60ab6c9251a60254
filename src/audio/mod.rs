//! The sound chip: an integer mixer that advances by the tick.
//!
//! A tick changes only the voices' state. Samples are a function of that state, so a run that nobody listens to
//! never mixes them.

pub mod codec;
mod cues;
mod interpolation;
mod mixer;
mod source;
mod voice;

pub use cues::Cues;
pub use interpolation::windowed_sinc;
pub use mixer::{MAX_VOICES, Mixer, VoiceId};
pub use source::{Layout, Sound, Track};
pub use voice::{MAX_PITCH, MAX_VOLUME, Settings};

pub const SAMPLE_RATE: u32 = 48_000;

/// Pairs of samples, left then right.
pub const FRAMES_PER_TICK: usize = 800;
