//! From the stored types to those that run. Nothing from a file reaches the machine but through the checks here.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Sheets;
use crate::audio::codec::PAGE_FRAMES;
use crate::cart::{self, Catalog, Manifest, container, directory, v2};
use crate::edition::Edition;
use crate::value::{MAX_DEPTH, Value};
use crate::video::{MAX_TEXT_SIZE, TextureFormat};
use crate::{audio, map, video};

/// A stored type that may make no sense. Those that always do have `From` instead.
pub trait Load {
    type Running;

    fn load(self) -> Option<Self::Running>;
}

impl<T: Load> Load for Vec<T> {
    type Running = Vec<T::Running>;

    fn load(self) -> Option<Self::Running> {
        self.into_iter().map(T::load).collect()
    }
}

impl<Key: Ord, T: Load> Load for BTreeMap<Key, T> {
    type Running = BTreeMap<Key, T::Running>;

    fn load(self) -> Option<Self::Running> {
        self.into_iter().map(|(key, item)| Some((key, item.load()?))).collect()
    }
}

impl<T: Load> Load for Option<T> {
    type Running = Option<T::Running>;

    fn load(self) -> Option<Self::Running> {
        self.map_or(Some(None), |item| item.load().map(Some))
    }
}

fn list<Stored, Running: From<Stored>>(items: Vec<Stored>) -> Vec<Running> {
    items.into_iter().map(Running::from).collect()
}

fn catalog<Stored, Running>(
    items: BTreeMap<String, Stored>,
    mut load: impl FnMut(Stored) -> Option<Running>,
) -> Option<Catalog<Running>> {
    items
        .into_iter()
        .map(|(name, item)| Some((name, load(item)?)))
        .collect::<Option<BTreeMap<_, _>>>()
        .map(Catalog::from)
}

fn rect([left, top, right, bottom]: v2::Rect) -> video::Rect {
    video::Rect { left, top, right, bottom }
}

impl Load for v2::Directory {
    type Running = directory::Directory;

    fn load(self) -> Option<Self::Running> {
        let screen = self.screen.into();
        if !Manifest::can_have_screen(screen) {
            return None;
        }
        let edition = Edition::from_number(self.edition)?;
        let icon = match self.icon {
            Some(icon) => Some(cart::Icon::new(icon.side, icon.rgba.into_vec())?),
            None => None,
        };
        let Self { title, author, id, fullscreen, .. } = self;
        Some(directory::Directory {
            manifest: Manifest { title, author, id, screen, edition, fullscreen, icon },
            shared: self.shared.into(),
            levels: catalog(self.levels, |section| Some(section.into()))?,
            music: catalog(self.music, Load::load)?,
        })
    }
}

impl From<v2::Section> for container::Section {
    fn from(stored: v2::Section) -> Self {
        Self {
            offset: stored.offset,
            packed_bytes: stored.packed_bytes,
            bytes: stored.bytes,
            checksum: stored.checksum,
        }
    }
}

impl Load for v2::Music {
    type Running = directory::Music;

    fn load(self) -> Option<Self::Running> {
        let layout = self.layout.load()?;
        let pages_add_up = self.pages.len() == layout.frames.div_ceil(PAGE_FRAMES) as usize;
        pages_add_up.then(|| directory::Music { layout, pages: list(self.pages) })
    }
}

impl v2::Assets {
    pub fn load_with(self, sheets: &mut Sheets) -> Option<cart::Assets> {
        Some(cart::Assets {
            scripts: catalog(self.scripts, |script| Some(script.source.into_vec()))?,
            images: catalog(self.images, |image| image.load_with(sheets).filter(|image| !image.frames.is_empty()))?,
            sounds: catalog(self.sounds, |sound| sound.load().map(Arc::new))?,
            fonts: catalog(self.fonts, |font| font.load().map(Arc::new))?,
            models: catalog(self.models, |model| model.load_with(sheets))?,
            data: catalog(self.data, Load::load)?,
        })
    }
}

