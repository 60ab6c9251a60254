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

/// Fills `out` with every `step`th place of `samples`, from `position`. Those two have 32 bits of fraction, and count
/// from `samples[HISTORY]`.
pub fn resample(samples: &[i16], mut position: u64, step: u64, out: &mut [i32]) {
    let phases = WEIGHTS.as_slice();
    for sample in out {
        let weights = &phases[(position as u32 >> (32 - PHASE_BITS)) as usize];
        let taps = samples[(position >> 32) as usize..].first_chunk().expect("the window holds every tap");
        *sample = (dot(taps, weights) + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
        position += step;
    }
}

#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn dot(a: &[i16; TAPS], b: &[i16; TAPS]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

/// The compiler finds this instruction by itself for other processors, and not for WebAssembly.
#[cfg(target_feature = "simd128")]
#[inline(always)]
fn dot(a: &[i16; TAPS], b: &[i16; TAPS]) -> i32 {
    use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, i32x4_extract_lane as lane, v128};

    let (a, b): ([v128; 2], [v128; 2]) = (bytemuck::cast(*a), bytemuck::cast(*b));
    let sums = i32x4_add(i32x4_dot_i16x8(a[0], b[0]), i32x4_dot_i16x8(a[1], b[1]));
    lane::<0>(sums) + lane::<1>(sums) + lane::<2>(sums) + lane::<3>(sums)
}
