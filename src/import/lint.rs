//! Finds the faults that a game would come to only when a player gets there.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Observer, Result};
use crate::cart::{Assets, Cartridge};
use crate::error::LoadError;
use crate::lua;
use crate::map::{Area, Layer, Level, Object};
use crate::value::Value;
use crate::wording::{other_spellings, unknown};

/// What a warp can lead to: by level, each area's name and the id and name of its objects.
type Atlas = BTreeMap<String, Vec<(String, Vec<(u32, String)>)>>;

struct Warp {
    level: String,
    area: String,
    object: Object,
}

/// Checks each script's syntax, and each warp's target. In edition 1 a flaw is only a warning.
pub fn lint(cartridge: &Cartridge, root: &Path, observer: &dyn Observer) -> Result<()> {
    let mut flaws = syntax_errors(cartridge.shared(), root);
    let mut atlas = Atlas::new();
    let mut warps = Vec::new();
    for (index, level) in cartridge.level_names().enumerate() {
        let bundle = cartridge.bundle(index).map_err(LoadError::new)?;
        flaws.extend(syntax_errors(&bundle.assets, root));
        atlas.insert(
            level.into(),
            survey(&bundle.level, |area, object| {
                warps.push(Warp { level: level.into(), area: area.name.clone(), object: object.clone() });
            }),
        );
    }
    for warp in warps {
        if let Err(problem) = follow(&warp, &atlas) {
            let place =
                format!("in the area \"{}\", object {} is a warp that leads nowhere", warp.area, warp.object.id);
            flaws.push(format!("{}: {place}: {problem}", root.join("levels").join(&warp.level).display()));
        }
    }
    if !flaws.is_empty() && cartridge.manifest().edition.refuses_flawed_builds() {
        return Err(LoadError::new(flaws.join("\n")));
    }
    flaws.iter().for_each(|flaw| observer.warn(flaw));
    Ok(())
}

fn syntax_errors(assets: &Assets, root: &Path) -> Vec<String> {
    let error = |(name, source): (&str, &Vec<u8>)| {
        lua::syntax_error(name, source).map(|message| root.join(message).display().to_string())
    };
    assets.scripts.iter().filter_map(error).collect()
}

fn survey(level: &Level, mut note_warp: impl FnMut(&Area, &Object)) -> Vec<(String, Vec<(u32, String)>)> {
    let of_area = |area: &Area| {
        let objects = || area.layers.iter().flat_map(Layer::objects);
        objects().filter(|object| object.class.eq_ignore_ascii_case("warp")).for_each(|object| note_warp(area, object));
        (area.name.clone(), objects().map(|object| (object.id, object.name.clone())).collect())
    };
    level.areas.iter().map(|area| &**area).map(of_area).collect()
}

fn is_called(name: &str, wanted: &str) -> bool {
    name == wanted || other_spellings(wanted).any(|spelling| spelling == name)
}

/// As the kind `warp` would.
fn follow(warp: &Warp, atlas: &Atlas) -> std::result::Result<(), String> {
    let property = |name: &str| warp.object.properties.get(name);
    let of_reference = |field: &str| match property("to") {
        Some(Value::Table(fields)) => {
            fields.iter().find(|(key, _)| key.as_str() == Some(field)).map(|(_, value)| value)
        }
        _ => None,
    };
    let level = property("level").and_then(Value::as_str).unwrap_or(&warp.level);
    let (_, areas) =
        atlas.iter().find(|(name, _)| is_called(name, level)).ok_or_else(|| unknown("level", level, atlas.keys()))?;
    let usual = if level == warp.level { &warp.area } else { &areas[0].0 };
    let area = property("area").or(of_reference("area")).and_then(Value::as_str).unwrap_or(usual);
    let found = areas.iter().find(|(name, _)| is_called(name, area));
    let (_, objects) = found.ok_or_else(|| unknown("area", area, areas.iter().map(|(name, _)| name)))?;
    match of_reference("id").or(property("to")) {
        Some(&Value::Integer(wanted)) if objects.iter().all(|&(id, _)| i64::from(id) != wanted) => {
            Err(format!("the area \"{area}\" has no object {wanted}"))
        }
        Some(to) => match to.as_str().filter(|wanted| objects.iter().all(|(_, name)| name != wanted)) {
            Some(wanted) => {
                Err(unknown("object", wanted, objects.iter().map(|(_, name)| name).filter(|name| !name.is_empty())))
            }
            None => Ok(()),
        },
        None => Ok(()),
    }
}
