//! `dreamtick info`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::output::print;
use super::{Outcome, open_as_built};
use crate::audio::Layout;
use crate::cart::{Assets, Usage};
use crate::map::{Content, Layer, Level};
use crate::video::Image;
use crate::wording::{bytes, counted};

/// List what a cartridge holds, and the memory that each bundle takes
///
/// It reads every part, so it also finds any damage.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick info my-game.cart")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open_as_built(&self.cart)?;
        let (manifest, at_path) =
            (cartridge.manifest(), |problem: String| format!("{}: {problem}", self.cart.display()));
        let title = if manifest.title.is_empty() { "(no title)" } else { &manifest.title };
        let author = if manifest.author.is_empty() { String::new() } else { format!(", by {}", manifest.author) };
        let ((width, height), size) = (manifest.screen, bytes(cartridge.size() as usize));
        let version = cartridge.format_version();
        let edition = manifest.edition.number();
        print(&format!("{title}{author}\n{width}x{height}, format {version}, edition {edition}, {size}\n\nshared\n"));
        list_assets(cartridge.shared());
        list_usage(&Usage::of(cartridge.shared(), None));
        for (index, name) in cartridge.level_names().enumerate() {
            let bundle = cartridge.bundle(index).map_err(|error| at_path(error.to_string()))?;
            print(&format!("\nlevel {name}\n"));
            list_assets(&bundle.assets);
            list_level(&bundle.level);
            list_usage(&Usage::of(cartridge.shared(), Some(&bundle)));
        }
        for track in cartridge.music_names().filter_map(|name| cartridge.track(name)) {
            (0..track.page_count()).try_for_each(|page| (track.read_page)(page).map(drop)).map_err(at_path)?;
            print(&format!("\nmusic {}: {}, streamed\n", track.name, describe_sound(track.layout)));
        }
        Ok(())
    }
}

fn row(kind: &str, name: &str, size: usize, detail: &str) {
    print(&(format!("  {kind:<8}{name:<28}{:>10}  {detail}", bytes(size)).trim_end().to_owned() + "\n"));
}

fn list_assets(assets: &Assets) {
    assets.scripts.iter().for_each(|(name, source)| row("script", name, source.len(), ""));
    assets
        .images
        .iter()
        .for_each(|(name, image)| row("image", name, image.video_bytes(), &describe_image(image, "frame")));
    assets
        .sounds
        .iter()
        .for_each(|(name, sound)| row("sound", name, sound.sound_bytes(), &describe_sound(sound.layout)));
    assets.fonts.iter().for_each(|(name, font)| {
        row("font", name, font.file().len() + font.video_bytes(), &format!("{} pixels", font.default_size))
    });
    assets.data.iter().for_each(|(name, value)| row("data", name, value.ram_bytes(), ""));
    for (name, model) in assets.models.iter() {
        let mut details = vec![counted(model.triangle_count(), "triangle")];
        details.extend((!model.rig.clips.is_empty()).then(|| counted(model.rig.clips.len(), "animation")));
        let mut listed = BTreeSet::new();
        for image in model.images().filter(|image| listed.insert(image.frames.as_ptr())) {
            let (size, picture_bytes) = (image.frames[0].size(), bytes(image.video_bytes()));
            details.push(format!("a picture of {}x{} in {picture_bytes}", size.x, size.y));
        }
        row("model", name, model.video_bytes(), &details.join(", "));
    }
}

fn list_level(level: &Level) {
    for tileset in level.tilesets.iter() {
        row("tileset", &tileset.name, tileset.image.video_bytes(), &describe_image(&tileset.image, "tile"));
    }
    for area in &level.areas {
        let (cells, cell) = (area.cells.size(), area.grid.cell);
        let detail = match area.model {
            Some(_) => "in space".into(),
            None => format!("{}, {}x{} cells of {}x{}", area.grid.projection_name(), cells.x, cells.y, cell.x, cell.y),
        };
        row("area", &area.name, area.layers.iter().map(Layer::ram_bytes).sum(), &detail);
        for layer in &area.layers {
            let detail = match &layer.content {
                Content::Tiles(tiles) => format!("{} a cell", counted(tiles.cells.bits_per_cell(), "bit")),
                Content::Image(..) => "an image".into(),
                Content::Objects(objects) => counted(objects.len(), "object"),
            };
            row(" layer", &format!(" {}", layer.path()), layer.ram_bytes(), &detail);
        }
    }
}

fn list_usage(usage: &Usage) {
    for memory in [&usage.maps, &usage.video, &usage.sound] {
        let (used, percent) = (bytes(memory.used()), memory.used() as f64 * 100.0 / memory.limit as f64);
        print(&format!("  = {:<34}{used:>10}  {percent:.1}% of {}\n", memory.name, bytes(memory.limit)));
    }
}

fn describe_image(image: &Image, part: &str) -> String {
    let frames: Vec<_> = image.frames.iter().filter(|frame| frame.size().x > 0).collect();
    let size = frames.iter().fold(glam::IVec2::ZERO, |size, frame| size.max(frame.size()));
    let formats = Vec::from_iter(frames.iter().map(|frame| frame.format_name()).collect::<BTreeSet<_>>()).join(", ");
    let names = |what: &str, names: Vec<&str>| {
        if names.is_empty() { String::new() } else { format!("; {what} {}", names.join(", ")) }
    };
    let animations = names("animations", image.animations.keys().map(String::as_str).collect());
    let slices = names("slices", image.slices.keys().map(String::as_str).collect());
    format!("{} of {}x{}, {formats}{animations}{slices}", counted(frames.len(), part), size.x, size.y)
}

fn describe_sound(layout: Layout) -> String {
    let channels = if layout.channels == 1 { "mono" } else { "stereo" };
    let mut description = format!("{:.2} s, {} Hz, {channels}", layout.seconds(), layout.rate);
    if (layout.loop_start, layout.loop_end) != (0, layout.frames) {
        let [start, end] = [layout.loop_start, layout.loop_end].map(|frame| f64::from(frame) / f64::from(layout.rate));
        description += &format!(", looping from {start:.2} to {end:.2} s");
    }
    description
}
