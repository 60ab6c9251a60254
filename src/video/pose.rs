//! A sprite that may be cut, flipped, turned and scaled.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2};

use super::{DisplayList, Image, Orientation, Paint, Rect};

pub struct Pose {
    pub frame: u32,
    /// The part of the frame to draw, or all of it.
    pub part: Option<Rect>,
    pub orientation: Orientation,
    pub angle: f64,
    pub scale: DVec2,
    /// The point that stays put as it turns and scales, from its top left. The default is its centre.
    pub pivot: [Option<f64>; 2],
    pub paint: Paint,
}

impl Pose {
    /// `at` is where the top left would be, were it neither turned by an angle nor scaled.
    #[inline]
    pub fn draw(&self, list: &mut DisplayList, image: &Arc<Image>, at: IVec2) {
        if self.angle == 0.0 && self.scale == DVec2::ONE && self.part.is_none() {
            return list.sprite(image, self.frame, at, self.orientation, self.paint);
        }
        let size = image.frames[self.frame as usize].size();
        let part = self.part.unwrap_or(Rect::new(0, 0, size.x, size.y));
        let center = self.orientation.size(part.size()).as_dvec2() / 2.0;
        let pivot = DVec2::new(self.pivot[0].unwrap_or(center.x), self.pivot[1].unwrap_or(center.y));
        let to_world = DAffine2::from_scale_angle_translation(self.scale, self.angle, at.as_dvec2() + pivot)
            * DAffine2::from_translation(-pivot)
            * self.orientation.transform(part.size())
            * DAffine2::from_translation(-part.origin().as_dvec2());
        list.affine(image, self.frame, part, to_world, self.paint);
    }
}
