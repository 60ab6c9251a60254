//! Records cameras, lamps and meshes. A mesh is only named here, and becomes triangles when a frame is wanted.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec2};

use super::DisplayList;
use super::held::Held;
use crate::error::Result;
use crate::fuel::Fuel;
use crate::video::command::Shape;
use crate::video::model::{Instance, Joint};
use crate::video::view::hash_floats;
use crate::video::{Cull, Filter, Finish, Frustum, Lamp, Model, Skeleton, Sphere, Surface, View, Wrap};

/// For one view.
pub const MAX_LAMPS: usize = 64;

const WORK_TO_CULL: usize = 20;
const WORK_PER_MESH: usize = 30;
const WORK_PER_JOINT: usize = 6;
const WORK_PER_VERTEX: usize = 4;
const WORK_PER_TRIANGLE: usize = 4;

/// What the meshes of a frame name by index.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub views: Vec<View>,
    pub meshes: Vec<Mesh>,
    pub models: Held<Model>,
    pub joints: Vec<Joint>,
    pub weights: Vec<f32>,
    /// Those that reach each mesh, one mesh after another.
    pub lamps: Vec<Lamp>,
    /// Those of the latest view.
    lit: Vec<Lamp>,
    /// Where the joints of each skin are, for the model that is being recorded.
    skins: Vec<Option<Range<usize>>>,
}

/// One part of a model, in one place.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub model: u16,
    pub part: usize,
    pub view: usize,
    pub shading: u32,
    pub finish: Finish,
    pub to_world: DAffine3,
    /// Added to each UV, in widths and heights of the texture.
    pub scroll: DVec2,
    pub is_lit: bool,
    pub joints: Range<usize>,
    pub weights: Range<usize>,
    pub lamps: Range<usize>,
}

/// How a game wants a model drawn. Each `None` leaves the choice to a part's material.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub to_world: DAffine3,
    /// Its image, if it has one, stands in for the model's own.
    pub surface: Surface<'a>,
    pub filter: Option<Filter>,
    pub cull: Option<Cull>,
    pub is_lit: Option<bool>,
    pub scroll: Option<DVec2>,
}

impl<'a> Placement<'a> {
    /// It leaves every choice to the materials.
    pub fn plain(to_world: DAffine3, surface: Surface<'a>) -> Self {
        Self { to_world, surface, filter: None, cull: None, is_lit: None, scroll: None }
    }
}

impl Scene {
    pub(super) fn clear(&mut self) {
        self.views.clear();
        self.lit.clear();
        self.forget_meshes();
    }

    /// The latest view stays, with its lamps.
    pub(super) fn forget_meshes(&mut self) {
        self.views.drain(..self.views.len().saturating_sub(1));
        self.meshes.clear();
        self.models.clear();
        self.joints.clear();
        self.weights.clear();
        self.lamps.clear();
    }
}

/// Where some more items lie in a list, once they are added.
fn appended<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}

impl DisplayList {
    pub fn view_3d(&self) -> Option<&View> {
        self.scene.views.last()
    }

    /// What is drawn next hides nothing behind what has been drawn so far, and has none of its lamps.
    pub fn set_view_3d(&mut self, view: View) {
        if self.scene.meshes.last().is_none_or(|mesh| mesh.view + 1 < self.scene.views.len()) {
            self.scene.views.pop();
        }
        self.scene.views.push(view);
        self.scene.lit.clear();
        self.has_depth = false;
    }

    /// It lights the meshes that are drawn next. Returns `false`, and does nothing, if this is one lamp too many.
    pub fn lamp(&mut self, lamp: Lamp) -> bool {
        let has_room = self.scene.lit.len() < MAX_LAMPS;
        self.scene.lit.extend(has_room.then_some(lamp));
        has_room
    }

    /// Whether any of a sphere may be in view, where `to_world` takes it.
    pub fn may_show(&self, sphere: Sphere, to_world: DAffine3) -> bool {
        !self.clip.is_empty() && self.view_3d().is_some_and(|view| view.frustum(self.clip, to_world).may_show(sphere))
    }

    /// What can be seen of the world, or `None` if nothing can.
    pub fn frustum(&self) -> Option<Frustum> {
        self.view_3d().filter(|_| !self.clip.is_empty()).map(|view| view.frustum(self.clip, DAffine3::IDENTITY))
    }

    /// One part of a model, as it is stored.
    pub fn part(&mut self, model: &Arc<Model>, part: usize, placement: &Placement, fuel: &Fuel) -> Result<()> {
        fuel.spend(1, WORK_TO_CULL)?;
        let bounds = model.parts[part].survey().bounds;
        if self.is_overfull() || !placement.to_world.is_finite() || !self.may_show(bounds, placement.to_world) {
            return Ok(());
        }
        let instance = Instance { part, place: None, skin: None, weights: &[] };
        self.mesh(model, &Skeleton::default(), instance, placement, bounds.transformed(placement.to_world), fuel)
    }

