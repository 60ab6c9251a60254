//! The built-in fields of entities and kinds.

use std::sync::Arc;

use super::hooks::inherited;
use super::proxies::{Proxy, entity_of, table_of};
use super::{shapes, space};
use crate::api::arguments::{Finite, Rgb, Ticks};
use crate::api::sprite::{find_animation, frame_index};
use crate::api::{Lua, assets, data};
use crate::error::{Error, Result, choose};
use crate::game::{Entity, Groups, Hook, Library, Look, Machine, State, Subject};
use crate::lua::{FromLua, Reply, Stack, Table, Value, mismatch};
use crate::physics::{Body, Response, Touching};
use crate::video::{Blend, Image};

/// The bits of the default group alone, and of all.
const DEFAULT_GROUP: u64 = 1;
const ALL_GROUPS: u64 = u64::MAX;

/// Each takes two slots of Lua's stack while an entity is made.
const MAX_FIELDS: usize = 10_000;

/// To sort and set one.
const WORK_PER_FIELD: usize = 16;

/// To find the entity and the field. The quick numbers cost none of it.
const WORK_PER_ACCESS: usize = 4;

pub const READ_ONLY: &str = "is kept by the console, and can only be read";

macro_rules! fields {
    ($(#[$doc:meta])* $type:ident: $($field:ident = $name:literal),+ $(,)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $type { $($field),+ }

        impl $type {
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

pub(super) use fields;

fields! {
    /// In the order in which they are set, so that an image comes before its frame.
    Field:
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

/// A built-in field of some entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Builtin {
    Common(Field),
    InSpace(space::fields::Field),
}

impl Builtin {
    #[inline]
    pub fn named(entity: &Entity, name: &[u8]) -> Option<Self> {
        let in_space = entity.actor.spatial.as_ref().and_then(|_| space::fields::Field::named(name));
        in_space.map(Self::InSpace).or_else(|| Field::named(name).map(Self::Common))
    }

    #[inline]
    fn of_key(entity: &Entity, key: Value) -> Option<Self> {
        if let Value::Text(name) = key { Self::named(entity, name) } else { None }
    }

    /// In the order in which they are set.
    pub fn all_of(entity: &Entity) -> impl Iterator<Item = Self> {
        let in_space = space::fields::Field::ALL.iter().map(|&field| Self::InSpace(field));
        let all = Field::ALL.iter().map(|&field| Self::Common(field)).chain(in_space);
        all.filter(|&field| Self::named(entity, field.name()) == Some(field))
    }

    /// Whether a kind can be given it.
    pub fn is_of_kinds(self) -> bool {
        match self {
            Self::Common(field) => field < Field::Id && field != Field::Parent,
            Self::InSpace(field) => field < space::fields::Field::Angle,
        }
    }

    /// Whether it can be set, and is read without work or allocation.
    pub fn is_plain(self) -> bool {
        self.is_of_kinds()
            && !matches!(self.name(), b"shape" | b"group" | b"collides" | b"image" | b"model" | b"scroll")
    }

    pub fn get<'a, 'f: 'a>(self, lua: &Stack<'f>, state: &'a State, subject: Subject) -> Value<'a> {
        get(lua, state, subject, self)
    }

    pub fn set(self, lua: &Stack, state: &mut State, subject: Subject, value: Value) -> Result<()> {
        set(lua, state, subject, self, value)
    }

    pub fn name(self) -> &'static [u8] {
        match self {
            Self::Common(field) => field.name(),
            Self::InSpace(field) => field.name(),
        }
    }
}

pub fn index(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    let (Some(proxy), Value::Text(name)) = (Proxy::of(lua, state, lua.argument(1)), lua.argument(2)) else {
        return Ok(Reply::NOTHING);
    };
    lua.charge(WORK_PER_ACCESS);
    match Builtin::named(state.entity(proxy.subject()), name) {
        Some(field) => lua.reply(get(lua, state, proxy.subject(), field)),
        None => lua.reply(inherited(lua, state, state.entity(proxy.subject()).actor.kind, name)),
    }
}

pub fn new_index(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    let table = lua.arg(1)?;
    let [key, value] = [2, 3].map(|number| lua.argument(number));
    lua.charge(WORK_PER_ACCESS);
    match Proxy::of(lua, state, Value::Table(table)) {
        Some(Proxy::Of(subject)) => match Builtin::of_key(state.entity(subject), key) {
            Some(field) => set(lua, state, subject, field, value)?,
            None => set_own(lua, state, subject, table, key, value)?,
        },
        _ => _ = lua.set_any(table, key, value),
    }
    Ok(Reply::NOTHING)
}

/// Sets a field of the author's own, and notes it if it is a hook.
fn set_own(lua: &Stack, state: &mut State, subject: Subject, table: Table, key: Value, value: Value) -> Result<()> {
    if let Value::Text(key) = key
        && let Some((name, hook)) = Hook::NAMES.into_iter().find(|(name, _)| name.as_bytes() == key)
    {
        if value.is_truthy() && !matches!(value, Value::Function(_)) {
            return Err(format!("\"{name}\" is a hook, and {}", mismatch("a function", value)).into());
        }
        state.add_hook(subject, hook);
    }
    if lua.set_any(table, key, value) { Ok(()) } else { Err("the key is nil or NaN".into()) }
}

/// Copies the entries of `source` onto an entity or kind, whose table is `table`.
pub fn set_all(lua: &Stack, state: &mut State, subject: Subject, table: Table, source: Table) -> Result<()> {
    struct Entry<'f> {
        field: Option<Builtin>,
        key: Value<'f>,
        value: Value<'f>,
    }
    let mut entries = Vec::new();
    lua.collect(source, &mut entries, |entries, key, value| {
        entries.push(Entry { field: None, key, value });
        entries.len() <= MAX_FIELDS
    });
    lua.fuel().spend(entries.len(), WORK_PER_FIELD)?;
    if entries.len() > MAX_FIELDS {
        return Err(format!("an entity can start with at most {MAX_FIELDS} fields").into());
    }
    for entry in &mut entries {
        entry.field = Builtin::of_key(state.entity(subject), entry.key);
    }
    entries.sort_unstable_by(|a, b| a.field.cmp(&b.field).then_with(|| data::compare(a.key, b.key, lua.fuel())));
    entries.into_iter().try_for_each(|Entry { field, key, value }| match field {
        Some(field) => set(lua, state, subject, field, value),
        None => set_own(lua, state, subject, table, key, value),
    })
}

/// A whole number reads as an integer, so that it shows as `3` and not as `3.0`.
fn tidy(number: f64) -> Value<'static> {
    if number as i64 as f64 == number { Value::Integer(number as i64) } else { Value::Float(number) }
}

#[inline]
pub fn get<'a, 'f: 'a>(lua: &Stack<'f>, state: &'a State, subject: Subject, field: Builtin) -> Value<'a> {
    let field = match field {
        Builtin::Common(field) => field,
        Builtin::InSpace(field) => return space::fields::get(lua, state, subject, field),
    };
    let text = |text: &'a str| Value::Text(text.as_bytes());
    let Entity { id, body, actor } = state.entity(subject);
    let look = &actor.look;
    let touching = || match subject {
        Subject::Entity(slot) => state.world.touching(slot, state.ground(), lua.fuel()),
        Subject::Kind(_) => Touching::default(),
    };
    match field {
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
        Field::Group => describe_groups(lua, &state.groups, body.groups),
        Field::Collides if body.collides == ALL_GROUPS => Value::Nil,
        Field::Collides => describe_groups(lua, &state.groups, body.collides),
        Field::Parent => state.world.slot_of(body.parent).map_or(Value::Nil, |slot| Value::Table(table_of(lua, slot))),
        Field::Ttl => actor.ttl.map_or(Value::Nil, |ticks| Value::Integer(ticks.into())),
        Field::Pause => Value::Integer(body.pause.into()),
        Field::Damage => tidy(actor.damage),
        Field::Health => actor.health.map_or(Value::Nil, tidy),
        Field::Persistent => Value::Bool(actor.persistent),
        Field::Once => Value::Bool(actor.once),
        Field::Z => tidy(look.z),
        Field::Visible => Value::Bool(look.visible),
        Field::Image => look.image.map_or(Value::Nil, |id| assets::to_lua::<Arc<Image>>(lua, id)),
        Field::Frame => {
            let image = state.library.image_of(look).unwrap_or(None);
            Value::Integer(i64::from(image.map_or(look.frame, |(_, image)| look.shown_frame(image))) + 1)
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
        Field::Kind => text(&state.kinds[actor.kind].name),
        Field::Alive => Value::Bool(matches!(subject, Subject::Entity(_)) && !actor.is_being_removed),
        Field::OnGround => Value::Bool(touching().ground),
        Field::OnCeiling => Value::Bool(touching().ceiling),
        Field::OnWall => Value::Bool(touching().wall()),
        Field::WallSide => Value::Integer(touching().wall_side()),
    }
}

/// One name, or a list of them.
fn describe_groups<'a, 'f: 'a>(lua: &Stack<'f>, groups: &'a Groups, bits: u64) -> Value<'a> {
    let mut names = groups.names().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, name)| name);
    if bits.is_power_of_two() {
        return Value::Text(names.next().unwrap_or_default().as_bytes());
    }
    let list = lua.new_table();
    for (index, name) in (1..).zip(names) {
        lua.set(list, index, name);
    }
    Value::Table(list)
}

