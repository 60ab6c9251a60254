//! The ways to play on from a snapshot, and the order in which they are tried.
//!
//! Where the play is stuck, a ladder comes first: shift the input, then steer, then go to what has moved. Each rung
//! changes more of the recording than the one before. After the ladder, tactics are drawn at random.

use glam::IVec2;

use super::course::Course;
use super::progress::Progress;
use crate::input::{Button, Switch};
use crate::random::Random;

/// The longest that any one wait lasts, in ticks.
pub const LONGEST_WAIT: u64 = 1200;

#[derive(Clone, Copy, Default)]
pub struct Tactic {
    pub style: Style,
    /// Each press waits until the game asks about it.
    pub is_patient: bool,
    /// It follows the course for `delay` ticks first.
    pub detour: Option<Detour>,
    pub delay: u64,
    /// What it does at a gate that does not open, once it has gone `overrun` ticks past, and for how long.
    pub stall: Stall,
    pub overrun: u64,
    pub patience: u64,
}

/// How the recorded input is followed.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// It holds or drops ticks, so that each input comes at the place where it did.
    pub paces: bool,
    pub steering: Option<Steering>,
}

#[derive(Clone, Copy)]
pub struct Steering {
    /// In pixels from the old path.
    pub slack: f64,
    /// How many ticks ahead it looks, which stops a player with inertia from overshooting.
    pub foresight: f64,
}

#[derive(Clone, Copy)]
pub enum Detour {
    Wait(u64),
    /// Goes on holding what is held.
    Linger(u64),
    /// Moves the cursor by some ticks.
    Shift(i64),
    Tap {
        switch: Switch,
        times: u64,
        period: u64,
    },
    /// Follows the course with one switch the other way.
    Flip(Switch, u64),
    /// Follows the course with one track's direction overruled.
    Push {
        track: usize,
        direction: IVec2,
        ticks: u64,
    },
    Wander,
    /// Walks round walls to where the old play was some ticks on.
    Rejoin(u64),
    /// Walks to where the next gate's landmark is now, and plays the last ticks before the gate there.
    Seek {
        lead: u64,
        rank: usize,
    },
    /// Walks to an entity, and perhaps presses something.
    Visit {
        of_landmark: bool,
        rank: usize,
        press: Option<Switch>,
    },
}

#[derive(Clone, Copy, Default)]
pub enum Stall {
    #[default]
    Hold,
    Idle,
    Tap(Switch),
    /// Plays the last ticks before the gate again and again.
    Repeat(u64),
    Wander,
    GiveUp,
}

const CONFIRM: [Switch; 2] = [Switch::Pad(0, Button::Start), Switch::Pad(0, Button::A)];
const STEERED: Steering = Steering { slack: 3.0, foresight: 2.0 };

impl Tactic {
    pub const FAITHFUL: Self = Self {
        style: Style { paces: false, steering: None },
        is_patient: false,
        detour: None,
        delay: 0,
        stall: Stall::Hold,
        overrun: 0,
        patience: 30,
    };

    /// `style` is the one that has worked so far. Without a player, the play is in a menu.
    pub fn ladder(style: Style, has_player: bool, is_at_gate: bool) -> Vec<Self> {
        let plain = Self { style, ..Self::FAITHFUL };
        let stalling = |stall| Self { stall, patience: LONGEST_WAIT, ..plain };
        let taking = |detour, tactic| Self { detour: Some(detour), ..tactic };
        let mut ladder = Vec::new();
        if has_player {
            let styles = [(true, None), (true, Some(STEERED)), (false, Some(STEERED))];
            ladder.extend(styles.map(|(paces, steering)| Self { style: Style { paces, steering }, ..plain }));
            if is_at_gate {
                let steered = ladder[1];
                ladder.extend([12, 3].map(|lead| taking(Detour::Seek { lead, rank: 0 }, steered)));
                ladder.extend([stalling(Stall::Idle), Self { stall: Stall::GiveUp, overrun: 30, ..plain }]);
            }
        } else {
            ladder.extend([stalling(Stall::Idle), Self { is_patient: true, ..plain }]);
            ladder.extend([30, 60, 120, 180, 300, 600, LONGEST_WAIT].map(|ticks| taking(Detour::Wait(ticks), plain)));
            ladder.extend(CONFIRM.map(|switch| taking(Detour::Tap { switch, times: 1, period: 30 }, plain)));
            ladder.extend(CONFIRM.map(|switch| stalling(Stall::Tap(switch))));
            ladder.push(stalling(Stall::GiveUp));
        }
        ladder
    }

