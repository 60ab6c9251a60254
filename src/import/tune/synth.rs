//! One note of one instrument. It uses only exact arithmetic and `libm`, so it is the same on every machine.

use std::f64::consts::TAU;

use crate::random::Random;

pub const RATE: u32 = 24_000;

const VIBRATO_HERTZ: f64 = 5.5;

/// No envelope is sharper than this many seconds, since that would click.
const SHARPEST: f64 = 0.002;

/// Pitch and loudness are worked out anew once in this many samples.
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

fn wrapped(phase: f64) -> f64 {
    if phase >= 1.0 { phase - 1.0 } else { phase }
}

/// Rounds off a jump at phase 0, which would otherwise alias.
fn rounding(phase: f64, step: f64) -> f64 {
    if phase >= step && phase <= 1.0 - step {
        return 0.0;
    }
    let (after, before) = (1.0 - phase / step, 1.0 + (phase - 1.0) / step);
    before.max(0.0) * before.max(0.0) - after.max(0.0) * after.max(0.0)
}

impl Instrument {
    /// The level at each time, of a note that is held for some seconds.
    fn envelope(&self, held: f64) -> impl Fn(f64) -> f64 {
        let [attack_rate, decay_rate, release_rate] =
            [self.attack, self.decay, self.release].map(|time| 1.0 / time.max(SHARPEST));
        let (peak, sustain, volume) = (self.attack.max(SHARPEST), self.sustain, self.volume);
        move |time| {
            let pressed = time.min(held);
            let undecayed = (1.0 - (pressed - peak).max(0.0) * decay_rate).max(0.0);
            let unreleased = (1.0 - (time - pressed) * release_rate).max(0.0);
            (pressed * attack_rate).min(1.0)
                * (sustain + (1.0 - sustain) * undecayed * undecayed)
                * unreleased
                * unreleased
                * volume
        }
    }

    pub fn play(&self, pitch: i32, held: f64) -> Vec<f32> {
        let (length, mut random) = (held + self.release.max(SHARPEST), Random::new(0));
        let (mut phase, mut step, mut noise) = (0.0, 0.0, [0.0; 2]);
        let (envelope, mut level, mut slope) = (self.envelope(held), 0.0, 0.0);
        let sample = |index: usize| {
            if index.is_multiple_of(CONTROL_PERIOD) {
                let [time, next] = [index, index + CONTROL_PERIOD].map(|index| index as f64 / f64::from(RATE));
                slope = (envelope(next) - level) / CONTROL_PERIOD as f64;
                let bend = self.slide * time / length + self.vibrato * libm::sin(TAU * VIBRATO_HERTZ * time);
                // Noise has sixteen values to a cycle, so that a high note hisses and a low one rumbles.
                let hertz = if matches!(self.wave, Wave::Noise) { 16.0 * 440.0 } else { 440.0 };
                step = (hertz * libm::exp2((f64::from(pitch) + bend) / 12.0) / f64::from(RATE)).min(1.0);
            }
            let value = match self.wave {
                Wave::Sine => libm::sin(TAU * phase),
                Wave::Triangle => 4.0 * (wrapped(phase + 0.75) - 0.5).abs() - 1.0,
                Wave::Saw => 2.0 * phase - 1.0 - rounding(phase, step),
                Wave::Square => {
                    let level = if phase < self.duty { 1.0 - self.duty } else { -self.duty };
                    2.0 * level + rounding(phase, step) - rounding(wrapped(phase + 1.0 - self.duty), step)
                }
                Wave::Noise => noise[0] + (noise[1] - noise[0]) * phase,
            };
            phase += step;
            if phase >= 1.0 {
                (phase, noise) = (phase - 1.0, [noise[1], random.between([-1.0, 1.0])]);
            }
            level += slope;
            (value * level) as f32
        };
        (0..(length * f64::from(RATE)) as usize).map(sample).collect()
    }
}
