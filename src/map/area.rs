//! A level, its areas and their layers.
//!
//! All of it is shared through `Arc` and copied on write, so a snapshot of a level costs one reference count.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{Cell, Cells, Grid, Object, Tile, Tileset};
use crate::value::{self, Properties};
use crate::video::{Rect, Style};

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub areas: Vec<Arc<Area>>,
    /// The pictures of image layers are here too, each as a tileset of one tile.
    pub tilesets: Arc<[Tileset]>,
}

#[derive(Clone, Debug)]
pub struct Area {
    pub name: String,
    pub class: String,
    pub grid: Grid,
    /// In cells. For an infinite map, the part that is used.
    pub cells: Rect,
    /// In pixels.
    pub bounds: Rect,
    /// Where it lies in its LDtk world.
    pub world_position: IVec2,
    /// `0xRRGGBB`.
    pub background: Option<u32>,
    /// Layers line up when the middle of the screen is here.
    pub parallax_origin: DVec2,
    /// The number of each tileset's first tile, ascending, and the tileset's index in the level.
    pub tilesets: Vec<(u32, u32)>,
    /// Holds any tile of the area, from the bottom left corner of its cell.
    pub tile_reach: Rect,
    /// Back to front. Groups are flattened into their members.
    pub layers: Vec<Layer>,
    pub properties: Properties,
    /// For an area in space, the model of the level's bundle that it is. Its first layer has an object for each node.
    pub model: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// The groups that it is in, outermost first.
    pub groups: Vec<String>,
    pub class: String,
    pub visible: bool,
    /// Drawn after the entities.
    pub front: bool,
    pub offset: DVec2,
    /// 1 moves with the world, and 0 stays on the screen.
    pub parallax: DVec2,
    pub repeat: [bool; 2],
    pub style: Style,
    pub properties: Properties,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Tiles(Arc<Tiles>),
    /// The index of a tileset of the level, and the size that its one tile is stretched to.
    Image(u32, DVec2),
    /// In drawing order.
    Objects(Arc<Vec<Object>>),
}

#[derive(Clone, Debug)]
pub struct Tiles {
    /// In LDtk each layer has its own.
    pub grid: Grid,
    pub cells: Cells,
    /// Drawn over the cells, in this order.
    pub loose: Vec<LooseTile>,
    /// The numbers of an LDtk IntGrid layer, each held as a cell's tile.
    pub values: Cells,
    /// The values whose cells are one-way platforms.
    pub one_way_values: Vec<u32>,
}

/// A tile that a cell cannot hold: stacked on another, off the grid, or see-through.
#[derive(Clone, Copy, Debug)]
pub struct LooseTile {
    /// Its top left pixel.
    pub at: IVec2,
    pub cell: Cell,
    pub alpha: f32,
}

impl Tiles {
    pub fn new(grid: Grid) -> Self {
        Self { grid, cells: Cells::default(), loose: Vec::new(), values: Cells::default(), one_way_values: Vec::new() }
    }

    pub fn ram_bytes(&self) -> usize {
        self.cells.ram_bytes() + self.values.ram_bytes() + self.loose.len() * 20
    }
}

impl Layer {
    pub fn new(name: &str, content: Content) -> Self {
        Self {
            name: name.into(),
            groups: Vec::new(),
            class: String::new(),
            visible: true,
            front: false,
            offset: DVec2::ZERO,
            parallax: DVec2::ONE,
            repeat: [false; 2],
            style: Style::default(),
            properties: Properties::new(),
            content,
        }
    }

    /// Its name after those of its groups, as in `town/roofs`.
    pub fn path(&self) -> String {
        self.groups.iter().chain([&self.name]).map(String::as_str).collect::<Vec<_>>().join("/")
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || (name.contains('/') && self.path() == name)
    }

    /// Whether a cell is solid for holding a tile. The layer's `solid` property overrules the tile's.
    pub fn makes_solid(&self, tile: Option<&Tile>) -> bool {
        value::flag(&self.properties, "solid").unwrap_or_else(|| tile.is_some_and(Tile::is_solid))
    }

