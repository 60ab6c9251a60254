//! Puts a new build's art, sound and maps into a game that is running.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Asset, AssetId, Entity, Library, Owner, Stage, State};
use crate::cart::{Assets, Cartridge};
use crate::error::{Error, Result};
use crate::fuel::Fuel;
use crate::map::{Area, Content, Layer, Level, Object};
use crate::video::{Image, Model};

/// Returns the library as it was. `left` is told what has changed and is not in effect yet.
pub fn exchange_assets(
    state: &mut State,
    cartridge: &Cartridge,
    left: &mut BTreeSet<String>,
    fuel: &Fuel,
) -> Result<Library> {
    let before = state.library.clone();
    let [old, new] = [&before.cartridge, cartridge].map(Cartridge::manifest);
    if (old.screen, old.edition) != (new.screen, new.edition) {
        return Err("the screen's size and the edition cannot change while a game runs".into());
    }
    state.library.cartridge = cartridge.clone();
    state.library.stage =
        before.stage.as_ref().map(|stage| restage(stage, &before.cartridge, cartridge, left, fuel)).transpose()?;
    state.library.made.canvases.check_room(state.library.footprint().video)?;

    let playing = state.mixer.music_name().filter(|name| !cartridge.has_same_music(&before.cartridge, name));
    if let Some((track, settings)) = playing.and_then(|name| cartridge.track(name)).zip(state.mixer.music_settings()) {
        state.mixer.stop_music(0);
        state.mixer.play_music(track, settings, 0);
    }
    Ok(before)
}

fn restage(live: &Stage, old: &Cartridge, new: &Cartridge, left: &mut BTreeSet<String>, fuel: &Fuel) -> Result<Stage> {
    let name = &*live.name;
    let (mut stage, unplayed) = match old.level_index(name).filter(|_| live.owner != Owner::BLANK) {
        Some(index) => (Library::new(new.clone()).load(name, fuel)?, old.load_bundle(index, fuel)?.level),
        None => (Stage::blank(name, new.footprint(None)), Level::default()),
    };
    let level = Arc::make_mut(&mut stage.level);
    for area in &live.level.areas {
        let same_name = |other: &Area| other.name == area.name;
        match (unplayed.areas.iter().find(|it| same_name(it)), level.areas.iter_mut().find(|it| same_name(it))) {
            (Some(old), Some(new)) => {
                if area.name == live.area().name && spawned(area, old).ne(spawned(area, new)) {
                    left.insert("the map's entities are spawned when the area is entered again".into());
                }
                keep_changes(old, area, Arc::make_mut(new));
            }
            (None, _) => keep_made_area(level, area, &live.level, new.shared(), old.shared()),
            (Some(_), None) => {}
        }
    }
    stage.take_over(live, fuel).map_err(|_| Error::from(format!("the area \"{}\" has gone", live.area().name)))?;
    Ok(stage)
}

/// The objects of some version of an area that may be entities in the running one.
fn spawned<'a>(live: &'a Area, version: &'a Area) -> impl Iterator<Item = &'a Object> {
    let scenery =
        |class: &str| live.layers.iter().flat_map(Layer::objects).any(|it| it.class == class && !it.is_spawned);
    version
        .layers
        .iter()
        .flat_map(Layer::objects)
        .filter(move |object| !object.class.is_empty() && !scenery(&object.class))
}

/// What the game has changed since it loaded `old`, it has changed in `new` too.
fn keep_changes(old: &Area, live: &Area, new: &mut Area) {
    fn keep<T: PartialEq + Copy>(old: T, live: T, new: &mut T) {
        *new = if live == old { *new } else { live };
    }
    for (old, live) in old.layers.iter().zip(&live.layers) {
        let Some(new) = new.layers.iter_mut().find(|new| (&new.name, &new.groups) == (&old.name, &old.groups)) else {
            continue;
        };
        keep(old.visible, live.visible, &mut new.visible);
        keep(old.front, live.front, &mut new.front);
        keep(old.offset, live.offset, &mut new.offset);
        keep(old.parallax, live.parallax, &mut new.parallax);
        keep(old.repeat, live.repeat, &mut new.repeat);
        keep(old.style, live.style, &mut new.style);
        if let (Some(old), Some(live), Content::Tiles(new)) = (old.tiles(), live.tiles(), &mut new.content) {
            let new = Arc::make_mut(new);
            live.cells.differences(&old.cells).for_each(|(at, cell)| new.cells.set(at, cell));
            live.values.differences(&old.values).for_each(|(at, cell)| new.values.set(at, cell));
        }
    }
}

