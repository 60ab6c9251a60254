//! A finished picture.

use twox_hash::XxHash3_64;

use super::Color;

/// The pixels of one tick, borrowed from the console that drew them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame<'a> {
    width: u32,
    pixels: &'a [u16],
}

impl<'a> Frame<'a> {
    pub(crate) fn new(width: u32, pixels: &'a [u16]) -> Self {
        Self { width, pixels }
    }

    /// 640, or 320 if the cartridge picks the small screen.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// 480, or 240 if the cartridge picks the small screen.
    pub fn height(&self) -> u32 {
        self.pixels.len() as u32 / self.width
    }

    /// Every pixel as RGB565, row by row.
    pub fn rgb565(&self) -> &'a [u16] {
        self.pixels
    }

    /// One pixel as `0xRRGGBB`, each channel widened by repeating its top bits.
    ///
    /// # Panics
    /// If the pixel is off the screen.
    pub fn pixel(&self, x: u32, y: u32) -> u32 {
        assert!(x < self.width && y < self.height(), "pixel {x}, {y} is off the screen");
        Color(self.pixels[(y * self.width + x) as usize]).to_hex()
    }

    /// XXH3 of the little-endian pixels: the same on every machine and in every release.
    pub fn hash(&self) -> u64 {
        if cfg!(target_endian = "big") {
            return XxHash3_64::oneshot(&self.pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect::<Vec<_>>());
        }
        XxHash3_64::oneshot(bytemuck::cast_slice(self.pixels))
    }
}

impl std::fmt::Debug for Frame<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Frame({}x{}, {:016x})", self.width, self.height(), self.hash())
    }
}