    /// The work of drawing it is paid for now, whether or not a frame is ever wanted.
    pub fn model(&mut self, model: &Arc<Model>, skeleton: &Skeleton, placement: &Placement, fuel: &Fuel) -> Result<()> {
        fuel.charge(model.rig.skins.len());
        self.scene.skins.clear();
        self.scene.skins.resize(model.rig.skins.len(), None);
        for instance in model.instances(skeleton) {
            fuel.spend(1, WORK_TO_CULL)?;
            let to_world = instance.place.map_or(placement.to_world, |place| placement.to_world * place);
            let is_rigid = instance.skin.is_none() && instance.weights.is_empty();
            let (bounds, from) = if is_rigid {
                (model.parts[instance.part].survey().bounds, to_world)
            } else {
                (model.reach(), placement.to_world)
            };
            if !self.is_overfull() && to_world.is_finite() && self.may_show(bounds, from) {
                self.mesh(
                    model,
                    skeleton,
                    instance,
                    &Placement { to_world, ..*placement },
                    bounds.transformed(from),
                    fuel,
                )?;
            }
        }
        Ok(())
    }

    /// `bounds` are in the world.
    fn mesh(
        &mut self,
        model: &Arc<Model>,
        skeleton: &Skeleton,
        instance: Instance,
        placement: &Placement,
        bounds: Sphere,
        fuel: &Fuel,
    ) -> Result<()> {
        let (part, scene) = (&model.parts[instance.part], &mut self.scene);
        let (material, view) = (part.material, scene.views.len() - 1);
        let is_lit = placement.is_lit.unwrap_or(!material.is_unlit);
        let reaching = scene.lit.iter().copied().filter(|lamp| is_lit && lamp.reach.meets(bounds));

        let skin = instance.skin.filter(|&skin| scene.skins[skin].is_none());
        let new_joints = skin.map_or(0, |skin| model.rig.skins[skin].0.len());
        fuel.spend(
            1,
            WORK_PER_MESH
                + 4 * scene.lit.len()
                + WORK_PER_JOINT * new_joints
                + part.deforming_work(instance.skin.is_some(), instance.weights),
        )?;
        fuel.spend(part.vertices.len(), WORK_PER_VERTEX + reaching.clone().count())?;
        fuel.spend(part.triangles.len(), WORK_PER_TRIANGLE)?;

        let lamps = appended(&mut scene.lamps, reaching);
        if let Some(skin) = skin {
            scene.skins[skin] = Some(appended(&mut scene.joints, skeleton.joints(&model.rig.skins[skin])));
        }
        let joints = instance.skin.and_then(|skin| scene.skins[skin].clone()).unwrap_or_default();
        let weights = appended(&mut scene.weights, instance.weights.iter().copied());
        let finish = Finish {
            filter: placement.filter.unwrap_or(material.filter),
            wrap: if placement.scroll.is_none() { material.wrap } else { [Wrap::Repeat; 2] },
            cull: placement.cull.unwrap_or(if material.is_double_sided { Cull::None } else { Cull::Back }),
            is_cutout: material.is_cutout || placement.surface.finish.is_cutout,
            is_faded: part.survey().is_faded,
            optics: scene.views[view].optics,
            ..placement.surface.finish
        };
        let image = placement.surface.image.or(part.image.as_ref().map(|image| (image, 0)));

        let held = scene.models.hold(model, 0, || ()).zip(self.begin_surface(&Surface { image, finish }));
        let shape = held.map(|(model, shading)| {
            let (to_world, scroll) = (placement.to_world, placement.scroll.unwrap_or_default());
            self.scene.meshes.push(Mesh {
                model,
                part: instance.part,
                view,
                shading,
                finish,
                to_world,
                scroll,
                is_lit,
                joints,
                weights,
                lamps,
            });
            Shape::Mesh(self.scene.meshes.len() as u32 - 1)
        });
        self.push(self.clip, finish.paint, shape);
        Ok(())
    }
}

impl Hash for Mesh {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { model, part, view, shading, finish, to_world, scroll, is_lit, joints, weights, lamps } = self;
        (model, part, view, shading, finish, is_lit, joints, weights, lamps).hash(state);
        hash_floats(&to_world.to_cols_array(), state);
        hash_floats(&scroll.to_array(), state);
    }
}

impl Hash for Scene {
    /// A digest adds the models themselves.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { views, meshes, joints, weights, lamps, models, lit: _, skins: _ } = self;
        (views, meshes, joints, lamps, weights.len(), models.all().len()).hash(state);
        weights.iter().for_each(|weight| weight.to_bits().hash(state));
    }
}
