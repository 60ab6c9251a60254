//! Leaving one area and entering another, and the entities that come and go with them.

use std::sync::Arc;

use glam::DVec2;

use super::actor::TileLook;
use super::stage::ObjectRef;
use super::{Entity, KindId, Machine, Script, Stage, State, spatial, spawning};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::map::{Area, Cell, CellFlags, Layer, MapView, Object, Outline, Tileset};
use crate::physics::{Body, EntityId, Form, Shape, figures_of_object};

const FLIPS: CellFlags = CellFlags::FLIP_X.union(CellFlags::FLIP_Y);

pub struct Destination<'a> {
    /// It is loaded afresh, even if it is the one that is loaded.
    pub level: Option<&'a str>,
    pub area: Option<&'a str>,
}

/// `level.load` and `level.enter`.
pub fn go_to(script: &mut impl Script, destination: Destination) -> Result<()> {
    switch(script, destination, None)?;
    populate(script)
}

/// `level.make`. The area joins the level that is loaded, or else is a level by itself.
pub fn make(script: &mut impl Script, area: Area, tileset: Option<Tileset>) -> Result<()> {
    let (fuel, Machine { state: State { library, .. }, .. }) = script.parts();
    let name = area.name.clone();
    let is_first = library.stage.is_none();
    let mut stage = library.stage.clone().unwrap_or_else(|| Stage::blank(&name, library.footprint()));
    stage.add_area(area, tileset, fuel)?;
    library.stage = Some(stage);
    if is_first { populate(script) } else { go_to(script, Destination { level: None, area: Some(&name) }) }
}

/// Changes the area, and takes out the old one's entities but for `traveller`. If the destination does not exist,
/// nothing changes.
pub(super) fn switch(script: &mut impl Script, destination: Destination, traveller: Option<EntityId>) -> Result<()> {
    let (fuel, Machine { state, .. }) = script.parts();
    let had_area = state.library.stage.is_some();
    if let Some(old) = state.library.visit(destination, fuel)? {
        let sounds = &old.assets.sounds;
        fuel.charge(state.mixer.busy_voices() * sounds.len() / 8);
        state.mixer.stop_sounds(|playing| sounds.iter().any(|(_, own)| Arc::ptr_eq(own, playing)), 0);
        script.forget_level();
    }
    if had_area {
        leave(script, traveller)?;
    }
    let (fuel, Machine { state, .. }) = script.parts();
    state.space.leave_area();
    if let Some(model) = state.library.stage()?.model()? {
        state.space.survey(model, fuel)?;
    }
    script.reserve_ram()
}

fn leave(script: &mut impl Script, traveller: Option<EntityId>) -> Result<()> {
    spawning::clear(script, |entity| !entity.actor.persistent && Some(entity.id) != traveller)?;
    let (fuel, Machine { state, .. }) = script.parts();
    fuel.spend(state.world.count() + state.world.hits.len(), 1)?;
    state.world.for_each_mut(|entity| entity.actor.spawned_from = None);
    state.world.cancel_hits();
    state.camera.cuts = true;
    Ok(())
}

/// Spawns an entity for each object of the new area that has a kind, in order of id.
pub(super) fn populate(script: &mut impl Script) -> Result<()> {
    let (fuel, Machine { state: State { library, kinds, world, space, .. }, .. }) = script.parts();
    let visit = library.visit_count;
    let edition = library.edition();
    let stage = library.stage_mut()?;
    let work_per_object = 16 + kinds.all().len();
    stage.make_terrain(|object| kinds.for_class(&object.class).is_some(), work_per_object, edition, fuel)?;
    let map = stage.hold_map();
    let nodes = map.area().layers.first().map_or(&[][..], Layer::objects);
    let mut belongings = stage.model()?.map(|model| space.build(model, nodes, fuel)).transpose()?;
    let objects = objects_to_spawn(stage, &map.area().layers, fuel)?;
    let mut arrivals: Vec<KindId> = world.iter().map(|(_, entity)| entity.actor.kind).collect();
    fuel.spend(arrivals.len(), 4)?;
    arrivals.sort_unstable();

    for (layer, object, origin) in objects {
        let (fuel, Machine { state, .. }) = script.parts();
        // A spawn hook may have gone somewhere else already.
        if state.library.visit_count != visit {
            break;
        }
        let Some(kind) = state.kinds.for_class(&object.class) else { continue };
        let template = &state.kinds[kind].template;
        // A player who walks in takes the place of the one that the map holds.
        if template.actor.persistent && arrivals.binary_search(&kind).is_ok() {
            continue;
        }
        let entity = template.clone();
        let entity = match &mut belongings {
            Some(belongings) => {
                let pieces = belongings.get_mut((object.id as usize).wrapping_sub(1)).map(std::mem::take);
                spatial::level::from_node(state, entity, object, pieces.unwrap_or_default(), fuel)
            }
            None => from_object(state, entity, layer, object, fuel),
        };
        let spawned = entity.and_then(|mut entity| {
            entity.actor.spawned_from = Some(origin);
            spawning::spawn(script, entity, |script, slot| script.attach_object(slot, object, layer.offset))
        });
        spawned.map_err(|error| error.reworded(|why| format!("{}: {why}", name_of(map.area(), object))))?;
    }
    let (fuel, machine) = script.parts();
    map.release(&machine.state.library, fuel);
    script.reserve_ram()
}