fn read_groups(lua: &Stack, groups: &mut Groups, value: Value, if_nil: u64) -> Result<u64> {
    let mut bit = |name: Value| {
        lua.charge(groups.names().count());
        groups.bit_or_add(<&str>::from_lua(name)?)
    };
    match value {
        Value::Nil => Ok(if_nil),
        Value::Text(_) => bit(value),
        Value::Table(list) if lua.length(list) <= u64::BITS.into() => {
            (1..=lua.length(list)).try_fold(0, |bits, index| Ok(bits | bit(lua.get(list, index))?))
        }
        _ => Err(mismatch("the name of a group, or a list of them", value).into()),
    }
}

#[inline]
pub fn set(lua: &Stack, state: &mut State, subject: Subject, field: Builtin, value: Value) -> Result<()> {
    let result = match field {
        Builtin::Common(field) => try_set(lua, state, subject, field, value),
        Builtin::InSpace(field) => space::fields::set(lua, state, subject, field, value),
    };
    result.map_err(|error| {
        let name = String::from_utf8_lossy(field.name());
        error.reworded(|problem| format!("{}.{name} {problem}", state.kind_name(subject)))
    })
}

#[inline]
pub fn within(value: Value, min: f64, max: f64) -> std::result::Result<f64, String> {
    let number = f64::from_lua(value).ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| mismatch(&format!("a number from {min} to {max}"), value))
}

