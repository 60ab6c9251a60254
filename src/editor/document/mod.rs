//! What is being edited, and every edit of it. Nothing here knows of a window.
//!
//! An edit makes a new [`State`], and undo goes back to the old one. States share all that they have in common.

mod journal;
mod kinds;
mod layers;
mod levels;
mod objects;
mod painting;
mod preview;
pub mod properties;
mod storage;
mod terrain;
mod tiles;

#[cfg(test)]
pub mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::kinds::{KindInfo, kinds_of, opening};
pub use self::objects::{Newcomer, Pose};
pub use self::painting::{Stamp, check_size, flood};
pub use self::preview::{Preview, Previews};
use self::storage::OnDisk;
pub use self::terrain::{SPOTS, Terrain, TerrainSet};
pub use self::tiles::TileShape;
use crate::import::draft::{Address, Draft, Item};

/// The error is for the author.
pub type Edited<T = ()> = Result<T, String>;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "each is behind an `Arc`")]
pub enum File {
    Tiled(Draft),
    /// `cart.toml`.
    Text(String),
    /// It can be looked at, and not changed.
    Ldtk,
}

/// Every file that the editor may write, by its whole path.
#[derive(Clone, Default)]
pub struct State(BTreeMap<PathBuf, Arc<File>>);

/// An item of a Tiled file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub file: PathBuf,
    pub address: Address,
}

impl Place {
    pub fn root(file: &Path) -> Self {
        Self { file: file.into(), address: Address::new() }
    }

    pub fn child(&self, index: usize) -> Self {
        Self { file: self.file.clone(), address: [&self.address[..], &[index]].concat() }
    }

    /// And its own index in that.
    pub fn parent(&self) -> Option<(Self, usize)> {
        let (&index, rest) = self.address.split_last()?;
        Some((Self { file: self.file.clone(), address: rest.into() }, index))
    }
}

const GONE: &str = "that is no longer there";

impl State {
    pub fn item(&self, place: &Place) -> Option<&Item> {
        let File::Tiled(draft) = &**self.0.get(&place.file)? else { return None };
        draft.root.at(&place.address)
    }

    pub fn item_mut(&mut self, place: &Place) -> Edited<&mut Item> {
        match Arc::make_mut(self.0.get_mut(&place.file).ok_or(GONE)?) {
            File::Tiled(draft) => Ok(draft.root.at_mut(&place.address).ok_or(GONE)?),
            _ => Err("LDtk levels are read-only here. Edit them in LDtk".into()),
        }
    }

    /// Like the last, but refused if it is in a locked layer.
    fn unlocked(&mut self, place: &Place) -> Edited<&mut Item> {
        let mut lineage = std::iter::successors(Some(place.clone()), |place| place.parent().map(|(parent, _)| parent));
        if lineage.any(|place| self.item(&place).is_some_and(|item| item.flag("locked") == Some(true))) {
            return Err("the layer is locked".into());
        }
        self.item_mut(place)
    }

    /// Where a layer or an object of an earlier state is now. Its address shifts when anything is put before it.
    pub fn follow(&self, before: &Self, place: &Place) -> Option<Place> {
        let (item, root) = (before.item(place)?, Place::root(&place.file));
        // Old maps have no ids, so their items go by rank.
        let peers = |state: &Self| {
            let all = state.item(&root).map(Item::all).unwrap_or_default().into_iter();
            let alike = all.filter(|(_, other)| other.tag == item.tag && other.number("id") == item.number("id"));
            alike.map(|(address, _)| address).collect::<Vec<_>>()
        };
        let rank = peers(before).iter().position(|address| *address == place.address)?;
        Some(Place { address: peers(self).into_iter().nth(rank)?, ..root })
    }

    pub fn is_ldtk(&self, file: &Path) -> bool {
        self.0.get(file).is_some_and(|file| matches!(**file, File::Ldtk))
    }

    /// Tiled maps and LDtk projects.
    pub fn maps(&self) -> impl Iterator<Item = &Path> {
        let is_map =
            |path: &&Path| self.is_ldtk(path) || self.item(&Place::root(path)).is_some_and(|root| root.tag == "map");
        self.0.keys().map(PathBuf::as_path).filter(is_map)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(a.1, b.1))
    }
}

pub struct Document {
    /// The game's folder, unless a map has been opened by itself.
    pub root: Option<PathBuf>,
    pub state: State,
    undone: Vec<State>,
    done: Vec<State>,
    /// Edits join the latest step until [`Self::end_step`].
    is_in_step: bool,
    on_disk: BTreeMap<PathBuf, OnDisk>,
    /// Where unsaved work is kept.
    journal: Option<journal::Journal>,
}

impl Document {
    /// Makes an edit as part of a step that may go on, as a drag does. One that fails changes nothing.
    pub fn continue_step<T>(&mut self, edit: impl FnOnce(&mut State) -> Edited<T>) -> Edited<T> {
        let mut next = self.state.clone();
        let result = edit(&mut next)?;
        if !next.is_same(&self.state) {
            let before = std::mem::replace(&mut self.state, next);
            self.done.extend((!std::mem::replace(&mut self.is_in_step, true)).then_some(before));
            self.undone.clear();
        }
        Ok(result)
    }

    pub fn end_step(&mut self) {
        self.is_in_step = false;
    }

    /// Makes an edit as one step of undo.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut State) -> Edited<T>) -> Edited<T> {
        self.end_step();
        let result = self.continue_step(edit);
        self.end_step();
        result
    }

    pub fn is_in_step(&self) -> bool {
        self.is_in_step
    }

    /// Returns whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        self.end_step();
        self.done.pop().map(|state| self.undone.push(std::mem::replace(&mut self.state, state))).is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.end_step();
        self.undone.pop().map(|state| self.done.push(std::mem::replace(&mut self.state, state))).is_some()
    }

    /// Takes back the latest step for good.
    pub fn reject(&mut self) {
        self.undo();
        self.undone.clear();
    }
}
