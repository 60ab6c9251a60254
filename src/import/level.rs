//! Gathers a level's areas and tilesets, whichever editor they come from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::IVec2;

use super::files::{Files, error_in};
use super::picture::MAX_PIXELS;
use super::tiled::Surroundings;
use super::{Picture, Result};
use crate::error::LoadError;
use crate::map::{Area, Cell, CellFlags, Content, Fit, Layer, Level, Tile, Tileset};
use crate::value;
use crate::video::{Blend, Image, Rect, Texture};
use crate::wording::{self, choose, unknown};

/// Cells that one layer may state, and that all of a level's may.
pub const MAX_LAYER_CELLS: u64 = 1 << 26;
const MAX_LEVEL_CELLS: u64 = 1 << 28;
const MAX_LAYERS: usize = 1 << 16;
const MAX_TILES: usize = 1 << 20;

/// Of all the pictures that one level reads, and again of the tiles cut from them.
const MAX_LEVEL_PIXELS: u64 = 4 * MAX_PIXELS;

/// Far above main RAM, since `dreamtick map` draws maps that do not fit the console.
const MAX_PACKED_BYTES: usize = 128 << 20;

/// Where a tile's pixels are.
#[derive(Clone)]
pub enum Art {
    /// A gap in an image collection.
    None,
    Part(Rc<Picture>, Rect),
    /// An error only if the tile is used.
    Broken(Rc<LoadError>),
}

impl Art {
    /// The same for the same part of the same picture.
    fn identity(&self) -> Option<(usize, [i32; 4])> {
        let Self::Part(picture, part) = self else { return None };
        Some((Rc::as_ptr(picture).addr(), [part.left, part.top, part.right, part.bottom]))
    }
}

impl PartialEq for Art {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

/// A tileset whose tiles are not yet textures.
#[derive(Default)]
pub struct TilesetSource {
    pub name: String,
    pub art: Vec<Art>,
    /// Its size is unknown, and its one broken tile stands for all.
    pub is_unreadable: bool,
    pub offset: IVec2,
    pub fit: Fit,
    pub tiles: BTreeMap<u32, Tile>,
}

impl TilesetSource {
    pub fn of_picture(name: &str, picture: Rc<Picture>) -> Self {
        let whole = picture.bounds();
        Self { name: name.into(), art: vec![Art::Part(picture, whole)], ..Self::default() }
    }

    pub fn size_of(&self, tile: u32) -> IVec2 {
        match self.art.get(tile as usize) {
            Some(Art::Part(_, part)) => part.size(),
            _ => IVec2::ZERO,
        }
    }
}

/// By their file and their colour key.
pub type Pictures = HashMap<(PathBuf, Option<u32>), Rc<Picture>>;

#[derive(Default)]
pub struct LevelBuilder {
    pub areas: Vec<Area>,
    pub tilesets: Vec<TilesetSource>,
    /// Areas that name the same file share its tileset.
    pub tilesets_by_path: HashMap<PathBuf, u32>,
    pub pictures: Pictures,
    pub surroundings: Surroundings,
    /// The names under `solid` in `cart.toml`, each with whether something has had that name.
    solid: Option<BTreeMap<String, bool>>,
    pixels: u64,
    cells: u64,
    layers: usize,
    tiles: usize,
    packed_bytes: usize,
}

impl LevelBuilder {
    pub fn new(solid: Option<&[String]>) -> Self {
        Self { solid: solid.map(|names| names.iter().map(|name| (name.clone(), false)).collect()), ..Self::default() }
    }

    /// `None` if `cart.toml` does not say what is solid.
    pub fn is_listed_solid(&mut self, name: &str) -> Option<bool> {
        Some(self.solid.as_mut()?.get_mut(name).map(|found| *found = true).is_some())
    }

    /// With the colour `key` made clear.
    pub fn picture(&mut self, files: &Files, path: &Path, key: Option<u32>) -> Result<Rc<Picture>> {
        if let Some(picture) = self.pictures.get(&(path.into(), key)) {
            return Ok(picture.clone());
        }
        let picture = self.adopt(Picture::read(files, path)?, key).map_err(|problem| error_in(path, problem))?;
        self.pictures.insert((path.into(), key), picture.clone());
        Ok(picture)
    }

    /// Counts a picture against the level's limit, and makes the colour `key` clear.
    pub fn adopt(&mut self, mut picture: Picture, key: Option<u32>) -> std::result::Result<Rc<Picture>, String> {
        self.pixels += picture.bounds().area();
        if self.pixels > MAX_LEVEL_PIXELS {
            return Err(format!("one level can read at most {MAX_LEVEL_PIXELS} pixels of pictures"));
        }
        key.into_iter().for_each(|rgb| picture.key_out(rgb));
        Ok(Rc::new(picture))
    }

    /// Counts cells, objects or properties as they are read.
    pub fn admit_bytes(&mut self, bytes: usize) -> std::result::Result<(), String> {
        self.packed_bytes += bytes;
        if self.packed_bytes > MAX_PACKED_BYTES {
            return Err("even bit-packed, the level is many times the size of main RAM. Split it".into());
        }
        Ok(())
    }

