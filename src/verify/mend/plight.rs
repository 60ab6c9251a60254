//! Chooses the next tactic.
//!
//! Where the play is stuck, a ladder comes first: shift the input, then steer, then go to what has moved. Each rung
//! changes more of the recording than the one before. After the ladder, tactics are drawn at random.

use glam::IVec2;

use super::course::Course;
use super::progress::Progress;
use super::tactic::{Detour, LONGEST_WAIT, Stall, Steering, Style, Tactic};
use crate::input::{Button, Switch};
use crate::random::Random;

const CONFIRM: [Switch; 2] = [Switch::Pad(0, Button::Start), Switch::Pad(0, Button::A)];
const STEERED: Steering = Steering { slack: 3.0, foresight: 2.0 };

/// In pixels, for a wary style.
const MARGINS: [f64; 3] = [6.0, 12.0, 3.0];

/// In ticks of the old play.
const NEAR_GATE: u64 = 120;

/// What a try first ran into, which says what is likely to help.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Trouble {
    /// The player of a track has lost something.
    Hurt(usize),
    /// The old play won something here, and this has not.
    Missed,
    /// An outcome was due by a tick, and that has passed.
    Late,
    #[default]
    Other,
}

/// What the search knows of the place where it is stuck.
#[derive(Clone, Copy)]
pub struct Plight<'a> {
    pub course: &'a Course,
    /// The tactic that has got it this far.
    pub habit: Tactic<'a>,
    pub trouble: Trouble,
    pub knows_hazards: bool,
    /// Whether some try has been too late.
    pub is_pressed: bool,
}

impl<'a> Plight<'a> {
    /// The tactics to try first from `foot`, in order, for a play that has come as far as `best`.
    pub fn ladder(self, foot: &Progress, best: &Progress) -> Vec<Tactic<'a>> {
        let plain = Tactic { style: self.habit.style, ..Tactic::FAITHFUL };
        let Some(player) = best.players.iter().flatten().next() else { return self.menu_ladder(plain) };
        // A game that has needed longer at one gate will at the next.
        let plain = match self.habit.stall {
            stall @ (Stall::Idle | Stall::Hunt) => plain.stalling(stall),
            _ => plain,
        };
        let styled = |paces, steering, wariness| Tactic { style: Style { paces, steering, wariness }, ..plain };
        let wariness = plain.style.wariness;
        let steered = styled(true, Some(STEERED), wariness);

