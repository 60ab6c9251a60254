//! The tools, and what the Edit menu does to what is chosen.

use egui::Ui;
use glam::DVec2;

use super::{ACCENT, Editor, Selection};
use crate::editor::document::{Place, Pose, Stamp};
use crate::map::Cell;
use crate::video::{Orientation, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Brush,
    Terrain,
    Rectangle,
    Fill,
    Eraser,
    Picker,
    Select,
    SolidTile,
    SolidCell,
    Move,
    Place,
}

impl Tool {
    const ALL: [(Self, &str, &str); 11] = [
        (Self::Brush, "Brush", "B: paints with the tiles chosen in the palette. The right button picks from the map"),
        (Self::Terrain, "Terrain", "U: paints the terrain that is chosen in the palette, with the tiles that fit"),
        (Self::Rectangle, "Rectangle", "P: fills a dragged rectangle"),
        (Self::Fill, "Fill", "F: fills like cells that touch"),
        (Self::Eraser, "Eraser", "E"),
        (Self::Picker, "Picker", "I: takes the brush from the map"),
        (Self::Select, "Select", "R: a cell for its properties, or a block to copy, flip or turn"),
        (Self::SolidTile, "Solid tile", "K: makes a tile solid, or open, wherever it is used"),
        (Self::SolidCell, "Solid cell", "L: makes single cells solid, or open"),
        (Self::Move, "Move", "S: selects, moves, turns and resizes entities"),
        (Self::Place, "Place", "T: places what is chosen under Entities"),
    ];

    pub fn is_for_objects(self) -> bool {
        matches!(self, Self::Move | Self::Place)
    }
}

#[derive(Clone, PartialEq)]
pub enum Pick {
    Rectangle,
    Point,
    Polygon,
    Path,
    /// The brush's first tile.
    Tile,
    Kind(String),
}

impl Editor {
    pub(super) fn show_tools(&mut self, ui: &mut Ui) {
        if self.document.state.is_ldtk(&self.map) {
            ui.colored_label(ACCENT, "This is an LDtk level, which is read-only here. Edit it in LDtk.");
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for (tool, name, hint) in Tool::ALL {
                if ui.selectable_label(self.tool == tool, name).on_hover_text(hint).clicked() {
                    self.take_tool(tool);
                }
            }
            let cell = self.view.pointer.zip(self.preview()).map(|(at, preview)| preview.area().grid.cell_at(at));
            let place = cell.map_or(String::new(), |cell| format!("{}, {}", cell.x, cell.y));
            // Of one size, or the map would jump whenever this wrapped.
            let label = egui::Label::new(egui::RichText::new(format!("{}%  {place}", self.view.zoom * 100.0)).weak());
            ui.add_sized([116.0, 18.0], label.truncate());
        });
        for path in self.upkeep.conflicts.clone() {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    ACCENT,
                    format!("Another program has changed {}.", path.file_name().unwrap_or_default().display()),
                );
                if ui.button("Take theirs").clicked() {
                    let taken = self.document.take_theirs(&path);
                    self.told(taken);
                } else if ui.button("Keep mine").clicked() {
                    self.document.keep_ours(&path);
                }
            });
        }
    }

    fn is_on(&self, tag: &str) -> bool {
        self.layer.as_ref().and_then(|layer| self.document.state.item(layer)).is_some_and(|layer| layer.tag == tag)
    }

    /// Moves to a layer that the tool can work on, if need be.
    pub(super) fn take_tool(&mut self, tool: Tool) {
        let tag = if tool.is_for_objects() { "objectgroup" } else { "layer" };
        if !self.is_on(tag) {
            let fits = |layer: &Place| self.document.state.item(layer).is_some_and(|layer| layer.tag == tag);
            self.layer = self.layers().into_iter().rfind(fits).or(self.layer.take());
        }
        self.tool = tool;
        self.sketch.clear();
    }

    pub(super) fn suit_tool_to_layer(&mut self) {
        if self.is_on("objectgroup") && !self.tool.is_for_objects() {
            self.tool = Tool::Move;
        } else if self.is_on("layer") && self.tool.is_for_objects() {
            self.tool = Tool::Brush;
        }
    }

    pub(super) fn cells_in(&self, area: Rect) -> Option<Stamp> {
        Some(Stamp::take(area, self.document.state.cells(self.layer.as_ref()?)?.reader()))
    }

    /// Empties the marked cells, and then paints others.
    fn replace_marked(&mut self, with: &Stamp) {
        if let Some((area, layer)) = self.marked.zip(self.layer.clone()) {
            let cells = with.area.points().zip(with.cells.iter().copied()).filter(|(_, cell)| cell.tile != 0);
            self.edit(|state| {
                state
                    .paint(&layer, area.points().map(|at| (at, Cell::default())))
                    .and_then(|()| state.paint(&layer, cells))
            });
        }
    }

    pub(super) fn copy(&mut self, cuts: bool) {
        match self.marked.and_then(|area| self.cells_in(area)) {
            Some(stamp) => self.clipboard = stamp,
            None => return self.say(true, "select some cells first. Ctrl+D duplicates an entity"),
        }
        if cuts {
            self.replace_marked(&Stamp::default());
        }
    }

    /// As in Tiled, it becomes the brush.
    pub(super) fn paste(&mut self) {
        if !self.clipboard.cells.is_empty() {
            (self.brush, self.marked) = (self.clipboard.clone(), None);
            self.take_tool(Tool::Brush);
        }
    }

    pub(super) fn duplicate(&mut self) {
        let (Selection::Entity(object), Some(preview)) = (self.selection.clone(), self.preview()) else { return };
        let Some((from, grid)) = preview.object(&object).map(|(_, shown)| (Pose::of(shown), preview.area().grid))
        else {
            return;
        };
        let to = Pose { center: from.center + DVec2::new(grid.cell.x.into(), 0.0), ..from };
        let copy = self
            .edit(|state| state.duplicate(&object).and_then(|copy| state.pose(&copy, &grid, from, to).map(|()| copy)));
        copy.into_iter().for_each(|copy| self.select(Selection::Entity(copy)));
    }

    /// The marked cells, or else the entity that is selected. Larger things are deleted from the tree.
    pub(super) fn delete(&mut self) {
        match self.selection.clone() {
            Selection::Entity(object) if self.edit(|state| state.remove(&object)).is_some() => {
                self.selection = Selection::Area(object.file)
            }
            _ => self.replace_marked(&Stamp::default()),
        }
    }

    /// Flips or turns the marked cells, or the selected entity, or else the brush.
    pub(super) fn lay(&mut self, way: Orientation) {
        let Some(grid) = self.preview().map(|preview| preview.area().grid) else { return };
        match (self.tool, self.marked.and_then(|area| self.cells_in(area)), self.selection.clone()) {
            (Tool::Select, Some(block), _) => {
                let laid = block.laid(way, &grid);
                self.replace_marked(&laid);
                self.marked = Some(laid.area);
            }
            (Tool::Move, _, Selection::Entity(object)) if way.contains(Orientation::TRANSPOSE) => {
                let Some(from) =
                    self.preview().and_then(|preview| preview.object(&object)).map(|(_, shown)| Pose::of(shown))
                else {
                    return;
                };
                let turn = std::f64::consts::FRAC_PI_2 * if way.contains(Orientation::FLIP_X) { 1.0 } else { -1.0 };
                self.edit(|state| state.pose(&object, &grid, from, Pose { angle: from.angle + turn, ..from }));
            }
            _ => self.brush = self.brush.laid(way, &grid),
        }
    }
}
