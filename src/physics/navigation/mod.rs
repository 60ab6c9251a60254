//! Ways round terrain, for a body of some size.
//!
//! ```text
//! lattice: points in the area, and which neighbours the body can go straight to
//!    └─► field: the cheapest way from each point to one goal, searched outwards from it and shared by all who go there
//!           └─► a path: down the field from the start, with its corners cut
//! ```
//!
//! Both are worked out only as far as they are needed, and kept. That is state, since finding them again costs CPU.

mod field;
mod lattice;

use std::sync::Arc;

use glam::{DVec2, IVec2};

use self::field::Field;
use self::lattice::Lattice;
use super::{Aabb, Ground};
use crate::error::Result;
use crate::fuel::Fuel;

const MOST_LATTICES: usize = 8;
const MOST_FIELDS: usize = 8;

/// What is kept is dropped when it comes to this many points.
const MOST_KEPT: usize = 1 << 16;
const BYTES_PER_POINT: usize = 16;

const WORK_PER_PATH: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Walker {
    /// Of its box, or of the box round its circle.
    pub half: DVec2,
    pub is_round: bool,
    /// The property of tiles that says how dear they are to cross.
    pub cost_property: Arc<str>,
}

#[derive(Clone)]
struct Chart {
    lattice: Lattice,
    /// The latest first.
    fields: Vec<Arc<Field>>,
}

#[derive(Clone, Default)]
pub struct Navigator {
    /// The latest first.
    charts: Vec<Chart>,
}

/// Moves the item that `is_wanted` to the front of a short list, where it is made if there is none.
fn bring_forward<T>(
    items: &mut Vec<T>,
    most: usize,
    is_wanted: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> &mut T {
    match items.iter().position(is_wanted) {
        Some(index) => items[..=index].rotate_right(1),
        None => {
            items.truncate(most - 1);
            items.insert(0, make());
        }
    }
    &mut items[0]
}

impl Navigator {
    fn points(&self) -> usize {
        let of_chart =
            |chart: &Chart| chart.lattice.known() + chart.fields.iter().map(|field| field.known()).sum::<usize>();
        self.charts.iter().map(of_chart).sum()
    }

    pub fn ram_bytes(&self) -> usize {
        self.points() * BYTES_PER_POINT
    }

    /// After a change to the terrain or the costs in a region.
    pub fn forget(&mut self, region: &Aabb, fuel: &Fuel) {
        for chart in &mut self.charts {
            chart.fields.clear();
            chart.lattice.forget(region, fuel);
        }
    }

    /// The points to go through after `from`, of which the last is `to`.
    /// `None` if there is no way that costs at most `range`.
    pub fn path(
        &mut self,
        ground: Ground,
        walker: &Walker,
        [from, to]: [DVec2; 2],
        range: f64,
        fuel: &Fuel,
    ) -> Result<Option<Vec<DVec2>>> {
        fuel.spend(1, WORK_PER_PATH)?;
        let make = || Chart { lattice: Lattice::new(ground, walker.clone(), fuel), fields: Vec::new() };
        let Chart { lattice, fields } =
            bring_forward(&mut self.charts, MOST_LATTICES, |chart| chart.lattice.walker == *walker, make);
        let (Some(start), Some(goal)) = (lattice.entrance(ground, from, fuel), lattice.entrance(ground, to, fuel))
        else {
            return Ok(None);
        };
        let field = bring_forward(fields, MOST_FIELDS, |field| field.goal == goal, || Arc::new(Field::new(goal)));
        let searched = if field.has_settled(start) {
            Ok(())
        } else {
            Arc::make_mut(field).search(lattice, ground, start, range, fuel)
        };
        let way = field.way_from(start, range, fuel);
        let path = way.map(|way| straighten(lattice, ground, &way, [from, to], fuel));

        if self.points() > MOST_KEPT {
            self.charts
                .iter_mut()
                .enumerate()
                .for_each(|(index, chart)| chart.fields.truncate(usize::from(index == 0)));
        }
        if self.points() > 2 * MOST_KEPT {
            self.charts.clear();
        }
        searched.and(fuel.check()).map(|()| path)
    }
}

/// Leaves out each point that the body can go straight past.
fn straighten(
    lattice: &mut Lattice,
    ground: Ground,
    mut way: &[IVec2],
    [from, to]: [DVec2; 2],
    fuel: &Fuel,
) -> Vec<DVec2> {
    if lattice.sees(ground, [way[0], way[way.len() - 1]], fuel) && lattice.is_clear(ground, [from, to], fuel) {
        return vec![to];
    }
    // The ends are off the lattice, so these need the terrain itself.
    // A body that asks on every tick must not be sent back.
    let mut leads_on = |end: DVec2, [near, next]: [IVec2; 2]| {
        lattice.cost(ground, next, fuel) <= lattice.cost(ground, near, fuel)
            && lattice.is_clear(ground, [end, lattice.place(next)], fuel)
    };
    if way.len() > 1 && leads_on(from, [way[0], way[1]]) {
        way = &way[1..];
    }
    if let [.., before, last] = *way
        && leads_on(to, [last, before])
    {
        way = &way[..way.len() - 1];
    }

    let mut corners = vec![way[0]];
    for (index, pair) in way.windows(2).enumerate().skip(1) {
        let turns = pair[1] - pair[0] != pair[0] - way[index - 1];
        // A straight run needs a look only at its end.
        let run = way[index..].windows(2).take_while(|next| turns && next[1] - next[0] == pair[1] - pair[0]).count();
        if turns && !lattice.sees(ground, [corners[corners.len() - 1], way[index + run]], fuel) {
            corners.push(pair[0]);
        }
    }
    corners.extend(way[1..].last());
    let mut points: Vec<DVec2> = corners.iter().map(|&corner| lattice.place(corner)).collect();
    points.push(to);
    points.dedup();
    points
}