    /// `reach` bounds its waits, and grows as the search stays stuck.
    pub fn random(random: &mut Random, style: Style, course: &Course, from: &Progress, reach: u64) -> Self {
        let is_near_gate = course.leg(from.gate).end().saturating_sub(from.cursor) < 120;
        let has_player = from.players.iter().any(Option::is_some);
        let stall = match random.below(10) {
            0..3 => Stall::Hold,
            3..5 => Stall::Idle,
            5 => Stall::Tap(button(random, course)),
            6..8 => Stall::Repeat(spread(random, 8, 240)),
            8 => Stall::Wander,
            _ => Stall::GiveUp,
        };
        Self {
            style: if random.below(2) == 0 { style } else { Style::random(random) },
            is_patient: random.below(if has_player { 40 } else { 4 }) == 0,
            detour: (random.below(8) > 0).then(|| Detour::random(random, course, from, is_near_gate, reach)),
            delay: random.below(24) as u64,
            stall,
            overrun: pick(random, &[0, 0, 10, 40]),
            patience: spread(random, 20, reach),
        }
    }
}

impl Style {
    fn random(random: &mut Random) -> Self {
        let steering = Steering { slack: pick(random, &[1.5, 3.0, 6.0]), foresight: pick(random, &[0.0, 2.0, 6.0]) };
        Self { paces: random.below(3) > 0, steering: (random.below(5) > 0).then_some(steering) }
    }
}

impl Detour {
    fn random(random: &mut Random, course: &Course, from: &Progress, is_near_gate: bool, reach: u64) -> Self {
        let has_player = from.players.iter().any(Option::is_some);
        match random.below(if has_player { 20 } else { 8 }) {
            0..2 => Self::Wait(spread(random, 2, reach)),
            2 => Self::Linger(spread(random, 1, 30)),
            3 => Self::Shift(spread(random, 1, 40) as i64 * pick(random, &[1, -1])),
            4..6 => {
                Self::Tap { switch: button(random, course), times: spread(random, 1, 6), period: spread(random, 4, 60) }
            }
            6 => Self::Wander,
            7..11 => Self::Flip(button(random, course), spread(random, 2, 40)),
            11..15 => Self::Push {
                track: random.below(course.tracks.len()),
                direction: IVec2::from([(); 2].map(|()| pick(random, &[-1, 0, 1]))),
                ticks: spread(random, 2, 40),
            },
            15..17 if is_near_gate => Self::Seek { lead: spread(random, 1, 60), rank: pick(random, &[0, 0, 0, 1, 2]) },
            15..18 => Self::Rejoin(spread(random, 10, 240)),
            _ => Self::Visit {
                of_landmark: random.below(3) > 0,
                rank: spread(random, 1, 12) as usize - 1,
                press: (random.below(3) == 0).then(|| button(random, course)),
            },
        }
    }
}

/// Mostly one that the play uses.
fn button(random: &mut Random, course: &Course) -> Switch {
    if course.buttons.is_empty() || random.below(8) == 0 {
        return Switch::Pad(0, pick(random, &Button::NAMES).1);
    }
    course.buttons[spread(random, 1, course.buttons.len() as u64) as usize - 1]
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// A whole number from `least` to `most`, with each doubling as likely as the next.
pub fn spread(random: &mut Random, least: u64, most: u64) -> u64 {
    let range = (most.max(least) + 1) as f64 / least as f64;
    (least as f64 * libm::pow(range, random.share())) as u64
}
