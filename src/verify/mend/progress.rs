//! How far a new play has come along the old one, and in what shape.

use std::hash::BuildHasher;

use glam::DVec2;
use rustc_hash::FxBuildHasher;

use super::course::{Course, Gate};
use crate::console::View;
use crate::input::PLAYERS;
use crate::physics::EntityId;
use crate::verify::guide::movers::movers;
use crate::verify::judge::Judge;
use crate::verify::state::{DIALOGUE, look_up};

// Scores are in ticks of the old play.
const PER_GATE: f64 = 100.0;
const PER_OUTCOME: f64 = 40.0;
const PER_GATE_GIVEN_UP: f64 = -150.0;
const PER_PIXEL_ASTRAY: f64 = -1.5;
const PER_CHANGED_TICK: f64 = -0.01;

/// What a player that should be there and is not counts as, in pixels.
const ABSENCE: f64 = 40.0;

/// A dialogue that opens more than this many ticks before the old one did is another dialogue.
const EARLIEST_DIALOGUE: u64 = 45;

#[derive(Clone)]
pub struct Progress<'a> {
    /// The last tick of the old play whose input has been used.
    pub cursor: u64,
    /// The first gate that has not been passed or given up.
    pub gate: usize,
    given_up: u32,
    /// Ticks whose input is not the recorded one.
    pub changed: u32,
    pub judge: Judge<'a>,
    /// For each of the course's tracks.
    pub players: [Option<Player>; PLAYERS],
}

#[derive(Clone, Copy)]
pub struct Player {
    pub id: EntityId,
    pub position: DVec2,
    pub velocity: DVec2,
    /// If so, up and down do not move it.
    pub falls: bool,
}

#[derive(Clone, Copy)]
pub struct Score {
    pub advance: f64,
    /// Of its gauges.
    pub losses: f64,
}

impl Score {
    pub fn total(self, per_loss: f64) -> f64 {
        self.advance - self.losses * per_loss
    }
}

impl<'a> Progress<'a> {
    pub fn new(judge: Judge<'a>) -> Self {
        Self { cursor: 0, gate: 0, given_up: 0, changed: 0, judge, players: [None; PLAYERS] }
    }

    /// The cursor, but no further than the gate that it waits at.
    pub fn reach(&self, course: &Course) -> u64 {
        self.cursor.min(*course.leg(self.gate).end())
    }

    /// After each tick.
    pub fn look(&mut self, course: &Course, view: View) {
        self.judge.look(view);
        while let Some(gate) = course.gates.get(self.gate).filter(|gate| self.has_passed(gate, view)) {
            self.cursor = if gate.is_sharp { gate.tick } else { self.cursor.min(gate.tick) };
            self.gate += 1;
        }
        for index in 0..course.tracks.len() {
            self.players[index] = self.find_player(course, index, view);
        }
    }

    fn has_passed(&self, gate: &Gate, view: View) -> bool {
        let opens_dialogue = gate.condition.name == DIALOGUE && view.has_dialogue();
        let is_early = self.cursor + if opens_dialogue { EARLIEST_DIALOGUE } else { 0 } < gate.tick;
        if is_early && (opens_dialogue || !gate.is_sharp) {
            return false;
        }
        gate.outcome.and_then(|index| self.judge.held_at(index)).is_some()
            || gate.condition.holds(look_up(view, &gate.condition.name).as_deref())
    }

    /// Returns `false` if the gate stands for an outcome, or there is none.
    pub fn give_up_gate(&mut self, course: &Course) -> bool {
        let can = course.gates.get(self.gate).is_some_and(|gate| gate.outcome.is_none());
        if can {
            self.gate += 1;
            self.given_up += 1;
        }
        can
    }

    /// It is the one that it was, while that lives. Otherwise it is the nearest to where the old one was.
    fn find_player(&self, course: &Course, index: usize, view: View) -> Option<Player> {
        let (track, before) = (&course.tracks[index], self.players[index]);
        let name = track.name(self.reach(course))?;
        let same = before.and_then(|before| view.entity(before.id)).filter(|entity| **view.kind_of(entity) == *name);
        let (id, position) = same.map(|entity| (entity.id, entity.body.position)).or_else(|| {
            let was = track.position(self.reach(course))?;
            let is_taken = |id| {
                (0..PLAYERS).any(|other| other != index && self.players[other].is_some_and(|other| other.id == id))
            };
            let free = movers(view).into_iter().filter(|mover| mover.name == name && !is_taken(mover.id));
            free.map(|mover| (mover.id, mover.position)).min_by(|a, b| a.1.distance(was).total_cmp(&b.1.distance(was)))
        })?;
        let velocity = before.filter(|before| before.id == id).map_or(DVec2::ZERO, |before| position - before.position);
        Some(Player { id, position, velocity, falls: view.entity(id).is_some_and(|entity| entity.body.gravity > 0.0) })
    }

    /// From a player to where the old one was.
    fn way_back(&self, course: &Course, index: usize) -> DVec2 {
        let Some(was) = course.tracks[index].position(self.reach(course)) else { return DVec2::ZERO };
        self.players[index].map_or(DVec2::X * ABSENCE, |player| was - player.position)
    }

    pub fn score(&self, course: &Course, view: View) -> Score {
        let (reach, tracks) = (self.reach(course), course.tracks.len());
        let astray = (0..tracks).map(|index| self.way_back(course, index).length()).sum::<f64>() / tracks.max(1) as f64;
        let advance = reach as f64
            + PER_GATE * (self.gate as f64 - f64::from(self.given_up))
            + PER_OUTCOME * self.judge.count_held() as f64
            + PER_GATE_GIVEN_UP * f64::from(self.given_up)
            + PER_PIXEL_ASTRAY * astray
            + PER_CHANGED_TICK * f64::from(self.changed);
        let amount = |name: &str| view.watches().get(name).and_then(|value| value.parse().ok()).unwrap_or(0.0);
        Score { advance, losses: course.gauges.iter().map(|gauge| gauge.shortfall(amount(&gauge.name), reach)).sum() }
    }

    /// Plays that have come equally far are worth keeping side by side if this differs.
    pub fn likeness(&self, course: &Course, view: View, score: Score) -> u64 {
        const SIDE: f64 = 12.0;
        let place = (!course.tracks.is_empty()).then(|| (self.way_back(course, 0) / SIDE).round().as_ivec2());
        let is_word = |value: &&str| value.starts_with(['"', 't', 'f']);
        let words = view.watches().iter().map(|(_, value)| value).filter(is_word);
        let words = words.fold(0, |hash, word| FxBuildHasher.hash_one((hash, word)));
        FxBuildHasher.hash_one((place, words, score.losses.to_bits(), view.has_dialogue(), view.scene()))
    }
}
