//! From the types of version 1 to those of version 2, which are then checked and loaded like any others.

use std::collections::BTreeMap;

use super::{assets, directory, level};
use crate::cart::v2;

fn map<Key: Ord, Old, New: From<Old>>(old: BTreeMap<Key, Old>) -> BTreeMap<Key, New> {
    old.into_iter().map(|(key, item)| (key, item.into())).collect()
}

fn list<Old, New: From<Old>>(old: Vec<Old>) -> Vec<New> {
    old.into_iter().map(New::from).collect()
}

impl From<directory::Directory> for v2::Directory {
    fn from(old: directory::Directory) -> Self {
        Self {
            edition: 1,
            needs: Vec::new(),
            title: old.title,
            author: old.author,
            id: old.id,
            screen: old.screen,
            fullscreen: false,
            icon: None,
            shared: old.shared.into(),
            levels: map(old.levels),
            music: map(old.music),
        }
    }
}

impl From<directory::Section> for v2::Section {
    fn from(old: directory::Section) -> Self {
        Self { offset: old.offset, packed_bytes: old.packed_bytes, bytes: old.bytes, checksum: old.checksum }
    }
}

impl From<directory::Music> for v2::Music {
    fn from(old: directory::Music) -> Self {
        Self { layout: old.layout.into(), pages: list(old.pages) }
    }
}

impl From<assets::Assets> for v2::Assets {
    fn from(old: assets::Assets) -> Self {
        Self {
            scripts: old.scripts.into_iter().map(|(name, source)| (name, v2::Script { source })).collect(),
            images: map(old.images),
            sounds: map(old.sounds),
            fonts: map(old.fonts),
            models: map(old.models),
            data: Default::default(),
        }
    }
}

impl From<assets::Image> for v2::Image {
    fn from(old: assets::Image) -> Self {
        Self {
            frames: list(old.frames),
            frames_of: None,
            durations: old.durations,
            animations: map(old.animations),
            slices: old.slices.into_iter().map(|(name, keys)| (name, list(keys))).collect(),
        }
    }
}

impl From<assets::Texture> for v2::Texture {
    fn from(old: assets::Texture) -> Self {
        let (format, palette) = match old.format {
            assets::Format::Paletted4(palette) => (v2::Format::Paletted4, palette),
            assets::Format::Paletted8(palette) => (v2::Format::Paletted8, palette),
            assets::Format::Rgb565 => (v2::Format::Rgb565, Vec::new()),
            assets::Format::Argb1555 => (v2::Format::Argb1555, Vec::new()),
            assets::Format::Argb4444 => (v2::Format::Argb4444, Vec::new()),
        };
        let palette = palette.iter().map(|entry| v2::PaletteEntry { color: entry.color, alpha: entry.alpha }).collect();
        Self { size: [old.width, old.height], format, palette, texels: old.texels }
    }
}

impl From<assets::Animation> for v2::Animation {
    fn from(old: assets::Animation) -> Self {
        Self { steps: old.steps.into_iter().collect(), playback: old.playback.into() }
    }
}

impl From<assets::Playback> for v2::Playback {
    fn from(old: assets::Playback) -> Self {
        match old {
            assets::Playback::Loop => Self::Loop,
            assets::Playback::Once => Self::Once,
        }
    }
}

impl From<assets::Slice> for v2::Slice {
    fn from(old: assets::Slice) -> Self {
        Self { from_frame: old.from_frame, bounds: old.bounds, center: old.center, pivot: old.pivot }
    }
}

impl From<assets::Sound> for v2::Sound {
    fn from(old: assets::Sound) -> Self {
        Self { layout: old.layout.into(), samples: old.samples.into_iter().collect(), adpcm: None }
    }
}

impl From<assets::Layout> for v2::Layout {
    fn from(old: assets::Layout) -> Self {
        Self {
            rate: old.rate,
            channels: old.channels,
            frames: old.frames,
            loop_start: old.loop_start,
            loop_end: old.loop_end,
        }
    }
}

impl From<assets::Font> for v2::Font {
    fn from(old: assets::Font) -> Self {
        Self { file: old.file, size: old.size, bitmaps: None }
    }
}

impl From<assets::Model> for v2::Model {
    fn from(old: assets::Model) -> Self {
        Self { parts: list(old.parts), ..Self::default() }
    }
}

