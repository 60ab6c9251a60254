//! Textures laid out for the kernels. Each form is made when it is first drawn, and lives as long as its texture.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use super::canvas::LANES;
use super::triangle::Quads;
use crate::video::color::{ONE, Texel};
use crate::video::{Orientation, Rect, Texture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Opacity {
    Opaque,
    /// Each texel is opaque or clear.
    Keyed,
    Translucent,
}

#[derive(Default)]
pub struct FastForms {
    opacity: OnceLock<Opacity>,
    strips: [OnceLock<Strips>; 8],
    texels: OnceLock<Box<Texels>>,
    /// Without mipmaps, and with them.
    quads: [OnceLock<Box<Quads>>; 2],
}

impl std::fmt::Debug for FastForms {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("FastForms")
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [u16; LANES]);

/// An oriented picture cut into columns one vector wide. Each array holds the rows of the first strip, then those of
/// the second, and so on.
pub struct Strips {
    pub opacity: Opacity,
    pub height: u16,
    /// A colour that the picture does not use. It marks the clear texels of a keyed one.
    pub key: u16,
    /// Premultiplied.
    pub colors: Box<[Row]>,
    /// Kept apart, so that a plain copy finds all that it needs in one cache line.
    pub transparency: Box<Transparency>,
}

pub struct Transparency {
    /// How much of the screen shows through, out of [`ONE`]. Only for a translucent picture.
    pub transparencies: Box<[Row]>,
    /// A bit for each texel that is not clear, and one spare vector at the end.
    pub masks: Box<[u16]>,
    /// The rows of each strip from the first to the last that is not clear.
    pub used_rows: Box<[Range<u16>]>,
}

/// An upright picture for random access.
pub struct Texels {
    pub opacity: Opacity,
    pub size: IVec2,
    /// The premultiplied colour with alpha above it, row by row.
    pub words: Box<[u32]>,
}

impl Texture {
    fn all_texels(&self) -> impl Iterator<Item = Texel> {
        Rect::new(0, 0, self.size().x, self.size().y).points().map(|at| self.texel(at))
    }

    #[inline]
    pub(in crate::video) fn opacity(&self) -> Opacity {
        *self.fast.opacity.get_or_init(|| {
            if let Some(planes) = self.planes() {
                return planes.opacity();
            }
            let each = self.all_texels().map(|texel| match u16::from(texel.alpha) {
                ONE => Opacity::Opaque,
                0 => Opacity::Keyed,
                _ => Opacity::Translucent,
            });
            each.max().unwrap_or(Opacity::Keyed)
        })
    }

    #[inline(always)]
    pub(super) fn strips(&self, orientation: Orientation) -> &Strips {
        self.fast.strips[usize::from(orientation.bits() & 7)].get_or_init(|| Strips::new(self, orientation))
    }

    #[inline]
    pub(super) fn texels(&self) -> &Texels {
        self.fast.texels.get_or_init(|| {
            let word = |texel: Texel| u32::from(texel.alpha) << 16 | u32::from(texel.premultiplied().0);
            let words = self.all_texels().map(word).collect();
            Box::new(Texels { opacity: self.opacity(), size: self.size(), words })
        })
    }

    #[inline]
    pub(super) fn quads(&self, has_mipmaps: bool) -> &Quads {
        self.fast.quads[usize::from(has_mipmaps)].get_or_init(|| Box::new(Quads::new(self, has_mipmaps)))
    }

    /// Keyed formats hold at most 32,768 colours, swapped or not, so one is always free.
    fn unused_color(&self) -> u16 {
        let mut used: Vec<u16> = self.all_texels().filter(|texel| texel.alpha > 0).map(|texel| texel.color.0).collect();
        used.sort_unstable();
        used.dedup();
        used.iter().zip(0..).take_while(|&(&color, free)| color == free).count() as u16
    }
}

impl Strips {
    #[cold]
    fn new(texture: &Texture, orientation: Orientation) -> Self {
        let (opacity, size) = (texture.opacity(), orientation.size(texture.size()));
        let key = if opacity == Opacity::Keyed { texture.unused_color() } else { 0 };
        let (mut colors, mut transparencies, mut masks, mut used_rows) = (vec![], vec![], vec![], vec![]);
        for left in (0..size.x).step_by(LANES) {
            for y in 0..size.y {
                let row: [Texel; LANES] = std::array::from_fn(|lane| match left + lane as i32 {
                    x if x < size.x => texture.texel(orientation.source(IVec2::new(x, y), texture.size())),
                    _ => Texel::CLEAR,
                });
                colors.push(Row(row.map(|texel| if texel.alpha == 0 { key } else { texel.premultiplied().0 })));
                masks.push(row.iter().rfold(0, |bits, texel| bits << 1 | u16::from(texel.alpha > 0)));
                if opacity == Opacity::Translucent {
                    transparencies.push(Row(row.map(|texel| ONE - u16::from(texel.alpha))));
                }
            }
            let strip = &masks[masks.len() - size.y as usize..];
            let first = strip.iter().position(|&bits| bits != 0).unwrap_or(0);
            used_rows.push(first as u16..strip.iter().rposition(|&bits| bits != 0).map_or(0, |last| last as u16 + 1));
        }
        masks.extend([0; LANES]);
        let transparency =
            Transparency { transparencies: transparencies.into(), masks: masks.into(), used_rows: used_rows.into() };
        Self { opacity, height: size.y as u16, key, colors: colors.into(), transparency: transparency.into() }
    }
}
