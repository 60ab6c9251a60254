//! A texture laid out so that one load of eight bytes gives the four texels round any point.

use glam::IVec2;

use crate::video::raster::forms::Opacity;
use crate::video::{Color, Rect, Texture};

/// Each word is a texel with the one below it in its high half. A border one texel wide repeats the far side, so the
/// quad at 0, 0 has the picture's first texel at its bottom right.
pub struct Quads {
    pub opacity: Opacity,
    /// The texture itself, and then any mipmaps.
    pub levels: Vec<Level>,
    /// Premultiplied.
    pub colors: Vec<u32>,
    /// Empty if it is opaque.
    pub alphas: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Level {
    pub size: IVec2,
    /// The index of its first word.
    pub start: i32,
}

impl Level {
    #[inline(always)]
    pub fn stride(self) -> i32 {
        self.size.x + 2
    }
}

impl Quads {
    #[cold]
    pub fn new(texture: &Texture, has_mipmaps: bool) -> Self {
        let mut quads = Self { opacity: texture.opacity(), levels: Vec::new(), colors: Vec::new(), alphas: Vec::new() };
        let size = texture.size();
        let texels = Rect::new(0, 0, size.x, size.y).points().map(|at| texture.texel(at));
        quads.add(size, &texels.map(|texel| (texel.premultiplied(), texel.alpha)).collect::<Vec<_>>());
        for mipmap in if has_mipmaps { texture.mipmaps() } else { &[] } {
            quads.add(mipmap.size, &mipmap.texels);
        }
        quads
    }

    fn add(&mut self, size: IVec2, texels: &[(Color, u8)]) {
        self.levels.push(Level { size, start: self.colors.len() as i32 });
        let row = |y: i32| {
            let row = &texels[(y.rem_euclid(size.y) * size.x) as usize..][..size.x as usize];
            row.last().into_iter().chain(row).chain(row.first())
        };
        for y in 0..=size.y {
            let columns = || row(y - 1).zip(row(y));
            self.colors.extend(columns().map(|(upper, lower)| u32::from(upper.0.0) | u32::from(lower.0.0) << 16));
            if self.opacity != Opacity::Opaque {
                self.alphas.extend(columns().map(|(upper, lower)| u32::from(upper.1) | u32::from(lower.1) << 16));
            }
        }
    }

    #[inline(always)]
    pub fn size(&self) -> IVec2 {
        self.levels[0].size
    }

    /// Whether an axis repeats and is no power of two, so that no mask can wrap it.
    #[inline(always)]
    pub fn divides(&self, axis: usize, repeats: bool) -> bool {
        repeats && !self.size()[axis].unsigned_abs().is_power_of_two()
    }
}
