//! The graphics chip.
//!
//! A game records a [`DisplayList`], and a [`Rasterizer`] turns that into a [`Frame`]. The frame depends on nothing
//! else. What each command means is spelled out, one pixel at a time, in `reference.rs`; `raster/` gives the same
//! bytes quickly.

mod affine;
mod color;
mod command;
mod frame;
mod geometry;
mod image;
mod light;
mod list;
mod model;
mod paint;
mod pose;
mod raster;
mod reference;
mod text;
mod texture;
mod triangle;
mod view;

#[cfg(test)]
mod tests;

pub use color::{Color, Texel, shares};
pub use frame::Frame;
pub use geometry::{Orientation, Rect, nearest_pixel, pixel_at, to_pixel};
pub use image::{Animation, Frames, Image, Playback, Slice};
pub use list::{
    Corner, Cull, Digester, DisplayList, MAX_COVERED_PIXELS, MAX_PALETTES, MAX_PRIMITIVES, MAX_SWAPS, NEAREST, Surface,
    Swap,
};
pub use model::{Model, ModelPart, ModelVertex};
pub use paint::{Blend, Paint, Style};
pub use pose::Pose;
pub use raster::Rasterizer;
pub use text::{Align, Font, MAX_TEXT_SIZE, TextStyle};
pub use texture::{MAX_TEXTURE_SIDE, Rgba, Texture, TextureFormat};
pub use triangle::Filter;
pub use view::{Placement, View};

/// The size of the larger screen mode, and the most that one display list can cover.
pub const SCREEN: (u32, u32) = (640, 480);
