//! Handles to images, fonts and models.

use std::sync::Arc;

use super::{Lua, Native, registry};
use crate::error::{Error, Result};
use crate::game::exchange::Renumbering;
use crate::game::{Asset, AssetId, Library, Machine, Owner};
use crate::lua::{FromLua, Handle, Reply, Stack, Value, mismatch};
use crate::video::{Font, Image, Model};

/// A kind of asset that Lua can hold.
pub trait Holdable: Asset {
    const KIND: u32;
    /// What a handle's fields read.
    const FIELDS: &'static Native;
}

impl Holdable for Arc<Image> {
    const KIND: u32 = 1;
    const FIELDS: &'static Native = &Native { name: "", run: super::sprite::image_field };
}

impl Holdable for Arc<Font> {
    const KIND: u32 = 2;
    const FIELDS: &'static Native = &Native { name: "", run: super::text::font_field };
}

impl Holdable for Arc<Model> {
    const KIND: u32 = 3;
    const FIELDS: &'static Native = &Native { name: "", run: super::models::model_field };
}

pub fn install(lua: &Lua) {
    fn metatable<T: Holdable>(lua: &Lua) {
        let metatable = lua.subtable(lua.registry(registry::METATABLES), T::NOUN);
        lua.set(metatable, "__name", T::NOUN);
        lua.set(metatable, "__metatable", T::NOUN);
        lua.set(metatable, "__index", lua.new_function(T::FIELDS));
    }
    metatable::<Arc<Image>>(lua);
    metatable::<Arc<Font>>(lua);
    metatable::<Arc<Model>>(lua);
}

/// Takes a name as well as a handle.
#[inline]
pub fn id_of<T: Holdable>(library: &Library, value: Value) -> Result<AssetId> {
    match value {
        Value::Handle(Handle { kind, owner, index }, _) if kind == T::KIND => {
            Ok(AssetId { owner: Owner(owner), index })
        }
        Value::Text(_) => library.find::<T>(<&str>::from_lua(value).map_err(|why| format!("the {} {why}", T::NOUN))?),
        _ => Err(format!("the {} {}", T::NOUN, mismatch(&format!("a name, or from gfx.{}", T::NOUN), value)).into()),
    }
}

/// An asset's name and the asset, by its name or its handle.
#[inline]
pub fn named<'a, T: Holdable>(library: &'a Library, value: Value) -> Result<&'a (String, T)> {
    library.resolve(id_of::<T>(library, value)?)
}

#[inline]
pub fn image<'a>(library: &'a Library, value: Value) -> Result<&'a (String, Arc<Image>)> {
    named(library, value)
}

fn handle_of<T: Holdable>(id: AssetId) -> Handle {
    Handle { kind: T::KIND, owner: id.owner.0, index: id.index }
}

fn key_of(handle: Handle) -> i64 {
    i64::from(handle.kind) << 56 | i64::from(handle.owner) << 28 | i64::from(handle.index)
}

/// Nil unless it has been made.
pub fn known<'f>(lua: &Stack<'f>, handle: Handle) -> Value<'f> {
    lua.get(lua.registry(registry::HANDLES), key_of(handle))
}

/// Runs some code with the type of asset that a handle is of.
macro_rules! for_its_type {
    ($handle:expr, |$type:ident, $id:ident| $body:expr) => {{
        let $id = $crate::game::AssetId { owner: $crate::game::Owner($handle.owner), index: $handle.index };
        match $handle.kind {
            <Arc<Image>>::KIND => {
                type $type = Arc<Image>;
                $body
            }
            <Arc<Font>>::KIND => {
                type $type = Arc<Font>;
                $body
            }
            _ => {
                type $type = Arc<Model>;
                $body
            }
        }
    }};
}

/// What sort of asset a handle is of, and its name while it is loaded.
pub fn asset_name(library: &Library, handle: Handle) -> (&'static str, Option<&str>) {
    for_its_type!(handle, |T, id| (T::NOUN, library.resolve::<T>(id).ok().map(|(name, _)| name.as_str())))
}

/// Makes it [`known`].
pub fn open_handle(lua: &Stack, handle: Handle) {
    for_its_type!(handle, |T, id| _ = to_lua::<T>(lua, id));
}

/// Has each handle name the same asset in a new build.
pub fn renumber(lua: &Stack, renumbering: &mut Renumbering) -> Result<()> {
    let (table, mut held) = (lua.registry(registry::HANDLES), Vec::new());
    lua.collect(table, &mut held, |held, _, value| {
        held.extend(if let Value::Handle(handle, _) = value { Some((handle, value)) } else { None });
        true
    });
    held.iter().for_each(|&(handle, _)| lua.set(table, key_of(handle), Value::Nil));
    for (handle, value) in held {
        let moved = for_its_type!(handle, |T, id| handle_of::<T>(renumbering.follow::<T>(id)?));
        lua.redirect(value, moved);
        lua.set(table, key_of(moved), value);
    }
    Ok(())
}

/// For an asset that has gone for good.
pub fn forget<T: Holdable>(lua: &Stack, id: AssetId) {
    lua.set(lua.registry(registry::HANDLES), key_of(handle_of::<T>(id)), Value::Nil);
}

/// The one Lua value for an asset, so that two requests for it compare equal.
pub fn to_lua<'f, T: Holdable>(lua: &Stack<'f>, id: AssetId) -> Value<'f> {
    let key = key_of(handle_of::<T>(id));
    let handles = lua.registry(registry::HANDLES);
    let known = lua.get(handles, key);
    if !known.is_nil() {
        return known;
    }
    let metatable = lua.subtable(lua.registry(registry::METATABLES), T::NOUN);
    let fresh = lua.new_handle(handle_of::<T>(id), metatable);
    lua.set(handles, key, fresh);
    fresh
}

/// `gfx.image`, `gfx.font` and `gfx.model`.
pub fn open<T: Holdable>(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    lua.reply(to_lua::<T>(lua, state.library.find::<T>(lua.arg(1)?)?))
}

pub fn no_such_field<T: Asset>(field: &str, fields: &[&str]) -> Result<Reply> {
    Err(Error::unknown(&format!("{} field", T::NOUN), field, fields))
}
