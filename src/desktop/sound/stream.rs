//! The queue as an endless source. It never ends, since rodio would drop it for good.

use std::sync::Arc;
use std::time::Duration;

use super::{CHANNELS, RATE, Shared};

/// A millisecond. The queue is locked, and the clock read, once for this many.
const BLOCK_FRAMES: usize = 48;

pub struct Stream {
    shared: Arc<Shared>,
    block: [[i16; 2]; BLOCK_FRAMES],
    /// Samples of the block that have been given.
    given: usize,
}

impl Stream {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self { shared, block: [[0; 2]; BLOCK_FRAMES], given: 0 }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.given == 2 * BLOCK_FRAMES {
            self.shared.queue().take(&mut self.block, self.shared.start.elapsed());
            self.given = 0;
        }
        let sample = self.block.as_flattened()[self.given];
        self.given += 1;
        Some(f32::from(sample) / 32768.0)
    }
}

impl rodio::Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        CHANNELS
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
