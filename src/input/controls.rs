//! The controls as a game sees them, and what it asks of them in return.

use super::{Input, PLAYERS, Switch};

/// This tick's input beside the last one's, which gives the edges.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    pub now: Input,
    before: Input,
    /// Holds each switch that the game has ever asked about, and is not 0 in each other part that it has read.
    pub asked: Input,
    /// Holds each switch that it has asked about in this tick.
    pub asked_now: Input,
    pub captures_mouse: bool,
    rumbles: [Rumble; PLAYERS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Rumble {
    percent: u8,
    /// This one included.
    ticks_left: u32,
}

impl Controls {
    pub fn advance(&mut self, input: Input) {
        self.before = std::mem::replace(&mut self.now, input);
        self.asked_now = Input::NONE;
        for rumble in &mut self.rumbles {
            rumble.ticks_left = rumble.ticks_left.saturating_sub(1);
        }
    }

    /// It takes the place of the pad's last.
    pub fn start_rumble(&mut self, pad: usize, strength: f64, ticks: u32) {
        self.rumbles[pad] = Rumble { percent: (strength.clamp(0.0, 1.0) * 100.0).round() as u8, ticks_left: ticks };
    }

    /// How hard a pad shakes in this tick, from 0 to 1.
    pub fn rumble(&self, pad: usize) -> f64 {
        let Rumble { percent, ticks_left } = self.rumbles[pad];
        if ticks_left > 0 { f64::from(percent) / 100.0 } else { 0.0 }
    }

    /// Tools press only what a game has asked about.
    pub fn note_asked(&mut self, switch: Switch) {
        self.asked.set(switch, true);
        self.asked_now.set(switch, true);
    }

    /// Each axis is from -1 to 1.
    pub fn right_stick(&mut self, pad: usize) -> [f64; 2] {
        self.asked.axes[pad].right_stick = [1; 2];
        self.now.axes[pad].right_stick.map(|axis| f64::from(axis) / 127.0)
    }

    pub fn mouse_motion(&mut self) -> [i16; 2] {
        self.asked.motion = [1; 2];
        self.now.motion
    }

    /// In the tick before, and in this one.
    fn ask(&mut self, switch: Switch) -> [bool; 2] {
        self.note_asked(switch);
        [self.before.holds(switch), self.now.holds(switch)]
    }

    /// The switches that have changed in this tick, each with whether it is down. They do not count as asked about.
    pub fn changes(&self) -> impl Iterator<Item = (Switch, bool)> {
        let changed = Switch::all().filter(|&switch| self.before.holds(switch) != self.now.holds(switch));
        changed.map(|switch| (switch, self.now.holds(switch)))
    }

    pub fn down(&mut self, switch: Switch) -> bool {
        self.ask(switch)[1]
    }

    pub fn pressed(&mut self, switch: Switch) -> bool {
        self.ask(switch) == [false, true]
    }

    pub fn released(&mut self, switch: Switch) -> bool {
        self.ask(switch) == [true, false]
    }
}
