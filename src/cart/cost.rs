//! The CPU that each stage of loading a level takes, known before that stage starts.

use super::container::{MAX_SECTION_BYTES, Section};
use super::v2::{self, cbor};
use super::version::Version;

/// Reading the storage, and setting up the inflater.
const SECTION: usize = 10_000;

/// Inflating, copying and checksumming bulk data.
const BYTES_PER_UNIT: usize = 2;

/// Decoding one number, string, array or map of CBOR.
const ITEM: usize = 6;

/// Making, checking and later dropping an asset, frame, layer, chunk, object or tile: a few allocations each.
const PIECE: usize = 40;

/// The same for a property, or any other member of a list or a map.
const ENTRY: usize = 12;

/// Parsing a byte of a font's outlines, and flattening its curves. Common fonts take from 25 to 80 ns a byte.
const OUTLINE_BYTE: usize = 8;

pub fn of_unpacking(section: &Section) -> usize {
    // The packed bytes may be the more, since DEFLATE can hold blocks of nothing. Past the limit, nothing is read.
    // A section that is stored as it is grows by a few bytes a block, and must cost what a compressed one does.
    let packed_bytes = section.packed_bytes.saturating_sub(section.bytes / 1024 + 64);
    let bytes = section.bytes.max(packed_bytes).min(2 * MAX_SECTION_BYTES);
    SECTION + bytes as usize / BYTES_PER_UNIT
}

pub fn of_decoding(version: Version, bytes: &[u8]) -> usize {
    match version {
        // Postcard has no names to match, and the price of its bytes covers it.
        Version::One => 0,
        Version::Two => cbor::count_items(bytes).min(cbor::MAX_ITEMS) * ITEM,
    }
}

/// Turning a bundle into the types that run. The sums are wide, since nothing has checked what they add yet.
pub fn of_loading(bundle: &v2::Bundle, shared: &v2::Sheets) -> usize {
    let units =
        shared.len() as u64 * 2 + assets(&bundle.assets) + sum(&bundle.areas, area) + sum(&bundle.tilesets, tileset);
    usize::try_from(units).unwrap_or(usize::MAX)
}

fn sum<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(T) -> u64) -> u64 {
    items.into_iter().map(|item| PIECE as u64 + cost(item)).sum()
}

fn entries(count: usize) -> u64 {
    count as u64 * ENTRY as u64
}

fn assets(assets: &v2::Assets) -> u64 {
    sum(&assets.scripts, |_| 0)
        + sum(assets.images.values(), image)
        + sum(assets.sounds.values(), |sound| sound.adpcm.as_ref().map_or(0, |bytes| bytes.len() as u64))
        + sum(assets.data.values(), value)
        + sum(assets.fonts.values(), font)
        + sum(assets.models.values(), model)
}

/// A unit for each texel, since the first draw of a frame scans them all.
fn frames(frames: &[v2::Texture]) -> u64 {
    sum(frames, |frame| frame.size.map(u64::from).iter().product())
}

fn image(image: &v2::Image) -> u64 {
    frames(&image.frames)
        + sum(image.animations.values(), animation)
        + sum(image.slices.values(), |keys| entries(keys.len()))
}

fn animation(animation: &v2::Animation) -> u64 {
    animation.steps.len() as u64
}

/// The first draw of a model measures its triangles and its keys.
fn model(model: &v2::Model) -> u64 {
    let part =
        |part: &v2::Part| part.image.as_ref().map_or(0, image) + (part.triangles.len() + part.offsets.len() / 4) as u64;
    let channels = model.clips.iter().flat_map(|clip| &clip.channels);
    sum(&model.parts, part)
        + entries(model.nodes.len())
        + channels.map(|channel| entries(1) + channel.values.len() as u64 / 16).sum::<u64>()
}

/// Only the glyphs that a character maps to are parsed. The builder leaves most of a large font unmapped, and at the
/// price of its whole file no tick could load one.
fn font(font: &v2::Font) -> u64 {
    if let Some(bitmaps) = &font.bitmaps {
        return frames(&bitmaps.frames) + entries(bitmaps.kerning.len());
    }
    let Ok(face) = ttf_parser::Face::parse(&font.file, 0) else { return 0 };
    let Some(characters) = crate::video::mapped_characters(&face) else { return 0 };
    let bytes = font.file.len() as u64;
    let glyphs = u64::from(face.number_of_glyphs());
    let parsed_bytes = bytes * glyphs.min(characters + 1) / glyphs;
    parsed_bytes * OUTLINE_BYTE as u64 + (characters + glyphs) * ENTRY as u64
}

fn area(area: &v2::Area) -> u64 {
    properties(&area.properties) + sum(&area.layers, layer)
}

fn layer(layer: &v2::Layer) -> u64 {
    let content = match &layer.content {
        v2::Content::Tiles(tiles) => cells(&tiles.cells) + cells(&tiles.values),
        v2::Content::Image { .. } => 0,
        v2::Content::Objects(objects) => sum(objects, object),
    };
    content + entries(layer.groups.len()) + properties(&layer.properties)
}

fn cells(cells: &v2::Cells) -> u64 {
    PIECE as u64 + entries(cells.tiles.len()) + sum(&cells.chunks, |_| 0)
}

fn object(object: &v2::Object) -> u64 {
    properties(&object.properties)
}

fn tileset(tileset: &v2::Tileset) -> u64 {
    image(&tileset.image) + sum(tileset.tiles.values(), tile)
}

fn tile(tile: &v2::Tile) -> u64 {
    properties(&tile.properties) + tile.animation.as_ref().map_or(0, animation) + sum(&tile.shapes, object)
}

fn properties(properties: &v2::Properties) -> u64 {
    sum(properties.values(), value)
}

fn value(stored: &v2::Value) -> u64 {
    match stored {
        v2::Value::Table(table) => table.iter().map(|(key, item)| entries(1) + value(key) + value(item)).sum(),
        _ => 0,
    }
}
