//! Tries tactic after tactic from snapshots, until a play gets to the end of the course with its outcomes met.
//!
//! It runs on one thread from a fixed seed, and the clock can only stop it. So a repair is the same on every machine.

use std::time::Instant;

use super::course::{Course, Gate};
use super::frontier::{Frontier, Play, STRETCH};
use super::hazards::{Hazards, Witness};
use super::pilot::{Act, Pilot, Step};
use super::plight::{Plight, Trouble};
use super::progress::{Progress, Score};
use super::tactic::{Detour, LONGEST_WAIT, Tactic};
use crate::cart::Cartridge;
use crate::console::{Console, Fault};
use crate::random::Random;
use crate::replay::{MAX_TICKS, Replay};
use crate::verify::archive::Archive;
use crate::verify::judge::Judge;
use crate::verify::moves::Moves;
use crate::verify::state::DIALOGUE;

const SNAPSHOT_BYTES: usize = 256 << 20;

/// A try ends when its score has not risen for this many ticks.
const DROUGHT: u64 = 40;

/// How many ticks before the place where it is stuck the ladder starts.
const RUN_UP: u64 = 60;

/// After this many tries that get no further, losses weigh more.
const TRIES_PER_DOUBT: u64 = 150;

/// Enough to show that a failure whose cause is plain was no accident.
const FEW_TRIES: u64 = 4;

/// A play that has come to a fault.
pub struct Crash {
    pub fault: Fault,
    pub steps: Vec<Step>,
    /// It did only what the recording did, if at other times. Going round that would hide a bug.
    pub is_the_recordings: bool,
}

pub struct Search<'a> {
    course: &'a Course,
    console: Console,
    archive: Archive<Step>,
    frontier: Frontier<'a>,
    random: Random,
    moves: Moves,
    hazards: Hazards,
    /// Of the latest try.
    trouble: Trouble,
    /// By the latest try, if that was a [`Detour::Scout`].
    advised_wait: Option<u64>,
    deadline: Instant,
    /// Of the play that has met most outcomes.
    pub furthest: Judge<'a>,
    /// The first that a try has run into, or else the one that has ended the search.
    pub crash: Option<Crash>,
}

impl<'a> Search<'a> {
    pub fn new(cartridge: &Cartridge, replay: &'a Replay, course: &'a Course, deadline: Instant) -> Self {
        let console = replay.console(cartridge);
        let progress = Progress::new(Judge::new(replay));
        Self {
            course,
            archive: Archive::new(Vec::new(), console.snapshot(), SNAPSHOT_BYTES),
            frontier: Frontier::new(Play { node: 0, progress, score: Score::default(), likeness: 0 }),
            console,
            random: Random::new(0),
            moves: Moves::new(1, cartridge.manifest().screen),
            hazards: Hazards::default(),
            trouble: Trouble::Other,
            advised_wait: None,
            deadline,
            furthest: Judge::new(replay),
            crash: None,
        }
    }

    /// `report` hears how far the best play has come, in ticks of the old one.
    pub fn run(&mut self, report: &dyn Fn(u64)) -> Option<Vec<Step>> {
        let mut ladder = vec![Tactic::FAITHFUL];
        let mut foot = self.frontier.best().clone();
        let mut plight = Plight {
            course: self.course,
            habit: Tactic::FAITHFUL,
            trouble: Trouble::Other,
            knows_hazards: false,
            is_pressed: false,
        };
        let (mut record, mut stuck, mut advised) = (f64::MIN, 0, None);
        while Instant::now() < self.deadline && !self.crash.as_ref().is_some_and(|crash| crash.is_the_recordings) {
            let (from, tactic) = match advised.take().or_else(|| Some((foot.clone(), ladder.pop()?))) {
                Some(planned) => planned,
                None => {
                    let from = self.frontier.choose(&mut self.random, 8 * stuck).clone();
                    let reach = (60 + 4 * stuck).min(LONGEST_WAIT);
                    let tactic = plight.random_tactic(&mut self.random, &from.progress, reach);
                    (from, tactic)
                }
            };
            if let Some(steps) = self.attempt(from.clone(), tactic) {
                return Some(steps);
            }
            advised = self.advised_wait.take().map(|ticks| (from, tactic.taking(Detour::Wait(ticks))));
            stuck += 1;
            plight.knows_hazards = self.hazards.are_known();
            if self.best_score() > record + STRETCH as f64 {
                (plight.habit, plight.trouble, record, stuck) = (tactic, self.trouble, self.best_score(), 0);
                (foot, ladder) = self.ladder(plight);
                report(self.frontier.best().progress.reach(self.course));
            } else if self.trouble == Trouble::Late && stuck >= FEW_TRIES && self.frontier.mind_lateness_more() {
                (plight.is_pressed, record, stuck) = (true, self.best_score(), 0);
                (foot, ladder) = self.ladder(plight);
            } else if stuck % self.tries_per_doubt() == 0 {
                self.frontier.mind_losses_more();
                record = self.best_score();
            }
        }
        None
    }

