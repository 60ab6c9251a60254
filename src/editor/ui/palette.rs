//! The tiles and the kinds of entity that can be placed.

use egui::{Color32, Sense, Stroke, Ui};
use glam::{DVec2, IVec2};

use super::canvas::block;
use super::terrains::draw_pattern;
use super::thumbnails::Thumbnails;
use super::tile_form::TileForm;
use super::{ACCENT, Dialog, Editor, Pick, Selection, Tool};
use crate::editor::document::{Place, Stamp};
use crate::map::Cell;

/// In halvings or doublings of the usual size.
const MOST_ZOOM: i32 = 3;

#[derive(Default)]
pub struct Palette {
    pub thumbnails: Thumbnails,
    /// Whether a click on a tile marks it with the chosen terrain.
    pub marks_tiles: bool,
    /// The tab that is open: a tileset's index, or `None` for the entities.
    tab: Option<usize>,
    has_chosen_tab: bool,
    /// The corner that a drag over the tiles began at.
    anchor: IVec2,
    zoom: i32,
}

impl Palette {
    pub fn open_tab(&mut self, tileset: usize) {
        (self.tab, self.has_chosen_tab) = (Some(tileset), true);
    }

    fn zoom_by(&mut self, steps: i32) {
        self.zoom = (self.zoom + steps).clamp(-MOST_ZOOM, MOST_ZOOM);
    }

    /// The room for a tile of some size, with the gap after it.
    fn slot(&self, tile: glam::Vec2) -> egui::Vec2 {
        let usual = if tile.max_element() <= 16.0 { 2.0 } else { (64.0 / tile.max_element()).min(1.0) };
        let zoom = (1 << (self.zoom + MOST_ZOOM)) as f32 / (1 << MOST_ZOOM) as f32;
        ((tile * usual * zoom).max(glam::Vec2::splat(4.0)) + 1.0).to_array().into()
    }
}

