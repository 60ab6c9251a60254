//! Questions about the world as it stands.

use glam::DVec2;

use super::convex::{Aabb, Convex};
use super::motion::{Buffers, Mover, Obstacles};
use super::sweep::{Contact, sweep_with_slop};
use super::{Entity, Ground, Place, Slot, Sort, Touching, World};
use crate::fuel::Fuel;

/// A ray looks at terrain this many pixels at a time.
const STRIDE: f64 = 64.0;
const MAX_STRIDES: f64 = 65_536.0;

/// A ray exactly along the seam between two tiles would enter neither, so each is moved aside by this much.
const NUDGE: f64 = 1e-7;

/// The radius of a point, where one of no size would be lost in the slop.
const SPECK: f64 = 0.001;

const WORK_PER_SWEEP: usize = 12;

impl<T> World<T> {
    /// The surfaces that an entity is against. It depends only on where things are, so it never flickers.
    pub fn touching(&self, slot: Slot, ground: Option<Ground>, fuel: &Fuel) -> Touching {
        if self[slot].body.shapes.is_none() {
            return Touching::default();
        }
        let obstacles = Obstacles { world: self, ground, solids: None, fuel };
        Mover::new(obstacles, &self[slot], &mut Buffers::default()).touching()
    }

    /// The first thing on the line between two points. One-way platforms stop only a ray from above.
    pub fn raycast(
        &self,
        [from, to]: [DVec2; 2],
        ground: Option<Ground>,
        sort: &Sort<T>,
        fuel: &Fuel,
        wanted: impl Fn(&Entity<T>) -> bool,
    ) -> Option<(Contact, Place)> {
        let by = to - from;
        let point = Convex::circle(from + by.perp().normalize_or_zero() * NUDGE, 0.0);
        let consider = |first: &mut Option<(Contact, Place)>, figure: &Convex, one_way: bool, place| {
            fuel.charge(WORK_PER_SWEEP);
            let is_hit = |contact: &Contact| !one_way || (contact.normal.y < 0.0 && !contact.began_inside());
            if let Some(contact) = sweep_with_slop(&point, by, figure, 0.0).filter(is_hit) {
                let contact = Contact { point: from + by * contact.time, ..contact };
                *first = first.filter(|(other, _)| other.time <= contact.time).or(Some((contact, place)));
            }
        };

        let mut first = None;
        let start = point.bounds().grown(SPECK);
        let whole = start.swept(by);
        for (_, Entity { id, body, .. }) in self.select(sort, Some(&whole), fuel).filter(|(_, entity)| wanted(entity)) {
            fuel.charge(body.shape_work());
            if body.bounds().moved(body.position).meets(&whole) {
                for figure in body.placed_figures() {
                    consider(&mut first, &figure, body.solidity.one_way, Place::Entity(*id));
                }
            }
        }
        let Some(ground) = ground else { return first };
        let strides = (by.length() / STRIDE).ceil().clamp(1.0, MAX_STRIDES);
        for reached in (0..strides as u32).map(|stride| f64::from(stride) / strides) {
            if first.is_some_and(|(contact, _)| contact.time <= reached) || fuel.spend(1, 2).is_err() {
                break;
            }
            let bounds = start.moved(by * reached).swept(by / strides);
            ground
                .for_each_piece(&bounds, fuel, |piece| consider(&mut first, &piece.figure, piece.one_way, piece.place));
        }
        first
    }

    /// The entities that overlap a figure, by id. One with no shape counts as a point.
    pub fn overlapping(&self, region: &Convex, sort: &Sort<T>, fuel: &Fuel) -> Vec<Slot> {
        let bounds = region.bounds();
        let overlaps = move |figure: Convex| {
            fuel.charge(WORK_PER_SWEEP);
            figure.overlaps(region)
        };
        let near = self.select(sort, Some(&bounds), fuel);
        let inside = near.filter(|(_, Entity { body, .. })| {
            fuel.charge(body.shape_work());
            match body.shapes {
                Some(_) => body.bounds().moved(body.position).meets(&bounds) && body.placed_figures().any(overlaps),
                None => {
                    Aabb::around(body.position, DVec2::ZERO).meets(&bounds)
                        && overlaps(Convex::circle(body.position, SPECK))
                }
            }
        });
        inside.map(|(slot, _)| slot).collect()
    }
}
