//! The levels of version 1. Frozen.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::assets::{Animation, Assets, Image, Rect};

pub type Properties = BTreeMap<String, Value>;

#[derive(Deserialize)]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(ByteBuf),
    Table(#[serde(deserialize_with = "crate::cart::nesting::not_too_deep")] Vec<(Value, Value)>),
}

#[derive(Deserialize)]
pub struct Bundle {
    pub assets: Assets,
    pub areas: Vec<Area>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
pub struct Area {
    pub name: String,
    pub class: String,
    pub grid: Grid,
    pub cells: Rect,
    pub bounds: Rect,
    pub world_position: [i32; 2],
    pub background: Option<u32>,
    pub parallax_origin: [f64; 2],
    pub tilesets: Vec<(u32, u32)>,
    pub tile_reach: Rect,
    pub layers: Vec<Layer>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub struct Grid {
    pub projection: Projection,
    pub cell: [i32; 2],
}

#[derive(Deserialize)]
pub enum Projection {
    Orthogonal { leftwards: bool, upwards: bool },
    Isometric { rows: i32 },
    Staggered { axis: Axis, even: bool },
    Hexagonal { axis: Axis, even: bool, side: i32 },
}

#[derive(Deserialize)]
pub enum Axis {
    X,
    Y,
}

#[derive(Deserialize)]
pub struct Layer {
    pub name: String,
    pub groups: Vec<String>,
    pub class: String,
    pub visible: bool,
    pub front: bool,
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
    pub repeat: [bool; 2],
    pub blend: Blend,
    pub alpha: f64,
    pub tint: u32,
    pub flash: f64,
    pub flash_color: u32,
    pub properties: Properties,
    pub content: Content,
}

#[derive(Deserialize)]
pub enum Blend {
    Alpha,
    Add,
    Subtract,
    Multiply,
    Screen,
}

#[derive(Deserialize)]
pub enum Content {
    Tiles(Box<Tiles>),
    Image { tileset: u32, size: [f64; 2] },
    Objects(Vec<Object>),
}

#[derive(Deserialize)]
pub struct Tiles {
    pub grid: Grid,
    pub cells: Cells,
    pub loose: Vec<LooseTile>,
    pub values: Cells,
    pub one_way_values: Vec<u32>,
}

#[derive(Deserialize)]
pub struct Cells {
    pub tiles: Vec<u32>,
    pub flags: u8,
    pub chunks: Vec<Chunk>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub at: [i32; 2],
    /// With [`CHUNK_PADDING`] zeros after the last.
    pub cells: ByteBuf,
}

pub const CHUNK_PADDING: usize = 8;

#[derive(Deserialize)]
pub struct LooseTile {
    pub at: [i32; 2],
    pub cell: Cell,
    pub alpha: f32,
}

#[derive(Deserialize)]
pub struct Cell {
    pub tile: u32,
    pub flags: u8,
}

#[derive(Deserialize)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub center: [f64; 2],
    pub size: [f64; 2],
    pub angle: f64,
    pub outline: Outline,
    pub tile: Option<Cell>,
    pub visible: bool,
    pub alpha: f64,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub enum Outline {
    Box,
    Ellipse,
    Point,
    Polygon(Vec<[f64; 2]>),
    Polyline(Vec<[f64; 2]>),
}

#[derive(Deserialize)]
pub struct Tileset {
    pub name: String,
    pub image: Image,
    pub offset: [i32; 2],
    pub fit_to_cell: bool,
    pub keep_aspect: bool,
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Deserialize)]
pub struct Tile {
    pub class: String,
    pub properties: Properties,
    pub animation: Option<Animation>,
    pub shapes: Vec<Object>,
}
