//! Things that are loaded together and dropped together.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::audio::Sound;
use crate::map::Level;
use crate::value::Value;
use crate::video::{Font, Image, Model};
use crate::wording::other_spellings;

/// Assets of one kind in order of name, so that an index stands for a name.
#[derive(Debug)]
pub struct Catalog<T>(Vec<(String, T)>);

impl<T> Catalog<T> {
    /// Returns `false`, and adds nothing, if the name is taken.
    pub fn insert(&mut self, name: String, item: T) -> bool {
        let place = self.0.binary_search_by(|(other, _)| other.cmp(&name));
        place.map_err(|index| self.0.insert(index, (name, item))).is_err()
    }

    /// A name matches whether its accents are composed, as a keyboard types them, or decomposed, as macOS stores them.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let exactly = |name: &str| self.0.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok();
        exactly(name).or_else(|| other_spellings(name).find_map(|spelling| exactly(&spelling)))
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.index_of(name).map(|index| &self.0[index].1)
    }

    #[inline]
    pub fn at(&self, index: usize) -> &(String, T) {
        &self.0[index]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, item)| (name.as_str(), item))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }
}

impl<T> Default for Catalog<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<BTreeMap<String, T>> for Catalog<T> {
    fn from(items: BTreeMap<String, T>) -> Self {
        Self(items.into_iter().collect())
    }
}

#[derive(Debug, Default)]
pub struct Assets {
    /// Source text, named by its path in the cartridge's folder.
    pub scripts: Catalog<Vec<u8>>,
    pub images: Catalog<Arc<Image>>,
    pub sounds: Catalog<Arc<Sound>>,
    pub fonts: Catalog<Arc<Font>>,
    pub models: Catalog<Arc<Model>>,
    /// By the name of its file in `data/`.
    pub data: Catalog<Value>,
}

impl Assets {
    /// Of sprites and then of models, each with what it is of. That is the order in which they are stored.
    pub fn pictures(&self) -> impl Iterator<Item = (&'static str, &str, &Image)> {
        let sprites = self.images.iter().map(|(name, image)| ("image", name, &**image));
        let of_models = self.models.iter().flat_map(|(name, model)| model.images().map(move |image| (name, &**image)));
        sprites.chain(of_models.map(|(name, image)| ("picture of model", name, image)))
    }
}

/// A level, with the assets that only it uses.
#[derive(Debug)]
pub struct Bundle {
    pub assets: Assets,
    pub level: Level,
}
