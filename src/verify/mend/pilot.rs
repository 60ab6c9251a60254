//! Plays on from a snapshot by one tactic, and gives the input of each tick.

use std::collections::VecDeque;

use glam::{DVec2, IVec2};

use super::course::Course;
use super::hazards::Hazards;
use super::progress::{Player, Progress};
use super::tactic::{Detour, LONGEST_WAIT, Stall, Steering, Tactic};
use super::walk::{Walk, ranked};
use crate::console::View;
use crate::input::{Button, Input, Switch};
use crate::verify::guide::Sighting;
use crate::verify::moves::Moves;
use crate::verify::route::direction;

/// Ticks from one extra press to the next, which is about as fast as a person reads nothing.
const TAP_PERIOD: u64 = 12;

/// One recorded tick is held this often at most, since a player may be behind for good.
const MOST_HOLDS: u32 = 3;

/// Steering is at its hardest from this many times its slack.
const FULL_LEAN: f64 = 4.0;

/// What is awaited has come when it is within this many pixels. It gets this many ticks to.
const NEAR_ENOUGH: f64 = 12.0;
const LONGEST_AWAIT: u64 = 480;

/// A player that has stood still takes about this many ticks to get going.
const START_UP: u64 = 8;

/// Why a tick has its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    /// It is the recorded one.
    Kept,
    Waited,
    Held,
    Tapped,
    Steered,
    Dodged,
    Searched,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub input: Input,
    pub act: Act,
    /// These are where the play stands on the course once the tick has run.
    pub cursor: u64,
    pub gate: usize,
    pub gates_given_up: u32,
    pub is_in_a_menu: bool,
}

impl From<Step> for Input {
    fn from(step: Step) -> Self {
        step.input
    }
}

