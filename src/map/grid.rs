//! Where cells lie in pixels. The four projections follow Tiled's.

use glam::{DVec2, IVec2};

use super::{MAX_CELL_COORDINATE, MAX_CELL_SIDE};
use crate::fuel::Fuel;
use crate::video::{Rect, to_pixel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

/// Which of two overlapping tiles of an orthogonal layer is drawn last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RenderOrder {
    pub leftwards: bool,
    pub upwards: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    Orthogonal(RenderOrder),
    /// The top corner of cell 0, 0 is `rows` half cells from the left, so that a map of that many rows starts at 0.
    Isometric {
        rows: i32,
    },
    /// Every other row (or column, for `Axis::X`) is shifted by half a cell: the even ones, or else the odd ones.
    Staggered {
        axis: Axis,
        even: bool,
    },
    /// Staggered, with two sides of length `side` along the axis.
    Hexagonal {
        axis: Axis,
        even: bool,
        side: i32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub projection: Projection,
    /// The size of the box around a cell.
    pub cell: IVec2,
    /// Otherwise every half pixel is rounded down. See [`Self::needs_rounding`].
    pub rounds_as_tiled: bool,
}

/// A staggered or hexagonal grid, with x and y swapped if need be so that it is always rows that are shifted.
struct Stagger {
    axis: Axis,
    even: bool,
    /// Tiled rounds odd sizes down here.
    cell: IVec2,
    side: i32,
}

impl Stagger {
    fn swapped<T: Copy, V: From<[T; 2]> + Into<[T; 2]>>(&self, vector: V) -> V {
        let [x, y] = vector.into();
        V::from(if self.axis == Axis::X { [y, x] } else { [x, y] })
    }

    fn is_shifted(&self, row: i32) -> bool {
        (row & 1 == 0) == self.even
    }

    fn pitch(&self) -> IVec2 {
        IVec2::new(self.cell.x, (self.cell.y - self.side) / 2 + self.side).max(IVec2::ONE)
    }
}

impl Grid {
    pub fn orthogonal(cell: IVec2) -> Self {
        Self { projection: Projection::Orthogonal(RenderOrder::default()), cell, rounds_as_tiled: false }
    }

    /// Whether the corners of its cells fall on half pixels, which Tiled rounds in a way of its own.
    #[cfg(not(target_family = "wasm"))]
    pub fn needs_rounding(&self) -> bool {
        match self.projection {
            Projection::Isometric { .. } => self.cell & 1 != IVec2::ZERO,
            Projection::Hexagonal { side, .. } => side & 1 == 1,
            _ => false,
        }
    }

    pub fn is_valid(&self) -> bool {
        let extra_fits = match self.projection {
            Projection::Isometric { rows } => (0..=MAX_CELL_COORDINATE).contains(&rows),
            Projection::Hexagonal { side, .. } => (0..=MAX_CELL_SIDE).contains(&side),
            _ => true,
        };
        extra_fits && self.cell.min_element() >= 1 && self.cell.max_element() <= MAX_CELL_SIDE
    }

    pub fn projection_name(&self) -> &'static str {
        match self.projection {
            Projection::Orthogonal(_) => "orthogonal",
            Projection::Isometric { .. } => "isometric",
            Projection::Staggered { .. } => "staggered",
            Projection::Hexagonal { .. } => "hexagonal",
        }
    }

    fn stagger(&self) -> Option<Stagger> {
        let (axis, even, side) = match self.projection {
            Projection::Staggered { axis, even } => (axis, even, 0),
            Projection::Hexagonal { axis, even, side } => (axis, even, side),
            _ => return None,
        };
        let mut stagger = Stagger { axis, even, cell: self.cell & !1, side };
        stagger.cell = stagger.swapped(stagger.cell);
        if self.rounds_as_tiled {
            // The two slants are of one whole length.
            stagger.cell.y = (stagger.swapped(self.cell).y - side) / 2 * 2 + side;
        }
        Some(stagger)
    }

    /// The box around a cell. Its tile stands on the bottom left corner.
    #[inline(always)]
    pub fn cell_box(&self, at: IVec2) -> Rect {
        match self.projection {
            Projection::Orthogonal(_) => Rect::new(at.x * self.cell.x, at.y * self.cell.y, self.cell.x, self.cell.y),
            _ => self.slanted_cell_box(at),
        }
    }

    fn slanted_cell_box(&self, at: IVec2) -> Rect {
        let (corner, size) = match (self.projection, self.stagger()) {
            (_, Some(stagger)) => {
                let at = stagger.swapped(at);
                let shift = if stagger.is_shifted(at.y) { stagger.cell.x / 2 } else { 0 };
                (stagger.swapped(at * stagger.pitch() + IVec2::new(shift, 0)), stagger.swapped(stagger.cell))
            }
            (Projection::Isometric { rows }, _) => {
                let halves = IVec2::new(at.x - at.y + rows - 1, at.x + at.y) * self.cell;
                let nudge =
                    if self.rounds_as_tiled { IVec2::new(!rows & 1, 2 * (self.cell.y & 1)) } else { IVec2::ZERO };
                ((halves + nudge) >> 1, self.cell)
            }
            _ => unreachable!("the other projections are staggered"),
        };
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    pub fn cell_center(&self, at: IVec2) -> DVec2 {
        let [top_left, _, bottom_right, _] = self.cell_box(at).corners();
        (top_left + bottom_right) / 2.0
    }

    /// The corners of a cell, clockwise. A side of no length shows as the same corner twice.
    pub fn cell_outline(&self, at: IVec2) -> [DVec2; 6] {
        let (center, half) = (self.cell_center(at), self.cell_box(at).size().as_dvec2() / 2.0);
        let (axis, side) = match (self.projection, self.stagger()) {
            (Projection::Orthogonal(_), _) => (Axis::Y, half.y),
            (_, Some(stagger)) => (stagger.axis, f64::from(stagger.side) / 2.0),
            _ => (Axis::Y, 0.0),
        };
        let DVec2 { x, y } = half;
        let corners = match axis {
            Axis::Y => [(0.0, -y), (x, -side), (x, side), (0.0, y), (-x, side), (-x, -side)],
            Axis::X => [(-side, -y), (side, -y), (x, 0.0), (side, y), (-side, y), (-x, 0.0)],
        };
        corners.map(|corner| center + DVec2::from(corner))
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        let floor = |cells: DVec2| {
            let limit = IVec2::splat(MAX_CELL_COORDINATE);
            IVec2::new(to_pixel(cells.x), to_pixel(cells.y)).clamp(-limit, limit)
        };
        let cells = point / self.cell.as_dvec2();
        match (self.projection, self.stagger()) {
            (_, Some(stagger)) => {
                let (turned, pitch) = (stagger.swapped(point), stagger.pitch().as_dvec2());
                let in_row = |row: i32| {
                    let shift = if stagger.is_shifted(row) { 0.5 } else { 0.0 };
                    stagger.swapped(floor(DVec2::new(turned.x / pitch.x - shift, row.into())))
                };
                // The point is in the row whose box it is in, or under the slanted edges, in the row before.
                let row = floor(turned / pitch).y;
                let from_center = stagger.swapped(point - self.cell_center(in_row(row)));
                let (half, slant) = (stagger.cell.as_dvec2() / 2.0, f64::from((stagger.cell.y - stagger.side) / 2));
                let above_edge = (from_center.y + half.y) * half.x < from_center.x.abs() * slant;
                in_row(row - i32::from(above_edge))
            }
            (Projection::Isometric { rows }, _) => {
                let across = cells.x - f64::from(rows) / 2.0;
                floor(DVec2::new(cells.y + across, cells.y - across))
            }
            _ => floor(cells),
        }
    }

    /// The pixels that a block of cells takes up.
    pub fn pixel_bounds(&self, cells: Rect) -> Rect {
        if cells.is_empty() {
            return Rect::default();
        }
        // The two outer rows and columns on each side hold both a shifted and an unshifted cell.
        let ends = |low: i32, high: i32| [low, low + 1, high - 2, high - 1].map(|end| end.clamp(low, high - 1));
        let corners = ends(cells.top, cells.bottom).map(|y| ends(cells.left, cells.right).map(|x| IVec2::new(x, y)));
        // Tiled's isometric tiles move with its rounding, and the edge of its map does not.
        let is_isometric = matches!(self.projection, Projection::Isometric { .. });
        let grid = Self { rounds_as_tiled: self.rounds_as_tiled && !is_isometric, ..*self };
        corners.as_flattened().iter().fold(Rect::default(), |bounds, &at| bounds.union(grid.cell_box(at)))
    }

    /// Where the boxes are of the cells whose tiles may touch `pixels`. `reach` holds any tile, from the bottom left
    /// corner of its cell.
    pub fn boxes_reaching(&self, pixels: Rect, reach: Rect) -> Rect {
        Rect {
            left: pixels.left - (reach.right - self.cell.x).max(0),
            right: pixels.right - reach.left.min(0),
            top: pixels.top - reach.bottom.max(0),
            bottom: pixels.bottom + (-reach.top - self.cell.y).max(0),
        }
    }

    /// Visits, in drawing order, each cell of `cells` whose box may touch `pixels`, and few others. Each row
    /// is paid for first, at a unit a cell, and the walk ends with the fuel.
    #[inline]
    pub fn for_each_cell(&self, pixels: Rect, cells: Rect, fuel: &Fuel, mut visit: impl FnMut(IVec2)) {
        let affords_row = |width: i32| fuel.spend(1 + width.max(0) as usize, 1).is_ok();
        let (first, last) = (pixels.origin(), pixels.origin() + pixels.size() - 1);
        let clipped = |first: IVec2, last: IVec2| {
            Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 }.intersection(cells)
        };
        match (self.projection, self.stagger()) {
            _ if pixels.is_empty() => {}
            (Projection::Orthogonal(order), _) => {
                let range = clipped(first.div_euclid(self.cell), last.div_euclid(self.cell));
                for row in (0..range.height()).take_while(|_| affords_row(range.width())) {
                    let y = if order.upwards { range.bottom - 1 - row } else { range.top + row };
                    for column in 0..range.width() {
                        visit(IVec2::new(
                            if order.leftwards { range.right - 1 - column } else { range.left + column },
                            y,
                        ));
                    }
                }
            }
            (Projection::Isometric { rows }, _) => {
                // In half cells, a cell's box starts at x - y across and x + y down.
                let halves = |pixel: IVec2| (pixel * 2).div_euclid(self.cell) - IVec2::new(rows - 1, 0);
                let (first, last) = (halves(first) - 2, halves(last) + 1);
                for sum in first.y.max(cells.left + cells.top)..=last.y.min(cells.right + cells.bottom) {
                    let from = ((sum + first.x + 1) >> 1).max(cells.left).max(sum - cells.bottom + 1);
                    let to = ((sum + last.x) >> 1).min(cells.right - 1).min(sum - cells.top);
                    if !affords_row(to - from) {
                        return;
                    }
                    (from..=to).for_each(|x| visit(IVec2::new(x, sum - x)));
                }
            }
            (_, Some(stagger)) => {
                let pitch = stagger.swapped(stagger.pitch());
                let range = clipped(first.div_euclid(pitch) - 2, last.div_euclid(pitch));
                for y in (range.top..range.bottom).take_while(|_| affords_row(range.width())) {
                    // Shifted columns stand lower, and so come after the others.
                    for lower in [false, true] {
                        let in_pass = |&x: &i32| (stagger.axis == Axis::X && stagger.is_shifted(x)) == lower;
                        (range.left..range.right).filter(in_pass).for_each(|x| visit(IVec2::new(x, y)));
                    }
                }
            }
            _ => unreachable!("the other projections are staggered"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grids() -> Vec<Grid> {
        let mut projections = vec![Projection::Orthogonal(RenderOrder { leftwards: true, upwards: true })];
        projections.push(Projection::Isometric { rows: 7 });
        for (axis, even) in [(Axis::X, false), (Axis::X, true), (Axis::Y, false), (Axis::Y, true)] {
            projections.extend([Projection::Staggered { axis, even }, Projection::Hexagonal { axis, even, side: 12 }]);
        }
        projections
            .into_iter()
            .map(|projection| Grid { projection, cell: IVec2::new(64, 32), rounds_as_tiled: true })
            .collect()
    }

    #[test]
    fn a_point_lies_inside_the_outline_of_its_cell() {
        let mut rng = fastrand::Rng::with_seed(1);
        for grid in grids() {
            for _ in 0..2000 {
                let point = DVec2::new(rng.f64(), rng.f64()) * 600.0 - 300.0;
                let corners = grid.cell_outline(grid.cell_at(point));
                let inside =
                    (0..6).all(|side| (corners[(side + 1) % 6] - corners[side]).perp_dot(point - corners[side]) >= 0.0);
                assert!(inside, "{point} on {grid:?}");
            }
        }
    }

    #[test]
    fn every_cell_in_view_is_visited_once_and_few_others() {
        let mut rng = fastrand::Rng::with_seed(2);
        let cells = Rect::new(-20, -25, 50, 45);
        for grid in grids() {
            for _ in 0..40 {
                let view = Rect::new(rng.i32(-900..900), rng.i32(-500..500), rng.i32(1..300), rng.i32(1..300));
                let touches = |at: &IVec2, margin| !grid.cell_box(*at).intersection(view.grown(margin)).is_empty();
                let mut visited = Vec::new();
                grid.for_each_cell(view, cells, &Fuel::unlimited(), |at| visited.push(at));
                assert!(visited.iter().all(|at| cells.contains(*at) && touches(at, 128)), "{grid:?}");
                visited.retain(|at| touches(at, 0));
                visited.sort_by_key(|at| (at.y, at.x));
                assert_eq!(visited, cells.points().filter(|at| touches(at, 0)).collect::<Vec<_>>(), "{grid:?}");
            }
        }
    }
}
