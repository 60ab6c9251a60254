//! From the console's samples to the speakers, through rodio.

#[cfg(all(target_os = "linux", not(feature = "stock-drivers")))]
#[path = "alsa.rs"]
mod device;
#[cfg(not(all(target_os = "linux", not(feature = "stock-drivers"))))]
#[path = "stock.rs"]
mod device;
mod queue;

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use self::queue::Queue;
use crate::audio::{FRAMES_PER_TICK, SAMPLE_RATE};

const CHANNELS: NonZero<u16> = NonZero::new(2).unwrap();
const RATE: NonZero<u32> = NonZero::new(SAMPLE_RATE).unwrap();

/// What the device holds, in two periods. With the queue's 30 ms at most, sound is within 50 ms of the picture.
const DEVICE_FRAMES: u32 = 960;

pub struct Speakers {
    queue: Arc<Mutex<Queue>>,
    _device: device::Device,
}

impl Speakers {
    pub fn open() -> Result<Self, String> {
        let queue = Arc::new(Mutex::new(Queue::default()));
        let device = device::Device::open(Stream { queue: queue.clone(), right: None })?;
        Ok(Self { queue, _device: device })
    }

    pub fn play(&self, tick: &[[i16; 2]; FRAMES_PER_TICK]) {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).push(tick);
    }
}

/// The queue as an endless source. It never ends, since rodio would drop it for good.
struct Stream {
    queue: Arc<Mutex<Queue>>,
    right: Option<i16>,
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let sample = self.right.take().unwrap_or_else(|| {
            let [left, right] = self.queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
            self.right = Some(right);
            left
        });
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