pub struct Pilot<'a> {
    course: &'a Course,
    tactic: Tactic<'a>,
    moves: &'a mut Moves,
    age: u64,
    has_begun_detour: bool,
    /// What a detour has yet to play.
    queue: VecDeque<(Input, Act)>,
    walk: Option<Walk>,
    /// A [`Detour::Flip`] or [`Detour::Push`] lasts up to this age.
    overruled_until: u64,
    /// The kind of a [`Detour::Await`], and the cursor up to which that lasts.
    awaited: Option<(&'a str, u64)>,
    /// The kind of a [`Detour::Scout`], and whether it was in its place at the last tick.
    scouted: Option<(&'a str, bool)>,
    /// What that has found: how many ticks to wait.
    pub advised_wait: Option<u64>,
    /// The gate that was next at the last tick. What follows here starts anew when it is passed.
    gate: usize,
    /// How far the old path is moved, to meet something that has moved.
    offset: DVec2,
    stalled: u64,
    waited: u64,
    holds: u32,
}

impl<'a> Pilot<'a> {
    pub fn new(course: &'a Course, tactic: Tactic<'a>, moves: &'a mut Moves, gate: usize) -> Self {
        let (queue, offset) = Default::default();
        Self {
            course,
            tactic,
            moves,
            age: 0,
            has_begun_detour: false,
            awaited: None,
            scouted: None,
            advised_wait: None,
            queue,
            walk: None,
            overruled_until: 0,
            gate,
            offset,
            stalled: 0,
            waited: 0,
            holds: 0,
        }
    }

    /// Whether it is at something that gains no ground, and ends by itself.
    pub fn is_biding(&self) -> bool {
        self.stalled + self.waited > 0 || self.walk.is_some() || !self.queue.is_empty()
    }

    /// Moves the cursor on as it uses the recording. `None` if it has run out of patience.
    pub fn next(&mut self, progress: &mut Progress, view: View, hazards: &Hazards) -> Option<(Input, Act)> {
        let (planned, act) = self.plan(progress, view, hazards)?;
        let mut input = planned;
        if let Some(margin) = self.tactic.style.wariness.filter(|_| !view.has_dialogue()) {
            for (track, player) in self.course.tracks.iter().zip(progress.players) {
                let Some(player) = player.filter(|player| !player.falls) else { continue };
                let direction =
                    hazards.dodge(view, player, track.helm.seen_from(view).read(input), margin, track.field);
                track.helm.seen_from(view).turn(&mut input, direction);
            }
        }
        Some((input, if input == planned { act } else { Act::Dodged }))
    }

    fn plan(&mut self, progress: &mut Progress, view: View, hazards: &Hazards) -> Option<(Input, Act)> {
        if std::mem::replace(&mut self.gate, progress.gate) != progress.gate {
            (self.offset, self.walk, self.stalled) = (DVec2::ZERO, None, 0);
            self.queue.clear();
        }
        self.age += 1;
        if let Some(detour) = self.tactic.detour.filter(|&detour| self.is_time_for(detour, progress)) {
            self.has_begun_detour = true;
            self.begin(detour, progress, view, hazards);
        }
        if view.has_dialogue() && self.course.is_quiet(progress.reach(self.course)) && self.queue.is_empty() {
            return self.wait().then(|| (tap(idle(view), Switch::Pad(0, Button::A), self.waited), Act::Tapped));
        }
        if let Some(input) = self.walk_on(progress, view) {
            return Some((input, Act::Searched));
        }
        if let Some(planned) = self.queue.pop_front() {
            return Some(planned);
        }
        if let Some((kind, had_come)) = self.scouted {
            return self.scout(kind, had_come, progress, view).then(|| (self.rest(progress, view), Act::Waited));
        }
        if self.is_awaiting(progress, view) {
            return self.wait().then(|| (self.rest(progress, view), Act::Waited));
        }
        let last = (self.course.leg(progress.gate).end() + self.tactic.overrun).min(self.course.end());
        let (mut input, mut act) =
            if progress.cursor < last { self.follow(progress, view)? } else { self.stall(progress, view)? };

        let before = input;
        if let Some(steering) = self.tactic.style.steering.filter(|_| act <= Act::Held && !view.has_dialogue()) {
            self.steer(&mut input, steering, progress, view);
            act = if input == before { act } else { Act::Steered };
        }
        if self.age < self.overruled_until {
            self.overrule(&mut input, progress, view);
            act = if input == before { act } else { Act::Searched };
        }
        Some((input, act))
    }

    fn is_time_for(&self, detour: Detour, progress: &Progress) -> bool {
        let needs_ground = matches!(detour, Detour::Wait(_) | Detour::Scout(_) | Detour::Tap { .. });
        let is_in_the_air = progress.players[0].is_some_and(|player| !player.is_standing);
        !(self.has_begun_detour || self.age <= self.tactic.delay || needs_ground && is_in_the_air)
    }

    /// Whether something that moved near the old player at this point has yet to come to where it was.
    fn is_awaiting(&mut self, progress: &Progress, view: View) -> bool {
        let Some((kind, _)) = self.awaited.filter(|&(_, until)| progress.cursor <= until) else { return false };
        let mut sightings = self.course.sightings.get(&progress.cursor).into_iter().flatten();
        let Some(was) = sightings.find(|sighting| sighting.kind == kind) else { return false };
        if self.waited >= LONGEST_AWAIT {
            self.awaited = None;
        }
        let can_wait = self.waited > 0 || progress.players[0].is_some_and(|player| player.is_standing);
        can_wait && !has_come(was, view)
    }

    /// Returns `false` once it has seen enough.
    fn scout(&mut self, kind: &'a str, had_come: bool, progress: &Progress, view: View) -> bool {
        let Some((tick, was)) = self.course.next_sighting(kind, progress.cursor) else { return false };
        let is_platform = view.entities().any(|entity| entity.is_solid() && **view.kind_of(entity) == *kind);
        let lead = tick - progress.cursor + START_UP;
        let has_come = has_come(was, view);
        self.scouted = Some((kind, has_come));
        self.advised_wait = self.waited.checked_sub(lead).filter(|_| has_come && !had_come);
        is_platform && self.advised_wait.is_none() && self.wait()
    }

    /// No direction is held, and no button but those that the old play leans on.
    fn rest(&self, progress: &Progress, view: View) -> Input {
        let mut input = idle(view);
        self.course.leaned_on(progress.reach(self.course)).for_each(|switch| input.set(switch, true));
        input
    }

    /// Returns `false` once it has waited too long for one thing.
    fn wait(&mut self) -> bool {
        self.waited += 1;
        self.waited <= LONGEST_WAIT
    }

    fn follow(&mut self, progress: &mut Progress, view: View) -> Option<(Input, Act)> {
        let (course, cursor) = (self.course, progress.cursor);
        let (current, next) = (course.input(cursor), course.input(cursor + 1));
        if self.tactic.is_patient && next.held != current.held {
            let pressed: Vec<Switch> = next.switches().filter(|&switch| !current.holds(switch)).collect();
            if !pressed.is_empty() && !pressed.iter().any(|&switch| view.controls().asked_now.holds(switch)) {
                return self.wait().then_some((current.continued(), Act::Waited));
            }
        }
        self.waited = 0;
        if let Some(player) = progress.players[0].filter(|_| self.tactic.style.paces && !view.has_dialogue()) {
            if self.holds < MOST_HOLDS && self.lead(player, cursor, cursor) < -0.6 {
                self.holds += 1;
                return Some((current.continued(), Act::Held));
            }
            let can_drop = cursor + 2 <= *course.leg(progress.gate).end()
                && next == course.input(cursor + 2)
                && next == next.continued();
            progress.cursor += u64::from(can_drop && self.lead(player, cursor, cursor + 1) > 0.6);
        }
        self.holds = 0;
        progress.cursor += 1;
        Some((next, Act::Kept))
    }

    /// How many ticks a player is ahead of where the old one was at `cursor`, at the pace of the tick `pace`.
    fn lead(&self, player: Player, cursor: u64, pace: u64) -> f64 {
        let track = &self.course.tracks[0];
        let velocity = track.velocity(pace) * if player.falls { DVec2::X } else { DVec2::ONE };
        let is_under_way = velocity.length() > 0.2 && track.helm.read(self.course.input(pace)) != IVec2::ZERO;
        let was = track.position(cursor).filter(|_| is_under_way);
        was.map_or(0.0, |was| (player.position - was - self.offset).dot(velocity) / velocity.length_squared())
    }

    fn steer(&self, input: &mut Input, Steering { slack, foresight }: Steering, progress: &Progress, view: View) {
        for (track, player) in self.course.tracks.iter().zip(progress.players) {
            // The cursor is at the tick that is about to run, so the old player stood one before.
            let tick = match self.stalled {
                0 => progress.cursor.saturating_sub(u64::from(self.holds == 0)),
                _ => progress.bearing(self.course),
            };
            let Some((player, was)) = player.zip(track.position(tick)) else { continue };
            let old_velocity = if self.stalled == 0 { track.velocity(tick) } else { DVec2::ZERO };
            let error = was + self.offset - player.position + (old_velocity - player.velocity) * foresight;
            let helm = track.helm.seen_from(view);
            let error = if player.falls { error.with_y(0.0) } else { error };
            if error.length() > slack && helm.lean(input, error / (FULL_LEAN * slack)) {
                continue;
            }
            let (recorded, wanted) = (helm.read(*input), direction(error, slack));
            let mut steered = recorded;
            for axis in (0..2).filter(|&axis| wanted[axis] != 0) {
                // Letting go is enough for a player that is only a little ahead.
                let is_just_ahead = recorded[axis] == -wanted[axis] && error[axis].abs() < FULL_LEAN * slack;
                steered[axis] = if is_just_ahead { 0 } else { wanted[axis] };
            }
            helm.turn(input, steered);
        }
    }

    fn overrule(&self, input: &mut Input, progress: &Progress, view: View) {
        match self.tactic.detour {
            Some(Detour::Hunt(_)) => *input = self.hunt(*input, progress, view),
            Some(Detour::Flip(switch, _)) => input.set(switch, !input.holds(switch)),
            Some(Detour::Push { track, direction, .. }) => {
                self.course.tracks[track].helm.seen_from(view).turn(input, direction)
            }
            _ => {}
        }
    }

    fn stall(&mut self, progress: &mut Progress, view: View) -> Option<(Input, Act)> {
        let course = self.course;
        let gate_tick = *course.leg(progress.gate).end();
        self.stalled += 1;
        self.waited = 0;
        if self.stalled > self.tactic.patience {
            return None;
        }
        Some(match self.tactic.stall {
            Stall::Hold => (course.input(progress.cursor).continued(), Act::Held),
            Stall::Idle => (self.rest(progress, view), Act::Waited),
            Stall::Hunt => (self.hunt(self.rest(progress, view), progress, view), Act::Searched),
            Stall::Tap(switch) => (tap(idle(view), switch, self.stalled), Act::Tapped),
            Stall::Repeat(period) => {
                let period = period.min(gate_tick).max(1);
                (course.input((gate_tick + 1 + (self.stalled - 1) % period).saturating_sub(period)), Act::Searched)
            }
            Stall::Wander => {
                self.wander(view);
                self.stalled += self.queue.len() as u64;
                self.queue.pop_front()?
            }
            Stall::GiveUp => {
                progress.give_up_gate(course).then_some(())?;
                self.tactic.stall = Stall::Hold;
                (view.input().continued(), Act::Held)
            }
        })
    }

    fn hunt(&self, mut input: Input, progress: &Progress, view: View) -> Input {
        for (track, player) in self.course.tracks.iter().zip(progress.players) {
            let Some((player, post)) = player.zip(track.position(progress.bearing(self.course))) else { continue };
            let foes = view.entities().filter(|entity| entity.actor.health.is_some() && !progress.is_player(entity));
            let Some(foe) = ranked(foes, post, 0) else { continue };
            let (mut goal, way) = (post, foe.plan().position - post);
            let across = usize::from(way.y.abs() < way.x.abs());
            goal[across] = foe.plan().position[across];
            track.helm.seen_from(view).turn(&mut input, direction(goal - player.position, player.speed));
        }
        input
    }

    fn wander(&mut self, view: View) {
        self.moves.learn(view.input_asked());
        self.queue.extend(self.moves.plan(view.input().continued()).into_iter().map(|input| (input, Act::Searched)));
    }

    fn begin(&mut self, detour: Detour<'a>, progress: &mut Progress, view: View, hazards: &Hazards) {
        let course = self.course;
        let leg = course.leg(progress.gate);
        let within_leg = |tick: u64| tick.clamp(*leg.start(), *leg.end());
        match detour {
            Detour::Wait(ticks) => self.queue.extend(vec![(self.rest(progress, view), Act::Waited); ticks as usize]),
            Detour::Await { kind, ticks } => self.awaited = Some((kind, progress.cursor + ticks)),
            Detour::Scout(kind) => self.scouted = Some((kind, true)),
            Detour::Fetch { track, rank } => self.walk = Walk::to_prize(track, progress, view, hazards, rank),
            Detour::Linger(ticks) => self.queue.extend((0..ticks).map(|_| (view.input().continued(), Act::Held))),
            Detour::Shift(ticks) => progress.cursor = within_leg(progress.cursor.saturating_add_signed(ticks)),
            Detour::Tap { switch, times, period } => self.plan_taps(switch, times, period, view),
            Detour::Flip(_, ticks) | Detour::Push { ticks, .. } | Detour::Hunt(ticks) => {
                self.overruled_until = self.age + ticks
            }
            Detour::Wander => self.wander(view),
            Detour::Rejoin(ticks) => {
                self.walk = Walk::to_path(course, progress, view, within_leg(progress.cursor + ticks), DVec2::ZERO)
            }
            Detour::Seek { lead, rank } => {
                let Some(offset) = Walk::offset_of_landmark(course, progress, view, rank) else { return };
                self.offset = offset;
                self.walk = Walk::to_path(course, progress, view, within_leg(leg.end().saturating_sub(lead)), offset);
            }
            Detour::Visit { rank, press } => {
                self.walk = Walk::to_entity(progress, view, rank);
                press.into_iter().for_each(|switch| self.plan_taps(switch, 1, TAP_PERIOD, view));
            }
        }
    }

    fn plan_taps(&mut self, switch: Switch, times: u64, period: u64, view: View) {
        for phase in (0..times * period).map(|tick| tick % period) {
            let mut input = idle(view);
            input.set(switch, phase == 1);
            self.queue.push_back((input, Act::Tapped));
        }
    }

    fn walk_on(&mut self, progress: &mut Progress, view: View) -> Option<Input> {
        let rest = self.walk.is_some().then(|| self.rest(progress, view))?;
        let input = self.walk.as_mut()?.next(self.course, progress, view, rest);
        if input.is_none() {
            progress.cursor = self.walk.take()?.cursor;
        }
        input
    }
}

/// Whether one of a kind is where it was sighted, and going the same way.
fn has_come(was: &Sighting, view: View) -> bool {
    view.entities().filter(|entity| **view.kind_of(entity) == *was.kind).any(|entity| {
        let (position, velocity) = entity.marker();
        let past = position - was.position;
        let is_behind = past.dot(was.velocity) < -was.velocity.length_squared() / 2.0;
        past.length() < NEAR_ENOUGH && !is_behind && velocity.dot(was.velocity) > 0.0
    })
}

/// Nothing is held, and the mouse stays where it is.
fn idle(view: View) -> Input {
    Input { mouse: view.input().mouse, ..Input::NONE }
}

fn tap(mut input: Input, switch: Switch, age: u64) -> Input {
    input.set(switch, age.is_multiple_of(TAP_PERIOD));
    input
}
