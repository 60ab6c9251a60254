//! The console from the outside: through its public items, its Lua and its command.
#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a host")]

#[path = "../common/mod.rs"]
mod common;

mod aseprite;
mod bodies;
mod cartridge;
mod commands;
mod definitions;
mod drawing;
mod export;
mod frozen;
mod gltf;
mod host;
mod inside;
mod kit;
mod layers;
mod ldtk;
mod limits;
mod lua;
mod lua_edits;
mod machine;
mod manual;
mod memory;
mod models;
mod names;
mod saving;
mod scenery;
mod shapes;
mod sound;
mod space;
mod testing;
mod text;
mod tiled;
mod tiled_projects;
mod ui;
#[cfg(all(target_os = "linux", feature = "desktop"))]
mod window;
mod world;
