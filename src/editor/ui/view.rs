//! Where the view is, and what it shows. The map itself is drawn by the console's rasterizer.

use egui::{Align2, Color32, Event, FontId, Painter, Pos2, Stroke};
use glam::{DAffine2, DVec2, IVec2, Vec2};

use super::canvas::{Handle, block};
use super::{ACCENT, Drag, Editor, Selection, Tool};
use crate::console::TICKS_PER_SECOND;
use crate::editor::document::{KindInfo, Place, Preview};
use crate::editor::painter::Pixels;
use crate::map::{Area, Content, Grid, Layer, Object, Outline, Projection, Scene};
use crate::value::Value;
use crate::video::{
    Color, Corner, DisplayList, Paint, Rasterizer, Rect, SCREEN, Style, Surface, nearest_pixel, pixel_at, shares,
};

const ZOOMS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0];

/// In the window's pixels.
pub const HANDLE_REACH: f64 = 7.0;

pub struct View {
    /// The point of the map in the middle.
    pub center: DVec2,
    pub zoom: f64,
    /// It is to be fitted to the map.
    pub is_lost: bool,
    /// The point of the map under the pointer.
    pub pointer: Option<DVec2>,
    pub shows_grid: bool,
    pub shows_solidity: bool,
    pub snaps: bool,
    pub has_parallax: bool,
    pub animates: bool,
    /// Its part of the window.
    port: Rect,
    tick: u64,
    rasterizer: Rasterizer,
}

impl Default for View {
    fn default() -> Self {
        Self {
            center: DVec2::ZERO,
            zoom: 1.0,
            is_lost: true,
            pointer: None,
            shows_grid: true,
            shows_solidity: false,
            snaps: true,
            has_parallax: true,
            animates: true,
            port: Rect::default(),
            tick: 0,
            rasterizer: Rasterizer::new(),
        }
    }
}

impl View {
    pub fn settle(&mut self, port: egui::Rect, preview: Option<&Preview>, time: f64) {
        self.port = Rect::around([port.min, port.max].map(|corner| DVec2::new(corner.x.into(), corner.y.into())));
        self.tick = if self.animates { (time * f64::from(TICKS_PER_SECOND)) as u64 } else { 0 };
        if let Some(bounds) = preview.map(|preview| preview.area().bounds).filter(|_| std::mem::take(&mut self.is_lost))
        {
            let (size, room) = (bounds.size().as_dvec2(), self.port.size().as_dvec2());
            self.zoom = ZOOMS.into_iter().rfind(|&zoom| (size * zoom).cmple(room).all()).unwrap_or(1.0);
            self.center = bounds.origin().as_dvec2() + size / 2.0;
        }
    }

    /// The pixel of the map at the top left.
    fn corner(&self) -> IVec2 {
        pixel_at(self.center - self.port.size().as_dvec2() / 2.0 / self.zoom)
    }

