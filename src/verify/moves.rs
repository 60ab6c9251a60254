//! Random play, with only the controls that the game has asked about.

use crate::input::{Button, Input, Switch};
use crate::random::Random;

pub struct Moves {
    random: Random,
    screen: (u32, u32),
    asked: Input,
    switches: Vec<Switch>,
}

impl Moves {
    pub fn new(seed: u64, screen: (u32, u32)) -> Self {
        Self { random: Random::new(seed), screen, asked: Input::NONE, switches: Vec::new() }
    }

    pub fn learn(&mut self, asked: Input) {
        Switch::all().filter(|&switch| asked.holds(switch)).for_each(|switch| self.asked.set(switch, true));
        self.switches = Switch::all().filter(|&switch| self.asked.holds(switch)).collect();
        self.asked.mouse = self.asked.mouse.max(asked.mouse);
        self.asked.motion = self.asked.motion.max(asked.motion);
        for (ever, now) in self.asked.axes.iter_mut().zip(asked.axes) {
            ever.stick = ever.stick.max(now.stick);
            ever.right_stick = ever.right_stick.max(now.right_stick);
        }
    }

    /// A second or two of input, to follow `held`: taps, as in a menu, or holds, as in action.
    pub fn plan(&mut self, mut held: Input) -> Vec<Input> {
        let (mut inputs, taps) = (Vec::new(), self.random.below(3) == 0);
        for _ in 0..1 + self.random.below(8) {
            let idle = Input { mouse: held.mouse, ..Input::NONE };
            if taps {
                held = self.flipped(idle);
                inputs.extend([idle, held]);
                continue;
            }
            // Changing one thing at a time keeps a run going through a jump.
            let lets_go = self.random.below(3) == 0;
            held = self.flipped(if lets_go { idle } else { held });
            let longest = [8, 24, 60][self.random.below(3)];
            inputs.extend(std::iter::repeat_n(held, 1 + self.random.below(longest)));
        }
        inputs
    }

    /// With one control changed.
    fn flipped(&mut self, mut input: Input) -> Input {
        let random = &mut self.random;
        if let Some(&switch) = self.switches.get(random.below(self.switches.len().max(1))) {
            input.set(switch, !input.holds(switch));
            if let Switch::Pad(pad, button @ (Button::Up | Button::Down | Button::Left | Button::Right)) = switch {
                input.set(Switch::Pad(pad, Button::NAMES[button as usize ^ 1].1), false);
            }
        }
        for (axes, _) in input.axes.iter_mut().zip(self.asked.axes).filter(|(_, asked)| asked.stick != [0; 2]) {
            if random.below(if self.switches.len() < 4 { 2 } else { 12 }) == 0 {
                axes.stick = [(); 2].map(|()| [-127, 0, 0, 127][random.below(4)]);
                axes.triggers = [(); 2].map(|()| [0, 0, 255][random.below(3)]);
            }
        }
        for (axes, asked) in input.axes.iter_mut().zip(self.asked.axes) {
            if asked.right_stick != [0; 2] && random.below(3) == 0 {
                axes.right_stick = [(); 2].map(|()| [-127, 0, 0, 127][random.below(4)]);
            }
        }
        if self.asked.motion != [0; 2] && random.below(3) == 0 {
            input.motion = [(); 2].map(|()| [-20, 0, 0, 20][random.below(4)]);
        }
        if self.asked.mouse != [0; 2] && random.below(2) == 0 {
            input.mouse = [self.screen.0, self.screen.1].map(|side| random.below(side as usize) as i16);
        }
        input
    }
}
