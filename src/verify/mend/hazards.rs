//! Learns which kinds hurt a player, from the tries that have come to grief, and dodges them.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use super::course::Course;
use super::progress::{Player, Progress};
use crate::console::View;
use crate::game::{Entity, KindId};
use crate::input::PLAYERS;
use crate::physics::Aabb;

/// A dodge looks this many ticks ahead, and moves for the first of them.
const FORESIGHT: u32 = 14;
const STRIDE: u32 = 8;

/// A watched value may show a hurt this many ticks after the touch.
const LAG: u64 = 3;

#[derive(Default)]
pub struct Hazards(BTreeSet<KindId>);

/// Follows one try, to tell what has hurt whom.
#[derive(Default)]
pub struct Witness {
    /// For each track: the kind that was last about to touch its player, and on which tick.
    touches: [Option<(KindId, u64)>; PLAYERS],
    /// Of the gauges, at the last look.
    amounts: Vec<f64>,
}

/// The box within which a player's position means that it touches an entity.
fn reach_of(entity: &Entity, player: &Entity) -> Aabb {
    let (its, own) = (entity.extent().moved(entity.plan().position), player.extent());
    Aabb { min: its.min - own.max, max: its.max - own.min }
}

fn gap(point: DVec2, region: Aabb) -> f64 {
    point.distance(point.max(region.min).min(region.max))
}

/// Those that could come within `margin` of a player in some ticks, each with its reach.
fn approaching(view: View<'_>, player: Player, ticks: u32, margin: f64) -> impl Iterator<Item = (&Entity, Aabb)> {
    let own = view.entity(player.id);
    let reaches = view.meetable(player.id).filter_map(move |entity| Some((entity, reach_of(entity, own?))));
    reaches.filter(move |&(entity, reach)| {
        let closing = entity.plan().velocity.abs() + player.speed;
        let way = (player.position - player.position.max(reach.min).min(reach.max)).abs();
        way.cmple(closing * f64::from(ticks) + margin).all()
    })
}

impl Witness {
    /// Returns the track whose player was last touched, and by what, if a gauge has just fallen.
    pub fn look(&mut self, course: &Course, progress: &Progress, view: View, tick: u64) -> Option<(usize, KindId)> {
        let amounts: Vec<f64> = course.gauges.iter().map(|gauge| gauge.read(view)).collect();
        let has_fallen = amounts.iter().zip(&self.amounts).any(|(is, was)| is < was);
        self.amounts = amounts;
        let recent = (0..PLAYERS).filter_map(|track| Some((track, self.touches[track]?)));
        let recent = recent.filter(|&(_, (_, at))| has_fallen && at + LAG >= tick);
        // One that has gone is the likelier to have been hurt.
        let hurt = recent.max_by_key(|&(track, (_, at))| (progress.players[track].is_none(), at));
        let hurt = hurt.map(|(track, (kind, _))| (track, kind));

        for (touch, player) in self.touches.iter_mut().zip(progress.players) {
            let Some(player) = player else { continue };
            let near = approaching(view, player, 1, 0.0).filter(|(entity, _)| !entity.is_solid());
            let nearest = near.min_by(|a, b| gap(player.position, a.1).total_cmp(&gap(player.position, b.1)));
            *touch = nearest.map(|(entity, _)| (entity.actor.kind, tick)).or(*touch);
        }
        hurt
    }
}

impl Hazards {
    pub fn learn(&mut self, kind: KindId) {
        self.0.insert(kind);
    }

    pub fn are_known(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn include(&self, entity: &Entity) -> bool {
        self.0.contains(&entity.actor.kind)
    }

    /// The direction that is most like the `wanted` one, and keeps a player `margin` pixels clear of every hazard.
    /// It is taken to move within `field`, and they to keep their velocities.
    pub fn dodge(&self, view: View, player: Player, wanted: IVec2, margin: f64, field: Aabb) -> IVec2 {
        let threats = approaching(view, player, FORESIGHT, margin).filter(|(entity, _)| self.include(entity));
        let threats: Vec<(DVec2, Aabb)> = threats.map(|(entity, reach)| (entity.plan().velocity, reach)).collect();
        let field = field.union(Aabb::around(player.position, DVec2::ZERO));
        let danger = |direction: IVec2| {
            let velocity = direction.as_dvec2().normalize_or_zero() * player.speed;
            let at_tick = |tick: u32| {
                let position = (player.position + velocity * f64::from(tick.min(STRIDE))).max(field.min).min(field.max);
                let gaps = threats.iter().map(|&(velocity, reach)| gap(position - velocity * f64::from(tick), reach));
                let intrusion = (1.0 - gaps.fold(margin, f64::min) / margin).max(0.0);
                intrusion * intrusion * f64::from(FORESIGHT + 1 - tick)
            };
            (1..=FORESIGHT).map(at_tick).sum::<f64>()
        };
        if danger(wanted) == 0.0 {
            return wanted;
        }
        let directions = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
        let costs = directions
            .map(|direction| (danger(direction) + 0.2 * f64::from(direction.distance_squared(wanted)), direction));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(wanted, |(_, direction)| direction)
    }
}
