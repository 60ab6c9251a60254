//! From the types that run to the stored ones.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;

use super::Sheets;
use crate::cart::{self, Catalog, container, directory, v2};
use crate::value::Value;
use crate::video::TextureFormat;
use crate::{audio, map, video};

fn list<'a, Running, Stored: From<&'a Running>>(items: &'a [Running]) -> Vec<Stored> {
    items.iter().map(Stored::from).collect()
}

fn keyed<'a, Key: Clone + Ord, Running, Stored: From<&'a Running>>(
    items: &'a BTreeMap<Key, Running>,
) -> BTreeMap<Key, Stored> {
    items.iter().map(|(key, item)| (key.clone(), item.into())).collect()
}

fn named<Running, Stored>(
    catalog: &Catalog<Running>,
    mut store: impl FnMut(&Running) -> Stored,
) -> BTreeMap<String, Stored> {
    catalog.iter().map(|(name, item)| (name.to_owned(), store(item))).collect()
}

fn rect(rect: video::Rect) -> v2::Rect {
    [rect.left, rect.top, rect.right, rect.bottom]
}

impl From<&directory::Directory> for v2::Directory {
    fn from(directory: &directory::Directory) -> Self {
        let manifest = &directory.manifest;
        Self {
            edition: manifest.edition.number(),
            needs: Vec::new(),
            title: manifest.title.clone(),
            author: manifest.author.clone(),
            id: manifest.id.clone(),
            screen: manifest.screen.into(),
            fullscreen: manifest.fullscreen,
            icon: manifest.icon.as_ref().map(|icon| v2::Icon { side: icon.side, rgba: icon.rgba.clone().into() }),
            shared: (&directory.shared).into(),
            levels: named(&directory.levels, |section| section.into()),
            music: named(&directory.music, |music| music.into()),
        }
    }
}

impl From<&container::Section> for v2::Section {
    fn from(section: &container::Section) -> Self {
        Self {
            offset: section.offset,
            packed_bytes: section.packed_bytes,
            bytes: section.bytes,
            checksum: section.checksum,
        }
    }
}

impl From<&directory::Music> for v2::Music {
    fn from(music: &directory::Music) -> Self {
        Self { layout: (&music.layout).into(), pages: list(&music.pages) }
    }
}

impl v2::Assets {
    pub fn store(assets: &cart::Assets, sheets: &mut Sheets) -> Self {
        Self {
            scripts: named(&assets.scripts, |source| v2::Script { source: source.clone().into() }),
            images: named(&assets.images, |image| v2::Image::store(image, sheets)),
            sounds: named(&assets.sounds, |sound| sound.as_ref().into()),
            fonts: named(&assets.fonts, |font| font.as_ref().into()),
            models: named(&assets.models, |model| v2::Model::store(model, sheets)),
            data: named(&assets.data, |value| value.into()),
        }
    }
}

impl v2::Image {
    pub fn store(image: &video::Image, sheets: &mut Sheets) -> Self {
        let frames_of = sheets.number_of(&image.frames);
        Self {
            frames: if frames_of.is_some() { Vec::new() } else { list(&sheets.add(image.frames.clone())) },
            frames_of,
            durations: image.durations.clone(),
            animations: keyed(&image.animations),
            slices: image.slices.iter().map(|(name, keys)| (name.clone(), list(keys))).collect(),
        }
    }
}

impl From<&video::Texture> for v2::Texture {
    fn from(texture: &video::Texture) -> Self {
        let format = match texture.format() {
            TextureFormat::Paletted4(_) => v2::Format::Paletted4,
            TextureFormat::Paletted8(_) => v2::Format::Paletted8,
            TextureFormat::Rgb565 => v2::Format::Rgb565,
            TextureFormat::Argb1555 => v2::Format::Argb1555,
            TextureFormat::Argb4444 => v2::Format::Argb4444,
        };
        let entry = |texel: &video::Texel| v2::PaletteEntry { color: texel.color.0, alpha: texel.alpha };
        Self {
            size: texture.size().as_u16vec2().into(),
            format,
            palette: texture.palette().iter().map(entry).collect(),
            texels: ByteBuf::from(texture.data()),
        }
    }
}

impl From<&video::Animation> for v2::Animation {
    fn from(animation: &video::Animation) -> Self {
        Self { steps: animation.steps().iter().copied().collect(), playback: (&animation.playback).into() }
    }
}

impl From<&video::Playback> for v2::Playback {
    fn from(playback: &video::Playback) -> Self {
        match *playback {
            video::Playback::Loop => Self::Loop,
            video::Playback::Once => Self::Once,
        }
    }
}

