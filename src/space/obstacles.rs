//! What is in a capsule's way: the terrain's triangles, and some entities.

use glam::DVec3;

use super::figure::Separation;
use super::form::WORK_PER_SWEEP;
use super::{Bounds, Capsule, Contact, Figure, Form, GROUND, Marks, Placed, Probe, SLOP, Structure, TOUCH};
use crate::fuel::Fuel;
use crate::physics::{Entity, EntityRef, Slot};

const WORK_PER_SEPARATION: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// By its index in the terrain.
    Piece(u32),
    Entity(EntityRef),
}

impl Source {
    fn rank(self) -> i64 {
        match self {
            Self::Piece(index) => i64::from(index) - (1 << 32),
            Self::Entity(entity) => entity.id,
        }
    }
}

/// A contact, and what it is with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    pub contact: Contact,
    pub source: Source,
}

impl Strike {
    fn keep_first(self, first: &mut Option<Self>) {
        let precedes = |other: Self| match self.contact == other.contact {
            true => self.source.rank() < other.source.rank(),
            false => self.contact.precedes(&other.contact),
        };
        if first.is_none_or(precedes) {
            *first = Some(self);
        }
    }
}

/// An entity, as something to meet.
#[derive(Clone, Debug)]
pub struct Collider {
    pub entity: EntityRef,
    pub form: Form,
    pub is_one_way: bool,
}

impl Collider {
    /// `None` if it has no shape in space.
    #[inline]
    pub fn of<T: Placed>(slot: Slot, entity: &Entity<T>) -> Option<Self> {
        let form = entity.actor.in_space()?.form()?;
        Some(Self { entity: EntityRef { id: entity.id, slot }, form, is_one_way: entity.body.solidity.one_way })
    }
}

#[derive(Clone, Copy)]
pub struct Obstacle {
    pub figure: Figure,
    bounds: Bounds,
    pub source: Source,
    is_one_way: bool,
}

impl Obstacle {
    /// One that is solid only from above bears nothing but a foot on its top.
    fn bears(&self, normal: DVec3) -> bool {
        let is_underside = matches!(self.figure, Figure::Triangle(triangle) if triangle.normal.y <= 0.0);
        !self.is_one_way || (normal.y >= GROUND && !is_underside)
    }
}

#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    terrain: Option<&'a Structure>,
    colliders: &'a [Collider],
    /// All that is in a region, which spares a body's many short sweeps a search each.
    gathered: Option<(Bounds, &'a [Obstacle])>,
    admits: fn(&Marks) -> bool,
    /// It falls through what is solid only from above.
    pub drops: bool,
    /// An entity that is not in the way, for now.
    pub ignored: Option<EntityRef>,
    pub fuel: &'a Fuel,
}

impl<'a> Obstacles<'a> {
    pub fn new(terrain: Option<&'a Structure>, colliders: &'a [Collider], fuel: &'a Fuel) -> Self {
        Self { terrain, colliders, gathered: None, admits: |_| true, drops: false, ignored: None, fuel }
    }

    /// Leaves out the pieces of terrain whose marks are not admitted.
    pub fn only(self, admits: fn(&Marks) -> bool) -> Self {
        Self { admits, ..self }
    }

    pub(super) fn gather(self, region: Bounds, buffer: &'a mut Vec<Obstacle>) -> Self {
        /// Among more than this, the index is the quicker way.
        const MOST: usize = 512;
        buffer.clear();
        self.search_afresh(&Probe::still(region), |obstacle| {
            buffer.extend((buffer.len() <= MOST).then_some(*obstacle))
        });
        Self { gathered: (buffer.len() <= MOST).then_some((region, &buffer[..])), ..self }
    }

