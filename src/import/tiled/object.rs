//! Objects, with their templates.

use std::rc::Rc;

use glam::DVec2;

use super::text::{self, Lettering};
use super::tree::{Document, Element, parse_number};
use super::{Importer, data, properties};
use crate::edition::Edition;
use crate::import::Result;
use crate::map::{Cell, Grid, Object, Outline, Projection};
use crate::value::Value;
use crate::wording::shortened;

/// Tiled writes none that has a template of its own, so more than this is a cycle.
const MAX_TEMPLATE_DEPTH: usize = 8;

/// An object as Tiled holds it: about its anchor, and in the map's own coordinates.
#[derive(Default)]
struct Draft {
    /// Its `center` is not yet known, and its points are from `position`.
    object: Object,
    position: DVec2,
    lettering: Option<Lettering>,
}

impl Draft {
    fn new() -> Self {
        Self { object: Object { visible: true, alpha: 1.0, ..Object::default() }, ..Self::default() }
    }

    /// Takes on whatever `element` states.
    fn overlay(&mut self, properties: properties::Reader, element: Element) -> Result<()> {
        let (files, object) = (properties.files, &mut self.object);
        let pair = |x, y, before: DVec2| {
            Ok(DVec2::new(element.number(x)?.unwrap_or(before.x), element.number(y)?.unwrap_or(before.y)))
        };
        (self.position, object.size) = (pair("x", "y", self.position)?, pair("width", "height", object.size)?);
        object.id = element.integer("id", 0..=u32::MAX)?.unwrap_or(0);
        element.text("name").into_iter().for_each(|name| object.name = name.into());
        element.class().into_iter().for_each(|class| object.class = class.into());
        object.angle = element.number("rotation")?.map_or(object.angle, f64::to_radians);
        object.alpha = element.number("opacity")?.unwrap_or(object.alpha);
        object.visible = element.flag("visible")?.unwrap_or(object.visible);
        object.properties.extend(properties.own(element)?);
        let warn = |message| files.warn(element.file().display(), message);
        for shape in element.all_children() {
            object.outline = match shape.tag() {
                "point" => Outline::Point,
                "ellipse" => Outline::Ellipse,
                "polygon" => Outline::Polygon(points(shape)?),
                "polyline" => Outline::Polyline(points(shape)?),
                "capsule" => {
                    warn("capsules are read as ellipses");
                    Outline::Ellipse
                }
                "text" => {
                    let instead = "text objects are not drawn, and their words are in the property \"text\"";
                    if files.follows(Edition::draws_every_object, element.file(), instead) {
                        self.lettering = Some(Lettering::read(shape)?);
                    }
                    object.properties.insert("text".into(), Value::text(text::words(shape)));
                    Outline::Box
                }
                _ => continue,
            };
        }
        Ok(())
    }

    /// Whatever it has by now comes before the defaults of its class.
    fn add_defaults(&mut self, properties: properties::Reader, element: Element) -> Result<()> {
        let defaults = properties.project.defaults(element, &self.object.class, Some("object"))?;
        let own = std::mem::replace(&mut self.object.properties, defaults);
        self.object.properties.extend(own);
        Ok(())
    }

    /// Projects and turns it. `anchor` says where `position` is on a tile object.
    fn place(self, grid: Option<Grid>, anchor: Option<DVec2>) -> Object {
        let Self { mut object, position, .. } = self;
        let isometric = grid.and_then(|grid| match grid.projection {
            Projection::Isometric { rows } => Some((grid.cell.as_dvec2(), f64::from(rows))),
            _ => None,
        });
        // On an isometric map both axes run along the diamonds, in units of the cell's height.
        let project = |point: DVec2| {
            isometric.map_or(point, |(cell, rows)| {
                DVec2::new((point.x - point.y) / cell.y + rows, (point.x + point.y) / cell.y) * cell / 2.0
            })
        };
        let (origin, turn) = (project(position), DVec2::from_angle(object.angle));
        let shown = |offset: DVec2| {
            origin + turn.rotate(if isometric.is_some() { project(position + offset) - origin } else { offset })
        };
        if isometric.is_some() && anchor.is_none() && object.size != DVec2::ZERO {
            let rim = |step: u32| {
                (DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0) + 1.0) / 2.0 * object.size
            };
            object.outline = match object.outline {
                Outline::Box => Outline::Polygon(
                    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * object.size).into(),
                ),
                Outline::Ellipse => Outline::Polygon((0..16).map(rim).collect()),
                other => other,
            };
        }
        if let Outline::Polygon(points) | Outline::Polyline(points) = &mut object.outline {
            points.iter_mut().for_each(|point| *point = shown(*point));
            let first = points.first().copied().unwrap_or(origin);
            let (min, max) = points.iter().fold((first, first), |(min, max), &point| (min.min(point), max.max(point)));
            (object.center, object.size, object.angle) = ((min + max) / 2.0, max - min, 0.0);
        } else {
            object.center = origin + turn.rotate((0.5 - anchor.unwrap_or(DVec2::ZERO)) * object.size);
        }
        object
    }
}

fn points(shape: Element) -> Result<Vec<DVec2>> {
    let Some(list) = shape.text("points") else {
        return shape.children("point").map(|point| point.point("x", "y", 0.0)).collect();
    };
    let point = |pair: &str| {
        let parsed = pair.split_once(',').and_then(|(x, y)| Some(DVec2::new(parse_number(x)?, parse_number(y)?)));
        parsed.ok_or_else(|| {
            shape.error(format_args!("\"{}\" is not a point. They are written 0,0 16,0 16,8.5", shortened(pair)))
        })
    };
    list.split_whitespace().map(point).collect()
}

