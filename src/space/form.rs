//! A body's shape where it is, and how two of them meet.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::sweep::meet;
use super::{Bounds, Capsule, Contact, Figure, Probe, Structure, Upright};
use crate::fuel::Fuel;

pub(super) const WORK_PER_SWEEP: usize = 12;

#[derive(Clone, Debug)]
pub enum Form {
    Upright(Upright),
    Mesh { structure: Arc<Structure>, frame: DAffine3 },
}

impl Form {
    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Upright(upright) => upright.bounds(),
            Self::Mesh { structure, frame } => structure.bounds().transformed(frame),
        }
    }

    #[inline]
    pub fn as_capsule(&self) -> Option<Capsule> {
        if let Self::Upright(upright) = self { upright.as_capsule() } else { None }
    }

    fn as_box(&self) -> Upright {
        if let Self::Upright(upright) = self { *upright } else { self.bounds().into() }
    }

    /// Visits its figures whose boxes the probe meets.
    #[inline]
    pub fn search(&self, probe: &Probe, fuel: &Fuel, mut visit: impl FnMut(Figure)) {
        match self {
            Self::Upright(upright) if probe.meets(&upright.bounds()) => visit(Figure::Upright(*upright)),
            Self::Upright(_) => {}
            Self::Mesh { structure, frame } => {
                fuel.charge(WORK_PER_SWEEP);
                structure.search(Some(frame), probe, fuel, |triangle, _| visit(Figure::Triangle(triangle)));
            }
        }
    }

    /// Its first contact with a form that stands still, if it starts `offset` from where it is and moves `by`. Against
    /// anything but a capsule or a sphere, a mesh counts as its box.
    pub fn meet(&self, offset: DVec3, by: DVec3, other: &Self, fuel: &Fuel) -> Option<Contact> {
        if let Some(capsule) = self.as_capsule() {
            return other.met_by(&capsule.moved(offset), by, fuel);
        }
        if let Some(capsule) = other.as_capsule() {
            let contact = self.met_by(&capsule.moved(-offset), -by, fuel)?.reversed();
            return Some(Contact { point: contact.point + offset + by * contact.time, ..contact });
        }
        fuel.charge(2 * WORK_PER_SWEEP);
        let [moving, still] = [self.as_box().moved(offset), other.as_box()];
        meet(by, |moved| still.separation_of_box(&moving.moved(moved)))
    }

    fn met_by(&self, capsule: &Capsule, by: DVec3, fuel: &Fuel) -> Option<Contact> {
        let mut first = None::<Contact>;
        self.search(&Probe::new(capsule.bounds(), by), fuel, |figure| {
            fuel.charge(WORK_PER_SWEEP);
            let contact = meet(by, |moved| figure.separation(&capsule.moved(moved)));
            first = contact.filter(|contact| first.is_none_or(|first| contact.precedes(&first))).or(first);
        });
        first
    }
}
