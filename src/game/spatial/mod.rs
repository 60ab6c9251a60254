//! The rules for entities in space: levels from models, animation, the camera, sounds that have a place, and drawing.
//!
//! Such an entity is an entity like any other, with a [`Spatial`] part. Movement and contacts are the `space` module.

mod animation;
pub mod camera;
mod census;
pub mod draw;
pub mod level;
mod shadow;
pub mod sounds;

use std::sync::Arc;

use glam::{DAffine3, DVec2};

pub use self::animation::{Animator, Playing};
use self::camera::Camera;
pub use self::census::Census;
use self::level::Marker;
use self::sounds::Emitter;
use super::{Actor, AssetId, Entity, Machine, State};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::physics::{self, EntityRef, Slot};
use crate::space::{self, Hit, Marks, Meshes, Piece, Placed, Shape, Structure, Touching};
use crate::video::{DrawRange, Model, Posture, Skeleton};

/// What an entity in space has, beside all that any entity has.
#[derive(Clone, Debug, PartialEq)]
pub struct Spatial {
    pub body: space::Body,
    pub model: Option<AssetId>,
    /// The meshes of the level's node that it was spawned from, which show if it has no model or image.
    pub pieces: Option<Arc<Structure>>,
    /// Its shape is made anew when its model changes.
    pub has_shape_of_model: bool,
    pub animator: Animator,
    /// Its radius. Without one, it is that of a round shape.
    pub shadow: Option<f64>,
    /// How far the light that it gives goes.
    pub lamp: Option<f64>,
    pub lamp_color: u32,
    /// How far its textures move in a tick.
    pub scroll: Option<DVec2>,
    /// Out of this, it is as if it were not visible.
    pub range: DrawRange,
}

impl Default for Spatial {
    fn default() -> Self {
        Self {
            body: space::Body::default(),
            model: None,
            pieces: None,
            has_shape_of_model: false,
            animator: Animator::default(),
            shadow: None,
            lamp: None,
            lamp_color: 0xffffff,
            scroll: None,
            range: DrawRange::default(),
        }
    }
}

impl Placed for Actor {
    #[inline]
    fn in_space(&self) -> Option<&space::Body> {
        self.spatial.as_ref().map(|spatial| &spatial.body)
    }

    #[inline]
    fn in_space_mut(&mut self) -> Option<&mut space::Body> {
        self.spatial.as_mut().map(|spatial| &mut spatial.body)
    }
}

impl Entity {
    /// Its body in the plane keeps only the rules of collision, and so never moves or meets anything.
    pub fn move_into_space(&mut self) -> &mut Spatial {
        if self.actor.spatial.is_none() {
            let physics::Body { groups, collides, response, bounciness, solidity, reacts, .. } = self.body;
            self.body = physics::Body::default();
            self.body.groups = groups;
            self.body.collides = collides;
            self.body.response = response;
            self.body.bounciness = bounciness;
            self.body.solidity = solidity;
            self.body.reacts = reacts;
        }
        self.actor.spatial.get_or_insert_default()
    }
}

/// The part of the state that is in space.
#[derive(Clone, Default)]
pub struct Space {
    /// A game that has had no entity in space pays nothing for it.
    pub is_used: bool,
    /// The area's, with what the game has placed.
    terrain: Arc<Structure>,
    /// The area's alone.
    bare_terrain: Arc<Structure>,
    /// It has changed since the latest step, so what bodies touched then is no guide.
    has_new_terrain: bool,
    meshes: Meshes,
    /// One for each of the area's objects.
    markers: Arc<[Marker]>,
    /// Those of the latest step, in order of time.
    pub hits: Vec<Hit>,
    pub camera: Camera,
    emitters: Vec<Emitter>,
    /// The entities that have come or moved since the census was taken, or `None` if it is out of date.
    strays: Option<Vec<EntityRef>>,
}

/// As many as a model can show.
const MOST_PIECES: usize = 1 << 14;

/// The pieces of a model at rest.
fn pieces_of(name: &str, model: &Arc<Model>, place: DAffine3, marks: Marks, fuel: &Fuel) -> Result<Vec<Piece>> {
    fuel.spend(model.rig.work(Posture::default()), 1)?;
    let mut skeleton = Skeleton::default();
    skeleton.pose(&model.rig, Posture::default(), |_| false);
    let (name, anchor) = (Arc::<str>::from(name), place.translation);
    let pieces = model.instances(&skeleton).map(|instance| {
        let place = instance.place.map_or(place, |within| place * within);
        Piece { model: model.clone(), part: instance.part, place, marks, anchor, name: name.clone(), object: None }
    });
    Ok(pieces.collect())
}

