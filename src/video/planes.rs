//! The pixels of a canvas.
//!
//! The kernels know no alpha in what they draw on. So a canvas is two opaque planes, as it looks over black and over
//! white, and each is drawn on as the screen is. Where they agree it is opaque, and how far they differ is how much
//! shows through.

use glam::IVec2;

use super::Rect;
use super::color::{CHANNEL_MAX, Color, ONE, Texel};
use super::raster::Opacity;

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Planes {
    size: IVec2,
    /// Row by row.
    pub(super) over_black: Vec<u16>,
    pub(super) over_white: Vec<u16>,
}

/// Of a value, by a factor out of [`ONE`].
fn times(value: u16, factor: u16) -> u16 {
    (value * factor + ONE / 2) / ONE
}

impl Planes {
    pub const BYTES_PER_PIXEL: usize = 4;

    /// See-through.
    pub fn new(size: IVec2) -> Self {
        let count = size.element_product() as usize;
        Self { size, over_black: vec![Color::BLACK.0; count], over_white: vec![Color::WHITE.0; count] }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    /// The range of each row of a part, in either plane.
    pub(super) fn rows(&self, part: Rect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let width = self.size.x;
        (part.top..part.bottom).map(move |y| (y * width + part.left) as usize..(y * width + part.right) as usize)
    }

    pub(super) fn is_opaque_in(&self, part: Rect) -> bool {
        self.rows(part).all(|row| self.over_black[row.clone()] == self.over_white[row])
    }

    pub(super) fn opacity(&self) -> Opacity {
        if self.over_black == self.over_white { Opacity::Opaque } else { Opacity::Translucent }
    }

    #[inline(always)]
    pub(super) fn texel(&self, index: usize) -> Texel {
        match [self.over_black[index], self.over_white[index]].map(Color) {
            [dark, light] if dark == light => Texel::opaque(dark),
            [Color::BLACK, Color::WHITE] => Texel::CLEAR,
            planes => translucent(planes.map(Color::channels)),
        }
    }

    /// Takes the place of what was there. A point outside is passed over.
    pub fn set(&mut self, at: IVec2, texel: Texel) {
        if Rect::new(0, 0, self.size.x, self.size.y).contains(at) {
            self.put(self.index(at), texel);
        }
    }

    fn put(&mut self, index: usize, texel: Texel) {
        let dark = texel.premultiplied();
        let showing = |channel: usize| times(CHANNEL_MAX[channel], ONE - u16::from(texel.alpha));
        let light = [0, 1, 2].map(|channel| (dark.channels()[channel] + showing(channel)).min(CHANNEL_MAX[channel]));
        self.over_black[index] = dark.0;
        self.over_white[index] = Color::from_channels(light).0;
    }

    pub fn clear(&mut self, part: Rect) {
        for row in self.rows(if part.is_empty() { Rect::default() } else { part }) {
            self.over_black[row.clone()].fill(Color::BLACK.0);
            self.over_white[row].fill(Color::WHITE.0);
        }
    }

    /// Takes from each pixel of a part as much as `mask` covers it.
    pub(super) fn erase(&mut self, mask: &Self, part: Rect) {
        for index in self.rows(part).flatten() {
            if let covered @ 1.. = u16::from(mask.texel(index).alpha) {
                let texel = self.texel(index);
                self.put(index, Texel { alpha: times(texel.alpha.into(), ONE - covered) as u8, ..texel });
            }
        }
    }
}

/// The channel that shows least through gives the alpha, so that light which was added to nothing keeps its colour.
fn translucent([dark, light]: [[u16; 3]; 2]) -> Texel {
    let showing = |channel: usize| light[channel].saturating_sub(dark[channel]) * ONE / CHANNEL_MAX[channel];
    let alpha = ONE - showing(0).min(showing(1)).min(showing(2));
    let plain = |channel: usize| ((dark[channel] * ONE + alpha / 2) / alpha.max(1)).min(CHANNEL_MAX[channel]);
    Texel { color: Color::from_channels([0, 1, 2].map(plain)), alpha: alpha as u8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_reads_back_as_it_would_have_been_drawn() {
        let mut planes = Planes::new(IVec2::ONE);
        for (color, alpha) in (0..=u16::MAX).step_by(97).zip((0..=ONE as u8).cycle()) {
            let texel = Texel { color: Color(color), alpha };
            planes.set(IVec2::ZERO, texel);
            let read = planes.texel(0);
            assert_eq!(read.premultiplied(), texel.premultiplied(), "{texel:?}");
            assert!(read.alpha.abs_diff(alpha) <= 5, "{texel:?} is {read:?}");
        }
    }
}
