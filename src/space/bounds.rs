//! Boxes along the axes, which stand in for figures while most are ruled out.

use glam::{DAffine3, DVec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    #[inline]
    pub fn around(center: DVec3, half: DVec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    #[inline]
    pub fn half(&self) -> DVec3 {
        (self.max - self.min) / 2.0
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn swept(self, by: DVec3) -> Self {
        self.union(self.moved(by))
    }

    /// Holds all that the box becomes.
    #[inline]
    pub fn transformed(self, transform: &DAffine3) -> Self {
        Self::around(transform.transform_point3(self.center()), transform.matrix3.abs() * self.half())
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn distance_squared(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length_squared()
    }
}

/// A box that moves in a straight line, which is what every search of an index is.
#[derive(Clone, Copy)]
pub struct Probe {
    start: Bounds,
    by: DVec3,
    /// Holds it all the way.
    pub bounds: Bounds,
    /// Its bounds take in much more than it passes through.
    is_long: bool,
}

impl Probe {
    /// More than rounding takes from a box at the edge of the world.
    const SPARE: f64 = 1e-6;

    #[inline]
    pub fn new(start: Bounds, by: DVec3) -> Self {
        let start = start.grown(Self::SPARE);
        let is_long = by.abs().max_element() > 2.0 * start.half().min_element();
        Self { start, by, bounds: start.swept(by), is_long }
    }

    #[inline]
    pub fn still(bounds: Bounds) -> Self {
        Self::new(bounds, DVec3::ZERO)
    }

    #[inline]
    pub fn ray(from: DVec3, by: DVec3) -> Self {
        Self::new(Bounds::of([from]), by)
    }

    #[inline]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self::new(self.start.transformed(transform), transform.transform_vector3(self.by))
    }

    #[inline]
    pub fn meets(&self, bounds: &Bounds) -> bool {
        self.bounds.meets(bounds) && !(self.is_long && self.passes_beside(bounds))
    }

    /// The separating axis test, on the three axes that are square to the line and to an edge of the box.
    fn passes_beside(&self, bounds: &Bounds) -> bool {
        let half = self.start.half() + bounds.half();
        let way = self.by.abs();
        let reach = half.yzx() * way.zxy() + half.zxy() * way.yzx();
        (bounds.center() - self.start.center()).cross(self.by).abs().cmpgt(reach).any()
    }
}