impl Editor {
    pub(super) fn show_palette(&mut self, ui: &mut Ui) {
        let tilesets = self.preview().map(|preview| preview.tilesets()).unwrap_or_default();
        if !self.palette.has_chosen_tab || self.palette.tab >= Some(tilesets.len()) {
            self.palette.tab = (!tilesets.is_empty()).then_some(0);
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let names = self.previews.shown.iter().flat_map(|preview| {
                tilesets.iter().map(|&(_, index)| preview.level.tilesets[index as usize].name.as_str())
            });
            for (tab, name) in names.enumerate().map(|(tab, name)| (Some(tab), name)).chain([(None, "Entities")]) {
                self.palette.has_chosen_tab |= ui.selectable_value(&mut self.palette.tab, tab, name).clicked();
            }
            if ui.button("+ Tileset").clicked() {
                self.dialog = self.tileset_dialog();
            }
        });
        let Some((first, index)) = self.palette.tab.map(|tab| tilesets[tab]) else {
            egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| self.show_kinds(ui));
            return;
        };
        let tileset = self.document.state.locate_tile(&Place::root(&self.map), first).map(|(tileset, _)| tileset);
        self.show_tile_buttons(ui, tileset.is_some());
        tileset.iter().for_each(|tileset| self.show_terrains(ui, tileset));
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| self.show_tiles(ui, (first, index), tileset));
    }

    fn show_tile_buttons(&mut self, ui: &mut Ui, can_be_edited: bool) {
        ui.horizontal(|ui| {
            for (steps, name) in [(-1, "Zoom out"), (1, "Zoom in")] {
                if ui.button(name).on_hover_text("Or Ctrl and the wheel").clicked() {
                    self.palette.zoom_by(steps);
                }
            }
            let tile = self.brush.repeated(IVec2::ZERO).tile;
            if ui.add_enabled(can_be_edited && tile != 0, egui::Button::new("Edit tile")).clicked() {
                self.dialog = Some(Dialog::Tile(TileForm::new(tile)));
            }
        });
    }

    fn show_tiles(&mut self, ui: &mut Ui, (first, index): (u32, u32), tileset: Option<Place>) -> Option<()> {
        let image = self.preview()?.level.tilesets[index as usize].image.clone();
        let count = image.frames.len() as i32;
        let slot =
            self.palette.slot(image.frames.iter().fold(IVec2::ONE, |size, frame| size.max(frame.size())).as_vec2());
        let stated = tileset.as_ref().and_then(|tileset| self.document.state.item(tileset)?.number("columns"));
        let columns = stated.filter(|&columns| columns >= 1.0).unwrap_or((ui.available_width() / slot.x).into());
        let columns = (columns as i32).clamp(1, count.max(1));
        let whole = IVec2::new(columns, (count + columns - 1) / columns);
        let (room, response) =
            ui.allocate_exact_size(slot * egui::Vec2::from(whole.as_vec2().to_array()), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Tiles"));
        if response.hovered() {
            self.palette.zoom_by(ui.input(|input| input.events.iter().map(zoom_steps).sum()));
        }

        let in_slots = |point: egui::Pos2| glam::Vec2::from(<[f32; 2]>::from((point - room.min) / slot)).as_dvec2();
        let slot_at = |point| in_slots(point).as_ivec2().min(whole - 1).max(IVec2::ZERO);
        let id_of = |at: IVec2| Some(at.y * columns + at.x).filter(|&id| id < count).map(i32::cast_unsigned);
        let marking = tileset.and_then(|tileset| self.marking(&tileset));
        if let Some((point, id)) =
            response.interact_pointer_pos().and_then(|point| Some((point, id_of(slot_at(point))?)))
        {
            if ui.input(|input| input.pointer.any_pressed()) {
                self.palette.anchor = slot_at(point);
            }
            let cell = |at| Cell { tile: id_of(at).map_or(0, |id| first + id), ..Cell::default() };
            match &marking {
                Some(marking) => {
                    self.mark(marking, id, (in_slots(point) - slot_at(point).as_dvec2()) * 2.0 - DVec2::ONE)
                }
                None => self.choose_tiles(Stamp::take(block(self.palette.anchor, slot_at(point)), cell), first + id),
            }
        }

        let seen = block(slot_at(ui.clip_rect().min), slot_at(ui.clip_rect().max));
        for (at, id) in seen.points().filter_map(|at| Some((at, id_of(at)?))) {
            let corner = room.min.round() + slot * egui::Vec2::from(at.as_vec2().to_array());
            let place = egui::Rect::from_min_size(corner, slot - egui::Vec2::splat(1.0));
            ui.painter().rect_filled(place, 0.0, Color32::from_gray(50));
            self.palette.thumbnails.draw(ui, &image, id as usize, place);
            if let Some((_, set)) = &marking {
                draw_pattern(ui.painter(), set, id, place);
            } else if self.brush.cells.iter().take(1024).any(|cell| cell.tile == first + id) {
                ui.painter().rect_stroke(place, 0.0, Stroke::new(2.0, ACCENT), egui::StrokeKind::Inside);
            }
        }
        Some(())
    }

    fn choose_tiles(&mut self, brush: Stamp, shown: u32) {
        (self.brush, self.selection) = (brush, Selection::Tile(shown));
        if !matches!(self.tool, Tool::Rectangle | Tool::Fill) && (self.tool, &self.pick) != (Tool::Place, &Pick::Tile) {
            self.take_tool(Tool::Brush);
        }
    }

    fn show_kinds(&mut self, ui: &mut Ui) {
        let kinds = self.kinds.iter().map(|kind| {
            (Pick::Kind(kind.name.clone()), kind.name.clone(), kind.image.clone().zip(Some(kind.frame as usize)))
        });
        let others = [
            (Pick::Rectangle, "A plain rectangle"),
            (Pick::Point, "A point"),
            (Pick::Polygon, "A polygon"),
            (Pick::Path, "A path"),
            (Pick::Tile, "The brush's tile"),
        ]
        .map(|(pick, name)| (pick, name.into(), None));
        for (pick, name, image) in kinds.chain(others).collect::<Vec<_>>() {
            ui.horizontal(|ui| {
                let (room, picture) = ui.allocate_exact_size(egui::vec2(32.0, 24.0), Sense::click());
                image.iter().for_each(|(image, frame)| self.palette.thumbnails.draw(ui, image, *frame, room));
                if ui.selectable_label(self.pick == pick && self.tool == Tool::Place, name).clicked()
                    || picture.clicked()
                {
                    self.pick = pick;
                    self.take_tool(Tool::Place);
                }
            });
        }
    }
}

fn zoom_steps(event: &egui::Event) -> i32 {
    match event {
        egui::Event::MouseWheel { delta, modifiers, .. } if modifiers.command => delta.y.signum() as i32,
        _ => 0,
    }
}
