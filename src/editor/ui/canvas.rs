//! The pointer on the map: what each tool does with a press, a drag and a release.

use egui::{Key, PointerButton, Sense, Ui};
use glam::{DVec2, IVec2};

use super::marks::HANDLE_REACH;
use super::{Editor, Pick, Selection, Tool};
use crate::editor::document::{Edited, KindInfo, Newcomer, Place, Pose, State, check_size, flood};
use crate::map::{Cell, Grid, Object};
use crate::video::Rect;

/// On an infinite map, a fill reaches this many cells past what is there.
const FILL_MARGIN: i32 = 16;

#[derive(Clone)]
pub enum Drag {
    Pan,
    /// With where the pointer last was. Solidity is painted the one way for the whole stroke.
    Stroke {
        last: DVec2,
        solid: bool,
    },
    /// From a cell. The tool says what the block is for.
    Block(IVec2, Tool),
    Object {
        object: Place,
        handle: Handle,
        grabbed: DVec2,
        from: Pose,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Body,
    Corner,
    Turn,
    /// Of a polygon or a path, by its index.
    Point(usize),
    /// The middle of the line that starts at that point.
    Side(usize),
}

pub fn block(one: IVec2, other: IVec2) -> Rect {
    Rect::new(one.x, one.y, 1, 1).union(Rect::new(other.x, other.y, 1, 1))
}

impl Editor {
    pub(super) fn show_canvas(&mut self, ui: &mut Ui) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map"));
        let input = ui.input(Clone::clone);
        self.view.settle(area, self.previews.shown.as_ref(), input.time);
        let pointer = input.pointer.latest_pos().filter(|_| response.hovered() || self.drag.is_some());
        pointer.into_iter().for_each(|pointer| self.view.scroll(&input.events, pointer));
        self.view.pointer = pointer.map(|pointer| self.view.to_world(pointer));
        if let Some(at) = self.view.pointer {
            let snaps = self.view.snaps != input.modifiers.ctrl;
            let is_pressed = |button| self.drag.is_none() && input.pointer.button_pressed(button);
            if is_pressed(PointerButton::Middle) || (is_pressed(PointerButton::Primary) && input.key_down(Key::Space)) {
                self.drag = Some(Drag::Pan);
            } else if is_pressed(PointerButton::Primary) {
                self.drag = self.press(at, self.tool, snaps);
            } else if is_pressed(PointerButton::Secondary) && !self.sketch.is_empty() {
                self.finish_sketch();
            } else if is_pressed(PointerButton::Secondary)
                && let Some((object, Handle::Point(index))) = self.handle_at(at).filter(|_| self.tool == Tool::Move)
            {
                self.change_points(&object, |points| _ = points.remove(index));
            } else if is_pressed(PointerButton::Secondary) {
                self.drag = self.press(at, if self.tool.is_for_objects() { Tool::Move } else { Tool::Picker }, snaps);
            }
            match self.drag.clone() {
                // The move that led up to the press is not part of the drag.
                Some(Drag::Pan) if input.pointer.any_pressed() => {}
                Some(Drag::Pan) => self.view.pan(-input.pointer.delta()),
                Some(drag) => _ = self.drag_to(drag, at, snaps),
                None => {}
            }
        }
        if let Some(drag) = self.drag.take_if(|_| !input.pointer.any_down()) {
            self.release(drag);
            self.document.end_step();
        }
        self.refresh();
        self.draw_marks(&ui.painter_at(area));
    }

    /// The layer that tools work on, by its place and its index, with its grid and where its origin shows.
    pub(super) fn working_layer(&self) -> Option<(Place, usize, Grid, DVec2)> {
        let (layer, preview) = (self.layer.clone()?, self.preview()?);
        let index = preview.index_of(&layer)?;
        Some((layer, index, preview.area().grid, self.view.origin_of(preview.area(), &preview.area().layers[index])))
    }

    pub(super) fn cell_at(&self, point: DVec2) -> Option<IVec2> {
        self.working_layer().map(|(_, _, grid, origin)| grid.cell_at(point - origin))
    }

