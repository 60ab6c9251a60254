//! The editor's widgets. They hold what is chosen and where the view is, and no part of the document.

mod actions;
mod canvas;
mod dialogs;
mod files;
mod marks;
mod outlines;
mod palette;
mod panel;
mod scenery;
mod terrains;
mod thumbnails;
mod tile_form;
mod tools;
mod tree;
mod view;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use egui::{CentralPanel, Color32, Panel, Ui};
use glam::DVec2;

use self::canvas::Drag;
use self::dialogs::Dialog;
use self::files::Upkeep;
use self::palette::Palette;
use self::tools::{Pick, Tool};
use self::view::View;
use super::document::properties::Selection;
use super::document::{Document, Edited, KindInfo, Place, Preview, Previews, Stamp, State, Terrain};
use crate::map::Cell;
use crate::video::Rect;
use crate::wording::printable;

const ACCENT: Color32 = Color32::from_rgb(255, 216, 102);
const ALARM: Color32 = Color32::from_rgb(255, 110, 125);
const MOST_LOG_LINES: usize = 200;

/// A layer and a selection, with the state of the document that they were last known to be right in.
#[derive(Default)]
struct Checked {
    layer: Option<Place>,
    selection: Selection,
    state: State,
}

pub struct Editor {
    document: Document,
    previews: Previews,
    kinds: Vec<KindInfo>,
    /// The map that is shown, and the layer that tools work on.
    map: PathBuf,
    layer: Option<Place>,
    selection: Selection,
    last_checked: Checked,
    tool: Tool,
    brush: Stamp,
    /// What the tool that places objects places.
    pick: Pick,
    /// The points so far of a polygon or a path that is being drawn, in the layer's pixels.
    sketch: Vec<DVec2>,
    /// What the terrain brush paints.
    terrain: Option<Terrain>,
    /// The cells that are selected.
    marked: Option<Rect>,
    clipboard: Stamp,
    view: View,
    drag: Option<Drag>,
    dialog: Option<Dialog>,
    palette: Palette,
    upkeep: Upkeep,
    /// Each line with whether it is a problem.
    log: Vec<(bool, String)>,
    pub is_closing: bool,
}

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        (options.zoom_with_keyboard, options.input_options.surrender_focus_on) =
            (false, egui::SurrenderFocusOn::Presses)
    });
    context.all_styles_mut(|style| {
        (style.animation_time, style.interaction.selectable_labels) = (0.0, false);
        style.visuals.panel_fill = Color32::from_rgb(30, 29, 44);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
    });
}

impl Editor {
    /// `journals` is the folder for unsaved work.
    pub fn open(path: &Path, journals: Option<PathBuf>) -> Edited<Self> {
        let (document, problems) = Document::open(path, journals)?;
        let asked = path.canonicalize().ok().filter(|path| path.is_file());
        let map = asked.or(document.state.maps().next().map(Into::into)).unwrap_or_default();
        let mut editor = Self {
            dialog: document.leftover().map(|is_outdated| Dialog::Recover { is_outdated }),
            upkeep: Upkeep::default(),
            document,
            previews: Previews::default(),
            kinds: Vec::new(),
            map: PathBuf::new(),
            layer: None,
            selection: Selection::Project,
            last_checked: Checked::default(),
            tool: Tool::Brush,
            brush: Stamp::take(Rect::new(0, 0, 1, 1), |_| Cell { tile: 1, ..Cell::default() }),
            pick: Pick::Rectangle,
            sketch: Vec::new(),
            terrain: None,
            marked: None,
            clipboard: Stamp::default(),
            view: View::default(),
            drag: None,
            palette: Palette::default(),
            log: problems.into_iter().map(|problem| (true, problem)).collect(),
            is_closing: false,
        };
        editor.learn_kinds();
        editor.go_to(&map);
        Ok(editor)
    }

    /// It starts with `*` while there is unsaved work.
    pub fn title(&self) -> String {
        let name = self.document.root.as_ref().unwrap_or(&self.map).file_name().unwrap_or_default();
        format!("{}{} - Dreamtick editor", if self.document.unsaved().is_empty() { "" } else { "*" }, name.display())
    }

    fn preview(&self) -> Option<&Preview> {
        self.previews.shown.as_ref()
    }

    /// Of the map that is shown, from the back.
    fn layers(&self) -> Vec<Place> {
        self.preview().into_iter().flat_map(|preview| (0..).map_while(|index| preview.place_of(index))).collect()
    }

    fn say(&mut self, is_problem: bool, message: impl Into<String>) {
        let line = (is_problem, message.into());
        self.log.extend((self.log.last() != Some(&line)).then_some(line));
        self.log.drain(..self.log.len().saturating_sub(MOST_LOG_LINES));
    }

