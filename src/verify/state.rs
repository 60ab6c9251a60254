//! The state that replays check, by name: watched values, and entities.
//!
//! The only entity of a kind goes by the kind's name, as in `player.vy`. Where there are several, their values are too
//! many to keep, so a digest stands for them all.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use twox_hash::XxHash3_64;

use crate::console::{Console, View};
use crate::game::Entity;
use crate::input::PLAYERS;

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

pub type Key = (Section, String);
pub type State = BTreeMap<Key, String>;

/// In thousandths, so that doing the same sums in another order seldom shows.
fn fields(Entity { body, actor, .. }: &Entity) -> [i64; 6] {
    let [x, y, vx, vy, angle] =
        [body.position.x, body.position.y, body.velocity.x, body.velocity.y, body.angle].map(Some);
    [x, y, vx, vy, angle, actor.health].map(|value| value.map_or(UNSET, |value| (value * 1000.0).round() as i64))
}

fn named_fields(owner: &str, entity: &Entity) -> impl Iterator<Item = (String, String)> {
    let set = FIELDS.into_iter().zip(fields(entity)).filter(|&(_, value)| value != UNSET);
    set.map(move |(field, value)| (format!("{owner}.{field}"), (value as f64 / 1000.0).to_string()))
}

/// Follows the state of a console, and writes out only the parts that have changed.
#[derive(Default)]
pub struct Observer {
    pub state: State,
    /// The watched values, and then each kind: a hash of it, and its keys.
    parts: Vec<(u64, Vec<Key>)>,
}

impl Observer {
    /// `changed` hears of each value that is not what it was at the last look, and of each that has gone.
    pub fn look(&mut self, console: &Console, mut changed: impl FnMut(&Key, Option<&str>)) {
        let view = console.view();
        let chain = |hash, text: &str| XxHash3_64::oneshot_with_seed(hash, text.as_bytes());
        let asked = asked_of_the_host(view);
        let watched = || view.watches().iter().chain(asked.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let hash = watched().fold(0, |hash, (name, value)| chain(chain(hash, name), value));
        let watches = || watched().map(|(name, value)| ((Section::Watch, name.into()), value.into())).collect();
        self.renew(0, hash, watches, &mut changed);

        // For each kind: how many there are, the last of them, and a sum that does not depend on their order.
        let mut kinds = vec![(0, None, 0_u64); view.kinds().all().len().max(self.parts.len() - 1)];
        for entity in view.entities() {
            let (count, last, sum) = &mut kinds[entity.actor.kind as usize];
            let hash = XxHash3_64::oneshot(fields(entity).map(i64::to_le_bytes).as_flattened());
            (*count, *last, *sum) = (*count + 1, Some(entity), sum.wrapping_add(hash));
        }
        for (index, (count, last, sum)) in kinds.into_iter().enumerate() {
            match last.zip(view.kinds().all().get(index)) {
                Some((last, kind)) => self.renew(
                    index + 1,
                    chain(sum, &kind.name),
                    || describe_kind(&kind.name, count, last, sum),
                    &mut changed,
                ),
                None => self.renew(index + 1, 0, Vec::new, &mut changed),
            }
        }
    }

    fn renew(
        &mut self,
        part: usize,
        hash: u64,
        values: impl FnOnce() -> Vec<(Key, String)>,
        changed: &mut impl FnMut(&Key, Option<&str>),
    ) {
        self.parts.resize(self.parts.len().max(part + 1), Default::default());
        let (last_hash, keys) = &mut self.parts[part];
        if std::mem::replace(last_hash, hash) == hash {
            return;
        }
        let values = values();
        if !keys.iter().eq(values.iter().map(|(key, _)| key)) {
            let kept: BTreeSet<&Key> = values.iter().map(|(key, _)| key).collect();
            for gone in keys.iter().filter(|key| !kept.contains(key)) {
                self.state.remove(gone);
                changed(gone, None);
            }
            *keys = values.iter().map(|(key, _)| key.clone()).collect();
        }
        for (key, value) in values {
            if self.state.get(&key) != Some(&value) {
                changed(&key, Some(&value));
                self.state.insert(key, value);
            }
        }
    }
}

/// These are checked as watched values are. Each is left out while it is not asked for.
fn asked_of_the_host(view: View) -> Vec<(String, String)> {
    let controls = view.controls();
    let shaking = (0..PLAYERS).filter(|&pad| controls.rumble(pad) > 0.0);
    let rumbles = shaking.map(|pad| (format!("input.rumble[{}]", pad + 1), controls.rumble(pad).to_string()));
    let flags = [("input.capture_mouse", controls.captures_mouse), ("sys.quit", view.has_quit())];
    let raised = flags.into_iter().filter(|&(_, is_raised)| is_raised);
    rumbles.chain(raised.map(|(name, _)| (name.into(), "true".into()))).collect()
}

fn describe_kind(name: &str, count: usize, last: &Entity, sum: u64) -> Vec<(Key, String)> {
    let name = name.replace(char::is_control, " ");
    let mut values = vec![((Section::Entity, format!("{name}.count")), count.to_string())];
    if count == 1 {
        values.extend(named_fields(&name, last).map(|(name, value)| ((Section::Entity, name), value)));
    } else {
        values.push(((Section::Crowd, name), BASE64_STANDARD.encode(&sum.to_le_bytes()[..3])));
    }
    values
}

pub fn observe(console: &Console) -> State {
    let mut observer = Observer::default();
    observer.look(console, |_, _| ());
    observer.state
}

/// What a name in a condition stands for. A watched value comes before an entity's.
pub fn look_up<'a>(console: &Console, state: &'a State, name: &str) -> Option<&'a str> {
    let found = [Section::Watch, Section::Entity].into_iter().find_map(|section| state.get(&(section, name.into())));
    let counts_a_kind = || name.strip_suffix(".count").is_some_and(|kind| console.view().kinds().get(kind).is_some());
    found.map(String::as_str).or_else(|| counts_a_kind().then_some("0"))
}

/// Every value of every entity of a kind, as in `bat[2].x`. They are counted in order of spawning.
pub fn members(console: &Console, kind: &str) -> Vec<(String, String)> {
    let view = console.view();
    let own = view.entities().filter(|entity| *view.kinds()[entity.actor.kind].name == *kind);
    let named = |(number, entity)| named_fields(&format!("{kind}[{number}]"), entity).collect::<Vec<_>>();
    (1..).zip(own).flat_map(named).collect()
}
