//! The controls that move a player: the d-pad, the stick, or one of the usual sets of keys.

use glam::{DVec2, IVec2};

use super::route::direction;
use crate::console::View;
use crate::input::{Button, Input, Key, Switch};
use crate::replay::Replay;

/// A stick leans when it is past this.
const LEAN: i32 = 40;

#[derive(Clone, Copy)]
pub enum Helm {
    /// For x and then y: the switch for less, and the one for more.
    Switches([[Switch; 2]; 2]),
    /// Of a pad, counted from 0.
    Stick(usize),
}

impl Helm {
    fn all(seat: usize) -> impl DoubleEndedIterator<Item = Self> {
        let pad = [[Button::Left, Button::Right], [Button::Up, Button::Down]];
        let pad = Self::Switches(pad.map(|axis| axis.map(|button| Switch::Pad(seat as u8, button))));
        let keys = [[["left", "right"], ["up", "down"]], [["a", "d"], ["w", "s"]]];
        let keys = keys.map(|set| Self::Switches(set.map(|axis| axis.map(|name| Switch::Key(Key::known(name))))));
        [pad, Self::Stick(seat)].into_iter().chain(keys.into_iter().filter(move |_| seat == 0))
    }

    /// The one that a seat uses most in a play, if it uses any.
    pub fn of_play(replay: &Replay, seat: usize) -> Option<Self> {
        let uses =
            |helm: Self| (1..=replay.end).filter(|&tick| helm.read(replay.input_at(tick)) != IVec2::ZERO).count();
        let counted = Self::all(seat).rev().map(|helm| (uses(helm), helm));
        counted.filter(|&(uses, _)| uses > 0).max_by_key(|&(uses, _)| uses).map(|(_, helm)| helm)
    }

    /// The first of player 1's that a game has asked about.
    pub fn of_game(asked: Input) -> Option<Self> {
        Self::all(0).find(|helm| match *helm {
            Self::Switches([across, _]) => across.into_iter().all(|switch| asked.holds(switch)),
            Self::Stick(pad) => asked.axes[pad].stick != [0; 2],
        })
    }

    /// Each axis is -1, 0 or 1.
    pub fn read(self, input: Input) -> IVec2 {
        IVec2::from(match self {
            Self::Switches(axes) => {
                axes.map(|[less, more]| i32::from(input.holds(more)) - i32::from(input.holds(less)))
            }
            Self::Stick(pad) => input.axes[pad].stick.map(|lean| (i32::from(lean) / LEAN).signum()),
        })
    }

    /// An axis that points that way already is left as it is.
    pub fn turn(self, input: &mut Input, direction: IVec2) {
        let before = self.read(*input);
        for axis in (0..2).filter(|&axis| before[axis] != direction[axis]) {
            match self {
                Self::Switches(axes) => {
                    let [less, more] = axes[axis];
                    input.set(less, direction[axis] < 0);
                    input.set(more, direction[axis] > 0);
                }
                Self::Stick(pad) => input.axes[pad].stick[axis] = direction[axis] as i8 * i8::MAX,
            }
        }
    }

    pub fn seen_from(self, view: View) -> Turned {
        Turned { helm: self, right: view.right() }
    }

    pub fn has(self, switch: Switch) -> bool {
        matches!(self, Self::Switches(axes) if axes.as_flattened().contains(&switch))
    }
}

/// A helm whose directions are those of the plan. In space, the camera has turned the pad's own.
#[derive(Clone, Copy)]
pub struct Turned {
    helm: Helm,
    right: DVec2,
}

/// The nearest of the eight ways.
fn turned(way: IVec2, by: DVec2) -> IVec2 {
    /// The sine of a sixteenth of a circle.
    const BETWEEN_WAYS: f64 = 0.383;
    direction(by.rotate(way.as_dvec2().normalize_or_zero()), BETWEEN_WAYS)
}

impl Turned {
    pub fn read(self, input: Input) -> IVec2 {
        turned(self.helm.read(input), self.right)
    }

    /// Leans a stick further, by a share of its reach. Returns `false` if it is no stick.
    pub fn lean(self, input: &mut Input, by: DVec2) -> bool {
        let Helm::Stick(pad) = self.helm else { return false };
        let (stick, reach) = (&mut input.axes[pad].stick, f64::from(i8::MAX));
        let before = DVec2::from(stick.map(f64::from));
        let after = before + (self.right * DVec2::new(1.0, -1.0)).rotate(by) * reach;
        let after = after.clamp_length_max(before.length().max(reach));
        *stick = after.to_array().map(|axis| axis.round().clamp(-reach, reach) as i8);
        true
    }

    pub fn turn(self, input: &mut Input, way: IVec2) {
        if self.read(*input) != way {
            self.helm.turn(input, turned(way, self.right * DVec2::new(1.0, -1.0)));
        }
    }
}
