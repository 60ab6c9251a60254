//! A player that mashes pad 1.

use crate::input::{Button, Input};

/// The same seed gives the same play in every release.
pub struct Bot {
    state: u64,
    held: Input,
    ticks_left: u64,
}

impl Bot {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, held: Input::NONE, ticks_left: 0 }
    }

    /// SplitMix64.
    fn below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % bound
    }

    /// Holds each choice for a while, as a hand would. Otherwise it would only tremble on the spot.
    pub fn next_input(&mut self) -> Input {
        if self.ticks_left == 0 {
            let across = [None, Some(Button::Left), Some(Button::Right)][self.below(3) as usize];
            let along = [None, None, Some(Button::Up), Some(Button::Down)][self.below(4) as usize];
            let odds = [(Button::A, 2), (Button::B, 4), (Button::X, 8), (Button::Y, 8), (Button::Start, 16)];
            let buttons = odds.map(|(button, one_in)| (self.below(one_in) == 0).then_some(button));
            let held = [across, along].into_iter().chain(buttons).flatten();
            self.held = held.fold(Input::NONE, |input, button| input.with(1, button));
            self.ticks_left = 2 + self.below(30);
        }
        self.ticks_left -= 1;
        self.held
    }
}