    /// Whether some try has missed an outcome for being late.
    pub fn has_been_late(&self) -> bool {
        self.frontier.minds_lateness()
    }

    /// The last that the best play has passed, for a replay that has no milestones of its own.
    pub fn furthest_gate(&self) -> Option<&'a Gate> {
        self.course.gates[..self.frontier.best().progress.gate].iter().rfind(|gate| gate.condition.name != DIALOGUE)
    }

    /// A play that has got to the end, and still fails, has shown that its losses matter.
    fn tries_per_doubt(&self) -> u64 {
        if self.frontier.best().progress.cursor >= self.course.end() { FEW_TRIES } else { TRIES_PER_DOUBT }
    }

    fn best_score(&self) -> f64 {
        self.frontier.best().score.total(self.frontier.prices)
    }

    /// Where it starts, and its rungs from the top down.
    fn ladder(&self, plight: Plight<'a>) -> (Play<'a>, Vec<Tactic<'a>>) {
        let best = &self.frontier.best().progress;
        let has_player = best.players.iter().any(Option::is_some);
        let foot = self.frontier.run_up(if has_player { RUN_UP } else { u64::MAX });
        (foot.clone(), plight.ladder(&foot.progress, best).into_iter().rev().collect())
    }

    /// Plays on while that gains ground, and keeps what is worth going on from.
    fn attempt(&mut self, Play { mut node, mut progress, score, .. }: Play<'a>, tactic: Tactic) -> Option<Vec<Step>> {
        let Self { course, console, archive, frontier, random, hazards, trouble, .. } = self;
        *trouble = Trouble::Other;
        archive.go_to(node, console);
        let mut pilot = Pilot::new(course, tactic, &mut self.moves, progress.gate);
        let (mut steps, mut last, mut witness) = (Vec::new(), score, Witness::default());
        let (mut high, mut drought) = (score.total(frontier.prices), 0);
        while drought < DROUGHT && console.ticks() < MAX_TICKS && Instant::now() < self.deadline {
            let gate = progress.gate;
            let planned = pilot.next(&mut progress, console.view(), hazards);
            self.advised_wait = pilot.advised_wait;
            let (input, act) = planned?;
            if let Err(fault) = console.tick(input) {
                steps.push(progress.step(input, act));
                let steps = [archive.steps_to(node), steps].concat();
                let is_the_recordings = steps.iter().rev().take(RUN_UP as usize).all(|step| step.act <= Act::Held);
                if is_the_recordings || self.crash.is_none() {
                    self.crash = Some(Crash { fault, steps, is_the_recordings });
                }
                return None;
            }
            let view = console.view();
            progress.changed += u32::from(act != Act::Kept);
            progress.look(course, view);
            steps.push(progress.step(input, act));
            let (score, hurt) = (progress.score(course, view), witness.look(course, &progress, view, console.ticks()));
            if score.losses.grave > last.losses.grave || progress.judge.is_lost() {
                hurt.inspect(|&(_, kind)| hazards.learn(kind));
                if last.lateness > 0 && score.lateness == 0 {
                    *trouble = Trouble::Late;
                } else if *trouble == Trouble::Other {
                    *trouble = hurt.map_or(Trouble::Missed, |(track, _)| Trouble::Hurt(track));
                }
            }
            if progress.judge.is_lost() {
                return None;
            }
            if progress.cursor >= course.end() && progress.judge.is_content(view) {
                return Some([archive.steps_to(node), steps].concat());
            }
            if progress.judge.count_held() > self.furthest.count_held() {
                self.furthest = progress.judge.clone();
            }

            let total = score.total(frontier.prices);
            if total > high || pilot.is_biding() || progress.gate != gate {
                // What a detour or a gate has cost is not held against the way on from there.
                (high, drought) = (total, 0);
            } else {
                drought += 1;
            }
            let is_due = (steps.len() as u64).is_multiple_of(STRETCH)
                || progress.gate != gate
                || score.losses.all() < last.losses.all();
            last = score;
            if is_due {
                let place = (progress.gate, progress.reach(course).div_ceil(STRETCH));
                let likeness = progress.likeness(course, view, score);
                if let Some(slot) = frontier.slot_for(place, score, likeness, random) {
                    node = archive.add(node, std::mem::take(&mut steps), console);
                    frontier.put(place, slot, Play { node, progress: progress.clone(), score, likeness });
                }
            }
        }
        None
    }
}
