//! Aseprite's own files. The crates for them lack the z-index of cels, flipped tiles and reverse ping-pong.

mod blend;
mod compose;
mod parse;

use std::collections::BTreeMap;
use std::path::Path;

use glam::IVec2;

use super::Result;
use super::files::{Files, error_in};
use crate::edition::Edition;
use crate::video::{Animation, Image, Playback, Rgba, Slice};
use crate::wording::unknown;

type Outcome<T> = std::result::Result<T, String>;

#[derive(Default)]
pub struct Sprite {
    size: IVec2,
    /// 4 for RGBA, 2 for grey and alpha, 1 for an index.
    pixel_bytes: usize,
    transparent_index: u8,
    /// Whether a group is drawn apart, and then with its own blend mode and opacity.
    composes_groups: bool,
    /// Whether a cel's z-index steps over only the layers beside its own, and not those inside other groups too.
    z_index_counts_siblings: bool,
    /// From before frames had durations of their own. It is for a frame that gives none.
    usual_milliseconds: u16,
    layers: Vec<Layer>,
    frames: Vec<Frame>,
    tilesets: BTreeMap<u32, Tileset>,
    tags: Vec<Tag>,
    slices: BTreeMap<String, Vec<Slice>>,
    /// Bytes unpacked and pixels drawn so far, which bound the cost of a crafted file.
    work: std::cell::Cell<u64>,
}

struct Layer {
    name: String,
    visible: bool,
    is_group: bool,
    is_background: bool,
    parent: Option<usize>,
    blend: u16,
    opacity: u8,
    tileset: Option<u32>,
}

#[derive(Default)]
struct Frame {
    milliseconds: u16,
    palette: std::rc::Rc<Vec<Rgba>>,
    /// By layer.
    cels: BTreeMap<usize, Cel>,
}

#[derive(Clone)]
struct Cel {
    at: IVec2,
    opacity: u8,
    z_index: i16,
    /// In pixels, or for a tilemap, in tiles.
    size: IVec2,
    data: std::rc::Rc<[u8]>,
    is_compressed: bool,
    /// A tilemap's bytes for each tile, and its masks for the tile's id and its x, y and diagonal flips.
    tile_format: Option<(usize, [u32; 4])>,
}

struct Tileset {
    tile_size: IVec2,
    /// The tiles, one under another.
    pixels: Vec<u8>,
}

struct Tag {
    name: String,
    frames: std::ops::RangeInclusive<u32>,
    reversed: bool,
    ping_pong: bool,
    /// 0 is for ever.
    repeats: u16,
}

/// With `layers`, those and what they hold are shown, in place of the visible ones.
pub fn read(files: &Files, path: &Path, layers: Option<&[String]>) -> Result<Sprite> {
    let warn = |warning: &str| files.warn(path.display(), warning);
    let mut sprite = parse::parse(&files.read(path)?, &warn).map_err(|problem| error_in(path, problem))?;
    sprite.follow_edition(files, path);
    layers.map(|names| sprite.show_only(names)).transpose().map_err(|problem| error_in(path, problem))?;
    Ok(sprite)
}

impl Sprite {
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    fn follow_edition(&mut self, files: &Files, path: &Path) {
        let follows = |instead| files.follows(Edition::follows_aseprite_closely, path, instead);
        let has_z_index = self.frames.iter().flat_map(|frame| frame.cels.values()).any(|cel| cel.z_index != 0);
        let has_groups = self.composes_groups && self.layers.iter().any(|layer| layer.is_group);
        self.z_index_counts_siblings =
            has_z_index && has_groups && follows("a cel's z-index counts the layers of other groups");
        for frame in &mut self.frames {
            if frame.milliseconds == 0 && follows("a frame without a duration does not take the file's speed") {
                frame.milliseconds = self.usual_milliseconds;
            }
        }
    }

    fn show_only(&mut self, names: &[String]) -> Outcome<()> {
        if let Some(missing) = names.iter().find(|&name| self.layers.iter().all(|layer| layer.name != *name)) {
            return Err(unknown("layer", missing, self.layers.iter().map(|layer| &layer.name)));
        }
        let mut chosen = Vec::new();
        for layer in &mut self.layers {
            let in_chosen_group = layer.parent.is_some_and(|parent| chosen[parent]);
            chosen.push(names.contains(&layer.name) || (layer.visible && in_chosen_group));
            layer.visible = layer.is_group || chosen[chosen.len() - 1];
        }
        Ok(())
    }

    /// Gives `image` the durations, tags and slices.
    pub fn describe(self, image: &mut Image) {
        image.durations = self.frames.iter().map(|frame| frame.milliseconds.into()).collect();
        for tag in self.tags.iter().rev() {
            image.animations.insert(tag.name.clone(), tag.animation(&image.durations));
        }
        image.slices = self.slices;
    }
}

impl Tag {
    fn animation(&self, durations: &[u32]) -> Animation {
        const MAX_STEPS: usize = 1 << 16;
        let mut pass: Vec<_> =
            self.frames.clone().map(|frame| (frame, Animation::milliseconds(durations[frame as usize]))).collect();
        if self.reversed {
            pass.reverse();
        }
        // In a ping-pong, each way counts as one repeat, and the frame at a turn shows once.
        let length = match (usize::from(self.repeats), self.ping_pong && pass.len() > 1) {
            (repeats, true) => repeats * (pass.len() - 1) + 1,
            (repeats, false) => repeats * pass.len(),
        };
        let cycle = if self.ping_pong { Animation::ping_pong(pass) } else { pass };
        match self.repeats {
            0 => Animation::new(cycle, Playback::Loop),
            _ => Animation::new(cycle.into_iter().cycle().take(length.min(MAX_STEPS)).collect(), Playback::Once),
        }
    }
}
