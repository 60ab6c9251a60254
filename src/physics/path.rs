//! A body's way through one tick, and where two such ways first meet.

use std::ops::Range;

use glam::DVec2;

use super::Body;
use super::convex::Aabb;
use super::sweep::{Contact, sweep};

/// A fast body's path is boxed in slices, since one box around a long diagonal would take in everything.
pub const SLICE_LENGTH: f64 = 32.0;
const MAX_SLICES: f64 = 64.0;

/// Slices keep their times as `f32`, and this is more than that rounds away.
const SPARE_TIME: f64 = 1e-6;

/// The end of a straight leg.
#[derive(Clone, Copy)]
pub struct Waypoint {
    /// From 0 to 1 over the tick.
    pub time: f64,
    pub position: DVec2,
}

/// A path as a step keeps it.
#[derive(Clone, Default)]
pub struct PathRecord {
    pub start: DVec2,
    pub end: DVec2,
    /// In the list that all of a step's paths share.
    pub turns: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Path<'a> {
    start: DVec2,
    end: DVec2,
    turns: &'a [Waypoint],
}

impl PathRecord {
    #[inline]
    pub fn with<'a>(&self, all_turns: &'a [Waypoint]) -> Path<'a> {
        Path { start: self.start, end: self.end, turns: &all_turns[self.turns.start as usize..self.turns.end as usize] }
    }
}

impl Path<'_> {
    pub fn leg_count(self) -> usize {
        self.turns.len() + 1
    }

    #[inline]
    fn waypoints(self) -> impl Iterator<Item = Waypoint> {
        self.turns.iter().copied().chain([Waypoint { time: 1.0, position: self.end }])
    }

    /// A leg of no time, such as being carried, has been made by then.
    #[inline]
    fn position_at(self, time: f64) -> DVec2 {
        let mut from = Waypoint { time: 0.0, position: self.start };
        for to in self.waypoints() {
            if time < to.time {
                return from.position.lerp(to.position, (time - from.time) / (to.time - from.time));
            }
            from = to;
        }
        from.position
    }

    /// Visits boxes that together hold `bounds` all along the path, each with the times that it spans.
    #[inline]
    pub fn slice(self, bounds: Aabb, mut visit: impl FnMut(Aabb, [f32; 2])) {
        let whole = self.end - self.start;
        if self.turns.is_empty() && whole.x.abs() < SLICE_LENGTH && whole.y.abs() < SLICE_LENGTH {
            return visit(bounds.moved(self.start).swept(whole), [0.0, 1.0]);
        }
        let longest = SLICE_LENGTH.max(2.0 * bounds.longest_side());
        let mut from = Waypoint { time: 0.0, position: self.start };
        for to in self.waypoints() {
            let leg = to.position - from.position;
            let count = (leg.abs().max_element() / longest).min(MAX_SLICES) as u32 + 1;
            let duration = (to.time - from.time) / f64::from(count);
            let by = leg / f64::from(count);
            for index in (0..count).map(f64::from) {
                let begins = from.time + duration * index - SPARE_TIME;
                let ends = from.time + duration * (index + 1.0) + SPARE_TIME;
                visit(bounds.moved(from.position + by * index).swept(by), [begins as f32, ends as f32]);
            }
            from = to;
        }
    }
}

/// Sweeps by relative motion over each stretch of time in which neither changes course.
#[inline]
pub fn first_contact(a: &Body, a_path: Path, b: &Body, b_path: Path) -> Option<Contact> {
    let mut from = 0.0;
    while from < 1.0 {
        let times = a_path.waypoints().chain(b_path.waypoints()).map(|waypoint| waypoint.time);
        let to = times.filter(|&time| time > from).fold(1.0, f64::min);
        let (a_start, b_start) = (a_path.position_at(from), b_path.position_at(from));
        let b_by = b_path.position_at(to) - b_start;
        let by = a_path.position_at(to) - a_start - b_by;
        let mut first = None::<Contact>;
        for moving in a.figures().map(|figure| figure.moved(a_start - b_start)) {
            for contact in b.figures().filter_map(|still| sweep(&moving, by, &still)) {
                first = first.filter(|first| first.time <= contact.time).or(Some(contact));
            }
        }
        if let Some(contact) = first {
            let point = contact.point + b_start + b_by * contact.time;
            return Some(Contact { time: from + (to - from) * contact.time, point, ..contact });
        }
        from = to;
    }
    None
}