impl From<assets::Part> for v2::Part {
    fn from(old: assets::Part) -> Self {
        Self {
            image: old.image.map(Into::into),
            vertices: old.vertices.into_iter().map(v2::Vertex::from).collect(),
            triangles: old.triangles.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl From<assets::Vertex> for v2::Vertex {
    fn from(old: assets::Vertex) -> Self {
        Self { position: old.position, normal: old.normal, uv: old.uv, color: old.color }
    }
}

impl From<level::Value> for v2::Value {
    fn from(old: level::Value) -> Self {
        match old {
            level::Value::Bool(value) => Self::Bool(value),
            level::Value::Integer(value) => Self::Integer(value),
            level::Value::Float(value) => Self::Float(value),
            level::Value::Text(value) => Self::Text(value),
            level::Value::Table(entries) => {
                Self::Table(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        }
    }
}

impl From<level::Bundle> for v2::Bundle {
    fn from(old: level::Bundle) -> Self {
        Self { assets: old.assets.into(), areas: list(old.areas), tilesets: list(old.tilesets) }
    }
}

impl From<level::Area> for v2::Area {
    fn from(old: level::Area) -> Self {
        Self {
            name: old.name,
            class: old.class,
            grid: old.grid.into(),
            cells: old.cells,
            bounds: old.bounds,
            world_position: old.world_position,
            background: old.background,
            parallax_origin: old.parallax_origin,
            tilesets: old.tilesets,
            tile_reach: old.tile_reach,
            model: None,
            layers: list(old.layers),
            properties: map(old.properties),
        }
    }
}

impl From<level::Grid> for v2::Grid {
    fn from(old: level::Grid) -> Self {
        Self { projection: old.projection.into(), cell: old.cell, rounds_as_tiled: false }
    }
}

impl From<level::Projection> for v2::Projection {
    fn from(old: level::Projection) -> Self {
        match old {
            level::Projection::Orthogonal { leftwards, upwards } => Self::Orthogonal { leftwards, upwards },
            level::Projection::Isometric { rows } => Self::Isometric { rows },
            level::Projection::Staggered { axis, even } => Self::Staggered { axis: axis.into(), even },
            level::Projection::Hexagonal { axis, even, side } => Self::Hexagonal { axis: axis.into(), even, side },
        }
    }
}

impl From<level::Axis> for v2::Axis {
    fn from(old: level::Axis) -> Self {
        match old {
            level::Axis::X => Self::X,
            level::Axis::Y => Self::Y,
        }
    }
}

impl From<level::Layer> for v2::Layer {
    fn from(old: level::Layer) -> Self {
        Self {
            name: old.name,
            groups: old.groups,
            class: old.class,
            visible: old.visible,
            front: old.front,
            offset: old.offset,
            parallax: old.parallax,
            repeat: old.repeat,
            blend: old.blend.into(),
            alpha: old.alpha,
            tint: old.tint,
            flash: old.flash,
            flash_color: old.flash_color,
            properties: map(old.properties),
            content: old.content.into(),
        }
    }
}

impl From<level::Blend> for v2::Blend {
    fn from(old: level::Blend) -> Self {
        match old {
            level::Blend::Alpha => Self::Alpha,
            level::Blend::Add => Self::Add,
            level::Blend::Subtract => Self::Subtract,
            level::Blend::Multiply => Self::Multiply,
            level::Blend::Screen => Self::Screen,
        }
    }
}

impl From<level::Content> for v2::Content {
    fn from(old: level::Content) -> Self {
        match old {
            level::Content::Tiles(tiles) => Self::Tiles(Box::new((*tiles).into())),
            level::Content::Image { tileset, size } => Self::Image { tileset, size },
            level::Content::Objects(objects) => Self::Objects(list(objects)),
        }
    }
}

impl From<level::Tiles> for v2::Tiles {
    fn from(old: level::Tiles) -> Self {
        Self {
            grid: old.grid.into(),
            cells: old.cells.into(),
            loose: old.loose.into_iter().map(v2::LooseTile::from).collect(),
            values: old.values.into(),
            one_way_values: old.one_way_values,
        }
    }
}

impl From<level::Cells> for v2::Cells {
    fn from(old: level::Cells) -> Self {
        Self { tiles: old.tiles.into_iter().collect(), flags: old.flags, chunks: list(old.chunks) }
    }
}

impl From<level::Chunk> for v2::Chunk {
    fn from(old: level::Chunk) -> Self {
        let mut cells = old.cells.into_vec();
        cells.truncate(cells.len().saturating_sub(level::CHUNK_PADDING));
        Self { at: old.at, cells: cells.into() }
    }
}

impl From<level::LooseTile> for v2::LooseTile {
    fn from(old: level::LooseTile) -> Self {
        Self { at: old.at, tile: old.cell.tile, flags: old.cell.flags, alpha: old.alpha }
    }
}

impl From<level::Cell> for v2::Cell {
    fn from(old: level::Cell) -> Self {
        Self { tile: old.tile, flags: old.flags }
    }
}

impl From<level::Object> for v2::Object {
    fn from(old: level::Object) -> Self {
        Self {
            id: old.id,
            name: old.name,
            class: old.class,
            center: old.center,
            size: old.size,
            angle: old.angle,
            outline: old.outline.into(),
            tile: old.tile.map(Into::into),
            visible: old.visible,
            alpha: old.alpha,
            properties: map(old.properties),
        }
    }
}

impl From<level::Outline> for v2::Outline {
    fn from(old: level::Outline) -> Self {
        match old {
            level::Outline::Box => Self::Box,
            level::Outline::Ellipse => Self::Ellipse,
            level::Outline::Point => Self::Point,
            level::Outline::Polygon(points) => Self::Polygon(points),
            level::Outline::Polyline(points) => Self::Polyline(points),
        }
    }
}

impl From<level::Tileset> for v2::Tileset {
    fn from(old: level::Tileset) -> Self {
        Self {
            name: old.name,
            image: old.image.into(),
            offset: old.offset,
            fit_to_cell: old.fit_to_cell,
            keep_aspect: old.keep_aspect,
            keep_size: false,
            tiles: map(old.tiles),
        }
    }
}

impl From<level::Tile> for v2::Tile {
    fn from(old: level::Tile) -> Self {
        Self {
            class: old.class,
            properties: map(old.properties),
            animation: old.animation.map(Into::into),
            shapes: list(old.shapes),
        }
    }
}
