//! The built-in fields of entities and kinds.

use std::sync::Arc;

use super::hooks::{Hook, inherited, table_of};
use super::shapes;
use crate::console::{Cast, Machine, Subject};
use crate::script::api::arguments::{Finite, Rgb, Ticks};
use crate::script::api::assets;
use crate::script::api::sprite::{Named, find_animation, frame_index};
use crate::script::lua::{Error, FromLua, Handle, Lua, Reply, Result, Stack, Table, Value, mismatch};
use crate::video::{Blend, Image};
use crate::wording::choose;
use crate::world::{Body, Entity, Look, Response};

macro_rules! fields {
    ($($field:ident = $name:literal),+ $(,)?) => {
        /// In the order in which they are set, so that an image comes before its frame.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Field { $($field),+ }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field),+];

            #[inline]
            pub fn named(name: &[u8]) -> Option<Self> {
                match name {
                    $($name => Some(Self::$field),)+
                    _ => None,
                }
            }

            pub fn name(self) -> &'static [u8] {
                match self { $(Self::$field => $name),+ }
            }
        }
    };
}

fields! {
    X = b"x", Y = b"y", Vx = b"vx", Vy = b"vy", Ax = b"ax", Ay = b"ay", Gravity = b"gravity",
    Angle = b"angle", Spin = b"spin", Shape = b"shape", Terrain = b"terrain", Bounciness = b"bounciness",
    Solid = b"solid", OneWay = b"one_way", DropThrough = b"drop_through",
    Group = b"group", Collides = b"collides", Parent = b"parent",
    Ttl = b"ttl", Pause = b"pause", Damage = b"damage", Health = b"health", Persistent = b"persistent", Once = b"once",
    Z = b"z", Visible = b"visible", Image = b"image", Frame = b"frame", Animation = b"animation",
    FlipX = b"flip_x", FlipY = b"flip_y", OffsetX = b"offset_x", OffsetY = b"offset_y", Scale = b"scale",
    Alpha = b"alpha", Tint = b"tint", Flash = b"flash", Blend = b"blend", Margin = b"margin",
    Id = b"id", Kind = b"kind", Alive = b"alive",
    OnGround = b"on_ground", OnCeiling = b"on_ceiling", OnWall = b"on_wall", WallSide = b"wall_side",
}

/// What a table stands for. A removed entity falls back on its kind, and is told apart by the flag.
#[inline]
pub fn subject_of(lua: &Stack, cast: &Cast, table: Table) -> Option<(Subject, bool)> {
    if let Some(&subject) = cast.subjects.get(&lua.identity(table)) {
        return Some((subject, false));
    }
    let kind = cast.kind_named(<&str>::from_lua(lua.get(table, "kind")).ok()?).ok()?;
    matches!(lua.get(table, "alive"), Value::Bool(false)).then_some((Subject::Kind(kind), true))
}

pub fn index(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let (Some((subject, _)), Value::Text(name)) = (subject_of(stack, &machine.cast, stack.arg(1)?), stack.argument(2))
    else {
        return Ok(Reply::NOTHING);
    };
    match Field::named(name) {
        Some(field) => stack.reply(get(stack, machine, subject, field)?),
        None => stack.reply(inherited(stack, &machine.cast, machine.cast.entity(subject).life.kind, name)),
    }
}

pub fn new_index(lua: &mut Lua) -> Result<Reply> {
    let (stack, machine) = lua.split();
    let (table, key, value) = (stack.arg(1)?, stack.argument(2), stack.argument(3));
    let field = if let Value::Text(name) = key { Field::named(name) } else { None };
    match (subject_of(stack, &machine.cast, table), field) {
        (Some((subject, false)), Some(field)) => set(stack, machine, subject, field, value)?,
        (Some((subject, false)), None) => set_own(stack, &mut machine.cast, subject, table, key, value)?,
        _ => _ = stack.set_any(table, key, value),
    }
    Ok(Reply::NOTHING)
}

