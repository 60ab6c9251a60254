//! The state that replays check, by name: watched values, and entities.
//!
//! The only entity of a kind goes by the kind's name, as in `player.vy`. Where there are several, their values are too
//! many to keep, so a digest stands for them all.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use twox_hash::XxHash3_64;

use super::timeline::{Key, Section};
use crate::console::View;
use crate::game::{Entity, Scalar};
use crate::input::PLAYERS;
use crate::space::Placed;

/// Nothing here depends on art, so new art fails only frames.
pub const FIELDS: [&str; 9] = ["x", "y", "vx", "vy", "angle", "health", "z", "vz", "yaw"];

/// An entity in the plane has only these first ones.
const FIELDS_IN_PLANE: usize = 6;

/// Where a play is. Conditions can name these, and expectations do not hold them.
pub const PLACES: [&str; 4] = [SCENE, LEVEL, AREA, DIALOGUE];
pub const SCENE: &str = "world.scene";
pub const LEVEL: &str = "level.name";
pub const AREA: &str = "level.area";
pub const DIALOGUE: &str = "ui.busy";

/// What a game asks of its host. These are checked as watched values are, and left out while they are not asked for.
const REQUESTS: [&str; PLAYERS + 2] =
    ["input.rumble[1]", "input.rumble[2]", "input.rumble[3]", "input.rumble[4]", "input.capture_mouse", "sys.quit"];

/// What a field that is not set is kept as.
const UNSET: i64 = i64::MIN;

/// In thousandths, so that doing the same sums in another order seldom shows.
pub type Fields = [i64; FIELDS.len()];

pub fn fields(Entity { body, actor, .. }: &Entity) -> Fields {
    // This is `round`, without its call into the C library.
    let thousandths = |value: f64| (value * 1000.0 + 0.5_f64.next_down().copysign(value)) as i64;
    let health = actor.health.map_or(UNSET, thousandths);
    if let Some(body) = actor.in_space() {
        let [[x, y, z], [vx, vy, vz]] = [body.place.position, body.velocity].map(|it| it.to_array().map(thousandths));
        return [x, y, vx, vy, UNSET, health, z, vz, thousandths(body.place.angles.x)];
    }
    let [x, y, vx, vy, angle] =
        [body.position.x, body.position.y, body.velocity.x, body.velocity.y, body.angle].map(thousandths);
    [x, y, vx, vy, angle, health, UNSET, UNSET, UNSET]
}

pub fn field_text(thousandths: i64) -> Option<String> {
    (thousandths != UNSET).then(|| (thousandths as f64 / 1000.0).to_string())
}

fn request(view: View, index: usize) -> Option<String> {
    let controls = view.controls();
    match index.checked_sub(PLAYERS) {
        None => (controls.rumble(index) > 0.0).then(|| controls.rumble(index).to_string()),
        Some(flag) => [controls.captures_mouse, view.has_quit()][flag].then(|| "true".into()),
    }
}

/// What a name in a condition stands for. A watched value comes before all others.
pub fn look_up<'a>(view: View<'a>, name: &str) -> Option<Cow<'a, str>> {
    if let Some(value) = view.watches().get(name) {
        return Some(value.into());
    }
    let quoted = |text: &str| Scalar::Text(text.as_bytes()).to_string().into();
    match name {
        SCENE => view.scene().map(quoted),
        LEVEL => view.place().map(|[level, _]| quoted(level)),
        AREA => view.place().map(|[_, area]| quoted(area)),
        DIALOGUE => Some(if view.has_dialogue() { "true" } else { "false" }.into()),
        _ => match REQUESTS.iter().position(|&known| known == name) {
            Some(index) => request(view, index).map(Into::into),
            None => entity_value(view, name).map(Into::into),
        },
    }
}

fn entity_value(view: View, name: &str) -> Option<String> {
    let (kind, field) = name.rsplit_once('.')?;
    let kind = view.kinds().get(kind)?;
    let mut members = view.entities().filter(|entity| entity.actor.kind == kind);
    if field == "count" {
        return Some(members.count().to_string());
    }
    let field = FIELDS.iter().position(|&known| known == field)?;
    let only = members.next().filter(|_| members.next().is_none())?;
    field_text(fields(only)[field])
}

