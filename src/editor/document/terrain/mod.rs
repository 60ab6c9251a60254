//! Tiled's terrain sets, which say of each tile what terrain is at its corners and on its edges.

mod brush;
#[cfg(test)]
mod tests;

use glam::{DVec2, IVec2};

use super::{Edited, GONE, Place, State};
use crate::import::draft::Item;

/// The terrain at each of [`SPOTS`], counted from 1. 0 is none.
pub type Pattern = [u8; 8];

/// A tile's edges and corners, clockwise from the top, as steps from its middle.
pub const SPOTS: [IVec2; 8] = [
    IVec2::new(0, -1),
    IVec2::new(1, -1),
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
];

const MOST_TERRAINS: usize = 254;
const COLORS: [&str; 6] = ["#ff4040", "#40d040", "#4080ff", "#ffc020", "#d050ff", "#20e0e0"];

/// A terrain, by its tileset, the index of its set there, and its number in the set.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub tileset: Place,
    pub set: usize,
    pub number: u8,
}

pub struct TerrainSet {
    pub name: String,
    /// One of [`Self::KINDS`].
    pub kind: String,
    /// Each terrain's name and colour.
    pub terrains: Vec<(String, String)>,
    /// Each tile's id and pattern.
    pub tiles: Vec<(u32, Pattern)>,
}

impl TerrainSet {
    /// What its tiles match by.
    pub const KINDS: &[&str] = &["corner", "edge", "mixed"];

    fn read(item: &Item) -> Self {
        let text = |item: &Item, name| item.get(name).unwrap_or_default().to_owned();
        let tile =
            |(_, tile): (_, &Item)| Some((tile.number("tileid")? as u32, tile.bytes("wangid")?.try_into().ok()?));
        Self {
            name: text(item, "name"),
            kind: item.get("type").unwrap_or("mixed").into(),
            terrains: item.tagged("wangcolor").map(|(_, it)| (text(it, "name"), text(it, "color"))).collect(),
            tiles: item.tagged("wangtile").filter_map(tile).collect(),
        }
    }

    /// The indices in a [`Pattern`] that count.
    pub fn spots(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let (first, step) = match self.kind.as_str() {
            "corner" => (1, 2),
            "edge" => (0, 2),
            _ => (0, 1),
        };
        (first..SPOTS.len()).step_by(step)
    }

    /// The spot that is nearest to a point of a tile, which is from -1 to 1 each way.
    pub fn spot_at(&self, point: DVec2) -> usize {
        let distance = |spot: &usize| SPOTS[*spot].as_dvec2().distance_squared(point * 1.5);
        self.spots().min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or_default()
    }

    pub fn pattern_of(&self, tile: u32) -> Pattern {
        self.tiles.iter().find(|&&(id, _)| id == tile).map_or([0; 8], |&(_, pattern)| pattern)
    }
}

fn nth_tagged<'a>(item: &'a mut Item, tag: &str, rank: usize) -> Edited<&'a mut Item> {
    let index = item.tagged(tag).nth(rank).ok_or(GONE)?.0;
    Ok(item.at_mut(&[index]).ok_or(GONE)?)
}

impl State {
    pub fn terrain_sets(&self, tileset: &Place) -> Vec<TerrainSet> {
        let sets = self.item(tileset).map(|item| item.part("wangsets")).unwrap_or_default();
        sets.tagged("wangset").map(|(_, set)| TerrainSet::read(set)).collect()
    }

    pub fn terrain_set(&self, terrain: &Terrain) -> Option<TerrainSet> {
        self.terrain_sets(&terrain.tileset).into_iter().nth(terrain.set)
    }

    fn edit_sets<T>(&mut self, tileset: &Place, edit: impl FnOnce(&mut Item) -> Edited<T>) -> Edited<T> {
        let item = self.item_mut(tileset)?;
        let mut sets = item.part("wangsets");
        let result = edit(&mut sets)?;
        item.set_part(sets);
        Ok(result)
    }

    fn edit_set<T>(&mut self, terrain: &Terrain, edit: impl FnOnce(&mut Item) -> Edited<T>) -> Edited<T> {
        self.edit_sets(&terrain.tileset, |sets| edit(nth_tagged(sets, "wangset", terrain.set)?))
    }

    /// It has one terrain, which is returned.
    pub fn add_terrain_set(&mut self, tileset: &Place) -> Edited<Terrain> {
        let set = self.terrain_sets(tileset).len();
        self.edit_sets(tileset, |sets| {
            let item = sets.push(sets.fresh("wangset"));
            item.set_text("name", &format!("set {}", set + 1));
            item.set_text("type", "corner");
            item.set_number("tile", -1.0);
            Ok(())
        })?;
        self.add_terrain(&Terrain { tileset: tileset.clone(), set, number: 0 })
    }

    pub fn remove_terrain_set(&mut self, terrain: &Terrain) -> Edited {
        self.edit_sets(&terrain.tileset, |sets| {
            let index = sets.tagged("wangset").nth(terrain.set).ok_or(GONE)?.0;
            sets.children.remove(index);
            Ok(())
        })
    }

    /// To the set of another.
    pub fn add_terrain(&mut self, beside: &Terrain) -> Edited<Terrain> {
        self.edit_set(beside, |set| {
            let count = set.tagged("wangcolor").count();
            if count >= MOST_TERRAINS {
                return Err(format!("a set can have {MOST_TERRAINS} terrains"));
            }
            // Tiled needs the terrains before the tiles that name them.
            let index = set.tagged("wangtile").next().map_or(set.children.len(), |(index, _)| index);
            let item = set.insert(index, set.fresh("wangcolor"));
            item.set_text("name", &format!("terrain {}", count + 1));
            item.set_text("color", COLORS[count % COLORS.len()]);
            item.set_number("tile", -1.0);
            item.set_number("probability", 1.0);
            Ok(Terrain { number: count as u8 + 1, ..beside.clone() })
        })
    }

    /// Sets an attribute of a terrain, or with the number 0, of its set.
    pub fn describe_terrain(&mut self, terrain: &Terrain, key: &str, text: &str) -> Edited {
        self.edit_set(terrain, |set| {
            let item = match terrain.number.checked_sub(1) {
                Some(rank) => nth_tagged(set, "wangcolor", rank.into())?,
                None => set,
            };
            item.set_text(key, text);
            Ok(())
        })
    }

    /// Says that a terrain is at one spot of a tile.
    pub fn mark_tile(&mut self, terrain: &Terrain, tile: u32, spot: usize) -> Edited {
        let mut pattern = self.terrain_set(terrain).ok_or(GONE)?.pattern_of(tile);
        if std::mem::replace(&mut pattern[spot], terrain.number) == terrain.number {
            return Ok(());
        }
        self.edit_set(terrain, |set| {
            let id_of = |item: &Item| item.number("tileid").filter(|_| item.tag == "wangtile");
            set.children.retain(|child| id_of(child) != Some(tile.into()));
            if pattern != [0; 8] {
                let index = set.children.iter().position(|child| id_of(child) > Some(tile.into()));
                let item = set.insert(index.unwrap_or(set.children.len()), set.fresh("wangtile"));
                item.set_number("tileid", tile.into());
                item.set_bytes("wangid", &pattern);
            }
            Ok(())
        })
    }
}
