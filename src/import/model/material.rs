//! MTL files: the colour and the picture of each material.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::statements::{join_lines, statements};
use crate::import::Result;
use crate::import::files::Files;

#[derive(Clone, Default)]
pub struct Material {
    pub color: Option<Vec3>,
    pub picture: Option<PathBuf>,
}

pub fn read(files: &Files, path: &Path, materials: &mut BTreeMap<String, Material>) -> Result<()> {
    let mut source = files.read_text(path)?;
    join_lines(&mut source);
    let mut name = "";
    for line in statements(&source) {
        name = if line.keyword == "newmtl" { line.rest } else { name };
        let material = materials.entry(name.into()).or_default();
        match line.keyword.to_ascii_lowercase().as_str() {
            "kd" => {
                let (numbers, count) = line.numbers(1)?;
                material.color = Some(if count < 3 { Vec3::splat(numbers[0]) } else { Vec3::from_slice(&numbers) });
            }
            "map_kd" => {
                let has_options = line.rest.starts_with('-');
                if has_options {
                    files.warn_lazily(|| line.place(), "a picture's options are not applied. Bake them into the UVs");
                }
                let file = line.rest.rsplit(' ').next().filter(|_| has_options).unwrap_or(line.rest).trim_matches('"');
                material.picture = Some(files.resolve(path, &|| line.place(), file)?);
            }
            "d" if line.numbers(1).is_ok_and(|(numbers, _)| numbers[0] < 1.0) => {
                files.warn_lazily(|| line.place(), "a material's transparency is not applied. Give gfx.mesh an alpha");
            }
            other if other.starts_with("map_") || other == "bump" => {
                files.warn_lazily(|| line.place(), "this picture is left out: only map_Kd is drawn");
            }
            _ => {}
        }
    }
    Ok(())
}
