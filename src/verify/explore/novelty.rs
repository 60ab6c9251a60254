//! Tells what is new, and picks where to go back to.
//!
//! Novelties come in families: the values of one name, the places of one entity, and so on. Each family gets a like
//! share of the tries, so a clock that is new on every tick cannot crowd out the rest.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::console::View;
use crate::random::Random;
use crate::verify::guide::movers::Mover;

/// In pixels.
const PLACE_SIDE: f64 = 24.0;

/// A value that has taken no more forms than this is a switch, such as a key that is held. Each place is worth a new
/// visit when a switch has changed.
const SWITCH_FORMS: usize = 8;

/// This bounds the memory of a long search.
const MOST_NOVELTIES: usize = 400_000;

/// How many of a family compete for a try.
const RIVALS: usize = 6;

#[derive(Default)]
struct Family {
    seen: FxHashSet<u64>,
    /// The node that first reached each, and how often it has been tried.
    members: Vec<(usize, u32)>,
}

pub struct Novelty {
    random: Random,
    families: Vec<Family>,
    /// By a hash of what the family is of.
    indices: FxHashMap<u64, usize>,
    count: usize,
    /// A hash of the place and of each switch, at the latest tick.
    pub switches: u64,
}

/// Small whole numbers are each their own, and others count only by their rough size.
fn form(value: &str) -> u64 {
    match value.parse::<f64>() {
        Ok(number) if number.abs() < 64.0 => number.floor().to_bits(),
        Ok(number) => ((number / 16.0).floor() * 16.0).to_bits(),
        Err(_) => hash(value),
    }
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Novelty {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(!seed), families: Vec::new(), indices: FxHashMap::default(), count: 0, switches: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns whether anything is new. If so, `node` must be made for it. `movers` are those that may be the player.
    pub fn note(&mut self, view: View, movers: &[Mover], node: usize) -> bool {
        let area = hash((view.scene(), view.place()));
        let (before, mut switches) = (self.count, hash((area, view.has_dialogue())));
        for (name, value) in view.watches().iter() {
            if self.add(("value", name), form(value), node) <= SWITCH_FORMS && !name.ends_with(['x', 'y']) {
                switches = hash((switches, form(value)));
            }
        }
        self.add(("switches", ""), switches, node);
        for mover in movers {
            let place = hash((area, mover.cell(PLACE_SIDE)));
            self.add(("place", mover.name), place, node);
            self.add(("place and switches", mover.name), hash((place, switches)), node);
        }
        self.switches = switches;
        self.count > before
    }

    /// The game has just run a line that it had not, and so many in all. `node` must be made for it.
    pub fn note_lines(&mut self, count: usize, node: usize) {
        self.add(("lines", ""), count as u64, node);
    }

    /// Returns how many forms the family has.
    fn add(&mut self, subject: (&str, &str), form: u64, node: usize) -> usize {
        let index = *self.indices.entry(hash(subject)).or_insert(self.families.len());
        if index == self.families.len() {
            self.families.push(Family::default());
        }
        let family = &mut self.families[index];
        if self.count < MOST_NOVELTIES && family.seen.insert(form) {
            family.members.push((node, 0));
            self.count += 1;
        }
        family.seen.len()
    }

    /// The node to play on from.
    pub fn choose(&mut self) -> usize {
        let random = &mut self.random;
        // Families that have been tried out give way to those that are still growing.
        let mut rivals = [(); 2].map(|()| {
            let index = random.below(self.families.len());
            let members = &self.families[index].members;
            // Half are from the newest few, which are at the frontier.
            let mut draw = |rival: usize| {
                members.len()
                    - 1
                    - random.below(if rival.is_multiple_of(2) { members.len() } else { members.len().min(8) })
            };
            let member =
                (0..RIVALS).filter(|_| !members.is_empty()).map(&mut draw).min_by_key(|&member| members[member].1);
            member.map(|member| (members[member].1, index, member))
        });
        rivals.sort_unstable();
        let Some((_, index, member)) = rivals[usize::from(random.below(4) == 0)] else { return 0 };
        let (node, tries) = &mut self.families[index].members[member];
        *tries += 1;
        *node
    }
}
