//! The tree of plays that a search has kept. A step of one is a tick's input, with whatever the search notes of it.

use std::collections::VecDeque;

use crate::console::{Console, Snapshot};
use crate::input::Input;

/// Finding a node's way again costs at most about this many ticks, while memory lasts.
const TICKS_PER_SNAPSHOT: usize = 20;

struct Node<Step> {
    parent: usize,
    /// From its parent to it.
    steps: Vec<Step>,
    snapshot: Option<Snapshot>,
}

pub struct Archive<Step> {
    /// The first is the root, which always has its snapshot.
    nodes: Vec<Node<Step>>,
    /// The others that have one, the oldest first.
    kept: VecDeque<usize>,
    bytes_left: isize,
}

impl<Step: Copy + Into<Input>> Archive<Step> {
    pub fn new(opening: Vec<Step>, start: Snapshot, budget: usize) -> Self {
        Self {
            nodes: vec![Node { parent: 0, steps: opening, snapshot: Some(start) }],
            kept: VecDeque::new(),
            bytes_left: budget as isize,
        }
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// A node, its parent, and so on.
    fn lineage(&self, node: usize) -> impl Iterator<Item = &Node<Step>> {
        std::iter::successors(Some(node), |&node| (node > 0).then(|| self.nodes[node].parent))
            .map(|node| &self.nodes[node])
    }

    pub fn steps_to(&self, node: usize) -> Vec<Step> {
        self.lineage(node).collect::<Vec<_>>().iter().rev().flat_map(|node| node.steps.iter().copied()).collect()
    }

    /// `console` is where the new node is.
    pub fn add(&mut self, parent: usize, steps: Vec<Step>, console: &Console) -> usize {
        self.nodes.push(Node { parent, steps, snapshot: None });
        let node = self.nodes.len() - 1;
        let unsaved = self.lineage(node).take_while(|node| node.snapshot.is_none()).take(TICKS_PER_SNAPSHOT);
        if unsaved.map(|node| node.steps.len()).sum::<usize>() >= TICKS_PER_SNAPSHOT {
            self.keep(node, console);
        }
        node
    }

    /// Returns how many ticks it had to run.
    pub fn go_to(&mut self, node: usize, console: &mut Console) -> u64 {
        let way: Vec<&Node<Step>> = self.lineage(node).take_while(|node| node.snapshot.is_none()).collect();
        console.restore(self.lineage(node).find_map(|node| node.snapshot.as_ref()).expect("the root has one"));
        let ticks = way.iter().rev().flat_map(|node| &node.steps).map(|&step| console.tick(step.into())).count();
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
