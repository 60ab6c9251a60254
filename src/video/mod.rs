//! The graphics chip.
//!
//! A game records a [`DisplayList`], and a [`Rasterizer`] turns that into a [`Frame`]. The frame depends on nothing
//! else. What each command means is spelled out, one pixel at a time, in `reference/`; `raster/` gives the same
//! bytes quickly. Before either, `transform/` turns meshes into triangles.

mod affine;
mod color;
mod command;
mod cut;
mod frame;
mod geometry;
mod image;
mod light;
mod list;
mod mapping;
mod mipmap;
mod model;
mod paint;
mod planes;
mod pose;
mod raster;
mod reference;
mod scenery;
mod setup;
mod surface;
mod text;
mod texture;
mod transform;
mod triangle;
mod view;

#[cfg(test)]
mod solid_tests;
#[cfg(test)]
mod space_tests;
#[cfg(test)]
mod tests;

pub use color::{Color, Texel, shares};
pub use cut::cut;
pub use frame::Frame;
pub use geometry::{Orientation, Rect, nearest_pixel, pixel_at, to_pixel};
pub use image::{Animation, Frames, Image, Playback, Slice};
pub use list::{
    Digester, DisplayList, MAX_COVERED_PIXELS, MAX_LAMPS, MAX_PALETTES, MAX_PRIMITIVES, MAX_SWAPS, Placement, Swap,
    TriangleRun, Zoom,
};
pub use mapping::Wrap;
pub use model::{
    Channel, Clip, Influence, Interpolation, Joint, Material, Model, ModelPart, ModelVertex, Node, Offset, Playhead,
    Posture, Property, Rig, Skeleton, Skin, Transform,
};
pub use paint::{Blend, Paint, Style};
pub use planes::Planes;
pub use pose::Pose;
pub use raster::Rasterizer;
pub use scenery::{Billboard, SKY_TRIANGLES, Sky};
pub use surface::{Corner, Cull, Finish, Lens, NEAREST, Optics, Surface};
pub use text::{Align, Bitmaps, Font, Glyph, MAX_TEXT_SIZE, Mark, Markup, TextStyle, mapped_characters};
pub use texture::{MAX_TEXTURE_SIDE, Rgba, Texture, TextureFormat};
pub use triangle::Filter;
pub use view::{DrawRange, Field, Frustum, Lamp, Sphere, View};

/// The size of the larger screen mode, and the most that one display list can cover.
pub const SCREEN: (u32, u32) = (640, 480);
