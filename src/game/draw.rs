//! Puts entities and sorted layers on the display list.

use glam::DVec2;

use super::draw_order::{self, Item, Scenery};
use super::{Entity, Event, Machine, Script, Stage, Subject, camera};
use crate::error::Result;
use crate::map::{CellFlags, Layer, MapView, Object};
use crate::physics::{EntityRef, Slot};
use crate::video::{DisplayList, Orientation, Pose, nearest_pixel};

/// `world.draw`.
pub fn world(script: &mut impl Script) -> Result<()> {
    camera::draw_through(script, |script| {
        let (fuel, Machine { state, output, scratch }) = script.parts();
        let mut drawables = std::mem::take(&mut scratch.drawables);
        draw_order::sort(state, &output.list, &mut drawables, fuel)?;
        // The list names layers by index, and a hook may change the level.
        let map = state.library.stage.as_ref().map(Stage::hold_map);
        let tick = state.tick;
        for drawable in &drawables {
            match drawable.item {
                Item::Entity(which) => entity(script, which)?,
                Item::Scenery { layer, part } => {
                    let map = map.as_ref().expect("scenery comes from a map").view(tick);
                    scenery(&mut script.machine().output.list, map, &map.area.layers[layer as usize], part);
                }
            }
        }
        let (fuel, machine) = script.parts();
        machine.scratch.drawables = drawables;
        if let Some(map) = map {
            map.release(&machine.state.library, fuel);
        }
        Ok(())
    })
}

/// A draw hook takes the place of the look.
fn entity(script: &mut impl Script, entity: EntityRef) -> Result<()> {
    let has_hook = script.notify(entity, Event::Draw)?;
    if !has_hook && script.state().world.get(entity).is_some() {
        look(script.machine(), entity.slot)?;
    }
    Ok(())
}

fn scenery(list: &mut DisplayList, map: MapView, layer: &Layer, part: Scenery) {
    let origin = map.origin(list, layer);
    list.camera -= origin;
    let tiles = || layer.tiles().expect("a tile comes from a tile layer");
    match part {
        Scenery::Cell { at, cell } => map.draw_cell(list, &tiles().grid, at, cell, layer.style.into()),
        Scenery::LooseTile { index } => map.draw_loose(list, &tiles().loose[index as usize], layer.style),
        Scenery::Object { index } => map.draw_object(list, &layer.objects()[index as usize], layer.style),
    }
    list.camera += origin;
}

/// Draws an entity's image or tile, centred on its position.
pub fn look(Machine { state, output, .. }: &mut Machine, slot: Slot) -> Result<()> {
    let Entity { body, actor, .. } = &state.world[slot];
    let (look, list) = (&actor.look, &mut output.list);
    let first_command = list.command_count();
    let center = nearest_pixel(body.position) + nearest_pixel(look.offset * body.mirror());
    let orientation = Orientation::from_flips(body.flip[0], body.flip[1]);

    if let Some((_, image)) = state.library.image_of(look)? {
        let pose = Pose {
            frame: look.shown_frame(image),
            part: None,
            orientation,
            angle: body.angle,
            scale: DVec2::splat(look.scale),
            pivot: [None; 2],
            paint: look.style.into(),
        };
        pose.draw(list, image, center - image.frames[pose.frame as usize].size() / 2);
    } else if let (Some(mut tile), Some(stage)) = (look.tile, &state.library.stage) {
        tile.cell.flags |= CellFlags::from(orientation);
        let object = Object {
            // Going by way of the corner keeps a tile of odd size on whole pixels.
            center: (center - tile.size / 2).as_dvec2() + tile.size.as_dvec2() / 2.0,
            size: tile.size.as_dvec2() * look.scale,
            angle: body.angle,
            tile: Some(tile.cell),
            alpha: 1.0,
            ..Object::default()
        };
        stage.map_view(state.tick).draw_object(list, &object, look.style);
    }
    output.name_commands(first_command, || format!("the {}", state.kind_name(Subject::Entity(slot))));
    Ok(())
}
