//! How a primitive's colours are changed, and then combined with the screen's.

use super::color::{CHANNEL_MAX, Color, ONE, rescale};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Alpha,
    Add,
    Subtract,
    Multiply,
    Screen,
}

impl Blend {
    pub const NAMES: [(&str, Self); 5] = [
        ("alpha", Self::Alpha),
        ("add", Self::Add),
        ("subtract", Self::Subtract),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
    ];
}

/// A [`Paint`] as authors think of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub blend: Blend,
    /// From 0 to 1.
    pub alpha: f64,
    /// `0xRRGGBB`, which multiplies each colour.
    pub tint: u32,
    /// How far each colour moves to `flash_color`, from 0 to 1.
    pub flash: f64,
    pub flash_color: u32,
}

impl Default for Style {
    fn default() -> Self {
        Self { blend: Blend::Alpha, alpha: 1.0, tint: 0xffffff, flash: 0.0, flash_color: 0xffffff }
    }
}

/// With all factors out of 128, a premultiplied channel becomes `channel * scale + alpha * lift`, and alpha becomes
/// `alpha * opacity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub struct Paint {
    pub(super) blend: Blend,
    pub(super) opacity: u8,
    pub(super) scale: [u8; 3],
    pub(super) lift: [u8; 3],
}

impl Paint {
    /// Draws the art as it is.
    pub const PLAIN: Self = Self { blend: Blend::Alpha, opacity: ONE as u8, scale: [ONE as u8; 3], lift: [0; 3] };

    pub(super) fn tinted(self, tint: Color) -> Self {
        let scaled =
            |channel: usize| rescale(self.scale[channel].into(), CHANNEL_MAX[channel], tint.channels()[channel]);
        Self { scale: [0, 1, 2].map(|channel| scaled(channel) as u8), ..self }
    }

    #[inline]
    pub(super) fn keeps_colors(self) -> bool {
        Self { blend: Blend::Alpha, ..self } == Self::PLAIN
    }

    /// Whether an opaque texel hides what is under it.
    #[inline]
    pub(super) fn hides(self) -> bool {
        self.blend == Blend::Alpha && u16::from(self.opacity) == ONE
    }
}

impl From<Style> for Paint {
    fn from(style: Style) -> Self {
        if style == Style::default() {
            return Self::PLAIN;
        }
        let unit = |value: f64| if value > 0.0 { value.min(1.0) } else { 0.0 };
        let nearest = |value: f64| (value + 0.5) as u8;
        let (alpha, flash) = (unit(style.alpha), unit(style.flash));
        let tint = style.tint.to_be_bytes().map(|channel| f64::from(channel) / 255.0);
        let flash_color = Color::from_hex(style.flash_color).channels();
        let lift = [0, 1, 2].map(|channel| nearest(f64::from(flash_color[channel]) * flash * alpha));
        debug_assert!(lift.iter().zip(CHANNEL_MAX).all(|(&lift, max)| u16::from(lift) <= max));
        Self {
            blend: style.blend,
            opacity: nearest(alpha * f64::from(ONE)),
            scale: [1, 2, 3].map(|channel| nearest(tint[channel] * (1.0 - flash) * alpha * f64::from(ONE))),
            lift,
        }
    }
}