    fn seen(&self) -> Rect {
        let (corner, size) = (self.corner(), pixel_at(self.port.size().as_dvec2() / self.zoom) + 1);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    pub fn to_world(&self, point: Pos2) -> DVec2 {
        (DVec2::new(point.x.into(), point.y.into()) - self.port.origin().as_dvec2()) / self.zoom
            + self.corner().as_dvec2()
    }

    pub fn to_window(&self, point: DVec2) -> Pos2 {
        (((point - self.corner().as_dvec2()) * self.zoom + self.port.origin().as_dvec2()).as_vec2().to_array()).into()
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.center = (self.center + DVec2::new(by.x.into(), by.y.into()) / self.zoom)
            .clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
    }

    pub fn zoom_by(&mut self, steps: isize) {
        let index = ZOOMS.iter().position(|&zoom| zoom >= self.zoom).unwrap_or(0);
        self.zoom = ZOOMS[index.saturating_add_signed(steps).min(ZOOMS.len() - 1)];
    }

    /// The wheel scrolls, with Shift across, and with Ctrl zooms about the pointer.
    pub fn scroll(&mut self, events: &[Event], pointer: Pos2) {
        for event in events {
            let Event::MouseWheel { delta, modifiers, .. } = event else { continue };
            if modifiers.command {
                let before = self.to_world(pointer);
                self.zoom_by(delta.y.signum() as isize);
                self.center += before - self.to_world(pointer);
            } else {
                self.pan(-80.0 * if modifiers.shift { egui::vec2(delta.y, delta.x) } else { *delta });
            }
        }
    }

    /// Where a layer's origin shows, as it would in a game whose camera is in the middle of the view.
    pub fn origin_of(&self, area: &Area, layer: &Layer) -> DVec2 {
        (layer.offset
            + if self.has_parallax {
                (self.center - area.parallax_origin) * (1.0 - layer.parallax)
            } else {
                DVec2::ZERO
            })
        .round()
    }
}

fn shade_cell(list: &mut DisplayList, grid: &Grid, at: IVec2, rgb: u32) {
    let paint = Paint::from(Style { alpha: 0.45, ..Style::default() });
    if matches!(grid.projection, Projection::Orthogonal(_)) {
        return list.rect(grid.cell_box(at), Color::from_hex(rgb), paint);
    }
    let corner = |point: DVec2| Corner::flat(point - list.camera.as_dvec2(), 1.0, DVec2::ZERO, shares(rgb).extend(1.0));
    let corners = grid.cell_outline(at).map(corner);
    (1..5).for_each(|side| list.triangle([corners[0], corners[side], corners[side + 1]], &Surface::plain(paint)));
}

impl Editor {
    pub fn draw_map(&mut self, pixels: &mut Pixels) {
        let (port, seen, zoom) = (
            self.view.port.intersection(Rect::new(0, 0, pixels.size.x, pixels.size.y)),
            self.view.seen(),
            self.view.zoom,
        );
        let screen = IVec2::new(SCREEN.0 as i32, SCREEN.1 as i32);
        let count = (seen.size() + screen - 1) / screen;
        for index in Rect::new(0, 0, count.x, count.y).points() {
            let part = Rect::new(index.x * screen.x, index.y * screen.y, screen.x, screen.y)
                .moved(seen.origin())
                .intersection(seen);
            let list = self.record(part);
            let frame = self.view.rasterizer.draw(&list).rgb565();
            let shown = |corner: IVec2| ((corner - seen.origin()).as_dvec2() * zoom).ceil().as_ivec2() + port.origin();
            let (first, end) = (shown(part.origin()), shown(part.end()).min(port.end()));
            let source = |along: i32, axis: usize| {
                ((f64::from(along - port.origin()[axis]) / zoom) as i32 - index[axis] * screen[axis]) as usize
            };
            let columns: Vec<usize> = (first.x..end.x).map(|x| source(x, 0)).collect();
            for y in (first.y..end.y).filter(|_| first.x < end.x) {
                let row = &frame[source(y, 1) * part.width() as usize..];
                pixels
                    .row(y, first.x..end.x)
                    .iter_mut()
                    .zip(&columns)
                    .for_each(|(pixel, &column)| *pixel = Color(row[column]).to_hex());
            }
        }
        self.draw_grid(pixels, port);
    }

    /// With its origin. It moves with the working layer, unless that is a picture.
    fn shown_grid(&self, area: &Area) -> (Grid, DVec2) {
        let working =
            self.working_layer().filter(|working| !matches!(area.layers[working.1].content, Content::Image(..)));
        (area.grid, working.map_or(DVec2::ZERO, |(.., origin)| origin))
    }

    /// Straight into the pixels, since there can be thousands of lines.
    fn draw_grid(&self, pixels: &mut Pixels, port: Rect) {
        let (Some(area), view) = (self.preview().map(Preview::area), &self.view) else { return };
        let (grid, origin) = self.shown_grid(area);
        if !view.shows_grid || f64::from(grid.cell.min_element()) * view.zoom < 8.0 {
            return;
        }
        grid.for_each_cell(view.seen().moved(-origin.as_ivec2()), area.cells, |at| {
            let corners =
                grid.cell_outline(at).map(|corner| view.to_window(corner + origin)).map(|at| Vec2::new(at.x, at.y));
            // Its other three sides are its neighbours'.
            corners[1..5].windows(2).for_each(|ends| pixels.lighten_line(ends[0], ends[1], port));
        });
    }

