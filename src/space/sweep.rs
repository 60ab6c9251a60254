//! When a moving figure first touches another, and which way it can go on.

use glam::DVec3;

use super::figure::{Separation, Triangle};
use super::{Capsule, Figure, SLOP};

/// A gap that is this near to what is sought has reached it.
const PRECISION: f64 = 1e-9;

/// A face takes one step. A graze is the worst case, and each of its steps still leaves only a quarter of the gap.
const MOST_STEPS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// From 0 to 1 over the move.
    pub time: f64,
    pub point: DVec3,
    /// It points at the figure that moves.
    pub normal: DVec3,
}

impl Contact {
    /// Of two at one time, the one that is more like ground comes first. The rest only breaks ties.
    pub fn precedes(&self, other: &Self) -> bool {
        let key =
            |Self { time, point, normal }: &Self| [*time, -normal.y, normal.x, normal.z, point.x, point.y, point.z];
        key(self) < key(other)
    }

    /// As the other figure has it.
    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    separation: Separation,
}

impl From<Moment> for Contact {
    fn from(Moment { time, separation }: Moment) -> Self {
        Self { time, point: separation.point, normal: separation.normal }
    }
}

/// Newton's method, from `now` until the gap is down to `level`.
///
/// The gap between convex figures is convex in time, so it never falls below its tangent. A step therefore never passes
/// the contact, and a tangent that stays above `level` until `latest` proves that there is none.
#[inline]
fn approach(
    mut now: Moment,
    by: DVec3,
    level: f64,
    latest: f64,
    separation: &impl Fn(DVec3) -> Separation,
) -> Option<Moment> {
    for _ in 0..MOST_STEPS {
        let left = now.separation.gap - level;
        if left <= PRECISION {
            break;
        }
        let closing = -now.separation.normal.dot(by);
        if closing <= 0.0 || left > closing * (latest - now.time) {
            return None;
        }
        let time = now.time + left / closing;
        now = Moment { time, separation: separation(by * time) };
    }
    Some(now)
}

/// When the gap closes, if that is by `latest` and the whole move would sink deeper than the slop.
/// `separation` is given how far the figure has moved.
#[inline]
fn sweep(start: Separation, by: DVec3, latest: f64, separation: impl Fn(DVec3) -> Separation) -> Option<Contact> {
    let touch = approach(Moment { time: 0.0, separation: start }, by, 0.0, latest + PRECISION, &separation)?;
    let too_deep = (start.gap - 10.0 * PRECISION).min(-SLOP);
    approach(touch, by, too_deep, 1.0, &separation).map(|_| touch.into())
}

/// The same, but figures that overlap already meet at once, whichever way they go.
pub fn meet(by: DVec3, separation: impl Fn(DVec3) -> Separation) -> Option<Contact> {
    let start = separation(DVec3::ZERO);
    if start.gap < -SLOP {
        Some(Moment { time: 0.0, separation: start }.into())
    } else {
        sweep(start, by, 1.0, separation)
    }
}

impl Figure {
    /// Whether a moving capsule's line stays further than `distance` from a triangle's plane. That rules out most of a
    /// floor that is being walked on.
    #[inline]
    pub fn stays_clear(&self, capsule: &Capsule, by: DVec3, distance: f64) -> bool {
        let Self::Triangle(triangle) = self else { return false };
        let [least, most] = triangle.heights(capsule);
        let rise = triangle.normal.dot(by);
        least + rise.min(0.0) > distance || most + rise.max(0.0) < -distance
    }

    /// One that the capsule starts more than `depth` inside is not met.
    #[inline]
    pub fn sweep(&self, capsule: &Capsule, by: DVec3, latest: f64, depth: f64) -> Option<Contact> {
        let start = Some(self.separation(capsule)).filter(|start| start.gap >= -depth)?;
        sweep(start, by, latest, |moved| self.separation(&capsule.moved(moved)))
    }

    /// A ray that starts inside a figure meets it at once.
    pub fn cast(&self, from: DVec3, by: DVec3) -> Option<Contact> {
        match self {
            Self::Triangle(triangle) => triangle.cast(from, by),
            Self::Upright(_) => meet(by, |moved| self.separation(&Capsule::sphere(from + moved, 0.0))),
        }
    }
}

impl Triangle {
    fn cast(&self, from: DVec3, by: DVec3) -> Option<Contact> {
        let closing = -self.normal.dot(by);
        let time = self.normal.dot(from - self.corners[0]) / closing;
        let point = from + by * time;
        // Each side is taken to be a little further out, so that no ray slips between two triangles.
        let is_inside =
            |(start, side): (DVec3, DVec3)| side.cross(point - start).dot(self.normal) >= -PRECISION * side.length();
        let is_hit = (0.0..=1.0).contains(&time) && self.sides().into_iter().all(is_inside);
        is_hit.then(|| Contact { time: time + 0.0, point, normal: self.normal * closing.signum() })
    }
}

/// The nearest to `wish` that goes into none of some planes: itself, or along one, or along the crease of two.
pub fn deflected(wish: DVec3, normals: &[DVec3]) -> DVec3 {
    let rounding = -1e-12 * wish.length();
    let is_free = |way: &DVec3| normals.iter().all(|normal| normal.dot(*way) >= rounding);
    if is_free(&wish) {
        return wish;
    }
    let along_planes = normals.iter().map(|&normal| wish.reject_from_normalized(normal));
    let along_creases = normals.iter().enumerate().flat_map(|(index, first)| {
        let creases = normals[..index].iter().filter_map(|&second| first.cross(second).try_normalize());
        creases.map(|crease| wish.project_onto_normalized(crease))
    });
    let longer = |best: DVec3, way: DVec3| if way.length_squared() > best.length_squared() { way } else { best };
    along_planes.chain(along_creases).filter(is_free).fold(DVec3::ZERO, longer)
}
