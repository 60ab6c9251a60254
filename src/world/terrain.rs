//! The solid parts of an area, as convex pieces.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::EntityId;
use super::broad::BoxIndex;
use super::convex::{Aabb, Convex, decompose};
use crate::map::{Area, Cell, CellFlags, Layer, Level, Object, Outline, Scene, Tiles};
use crate::value::flag;
use crate::video::Rect;

/// An ellipse that is not a circle becomes a polygon with this many corners.
const ELLIPSE_CORNERS: u32 = 24;

/// What a piece is part of. Layers go by their index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Cell { layer: u32, at: IVec2, tile: u32 },
    Object { layer: u32, id: u32 },
    Entity(EntityId),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub figure: Convex,
    pub one_way: bool,
    pub place: Place,
}

/// What is worked out once for an area. Cells are not in it, since games change them.
#[derive(Default)]
pub struct Terrain {
    /// The shapes of the tiles that have any, each with whether it is one-way.
    tiles: FxHashMap<u32, Vec<(Convex, bool)>>,
    /// Holds each of those in any orientation, from the bottom left corner of its cell.
    reach: Rect,
    /// The solid objects of each layer that has any, in the layer's own pixels.
    objects: Vec<(usize, Vec<Piece>, BoxIndex<u32>)>,
}

impl Terrain {
    pub fn new(level: &Level, area: &Area) -> Self {
        let mut terrain = Self::default();
        for &(first, index) in &area.tilesets {
            for (&id, tile) in &level.tilesets[index as usize].tiles {
                let one_way = |shape: &Object| flag(&shape.properties, "one_way").unwrap_or(tile.is_one_way());
                let pieces = tile
                    .shapes
                    .iter()
                    .flat_map(|shape| figures_of(shape).into_iter().map(|figure| (figure, one_way(shape))));
                let pieces: Vec<_> = pieces.collect();
                if !pieces.is_empty() {
                    let size = level.tilesets[index as usize]
                        .image
                        .frames
                        .get(id as usize)
                        .map_or(IVec2::ZERO, |frame| frame.size());
                    let bounds = pieces.iter().fold(Aabb::EMPTY, |bounds, (figure, _)| bounds.union(figure.bounds()));
                    let overhang = (-bounds.min).max(bounds.max - size.as_dvec2()).max_element().clamp(0.0, 4096.0);
                    terrain.reach = terrain.reach.union(area.tile_reach.grown(overhang.ceil() as i32));
                    terrain.tiles.insert(first.saturating_add(id), pieces);
                }
            }
        }
        for (index, layer) in area.layers.iter().enumerate() {
            let pieces: Vec<Piece> =
                layer.objects().iter().flat_map(|object| solid_object(layer, index, object)).collect();
            if !pieces.is_empty() {
                let mut boxes = BoxIndex::default();
                (0..).zip(&pieces).for_each(|(number, piece)| boxes.add(piece.figure.bounds(), number));
                boxes.build();
                terrain.objects.push((index, pieces, boxes));
            }
        }
        terrain
    }

    /// How long it took to make, in pieces.
    pub fn size(&self) -> usize {
        self.tiles.values().map(Vec::len).chain(self.objects.iter().map(|(_, pieces, _)| pieces.len())).sum()
    }
}

fn solid_object(layer: &Layer, index: usize, object: &Object) -> impl Iterator<Item = Piece> {
    let says = |name| flag(&object.properties, name).or(flag(&layer.properties, name));
    let one_way = says("one_way").unwrap_or(false);
    let is_solid = says("solid").unwrap_or(one_way) && !object.is_spawned;
    let place = Place::Object { layer: index as u32, id: object.id };
    let figures = if is_solid { figures_of(object) } else { Vec::new() };
    figures.into_iter().map(move |figure| Piece { figure, one_way, place })
}