fn name_of(area: &Area, object: &Object) -> String {
    match area.model {
        Some(_) => format!("in the area \"{}\", the node \"{}\"", area.name, object.name),
        None => format!("in the area \"{}\", object {}", area.name, object.id),
    }
}

fn objects_to_spawn<'a>(
    stage: &Stage,
    layers: &'a [Layer],
    fuel: &Fuel,
) -> Result<Vec<(&'a Layer, &'a Object, ObjectRef)>> {
    let mut objects = Vec::new();
    for layer in layers {
        for object in layer.objects().iter().filter(|object| object.is_spawned) {
            let origin = stage.object_ref(object.id);
            if !stage.is_used_up(origin) {
                objects.push((layer, object, origin));
            }
        }
    }
    fuel.spend(objects.len(), 16)?;
    objects.sort_by_key(|(_, object, _)| object.id);
    Ok(objects)
}

fn box_or_circle_of(object: &Object) -> Option<Arc<[Shape]>> {
    let half = (object.size.abs() / 2.0).min(DVec2::splat(Body::MAX_SPEED));
    let form = match object.outline {
        Outline::Ellipse => Form::Circle { radius: half.min_element() },
        _ => Form::Box { half, angle: 0.0, upright: false },
    };
    (half.min_element() >= Shape::MIN_SIZE).then(|| [Shape { form, offset: DVec2::ZERO }].into())
}

/// As the object would collide at the origin, neither turned nor flipped, since its entity does those itself.
fn outline_of(map: MapView, object: &Object, fuel: &Fuel) -> Result<Option<Arc<[Shape]>>> {
    let tile = object.tile.map(|cell| Cell { flags: cell.flags - FLIPS, ..cell });
    let plain =
        Object { center: object.center, size: object.size, outline: object.outline.clone(), tile, ..Object::default() };
    let mut figures = figures_of_object(map, &plain.moved(-object.center), fuel)?;
    figures.retain(|figure| (2.0 * Shape::MIN_SIZE..=2.0 * Body::MAX_SPEED).contains(&figure.bounds().longest_side()));
    Ok(if figures.is_empty() { box_or_circle_of(object) } else { Some(figures.iter().map(Shape::of_figure).collect()) })
}

/// An entity takes its object's place, and its tile unless its kind has an image.
fn from_object(state: &State, mut entity: Entity, layer: &Layer, object: &Object, fuel: &Fuel) -> Result<Entity> {
    let Entity { body, actor, .. } = &mut entity;
    if actor.spatial.is_some() {
        let remedy = "Spawn it from level.objects, or make the kind with world.kind";
        return Err(format!(
            "the kind \"{}\" is in space, and this area is flat. {remedy}",
            state.kinds[actor.kind].name
        )
        .into());
    }
    if body.shapes.is_none() {
        body.shapes = match state.library.edition().objects_collide_in_their_shapes() {
            true => outline_of(state.library.stage()?.map_view(0), object, fuel)?,
            false => box_or_circle_of(object),
        };
    }
    body.position = object.center + layer.offset;
    body.angle += object.angle;
    if let Some(mut cell) = object.tile {
        // The flips become the entity's own, so that a script can turn it round.
        body.flip = [CellFlags::FLIP_X, CellFlags::FLIP_Y].map(|flag| cell.flags.contains(flag));
        cell.flags -= FLIPS;
        actor.look.tile = Some(TileLook { cell, size: object.size.round().as_ivec2() });
    }
    actor.look.visible &= object.visible;
    Ok(entity)
}
