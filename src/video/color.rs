//! Colours as the screen and the texture units hold them.

use glam::DVec3;

/// One, in the fixed point of alphas and other factors. Seven bits are finer than any channel, and keep a sum of
/// products inside a 16-bit SIMD lane.
pub const ONE: u16 = 128;

/// The greatest red, green and blue.
pub const CHANNEL_MAX: [u16; 3] = [31, 63, 31];

/// An RGB565 colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Color(pub u16);

impl Color {
    pub const BLACK: Self = Self(0);
    pub const WHITE: Self = Self(0xffff);

    /// The nearest colour to `0xRRGGBB`.
    pub fn from_hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::from_bytes([red, green, blue])
    }

    pub fn from_bytes(rgb: [u8; 3]) -> Self {
        Self::from_channels([0, 1, 2].map(|channel| rescale(rgb[channel].into(), 255, CHANNEL_MAX[channel])))
    }

    pub fn from_channels([red, green, blue]: [u16; 3]) -> Self {
        Self(red << 11 | green << 5 | blue)
    }

    pub fn channels(self) -> [u16; 3] {
        [self.0 >> 11, self.0 >> 5 & 63, self.0 & 31]
    }

    /// `0xRRGGBB`, each channel widened by repeating its top bits.
    pub fn to_hex(self) -> u32 {
        let [red, green, blue] = self.channels().map(u32::from);
        (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 | (blue << 3 | blue >> 2)
    }
}

/// The nearest value out of `to` to `value` out of `from`.
pub fn rescale(value: u16, from: u16, to: u16) -> u16 {
    (value * to + from / 2) / from
}

/// `0xRRGGBB` as three shares, from 0 to 1.
pub fn shares(rgb: u32) -> DVec3 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    DVec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// A colour and its alpha out of [`ONE`], not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Texel {
    pub color: Color,
    pub alpha: u8,
}

impl Texel {
    pub const CLEAR: Self = Self { color: Color::BLACK, alpha: 0 };

    pub fn opaque(color: Color) -> Self {
        Self { color, alpha: ONE as u8 }
    }

    pub fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> Self {
        match rescale(alpha.into(), 255, ONE) {
            0 => Self::CLEAR,
            alpha => Self { color: Color::from_bytes([red, green, blue]), alpha: alpha as u8 },
        }
    }

    /// That is from 0 to 1.
    pub fn with_opacity(color: Color, opacity: f64) -> Self {
        Self { color, alpha: (opacity.clamp(0.0, 1.0) * f64::from(ONE) + 0.5) as u8 }
    }

    pub fn opacity(self) -> f64 {
        f64::from(self.alpha) / f64::from(ONE)
    }

    pub fn is_translucent(self) -> bool {
        self.alpha != 0 && u16::from(self.alpha) != ONE
    }

    #[inline(always)]
    pub fn premultiplied(self) -> Color {
        Color::from_channels(self.color.channels().map(|channel| (channel * u16::from(self.alpha) + ONE / 2) / ONE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_survives_widening() {
        assert!((0..=u16::MAX).map(Color).all(|color| Color::from_hex(color.to_hex()) == color));
    }
}