    pub fn add_tileset(&mut self, tileset: TilesetSource) -> std::result::Result<u32, String> {
        self.tiles += tileset.art.len().max(16);
        if self.tiles > MAX_TILES {
            return Err(format!("the tilesets of one level can have at most {MAX_TILES} tiles"));
        }
        self.tilesets.push(tileset);
        Ok(self.tilesets.len() as u32 - 1)
    }

    /// Adds a tileset of one tile to the end of an area's `numbering`, and returns that tile.
    pub fn add_lone_tile(
        &mut self,
        numbering: &mut Vec<(u32, u32)>,
        tileset: TilesetSource,
    ) -> std::result::Result<Cell, String> {
        let tile = self.number_after(numbering);
        numbering.push((tile, self.add_tileset(tileset)?));
        Ok(Cell { tile, flags: CellFlags::empty() })
    }

    /// The first number that none of some tilesets has.
    pub fn number_after(&self, numbering: &[(u32, u32)]) -> u32 {
        numbering.last().map_or(1, |&(first, last)| first + self.tilesets[last as usize].art.len().max(1) as u32)
    }

    /// The content of an image layer that shows `part` of a picture, `scale` times its size.
    pub fn image(
        &mut self,
        name: &str,
        picture: Rc<Picture>,
        part: Rect,
        scale: glam::DVec2,
    ) -> std::result::Result<Content, String> {
        let tileset = TilesetSource { name: name.into(), art: vec![Art::Part(picture, part)], ..Default::default() };
        Ok(Content::Image(self.add_tileset(tileset)?, part.size().as_dvec2() * scale))
    }

    /// Called before a layer's cells are read, so that a huge one is refused at once.
    pub fn admit(&mut self, layers: usize, cells: u64) -> std::result::Result<(), String> {
        (self.layers, self.cells) = (self.layers + layers, self.cells.saturating_add(cells));
        if cells > MAX_LAYER_CELLS {
            Err(format!("the layer has {cells} cells, and the limit is {MAX_LAYER_CELLS}. Split the map"))
        } else {
            self.foresee([])
        }
    }

    /// Refuses layers that are too many cells together, before time goes into the first. One that is too large by
    /// itself is left for [`Self::admit`] to name.
    pub fn foresee(&self, layers: impl IntoIterator<Item = u64>) -> std::result::Result<(), String> {
        let coming: u64 = layers.into_iter().filter(|&cells| cells <= MAX_LAYER_CELLS).sum();
        if self.cells.saturating_add(coming) > MAX_LEVEL_CELLS || self.layers > MAX_LAYERS {
            return Err(format!(
                "a level can have at most {MAX_LAYERS} layers and {MAX_LEVEL_CELLS} cells in all. Split it"
            ));
        }
        Ok(())
    }

    /// Makes the textures. All tiles are kept if they fit `video_bytes`, so that the game can place any. Otherwise,
    /// and with no budget given, only those that the maps use are.
    pub fn finish(mut self, files: &Files, name: &str, video_bytes: Option<usize>) -> Result<Level> {
        let place = files.root.join("levels").join(name);
        let mut names = BTreeSet::new();
        if let Some(area) = self.areas.iter().find(|area| !names.insert(&area.name)) {
            return Err(error_in(&place, format_args!("two areas are named \"{}\". Rename one", area.name)));
        }
        for (missing, _) in self.solid.iter().flatten().filter(|(_, found)| !**found) {
            let layers = self.areas.iter().flat_map(|area| &area.layers).map(|layer| &layer.name);
            files.warn(
                place.display(),
                format_args!("under `solid` in cart.toml, {}", unknown("layer", missing, layers)),
            );
        }
        let originals = self.originals();
        let used: BTreeSet<(usize, usize)> =
            self.used_tiles().into_iter().map(|(set, tile)| (originals[set], tile)).collect();
        let mut pixels = 0;
        let mut encode = |art: &Art| match art {
            Art::Part(picture, part) => {
                pixels += part.area();
                (pixels <= MAX_LEVEL_PIXELS).then(|| picture.crop(*part).to_texture())
            }
            _ => Some(Texture::empty()),
        };
        let mut images: Vec<Vec<Texture>> =
            self.tilesets.iter().map(|set| set.art.iter().map(|_| Texture::empty()).collect()).collect();
        let mut bytes = 0;
        for &(set, tile) in &used {
            let art = &self.tilesets[set].art[tile];
            if let Art::Broken(error) = art {
                return Err(LoadError::clone(error));
            }
            images[set][tile] =
                encode(art).ok_or_else(|| error_in(&place, "the tiles that it uses are far too large"))?;
            bytes += images[set][tile].video_bytes();
        }
        let all = self
            .tilesets
            .iter()
            .enumerate()
            .filter(|&(set, _)| originals[set] == set)
            .flat_map(|(set, source)| (0..source.art.len()).map(move |tile| (set, tile)));
        let spare = all.filter(|at| !used.contains(at)).inspect(|&(set, tile)| {
            if let Art::Broken(error) = &self.tilesets[set].art[tile] {
                files.warn(error, "no cell uses this, so the level was built without it");
            }
        });
        match video_bytes {
            Some(budget) => {
                let fitting = spare.map(|(set, tile)| {
                    let texture = encode(&self.tilesets[set].art[tile])?;
                    bytes += texture.video_bytes();
                    (bytes <= budget).then_some((set, tile, texture))
                });
                match fitting.collect::<Option<Vec<_>>>() {
                    Some(spare) => spare.into_iter().for_each(|(set, tile, texture)| images[set][tile] = texture),
                    None => files.warn(place.display(), format_args!(
                        "its tilesets take more than the {} of video RAM left, so only tiles that its maps use are kept",
                        wording::bytes(budget)
                    )),
                }
            }
            None => spare.for_each(drop),
        }
        let images: Vec<Arc<Image>> = images.into_iter().map(|frames| Arc::new(Image::from_frames(frames))).collect();
        let tilesets =
            self.tilesets.drain(..).zip(originals).map(|(TilesetSource { name, offset, fit, tiles, .. }, original)| {
                Tileset { name, image: images[original].clone(), offset, fit, tiles }
            });
        let mut level = Level { tilesets: tilesets.collect(), areas: Vec::new() };
        for mut area in self.areas {
            area.tile_reach = level.tile_reach(&area);
            level.areas.push(Arc::new(area));
        }
        if level.areas.is_empty() || !level.is_valid() {
            return Err(error_in(&place, "it has no areas, or something in it is impossibly large or far away"));
        }
        Ok(level)
    }

