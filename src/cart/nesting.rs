//! The limit on nested tables in postcard, which has none of its own.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, de};

use crate::value::MAX_DEPTH;

/// Decodes a table's entries. Decoding recurses, so without this a crafted file could overflow the stack.
pub fn not_too_deep<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth >= MAX_DEPTH {
        return Err(de::Error::custom("tables nest too deeply"));
    }
    DEPTH.set(depth + 1);
    let entries = T::deserialize(deserializer);
    DEPTH.set(depth);
    entries
}
