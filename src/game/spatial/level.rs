//! An area that is a model. Its nodes are its objects: those that are named for kinds become entities, with their
//! meshes, and all other meshes become terrain.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot};

use super::{Space, Spatial};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::game::{Entity, State};
use crate::map::Object;
use crate::space::{Marks, Piece, Placed, Shape, Structure, orientation};
use crate::value::{Properties, Value, flag};
use crate::video::{DrawRange, Model, Posture, Skeleton};

const WORK_PER_NODE: usize = 100;

/// Where a node is.
#[derive(Clone, Copy)]
pub struct Marker {
    pub position: DVec3,
    /// Yaw, pitch and roll.
    pub angles: DVec3,
    pub scale: DVec3,
}

impl Marker {
    fn of(place: DAffine3) -> Self {
        let (scale, turn, position) = place.to_scale_rotation_translation();
        // A node that is squashed flat has no rotation to find.
        let turn = if turn.is_finite() { turn.normalize() } else { DQuat::IDENTITY };
        let angles = DVec3::ZERO - DVec3::from(turn.to_euler(EulerRot::YXZ));
        let tidy = |vector: DVec3| if vector.is_finite() { vector } else { DVec3::ZERO };
        Self { position: tidy(position), angles: tidy(angles), scale: tidy(scale).abs() }
    }
}

/// By node, the meshes that its entity takes with it, in that entity's space.
pub type Belongings = Vec<Vec<Piece>>;

/// `None` if the node says nothing of it.
fn range_of(properties: &Properties) -> Option<DrawRange> {
    let distance = |name| properties.get(name).and_then(Value::as_number);
    let range = DrawRange { within: distance("visible_within"), beyond: distance("visible_beyond") };
    (range != DrawRange::default()).then_some(range)
}

fn marks_of(properties: &Properties, outer: Marks) -> Marks {
    let pair = |value: &Value| match value {
        Value::Table(entries) => Some(DVec2::new(entries.first()?.1.as_number()?, entries.get(1)?.1.as_number()?)),
        _ => None,
    };
    Marks {
        is_seen: flag(properties, "visible").unwrap_or(outer.is_seen),
        is_solid: flag(properties, "solid").unwrap_or(outer.is_solid),
        is_one_way: flag(properties, "one_way").unwrap_or(outer.is_one_way),
        blocks_camera: flag(properties, "blocks_camera").unwrap_or(outer.blocks_camera),
        scroll: properties.get("scroll").and_then(pair).filter(|scroll| scroll.is_finite()).or(outer.scroll),
        range: range_of(properties).unwrap_or(outer.range),
    }
}

/// What a node hands down to its children.
#[derive(Clone, Copy, Default)]
struct Heritage {
    marks: Marks,
    /// The nearest node above it, or itself, that is spawned.
    owner: Option<usize>,
    /// Where the nearest that has a range is, in the level.
    anchor: DVec3,
}

impl Space {
    /// Of one of the area's objects, which count from 1.
    pub fn marker(&self, id: u32) -> Option<Marker> {
        self.markers.get((id as usize).checked_sub(1)?).copied()
    }

    /// For a change of area.
    pub(in crate::game) fn leave_area(&mut self) {
        self.replace_terrain(Arc::default());
        self.meshes = Default::default();
        self.markers = Arc::default();
        self.hits.clear();
        self.camera.cuts = true;
    }

    /// Finds where the nodes are, which a warp needs before the area has its entities.
    pub(in crate::game) fn survey(&mut self, model: &Model, fuel: &Fuel) -> Result<()> {
        let skeleton = at_rest(model, fuel)?;
        self.markers = (0..model.rig.nodes.len()).map(|node| Marker::of(skeleton.place(node))).collect();
        Ok(())
    }

    /// Gives the area another model, and keeps what the game has placed.
    pub(in crate::game) fn rebuild(&mut self, model: &Arc<Model>, objects: &[Object], fuel: &Fuel) -> Result<()> {
        let placed = self.terrain.pieces()[self.bare_terrain.pieces().len()..].to_vec();
        self.survey(model, fuel)?;
        self.build(model, objects, fuel)?;
        placed.into_iter().try_for_each(|piece| Arc::make_mut(&mut self.terrain).add(piece, &mut self.meshes, fuel))
    }

