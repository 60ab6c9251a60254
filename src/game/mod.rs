//! The rules of a game: kinds, spawning, damage, areas, warps and the order of drawing.
//!
//! ```text
//!                 ┌──────────────── Machine ────────────────┐
//!   tick.rs ────► │ State: saved │ Output: this │ Scratch:  │ ◄──── api: Lua's functions
//!      │          │ in snapshots │ tick's work  │ reusable  │
//!      ▼          └─────────────────────────────────────────┘
//!   Script: the hooks and callbacks that the author wrote
//! ```
//!
//! There is no Lua here. A rule that needs the author's code calls it through [`Script`], and any such call may
//! spawn, remove or load anything. So a rule holds an [`EntityRef`](crate::physics::EntityRef) across the call, never
//! a borrow, and looks again afterwards.
//!
//! Left out: movement and contacts, which are `physics` and `space`; scenes, timers and dialogue, which are written in
//! Lua.

mod actor;
mod aging;
pub mod areas;
pub mod camera;
mod canvases;
pub mod damage;
pub mod draw;
mod draw_order;
pub mod exchange;
mod kinds;
mod library;
mod log;
mod machine;
mod origins;
mod proxies;
mod script;
mod scripted;
pub mod sounds;
pub mod spatial;
pub mod spawning;
mod stage;
mod tick;
mod warps;
mod watches;

#[cfg(test)]
mod tests;

pub use self::actor::{Actor, Entity, Look, World};
#[cfg(feature = "editor")]
pub use self::kinds::Kind;
pub use self::kinds::{Groups, KindId, Kinds};
pub use self::library::{Asset, AssetId, Library, Owner};
pub use self::log::{LogEntry, MAX_LOG_DEPTH, Severity};
pub use self::machine::{Machine, Output, State};
pub use self::origins::Origins;
pub use self::proxies::{QUICK_NUMBERS, Subject};
pub use self::script::{Callback, Event, Hook, Hooks, Script, Touch};
pub use self::scripted::{MAX_GOLDENS, ScriptedTest, TestScript};
pub use self::stage::{HeldMap, Stage};
pub use self::tick::{return_to_screen, tick};
pub use self::warps::{Arrival, Start, Warp};
pub use self::watches::{Scalar, Watches};
