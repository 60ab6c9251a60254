//! How far a new play has come along the old one, and in what shape.

use std::hash::BuildHasher;

use glam::{DVec2, DVec3};
use rustc_hash::FxBuildHasher;

use super::course::{Course, Gate, Track};
use super::gauge::Losses;
use super::pilot::{Act, Step};
use crate::console::View;
use crate::game::Entity;
use crate::input::{Input, PLAYERS};
use crate::physics::EntityId;
use crate::verify::guide::movers::movers;
use crate::verify::judge::Judge;
use crate::verify::state::{DIALOGUE, SCENE, look_up};

// Scores are in ticks of the old play.
const PER_GATE: f64 = 100.0;
const PER_OUTCOME: f64 = 40.0;
const PER_GATE_GIVEN_UP: f64 = -150.0;
const PER_PIXEL_ASTRAY: f64 = -1.5;
const PER_SLIGHT_LOSS: f64 = -60.0;
const PER_DEFEAT: f64 = -500.0;
const PER_TICK_MISSED: f64 = -1.0;
const PER_CHANGED_TICK: f64 = -0.01;

/// What a player that should be there and is not counts as, in pixels.
const ABSENCE: f64 = 40.0;

/// A gate may show this many ticks after its cause. A player that has moved further than a leap in those was put there.
const GATE_LAG: u64 = 3;
const LEAP: f64 = 32.0;

/// A dialogue that opens more than this many ticks before the old one did is another dialogue.
const EARLIEST_DIALOGUE: u64 = 45;

#[derive(Clone)]
pub struct Progress<'a> {
    /// The last tick of the old play whose input has been used.
    pub cursor: u64,
    /// The first gate that has not been passed or given up.
    pub gate: usize,
    given_up: u32,
    /// Ticks of the old play that have been used up in vain, as on a screen of game over or at the foot of a cliff.
    missed: u64,
    /// The cursor and the scene at the last look.
    looked_at: (u64, u64),
    /// How often a loss has taken it to a scene where the old play did not go.
    defeats: u32,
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
    /// 0 in the plane.
    pub height: f64,
    /// If so, up and down do not move it.
    pub falls: bool,
    /// Whether it falls in space. If so, it can be steered along both axes as it does.
    pub jumps: bool,
    /// It is not in the air, so it can wait where it is.
    pub is_standing: bool,
    /// The last that it has moved at.
    pub speed: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub advance: f64,
    pub losses: Losses,
    /// How many ticks it is behind the old play, if some outcome is due by a tick.
    pub lateness: u64,
}

/// What a grave loss and a tick of lateness take from a score. They rise when they prove to be what stops a search.
#[derive(Clone, Copy)]
pub struct Prices {
    pub loss: f64,
    pub lateness: f64,
}

impl Score {
    pub fn total(self, prices: Prices) -> f64 {
        self.advance + self.losses.slight * PER_SLIGHT_LOSS
            - self.losses.grave * prices.loss
            - self.lateness as f64 * prices.lateness
    }
}

impl<'a> Progress<'a> {
    pub fn new(judge: Judge<'a>) -> Self {
        Self {
            cursor: 0,
            gate: 0,
            given_up: 0,
            missed: 0,

            looked_at: (0, 0),
            defeats: 0,
            changed: 0,
            judge,
            players: [None; PLAYERS],
        }
    }

    /// The cursor, but no further than the gate that it waits at.
    pub fn reach(&self, course: &Course) -> u64 {
        self.cursor.min(*course.leg(self.gate).end())
    }

    /// The tick of the old play at which to look for its players. At a gate, they may have gone through already.
    pub fn bearing(&self, course: &Course) -> u64 {
        let leg = course.leg(self.gate);
        let (reach, before) = (self.reach(course), leg.end().saturating_sub(GATE_LAG).max(*leg.start()));
        let has_left = |track: &Track| {
            track.position(before).is_some_and(|was| track.position(reach).is_none_or(|is| is.distance(was) > LEAP))
        };
        if reach > before && course.tracks.iter().any(has_left) { before } else { reach }
    }

    pub fn is_player(&self, entity: &Entity) -> bool {
        self.players.iter().flatten().any(|player| player.id == entity.id)
    }

    pub fn step(&self, input: Input, act: Act) -> Step {
        let is_in_a_menu = self.players.iter().all(Option::is_none);
        Step { input, act, cursor: self.cursor, gate: self.gate, gates_given_up: self.given_up, is_in_a_menu }
    }

    /// After each tick.
    pub fn look(&mut self, course: &Course, view: View) {
        self.judge.look(view);
        let scene = FxBuildHasher.hash_one(view.scene());
        let (cursor_before, scene_before) = self.looked_at;
        if scene != scene_before && self.is_defeated(course, view) {
            self.defeats += 1;
        }
        while let Some(gate) = course.gates.get(self.gate).filter(|gate| self.has_passed(gate, view)) {
            self.cursor = if gate.is_sharp { gate.tick } else { self.cursor.min(gate.tick) };
            self.gate += 1;
        }
        for index in 0..course.tracks.len() {
            self.players[index] = self.find_player(course, index, view);
        }
        let used = self.cursor.saturating_sub(cursor_before);
        self.missed += if self.is_absent(course) { used } else { u64::from(used > 0 && self.has_fallen(course)) };
        self.looked_at = (self.cursor, scene);
    }

