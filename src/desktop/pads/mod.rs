//! Gamepads. Each becomes the lowest free player when it is plugged in.

#[cfg(all(target_os = "linux", not(feature = "stock-drivers")))]
#[path = "evdev.rs"]
mod driver;
#[cfg(not(all(target_os = "linux", not(feature = "stock-drivers"))))]
#[path = "gilrs.rs"]
mod driver;

use super::latch::{Latch, Source};
use super::{Press, Settings};
use crate::input::{Axes, Button, PLAYERS, Switch};

/// Worn sticks rest a little off centre.
const DEAD_ZONE: f32 = 0.15;

#[derive(Debug, PartialEq)]
enum Event {
    Plugged,
    Unplugged,
    Button(Button, bool),
    /// Axis 0 or 1, from -1 to 1, with y down.
    Stick(usize, f32),
    /// Side 0 or 1, from 0 to 1.
    Trigger(usize, f32),
}

/// The device in each player's hands.
#[derive(Default)]
struct Seats([Option<usize>; PLAYERS]);

impl Seats {
    fn apply(&mut self, device: usize, event: Event, latch: &mut Latch) {
        let seat = [Some(device), None].into_iter().find_map(|wanted| self.0.iter().position(|&seat| seat == wanted));
        let Some(seat) = seat else { return };
        let pad = seat as u8;
        self.0[seat] = Some(device).filter(|_| event != Event::Unplugged);
        match event {
            Event::Plugged => {}
            Event::Unplugged => {
                latch.release(|source| source == Source::Pad(pad));
                *latch.axes(pad) = Axes::default();
            }
            Event::Button(button, down) => latch.set(Source::Pad(pad), Switch::Pad(pad, button), down),
            Event::Stick(axis, value) => {
                let live = ((value.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
                latch.axes(pad).stick[axis] = (live.copysign(value) * 127.0).round() as i8;
            }
            Event::Trigger(side, value) => latch.axes(pad).triggers[side] = (value * 255.0).round() as u8,
        }
    }
}

pub struct Pads {
    driver: driver::Driver,
    seats: Seats,
}

impl Pads {
    /// Having no pads, or no way to read them, is not an error.
    pub fn open() -> Self {
        Self { driver: driver::Driver::open(), seats: Seats::default() }
    }

    pub fn poll(&mut self, latch: &mut Latch, settings: &Settings, presses: &mut Vec<Press>) {
        self.driver.poll(|device, event| {
            let Event::Button(physical, down) = event else { return self.seats.apply(device, event, latch) };
            presses.extend(down.then_some(Press::Pad(physical)));
            for ((_, button), _) in Button::NAMES.into_iter().zip(settings.pad).filter(|&(_, other)| other == physical)
            {
                self.seats.apply(device, Event::Button(button, down), latch);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pads_take_free_seats_and_let_go_when_unplugged() {
        let (mut seats, mut latch) = (Seats::default(), Latch::default());
        let mut after = |events: Vec<(usize, Event)>| {
            events.into_iter().for_each(|(device, event)| seats.apply(device, event, &mut latch));
            latch.next_input().to_string()
        };
        let first = vec![(7, Event::Stick(1, -1.0)), (7, Event::Stick(0, 0.1)), (7, Event::Button(Button::B, true))];
        assert_eq!(after(first), "b stick=0,-127");
        assert_eq!(after(vec![(9, Event::Trigger(1, 1.0)), (7, Event::Unplugged)]), "2:triggers=0,255");
        assert_eq!(after(vec![(3, Event::Button(Button::A, true))]), "a 2:triggers=0,255");
    }
}
