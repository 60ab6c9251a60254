//! CPU units by the calls that spent them. Every unit is counted, and none is sampled.

use rustc_hash::FxHashMap;

use crate::console::{Event, Inspector, Site};

pub struct Node {
    pub parent: usize,
    pub site: Site,
    /// Without its children's.
    pub units: u64,
}

pub struct Tree {
    /// The first is the root, which stands for the console. A parent comes before its children.
    pub nodes: Vec<Node>,
    children: FxHashMap<(usize, Site), usize>,
    /// From a node to that of another line of the same call, which is most of what is looked up.
    lines: FxHashMap<(usize, u32), usize>,
    /// Who is spending now, and the fuel that was left when they began.
    spender: usize,
    fuel: i64,
    /// Each one's tick, and its units.
    pub visits: Vec<(u64, u64)>,
}

impl Default for Tree {
    fn default() -> Self {
        let root = Node { parent: 0, site: Site::Builtin("the console".into()), units: 0 };
        Self {
            nodes: vec![root],
            children: Default::default(),
            lines: Default::default(),
            spender: 0,
            fuel: 0,
            visits: Vec::new(),
        }
    }
}

impl Tree {
    pub fn note(&mut self, game: &mut Inspector, event: Event) {
        // The instruction that returns is yet to be paid for.
        let fuel = game.fuel_left() - i64::from(matches!(event, Event::Return));
        match (event, self.visits.last_mut()) {
            (Event::Begin, _) | (_, None) => self.visits.push((game.tick(), 0)),
            (_, Some((_, units))) => {
                *units += (self.fuel - fuel).cast_unsigned();
                self.nodes[self.spender].units += (self.fuel - fuel).cast_unsigned();
            }
        }
        self.fuel = fuel;
        let is_in_the_game = matches!(self.nodes[self.spender].site, Site::Line { .. });
        self.spender = match event {
            Event::Begin | Event::End => 0,
            Event::Task(name) => self.child(0, Site::Builtin(name.into())),
            Event::Step(step) if step.is_new_call => self.find(game.calls(0)),
            Event::Step(step) if step.file.is_some() => self.beside(self.spender, step.line),
            Event::Builtin(function) if is_in_the_game => {
                game.name_of(function).map_or(self.spender, |name| self.child(self.spender, Site::Builtin(name)))
            }
            Event::Return if is_in_the_game => self.nodes[self.spender].parent,
            _ => self.spender,
        };
    }

    fn child(&mut self, parent: usize, site: Site) -> usize {
        *self.children.entry((parent, site)).or_insert_with_key(|(_, site)| {
            self.nodes.push(Node { parent, site: site.clone(), units: 0 });
            self.nodes.len() - 1
        })
    }

    fn find(&mut self, calls: Vec<Site>) -> usize {
        calls.into_iter().rev().fold(0, |parent, site| self.child(parent, site))
    }

    fn beside(&mut self, node: usize, line: u32) -> usize {
        if let Some(&known) = self.lines.get(&(node, line)) {
            return known;
        }
        let Node { parent, site: Site::Line { file, function, .. }, .. } = &self.nodes[node] else { return node };
        let found = self.child(*parent, Site::Line { file: file.clone(), function: *function, line });
        self.lines.insert((node, line), found);
        found
    }

    /// A node, its parent and so on, without the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node > 0)
            .map(|node| &self.nodes[node])
    }
}
