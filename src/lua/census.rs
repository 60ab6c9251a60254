//! Tells which of a script's variables hold RAM.
//!
//! Each object counts for the first variable that leads to it, by the shortest way. A variable is named with the fields
//! that hold most of what it does, as in `hero.trail`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::frames::Depth;
use super::peek::{Datum, Object, Sort};
use super::{Host, Lua};
use crate::wording::shortened;

/// Beside its bytes.
const BYTES_PER_STRING: usize = 40;

/// Of a name. A linked list would otherwise have one for each link.
const MOST_FIELDS: usize = 4;

enum Edge<'h> {
    /// A name, and the file that it is of.
    Variable(&'h str, Option<&'h str>),
    Field(Datum<'h>),
    Unnamed,
}

struct Node<'h> {
    object: Object<'h>,
    parent: usize,
    edge: Edge<'h>,
    /// With all that it leads to, but for what other variables hold.
    bytes: usize,
    largest_child: Option<usize>,
}

#[derive(Default)]
struct Census<'h> {
    /// A parent comes before its children.
    nodes: Vec<Node<'h>>,
    /// Those before this one have been looked into.
    next: usize,
    seen: FxHashSet<usize>,
    /// Of variables that hold only a string.
    strings: Vec<(Edge<'h>, usize)>,
}

impl<'h> Census<'h> {
    fn add(&mut self, parent: usize, edge: Edge<'h>, datum: Datum<'h>) {
        match datum {
            Datum::Object(object) if self.seen.insert(object.pointer.addr()) => {
                self.nodes.push(Node { object, parent, edge, bytes: object.bytes(), largest_child: None });
            }
            Datum::Text(text) if self.seen.insert(text.as_ptr().addr()) => match edge {
                Edge::Variable(..) => self.strings.push((edge, BYTES_PER_STRING + text.len())),
                _ => self.nodes[parent].bytes += BYTES_PER_STRING + text.len(),
            },
            _ => {}
        }
    }

    fn follow(&mut self, globals: Datum<'h>) {
        while let Some(&Node { object, .. }) = self.nodes.get(self.next) {
            let parent = self.next;
            self.next += 1;
            for (key, value) in object.entries() {
                let global = key.text().filter(|_| Datum::Object(object) == globals);
                self.add(parent, global.map_or(Edge::Field(key), |name| Edge::Variable(name, None)), value);
                self.add(parent, Edge::Unnamed, key);
            }
            let file = object.code().map(|code| code.file().unwrap_or("the console"));
            object.captured().for_each(|(name, cell)| self.add(parent, Edge::Variable(name, file), cell.content()));
            object.slots().for_each(|held| self.add(parent, Edge::Unnamed, held));
        }
    }

    fn add_up(&mut self) {
        for index in (1..self.nodes.len()).rev() {
            let Node { parent, bytes, ref edge, .. } = self.nodes[index];
            if !matches!(edge, Edge::Variable(..)) {
                let is_largest = self.nodes[parent].largest_child.is_none_or(|other| self.nodes[other].bytes <= bytes);
                let parent = &mut self.nodes[parent];
                parent.bytes += bytes;
                parent.largest_child = if is_largest { Some(index) } else { parent.largest_child };
            }
        }
    }

    /// The way to most of what a node holds, as in `.rooms[3]`.
    fn fields_of(&self, node: &Node<'h>) -> String {
        let most = |node: &Node| {
            node.largest_child.map(|child| &self.nodes[child]).filter(|child| 2 * child.bytes > node.bytes)
        };
        let keys = std::iter::successors(most(node), |&node| most(node)).map_while(|node| match node.edge {
            Edge::Field(Datum::Integer(index)) => Some(format!("[{index}]")),
            Edge::Field(key) => Some(format!(".{}", shortened(key.text()?))),
            _ => None,
        });
        keys.take(MOST_FIELDS).collect()
    }
}

/// Each one's name and bytes, the largest first.
pub fn holders<H: Host>(lua: &Lua<H>) -> Vec<(String, usize)> {
    let freeze = lua.freeze();
    let (heap, mut census) = (freeze.heap(), Census::default());
    census.add(0, Edge::Unnamed, heap.globals());
    for frame in lua.frames(heap.thread(), Depth::Whole).filter(|frame| frame.file().is_some()).take(256) {
        frame.locals.iter().for_each(|&(name, value)| census.add(0, Edge::Variable(name, frame.file()), value));
        census.add(0, Edge::Unnamed, Datum::Object(frame.function));
    }
    census.follow(heap.globals());
    // What only the console holds comes last, since the game's own names say more.
    for &(registry, name) in H::HOLDINGS {
        census.add(0, Edge::Variable(name, Some("the console")), heap.registry(registry));
        census.follow(heap.globals());
    }
    census.add(0, Edge::Unnamed, Datum::Object(heap.root()));
    census.follow(heap.globals());
    census.add_up();

    let of_nodes = census.nodes.iter().filter(|node| node.object.sort() != Sort::Primitive);
    let of_nodes = of_nodes.filter(|node| matches!(node.edge, Edge::Variable(..)));
    let all = of_nodes.map(|node| (&node.edge, census.fields_of(node), node.bytes));
    let mut totals = BTreeMap::<String, usize>::new();
    for (edge, fields, bytes) in all.chain(census.strings.iter().map(|(edge, bytes)| (edge, String::new(), *bytes))) {
        let Edge::Variable(name, file) = edge else { continue };
        let place = file.map_or("a global".into(), |file| format!("in {file}"));
        *totals.entry(format!("`{}{fields}`, {place}", shortened(name))).or_default() += bytes;
    }
    let mut holders: Vec<_> = totals.into_iter().collect();
    holders.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    holders
}
