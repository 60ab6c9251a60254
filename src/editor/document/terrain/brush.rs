//! Painting with a terrain. The cells that share the painted spot get tiles that fit it, and their neighbours follow as
//! far as they must, such as through a beach that has to lie between grass and sea.

use std::collections::VecDeque;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::{Pattern, SPOTS, Terrain, TerrainSet};
use crate::editor::document::{Edited, GONE, Place, State};
use crate::map::{Cell, CellFlags, Grid, Projection};
use crate::random::Random;

/// A set whose tiles can never settle would otherwise change the whole map.
const MOST_CELLS: usize = 1024;

/// The distance between terrains that no run of tiles leads between.
const APART: u32 = 1 << 8;

/// Of a tile that goes against what has been painted or chosen already.
const CLASH: u32 = 1 << 16;

/// The spots of a cell that are no longer free.
type Demands = [Option<u8>; 8];

struct Choice {
    tile: u32,
    pattern: Pattern,
    probability: f64,
}

struct Brush {
    set: TerrainSet,
    choices: Vec<Choice>,
    /// Between each two terrains, in tiles.
    distances: Vec<Vec<u32>>,
    painted: u8,
}

/// A diamond's top edge is the one at its upper right.
fn neighbour(grid: &Grid, at: IVec2, step: IVec2) -> IVec2 {
    let slanted = |at, way: IVec2| grid.cell_at(grid.cell_center(at) + (way * grid.cell).as_dvec2() * 0.55);
    match grid.projection {
        Projection::Orthogonal(_) | Projection::Isometric { .. } => at + step,
        _ => slanted(slanted(at, IVec2::splat(step.x)), IVec2::new(-step.y, step.y)),
    }
}

/// Where a point is in its cell, from -1 to 1 each way.
fn within_cell(grid: &Grid, point: DVec2) -> DVec2 {
    let share = (point - grid.cell_center(grid.cell_at(point))) / grid.cell.as_dvec2() * 2.0;
    match grid.projection {
        Projection::Orthogonal(_) => share,
        _ => DVec2::new(share.y + share.x, share.y - share.x),
    }
}

/// The spot that one of a cell's is to the cell a step away, if they share it.
fn shared(spot: usize, step: IVec2) -> Option<usize> {
    SPOTS.iter().position(|&other| other == SPOTS[spot] - 2 * step)
}

