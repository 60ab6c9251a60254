//! A player that mashes pad 1.

use crate::input::{Button, Input};
use crate::random::Random;

/// The same seed gives the same play in every release.
pub struct Bot {
    random: Random,
    held: Input,
    ticks_left: usize,
}

impl Bot {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), held: Input::NONE, ticks_left: 0 }
    }

    /// Holds each choice for a while, as a hand would. Otherwise it would only tremble on the spot.
    pub fn next_input(&mut self) -> Input {
        if self.ticks_left == 0 {
            let across = [None, Some(Button::Left), Some(Button::Right)][self.random.below(3)];
            let along = [None, None, Some(Button::Up), Some(Button::Down)][self.random.below(4)];
            let odds = [(Button::A, 2), (Button::B, 4), (Button::X, 8), (Button::Y, 8), (Button::Start, 16)];
            let buttons = odds.map(|(button, one_in)| (self.random.below(one_in) == 0).then_some(button));
            let held = [across, along].into_iter().chain(buttons).flatten();
            self.held = held.fold(Input::NONE, |input, button| input.with(1, button));
            self.ticks_left = 2 + self.random.below(30);
        }
        self.ticks_left -= 1;
        self.held
    }
}
