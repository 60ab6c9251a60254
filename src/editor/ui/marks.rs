//! What is drawn over the map: outlines, names, handles and the selection.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use glam::{DVec2, IVec2};

use super::canvas::{Handle, block};
use super::{ACCENT, Drag, Editor, Selection, Tool};
use crate::editor::document::{KindInfo, Place};
use crate::map::{Grid, Object, Outline, Projection};
use crate::video::Rect;

/// In the window's pixels.
pub const HANDLE_REACH: f64 = 7.0;

/// A closed line, in halves of a size.
const BOX: [(f64, f64); 5] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];

/// Behind lines and names, so that they can be read on any art.
const SHADE: Color32 = Color32::from_black_alpha(170);

pub fn draw_line(painter: &Painter, points: Vec<Pos2>, color: Color32) {
    painter.line(points.clone(), Stroke::new(3.0, SHADE));
    painter.line(points, Stroke::new(1.0, color));
}

fn draw_name(painter: &Painter, middle: Pos2, name: &str) {
    let words = painter.layout_no_wrap(name.into(), FontId::proportional(12.0), Color32::WHITE);
    let place = Align2::CENTER_CENTER.anchor_size(middle, words.size());
    painter.rect_filled(place.expand2(egui::vec2(3.0, 0.0)), 2.0, Color32::from_black_alpha(210));
    painter.galley(place.min, words, Color32::WHITE);
}

impl Editor {
    /// Where the handles of an object show.
    pub(super) fn handles(&self, object: &Place) -> Vec<(Handle, DVec2)> {
        let on_points = self.point_handles(object);
        let Some((preview, (layer, object))) =
            self.preview().and_then(|preview| Some((preview, preview.object(object)?)))
        else {
            return Vec::new();
        };
        let origin = self.view.origin_of(preview.area(), layer);
        let place = |offset: DVec2| origin + placed(object, offset);
        let (half, gap) = (object.size / 2.0, HANDLE_REACH / self.view.zoom);
        let handles =
            [(Handle::Corner, place(half + gap / 2.0)), (Handle::Turn, place(DVec2::new(0.0, -half.y - 3.0 * gap)))];
        handles
            .into_iter()
            .filter(|_| matches!(object.outline, Outline::Box | Outline::Ellipse))
            .chain(on_points.into_iter().map(|(handle, point)| (handle, origin + point)))
            .collect()
    }