impl v2::Image {
    /// Only a tileset's image may have no frames.
    pub fn load_with(self, sheets: &mut Sheets) -> Option<Arc<video::Image>> {
        let frames = match self.frames_of {
            Some(number) => sheets.get(number)?.clone(),
            None => sheets.add(self.frames.load()?.into()),
        };
        let image = video::Image {
            frames,
            durations: self.durations,
            animations: self.animations.load()?,
            slices: self.slices.into_iter().map(|(name, keys)| (name, video::Slice::in_order(list(keys)))).collect(),
        };
        image.is_valid().then(|| Arc::new(image))
    }
}

impl Load for v2::Texture {
    type Running = video::Texture;

    fn load(self) -> Option<Self::Running> {
        let texel = |entry: v2::PaletteEntry| video::Texel { color: video::Color(entry.color), alpha: entry.alpha };
        let palette = self.palette.unpack()?.map(texel);
        let format = match self.format {
            v2::Format::Paletted4 => TextureFormat::Paletted4(palette.collect()),
            v2::Format::Paletted8 => TextureFormat::Paletted8(palette.collect()),
            v2::Format::Rgb565 => TextureFormat::Rgb565,
            v2::Format::Argb1555 => TextureFormat::Argb1555,
            v2::Format::Argb4444 => TextureFormat::Argb4444,
        };
        let [width, height] = self.size;
        video::Texture::from_data(width, height, format, self.texels.into_vec())
    }
}

impl Load for v2::Animation {
    type Running = video::Animation;

    fn load(self) -> Option<Self::Running> {
        Some(video::Animation::new(self.steps.unpack()?.collect(), self.playback.into()))
    }
}

impl From<v2::Playback> for video::Playback {
    fn from(stored: v2::Playback) -> Self {
        match stored {
            v2::Playback::Loop => Self::Loop,
            v2::Playback::Once => Self::Once,
        }
    }
}

impl From<v2::Slice> for video::Slice {
    fn from(stored: v2::Slice) -> Self {
        Self {
            from_frame: stored.from_frame,
            bounds: rect(stored.bounds),
            center: stored.center.map(rect),
            pivot: stored.pivot.map(Into::into),
        }
    }
}

impl Load for v2::Sound {
    type Running = audio::Sound;

    fn load(self) -> Option<Self::Running> {
        let sound = match self.adpcm {
            Some(bytes) => audio::Sound::from_adpcm(self.layout.load()?, bytes.into_vec())?,
            None => audio::Sound::new(self.layout.load()?, self.samples.unpack()?.collect()),
        };
        sound.is_valid().then_some(sound)
    }
}

impl Load for v2::Layout {
    type Running = audio::Layout;

    fn load(self) -> Option<Self::Running> {
        let layout = audio::Layout {
            rate: self.rate,
            channels: self.channels,
            frames: self.frames,
            loop_start: self.loop_start,
            loop_end: self.loop_end,
        };
        layout.is_valid().then_some(layout)
    }
}

impl Load for v2::Font {
    type Running = video::Font;

    fn load(self) -> Option<Self::Running> {
        let size = self.size.clamp(1, MAX_TEXT_SIZE);
        match self.bitmaps.load()? {
            Some(bitmaps) => Some(video::Font::of_bitmaps(bitmaps, size)),
            None => video::Font::new(self.file.into_vec(), size).ok(),
        }
    }
}

impl Load for v2::Bitmaps {
    type Running = video::Bitmaps;

    fn load(self) -> Option<Self::Running> {
        let glyph = |(code, [x, y, advance]): (u32, [i16; 3])| {
            Some(video::Glyph { character: char::from_u32(code)?, offset: [x, y], advance })
        };
        let bitmaps = video::Bitmaps {
            image: Arc::new(video::Image::from_frames(self.frames.load()?)),
            glyphs: self.glyphs.unpack()?.map(glyph).collect::<Option<_>>()?,
            kerning: self.kerning.unpack()?.collect(),
            size: self.size,
            ascent: self.ascent,
            line_height: self.line_height,
        };
        bitmaps.is_valid().then_some(bitmaps)
    }
}

