//! One picture in one of the console's texture formats.

use std::sync::{Arc, OnceLock};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::color::{Color, ONE, Texel, rescale};
use super::mipmap::{self, Mipmap};
use super::raster::FastForms;
use super::{Planes, Swap};

pub const MAX_TEXTURE_SIDE: u32 = 16_384;

/// Red, green, blue and alpha, not premultiplied.
pub type Rgba = [u8; 4];

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum TextureFormat {
    /// Two texels a byte, the first in the low half.
    Paletted4(Vec<Texel>),
    Paletted8(Vec<Texel>),
    Rgb565,
    Argb1555,
    Argb4444,
}

/// Texels go row by row with no padding, and 16-bit ones are little-endian.
#[derive(Debug)]
pub struct Texture {
    width: u16,
    height: u16,
    format: TextureFormat,
    data: Vec<u8>,
    /// Of a canvas, which has these in place of a format and data.
    planes: Option<Arc<Planes>>,
    /// Only in the rasterizer's own copies. In order of the first colour.
    swaps: Option<Arc<[Swap]>>,
    mipmaps: OnceLock<Vec<Mipmap>>,
    pub(super) fast: FastForms,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size()
            && self.format == other.format
            && self.data == other.data
            && self.planes == other.planes
    }
}

impl Texture {
    /// Picks the smallest format that loses nothing more than the screen does, or else the one that loses least.
    pub fn encode(width: u32, height: u32, pixels: &[Rgba]) -> Self {
        assert!(width.max(height) <= MAX_TEXTURE_SIDE && pixels.len() == (width * height) as usize);
        let texels = || pixels.iter().map(|&pixel| Texel::from_rgba(pixel));
        let direct = if texels().any(Texel::is_translucent) {
            TextureFormat::Argb4444
        } else if texels().any(|texel| texel.alpha == 0) {
            TextureFormat::Argb1555
        } else {
            TextureFormat::Rgb565
        };
        let paletted = index(texels()).map(|(palette, indices)| match palette.len() {
            ..=16 => {
                let pairs = indices.chunks(2).map(|pair| pair[0] | pair.get(1).map_or(0, |high| high << 4));
                Self::new(width, height, TextureFormat::Paletted4(palette), pairs.collect())
            }
            _ => Self::new(width, height, TextureFormat::Paletted8(palette), indices),
        });
        match paletted {
            Some(texture) if direct != TextureFormat::Rgb565 || texture.video_bytes() <= pixels.len() * 2 => texture,
            _ => {
                let data = pixels.iter().flat_map(|&pixel| pack(&direct, pixel).to_le_bytes()).collect();
                Self::new(width, height, direct, data)
            }
        }
    }

    /// Of texels that are encoded already, if they hold together.
    pub fn from_data(width: u16, height: u16, format: TextureFormat, data: Vec<u8>) -> Option<Self> {
        let texture = Self::new(width.into(), height.into(), format, data);
        texture.is_valid().then_some(texture)
    }

    fn new(width: u32, height: u32, format: TextureFormat, data: Vec<u8>) -> Self {
        Self {
            width: width as u16,
            height: height as u16,
            format,
            data,
            planes: None,
            swaps: None,
            mipmaps: OnceLock::new(),
            fast: FastForms::default(),
        }
    }

    pub(super) fn recolored(&self, swaps: &Arc<[Swap]>) -> Self {
        let copy = Self::new(self.width.into(), self.height.into(), self.format.clone(), self.data.clone());
        Self { swaps: Some(swaps.clone()), planes: self.planes.clone(), ..copy }
    }

    pub fn of_canvas(planes: Arc<Planes>) -> Self {
        let size = planes.size().as_uvec2();
        Self { planes: Some(planes), ..Self::new(size.x, size.y, TextureFormat::Rgb565, Vec::new()) }
    }

    pub fn planes(&self) -> Option<&Arc<Planes>> {
        self.planes.as_ref()
    }

    /// A texture of no size, which draws nothing.
    pub fn empty() -> Self {
        Self::new(0, 0, TextureFormat::Rgb565, Vec::new())
    }

