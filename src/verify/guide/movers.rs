//! Finds the player. A game does not say which entity that is, so it is the one that moves as the controls point.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, IVec3};
use twox_hash::XxHash3_64;

use crate::console::View;
use crate::input::PLAYERS;
use crate::physics::EntityId;

/// How well something must have followed the controls, in ticks.
pub const CONVINCING: f64 = 5.0;

/// Something that may be a player: one of a few of a kind, or a pair of watched values such as `x` and `y`.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    /// Of the kind, or of the watched `x`.
    pub name: &'a str,
    /// A pair of values has a negative one.
    pub id: EntityId,
    /// On the plan.
    pub position: DVec2,
    /// Only in space.
    pub height: Option<f64>,
}

impl Mover<'_> {
    /// Which cell of a grid it is in.
    pub fn cell(&self, side: f64) -> IVec3 {
        (self.position.extend(self.height.unwrap_or(0.0)) / side).floor().as_ivec3()
    }
}

/// The name of the `y` that goes with an `x`.
pub fn partner(name: &str) -> Option<String> {
    name.strip_suffix('x').filter(|stem| !stem.ends_with('v')).map(|stem| format!("{stem}y"))
}

pub fn movers(view: View<'_>) -> Vec<Mover<'_>> {
    let mut counts = vec![0; view.kinds().all().len()];
    view.entities().for_each(|entity| counts[entity.actor.kind as usize] += 1);
    let few = view.entities().filter(|entity| counts[entity.actor.kind as usize] <= PLAYERS);
    let entities = few.chain(view.followed().filter(|entity| counts[entity.actor.kind as usize] > PLAYERS));
    let entities = entities.map(|entity| Mover {
        name: view.kind_of(entity),
        id: entity.id,
        position: entity.plan().position,
        height: entity.plan().height,
    });
    let watched = view.watches().iter().filter_map(|(name, x)| {
        let position = DVec2::new(x.parse().ok()?, view.watches().get(&partner(name)?)?.parse().ok()?);
        Some(Mover { name, id: XxHash3_64::oneshot(name.as_bytes()).cast_signed() | i64::MIN, position, height: None })
    });
    entities.chain(watched).filter(|mover| mover.position.is_finite()).collect()
}

/// How much of a head start a mover has for player 1, before it has moved.
pub fn repute(view: View, mover: &Mover) -> f64 {
    if view.followed().is_some_and(|followed| followed.id == mover.id) {
        return f64::INFINITY;
    }
    let is_named = ["player", "hero"].iter().any(|name| mover.name.starts_with(name));
    if is_named || view.entity(mover.id).is_some_and(|entity| entity.actor.persistent) { CONVINCING } else { 0.0 }
}

/// What one tick's move says for a mover being the one that is steered.
pub fn agreement(steering: IVec2, moved: DVec2) -> f64 {
    match moved.dot(steering.as_dvec2()) {
        // Only across, since a player may fall.
        _ if steering == IVec2::ZERO => -0.5 * f64::from(moved.x != 0.0),
        along if along > 0.0 => 1.0,
        // It may be against a wall.
        0.0 => -0.1,
        _ => -1.0,
    }
}

/// Keeps score, as a play goes on, of which mover each seat steers.
#[derive(Default)]
pub struct Casting {
    /// For each that is there: where it was, and its agreement with each seat.
    scores: BTreeMap<EntityId, (DVec2, [f64; PLAYERS])>,
}

impl Casting {
    /// `steering` is `None` for a seat that nobody has.
    pub fn players<'a>(&mut self, view: View<'a>, steering: [Option<IVec2>; PLAYERS]) -> [Option<Mover<'a>>; PLAYERS] {
        let mut movers = movers(view);
        let before = std::mem::take(&mut self.scores);
        for mover in &movers {
            let (was, mut scores) = before.get(&mover.id).copied().unwrap_or((mover.position, [0.0; PLAYERS]));
            for (score, steering) in scores.iter_mut().zip(steering) {
                *score += steering.map_or(0.0, |steering| agreement(steering, mover.position - was));
            }
            self.scores.insert(mover.id, (mover.position, scores));
        }
        std::array::from_fn(|seat| {
            let score =
                |mover: &Mover| self.scores[&mover.id].1[seat] + if seat == 0 { repute(view, mover) } else { 0.0 };
            let best = (0..movers.len()).max_by(|&a, &b| score(&movers[a]).total_cmp(&score(&movers[b])))?;
            (score(&movers[best]) >= CONVINCING).then(|| movers.remove(best))
        })
    }
}
