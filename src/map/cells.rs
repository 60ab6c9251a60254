//! The cells of one layer, bit-packed.
//!
//! ```text
//! [ only the flags that some cell of the layer has ][ index into the layer's own list of tiles ]
//! ```
//!
//! Index 0 is no tile and zero flags are an upright one, so zero is an empty cell at any width. Cells are kept in
//! chunks of 32 by 32, and a chunk that was never written does not exist.

use std::sync::Arc;

use bitflags::bitflags;
use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::video::{Orientation, Rect};

const CHUNK_BITS: i32 = 5;
const CHUNK_SIDE: i32 = 1 << CHUNK_BITS;
const CHUNK_CELLS: usize = 1 << (2 * CHUNK_BITS);

/// Room to read eight bytes at the last cell.
const CHUNK_PADDING: usize = 8;

/// What a chunk costs in main RAM besides its cells.
const CHUNK_OVERHEAD: usize = 48;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct CellFlags: u8 {
        const FLIP_X = Orientation::FLIP_X.bits();
        const FLIP_Y = Orientation::FLIP_Y.bits();
        /// On a hexagonal grid, a turn by 60 degrees instead.
        const TRANSPOSE = Orientation::TRANSPOSE.bits();
        const SOLID = 8;
        /// Only on a hexagonal grid.
        const TURN_120 = 16;
    }
}

impl CellFlags {
    pub fn orientation(self) -> Orientation {
        Orientation::from_bits_truncate(self.bits())
    }
}

impl From<Orientation> for CellFlags {
    fn from(orientation: Orientation) -> Self {
        Self::from_bits_truncate(orientation.bits())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// Numbered through all the area's tilesets, as in Tiled. 0 is none.
    pub tile: u32,
    pub flags: CellFlags,
}

/// How cells are turned into bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Packing {
    index_bits: usize,
    flags: CellFlags,
    /// The flags for each value of the bits above the index.
    unpacked: [CellFlags; 32],
}

impl Packing {
    fn new(tiles: usize, flags: CellFlags) -> Self {
        let index_bits = (usize::BITS - tiles.leading_zeros()) as usize;
        let mut subsets = (0..32).map(CellFlags::from_bits_retain).filter(|&subset| flags.contains(subset));
        Self { index_bits, flags, unpacked: std::array::from_fn(|_| subsets.next().unwrap_or_default()) }
    }

    fn bits(&self) -> usize {
        self.index_bits + self.flags.bits().count_ones() as usize
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_CELLS / 8 * self.bits() + CHUNK_PADDING
    }

    #[inline]
    fn read(&self, chunk: &[u8], cell: usize) -> (usize, CellFlags) {
        let bit = cell * self.bits();
        let word = u64::from_le_bytes(*chunk[bit / 8..].first_chunk().expect("chunks are padded"));
        let value = (word >> (bit % 8)) as usize & ((1 << self.bits()) - 1);
        (value & ((1 << self.index_bits) - 1), self.unpacked[value >> self.index_bits])
    }

    fn write(&self, chunk: &mut [u8], cell: usize, (index, flags): (usize, CellFlags)) {
        let packed_flags =
            self.unpacked.iter().position(|&subset| subset == flags).expect("the packing is wide enough");
        let bit = cell * self.bits();
        let bytes = chunk[bit / 8..].first_chunk_mut().expect("chunks are padded");
        let others = u64::from_le_bytes(*bytes) & !(((1 << self.bits()) - 1) << (bit % 8));
        *bytes = (others | ((packed_flags << self.index_bits | index) as u64) << (bit % 8)).to_le_bytes();
    }
}

/// A clone shares its chunks until one of the two writes, which keeps snapshots cheap.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// The tile of index 1, of index 2, and so on.
    tiles: Vec<u32>,
    indices: FxHashMap<u32, usize>,
    packing: Packing,
    chunks: FxHashMap<IVec2, Arc<[u8]>>,
    /// Holds every chunk.
    extent: Rect,
}

#[inline]
fn locate(at: IVec2) -> (IVec2, usize) {
    let within = at & (CHUNK_SIDE - 1);
    (at >> CHUNK_BITS, (within.y * CHUNK_SIDE + within.x) as usize)
}

