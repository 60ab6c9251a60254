//! Polygons, thick lines and ellipses. Each is recorded as runs along rows, so no pixel of one is drawn twice.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};

use super::DisplayList;
use crate::video::command::Shape;
use crate::video::{Color, Paint, Rect, to_pixel};

/// What each counts as covering, on each row of its figure.
const COST_PER_SIDE: u64 = 16;
const COST_PER_ELLIPSE: u64 = 64;

/// Of the disc that joins two thick lines.
const JOINT_CORNERS: u32 = 12;

/// The first pixel whose centre is not before a coordinate.
fn first_pixel_from(coordinate: f64) -> i32 {
    -to_pixel(0.5 - coordinate)
}

fn sides_of(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl DisplayList {
    /// How many rows of the screen a figure crosses, if it keeps within `margin` of its corners.
    pub fn rows_across(&self, corners: &[DVec2], margin: f64) -> usize {
        let reach = DVec2::splat(margin * self.zoom.map_or(1.0, |zoom| zoom.scale));
        let ends = corners.iter().map(|&corner| self.place(corner)).flat_map(|at| [at - reach, at + reach]);
        Rect::around(ends).intersection(self.clip).height() as usize
    }

    /// Fills the pixels whose centres it winds round.
    pub fn polygon(&mut self, corners: &[DVec2], color: Color, paint: Paint) {
        self.fill(sides_of(corners), color, paint);
    }

    /// A line `width` wide through the centres of some pixels. Its ends are square, and its bends round.
    pub fn stroke(&mut self, points: &[DVec2], is_closed: bool, width: f64, color: Color, paint: Paint) {
        let mut sides = Vec::new();
        let stretches = sides_of(points).take(points.len().saturating_sub(usize::from(!is_closed)));
        for (index, [from, to]) in stretches.enumerate() {
            let along = (to - from).try_normalize().unwrap_or(DVec2::X) / 2.0;
            let [start, end, aside] = [from + 0.5 - along, to + 0.5 + along, along.perp() * width];
            sides.extend(sides_of(&[start - aside, end - aside, end + aside, start + aside]));
            if is_closed || index > 0 {
                let turn = |corner: u32| DVec2::from_angle(TAU * f64::from(corner) / f64::from(JOINT_CORNERS));
                let joint: Vec<_> = (0..JOINT_CORNERS).map(|corner| from + 0.5 + turn(corner) * width / 2.0).collect();
                sides.extend(sides_of(&joint));
            }
        }
        self.fill(sides.into_iter(), color, paint);
    }

    fn fill(&mut self, sides: impl Iterator<Item = [DVec2; 2]>, color: Color, paint: Paint) {
        let mut placed = std::mem::take(&mut self.sides);
        placed.clear();
        placed.extend(sides.map(|ends| ends.map(|end| self.place(end))));
        let bounds = Rect::around(placed.iter().flatten().copied()).intersection(self.clip);
        if placed.iter().flatten().all(|end| end.is_finite()) && !bounds.is_empty() {
            self.covered += COST_PER_SIDE * placed.len() as u64 * bounds.height() as u64;
            let mut crossings = std::mem::take(&mut self.crossings);
            for y in bounds.top..if self.is_overfull() { bounds.top } else { bounds.bottom } {
                crossings.clear();
                crossings.extend(placed.iter().filter_map(|&side| crossing(side, f64::from(y) + 0.5)));
                crossings.sort_unstable();
                self.fill_row(y, &crossings, color, paint);
            }
            self.crossings = crossings;
        }
        self.sides = placed;
    }

    fn fill_row(&mut self, y: i32, crossings: &[(i32, i32)], color: Color, paint: Paint) {
        let (mut winding, mut left) = (0, 0);
        for &(x, turn) in crossings {
            if winding == 0 {
                left = x;
            }
            winding += turn;
            if winding == 0 {
                self.run(y, [left, x], color, paint);
            }
        }
    }

    fn run(&mut self, y: i32, [left, right]: [i32; 2], color: Color, paint: Paint) {
        let visible = Rect { left, top: y, right, bottom: y + 1 }.intersection(self.clip);
        if !visible.is_empty() {
            self.push(visible, paint, Some(Shape::Fill(color)));
        }
    }

    /// About the centre of a pixel, `2 * radii + 1` pixels across, and filled unless it has a `thickness`.
    pub fn ellipse(
        &mut self,
        center: DVec2,
        radii: DVec2,
        angle: f64,
        thickness: Option<f64>,
        color: Color,
        paint: Paint,
    ) {
        let to_screen =
            |radii: DVec2| self.to_screen() * DAffine2::from_scale_angle_translation(radii + 0.5, angle, center + 0.5);
        let outer = to_screen(radii);
        let hole =
            thickness.map(|thickness| radii - thickness).filter(|radii| radii.min_element() >= 0.0).map(to_screen);
        if !outer.is_finite() || radii.min_element() < 0.0 {
            return;
        }
        let square = Rect::new(-1, -1, 2, 2).corners();
        let bounds = Rect::around(square.map(|corner| outer.transform_point2(corner))).intersection(self.clip);
        let [outer, hole] = [Some(outer), hole].map(|to_screen| to_screen.map(|it| it.inverse()));
        for y in bounds.top..bounds.bottom {
            self.covered += COST_PER_ELLIPSE;
            match [outer, hole].map(|to_disc| chord(&to_disc?, f64::from(y) + 0.5)) {
                [Some([left, right]), Some([gap_left, gap_right])] => {
                    self.run(y, [left, gap_left], color, paint);
                    self.run(y, [gap_right, right], color, paint);
                }
                [Some(ends), None] => self.run(y, ends, color, paint),
                [None, _] => {}
            }
        }
    }
}

/// The first pixel to the right of a side on a row, and which way the side goes.
fn crossing([from, to]: [DVec2; 2], y: f64) -> Option<(i32, i32)> {
    // Two polygons that share a side must find one place for it.
    let (upper, lower, turn) = if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
    let x = || upper.x + (lower.x - upper.x) * (y - upper.y) / (lower.y - upper.y);
    (upper.y <= y && y < lower.y).then(|| (first_pixel_from(x()), turn))
}

/// The pixels of a row that `to_disc` takes to within 1 of the origin.
fn chord(to_disc: &DAffine2, y: f64) -> Option<[i32; 2]> {
    let (start, step) = (to_disc.transform_point2(DVec2::new(0.0, y)), to_disc.x_axis);
    let middle = -start.dot(step) / step.length_squared();
    let room = 1.0 - (start + step * middle).length_squared();
    let half = (room / step.length_squared()).sqrt();
    (room > 0.0).then(|| [middle - half, middle + half].map(first_pixel_from))
}