    fn record(&self, part: Rect) -> DisplayList {
        let mut list = DisplayList::new(part.size().as_uvec2().into());
        list.clear(Color::from_hex(0x101018));
        let Some(preview) = self.preview() else { return list };
        let (area, working) = (preview.area(), self.working_layer());
        let scene = Scene { level: &preview.level, area, tick: self.view.tick, parallax: false };
        list.camera = part.origin();
        list.rect(area.bounds, Color::from_hex(area.background.unwrap_or(0x292839)), Paint::PLAIN);
        let look_from =
            |list: &mut DisplayList, layer| list.camera = part.origin() - self.view.origin_of(area, layer).as_ivec2();
        for (index, layer) in area.layers.iter().enumerate().filter(|(_, layer)| layer.visible) {
            look_from(&mut list, layer);
            layer.objects().iter().for_each(|object| self.draw_object(&mut list, scene, layer, object));
            if layer.objects().is_empty() {
                list.camera += nearest_pixel(layer.offset);
                scene.draw_layer(&mut list, layer);
                look_from(&mut list, layer);
            }
            if let Some((at, (.., grid, _))) = self
                .view
                .pointer
                .and_then(|at| self.cell_at(at))
                .zip(working.as_ref().filter(|working| working.1 == index && self.tool == Tool::Brush))
            {
                let ghost = Style { alpha: 0.7, ..Style::default() }.into();
                self.brush
                    .placed(grid, at)
                    .into_iter()
                    .for_each(|(at, cell)| scene.draw_cell(&mut list, grid, at, cell, ghost));
            }
        }
        let shows_solidity = self.view.shows_solidity || matches!(self.tool, Tool::SolidCell | Tool::SolidTile);
        for (index, layer) in area.layers.iter().enumerate().filter(|_| shows_solidity) {
            let Some((grid, extent)) = layer.tiles().map(|tiles| (tiles.grid, tiles.cells.extent())) else { continue };
            look_from(&mut list, layer);
            grid.for_each_cell(list.view(), area.cells.union(extent), |at| {
                if preview.is_solid(index, at) {
                    shade_cell(&mut list, &grid, at, 0xff3050);
                }
            });
        }
        list
    }

    pub(super) fn kind_of(&self, object: &Object) -> Option<&KindInfo> {
        self.kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(&object.class))
    }

    /// With its kind's sprite, if that has one.
    fn draw_object(&self, list: &mut DisplayList, scene: Scene, layer: &Layer, object: &Object) {
        match self.kind_of(object).and_then(|kind| Some((kind.image.as_ref()?, kind))).filter(|_| object.visible) {
            Some((image, &KindInfo { frame, offset, .. })) => {
                let frame = match object.properties.get("frame") {
                    Some(&Value::Integer(number)) => number.saturating_sub(1),
                    _ => frame.into(),
                };
                let frame = frame.clamp(0, image.frames.len() as i64 - 1) as u32;
                let size = image.frames[frame as usize].size();
                let to_world = DAffine2::from_angle_translation(object.angle, object.center + offset)
                    * DAffine2::from_translation(-size.as_dvec2() / 2.0);
                list.warped(image, frame, Rect::new(0, 0, size.x, size.y), to_world, Paint::PLAIN);
            }
            None if object.is_drawn() => scene.draw_object(list, object, layer.style),
            None => {}
        }
    }

    /// Where the handles of an object show. A polygon has none.
    pub(super) fn handles(&self, object: &Place) -> Vec<(Handle, DVec2)> {
        let Some((preview, (layer, object))) =
            self.preview().and_then(|preview| Some((preview, preview.object(object)?)))
        else {
            return Vec::new();
        };
        let place = |offset: DVec2| {
            self.view.origin_of(preview.area(), layer) + object.center + DVec2::from_angle(object.angle).rotate(offset)
        };
        let (half, gap) = (object.size / 2.0, HANDLE_REACH / self.view.zoom);
        let handles =
            [(Handle::Corner, place(half + gap / 2.0)), (Handle::Turn, place(DVec2::new(0.0, -half.y - 3.0 * gap)))];
        handles.into_iter().filter(|_| matches!(object.outline, Outline::Box | Outline::Ellipse)).collect()
    }

