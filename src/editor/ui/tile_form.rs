//! The dialog in which a tile gets its collision shapes and its animation.

use std::sync::Arc;

use egui::{Color32, DragValue, PointerButton, Pos2, Sense, Ui};
use glam::DVec2;

use super::marks::{HANDLE_REACH, draw_line, object_outline};
use super::{ACCENT, Editor};
use crate::editor::document::{Place, TileShape};
use crate::map::Object;
use crate::video::{Image, Rect};

/// Of the tile's longer side, in the window's pixels.
const SHOWN_SIDE: f64 = 288.0;
const USUAL_MILLISECONDS: u32 = 150;

#[derive(Clone, Copy, PartialEq)]
enum Pen {
    Box,
    Ellipse,
    Polygon,
}

pub struct TileForm {
    /// In the map that is shown.
    number: u32,
    pen: Pen,
    /// Of the shape that is being drawn, in the tile's pixels.
    points: Vec<DVec2>,
}

/// A tile, as the document and as the preview have it.
struct Subject {
    tileset: Place,
    id: u32,
    image: Arc<Image>,
    shapes: Vec<Object>,
}

impl TileForm {
    pub fn new(number: u32) -> Self {
        Self { number, pen: Pen::Box, points: Vec::new() }
    }

    /// Gives the shape once it is finished. `reach` is how near to a point a click must be.
    fn follow(&mut self, response: &egui::Response, at: DVec2, reach: f64) -> Option<TileShape> {
        let is_pressed = response.hovered() && response.ctx.input(|input| input.pointer.primary_pressed());
        let is_near = |point: &DVec2| point.distance(at) <= reach;
        let is_at_an_end = self.points.first().is_some_and(is_near) || self.points.last().is_some_and(is_near);
        match self.pen {
            Pen::Polygon if is_pressed && is_at_an_end => {
                Some(std::mem::take(&mut self.points)).filter(|points| points.len() >= 3).map(TileShape::Polygon)
            }
            _ if is_pressed => {
                self.points.push(at);
                None
            }
            Pen::Box | Pen::Ellipse if !response.ctx.input(|input| input.pointer.primary_down()) => {
                let corners = [self.points.pop().filter(|from| from.cmpne(at).all())?, at];
                Some(if self.pen == Pen::Box { TileShape::Box(corners) } else { TileShape::Ellipse(corners) })
            }
            _ => None,
        }
    }

    /// The line that shows what is being drawn.
    fn sketch(&self, at: DVec2) -> Vec<DVec2> {
        match (self.pen, self.points.first()) {
            (Pen::Box | Pen::Ellipse, Some(&from)) => vec![from, from.with_x(at.x), at, from.with_y(at.y), from],
            _ => self.points.iter().copied().chain([at]).collect(),
        }
    }
}

impl Editor {
    fn subject(&self, number: u32) -> Option<Subject> {
        let preview = self.preview()?;
        let (tileset, id) = self.document.state.locate_tile(&Place::root(&self.map), number)?;
        let image = preview.level.locate(preview.area(), number)?.0.image.clone();
        let shapes = preview.level.tile(preview.area(), number).map(|tile| tile.shapes.clone()).unwrap_or_default();
        Some(Subject { tileset, id, image, shapes })
    }

    /// Returns whether it is done with.
    pub(super) fn show_tile_form(&mut self, ui: &mut Ui, form: &mut TileForm) -> bool {
        let Some(tile) = self.subject(form.number) else { return true };
        ui.heading(format!("Tile {}", form.number));
        ui.horizontal(|ui| {
            for (pen, name) in [(Pen::Box, "Box"), (Pen::Ellipse, "Ellipse"), (Pen::Polygon, "Polygon")] {
                if ui.selectable_value(&mut form.pen, pen, name).clicked() {
                    form.points.clear();
                }
            }
        });
        self.show_shapes(ui, form, &tile);
        ui.weak("Drag a box or an ellipse. Click a polygon's corners, and then its first again.\nThe right button removes a shape.");
        ui.separator();
        self.show_animation(ui, form.number - tile.id, &tile);
        ui.separator();
        ui.button("Close").clicked()
    }

    fn show_shapes(&mut self, ui: &mut Ui, form: &mut TileForm, tile: &Subject) {
        let size = tile.image.frames[tile.id as usize].size().as_dvec2().max(DVec2::ONE);
        let scale = SHOWN_SIDE / size.max_element();
        let (room, response) =
            ui.allocate_exact_size((size * scale).as_vec2().to_array().into(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Shapes of the tile"));
        ui.painter().rect_filled(room, 0.0, Color32::from_gray(50));
        self.palette.thumbnails.draw(ui, &tile.image, tile.id as usize, room);

        let to_window = |point: DVec2| room.min + egui::Vec2::from((point * scale).as_vec2().to_array());
        let draw =
            |points: Vec<DVec2>, color| draw_line(ui.painter(), points.into_iter().map(to_window).collect(), color);
        tile.shapes.iter().for_each(|shape| draw(object_outline(shape, 0.5), ACCENT));
        let to_tile = |point: Pos2| DVec2::new((point.x - room.left()).into(), (point.y - room.top()).into()) / scale;
        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()).map(to_tile) else { return };
        let at = pointer.round().clamp(DVec2::ZERO, size);
        draw(form.sketch(at), Color32::WHITE);

        if let Some(shape) = form.follow(&response, at, HANDLE_REACH / scale) {
            self.edit(|state| state.add_tile_shape(&tile.tileset, tile.id, &shape));
        }
        let is_under = |shape: &Object| Rect::around(object_outline(shape, 0.5)).contains(pointer.floor().as_ivec2());
        if response.clicked_by(PointerButton::Secondary)
            && std::mem::take(&mut form.points).is_empty()
            && let Some(rank) = tile.shapes.iter().rposition(is_under)
        {
            self.edit(|state| state.remove_tile_shape(&tile.tileset, tile.id, rank));
        }
    }

    /// `first` is the number of the tileset's first tile.
    fn show_animation(&mut self, ui: &mut Ui, first: u32, tile: &Subject) {
        let before = self.document.state.tile_animation(&tile.tileset, tile.id);
        let (mut frames, last_id) = (before.clone(), tile.image.frames.len() as u32 - 1);
        egui::ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
            frames.retain_mut(|(id, milliseconds)| {
                let row = ui.horizontal(|ui| {
                    let (room, _) = ui.allocate_exact_size(egui::Vec2::splat(24.0), Sense::hover());
                    self.palette.thumbnails.draw(ui, &tile.image, *id as usize, room);
                    let mut number = id.saturating_add(first);
                    if ui.add(DragValue::new(&mut number).range(first..=first + last_id).prefix("tile ")).changed() {
                        *id = number - first;
                    }
                    ui.add(DragValue::new(milliseconds).suffix(" ms"));
                    !ui.small_button("×").clicked()
                });
                row.inner
            });
        });
        if ui.button("+ Frame").on_hover_text("Adds the next tile to this one's animation").clicked() {
            let next = frames.last().map(|&(id, milliseconds)| (id.saturating_add(1).min(last_id), milliseconds));
            frames.push(next.unwrap_or((tile.id, USUAL_MILLISECONDS)));
        }
        if frames != before {
            self.stroke(|state| state.set_tile_animation(&tile.tileset, tile.id, &frames));
        }
    }
}