    /// Whether it is drawn among the entities, by depth, and not with the other layers.
    pub fn is_sorted(&self) -> bool {
        !matches!(self.content, Content::Image(..)) && value::flag(&self.properties, "sorted") == Some(true)
    }

    pub fn tiles(&self) -> Option<&Tiles> {
        match &self.content {
            Content::Tiles(tiles) => Some(tiles),
            _ => None,
        }
    }

    pub fn objects(&self) -> &[Object] {
        match &self.content {
            Content::Objects(objects) => objects,
            _ => &[],
        }
    }

    pub fn ram_bytes(&self) -> usize {
        let objects: usize = self.objects().iter().map(Object::ram_bytes).sum();
        128 + value::ram_bytes(&self.properties) + self.tiles().map_or(0, Tiles::ram_bytes) + objects
    }
}

impl Level {
    /// A tile's tileset and its number within that. Its frame exists, though it may be empty.
    #[inline]
    pub fn locate(&self, area: &Area, tile: u32) -> Option<(&Tileset, u32)> {
        let &(first, index) = area.tilesets[..area.tilesets.partition_point(|&(first, _)| first <= tile)].last()?;
        let tileset = &self.tilesets[index as usize];
        (((tile - first) as usize) < tileset.image.frames.len()).then_some((tileset, tile - first))
    }

    pub fn tile(&self, area: &Area, tile: u32) -> Option<&Tile> {
        self.locate(area, tile).and_then(|(tileset, within)| tileset.tiles.get(&within))
    }

    /// Takes in any tile in any orientation, since the game can place any.
    pub fn tile_reach(&self, area: &Area) -> Rect {
        let turns_freely = matches!(area.grid.projection, super::Projection::Hexagonal { .. });
        let reach = area.tilesets.iter().map(|&(_, index)| {
            let tileset = &self.tilesets[index as usize];
            let sides = tileset.image.frames.iter().map(|frame| frame.size().max_element());
            let side = if tileset.fit.to_cell { area.grid.cell.max_element() } else { sides.max().unwrap_or(0) };
            Rect::new(0, -side, side, side).grown(if turns_freely { side / 4 + 1 } else { 0 }).moved(tileset.offset)
        });
        reach.fold(Rect::default(), Rect::union)
    }

    pub fn ram_bytes(&self) -> usize {
        let area_bytes = |area: &Arc<Area>| {
            value::ram_bytes(&area.properties) + area.layers.iter().map(Layer::ram_bytes).sum::<usize>()
        };
        self.areas.iter().map(area_bytes).chain(self.tilesets.iter().map(Tileset::ram_bytes)).sum()
    }

    /// Whether a level read from a cartridge holds together.
    pub fn is_valid(&self) -> bool {
        let known = |tileset: u32| self.tilesets.get(tileset as usize);
        let within = |rect: Rect, limit: i32| Rect::new(0, 0, 0, 0).grown(limit).intersection(rect) == rect;
        let layer_is_valid = |layer: &Layer| match &layer.content {
            Content::Tiles(tiles) => {
                tiles.grid.is_valid()
                    && tiles.loose.iter().all(|tile| within(Rect::new(tile.at.x, tile.at.y, 0, 0), 1 << 29))
            }
            Content::Image(tileset, _) => known(*tileset).is_some_and(|tileset| !tileset.image.frames.is_empty()),
            Content::Objects(objects) => objects.iter().all(Object::is_valid),
        };
        let area_is_valid = |area: &Arc<Area>| {
            area.grid.is_valid()
                && within(area.cells, super::MAX_CELL_COORDINATE)
                && within(area.bounds, 1 << 30)
                && within(area.tile_reach, 1 << 18)
                && area.tilesets.is_sorted_by_key(|&(first, _)| first)
                && area.tilesets.iter().all(|&(_, index)| known(index).is_some())
                && area.layers.iter().all(layer_is_valid)
        };
        !self.areas.is_empty() && self.areas.iter().all(area_is_valid) && self.tilesets.iter().all(Tileset::is_valid)
    }
}