    /// For a scene that has just begun.
    fn is_defeated(&self, course: &Course, view: View) -> bool {
        let next_scene = course.gates[self.gate..].iter().find(|gate| gate.condition.name == SCENE);
        let is_expected = next_scene.is_some_and(|gate| gate.condition.holds(look_up(view, SCENE).as_deref()));
        !is_expected && self.losses(course, view).grave > 0.0
    }

    fn losses(&self, course: &Course, view: View) -> Losses {
        course.gauges.iter().map(|gauge| gauge.losses(gauge.read(view), self.reach(course))).sum()
    }

    /// Whether a player is on another floor than the old one was, where no steering helps.
    fn has_fallen(&self, course: &Course) -> bool {
        self.players[0].is_some_and(|player| {
            let way = self.way_back(course, 0);
            (if player.falls { way.y } else { way.z }).abs() > ABSENCE
        })
    }

    /// Whether the old play had a player here, and this has none.
    fn is_absent(&self, course: &Course) -> bool {
        let had_one = course.tracks.iter().any(|track| track.position(self.bearing(course)).is_some());
        had_one && self.players.iter().all(Option::is_none)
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

    /// Returns `false` if the gate stands for an outcome, or there is none, or the play has lost its player.
    pub fn give_up_gate(&mut self, course: &Course) -> bool {
        let can = course.gates.get(self.gate).is_some_and(|gate| gate.outcome.is_none()) && !self.is_absent(course);
        if can {
            self.gate += 1;
            self.given_up += 1;
        }
        can
    }

    /// It is the one that it was, while that lives. Otherwise it is the nearest to where the old one was.
    fn find_player(&self, course: &Course, index: usize, view: View) -> Option<Player> {
        let (track, before) = (&course.tracks[index], self.players[index]);
        let name = track.name(self.bearing(course))?;
        let same = before.and_then(|before| view.entity(before.id)).filter(|entity| **view.kind_of(entity) == *name);
        let (id, position) = same.map(|entity| (entity.id, entity.plan().position)).or_else(|| {
            let was = track.position(self.bearing(course))?;
            let is_taken = |id| {
                (0..PLAYERS).any(|other| other != index && self.players[other].is_some_and(|other| other.id == id))
            };
            let free = movers(view).into_iter().filter(|mover| mover.name == name && !is_taken(mover.id));
            free.map(|mover| (mover.id, mover.position)).min_by(|a, b| a.1.distance(was).total_cmp(&b.1.distance(was)))
        })?;
        let before = before.filter(|before| before.id == id);
        let velocity = before.map_or(DVec2::ZERO, |before| position - before.position);
        let plan = view.entity(id).map(Entity::plan);
        let (gravity, height) = plan.map_or((0.0, 0.0), |plan| (plan.gravity, plan.height.unwrap_or(0.0)));
        let falls = gravity > 0.0;
        let is_aloft = plan.is_some_and(|plan| plan.is_aloft);
        let jumps = is_aloft || before.is_some_and(|before| before.jumps);
        let is_standing = match falls {
            true => before.is_some_and(|before| (velocity.y - before.velocity.y).abs() < gravity / 2.0),
            // A script may hold a body up itself.
            false => !is_aloft || before.is_some_and(|before| before.height == height),
        };
        let speed = if velocity == DVec2::ZERO { before.map_or(0.0, |before| before.speed) } else { velocity.length() };
        Some(Player { id, position, velocity, height, falls, jumps, is_standing, speed })
    }

    /// From a player to where the old one was.
    fn way_back(&self, course: &Course, index: usize) -> DVec3 {
        let Some(was) = course.tracks[index].point(self.bearing(course)) else { return DVec3::ZERO };
        self.players[index].map_or(DVec3::X * ABSENCE, |player| was - player.position.extend(player.height))
    }

    pub fn score(&self, course: &Course, view: View) -> Score {
        let (reach, tracks) = (self.reach(course), course.tracks.len());
        let astray = (0..tracks).map(|index| self.way_back(course, index).length()).sum::<f64>() / tracks.max(1) as f64;
        let advance = reach as f64
            + PER_GATE * (self.gate as f64 - f64::from(self.given_up))
            + PER_OUTCOME * self.judge.count_held() as f64
            + PER_GATE_GIVEN_UP * f64::from(self.given_up)
            + PER_DEFEAT * f64::from(self.defeats)
            + PER_TICK_MISSED * self.missed as f64
            + PER_PIXEL_ASTRAY * astray
            + PER_CHANGED_TICK * f64::from(self.changed);
        let lateness = self.judge.tick_if_pressed().map_or(0, |tick| tick.saturating_sub(reach));
        Score { advance, losses: self.losses(course, view), lateness }
    }

    /// Plays that have come equally far are worth keeping side by side if this differs.
    pub fn likeness(&self, course: &Course, view: View, score: Score) -> u64 {
        const SIDE: f64 = 12.0;
        let place = (!course.tracks.is_empty()).then(|| (self.way_back(course, 0) / SIDE).round().as_ivec3());
        let is_word = |value: &&str| value.starts_with(['"', 't', 'f']);
        let words = view.watches().iter().map(|(_, value)| value).filter(is_word);
        let words = words.fold(0, |hash, word| FxBuildHasher.hash_one((hash, word)));
        FxBuildHasher.hash_one((place, words, score.losses.all().to_bits(), view.has_dialogue(), view.scene()))
    }
}
