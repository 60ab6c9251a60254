//! Painting and blending, a vector of pixels at a time.

use fearless_simd::{mask16x16, prelude::*, u16x16};

use super::canvas::LANES;
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::{Blend, Color, Paint};

pub const ONE_BITS: u32 = ONE.ilog2();

/// A vector of any width, with 16 bits for each pixel.
pub trait Shorts<S: Simd>: SimdInt<S, Element = u16> {}

impl<S: Simd, V: SimdInt<S, Element = u16>> Shorts<S> for V {}

/// Premultiplied channels, and alpha out of [`ONE`].
#[derive(Clone, Copy)]
pub struct Ink<V> {
    pub channels: [V; 3],
    pub alpha: V,
}

/// Applies `f` to red, green and blue. `array::map` is not reliably inlined, and would lose the instruction set.
macro_rules! each_channel {
    (|$index:ident| $body:expr) => {
        [each_channel!($index = 0, $body), each_channel!($index = 1, $body), each_channel!($index = 2, $body)]
    };
    ($index:ident = $value:literal, $body:expr) => {{
        let $index: usize = $value;
        $body
    }};
}
pub(super) use each_channel;

impl<S: Simd, V: Shorts<S, S = S>> Ink<V> {
    #[inline(always)]
    pub fn new(premultiplied: V, alpha: V) -> Self {
        Self { channels: unpack(premultiplied), alpha }
    }

    #[inline(always)]
    pub fn solid(simd: S, color: Color, paint: Paint) -> Self {
        Self::new(V::splat(simd, color.0), V::splat(simd, ONE)).painted(paint)
    }

    #[inline(always)]
    pub fn painted(self, paint: Paint) -> Self {
        if paint.keeps_colors() {
            return self;
        }
        let channels = each_channel!(|index| {
            let sum = self.channels[index] * u16::from(paint.scale[index]) + self.alpha * u16::from(paint.lift[index]);
            rounded(sum).min(CHANNEL_MAX[index])
        });
        Self { channels, alpha: rounded(self.alpha * u16::from(paint.opacity)) }
    }

    #[inline(always)]
    pub fn times(self, factor: V) -> Self {
        let channels = each_channel!(|index| rounded(self.channels[index] * factor));
        Self { channels, alpha: rounded(self.alpha * factor) }
    }

    #[inline(always)]
    pub fn color(self) -> V {
        pack(self.channels)
    }

    #[inline(always)]
    pub fn blended(self, screen: V, blend: Blend) -> V {
        let (source, under) = (self.channels, unpack(screen));
        let one = V::splat(screen.token(), ONE);
        let channels = match blend {
            Blend::Alpha => each_channel!(|index| source[index] + dimmed(under[index], one - self.alpha)),
            Blend::Add => each_channel!(|index| source[index] + under[index]),
            Blend::Subtract => each_channel!(|index| under[index].saturating_sub(source[index])),
            Blend::Multiply => {
                each_channel!(|index| dimmed(under[index], (one - self.alpha + as_factor(source, index)).min(one)))
            }
            Blend::Screen => {
                each_channel!(|index| source[index] + dimmed(under[index], one - as_factor(source, index)))
            }
        };
        pack(each_channel!(|index| channels[index].min(CHANNEL_MAX[index])))
    }
}

#[inline(always)]
pub fn unpack<S: Simd, V: Shorts<S>>(colors: V) -> [V; 3] {
    [colors >> 11, (colors >> 5) & 63, colors & 31]
}

#[inline(always)]
pub fn pack<S: Simd, V: Shorts<S>>([red, green, blue]: [V; 3]) -> V {
    (red << 11) | (green << 5) | blue
}

#[inline(always)]
pub fn rounded<S: Simd, V: Shorts<S>>(product: V) -> V {
    (product + ONE / 2) >> ONE_BITS
}

/// Halves round down, unlike in [`rounded`], so that the two parts of a blend cannot add up to more than white.
#[inline(always)]
fn dimmed<S: Simd, V: Shorts<S>>(channel: V, factor: V) -> V {
    (channel * factor + (ONE / 2 - 1)) >> ONE_BITS
}

#[inline(always)]
fn as_factor<S: Simd, V: Shorts<S>>(channels: [V; 3], index: usize) -> V {
    (channels[index] * (ONE * 64 / CHANNEL_MAX[index]) + 32) >> 6
}

/// [`Blend::Alpha`] of unpainted texels, which need neither unpacking nor clamping.
#[inline(always)]
pub fn over<S: Simd>(premultiplied: u16x16<S>, transparency: u16x16<S>, screen: u16x16<S>) -> u16x16<S> {
    const HALF: u16 = ONE / 2 - 1;
    let red = (((screen >> 7) & 0x01f0) * transparency + (HALF << 4)) & 0xf800;
    let green = ((((screen >> 5) & 63) * transparency + HALF) >> 2) & 0x07e0;
    premultiplied + red + green + dimmed(screen & 31, transparency)
}

/// One colour's channels times a factor for each lane, packed.
#[inline(always)]
pub fn scaled<S: Simd>([red, green, blue]: [u16; 3], factor: u16x16<S>) -> u16x16<S> {
    const HALF: u16 = ONE / 2;
    ((factor * (red << 4) + (HALF << 4)) & 0xf800) | (((factor * green + HALF) >> 2) & 0x07e0) | rounded(factor * blue)
}

/// [`Blend::Add`] of unpainted texels, with each channel left in its place.
#[inline(always)]
pub fn added<S: Simd>(premultiplied: u16x16<S>, screen: u16x16<S>) -> u16x16<S> {
    let red = (screen & 0xf800).saturating_add(premultiplied & 0xf800) & 0xf800;
    let green = ((screen & 0x07e0) + (premultiplied & 0x07e0)).min(0x07e0);
    red | green | ((screen & 31) + (premultiplied & 31)).min(31)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, pixels: &[u16; LANES]) -> u16x16<S> {
    u16x16::load_array_ref(simd, pixels)
}

#[inline(always)]
pub fn lane_mask<S: Simd>(simd: S, lanes: u16) -> mask16x16<S> {
    mask16x16::from_bitmask(simd, lanes.into())
}

/// Replaces the pixels under `mask` with what `shade` makes of the old ones.
#[inline(always)]
pub fn update<S: Simd>(
    simd: S,
    pixels: &mut [u16; LANES],
    mask: mask16x16<S>,
    shade: impl FnOnce(u16x16<S>) -> u16x16<S>,
) {
    let old = load(simd, pixels);
    mask.select(shade(old), old).store_array(pixels);
}
