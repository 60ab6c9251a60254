//! Distances through a map, by which a search finds its way round walls.
//!
//! They are only advice. A wall is dear and not impassable, since a goal may lie inside one, and a door may open.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use crate::console::View;
use crate::physics::{Aabb, Convex, EntityId};
use crate::video::Rect;

/// In pixels. Cells are larger where there would be too many.
const LEAST_SIDE: f64 = 4.0;
const MOST_CELLS: f64 = 60_000.0;

/// The costs of steps, in the ratio of a square's side to its diagonal.
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
const WALL_FACTOR: u32 = 30;

/// A walker counts as a little thinner than it is, or the grid would close gaps that it fits.
const THINNING: f64 = 0.9;

pub struct Route {
    origin: DVec2,
    side: f64,
    cells: Rect,
    /// From each cell to the goal, row by row.
    costs: Vec<u32>,
}

impl Route {
    /// To the part of `goal` that is within `region`, or else to the nearest edge.
    pub fn new(view: View, walker: EntityId, region: Aabb, goal: Aabb) -> Self {
        let size = (region.max - region.min).clamp(DVec2::splat(LEAST_SIDE), DVec2::splat(1e6));
        let side = (size.element_product() / MOST_CELLS).sqrt().max(LEAST_SIDE);
        let count = (size / side).ceil().as_ivec2().max(IVec2::ONE);
        let costs = vec![u32::MAX; count.element_product() as usize];
        let mut route = Self { origin: region.min, side, cells: Rect::new(0, 0, count.x, count.y), costs };
        let walls = route.walls(view, walker, &region);
        route.flood(&walls, route.cells_of(goal));
        route
    }

    fn walls(&self, view: View, walker: EntityId, region: &Aabb) -> Vec<bool> {
        let body = view.entity(walker).filter(|entity| entity.has_shape()).map(|entity| entity.extent());
        let body = body.unwrap_or(Aabb::around(DVec2::ZERO, DVec2::ONE));
        let (offset, radius) = (body.min.midpoint(body.max), (body.max - body.min).min_element() / 2.0 * THINNING);
        let mut walls = vec![false; self.costs.len()];
        view.for_each_obstacle(region, walker, |figure| {
            for cell in self.cells_of(figure.bounds().moved(-offset).grown(radius)).points() {
                let is_wall = &mut walls[self.index(cell)];
                *is_wall = *is_wall || Convex::circle(self.center(cell) + offset, radius).overlaps(&figure);
            }
        });
        walls
    }

    /// Dijkstra's, outwards from the goal.
    fn flood(&mut self, walls: &[bool], goal: Rect) {
        let mut queue = BinaryHeap::new();
        for cell in goal.points() {
            let index = self.index(cell);
            self.costs[index] = 0;
            queue.push(Reverse((0, cell.to_array())));
        }
        while let Some(Reverse((cost, cell))) = queue.pop() {
            let cell = IVec2::from(cell);
            if cost > self.costs[self.index(cell)] {
                continue;
            }
            for next in neighbours(cell, self.cells) {
                let index = self.index(next);
                let step = if (next - cell).element_product() == 0 { STRAIGHT } else { DIAGONAL };
                let cost = cost + step * if walls[index] { WALL_FACTOR } else { 1 };
                if cost < self.costs[index] {
                    self.costs[index] = cost;
                    queue.push(Reverse((cost, next.to_array())));
                }
            }
        }
    }

    fn cell(&self, at: DVec2) -> IVec2 {
        ((at - self.origin) / self.side).as_ivec2().clamp(IVec2::ZERO, self.cells.size() - 1)
    }

    fn cells_of(&self, bounds: Aabb) -> Rect {
        let (first, last) = (self.cell(bounds.min), self.cell(bounds.max));
        Rect { left: first.x, top: first.y, right: last.x.max(first.x) + 1, bottom: last.y.max(first.y) + 1 }
    }

    fn center(&self, cell: IVec2) -> DVec2 {
        self.origin + (cell.as_dvec2() + 0.5) * self.side
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.cells.width() + cell.x) as usize
    }

    /// The cell beside one, or itself, that is nearest to the goal.
    fn downhill(&self, cell: IVec2) -> IVec2 {
        [cell]
            .into_iter()
            .chain(neighbours(cell, self.cells))
            .min_by_key(|&next| self.costs[self.index(next)])
            .unwrap_or(cell)
    }

    /// In pixels. It is taken a cell further on, since a walker that leans on a wall may be in the wall's cell.
    pub fn distance(&self, from: DVec2) -> f64 {
        f64::from(self.costs[self.index(self.downhill(self.cell(from)))]) / f64::from(STRAIGHT) * self.side
    }

    /// The way to go, with each axis -1, 0 or 1.
    pub fn heading(&self, from: DVec2) -> IVec2 {
        let ahead = self.downhill(self.downhill(self.cell(from)));
        direction(self.center(ahead) - from, self.side / 2.0)
    }
}

fn neighbours(cell: IVec2, within: Rect) -> impl Iterator<Item = IVec2> {
    const STEPS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
    STEPS.into_iter().map(move |step| cell + IVec2::from(step)).filter(move |&next| within.contains(next))
}

/// The sign of each axis, or 0 where it is within `slack`.
pub fn direction(way: DVec2, slack: f64) -> IVec2 {
    IVec2::from(way.to_array().map(|length| if length.abs() > slack { length.signum() as i32 } else { 0 }))
}
