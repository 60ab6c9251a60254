//! The solid parts of an area, as convex pieces.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::broad::BoxIndex;
use super::convex::{Aabb, Convex, decompose};
use super::{Body, EntityId};
use crate::edition::Edition;
use crate::error::Result;
use crate::fuel::Fuel;
use crate::map::{Area, Cell, CellFlags, Layer, Level, MapView, Object, Outline, Tiles, Tileset};
use crate::value::flag;
use crate::video::Rect;

/// An ellipse that is not a circle becomes a polygon with this many corners.
const ELLIPSE_CORNERS: u32 = 24;

/// A shape is taken to reach no farther than this past its tile, which bounds the cells that a query looks at.
const LONGEST_OVERHANG: f64 = 4096.0;

/// Cells are looked up a hair beyond a box, so that one which it only touches is found too.
const TOUCHING: f64 = 0.001;

const WORK_PER_PIECE: usize = 12;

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
    /// The shapes of the tiles that have any.
    tiles: FxHashMap<u32, Vec<TileShape>>,
    /// Holds each of those in any orientation, from the bottom left corner of its cell.
    reach: Rect,
    object_layers: Vec<SolidObjects>,
}

struct TileShape {
    figure: Convex,
    one_way: bool,
}

/// Those of one layer, in the layer's own pixels.
struct SolidObjects {
    layer: usize,
    pieces: Vec<Piece>,
    index: BoxIndex<u32>,
}

impl Terrain {
    pub fn new(level: &Level, area: &Area, edition: Edition, fuel: &Fuel) -> Result<Self> {
        let mut terrain = Self::default();
        for &(first, index) in &area.tilesets {
            terrain.add_tileset(&level.tilesets[index as usize], first, area, fuel)?;
        }
        let map = MapView { level, area, tick: 0, parallax: false };
        for index in 0..area.layers.len() {
            terrain.add_objects(map, index, edition, fuel)?;
        }
        Ok(terrain)
    }

    /// Holds any tile's shapes, from the bottom left corner of its cell.
    pub fn reach(&self) -> Rect {
        self.reach
    }

    /// Whether all that is solid is whole cells.
    pub(super) fn is_only_cells(&self) -> bool {
        self.tiles.is_empty() && self.object_layers.is_empty()
    }

    fn add_tileset(&mut self, tileset: &Tileset, first: u32, area: &Area, fuel: &Fuel) -> Result<()> {
        fuel.spend(1 + tileset.tiles.len(), 1)?;
        for (&id, tile) in &tileset.tiles {
            let mut shapes = Vec::new();
            for object in &tile.shapes {
                let one_way = flag(&object.properties, "one_way").unwrap_or(tile.is_one_way());
                shapes.extend(figures_of(object, fuel)?.into_iter().map(|figure| TileShape { figure, one_way }));
            }
            if shapes.is_empty() {
                continue;
            }
            let size = tileset.image.frames.get(id as usize).map_or(IVec2::ZERO, |frame| frame.size());
            let bounds = shapes.iter().fold(Aabb::EMPTY, |bounds, shape| bounds.union(shape.figure.bounds()));
            let overhang = (-bounds.min).max(bounds.max - size.as_dvec2()).max_element().clamp(0.0, LONGEST_OVERHANG);
            self.reach = self.reach.union(area.tile_reach.grown(overhang.ceil() as i32));
            self.tiles.insert(first.saturating_add(id), shapes);
        }
        Ok(())
    }

    fn add_objects(&mut self, map: MapView, layer_index: usize, edition: Edition, fuel: &Fuel) -> Result<()> {
        let (layer, mut pieces) = (&map.area.layers[layer_index], Vec::new());
        for object in layer.objects().iter().filter(|object| !object.is_spawned) {
            let says = |name| flag(&object.properties, name).or(flag(&layer.properties, name));
            let one_way = says("one_way").unwrap_or(false);
            let has_tile_shapes = edition.objects_collide_in_their_shapes() && !shapes_of_tile(map, object).is_empty();
            if !says("solid").unwrap_or(one_way || has_tile_shapes) {
                continue;
            }
            let place = Place::Object { layer: layer_index as u32, id: object.id };
            if has_tile_shapes {
                for shape in shapes_of_tile(map, object) {
                    let one_way = flag(&shape.properties, "one_way").unwrap_or(one_way);
                    pieces.extend(figures_on(map, object, shape, fuel)?.map(|figure| Piece { figure, one_way, place }));
                }
            } else {
                pieces.extend(figures_of(object, fuel)?.into_iter().map(|figure| Piece { figure, one_way, place }));
            }
        }
        if !pieces.is_empty() {
            let mut index = BoxIndex::default();
            for (number, piece) in (0..).zip(&pieces) {
                index.add(piece.figure.bounds(), number);
            }
            index.build();
            self.object_layers.push(SolidObjects { layer: layer_index, pieces, index });
        }
        Ok(())
    }
}

fn shapes_of_tile<'a>(map: MapView<'a>, object: &Object) -> &'a [Object] {
    object.tile.and_then(|cell| map.level.tile(map.area, cell.tile)).map_or(&[], |tile| &tile.shapes)
}

