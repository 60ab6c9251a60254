//! Puts layers on a display list.

use std::f64::consts::FRAC_PI_3;

use glam::{DAffine2, DVec2, IVec2};

use super::{Area, Cell, CellFlags, Content, Grid, Layer, Level, LooseTile, Object, Projection, Tiles, Tileset};
use crate::fuel::Fuel;
use crate::video::{DisplayList, MAX_PRIMITIVES, Orientation, Paint, Rect, Style, to_pixel};

const WORK_PER_TILE: usize = 3;
const WORK_PER_STRETCH: usize = 12;

/// A small layer that repeats stops after this many cells, though they may all be empty.
const MOST_REPEATED_CELLS: usize = 16 * MAX_PRIMITIVES;

/// An area at one moment.
#[derive(Clone, Copy)]
pub struct MapView<'a> {
    pub level: &'a Level,
    pub area: &'a Area,
    /// Times the animated tiles.
    pub tick: u64,
    pub parallax: bool,
}

impl MapView<'_> {
    /// Where a layer's origin is drawn, in the world that the list's camera looks at.
    pub fn origin(&self, list: &DisplayList, layer: &Layer) -> IVec2 {
        let middle = (list.camera + list.screen().size() / 2).as_dvec2() - self.area.parallax_origin;
        let origin = layer.offset + if self.parallax { middle * (1.0 - layer.parallax) } else { DVec2::ZERO };
        IVec2::new(to_pixel(origin.x + 0.5), to_pixel(origin.y + 0.5))
    }

    /// Draws a layer, visible or not.
    pub fn draw_layer(&self, list: &mut DisplayList, layer: &Layer, fuel: &Fuel) {
        let camera = list.camera;
        let origin = self.origin(list, layer);
        let period = match layer.content {
            Content::Image(_, size) => Rect::around([DVec2::ZERO, size]),
            _ => self.area.bounds,
        };
        let mut looked_at = 0;
        for copy in copies(period, layer.repeat, list.view().moved(-origin)).take(MAX_PRIMITIVES) {
            list.camera = camera - origin - copy;
            looked_at += 1 + self.draw_content(list, layer, fuel);
            if list.is_overfull() || looked_at > MOST_REPEATED_CELLS || fuel.is_spent() {
                break;
            }
        }
        list.camera = camera;
    }

    /// Returns how many cells and objects it looked at.
    fn draw_content(&self, list: &mut DisplayList, layer: &Layer, fuel: &Fuel) -> usize {
        let paint = layer.style.into();
        match &layer.content {
            Content::Tiles(tiles) => {
                let view = list.view();
                let zooming = if list.zoom.is_some() { WORK_PER_STRETCH } else { 0 };
                let visited = self.for_each_tile(tiles, view, fuel, |at, cell| {
                    fuel.charge(zooming);
                    self.draw_cell(list, &tiles.grid, at, cell, paint);
                });
                fuel.charge((WORK_PER_TILE + zooming) * (1 + tiles.loose.len()));
                for tile in &tiles.loose {
                    self.draw_loose(list, tile, layer.style);
                }
                visited + tiles.loose.len()
            }
            &Content::Image(tileset, size) => {
                fuel.charge(WORK_PER_STRETCH);
                let tileset = &self.level.tilesets[tileset as usize];
                stretch(list, tileset, 0, Orientation::empty(), size, DAffine2::from_translation(size / 2.0), paint);
                0
            }
            Content::Objects(objects) => {
                fuel.charge(1 + objects.len());
                for object in objects.iter().filter(|object| object.is_drawn()) {
                    fuel.charge(WORK_PER_STRETCH);
                    self.draw_object(list, object, layer.style);
                }
                objects.len()
            }
        }
    }

    /// Visits, in drawing order, each cell whose tile may show in `view`. Returns how many it looked at.
    #[inline]
    pub fn for_each_tile(&self, tiles: &Tiles, view: Rect, fuel: &Fuel, mut visit: impl FnMut(IVec2, Cell)) -> usize {
        let boxes = tiles.grid.boxes_reaching(view, self.area.tile_reach);
        let mut read = tiles.cells.reader();
        let mut visited = 0;
        tiles.grid.for_each_cell(boxes, tiles.cells.extent(), fuel, |at| {
            visited += 1;
            let cell = read(at);
            if cell.tile != 0 {
                fuel.charge(WORK_PER_TILE);
                visit(at, cell);
            }
        });
        visited
    }

    #[inline]
    fn frame(&self, cell: Cell) -> Option<(&Tileset, u32)> {
        self.level.locate(self.area, cell.tile).map(|(tileset, tile)| (tileset, tileset.frame_at(tile, self.tick)))
    }

    #[inline]
    pub fn draw_cell(&self, list: &mut DisplayList, grid: &Grid, at: IVec2, cell: Cell, paint: Paint) {
        let Some((tileset, frame)) = self.frame(cell) else { return };
        let stance = Stance::in_cell(grid, at, cell, tileset, frame);
        if stance.sixths == 0 && !tileset.fit.to_cell {
            list.sprite(&tileset.image, frame, stance.area.origin(), stance.orientation, paint);
        } else {
            stretch(list, tileset, frame, stance.orientation, stance.area.size().as_dvec2(), stance.place(), paint);
        }
    }

    /// Takes the pixels of a cell's upright tile to where they show in its layer.
    pub fn tile_to_layer(&self, grid: &Grid, at: IVec2, cell: Cell) -> Option<DAffine2> {
        let (tileset, tile) = self.level.locate(self.area, cell.tile)?;
        let (stance, upright) =
            (Stance::in_cell(grid, at, cell, tileset, tile), tileset.image.frames[tile as usize].size());
        let fitted = fitted(tileset, stance.orientation.size(upright), stance.area.size().as_dvec2(), stance.place());
        Some(fitted * stance.orientation.transform(upright)).filter(DAffine2::is_finite)
    }

    pub fn draw_loose(&self, list: &mut DisplayList, tile: &LooseTile, style: Style) {
        if let Some((tileset, frame)) = self.frame(tile.cell) {
            list.sprite(&tileset.image, frame, tile.at, tile.cell.flags.orientation(), faded(style, tile.alpha.into()));
        }
    }

    /// Draws an object's tile, if it has one.
    pub fn draw_object(&self, list: &mut DisplayList, object: &Object, style: Style) {
        let Some((cell, (tileset, frame))) = object.tile.and_then(|cell| Some((cell, self.frame(cell)?))) else {
            return;
        };
        let (size, place) = stance_of_object(object, cell, tileset, frame);
        stretch(list, tileset, frame, cell.flags.orientation(), size, place, faded(style, object.alpha));
    }

    /// Takes the pixels of an object's upright tile to where they show in its layer.
    pub fn tile_to_object(&self, object: &Object) -> Option<DAffine2> {
        let cell = object.tile?;
        let (tileset, tile) = self.level.locate(self.area, cell.tile)?;
        let (orientation, upright) = (cell.flags.orientation(), tileset.image.frames[tile as usize].size());
        let (size, place) = stance_of_object(object, cell, tileset, tile);
        Some(fitted(tileset, orientation.size(upright), size, place) * orientation.transform(upright))
            .filter(DAffine2::is_finite)
    }
}

