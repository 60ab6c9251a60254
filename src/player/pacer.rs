//! Sixty ticks a second, whatever the monitor does.

use std::time::Duration;

use crate::console::TICKS_PER_SECOND;

/// After a longer stall, the rest of the lost time is let go, so that the game does not race to catch up.
const MAX_CATCH_UP: u64 = 5;

/// Each tick's time is computed from the start, and not from the tick before, so errors never add up.
#[derive(Default)]
pub struct Pacer {
    /// Ticks that have been run or let go.
    passed: u64,
}

impl Pacer {
    /// How many ticks to run now.
    pub fn due(&mut self, elapsed: Duration) -> u64 {
        let begun = (elapsed.as_nanos() * u128::from(TICKS_PER_SECOND) / 1_000_000_000) as u64 + 1;
        (begun - std::mem::replace(&mut self.passed, begun)).min(MAX_CATCH_UP)
    }

    /// How long until the next tick.
    pub fn wait(&self, elapsed: Duration) -> Duration {
        (Duration::from_secs(self.passed) / TICKS_PER_SECOND + Duration::from_nanos(1)).saturating_sub(elapsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_of_late_wake_ups_does_not_drift() {
        let (mut pacer, mut now, mut ticks) = (Pacer::default(), Duration::ZERO, 0);
        let mut rng = fastrand::Rng::with_seed(1);
        while now < Duration::from_secs(3600) {
            ticks += pacer.due(now);
            now += pacer.wait(now) + Duration::from_micros(rng.u64(..10_000));
        }
        assert_eq!(ticks, 3600 * 60);
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        let mut pacer = Pacer::default();
        let due = [0, 10, 50, 10_000, 10_001].map(|milliseconds| pacer.due(Duration::from_millis(milliseconds)));
        assert_eq!(due, [1, 0, 3, MAX_CATCH_UP, 0]);
    }
}
