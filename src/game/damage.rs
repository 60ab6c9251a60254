//! What comes of a hit: damage, hooks and death.

use super::{Actor, Event, Script, Touch, spawning};
use crate::error::Result;
use crate::physics::{EntityRef, Party};
use crate::space::{Hit, Source};

/// Tells of the latest step's hits, in order of time.
pub(super) fn deliver_hits(script: &mut impl Script) -> Result<()> {
    for index in 0..script.state().world.hits.len() {
        let hit = script.state().world.hits[index];
        match hit.other {
            Party::Entity(other) => collide(script, [hit.entity, other], Touch::InPlane(hit.contact))?,
            Party::Terrain(place) => _ = script.notify(hit.entity, Event::Bump(hit.contact, place))?,
        }
    }
    // A hook that changes the area clears the list.
    let mut index = 0;
    while let Some(&Hit { entity, strike }) = script.state().space.hits.get(index) {
        match strike.source {
            Source::Entity(other) => collide(script, [entity, other], Touch::InSpace(strike.contact))?,
            Source::Piece(_) => _ = script.notify(entity, Event::BumpInSpace(strike))?,
        }
        index += 1;
    }
    Ok(())
}

/// A hit counts only if both are still there. Each takes the other's damage before either hears of it.
fn collide(script: &mut impl Script, pair: [EntityRef; 2], touch: Touch) -> Result<()> {
    let world = &mut script.state().world;
    let [Some(first), Some(second)] = pair.map(|entity| world.get(entity).map(|entity| entity.actor.damage)) else {
        return Ok(());
    };
    let is_fatal = [wound(&mut world[pair[0].slot].actor, second), wound(&mut world[pair[1].slot].actor, first)];
    script.collide(pair, touch)?;
    for (entity, is_fatal) in pair.into_iter().zip(is_fatal) {
        // A hook may have healed it.
        if is_fatal && script.state().world.get(entity).is_some_and(|entity| is_dead(&entity.actor)) {
            spawning::remove(script, entity)?;
        }
    }
    Ok(())
}

/// Takes from a living entity's health, and removes it if none is left.
pub fn hurt(script: &mut impl Script, entity: EntityRef, damage: f64) -> Result<()> {
    if wound(&mut script.state().world[entity.slot].actor, damage) {
        spawning::remove(script, entity)?;
    }
    Ok(())
}

/// Takes from an actor's health, if it has any, and says whether that has killed it.
fn wound(actor: &mut Actor, damage: f64) -> bool {
    if damage == 0.0 {
        return false;
    }
    // The clamp keeps health finite, so that no later sum is NaN.
    actor.health = actor.health.map(|health| (health - damage).clamp(f64::MIN, f64::MAX));
    is_dead(actor)
}

fn is_dead(actor: &Actor) -> bool {
    actor.health.is_some_and(|health| health <= 0.0)
}