/// The size of the box that an object's tile fills, and what takes the centre of that box into the layer.
fn stance_of_object(object: &Object, cell: Cell, tileset: &Tileset, frame: u32) -> (DVec2, DAffine2) {
    let own = tileset.image.frames[frame as usize].size().as_dvec2();
    let (size, scale) = if tileset.fit.keep_size {
        let flips =
            [CellFlags::FLIP_X, CellFlags::FLIP_Y].map(|flip| if cell.flags.contains(flip) { -1.0 } else { 1.0 });
        (own, DVec2::from(flips))
    } else {
        (object.size, object.size / own)
    };
    let center = DAffine2::from_angle_translation(object.angle, object.center);
    (size, center * DAffine2::from_translation(tileset.offset.as_dvec2() * scale))
}

/// How a tile stands in its cell.
struct Stance {
    orientation: Orientation,
    /// Before it is turned about its centre by sixths of a circle, as on a hexagonal grid.
    area: Rect,
    sixths: u8,
}

impl Stance {
    #[inline(always)]
    fn in_cell(grid: &Grid, at: IVec2, cell: Cell, tileset: &Tileset, frame: u32) -> Self {
        let (mut orientation, mut sixths) = (cell.flags.orientation(), 0);
        if let Projection::Hexagonal { .. } = grid.projection {
            orientation.remove(Orientation::TRANSPOSE);
            sixths = u8::from(cell.flags.contains(CellFlags::TRANSPOSE))
                + 2 * u8::from(cell.flags.contains(CellFlags::TURN_120));
        }
        let size =
            orientation.size(if tileset.fit.to_cell { grid.cell } else { tileset.image.frames[frame as usize].size() });
        let cell_box = grid.cell_box(at);
        Self {
            orientation,
            area: Rect::new(cell_box.left, cell_box.bottom - size.y, size.x, size.y).moved(tileset.offset),
            sixths,
        }
    }

    fn place(&self) -> DAffine2 {
        let center = DAffine2::from_translation(self.area.origin().as_dvec2() + self.area.size().as_dvec2() / 2.0);
        if self.sixths == 0 { center } else { center * DAffine2::from_angle(f64::from(self.sixths) * FRAC_PI_3) }
    }
}

/// Takes a picture of the size `oriented` over a box of `size`, whose centre `place` takes into the world.
fn fitted(tileset: &Tileset, oriented: IVec2, size: DVec2, place: DAffine2) -> DAffine2 {
    let scale = size / oriented.as_dvec2();
    let scale = if tileset.fit.keep_aspect { DVec2::splat(scale.min_element()) } else { scale };
    place * DAffine2::from_scale(scale) * DAffine2::from_translation(-oriented.as_dvec2() / 2.0)
}

fn faded(style: Style, alpha: f64) -> Paint {
    Style { alpha: style.alpha * alpha, ..style }.into()
}

/// Draws a frame over a box of `size` whose centre `place` takes into the world.
fn stretch(
    list: &mut DisplayList,
    tileset: &Tileset,
    frame: u32,
    orientation: Orientation,
    size: DVec2,
    place: DAffine2,
    paint: Paint,
) {
    let upright = tileset.image.frames[frame as usize].size();
    let to_world = fitted(tileset, orientation.size(upright), size, place);
    if to_world.matrix2 == DAffine2::IDENTITY.matrix2 {
        let corner = to_world.translation + 0.5;
        list.sprite(&tileset.image, frame, IVec2::new(to_pixel(corner.x), to_pixel(corner.y)), orientation, paint);
    } else {
        let whole = Rect::new(0, 0, upright.x, upright.y);
        list.affine(&tileset.image, frame, whole, to_world * orientation.transform(upright), paint);
    }
}

/// How far to move each copy of `period` that `view` touches.
fn copies(period: Rect, repeat: [bool; 2], view: Rect) -> impl Iterator<Item = IVec2> {
    let (size, repeat) = (period.size().max(IVec2::ONE), IVec2::from(repeat.map(i32::from)));
    let first = (view.origin() - period.origin()).div_euclid(size) * repeat;
    let last = (view.origin() + view.size() - 1 - period.origin()).div_euclid(size) * repeat;
    Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 }.points().map(move |copy| copy * size)
}
