//! glTF 2.0. The `gltf` crate reads the container and the JSON.
//! Its own readers of accessors take only floats, and panic at a wrong index, so those are ours.

mod accessor;
mod clips;
mod document;
mod material;
mod mesh;
mod nodes;
mod objects;

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use self::document::Document;
use self::material::Materials;
use super::BareModel;
use crate::import::Result;
use crate::import::config::{Entry, ModelSettings};
use crate::import::files::Files;
use crate::import::level::LevelBuilder;
use crate::map::{Area, Content, Grid, Layer};
use crate::video::{MAX_PRIMITIVES, Model, Rect};
use crate::wording::{shortened, unknown};

const SUPPORTED_EXTENSIONS: [&str; 4] =
    ["KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

pub fn read(files: &Files, path: &Path, entry: Option<&Entry<ModelSettings>>) -> Result<BareModel> {
    let document = Document::read(files, path)?;
    if let Some(name) =
        document.root.extensions_required.iter().find(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()))
    {
        let remedy = "Export it without that, and without compression";
        return Err(document
            .error(format_args!("it needs the extension {}, which the console lacks. {remedy}", shortened(name))));
    }
    let mut materials = Materials::new(&document);
    let mut tree = nodes::read(&document, &mut materials)?;

    let wanted = entry.and_then(|entry| Some((entry, entry.settings.animations.as_ref()?)));
    if let Some((entry, wanted)) = wanted {
        let names = || document.root.animations.iter().filter_map(|animation| animation.name.as_deref());
        if let Some(missing) = wanted.iter().find(|&wanted| !names().any(|name| name == wanted)) {
            return Err(entry.error(unknown("animation", missing, names())));
        }
    }
    for animation in &document.root.animations {
        if wanted.is_none_or(|(_, wanted)| animation.name.as_ref().is_some_and(|name| wanted.contains(name))) {
            let clip = clips::read(&document, animation, &tree)?;
            tree.rig.clips.push(clip);
        }
    }

    let (parts, pictures) = tree.parts.into_iter().unzip();
    let model = Model::new(parts, tree.rig);
    if model.triangle_count() > MAX_PRIMITIVES {
        return Err(document.error(mesh::TOO_MANY_TRIANGLES));
    }
    assert!(model.is_valid(), "the reader checks all that a model must hold to");
    if model.triangle_count() == 0 {
        files.warn(path.display(), "it has no triangles, so nothing is drawn");
    }
    document.warn_of_omissions();
    Ok(BareModel { model: Arc::new(model), recipes: materials.recipes, pictures })
}

/// Adds a file's scene to `level` as the area `name`. Its meshes are read as any model's are, under the name `model`.
pub fn read_area(files: &Files, path: &Path, name: &str, model: String, level: &mut LevelBuilder) -> Result<()> {
    let document = Document::read(files, path)?;
    let (objects, properties) = objects::read(&document)?;
    let layer = Layer::new("nodes", Content::Objects(Arc::new(objects)));
    level.admit_bytes(layer.ram_bytes()).map_err(|problem| document.error(problem))?;
    level.areas.push(Area {
        name: name.into(),
        class: String::new(),
        grid: Grid::orthogonal(IVec2::ONE),
        cells: Rect::default(),
        bounds: Rect::default(),
        world_position: IVec2::ZERO,
        background: None,
        parallax_origin: DVec2::ZERO,
        tilesets: Vec::new(),
        tile_reach: Rect::default(),
        layers: vec![layer],
        properties,
        model: Some(model),
    });
    Ok(())
}
