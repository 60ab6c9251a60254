//! LDtk projects. A project is one level, and each of its levels is an area.

mod entity_tiles;
mod fields;
mod schema;
mod tiles;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use self::tiles::Sheet;
use super::Result;
use super::files::{Files, error_in};
use super::level::{LevelBuilder, interpret_properties, parse_color};
use crate::edition::Edition;
use crate::error::Location;
use crate::map::{Area, Cell, Content, Grid, Layer, MAX_CELL_SIDE, Object};
use crate::value::Value;
use crate::video::Rect;

const MAX_LEVEL_SIDE: u32 = 1 << 17;

/// Where the levels of a linear world say that they are.
const UNPLACED: (i32, i32) = (-1, -1);

struct Importer<'a> {
    files: &'a Files<'a>,
    path: &'a Path,
    level: &'a mut LevelBuilder,
    definitions: &'a schema::Definitions,
    /// By the uid of a tileset, or of an IntGrid layer that is shown in its colours.
    sheets: HashMap<i64, Sheet>,
    /// As in [`Area::tilesets`]. All areas of a project number their tiles alike.
    numbering: Vec<(u32, u32)>,
    /// From each entity's iid to its id and its area.
    entities: HashMap<&'a str, (u32, &'a str)>,
    entity_definitions: HashMap<i64, &'a schema::EntityDefinition>,
    entity_tiles: HashMap<entity_tiles::Look, Cell>,
    objects: u32,
}

fn parse<T: serde::de::DeserializeOwned>(files: &Files, path: &Path) -> Result<T> {
    let mut source = files.read_text(path)?;
    source.relax_json();
    source.json(&source.text)
}

pub fn read(files: &Files, path: &Path, level: &mut LevelBuilder) -> Result<()> {
    let mut project: schema::Project = parse(files, path)?;
    if project.json_version.is_none() {
        return Err(error_in(path, "this is not an LDtk project: it has no jsonVersion"));
    }
    line_up(files, path, project.world_layout.as_deref(), &mut project.levels);
    let mut areas: Vec<_> = project.levels.into_iter().map(|area| (area.identifier.clone(), area)).collect();
    let has_worlds = project.worlds.len() > 1;
    for mut world in project.worlds {
        line_up(files, path, world.world_layout.as_deref(), &mut world.levels);
        let prefix = if has_worlds { world.identifier + "/" } else { String::new() };
        areas.extend(world.levels.into_iter().map(|area| (format!("{prefix}{}", area.identifier), area)));
    }
    let mut loaded = std::collections::HashSet::new();
    for (_, area) in &mut areas {
        if let Some(external) = area.external_rel_path.as_ref().filter(|_| area.layer_instances.is_none()) {
            let external = files.resolve(path, &|| Location::file(path.display()), external)?;
            if !loaded.insert(external.clone()) {
                return Err(error_in(path, format_args!("two levels are kept in {}", external.display())));
            }
            let whole: schema::Level = parse(files, &external)?;
            let is_unplaced = (whole.world_x, whole.world_y) == UNPLACED;
            *area = if is_unplaced {
                schema::Level { world_x: area.world_x, world_y: area.world_y, ..whole }
            } else {
                whole
            };
        }
    }
    let placed = areas.iter().flat_map(|(name, area)| {
        let layers = area.layer_instances.iter().flatten().rev();
        layers.flat_map(|layer| &layer.entity_instances).map(move |entity| (entity.iid.as_str(), name.as_str()))
    });
    let entities = placed.zip(1..).map(|((iid, area), id)| (iid, (id, area))).collect();
    let entity_definitions = project.defs.entities.iter().map(|entity| (entity.uid, entity)).collect();
    let (sheets, numbering, entity_tiles) = Default::default();
    let mut importer = Importer {
        files,
        path,
        level,
        definitions: &project.defs,
        sheets,
        numbering,
        entities,
        entity_definitions,
        entity_tiles,
        objects: 0,
    };
    let in_project = |problem| error_in(path, problem);
    project.defs.tilesets.iter().try_for_each(|tileset| importer.add_tileset(tileset)).map_err(in_project)?;
    project.defs.layers.iter().try_for_each(|layer| importer.add_colors(layer)).map_err(in_project)?;
    for (name, source) in &areas {
        let area = importer
            .area(name, source)
            .map_err(|problem| error_in(path, format_args!("in the level {name}, {problem}")))?;
        importer.level.areas.push(area);
    }
    Ok(())
}

/// Lays the levels of a linear world edge to edge, in their order.
fn line_up(files: &Files, path: &Path, layout: Option<&str>, levels: &mut [schema::Level]) {
    let along = match layout {
        Some("LinearHorizontal") => IVec2::X,
        Some("LinearVertical") => IVec2::Y,
        _ => return,
    };
    let is_placed = levels.iter().any(|level| (level.world_x, level.world_y) != UNPLACED);
    if is_placed
        || levels.is_empty()
        || !files.follows(Edition::lays_out_worlds, path, "every area of a linear world lies at -1, -1")
    {
        return;
    }
    let mut corner = IVec2::ZERO;
    for level in levels {
        (level.world_x, level.world_y) = corner.into();
        corner = corner.saturating_add_unsigned(along.as_uvec2() * UVec2::new(level.px_wid, level.px_hei));
    }
}

