//! Handles to images, fonts and models.

use std::sync::Arc;

use super::{Lua, Native, registry};
use crate::error::{Error, Result};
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

fn key_of<T: Holdable>(id: AssetId) -> i64 {
    i64::from(T::KIND) << 56 | i64::from(id.owner.0) << 28 | i64::from(id.index)
}

/// For an asset that has gone for good.
pub fn forget<T: Holdable>(lua: &Stack, id: AssetId) {
    lua.set(lua.registry(registry::HANDLES), key_of::<T>(id), Value::Nil);
}

/// The one Lua value for an asset, so that two requests for it compare equal.
pub fn to_lua<'f, T: Holdable>(lua: &Stack<'f>, id: AssetId) -> Value<'f> {
    let key = key_of::<T>(id);
    let handles = lua.registry(registry::HANDLES);
    let known = lua.get(handles, key);
    if !known.is_nil() {
        return known;
    }
    let metatable = lua.subtable(lua.registry(registry::METATABLES), T::NOUN);
    let fresh = lua.new_handle(Handle { kind: T::KIND, owner: id.owner.0, index: id.index }, metatable);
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