    /// Puts an error in the log.
    fn told<T>(&mut self, result: Edited<T>) -> Option<T> {
        result.map_err(|problem| self.say(true, problem)).ok()
    }

    /// One step of undo. An edit after which the map could not be imported is taken back.
    fn try_edit<T>(&mut self, edit: impl FnOnce(&mut State) -> Edited<T>) -> Edited<T> {
        let (was_sound, result) = (self.previews.error.is_none(), self.document.edit(edit)?);
        self.refresh();
        let Some(problem) = self.previews.error.clone().filter(|_| was_sound) else { return Ok(result) };
        self.document.reject();
        self.refresh();
        Err(problem)
    }

    fn edit<T>(&mut self, edit: impl FnOnce(&mut State) -> Edited<T>) -> Option<T> {
        let result = self.try_edit(edit);
        self.told(result)
    }

    fn go_to(&mut self, map: &Path) {
        if self.map != map {
            (self.map, self.marked) = (map.into(), None);
            self.sketch.clear();
            self.refresh();
            self.layer = self.layers().into_iter().find(|layer| self.document.state.cells(layer).is_some());
            self.view.is_lost = true;
        }
    }

    fn select(&mut self, selection: Selection) {
        match &selection {
            Selection::Area(map) => self.go_to(map),
            Selection::Layer(layer) => {
                self.go_to(&layer.file);
                self.layer = Some(layer.clone());
                self.suit_tool_to_layer();
            }
            _ => {}
        }
        self.selection = selection;
    }

    fn refresh(&mut self) {
        self.previews.refresh(&self.document, &self.map);
    }

    /// After an edit or an undo, what was chosen may have moved, or be gone.
    fn follow_selection(&mut self) {
        let state = &self.document.state;
        let Checked { layer, selection, state: before } = &self.last_checked;
        if !state.is_same(before) && self.drag.is_none() {
            if self.layer == *layer {
                self.layer = layer.as_ref().and_then(|layer| state.follow(before, layer));
            }
            if self.selection == *selection
                && let Selection::Layer(place) | Selection::Cell(place, _) | Selection::Entity(place) =
                    &mut self.selection
            {
                match state.follow(before, place) {
                    Some(moved) => *place = moved,
                    None => self.selection = Selection::Area(self.map.clone()),
                }
            }
        }
        if !state.maps().any(|map| map == self.map) {
            let same_name = state.maps().find(|map| map.file_name() == self.map.file_name());
            let next = PathBuf::from(same_name.or(state.maps().next()).unwrap_or(Path::new("")));
            self.go_to(&next);
        }
        self.layer.take_if(|layer| !self.document.state.item(layer).is_some_and(|item| item.is_layer()));
        self.last_checked = Checked {
            layer: self.layer.clone(),
            selection: self.selection.clone(),
            state: self.document.state.clone(),
        };
        self.refresh();
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.keep_up();
        let waiting = self.take_shortcuts(ui);
        self.follow_selection();
        // The panel is shown once more for what was selected, so that a click elsewhere enters what is being typed.
        let selection = self.selection.clone();
        Panel::top("menus").show(ui, |ui| self.show_menus(ui));
        Panel::left("project").default_size(230.0).size_range(180.0..=420.0).show(ui, |ui| self.show_tree(ui));
        Panel::right("side").default_size(290.0).size_range(240.0..=600.0).show(ui, |ui| {
            Panel::bottom("palette").resizable(true).default_size(370.0).show(ui, |ui| self.show_palette(ui));
            self.show_properties(ui, &selection);
        });
        Panel::bottom("log").resizable(true).default_size(84.0).show(ui, |ui| self.show_log(ui));
        Panel::top("tools").show(ui, |ui| self.show_tools(ui));
        CentralPanel::no_frame().show(ui, |ui| self.show_canvas(ui));
        self.show_dialog(ui);
        if !ui.input(|input| input.pointer.any_down()) {
            self.document.end_step();
        }
        self.follow_selection();
        waiting.into_iter().for_each(|run| run(self));
    }

    fn show_log(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            let warnings = self.previews.warnings.iter().map(|warning| (ACCENT, warning));
            let lines =
                self.log.iter().map(|(is_problem, line)| (if *is_problem { ALARM } else { Color32::GRAY }, line));
            let root = self.document.root.as_ref().map_or(String::from('\0'), |root| format!("{}/", root.display()));
            for (color, line) in warnings.chain(self.previews.error.iter().map(|error| (ALARM, error))).chain(lines) {
                ui.colored_label(color, printable(&line.replace(&root, "")));
            }
        });
    }
}