    #[inline]
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width.into(), self.height.into())
    }

    /// What it takes of video RAM. A palette entry counts three bytes.
    pub fn video_bytes(&self) -> usize {
        match self.planes {
            Some(_) => self.size().element_product() as usize * Planes::BYTES_PER_PIXEL,
            None => self.data.len() + self.palette().len() * 3,
        }
    }

    pub fn format_name(&self) -> &'static str {
        match self.format {
            TextureFormat::Paletted4(_) => "4-bit",
            TextureFormat::Paletted8(_) => "8-bit",
            TextureFormat::Rgb565 => "RGB565",
            TextureFormat::Argb1555 => "ARGB1555",
            TextureFormat::Argb4444 => "ARGB4444",
        }
    }

    /// Whether a texture read from a cartridge holds together.
    pub fn is_valid(&self) -> bool {
        // First, so that the count of bytes cannot overflow a 32-bit machine.
        if u32::from(self.width.max(self.height)) > MAX_TEXTURE_SIDE {
            return false;
        }
        let count = usize::from(self.width) * usize::from(self.height);
        let bytes = match self.format {
            TextureFormat::Paletted4(_) => count.div_ceil(2),
            TextureFormat::Paletted8(_) => count,
            _ => count * 2,
        };
        self.data.len() == bytes && self.palette().iter().all(|texel| u16::from(texel.alpha) <= ONE)
    }

    pub fn format(&self) -> &TextureFormat {
        &self.format
    }

    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// Empty for the 16-bit formats.
    pub fn palette(&self) -> &[Texel] {
        match &self.format {
            TextureFormat::Paletted4(palette) | TextureFormat::Paletted8(palette) => palette,
            _ => &[],
        }
    }

    #[cfg(feature = "editor")]
    pub fn to_rgba(&self) -> Vec<Rgba> {
        let rgba =
            |texel: Texel| (texel.color.to_hex() << 8 | u32::from(rescale(texel.alpha.into(), ONE, 255))).to_be_bytes();
        super::Rect::new(0, 0, self.width.into(), self.height.into()).points().map(|at| rgba(self.texel(at))).collect()
    }

    /// Levels 1 and on. They are made when they are first drawn.
    pub(super) fn mipmaps(&self) -> &[Mipmap] {
        self.mipmaps.get_or_init(|| mipmap::levels_of(self))
    }

    #[inline(always)]
    pub fn texel(&self, at: IVec2) -> Texel {
        let texel = self.stored_texel(at);
        let Some(swaps) = self.swaps.as_deref() else { return texel };
        let swap = swaps.get(swaps.partition_point(|swap| swap.0 < texel.color)).filter(|swap| swap.0 == texel.color);
        Texel { color: swap.map_or(texel.color, |swap| swap.1), ..texel }
    }

    #[inline(always)]
    fn stored_texel(&self, at: IVec2) -> Texel {
        let index = at.y as usize * usize::from(self.width) + at.x as usize;
        if let Some(planes) = &self.planes {
            return planes.texel(index);
        }
        let word = || u16::from_le_bytes([self.data[index * 2], self.data[index * 2 + 1]]);
        let entry = |entry: u8| self.palette().get(usize::from(entry)).copied().unwrap_or(Texel::CLEAR);
        match self.format {
            TextureFormat::Paletted4(_) => entry(self.data[index / 2] >> (index % 2 * 4) & 15),
            TextureFormat::Paletted8(_) => entry(self.data[index]),
            TextureFormat::Rgb565 => Texel::opaque(Color(word())),
            TextureFormat::Argb1555 if word() >> 15 == 0 => Texel::CLEAR,
            TextureFormat::Argb1555 => {
                let [red, green, blue] = [10, 5, 0].map(|shift| word() >> shift & 31);
                Texel::opaque(Color::from_channels([red, green << 1 | green >> 4, blue]))
            }
            TextureFormat::Argb4444 => Texel::from_rgba([8, 4, 0, 12].map(|shift| (word() >> shift & 15) as u8 * 17)),
        }
    }
}

/// A palette in order of first use and each texel's entry, if 256 entries are enough.
fn index(texels: impl Iterator<Item = Texel>) -> Option<(Vec<Texel>, Vec<u8>)> {
    let (mut palette, mut entries) = (Vec::new(), FxHashMap::default());
    let indices = texels.map(|texel| {
        let entry = entries.entry(texel).or_insert_with(|| {
            palette.push(texel);
            palette.len() - 1
        });
        u8::try_from(*entry).ok()
    });
    let indices = indices.collect::<Option<_>>()?;
    Some((palette, indices))
}

fn pack(format: &TextureFormat, pixel: Rgba) -> u16 {
    let narrowed = |max| pixel.map(|channel| rescale(channel.into(), 255, max));
    match format {
        TextureFormat::Argb1555 => {
            let [red, green, blue, alpha] = narrowed(31);
            alpha >> 4 << 15 | red << 10 | green << 5 | blue
        }
        TextureFormat::Argb4444 => {
            let [red, green, blue, alpha] = narrowed(15);
            alpha << 12 | red << 8 | green << 4 | blue
        }
        _ => Texel::from_rgba(pixel).color.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::video::Rect;

    fn gradient(colors: usize, alphas: [u8; 2]) -> Vec<Rgba> {
        let pixel = |at: usize| {
            let [_, red, green, blue] = Color((at % colors * 97) as u16).to_hex().to_be_bytes();
            [red, green, blue, alphas[usize::from(at.is_multiple_of(colors))]]
        };
        (0..45 * 45).map(pixel).collect()
    }

    #[test]
    fn the_smallest_faithful_format_is_picked() {
        for (colors, alphas, format, exact) in [
            (16, [255, 0], "4-bit", true),
            (17, [255, 100], "8-bit", true),
            (256, [255, 0], "8-bit", true),
            (257, [255, 255], "RGB565", true),
            (257, [255, 0], "ARGB1555", false),
            (257, [255, 100], "ARGB4444", false),
        ] {
            let pixels = gradient(colors, alphas);
            let texture = Texture::encode(45, 45, &pixels);
            assert_eq!(texture.format_name(), format);
            assert!(texture.is_valid());
            for (at, &pixel) in Rect::new(0, 0, 45, 45).points().zip(&pixels) {
                let (got, wanted) = (texture.texel(at), Texel::from_rgba(pixel));
                let errors = got.color.channels().into_iter().zip(wanted.color.channels()).map(|(a, b)| a.abs_diff(b));
                let error = errors.chain([u16::from(got.alpha.abs_diff(wanted.alpha)) / 2]).max();
                assert!(error <= Some(if exact { 0 } else { 2 }), "{format} at {at}: {got:?} for {wanted:?}");
            }
        }
    }
}
