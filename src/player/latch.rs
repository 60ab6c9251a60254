//! Turns the host's events into one [`Input`] a tick, without losing a tap.

use std::collections::VecDeque;

use glam::Vec2;

use crate::input::{Axes, Input, Key, Switch};

/// More presses than this are not waiting for a tick, but left over from a stall.
const MAX_WAITING: usize = 256;

/// The thing under the player's finger. Several can work one switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Key(Key),
    Mouse,
    Pad(u8),
}

/// A switch changes at most once a tick, and further changes wait their turn. So a press and release between two
/// ticks is down for one, and two quick taps are two presses.
#[derive(Default)]
pub struct Latch {
    held: Vec<(Source, Switch)>,
    waiting: VecDeque<(Switch, bool)>,
    typed: VecDeque<char>,
    input: Input,
    /// What has yet to be given to a tick, as the next is.
    motion: Vec2,
    wheel: f32,
}

impl Latch {
    pub fn set(&mut self, source: Source, switch: Switch, down: bool) {
        let is_held = |held: &[(Source, Switch)]| held.iter().any(|&(_, other)| other == switch);
        let before = is_held(&self.held);
        self.held.retain(|&other| other != (source, switch));
        self.held.extend(down.then_some((source, switch)));
        if before != is_held(&self.held) {
            self.waiting.push_back((switch, down));
        }
        if self.waiting.len() > MAX_WAITING
            && let Some((switch, down)) = self.waiting.pop_front()
        {
            self.input.set(switch, down);
        }
    }

    /// For releases that will never be heard of: the window has lost focus, or a pad is unplugged.
    pub fn release(&mut self, lost: impl Fn(Source) -> bool) {
        for (source, switch) in self.held.clone().into_iter().filter(|&(source, _)| lost(source)) {
            self.set(source, switch, false);
        }
    }

    /// Forgets what is held and waiting, so that the key that closes a menu does not reach the game.
    pub fn clear(&mut self) {
        *self = Self { input: Input { held: [0; 3], ..self.input }, ..Self::default() };
    }

    pub fn axes(&mut self, pad: u8) -> &mut Axes {
        &mut self.input.axes[usize::from(pad)]
    }

    pub fn point(&mut self, at: [i16; 2]) {
        self.input.mouse = at;
    }

    pub fn move_mouse(&mut self, by: Vec2) {
        self.motion += by;
    }

    pub fn scroll(&mut self, notches: f32) {
        self.wheel += notches;
    }

    pub fn type_character(&mut self, character: char) {
        if !character.is_control() && self.typed.len() < MAX_WAITING {
            self.typed.push_back(character);
        }
    }

    pub fn next_input(&mut self) -> Input {
        let mut changed = Input::NONE;
        self.waiting.retain(|&(switch, down)| {
            let must_wait = changed.holds(switch);
            if !must_wait {
                changed.set(switch, true);
                self.input.set(switch, down);
            }
            must_wait
        });
        let wheel = (self.wheel as i8).max(-127);
        self.wheel -= f32::from(wheel);
        let motion = self.motion.as_i16vec2();
        self.motion -= motion.as_vec2();
        Input { motion: motion.into(), wheel, typed: self.typed.pop_front(), ..self.input }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Button;

    const A: Switch = Switch::Pad(0, Button::A);

    fn next<const N: usize>(latch: &mut Latch) -> [bool; N] {
        std::array::from_fn(|_| latch.next_input().holds(A))
    }

    #[test]
    fn two_taps_between_ticks_are_two_presses() {
        let mut latch = Latch::default();
        [true, true, false, true, false].into_iter().for_each(|down| latch.set(Source::Mouse, A, down));
        assert_eq!(next(&mut latch), [true, false, true, false, false]);
    }

    #[test]
    fn a_switch_is_down_while_any_of_its_sources_is() {
        let mut latch = Latch::default();
        latch.set(Source::Mouse, A, true);
        latch.set(Source::Pad(0), A, true);
        latch.set(Source::Mouse, A, false);
        assert_eq!(next(&mut latch), [true, true]);
        latch.release(|source| source == Source::Pad(0));
        assert_eq!(next(&mut latch), [false]);
    }
}
