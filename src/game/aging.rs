//! What time does to an entity: its pause, its animation and its time to live.

use std::sync::Arc;

use super::spatial::Spatial;
use super::{Actor, Event, Library, Script, State, spawning};
use crate::error::Result;
use crate::physics::EntityRef;

pub(super) fn age(script: &mut impl Script, roll: &[EntityRef]) -> Result<()> {
    roll.iter().try_for_each(|&entity| age_one(script, entity))
}

/// Counts down an entity's pause, or else runs its animation and its time to live.
#[inline]
fn age_one(script: &mut impl Script, which: EntityRef) -> Result<()> {
    let State { world, library, .. } = script.state();
    let Some(entity) = world.get_mut(which) else { return Ok(()) };
    if std::mem::take(&mut entity.body.rested) {
        entity.body.pause = entity.body.pause.saturating_sub(1);
        return Ok(());
    }
    let actor = &mut entity.actor;
    actor.ttl = actor.ttl.map(|ticks| ticks.saturating_sub(1));
    let has_expired = actor.ttl == Some(0);
    if actor.animated
        && let Some(ended) = advance_animation(actor, library)?
    {
        script.notify(which, Event::AnimationEnd(&ended))?;
    }
    if has_expired {
        spawning::remove(script, which)?;
    }
    Ok(())
}

/// Returns the animation's name if it has just played through.
fn advance_animation(Actor { look, spatial, .. }: &mut Actor, library: &Library) -> Result<Option<Arc<str>>> {
    if look.is_starting {
        return Ok(None);
    }
    if let Some(Spatial { model: Some(model), animator, .. }) = spatial.as_deref_mut() {
        let has_ended = animator.advance(&library.model(*model)?.1.rig);
        return Ok(look.animation.clone().filter(|_| has_ended));
    }
    let Some(name) = &look.animation else { return Ok(None) };
    let animation = library.image_of(look)?.and_then(|(_, image)| image.animations.get(&**name));
    let has_ended = animation.is_some_and(|animation| animation.passes(look.clock + 1) > animation.passes(look.clock));
    look.clock += 1;
    Ok(has_ended.then(|| name.clone()))
}

/// Animations that began in this tick are about to be drawn, so the next tick advances them.
pub(super) fn start_animations(state: &mut State) {
    state.world.for_each_mut(|entity| {
        if entity.actor.animated {
            entity.actor.look.is_starting = false;
        }
    });
}