impl Space {
    pub fn terrain(&self) -> &Structure {
        &self.terrain
    }

    pub fn ram_bytes(&self) -> usize {
        self.meshes.ram_bytes + self.terrain.ram_bytes()
    }

    /// `space.place`.
    pub fn place(&mut self, name: &str, model: &Arc<Model>, at: DAffine3, marks: Marks, fuel: &Fuel) -> Result<()> {
        let pieces = pieces_of(name, model, at, marks, fuel)?;
        if self.terrain.pieces().len() + pieces.len() > MOST_PIECES {
            return Err(
                format!("the terrain can have {MOST_PIECES} meshes. Join small ones, or split the level").into()
            );
        }
        // The copy is paid for whether or not a snapshot shares the terrain, since that must not show.
        if !std::mem::replace(&mut self.has_new_terrain, true)
            || self.terrain.pieces().len() == self.bare_terrain.pieces().len()
        {
            fuel.spend(self.terrain.pieces().len(), 8)?;
        }
        let terrain = Arc::make_mut(&mut self.terrain);
        pieces.into_iter().try_for_each(|piece| terrain.add(piece, &mut self.meshes, fuel))
    }

    /// `space.clear`.
    pub fn clear(&mut self) {
        if self.terrain.pieces().len() > self.bare_terrain.pieces().len() {
            self.replace_terrain(self.bare_terrain.clone());
        }
    }

    fn replace_terrain(&mut self, terrain: Arc<Structure>) {
        self.bare_terrain = terrain.clone();
        self.terrain = terrain;
        self.has_new_terrain = true;
        // These name pieces that may have gone. No entity has the id 0, so nobody hears of them.
        for hit in self.hits.iter_mut().filter(|hit| matches!(hit.strike.source, space::Source::Piece(_))) {
            hit.entity.id = 0;
        }
    }

    /// `None` if there is nothing solid in it.
    pub fn shape_of(&mut self, name: &str, model: &Arc<Model>, fuel: &Fuel) -> Result<Option<Shape>> {
        let structure = self.structure_of(pieces_of(name, model, DAffine3::IDENTITY, Marks::default(), fuel)?, fuel)?;
        Ok(structure.is_solid().then_some(Shape::Mesh(structure)))
    }

    fn structure_of(&mut self, pieces: Vec<Piece>, fuel: &Fuel) -> Result<Arc<Structure>> {
        let mut structure = Structure::default();
        pieces.into_iter().try_for_each(|piece| structure.add(piece, &mut self.meshes, fuel))?;
        structure.index(fuel);
        fuel.check().map(|()| Arc::new(structure))
    }

    /// A census lasts no longer than a tick, since no snapshot has it.
    pub(super) fn forget_census(&mut self) {
        self.strays = None;
    }
}

impl State {
    pub fn touching_in_space(&self, slot: Slot, fuel: &Fuel) -> Touching {
        space::touching(&self.world, slot, &self.space.terrain, self.space.has_new_terrain, fuel)
    }

    /// After the game has put an entity somewhere, or changed its shape.
    pub fn note_moved(&mut self, slot: Slot) {
        let entity = EntityRef { id: self.world[slot].id, slot };
        if let Some(strays) = self.space.strays.as_mut().filter(|strays| strays.last() != Some(&entity)) {
            strays.push(entity);
            if Census::is_outgrown(strays.len(), self.world.count()) {
                self.space.strays = None;
            }
        }
    }
}

pub(super) fn move_bodies(Machine { state, scratch, .. }: &mut Machine, fuel: &Fuel) -> Result<()> {
    let State { space, world, .. } = state;
    if !space.is_used {
        return Ok(());
    }
    if std::mem::take(&mut space.has_new_terrain) {
        if !space.terrain.is_indexed() {
            Arc::make_mut(&mut space.terrain).index(fuel);
        }
        world.for_each_mut(|entity| entity.actor.in_space_mut().into_iter().for_each(space::Body::forget_contacts));
    }
    space.forget_census();
    space::step(world, &space.terrain, &mut space.hits, &mut scratch.space, fuel)
}