/// Sets a field of the author's own, and notes it if it is a hook.
fn set_own(lua: &Stack, cast: &mut Cast, subject: Subject, table: Table, key: Value, value: Value) -> Result<()> {
    if let Value::Text(key) = key
        && let Some((name, hook)) = Hook::NAMES.into_iter().find(|(name, _)| name.as_bytes() == key)
    {
        if value.is_truthy() && !matches!(value, Value::Function(_)) {
            return Err(format!("\"{name}\" is a hook, and {}", mismatch("a function", value)).into());
        }
        cast.entity_mut(subject).life.own_hooks |= hook.bit();
        cast.hooks_in_use |= hook.bit();
        match subject {
            Subject::Entity(slot) => cast.note_who_reacts(Some(slot), Hook::Collide.bit()),
            Subject::Kind(_) => cast.kinds_have_changed = true,
        }
    }
    if lua.set_any(table, key, value) { Ok(()) } else { Err("the key is nil or NaN".into()) }
}

/// Copies the entries of `source` onto an entity or kind, whose table is `table`.
pub fn set_all(lua: &Stack, machine: &mut Machine, subject: Subject, table: Table, source: Table) -> Result<()> {
    const MAX_FIELDS: usize = 10_000;
    let mut entries = Vec::new();
    lua.collect(source, &mut entries, |entries, key, value| {
        entries.push((if let Value::Text(name) = key { Field::named(name) } else { None }, key, value));
        entries.len() <= MAX_FIELDS
    });
    if entries.len() > MAX_FIELDS {
        return Err(format!("an entity can start with at most {MAX_FIELDS} fields").into());
    }
    lua.charge(entries.len() * 8);
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| crate::script::api::data::compare(a.1, b.1)));
    entries.into_iter().try_for_each(|(field, key, value)| match field {
        Some(field) => set(lua, machine, subject, field, value),
        None => set_own(lua, &mut machine.cast, subject, table, key, value),
    })
}

/// A whole number reads as an integer, so that it shows as `3` and not as `3.0`.
fn tidy(number: f64) -> Value<'static> {
    if number as i64 as f64 == number { Value::Integer(number as i64) } else { Value::Float(number) }
}

pub fn image_of<'a>(library: &'a crate::console::Library, look: &Look) -> Result<Option<&'a Named>> {
    look.image.map(|(owner, index)| assets::resolve(library, image_handle(owner, index))).transpose()
}

fn image_handle(owner: u32, index: u32) -> Handle {
    Handle { kind: <Arc<Image> as assets::Asset>::KIND, owner, index }
}

/// The frame that shows, counted from 0.
pub fn shown_frame(image: &Image, look: &Look) -> u32 {
    look.animation
        .as_ref()
        .and_then(|name| image.animations.get(&**name))
        .map_or(look.frame, |animation| animation.frame_at(look.clock))
}

