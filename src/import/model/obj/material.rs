//! The colour and the picture of a material.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

use super::library::Definition;
use super::statements::{Statement, first_word, number};
use crate::edition::Edition;
use crate::import::Result;
use crate::import::files::Files;
use crate::import::model::to_srgb;
use crate::wording::shortened;

#[derive(Clone, Default)]
pub struct Material {
    pub color: Option<Vec3>,
    pub picture: Option<PathBuf>,
    pub mapping: Mapping,
}

/// What a picture's options do to UVs.
#[derive(Clone, Copy, PartialEq)]
pub struct Mapping {
    scale: Vec2,
    offset: Vec2,
}

impl Default for Mapping {
    fn default() -> Self {
        Self { scale: Vec2::ONE, offset: Vec2::ZERO }
    }
}

impl Mapping {
    /// From a file's UVs, which go up, to a texture's, which go down.
    pub fn apply(self, uv: Vec2) -> Vec2 {
        let mapped = if self == Self::default() { uv } else { uv * self.scale + self.offset };
        Vec2::new(mapped.x, 1.0 - mapped.y)
    }
}

impl Material {
    pub fn read(files: &Files, definition: &Definition) -> Result<Self> {
        let mut material = Self::default();
        let mut color_line = None;
        for &line in &definition.lines {
            match line.keyword.to_ascii_lowercase().as_str() {
                "kd" => color_line = Some(line),
                "map_kd" => material.read_picture(files, line)?,
                "d" if line.numbers(1).is_some_and(|numbers| numbers.values[0] < 1.0) => {
                    let warning = "a material's transparency is not applied. Give gfx.mesh an alpha";
                    files.warn_lazily(|| line.place(), warning);
                }
                other if other.starts_with("map_") || other == "bump" => {
                    files.warn_lazily(|| line.place(), "this picture is left out: only map_Kd is drawn");
                }
                _ => {}
            }
        }
        // A material with a picture has a colour only for viewers that do not show the picture.
        if let Some(line) = color_line.filter(|_| material.picture.is_none()) {
            material.color = Some(read_color(files, line, definition.is_linear)?);
        }
        Ok(material)
    }

    fn read_picture(&mut self, files: &Files, line: Statement) -> Result<()> {
        let (mapping, name) = read_options(files, line, line.rest);
        let resolve = |name: &str| files.resolve(line.file(), &|| line.place(), name.trim_matches('"'));
        self.picture = Some(resolve(name).or_else(|_| resolve(read_options(files, line, line.name()).1))?);

        let instead = "a picture's options are not applied";
        if mapping == Mapping::default() || files.follows(Edition::reads_materials_as_written, line.file(), instead) {
            self.mapping = mapping;
        }
        Ok(())
    }
}

fn read_color(files: &Files, line: Statement, is_linear: bool) -> Result<Vec3> {
    let numbers = line.numbers(1).ok_or_else(|| line.flaw(1))?;
    let color = if numbers.count < 3 { Vec3::splat(numbers.values[0]) } else { Vec3::from_slice(&numbers.values) };
    let differs = is_linear && color.to_array().iter().any(|&channel| 0.0 < channel && channel < 1.0);
    let instead = "Blender's colours are darker than Blender shows them";
    let converts = differs && files.follows(Edition::reads_materials_as_written, line.file(), instead);
    Ok(if converts { color.map(to_srgb) } else { color })
}

/// Also returns the file's name, which follows them.
fn read_options<'a>(files: &Files, line: Statement, mut text: &'a str) -> (Mapping, &'a str) {
    let mut mapping = Mapping::default();
    while let (option, rest) = first_word(text)
        && option.starts_with('-')
        && !rest.is_empty()
    {
        text = rest;
        match option {
            "-s" => mapping.scale = take_numbers(&mut text, Vec2::ONE),
            "-o" => mapping.offset = take_numbers(&mut text, Vec2::ZERO),
            "-t" | "-mm" => _ = take_numbers(&mut text, Vec2::ZERO),
            "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-clamp" | "-colorspace" | "-imfchan" | "-texres"
            | "-type" => {
                let value;
                (value, text) = first_word(text);
                if (option, value) == ("-clamp", "on") {
                    files.warn_lazily(
                        || line.place(),
                        "-clamp is not applied: the picture repeats. Keep the UVs within it",
                    );
                }
            }
            _ => {
                let option = shortened(option);
                files.warn_lazily(
                    || line.place(),
                    format_args!("the option {option} and those after it are not applied"),
                );
                return (mapping, text.split_whitespace().next_back().unwrap_or(text));
            }
        }
    }
    (mapping, text)
}

/// Up to three follow an option. The third is for solid textures.
fn take_numbers(text: &mut &str, defaults: Vec2) -> Vec2 {
    let mut values = defaults.extend(0.0).to_array();
    for value in &mut values {
        let (word, rest) = first_word(text);
        let Some(number) = number(word).filter(|_| !rest.is_empty()) else { break };
        (*value, *text) = (number, rest);
    }
    Vec2::from_slice(&values)
}
