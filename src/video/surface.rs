//! Triangles as a game gives them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DVec2, DVec3, DVec4};

use super::raster::Opacity;
use super::triangle::NEARNESS_BITS;
use super::{Color, Filter, Image, Paint, Wrap};

/// Nothing nearer to the eye than this is drawn.
pub const NEAREST: f64 = 1.0 / 16.0;

/// A vertex before clipping.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// x and y on the screen, each times [`Lens::divisor`], and z, which is the distance from the eye.
    pub position: DVec3,
    /// In texels.
    pub uv: DVec2,
    /// Red, green, blue and alpha, from 0 to 1.
    pub color: DVec4,
    /// 0 is clear and 1 is hidden.
    pub fog: f64,
}

impl Corner {
    /// At a point of the screen.
    pub fn flat(at: DVec2, distance: f64, uv: DVec2, color: DVec4) -> Self {
        Self { position: at.extend(1.0) * distance, uv, color, fog: 0.0 }
    }

    pub(super) fn towards(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            uv: self.uv.lerp(other.uv, share),
            color: self.color.lerp(other.color, share),
            fog: self.fog + (other.fog - self.fog) * share,
        }
    }
}

/// Which triangles are left out. The front of one is the side on which its corners go anticlockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

impl Cull {
    pub const NAMES: [(&str, Self); 3] = [("none", Self::None), ("back", Self::Back), ("front", Self::Front)];

    /// Of the area of a triangle that is culled, where clockwise is positive.
    pub(super) fn sign(self) -> i64 {
        match self {
            Self::None => 0,
            Self::Back => 1,
            Self::Front => -1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Perspective,
    /// So many units of space fill the picture from top to bottom.
    Orthographic {
        height: f64,
    },
}

impl Lens {
    /// How much smaller things look at a distance.
    #[inline(always)]
    pub fn divisor(self, distance: f64) -> f64 {
        if self == Self::Perspective { distance } else { 1.0 }
    }

    /// Of a [`Corner`]'s position: x and y as they are, and the divisor.
    #[inline(always)]
    pub(super) fn homogeneous(self, position: DVec3) -> DVec3 {
        position.with_z(self.divisor(position.z))
    }

    /// What the depth buffer holds for a distance.
    #[inline(always)]
    pub(super) fn nearness(self, distance: f64) -> f64 {
        let most = f64::from(1 << NEARNESS_BITS);
        match self {
            Self::Perspective => most * NEAREST / distance,
            // Vertices are weighed by nearness, so here it must hardly differ between them. It reaches 256 heights.
            Self::Orthographic { height } => most - distance / height * (most / 256.0),
        }
    }
}

/// What a camera does to every triangle that it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optics {
    pub lens: Lens,
    /// Nothing nearer to the eye is drawn. At least [`NEAREST`].
    pub near: f64,
    pub fog_color: Color,
    pub dithers: bool,
    /// Whether translucent triangles are drawn last, from far to near.
    pub sorts: bool,
    /// A triangle that spans more texels than this is mapped in floats.
    pub widest_span: u16,
}

impl Optics {
    /// Of triangles on the screen. At this span a texel's edge is within a quarter of a texel.
    pub const FLAT: Self = Self {
        lens: Lens::Perspective,
        near: NEAREST,
        fog_color: Color::BLACK,
        dithers: false,
        sorts: false,
        widest_span: 8192,
    };
}

impl Hash for Optics {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { lens, near, fog_color, dithers, sorts, widest_span } = *self;
        (
            lens.nearness(1.0).to_bits(),
            lens == Lens::Perspective,
            near.to_bits(),
            fog_color,
            dithers,
            sorts,
            widest_span,
        )
            .hash(state);
    }
}

/// How triangles are drawn, apart from their image.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Finish {
    pub filter: Filter,
    pub wrap: [Wrap; 2],
    pub cull: Cull,
    pub is_cutout: bool,
    /// Whether any corner has an alpha below 1.
    pub is_faded: bool,
    pub tests_depth: bool,
    /// A triangle hides those in its own plane that have less of this.
    pub depth_bias: u8,
    pub paint: Paint,
    pub optics: Optics,
}

/// What the triangles of one call share.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    /// With the frame.
    pub image: Option<(&'a Arc<Image>, u32)>,
    pub finish: Finish,
}

impl Surface<'_> {
    pub fn plain(paint: Paint) -> Self {
        let finish = Finish {
            filter: Filter::Nearest,
            wrap: [Wrap::AsNeeded; 2],
            cull: Cull::None,
            is_cutout: false,
            is_faded: false,
            tests_depth: false,
            depth_bias: 0,
            paint,
            optics: Optics::FLAT,
        };
        Self { image: None, finish }
    }

    pub fn texture_size(&self) -> Option<DVec2> {
        self.image.map(|(image, frame)| image.frames[frame as usize].size().as_dvec2())
    }

    /// Whether some pixel of it may mix with what is behind.
    pub(super) fn is_translucent(&self) -> bool {
        let Finish { filter, is_cutout, is_faded, paint, .. } = self.finish;
        let mixes = |(image, frame): (&Arc<Image>, u32)| match image.frames[frame as usize].opacity() {
            Opacity::Opaque => false,
            Opacity::Keyed => filter != Filter::Nearest,
            Opacity::Translucent => true,
        };
        is_faded || !paint.hides() || (!is_cutout && self.image.is_some_and(mixes))
    }
}
