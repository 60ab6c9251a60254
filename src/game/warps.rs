//! Moving an entity to another place, area or level at the end of a step.

use glam::{DVec2, DVec3};

use super::areas::{self, Destination};
use super::{Entity, Script, State};
use crate::error::{Diagnostic, Error, Kind, Location, Result};
use crate::map::{Layer, Object};
use crate::physics::{EntityId, Slot};
use crate::space::Placed;

#[derive(Clone)]
pub struct Warp {
    pub traveller: EntityId,
    pub level: Option<String>,
    pub area: Option<String>,
    pub arrival: Arrival,
    /// The line that asked for it, or `None` if the map did.
    pub asked_at: Option<Location>,
}

/// Where in an area a warp leads.
#[derive(Clone)]
pub enum Arrival {
    ObjectNamed(String),
    ObjectNumbered(i64),
    /// A coordinate that is left out stays as it is.
    At {
        x: Option<f64>,
        y: Option<f64>,
        z: Option<f64>,
    },
}

/// Where a play that was begun from the editor puts the player, as soon as there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    pub level: String,
    pub area: String,
    pub x: f64,
    pub y: f64,
}

/// Carries out the tick's warp, if there is one.
pub(super) fn take(script: &mut impl Script) -> Result<()> {
    let state = script.state();
    let asked = state.warp.take();
    let (warp, asker) = match (warp_to_start(state), asked) {
        (Some(warp), _) => (warp, "the replay's start"),
        (None, Some(warp)) => (warp, "the map"),
        (None, None) => return Ok(()),
    };
    carry_out(script, &warp).map_err(|error| {
        let Error::Mistake(mistake) = error else { return error };
        // No line of the game is running now, so the message names the one that asked.
        let cause = format!("a warp leads nowhere: {}", mistake.message);
        Error::Fault(Box::new(match warp.asked_at {
            Some(location) => Diagnostic::new(Kind::Script, cause).at(location),
            None => Diagnostic::new(Kind::Script, format!("{asker}: {cause}")),
        }))
    })
}

fn warp_to_start(state: &mut State) -> Option<Warp> {
    state.start.as_ref()?;
    let traveller = player(state)?;
    let Start { level, area, x, y } = state.start.take()?;
    let arrival = Arrival::At { x: Some(x), y: Some(y), z: None };
    Some(Warp { traveller, level: Some(level), area: Some(area), arrival, asked_at: None })
}

/// The entity that the camera follows, or else one that is marked as, or named like, a player.
fn player(state: &State) -> Option<EntityId> {
    let is_player = |entity: &&Entity| {
        entity.actor.persistent || matches!(&*state.kinds[entity.actor.kind].name, "player" | "hero")
    };
    let likely = || state.world.iter().map(|(_, entity)| entity).find(is_player);
    state.followed().or_else(likely).map(|entity| entity.id)
}

fn carry_out(script: &mut impl Script, warp: &Warp) -> Result<()> {
    let state = script.state();
    let Some(slot) = state.world.slot_of(warp.traveller) else { return Ok(()) };
    let stage = state.library.stage.as_ref();
    let is_other_level = |level: &&str| stage.is_none_or(|stage| *stage.name != **level);
    let level = warp.level.as_deref().filter(is_other_level);
    let is_other_area = |area: &&str| level.is_some() || stage.is_none_or(|stage| stage.area().name != *area);
    let area = warp.area.as_deref().filter(is_other_area);
    let leaves = level.is_some() || area.is_some();

    if leaves {
        areas::switch(script, Destination { level, area }, Some(warp.traveller))?;
    }
    let state = script.state();
    arrive(state, slot, &warp.arrival)?;
    state.camera.cuts = true;
    state.space.camera.cuts = true;
    if leaves {
        areas::populate(script)?;
    }
    Ok(())
}

fn arrive(state: &mut State, slot: Slot, arrival: &Arrival) -> Result<()> {
    let object = object_of(state, arrival)?.map(|(layer, object)| (object.center + layer.offset, object.id));
    let [x, y, z] = if let Arrival::At { x, y, z } = *arrival { [x, y, z] } else { [None; 3] };
    let Entity { body, actor, .. } = &mut state.world[slot];
    let Some(body) = actor.in_space_mut() else {
        let from = object.map_or(body.position, |(position, _)| position);
        body.teleport(DVec2::new(x.unwrap_or(from.x), y.unwrap_or(from.y)));
        return Ok(());
    };
    let mut from = body.place.position;
    if let Some((_, id)) = object {
        let marker = state.space.marker(id).ok_or("the traveller is in space, and this area is flat")?;
        from = marker.position;
        body.place.angles.x = marker.angles.x;
    }
    body.teleport(DVec3::new(x.unwrap_or(from.x), y.unwrap_or(from.y), z.unwrap_or(from.z)));
    state.note_moved(slot);
    Ok(())
}

fn object_of<'a>(state: &'a State, arrival: &Arrival) -> Result<Option<(&'a Layer, &'a Object)>> {
    let layers = || state.library.stage.iter().flat_map(|stage| &stage.area().layers);
    let objects = || layers().flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)));
    Ok(Some(match arrival {
        Arrival::At { .. } => return Ok(None),
        Arrival::ObjectNamed(name) => {
            let names = objects().map(|(_, object)| &object.name).filter(|name| !name.is_empty());
            objects().find(|(_, object)| object.name == *name).ok_or_else(|| Error::unknown("object", name, names))?
        }
        Arrival::ObjectNumbered(id) => {
            let found = objects().find(|(_, object)| i64::from(object.id) == *id);
            found.ok_or_else(|| format!("there is no object {id}"))?
        }
    }))
}
