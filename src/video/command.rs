//! The entries of a display list. Everything here is an integer in screen space.

use glam::IVec2;

use super::raster::Opacity;
use super::{Color, Orientation, Paint, Rect};

/// Draws the part of `shape` that lies inside `bounds`, which is on the screen and not empty.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Command {
    pub bounds: Bounds,
    pub paint: Paint,
    pub shape: Shape,
}

impl Command {
    /// Whether it is a fill or a sprite that hides each pixel that it draws on.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.paint.hides()
            && match self.shape {
                Shape::Sprite { opacity, .. } | Shape::Affine { opacity, .. } => opacity != Opacity::Translucent,
                shape => matches!(shape, Shape::Fill(_)),
            }
    }
}

// Two to a cache line.
const _: () = assert!(size_of::<Command>() == 32);

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Shape {
    Fill(Color),
    /// The pixels within `radius` of the centre, and not within `hole` of it. A negative `hole` leaves none out.
    Ring {
        center: [i16; 2],
        radius: i16,
        hole: i16,
        color: Color,
    },
    /// Holds both ends. `from` is the lesser along the longer axis.
    Line {
        from: [i16; 2],
        to: [i16; 2],
        color: Color,
    },
    /// `offset` is the pixel of the oriented picture that shows at the top left of the bounds.
    Sprite {
        texture: TextureId,
        orientation: Orientation,
        offset: [u16; 2],
        opacity: Opacity,
    },
    /// An index into the list's affine_maps.
    Affine {
        index: u32,
        opacity: Opacity,
    },
    /// A range of the list's triangles, and an index into its shadings.
    Triangles {
        range: [u32; 2],
        shading: u32,
    },
    /// An index into the list's meshes. It becomes triangles before it is drawn.
    Mesh(u32),
    /// Makes every pixel of the depth buffer infinitely far.
    ClearDepth,
    /// Multiplies the screen by `ambient`, out of [`ONE`](super::color::ONE), plus a range of the list's lights.
    Lighting {
        ambient: [u8; 3],
        lights: [u32; 2],
    },
    Glyph {
        glyph: GlyphId,
        offset: [u16; 2],
        color: Color,
    },
}

/// A frame of one of the list's images.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[repr(C, packed(2))]
pub struct TextureId {
    pub image: u16,
    pub frame: u32,
}

/// A glyph of one of the list's fonts, thickened by `outline` pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlyphId {
    pub font: u16,
    pub index: u16,
    pub size: u16,
    pub outline: u8,
}

impl GlyphId {
    /// All but the font, in the low 40 bits.
    #[inline(always)]
    pub fn packed(self) -> u64 {
        u64::from(self.outline) << 32 | u64::from(self.size) << 16 | u64::from(self.index)
    }
}

/// A [`Rect`] that is on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Bounds {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Bounds {
    #[inline]
    pub fn new(rect: Rect) -> Self {
        Self { left: rect.left as u16, top: rect.top as u16, right: rect.right as u16, bottom: rect.bottom as u16 }
    }

    #[inline]
    pub fn rect(self) -> Rect {
        Rect { left: self.left.into(), top: self.top.into(), right: self.right.into(), bottom: self.bottom.into() }
    }

    #[inline]
    pub fn width(self) -> usize {
        usize::from(self.right - self.left)
    }

    #[inline]
    pub fn height(self) -> usize {
        usize::from(self.bottom - self.top)
    }
}

pub fn widen<T: Into<i32>>(pair: [T; 2]) -> IVec2 {
    IVec2::from(pair.map(Into::into))
}
