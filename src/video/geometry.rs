//! Whole-pixel rectangles, and the eight ways to lay one down.

use bitflags::bitflags;
use glam::{DAffine2, DMat2, DVec2, IVec2};

/// Coordinates stop here, so that sums of a few of them cannot overflow.
const FAR: f64 = (1 << 27) as f64;

/// The pixel that a coordinate falls in. NaN is far off the screen.
#[inline]
pub fn to_pixel(coordinate: f64) -> i32 {
    let near = if coordinate > -FAR { coordinate.min(FAR) } else { -FAR };
    // `floor` is a library call on x86 processors without SSE4.
    let truncated = near as i32;
    truncated - i32::from(f64::from(truncated) > near)
}

/// The pixel that a point falls in.
#[inline]
pub fn pixel_at(point: DVec2) -> IVec2 {
    IVec2::new(to_pixel(point.x), to_pixel(point.y))
}

#[inline]
pub fn nearest_pixel(point: DVec2) -> IVec2 {
    pixel_at(point + 0.5)
}

/// Holds its left and top edges, and not its right and bottom ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    #[inline]
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { left: x, top: y, right: x.saturating_add(width), bottom: y.saturating_add(height) }
    }

    /// The pixels that a set of points touches.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let (min, max) = (points.into_iter())
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)));
        Self { left: to_pixel(min.x), top: to_pixel(min.y), right: -to_pixel(-max.x), bottom: -to_pixel(-max.y) }
    }

    pub fn width(self) -> i32 {
        self.right.saturating_sub(self.left).max(0)
    }

    pub fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top).max(0)
    }

    pub fn origin(self) -> IVec2 {
        IVec2::new(self.left, self.top)
    }

    /// Just past the bottom right pixel.
    pub fn end(self) -> IVec2 {
        IVec2::new(self.right, self.bottom)
    }

    pub fn size(self) -> IVec2 {
        IVec2::new(self.width(), self.height())
    }

    #[inline]
    pub fn area(self) -> u64 {
        self.width() as u64 * self.height() as u64
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn contains(self, point: IVec2) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [DVec2; 4] {
        let Self { left, top, right, bottom } = self;
        [(left, top), (right, top), (right, bottom), (left, bottom)].map(|corner| IVec2::from(corner).as_dvec2())
    }

    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = IVec2> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| IVec2::new(x, y)))
    }

    #[inline]
    pub fn moved(self, by: IVec2) -> Self {
        let (x, y) = (|edge: i32| edge.saturating_add(by.x), |edge: i32| edge.saturating_add(by.y));
        Self { left: x(self.left), top: y(self.top), right: x(self.right), bottom: y(self.bottom) }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            },
        }
    }
}

bitflags! {
    /// All flips and quarter turns. The picture is transposed first and flipped after, as in Tiled.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Orientation: u8 {
        const FLIP_X = 1;
        const FLIP_Y = 2;
        const TRANSPOSE = 4;
    }
}

impl Orientation {
    pub fn from_flips(flip_x: bool, flip_y: bool) -> Self {
        Self::from_bits_retain(u8::from(flip_x) | u8::from(flip_y) << 1)
    }

    /// This orientation followed by clockwise quarter turns.
    pub fn turned(self, quarters: i64) -> Self {
        (0..quarters.rem_euclid(4)).fold(self, |before, _| {
            let flips = Self::from_flips(!before.contains(Self::FLIP_Y), before.contains(Self::FLIP_X));
            flips | (!before & Self::TRANSPOSE)
        })
    }

    /// The size of a picture once it is laid this way.
    #[inline]
    pub fn size(self, upright: IVec2) -> IVec2 {
        if self.contains(Self::TRANSPOSE) { IVec2::new(upright.y, upright.x) } else { upright }
    }

    /// The texel of an upright picture that shows at `pixel`.
    pub fn source(self, mut pixel: IVec2, upright: IVec2) -> IVec2 {
        let last = self.size(upright) - 1;
        if self.contains(Self::FLIP_X) {
            pixel.x = last.x - pixel.x;
        }
        if self.contains(Self::FLIP_Y) {
            pixel.y = last.y - pixel.y;
        }
        self.size(pixel)
    }

    /// Takes points of an upright picture to where they show.
    pub fn transform(self, upright: IVec2) -> DAffine2 {
        let swap = if self.contains(Self::TRANSPOSE) { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
        let flipped = DVec2::new(self.contains(Self::FLIP_X).into(), self.contains(Self::FLIP_Y).into());
        let mirror = DMat2::from_diagonal(1.0 - 2.0 * flipped);
        DAffine2::from_mat2_translation(mirror * swap, flipped * self.size(upright).as_dvec2())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_takes_the_top_left_to_the_top_right() {
        let size = IVec2::new(5, 3);
        for before in (0..8).map(Orientation::from_bits_retain) {
            let after = before.turned(1);
            let top_right = IVec2::new(after.size(size).x - 1, 0);
            assert_eq!(after.source(top_right, size), before.source(IVec2::ZERO, size));
            assert_eq!(after.source(top_right + IVec2::Y, size), before.source(IVec2::X, size));
            assert_eq!(after.turned(-1), before);
        }
    }

    #[test]
    fn transform_undoes_source() {
        let (size, pixel) = (IVec2::new(5, 3), IVec2::new(2, 0));
        for way in (0..8).map(Orientation::from_bits_retain) {
            let shown = way.transform(size).transform_point2(way.source(pixel, size).as_dvec2() + 0.5);
            assert_eq!(shown, pixel.as_dvec2() + 0.5);
        }
    }

    #[test]
    fn coordinates_round_down_and_stay_near() {
        assert_eq!([1.9, -0.1, -1.0].map(to_pixel), [1, -1, -1]);
        assert_eq!([f64::NAN, f64::NEG_INFINITY, 1e300].map(to_pixel), [-(1 << 27), -(1 << 27), 1 << 27]);
    }
}
