//! Handles to images, fonts and models. A handle names its bundle, so one that outlives its level is an error, not a crash.

use std::sync::Arc;

use crate::cart::{Assets, Shelf, StoredFont};
use crate::console::{Library, Owner};
use crate::script::lua::{Handle, Lua, Native, Private, Reply, Result, Stack, Value, mismatch};
use crate::video::{Font, Image, Model};
use crate::wording::unknown;

/// A kind of asset that Lua can name or hold.
pub trait Asset: Sized + 'static {
    const KIND: u32;
    const NOUN: &'static str;
    /// What a handle's fields read.
    const FIELDS: &'static Native;

    fn shelf(assets: &Assets) -> &Shelf<Self>;
}

impl Asset for Arc<Image> {
    const KIND: u32 = 1;
    const NOUN: &'static str = "image";
    const FIELDS: &'static Native = &Native { name: "", run: super::sprite::image_field };

    fn shelf(assets: &Assets) -> &Shelf<Self> {
        &assets.images
    }
}

impl Asset for StoredFont {
    const KIND: u32 = 2;
    const NOUN: &'static str = "font";
    const FIELDS: &'static Native = &Native { name: "", run: super::text::font_field };

    fn shelf(assets: &Assets) -> &Shelf<Self> {
        &assets.fonts
    }
}

impl Asset for Model {
    const KIND: u32 = 3;
    const NOUN: &'static str = "model";
    const FIELDS: &'static Native = &Native { name: "", run: super::space::model_field };

    fn shelf(assets: &Assets) -> &Shelf<Self> {
        &assets.models
    }
}

pub fn install(lua: &Stack) {
    fn metatable<T: Asset>(lua: &Stack) {
        let metatable = lua.new_table();
        lua.set(metatable, "__name", T::NOUN);
        lua.set(metatable, "__metatable", T::NOUN);
        lua.set(metatable, "__index", lua.new_function(T::FIELDS));
        lua.set(lua.private(Private::Metatables), T::NOUN, metatable);
    }
    metatable::<Arc<Image>>(lua);
    metatable::<StoredFont>(lua);
    metatable::<Model>(lua);
}

/// Takes a name as well as a handle.
#[inline]
pub fn handle_of<T: Asset>(library: &Library, value: Value) -> Result<Handle> {
    match value {
        Value::Handle(handle, _) if handle.kind == T::KIND => Ok(handle),
        Value::Text(name) => {
            let (Owner(owner), index) = library.find(T::NOUN, &String::from_utf8_lossy(name), T::shelf)?;
            Ok(Handle { kind: T::KIND, owner, index: index as u32 })
        }
        _ => Err(format!("the {} {}", T::NOUN, mismatch(&format!("a name, or from gfx.{}", T::NOUN), value)).into()),
    }
}

/// An asset's name, and the asset.
#[inline]
pub fn resolve<T: Asset>(library: &Library, handle: Handle) -> Result<&(String, T)> {
    let assets = library
        .assets(Owner(handle.owner))
        .map_err(|level| format!("this {} belongs to the level \"{level}\", which is no longer loaded", T::NOUN))?;
    Ok(T::shelf(assets).at(handle.index as usize))
}

/// By its name or its handle.
#[inline]
pub fn named<'a, T: Asset>(library: &'a Library, value: Value) -> Result<&'a (String, T)> {
    resolve(library, handle_of::<T>(library, value)?)
}

#[inline]
pub fn image<'a>(library: &'a Library, value: Value) -> Result<&'a (String, Arc<Image>)> {
    named(library, value)
}

pub fn font<'a>(library: &'a Library, value: Value) -> Result<&'a Arc<Font>> {
    Ok(&named::<StoredFont>(library, value)?.1.0)
}

/// The one Lua value for a handle, so that two requests for an asset compare equal.
pub fn to_lua<'f, T: Asset>(lua: &Stack<'f>, handle: Handle) -> Value<'f> {
    let key = i64::from(handle.kind) << 56 | i64::from(handle.owner) << 28 | i64::from(handle.index);
    let handles = lua.private(Private::Handles);
    match (lua.get(handles, key), lua.get(lua.private(Private::Metatables), T::NOUN)) {
        (Value::Nil, Value::Table(metatable)) => {
            let fresh = lua.new_handle(handle, metatable);
            lua.set(handles, key, fresh);
            fresh
        }
        (known, _) => known,
    }
}

/// `gfx.image`, `gfx.font` and `gfx.model`.
pub fn open<T: Asset>(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let name: &str = lua.arg(1)?;
    lua.reply(to_lua::<T>(lua, handle_of::<T>(&machine.library, Value::Text(name.as_bytes()))?))
}

pub fn no_such_field<T: Asset>(field: &str, fields: &[&str]) -> Result<Reply> {
    Err(unknown(&format!("{} field", T::NOUN), field, fields).into())
}