fn chunk_rect(chunk: IVec2) -> Rect {
    Rect::new(chunk.x << CHUNK_BITS, chunk.y << CHUNK_BITS, CHUNK_SIDE, CHUNK_SIDE)
}

impl Cells {
    pub fn get(&self, at: IVec2) -> Cell {
        self.reader()(at)
    }

    /// Like `get`, but quicker for cells that lie near each other.
    pub fn reader(&self) -> impl FnMut(IVec2) -> Cell {
        let mut latest: (IVec2, Option<&Arc<[u8]>>) = (IVec2::MAX, None);
        #[inline(always)]
        move |at| {
            let (chunk, cell) = locate(at);
            if latest.0 != chunk {
                latest = (chunk, self.chunks.get(&chunk));
            }
            let (index, flags) = latest.1.map_or_else(Default::default, |bytes| self.packing.read(bytes, cell));
            Cell { tile: self.tiles.get(index.wrapping_sub(1)).copied().unwrap_or(0), flags }
        }
    }

    /// Widens every cell first if this one needs more bits.
    pub fn set(&mut self, at: IVec2, cell: Cell) {
        let (chunk, within) = locate(at);
        if cell == Cell::default() && !self.chunks.contains_key(&chunk) {
            return;
        }
        let index = match cell.tile {
            0 => 0,
            tile => *self.indices.entry(tile).or_insert_with(|| {
                self.tiles.push(tile);
                self.tiles.len()
            }),
        };
        if index >> self.packing.index_bits != 0 || !self.packing.flags.contains(cell.flags) {
            self.repack(Packing::new(self.tiles.len(), self.packing.flags | cell.flags));
        }
        let bytes = self.chunks.entry(chunk).or_insert_with(|| {
            self.extent = self.extent.union(chunk_rect(chunk));
            vec![0; self.packing.chunk_bytes()].into()
        });
        self.packing.write(Arc::make_mut(bytes), within, (index, cell.flags));
    }

    /// How many cells [`Self::set`] would have to widen first.
    pub fn cells_to_widen_for(&self, cell: Cell) -> usize {
        let is_new_tile = cell.tile != 0 && !self.indices.contains_key(&cell.tile);
        let needs_bit = is_new_tile && (self.tiles.len() + 1) >> self.packing.index_bits != 0;
        if needs_bit || !self.packing.flags.contains(cell.flags) { self.chunks.len() * CHUNK_CELLS } else { 0 }
    }

    fn repack(&mut self, wider: Packing) {
        for chunk in self.chunks.values_mut() {
            let mut bytes = vec![0; wider.chunk_bytes()];
            (0..CHUNK_CELLS).for_each(|cell| wider.write(&mut bytes, cell, self.packing.read(chunk, cell)));
            *chunk = bytes.into();
        }
        self.packing = wider;
    }

    pub fn bits_per_cell(&self) -> usize {
        self.packing.bits()
    }

    /// Every tile that a cell has held.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// Every flag that a cell has held.
    pub fn flags(&self) -> CellFlags {
        self.packing.flags
    }

    /// No cell outside this holds anything.
    pub fn extent(&self) -> Rect {
        self.extent
    }

    /// No cell outside these holds anything. Row by row.
    #[cfg(feature = "editor")]
    pub fn chunk_areas(&self) -> Vec<Rect> {
        let mut areas: Vec<Rect> = self.chunks.keys().map(|&chunk| chunk_rect(chunk)).collect();
        areas.sort_unstable_by_key(|area| (area.top, area.left));
        areas
    }

    /// Each cell that is not what it is in another.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (IVec2, Cell)> {
        let is_packed_alike = self.packing == other.packing && self.tiles.starts_with(&other.tiles);
        let places = self.chunks.keys().chain(other.chunks.keys().filter(|at| !self.chunks.contains_key(at)));
        let changed = places.filter(move |at| !is_packed_alike || self.chunks.get(at) != other.chunks.get(at));
        let (mut own, mut others) = (self.reader(), other.reader());
        changed
            .flat_map(|&at| chunk_rect(at).points())
            .filter_map(move |at| Some((at, own(at))).filter(|it| it.1 != others(at)))
    }

    pub fn ram_bytes(&self) -> usize {
        self.chunks.len() * (self.packing.chunk_bytes() + CHUNK_OVERHEAD) + self.tiles.len() * 4
    }
}