impl From<v2::Vertex> for video::ModelVertex {
    fn from(stored: v2::Vertex) -> Self {
        Self {
            position: stored.position.into(),
            normal: stored.normal.into(),
            uv: stored.uv.into(),
            color: stored.color,
        }
    }
}

impl Load for v2::Value {
    type Running = Value;

    fn load(self) -> Option<Self::Running> {
        load_value(self, 0)
    }
}

/// `depth` is the number of tables around it.
fn load_value(stored: v2::Value, depth: usize) -> Option<Value> {
    Some(match stored {
        v2::Value::Bool(value) => Value::Bool(value),
        v2::Value::Integer(value) => Value::Integer(value),
        v2::Value::Float(value) => Value::Float(value),
        v2::Value::Text(text) => Value::Text(text.into_vec()),
        v2::Value::Table(_) if depth == MAX_DEPTH => return None,
        v2::Value::Table(entries) => {
            let entry = |(key, value)| Some((load_value(key, depth + 1)?, load_value(value, depth + 1)?));
            Value::Table(entries.into_iter().map(entry).collect::<Option<_>>()?)
        }
    })
}

impl v2::Bundle {
    pub fn load_with(self, sheets: &mut Sheets) -> Option<cart::Bundle> {
        let assets = self.assets.load_with(sheets)?;
        let areas = self.areas.load()?.into_iter().map(Arc::new).collect();
        let tilesets = self.tilesets.into_iter().map(|tileset| tileset.load_with(sheets)).collect::<Option<_>>()?;
        let level = map::Level { areas, tilesets };
        level.is_valid().then_some(cart::Bundle { assets, level })
    }
}

impl Load for v2::Area {
    type Running = map::Area;

    fn load(self) -> Option<Self::Running> {
        Some(map::Area {
            name: self.name,
            class: self.class,
            grid: self.grid.into(),
            cells: rect(self.cells),
            bounds: rect(self.bounds),
            world_position: self.world_position.into(),
            background: self.background,
            parallax_origin: self.parallax_origin.into(),
            tilesets: self.tilesets,
            tile_reach: rect(self.tile_reach),
            model: self.model,
            layers: self.layers.load()?,
            properties: self.properties.load()?,
        })
    }
}

impl From<v2::Grid> for map::Grid {
    fn from(stored: v2::Grid) -> Self {
        Self { projection: stored.projection.into(), cell: stored.cell.into(), rounds_as_tiled: stored.rounds_as_tiled }
    }
}

impl From<v2::Projection> for map::Projection {
    fn from(stored: v2::Projection) -> Self {
        match stored {
            v2::Projection::Orthogonal { leftwards, upwards } => {
                Self::Orthogonal(map::RenderOrder { leftwards, upwards })
            }
            v2::Projection::Isometric { rows } => Self::Isometric { rows },
            v2::Projection::Staggered { axis, even } => Self::Staggered { axis: axis.into(), even },
            v2::Projection::Hexagonal { axis, even, side } => Self::Hexagonal { axis: axis.into(), even, side },
        }
    }
}

impl From<v2::Axis> for map::Axis {
    fn from(stored: v2::Axis) -> Self {
        match stored {
            v2::Axis::X => Self::X,
            v2::Axis::Y => Self::Y,
        }
    }
}

impl Load for v2::Layer {
    type Running = map::Layer;

    fn load(self) -> Option<Self::Running> {
        Some(map::Layer {
            name: self.name,
            groups: self.groups,
            class: self.class,
            visible: self.visible,
            front: self.front,
            offset: self.offset.into(),
            parallax: self.parallax.into(),
            repeat: self.repeat,
            style: video::Style {
                blend: self.blend.into(),
                alpha: self.alpha,
                tint: self.tint,
                flash: self.flash,
                flash_color: self.flash_color,
            },
            properties: self.properties.load()?,
            content: self.content.load()?,
        })
    }
}

