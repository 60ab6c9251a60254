//! When and where a moving figure first touches a still one.
//!
//! Figures may touch exactly, and may even overlap by the slop, without colliding. That is what lets a body rest on
//! a whole-numbered floor and slide past the seams in it.

use glam::DVec2;

use super::convex::{Convex, outward};

/// In pixels: far above rounding errors, and far below anything that shows.
pub const SLOP: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// From 0 to 1, along the move.
    pub time: f64,
    pub point: DVec2,
    /// A unit vector, from the still figure towards the moving one.
    pub normal: DVec2,
    /// How far they overlap along the normal. Past the slop, they did so from the start.
    pub depth: f64,
}

impl Contact {
    pub fn began_inside(&self) -> bool {
        self.depth > SLOP
    }
}

#[inline]
pub fn sweep(moving: &Convex, by: DVec2, still: &Convex) -> Option<Contact> {
    sweep_with_slop(moving, by, still, SLOP)
}

#[inline]
pub fn sweep_with_slop(moving: &Convex, by: DVec2, still: &Convex, slop: f64) -> Option<Contact> {
    if moving.radius > 0.0 {
        let (center, radius) = (moving.corners[0], moving.radius);
        let (time, normal, depth) = circle(center, radius + still.radius, by, still, slop)?;
        Some(Contact { time, point: center + by * time - normal * (radius - depth / 2.0).max(0.0), normal, depth })
    } else if still.radius > 0.0 {
        let contact = sweep_with_slop(still, -by, moving, slop)?;
        Some(Contact { point: contact.point + by * contact.time, normal: -contact.normal, ..contact })
    } else {
        let (time, normal, depth) = polygon(moving, by, still, slop)?;
        Some(Contact { time, point: meeting_point(&moving.moved(by * time), still, normal), normal, depth })
    }
}

/// Time, normal and depth.
type Touch = (f64, DVec2, f64);

/// A point against `still` grown by `radius`.
#[inline]
fn circle(center: DVec2, radius: f64, by: DVec2, still: &Convex, slop: f64) -> Option<Touch> {
    let (distance, direction) = distance_to(center, still);
    if distance < radius - slop {
        return Some((0.0, direction, radius - distance));
    }
    // Each candidate is judged by when it passes the slop, and reported at when it touches. Sides win ties.
    let mut first: Option<(f64, Touch)> = None;
    let mut consider =
        |deep: f64, touch| first = first.filter(|&(other, _)| other <= deep + 1e-12).or(Some((deep, touch)));
    for (from, to) in still.sides() {
        let normal = outward((from, to));
        let (gap, speed) = ((center - from).dot(normal) - radius, -by.dot(normal));
        let deep = (gap + slop) / speed;
        let along = (center + by * deep - from).dot(to - from);
        if speed > 0.0 && (0.0..1.0).contains(&deep) && (0.0..=(to - from).length_squared()).contains(&along) {
            consider(deep, ((gap / speed).max(0.0), normal, (-gap).max(0.0)));
        }
    }
    for &corner in &still.corners {
        let offset = center - corner;
        if let Some(deep) = enters_circle(offset, by, radius - slop).filter(|&deep| deep < 1.0) {
            let time = enters_circle(offset, by, radius).unwrap_or(deep);
            consider(deep, (time, (offset + by * time).normalize_or(direction), (radius - offset.length()).max(0.0)));
        }
    }
    first.map(|(_, touch)| touch)
}

/// When a point that is heading in comes within `radius` of the origin.
#[inline]
fn enters_circle(start: DVec2, by: DVec2, radius: f64) -> Option<f64> {
    let (approach, speed_squared) = (-start.dot(by), by.length_squared());
    if approach <= 0.0 {
        return None;
    }
    // From the nearest point of the line, which keeps precision where the textbook discriminant loses it.
    let nearest = approach / speed_squared;
    let half_chord_squared = radius * radius - (start + by * nearest).length_squared();
    (half_chord_squared > 0.0).then(|| (nearest - (half_chord_squared / speed_squared).sqrt()).max(0.0))
}

