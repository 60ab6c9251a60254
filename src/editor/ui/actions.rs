//! Every command of the menus, with its key. The keys are Tiled's, where it has one.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::{Dialog, Editor, Selection, Tool};
use crate::editor::document::{Place, State, check_size};
use crate::video::Orientation;

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

type Action = (&'static str, Option<(Modifiers, Key)>, fn(&mut Editor));

#[rustfmt::skip]
const MENUS: [(&str, &[Action]); 6] = [
    ("File", &[
        ("New level", Some((CTRL, Key::N)), |editor| editor.add_area(true)),
        ("New area", Some((CTRL_SHIFT, Key::N)), |editor| editor.add_area(false)),
        ("Add a tileset", None, |editor| editor.dialog = editor.tileset_dialog()),
        ("Save", Some((CTRL, Key::S)), |editor| _ = editor.save()),
        ("Save and play from here", Some((NONE, Key::F5)), |editor| editor.play_from_here().unwrap_or_else(|problem| editor.say(true, problem))),
        ("Quit", Some((CTRL, Key::Q)), |editor| editor.is_closing = true),
    ]),
    ("Edit", &[
        ("Undo", Some((CTRL, Key::Z)), |editor| _ = editor.document.undo()),
        ("Redo", Some((CTRL_SHIFT, Key::Z)), |editor| _ = editor.document.redo()),
        ("", Some((CTRL, Key::Y)), |editor| _ = editor.document.redo()),
        ("Cut", Some((CTRL, Key::X)), |editor| editor.copy(true)),
        ("Copy", Some((CTRL, Key::C)), |editor| editor.copy(false)),
        ("Paste", Some((CTRL, Key::V)), Editor::paste),
        ("Duplicate", Some((CTRL, Key::D)), Editor::duplicate),
        ("Delete", Some((NONE, Key::Delete)), Editor::delete),
        ("Select all", Some((CTRL, Key::A)), Editor::select_all),
        ("Select none", Some((CTRL_SHIFT, Key::A)), |editor| editor.marked = None),
        ("", Some((NONE, Key::Escape)), |editor| (editor.marked, editor.sketch) = (None, Vec::new())),
        ("", Some((NONE, Key::Enter)), |editor| _ = editor.finish_sketch()),
        ("Flip across", Some((NONE, Key::X)), |editor| editor.lay(Orientation::FLIP_X)),
        ("Flip down", Some((NONE, Key::Y)), |editor| editor.lay(Orientation::FLIP_Y)),
        ("Turn right", Some((NONE, Key::Z)), |editor| editor.lay(Orientation::empty().turned(1))),
        ("Turn left", Some((SHIFT, Key::Z)), |editor| editor.lay(Orientation::empty().turned(-1))),
    ]),
    ("View", &[
        ("Zoom in", Some((CTRL, Key::Plus)), |editor| editor.view.zoom_by(1)),
        ("", Some((CTRL_SHIFT, Key::Plus)), |editor| editor.view.zoom_by(1)),
        ("Zoom out", Some((CTRL, Key::Minus)), |editor| editor.view.zoom_by(-1)),
        ("Normal size", Some((CTRL, Key::Num0)), |editor| editor.view.zoom = 1.0),
        ("Fit the map", Some((CTRL, Key::Slash)), |editor| editor.view.is_lost = true),
        ("Grid on or off", Some((CTRL, Key::G)), |editor| editor.view.shows_grid ^= true),
        ("Solidity on or off", Some((CTRL, Key::K)), |editor| editor.view.shows_solidity ^= true),
        ("Snapping on or off", None, |editor| editor.view.snaps ^= true),
        ("Parallax on or off", None, |editor| editor.view.has_parallax ^= true),
        ("Tile animation on or off", None, |editor| editor.view.animates ^= true),
    ]),
    ("Layer", &[
        ("New tile layer", None, |editor| editor.add_layer("layer", "tiles")),
        ("New object layer", None, |editor| editor.add_layer("objectgroup", "objects")),
        ("New image layer", None, |editor| editor.add_layer("imagelayer", "image")),
        ("New group", None, |editor| editor.add_layer("group", "group")),
        ("Raise", Some((CTRL_SHIFT, Key::ArrowUp)), |editor| editor.reorder(true)),
        ("Lower", Some((CTRL_SHIFT, Key::ArrowDown)), |editor| editor.reorder(false)),
        ("Show or hide", Some((CTRL, Key::H)), |editor| editor.toggle("visible", true)),
        ("Lock or unlock", Some((CTRL, Key::L)), |editor| editor.toggle("locked", false)),
        ("Remove layer", None, |editor| _ = editor.layer.clone().map(|layer| editor.edit(|state| state.remove(&layer)))),
    ]),
    ("Tool", &[
        ("Brush", Some((NONE, Key::B)), |editor| editor.take_tool(Tool::Brush)),
        ("Terrain", Some((NONE, Key::U)), |editor| editor.take_tool(Tool::Terrain)),
        ("Rectangle", Some((NONE, Key::P)), |editor| editor.take_tool(Tool::Rectangle)),
        ("Fill", Some((NONE, Key::F)), |editor| editor.take_tool(Tool::Fill)),
        ("Eraser", Some((NONE, Key::E)), |editor| editor.take_tool(Tool::Eraser)),
        ("Picker", Some((NONE, Key::I)), |editor| editor.take_tool(Tool::Picker)),
        ("Select", Some((NONE, Key::R)), |editor| editor.take_tool(Tool::Select)),
        ("Solid tile", Some((NONE, Key::K)), |editor| editor.take_tool(Tool::SolidTile)),
        ("Solid cell", Some((NONE, Key::L)), |editor| editor.take_tool(Tool::SolidCell)),
        ("Move", Some((NONE, Key::S)), |editor| editor.take_tool(Tool::Move)),
        ("Place", Some((NONE, Key::T)), |editor| editor.take_tool(Tool::Place)),
    ]),
    ("Help", &[("The mouse", Some((NONE, Key::F1)), |editor| editor.dialog = Some(Dialog::Help))]),
];

impl Editor {
    /// Returns a command that has to wait until what is being typed has been entered.
    pub(super) fn take_shortcuts(&mut self, ui: &Ui) -> Option<fn(&mut Self)> {
        let is_typing = ui.ctx().text_edit_focused();
        let is_free = self.dialog.is_none() && self.drag.is_none();
        for &(name, shortcut, run) in MENUS.iter().flat_map(|(_, actions)| *actions).filter(|_| is_free) {
            let is_it = |event: &egui::Event| {
                matches!((event, shortcut), (&egui::Event::Key { key, pressed: true, modifiers, .. }, Some((wanted, wanted_key)))
                    if key == wanted_key && modifiers.matches_exact(wanted))
            };
            match ui.input(|input| input.events.iter().any(is_it)) {
                true if !is_typing => run(self),
                true if name.starts_with("Save") => {
                    ui.memory_mut(|memory| memory.stop_text_input());
                    return Some(run);
                }
                _ => {}
            }
        }
        None
    }

    fn select_all(&mut self) {
        let cells = self.preview().map(|preview| preview.area().cells);
        self.marked = cells.filter(|cells| self.told(check_size(cells.area())).is_some());
    }

    pub(super) fn show_menus(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            for (title, actions) in MENUS {
                ui.menu_button(title, |ui| {
                    for &(name, shortcut, run) in actions.iter().filter(|action| !action.0.is_empty()) {
                        let keys = shortcut
                            .map(|(modifiers, key)| ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
                        if ui.add(egui::Button::new(name).shortcut_text(keys.unwrap_or_default())).clicked() {
                            run(self);
                        }
                    }
                });
            }
        });
    }

    pub(super) fn add_area(&mut self, is_new_level: bool) {
        let Some(root) = self.told(self.document.root.clone().ok_or("open a game's folder to add levels to it".into()))
        else {
            return;
        };
        let (state, like) = (&self.document.state, self.map.clone());
        let level = match &self.selection {
            _ if is_new_level || state.maps().next().is_none() => {
                State::free_name("level", |name| !state.maps_of_level(Some(&root), name).is_empty())
            }
            Selection::Level(name) => name.clone(),
            _ => State::names_of(Some(&root), &like).0,
        };
        if let Some(map) = self.edit(|state| state.add_area(&root, &level, Some(&like))) {
            self.select(Selection::Area(map));
        }
    }

    fn add_layer(&mut self, tag: &str, stem: &str) {
        let beside = self.layer.clone().unwrap_or(Place::root(&self.map));
        let items = self.document.state.item(&Place::root(&self.map)).map(|map| map.all()).unwrap_or_default();
        let name = State::free_name(stem, |name| items.iter().any(|(_, item)| item.get("name") == Some(name)));
        self.edit(|state| state.add_layer(&beside, tag, &name))
            .into_iter()
            .for_each(|layer| self.select(Selection::Layer(layer)));
    }

    pub(super) fn reorder(&mut self, forwards: bool) {
        let moved = self.layer.clone().and_then(|layer| self.edit(|state| state.reorder(&layer, forwards)));
        moved.into_iter().for_each(|layer| self.select(Selection::Layer(layer)));
    }

    fn toggle(&mut self, flag: &str, usual: bool) {
        self.layer.clone().into_iter().for_each(|layer| self.toggle_flag(&layer, flag, usual));
    }

    pub(super) fn toggle_flag(&mut self, layer: &Place, flag: &str, usual: bool) {
        self.edit(|state| state.item_mut(layer).map(|item| item.set_flag(flag, !item.flag(flag).unwrap_or(usual))));
    }
}
