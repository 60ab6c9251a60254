//! The built-in fields that an entity in space has of its own. They hide those of the same names in the plane.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::shapes;
use crate::api::arguments::{Rgb, Ticks};
use crate::api::world::fields::{READ_ONLY, cannot_be_set, fields, set_animation, within};
use crate::api::{assets, posture};
use crate::error::Result;
use crate::game::spatial::Spatial;
use crate::game::{Actor, State, Subject};
use crate::lua::{FromLua, Stack, Table, Value};
use crate::space::{Body, Shape, Touching};
use crate::video::Model;

const FASTEST_ANIMATION: f64 = 1000.0;

fields! {
    /// In the order in which they are set, so that a model comes before its shape and its animation.
    Field:
    X = b"x", Y = b"y", Z = b"z", Vx = b"vx", Vy = b"vy", Vz = b"vz", Ax = b"ax", Ay = b"ay", Az = b"az",
    Gravity = b"gravity", Yaw = b"yaw", Pitch = b"pitch", Roll = b"roll", Spin = b"spin", Scale = b"scale",
    Step = b"step", Model = b"model", Shape = b"shape",
    AnimationSpeed = b"animation_speed", AnimationFade = b"animation_fade", AnimationLoop = b"animation_loop",
    Animation = b"animation", Shadow = b"shadow", Lamp = b"lamp", LampColor = b"lamp_color", Scroll = b"scroll",
    VisibleWithin = b"visible_within", VisibleBeyond = b"visible_beyond",
    Angle = b"angle", OnGround = b"on_ground", OnCeiling = b"on_ceiling", OnWall = b"on_wall",
}

fn spatial(actor: &Actor) -> &Spatial {
    actor.spatial.as_ref().expect("only an entity in space has these fields")
}

fn spatial_mut(actor: &mut Actor) -> &mut Spatial {
    actor.spatial.as_mut().expect("only an entity in space has these fields")
}

pub fn get<'a, 'f: 'a>(lua: &Stack<'f>, state: &'a State, subject: Subject, field: Field) -> Value<'a> {
    let actor = &state.entity(subject).actor;
    let spatial = spatial(actor);
    let Spatial { body, animator, .. } = spatial;
    let touching = || match subject {
        Subject::Entity(slot) => state.touching_in_space(slot, lua.fuel()),
        Subject::Kind(_) => Touching::default(),
    };
    match field {
        Field::X => Value::Float(body.place.position.x),
        Field::Y => Value::Float(body.place.position.y),
        Field::Z => Value::Float(body.place.position.z),
        Field::Vx => Value::Float(body.velocity.x),
        Field::Vy => Value::Float(body.velocity.y),
        Field::Vz => Value::Float(body.velocity.z),
        Field::Ax => Value::Float(body.acceleration.x),
        Field::Ay => Value::Float(body.acceleration.y),
        Field::Az => Value::Float(body.acceleration.z),
        Field::Gravity => Value::Float(body.gravity),
        Field::Yaw => Value::Float(body.place.angles.x),
        Field::Pitch => Value::Float(body.place.angles.y),
        Field::Roll => Value::Float(body.place.angles.z),
        Field::Spin => Value::Float(body.spin),
        Field::Scale => Value::Float(body.place.scale),
        Field::Step => Value::Float(body.step),
        Field::Model => spatial.model.map_or(Value::Nil, |id| assets::to_lua::<Arc<Model>>(lua, id)),
        Field::Shape => shapes::describe(lua, body),
        Field::AnimationSpeed => Value::Float(animator.speed),
        Field::AnimationFade => Value::Integer(animator.fade_ticks.into()),
        Field::AnimationLoop => Value::Bool(animator.loops()),
        Field::Animation => actor.look.animation.as_deref().map_or(Value::Nil, |name| Value::Text(name.as_bytes())),
        Field::Shadow if spatial.shadow == Some(0.0) => Value::Bool(false),
        Field::Shadow => spatial.shadow.map_or(Value::Nil, Value::Float),
        Field::Lamp => spatial.lamp.map_or(Value::Nil, Value::Float),
        Field::LampColor => Value::Integer(spatial.lamp_color.into()),
        Field::Scroll => spatial.scroll.map_or(Value::Nil, |scroll| Value::Table(lua.new_list(scroll.to_array()))),
        Field::VisibleWithin => spatial.range.within.map_or(Value::Nil, Value::Float),
        Field::VisibleBeyond => spatial.range.beyond.map_or(Value::Nil, Value::Float),
        Field::Angle => Value::Nil,
        Field::OnGround => Value::Bool(touching().ground),
        Field::OnCeiling => Value::Bool(touching().ceiling),
        Field::OnWall => Value::Bool(touching().wall),
    }
}

