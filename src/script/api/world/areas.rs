//! Entities coming and going with areas: spawning from a map's objects, and warps.

use glam::DVec2;

use super::entities::{self, create, retire_all};
use super::shapes::MIN_SIZE;
use crate::console::{Arrival, Cast, Stage, Start, Subject, Warp};
use crate::map::{CellFlags, Layer, Object, Outline};
use crate::script::api::arguments::Finite;
use crate::script::api::data::properties_to_lua;
use crate::script::api::level::{self, Destination};
use crate::script::lua::{Error, FromLua, Lua, Reply, Result, Value};
use crate::wording::unknown;
use crate::world::{Body, Entity, EntityId, Form, Shape};

/// Takes out the entities that belong to the area, but for `traveller`.
pub fn leave_area(lua: &mut Lua, traveller: Option<EntityId>) {
    retire_all(lua, |entity| !entity.life.persistent && Some(entity.id) != traveller);
    lua.machine().effects.particles.clear();
    let world = &mut lua.machine().cast.world;
    world.iter_mut().for_each(|entity| entity.life.origin = None);
    world.hits.iter_mut().for_each(|hit| hit.entity.0 = 0);
    world.camera.cuts = true;
}

/// The kind that an object's class names. Editors capitalize classes, so the letter case need not match.
fn kind_for(cast: &Cast, object: &Object) -> Option<u32> {
    let position =
        |is_same: fn(&str, &str) -> bool| cast.kinds.iter().position(|kind| is_same(&kind.name, &object.class));
    let found = (!object.class.is_empty()).then(|| position(|a, b| a == b).or(position(str::eq_ignore_ascii_case)));
    found.flatten().map(|index| index as u32)
}

/// Spawns an entity for each object that has a kind, in order of id.
pub fn enter_area(lua: &mut Lua) -> Result<()> {
    let (stack, machine) = lua.split();
    let (cast, stage) = (&machine.cast, machine.library.stage.as_mut().expect("a level is loaded"));
    let mut work = 0;
    let terrain_size = stage.hand_over_objects(|object| {
        work += 16 + cast.kinds.len();
        kind_for(cast, object).is_some()
    });
    stack.charge(work + terrain_size * 64);
    // A player who walks in takes the place of the one that the map holds.
    let newcomers: Vec<u32> = cast.world.iter().map(|(_, entity)| entity.life.kind).collect();
    let stage = stage.clone();
    let layers = stage.area().layers.iter();
    let mut objects: Vec<_> =
        layers.flat_map(|layer| layer.objects().iter().map(move |object| (layer, object))).collect();
    objects.retain(|(_, object)| object.is_spawned && !stage.is_spent(object.id));
    objects.sort_by_key(|(_, object)| object.id);
    for (layer, object) in objects {
        let machine = lua.machine();
        let Some(kind) = kind_for(&machine.cast, object) else { continue };
        // A spawn hook may have gone somewhere else already.
        if machine.library.stage.as_ref().is_none_or(|now| !now.is_same_visit(&stage)) {
            break;
        }
        let template = machine.cast.entity(Subject::Kind(kind));
        if !(template.life.persistent && newcomers.contains(&kind)) {
            let entity = embody(template.clone(), &stage, layer, object);
            lua.scope(|lua| spawn_object(lua, entity, object)).map_err(|error| match error {
                Error::Mistake(problem) => {
                    format!("in the area \"{}\", object {}: {problem}", stage.area().name, object.id).into()
                }
                other => other,
            })?;
        }
    }
    Ok(())
}

/// An entity takes its object's place, and its outline and tile unless its kind has a shape and an image.
fn embody(mut entity: Entity, stage: &Stage, layer: &Layer, object: &Object) -> Entity {
    let (body, half) = (&mut entity.body, (object.size.abs() / 2.0).min(DVec2::splat(Body::MAX_SPEED)));
    (body.position, body.angle) = (object.center + layer.offset, body.angle + object.angle);
    if body.shapes.is_none() && half.min_element() >= MIN_SIZE {
        let form = match object.outline {
            Outline::Ellipse => Form::Circle { radius: half.min_element() },
            _ => Form::Box { half, angle: 0.0, upright: false },
        };
        body.shapes = Some([Shape { form, offset: DVec2::ZERO }].into());
    }
    if let Some(mut cell) = object.tile {
        body.flip = [CellFlags::FLIP_X, CellFlags::FLIP_Y].map(|flag| cell.flags.contains(flag));
        cell.flags -= CellFlags::FLIP_X | CellFlags::FLIP_Y;
        entity.look.tile = Some((cell, object.size.round().as_ivec2()));
    }
    entity.look.visible &= object.visible;
    entity.life.origin = Some(stage.origin_of(object.id));
    entity
}

