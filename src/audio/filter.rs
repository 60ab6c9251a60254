//! A voice's low-pass filter: two poles, flat up to its cutoff, in the state-variable form that can be swept.

use std::f64::consts::{PI, SQRT_2};

use super::SAMPLE_RATE;

pub const LEAST_CUTOFF: f64 = 20.0;

/// At this there is no filter.
pub const OPEN_CUTOFF: f64 = 20_000.0;

const WEIGHT_BITS: u32 = 28;

/// Below a sample's own bits, so that a low cutoff does not stick.
const SPARE_BITS: u32 = 12;

/// What it keeps of one channel.
#[derive(Clone, Copy)]
pub(super) struct LowPass {
    band: i64,
    low: i64,
}

impl LowPass {
    /// As if it had always been given one sample.
    pub fn settled(sample: i32) -> Self {
        Self { band: 0, low: i64::from(sample) << SPARE_BITS }
    }

    pub fn run(&mut self, hertz: f64, samples: &mut [i32]) {
        let slope = libm::tan(PI * hertz / f64::from(SAMPLE_RATE));
        let first = 1.0 / (1.0 + slope * (slope + SQRT_2));
        let [first, second, third] = [first, first * slope, first * slope * slope]
            .map(|weight| (weight * f64::from(1 << WEIGHT_BITS)).round() as i64);
        for sample in samples {
            let high = (i64::from(*sample) << SPARE_BITS) - self.low;
            let band = (first * self.band + second * high) >> WEIGHT_BITS;
            let low = self.low + ((second * self.band + third * high) >> WEIGHT_BITS);
            self.band = 2 * band - self.band;
            self.low = 2 * low - self.low;
            *sample = ((low + (1 << (SPARE_BITS - 1))) >> SPARE_BITS) as i32;
        }
    }
}
