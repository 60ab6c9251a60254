//! Ever smaller copies of a texture, for triangles that are far away.

use glam::{IVec2, UVec4};

use super::color::Color;
use super::{Rect, Texture};

/// Each texel is the mean of a square of the texture's, which at the right and the bottom may be cut short.
#[derive(Debug)]
pub struct Mipmap {
    pub size: IVec2,
    /// Row by row: a premultiplied colour, and its alpha.
    pub texels: Vec<(Color, u8)>,
}

/// Bits that a mean keeps below its channel's own, so that rounding does not add up from level to level.
const SPARE_BITS: u32 = 16;

/// Levels 1 and on, down to one texel.
pub(super) fn levels_of(texture: &Texture) -> Vec<Mipmap> {
    let first = |at: IVec2| {
        let texel = texture.texel(at);
        let [red, green, blue] = texel.premultiplied().channels().map(u32::from);
        UVec4::new(red, green, blue, texel.alpha.into()) << SPARE_BITS
    };
    let (mut levels, mut size, mut means) = (Vec::new(), texture.size(), Vec::new());
    while size.max_element() > 1 && size.min_element() > 0 {
        let larger = |at: IVec2| if levels.is_empty() { first(at) } else { means[(at.y * size.x + at.x) as usize] };
        let mean = |at: IVec2| {
            Rect::new(at.x * 2, at.y * 2, 2, 2).points().map(|at| larger(at.min(size - 1))).sum::<UVec4>() / 4
        };
        let half = (size + 1) / 2;
        let smaller: Vec<UVec4> = Rect::new(0, 0, half.x, half.y).points().map(mean).collect();
        (size, means) = (half, smaller);

        let rounded = |mean: &UVec4| {
            let [red, green, blue, alpha] =
                ((*mean + (1 << SPARE_BITS) / 2) >> SPARE_BITS).to_array().map(|channel: u32| channel as u16);
            (Color::from_channels([red, green, blue]), alpha as u8)
        };
        levels.push(Mipmap { size, texels: means.iter().map(rounded).collect() });
    }
    levels
}