    /// The outlines of objects, and what is selected.
    pub(super) fn draw_marks(&self, painter: &Painter) {
        let Some(preview) = self.preview() else {
            let words = if self.previews.error.is_some() {
                "This map cannot be shown. The log says why."
            } else {
                "There are no levels yet. File > New level makes one."
            };
            painter.text(
                painter.clip_rect().center(),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(16.0),
                Color32::GRAY,
            );
            return;
        };
        let (area, view) = (preview.area(), &self.view);
        let (grid, origin) = self.shown_grid(area);
        let line = |points: &mut dyn Iterator<Item = DVec2>, color| {
            _ = painter.line(
                points.map(|point| view.to_window(point) + egui::vec2(0.5, 0.5)).collect(),
                Stroke::new(1.0, color),
            )
        };
        let outline =
            |cells: Rect, color| line(&mut block_outline(&grid, cells).into_iter().map(|point| point + origin), color);
        outline(area.cells, Color32::GRAY);

        let selected = if let Selection::Entity(object) = &self.selection { Some(object) } else { None };
        let chosen = selected.and_then(|object| preview.object(object)).map(|(_, object)| object);
        for (layer, object) in area
            .layers
            .iter()
            .filter(|layer| layer.visible)
            .flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)))
        {
            let (is_chosen, origin) =
                (chosen.is_some_and(|chosen| std::ptr::eq(chosen, object)), view.origin_of(area, layer));
            let points = object_outline(object, 4.0 / view.zoom);
            if Rect::around(points.iter().map(|&point| point + origin)).grown(1).intersection(view.seen()).is_empty() {
                continue;
            }
            line(
                &mut points.into_iter().map(|point| point + origin),
                if is_chosen { ACCENT } else { Color32::from_rgba_unmultiplied(110, 220, 255, 150) },
            );
            let has_art = object.tile.is_some()
                || self.kinds.iter().any(|kind| kind.image.is_some() && kind.name.eq_ignore_ascii_case(&object.class));
            if !has_art {
                // In LDtk its name is only a long id.
                let name = if object.name.is_empty() || self.document.state.is_ldtk(&self.map) {
                    &object.class
                } else {
                    &object.name
                };
                painter.text(
                    view.to_window(object.center + origin),
                    Align2::CENTER_CENTER,
                    name,
                    FontId::proportional(11.0),
                    Color32::WHITE,
                );
            }
        }
        for (handle, at) in
            selected.filter(|_| self.tool == Tool::Move).map(|object| self.handles(object)).unwrap_or_default()
        {
            let square = egui::Rect::from_center_size(view.to_window(at), egui::Vec2::splat(HANDLE_REACH as f32 + 1.0));
            painter.rect_filled(square, if handle == Handle::Turn { 4.0 } else { 0.0 }, ACCENT);
        }
        self.marked.into_iter().for_each(|cells| outline(cells, ACCENT));
        if let Some(cell) = view.pointer.and_then(|at| self.cell_at(at)).filter(|_| self.tool != Tool::Move) {
            outline(block(if let Some(Drag::Block(from, _)) = self.drag { from } else { cell }, cell), Color32::WHITE);
        }
    }
}

/// A closed line around a block of cells.
fn block_outline(grid: &Grid, cells: Rect) -> Vec<DVec2> {
    let last = cells.end() - 1;
    let mut corners = match grid.projection {
        _ if cells.area() == 1 => grid.cell_outline(last).to_vec(),
        Projection::Isometric { .. } => {
            let ends =
                [(cells.left, cells.top, 0), (last.x, cells.top, 1), (last.x, last.y, 3), (cells.left, last.y, 4)];
            ends.map(|(x, y, corner)| grid.cell_outline(IVec2::new(x, y))[corner]).to_vec()
        }
        _ => grid.pixel_bounds(cells).corners().to_vec(),
    };
    corners.push(corners[0]);
    corners.dedup();
    corners
}

/// A point is shown as a box of `least` to each side.
fn object_outline(object: &Object, least: f64) -> Vec<DVec2> {
    let place = |share: DVec2| {
        object.center
            + DVec2::from_angle(object.angle).rotate(share * (object.size.abs() / 2.0).max(DVec2::splat(least)))
    };
    match &object.outline {
        Outline::Polyline(points) => points.clone(),
        Outline::Polygon(points) => points.iter().chain(points.first()).copied().collect(),
        Outline::Ellipse => {
            (0..=24).map(|step| place(DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 24.0))).collect()
        }
        Outline::Box | Outline::Point => {
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|share| place(share.into())).to_vec()
        }
    }
}
