//! The palette's list of terrains, and the marks that say which terrain is where on a tile.

use egui::{Color32, Painter, Ui};
use glam::DVec2;

use super::{Editor, Selection, Tool};
use crate::editor::document::{Place, SPOTS, Terrain, TerrainSet};

fn color_of(set: &TerrainSet, number: u8) -> Option<Color32> {
    let (_, color) = set.terrains.get(usize::from(number.checked_sub(1)?))?;
    Some(Color32::from_hex(color).unwrap_or(Color32::GRAY))
}

/// Over the tile that is shown in `place`.
pub fn draw_pattern(painter: &Painter, set: &TerrainSet, tile: u32, place: egui::Rect) {
    let pattern = set.pattern_of(tile);
    for (spot, color) in set.spots().filter_map(|spot| Some((spot, color_of(set, pattern[spot])?))) {
        let middle = place.center() + egui::Vec2::from(SPOTS[spot].as_vec2().to_array()) * place.size() / 3.0;
        let mark = egui::Rect::from_center_size(middle, place.size() / 3.5);
        painter.rect(mark, 0.0, color, (1.0, Color32::BLACK), egui::StrokeKind::Inside);
    }
}

impl Editor {
    fn choose_terrain(&mut self, terrain: Terrain) {
        self.selection = Selection::Terrain(terrain.clone());
        self.terrain = Some(terrain);
        self.take_tool(Tool::Terrain);
    }

    pub(super) fn show_terrains(&mut self, ui: &mut Ui, tileset: &Place) {
        for (index, set) in self.document.state.terrain_sets(tileset).iter().enumerate() {
            let terrain = |number| Terrain { tileset: tileset.clone(), set: index, number };
            ui.horizontal_wrapped(|ui| {
                ui.weak(&set.name);
                let names = ["None"].into_iter().chain(set.terrains.iter().map(|(name, _)| name.as_str()));
                for (number, name) in (0..=u8::MAX).zip(names) {
                    let is_chosen = self.tool == Tool::Terrain && self.terrain == Some(terrain(number));
                    if let Some(color) = color_of(set, number) {
                        let (swatch, _) = ui.allocate_exact_size(egui::Vec2::splat(8.0), egui::Sense::hover());
                        ui.painter().rect_filled(swatch.translate(egui::vec2(6.0, 0.0)), 2.0, color);
                    }
                    if ui.selectable_label(is_chosen, name).clicked() {
                        self.choose_terrain(terrain(number));
                    }
                }
                if ui.small_button("+ Terrain").clicked()
                    && let Some(added) = self.edit(|state| state.add_terrain(&terrain(0)))
                {
                    self.choose_terrain(added);
                }
                if ui.small_button("×").on_hover_text("Remove this set. Its tiles stay on the map").clicked() {
                    self.edit(|state| state.remove_terrain_set(&terrain(0)));
                    self.terrain = None;
                }
            });
        }
        ui.horizontal(|ui| {
            if ui.button("+ Terrain set").clicked()
                && let Some(added) = self.edit(|state| state.add_terrain_set(tileset))
            {
                self.choose_terrain(added);
                self.palette.marks_tiles = true;
            }
            if self.tool == Tool::Terrain && self.terrain.is_some() {
                let hint = "Paint on the tiles below, to say where each has the chosen terrain";
                ui.checkbox(&mut self.palette.marks_tiles, "Mark tiles").on_hover_text(hint);
            }
        });
    }

    /// The terrain that is being marked on a tileset's tiles, with its set.
    pub(super) fn marking(&self, tileset: &Place) -> Option<(Terrain, TerrainSet)> {
        let is_on = self.palette.marks_tiles && self.tool == Tool::Terrain;
        let terrain = self.terrain.clone().filter(|terrain| is_on && terrain.tileset == *tileset)?;
        let set = self.document.state.terrain_set(&terrain)?;
        Some((terrain, set))
    }

    /// `point` is from -1 to 1 across the tile.
    pub(super) fn mark(&mut self, (terrain, set): &(Terrain, TerrainSet), tile: u32, point: DVec2) {
        self.stroke(|state| state.mark_tile(terrain, tile, set.spot_at(point)));
    }
}