/// The names that have a value now, or might: for a hint at what a wrong one meant.
pub fn names(view: View) -> Vec<String> {
    let of_kinds = view
        .kinds()
        .all()
        .iter()
        .flat_map(|kind| FIELDS.into_iter().chain(["count"]).map(|field| format!("{}.{field}", kind.name)));
    let others = view.watches().iter().map(|(name, _)| name).chain(PLACES).chain(REQUESTS);
    others.map(String::from).chain(of_kinds).collect()
}

/// Hears of a value that is not what it was at the last look, or has gone.
pub trait Listener: FnMut(&Key, Option<&str>) {}
impl<F: FnMut(&Key, Option<&str>)> Listener for F {}

/// Follows the state of a console, and writes out only the parts that have changed.
#[derive(Default)]
pub struct Observer {
    /// In order of name.
    watches: Vec<(Key, String)>,
    requests: [Option<String>; REQUESTS.len()],
    /// By kind.
    censuses: Vec<Census>,
    latest: Vec<Census>,
}

/// The entities of one kind.
#[derive(Clone, Copy, Default, PartialEq)]
struct Census {
    count: usize,
    last: Fields,
    /// Of their hashes, so it does not depend on their order.
    sum: u64,
}

impl Observer {
    pub fn look(&mut self, view: View, mut changed: impl Listener) {
        self.look_at_watches(view, &mut changed);
        self.latest.clear();
        self.latest.resize(view.kinds().all().len(), Census::default());
        self.censuses.resize(self.latest.len(), Census::default());
        for entity in view.entities() {
            let census = &mut self.latest[entity.actor.kind as usize];
            census.count += 1;
            census.last = fields(entity);
            let count = if entity.actor.spatial.is_some() { FIELDS.len() } else { FIELDS_IN_PLANE };
            let hash = XxHash3_64::oneshot(census.last.map(i64::to_le_bytes)[..count].as_flattened());
            census.sum = census.sum.wrapping_add(hash);
        }
        for ((before, now), kind) in self.censuses.iter().zip(&self.latest).zip(view.kinds().all()) {
            if before != now {
                now.tell_changes(before, &kind.name, &mut changed);
            }
        }
        std::mem::swap(&mut self.censuses, &mut self.latest);
    }

    pub fn look_at_watches(&mut self, view: View, mut changed: impl Listener) {
        let watches = view.watches();
        if !watches.iter().map(|(name, _)| name).eq(self.watches.iter().map(|(key, _)| &key.1)) {
            let mut old: BTreeMap<Key, String> = self.watches.drain(..).collect();
            for (name, _) in watches.iter() {
                let key = (Section::Watch, name.into());
                self.watches.push(old.remove_entry(&key).unwrap_or((key, String::new())));
            }
            old.keys().for_each(|gone| changed(gone, None));
        }
        for ((key, old), (_, value)) in self.watches.iter_mut().zip(watches.iter()) {
            if old != value {
                value.clone_into(old);
                changed(key, Some(value));
            }
        }
        for (index, old) in self.requests.iter_mut().enumerate() {
            let value = request(view, index);
            if *old != value {
                changed(&(Section::Watch, REQUESTS[index].into()), value.as_deref());
                *old = value;
            }
        }
    }
}

impl Census {
    fn tell_changes(&self, before: &Self, kind: &str, changed: &mut impl Listener) {
        let mut key = (Section::Crowd, kind.replace(char::is_control, " "));
        if self.digest() != before.digest() {
            changed(&key, self.digest().map(|digest| BASE64_STANDARD.encode(digest)).as_deref());
        }
        key.0 = Section::Entity;
        let stem = key.1.len();
        let mut tell = |field: &str, value: Option<String>| {
            key.1.truncate(stem);
            key.1.extend([".", field]);
            changed(&key, value.as_deref());
        };
        if self.count != before.count {
            tell("count", (self.count > 0).then(|| self.count.to_string()));
        }
        for ((field, is), was) in FIELDS.into_iter().zip(self.only()).zip(before.only()) {
            if is != was {
                tell(field, field_text(is));
            }
        }
    }

    fn only(&self) -> Fields {
        if self.count == 1 { self.last } else { [UNSET; FIELDS.len()] }
    }

    fn digest(&self) -> Option<[u8; 3]> {
        self.sum.to_le_bytes().first_chunk().copied().filter(|_| self.count > 1)
    }
}

pub type State = BTreeMap<Key, String>;

pub fn observe(view: View) -> State {
    let mut state = State::new();
    Observer::default().look(view, |key, value| state.extend(value.map(|value| (key.clone(), value.into()))));
    state
}