impl Importer<'_> {
    fn warn(&self, message: impl std::fmt::Display) {
        self.files.warn(self.path.display(), message);
    }

    fn area(&mut self, name: &str, source: &schema::Level) -> std::result::Result<Area, String> {
        if source.px_wid.max(source.px_hei) > MAX_LEVEL_SIDE {
            return Err(format!("the size is past the limit of {MAX_LEVEL_SIDE} pixels a side"));
        }
        let size = IVec2::new(source.px_wid as i32, source.px_hei as i32).max(IVec2::ONE);
        let mut layers = Vec::from_iter(self.background(source)?);
        for layer in source.layer_instances.iter().flatten().rev() {
            layers.push(self.layer(layer).map_err(|problem| format!("in the layer {}, {problem}", layer.identifier))?);
        }
        interpret_properties(&mut layers)?;
        let grid = layers
            .iter()
            .rev()
            .find_map(|layer| Some(layer.tiles()?.grid))
            .unwrap_or(Grid::orthogonal(IVec2::splat(16)));
        let mut properties = self.fields(&source.field_instances, grid.cell.x.into());
        if source.world_depth != 0 {
            properties.entry("world_depth".into()).or_insert(Value::Integer(source.world_depth));
        }
        let cells = (size + grid.cell - 1) / grid.cell;
        Ok(Area {
            name: name.into(),
            class: String::new(),
            grid,
            cells: Rect::new(0, 0, cells.x, cells.y),
            bounds: Rect::new(0, 0, size.x, size.y),
            world_position: IVec2::new(source.world_x, source.world_y),
            background: parse_color(&source.background_color).map(|(rgb, _)| rgb),
            parallax_origin: size.as_dvec2() / 2.0,
            tilesets: self.numbering.clone(),
            tile_reach: Rect::default(),
            model: None,
            layers,
            properties,
        })
    }

    /// The level's background picture, as a layer named `background`.
    fn background(&mut self, source: &schema::Level) -> std::result::Result<Option<Layer>, String> {
        let Some((reference, place)) = source.bg_rel_path.as_ref().zip(source.background_place.as_ref()) else {
            return Ok(None);
        };
        let path = self.files.resolve(self.path, &|| Location::file(self.path.display()), reference);
        let picture = match path.and_then(|path| self.level.picture(self.files, &path, None)) {
            Ok(picture) => picture,
            Err(error) => {
                self.files.warn(error, format_args!("the level {} has no background picture", source.identifier));
                return Ok(None);
            }
        };
        let ([x, y, width, height], scale) = (place.crop_rect, DVec2::from(place.scale));
        let repeats = source.bg_pos.as_deref() == Some("Repeat");
        let crop = if repeats {
            picture.bounds()
        } else {
            Rect::around([DVec2::new(x, y), DVec2::new(x + width, y + height)])
        };
        let crop = crop.intersection(picture.bounds());
        let mut layer = Layer::new("background", self.level.image(&source.identifier, picture, crop, scale)?);
        layer.offset = DVec2::from(place.top_left_px) + (crop.origin().as_dvec2() - DVec2::new(x, y)) * scale;
        layer.repeat = [repeats; 2];
        Ok(Some(layer))
    }

    fn layer(&mut self, source: &schema::Layer) -> std::result::Result<Layer, String> {
        self.level.admit(1, u64::from(source.columns) * u64::from(source.rows))?;
        if !(1..=MAX_CELL_SIDE).contains(&source.grid_size.into()) || source.columns.max(source.rows) > MAX_LEVEL_SIDE {
            return Err(format!(
                "the grid must be from 1 to {MAX_CELL_SIDE} pixels, and at most {MAX_LEVEL_SIDE} cells a side"
            ));
        }
        let plain = schema::LayerDefinition::default();
        let definition =
            self.definitions.layers.iter().find(|definition| definition.uid == source.layer_def_uid).unwrap_or(&plain);
        let content = match source.kind.as_str() {
            "Entities" => {
                let objects = source.entity_instances.iter().map(|entity| self.object(entity, source.grid_size.into()));
                Content::Objects(Arc::new(objects.collect::<std::result::Result<_, _>>()?))
            }
            "IntGrid" | "Tiles" | "AutoLayer" => Content::Tiles(Arc::new(self.tiles(source, definition)?)),
            other => return Err(format!("the type \"{other}\" is from a later LDtk")),
        };
        let mut layer = Layer::new(&source.identifier, content);
        layer.class.clone_from(&source.kind);
        layer.visible = source.visible.unwrap_or(true);
        layer.offset = DVec2::new(source.offset_x, source.offset_y);
        layer.style.alpha = source.opacity.unwrap_or(1.0);
        layer.parallax = 1.0 - DVec2::new(definition.parallax_factor_x, definition.parallax_factor_y);
        if definition.parallax_scaling && layer.parallax != DVec2::ONE {
            self.warn(format_args!("the layer {} has parallax, but is not scaled by it", source.identifier));
        }
        if source.kind == "Entities" {
            layer.properties.insert("entities".into(), Value::Bool(true));
        }
        Ok(layer)
    }

    fn object(&mut self, entity: &schema::Entity, grid_size: f64) -> std::result::Result<Object, String> {
        let size = DVec2::new(entity.width, entity.height);
        let mut properties = self.fields(&entity.field_instances, grid_size);
        if !entity.tags.is_empty() {
            properties
                .entry("tags".into())
                .or_insert_with(|| Value::list(entity.tags.iter().map(|tag| Some(Value::text(tag)))));
        }
        let plain = schema::EntityDefinition::default();
        let definition = self.entity_definitions.get(&entity.def_uid).copied().unwrap_or(&plain);
        let tile = self.entity_tile(entity, definition)?;
        self.objects += 1;
        Ok(Object {
            id: self.objects,
            name: entity.iid.clone(),
            class: entity.identifier.clone(),
            center: DVec2::from(entity.px) + (0.5 - DVec2::from(entity.pivot)) * size,
            size,
            visible: true,
            tile,
            alpha: tile.and(definition.tile_opacity).unwrap_or(1.0),
            properties,
            ..Object::default()
        })
    }
}
