//! What is loaded: the cartridge's shared assets, and at most one level's bundle.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::areas::Destination;
use super::{Look, Stage};
use crate::audio::Sound;
use crate::cart::{Assets, Cartridge, Catalog};
use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::fuel::Fuel;
use crate::physics::Ground;
use crate::video::{Font, Image, Model};

const NO_LEVEL: &str = "no level is loaded; call level.load first";

/// The bundle that an asset is in: the shared one, or else a level's index plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(pub u32);

impl Owner {
    pub const SHARED: Self = Self(0);
    /// Of what a game has made for itself.
    pub const MADE: Self = Self((1 << 28) - 1);

    pub(super) fn level(index: usize) -> Self {
        Self(index as u32 + 1)
    }
}

/// It names its bundle, so one that outlives its level is an error and not another asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssetId {
    pub owner: Owner,
    pub index: u32,
}

/// A kind of asset that a game asks for by name.
pub trait Asset: Sized + 'static {
    const NOUN: &'static str;

    fn catalog(assets: &Assets) -> &Catalog<Self>;

    fn made(_: &Made) -> Option<&Shelf<Self>> {
        None
    }
}

macro_rules! assets {
    ($($type:ty, $noun:literal, $field:ident $(, $made:ident)?;)+) => {$(
        impl Asset for $type {
            const NOUN: &'static str = $noun;

            #[inline]
            fn catalog(assets: &Assets) -> &Catalog<Self> {
                &assets.$field
            }

            $(fn $made(made: &Made) -> Option<&Shelf<Self>> {
                Some(&made.$field)
            })?
        }
    )+};
}

assets! {
    Arc<Image>, "image", images;
    Arc<Sound>, "sound", sounds;
    Arc<Font>, "font", fonts;
    Arc<Model>, "model", models, made;
}

/// Made assets of one kind, in the order of making.
#[derive(Clone, Default)]
pub struct Shelf<T> {
    entries: Vec<(String, T)>,
    indices: BTreeMap<String, usize>,
}

/// Assets that a game has made. They take main RAM, and last until they are replaced.
#[derive(Clone, Default)]
pub struct Made {
    models: Shelf<Arc<Model>>,
    pub ram_bytes: usize,
}

impl Made {
    pub const MOST_MODELS: usize = 1024;

    /// One of the same name is replaced, also for the handles to it.
    pub fn add_model(&mut self, name: &str, model: Model) -> Result<AssetId> {
        let Shelf { entries, indices } = &mut self.models;
        let index = indices.get(name).copied().unwrap_or(entries.len());
        if index == Self::MOST_MODELS {
            return Err(format!("a game can make {} models. Use a name again to replace one", Self::MOST_MODELS).into());
        }
        let bytes = |(name, model): &(String, Arc<Model>)| 256 + name.len() + model.video_bytes();
        let entry = (name.to_owned(), Arc::new(model));
        self.ram_bytes += bytes(&entry);
        indices.insert(name.to_owned(), index);
        match entries.get_mut(index) {
            Some(old) => self.ram_bytes -= bytes(&std::mem::replace(old, entry)),
            None => entries.push(entry),
        }
        Ok(AssetId { owner: Owner::MADE, index: index as u32 })
    }
}

#[derive(Clone)]
pub struct Library {
    pub cartridge: Cartridge,
    pub stage: Option<Stage>,
    pub made: Made,
    /// How many times an area has been entered.
    pub(super) visit_count: u64,
}

impl Library {
    pub(super) fn new(cartridge: Cartridge) -> Self {
        Self { cartridge, stage: None, made: Made::default(), visit_count: 0 }
    }

    pub fn edition(&self) -> Edition {
        self.cartridge.manifest().edition
    }

    pub fn stage(&self) -> Result<&Stage> {
        Ok(self.stage.as_ref().ok_or(NO_LEVEL)?)
    }

    pub fn stage_mut(&mut self) -> Result<&mut Stage> {
        Ok(self.stage.as_mut().ok_or(NO_LEVEL)?)
    }

    pub fn ground(&self, tick: u64) -> Option<Ground<'_>> {
        self.stage.as_ref().map(|stage| stage.ground(tick))
    }

    /// Enters an area, and returns the level that had to be unloaded for it. After an error nothing has changed.
    pub(super) fn visit(&mut self, destination: Destination, fuel: &Fuel) -> Result<Option<Stage>> {
        let mut loaded = destination.level.map(|name| self.load(name, fuel)).transpose()?;
        let stage = match &mut loaded {
            Some(stage) => stage,
            None => self.stage_mut()?,
        };
        if let Some(area) = destination.area {
            stage.enter(area, fuel)?;
        }
        self.visit_count += 1;
        Ok(loaded.and_then(|stage| self.stage.replace(stage)))
    }

    fn load(&self, name: &str, fuel: &Fuel) -> Result<Stage> {
        let cartridge = &self.cartridge;
        let index =
            cartridge.level_index(name).ok_or_else(|| Error::unknown("level", name, cartridge.level_names()))?;
        let bundle = cartridge.load_bundle(index, fuel)?;
        Ok(Stage::new(Owner::level(index), name, cartridge.footprint(Some(&bundle)), bundle))
    }

    /// The level's assets come first, so that they can stand in for shared ones of the same name.
    pub fn loaded(&self) -> impl Iterator<Item = (Owner, &Assets)> {
        let level = self.stage.iter().map(|stage| (stage.owner, &*stage.assets));
        level.chain([(Owner::SHARED, self.cartridge.shared())])
    }

    /// What a game has made hides a file of the same name.
    pub fn get<T: Asset>(&self, name: &str) -> Option<AssetId> {
        let made = T::made(&self.made).and_then(|shelf| Some((Owner::MADE, *shelf.indices.get(name)?)));
        let loaded = || self.loaded().find_map(|(owner, assets)| Some((owner, T::catalog(assets).index_of(name)?)));
        made.or_else(loaded).map(|(owner, index)| AssetId { owner, index: index as u32 })
    }

    pub fn find<T: Asset>(&self, name: &str) -> Result<AssetId> {
        let made = || T::made(&self.made).into_iter().flat_map(|shelf| shelf.indices.keys().map(String::as_str));
        let names = || self.loaded().flat_map(|(_, assets)| T::catalog(assets).names()).chain(made());
        self.get::<T>(name).ok_or_else(|| Error::unknown(T::NOUN, name, names()))
    }

    /// An asset's name, and the asset.
    #[inline]
    pub fn resolve<T: Asset>(&self, id: AssetId) -> Result<&(String, T)> {
        let assets = match &self.stage {
            _ if id.owner == Owner::SHARED => self.cartridge.shared(),
            Some(stage) if stage.owner == id.owner => &stage.assets,
            _ => {
                let shelf = T::made(&self.made).filter(|_| id.owner == Owner::MADE);
                return shelf
                    .map(|shelf| &shelf.entries[id.index as usize])
                    .ok_or_else(|| self.unloaded(T::NOUN, id.owner));
            }
        };
        Ok(T::catalog(assets).at(id.index as usize))
    }

    #[cold]
    fn unloaded(&self, noun: &str, owner: Owner) -> Error {
        let level = self.cartridge.level_name(owner.0 as usize - 1);
        format!("this {noun} belongs to the level \"{level}\", which is no longer loaded").into()
    }

    #[inline]
    pub fn model(&self, id: AssetId) -> Result<&(String, Arc<Model>)> {
        self.resolve(id)
    }

    #[inline]
    pub fn image_of(&self, look: &Look) -> Result<Option<&(String, Arc<Image>)>> {
        look.image.map(|id| self.resolve(id)).transpose()
    }
}
