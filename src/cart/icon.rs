//! A game's icon, for its window, its page and its export.

use glam::IVec2;

use crate::video::{Rect, Rgba};

/// A square, in full colour and row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Icon {
    pub side: u32,
    pub rgba: Vec<u8>,
}

impl Icon {
    pub const MAX_SIDE: u32 = 256;

    /// `None` unless the pixels make a square of a size that an icon can have.
    pub fn new(side: u32, rgba: Vec<u8>) -> Option<Self> {
        let fits = (1..=Self::MAX_SIDE).contains(&side) && rgba.len() == (side * side * 4) as usize;
        fits.then_some(Self { side, rgba })
    }

    /// A picture in the middle of a clear square. A large one is shrunk by a whole number.
    pub fn of_picture(size: IVec2, pixel: impl Fn(IVec2) -> Rgba) -> Self {
        Self::fitted(size, Self::MAX_SIDE, pixel)
    }

    pub fn shrunk_to(&self, most: u32) -> Self {
        Self::fitted(IVec2::splat(self.side as i32), most, |at| self.pixel(at))
    }

    fn pixel(&self, at: IVec2) -> Rgba {
        self.rgba.as_chunks().0[(at.y * self.side as i32 + at.x) as usize]
    }

    fn fitted(size: IVec2, most: u32, pixel: impl Fn(IVec2) -> Rgba) -> Self {
        let longest = size.max_element() as u32;
        let shrink = longest.div_ceil(most) as i32;
        let side = longest.div_ceil(shrink as u32) as i32;
        let margin = (side * shrink - size) / 2;
        let picture = Rect::new(0, 0, size.x, size.y);
        let shrunk = |at: IVec2| {
            let corner = at * shrink - margin;
            let block = Rect::new(corner.x, corner.y, shrink, shrink);
            mean(block.intersection(picture).points().map(&pixel), block.area())
        };
        Self { side: side as u32, rgba: Rect::new(0, 0, side, side).points().flat_map(shrunk).collect() }
    }

    /// At the largest side. It grows by a whole number, so that pixel art stays crisp.
    pub fn enlarged(&self) -> Self {
        let scale = (Self::MAX_SIDE / self.side) as i32;
        let side = self.side as i32;
        let margin = (Self::MAX_SIDE as i32 - side * scale) / 2;
        let place = Rect::new(margin, margin, side * scale, side * scale);
        Self::of_picture(IVec2::splat(Self::MAX_SIDE as i32), |at| {
            if place.contains(at) { self.pixel((at - margin) / scale) } else { [0; 4] }
        })
    }
}

/// Colours count by their alpha, or what is clear would darken the edges.
fn mean(pixels: impl Iterator<Item = Rgba>, count: u64) -> Rgba {
    let mut sums = [0; 3];
    let mut alpha = 0;
    for pixel in pixels {
        alpha += u64::from(pixel[3]);
        for (sum, channel) in sums.iter_mut().zip(pixel) {
            *sum += u64::from(channel) * u64::from(pixel[3]);
        }
    }
    let [red, green, blue] = sums.map(|sum| (sum / alpha.max(1)) as u8);
    [red, green, blue, (alpha / count) as u8]
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Rgba = [255, 0, 0, 255];

    #[test]
    fn a_wide_picture_is_shrunk_and_centred_and_keeps_its_colour() {
        let icon = Icon::of_picture(IVec2::new(512, 256), |at| if at.x % 2 == 0 { RED } else { [0; 4] });
        assert_eq!(icon.side, 256);
        assert_eq!(
            [63, 64, 191, 192].map(|y| icon.pixel(IVec2::new(9, y))),
            [[0; 4], [255, 0, 0, 127], [255, 0, 0, 127], [0; 4]]
        );
    }

    #[test]
    fn a_small_one_grows_by_a_whole_number() {
        let icon = Icon::of_picture(IVec2::splat(48), |_| RED).enlarged();
        assert_eq!([7, 8, 247, 248].map(|x| icon.pixel(IVec2::new(x, 128))), [[0; 4], RED, RED, [0; 4]]);
    }
}