    /// Makes the terrain. `objects` are one for each node, and know already whether they are spawned.
    pub(in crate::game) fn build(&mut self, model: &Arc<Model>, objects: &[Object], fuel: &Fuel) -> Result<Belongings> {
        let skeleton = at_rest(model, fuel)?;
        let mut terrain = Vec::new();
        let mut belongings = vec![Vec::new(); objects.len()];
        let mut heritages: Vec<Heritage> = Vec::new();
        for (index, (node, object)) in model.rig.nodes.iter().zip(objects).enumerate() {
            let outer = node.parent.map(|parent| heritages[parent]).unwrap_or_default();
            // The properties of a node that is spawned are its entity's fields.
            let (marks, owner) = if object.is_spawned {
                (Marks::default(), Some(index))
            } else {
                (marks_of(&object.properties, outer.marks), outer.owner)
            };
            let anchor =
                if range_of(&object.properties).is_some() { self.markers[index].position } else { outer.anchor };
            heritages.push(Heritage { marks, owner, anchor });

            let (pieces, from_world) = match owner {
                Some(owner) => {
                    let Marker { position, angles, .. } = self.markers[owner];
                    (
                        &mut belongings[owner],
                        DAffine3::from_rotation_translation(orientation(angles), position).inverse(),
                    )
                }
                None => (&mut terrain, DAffine3::IDENTITY),
            };
            let place = from_world * skeleton.place(index);
            let anchor = from_world.transform_point3(anchor);
            let name: Arc<str> = node.name.as_str().into();
            let piece = |part| Piece {
                model: model.clone(),
                part,
                place,
                marks,
                anchor,
                name: name.clone(),
                object: Some(object.id),
            };
            pieces.extend(node.parts.clone().map(piece));
        }
        let terrain = self.structure_of(terrain, fuel)?;
        self.replace_terrain(terrain);
        Ok(belongings)
    }
}

fn at_rest(model: &Model, fuel: &Fuel) -> Result<Skeleton> {
    fuel.spend(model.rig.nodes.len(), WORK_PER_NODE)?;
    let mut skeleton = Skeleton::default();
    skeleton.pose(&model.rig, Posture::default(), |_| false);
    Ok(skeleton)
}

/// An entity takes its node's place and turn. It takes the node's meshes and shape too, unless its kind has its own.
pub(in crate::game) fn from_node(
    state: &mut State,
    mut entity: Entity,
    object: &Object,
    pieces: Vec<Piece>,
    fuel: &Fuel,
) -> Result<Entity> {
    let kind = &state.kinds[entity.actor.kind].name;
    let is_warp = **kind == *"warp";
    if entity.actor.in_space().is_none() && !is_warp {
        return Err(format!("the kind \"{kind}\" is flat, and this area is in space. Make it with space.kind").into());
    }
    let is_solid = entity.body.solidity.is_any()
        || ["solid", "one_way"].iter().any(|name| flag(&object.properties, name) == Some(true));
    let marker = state.space.marker(object.id).ok_or("it is not a node of the area's model")?;
    let meshes = if pieces.is_empty() { None } else { Some(state.space.structure_of(pieces, fuel)?) };

    let spatial = entity.move_into_space();
    spatial.body.teleport(marker.position);
    spatial.body.place.angles += marker.angles;
    let is_stretched = !marker.scale.abs_diff_eq(DVec3::ONE, 1e-4);
    match meshes {
        Some(meshes) => spatial.take_meshes(meshes, is_solid),
        None if spatial.model.is_some() => spatial.body.place.scale *= marker.scale.y,
        // Blender draws an empty of the cube's kind as this box.
        None if spatial.body.shape.is_none() && (is_stretched || is_warp) => {
            spatial.body.shape = Some(block(marker.scale))
        }
        None => {}
    }
    Ok(entity)
}

fn block(half: DVec3) -> Shape {
    Shape::Box { half: half.clamp(DVec3::splat(Shape::MIN_SIZE), DVec3::splat(crate::space::Body::LIMIT)) }
}

impl Spatial {
    /// What is solid collides as its triangles. Anything else collides as their box, so that being inside it counts.
    fn take_meshes(&mut self, meshes: Arc<Structure>, is_solid: bool) {
        if self.body.shape.is_none() && meshes.is_solid() {
            if is_solid || self.has_shape_of_model {
                self.body.shape = Some(Shape::Mesh(meshes.clone()));
            } else {
                self.body.shape = Some(block(meshes.bounds().half()));
                self.body.shape_offset = meshes.bounds().center();
            }
        }
        self.pieces = Some(meshes);
    }
}
