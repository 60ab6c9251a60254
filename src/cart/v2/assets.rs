//! Stored scripts, images, sounds, fonts, models and data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Model, PaletteEntry, Records, Value};

/// Left, top, right and bottom.
pub type Rect = [i32; 4];

#[derive(Default, Serialize, Deserialize)]
pub struct Assets {
    #[serde(default)]
    pub scripts: BTreeMap<String, Script>,
    #[serde(default)]
    pub images: BTreeMap<String, Image>,
    #[serde(default)]
    pub sounds: BTreeMap<String, Sound>,
    #[serde(default)]
    pub fonts: BTreeMap<String, Font>,
    #[serde(default)]
    pub models: BTreeMap<String, Model>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub struct Script {
    pub source: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Image {
    #[serde(default)]
    pub frames: Vec<Texture>,
    /// In place of frames of its own, it has those of an earlier image: see [`Sheets`](super::Sheets).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frames_of: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub durations: Vec<u32>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub animations: BTreeMap<String, Animation>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<Slice>>,
}

#[derive(Serialize, Deserialize)]
pub struct Texture {
    pub size: [u16; 2],
    pub format: Format,
    #[serde(default, skip_serializing_if = "Records::is_empty")]
    pub palette: Records<PaletteEntry>,
    pub texels: ByteBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Paletted4,
    Paletted8,
    Rgb565,
    Argb1555,
    Argb4444,
}

#[derive(Serialize, Deserialize)]
pub struct Animation {
    /// A frame, and how long it shows in thirds of a millisecond.
    pub steps: Records<(u32, u32)>,
    #[serde(default)]
    pub playback: Playback,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Playback {
    #[default]
    Loop,
    Once,
}

#[derive(Serialize, Deserialize)]
pub struct Slice {
    #[serde(default)]
    pub from_frame: u32,
    pub bounds: Rect,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub center: Option<Rect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pivot: Option<[i32; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Sound {
    pub layout: Layout,
    #[serde(default)]
    pub samples: Records<i16>,
    /// In place of samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adpcm: Option<ByteBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub rate: u32,
    pub channels: u8,
    pub frames: u32,
    pub loop_start: u32,
    pub loop_end: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Font {
    #[serde(default)]
    pub file: ByteBuf,
    pub size: u16,
    /// In place of a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bitmaps: Option<Bitmaps>,
}

#[derive(Serialize, Deserialize)]
pub struct Bitmaps {
    /// One for each glyph.
    pub frames: Vec<Texture>,
    /// Each is a character, and then its offset and its advance.
    pub glyphs: Records<(u32, [i16; 3])>,
    /// Each is two glyphs, and the pixels to add between them.
    #[serde(default)]
    pub kerning: Records<([u16; 2], i16)>,
    pub size: u16,
    pub ascent: i16,
    pub line_height: i16,
}
