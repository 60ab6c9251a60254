//! Which gamepad is in which player's hands, and what its sticks and triggers come to.
//!
//! A pad takes the lowest free seat at its first press. So a device that only poses as a joystick never takes one.

use super::latch::{Latch, Source};
use super::{PadButton, PadEvent, Press, Settings};
use crate::input::{Axes, Button, PLAYERS, Switch};

/// Worn sticks rest a little off centre.
const DEAD_ZONE: f32 = 0.15;

/// An axis is pressed past the first, and until it is back within the second, so that a tremor is not many presses.
const PRESSED: f32 = 0.6;
const RELEASED: f32 = 0.4;

#[derive(Default)]
struct Pad {
    device: usize,
    seat: Option<u8>,
    axes: Axes,
    /// Which way each axis of the left stick is pressed: -1, 0 or 1.
    stick: [i8; 2],
    triggers: [i8; 2],
}

#[derive(Default)]
pub struct Pads(Vec<Pad>);

impl Pads {
    pub fn seat_of(&self, device: usize) -> Option<u8> {
        self.0.iter().find(|pad| pad.device == device)?.seat
    }

    /// Gives what the event is to the console's own menus.
    pub fn hear(&mut self, device: usize, event: PadEvent, settings: &Settings, latch: &mut Latch) -> Option<Press> {
        let free_seat = (0..PLAYERS as u8).find(|&seat| self.0.iter().all(|pad| pad.seat != Some(seat)));
        let index = self.0.iter().position(|pad| pad.device == device).unwrap_or_else(|| {
            self.0.push(Pad { device, ..Pad::default() });
            self.0.len() - 1
        });
        let pad = &mut self.0[index];
        let press = match event {
            PadEvent::Unplugged => {
                let seat = self.0.swap_remove(index).seat?;
                latch.release(|source| source == Source::Pad(seat));
                *latch.axes(seat) = Axes::default();
                return None;
            }
            PadEvent::Button(button, down) => {
                if down && pad.seat.is_none() {
                    pad.seat = free_seat;
                }
                pad.set_button(button, down, settings, latch)
            }
            PadEvent::Stick(axis, value) => pad.move_stick(axis, value),
            PadEvent::Trigger(side, value) => pad.pull_trigger(side, value, settings, latch),
        };
        if let Some(seat) = pad.seat {
            *latch.axes(seat) = pad.axes;
        }
        press
    }
}

impl Pad {
    fn set_button(&self, physical: PadButton, down: bool, settings: &Settings, latch: &mut Latch) -> Option<Press> {
        let seat = self.seat?;
        for (button, bound) in Button::all().zip(settings.pad) {
            if bound == physical {
                latch.set(Source::Pad(seat), Switch::Pad(seat, button), down);
            }
        }
        down.then_some(Press::Pad(physical))
    }

    fn move_stick(&mut self, axis: usize, value: f32) -> Option<Press> {
        let live = ((value.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        let steps = (live.copysign(value) * 127.0).round() as i8;
        if axis >= 2 {
            self.axes.right_stick[axis - 2] = steps;
            return None;
        }
        self.axes.stick[axis] = steps;
        let ways = [[Button::Left, Button::Right], [Button::Up, Button::Down]][axis];
        let way = change_of_press(&mut self.stick[axis], value)?;
        (way != 0 && self.seat.is_some()).then_some(Press::Like(ways[usize::from(way > 0)]))
    }

    fn pull_trigger(&mut self, side: usize, value: f32, settings: &Settings, latch: &mut Latch) -> Option<Press> {
        self.axes.triggers[side] = (value * 255.0).round() as u8;
        let down = change_of_press(&mut self.triggers[side], value)? > 0;
        self.set_button([PadButton::LeftTrigger, PadButton::RightTrigger][side], down, settings, latch)
    }
}

/// Keeps `way` as the way that an axis is pressed, and gives it if it has changed.
fn change_of_press(way: &mut i8, value: f32) -> Option<i8> {
    let now = match value {
        _ if value.abs() > PRESSED => value.signum() as i8,
        _ if value * f32::from(*way) > RELEASED => *way,
        _ => 0,
    };
    (std::mem::replace(way, now) != now).then_some(now)
}

#[cfg(test)]
mod tests {
    use super::PadEvent::{Button as Push, Stick, Trigger, Unplugged};
    use super::*;

    #[derive(Default)]
    struct Table {
        pads: Pads,
        settings: Settings,
        latch: Latch,
    }

    impl Table {
        fn presses(&mut self, device: usize, events: &[PadEvent]) -> Vec<Press> {
            events.iter().filter_map(|&event| self.pads.hear(device, event, &self.settings, &mut self.latch)).collect()
        }

        fn input_after(&mut self, device: usize, events: &[PadEvent]) -> String {
            self.presses(device, events);
            self.latch.next_input().to_string()
        }
    }

    #[test]
    fn a_pad_takes_a_free_seat_at_its_first_press_and_lets_go_when_unplugged() {
        let mut table = Table::default();
        assert_eq!(table.input_after(5, &[Stick(0, 1.0), Trigger(0, 1.0)]), "-");
        assert_eq!(table.input_after(7, &[Stick(1, -1.0), Stick(0, 0.1), Push(PadButton::B, true)]), "b stick=0,-127");
        table.presses(9, &[Push(PadButton::Other(3), true), Stick(2, 1.0)]);
        assert_eq!(table.input_after(7, &[Unplugged]), "2:right_stick=127,0");
        assert_eq!(table.input_after(3, &[Push(PadButton::A, true)]), "a 2:right_stick=127,0");
    }

    #[test]
    fn a_trembling_stick_steers_a_menu_once() {
        let mut table = Table::default();
        table.presses(0, &[Push(PadButton::A, true)]);
        let values = [0.5, 0.7, 0.5, 0.7, 0.3, 0.7, -0.7];
        let presses = table.presses(0, &values.map(|value| Stick(1, value)));
        assert_eq!(presses, [Button::Down, Button::Down, Button::Up].map(Press::Like));
    }

    #[test]
    fn a_trigger_can_be_bound_as_a_button() {
        let mut table = Table::default();
        table.settings.bind_pad(Button::A, PadButton::RightTrigger);
        assert_eq!(table.input_after(0, &[Push(PadButton::A, true)]), "-");
        assert_eq!(table.input_after(0, &[Trigger(1, 1.0)]), "a triggers=0,255");
        assert_eq!(table.input_after(0, &[Trigger(1, 0.0)]), "-");
    }
}