fn spawn_object(lua: &mut Lua, entity: Entity, object: &Object) -> Result<()> {
    let (fields, described) = (properties_to_lua(lua, &object.properties), lua.new_table());
    for (name, value) in [("w", object.size.x), ("h", object.size.y)] {
        lua.set(described, name, value);
    }
    lua.set(described, "id", object.id);
    lua.set(described, "name", object.name.as_str());
    if !object.outline.points().is_empty() {
        let offset = entity.body.position - object.center;
        let points = level::describe_points(lua, object.outline.points(), offset);
        lua.set(described, "points", points);
    }
    if lua.get(fields, "object").is_nil() {
        lua.set(fields, "object", described);
    }
    create(lua, entity, Some(fields)).map(drop)
}

pub fn warp(lua: &mut Lua) -> Result<Reply> {
    let traveller = entities::argument(lua, 1)?;
    let warp = lua.options(2, |options| {
        let mut name =
            |key| options.get::<&str>(key).map(|name| name.filter(|name| !name.is_empty()).map(String::from));
        let (level, area) = (name("level")?, name("area")?);
        let at = [options.get::<Finite>("x")?, options.get("y")?].map(|value| value.map(f64::from));
        let arrival = match options.get::<Value>("to")? {
            Some(name @ Value::Text(_)) => Arrival::Named(<&str>::from_lua(name)?.into()),
            Some(id) => {
                Arrival::Numbered(i64::from_lua(id).map_err(|_| "option \"to\" must be an object's name or id")?)
            }
            None => Arrival::At(at),
        };
        Ok(traveller.map(|(traveller, _)| Warp { traveller, level, area, arrival }))
    })?;
    let place = lua.caller();
    lua.machine().cast.warp = warp.map(|warp| (warp, place));
    Ok(Reply::NOTHING)
}

/// Carries out the tick's warp, if there is one.
pub fn take_warp(lua: &mut Lua) -> Result<()> {
    let cast = &mut lua.machine().cast;
    if let Some(traveller) = cast.start.as_ref().and_then(|_| cast.player()) {
        let Start { level, area, x, y } = cast.start.take().expect("it was just there");
        let warp = Warp { traveller, level: Some(level), area: Some(area), arrival: Arrival::At([Some(x), Some(y)]) };
        cast.warp = Some((warp, Some("the replay's start".into())));
    }
    let Some((warp, place)) = cast.warp.take() else { return Ok(()) };
    carry_out(lua, &warp).map_err(|error| match error {
        Error::Mistake(problem) => {
            format!("{}: a warp leads nowhere: {problem}", place.as_deref().unwrap_or("the map")).into()
        }
        other => other,
    })
}

fn carry_out(lua: &mut Lua, warp: &Warp) -> Result<()> {
    let Some(slot) = lua.machine().cast.world.slot_of(warp.traveller) else { return Ok(()) };
    let stage = lua.machine().library.stage.as_ref();
    let level = warp.level.as_deref().filter(|&level| stage.is_none_or(|stage| *stage.name != *level));
    let area =
        warp.area.as_deref().filter(|&area| level.is_some() || stage.is_none_or(|stage| stage.area().name != area));
    let leaves = level.is_some() || area.is_some();
    if leaves {
        level::go_to(lua, Destination { level, area }, Some(warp.traveller))?;
    }
    let machine = lua.machine();
    let layers = || machine.library.stage.iter().flat_map(|stage| &stage.area().layers);
    let objects =
        || layers().flat_map(|layer| layer.objects().iter().map(|object| (object, object.center + layer.offset)));
    let position = match &warp.arrival {
        Arrival::Named(name) => {
            let names = objects().map(|(object, _)| &object.name).filter(|name| !name.is_empty());
            objects().find(|(object, _)| object.name == *name).ok_or_else(|| unknown("object", name, names))?.1
        }
        &Arrival::Numbered(id) => {
            objects()
                .find(|(object, _)| i64::from(object.id) == id)
                .ok_or_else(|| format!("there is no object {id}"))?
                .1
        }
        Arrival::At(at) => {
            DVec2::from([0, 1].map(|axis| at[axis].unwrap_or(machine.cast.world[slot].body.position[axis])))
        }
    };
    machine.cast.world[slot].body.teleport(position);
    machine.cast.world.camera.cuts = true;
    if leaves { enter_area(lua) } else { Ok(()) }
}
