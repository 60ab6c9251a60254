//! Where the screen sits in the window.

use glam::{IVec2, USizeVec2};

use crate::video::{Color, Frame, Rect};

#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    pub window: IVec2,
    pub picture: Rect,
}

impl Viewport {
    /// The largest whole multiple that fits, centred. Only a window smaller than the screen shrinks it.
    pub fn new(screen: IVec2, window: IVec2) -> Self {
        let window = window.max(IVec2::ONE);
        let size = match (window / screen).min_element() {
            0 => window.min(IVec2::new(window.y * screen.x / screen.y, window.x * screen.y / screen.x)).max(IVec2::ONE),
            scale => screen * scale,
        };
        let corner = (window - size) / 2;
        Self { window, picture: Rect::new(corner.x, corner.y, size.x, size.y) }
    }

    /// The pixel that is under a point of the window, or nearest to it, when the picture is a frame of some size.
    pub fn pixel_under(self, point: IVec2, frame: IVec2) -> IVec2 {
        let within = (point - self.picture.origin()).clamp(IVec2::ZERO, self.picture.size() - 1);
        within * frame / self.picture.size()
    }

    /// Writes the picture into a window's worth of `0RGB` pixels, and leaves the border alone.
    pub fn paint(self, frame: Frame, window: &mut [u32]) {
        let (size, stride) = (self.picture.size().as_usizevec2(), self.window.x as usize);
        let screen = USizeVec2::new(frame.width() as usize, frame.height() as usize);
        let mut widened = vec![0; screen.x];
        let columns: Vec<usize> = (0..size.x).map(|x| x * screen.x / size.x).collect();
        for y in 0..size.y {
            let (start, row) =
                ((self.picture.top as usize + y) * stride + self.picture.left as usize, y * screen.y / size.y);
            if y > 0 && row == (y - 1) * screen.y / size.y {
                window.copy_within(start - stride..start - stride + size.x, start);
                continue;
            }
            widened
                .iter_mut()
                .zip(&frame.rgb565()[row * screen.x..])
                .for_each(|(wide, &pixel)| *wide = Color(pixel).to_hex());
            window[start..].iter_mut().zip(&columns).for_each(|(pixel, &column)| *pixel = widened[column]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mouse_is_on_the_pixel_that_is_painted_under_it() {
        let pixels: Vec<u16> = (1..=48).collect();
        for (window, picture) in
            [((8, 6), (8, 6)), ((31, 40), (24, 18)), ((100, 13), (16, 12)), ((4, 9), (4, 3)), ((0, 0), (1, 1))]
        {
            let viewport = Viewport::new(IVec2::new(8, 6), window.into());
            let mut painted = vec![0; viewport.window.element_product() as usize];
            viewport.paint(Frame::new(8, &pixels), &mut painted);
            assert_eq!(viewport.picture.size(), picture.into());
            for (point, pixel) in Rect::new(0, 0, viewport.window.x, viewport.window.y).points().zip(painted) {
                let at = viewport.pixel_under(point, IVec2::new(8, 6));
                let under = Color(pixels[(at.y * 8 + at.x) as usize]).to_hex();
                assert_eq!(pixel, if viewport.picture.contains(point) { under } else { 0 });
            }
        }
    }
}
