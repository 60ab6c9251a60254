//! The convex figures, and how far apart two of them are.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::Bounds;

/// How two figures lie. The normal points at the one that moves, and the point is on the other.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// Negative if they overlap.
    pub gap: f64,
    pub normal: DVec3,
    pub point: DVec3,
}

/// All that is within `radius` of an upright line. With no length, it is a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The line's lower end.
    pub low: DVec3,
    pub length: f64,
    pub radius: f64,
}

impl Capsule {
    pub fn sphere(center: DVec3, radius: f64) -> Self {
        Self { low: center, length: 0.0, radius }
    }

    #[inline]
    pub fn high(&self) -> DVec3 {
        self.low + DVec3::Y * self.length
    }

    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        Self { low: self.low + by, ..self }
    }

    /// Of its line.
    #[inline]
    pub fn core(&self) -> Bounds {
        Bounds { min: self.low, max: self.high() }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.core().grown(self.radius)
    }
}

/// All that is within `radius` of a box that turns only about y. Boxes, capsules and spheres are each one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Upright {
    pub center: DVec3,
    pub half: DVec3,
    /// The x and z of its own x axis.
    pub heading: DVec2,
    pub radius: f64,
}

impl From<Capsule> for Upright {
    #[inline]
    fn from(capsule: Capsule) -> Self {
        let half = DVec3::Y * (capsule.length / 2.0);
        Self { center: capsule.low + half, half, heading: DVec2::X, radius: capsule.radius }
    }
}

impl From<Bounds> for Upright {
    fn from(bounds: Bounds) -> Self {
        Self { center: bounds.center(), half: bounds.half(), heading: DVec2::X, radius: 0.0 }
    }
}

/// Clockwise from above.
#[inline]
fn turned(vector: DVec3, heading: DVec2) -> DVec3 {
    let level = heading.rotate(vector.xz());
    DVec3::new(level.x, vector.y, level.y)
}

impl Upright {
    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        Self { center: self.center + by, ..self }
    }

    #[inline]
    pub fn as_capsule(&self) -> Option<Capsule> {
        let capsule = Capsule { low: self.center - self.half, length: 2.0 * self.half.y, radius: self.radius };
        (self.radius > 0.0).then_some(capsule)
    }

    /// From a direction of its own to one of the world.
    #[inline]
    pub fn outwards(&self, vector: DVec3) -> DVec3 {
        turned(vector, self.heading)
    }

    #[inline]
    fn inwards(&self, vector: DVec3) -> DVec3 {
        turned(vector, self.heading * DVec2::new(1.0, -1.0))
    }

    /// How far its box goes along a direction of length 1.
    #[inline]
    fn reach(&self, direction: DVec3) -> f64 {
        self.inwards(direction).abs().dot(self.half)
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let DVec2 { x: along, y: across } = self.heading.abs();
        let level = self.half.xz() * along + self.half.zx() * across;
        Bounds::around(self.center, DVec3::new(level.x, self.half.y, level.y) + self.radius)
    }

    /// The capsule's line and radius are added to this figure, which leaves the distance of a point from a box.
    #[inline]
    fn separation(&self, capsule: &Capsule) -> Separation {
        let Self { center, half: line, .. } = Self::from(*capsule);
        let offset = self.inwards(center - self.center);
        let excess = offset.abs() - self.half - line;
        let outside = excess.max(DVec3::ZERO);
        let (distance, direction) = match outside.length() {
            distance if distance > 0.0 => (distance, outside / distance),
            _ => (excess.max_element(), DVec3::AXES[excess.max_position()]),
        };
        let normal = self.outwards(direction * offset.signum());
        let on_box = self.center + self.outwards(offset.clamp(-self.half, self.half));
        Separation { gap: distance - self.radius - capsule.radius, normal, point: on_box + normal * self.radius }
    }

    /// Of two boxes, by the axis that separates them most. That may be less than their distance, but has its sign.
    pub fn separation_of_box(&self, other: &Self) -> Separation {
        let offset = other.center - self.center;
        let point = self.center + self.outwards(self.inwards(offset).clamp(-self.half, self.half));
        let along = |axis: DVec3| {
            let distance = offset.dot(axis);
            Separation {
                gap: distance.abs() - self.reach(axis) - other.reach(axis),
                normal: axis * distance.signum(),
                point,
            }
        };
        let level_axes = [self, other].into_iter().flat_map(|one| [DVec3::X, DVec3::Z].map(|axis| one.outwards(axis)));
        level_axes.map(along).fold(along(DVec3::Y), |best, next| if next.gap > best.gap { next } else { best })
    }
}

