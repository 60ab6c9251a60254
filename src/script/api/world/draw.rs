//! Drawing entities in order, among the tall tiles that they pass behind.

use glam::{DVec2, IVec2};

use super::camera::with_camera;
use super::entities;
use super::fields::{image_of, shown_frame};
use super::hooks::{self, Hook};
use crate::console::{Figure, Machine, Sorted};
use crate::map::{CellFlags, Object, Projection};
use crate::script::api::gfx::drawn;
use crate::script::api::sprite::Pose;
use crate::script::lua::{Lua, Reply, Result};
use crate::value::flag;
use crate::video::{Orientation, nearest_pixel};
use crate::world::{Aabb, Entity, Slot};

const WORK_PER_FIGURE: usize = 12;

/// Holds all that an entity may draw, or `None` if it draws nothing.
fn drawn_bounds(machine: &Machine, entity: &Entity) -> Result<Option<Aabb>> {
    let (Entity { body, look, .. }, has_hook) = (entity, machine.cast.hooks(entity) & Hook::Draw.bit() != 0);
    let image = image_of(&machine.library, look)?.map(|(_, image)| image.frames[0].size());
    let Some(size) = image.or(look.tile.map(|(_, size)| size)).or(has_hook.then_some(IVec2::ZERO)) else {
        return Ok(None);
    };
    let reach = size.as_dvec2().length() / 2.0 * look.scale.abs() + look.offset.length() + 1.0;
    let sprite = Aabb::around(body.position, DVec2::splat(reach));
    Ok(Some(if has_hook { sprite.union(body.bounds().moved(body.position)).grown(look.margin) } else { sprite }))
}

/// Lists what is in view, back to front.
fn sort(machine: &Machine, figures: &mut Vec<Sorted>) -> Result<usize> {
    let (stage, view) = (machine.library.stage.as_ref(), Aabb::from(machine.list.view()));
    let layers =
        || (0..).zip(stage.iter().flat_map(|stage| &stage.area().layers)).filter(|(_, layer)| layer.is_sorted());
    let is_diamond = stage.is_some_and(|stage| {
        matches!(stage.area().grid.projection, Projection::Isometric { .. } | Projection::Staggered { .. })
    });
    let by_depth = stage
        .and_then(|stage| flag(&stage.area().properties, "sorted"))
        .unwrap_or(is_diamond || layers().next().is_some());
    // A tile that is an object stands on its bottom edge, or among diamonds, on the middle of the lowest one.
    let foot = |center: f64, height: f64| {
        center + height / 2.0
            - stage.filter(|_| is_diamond).map_or(0.0, |stage| f64::from(stage.area().grid.cell.y) / 2.0)
    };
    let mut work = machine.cast.world.count();
    for (index, layer) in layers().filter(|(_, layer)| layer.visible) {
        let scene = stage.expect("it has layers").scene(machine.tick);
        let mut add = |depth: f64, figure| {
            figures.push(Sorted { z: 0.0, depth: depth + layer.offset.y, order: figures.len(), figure })
        };
        if let Some(tiles) = layer.tiles() {
            let view = machine.list.view().moved(-scene.origin(&machine.list, layer));
            work += scene.for_each_tile(tiles, view, |at, cell| {
                add(tiles.grid.cell_center(at).y, Figure::Cell { layer: index, at, cell })
            });
            for (loose, tile) in (0..).zip(&tiles.loose) {
                add(
                    f64::from(tile.at.y) + f64::from(tiles.grid.cell.y) / 2.0,
                    Figure::Loose { layer: index, index: loose },
                );
            }
        }
        for (number, object) in (0..).zip(layer.objects()).filter(|(_, object)| object.is_drawn()) {
            add(foot(object.center.y, object.size.y), Figure::Object { layer: index, index: number });
        }
    }
    for (slot, entity) in machine.cast.world.iter().filter(|(_, entity)| entity.look.visible) {
        if drawn_bounds(machine, entity)?.is_some_and(|bounds| bounds.meets(&view)) {
            let (y, tile) = (entity.body.position.y, entity.look.tile.filter(|_| entity.look.image.is_none()));
            let depth = if by_depth { tile.map_or(y, |(_, size)| foot(y, size.y.into())) } else { 0.0 };
            figures.push(Sorted {
                z: entity.look.z,
                depth,
                order: figures.len(),
                figure: Figure::Entity(entity.id, slot),
            });
        }
    }
    figures.sort_unstable_by(|a, b| a.z.total_cmp(&b.z).then(a.depth.total_cmp(&b.depth)).then(a.order.cmp(&b.order)));
    Ok(work + figures.len() * WORK_PER_FIGURE)
}

