//! The assets of version 1. Frozen.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_bytes::ByteBuf;

/// Left, top, right and bottom.
pub type Rect = [i32; 4];

#[derive(Deserialize)]
pub struct Assets {
    pub scripts: BTreeMap<String, ByteBuf>,
    pub images: BTreeMap<String, Image>,
    pub sounds: BTreeMap<String, Sound>,
    pub fonts: BTreeMap<String, Font>,
    pub models: BTreeMap<String, Model>,
}

#[derive(Deserialize)]
pub struct Image {
    pub frames: Vec<Texture>,
    pub durations: Vec<u32>,
    pub animations: BTreeMap<String, Animation>,
    pub slices: BTreeMap<String, Vec<Slice>>,
}

#[derive(Deserialize)]
pub struct Texture {
    pub width: u16,
    pub height: u16,
    pub format: Format,
    pub texels: ByteBuf,
}

#[derive(Deserialize)]
pub enum Format {
    Paletted4(Vec<PaletteEntry>),
    Paletted8(Vec<PaletteEntry>),
    Rgb565,
    Argb1555,
    Argb4444,
}

#[derive(Deserialize)]
pub struct PaletteEntry {
    pub color: u16,
    pub alpha: u8,
}

#[derive(Deserialize)]
pub struct Animation {
    pub steps: Vec<(u32, u32)>,
    pub playback: Playback,
}

#[derive(Deserialize)]
pub enum Playback {
    Loop,
    Once,
}

#[derive(Deserialize)]
pub struct Slice {
    pub from_frame: u32,
    pub bounds: Rect,
    pub center: Option<Rect>,
    pub pivot: Option<[i32; 2]>,
}

#[derive(Deserialize)]
pub struct Sound {
    pub layout: Layout,
    pub samples: Vec<i16>,
}

#[derive(Deserialize)]
pub struct Layout {
    pub rate: u32,
    pub channels: u8,
    pub frames: u32,
    pub loop_start: u32,
    pub loop_end: u32,
}

#[derive(Deserialize)]
pub struct Font {
    pub file: ByteBuf,
    pub size: u16,
}

#[derive(Deserialize)]
pub struct Model {
    pub parts: Vec<Part>,
}

#[derive(Deserialize)]
pub struct Part {
    pub image: Option<Image>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Deserialize)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: u32,
}