/// An area of `level.make`. A tileset that was made from an image gets that image's new art.
fn keep_made_area(level: &mut Level, area: &Area, live: &Level, images: &Assets, old_images: &Assets) {
    let (mut area, mut tilesets) = (area.clone(), level.tilesets.to_vec());
    for (_, index) in &mut area.tilesets {
        let mut tileset = live.tilesets[*index as usize].clone();
        let source = old_images.images.iter().find(|(_, image)| Arc::ptr_eq(image, &tileset.image));
        tileset.image = source.and_then(|(name, _)| images.images.get(name)).unwrap_or(&tileset.image).clone();
        *index = tilesets.iter().position(|other| other.name == tileset.name).unwrap_or_else(|| {
            tilesets.push(tileset);
            tilesets.len() - 1
        }) as u32;
    }
    level.tilesets = tilesets.into();
    area.tile_reach = level.tile_reach(&area);
    level.areas.retain(|other| other.name != area.name);
    level.areas.push(Arc::new(area));
}

/// Once the kinds are known, since their objects are not terrain.
pub fn renew_terrain(state: &mut State, before: &Library, fuel: &Fuel) -> Result<()> {
    let State { library, kinds, space, .. } = state;
    let edition = library.edition();
    let has_changed =
        library.stage.as_ref().is_some_and(|it| !library.cartridge.has_same_level(&before.cartridge, &it.name));
    let Some(stage) = &mut library.stage else { return Ok(()) };
    stage.make_terrain(|object| kinds.for_class(&object.class).is_some(), 0, edition, fuel)?;
    match stage.model()?.filter(|_| has_changed) {
        Some(model) => space.rebuild(model, stage.area().layers.first().map_or(&[], Layer::objects), fuel),
        None => Ok(()),
    }
}

/// An asset goes by its index, and that shifts when another is added or taken away.
pub struct Renumbering<'a> {
    before: &'a Library,
    cartridge: &'a Cartridge,
    /// The old and the new assets of each level that has been needed, by its old owner.
    levels: BTreeMap<u32, [Assets; 2]>,
}

impl<'a> Renumbering<'a> {
    pub fn new(before: &'a Library, cartridge: &'a Cartridge) -> Self {
        Self { before, cartridge, levels: BTreeMap::new() }
    }

    pub fn follow<T: Asset>(&mut self, id: AssetId) -> Result<AssetId> {
        let (old, new) = (&self.before.cartridge, self.cartridge);
        let gone =
            |noun: &str, name: &str| Error::from(format!("the {noun} \"{name}\" has gone, and the game has used it"));
        let (owner, [old, new]) = match id.owner.level_index() {
            Some(index) => {
                let moved =
                    new.level_index(old.level_name(index)).ok_or_else(|| gone("level", old.level_name(index)))?;
                if let Entry::Vacant(place) = self.levels.entry(id.owner.0) {
                    place.insert([old.bundle(index)?.assets, new.bundle(moved)?.assets]);
                }
                (Owner::level(moved), self.levels[&id.owner.0].each_ref())
            }
            None if id.owner == Owner::SHARED => (id.owner, [old.shared(), new.shared()]),
            None => return Ok(id),
        };
        let (name, _) = T::catalog(old).at(id.index as usize);
        Ok(AssetId { owner, index: T::catalog(new).index_of(name).ok_or_else(|| gone(T::NOUN, name))? as u32 })
    }

    pub fn follow_in_entities(&mut self, state: &mut State) -> Result<()> {
        let State { world, kinds, library, .. } = state;
        let mut result = Ok(());
        let mut follow = |entity: &mut Entity| {
            result = std::mem::replace(&mut result, Ok(())).and_then(|()| self.follow_in(entity, library))
        };
        world.for_each_mut(&mut follow);
        (0..kinds.all().len() as u32).for_each(|kind| follow(&mut kinds[kind].template));
        result
    }

    fn follow_in(&mut self, entity: &mut Entity, library: &Library) -> Result<()> {
        let look = &mut entity.actor.look;
        look.image = look.image.map(|id| self.follow::<Arc<Image>>(id)).transpose()?;
        if let Ok(Some((_, image))) = library.image_of(look) {
            look.frame = look.frame.min(image.frames.len() as u32 - 1);
        }
        if let Some(spatial) = &mut entity.actor.spatial {
            spatial.model = spatial.model.map(|id| self.follow::<Arc<Model>>(id)).transpose()?;
        }
        Ok(())
    }
}