impl From<&video::Slice> for v2::Slice {
    fn from(slice: &video::Slice) -> Self {
        Self {
            from_frame: slice.from_frame,
            bounds: rect(slice.bounds),
            center: slice.center.map(rect),
            pivot: slice.pivot.map(Into::into),
        }
    }
}

impl From<&audio::Sound> for v2::Sound {
    fn from(sound: &audio::Sound) -> Self {
        let samples = if sound.adpcm.is_some() { &[][..] } else { &sound.samples };
        Self {
            layout: (&sound.layout).into(),
            samples: samples.iter().copied().collect(),
            adpcm: sound.adpcm.clone().map(Into::into),
        }
    }
}

impl From<&audio::Layout> for v2::Layout {
    fn from(layout: &audio::Layout) -> Self {
        Self {
            rate: layout.rate,
            channels: layout.channels,
            frames: layout.frames,
            loop_start: layout.loop_start,
            loop_end: layout.loop_end,
        }
    }
}

impl From<&video::Font> for v2::Font {
    fn from(font: &video::Font) -> Self {
        Self { file: ByteBuf::from(font.file()), size: font.default_size, bitmaps: font.bitmaps().map(Into::into) }
    }
}

impl From<&video::Bitmaps> for v2::Bitmaps {
    fn from(bitmaps: &video::Bitmaps) -> Self {
        let glyph = |&video::Glyph { character, offset: [x, y], advance }| (character.into(), [x, y, advance]);
        Self {
            frames: list(&bitmaps.image.frames),
            glyphs: bitmaps.glyphs.iter().map(glyph).collect(),
            kerning: bitmaps.kerning.iter().map(|(&pair, &pixels)| (pair, pixels)).collect(),
            size: bitmaps.size,
            ascent: bitmaps.ascent,
            line_height: bitmaps.line_height,
        }
    }
}

impl From<&video::ModelVertex> for v2::Vertex {
    fn from(vertex: &video::ModelVertex) -> Self {
        Self {
            position: vertex.position.into(),
            normal: vertex.normal.into(),
            uv: vertex.uv.into(),
            color: vertex.color,
        }
    }
}

impl From<&Value> for v2::Value {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Integer(value) => Self::Integer(*value),
            Value::Float(value) => Self::Float(*value),
            Value::Text(text) => Self::Text(text.clone().into()),
            Value::Table(entries) => {
                Self::Table(entries.iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        }
    }
}

impl v2::Bundle {
    pub fn store(bundle: &cart::Bundle, sheets: &mut Sheets) -> Self {
        Self {
            assets: v2::Assets::store(&bundle.assets, sheets),
            areas: bundle.level.areas.iter().map(|area| area.as_ref().into()).collect(),
            tilesets: bundle.level.tilesets.iter().map(|tileset| v2::Tileset::store(tileset, sheets)).collect(),
        }
    }
}

impl From<&map::Area> for v2::Area {
    fn from(area: &map::Area) -> Self {
        Self {
            name: area.name.clone(),
            class: area.class.clone(),
            grid: (&area.grid).into(),
            cells: rect(area.cells),
            bounds: rect(area.bounds),
            world_position: area.world_position.into(),
            background: area.background,
            parallax_origin: area.parallax_origin.into(),
            tilesets: area.tilesets.clone(),
            tile_reach: rect(area.tile_reach),
            model: area.model.clone(),
            layers: list(&area.layers),
            properties: keyed(&area.properties),
        }
    }
}

impl From<&map::Grid> for v2::Grid {
    fn from(grid: &map::Grid) -> Self {
        Self { projection: (&grid.projection).into(), cell: grid.cell.into(), rounds_as_tiled: grid.rounds_as_tiled }
    }
}

impl From<&map::Projection> for v2::Projection {
    fn from(projection: &map::Projection) -> Self {
        match *projection {
            map::Projection::Orthogonal(map::RenderOrder { leftwards, upwards }) => {
                Self::Orthogonal { leftwards, upwards }
            }
            map::Projection::Isometric { rows } => Self::Isometric { rows },
            map::Projection::Staggered { axis, even } => Self::Staggered { axis: (&axis).into(), even },
            map::Projection::Hexagonal { axis, even, side } => Self::Hexagonal { axis: (&axis).into(), even, side },
        }
    }
}

impl From<&map::Axis> for v2::Axis {
    fn from(axis: &map::Axis) -> Self {
        match *axis {
            map::Axis::X => Self::X,
            map::Axis::Y => Self::Y,
        }
    }
}

