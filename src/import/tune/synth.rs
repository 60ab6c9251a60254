//! One note of one instrument. It uses only exact arithmetic and `libm`, so it is the same on every machine.

use std::f64::consts::TAU;

use crate::random::Random;

pub const RATE: u32 = 24_000;

const VIBRATO_HERTZ: f64 = 5.5;

/// No envelope is sharper than this many seconds, since that would click.
const SHARPEST: f64 = 0.002;

/// Pitch is worked out anew once in this many samples.
const CONTROL_PERIOD: usize = 16;

#[derive(Clone, Copy, Default)]
pub enum Wave {
    #[default]
    Square,
    Triangle,
    Saw,
    Sine,
    Noise,
}

impl Wave {
    pub const NAMES: [(&str, Self); 5] = [
        ("square", Self::Square),
        ("triangle", Self::Triangle),
        ("saw", Self::Saw),
        ("sine", Self::Sine),
        ("noise", Self::Noise),
    ];
}

#[derive(Clone, Copy)]
pub struct Note {
    /// In semitones from the A of 440 Hz.
    pub pitch: i32,
    pub step: u32,
    pub steps: u32,
}

/// Times are in seconds, and `slide` and `vibrato` in semitones.
pub struct Instrument {
    pub wave: Wave,
    pub volume: f64,
    pub attack: f64,
    pub decay: f64,
    pub sustain: f64,
    pub release: f64,
    pub duty: f64,
    pub slide: f64,
    pub vibrato: f64,
}

impl Default for Instrument {
    fn default() -> Self {
        Self {
            wave: Wave::Square,
            volume: 0.5,
            attack: 0.0,
            decay: 0.2,
            sustain: 0.6,
            release: 0.05,
            duty: 0.5,
            slide: 0.0,
            vibrato: 0.0,
        }
    }
}

/// Rounds off a jump at phase 0, which would otherwise alias.
fn rounding(phase: f64, step: f64) -> f64 {
    let (after, before) = (1.0 - phase / step, 1.0 + (phase - 1.0) / step);
    before.max(0.0) * before.max(0.0) - after.max(0.0) * after.max(0.0)
}

impl Instrument {
    fn level(&self, time: f64, held: f64) -> f64 {
        let (attack, pressed) = (self.attack.max(SHARPEST), time.min(held));
        let undecayed = (1.0 - (pressed - attack).max(0.0) / self.decay.max(SHARPEST)).max(0.0);
        let unreleased = (1.0 - (time - pressed) / self.release.max(SHARPEST)).max(0.0);
        (pressed / attack).min(1.0)
            * (self.sustain + (1.0 - self.sustain) * undecayed * undecayed)
            * unreleased
            * unreleased
    }

    pub fn play(&self, pitch: i32, held: f64) -> Vec<f32> {
        let (length, mut random) = (held + self.release.max(SHARPEST), Random::new(0));
        let (mut phase, mut step, mut noise) = (0.0, 0.0, [0.0; 2]);
        let sample = |index: usize| {
            let time = index as f64 / f64::from(RATE);
            if index.is_multiple_of(CONTROL_PERIOD) {
                let bend = self.slide * time / length + self.vibrato * libm::sin(TAU * VIBRATO_HERTZ * time);
                // Noise has sixteen values to a cycle, so that a high note hisses and a low one rumbles.
                let hertz = if matches!(self.wave, Wave::Noise) { 16.0 * 440.0 } else { 440.0 };
                step = (hertz * libm::exp2((f64::from(pitch) + bend) / 12.0) / f64::from(RATE)).min(1.0);
            }
            let value = match self.wave {
                Wave::Sine => libm::sin(TAU * phase),
                Wave::Triangle => 4.0 * ((phase + 0.75) % 1.0 - 0.5).abs() - 1.0,
                Wave::Saw => 2.0 * phase - 1.0 - rounding(phase, step),
                Wave::Square => {
                    let level = if phase < self.duty { 1.0 - self.duty } else { -self.duty };
                    2.0 * level + rounding(phase, step) - rounding((phase + 1.0 - self.duty) % 1.0, step)
                }
                Wave::Noise => noise[0] + (noise[1] - noise[0]) * phase,
            };
            phase += step;
            if phase >= 1.0 {
                (phase, noise) = (phase - 1.0, [noise[1], random.between([-1.0, 1.0])]);
            }
            (value * self.level(time, held) * self.volume) as f32
        };
        (0..(length * f64::from(RATE)) as usize).map(sample).collect()
    }
}
