//! The state that replays check, by name: watched values, and entities.
//!
//! The only entity of a kind goes by the kind's name, as in `player.vy`. Where there are several, their values are too
//! many to keep, so a digest stands for them all.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use twox_hash::XxHash3_64;

use crate::console::Console;
use crate::world::Entity;

/// Nothing here depends on art, so new art fails only frames.
const FIELDS: [&str; 6] = ["x", "y", "vx", "vy", "angle", "health"];

/// What a field that is not set is kept as.
const UNSET: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Watch,
    Entity,
    /// The digest of a kind.
    Crowd,
}

impl Section {
    pub const NAMES: [(&str, Self); 3] = [("watch", Self::Watch), ("entity", Self::Entity), ("entities", Self::Crowd)];
}

pub type State = BTreeMap<(Section, String), String>;

/// In thousandths, so that doing the same sums in another order seldom shows.
fn fields(Entity { body, life, .. }: &Entity) -> [i64; 6] {
    let [x, y, vx, vy, angle] =
        [body.position.x, body.position.y, body.velocity.x, body.velocity.y, body.angle].map(Some);
    [x, y, vx, vy, angle, life.health].map(|value| value.map_or(UNSET, |value| (value * 1000.0).round() as i64))
}

fn named_fields(owner: &str, entity: &Entity) -> impl Iterator<Item = (String, String)> {
    let set = FIELDS.into_iter().zip(fields(entity)).filter(|&(_, value)| value != UNSET);
    set.map(move |(field, value)| (format!("{owner}.{field}"), (value as f64 / 1000.0).to_string()))
}

pub fn observe(console: &Console) -> State {
    let machine = console.machine();
    let mut state: State =
        machine.watches.iter().map(|(name, value)| ((Section::Watch, name.into()), value.into())).collect();
    // For each kind: how many there are, the last of them, and a sum that does not depend on their order.
    let mut kinds = vec![(0, None, 0_u64); machine.cast.kinds.len()];
    for (_, entity) in machine.cast.world.iter() {
        let (count, last, sum) = &mut kinds[entity.life.kind as usize];
        let hash = XxHash3_64::oneshot(fields(entity).map(i64::to_le_bytes).as_flattened());
        (*count, *last, *sum) = (*count + 1, Some(entity), sum.wrapping_add(hash));
    }
    for (kind, (count, last, sum)) in machine.cast.kinds.iter().zip(kinds) {
        let (Some(last), name) = (last, kind.name.replace(char::is_control, " ")) else { continue };
        state.insert((Section::Entity, format!("{name}.count")), count.to_string());
        if count == 1 {
            state.extend(named_fields(&name, last).map(|(name, value)| ((Section::Entity, name), value)));
        } else {
            state.insert((Section::Crowd, name), BASE64_STANDARD.encode(&sum.to_le_bytes()[..3]));
        }
    }
    state
}

/// What a name in a condition stands for. A watched value comes before an entity's.
pub fn look_up<'a>(console: &Console, state: &'a State, name: &str) -> Option<&'a str> {
    let found = [Section::Watch, Section::Entity].into_iter().find_map(|section| state.get(&(section, name.into())));
    let counts_a_kind =
        || name.strip_suffix(".count").is_some_and(|kind| console.machine().cast.kind_named(kind).is_ok());
    found.map(String::as_str).or_else(|| counts_a_kind().then_some("0"))
}

/// Every value of every entity of a kind, as in `bat[2].x`. They are counted in order of spawning.
pub fn members(console: &Console, kind: &str) -> Vec<(String, String)> {
    let cast = &console.machine().cast;
    let own = cast.world.iter().filter(|(_, entity)| *cast.kinds[entity.life.kind as usize].name == *kind);
    let named = |(number, (_, entity))| named_fields(&format!("{kind}[{number}]"), entity).collect::<Vec<_>>();
    (1..).zip(own).flat_map(named).collect()
}