    /// The outlines of objects, and what is selected.
    pub(super) fn draw_marks(&self, painter: &Painter) {
        let Some(preview) = self.preview() else {
            let words = if self.previews.error.is_some() {
                "This map cannot be shown. The log says why."
            } else {
                "There are no levels yet. File > New level makes one."
            };
            painter.text(
                painter.clip_rect().center(),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(16.0),
                Color32::GRAY,
            );
            return;
        };
        let (area, view) = (preview.area(), &self.view);
        let (grid, origin) = self.shown_grid(area);
        let line = |points: &mut dyn Iterator<Item = DVec2>, color| {
            draw_line(painter, points.map(|point| view.to_window(point) + egui::vec2(0.5, 0.5)).collect(), color);
        };
        let outline =
            |cells: Rect, color| line(&mut block_outline(&grid, cells).into_iter().map(|point| point + origin), color);
        outline(area.cells, Color32::GRAY);

        let selected = if let Selection::Entity(object) = &self.selection { Some(object) } else { None };
        let chosen = selected.and_then(|object| preview.object(object)).map(|(_, object)| object);
        for (layer, object) in area
            .layers
            .iter()
            .filter(|layer| layer.visible)
            .flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)))
        {
            let (is_chosen, origin) =
                (chosen.is_some_and(|chosen| std::ptr::eq(chosen, object)), view.origin_of(area, layer));
            let sprite = self.kind_of(object).and_then(KindInfo::sprite_box);
            if let Some((offset, size)) = sprite.filter(|_| is_chosen && object.size == DVec2::ZERO) {
                let place = |share: DVec2| origin + placed(object, offset + share * size / 2.0);
                line(&mut BOX.into_iter().map(|share| place(share.into())), ACCENT);
            }
            let points = object_outline(object, 4.0 / view.zoom);
            if Rect::around(points.iter().map(|&point| point + origin)).grown(1).intersection(view.seen()).is_empty() {
                continue;
            }
            line(
                &mut points.into_iter().map(|point| point + origin),
                if is_chosen { ACCENT } else { Color32::from_rgb(110, 220, 255) },
            );
            if object.tile.is_none() && sprite.is_none() {
                // In LDtk its name is only a long id.
                let name = if object.name.is_empty() || self.document.state.is_ldtk(&self.map) {
                    &object.class
                } else {
                    &object.name
                };
                let lift = if object.size.max_element() * view.zoom < 24.0 { 20.0 } else { 0.0 };
                if !name.is_empty() {
                    draw_name(painter, view.to_window(object.center + origin) - egui::vec2(0.0, lift), name);
                }
            }
        }
        for (handle, at) in
            selected.filter(|_| self.tool == Tool::Move).map(|object| self.handles(object)).unwrap_or_default()
        {
            let (side, rounding) = match handle {
                Handle::Side(_) => (7.0, 4.0),
                Handle::Turn => (10.0, 5.0),
                _ => (10.0, 0.0),
            };
            let square = egui::Rect::from_center_size(view.to_window(at), egui::Vec2::splat(side));
            painter.rect(square, rounding, ACCENT, (1.0, SHADE), egui::StrokeKind::Inside);
        }
        if !self.sketch.is_empty() {
            let next = view.pointer.map(|at| self.snapped(at - origin, view.snaps));
            line(&mut self.sketch.iter().copied().chain(next).map(|point| point + origin), ACCENT);
        }
        self.marked.into_iter().for_each(|cells| outline(cells, ACCENT));
        if let Some(cell) =
            view.pointer.and_then(|at| self.cell_at(at)).filter(|_| self.tool != Tool::Move && !self.is_sketching())
        {
            outline(block(if let Some(Drag::Block(from, _)) = self.drag { from } else { cell }, cell), Color32::WHITE);
        }
    }
}

/// Where in its layer a point of an object lies, given from the middle of the upright object.
fn placed(object: &Object, offset: DVec2) -> DVec2 {
    object.center + DVec2::from_angle(object.angle).rotate(offset)
}

/// A closed line around a block of cells.
fn block_outline(grid: &Grid, cells: Rect) -> Vec<DVec2> {
    let last = cells.end() - 1;
    let mut corners = match grid.projection {
        _ if cells.area() == 1 => grid.cell_outline(last).to_vec(),
        Projection::Isometric { .. } => {
            let ends =
                [(cells.left, cells.top, 0), (last.x, cells.top, 1), (last.x, last.y, 3), (cells.left, last.y, 4)];
            ends.map(|(x, y, corner)| grid.cell_outline(IVec2::new(x, y))[corner]).to_vec()
        }
        _ => grid.pixel_bounds(cells).corners().to_vec(),
    };
    corners.push(corners[0]);
    corners.dedup();
    corners
}

/// A point is shown as a box of `least` to each side.
pub fn object_outline(object: &Object, least: f64) -> Vec<DVec2> {
    let place = |share: DVec2| placed(object, share * (object.size.abs() / 2.0).max(DVec2::splat(least)));
    match &object.outline {
        Outline::Polyline(points) => points.clone(),
        Outline::Polygon(points) => points.iter().chain(points.first()).copied().collect(),
        Outline::Ellipse => {
            (0..=24).map(|step| place(DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 24.0))).collect()
        }
        Outline::Box | Outline::Point => BOX.map(|share| place(share.into())).to_vec(),
    }
}
