//! The map as the game shows it, drawn by the console's rasterizer, under its grid and its solidity.

use glam::{DAffine2, DVec2, IVec2, Vec2};

use super::{Editor, Tool};
use crate::editor::document::{KindInfo, Preview};
use crate::editor::painter::Pixels;
use crate::fuel::Fuel;
use crate::map::{Area, Content, Grid, Layer, MapView, Object, Projection};
use crate::value::Value;
use crate::video::{Color, Corner, DisplayList, Paint, Rect, SCREEN, Style, Surface, nearest_pixel, shares};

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
    pub(super) fn shown_grid(&self, area: &Area) -> (Grid, DVec2) {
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
        grid.for_each_cell(view.seen().moved(-origin.as_ivec2()), area.cells, &Fuel::unlimited(), |at| {
            let corners =
                grid.cell_outline(at).map(|corner| view.to_window(corner + origin)).map(|at| Vec2::new(at.x, at.y));
            // Its other three sides are its neighbours'.
            corners[1..5].windows(2).for_each(|ends| pixels.contrast_line(ends[0], ends[1], port));
        });
    }

    fn record(&self, part: Rect) -> DisplayList {
        let mut list = DisplayList::new(part.size().as_uvec2().into());
        list.clear(Color::from_hex(0x101018));
        let Some(preview) = self.preview() else { return list };
        let (area, working) = (preview.area(), self.working_layer());
        let map_view = MapView { level: &preview.level, area, tick: self.view.tick, parallax: false };
        list.camera = part.origin();
        list.rect(area.bounds, Color::from_hex(area.background.unwrap_or(0x292839)), Paint::PLAIN);
        let look_from =
            |list: &mut DisplayList, layer| list.camera = part.origin() - self.view.origin_of(area, layer).as_ivec2();
        for (index, layer) in area.layers.iter().enumerate().filter(|(_, layer)| layer.visible) {
            look_from(&mut list, layer);
            layer.objects().iter().for_each(|object| self.draw_object(&mut list, map_view, layer, object));
            if layer.objects().is_empty() {
                list.camera += nearest_pixel(layer.offset);
                map_view.draw_layer(&mut list, layer, &Fuel::unlimited());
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
                    .for_each(|(at, cell)| map_view.draw_cell(&mut list, grid, at, cell, ghost));
            }
        }
        let shows_solidity = self.view.shows_solidity || matches!(self.tool, Tool::SolidCell | Tool::SolidTile);
        for (index, layer) in area.layers.iter().enumerate().filter(|_| shows_solidity) {
            let Some((grid, extent)) = layer.tiles().map(|tiles| (tiles.grid, tiles.cells.extent())) else { continue };
            look_from(&mut list, layer);
            grid.for_each_cell(list.view(), area.cells.union(extent), &Fuel::unlimited(), |at| {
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
    fn draw_object(&self, list: &mut DisplayList, map_view: MapView, layer: &Layer, object: &Object) {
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
                list.affine(image, frame, Rect::new(0, 0, size.x, size.y), to_world, Paint::PLAIN);
            }
            None if object.is_drawn() => map_view.draw_object(list, object, layer.style),
            None => {}
        }
    }
}
