//! Tells what is new, and picks where to go back to.
//!
//! Novelties come in families: the values of one name, the places of one entity, and so on. Each family gets a like
//! share of the tries, so a clock that is new on every tick cannot crowd out the rest.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::console::Console;
use crate::random::Random;
use crate::verify::state::{Section, State};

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
    /// By whether they are of places, and their name.
    families: BTreeMap<(bool, String), Family>,
    count: usize,
}

/// Small whole numbers are each their own, and others count only by their rough size.
fn form(value: &str) -> u64 {
    match value.parse::<f64>() {
        Ok(number) if number.abs() < 64.0 => number.floor().to_bits(),
        Ok(number) => ((number / 16.0).floor() * 16.0).to_bits(),
        Err(_) => hash(value),
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Novelty {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(!seed), families: BTreeMap::new(), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn names(&self) -> Vec<String> {
        self.families.keys().filter(|(is_place, _)| !is_place).map(|(_, name)| name.clone()).collect()
    }

    /// Returns whether anything is new. If so, `node` must be made for it.
    pub fn note(&mut self, console: &Console, state: &State, node: usize) -> bool {
        let area = console.view().place();
        let (before, mut switches) = (self.count, hash(area));
        for ((_, name), value) in state.iter().filter(|((section, _), _)| *section == Section::Watch) {
            if self.add((false, name), form(value), node) <= SWITCH_FORMS && !name.ends_with(['x', 'y']) {
                switches = hash((switches, form(value)));
            }
        }
        self.add((true, ""), switches, node);

        // If the camera follows someone, that is the player. Otherwise anything with an x and a y may be.
        let followed = console.view().followed_position().map(|at| ("camera", at.to_array()));
        let named = state.iter().filter_map(|((section, name), x)| {
            let y =
                state.get(&(*section, format!("{}y", name.strip_suffix('x').filter(|stem| !stem.ends_with(".v"))?)))?;
            Some((name.as_str(), [x.parse().ok()?, y.parse().ok()?]))
        });
        for (name, at) in followed.into_iter().chain(named.take(if followed.is_some() { 0 } else { 16 })) {
            let place = hash((area, at.map(|coordinate: f64| (coordinate / PLACE_SIDE).floor() as i64)));
            self.add((true, name), place, node);
            self.add((true, &format!("{name} again")), hash((place, switches)), node);
        }
        self.count > before
    }

    /// Returns how many forms the family has.
    fn add(&mut self, (is_place, name): (bool, &str), form: u64, node: usize) -> usize {
        let family = self.families.entry((is_place, name.into())).or_default();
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
            let members = &self.families.values().nth(index).expect("it is in range").members;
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
        let (node, tries) = &mut self.families.values_mut().nth(index).expect("it is in range").members[member];
        *tries += 1;
        *node
    }
}
