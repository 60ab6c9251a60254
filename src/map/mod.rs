//! Levels: areas made of layers, whose cells are packed into as few bits as they need.

mod area;
mod cells;
mod draw;
mod grid;
mod object;
mod tileset;

pub use area::{Area, Content, Layer, Level, LooseTile, Tiles};
pub use cells::{Cell, CellFlags, Cells, Chunk};
pub use draw::MapView;
pub use grid::{Axis, Grid, Projection, RenderOrder};
pub use object::{Object, Outline};
pub use tileset::{Fit, Tile, Tileset};

/// Cells lie no farther than this from the origin, and are no larger, so that positions in pixels fit 32 bits.
pub const MAX_CELL_COORDINATE: i32 = 1 << 17;
pub const MAX_CELL_SIDE: i32 = 4096;
