//! An index of where the entities in space are, for rays and overlaps.
//!
//! It is taken when it is first needed after a step.
//! An entity that the game moves after that is a stray, and each search looks at it wherever it is.

use crate::fuel::Fuel;
use crate::game::{Entity, State};
use crate::physics::{EntityRef, Slot};
use crate::space::{Bounds, Capsule, Collider, Form, Placed, Probe, Tree};

/// The radius of an entity that has no shape, where one of no size would be lost in the slop.
const SPECK: f64 = 0.001;

const WORK_PER_ENTITY: usize = 8;

#[derive(Default)]
pub struct Census {
    tree: Tree<(Bounds, EntityRef)>,
    entries: Vec<(Bounds, (Bounds, EntityRef))>,
    candidates: Vec<EntityRef>,
    found: Vec<Collider>,
}

fn collider(slot: Slot, entity: &Entity) -> Option<Collider> {
    let position = entity.actor.in_space()?.place.position;
    Collider::of(slot, entity).or_else(|| {
        let form = Form::Upright(Capsule::sphere(position, SPECK).into());
        Some(Collider { entity: EntityRef { id: entity.id, slot }, form, is_one_way: false })
    })
}

impl Census {
    /// Past this many, looking at the strays in each search would cost more than a new census.
    pub(super) fn is_outgrown(strays: usize, entities: usize) -> bool {
        strays > 16 + 4 * entities.isqrt()
    }

    /// Comes before a search.
    pub fn update(&mut self, state: &mut State, fuel: &Fuel) {
        if state.space.strays.is_some() {
            return;
        }
        fuel.charge(WORK_PER_ENTITY * state.world.count());
        let colliders = state.world.iter().filter_map(|(slot, entity)| collider(slot, entity));
        let boxed = colliders.map(|collider| (collider.form.bounds(), collider.entity));
        self.entries.clear();
        self.entries.extend(boxed.map(|entry| (entry.0, entry)));
        self.tree.build(&self.entries, fuel);
        state.space.strays = Some(Vec::new());
    }

    /// The wanted entities whose boxes the probe meets, by id.
    pub fn search(
        &mut self,
        state: &State,
        probe: &Probe,
        fuel: &Fuel,
        wanted: impl Fn(&Entity) -> bool,
    ) -> &[Collider] {
        self.candidates.clear();
        self.candidates.extend(state.space.strays.iter().flatten());
        self.tree.search(probe, fuel, |(bounds, entity)| self.candidates.extend(probe.meets(bounds).then_some(entity)));
        fuel.charge(self.candidates.len() * (WORK_PER_ENTITY + state.kinds.lineage_work()));
        self.candidates.sort_unstable_by_key(|entity| entity.id);
        self.candidates.dedup();

        let colliders = self
            .candidates
            .iter()
            .filter_map(|&which| collider(which.slot, state.world.get(which).filter(|entity| wanted(entity))?));
        self.found.clear();
        self.found.extend(colliders.filter(|collider| probe.meets(&collider.form.bounds())));
        &self.found
    }
}