fn figures_of(object: &Object) -> Vec<Convex> {
    let (half, turn) = (object.size.abs() / 2.0, DVec2::from_angle(object.angle));
    let figures = match &object.outline {
        Outline::Point => Vec::new(),
        Outline::Polygon(points) => decompose(points),
        Outline::Polyline(points) => points.windows(2).map(|ends| Convex::polygon([ends[0], ends[1]])).collect(),
        Outline::Ellipse if half.x == half.y => vec![Convex::circle(object.center, half.x)],
        Outline::Ellipse if half.min_element() > 0.0 => {
            let rim = |step| turn.rotate(DVec2::from_angle(f64::from(step) * TAU / f64::from(ELLIPSE_CORNERS)) * half);
            decompose(&(0..ELLIPSE_CORNERS).map(|step| object.center + rim(step)).collect::<Vec<_>>())
        }
        Outline::Box | Outline::Ellipse => vec![Convex::polygon(Convex::rectangle(object.center, half, turn).corners)],
    };
    figures.into_iter().filter(|figure| figure.corners.len() > 1 || figure.radius > 0.0).collect()
}

/// An area as it is now, with its terrain.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub scene: Scene<'a>,
    pub terrain: &'a Terrain,
}

impl Ground<'_> {
    fn solid_layers(&self) -> impl Iterator<Item = (u32, &Layer, &Tiles)> {
        let layers =
            (0..).zip(&self.scene.area.layers).filter_map(|(index, layer)| Some((index, layer, layer.tiles()?)));
        layers.filter(|(_, _, tiles)| tiles.cells.flags().contains(CellFlags::SOLID))
    }

    pub fn is_empty(&self) -> bool {
        self.terrain.objects.is_empty() && self.solid_layers().next().is_none()
    }

    /// Visits each piece that may meet `bounds`, and returns the work it took.
    pub fn for_each_piece(&self, bounds: &Aabb, mut visit: impl FnMut(Piece)) -> usize {
        let mut work = 1;
        for (index, layer, tiles) in self.solid_layers() {
            let within = bounds.moved(-layer.offset).grown(0.001);
            let (pixels, mut read) = (Rect::around([within.min, within.max]), tiles.cells.reader());
            tiles.grid.for_each_cell(
                tiles.grid.boxes_reaching(pixels, self.terrain.reach),
                tiles.cells.extent(),
                |at| {
                    let cell = read(at);
                    work += 1;
                    if cell.flags.contains(CellFlags::SOLID) {
                        self.cell_pieces(layer, tiles, at, cell, |figure, one_way| {
                            work += 8;
                            if figure.bounds().meets(bounds) {
                                visit(Piece {
                                    figure,
                                    one_way,
                                    place: Place::Cell { layer: index, at, tile: cell.tile },
                                });
                            }
                        });
                    }
                },
            );
        }
        for (index, pieces, boxes) in &self.terrain.objects {
            let offset = self.scene.area.layers[*index].offset;
            work += boxes.query(&bounds.moved(-offset), |number| {
                let piece = &pieces[number as usize];
                visit(Piece { figure: piece.figure.moved(offset), ..*piece });
            });
        }
        work
    }

    fn cell_pieces(&self, layer: &Layer, tiles: &Tiles, at: IVec2, cell: Cell, mut visit: impl FnMut(Convex, bool)) {
        let all_one_way = flag(&layer.properties, "one_way") == Some(true)
            || (!tiles.one_way_values.is_empty() && tiles.one_way_values.contains(&tiles.values.get(at).tile));
        match self.terrain.tiles.get(&cell.tile).zip(self.scene.tile_to_layer(&tiles.grid, at, cell)) {
            Some((shapes, to_layer)) => {
                let to_world = DAffine2::from_translation(layer.offset) * to_layer;
                shapes
                    .iter()
                    .for_each(|(figure, one_way)| visit(figure.transformed(to_world), *one_way || all_one_way));
            }
            None => {
                let one_way = self.scene.level.tile(self.scene.area, cell.tile).is_some_and(|tile| tile.is_one_way());
                visit(
                    Convex::polygon(tiles.grid.cell_outline(at).map(|corner| corner + layer.offset)),
                    one_way || all_one_way,
                );
            }
        }
    }
}
