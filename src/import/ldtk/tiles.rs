//! Tilesets, and the three kinds of layer that are made of cells.

use std::rc::Rc;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::{Importer, schema};
use crate::edition::Edition;
use crate::error::Location;
use crate::import::Picture;
use crate::import::level::{Art, TilesetSource, parse_color, solid_flag};
use crate::import::sprite::MAX_FRAMES;
use crate::map::{Cell, CellFlags, Fit, Grid, LooseTile, MAX_CELL_COORDINATE, Tiles};
use crate::value::Value;
use crate::video::{Orientation, Rect};

const SOLID_WORDS: &[&str] = &["solid", "wall", "collision"];

type Outcome<T> = Result<T, String>;

/// A tileset of the project.
#[derive(Clone)]
pub enum Sheet {
    Ready {
        picture: Rc<Picture>,
        first: u32,
        index: u32,
        columns: i32,
        side: i32,
        pitch: i32,
        padding: i32,
    },
    /// One tile for each value of an IntGrid layer, in the order of their definitions.
    Colors {
        first: u32,
    },
    /// LDtk's built-in icons, or a tileset that was never given a picture.
    WithoutPicture(String),
    Unreadable(String),
}

impl Importer<'_> {
    /// Returns the number of its first tile, and its index in the level.
    fn number(&mut self, tileset: TilesetSource) -> Outcome<(u32, u32)> {
        let after = |&(first, index): &(u32, u32)| first + self.level.tilesets[index as usize].art.len() as u32;
        let numbered = (self.numbering.last().map_or(1, after), self.level.add_tileset(tileset)?);
        self.numbering.push(numbered);
        Ok(numbered)
    }

    pub(super) fn add_tileset(&mut self, source: &schema::Tileset) -> Outcome<()> {
        let picture = source.rel_path.as_ref().map(|reference| {
            let path = self.files.resolve(self.path, &|| Location::file(self.path.display()), reference)?;
            self.level.picture(self.files, &path, None)
        });
        let sheet = match picture {
            Some(Ok(picture)) => self.cut(source, &picture)?,
            Some(Err(error)) => {
                self.warn(&error);
                Sheet::Unreadable(error.to_string())
            }
            None => Sheet::WithoutPicture(source.identifier.clone()),
        };
        self.sheets.insert(source.uid, sheet);
        Ok(())
    }

    /// Unlike Tiled, LDtk counts a part of a tile at the right or bottom as a tile.
    fn cut(&mut self, source: &schema::Tileset, picture: &Rc<Picture>) -> Outcome<Sheet> {
        let (side, padding) = (i32::from(source.tile_grid_size).clamp(1, 4096), i32::from(source.padding));
        let pitch = side + i32::from(source.spacing);
        let count = ((picture.bounds().size() - 2 * padding + pitch - 1) / pitch).max(IVec2::ZERO);
        if count.element_product() as usize > MAX_FRAMES {
            return Err(format!("the tileset {} has more than {MAX_FRAMES} tiles", source.identifier));
        }
        let part = |at: IVec2| Art::Part(picture.clone(), Rect::new(0, 0, side, side).moved(at * pitch + padding));
        let art = Rect::new(0, 0, count.x, count.y).points().map(part).collect();
        let mut tileset = TilesetSource { name: source.identifier.clone(), art, ..TilesetSource::default() };
        let mut note =
            |tile, name: &str, value| tileset.tiles.entry(tile).or_default().properties.insert(name.into(), value);
        for custom in &source.custom_data {
            note(custom.tile_id, "data", Value::text(&custom.data));
        }
        for (tag, &tile) in source.enum_tags.iter().flat_map(|tag| tag.tile_ids.iter().map(move |tile| (tag, tile))) {
            note(tile, &tag.enum_value_id.to_lowercase(), Value::Bool(true));
        }
        let (first, index) = self.number(tileset)?;
        Ok(Sheet::Ready { picture: picture.clone(), first, index, columns: count.x, side, pitch, padding })
    }

    pub(super) fn add_colors(&mut self, layer: &schema::LayerDefinition) -> Outcome<()> {
        if layer.int_grid_values.is_empty() {
            return Ok(());
        }
        let swatch = |value: &schema::IntGridValue| {
            let [_, red, green, blue] = parse_color(&value.color).map_or(0, |(rgb, _)| rgb).to_be_bytes();
            let picture = Picture { width: 1, height: 1, pixels: vec![[red, green, blue, 255]] };
            Art::Part(Rc::new(picture), Rect::new(0, 0, 1, 1))
        };
        let (art, fit) = (layer.int_grid_values.iter().map(swatch).collect(), Fit { to_cell: true, ..Fit::default() });
        let (first, _) =
            self.number(TilesetSource { name: "IntGrid colours".into(), art, fit, ..TilesetSource::default() })?;
        self.sheets.insert(layer.uid, Sheet::Colors { first });
        Ok(())
    }

    pub(super) fn tiles(&mut self, source: &schema::Layer, definition: &schema::LayerDefinition) -> Outcome<Tiles> {
        let mut tiles = Tiles::new(Grid::orthogonal(IVec2::splat(source.grid_size.into())));
        let all_solid = source.kind != "IntGrid" && self.level.is_listed_solid(&source.identifier) == Some(true);
        let placed = || source.grid_tiles.iter().chain(&source.auto_layer_tiles);
        match source.tileset.and_then(|uid| self.sheets.get(&uid)) {
            _ if placed().next().is_none() => {}
            Some(&Sheet::Ready { first, index, columns, side, pitch, padding, .. }) => {
                let tileset = &self.level.tilesets[index as usize];
                let pivot = DVec2::new(definition.tile_pivot_x, definition.tile_pivot_y).clamp(DVec2::ZERO, DVec2::ONE);
                let (shift, mut taken) =
                    ((pivot * f64::from(tiles.grid.cell.x - side)).as_ivec2(), FxHashSet::default());
                for tile in placed() {
                    let within = IVec2::from(tile.src).saturating_sub(IVec2::splat(padding)) / pitch;
                    let id = i64::from(within.y) * i64::from(columns) + i64::from(within.x);
                    let is_near = tile.px.iter().all(|pixel| pixel.unsigned_abs() < MAX_CELL_COORDINATE as u32);
                    if !(0..columns).contains(&within.x) || !(0..tileset.art.len() as i64).contains(&id) || !is_near {
                        self.warn(format_args!(
                            "the layer {} has tiles from outside its tileset, which are left out",
                            source.identifier
                        ));
                        continue;
                    }
                    let solid = all_solid || tileset.tiles.get(&(id as u32)).is_some_and(crate::map::Tile::is_solid);
                    let flags = CellFlags::from(Orientation::from_bits_truncate(tile.f & 3)) | solid_flag(solid);
                    let loose = LooseTile {
                        at: IVec2::from(tile.px) + shift,
                        cell: Cell { tile: first + id as u32, flags },
                        alpha: tile.a.unwrap_or(1.0),
                    };
                    place(&mut tiles, &mut taken, loose, side);
                }
            }
            Some(Sheet::Unreadable(error)) => return Err(error.clone()),
            Some(Sheet::WithoutPicture(name)) => {
                self.warn(format_args!(
                    "the tileset {name} has no picture file, so the layer {} is not drawn",
                    source.identifier
                ));
            }
            _ => return Err("its tileset is not in the project".into()),
        }
        if source.kind == "IntGrid" {
            self.add_values(&mut tiles, source, definition)?;
        }
        self.level.admit_bytes(tiles.ram_bytes())?;
        Ok(tiles)
    }

    fn add_values(
        &mut self,
        tiles: &mut Tiles,
        source: &schema::Layer,
        definition: &schema::LayerDefinition,
    ) -> Outcome<()> {
        let count = source.columns * source.rows;
        let old = source.int_grid.iter().flatten().filter(|_| source.int_grid_csv.is_empty());
        let values = (0..)
            .zip(source.int_grid_csv.iter().copied())
            .chain(old.map(|cell| (cell.coord_id, cell.v.saturating_add(1))));
        if !source.int_grid_csv.is_empty() && source.int_grid_csv.len() != count as usize {
            return Err(format!("there are {} values for {count} cells", source.int_grid_csv.len()));
        }
        // A layer with no tileset shows in its colours, as in the editor.
        let colors = match self.sheets.get(&definition.uid) {
            Some(&Sheet::Colors { first }) if source.tileset.is_none() => Some(first),
            _ => None,
        };
        let layer_is_listed = self.level.is_listed_solid(&source.identifier);
        let mut meanings = std::collections::HashMap::new();
        for (position, defined) in (0..).zip(&definition.int_grid_values) {
            let (value, name) =
                (defined.value.unwrap_or(position + 1), defined.identifier.as_deref().unwrap_or_default());
            let listed = layer_is_listed.zip(self.level.is_listed_solid(name)).map(|(layer, value)| layer || value);
            let one_way = mentions(name, &["oneway", "one_way"]);
            tiles.one_way_values.extend(one_way.then_some(value));
            let solid = one_way || listed.unwrap_or_else(|| self.sounds_solid(&source.identifier, name));
            meanings.insert(value, (colors.map(|first| first + position), solid));
        }
        for (index, value) in values.filter(|&(index, value)| value != 0 && index < count) {
            let at = IVec2::new((index % source.columns) as i32, (index / source.columns) as i32);
            let (shown, (color, solid)) = (tiles.cells.get(at), meanings.get(&value).copied().unwrap_or_default());
            tiles.values.set(at, Cell { tile: value, flags: CellFlags::empty() });
            tiles.cells.set(at, Cell { tile: color.unwrap_or(shown.tile), flags: shown.flags | solid_flag(solid) });
        }
        Ok(())
    }

    /// The guess that is made when `cart.toml` does not say.
    fn sounds_solid(&self, layer: &str, value: &str) -> bool {
        let deciding = if mentions(value, SOLID_WORDS) { value } else { layer };
        let is_mentioned = mentions(value, SOLID_WORDS)
            || (mentions(layer, SOLID_WORDS) && !mentions(value, &["water", "ladder", "lava"]));
        let instead = format_args!("\"{deciding}\" is solid");
        is_mentioned
            && !(denies_solidity(deciding) && self.files.follows(Edition::heeds_negated_names, self.path, instead))
    }
}