/// For a mistake that is a sentence of its own.
pub fn cannot_be_set(error: Error) -> Error {
    error.reworded(|why| format!("cannot be set: {why}"))
}

/// A mistake finishes a sentence that starts with the field's name.
#[inline]
fn try_set(lua: &Stack, state: &mut State, subject: Subject, field: Field, value: Value) -> Result<()> {
    let position = || within(value, -Body::MAX_POSITION, Body::MAX_POSITION);
    let speed = || within(value, -Body::MAX_SPEED, Body::MAX_SPEED);
    let finite = || Finite::from_lua(value).map(f64::from);
    let flag = || Option::<bool>::from_lua(value).map(Option::unwrap_or_default);
    let parent = match field {
        Field::Parent if !value.is_nil() => entity_of(lua, state, value).ok_or_else(|| mismatch("an entity", value))?,
        _ => None,
    };
    let State { world, kinds, groups, library, .. } = state;
    let Entity { body, actor, .. } = subject.entity_mut(world, kinds);
    let look = &mut *actor.look;
    match field {
        Field::Group => body.groups = read_groups(lua, groups, value, DEFAULT_GROUP)?,
        Field::Collides => body.collides = read_groups(lua, groups, value, ALL_GROUPS)?,
        Field::Parent => body.parent = parent.map_or(0, |parent| parent.id),
        Field::X => body.position.x = position()?,
        Field::Y => body.position.y = position()?,
        Field::Vx => body.velocity.x = speed()?,
        Field::Vy => body.velocity.y = speed()?,
        Field::Ax => body.acceleration.x = speed()?,
        Field::Ay => body.acceleration.y = speed()?,
        Field::Gravity => body.gravity = speed()?,
        Field::Angle => body.angle = position()?,
        Field::Spin => body.spin = speed()?,
        Field::Shape => body.shapes = shapes::read(lua, value).map_err(cannot_be_set)?,
        Field::Terrain => {
            body.response = choose("response", <&str>::from_lua(value)?, &Response::NAMES).map_err(cannot_be_set)?
        }
        Field::Bounciness => body.bounciness = within(value, 0.0, 2.0)?,
        Field::Solid => body.solidity.solid = flag()?,
        Field::OneWay => body.solidity.one_way = flag()?,
        Field::DropThrough => body.drops = flag()?,
        Field::Ttl => actor.ttl = Option::<Ticks>::from_lua(value)?.map(|ticks| ticks.0 as u32),
        Field::Pause => body.pause = Ticks::from_lua(value)?.0 as u32,
        Field::Damage => {
            actor.damage = finite()?;
            body.reacts = true;
        }
        Field::Health => actor.health = Option::<Finite>::from_lua(value)?.map(f64::from),
        Field::Persistent => actor.persistent = flag()?,
        Field::Once => actor.once = flag()?,
        // Adding zero turns -0.0, which would sort before 0.0, into that.
        Field::Z => look.z = finite()? + 0.0,
        Field::Visible => look.visible = flag()?,
        Field::Image => set_image(look, library, value).map_err(cannot_be_set)?,
        Field::Frame => set_frame(look, library, i64::from_lua(value)?).map_err(cannot_be_set)?,
        Field::Animation => {
            set_animation(look, library, Option::from_lua(value)?).map_err(cannot_be_set)?;
            actor.animated = true;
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
            look.style.blend = choose("blend", <&str>::from_lua(value)?, &Blend::NAMES).map_err(cannot_be_set)?
        }
        Field::Margin => look.margin = within(value, 0.0, Body::MAX_POSITION)?,
        Field::Id
        | Field::Kind
        | Field::Alive
        | Field::OnGround
        | Field::OnCeiling
        | Field::OnWall
        | Field::WallSide => {
            return Err(READ_ONLY.into());
        }
    }
    Ok(())
}

fn set_image(look: &mut Look, library: &Library, value: Value) -> Result<()> {
    let image = if value.is_truthy() { Some(assets::id_of::<Arc<Image>>(library, value)?) } else { None };
    if image != look.image {
        look.image = image;
        look.frame = 0;
        look.animation = None;
    }
    Ok(())
}

const NO_IMAGE: &str = "it has no image yet";

fn set_frame(look: &mut Look, library: &Library, frame: i64) -> Result<()> {
    look.frame = frame_index(library.image_of(look)?.ok_or(NO_IMAGE)?, frame)?;
    look.animation = None;
    Ok(())
}

/// The one that is playing goes on, so that a game can set it on every tick.
pub fn set_animation(look: &mut Look, library: &Library, name: Option<&str>) -> Result<()> {
    if name == look.animation.as_deref() {
        return Ok(());
    }
    if let Some(name) = name {
        find_animation(library.image_of(look)?.ok_or(NO_IMAGE)?, name)?;
    }
    look.animation = name.map(Arc::from);
    look.restart_animation();
    Ok(())
}
