//! Holds samples between the tick's clock and the device's, which never quite agree.
//!
//! A device takes a period at once, whose length it does not tell and may change. So the queue measures the device's
//! lead: how many frames it has taken and cannot have played yet. The greatest lead is the period, and the lead plus
//! the frames that wait is the latency, which does not jump as a period is taken.
//! That is held a little over the period.

use std::collections::VecDeque;
use std::time::Duration;

use crate::audio::{FRAMES_PER_TICK, SAMPLE_RATE};

/// Frames for a tick that comes late: 8 ms.
const MARGIN: f32 = 384.0;

/// More than this over the target is dropped: 18 ms.
const MOST_EXCESS: f32 = 864.0;

/// No device plays faster than this, so its lead does not creep up.
const FASTEST_RATE: f32 = SAMPLE_RATE as f32 * 1.005;

/// Half a second. What takes more at once is no speaker.
const LONGEST_PERIOD: f32 = SAMPLE_RATE as f32 / 2.0;

/// Frames a tick by which the period is forgotten, so that one hiccup does not delay the sound for good.
const FORGETTING: f32 = 0.5;

/// A tick is played up to this many frames long or short, which is too little to hear.
const MAX_STRETCH: i32 = 4;

#[derive(Default)]
pub struct Queue {
    frames: VecDeque<[i16; 2]>,
    /// The lead as it was when frames were last taken.
    lead: f32,
    taken_at: Duration,
    period: f32,
    /// How far the latency has lately been over the target.
    excess: f32,
    last: [i16; 2],
    ran_dry: bool,
}

impl Queue {
    fn lead_at(&self, now: Duration) -> f32 {
        (self.lead - now.saturating_sub(self.taken_at).as_secs_f32() * FASTEST_RATE).max(0.0)
    }

    pub fn push(&mut self, tick: &[[i16; 2]; FRAMES_PER_TICK], now: Duration) {
        let target = self.period + MARGIN - self.lead_at(now);
        self.period = (self.period - FORGETTING).max(self.lead);
        if self.frames.len() as f32 > target + MOST_EXCESS {
            self.frames.drain(..self.frames.len() - target as usize);
        } else if std::mem::take(&mut self.ran_dry) {
            self.frames.resize(target as usize, [0; 2]);
        }
        self.excess += (self.frames.len() as f32 - target - self.excess) / 16.0;
        let stretch = ((-self.excess / 32.0) as i32).clamp(-MAX_STRETCH, MAX_STRETCH);
        self.frames.extend(stretched(tick, stretch));
    }

    /// With nothing waiting, the last sample dies away, which clicks less than a jump to silence.
    pub fn take(&mut self, block: &mut [[i16; 2]], now: Duration) {
        self.lead = (self.lead_at(now) + block.len() as f32).min(LONGEST_PERIOD);
        self.taken_at = now;
        self.period = self.period.max(self.lead);
        self.ran_dry |= self.frames.len() < block.len();
        for frame in block {
            let faded = self.last.map(|sample| (i32::from(sample) * 63 / 64) as i16);
            self.last = self.frames.pop_front().unwrap_or(faded);
            *frame = self.last;
        }
    }
}

/// A tick made longer by some frames, by linear interpolation.
fn stretched(tick: &[[i16; 2]; FRAMES_PER_TICK], stretch: i32) -> impl Iterator<Item = [i16; 2]> {
    let last_in = FRAMES_PER_TICK as i32 - 1;
    let last_out = last_in + stretch;
    (0..=last_out).map(move |index| {
        let before = (index * last_in / last_out) as usize;
        let part = index * last_in % last_out;
        let from = tick[before].map(i32::from);
        let to = tick[(before + 1).min(FRAMES_PER_TICK - 1)].map(i32::from);
        [0, 1].map(|side| (from[side] + (to[side] - from[side]) * part / last_out) as i16)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TONE: [[i16; 2]; FRAMES_PER_TICK] = [[1000; 2]; FRAMES_PER_TICK];

    /// Ticks come up to 4 ms late, and the device up to 1 ms.
    struct Simulation {
        queue: Queue,
        random: fastrand::Rng,
        ticks: u32,
        /// When the device next takes a period, in seconds.
        due: f64,
    }

    #[derive(Debug, Default)]
    struct Heard {
        gaps: u32,
        most_waiting: usize,
    }

    impl Simulation {
        fn new() -> Self {
            Self { queue: Queue::default(), random: fastrand::Rng::with_seed(1), ticks: 0, due: 0.0 }
        }

        fn run(&mut self, seconds: u32, period: usize, rate: u32) -> Heard {
            let mut heard = Heard::default();
            let mut block = vec![[0; 2]; period];
            for _ in 0..seconds * 60 {
                self.ticks += 1;
                let now = f64::from(self.ticks) / 60.0 + self.random.f64() * 0.004;
                while self.due < now {
                    let late = (self.due + self.random.f64() * 0.001).min(now);
                    self.queue.take(&mut block, Duration::from_secs_f64(late));
                    heard.gaps += u32::from(block.iter().any(|&frame| frame != TONE[0]));
                    self.due += period as f64 / f64::from(rate);
                }
                heard.most_waiting = heard.most_waiting.max(self.queue.frames.len());
                self.queue.push(&TONE, Duration::from_secs_f64(now));
            }
            heard
        }
    }

    #[test]
    fn there_is_no_gap_and_little_delay_at_any_period_or_rate() {
        for period in [64, 240, 441, 480, 512, 800, 940, 1024, 1600, 2048, 4096, 8192] {
            for rate in [47_880, 48_000, 48_120] {
                let mut simulation = Simulation::new();
                simulation.run(1, period, rate);
                let heard = simulation.run(60, period, rate);
                assert!(heard.gaps == 0 && heard.most_waiting < period + 800, "{period} at {rate} Hz: {heard:?}");
            }
        }
    }

    #[test]
    fn it_follows_a_period_that_changes() {
        let mut simulation = Simulation::new();
        simulation.run(5, 240, 48_000);
        simulation.run(1, 2048, 48_000);
        assert_eq!(simulation.run(10, 2048, 48_000).gaps, 0);
        assert_eq!(simulation.run(70, 240, 48_000).gaps, 0);
        assert!(simulation.run(1, 240, 48_000).most_waiting < 240 + 800);
    }

    #[test]
    fn a_burst_of_ticks_does_not_leave_the_sound_behind() {
        let mut queue = Queue::default();
        (0..50).for_each(|_| queue.push(&TONE, Duration::ZERO));
        assert!(queue.frames.len() < 3 * FRAMES_PER_TICK);
    }
}