impl From<v2::Blend> for video::Blend {
    fn from(stored: v2::Blend) -> Self {
        match stored {
            v2::Blend::Alpha => Self::Alpha,
            v2::Blend::Add => Self::Add,
            v2::Blend::Subtract => Self::Subtract,
            v2::Blend::Multiply => Self::Multiply,
            v2::Blend::Screen => Self::Screen,
        }
    }
}

impl Load for v2::Content {
    type Running = map::Content;

    fn load(self) -> Option<Self::Running> {
        Some(match self {
            Self::Tiles(tiles) => map::Content::Tiles(Arc::new(tiles.load()?)),
            Self::Image { tileset, size } => map::Content::Image(tileset, size.into()),
            Self::Objects(objects) => map::Content::Objects(Arc::new(objects.load()?)),
        })
    }
}

impl Load for v2::Tiles {
    type Running = map::Tiles;

    fn load(self) -> Option<Self::Running> {
        Some(map::Tiles {
            grid: self.grid.into(),
            cells: self.cells.load()?,
            loose: self.loose.unpack()?.map(Into::into).collect(),
            values: self.values.load()?,
            one_way_values: self.one_way_values,
        })
    }
}

impl Load for v2::Cells {
    type Running = map::Cells;

    fn load(self) -> Option<Self::Running> {
        let chunks = self.chunks.iter().map(|chunk| map::Chunk { at: chunk.at.into(), cells: &chunk.cells });
        map::Cells::from_chunks(self.tiles.unpack()?.collect(), map::CellFlags::from_bits_truncate(self.flags), chunks)
    }
}

impl From<v2::LooseTile> for map::LooseTile {
    fn from(stored: v2::LooseTile) -> Self {
        Self {
            at: stored.at.into(),
            cell: v2::Cell { tile: stored.tile, flags: stored.flags }.into(),
            alpha: stored.alpha,
        }
    }
}

impl From<v2::Cell> for map::Cell {
    fn from(stored: v2::Cell) -> Self {
        Self { tile: stored.tile, flags: map::CellFlags::from_bits_truncate(stored.flags) }
    }
}

impl Load for v2::Object {
    type Running = map::Object;

    fn load(self) -> Option<Self::Running> {
        Some(map::Object {
            id: self.id,
            name: self.name,
            class: self.class,
            center: self.center.into(),
            size: self.size.into(),
            angle: self.angle,
            outline: self.outline.into(),
            tile: self.tile.map(Into::into),
            visible: self.visible,
            alpha: self.alpha,
            properties: self.properties.load()?,
            is_spawned: false,
        })
    }
}

impl From<v2::Outline> for map::Outline {
    fn from(stored: v2::Outline) -> Self {
        match stored {
            v2::Outline::Box => Self::Box,
            v2::Outline::Ellipse => Self::Ellipse,
            v2::Outline::Point => Self::Point,
            v2::Outline::Polygon(points) => Self::Polygon(list(points)),
            v2::Outline::Polyline(points) => Self::Polyline(list(points)),
        }
    }
}

impl v2::Tileset {
    fn load_with(self, sheets: &mut Sheets) -> Option<map::Tileset> {
        Some(map::Tileset {
            name: self.name,
            image: self.image.load_with(sheets)?,
            offset: self.offset.into(),
            fit: map::Fit { to_cell: self.fit_to_cell, keep_aspect: self.keep_aspect, keep_size: self.keep_size },
            tiles: self.tiles.load()?,
        })
    }
}

impl Load for v2::Tile {
    type Running = map::Tile;

    fn load(self) -> Option<Self::Running> {
        Some(map::Tile {
            class: self.class,
            properties: self.properties.load()?,
            animation: self.animation.load()?,
            shapes: self.shapes.load()?,
        })
    }
}