#[inline]
pub fn get<'a, 'f: 'a>(lua: &Stack<'f>, machine: &'a Machine, subject: Subject, field: Field) -> Result<Value<'a>> {
    let (cast, text) = (&machine.cast, |text: &'a str| Value::Text(text.as_bytes()));
    let Entity { id, body, life, look } = cast.entity(subject);
    let touching = || {
        let Subject::Entity(slot) = subject else { return Default::default() };
        let (touching, work) = cast.world.touching(slot, machine.ground());
        lua.charge(work);
        touching
    };
    Ok(match field {
        Field::X => Value::Float(body.position.x),
        Field::Y => Value::Float(body.position.y),
        Field::Vx => Value::Float(body.velocity.x),
        Field::Vy => Value::Float(body.velocity.y),
        Field::Ax => Value::Float(body.acceleration.x),
        Field::Ay => Value::Float(body.acceleration.y),
        Field::Gravity => Value::Float(body.gravity),
        Field::Angle => Value::Float(body.angle),
        Field::Spin => Value::Float(body.spin),
        Field::Shape => body.shapes.as_ref().map_or(Value::Nil, |shapes| Value::Table(shapes::describe(lua, shapes))),
        Field::Terrain => text(Response::NAMES[body.response as usize].0),
        Field::Bounciness => Value::Float(body.bounciness),
        Field::Solid => Value::Bool(body.solidity.solid),
        Field::OneWay => Value::Bool(body.solidity.one_way),
        Field::DropThrough => Value::Bool(body.drops),
        Field::Group => describe_groups(lua, cast, body.groups),
        Field::Collides if body.collides == u64::MAX => Value::Nil,
        Field::Collides => describe_groups(lua, cast, body.collides),
        Field::Parent => cast.world.slot_of(body.parent).map_or(Value::Nil, |slot| Value::Table(table_of(lua, slot))),
        Field::Ttl => life.ttl.map_or(Value::Nil, |ticks| Value::Integer(ticks.into())),
        Field::Pause => Value::Integer(body.pause.into()),
        Field::Damage => tidy(life.damage),
        Field::Health => life.health.map_or(Value::Nil, tidy),
        Field::Persistent => Value::Bool(life.persistent),
        Field::Once => Value::Bool(life.once),
        Field::Z => tidy(look.z),
        Field::Visible => Value::Bool(look.visible),
        Field::Image => look
            .image
            .map_or(Value::Nil, |(owner, index)| assets::to_lua::<Arc<Image>>(lua, image_handle(owner, index))),
        Field::Frame => {
            let image = image_of(&machine.library, look).unwrap_or(None);
            Value::Integer(i64::from(image.map_or(look.frame, |(_, image)| shown_frame(image, look))) + 1)
        }
        Field::Animation => look.animation.as_deref().map_or(Value::Nil, text),
        Field::FlipX => Value::Bool(body.flip[0]),
        Field::FlipY => Value::Bool(body.flip[1]),
        Field::OffsetX => Value::Float(look.offset.x),
        Field::OffsetY => Value::Float(look.offset.y),
        Field::Scale => Value::Float(look.scale),
        Field::Alpha => Value::Float(look.style.alpha),
        Field::Tint => Value::Integer(look.style.tint.into()),
        Field::Flash => Value::Float(look.style.flash),
        Field::Blend => text(Blend::NAMES[look.style.blend as usize].0),
        Field::Margin => Value::Float(look.margin),
        Field::Id => Value::Integer(*id),
        Field::Kind => text(&cast.kinds[life.kind as usize].name),
        Field::Alive => Value::Bool(matches!(subject, Subject::Entity(_)) && !life.leaving),
        Field::OnGround => Value::Bool(touching().ground),
        Field::OnCeiling => Value::Bool(touching().ceiling),
        Field::OnWall => Value::Bool(touching().wall()),
        Field::WallSide => Value::Integer(touching().wall_side()),
    })
}

/// One name, or a list of them.
fn describe_groups<'a, 'f: 'a>(lua: &Stack<'f>, cast: &'a Cast, bits: u64) -> Value<'a> {
    let mut names = cast.group_names().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, name)| name);
    if bits.is_power_of_two() {
        return Value::Text(names.next().unwrap_or_default().as_bytes());
    }
    let list = lua.new_table();
    (1..).zip(names).for_each(|(index, name)| lua.set(list, index, name));
    Value::Table(list)
}

fn read_groups(lua: &Stack, cast: &mut Cast, value: Value) -> std::result::Result<u64, String> {
    match value {
        Value::Text(_) => cast.group_bit(<&str>::from_lua(value)?),
        Value::Table(list) if lua.length(list) <= 64 => (1..=lua.length(list))
            .try_fold(0, |bits, index| Ok(bits | cast.group_bit(<&str>::from_lua(lua.get(list, index))?)?)),
        _ => Err(mismatch("the name of a group, or a list of them", value)),
    }
}

#[inline]
pub fn set(lua: &Stack, machine: &mut Machine, subject: Subject, field: Field, value: Value) -> Result<()> {
    try_set(lua, machine, subject, field, value).map_err(|error| match error {
        Error::Mistake(problem) => {
            let kind = &machine.cast.kinds[machine.cast.entity(subject).life.kind as usize].name;
            Error::Mistake(format!("{kind}.{} {problem}", String::from_utf8_lossy(field.name())))
        }
        other => other,
    })
}

#[inline]
fn within(value: Value, min: f64, max: f64) -> std::result::Result<f64, String> {
    let number = f64::from_lua(value).ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| mismatch(&format!("a number from {min} to {max}"), value))
}

