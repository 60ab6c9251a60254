//! Leads a search through a map: to the goal if that is a place, and otherwise to each exit and each rare thing.

use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::novelty::hash;
use crate::console::{PIXELS_PER_UNIT, View};
use crate::game::Entity;
use crate::physics::Aabb;
use crate::random::Random;
use crate::replay::Condition;
use crate::verify::guide::movers::{Mover, partner};
use crate::verify::route::Route;

/// In pixels.
const SPOT_SIDE: f64 = 16.0;

/// Each try makes a spot count as this many pixels further away.
const PER_TRY: f32 = 24.0;

/// A kind is rare if an area has no more of it than this.
const RARE: usize = 2;

// These bound the memory.
const MOST_AREAS: usize = 64;
const MOST_BEARINGS_PER_AREA: usize = 8;
const MOST_SPOTS_PER_AREA: usize = 20_000;

#[derive(Default)]
pub struct Compass {
    areas: Vec<Area>,
    indices: FxHashMap<u64, usize>,
}

struct Area {
    name: u64,
    bearings: Vec<Bearing>,
    /// Whether its one bearing is the search's goal.
    has_goal: bool,
    seen: FxHashSet<u64>,
    /// The node that first came to each spot.
    nodes: Vec<usize>,
}

struct Bearing {
    route: Route,
    /// For each of the area's spots: its distance, with its tries added.
    priorities: Vec<f32>,
}

/// Names a bearing of an area.
#[derive(Clone, Copy)]
pub struct Aim {
    area: usize,
    bearing: usize,
}

fn area_name(view: View) -> u64 {
    hash((view.scene(), view.place()))
}

impl Compass {
    /// Returns whether the player is at a new spot. If so, `node` must be made for it.
    pub fn note(&mut self, view: View, player: Mover, goals: &[Condition], switches: u64, node: usize) -> bool {
        let name = area_name(view);
        if !self.indices.contains_key(&name) && self.areas.len() < MOST_AREAS {
            self.indices.insert(name, self.areas.len());
            self.areas.push(Area::survey(name, view, player, goals));
        }
        let Some(area) = self.indices.get(&name).map(|&index| &mut self.areas[index]) else { return false };
        let spot = hash((player.cell(SPOT_SIDE), switches));
        let is_new = !area.bearings.is_empty() && area.nodes.len() < MOST_SPOTS_PER_AREA && area.seen.insert(spot);
        if is_new {
            area.nodes.push(node);
            area.bearings
                .iter_mut()
                .for_each(|bearing| bearing.priorities.push(bearing.route.distance(player.position) as f32));
        }
        is_new
    }

    /// How many pixels through the map the player is from the goal, if that is a place.
    pub fn distance(&self, view: View, player: Mover) -> Option<f64> {
        let area = &self.areas[*self.indices.get(&area_name(view))?];
        area.has_goal.then(|| area.bearings[0].route.distance(player.position))
    }

    /// A node to play on from, and what to make for. Half of the time it is in the newest area.
    pub fn choose(&mut self, random: &mut Random) -> Option<(usize, Aim)> {
        let newest = self.areas.len().checked_sub(1)?;
        let index = if random.below(2) == 0 { newest } else { random.below(self.areas.len()) };
        let area = &mut self.areas[index];
        let aim = Aim { area: index, bearing: random.below(area.bearings.len().max(1)) };
        let priorities = area.bearings.get_mut(aim.bearing)?.priorities.iter_mut().enumerate();
        let (spot, priority) = priorities.min_by(|a, b| a.1.total_cmp(b.1))?;
        *priority += PER_TRY;
        Some((area.nodes[spot], aim))
    }

    /// `None` once the player has left that area.
    pub fn heading(&self, aim: Aim, view: View, from: DVec2) -> Option<IVec2> {
        let area = &self.areas[aim.area];
        (area.name == area_name(view)).then(|| area.bearings[aim.bearing].route.heading(from))
    }
}

impl Area {
    fn survey(name: u64, view: View, player: Mover, goals: &[Condition]) -> Self {
        let region = view.extent().union(Aabb::around(player.position, DVec2::ZERO));
        let goal = place_of(goals, player, region);
        let targets = goal.map_or_else(|| attractions(view, player), |goal| vec![goal]);
        let bearing = |target: Aabb| {
            let route = Route::new(view, player.id, region.union(target).grown(SPOT_SIDE), target);
            Bearing { route, priorities: Vec::new() }
        };
        let bearings = targets.into_iter().take(MOST_BEARINGS_PER_AREA).map(bearing).collect();
        Self { name, bearings, has_goal: goal.is_some(), seen: FxHashSet::default(), nodes: Vec::new() }
    }
}

/// The names that a mover's coordinates have in a condition.
pub fn coordinates(mover: &Mover) -> [String; 2] {
    let x = if mover.id < 0 { mover.name.into() } else { format!("{}.x", mover.name) };
    let y = if mover.height.is_some() { format!("{}.z", mover.name) } else { partner(&x).unwrap_or_default() };
    [x, y]
}

/// Where the player must be for the goals to hold, if they say.
fn place_of(goals: &[Condition], player: Mover, region: Aabb) -> Option<Aabb> {
    let scale = if player.height.is_some() { PIXELS_PER_UNIT } else { 1.0 };
    let mut place = None;
    for (axis, name) in coordinates(&player).iter().enumerate() {
        for range in goals.iter().filter(|goal| goal.name == *name).filter_map(Condition::range) {
            let [least, most] = range.map(|end| end * scale);
            let place = place.get_or_insert(region);
            place.min[axis] = place.min[axis].max(least).min(most);
            place.max[axis] = place.max[axis].min(most).max(place.min[axis]);
        }
    }
    place
}

/// The exits first, and then the rarest and farthest.
fn attractions(view: View, player: Mover) -> Vec<Aabb> {
    let mut counts = vec![0; view.kinds().all().len()];
    view.entities().for_each(|entity| counts[entity.actor.kind as usize] += 1);
    let rarity =
        |entity: &Entity| if **view.kind_of(entity) == *"warp" { 0 } else { counts[entity.actor.kind as usize] };
    let can_be_touched = |entity: &&Entity| entity.id != player.id && entity.has_shape();
    let mut rare: Vec<&Entity> =
        view.entities().filter(can_be_touched).filter(|entity| rarity(entity) <= RARE).collect();
    rare.sort_by_key(|entity| (rarity(entity), -(entity.plan().position.distance(player.position) as i64)));
    rare.into_iter().map(|entity| entity.extent().moved(entity.plan().position)).collect()
}
