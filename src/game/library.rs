//! What is loaded: the cartridge's shared assets, and at most one level's bundle.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::areas::Destination;
use super::canvases::Canvases;
use super::{Look, Stage};
use crate::audio::Sound;
use crate::cart::{Assets, Cartridge, Catalog, Footprint};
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
    const BUILT_IN: Self = Self((1 << 28) - 2);
    /// Of a level that has only areas which a game has made, and so no assets.
    pub(super) const BLANK: Self = Self((1 << 28) - 3);

    pub(super) fn level(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    pub(super) fn level_index(self) -> Option<usize> {
        (1..Self::BLANK.0).contains(&self.0).then(|| self.0 as usize - 1)
    }
}

/// It names its bundle, so one that outlives its level is an error and not another asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssetId {
    pub owner: Owner,
    pub index: u32,
}

impl AssetId {
    /// A handle has room for no greater.
    pub(super) const LAST_INDEX: u32 = (1 << 28) - 1;
}

/// A kind of asset that a game asks for by name.
pub trait Asset: Sized + 'static {
    const NOUN: &'static str;

    fn catalog(assets: &Assets) -> &Catalog<Self>;

    /// One that is in no bundle.
    fn unbundled(_: &Made, _: AssetId) -> Option<&(String, Self)> {
        None
    }

    fn unbundled_named(_: &Made, _name: &str) -> Option<AssetId> {
        None
    }

    fn unbundled_names(_: &Made) -> Vec<&str> {
        Vec::new()
    }
}

impl Asset for Arc<Image> {
    const NOUN: &'static str = "image";

    #[inline]
    fn catalog(assets: &Assets) -> &Catalog<Self> {
        &assets.images
    }

    fn unbundled(made: &Made, id: AssetId) -> Option<&(String, Self)> {
        made.canvases.get(id.index)
    }
}

impl Asset for Arc<Sound> {
    const NOUN: &'static str = "sound";

    fn catalog(assets: &Assets) -> &Catalog<Self> {
        &assets.sounds
    }
}

const SMALL_FONT: &str = "small";

impl Asset for Arc<Font> {
    const NOUN: &'static str = "font";

    fn catalog(assets: &Assets) -> &Catalog<Self> {
        &assets.fonts
    }

    fn unbundled(_: &Made, _: AssetId) -> Option<&(String, Self)> {
        static SMALL: LazyLock<(String, Arc<Font>)> = LazyLock::new(|| (SMALL_FONT.into(), Font::small().clone()));
        Some(&SMALL)
    }

    fn unbundled_named(_: &Made, name: &str) -> Option<AssetId> {
        (name == SMALL_FONT).then_some(AssetId { owner: Owner::BUILT_IN, index: 0 })
    }

    fn unbundled_names(_: &Made) -> Vec<&str> {
        vec![SMALL_FONT]
    }
}

impl Asset for Arc<Model> {
    const NOUN: &'static str = "model";

    #[inline]
    fn catalog(assets: &Assets) -> &Catalog<Self> {
        &assets.models
    }

    fn unbundled(made: &Made, id: AssetId) -> Option<&(String, Self)> {
        made.models.get(id.index as usize)
    }

    fn unbundled_named(made: &Made, name: &str) -> Option<AssetId> {
        made.model_indices.get(name).map(|&index| AssetId { owner: Owner::MADE, index: index as u32 })
    }

    fn unbundled_names(made: &Made) -> Vec<&str> {
        made.model_indices.keys().map(String::as_str).collect()
    }
}

/// Assets that a game has made.
#[derive(Clone, Default)]
pub struct Made {
    pub canvases: Canvases,
    /// In the order of making. They last until they are replaced.
    models: Vec<(String, Arc<Model>)>,
    model_indices: BTreeMap<String, usize>,
    /// What the models take of main RAM.
    pub ram_bytes: usize,
}

impl Made {
    pub const MOST_MODELS: usize = 1024;

    /// One of the same name is replaced, also for the handles to it.
    pub fn add_model(&mut self, name: &str, model: Model) -> Result<AssetId> {
        let index = self.model_indices.get(name).copied().unwrap_or(self.models.len());
        if index == Self::MOST_MODELS {
            return Err(format!("a game can make {} models. Use a name again to replace one", Self::MOST_MODELS).into());
        }
        let bytes = |(name, model): &(String, Arc<Model>)| 256 + name.len() + model.video_bytes();
        let entry = (name.to_owned(), Arc::new(model));
        self.ram_bytes += bytes(&entry);
        self.model_indices.insert(name.to_owned(), index);
        match self.models.get_mut(index) {
            Some(old) => self.ram_bytes -= bytes(&std::mem::replace(old, entry)),
            None => self.models.push(entry),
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

    pub(super) fn load(&self, name: &str, fuel: &Fuel) -> Result<Stage> {
        let cartridge = &self.cartridge;
        let index =
            cartridge.level_index(name).ok_or_else(|| Error::unknown("level", name, cartridge.level_names()))?;
        let bundle = cartridge.load_bundle(index, fuel)?;
        let footprint = cartridge.footprint(Some(&bundle));
        self.made.canvases.check_room(footprint.video)?;
        Ok(Stage::new(Owner::level(index), name, footprint, bundle))
    }

    /// Of what is loaded, without what the game has made.
    pub fn footprint(&self) -> Footprint {
        self.stage.as_ref().map_or_else(|| self.cartridge.footprint(None), |stage| stage.footprint)
    }

    /// The level's assets come first, so that they can stand in for shared ones of the same name.
    pub fn loaded(&self) -> impl Iterator<Item = (Owner, &Assets)> {
        let level = self.stage.iter().map(|stage| (stage.owner, &*stage.assets));
        level.chain([(Owner::SHARED, self.cartridge.shared())])
    }

    /// What a game has made hides a file of the same name, and a file hides what is built in.
    pub fn get<T: Asset>(&self, name: &str) -> Option<AssetId> {
        let in_bundle = |(owner, assets)| Some(AssetId { owner, index: T::catalog(assets).index_of(name)? as u32 });
        match T::unbundled_named(&self.made, name) {
            made @ Some(AssetId { owner: Owner::MADE, .. }) => made,
            built_in => self.loaded().find_map(in_bundle).or(built_in),
        }
    }

    pub fn find<T: Asset>(&self, name: &str) -> Result<AssetId> {
        let names =
            || self.loaded().flat_map(|(_, assets)| T::catalog(assets).names()).chain(T::unbundled_names(&self.made));
        self.get::<T>(name).ok_or_else(|| Error::unknown(T::NOUN, name, names()))
    }

    /// An asset's name, and the asset.
    #[inline]
    pub fn resolve<T: Asset>(&self, id: AssetId) -> Result<&(String, T)> {
        let assets = match &self.stage {
            _ if id.owner == Owner::SHARED => self.cartridge.shared(),
            Some(stage) if stage.owner == id.owner => &stage.assets,
            _ if matches!(id.owner, Owner::MADE | Owner::BUILT_IN) => {
                return Ok(T::unbundled(&self.made, id).ok_or("this canvas has been freed")?);
            }
            _ => return Err(self.unloaded(T::NOUN, id.owner)),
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