/// From a figure's corners and sides to a point, negative inside, and the way out.
#[inline]
fn distance_to(point: DVec2, figure: &Convex) -> (f64, DVec2) {
    let (mut nearest, mut shallowest) = (point - figure.corners[0], (f64::NEG_INFINITY, DVec2::NEG_Y));
    for (from, to) in figure.sides() {
        let (side, normal) = (to - from, outward((from, to)));
        let offset = point - from - side * ((point - from).dot(side) / side.length_squared()).clamp(0.0, 1.0);
        nearest = if offset.length_squared() < nearest.length_squared() { offset } else { nearest };
        let height = (point - from).dot(normal);
        shallowest = if height > shallowest.0 { (height, normal) } else { shallowest };
    }
    let is_inside = figure.corners.len() > 2 && shallowest.0 <= 0.0;
    if is_inside { shallowest } else { (nearest.length(), nearest.normalize_or(shallowest.1)) }
}

/// The outward directions of the sides, and of a segment's ends too.
fn axes(figure: &Convex) -> impl Iterator<Item = DVec2> {
    let ends = figure.sides().filter(|_| figure.corners.len() == 2).map(|side| outward(side).perp());
    figure.sides().map(outward).chain(ends)
}

/// Each normal along which two polygons just touch. Where a corner meets a corner there are several, all as true.
pub fn touching_normals(moving: &Convex, still: &Convex) -> impl Iterator<Item = DVec2> {
    let are_polygons = moving.radius == 0.0 && still.radius == 0.0;
    let normals = axes(still).chain(axes(moving).map(|axis| -axis));
    normals.filter(move |&normal| are_polygons && (moving.reach(-normal) + still.reach(normal)).abs() <= SLOP)
}

/// The separating-axis test, over time: they overlap while they do so along every axis.
fn polygon(moving: &Convex, by: DVec2, still: &Convex, slop: f64) -> Option<Touch> {
    let (mut last_to_close, mut first_to_open, mut time) = (None::<(f64, DVec2, f64)>, f64::INFINITY, 0.0_f64);
    let mut shallowest = None::<(f64, DVec2)>;
    for normal in axes(still).chain(axes(moving).map(|axis| -axis)) {
        let (gap, speed) = (-moving.reach(-normal) - still.reach(normal), -by.dot(normal));
        if gap >= -slop {
            if gap - speed >= -slop {
                return None;
            }
            let deep = (gap + slop) / speed;
            last_to_close =
                last_to_close.filter(|&(other, ..)| other >= deep).or(Some((deep, normal, (-gap).max(0.0))));
            time = time.max(gap / speed);
        } else {
            first_to_open = if speed < 0.0 { first_to_open.min((gap + slop) / speed) } else { first_to_open };
            shallowest = shallowest.filter(|&(other, _)| other <= -gap).or(Some((-gap, normal)));
        }
    }
    match last_to_close {
        Some((deep, normal, depth)) => (deep < first_to_open).then_some((time, normal, depth)),
        None => shallowest.map(|(depth, normal)| (0.0, normal, depth)),
    }
}

/// The middle of where two polygons that face each other along `normal` meet.
fn meeting_point(moving: &Convex, still: &Convex, normal: DVec2) -> DVec2 {
    let across = normal.perp();
    let face = |figure: &Convex, toward: DVec2| {
        let height = figure.reach(toward);
        let on_face = figure.corners.iter().filter(|corner| corner.dot(toward) > height - 100.0 * SLOP);
        let ends = on_face.map(|corner| corner.dot(across));
        (height, ends.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), end| (low.min(end), high.max(end))))
    };
    let ((moving_height, moving_ends), (still_height, still_ends)) = (face(moving, -normal), face(still, normal));
    let middle = (moving_ends.0.max(still_ends.0) + moving_ends.1.min(still_ends.1)) / 2.0;
    normal * (still_height - moving_height) / 2.0 + across * middle
}
