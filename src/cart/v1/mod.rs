//! Version 1 of the cartridge, which is read and no longer written.
//!
//! Postcard stores fields and variants by position, with no names. So the types here are frozen: nothing may be added,
//! removed or moved, and none of them may hold a type from outside this folder.

mod assets;
mod directory;
mod level;
mod upgrade;

use serde::de::DeserializeOwned;

use super::v2;

pub fn directory(bytes: &[u8]) -> Option<v2::Directory> {
    upgraded::<directory::Directory, _>(bytes)
}

pub fn assets(bytes: &[u8]) -> Option<v2::Assets> {
    upgraded::<assets::Assets, _>(bytes)
}

pub fn bundle(bytes: &[u8]) -> Option<v2::Bundle> {
    upgraded::<level::Bundle, _>(bytes)
}

fn upgraded<Old: DeserializeOwned, New: From<Old>>(bytes: &[u8]) -> Option<New> {
    postcard::from_bytes::<Old>(bytes).ok().map(New::from)
}
