//! Which gamepad is in which player's hands. Each becomes the lowest free player when it is plugged in.

use super::PadEvent;
use super::latch::{Latch, Source};
use crate::input::{Axes, PLAYERS, Switch};

/// Worn sticks rest a little off centre.
const DEAD_ZONE: f32 = 0.15;

#[derive(Default)]
pub struct Seats([Option<usize>; PLAYERS]);

impl Seats {
    pub fn apply(&mut self, device: usize, event: PadEvent, latch: &mut Latch) {
        let find = |wanted| self.0.iter().position(|&seat| seat == wanted);
        let Some(seat) = find(Some(device)).or_else(|| find(None)) else { return };
        let pad = seat as u8;
        self.0[seat] = Some(device);
        match event {
            PadEvent::Plugged => {}
            PadEvent::Unplugged => {
                self.0[seat] = None;
                latch.release(|source| source == Source::Pad(pad));
                *latch.axes(pad) = Axes::default();
            }
            PadEvent::Button(button, down) => latch.set(Source::Pad(pad), Switch::Pad(pad, button), down),
            PadEvent::Stick(axis, value) => {
                let live = ((value.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
                latch.axes(pad).stick[axis] = (live.copysign(value) * 127.0).round() as i8;
            }
            PadEvent::Trigger(side, value) => latch.axes(pad).triggers[side] = (value * 255.0).round() as u8,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PadEvent as Event;
    use super::*;
    use crate::input::Button;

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