    /// An edit that is part of one step of undo, until the mouse's buttons are let go.
    pub(super) fn stroke<T>(&mut self, edit: impl FnOnce(&mut State) -> Edited<T>) -> Option<T> {
        let result = self.document.continue_step(edit);
        self.refresh();
        self.told(result)
    }

    /// Why a tool is of no use just now.
    fn obstacle(&self, tool: Tool) -> Option<&'static str> {
        let preview = self.preview()?;
        let is_unknown = |cell: &Cell| cell.tile != 0 && preview.level.locate(preview.area(), cell.tile).is_none();
        match tool {
            _ if self.document.state.is_ldtk(&self.map) => Some("LDtk levels are read-only here"),
            Tool::Picker | Tool::Select | Tool::SolidCell => None,
            _ if !preview.layer(self.layer.as_ref()?)?.visible => Some("the layer is hidden"),
            Tool::Terrain if self.terrain.is_none() => {
                Some("choose a terrain in the palette first, or add a terrain set")
            }
            Tool::Brush | Tool::Rectangle | Tool::Fill if self.brush.cells.iter().any(is_unknown) => {
                Some("choose tiles in the palette first. If it has none, add a tileset")
            }
            _ => None,
        }
    }

    fn press(&mut self, at: DVec2, tool: Tool, snaps: bool) -> Option<Drag> {
        if tool == Tool::Move {
            return self.grab(at);
        }
        let working =
            self.obstacle(tool).map_or(self.working_layer().ok_or("choose a layer first"), Err).map_err(String::from);
        let (layer, index, grid, origin) = self.told(working)?;
        let cell = grid.cell_at(at - origin);
        match tool {
            Tool::Rectangle | Tool::Picker | Tool::Select => Some(Drag::Block(cell, tool)),
            Tool::Fill => {
                let bounds =
                    self.document.state.bounds(&layer).intersection(self.preview()?.area().cells.grown(FILL_MARGIN));
                let bounds = self
                    .marked
                    .filter(|marked| marked.contains(cell))
                    .map_or(bounds, |marked| marked.intersection(bounds));
                let (cells, brush) =
                    (self.told(flood(self.document.state.cells(&layer)?, &grid, bounds, cell))?, self.brush.clone());
                self.stroke(|state| state.paint(&layer, cells.into_iter().map(|at| (at, brush.repeated(at - cell)))));
                self.document.end_step();
                None
            }
            Tool::Place if self.is_sketching() => {
                self.sketch_to(self.snapped(at - origin, snaps));
                None
            }
            Tool::Place => {
                let (pick, tile, preview) = (self.pick.clone(), self.brush.repeated(IVec2::ZERO), self.preview()?);
                let (newcomer, size) = match &pick {
                    Pick::Rectangle => (Newcomer::Kind(""), grid.cell.as_dvec2()),
                    Pick::Point | Pick::Polygon | Pick::Path => (Newcomer::Point, DVec2::ZERO),
                    Pick::Tile => (
                        Newcomer::Tile(tile),
                        preview
                            .level
                            .locate(preview.area(), tile.tile)
                            .map(|(set, id)| set.image.frames[id as usize].size())?
                            .as_dvec2(),
                    ),
                    Pick::Kind(name) => (Newcomer::Kind(name), self.kinds.iter().find(|kind| kind.name == *name)?.size),
                };
                let center = if snaps { grid.cell_center(cell) } else { (at - origin).round() };
                let object = self.stroke(|state| state.add_object(&layer, &grid, newcomer, center, size))?;
                self.hold(object, Handle::Body, at)
            }
            _ => Some(Drag::Stroke { last: at, solid: !self.preview()?.is_solid(index, cell) }),
        }
    }

    /// Of the selected entity.
    fn handle_at(&self, at: DVec2) -> Option<(Place, Handle)> {
        let Selection::Entity(object) = &self.selection else { return None };
        let is_near = |(_, place): &(Handle, DVec2)| place.distance(at) <= HANDLE_REACH / self.view.zoom;
        self.handles(object).into_iter().find(is_near).map(|(handle, _)| (object.clone(), handle))
    }

    /// A handle of the selected entity, or else the topmost object there.
    fn grab(&mut self, at: DVec2) -> Option<Drag> {
        let reach = HANDLE_REACH / self.view.zoom;
        match self.handle_at(at) {
            Some((object, Handle::Side(index))) => {
                let between = |points: &[DVec2]| points[index].midpoint(points[(index + 1) % points.len()]);
                self.change_points(&object, |points| points.insert(index + 1, between(points)))?;
                return self.hold(object, Handle::Point(index + 1), at);
            }
            Some((object, handle)) => return self.hold(object, handle, at),
            None => {}
        }
        let preview = self.preview()?;
        let layers = preview.area().layers.iter().enumerate().rev().filter(|(_, layer)| layer.visible);
        let objects =
            layers.flat_map(|(index, layer)| layer.objects().iter().rev().map(move |object| (index, layer, object)));
        let within = |layer, object: &Object| {
            DVec2::from_angle(-object.angle).rotate(at - self.view.origin_of(preview.area(), layer) - object.center)
        };
        let by_outline = objects.clone().find(|&(_, layer, object)| {
            within(layer, object).abs().cmple((object.size.abs() / 2.0 + reach / 2.0).max(DVec2::splat(reach))).all()
        });
        let by_sprite = objects.into_iter().filter(|&(_, layer, object)| {
            let sprite = self.kind_of(object).and_then(KindInfo::sprite_box);
            sprite.is_some_and(|(offset, size)| (within(layer, object) - offset).abs().cmple(size / 2.0).all())
        });
        let under = by_outline.into_iter().chain(by_sprite).next();
        match under.and_then(|(index, _, object)| Some(preview.place_of(index)?.child(object.id as usize - 1))) {
            Some(object) => self.hold(object, Handle::Body, at),
            None => {
                self.selection = Selection::Area(self.map.clone());
                None
            }
        }
    }

    fn hold(&mut self, object: Place, handle: Handle, grabbed: DVec2) -> Option<Drag> {
        (self.layer, self.selection) = (object.parent().map(|(layer, _)| layer), Selection::Entity(object.clone()));
        Some(Drag::Object { from: Pose::of(self.preview()?.object(&object)?.1), object, handle, grabbed })
    }

    fn drag_to(&mut self, drag: Drag, at: DVec2, snaps: bool) -> Option<()> {
        let (layer, index, grid, origin) = self.working_layer()?;
        match drag {
            Drag::Stroke { last, solid } => {
                self.drag = Some(Drag::Stroke { last: at, solid });
                // Short steps, so that a quick stroke leaves no gaps.
                let steps = (last.distance(at) * 2.0 / f64::from(grid.cell.min_element())).ceil().clamp(1.0, 4096.0);
                let points: Vec<DVec2> =
                    (1..=steps as u32).map(|step| last.lerp(at, f64::from(step) / steps) - origin).collect();
                if let Some(terrain) = self.terrain.clone().filter(|_| self.tool == Tool::Terrain) {
                    // Corners that meet only across a tile do not join, so it goes by steps.
                    let ends = [last - origin].into_iter().chain(points.iter().copied()).zip(&points);
                    let stairs: Vec<DVec2> = ends.flat_map(|(from, &to)| [from.with_x(to.x), to]).collect();
                    return self.stroke(|state| state.paint_terrain(&layer, &grid, &terrain, &stairs));
                }
                let mut cells: Vec<IVec2> = points.into_iter().map(|point| grid.cell_at(point)).collect();
                cells.dedup();
                cells.into_iter().try_for_each(|cell| self.dab(&layer, index, &grid, cell, solid))
            }
            Drag::Object { object, handle: Handle::Point(index), grabbed, .. } => {
                let to = Some(self.snapped(at - origin, snaps)).filter(|_| at != grabbed)?;
                self.change_points(&object, |points| points.get_mut(index).into_iter().for_each(|point| *point = to))
            }
            Drag::Object { object, handle, grabbed, from } => {
                let (now, moved, half_cell) =
                    (Pose::of(self.preview()?.object(&object)?.1), at - grabbed, grid.cell.as_dvec2() / 2.0);
                let snapped =
                    |point: DVec2, step: DVec2| if snaps { (point / step).round() * step } else { point.round() };
                let to = match handle {
                    _ if moved.length() * self.view.zoom < 3.0 => from,
                    Handle::Body | Handle::Point(_) | Handle::Side(_) => {
                        Pose { center: snapped(from.center + moved, half_cell), ..from }
                    }
                    Handle::Corner => {
                        let turn = DVec2::from_angle(from.angle);
                        let size = snapped(from.size + DVec2::from_angle(-from.angle).rotate(moved), half_cell)
                            .max(DVec2::ONE);
                        Pose { center: from.center + turn.rotate((size - from.size) / 2.0), size, ..from }
                    }
                    Handle::Turn => {
                        let (degrees, step) = (
                            (grabbed - origin - from.center).angle_to(at - origin - from.center).to_degrees(),
                            if snaps { 15.0 } else { 1.0 },
                        );
                        Pose { angle: from.angle + ((degrees / step).round() * step).to_radians(), ..from }
                    }
                };
                let is_there = now.center.abs_diff_eq(to.center, 1e-4)
                    && now.size.abs_diff_eq(to.size, 1e-4)
                    && DVec2::from_angle(now.angle).abs_diff_eq(DVec2::from_angle(to.angle), 1e-6);
                if is_there { Some(()) } else { self.stroke(|state| state.pose(&object, &grid, now, to)) }
            }
            Drag::Pan | Drag::Block(..) => Some(()),
        }
    }

    fn dab(&mut self, layer: &Place, index: usize, grid: &Grid, cell: IVec2, solid: bool) -> Option<()> {
        let (preview, stamp) = (self.preview()?, self.brush.placed(grid, cell));
        let (by_tile, tile) = (
            preview.is_solid_by_tile(index, cell),
            self.document.state.cells(layer).map_or(0, |cells| cells.get(cell).tile),
        );
        let result = match self.tool {
            Tool::Eraser => self.document.continue_step(|state| state.paint(layer, [(cell, Cell::default())])),
            Tool::SolidCell => self.document.continue_step(|state| {
                state.set_cell_solidity(layer, cell, Some(solid).filter(|&solid| solid != by_tile))
            }),
            Tool::SolidTile if tile == 0 || by_tile == solid => Ok(()),
            Tool::SolidTile => self.document.continue_step(|state| state.set_tile_solidity(layer, tile, solid)),
            _ => self.document.continue_step(|state| state.paint(layer, stamp)),
        };
        self.told(result)
    }

    fn release(&mut self, drag: Drag) -> Option<()> {
        let (Drag::Block(from, tool), (layer, ..)) = (drag, self.working_layer()?) else { return None };
        let (area, brush) = (
            block(from, self.cell_at(self.view.pointer?)?).intersection(self.document.state.bounds(&layer)),
            self.brush.clone(),
        );
        self.told(check_size(area.area()))?;
        match tool {
            _ if area.is_empty() => self.marked = None,
            Tool::Rectangle => self.stroke(|state| {
                state.paint(&layer, area.points().map(|at| (at, brush.repeated(at - area.origin()))))
            })?,
            Tool::Select => (self.marked, self.selection) = (Some(area), Selection::Cell(layer, from)),
            _ => {
                self.brush = self.cells_in(area).filter(|stamp| stamp.cells.iter().any(|cell| cell.tile != 0))?;
                self.selection = Some(self.brush.cells[0].tile)
                    .filter(|&tile| tile != 0)
                    .map_or(self.selection.clone(), Selection::Tile);
                self.tool = if matches!(self.tool, Tool::Fill | Tool::Rectangle) { self.tool } else { Tool::Brush };
            }
        }
        Some(())
    }
}
