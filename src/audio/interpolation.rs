//! Reads a recording between its samples.

use std::f64::consts::PI;
use std::sync::LazyLock;

pub const TAPS: usize = 16;

/// How many of the taps lie before the sample at or just before the position.
pub const HISTORY: usize = TAPS / 2 - 1;

const PHASE_BITS: u32 = 10;
const WEIGHT_BITS: u32 = 14;

/// A low-pass filter's response `offset` samples from its centre: a sinc in a Blackman window `reach` to each side.
pub fn windowed_sinc(offset: f64, reach: f64) -> f64 {
    let window = 0.42 + 0.5 * libm::cos(PI * offset / reach) + 0.08 * libm::cos(2.0 * PI * offset / reach);
    if offset == 0.0 { 1.0 } else { libm::sin(PI * offset) / (PI * offset) * window }
}

/// Each phase adds up to exactly one, and phase 0 passes samples through untouched.
static WEIGHTS: LazyLock<Vec<[i16; TAPS]>> = LazyLock::new(|| {
    let weights = |phase: u32| {
        let centre = HISTORY as f64 + f64::from(phase) / f64::from(1 << PHASE_BITS);
        let weight = |tap| windowed_sinc(tap as f64 - centre, TAPS as f64 / 2.0) * f64::from(1 << WEIGHT_BITS);
        let mut weights: [i16; TAPS] = std::array::from_fn(|tap| weight(tap).round() as i16);
        weights[centre.round() as usize] += (1 << WEIGHT_BITS) - weights.iter().sum::<i16>();
        weights
    };
    (0..1 << PHASE_BITS).map(weights).collect()
});

/// `position` has 32 bits of fraction, and counts from `samples[HISTORY]`.
pub fn sample_at(samples: &[i16], position: u64) -> i32 {
    let weights = &WEIGHTS[(position as u32 >> (32 - PHASE_BITS)) as usize];
    let taps = &samples[(position >> 32) as usize..][..TAPS];
    let sum: i32 = taps.iter().zip(weights).map(|(&sample, &weight)| i32::from(sample) * i32::from(weight)).sum();
    (sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS
}
