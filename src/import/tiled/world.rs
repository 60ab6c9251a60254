//! A `.world` file, which says where maps lie beside each other.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::IVec2;
use regex_lite::Regex;
use serde::Deserialize;

use crate::error::Location;
use crate::import::Result;
use crate::import::files::{Files, error_in};

const MAX_PATTERNS: usize = 256;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    maps: Vec<StoredMap>,
    patterns: Vec<StoredPattern>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StoredMap {
    file_name: String,
    x: i32,
    y: i32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StoredPattern {
    regexp: String,
    multiplier_x: Option<i32>,
    multiplier_y: Option<i32>,
    offset_x: i32,
    offset_y: i32,
}

/// Places the maps beside the world's file by two numbers in their names.
struct Pattern {
    name: Regex,
    multiplier: IVec2,
    offset: IVec2,
}

#[derive(Default)]
pub struct World {
    folder: PathBuf,
    maps: HashMap<PathBuf, IVec2>,
    patterns: Vec<Pattern>,
}

impl World {
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let mut source = files.read_text(path)?;
        source.relax_json();
        let stored: Stored = source.json(&source.text)?;
        if stored.patterns.len() > MAX_PATTERNS {
            return Err(error_in(path, format_args!("a world can have at most {MAX_PATTERNS} patterns")));
        }
        let mut world = Self { folder: path.parent().unwrap_or(path).into(), ..Self::default() };
        for StoredMap { file_name, x, y } in stored.maps {
            match files.resolve(path, &|| Location::file(path.display()), &file_name) {
                Ok(map) => _ = world.maps.entry(map).or_insert(IVec2::new(x, y)),
                Err(missing) => files.warn(missing, "it has no place in the world"),
            }
        }
        for pattern in stored.patterns {
            let name = Regex::new(&pattern.regexp).ok().filter(|name| name.captures_len() == 3);
            let name =
                name.ok_or_else(|| error_in(path, r"a pattern must catch two numbers, as map_(\d+)_(\d+) does"))?;
            let multiplier = IVec2::new(pattern.multiplier_x.unwrap_or(1), pattern.multiplier_y.unwrap_or(1));
            world.patterns.push(Pattern { name, multiplier, offset: IVec2::new(pattern.offset_x, pattern.offset_y) });
        }
        Ok(world)
    }

    pub fn position_of(&self, map: &Path) -> Option<IVec2> {
        let by_pattern = |pattern: &Pattern| {
            let numbers = pattern.name.captures(map.file_name()?.to_str()?)?;
            let [x, y] = [1, 2].map(|group| numbers.get(group)?.as_str().parse().ok());
            Some(IVec2::new(x?, y?).saturating_mul(pattern.multiplier).saturating_add(pattern.offset))
        };
        let patterns = || self.patterns.iter().filter(|_| map.parent() == Some(&self.folder));
        self.maps.get(map).copied().or_else(|| patterns().find_map(by_pattern))
    }
}
