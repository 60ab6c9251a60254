//! Edits of cells.

use std::collections::BTreeSet;

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::{Edited, GONE, Place, State};
use crate::import::draft::{Item, SOLIDITY_LISTS, parse_cell_list};
use crate::map::{Cell, CellFlags, Cells, Grid, MAX_CELL_COORDINATE, Projection};
use crate::video::{Orientation, Rect};

/// More would keep the author waiting.
const MOST_CELLS_AT_ONCE: u64 = 1 << 21;

/// A block of cells to paint with. Empty ones leave what is under them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamp {
    /// Where it was taken from. On a staggered grid its shape depends on that.
    pub area: Rect,
    pub cells: Vec<Cell>,
}

impl Stamp {
    pub fn take(area: Rect, cell_at: impl FnMut(IVec2) -> Cell) -> Self {
        Self { area, cells: area.points().map(cell_at).collect() }
    }

    /// The cell for a point, if copies of the stamp are laid side by side from 0, 0.
    pub fn repeated(&self, at: IVec2) -> Cell {
        let at = at.rem_euclid(self.area.size().max(IVec2::ONE));
        self.cells.get((at.y * self.area.width() + at.x) as usize).copied().unwrap_or_default()
    }

    /// Its tiles, with its middle on a cell.
    pub fn placed(&self, grid: &Grid, middle: IVec2) -> Vec<(IVec2, Cell)> {
        let shift = grid.cell_center(middle) - grid.cell_center(self.area.origin() + self.area.size() / 2);
        let moved = self.area.points().map(|at| grid.cell_at(grid.cell_center(at) + shift));
        moved.zip(self.cells.iter().copied()).filter(|(_, cell)| cell.tile != 0).collect()
    }

    /// Flipped, or turned by a quarter. A hexagon turns by a sixth, where it is.
    pub fn laid(&self, way: Orientation, grid: &Grid) -> Self {
        let quarters = [1, 3].into_iter().find(|&quarters| Orientation::empty().turned(quarters) == way);
        let is_hexagonal = matches!(grid.projection, Projection::Hexagonal { .. });
        let lay = |Cell { tile, flags }| {
            let flags = match quarters {
                _ if tile == 0 => flags,
                Some(quarters) if is_hexagonal => (0..2 * quarters - 1).fold(flags, |flags, _| turned_a_sixth(flags)),
                Some(quarters) => flags.orientation().turned(quarters).into(),
                None => flags ^ CellFlags::from(way),
            };
            Cell { tile, flags }
        };
        let layout = if is_hexagonal && quarters.is_some() { Orientation::empty() } else { way };
        let size = layout.size(self.area.size());
        let source = |at: IVec2| self.repeated(layout.source(at - self.area.origin(), self.area.size()));
        Self::take(Rect::new(self.area.left, self.area.top, size.x, size.y), |at| lay(source(at)))
    }
}

/// 0, 60 and 120 degrees are flags, and half a turn is both flips.
fn turned_a_sixth(flags: CellFlags) -> CellFlags {
    match (flags.contains(CellFlags::TRANSPOSE), flags.contains(CellFlags::TURN_120)) {
        (false, false) => flags | CellFlags::TRANSPOSE,
        (true, false) => flags ^ (CellFlags::TRANSPOSE | CellFlags::TURN_120),
        (_, true) => flags ^ (CellFlags::TURN_120 | CellFlags::FLIP_X | CellFlags::FLIP_Y),
    }
}

/// The cells within `bounds` that are like the one at `start`, and joined to it by their sides.
pub fn flood(cells: &Cells, grid: &Grid, bounds: Rect, start: IVec2) -> Edited<Vec<IVec2>> {
    let (wanted, mut seen, mut read) = (cells.get(start), FxHashSet::from_iter([start]), cells.reader());
    let (mut found, mut next) = (Vec::from_iter(bounds.contains(start).then_some(start)), 0);
    while let Some(&at) = found.get(next) {
        next += 1;
        check_size(next as u64)?;
        let neighbours = match grid.projection {
            Projection::Orthogonal(_) | Projection::Isometric { .. } => {
                [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ZERO, IVec2::ZERO].map(|step| at + step)
            }
            _ => {
                let (center, corners) = (grid.cell_center(at), grid.cell_outline(at));
                let sides = [0, 1, 2, 3, 4, 5].map(|side| (corners[side], corners[(side + 1) % 6]));
                sides.map(|(from, to)| if from == to { at } else { grid.cell_at(from + to - center) })
            }
        };
        found.extend(
            neighbours
                .into_iter()
                .filter(|&other| bounds.contains(other) && read(other) == wanted && seen.insert(other)),
        );
    }
    Ok(found)
}

