//! Gamepads. Having none, or no way to read them, is not an error.

#[cfg(all(target_os = "linux", not(feature = "stock-drivers")))]
#[path = "evdev/mod.rs"]
mod driver;
#[cfg(not(all(target_os = "linux", not(feature = "stock-drivers"))))]
#[path = "gilrs/mod.rs"]
mod driver;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use self::driver::Driver;
use crate::player::PadEvent;

/// A motor stops by itself after this long, so that a game that hangs does not leave it running.
const RUMBLE_TIME: Duration = Duration::from_millis(500);

pub struct Pads {
    driver: Driver,
    /// Of each pad that has been heard from.
    motors: BTreeMap<usize, Motor>,
}

impl Pads {
    /// `warn` is told of a mapping of the user's that cannot be used.
    pub fn open(warn: impl Fn(&str)) -> Self {
        Self { driver: Driver::open(warn), motors: BTreeMap::new() }
    }

    pub fn poll(&mut self, mut hear: impl FnMut(usize, PadEvent)) {
        self.driver.poll(|device, event| {
            if event == PadEvent::Unplugged {
                self.motors.remove(&device);
            } else {
                self.motors.entry(device).or_default();
            }
            hear(device, event);
        });
    }

    /// Call it every frame. `strength` gives each pad's, from 0 to 1.
    pub fn rumble(&mut self, mut strength: impl FnMut(usize) -> f32) {
        for (&device, motor) in &mut self.motors {
            if motor.needs_telling(strength(device), Instant::now()) {
                self.driver.rumble(device, motor.strength);
            }
        }
    }
}

/// What a pad was last told. Telling a wireless one every frame would delay its buttons.
#[derive(Default)]
struct Motor {
    strength: f32,
    told: Option<Instant>,
}

impl Motor {
    fn needs_telling(&mut self, strength: f32, now: Instant) -> bool {
        let is_running_out = strength > 0.0 && self.told.is_some_and(|told| now - told >= RUMBLE_TIME / 2);
        if strength == self.strength && !is_running_out {
            return false;
        }
        *self = Self { strength, told: Some(now) };
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_motor_is_told_of_each_change_and_again_before_it_runs_out() {
        let start = Instant::now();
        let mut motor = Motor::default();
        let frames = [(0, 0.0), (10, 1.0), (20, 1.0), (300, 1.0), (310, 1.0), (320, 0.5), (330, 0.0), (900, 0.0)];
        let told = frames.map(|(time, strength)| motor.needs_telling(strength, start + Duration::from_millis(time)));
        assert_eq!(told, [false, true, false, true, false, true, true, false]);
    }
}