/// The packed cells of one chunk, on their way to or from a file.
pub struct Chunk<'a> {
    /// In chunks.
    pub at: IVec2,
    pub cells: &'a [u8],
}

impl Cells {
    /// `None` if a chunk is out of reach, or not of the size that `tiles` and `flags` give it.
    pub fn from_chunks<'a>(tiles: Vec<u32>, flags: CellFlags, chunks: impl Iterator<Item = Chunk<'a>>) -> Option<Self> {
        let packing = Packing::new(tiles.len(), flags);
        let indices = tiles.iter().copied().zip(1..).collect();
        let mut cells = Self { tiles, indices, packing, ..Self::default() };
        let reach = super::MAX_CELL_COORDINATE / CHUNK_SIDE;
        for chunk in chunks {
            let is_in_reach = chunk.at.min_element() >= -reach && chunk.at.max_element() <= reach;
            if !is_in_reach || chunk.cells.len() + CHUNK_PADDING != packing.chunk_bytes() {
                return None;
            }
            cells.extent = cells.extent.union(chunk_rect(chunk.at));
            cells.chunks.insert(chunk.at, [chunk.cells, &[0; CHUNK_PADDING]].concat().into());
        }
        Some(cells)
    }

    /// Row by row.
    pub fn chunks(&self) -> Vec<Chunk<'_>> {
        let chunks = self.chunks.iter().map(|(&at, bytes)| Chunk { at, cells: &bytes[..bytes.len() - CHUNK_PADDING] });
        let mut chunks: Vec<Chunk> = chunks.collect();
        chunks.sort_unstable_by_key(|chunk| (chunk.at.y, chunk.at.x));
        chunks
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashMap;

    use super::*;

    #[test]
    fn a_cell_takes_only_the_bits_that_its_layer_uses() {
        let mut cells = Cells::default();
        (1..=31).for_each(|n| cells.set(IVec2::new(n, 0), Cell { tile: n as u32 * 100, flags: CellFlags::empty() }));
        assert_eq!(cells.bits_per_cell(), 5);
        for (flags, bits) in [(CellFlags::SOLID, 6), (CellFlags::FLIP_Y, 7), (Orientation::all().into(), 9)] {
            cells.set(IVec2::ZERO, Cell { tile: 100, flags });
            assert_eq!(cells.bits_per_cell(), bits);
        }
    }

    #[test]
    fn empty_regions_cost_nothing() {
        let mut cells = Cells::default();
        cells.set(IVec2::splat(5000), Cell::default());
        for corner in [-100_000, 100_000] {
            cells.set(IVec2::splat(corner), Cell { tile: 1, flags: CellFlags::empty() });
        }
        assert!(cells.ram_bytes() < 400, "{} bytes", cells.ram_bytes());
    }

    #[test]
    fn cells_read_back_through_widening_cloning_and_storage() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut cells, mut plain, mut copies) = (Cells::default(), FxHashMap::default(), Vec::new());
        for step in 0..3000 {
            let at = IVec2::new(rng.i32(-40..40), rng.i32(-40..40));
            let cell =
                Cell { tile: rng.u32(..=step / 4), flags: CellFlags::from_bits_truncate(rng.u8(..=(step / 90) as u8)) };
            cells.set(at, cell);
            plain.insert(at, cell);
            copies.extend((step % 500 == 0).then(|| (cells.clone(), plain.clone())));
        }
        let stored = Cells::from_chunks(cells.tiles().into(), cells.flags(), cells.chunks().into_iter());
        copies.push((stored.unwrap(), plain));
        for (cells, plain) in copies {
            for at in Rect::new(-70, -70, 140, 140).points() {
                assert_eq!(cells.get(at), plain.get(&at).copied().unwrap_or_default());
            }
        }
    }
}