/// Both of its sides collide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    /// Seen from this side, the corners go anticlockwise.
    pub normal: DVec3,
}

impl Triangle {
    /// `None` if it has no area.
    #[inline]
    pub fn new(corners: [DVec3; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let across = (b - a).cross(c - a);
        let length = across.length();
        // Below this its normal would be mostly rounding.
        (length > 1e-12 && length.is_finite()).then(|| Self { corners, normal: across / length })
    }

    /// A transform that mirrors keeps the front at the front.
    #[inline]
    pub fn corners_under(transform: &DAffine3, mirrors: bool, corners: [DVec3; 3]) -> [DVec3; 3] {
        let [a, b, c] = corners.map(|corner| transform.transform_point3(corner));
        if mirrors { [a, c, b] } else { [a, b, c] }
    }

    /// Each is where it starts, and the way to its end.
    #[inline]
    pub fn sides(&self) -> [(DVec3, DVec3); 3] {
        let [a, b, c] = self.corners;
        [(a, b - a), (b, c - b), (c, a - c)]
    }

    /// The least and the most that the capsule's line is in front of the plane.
    #[inline]
    pub fn heights(&self, capsule: &Capsule) -> [f64; 2] {
        let low = self.normal.dot(capsule.low - self.corners[0]);
        let high = low + self.normal.y * capsule.length;
        [low.min(high), low.max(high)]
    }

    #[inline]
    fn separation_of_point(&self, point: DVec3) -> Separation {
        let mut nearest = None::<(f64, DVec3)>;
        for (start, side) in self.sides() {
            let offset = point - start;
            if side.cross(offset).dot(self.normal) < 0.0 {
                let away = offset - side * (offset.dot(side) / side.length_squared()).clamp(0.0, 1.0);
                let squared = away.length_squared();
                nearest = nearest.filter(|&(least, _)| least <= squared).or(Some((squared, away)));
            }
        }
        match nearest {
            Some((squared, away)) if squared > 0.0 => {
                let gap = squared.sqrt();
                Separation { gap, normal: away / gap, point: point - away }
            }
            _ => {
                let height = self.normal.dot(point - self.corners[0]);
                let normal = if height < 0.0 { -self.normal } else { self.normal };
                Separation { gap: height.abs(), normal, point: point - self.normal * height }
            }
        }
    }

    /// For a line whose nearest point is at neither end, so that the distance is that on a plan, seen from above.
    fn separation_beside(&self, capsule: &Capsule) -> Separation {
        let spot = capsule.low.xz();
        let mut nearest = (f64::INFINITY, self.corners[0]);
        let mut is_within = true;
        for (start, side) in self.sides() {
            let offset = spot - start.xz();
            is_within &= offset.perp_dot(side.xz()) * self.normal.y > 0.0;
            let share = offset.dot(side.xz()) / side.xz().length_squared().max(f64::MIN_POSITIVE);
            let point = start + side * share.clamp(0.0, 1.0);
            let squared = point.xz().distance_squared(spot);
            if squared < nearest.0 {
                nearest = (squared, point);
            }
        }
        let point = nearest.1.with_y(nearest.1.y.clamp(capsule.low.y, capsule.high().y));
        let gap = nearest.0.sqrt();
        if is_within || gap < 1e-12 {
            // The line goes through it, and the way out is by its front.
            return Separation { gap: self.heights(capsule)[0], normal: self.normal, point };
        }
        Separation { gap, normal: (capsule.low - point).with_y(0.0) / gap, point }
    }

    /// The distance is convex along the line, so an end is nearest unless the triangle lies towards the other end.
    #[inline]
    fn separation(&self, capsule: &Capsule) -> Separation {
        let mut of_line = self.separation_of_point(capsule.low);
        if of_line.normal.y < 0.0 && capsule.length > 0.0 {
            of_line = self.separation_of_point(capsule.high());
            if of_line.normal.y > 0.0 {
                of_line = self.separation_beside(capsule);
            }
        }
        Separation { gap: of_line.gap - capsule.radius, ..of_line }
    }
}

/// What a capsule can meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Triangle(Triangle),
    Upright(Upright),
}

impl Figure {
    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Triangle(triangle) => Bounds::of(triangle.corners),
            Self::Upright(upright) => upright.bounds(),
        }
    }

    #[inline]
    pub fn separation(&self, capsule: &Capsule) -> Separation {
        match self {
            Self::Triangle(triangle) => triangle.separation(capsule),
            Self::Upright(upright) => upright.separation(capsule),
        }
    }
}
