//! The tiles and the kinds of entity that can be placed.

use std::sync::Arc;

use egui::{Color32, ColorImage, Sense, Stroke, TextureHandle, Ui};
use glam::IVec2;

use super::canvas::block;
use super::{ACCENT, Editor, Pick, Selection, Tool};
use crate::editor::document::{Place, Stamp};
use crate::map::Cell;
use crate::video::{Image, Rect};

const MOST_THUMBNAILS: usize = 8192;

/// Frames as egui's textures, each made when it is first seen.
#[derive(Default)]
pub struct Thumbnails {
    /// By the image's address and the frame. The image is held, so that no other can take its address.
    textures: rustc_hash::FxHashMap<(usize, usize), (Arc<Image>, TextureHandle)>,
    /// The tab that is open: a tileset's index, or `None` for the entities.
    tab: Option<usize>,
    has_chosen_tab: bool,
    /// The corner that a drag over the tiles began at.
    anchor: IVec2,
}

impl Thumbnails {
    pub fn open_tab(&mut self, tileset: usize) {
        (self.tab, self.has_chosen_tab) = (Some(tileset), true);
    }

    fn draw(&mut self, ui: &Ui, image: &Arc<Image>, frame: usize, room: egui::Rect) {
        let Some(texture) = image.frames.get(frame).filter(|texture| texture.size().min_element() > 0) else { return };
        if self.textures.len() > MOST_THUMBNAILS {
            self.textures.clear();
        }
        let (_, handle) = self.textures.entry((Arc::as_ptr(image).addr(), frame)).or_insert_with(|| {
            let pixels = ColorImage::from_rgba_unmultiplied(
                texture.size().as_usizevec2().into(),
                texture.to_rgba().as_flattened(),
            );
            (image.clone(), ui.ctx().load_texture("", pixels, egui::TextureOptions::NEAREST))
        });
        let size = handle.resolution_vec2() * (room.size() / handle.resolution_vec2()).min_elem();
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(handle.id(), egui::Rect::from_center_size(room.center(), size), whole, Color32::WHITE);
    }
}

impl Editor {
    pub(super) fn show_palette(&mut self, ui: &mut Ui) {
        let tilesets = self.preview().map(|preview| preview.tilesets()).unwrap_or_default();
        if !self.thumbnails.has_chosen_tab || self.thumbnails.tab >= Some(tilesets.len()) {
            self.thumbnails.tab = (!tilesets.is_empty()).then_some(0);
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let names = self.previews.shown.iter().flat_map(|preview| {
                tilesets.iter().map(|&(_, index)| preview.level.tilesets[index as usize].name.as_str())
            });
            for (tab, name) in names.enumerate().map(|(tab, name)| (Some(tab), name)).chain([(None, "Entities")]) {
                self.thumbnails.has_chosen_tab |= ui.selectable_value(&mut self.thumbnails.tab, tab, name).clicked();
            }
            if ui.button("+ Tileset").clicked() {
                self.dialog = self.tileset_dialog();
            }
        });
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| match self.thumbnails.tab {
            Some(tab) => _ = self.show_tiles(ui, tilesets[tab]),
            None => self.show_kinds(ui),
        });
    }

    fn show_tiles(&mut self, ui: &mut Ui, (first, index): (u32, u32)) -> Option<()> {
        let (image, state) = (self.preview()?.level.tilesets[index as usize].image.clone(), &self.document.state);
        let stated = state
            .locate_tile(&Place::root(&self.map), first)
            .and_then(|(tileset, _)| state.item(&tileset)?.number("columns"));
        let tile = image.frames.iter().fold(IVec2::ONE, |size, frame| size.max(frame.size())).as_vec2();
        let slot = egui::Vec2::from(
            (tile * if tile.max_element() <= 16.0 { 2.0 } else { (64.0 / tile.max_element()).min(1.0) } + 1.0)
                .to_array(),
        );
        let columns = stated
            .map(|columns| columns as i32)
            .filter(|&columns| columns > 0)
            .unwrap_or((ui.available_width() / slot.x) as i32)
            .max(1);
        let whole = Rect::new(0, 0, columns, (image.frames.len() as i32 + columns - 1) / columns);
        let (room, response) = ui.allocate_exact_size(
            slot * egui::vec2(whole.width() as f32, whole.height() as f32),
            Sense::click_and_drag(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Tiles"));
        let slot_at = |point: egui::Pos2| {
            IVec2::new(((point.x - room.left()) / slot.x) as i32, ((point.y - room.top()) / slot.y) as i32)
                .min(whole.end() - 1)
                .max(IVec2::ZERO)
        };
        let id_of = |at: IVec2| (at.y * columns + at.x) as usize;

        if let Some(at) = response.interact_pointer_pos().map(slot_at).filter(|&at| id_of(at) < image.frames.len()) {
            if ui.input(|input| input.pointer.any_pressed()) {
                self.thumbnails.anchor = at;
            }
            let cell = |at| Cell {
                tile: if id_of(at) < image.frames.len() { first + id_of(at) as u32 } else { 0 },
                ..Cell::default()
            };
            (self.brush, self.selection) =
                (Stamp::take(block(self.thumbnails.anchor, at), cell), Selection::Tile(cell(at).tile));
            if !matches!(self.tool, Tool::Rectangle | Tool::Fill)
                && (self.tool, &self.pick) != (Tool::Place, &Pick::Tile)
            {
                self.take_tool(Tool::Brush);
            }
        }
        for at in block(slot_at(ui.clip_rect().min), slot_at(ui.clip_rect().max)).points() {
            let place = egui::Rect::from_min_size(
                room.min.round() + slot * egui::vec2(at.x as f32, at.y as f32),
                slot - egui::Vec2::splat(1.0),
            );
            ui.painter().rect_filled(place, 0.0, Color32::from_gray(50));
            self.thumbnails.draw(ui, &image, id_of(at), place);
            if self.brush.cells.iter().take(1024).any(|cell| cell.tile == first + id_of(at) as u32) {
                ui.painter().rect_stroke(place, 0.0, Stroke::new(2.0, ACCENT), egui::StrokeKind::Inside);
            }
        }
        Some(())
    }

    fn show_kinds(&mut self, ui: &mut Ui) {
        let kinds = self.kinds.iter().map(|kind| {
            (Pick::Kind(kind.name.clone()), kind.name.clone(), kind.image.clone().zip(Some(kind.frame as usize)))
        });
        let others =
            [(Pick::Rectangle, "A plain rectangle".into(), None), (Pick::Tile, "The brush's tile".into(), None)];
        for (pick, name, image) in kinds.chain(others).collect::<Vec<_>>() {
            ui.horizontal(|ui| {
                let (room, picture) = ui.allocate_exact_size(egui::vec2(32.0, 24.0), Sense::click());
                image.iter().for_each(|(image, frame)| self.thumbnails.draw(ui, image, *frame, room));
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