/// A mistake finishes a sentence that starts with the field's name.
pub fn set(lua: &Stack, state: &mut State, subject: Subject, field: Field, value: Value) -> Result<()> {
    let number = || within(value, -Body::LIMIT, Body::LIMIT);
    let size = || value.is_truthy().then(|| within(value, 0.0, Body::LIMIT)).transpose();
    let spatial = spatial_mut(&mut state.entity_mut(subject).actor);
    let body = &mut spatial.body;
    let before = body.place;
    match field {
        Field::X => body.place.position.x = number()?,
        Field::Y => body.place.position.y = number()?,
        Field::Z => body.place.position.z = number()?,
        Field::Vx => body.velocity.x = number()?,
        Field::Vy => body.velocity.y = number()?,
        Field::Vz => body.velocity.z = number()?,
        Field::Ax => body.acceleration.x = number()?,
        Field::Ay => body.acceleration.y = number()?,
        Field::Az => body.acceleration.z = number()?,
        Field::Gravity => body.gravity = number()?,
        Field::Yaw => body.place.angles.x = number()?,
        Field::Pitch => body.place.angles.y = number()?,
        Field::Roll => body.place.angles.z = number()?,
        Field::Spin => body.spin = number()?,
        Field::Scale => body.place.scale = number()?,
        Field::Step => body.step = within(value, 0.0, Body::LIMIT)?,
        Field::Model => return set_model(lua, state, subject, value).map_err(cannot_be_set),
        Field::Shape => return set_shape(lua, state, subject, value).map_err(cannot_be_set),
        Field::AnimationSpeed => spatial.animator.speed = within(value, -FASTEST_ANIMATION, FASTEST_ANIMATION)?,
        Field::AnimationFade => spatial.animator.fade_ticks = Ticks::from_lua(value)?.0 as u32,
        Field::AnimationLoop => spatial.animator.set_loops(Option::from_lua(value)?.unwrap_or(true)),
        Field::Animation => return animate(lua, state, subject, Option::from_lua(value)?).map_err(cannot_be_set),
        Field::Shadow if matches!(value, Value::Nil | Value::Bool(true)) => spatial.shadow = None,
        Field::Shadow => spatial.shadow = Some(size()?.unwrap_or(0.0)),
        Field::Lamp => spatial.lamp = size()?.filter(|&reach| reach > 0.0),
        Field::LampColor => spatial.lamp_color = Rgb::from_lua(value)?.0,
        Field::Scroll => {
            let speeds = Option::<Table>::from_lua(value)?.map(|list| lua.numbers("scroll", list));
            spatial.scroll = speeds.transpose().map_err(cannot_be_set)?.map(DVec2::from);
        }
        Field::VisibleWithin => spatial.range.within = size()?,
        Field::VisibleBeyond => spatial.range.beyond = size()?,
        Field::Angle => return Err("is for entities in the plane. One in space has yaw, pitch and roll".into()),
        Field::OnGround | Field::OnCeiling | Field::OnWall => return Err(READ_ONLY.into()),
    }
    if spatial.body.place != before {
        if spatial.body.place.position != before.position {
            spatial.body.forget_contacts();
        }
        note_moved(state, subject);
    }
    Ok(())
}

fn note_moved(state: &mut State, subject: Subject) {
    if let Subject::Entity(slot) = subject {
        state.note_moved(slot);
    }
}

fn set_model(lua: &Stack, state: &mut State, subject: Subject, value: Value) -> Result<()> {
    let model = value.is_truthy().then(|| assets::id_of::<Arc<Model>>(&state.library, value)).transpose()?;
    let actor = &mut state.entity_mut(subject).actor;
    if std::mem::replace(&mut spatial_mut(actor).model, model) == model {
        return Ok(());
    }
    actor.look.animation = None;
    spatial_mut(actor).animator.stop();
    if spatial(actor).has_shape_of_model { take_shape_of_model(lua, state, subject) } else { Ok(()) }
}

fn set_shape(lua: &Stack, state: &mut State, subject: Subject, value: Value) -> Result<()> {
    if matches!(value, Value::Text(text) if text == shapes::OF_MODEL.as_bytes()) {
        return take_shape_of_model(lua, state, subject);
    }
    let (shape, offset) = shapes::read(lua, value)?;
    reshape(state, subject, shape, offset, false);
    Ok(())
}

/// With neither a model nor a node's meshes, it has no shape until it gets one.
fn take_shape_of_model(lua: &Stack, state: &mut State, subject: Subject) -> Result<()> {
    let Spatial { model, pieces, .. } = spatial(&state.entity(subject).actor);
    let shape = match *model {
        Some(model) => {
            let (name, model) = state.library.model(model)?;
            state.space.shape_of(name, model, lua.fuel())?
        }
        None => pieces.clone().filter(|pieces| pieces.is_solid()).map(Shape::Mesh),
    };
    reshape(state, subject, shape, DVec3::ZERO, true);
    Ok(())
}

fn reshape(state: &mut State, subject: Subject, shape: Option<Shape>, offset: DVec3, is_of_model: bool) {
    let spatial = spatial_mut(&mut state.entity_mut(subject).actor);
    spatial.has_shape_of_model = is_of_model;
    if spatial.body.shape != shape || spatial.body.shape_offset != offset {
        spatial.body.shape = shape;
        spatial.body.shape_offset = offset;
        spatial.body.forget_contacts();
        note_moved(state, subject);
    }
}

/// The one that is playing goes on, so that a game can set it on every tick.
fn animate(lua: &Stack, state: &mut State, subject: Subject, name: Option<&str>) -> Result<()> {
    let State { world, kinds, library, .. } = state;
    let actor = &mut subject.entity_mut(world, kinds).actor;
    actor.animated = true;
    let Some(model) = spatial(actor).model else {
        if name.is_some() && actor.look.image.is_none() {
            return Err("it has no model or image yet".into());
        }
        return set_animation(&mut actor.look, library, name);
    };
    if name != actor.look.animation.as_deref() {
        let rig = &library.model(model)?.1.rig;
        let clip = name.map(|name| posture::clip_of(lua, rig, Value::Text(name.as_bytes()))).transpose()?;
        actor.look.animation = name.map(Arc::from);
        actor.look.restart_animation();
        spatial_mut(actor).animator.play(clip);
    }
    Ok(())
}
