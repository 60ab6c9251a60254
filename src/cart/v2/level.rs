//! Stored levels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Animation, Assets, Image, LooseTile, Properties, Records, Rect};

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    #[serde(default)]
    pub assets: Assets,
    pub areas: Vec<Area>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
}

#[derive(Serialize, Deserialize)]
pub struct Area {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    pub grid: Grid,
    pub cells: Rect,
    pub bounds: Rect,
    #[serde(default)]
    pub world_position: [i32; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background: Option<u32>,
    #[serde(default)]
    pub parallax_origin: [f64; 2],
    /// The number of a tileset's first tile, and the tileset's index in the bundle.
    #[serde(default)]
    pub tilesets: Vec<(u32, u32)>,
    pub tile_reach: Rect,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: Properties,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Grid {
    pub projection: Projection,
    pub cell: [i32; 2],
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rounds_as_tiled: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    Orthogonal { leftwards: bool, upwards: bool },
    Isometric { rows: i32 },
    Staggered { axis: Axis, even: bool },
    Hexagonal { axis: Axis, even: bool, side: i32 },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(default = "shown")]
    pub visible: bool,
    #[serde(default)]
    pub front: bool,
    #[serde(default)]
    pub offset: [f64; 2],
    #[serde(default = "with_the_world")]
    pub parallax: [f64; 2],
    #[serde(default)]
    pub repeat: [bool; 2],
    #[serde(default)]
    pub blend: Blend,
    #[serde(default = "opaque")]
    pub alpha: f64,
    #[serde(default = "white")]
    pub tint: u32,
    #[serde(default)]
    pub flash: f64,
    #[serde(default = "white")]
    pub flash_color: u32,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: Properties,
    pub content: Content,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    #[default]
    Alpha,
    Add,
    Subtract,
    Multiply,
    Screen,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Tiles(Box<Tiles>),
    Image { tileset: u32, size: [f64; 2] },
    Objects(Vec<Object>),
}

#[derive(Serialize, Deserialize)]
pub struct Tiles {
    pub grid: Grid,
    #[serde(default)]
    pub cells: Cells,
    #[serde(default, skip_serializing_if = "Records::is_empty")]
    pub loose: Records<LooseTile>,
    #[serde(default)]
    pub values: Cells,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub one_way_values: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Cells {
    pub tiles: Records<u32>,
    pub flags: u8,
    pub chunks: Vec<Chunk>,
}

#[derive(Serialize, Deserialize)]
pub struct Chunk {
    pub at: [i32; 2],
    pub cells: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Object {
    #[serde(default)]
    pub id: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    pub center: [f64; 2],
    pub size: [f64; 2],
    #[serde(default)]
    pub angle: f64,
    #[serde(default)]
    pub outline: Outline,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tile: Option<Cell>,
    #[serde(default = "shown")]
    pub visible: bool,
    #[serde(default = "opaque")]
    pub alpha: f64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: Properties,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outline {
    #[default]
    Box,
    Ellipse,
    Point,
    Polygon(Vec<[f64; 2]>),
    Polyline(Vec<[f64; 2]>),
}

#[derive(Serialize, Deserialize)]
pub struct Cell {
    pub tile: u32,
    #[serde(default)]
    pub flags: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Tileset {
    pub name: String,
    pub image: Image,
    #[serde(default)]
    pub offset: [i32; 2],
    #[serde(default)]
    pub fit_to_cell: bool,
    #[serde(default)]
    pub keep_aspect: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_size: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Serialize, Deserialize)]
pub struct Tile {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: Properties,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation: Option<Animation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shapes: Vec<Object>,
}

fn shown() -> bool {
    true
}

fn opaque() -> f64 {
    1.0
}

fn white() -> u32 {
    0xffffff
}

fn with_the_world() -> [f64; 2] {
    [1.0; 2]
}
