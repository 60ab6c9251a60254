//! Questions about the world as it stands. Each also gives the work that it took.

use glam::DVec2;

use super::convex::{Aabb, Convex};
use super::motion::{Buffers, Mover, Obstacles};
use super::sweep::{Contact, sweep, sweep_with_slop};
use super::{Entity, Ground, Place, Slot, Touching, World};

/// A ray looks at terrain this many pixels at a time.
const STRIDE: f64 = 64.0;

impl World {
    /// The surfaces that an entity is against. It depends only on where things are, so it never flickers.
    pub fn touching(&self, slot: Slot, ground: Option<Ground>) -> (Touching, usize) {
        let mut buffers = Buffers::default();
        let has_shape = self[slot].body.shapes.is_some();
        let touching = has_shape
            .then(|| Mover::new(Obstacles { world: self, ground, solids: None }, &self[slot], &mut buffers).touching());
        (touching.unwrap_or_default(), buffers.work)
    }

    /// The first thing on the line between two points. One-way platforms stop only a ray from above.
    pub fn raycast(
        &self,
        (from, to): (DVec2, DVec2),
        ground: Option<Ground>,
        wanted: impl Fn(&Entity) -> bool,
    ) -> (Option<(Contact, Place)>, usize) {
        let by = to - from;
        // A ray exactly along the seam between two tiles would enter neither.
        let nudge = by.perp().normalize_or_zero() * 1e-7;
        let (point, mut first, mut work) = (Convex::circle(from + nudge, 0.0), None::<(Contact, Place)>, self.count());
        let consider = |first: &mut Option<(Contact, Place)>, figure: &Convex, one_way: bool, place| {
            let is_hit = |contact: &Contact| !one_way || (contact.normal.y < 0.0 && !contact.began_inside());
            if let Some(contact) = sweep_with_slop(&point, by, figure, 0.0).filter(is_hit) {
                let contact = Contact { point: from + by * contact.time, ..contact };
                *first = first.filter(|(other, _)| other.time <= contact.time).or(Some((contact, place)));
            }
        };
        let (start, whole) = (point.bounds().grown(0.001), point.bounds().grown(0.001).swept(by));
        for (_, entity) in self
            .iter()
            .filter(|(_, entity)| wanted(entity) && entity.body.bounds().moved(entity.body.position).meets(&whole))
        {
            work += 16;
            entity.body.placed_figures().for_each(|figure| {
                consider(&mut first, &figure, entity.body.solidity.one_way, Place::Entity(entity.id))
            });
        }
        let strides = (by.length() / STRIDE).ceil().clamp(1.0, 65_536.0);
        for reached in (0..strides as u32).map(|stride| f64::from(stride) / strides) {
            let Some(ground) = ground.filter(|_| first.is_none_or(|(contact, _)| contact.time > reached)) else {
                break;
            };
            let bounds = start.moved(by * reached).swept(by / strides);
            work +=
                ground.for_each_piece(&bounds, |piece| consider(&mut first, &piece.figure, piece.one_way, piece.place));
        }
        (first, work)
    }

    /// The entities that overlap a figure, by id. One with no shape counts as a point.
    pub fn overlapping(&self, region: &Convex) -> impl Iterator<Item = (Slot, &Entity)> {
        let bounds = region.bounds();
        self.iter().filter(move |(_, Entity { body, .. })| match body.shapes {
            Some(_) => {
                body.bounds().moved(body.position).meets(&bounds)
                    && body.placed_figures().any(|figure| overlap(&figure, region))
            }
            None => {
                Aabb::around(body.position, DVec2::ZERO).meets(&bounds)
                    && overlap(&Convex::circle(body.position, 0.001), region)
            }
        })
    }

    /// By the distance between positions. Of two as near, the one with the lower id.
    pub fn nearest(&self, point: DVec2, wanted: impl Fn(&Entity) -> bool) -> Option<(Slot, f64)> {
        let distances = self
            .iter()
            .filter(|(_, entity)| wanted(entity))
            .map(|(slot, entity)| (slot, entity.body.position.distance_squared(point)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(slot, squared)| (slot, squared.sqrt()))
    }
}

fn overlap(a: &Convex, b: &Convex) -> bool {
    sweep(a, DVec2::ZERO, b).is_some()
}
