//! The parts of LDtk's JSON that are read. Every field may be missing, as each version has its own.

use serde::Deserialize;

macro_rules! lenient {
    ($(pub struct $name:ident { $($body:tt)* })+) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($body)* }
    )+};
}

lenient! {
    pub struct Project {
        pub json_version: Option<String>,
        pub defs: Definitions,
        pub levels: Vec<Level>,
        pub worlds: Vec<World>,
        pub world_layout: Option<String>,
    }

    pub struct World {
        pub identifier: String,
        pub levels: Vec<Level>,
        pub world_layout: Option<String>,
    }

    pub struct Definitions {
        pub entities: Vec<EntityDefinition>,
        pub layers: Vec<LayerDefinition>,
        pub tilesets: Vec<Tileset>,
    }

    pub struct EntityDefinition {
        pub uid: i64,
        pub tile_render_mode: Option<String>,
        pub tile_opacity: Option<f64>,
        /// Top, right, bottom and left.
        pub nine_slice_borders: Vec<u16>,
    }

    pub struct TileRect {
        pub tileset_uid: i64,
        pub x: u16,
        pub y: u16,
        pub w: u16,
        pub h: u16,
        /// Before LDtk 1.0, in place of those four.
        pub src_rect: Option<[u16; 4]>,
    }

    pub struct LayerDefinition {
        pub uid: i64,
        pub int_grid_values: Vec<IntGridValue>,
        pub parallax_factor_x: f64,
        pub parallax_factor_y: f64,
        pub parallax_scaling: bool,
        pub tile_pivot_x: f64,
        pub tile_pivot_y: f64,
    }

    pub struct IntGridValue {
        pub value: Option<u32>,
        pub identifier: Option<String>,
        pub color: String,
    }

    pub struct Tileset {
        pub uid: i64,
        pub identifier: String,
        pub rel_path: Option<String>,
        pub tile_grid_size: u16,
        pub spacing: u16,
        pub padding: u16,
        pub custom_data: Vec<CustomData>,
        pub enum_tags: Vec<EnumTag>,
    }

    pub struct CustomData {
        pub tile_id: u32,
        pub data: String,
    }

    pub struct EnumTag {
        pub enum_value_id: String,
        pub tile_ids: Vec<u32>,
    }

    pub struct Level {
        pub identifier: String,
        pub world_x: i32,
        pub world_y: i32,
        pub world_depth: i64,
        pub px_wid: u32,
        pub px_hei: u32,
        #[serde(rename = "__bgColor")]
        pub background_color: String,
        pub bg_rel_path: Option<String>,
        pub bg_pos: Option<String>,
        #[serde(rename = "__bgPos")]
        pub background_place: Option<BackgroundPlace>,
        pub external_rel_path: Option<String>,
        pub field_instances: Vec<Field>,
        pub layer_instances: Option<Vec<Layer>>,
    }

    pub struct BackgroundPlace {
        pub top_left_px: [f64; 2],
        pub scale: [f64; 2],
        pub crop_rect: [f64; 4],
    }

    pub struct Layer {
        #[serde(rename = "__identifier")]
        pub identifier: String,
        #[serde(rename = "__type")]
        pub kind: String,
        #[serde(rename = "__cWid")]
        pub columns: u32,
        #[serde(rename = "__cHei")]
        pub rows: u32,
        #[serde(rename = "__gridSize")]
        pub grid_size: u16,
        #[serde(rename = "__opacity")]
        pub opacity: Option<f64>,
        #[serde(rename = "__pxTotalOffsetX")]
        pub offset_x: f64,
        #[serde(rename = "__pxTotalOffsetY")]
        pub offset_y: f64,
        #[serde(rename = "__tilesetDefUid")]
        pub tileset: Option<i64>,
        pub layer_def_uid: i64,
        pub visible: Option<bool>,
        pub int_grid_csv: Vec<u32>,
        /// Before LDtk 0.8.
        pub int_grid: Option<Vec<OldValue>>,
        pub auto_layer_tiles: Vec<Tile>,
        pub grid_tiles: Vec<Tile>,
        pub entity_instances: Vec<Entity>,
    }

    pub struct OldValue {
        pub coord_id: u32,
        pub v: u32,
    }

    pub struct Tile {
        pub px: [i32; 2],
        pub src: [i32; 2],
        /// Bit 0 flips x, and bit 1 flips y.
        pub f: u8,
        pub a: Option<f32>,
    }

    pub struct Entity {
        #[serde(rename = "__identifier")]
        pub identifier: String,
        #[serde(rename = "__pivot")]
        pub pivot: [f64; 2],
        #[serde(rename = "__tags")]
        pub tags: Vec<String>,
        #[serde(rename = "__tile")]
        pub tile: Option<TileRect>,
        pub def_uid: i64,
        pub iid: String,
        pub px: [f64; 2],
        pub width: f64,
        pub height: f64,
        pub field_instances: Vec<Field>,
    }

    pub struct Field {
        #[serde(rename = "__identifier")]
        pub identifier: String,
        #[serde(rename = "__type")]
        pub kind: String,
        #[serde(rename = "__value")]
        pub value: serde_json::Value,
    }
}
