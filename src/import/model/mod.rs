//! The files of `models/`, and the levels that are models.

mod gltf;
mod obj;
mod pictures;

use std::path::Path;

pub use self::gltf::read_area;
pub use self::pictures::{BareModel, Recipe, Source};
use super::Result;
use super::config::{Entry, ModelSettings};
use super::files::{Files, extension};

pub fn read(files: &Files, path: &Path, entry: Option<&Entry<ModelSettings>>) -> Result<BareModel> {
    if extension(path) == "obj" { obj::read(files, path) } else { gltf::read(files, path, entry) }
}

/// From an amount of light to what a screen is given to show it.
fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}
