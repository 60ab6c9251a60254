//! Bodies in space, and their collisions. Space is right-handed, with y up.
//!
//! ```text
//! step: platforms move ─► solid bodies ─► the rest ─► pairs along their paths ─► hits, by time
//!                         └─ mover, walk ──────┘        path
//!                                 │
//!                             obstacles ─► structure ─► tree       which triangles are near
//!                                 │
//!                               sweep ─► figure                    when a capsule first touches one
//! ```
//!
//! Everything is swept, so speed cannot carry one thing through another. The geometry uses only the operations that
//! IEEE 754 fixes, and ties are broken by the contacts themselves, so no result depends on the shape of an index.
//!
//! Left out: mass, friction and joints. Capsules and boxes stay upright, and turning is not swept. Groups, solidity and
//! the response to terrain are those of the entity's body in the plane, which otherwise stays at rest.

mod body;
mod bounds;
mod figure;
mod form;
mod mover;
mod obstacles;
mod outline;
mod path;
mod step;
mod structure;
mod sweep;
mod touch;
mod tree;
mod walk;

#[cfg(test)]
mod tests;

pub use self::body::{Body, Placed, Shape, orientation};
pub use self::bounds::{Bounds, Probe};
pub use self::figure::{Capsule, Figure, Upright};
pub use self::form::Form;
pub use self::obstacles::{Collider, Obstacles, Source, Strike};
pub use self::outline::Outliner;
pub use self::step::{Hit, Scratch, step};
pub use self::structure::{Marks, Meshes, Piece, Structure};
pub use self::sweep::Contact;
pub use self::touch::{Touching, touching};
pub use self::tree::Tree;

/// How far figures may sink into each other without having met. It is what lets a body slide over a seam.
const SLOP: f64 = 1e-4;

/// Figures that are nearer than this are touching.
const TOUCH: f64 = 2e-3;

/// The least `y` of a normal that is ground: a slope of 53°, as in the plane.
pub const GROUND: f64 = 0.6;