        let mut ladder = Vec::new();
        let is_shooting = self.course.leaned_on(best.reach(self.course)).next().is_some();
        if is_shooting && self.is_pressed {
            ladder.push(steered.taking(Detour::Hunt(LONGEST_WAIT)).stalling(Stall::Hunt));
        }
        if wariness.is_none() {
            ladder.push(styled(true, None, None));
        }
        match self.trouble {
            Trouble::Hurt(_) if self.knows_hazards && !player.falls => {
                ladder.extend(MARGINS.map(|margin| styled(false, Some(STEERED), Some(margin))));
            }
            Trouble::Missed if !player.falls => {
                let fetches = (0..self.course.tracks.len()).map(|track| Detour::Fetch { track, rank: 0 });
                ladder.extend(fetches.map(|fetch| steered.taking(fetch)));
            }
            _ => {}
        }
        let is_at_gate = best.cursor + NEAR_GATE / 2 >= *self.course.leg(best.gate).end();
        if is_at_gate && is_shooting {
            ladder.push(plain.stalling(Stall::Hunt));
        }
        ladder.extend([steered, styled(false, Some(STEERED), wariness)]);
        let kinds = self.course.kinds_sighted(foot.cursor..best.cursor.max(foot.cursor) + 30);
        ladder.extend(kinds.iter().map(|kind| steered.taking(Detour::Await { kind, ticks: 300 })));
        ladder.extend(kinds.iter().filter(|_| player.jumps).map(|kind| steered.taking(Detour::Scout(kind))));
        if is_at_gate {
            ladder.extend([12, 3].map(|lead| steered.taking(Detour::Seek { lead, rank: 0 })));
            ladder.extend([plain.stalling(Stall::Idle), Tactic { stall: Stall::GiveUp, overrun: 30, ..plain }]);
        }
        ladder
    }

    fn menu_ladder(self, plain: Tactic<'a>) -> Vec<Tactic<'a>> {
        // The press that has turned one page may turn the next.
        let mut ladder = Vec::from_iter(matches!(self.habit.detour, Some(Detour::Tap { .. })).then_some(self.habit));
        ladder.extend([plain.stalling(Stall::Idle), Tactic { is_patient: true, ..plain }]);
        ladder.extend([30, 60, 120, 180, 300, 600, LONGEST_WAIT].map(|ticks| plain.taking(Detour::Wait(ticks))));
        ladder.extend(CONFIRM.map(|switch| plain.taking(Detour::Tap { switch, times: 1, period: 30 })));
        ladder.extend(CONFIRM.map(|switch| plain.stalling(Stall::Tap(switch))));
        ladder.push(plain.stalling(Stall::GiveUp));
        ladder
    }

    /// `reach` bounds its waits, and grows as the search stays stuck.
    pub fn random_tactic(self, random: &mut Random, from: &Progress, reach: u64) -> Tactic<'a> {
        let has_player = from.players.iter().any(Option::is_some);
        let stall = match random.below(10) {
            0..3 => Stall::Hold,
            3 => Stall::Idle,
            4 => Stall::Hunt,
            5 => Stall::Tap(button(random, self.course)),
            6..8 => Stall::Repeat(spread(random, 8, 240)),
            8 => Stall::Wander,
            _ => Stall::GiveUp,
        };
        let detour = match random.below(8) {
            0 => None,
            1..5 if has_player => self.remedy(random, from).or_else(|| Some(self.random_detour(random, from, reach))),
            _ => Some(self.random_detour(random, from, reach)),
        };
        Tactic {
            style: if random.below(2) == 0 { self.habit.style } else { self.random_style(random) },
            is_patient: random.below(if has_player { 40 } else { 4 }) == 0,
            detour,
            delay: random.below(24) as u64,
            stall,
            overrun: pick(random, &[0, 0, 10, 40]),
            patience: spread(random, 20, reach),
        }
    }

    fn random_style(self, random: &mut Random) -> Style {
        let steering = Steering { slack: pick(random, &[1.5, 3.0, 6.0]), foresight: pick(random, &[0.0, 2.0, 6.0]) };
        let is_wary = self.knows_hazards && random.below(if self.habit.style.wariness.is_some() { 8 } else { 2 }) > 0;
        Style {
            paces: random.below(3) > 0,
            steering: (random.below(5) > 0).then_some(steering),
            wariness: is_wary.then(|| pick(random, &MARGINS)),
        }
    }

    /// A detour that suits the trouble, if any does.
    fn remedy(self, random: &mut Random, from: &Progress) -> Option<Detour<'a>> {
        let kinds = self.course.kinds_sighted(from.cursor..from.cursor + 60);
        let jumps = from.players.iter().flatten().any(|player| player.jumps);
        let falls = jumps || from.players.iter().flatten().any(|player| player.falls);
        if !kinds.is_empty() && random.below(if falls { 3 } else { 8 }) == 0 {
            let kind = pick(random, &kinds);
            return Some(match jumps && random.below(2) == 0 {
                true => Detour::Scout(kind),
                false => Detour::Await { kind, ticks: spread(random, 10, 300) },
            });
        }
        if self.is_pressed && random.below(2) == 0 {
            return Some(Detour::Hunt(spread(random, 30, LONGEST_WAIT)));
        }
        match self.trouble {
            Trouble::Hurt(track) if !falls => Some(push(random, track)),
            Trouble::Missed if !falls || random.below(3) == 0 => Some(self.fetch(random)),
            _ => None,
        }
    }

    fn fetch(self, random: &mut Random) -> Detour<'a> {
        Detour::Fetch { track: random.below(self.course.tracks.len()), rank: spread(random, 1, 4) as usize - 1 }
    }

    fn random_detour(self, random: &mut Random, from: &Progress, reach: u64) -> Detour<'a> {
        let course = self.course;
        let is_near_gate = course.leg(from.gate).end().saturating_sub(from.cursor) < NEAR_GATE;
        let has_player = from.players.iter().any(Option::is_some);
        match random.below(if has_player { 20 } else { 8 }) {
            0..2 => Detour::Wait(spread(random, 2, reach)),
            2 => Detour::Linger(spread(random, 1, 30)),
            3 => Detour::Shift(spread(random, 1, 40) as i64 * pick(random, &[1, -1])),
            4..6 => Detour::Tap {
                switch: button(random, course),
                times: spread(random, 1, 6),
                period: spread(random, 4, 60),
            },
            6 => Detour::Wander,
            7..11 => Detour::Flip(button(random, course), spread(random, 2, 40)),
            11..15 => {
                let track = random.below(course.tracks.len());
                push(random, track)
            }
            15..17 if is_near_gate => {
                Detour::Seek { lead: spread(random, 1, 60), rank: pick(random, &[0, 0, 0, 1, 2]) }
            }
            15..18 => Detour::Rejoin(spread(random, 10, 240)),
            18 => self.fetch(random),
            _ => Detour::Visit {
                rank: spread(random, 1, 12) as usize - 1,
                press: (random.below(2) == 0).then(|| button(random, course)),
            },
        }
    }
}

fn push<'a>(random: &mut Random, track: usize) -> Detour<'a> {
    let direction = IVec2::from([(); 2].map(|()| pick(random, &[-1, 0, 1])));
    Detour::Push { track, direction, ticks: spread(random, 2, 40) }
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
