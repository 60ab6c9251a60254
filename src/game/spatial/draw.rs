//! Puts the terrain and the entities in space on the display list.

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::{Spatial, shadow};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::game::{Entity, Event, Hook, Machine, Script, State, Subject};
use crate::physics::{EntityRef, Slot};
use crate::space::{Outliner, Piece, Shape};
use crate::video::{
    Billboard, DisplayList, Finish, Frustum, Lamp, Paint, Placement, Sphere, Surface, View, Wrap, shares,
};

/// Of entities. Each costs every vertex that it reaches, and the game may want lamps of its own.
const MOST_LAMPS: usize = 16;

const WORK_TO_CULL: usize = 10;
const WORK_TO_SORT: usize = 12;
const WORK_PER_BILLBOARD: usize = 72;

#[derive(Clone, Copy)]
pub struct Drawable {
    /// Those with a hook come last, since a hook may draw what ignores depth.
    has_hook: bool,
    /// Nearest first, so that what is hidden is not shaded. With a hook, furthest first.
    order: f64,
    item: Item,
}

#[derive(Clone, Copy)]
enum Item {
    /// By its index in the terrain.
    Piece(usize),
    Entity(EntityRef),
}

/// `space.draw`.
pub fn space(script: &mut impl Script, view: &View) -> Result<()> {
    let (fuel, Machine { state, output, scratch }) = script.parts();
    let Some(frustum) = output.list.frustum() else { return Ok(()) };
    let mut drawables = std::mem::take(&mut scratch.drawables_in_space);
    light_lamps(state, &mut output.list, view, &frustum, fuel)?;
    sort(state, view, &frustum, &mut drawables, fuel)?;

    let (plain, hooked) = drawables.split_at(drawables.partition_point(|drawable| !drawable.has_hook));
    let (fuel, machine) = script.parts();
    for drawable in plain {
        match drawable.item {
            Item::Entity(entity) => look(machine, entity.slot, view, fuel)?,
            Item::Piece(index) => {
                let piece = &machine.state.space.terrain().pieces()[index];
                let usual = Placement::plain(DAffine3::IDENTITY, view.surface());
                draw_piece(&mut machine.output.list, piece, usual, machine.state.tick, fuel)?;
            }
        }
    }
    shadow::draw_all(machine, view, &frustum, fuel)?;
    for drawable in hooked {
        // A draw hook takes the place of the look.
        if let Item::Entity(entity) = drawable.item
            && !script.notify(entity, Event::Draw)?
            && script.state().world.get(entity).is_some()
        {
            let (fuel, machine) = script.parts();
            look(machine, entity.slot, view, fuel)?;
        }
    }
    script.machine().scratch.drawables_in_space = drawables;
    Ok(())
}

/// The entities in space that are visible, and in range.
pub(super) fn shown<'a>(state: &'a State, view: &View) -> impl Iterator<Item = (Slot, &'a Entity, &'a Spatial)> {
    let visible = state.world.iter().filter(|(_, entity)| entity.actor.look.visible);
    let in_space = visible.filter_map(|(slot, entity)| Some((slot, entity, entity.actor.spatial.as_deref()?)));
    in_space.filter(|(_, _, spatial)| view.is_in_range(spatial.body.place.position, spatial.range))
}

/// `to_world` is that of the whole structure.
fn is_shown(piece: &Piece, to_world: &DAffine3, view: &View) -> bool {
    piece.marks.is_seen && view.is_in_range(to_world.transform_point3(piece.anchor), piece.marks.range)
}

/// The nearest of those whose light may be in view.
fn light_lamps(state: &State, list: &mut DisplayList, view: &View, frustum: &Frustum, fuel: &Fuel) -> Result<()> {
    fuel.spend(state.world.count(), 2)?;
    let mut nearest = arrayvec::ArrayVec::<(f64, Lamp), { MOST_LAMPS + 1 }>::new();
    for (_, _, spatial) in shown(state, view) {
        let Some(radius) = spatial.lamp else { continue };
        fuel.charge(WORK_TO_CULL + MOST_LAMPS);
        let reach = Sphere { center: spatial.body.place.position, radius };
        if frustum.may_show(reach) {
            let distance = view.distance(reach.center).abs();
            let rank = nearest.partition_point(|&(other, _)| other <= distance);
            nearest.insert(rank, (distance, Lamp { reach, color: shares(spatial.lamp_color) }));
            nearest.truncate(MOST_LAMPS);
        }
    }
    nearest.into_iter().for_each(|(_, lamp)| _ = list.lamp(lamp));
    Ok(())
}