/// One shape of an object's tile, stretched, flipped and turned as the tile is.
fn figures_on(
    map: MapView,
    object: &Object,
    shape: &Object,
    fuel: &Fuel,
) -> Result<impl Iterator<Item = Convex> + use<>> {
    let to_layer = map.tile_to_object(object);
    let placed = figures_of(shape, fuel)?.into_iter().filter_map(move |figure| Some(figure.transformed(to_layer?)));
    Ok(placed.filter(|figure| figure.bounds().longest_side() <= Body::MAX_POSITION).filter(Convex::has_extent))
}

/// The shapes of an object's tile if it has any, and otherwise its own outline.
pub fn figures_of_object(map: MapView, object: &Object, fuel: &Fuel) -> Result<Vec<Convex>> {
    let shapes = shapes_of_tile(map, object);
    if shapes.is_empty() {
        return figures_of(object, fuel);
    }
    let mut figures = Vec::new();
    for shape in shapes {
        figures.extend(figures_on(map, object, shape, fuel)?);
    }
    Ok(figures)
}

fn figures_of(object: &Object, fuel: &Fuel) -> Result<Vec<Convex>> {
    let corners = match &object.outline {
        Outline::Ellipse => ELLIPSE_CORNERS as usize,
        outline => outline.points().len().max(1),
    };
    // Cutting a polygon into triangles can take the square of its corners.
    let cutting = if matches!(object.outline, Outline::Polygon(_)) { corners / 16 } else { 0 };
    fuel.spend(corners, 64 + cutting)?;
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
    Ok(figures.into_iter().filter(Convex::has_extent).collect())
}

/// An area as it is now, with its terrain.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub map: MapView<'a>,
    pub terrain: &'a Terrain,
}

impl Ground<'_> {
    fn solid_layers(&self) -> impl Iterator<Item = (u32, &Layer, &Tiles)> {
        let layers = (0..).zip(&self.map.area.layers).filter_map(|(index, layer)| Some((index, layer, layer.tiles()?)));
        layers.filter(|(_, _, tiles)| tiles.cells.flags().contains(CellFlags::SOLID))
    }

    pub fn is_empty(&self) -> bool {
        self.terrain.object_layers.is_empty() && self.solid_layers().next().is_none()
    }

    /// Visits each piece that may meet `bounds`, for as long as the fuel lasts.
    pub fn for_each_piece(&self, bounds: &Aabb, fuel: &Fuel, mut visit: impl FnMut(Piece)) {
        fuel.charge(1 + self.map.area.layers.len() / 2);
        for (index, layer, tiles) in self.solid_layers() {
            let within = bounds.moved(-layer.offset).grown(TOUCHING);
            let boxes = tiles.grid.boxes_reaching(Rect::around([within.min, within.max]), self.terrain.reach);
            let mut read = tiles.cells.reader();
            fuel.charge(4);
            tiles.grid.for_each_cell(boxes, tiles.cells.extent(), fuel, |at| {
                let cell = read(at);
                if !cell.flags.contains(CellFlags::SOLID) || fuel.is_spent() {
                    return;
                }
                self.cell_shapes(layer, tiles, at, cell, |TileShape { figure, one_way }| {
                    fuel.charge(WORK_PER_PIECE);
                    if figure.bounds().meets(bounds) {
                        visit(Piece { figure, one_way, place: Place::Cell { layer: index, at, tile: cell.tile } });
                    }
                });
            });
        }
        for SolidObjects { layer, pieces, index } in &self.terrain.object_layers {
            let offset = self.map.area.layers[*layer].offset;
            index.query(&bounds.moved(-offset), fuel, |number| {
                let piece = &pieces[number as usize];
                fuel.charge(WORK_PER_PIECE / 2);
                visit(Piece { figure: piece.figure.moved(offset), ..*piece });
            });
        }
    }

    /// The shapes of a cell's tile where they are in the world, or else the cell's own outline.
    fn cell_shapes(&self, layer: &Layer, tiles: &Tiles, at: IVec2, cell: Cell, mut visit: impl FnMut(TileShape)) {
        let all_one_way = flag(&layer.properties, "one_way") == Some(true)
            || (!tiles.one_way_values.is_empty() && tiles.one_way_values.contains(&tiles.values.get(at).tile));
        if let Some(shapes) = self.terrain.tiles.get(&cell.tile)
            && let Some(to_layer) = self.map.tile_to_layer(&tiles.grid, at, cell)
        {
            let to_world = DAffine2::from_translation(layer.offset) * to_layer;
            for shape in shapes {
                visit(TileShape { figure: shape.figure.transformed(to_world), one_way: shape.one_way || all_one_way });
            }
        } else {
            let one_way = self.map.level.tile(self.map.area, cell.tile).is_some_and(|tile| tile.is_one_way());
            let figure = Convex::polygon(tiles.grid.cell_outline(at).map(|corner| corner + layer.offset));
            visit(TileShape { figure, one_way: one_way || all_one_way });
        }
    }
}