impl From<&map::Layer> for v2::Layer {
    fn from(layer: &map::Layer) -> Self {
        Self {
            name: layer.name.clone(),
            groups: layer.groups.clone(),
            class: layer.class.clone(),
            visible: layer.visible,
            front: layer.front,
            offset: layer.offset.into(),
            parallax: layer.parallax.into(),
            repeat: layer.repeat,
            blend: (&layer.style.blend).into(),
            alpha: layer.style.alpha,
            tint: layer.style.tint,
            flash: layer.style.flash,
            flash_color: layer.style.flash_color,
            properties: keyed(&layer.properties),
            content: (&layer.content).into(),
        }
    }
}

impl From<&video::Blend> for v2::Blend {
    fn from(blend: &video::Blend) -> Self {
        match *blend {
            video::Blend::Alpha => Self::Alpha,
            video::Blend::Add => Self::Add,
            video::Blend::Subtract => Self::Subtract,
            video::Blend::Multiply => Self::Multiply,
            video::Blend::Screen => Self::Screen,
        }
    }
}

impl From<&map::Content> for v2::Content {
    fn from(content: &map::Content) -> Self {
        match content {
            map::Content::Tiles(tiles) => Self::Tiles(Box::new(tiles.as_ref().into())),
            map::Content::Image(tileset, size) => Self::Image { tileset: *tileset, size: size.to_array() },
            map::Content::Objects(objects) => Self::Objects(list(objects)),
        }
    }
}

impl From<&map::Tiles> for v2::Tiles {
    fn from(tiles: &map::Tiles) -> Self {
        Self {
            grid: (&tiles.grid).into(),
            cells: (&tiles.cells).into(),
            loose: tiles.loose.iter().map(v2::LooseTile::from).collect(),
            values: (&tiles.values).into(),
            one_way_values: tiles.one_way_values.clone(),
        }
    }
}

impl From<&map::Cells> for v2::Cells {
    fn from(cells: &map::Cells) -> Self {
        let chunk = |chunk: map::Chunk| v2::Chunk { at: chunk.at.into(), cells: ByteBuf::from(chunk.cells) };
        Self {
            tiles: cells.tiles().iter().copied().collect(),
            flags: cells.flags().bits(),
            chunks: cells.chunks().into_iter().map(chunk).collect(),
        }
    }
}

impl From<&map::LooseTile> for v2::LooseTile {
    fn from(loose: &map::LooseTile) -> Self {
        Self { at: loose.at.into(), tile: loose.cell.tile, flags: loose.cell.flags.bits(), alpha: loose.alpha }
    }
}

impl From<&map::Object> for v2::Object {
    fn from(object: &map::Object) -> Self {
        Self {
            id: object.id,
            name: object.name.clone(),
            class: object.class.clone(),
            center: object.center.into(),
            size: object.size.into(),
            angle: object.angle,
            outline: (&object.outline).into(),
            tile: object.tile.map(|cell| v2::Cell { tile: cell.tile, flags: cell.flags.bits() }),
            visible: object.visible,
            alpha: object.alpha,
            properties: keyed(&object.properties),
        }
    }
}

impl From<&map::Outline> for v2::Outline {
    fn from(outline: &map::Outline) -> Self {
        let points = outline.points().iter().map(|point| point.to_array());
        match outline {
            map::Outline::Box => Self::Box,
            map::Outline::Ellipse => Self::Ellipse,
            map::Outline::Point => Self::Point,
            map::Outline::Polygon(_) => Self::Polygon(points.collect()),
            map::Outline::Polyline(_) => Self::Polyline(points.collect()),
        }
    }
}

impl v2::Tileset {
    fn store(tileset: &map::Tileset, sheets: &mut Sheets) -> Self {
        Self {
            name: tileset.name.clone(),
            image: v2::Image::store(&tileset.image, sheets),
            offset: tileset.offset.into(),
            fit_to_cell: tileset.fit.to_cell,
            keep_aspect: tileset.fit.keep_aspect,
            keep_size: tileset.fit.keep_size,
            tiles: keyed(&tileset.tiles),
        }
    }
}

impl From<&map::Tile> for v2::Tile {
    fn from(tile: &map::Tile) -> Self {
        Self {
            class: tile.class.clone(),
            properties: keyed(&tile.properties),
            animation: tile.animation.as_ref().map(Into::into),
            shapes: list(&tile.shapes),
        }
    }
}
