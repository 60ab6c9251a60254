//! The questions that the editor asks.

use std::path::{Path, PathBuf};

use egui::{DragValue, Ui};
use glam::IVec2;

use super::tile_form::TileForm;
use super::{ALARM, Editor};
use crate::editor::document::{Edited, Place};

const MOUSE_HELP: &str = "The left button uses the tool. The right button picks tiles, or an entity.
The middle button, or Space and the left, drags the view.
The wheel scrolls, with Shift across, and with Ctrl zooms.
Drag over the palette for a brush of several tiles.
A selected entity has a square handle to resize it, and a round one to turn it. Ctrl turns snapping off.
Click the points of a polygon or a path, and end it with Enter. Later, drag a point or the dot between two.
The right button removes a point.
In the tree, the right button opens a menu. Names and sizes are in the property panel.";

pub enum Dialog {
    /// `is_outdated` is whether a file has been written since that work was left.
    Recover {
        is_outdated: bool,
    },
    Tileset(TilesetForm),
    Tile(TileForm),
    Help,
}

pub struct TilesetForm {
    /// Pictures and tilesets near the map.
    files: Vec<PathBuf>,
    /// From the folder that they are in.
    typed: String,
    folder: PathBuf,
    tile: IVec2,
    gaps: [u32; 2],
    problem: Option<String>,
}

impl Editor {
    pub(super) fn tileset_dialog(&mut self) -> Option<Dialog> {
        let tile =
            self.told(self.preview().map(|preview| preview.area().grid.cell).ok_or("make a level first".into()))?;
        let folder = self.document.root.clone().or(self.map.parent().map(Into::into))?;
        let is_usable = |path: &PathBuf| {
            path.extension()
                .is_some_and(|kind| ["png", "tsx", "tsj"].iter().any(|usable| kind.eq_ignore_ascii_case(usable)))
        };
        let files = crate::import::sources(&folder)
            .into_iter()
            .filter(is_usable)
            .filter_map(|path| Some(path.strip_prefix(&folder).ok()?.into()));
        Some(Dialog::Tileset(TilesetForm {
            files: files.collect(),
            typed: String::new(),
            folder,
            tile,
            gaps: [0; 2],
            problem: None,
        }))
    }

    fn add_tileset(&mut self, form: &TilesetForm) -> Edited {
        let file = form
            .folder
            .join(form.typed.trim())
            .canonicalize()
            .ok()
            .filter(|file| file.is_file())
            .ok_or("choose a file")?;
        let (map, first) = (self.map.clone(), self.preview().map_or(1, |preview| preview.next_tile()));
        let is_picture = file.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("png"));
        if !is_picture {
            self.document.load(&file)?;
        }
        self.try_edit(|state| {
            let tileset = if is_picture { state.make_tileset(&file, form.tile, form.gaps)? } else { file };
            // A new map takes the size of its first tiles.
            if is_picture
                && first == 1
                && state.item(&Place::root(&map)).is_some_and(|map| map.get("orientation") == Some("orthogonal"))
            {
                let root = state.item_mut(&Place::root(&map))?;
                [("tilewidth", form.tile.x), ("tileheight", form.tile.y)]
                    .into_iter()
                    .for_each(|(name, side)| root.set_number(name, side.into()));
            }
            state.use_tileset(&map, &tileset, first)
        })?;
        self.palette.open_tab(self.preview().map_or(0, |preview| preview.tilesets().len().saturating_sub(1)));
        Ok(())
    }

    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let shown = egui::Modal::new(ui.scope_id().with("dialog")).show(ui.ctx(), |ui| match &mut dialog {
            Dialog::Recover { is_outdated } => self.ask_to_recover(ui, *is_outdated),
            Dialog::Tileset(form) => self.ask_for_tileset(ui, form),
            Dialog::Tile(form) => self.show_tile_form(ui, form),
            Dialog::Help => {
                ui.label(MOUSE_HELP);
                ui.button("Close").clicked()
            }
        });
        let is_done = shown.inner || (shown.should_close() && !matches!(dialog, Dialog::Recover { .. }));
        self.dialog = (!is_done).then_some(dialog);
    }

    /// Returns whether it has been answered, as the next does.
    fn ask_to_recover(&mut self, ui: &mut Ui, is_outdated: bool) -> bool {
        ui.heading("There is unsaved work from last time");
        ui.label("Restoring it can be undone, and writes nothing until you save.");
        if is_outdated {
            ui.colored_label(
                ALARM,
                "Files have been changed since then. Saving the restored work may replace those changes.",
            );
        }
        let buttons = ui.horizontal(|ui| (ui.button("Restore").clicked(), ui.button("Discard").clicked()));
        if buttons.inner.0 {
            let recovered = self.document.recover();
            self.told(recovered);
        }
        buttons.inner.0 || buttons.inner.1
    }

    fn ask_for_tileset(&mut self, ui: &mut Ui, form: &mut TilesetForm) -> bool {
        ui.heading("Add a tileset");
        ui.label("Choose a PNG to cut into tiles, or a tileset that exists.");
        egui::ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
            for name in form.files.iter().map(|file| Path::display(file).to_string()) {
                ui.selectable_value(&mut form.typed, name.clone(), name);
            }
        });
        ui.add(egui::TextEdit::singleline(&mut form.typed).hint_text("or type a path"));
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut form.tile.x).range(1..=4096).prefix("width "));
            ui.add(DragValue::new(&mut form.tile.y).range(1..=4096).prefix("height "));
            for (gap, name) in form.gaps.iter_mut().zip(["margin ", "spacing "]) {
                ui.add(DragValue::new(gap).range(0..=256).prefix(name));
            }
        });
        form.problem.iter().for_each(|problem| _ = ui.colored_label(ALARM, problem));
        let (adds, cancels) =
            ui.horizontal(|ui| (ui.button("Add tileset").clicked(), ui.button("Cancel").clicked())).inner;
        if adds {
            form.problem = self.add_tileset(form).err();
        }
        cancels || (adds && form.problem.is_none())
    }
}
