//! The one kind of figure that collides.

use arrayvec::ArrayVec;
use glam::{DAffine2, DVec2};

use crate::video::Rect;

pub const MAX_CORNERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec2,
    pub max: DVec2,
}

impl From<Rect> for Aabb {
    fn from(rect: Rect) -> Self {
        Self { min: rect.origin().as_dvec2(), max: rect.end().as_dvec2() }
    }
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(center: DVec2, half: DVec2) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn swept(self, by: DVec2) -> Self {
        self.union(self.moved(by))
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Touching counts.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn longest_side(self) -> f64 {
        (self.max - self.min).max_element()
    }
}

/// One corner and a radius is a circle. Otherwise the radius is 0: a point, a segment, or a polygon going clockwise
/// on the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Convex {
    pub corners: ArrayVec<DVec2, MAX_CORNERS>,
    pub radius: f64,
}

impl Convex {
    #[inline]
    pub fn circle(center: DVec2, radius: f64) -> Self {
        let mut corners = ArrayVec::new();
        corners.push(center);
        Self { corners, radius }
    }

    /// `turn` is a unit vector.
    pub fn rectangle(center: DVec2, half: DVec2, turn: DVec2) -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        Self {
            corners: corners.into_iter().map(|corner| center + turn.rotate(DVec2::from(corner) * half)).collect(),
            radius: 0.0,
        }
    }

    /// From the corners of a convex figure in either order. A corner given twice in a row counts once.
    pub fn polygon(points: impl IntoIterator<Item = DVec2>) -> Self {
        let mut corners = ArrayVec::<DVec2, MAX_CORNERS>::new();
        for point in points {
            if corners.last() != Some(&point) && corners.first() != Some(&point) {
                corners.push(point);
            }
        }
        if twice_area(&corners) < 0.0 {
            corners.reverse();
        }
        Self { corners, radius: 0.0 }
    }

    /// A circle stays one, and takes the smaller scale.
    pub fn transformed(&self, transform: DAffine2) -> Self {
        let scale = transform.matrix2.x_axis.length().min(transform.matrix2.y_axis.length());
        Self {
            radius: self.radius * scale,
            ..Self::polygon(self.corners.iter().map(|&corner| transform.transform_point2(corner)))
        }
    }

    #[inline]
    pub fn moved(&self, by: DVec2) -> Self {
        let mut moved = self.clone();
        moved.corners.iter_mut().for_each(|corner| *corner += by);
        moved
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let each = self.corners.iter().map(|&corner| Aabb { min: corner, max: corner });
        each.fold(Aabb::EMPTY, Aabb::union).grown(self.radius)
    }

    /// A point has none, and collides with nothing.
    pub fn has_extent(&self) -> bool {
        self.corners.len() > 1 || self.radius > 0.0
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        super::sweep::sweep(self, DVec2::ZERO, other).is_some()
    }

    /// Each side's ends. A segment has two sides, and a point none.
    pub fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let count = if self.corners.len() > 1 { self.corners.len() } else { 0 };
        (0..count).map(move |index| (self.corners[index], self.corners[(index + 1) % count]))
    }

    /// How far its corners reach in a direction.
    #[inline]
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.corners.iter().map(|corner| corner.dot(direction)).fold(f64::NEG_INFINITY, f64::max)
    }
}

/// The unit vector out of a side.
pub fn outward((from, to): (DVec2, DVec2)) -> DVec2 {
    // Dividing, unlike `normalize`, gives exactly 1 for a level or upright side.
    let length = from.distance(to);
    if length > 0.0 { (from - to).perp() / length } else { DVec2::NEG_Y }
}

fn twice_area(corners: &[DVec2]) -> f64 {
    corners.windows(2).map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0])).sum()
}

/// Cuts any simple polygon into convex pieces.
pub fn decompose(points: &[DVec2]) -> Vec<Convex> {
    let turn_at = |index: usize| {
        let [a, b, c] = [0, 1, 2].map(|step| points[(index + step) % points.len()]);
        (b - a).perp_dot(c - b)
    };
    let all_turn = |sign: f64| (0..points.len()).all(|index| turn_at(index) * sign > 0.0);
    if points.len() <= MAX_CORNERS && (points.len() < 3 || all_turn(1.0) || all_turn(-1.0)) {
        return Vec::from_iter((!points.is_empty()).then(|| Convex::polygon(points.iter().copied())));
    }
    let mut triangles: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| point.to_array()), &[], &mut triangles);
    triangles.chunks(3).map(|triangle| Convex::polygon(triangle.iter().map(|&index| points[index as usize]))).collect()
}