    fn search_afresh(&self, probe: &Probe, mut visit: impl FnMut(&Obstacle)) {
        let mut visit = |figure: Figure, source, is_one_way| {
            visit(&Obstacle { figure, bounds: figure.bounds(), source, is_one_way });
        };
        if let Some(terrain) = self.terrain {
            terrain.search(None, probe, self.fuel, |triangle, piece| {
                let marks = &terrain.pieces()[piece as usize].marks;
                if (self.admits)(marks) {
                    visit(Figure::Triangle(triangle), Source::Piece(piece), marks.is_one_way);
                }
            });
        }
        self.fuel.charge(2 * self.colliders.len());
        for Collider { entity, form, is_one_way } in self.colliders.iter().take_while(|_| !self.fuel.is_spent()) {
            form.search(probe, self.fuel, |figure| visit(figure, Source::Entity(*entity), *is_one_way));
        }
    }

    /// Visits those whose boxes the probe meets.
    #[inline]
    pub fn search(&self, probe: &Probe, mut visit: impl FnMut(&Obstacle)) {
        let ignored = self.ignored.map(Source::Entity);
        let mut visit = |obstacle: &Obstacle| {
            if Some(obstacle.source) != ignored && !(self.drops && obstacle.is_one_way) {
                visit(obstacle);
            }
        };
        match self.gathered {
            Some((region, gathered)) if region.holds(&probe.bounds) => {
                self.fuel.charge(1 + gathered.len());
                gathered.iter().filter(|obstacle| probe.bounds.meets(&obstacle.bounds)).for_each(visit);
            }
            _ => self.search_afresh(probe, &mut visit),
        }
    }

    /// Visits those that a moving capsule's line may come within `distance` of.
    #[inline]
    fn search_near(&self, capsule: &Capsule, by: DVec3, distance: f64, mut visit: impl FnMut(&Obstacle)) {
        let core = capsule.core().swept(by);
        self.search(&Probe::new(capsule.core().grown(distance), by), |obstacle| {
            let is_far = core.distance_squared(&obstacle.bounds) > distance * distance;
            if !is_far && !obstacle.figure.stays_clear(capsule, by, distance) {
                visit(obstacle);
            }
        });
    }

    /// What a capsule meets first.
    pub fn sweep(&self, capsule: &Capsule, by: DVec3) -> Option<Strike> {
        self.sweep_unless_inside(capsule, by, f64::INFINITY)
    }

    /// The same, but for what it starts more than `depth` inside.
    pub fn sweep_unless_inside(&self, capsule: &Capsule, by: DVec3, depth: f64) -> Option<Strike> {
        let mut first = None::<Strike>;
        self.search_near(capsule, by, capsule.radius - SLOP / 2.0, |obstacle| {
            self.fuel.charge(WORK_PER_SWEEP);
            let latest = first.map_or(1.0, |first| first.contact.time);
            let depth = if obstacle.is_one_way { TOUCH } else { depth };
            if let Some(contact) = obstacle.figure.sweep(capsule, by, latest, depth)
                && obstacle.bears(contact.normal)
            {
                Strike { contact, source: obstacle.source }.keep_first(&mut first);
            }
        });
        first
    }

    /// What a ray meets first.
    pub fn cast(&self, from: DVec3, by: DVec3) -> Option<Strike> {
        let mut first = None;
        self.search(&Probe::ray(from, by), |obstacle| {
            self.fuel.charge(WORK_PER_SEPARATION);
            if let Some(contact) = obstacle.figure.cast(from, by).filter(|contact| obstacle.bears(contact.normal)) {
                Strike { contact, source: obstacle.source }.keep_first(&mut first);
            }
        });
        first
    }

    /// Visits those that a capsule touches or overlaps.
    pub(super) fn for_each_touched(&self, capsule: &Capsule, mut visit: impl FnMut(Separation, Source)) {
        self.search_near(capsule, DVec3::ZERO, capsule.radius + TOUCH, |obstacle| {
            self.fuel.charge(WORK_PER_SEPARATION);
            let separation = obstacle.figure.separation(capsule);
            let is_passing = obstacle.is_one_way && separation.gap < -TOUCH;
            if separation.gap <= TOUCH && !is_passing && obstacle.bears(separation.normal) {
                visit(separation, obstacle.source);
            }
        });
    }
}