/// A mistake finishes a sentence that starts with the field's name.
#[inline]
fn try_set(lua: &Stack, machine: &mut Machine, subject: Subject, field: Field, value: Value) -> Result<()> {
    let Machine { cast, library, .. } = machine;
    let (position, speed) = (
        || within(value, -Body::MAX_POSITION, Body::MAX_POSITION),
        || within(value, -Body::MAX_SPEED, Body::MAX_SPEED),
    );
    let finite = || Finite::from_lua(value).map(f64::from);
    let flag = || Option::<bool>::from_lua(value).map(Option::unwrap_or_default);
    let is_wrong = |error: Error| {
        if let Error::Mistake(why) = error { Error::Mistake(format!("cannot be set: {why}")) } else { error }
    };
    match field {
        Field::Group => {
            cast.entity_mut(subject).body.groups = if value.is_nil() { 1 } else { read_groups(lua, cast, value)? }
        }
        Field::Collides => {
            cast.entity_mut(subject).body.collides =
                if value.is_nil() { u64::MAX } else { read_groups(lua, cast, value)? }
        }
        Field::Parent => {
            let parent = if let Value::Table(table) = value { subject_of(lua, cast, table) } else { None };
            cast.entity_mut(subject).body.parent = match parent {
                Some((Subject::Entity(slot), _)) => cast.world[slot].id,
                Some((_, true)) => 0,
                _ if value.is_nil() => 0,
                _ => return Err(mismatch("an entity", value).into()),
            };
        }
        _ => {}
    }
    let Entity { body, life, look, .. } = cast.entity_mut(subject);
    let needs_image = || image_of(library, look)?.ok_or_else(|| Error::from("it has no image yet"));
    match field {
        Field::Group | Field::Collides | Field::Parent => {}
        Field::X => body.position.x = position()?,
        Field::Y => body.position.y = position()?,
        Field::Vx => body.velocity.x = speed()?,
        Field::Vy => body.velocity.y = speed()?,
        Field::Ax => body.acceleration.x = speed()?,
        Field::Ay => body.acceleration.y = speed()?,
        Field::Gravity => body.gravity = speed()?,
        Field::Angle => body.angle = position()?,
        Field::Spin => body.spin = speed()?,
        Field::Shape => body.shapes = shapes::read(lua, value).map_err(is_wrong)?,
        Field::Terrain => {
            body.response =
                choose("response", <&str>::from_lua(value)?, &Response::NAMES).map_err(|why| is_wrong(why.into()))?
        }
        Field::Bounciness => body.bounciness = within(value, 0.0, 2.0)?,
        Field::Solid => body.solidity.solid = flag()?,
        Field::OneWay => body.solidity.one_way = flag()?,
        Field::DropThrough => body.drops = flag()?,
        Field::Ttl => life.ttl = Option::<Ticks>::from_lua(value)?.map(|ticks| ticks.0 as u32),
        Field::Pause => body.pause = Ticks::from_lua(value)?.0 as u32,
        Field::Damage => (life.damage, body.reacts) = (finite()?, true),
        Field::Health => life.health = Option::<Finite>::from_lua(value)?.map(f64::from),
        Field::Persistent => life.persistent = flag()?,
        Field::Once => life.once = flag()?,
        Field::Z => look.z = finite()? + 0.0,
        Field::Visible => look.visible = flag()?,
        Field::Image => {
            let handle = value
                .is_truthy()
                .then(|| assets::handle_of::<Arc<Image>>(library, value))
                .transpose()
                .map_err(is_wrong)?;
            let image = handle.map(|handle| (handle.owner, handle.index));
            if image != look.image {
                (look.image, look.frame, look.animation) = (image, 0, None);
            }
        }
        Field::Frame => {
            let frame = i64::from_lua(value)?;
            (look.frame, look.animation) =
                (needs_image().and_then(|image| frame_index(image, frame)).map_err(is_wrong)?, None);
        }
        Field::Animation => {
            let name = Option::<&str>::from_lua(value)?;
            if name != look.animation.as_deref() {
                name.map(|name| find_animation(needs_image()?, name)).transpose().map_err(is_wrong)?;
                (look.animation, life.animated) = (name.map(Arc::from), true);
                look.rewind();
            }
        }
        Field::FlipX => body.flip[0] = flag()?,
        Field::FlipY => body.flip[1] = flag()?,
        Field::OffsetX => look.offset.x = speed()?,
        Field::OffsetY => look.offset.y = speed()?,
        Field::Scale => look.scale = speed()?,
        Field::Alpha => look.style.alpha = finite()?,
        Field::Tint => look.style.tint = Rgb::from_lua(value)?.0,
        Field::Flash => look.style.flash = finite()?,
        Field::Blend => {
            look.style.blend =
                choose("blend", <&str>::from_lua(value)?, &Blend::NAMES).map_err(|why| is_wrong(why.into()))?
        }
        Field::Margin => look.margin = within(value, 0.0, Body::MAX_POSITION)?,
        Field::Id
        | Field::Kind
        | Field::Alive
        | Field::OnGround
        | Field::OnCeiling
        | Field::OnWall
        | Field::WallSide => {
            return Err("is kept by the console, and can only be read".into());
        }
    }
    Ok(())
}
