//! The beginning and the end of an entity.

use super::{Entity, Event, Hooks, Machine, Script, State};
use crate::error::Result;
use crate::physics::{EntityRef, Slot};

const WORK_TO_SPAWN: usize = 100;
const WORK_TO_DESPAWN: usize = 200;

/// Adds an entity, has `attach` give it its proxy and fields, and tells it that it has been spawned.
pub fn spawn<S: Script>(
    script: &mut S,
    mut entity: Entity,
    attach: impl FnOnce(&mut S, Slot) -> Result<()>,
) -> Result<()> {
    let (fuel, Machine { state, .. }) = script.parts();
    fuel.spend(1, WORK_TO_SPAWN)?;
    // A template's own hooks are its kind's, which the entity inherits.
    entity.actor.own_hooks = Hooks::default();
    state.kinds.note_reaction(&mut entity);
    let entity = state.world.add(entity);

    let attached = attach(script, entity.slot);
    settle(script.state(), entity.slot);
    if let Err(error) = attached.and_then(|()| script.reserve_ram()) {
        despawn(script, entity.slot);
        return Err(error);
    }
    script.play_sound(entity.slot, "spawn")?;
    script.notify(entity, Event::Spawn)?;
    Ok(())
}

/// A new entity has come from nowhere, so it is neither on the move nor fading from another pose.
fn settle(state: &mut State, slot: Slot) {
    let entity = &mut state.world[slot];
    entity.body.settle();
    if let Some(spatial) = &mut entity.actor.spatial {
        spatial.body.settle();
        spatial.animator.cut();
        state.space.is_used = true;
        state.note_moved(slot);
    }
}

/// Removes an entity with its sound and its hook. Doing so twice is harmless.
pub fn remove(script: &mut impl Script, entity: EntityRef) -> Result<()> {
    let state = script.state();
    let Some(Entity { actor, .. }) = state.world.get_mut(entity) else { return Ok(()) };
    if std::mem::replace(&mut actor.is_being_removed, true) {
        return Ok(());
    }
    if actor.once
        && let Some(object) = actor.spawned_from
        && let Some(stage) = &mut state.library.stage
    {
        stage.use_up(object);
    }
    let notified = script.play_sound(entity.slot, "removed").and_then(|()| script.notify(entity, Event::Removed));
    // It goes even if its hook has failed, and the hook may have cleared the world already.
    if script.state().world.get(entity).is_some() {
        despawn(script, entity.slot);
    }
    notified.map(drop)
}

/// Takes entities out without their hooks or sounds, and the particles with them.
pub fn clear(script: &mut impl Script, goes: impl Fn(&Entity) -> bool) -> Result<()> {
    let (fuel, Machine { state, .. }) = script.parts();
    fuel.spend(state.world.count(), 1)?;
    state.effects.particles.clear();
    let slots: Vec<Slot> = state.world.iter().filter(|(_, entity)| goes(entity)).map(|(slot, _)| slot).collect();
    for slot in slots {
        despawn(script, slot);
        script.parts().0.check()?;
    }
    Ok(())
}

fn despawn(script: &mut impl Script, slot: Slot) {
    script.detach(slot);
    let (fuel, Machine { state, .. }) = script.parts();
    fuel.charge(WORK_TO_DESPAWN);
    state.world.remove(slot);
    // Giving RAM back cannot fail for want of it. If it was short already, the next allocation says so.
    _ = script.reserve_ram();
}
