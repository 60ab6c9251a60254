//! Drawing polygons and paths on the map, and moving their points.

use glam::DVec2;

use super::canvas::Handle;
use super::marks::HANDLE_REACH;
use super::{Editor, Pick, Selection, Tool};
use crate::editor::document::{Newcomer, Place};

/// The fewest points that make one.
fn least_points(is_closed: bool) -> usize {
    if is_closed { 3 } else { 2 }
}

impl Editor {
    pub(super) fn is_sketching(&self) -> bool {
        self.tool == Tool::Place && matches!(self.pick, Pick::Polygon | Pick::Path)
    }

    /// To halves of a cell, or else to pixels.
    pub(super) fn snapped(&self, point: DVec2, snaps: bool) -> DVec2 {
        let step =
            self.preview().filter(|_| snaps).map_or(DVec2::ONE, |preview| preview.area().grid.cell.as_dvec2() / 2.0);
        (point / step).round() * step
    }

    /// Adds a point of the layer to what is being drawn. A click on the first point or the last ends it.
    pub(super) fn sketch_to(&mut self, point: DVec2) {
        let is_near = |other: &DVec2| other.distance(point) <= HANDLE_REACH / self.view.zoom;
        if self.sketch.first().is_some_and(is_near) || self.sketch.last().is_some_and(is_near) {
            self.finish_sketch();
        } else {
            self.sketch.push(point);
        }
    }

    pub(super) fn finish_sketch(&mut self) -> Option<()> {
        let (points, is_closed) = (std::mem::take(&mut self.sketch), self.pick == Pick::Polygon);
        let (layer, _, grid, _) = self.working_layer().filter(|_| points.len() >= least_points(is_closed))?;
        let object = self.edit(|state| {
            let object = state.add_object(&layer, &grid, Newcomer::Bare, points[0], DVec2::ZERO)?;
            state.set_points(&object, &grid, is_closed, &points).map(|()| object)
        })?;
        self.selection = Selection::Entity(object);
        Some(())
    }

    /// Whether an object is closed, and where its points are in its layer. `None` unless it has points of its own.
    fn points_of(&self, object: &Place) -> Option<(bool, Vec<DVec2>)> {
        let (is_closed, _) = self.document.state.item(object)?.points()?;
        Some((is_closed, self.preview()?.object(object)?.1.outline.points().into()))
    }

    /// One on each point, and one between each two, in the layer's pixels.
    pub(super) fn point_handles(&self, object: &Place) -> Vec<(Handle, DVec2)> {
        let (is_closed, points) = self.points_of(object).unwrap_or_default();
        let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        let between =
            points.iter().zip(ends).enumerate().map(|(index, (from, &to))| (Handle::Side(index), from.midpoint(to)));
        points.iter().enumerate().map(|(index, &point)| (Handle::Point(index), point)).chain(between).collect()
    }

    /// Does nothing if too few points would be left.
    pub(super) fn change_points(&mut self, object: &Place, change: impl FnOnce(&mut Vec<DVec2>)) -> Option<()> {
        let ((is_closed, before), grid) = (self.points_of(object)?, self.preview()?.area().grid);
        let mut points = before.clone();
        change(&mut points);
        let is_same = points.len() == before.len() && points.iter().zip(&before).all(|(a, b)| a.abs_diff_eq(*b, 1e-3));
        if is_same || points.len() < least_points(is_closed) {
            return None;
        }
        self.stroke(|state| state.set_points(object, &grid, is_closed, &points))
    }
}
