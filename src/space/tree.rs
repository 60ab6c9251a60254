//! A bounding volume hierarchy. Its items are sorted along a Morton curve, which makes it quick enough to build in
//! every tick for bodies, and good enough to keep for a level's triangles.

use glam::DVec3;

use super::{Bounds, Probe};
use crate::fuel::Fuel;

const LEAF_ITEMS: usize = 4;
const BITS_PER_AXIS: u32 = 21;
const WORK_PER_ITEM: usize = 16;

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// Of the items, if it is a leaf. Otherwise it is empty, and the node's first child comes next.
    items: std::ops::Range<u32>,
    /// The node after all that hang from this one.
    next: u32,
}

#[derive(Clone, Debug)]
pub struct Tree<T> {
    /// Depth first, so that a search needs no stack.
    nodes: Vec<Node>,
    items: Vec<T>,
    /// For each item, its place on the curve and the order in which it was given. Only building uses it.
    keys: Vec<(u64, u32)>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), items: Vec::new(), keys: Vec::new() }
    }
}

/// Puts two zeros above each bit.
fn spread(bits: u32) -> u64 {
    const STAGES: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STAGES.into_iter().fold(bits.into(), |bits: u64, (shift, mask)| (bits | bits << shift) & mask)
}

impl<T: Copy> Tree<T> {
    /// Replaces what it held. It is left empty if the fuel runs out.
    pub fn build(&mut self, entries: &[(Bounds, T)], fuel: &Fuel) {
        self.nodes.clear();
        self.items.clear();
        if entries.is_empty() || fuel.spend(entries.len(), WORK_PER_ITEM).is_err() {
            return;
        }
        let centers = Bounds::of(entries.iter().map(|(bounds, _)| bounds.center()));
        let last_cell = f64::from((1 << BITS_PER_AXIS) - 1);
        // Cells are cubes, so that a flat level is not cut into slices by its height.
        let scale = last_cell / (2.0 * centers.half().max_element()).max(f64::MIN_POSITIVE * last_cell);
        let key = |center: DVec3| {
            let cell = ((center - centers.min) * scale).as_uvec3();
            spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
        };
        self.keys.clear();
        self.keys.extend(entries.iter().zip(0..).map(|((bounds, _), index)| (key(bounds.center()), index)));
        self.keys.sort_unstable();
        self.items.extend(self.keys.iter().map(|&(_, index)| entries[index as usize].1));
        self.add_node(entries, 0, entries.len());
    }

    /// For a tree that is built once.
    pub fn of(entries: &[(Bounds, T)], fuel: &Fuel) -> Self {
        let mut tree = Self::default();
        tree.build(entries, fuel);
        tree.keys = Vec::new();
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Each call uses up a bit of the keys or halves its items, so it goes less than a hundred deep.
    fn add_node(&mut self, entries: &[(Bounds, T)], start: usize, end: usize) -> Bounds {
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::EMPTY, items: 0..0, next: 0 });
        let keys = &self.keys[start..end];
        let bounds = if keys.len() <= LEAF_ITEMS {
            self.nodes[index].items = start as u32..end as u32;
            keys.iter().fold(Bounds::EMPTY, |bounds, &(_, index)| bounds.union(entries[index as usize].0))
        } else {
            let middle = match (keys[0].0 ^ keys[keys.len() - 1].0).checked_ilog2() {
                Some(bit) => keys.partition_point(|&(key, _)| key >> bit & 1 == 0),
                None => keys.len() / 2,
            };
            self.add_node(entries, start, start + middle).union(self.add_node(entries, start + middle, end))
        };
        self.nodes[index].bounds = bounds;
        self.nodes[index].next = self.nodes.len() as u32;
        bounds
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Visits each item whose box the probe meets, and a few of their neighbours, for as long as the fuel lasts.
    #[inline]
    pub fn search(&self, probe: &Probe, fuel: &Fuel, mut visit: impl FnMut(&T)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index).filter(|_| !fuel.is_spent()) {
            fuel.charge(1);
            if probe.meets(&node.bounds) {
                fuel.charge(node.items.len());
                self.items[node.items.start as usize..node.items.end as usize].iter().for_each(&mut visit);
                index += 1;
            } else {
                index = node.next as usize;
            }
        }
    }
}