impl Brush {
    fn new(set: TerrainSet, mut choices: Vec<Choice>, painted: u8) -> Self {
        let count = set.terrains.len() + 1;
        choices.retain(|choice| choice.pattern.iter().all(|&terrain| usize::from(terrain) < count));
        let mut distances = vec![vec![APART; count]; count];
        (0..count).for_each(|terrain| distances[terrain][terrain] = 0);
        for Choice { pattern, .. } in &choices {
            for (one, other) in set.spots().flat_map(|one| set.spots().map(move |other| (one, other))) {
                let distance = &mut distances[usize::from(pattern[one])][usize::from(pattern[other])];
                *distance = (*distance).min(1);
            }
        }
        // Floyd and Warshall.
        for via in 0..count {
            for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
                distances[from][to] = distances[from][to].min(distances[from][via] + distances[via][to]);
            }
        }
        choices.push(Choice { tile: 0, pattern: [0; 8], probability: 1.0 });
        Self { set, choices, distances, painted }
    }

    fn distance(&self, one: u8, other: u8) -> u32 {
        self.distances[usize::from(one)][usize::from(other)]
    }

    /// `None` if its tile is not of this set.
    fn pattern_in(&self, cell: Cell) -> Option<Pattern> {
        let pattern = self.choices.iter().find(|choice| choice.tile == cell.tile)?.pattern;
        let orientation = cell.flags.orientation();
        let source = |step: IVec2| orientation.source(step + 1, IVec2::splat(3)) - 1;
        Some(SPOTS.map(|step| SPOTS.iter().position(|&other| other == source(step)).map_or(0, |spot| pattern[spot])))
    }

    /// Of those that meet the demands, one that is most like what is there. `at` decides between equals.
    fn choose(&self, demands: &Demands, present: Pattern, at: IVec2) -> &Choice {
        let cost_at = |spot: usize, terrain: u8| match demands[spot] {
            Some(demanded) => CLASH * u32::from(demanded != terrain),
            None if self.distance(present[spot], self.painted) == APART => self.distance(self.painted, terrain),
            None => self.distance(present[spot], terrain),
        };
        let cost = |choice: &Choice| self.set.spots().map(|spot| cost_at(spot, choice.pattern[spot])).sum::<u32>();
        let least = self.choices.iter().map(cost).min();
        let best: Vec<&Choice> = self.choices.iter().filter(|choice| Some(cost(choice)) == least).collect();
        let mut dice = Random::new(u64::from(at.x.cast_unsigned()) << 32 | u64::from(at.y.cast_unsigned()));
        let mut left = dice.share() * best.iter().map(|choice| choice.probability).sum::<f64>();
        let drawn = best.iter().find(|choice| {
            left -= choice.probability;
            left < 0.0
        });
        drawn.unwrap_or(&best[0])
    }

    /// The cells that change when one spot of a cell is painted. `read` gives `None` outside the map.
    fn dab(&self, grid: &Grid, start: IVec2, spot: usize, read: impl Fn(IVec2) -> Option<Cell>) -> Vec<(IVec2, Cell)> {
        let mut demands = FxHashMap::<IVec2, Demands>::default();
        let mut waiting = VecDeque::new();
        for step in [IVec2::ZERO].into_iter().chain(SPOTS) {
            if let Some(spot) = shared(spot, step) {
                demands.entry(neighbour(grid, start, step)).or_default()[spot] = Some(self.painted);
                waiting.push_back(neighbour(grid, start, step));
            }
        }

        let mut settled: Vec<(IVec2, Cell)> = Vec::new();
        while let Some(at) = waiting.pop_front().filter(|_| settled.len() < MOST_CELLS) {
            let Some(cell) = read(at).filter(|_| settled.iter().all(|&(other, _)| other != at)) else { continue };
            let (own, present) = (demands[&at], self.pattern_in(cell));
            let fits = |pattern: &Pattern| own.iter().zip(pattern).all(|(demand, &it)| demand.unwrap_or(it) == it);
            let (cell, pattern) = present.filter(fits).map(|pattern| (cell, pattern)).unwrap_or_else(|| {
                let choice = self.choose(&own, present.unwrap_or_default(), at);
                (Cell { tile: choice.tile, flags: CellFlags::empty() }, choice.pattern)
            });
            settled.push((at, cell));

            for (step, spot) in SPOTS.into_iter().flat_map(|step| self.set.spots().map(move |spot| (step, spot))) {
                let Some(theirs) = shared(spot, step) else { continue };
                let other = neighbour(grid, at, step);
                demands.entry(other).or_default()[theirs].get_or_insert(pattern[spot]);
                let gap = read(other)
                    .and_then(|cell| self.pattern_in(cell))
                    .map(|it| self.distance(it[theirs], pattern[spot]));
                if gap.is_some_and(|gap| (1..APART).contains(&gap)) {
                    waiting.push_back(other);
                }
            }
        }
        settled
    }
}

impl State {
    /// Paints the corner or edge that is nearest to each of some points of a layer.
    pub fn paint_terrain(&mut self, layer: &Place, grid: &Grid, terrain: &Terrain, points: &[DVec2]) -> Edited {
        let is_its = |(_, tileset): &(u32, Option<Place>)| tileset.as_ref() == Some(&terrain.tileset);
        let (first, _) =
            self.tilesets(&layer.file).into_iter().find(is_its).ok_or("choose a terrain in the palette")?;
        let set =
            self.terrain_set(terrain).filter(|set| usize::from(terrain.number) <= set.terrains.len()).ok_or(GONE)?;
        if terrain.number > 0 && !set.tiles.iter().any(|(_, pattern)| pattern.contains(&terrain.number)) {
            return Err(
                "no tile has this terrain yet. Switch on \"Mark tiles\" in the palette, and paint on them".into()
            );
        }
        let choice = |&(id, pattern): &(u32, Pattern)| {
            let stated = self.tile(&terrain.tileset, id).and_then(|tile| self.item(&tile)?.number("probability"));
            Choice { tile: first.saturating_add(id), pattern, probability: stated.unwrap_or(1.0) }
        };
        let choices = set.tiles.iter().map(choice).collect();
        let (brush, bounds) = (Brush::new(set, choices, terrain.number), self.bounds(layer));
        for &point in points {
            let cells = self.cells(layer).ok_or("choose a tile layer to paint on")?;
            let spot = brush.set.spot_at(within_cell(grid, point));
            let changes = brush.dab(grid, grid.cell_at(point), spot, |at| bounds.contains(at).then(|| cells.get(at)));
            self.paint(layer, changes)?;
        }
        Ok(())
    }
}
