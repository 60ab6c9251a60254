//! The chip's one effect: an echo or a reverb. Both are delay lines that feed back.
//!
//! No line is shorter than a tick.
//! What comes out in a tick is therefore known before it, and listening changes nothing.

use std::sync::Arc;

use super::{FRAMES_PER_TICK, SAMPLE_RATE, Sum};

/// Factors are out of `1 << FACTOR_BITS`.
const FACTOR_BITS: u32 = 15;

/// In frames. They are primes, so that few echoes fall together.
const REVERB_LINES: [usize; 8] = [809, 1013, 1259, 1531, 1823, 2137, 2473, 2857];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Room {
    /// The ticks between echoes, and the share of each that is left in the next.
    Echo { ticks: u32, feedback: f64 },
    /// The ticks in which it dies away by 60 decibels.
    Reverb { ticks: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub room: Room,
    pub volume: f64,
    /// How much sooner high notes die, from 0 to 1.
    pub damping: f64,
}

#[derive(Clone)]
struct Line {
    /// A ring. The oldest is at `next`.
    samples: Vec<i32>,
    next: usize,
    feedback: i64,
    /// What the damping gave last.
    smoothed: i64,
}

#[derive(Clone)]
pub(super) struct Unit {
    pub effect: Effect,
    /// Those of even number are on the left.
    lines: Arc<Vec<Line>>,
}

fn factor(share: f64) -> i64 {
    (share * f64::from(1 << FACTOR_BITS)).round() as i64
}

/// It rounds towards zero, so that a tail ends.
fn times(sample: i64, factor: i64) -> i64 {
    sample * factor / (1 << FACTOR_BITS)
}

impl Room {
    /// Each line's length, and the share of its output that goes round again.
    fn lines(self) -> Vec<(usize, f64)> {
        match self {
            Self::Echo { ticks, feedback } => vec![(ticks as usize * FRAMES_PER_TICK, feedback); 2],
            Self::Reverb { ticks } => {
                let frames = f64::from(ticks * SAMPLE_RATE / 60);
                // Mixing the lines makes each louder by the root of their number.
                let feedback =
                    |length: usize| libm::pow(0.001, length as f64 / frames) / (REVERB_LINES.len() as f64).sqrt();
                REVERB_LINES.map(|length| (length, feedback(length))).into()
            }
        }
    }
}

impl Line {
    fn coming(&self) -> impl Iterator<Item = i64> {
        self.samples[self.next..].iter().chain(&self.samples).map(|&sample| sample.into())
    }
}

impl Unit {
    /// What still rings in `before` goes on, if its lines are as long.
    pub fn new(effect: Effect, before: Option<&Self>) -> Self {
        let line = |(index, (length, feedback)): (usize, (usize, f64))| {
            let old = before.and_then(|before| before.lines.get(index)).filter(|old| old.samples.len() == length);
            let silent = || Line { samples: vec![0; length], next: 0, feedback: 0, smoothed: 0 };
            Line { feedback: factor(feedback), ..old.cloned().unwrap_or_else(silent) }
        };
        Self { effect, lines: Arc::new(effect.room.lines().into_iter().enumerate().map(line).collect()) }
    }

    /// The CPU that a tick of it takes.
    pub fn work(&self) -> usize {
        self.lines.iter().map(|line| FRAMES_PER_TICK + line.samples.len() / 32).sum()
    }

    /// Adds this tick's echoes.
    pub fn mix(&self, out: &mut Sum) {
        let volume = factor(self.effect.volume * 2.0 / self.lines.len() as f64);
        for (index, line) in self.lines.iter().enumerate() {
            for (frame, sample) in out.iter_mut().zip(line.coming()) {
                frame[index % 2] += times(sample, volume) as i32;
            }
        }
    }

    /// Takes in what the voices have sent in the tick that has been played.
    pub fn advance(&mut self, sent: &Sum) {
        let lines = Arc::make_mut(&mut self.lines);
        let kept = factor(self.effect.damping * 0.9);
        let mut returning = [0; REVERB_LINES.len()];
        for frame in sent {
            for (line, returning) in lines.iter_mut().zip(&mut returning) {
                let sample = i64::from(line.samples[line.next]);
                line.smoothed = times(sample, (1 << FACTOR_BITS) - kept) + times(line.smoothed, kept);
                *returning = times(line.smoothed, line.feedback);
            }
            if lines.len() == returning.len() {
                scatter(&mut returning);
            }
            for (index, (line, returning)) in lines.iter_mut().zip(returning).enumerate() {
                line.samples[line.next] = (returning + i64::from(frame[index % 2])).clamp(-1 << 24, 1 << 24) as i32;
                line.next = if line.next + 1 == line.samples.len() { 0 } else { line.next + 1 };
            }
        }
    }
}

/// The Hadamard transform, which gives each line a share of every other.
fn scatter(samples: &mut [i64; REVERB_LINES.len()]) {
    for stride in [1, 2, 4] {
        for first in (0..samples.len()).filter(|index| index & stride == 0) {
            let [a, b] = [samples[first], samples[first + stride]];
            samples[first] = a + b;
            samples[first + stride] = a - b;
        }
    }
}