pub fn check_size(cells: u64) -> Edited {
    match cells {
        ..=MOST_CELLS_AT_ONCE => Ok(()),
        _ => Err(format!("one edit can take up to {MOST_CELLS_AT_ONCE} cells. Select a part of the map first")),
    }
}

/// The cells of a layer that its properties make solid, or not, whatever their tiles are.
pub fn listed_cells(layer: &Item, solid: bool) -> BTreeSet<[i32; 2]> {
    let list = parse_cell_list(layer.property(SOLIDITY_LISTS[usize::from(solid)].0).unwrap_or_default());
    list.unwrap_or_default().into_iter().map(|at| [at.y, at.x]).collect()
}

impl State {
    /// The cells that can be painted.
    pub fn bounds(&self, layer: &Place) -> Rect {
        let Some((map, layer)) = self.item(&Place::root(&layer.file)).zip(self.item(layer)) else {
            return Rect::default();
        };
        let number = |name| layer.number(name).or(map.number(name)).unwrap_or(0.0) as i32;
        match map.flag("infinite") {
            Some(true) => Rect::default().grown(MAX_CELL_COORDINATE / 2 - 32),
            _ => Rect::new(number("x"), number("y"), number("width"), number("height")),
        }
    }

    pub fn cells(&self, layer: &Place) -> Option<&Cells> {
        self.item(layer)?.cells.as_ref()
    }

    /// Cells outside the map are left out.
    pub fn paint(&mut self, layer: &Place, cells: impl IntoIterator<Item = (IVec2, Cell)>) -> Edited {
        let (bounds, old) = (self.bounds(layer), self.cells(layer).ok_or("choose a tile layer to paint on")?);
        let changes: Vec<_> =
            cells.into_iter().filter(|&(at, cell)| bounds.contains(at) && old.get(at) != cell).collect();
        if !changes.is_empty() {
            let cells = self.unlocked(layer)?.cells.as_mut().ok_or(GONE)?;
            changes.into_iter().for_each(|(at, cell)| cells.set(at, cell));
        }
        Ok(())
    }

    /// `None` leaves it to the cell's tile.
    pub fn set_cell_solidity(&mut self, layer: &Place, at: IVec2, solid: Option<bool>) -> Edited {
        self.cells(layer).ok_or("choose a tile layer to paint on")?;
        for (name, is_solid) in SOLIDITY_LISTS {
            let mut list = listed_cells(self.item(layer).ok_or(GONE)?, is_solid);
            let is_listed = solid == Some(is_solid) && self.bounds(layer).contains(at);
            if if is_listed { list.insert([at.y, at.x]) } else { list.remove(&[at.y, at.x]) } {
                let text = list.iter().map(|[y, x]| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
                self.unlocked(layer)?.set_property(name, (!list.is_empty()).then_some(("string", &text)))?;
            }
        }
        Ok(())
    }

    /// The tileset of one of a map's tiles, and the tile's id there.
    pub fn locate_tile(&self, map: &Place, tile: u32) -> Option<(Place, u32)> {
        let (first, tileset) =
            self.tilesets(&map.file).into_iter().filter(|&(first, _)| first <= tile).max_by_key(|&(first, _)| first)?;
        Some((tileset?, tile - first))
    }

    pub fn set_tile_solidity(&mut self, map: &Place, tile: u32, solid: bool) -> Edited {
        let (tileset, id) = self.locate_tile(map, tile).ok_or("there is no tile there")?;
        let tile = self.described_tile(&tileset, id)?;
        self.item_mut(&tile)?.set_property("solid", Some(("bool", &solid.to_string())))
    }
}