/// An isometric tileset's shapes lie on a `diamond`, which is at the foot of a tile of some `height`.
pub fn collision_shape(
    properties: properties::Reader,
    element: Element,
    diamond: Option<Grid>,
    height: i32,
) -> Result<Object> {
    let mut draft = Draft::new();
    draft.overlay(properties, element)?;
    draft.add_defaults(properties, element)?;
    let shape = draft.place(diamond, None);
    Ok(match diamond {
        Some(diamond) => shape.moved(DVec2::Y * f64::from(height - diamond.cell.y)),
        None => shape,
    })
}

impl Importer<'_> {
    /// In drawing order.
    pub(super) fn objects(&mut self, layer: Element) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for element in layer.children("object") {
            let mut draft = Draft::new();
            self.apply(&mut draft, element, None, 0)?;
            let mut anchor = self.inherit_from_tile(&mut draft.object, element)?;
            draft.add_defaults(self.properties, element)?;
            if let Some(lettering) = &draft.lettering {
                (draft.object.tile, anchor) = (self.letter(element, lettering, draft.object.size)?, Some(DVec2::ZERO));
            }
            if !draft.object.class.is_empty() && !draft.object.outline.points().is_empty() {
                let instead = "an entity that is spawned from a polygon or a line collides as the box around it";
                self.files.follows(Edition::objects_collide_in_their_shapes, layer.file(), instead);
            }
            let bytes = draft.object.ram_bytes();
            self.level.admit_bytes(bytes).map_err(|problem| element.error(problem))?;
            let isometric = matches!(self.area.grid.projection, Projection::Isometric { .. });
            let depth = draft.position.y + if isometric { draft.position.x } else { 0.0 };
            objects.push((depth, draft.place(Some(self.area.grid), anchor)));
        }
        if layer.choice("draworder", &[("topdown", true), ("index", false)])? {
            objects.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        }
        Ok(objects.into_iter().map(|(_, object)| object).collect())
    }

    /// Applies an object's template, and then the object. In a template, `tileset` is the one that numbers its tile.
    fn apply(&mut self, draft: &mut Draft, element: Element, tileset: Option<Element>, depth: usize) -> Result<()> {
        if let Some(reference) = element.text("template") {
            if depth == MAX_TEMPLATE_DEPTH {
                return Err(element.error(format_args!(
                    "the template \"{reference}\" leads back to itself. Detach one in the cycle"
                )));
            }
            let path = element.resolve(self.files, reference)?;
            if !self.templates.contains_key(&path) {
                self.templates.insert(path.clone(), Rc::new(Document::read(self.files, &path)?));
            }
            let document = self.templates[&path].clone();
            let template = document.root("template")?;
            self.apply(
                draft,
                template.required("object", template.child("object"))?,
                template.child("tileset"),
                depth + 1,
            )?;
        }
        draft.overlay(self.properties, element)?;
        if let Some(gid) = element.integer("gid", 0..=u32::MAX)? {
            let mut cell = data::cell(gid, false);
            if let Some(tileset) = tileset {
                let within = cell.tile.saturating_sub(tileset.integer("firstgid", 1..=data::TILE_MASK)?.unwrap_or(1));
                cell.tile = self.first_tile_of(tileset)?.saturating_add(within);
            }
            draft.object.tile = Some(cell).filter(|&cell| cell != Cell::default());
        }
        Ok(())
    }

    /// The number in this map of the first tile of a template's tileset, which the map itself may not name.
    fn first_tile_of(&mut self, tileset: Element) -> Result<u32> {
        let path = tileset.text("source").map(|source| tileset.resolve(self.files, source)).transpose()?;
        let known = path
            .and_then(|path| self.level.tilesets_by_path.get(&path))
            .filter(|index| self.anchors.contains_key(index));
        let index = known.copied().map_or_else(|| self.tileset(tileset), Ok)?;
        if let Some(&(first, _)) = self.area.tilesets.iter().find(|&&(_, other)| other == index) {
            return Ok(first);
        }
        let first = self.level.number_after(&self.area.tilesets);
        self.area.tilesets.push((first, index));
        Ok(first)
    }

    /// A tile object has its tile's class, properties and size unless it states its own. Returns its anchor.
    fn inherit_from_tile(&self, object: &mut Object, element: Element) -> Result<Option<DVec2>> {
        let Some(cell) = object.tile else { return Ok(None) };
        let Some((index, id)) = self.locate(cell.tile)? else {
            self.files.warn_lazily(
                || element.place(),
                format_args!("no tileset has this object's tile {}, so it has no picture", cell.tile),
            );
            object.tile = None;
            return Ok(Some(DVec2::Y));
        };
        let tileset = &self.level.tilesets[index as usize];
        object.size = DVec2::select(object.size.cmpeq(DVec2::ZERO), tileset.size_of(id).as_dvec2(), object.size);
        if let Some(tile) = tileset.tiles.get(&id) {
            let mut inherited = tile.properties.clone();
            if object.class.is_empty() {
                object.class.clone_from(&tile.class);
            } else if object.class != tile.class {
                let defaults = self.properties.project.defaults(element, &tile.class, Some("tile"))?;
                inherited.retain(|name, value| defaults.get(name) != Some(value));
            }
            let own = std::mem::replace(&mut object.properties, inherited);
            object.properties.extend(own);
            if !tile.shapes.is_empty() {
                let instead = "a tile object does not collide in its tile's shapes";
                self.files.follows(Edition::objects_collide_in_their_shapes, element.file(), instead);
            }
        }
        Ok(self.anchors.get(&index).copied())
    }
}