/// Puts a tile in its cell if that draws the same picture, which is when nothing earlier is under it.
fn place(tiles: &mut Tiles, taken: &mut FxHashSet<IVec2>, tile: LooseTile, side: i32) {
    let cell = tiles.grid.cell;
    let (first, last) = (tile.at.div_euclid(cell), (tile.at + side - 1).div_euclid(cell));
    let touched = Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 };
    let is_on_grid = first == last && cell.x == side;
    if is_on_grid && tile.alpha == 1.0 && !taken.contains(&first) {
        tiles.cells.set(first, tile.cell);
    } else {
        let under = tiles.cells.get(first);
        if is_on_grid {
            tiles.cells.set(first, Cell { flags: under.flags | (tile.cell.flags & CellFlags::SOLID), ..under });
        }
        tiles.loose.push(tile);
    }
    // Tiles of another size than the grid are all loose, and need no record.
    if cell.x == side {
        taken.extend(touched.points());
    }
}

fn mentions(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

/// As `no_collision` and `NonSolid` do, and `volcano_wall` does not.
fn denies_solidity(name: &str) -> bool {
    let name = name.to_lowercase();
    let starts = [0].into_iter().chain(name.match_indices('_').map(|(at, _)| at + 1));
    let mut denied =
        starts.flat_map(|start| ["no", "non", "not"].map(|denial| name[start..].strip_prefix(denial))).flatten();
    denied.any(|rest| SOLID_WORDS.iter().any(|word| rest.strip_prefix('_').unwrap_or(rest).starts_with(word)))
}
