//! What `world.draw` draws, back to front: the entities in view, among the tall tiles that they pass behind.

use glam::{DVec2, IVec2};

use super::{Entity, Hook, State};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::map::{Area, Cell, Layer, MapView, Projection};
use crate::physics::{Aabb, EntityRef};
use crate::value::flag;
use crate::video::DisplayList;

/// To list, sort and draw.
const WORK_PER_DRAWABLE: usize = 24;

#[derive(Clone, Copy)]
pub struct Drawable {
    z: f64,
    /// How far down the screen it stands.
    depth: f64,
    /// Breaks ties: layers in their order, and then entities by id.
    serial: usize,
    pub item: Item,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Entity(EntityRef),
    /// The layer goes by its index.
    Scenery {
        layer: u32,
        part: Scenery,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scenery {
    Cell { at: IVec2, cell: Cell },
    LooseTile { index: u32 },
    Object { index: u32 },
}

/// How an area orders what stands in it.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// Otherwise entities of one `z` go by id alone.
    applies: bool,
    /// From the bottom edge of a tile object up to where it stands. Among diamonds that is the middle of the lowest.
    foot_height: f64,
}

impl Depth {
    fn of(area: &Area) -> Self {
        let has_diamonds = matches!(area.grid.projection, Projection::Isometric { .. } | Projection::Staggered { .. });
        let usually = || has_diamonds || area.layers.iter().any(Layer::is_sorted);
        Self {
            applies: flag(&area.properties, "sorted").unwrap_or_else(usually),
            foot_height: if has_diamonds { f64::from(area.grid.cell.y) / 2.0 } else { 0.0 },
        }
    }

    fn of_tile(self, center_y: f64, height: f64) -> f64 {
        center_y + height / 2.0 - self.foot_height
    }

    fn of_entity(self, Entity { body, actor, .. }: &Entity) -> f64 {
        match actor.look.tile {
            _ if !self.applies => 0.0,
            Some(tile) if actor.look.image.is_none() => self.of_tile(body.position.y, tile.size.y.into()),
            _ => body.position.y,
        }
    }
}

struct Listing<'a> {
    drawables: &'a mut Vec<Drawable>,
    fuel: &'a Fuel,
}

impl Listing<'_> {
    fn add(&mut self, z: f64, depth: f64, item: Item) {
        self.fuel.charge(WORK_PER_DRAWABLE);
        self.drawables.push(Drawable { z, depth, serial: self.drawables.len(), item });
    }

    fn add_layer(&mut self, map: MapView, index: u32, depth: Depth, list: &DisplayList) {
        let layer = &map.area.layers[index as usize];
        let fuel = self.fuel;
        let mut add = |y: f64, part| self.add(0.0, y + layer.offset.y, Item::Scenery { layer: index, part });
        if let Some(tiles) = layer.tiles() {
            let view = list.view().moved(-map.origin(list, layer));
            map.for_each_tile(tiles, view, fuel, |at, cell| {
                add(tiles.grid.cell_center(at).y, Scenery::Cell { at, cell })
            });
            for (index, tile) in (0..).zip(&tiles.loose) {
                add(f64::from(tile.at.y) + f64::from(tiles.grid.cell.y) / 2.0, Scenery::LooseTile { index });
            }
        }
        fuel.charge(layer.objects().len());
        for (index, object) in (0..).zip(layer.objects()).filter(|(_, object)| object.is_drawn()) {
            add(depth.of_tile(object.center.y, object.size.y), Scenery::Object { index });
        }
    }
}

/// Fills `drawables` with what `list` has in view, back to front.
pub(super) fn sort(state: &State, list: &DisplayList, drawables: &mut Vec<Drawable>, fuel: &Fuel) -> Result<()> {
    drawables.clear();
    let mut listing = Listing { drawables, fuel };
    let mut depth = Depth::default();
    if let Some(stage) = &state.library.stage {
        let map = stage.map_view(state.tick);
        fuel.spend(map.area.layers.len(), 4)?;
        depth = Depth::of(map.area);
        for (index, _) in (0..).zip(&map.area.layers).filter(|(_, layer)| layer.visible && layer.is_sorted()) {
            listing.add_layer(map, index, depth, list);
        }
    }
    fuel.spend(state.world.count(), 1 + state.kinds.lineage_work())?;
    let view = Aabb::from(list.view());
    let is_shown = |entity: &Entity| entity.actor.look.visible && entity.actor.spatial.is_none();
    for (slot, entity) in state.world.iter().filter(|(_, entity)| is_shown(entity)) {
        if drawn_bounds(state, entity, fuel)?.is_some_and(|bounds| bounds.meets(&view)) {
            listing.add(entity.actor.look.z, depth.of_entity(entity), Item::Entity(EntityRef { id: entity.id, slot }));
        }
    }
    fuel.check()?;
    drawables
        .sort_unstable_by(|a, b| a.z.total_cmp(&b.z).then(a.depth.total_cmp(&b.depth)).then(a.serial.cmp(&b.serial)));
    Ok(())
}

/// Holds all that an entity may draw, or is `None` if it draws nothing.
fn drawn_bounds(state: &State, entity: &Entity, fuel: &Fuel) -> Result<Option<Aabb>> {
    let (body, look) = (&entity.body, &entity.actor.look);
    let has_hook = state.kinds.hooks_of(entity).contains(Hook::Draw);
    let size = match (state.library.image_of(look)?, look.tile) {
        (Some((_, image)), _) => image.frames[0].size(),
        (None, Some(tile)) => tile.size,
        (None, None) if has_hook => IVec2::ZERO,
        (None, None) => return Ok(None),
    };
    // Half the diagonal holds the picture at any angle, and the spare pixel is for its rounding to whole pixels.
    let reach = length(size.as_dvec2()) / 2.0 * look.scale.abs() + length(look.offset) + 1.0;
    let picture = Aabb::around(body.position, DVec2::splat(reach));
    if !has_hook {
        return Ok(Some(picture));
    }
    fuel.charge(body.shape_work());
    Ok(Some(picture.union(body.bounds().moved(body.position)).grown(look.margin)))
}

/// It has the same bits as glam's, whose root a browser works out in software.
fn length(vector: DVec2) -> f64 {
    vector.length_squared().sqrt()
}
