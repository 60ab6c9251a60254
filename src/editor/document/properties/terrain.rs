//! The properties of a terrain, and of its set.

use super::{Entry, Type, Value};
use crate::editor::document::{State, Terrain, TerrainSet};

pub fn describe(terrain: &Terrain, state: &State) -> Option<Entry> {
    let set = state.terrain_set(terrain)?;
    let attribute = |name, kind, owner: &Terrain, key: &'static str, text: &str| {
        let (owner, text) = (owner.clone(), text.to_owned());
        let set = move |state: &mut State, value: Value| state.describe_terrain(&owner, key, &value.to_string());
        Entry::new(name, kind, move |_| Value::Text(text.clone()), move |state, value| set(state, value).map(|()| None))
    };
    let whole = Terrain { number: 0, ..terrain.clone() };
    let mut entries = vec![
        attribute("Set", Type::Text, &whole, "name", &set.name),
        attribute("Matches by", Type::Choice(TerrainSet::KINDS), &whole, "type", &set.kind),
    ];
    if let Some(rank) = terrain.number.checked_sub(1) {
        let (name, color) = set.terrains.get(usize::from(rank))?;
        entries.push(attribute("Name", Type::Text, terrain, "name", name));
        entries.push(attribute("Colour", Type::Color, terrain, "color", color));
    }
    Some(Entry::Group("Terrain", entries))
}
