//! Perlin's gradient noise. Its numbers are part of what replays show, so they never change, as a crate's might.

use glam::{DVec3, I64Vec3};

use crate::random::Random;

/// No value is further from 0 than this, before it is scaled.
const PEAK: f64 = 1.04;

/// Towards the middles of a cube's edges.
const GRADIENTS: [[i8; 3]; 12] = [
    [1, 1, 0],
    [-1, 1, 0],
    [1, -1, 0],
    [-1, -1, 0],
    [1, 0, 1],
    [-1, 0, 1],
    [1, 0, -1],
    [-1, 0, -1],
    [0, 1, 1],
    [0, -1, 1],
    [0, 1, -1],
    [0, -1, -1],
];

/// Each layer lies this much further on, so that it is not 0 at whole numbers, and nor are all layers at once.
const SHIFT: DVec3 = DVec3::new(0.3819, 0.2361, 0.6180);

/// From -1 to 1, and about one bump to a unit. Each further octave is twice as fine and half as strong.
pub fn noise(at: DVec3, seed: u64, octaves: u32) -> f64 {
    let mut sum = 0.0;
    let mut most = 0.0;
    for octave in 0..octaves {
        let scale = f64::from(1 << octave);
        sum += layer(at * scale + SHIFT * f64::from(octave + 1), seed.wrapping_add(u64::from(octave) << 48)) / scale;
        most += PEAK / scale;
    }
    sum / most
}

fn layer(at: DVec3, seed: u64) -> f64 {
    let cell = at.floor();
    let within = at - cell;
    let eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let from_corner = |bits: i64| {
        let corner = I64Vec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let place = cell.as_i64vec3().wrapping_add(corner).to_array();
        let hash = place
            .into_iter()
            .fold(Random::new(seed).bits(), |hash, step| Random::new(hash ^ step.cast_unsigned()).bits());
        let gradient = DVec3::from(GRADIENTS[(hash % 12) as usize].map(f64::from));
        let weight = (1.0 - corner.as_dvec3() - eased).abs().element_product();
        gradient.dot(within - corner.as_dvec3()) * weight
    };
    (0..8).map(from_corner).sum()
}
