//! The tree of plays that have reached something new.

use std::collections::VecDeque;

use crate::console::{Console, Snapshot};
use crate::input::Input;

/// Finding a node's way again costs at most about this many ticks, while memory lasts.
const TICKS_PER_SNAPSHOT: usize = 20;

struct Node {
    parent: usize,
    /// From its parent to it.
    inputs: Vec<Input>,
    snapshot: Option<Snapshot>,
}

pub struct Archive {
    /// The first is the root, which always has its snapshot.
    nodes: Vec<Node>,
    /// The others that have one, the oldest first.
    kept: VecDeque<usize>,
    bytes_left: isize,
}

impl Archive {
    pub fn new(opening: Vec<Input>, start: Snapshot, budget: usize) -> Self {
        Self {
            nodes: vec![Node { parent: 0, inputs: opening, snapshot: Some(start) }],
            kept: VecDeque::new(),
            bytes_left: budget as isize,
        }
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// A node, its parent, and so on.
    fn lineage(&self, node: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(node), |&node| (node > 0).then(|| self.nodes[node].parent))
            .map(|node| &self.nodes[node])
    }

    pub fn inputs_to(&self, node: usize) -> Vec<Input> {
        self.lineage(node).collect::<Vec<_>>().iter().rev().flat_map(|node| node.inputs.iter().copied()).collect()
    }

    /// `console` is where the new node is.
    pub fn add(&mut self, parent: usize, inputs: Vec<Input>, console: &Console) -> usize {
        self.nodes.push(Node { parent, inputs, snapshot: None });
        let node = self.nodes.len() - 1;
        let unsaved = self.lineage(node).take_while(|node| node.snapshot.is_none()).take(TICKS_PER_SNAPSHOT);
        if unsaved.map(|node| node.inputs.len()).sum::<usize>() >= TICKS_PER_SNAPSHOT {
            self.keep(node, console);
        }
        node
    }

    /// Returns how many ticks it had to run.
    pub fn go_to(&mut self, node: usize, console: &mut Console) -> u64 {
        let way: Vec<&Node> = self.lineage(node).take_while(|node| node.snapshot.is_none()).collect();
        console.restore(self.lineage(node).find_map(|node| node.snapshot.as_ref()).expect("the root has one"));
        let ticks = way.iter().rev().flat_map(|node| &node.inputs).map(|&input| console.tick(input)).count();
        if ticks >= TICKS_PER_SNAPSHOT {
            self.keep(node, console);
        }
        ticks as u64
    }

    fn keep(&mut self, node: usize, console: &Console) {
        self.bytes_left -= self.nodes[node].snapshot.insert(console.snapshot()).bytes() as isize;
        self.kept.push_back(node);
        while let Some(oldest) = self.kept.pop_front_if(|_| self.bytes_left < 0) {
            self.bytes_left += self.nodes[oldest].snapshot.take().map_or(0, |snapshot| snapshot.bytes() as isize);
        }
    }
}