pub fn draw(lua: &mut Lua) -> Result<Reply> {
    with_camera(lua, |lua| {
        let mut figures = std::mem::take(&mut lua.machine().cast.figures);
        figures.clear();
        let work = sort(lua.machine(), &mut figures)?;
        lua.charge(work);
        // A copy, in case a hook changes the level.
        let (stage, tick) = (lua.machine().library.stage.clone(), lua.machine().tick);
        for sorted in &figures {
            let (Figure::Cell { layer, .. } | Figure::Loose { layer, .. } | Figure::Object { layer, .. }) =
                sorted.figure
            else {
                let Figure::Entity(id, slot) = sorted.figure else { unreachable!("the others are matched above") };
                if !hooks::call(lua, (id, slot), Hook::Draw, &[])?
                    && lua.machine().cast.world.living((id, slot)).is_some()
                {
                    draw_look(lua.machine(), slot)?;
                }
                continue;
            };
            let (scene, list) = (stage.as_ref().expect("it has layers").scene(tick), &mut lua.machine().list);
            let layer = &scene.area.layers[layer as usize];
            let origin = scene.origin(list, layer);
            list.camera -= origin;
            match (sorted.figure, layer.tiles()) {
                (Figure::Cell { at, cell, .. }, Some(tiles)) => {
                    scene.draw_cell(list, &tiles.grid, at, cell, layer.style.into())
                }
                (Figure::Loose { index, .. }, Some(tiles)) => {
                    scene.draw_loose(list, &tiles.loose[index as usize], layer.style)
                }
                (Figure::Object { index, .. }, _) => {
                    scene.draw_object(list, &layer.objects()[index as usize], layer.style)
                }
                _ => {}
            }
            list.camera += origin;
        }
        lua.machine().cast.figures = figures;
        drawn(&lua.machine().list)
    })
}

/// Its image or tile, centred on its position.
fn draw_look(machine: &mut Machine, slot: Slot) -> Result<()> {
    let Machine { cast, library, list, tick, origins, .. } = machine;
    let (Entity { body, look, life, .. }, first_command) = (&cast.world[slot], list.command_count());
    let mirror = DVec2::from(body.flip.map(|flipped| if flipped { -1.0 } else { 1.0 }));
    let (center, orientation) = (
        nearest_pixel(body.position) + nearest_pixel(look.offset * mirror),
        Orientation::from_flips(body.flip[0], body.flip[1]),
    );
    if let Some((_, image)) = image_of(library, look)? {
        let (frame, scale) = (shown_frame(image, look), DVec2::splat(look.scale));
        let pose = Pose {
            frame,
            part: None,
            orientation,
            angle: body.angle,
            scale,
            pivot: [None; 2],
            paint: look.style.into(),
        };
        pose.draw(list, image, center - image.frames[frame as usize].size() / 2);
    } else if let (Some((mut cell, size)), Some(stage)) = (look.tile, &library.stage) {
        cell.flags |= CellFlags::from(orientation);
        let (center, size) = ((center - size / 2).as_dvec2() + size.as_dvec2() / 2.0, size.as_dvec2() * look.scale);
        let object = Object { center, size, angle: body.angle, tile: Some(cell), alpha: 1.0, ..Object::default() };
        stage.scene(*tick).draw_object(list, &object, look.style);
    }
    if let Some(origins) = origins {
        origins.name(first_command..list.command_count(), &format!("the {}", cast.kinds[life.kind as usize].name));
    }
    Ok(())
}

pub fn draw_sprite(lua: &mut Lua) -> Result<Reply> {
    entities::argument(lua, 1)?.map(|(_, slot)| draw_look(lua.machine(), slot)).transpose()?;
    drawn(&lua.machine().list)
}

pub fn debug(lua: &mut Lua) -> Result<Reply> {
    with_camera(lua, |lua| {
        let (lua, Machine { cast, library, list, tick, .. }) = lua.split();
        lua.charge(cast.world.draw_shapes(library.stage.as_ref().map(|stage| stage.ground(*tick)), list));
        drawn(list)
    })
}