    /// For each tileset, the first that has the same art.
    /// Maps often embed one tileset, or show one picture, many times.
    fn originals(&self) -> Vec<usize> {
        let mut firsts = HashMap::new();
        let original = |(index, tileset): (usize, &TilesetSource)| {
            let is_broken = tileset.art.iter().any(|art| matches!(art, Art::Broken(_)));
            let identities: Vec<_> = tileset.art.iter().map(Art::identity).collect();
            if is_broken { index } else { *firsts.entry(identities).or_insert(index) }
        };
        self.tilesets.iter().enumerate().map(original).collect()
    }

    /// Each as its tileset's index and its own.
    fn used_tiles(&self) -> BTreeSet<(usize, usize)> {
        let mut used = BTreeSet::new();
        for (area, layer) in self.areas.iter().flat_map(|area| area.layers.iter().map(move |layer| (area, layer))) {
            let placed = layer.tiles().into_iter().flat_map(|tiles| {
                tiles.cells.tiles().iter().copied().chain(tiles.loose.iter().map(|loose| loose.cell.tile))
            });
            for number in placed.chain(layer.objects().iter().filter_map(|object| Some(object.tile?.tile))) {
                let Some(&(first, set)) = area.tilesets.iter().rfind(|&&(first, _)| first <= number) else { continue };
                let animation =
                    self.tilesets[set as usize].tiles.get(&(number - first)).and_then(|tile| tile.animation.as_ref());
                let frames = animation.into_iter().flat_map(|animation| animation.steps()).map(|&(frame, _)| frame);
                used.extend(frames.chain([number - first]).map(|tile| (set as usize, tile as usize)));
            }
            if let Content::Image(set, _) = layer.content {
                used.insert((set as usize, 0));
            }
        }
        used.retain(|&(set, tile)| tile < self.tilesets[set].art.len());
        used
    }
}

/// Applies the properties that mean something to the console, and puts the layers above the entities in front.
pub fn interpret_properties(layers: &mut [Layer]) -> std::result::Result<(), String> {
    let has_entities = |layer: &Layer| {
        value::flag(&layer.properties, "entities")
            .unwrap_or_else(|| layer.objects().iter().any(|object| !object.class.is_empty()))
    };
    let entities = layers.iter().rposition(has_entities).unwrap_or(layers.len());
    for (index, layer) in layers.iter_mut().enumerate() {
        let flag = |name| value::flag(&layer.properties, name);
        layer.front = flag("front").unwrap_or(index > entities);
        layer.repeat = [flag("repeat_x").unwrap_or(layer.repeat[0]), flag("repeat_y").unwrap_or(layer.repeat[1])];
        if let Some(blend) = layer.properties.get("blend").and_then(value::Value::as_str) {
            let chosen = choose("blend", blend, &Blend::NAMES);
            layer.style.blend = chosen.map_err(|problem| format!("in the layer \"{}\", {problem}", layer.name))?;
        }
    }
    Ok(())
}

/// `#RRGGBB` or `#AARRGGBB`, with or without the `#`, as a colour and an alpha from 0 to 1.
pub fn parse_color(text: &str) -> Option<(u32, f64)> {
    let digits = text.trim().trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((number, 1.0)),
        8 => Some((number & 0xff_ffff, f64::from(number >> 24) / 255.0)),
        _ => None,
    }
}

/// Keeps the author's folders out of the cartridge.
pub fn portable_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    if is_absolute { path.rsplit('/').next().unwrap_or_default().into() } else { path }
}

pub fn solid_flag(solid: bool) -> CellFlags {
    if solid { CellFlags::SOLID } else { CellFlags::empty() }
}
