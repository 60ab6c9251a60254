//! The project, its levels, their areas, and the layers of the area that is shown.

use std::path::{Path, PathBuf};

use egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Ui, vec2};

use super::{Editor, Selection};
use crate::editor::document::{Place, State};

type Command<'a> = (&'a str, &'a dyn Fn(&mut Editor));

/// Drawn, since the font has none.
type Icon = fn(&Painter, Pos2, Color32);

fn eye(painter: &Painter, center: Pos2, color: Color32) {
    painter.add(Shape::ellipse_stroke(center, vec2(6.0, 3.5), (1.0, color)));
    painter.circle_filled(center, 2.0, color);
}

fn padlock(painter: &Painter, center: Pos2, color: Color32) {
    painter.circle_stroke(center - vec2(0.0, 2.0), 2.5, (1.2, color));
    painter.rect_filled(Rect::from_center_size(center + vec2(0.0, 2.0), vec2(9.0, 6.0)), 1.0, color);
}

impl Editor {
    pub(super) fn show_tree(&mut self, ui: &mut Ui) {
        let (root, maps) =
            (self.document.root.clone(), self.document.state.maps().map(PathBuf::from).collect::<Vec<_>>());
        let names = |map: &Path| State::names_of(root.as_deref(), map);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            self.row(ui, "Project", Selection::Project, &[("New level", &|editor| editor.add_area(true))]);
            for level in maps.chunk_by(|a, b| names(a).0 == names(b).0) {
                let name = names(&level[0]).0;
                let delete = |editor: &mut Self| {
                    _ = editor.edit(|state| level.iter().try_for_each(|map| state.remove_area(map)))
                };
                ui.indent(&name, |ui| {
                    self.row(
                        ui,
                        &format!("Level {name}"),
                        Selection::Level(name.clone()),
                        &[("New area", &|editor| editor.add_area(false)), ("Delete level", &delete)],
                    );
                    ui.indent("areas", |ui| level.iter().for_each(|map| self.show_area(ui, map, &names(map).1)));
                });
            }
        });
    }

    /// `commands` are in its context menu.
    fn row(&mut self, ui: &mut Ui, text: &str, selection: Selection, commands: &[Command]) {
        let is_working = matches!(&selection, Selection::Layer(layer) if Some(layer) == self.layer.as_ref());
        let response = ui.selectable_label(self.selection == selection || is_working, text);
        if response.clicked() || response.secondary_clicked() {
            self.select(selection);
        }
        response.context_menu(|ui| {
            commands.iter().filter(|(name, _)| ui.button(*name).clicked()).for_each(|(_, run)| run(self))
        });
    }

    fn show_area(&mut self, ui: &mut Ui, map: &Path, name: &str) {
        self.row(
            ui,
            name,
            Selection::Area(map.into()),
            &[("Delete area", &|editor| _ = editor.edit(|state| state.remove_area(map)))],
        );
        if map != self.map {
            return;
        }
        ui.indent("layers", |ui| match self.previews.shown.as_mut().filter(|_| self.document.state.is_ldtk(map)) {
            Some(preview) => {
                for (index, area) in preview.level.areas.iter().enumerate() {
                    self.view.is_lost |= ui.selectable_value(&mut preview.area, index, &area.name).changed();
                }
            }
            None => self.show_layers(ui, &Place::root(map)),
        });
    }

    /// The front one is at the top, as in Tiled.
    fn show_layers(&mut self, ui: &mut Ui, parent: &Place) {
        let children = self.document.state.item(parent).map(|item| item.children.clone()).unwrap_or_default();
        for (index, item) in children.iter().enumerate().rev().filter(|(_, item)| item.is_layer()) {
            let (layer, name) =
                (parent.child(index), item.get("name").filter(|name| !name.is_empty()).unwrap_or("unnamed"));
            ui.horizontal(|ui| {
                for (flag, usual, icon) in [("visible", true, eye as Icon), ("locked", false, padlock)] {
                    let is_on = item.flag(flag).unwrap_or(usual);
                    let (area, response) = ui.allocate_exact_size(vec2(13.0, 16.0), Sense::click());
                    icon(ui.painter(), area.center(), Color32::from_gray(if is_on { 230 } else { 75 }));
                    response.widget_info(|| {
                        egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_on, format!("{name} {flag}"))
                    });
                    if response.on_hover_text(flag).clicked() {
                        self.toggle_flag(&layer, flag, usual);
                    }
                }
                let commands: [Command; 3] = [
                    ("Raise", &|editor| editor.reorder(true)),
                    ("Lower", &|editor| editor.reorder(false)),
                    ("Delete layer", &|editor| _ = editor.edit(|state| state.remove(&layer))),
                ];
                self.row(ui, name, Selection::Layer(layer.clone()), &commands);
            });
            if item.tag == "group" {
                ui.indent(index, |ui| self.show_layers(ui, &layer));
            }
        }
    }
}
