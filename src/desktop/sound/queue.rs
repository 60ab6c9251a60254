//! Holds samples between the tick's clock and the device's, which never quite agree.

use std::collections::VecDeque;

use crate::audio::FRAMES_PER_TICK;

/// Frames that should still be waiting when a tick arrives: 12 ms, a little more than the device takes at once.
const TARGET: usize = 576;

/// More than this is dropped: 30 ms.
const MOST: usize = 1440;

/// A tick is played up to this many frames long or short, which is too little to hear.
const MAX_STRETCH: i32 = 4;

#[derive(Default)]
pub struct Queue {
    frames: VecDeque<[i16; 2]>,
    /// How far the waiting frames have lately been over the target.
    excess: f32,
    last: [i16; 2],
    ran_dry: bool,
}

impl Queue {
    pub fn push(&mut self, tick: &[[i16; 2]; FRAMES_PER_TICK]) {
        if self.frames.len() > MOST {
            self.frames.drain(..self.frames.len() - TARGET);
        } else if std::mem::take(&mut self.ran_dry) {
            self.frames.resize(TARGET, [0; 2]);
        }
        self.excess += (self.frames.len() as f32 - TARGET as f32 - self.excess) / 16.0;
        let stretch = ((-self.excess / 64.0) as i32).clamp(-MAX_STRETCH, MAX_STRETCH);
        let (last_in, last_out) = (FRAMES_PER_TICK as i32 - 1, FRAMES_PER_TICK as i32 + stretch - 1);
        self.frames.extend((0..=last_out).map(|index| {
            let (before, part) = ((index * last_in / last_out) as usize, index * last_in % last_out);
            let (from, to) = (tick[before], tick[(before + 1).min(FRAMES_PER_TICK - 1)]);
            [0, 1].map(|side| {
                (i32::from(from[side]) + (i32::from(to[side]) - i32::from(from[side])) * part / last_out) as i16
            })
        }));
    }

    /// With nothing waiting, the last sample dies away, which clicks less than a jump to silence.
    pub fn pop(&mut self) -> [i16; 2] {
        self.ran_dry |= self.frames.is_empty();
        self.last = self.frames.pop_front().unwrap_or(self.last.map(|sample| (i32::from(sample) * 63 / 64) as i16));
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_with_a_wrong_clock_neither_lags_nor_runs_dry() {
        for device_rate in [47_880, 48_000, 48_120] {
            let (mut queue, mut taken) = (Queue::default(), 0);
            queue.pop();
            for tick in 1..20_000_u64 {
                assert!(tick == 1 || (!queue.ran_dry && queue.frames.len() <= MOST), "tick {tick} at {device_rate} Hz");
                queue.push(&[[1000; 2]; FRAMES_PER_TICK]);
                while taken + 480 <= tick * device_rate / 60 {
                    (0..480).for_each(|_| _ = queue.pop());
                    taken += 480;
                }
            }
        }
    }

    #[test]
    fn a_burst_of_ticks_does_not_leave_the_sound_behind() {
        let mut queue = Queue::default();
        (0..50).for_each(|_| queue.push(&[[1; 2]; FRAMES_PER_TICK]));
        assert!(queue.frames.len() <= MOST + FRAMES_PER_TICK);
    }
}
