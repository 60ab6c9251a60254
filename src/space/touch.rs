//! What a body touches, and whether it can stand there.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::figure::Separation;
use super::sweep::deflected;
use super::{Capsule, Collider, Contact, GROUND, Obstacles, Placed, SLOP, Source, Strike, Structure, TOUCH};
use crate::fuel::Fuel;
use crate::physics::{Slot, World};

/// More contacts than this at once add nothing.
const MOST_CONTACTS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touching {
    pub ground: bool,
    pub ceiling: bool,
    pub wall: bool,
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footing {
    pub source: Source,
    /// Straight up on a ledge or in a wedge, since those have no slope to follow.
    pub normal: DVec3,
    /// From the capsule's lowest point up to the contact.
    pub height: f64,
}

impl Footing {
    pub fn new(Strike { contact, source }: Strike, capsule: &Capsule) -> Self {
        let normal = if contact.normal.y >= GROUND { contact.normal } else { DVec3::Y };
        Self { source, normal, height: contact.point.y - (capsule.low.y - capsule.radius) }
    }
}

#[derive(Default)]
pub(super) struct Feeling {
    pub touching: Touching,
    pub footing: Option<Footing>,
    pub is_overlapping: bool,
}

/// Whether planes that are each too steep to stand on hold a body up together, as a trough does.
pub(super) fn is_wedge(normals: &[DVec3]) -> bool {
    normals.len() > 1 && deflected(DVec3::NEG_Y, normals).length_squared() <= 1.0 - GROUND * GROUND
}

impl Obstacles<'_> {
    /// Whether a contact is with the rise between two floors that are at most `step` apart.
    ///
    /// A capsule's round foot meets the edge of a stair at any angle, so the normal alone cannot tell a stair from a
    /// cliff.
    pub(super) fn is_on_stair(&self, contact: &Contact, step: f64) -> bool {
        let Some(outwards) = contact.normal.with_y(0.0).try_normalize() else { return false };
        if step == 0.0 || contact.normal.y <= 0.0 {
            return false;
        }
        // The floors are sought right beside the contact, and then further off, in case the rise leans back.
        let floor = |side: DVec3, above: f64, below: f64| {
            [TOUCH, step / 2.0].into_iter().find_map(|reach| {
                let found =
                    self.cast(contact.point + side * reach + DVec3::Y * above, DVec3::NEG_Y * (above + below))?;
                (found.contact.normal.y >= GROUND).then_some(found.contact.point.y)
            })
        };
        let Some(top) = floor(-outwards, step, 2.0 * TOUCH) else { return false };
        floor(outwards, TOUCH, step + TOUCH).is_some_and(|base| top - base <= step + TOUCH)
    }

    pub(super) fn is_foothold(&self, contact: &Contact, step: f64) -> bool {
        contact.normal.y >= GROUND || self.is_on_stair(contact, step)
    }

    /// All but the edges of the seams in what it touches, whose normals lean and would make a cliff seem a floor.
    fn contacts(&self, capsule: &Capsule) -> ArrayVec<(Separation, Source), MOST_CONTACTS> {
        let hides = |near: &Separation, far: &Separation| {
            near.gap <= far.gap && (far.point - near.point).dot(near.normal) < SLOP / 16.0
        };
        let mut contacts = ArrayVec::<(Separation, Source), MOST_CONTACTS>::new();
        self.for_each_touched(capsule, |separation, source| {
            if !contacts.iter().any(|(known, _)| hides(known, &separation)) {
                contacts.retain(|(known, _)| !hides(&separation, known));
                _ = contacts.try_push((separation, source));
            }
        });
        contacts
    }

    pub(super) fn feel(&self, capsule: &Capsule, step: f64) -> Feeling {
        let mut feeling = Feeling::default();
        let mut ground = None::<Strike>;
        let mut steep = ArrayVec::<Strike, MOST_CONTACTS>::new();
        for (separation, source) in self.contacts(capsule) {
            let contact = Contact { time: 0.0, point: separation.point, normal: separation.normal };
            feeling.is_overlapping |= separation.gap < -2.0 * SLOP;
            if contact.normal.y >= GROUND {
                ground = ground.filter(|best| best.contact.precedes(&contact)).or(Some(Strike { contact, source }));
            } else {
                steep.push(Strike { contact, source });
            }
        }
        let normals: ArrayVec<DVec3, MOST_CONTACTS> = steep.iter().map(|strike| strike.contact.normal).collect();
        for strike in &steep {
            if strike.contact.normal.y <= -GROUND {
                feeling.touching.ceiling = true;
            } else if self.is_on_stair(&strike.contact, step) {
                ground.get_or_insert(*strike);
            } else {
                feeling.touching.wall = true;
            }
        }
        if ground.is_none() && is_wedge(&normals) {
            ground =
                steep.into_iter().reduce(|best, next| if next.contact.precedes(&best.contact) { next } else { best });
        }
        feeling.touching.ground = ground.is_some();
        feeling.footing = ground.map(|strike| Footing::new(strike, capsule));
        feeling
    }
}

/// What an entity touches now. A step leaves that known, so it is only sought after the game has changed something.
pub fn touching<T: Placed>(
    world: &World<T>,
    slot: Slot,
    terrain: &Structure,
    is_new_terrain: bool,
    fuel: &Fuel,
) -> Touching {
    let entity = &world[slot];
    let Some(body) = entity.actor.in_space() else { return Touching::default() };
    let has_lost_footing =
        matches!(body.footing, Some(Footing { source: Source::Entity(it), .. }) if world.get(it).is_none());
    if let Some(known) = body.touching.filter(|_| !has_lost_footing && !is_new_terrain) {
        return known;
    }
    let Some(capsule) = body.capsule() else { return Touching::default() };
    fuel.charge(world.count());
    let solid = world.iter().filter(|(_, other)| other.body.solidity.is_any() && entity.can_touch(other));
    let colliders: Vec<_> =
        solid.inspect(|_| fuel.charge(16)).filter_map(|(slot, other)| Collider::of(slot, other)).collect();
    let mut obstacles = Obstacles::new(Some(terrain), &colliders, fuel);
    obstacles.drops = entity.body.drops;
    obstacles.feel(&capsule.moved(body.place.position), body.step).touching
}
