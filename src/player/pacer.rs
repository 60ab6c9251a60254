//! Sixty ticks a second, whatever the monitor does.

use std::time::Duration;

use crate::console::TICKS_PER_SECOND;

/// After a longer stall, the rest of the lost time is let go, so that the game does not race to catch up.
const MAX_CATCH_UP: u64 = 5;

/// How early a refresh may come, and how far the game may stray from the clock. Both are in ticks.
const TREMOR: f64 = 0.25;
const MAX_DRIFT: f64 = 0.75;

/// Each tick's time is computed from the start, and not from the tick before, so errors never add up.
#[derive(Default)]
pub struct Pacer {
    /// Ticks that have been run or let go.
    passed: u64,
    last_refresh: Duration,
    /// The last that ran any ticks.
    last_run: Duration,
}

impl Pacer {
    /// How many ticks to run now.
    pub fn due(&mut self, elapsed: Duration) -> u64 {
        let begun = (elapsed.as_nanos() * u128::from(TICKS_PER_SECOND) / 1_000_000_000) as u64 + 1;
        (begun - std::mem::replace(&mut self.passed, begun)).min(MAX_CATCH_UP)
    }

    /// The same, for a host that is woken at each refresh of the monitor. Those times tremble, and [`Self::due`] would
    /// stutter between no tick and two. So this keeps step with the refreshes, for as long as that is near the clock.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only a page is woken so"))]
    pub fn due_at_refresh(&mut self, elapsed: Duration) -> u64 {
        let in_ticks = |time: Duration| time.as_secs_f64() * f64::from(TICKS_PER_SECOND);
        let since = |moment: Duration| (in_ticks(elapsed.saturating_sub(moment)) + TREMOR).floor();
        // On a fast monitor several refreshes make one tick, and on a slow one a refresh makes several.
        let in_step = since(self.last_run).min(1.0).max(since(self.last_refresh));
        self.last_refresh = elapsed;
        let owed = in_ticks(elapsed) - self.passed as f64;
        let due = in_step.clamp((owed - MAX_DRIFT).ceil(), (owed + MAX_DRIFT).floor()) as u64;
        if due > 0 {
            self.passed += due;
            self.last_run = elapsed;
        }
        due.min(MAX_CATCH_UP)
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
    fn any_monitor_gives_sixty_ticks_a_second_and_one_near_sixty_hertz_hardly_stutters() {
        let mut rng = fastrand::Rng::with_seed(1);
        for hertz in [30.0, 50.0, 59.94, 60.0, 60.05, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0] {
            let mut pacer = Pacer::default();
            let refreshes = (1..=(hertz * 60.0) as u32).map(|count| (f64::from(count) + 0.5) / hertz);
            let due: Vec<u64> =
                refreshes.map(|time| pacer.due_at_refresh(Duration::from_secs_f64(time + rng.f64() / 500.0))).collect();
            assert!(due.iter().sum::<u64>().abs_diff(3600) <= 2, "{hertz} Hz");
            let stutters = due.iter().filter(|&&ticks| ticks != 1).count();
            assert!(stutters <= 5 || (hertz - 60.0).abs() > 1.0, "{stutters} at {hertz} Hz");
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        let mut pacer = Pacer::default();
        let due = [0, 10, 50, 10_000, 10_001].map(|milliseconds| pacer.due(Duration::from_millis(milliseconds)));
        assert_eq!(due, [1, 0, 3, MAX_CATCH_UP, 0]);
    }
}