fn sort(state: &State, view: &View, frustum: &Frustum, drawables: &mut Vec<Drawable>, fuel: &Fuel) -> Result<()> {
    let pieces = state.space.terrain().pieces();
    fuel.spend(pieces.len(), WORK_TO_CULL)?;
    fuel.spend(state.world.count(), WORK_TO_CULL + state.kinds.lineage_work())?;
    drawables.clear();
    let mut add = |bounds: Sphere, has_hook: bool, item| {
        if frustum.may_show(bounds) {
            let distance = view.distance(bounds.center);
            drawables.push(Drawable { has_hook, order: if has_hook { -distance } else { distance }, item });
        }
    };
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| is_shown(piece, &DAffine3::IDENTITY, view)) {
        add(piece.bounds(), false, Item::Piece(index));
    }
    for (slot, entity, spatial) in shown(state, view) {
        let has_hook = state.kinds.hooks_of(entity).contains(Hook::Draw);
        if let Some(radius) = drawn_radius(state, entity, spatial, fuel)?.or(has_hook.then_some(0.0)) {
            let radius = radius + if has_hook { entity.actor.look.margin } else { 0.0 };
            add(
                Sphere { center: spatial.body.place.position, radius },
                has_hook,
                Item::Entity(EntityRef { id: entity.id, slot }),
            );
        }
    }
    fuel.spend(drawables.len(), WORK_TO_SORT)?;
    drawables.sort_by(|a, b| a.has_hook.cmp(&b.has_hook).then(a.order.total_cmp(&b.order)));
    Ok(())
}

/// How far from its position its look goes, or `None` if it has none.
fn drawn_radius(state: &State, entity: &Entity, spatial: &Spatial, fuel: &Fuel) -> Result<Option<f64>> {
    let look = &entity.actor.look;
    let unscaled = if let Some(model) = spatial.model {
        state.library.model(model)?.1.reach().radius
    } else if let Some((_, image)) = state.library.image_of(look)? {
        let size = image.frames[0].size().as_dvec2();
        size.length() / size.y.max(1.0)
    } else if let Some(structure) = &spatial.pieces {
        fuel.spend(structure.pieces().len(), WORK_TO_CULL)?;
        let bounds = structure.pieces().iter().map(Piece::bounds);
        bounds.map(|bounds| bounds.center.length() + bounds.radius).fold(0.0, f64::max)
    } else {
        return Ok(None);
    };
    Ok(Some(unscaled * spatial.body.place.scale.abs() + look.offset.length()))
}

fn scrolled(speed: Option<DVec2>, tick: u64) -> Option<DVec2> {
    speed.map(|speed| (speed * tick as f64).fract_gl())
}

/// `outer` is that of the whole structure.
fn draw_piece(list: &mut DisplayList, piece: &Piece, outer: Placement, tick: u64, fuel: &Fuel) -> Result<()> {
    let scroll = scrolled(piece.marks.scroll, tick).or(outer.scroll);
    list.part(&piece.model, piece.part, &Placement { to_world: outer.to_world * piece.place, scroll, ..outer }, fuel)
}

/// Draws an entity's model, or else its image, or else the meshes of its node.
pub fn look(Machine { state, output, scratch }: &mut Machine, slot: Slot, view: &View, fuel: &Fuel) -> Result<()> {
    let Entity { body, actor, .. } = &state.world[slot];
    let Some(spatial) = &actor.spatial else { return Ok(()) };
    let (look, list) = (&actor.look, &mut output.list);
    let first_command = list.command_count();
    let mut surface = view.surface();
    surface.finish.paint = Paint::from(look.style);
    let mut to_world = spatial.body.place.frame();
    to_world.translation += DVec3::Y * look.offset.y;
    let placement = Placement { scroll: scrolled(spatial.scroll, state.tick), ..Placement::plain(to_world, surface) };

    if let Some(model) = spatial.model {
        let (model, skeleton) = (&state.library.model(model)?.1, &mut scratch.skeletons[0]);
        let posture = spatial.animator.posture(&model.rig);
        fuel.spend(model.rig.work(posture), 1)?;
        skeleton.pose(&model.rig, posture, |_| false);
        list.model(model, skeleton, &placement, fuel)?;
    } else if let Some((_, image)) = state.library.image_of(look)? {
        fuel.spend(1, WORK_PER_BILLBOARD)?;
        let finish = Finish { wrap: [Wrap::Clamp; 2], ..surface.finish };
        let surface = Surface { image: Some((image, look.shown_frame(image))), finish };
        let texels = surface.texture_size().unwrap_or_default();
        let stands = matches!(spatial.body.shape, Some(Shape::Capsule { .. }));
        let board = Billboard {
            at: to_world.translation,
            size: texels / texels.y * spatial.body.place.scale * body.mirror(),
            pivot: DVec2::new(0.5, if stands { 1.0 } else { 0.5 }),
            angle: spatial.body.place.angles.z,
            is_upright: stands,
            color: DVec4::ONE,
        };
        board.draw(&mut list.triangles(surface), view, texels);
    } else if let Some(structure) = &spatial.pieces {
        for piece in structure.pieces().iter().filter(|piece| is_shown(piece, &to_world, view)) {
            draw_piece(list, piece, placement, state.tick, fuel)?;
        }
    }
    output.name_commands(first_command, || format!("the {}", state.kind_name(Subject::Entity(slot))));
    Ok(())
}

/// The outlines of all that collides near the camera's focus.
pub fn outlines(state: &State, view: View, list: &mut DisplayList, fuel: &Fuel) {
    let space = &state.space;
    Outliner { list, view, fuel }.draw(&state.world, space.terrain(), &space.hits, space.camera.focus);
}
