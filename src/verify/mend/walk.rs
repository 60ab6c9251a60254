//! Takes a player off the recording, and round walls to a point.

use glam::{DVec2, IVec2};

use super::course::Course;
use super::hazards::Hazards;
use super::progress::Progress;
use crate::console::View;
use crate::game::Entity;
use crate::input::Input;
use crate::physics::{Aabb, EntityId};
use crate::verify::route::{Route, direction};

/// How far a way round may lead from the straight one, in pixels.
const LEEWAY: f64 = 200.0;

/// Within this many pixels of its goal, a walk goes straight.
const LAST_STRETCH: f64 = 10.0;

/// A walk ends when it has come no nearer for this many ticks.
const PATIENCE: u64 = 30;

const JUMP_TICKS: u64 = 20;

pub struct Walk {
    track: usize,
    /// The entity that it follows until that has gone, if it is after one.
    quarry: Option<EntityId>,
    route: Route,
    goal: DVec2,
    /// Where the recording is taken up again.
    pub cursor: u64,
    nearest: f64,
    ticks_since_nearer: u64,
    age: u64,
}

impl Walk {
    fn new(track: usize, progress: &Progress, view: View, goal: DVec2, cursor: u64) -> Option<Self> {
        let player = progress.players[track]?;
        let [here, there] = [player.position, goal].map(|point| Aabb::around(point, DVec2::ZERO));
        let route = Route::new(view, player.id, here.union(there).grown(LEEWAY), there);
        Some(Self { track, quarry: None, route, goal, cursor, nearest: f64::INFINITY, ticks_since_nearer: 0, age: 0 })
    }

    /// To where the old player was at a tick, moved by `offset`.
    pub fn to_path(course: &Course, progress: &Progress, view: View, tick: u64, offset: DVec2) -> Option<Self> {
        Self::new(0, progress, view, course.tracks.first()?.position(tick)? + offset, tick)
    }

    /// To one of the nearest entities.
    pub fn to_entity(progress: &Progress, view: View, rank: usize) -> Option<Self> {
        let player = progress.players[0]?;
        let entity = ranked(view.entities().filter(|entity| entity.id != player.id), player.position, rank)?;
        Self::new(0, progress, view, entity.plan().position, progress.cursor)
    }

    /// After one of the nearest things that may be picked up.
    pub fn to_prize(track: usize, progress: &Progress, view: View, hazards: &Hazards, rank: usize) -> Option<Self> {
        let player = progress.players[track]?;
        let may_be_a_prize = |entity: &&Entity| {
            !hazards.include(entity)
                && !progress.is_player(entity)
                && !entity.is_solid()
                && entity.actor.health.is_none()
        };
        let prize = ranked(view.meetable(player.id).filter(may_be_a_prize), player.position, rank)?;
        Some(Self {
            quarry: Some(prize.id),
            ..Self::new(track, progress, view, prize.plan().position, progress.cursor)?
        })
    }

    /// How far the thing has moved that set the next gate off. `rank` picks among those that it may be.
    pub fn offset_of_landmark(course: &Course, progress: &Progress, view: View, rank: usize) -> Option<DVec2> {
        let (gate, player) = (course.gates.get(progress.gate)?, progress.players[0]?);
        let landmark = course.landmark_of(gate);
        // Without a landmark, it may be anything that is near where the old player stood.
        let was = landmark.map(|landmark| landmark.position).or(course.tracks[0].position(gate.tick))?;
        let is_wanted = |entity: &&Entity| {
            entity.id != player.id && landmark.is_none_or(|landmark| **view.kind_of(entity) == landmark.kind)
        };
        Some(ranked(view.entities().filter(is_wanted), was, rank)?.plan().position - was)
    }

    /// `None` once it has arrived, or cannot.
    pub fn next(&mut self, course: &Course, progress: &Progress, view: View, mut input: Input) -> Option<Input> {
        let player = progress.players[self.track]?;
        let mut is_on_the_move = false;
        if let Some(id) = self.quarry {
            let quarry = view.entity(id)?.plan();
            is_on_the_move = quarry.position != self.goal;
            self.goal = quarry.position;
        }
        let way = self.goal - player.position;
        let is_close = way.length() < LAST_STRETCH || is_on_the_move;
        let (distance, heading) = match is_close {
            true => (way.length() - LAST_STRETCH, direction(way, (player.velocity.abs().max_element() / 2.0).max(1.0))),
            false => (self.route.distance(player.position), self.route.heading(player.position)),
        };
        self.age += 1;
        self.ticks_since_nearer = if distance < self.nearest { 0 } else { self.ticks_since_nearer + 1 };
        self.nearest = self.nearest.min(distance);
        if is_close && heading == IVec2::ZERO || self.ticks_since_nearer > PATIENCE {
            return None;
        }
        course.tracks[self.track]
            .helm
            .seen_from(view)
            .turn(&mut input, if player.falls { heading.with_y(0) } else { heading });
        // The button that a play presses most is the likeliest to jump.
        if let Some(&jump) = course.buttons.first().filter(|_| player.falls && heading.y < 0) {
            input.set(jump, !self.age.is_multiple_of(JUMP_TICKS));
        }
        Some(input)
    }
}

/// The nearest to a point, or the second nearest and so on, or else the farthest.
pub fn ranked<'a>(entities: impl Iterator<Item = &'a Entity>, point: DVec2, rank: usize) -> Option<&'a Entity> {
    let mut entities: Vec<&Entity> = entities.collect();
    entities.sort_by(|a, b| a.plan().position.distance(point).total_cmp(&b.plan().position.distance(point)));
    entities.get(rank).or(entities.last()).copied()
}
