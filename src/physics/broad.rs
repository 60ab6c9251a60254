//! Finds which of many boxes meet, in time that grows in step with their number.
//!
//! It is a stack of grids whose cells double in size. A box goes in the finest grid whose cells are as large as it,
//! in the one cell that holds its top left corner. So boxes of any mix of sizes each have few neighbours to look at.

use glam::{DVec2, IVec2};

use super::convex::Aabb;
use crate::fuel::Fuel;
use crate::video::Rect;

/// Cells are at least `1 << FINEST` pixels.
const FINEST: u32 = 4;
const COARSEST: u32 = 32;

#[derive(Clone, Copy)]
struct Entry<T> {
    bounds: Aabb,
    level: u32,
    cell: IVec2,
    item: T,
}

#[derive(Clone)]
pub struct BoxIndex<T> {
    added: Vec<Entry<T>>,
    /// Sorted by bucket, which cells share by hashing.
    entries: Vec<Entry<T>>,
    /// Where each bucket begins.
    starts: Vec<u32>,
    /// For each level in use, the longest side of a box in it.
    levels: Vec<(u32, f64)>,
}

impl<T> Default for BoxIndex<T> {
    fn default() -> Self {
        Self { added: Vec::new(), entries: Vec::new(), starts: vec![0; 2], levels: Vec::new() }
    }
}

#[inline]
fn cell_of(point: DVec2, level: u32) -> IVec2 {
    // Rounding to the nearest serves as well as rounding down, and adding this leaves the integer in the low bits.
    const MAGIC: f64 = (3_u64 << 51) as f64;
    let along =
        |coordinate: f64| ((coordinate + MAGIC).to_bits().cast_signed() - MAGIC.to_bits().cast_signed()) >> level;
    IVec2::new(along(point.x) as i32, along(point.y) as i32)
}

impl<T: Copy> BoxIndex<T> {
    /// It is not found until the next [`Self::build`].
    #[inline]
    pub fn add(&mut self, bounds: Aabb, item: T) {
        let level = (u64::BITS - (bounds.longest_side() as u64).leading_zeros()).clamp(FINEST, COARSEST);
        self.added.push(Entry { bounds, level, cell: cell_of(bounds.min, level), item });
    }

    /// Forgets what has been added since the last [`Self::build`].
    pub fn clear(&mut self) {
        self.added.clear();
    }

    /// Cells that are side by side get buckets that are, so that a row of them is one run of entries.
    #[inline]
    fn bucket(&self, level: u32, cell: IVec2) -> usize {
        let row = ((cell.y as u64) << 8 | u64::from(level)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (row as usize).wrapping_add(cell.x as usize) & (self.starts.len() - 2)
    }

    /// Replaces what it held with what has been added.
    pub fn build(&mut self) {
        self.starts.clear();
        self.starts.resize((2 * self.added.len()).next_power_of_two() + 1, 0);
        let mut longest = [None::<f64>; COARSEST as usize + 1];
        for entry in &self.added {
            let (bucket, side) = (self.bucket(entry.level, entry.cell), &mut longest[entry.level as usize]);
            self.starts[bucket] += 1;
            *side = Some(side.unwrap_or(0.0).max(entry.bounds.longest_side()));
        }
        self.levels.clear();
        self.levels.extend((0..).zip(longest).filter_map(|(level, side)| Some((level, side?))));
        // A counting sort. Each count becomes its bucket's end, and then moves back to its start.
        self.starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        self.entries.truncate(self.added.len());
        self.entries.extend_from_slice(&self.added[self.entries.len()..]);
        for entry in &self.added {
            let bucket = self.bucket(entry.level, entry.cell);
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = *entry;
        }
        self.added.clear();
    }

    /// Visits the entries of one level that meet `bounds`, and returns the work it took. It may leave out the entry
    /// `after`, and those in the rows above it.
    #[inline(always)]
    fn search(
        &self,
        bounds: &Aabb,
        (level, longest): (u32, f64),
        after: Option<usize>,
        mut visit: impl FnMut(usize),
    ) -> usize {
        let (first_row, skipped) = after.map_or((i32::MIN, usize::MAX), |index| (self.entries[index].cell.y, index));
        let (first, last) = (cell_of(bounds.min - longest, level), cell_of(bounds.max, level));
        let cells = Rect {
            left: first.x,
            top: first.y.max(first_row),
            right: last.x.saturating_add(1),
            bottom: last.y.saturating_add(1),
        };
        let (buckets, mut work) = (self.starts.len() - 1, 0);
        if cells.area() >= buckets as u64 {
            let meeting =
                self.entries.iter().enumerate().filter(|(_, entry)| entry.level == level && entry.bounds.meets(bounds));
            meeting.for_each(|(index, _)| visit(index));
            return self.entries.len();
        }
        for row in cells.top..cells.bottom {
            // The run may wrap around the end of the buckets.
            let start = self.bucket(level, IVec2::new(cells.left, row));
            let end = start + cells.width() as usize;
            let wrapped = if end > buckets {
                self.entries.len() + self.starts[end - buckets] as usize
            } else {
                self.starts[end] as usize
            };
            work += 1 + wrapped - self.starts[start] as usize;
            for index in self.starts[start] as usize..wrapped {
                let index = if index < self.entries.len() { index } else { index - self.entries.len() };
                let entry = &self.entries[index];
                if entry.bounds.meets(bounds) & (entry.level == level) & (entry.cell.y == row) & (index != skipped) {
                    visit(index);
                }
            }
        }
        work
    }

    /// Visits each item whose box meets `bounds`, once.
    pub fn query(&self, bounds: &Aabb, fuel: &Fuel, mut visit: impl FnMut(T)) {
        for &level in &self.levels {
            fuel.charge(self.search(bounds, level, None, |index| visit(self.entries[index].item)));
        }
    }

    /// Visits each pair of items whose boxes meet, once, for as long as the fuel lasts.
    #[inline]
    pub fn pairs(&self, fuel: &Fuel, mut visit: impl FnMut(T, T)) {
        for (index, entry) in self.entries.iter().enumerate() {
            // A pair is found by the one in the finer grid, or else in the upper row, or else stored first.
            for &level in self.levels.iter().filter(|&&(level, _)| level >= entry.level) {
                let is_own = level.0 == entry.level;
                let work = self.search(&entry.bounds, level, is_own.then_some(index), |other_index| {
                    let other = &self.entries[other_index];
                    if !is_own || (other.cell.y, other_index) > (entry.cell.y, index) {
                        visit(entry.item, other.item);
                    }
                });
                fuel.charge(work);
            }
            if fuel.is_spent() {
                break;
            }
        }
    }
}
