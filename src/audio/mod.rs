//! The sound chip: an integer mixer that advances by the tick.
//!
//! A tick changes only the voices' state. Samples are a function of that state, so a run that nobody listens to
//! never mixes them, but for the voices that feed a filter or the echo.

pub mod adpcm;
pub mod codec;
mod cues;
mod echo;
mod filter;
mod interpolation;
mod mixer;
mod source;
mod voice;

pub use cues::Cues;
pub use echo::{Effect, Room};
pub use filter::{LEAST_CUTOFF, OPEN_CUTOFF};
pub use interpolation::windowed_sinc;
pub use mixer::{MAX_VOICES, Mixer, VoiceId};
pub use source::{Layout, Sound, Track};
pub use voice::{MAX_PITCH, MAX_VOLUME, Settings};

pub const SAMPLE_RATE: u32 = 48_000;

/// Pairs of samples, left then right.
pub const FRAMES_PER_TICK: usize = 800;

/// A tick of samples before they are clipped.
type Sum = [[i32; 2]; FRAMES_PER_TICK];
