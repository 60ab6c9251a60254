//! A model: meshes with their pictures, on a tree of nodes that clips can move.

mod clip;
mod deform;
mod rig;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3, Vec2, Vec3};

pub use self::clip::{Channel, Clip, Interpolation, Property};
pub use self::deform::{Influence, Joint, Offset};
pub use self::rig::{Node, Playhead, Posture, Rig, Skeleton, Skin, Transform};
use super::{Filter, Image, Sphere, Wrap};

/// Triangles are culled this many at a time.
pub const CLUSTER_TRIANGLES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelVertex {
    pub position: Vec3,
    /// Of length 1, or 0.
    pub normal: Vec3,
    /// From the texture's top left, 0, 0, to its bottom right, 1, 1.
    pub uv: Vec2,
    /// `0xTTRRGGBB`, where `TT` is 0 if it is opaque and 255 if it is clear.
    pub color: u32,
}

/// How a part is drawn unless a game says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Material {
    pub filter: Filter,
    pub wrap: [Wrap; 2],
    pub is_cutout: bool,
    pub is_double_sided: bool,
    pub is_unlit: bool,
}

/// The triangles that share a texture.
#[derive(Debug, Default)]
pub struct ModelPart {
    pub image: Option<Arc<Image>>,
    pub material: Material,
    pub vertices: Vec<ModelVertex>,
    /// Each goes anticlockwise, seen from its front.
    pub triangles: Vec<[u32; 3]>,
    /// One for each vertex, if it has a skin.
    pub influences: Vec<Influence>,
    /// One for each vertex in the first morph target, then in the second, and so on.
    pub offsets: Vec<Offset>,
    pub survey: OnceLock<Survey>,
}

/// What is worked out about a part when it is first drawn.
#[derive(Debug)]
pub struct Survey {
    pub bounds: Sphere,
    pub clusters: Vec<Cluster>,
    pub is_faded: bool,
    pub(super) kept: super::transform::Kept,
}

/// A run of triangles. Tools write neighbours together, so its bounds are mostly tight.
#[derive(Debug)]
pub struct Cluster {
    pub triangles: Range<usize>,
    /// Holds all that they use.
    pub vertices: Range<usize>,
    pub bounds: Sphere,
}

impl ModelPart {
    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let cluster = |(number, triangles): (usize, &[[u32; 3]])| {
                let indices = triangles.as_flattened().iter().map(|&index| index as usize);
                Cluster {
                    triangles: number * CLUSTER_TRIANGLES..number * CLUSTER_TRIANGLES + triangles.len(),
                    vertices: indices.clone().min().unwrap_or(0)..indices.clone().max().map_or(0, |last| last + 1),
                    bounds: Sphere::around(indices.map(|index| self.vertices[index].position.as_dvec3())),
                }
            };
            Survey {
                bounds: Sphere::around(self.vertices.iter().map(|vertex| vertex.position.as_dvec3())),
                clusters: self.triangles.chunks(CLUSTER_TRIANGLES).enumerate().map(cluster).collect(),
                is_faded: self.vertices.iter().any(|vertex| vertex.color >> 24 != 0),
                kept: Default::default(),
            }
        })
    }

    pub fn morph_count(&self) -> usize {
        self.offsets.len().checked_div(self.vertices.len()).unwrap_or(0)
    }

    fn is_valid(&self) -> bool {
        let count = self.vertices.len();
        self.image.iter().all(|image| image.is_valid() && !image.frames.is_empty())
            && self.triangles.as_flattened().iter().all(|&index| (index as usize) < count)
            && [0, count].contains(&self.influences.len())
            && self.offsets.len() == self.morph_count() * count
    }
}

#[derive(Debug, Default)]
pub struct Model {
    pub parts: Vec<ModelPart>,
    /// Without nodes, each part is drawn once, as it is.
    pub rig: Rig,
    reach: OnceLock<f64>,
}

/// A part where a skeleton puts it.
pub struct Instance<'a> {
    pub part: usize,
    /// `None` leaves it where it is.
    pub place: Option<DAffine3>,
    pub skin: Option<usize>,
    /// Of its morph targets. Empty if all are 0.
    pub weights: &'a [f32],
}

impl Model {
    pub fn new(parts: Vec<ModelPart>, rig: Rig) -> Self {
        Self { parts, rig, reach: OnceLock::new() }
    }

    /// A part counts once for each node that shows it.
    pub fn triangle_count(&self) -> usize {
        let count = |parts: &[ModelPart]| parts.iter().map(|part| part.triangles.len()).sum();
        if self.rig.nodes.is_empty() {
            return count(&self.parts);
        }
        self.rig.nodes.iter().map(|node| count(&self.parts[node.parts.clone()])).sum()
    }

    pub fn images(&self) -> impl Iterator<Item = &Arc<Image>> {
        self.parts.iter().flat_map(|part| &part.image)
    }

    /// Its pictures are counted apart, since models share them.
    pub fn video_bytes(&self) -> usize {
        let bytes = |part: &ModelPart| {
            32 * part.vertices.len() + 12 * part.triangles.len() + 16 * (part.influences.len() + part.offsets.len())
        };
        self.parts.iter().map(bytes).sum::<usize>() + self.rig.video_bytes()
    }

    pub fn is_valid(&self) -> bool {
        self.parts.iter().all(ModelPart::is_valid) && self.rig.is_valid(&self.parts)
    }

    /// Holds it in every posture.
    pub fn reach(&self) -> Sphere {
        Sphere { center: DVec3::ZERO, radius: *self.reach.get_or_init(|| self.rig.reach(&self.parts)) }
    }

    /// Those that are not hidden.
    pub fn instances<'a>(&'a self, skeleton: &'a Skeleton) -> impl Iterator<Item = Instance<'a>> {
        let loose = 0..if self.rig.nodes.is_empty() { self.parts.len() } else { 0 };
        let shown = self.rig.nodes.iter().enumerate().filter(|&(index, _)| !skeleton.is_hidden(index));
        let on_nodes = shown.flat_map(move |(index, node)| {
            let weights = &skeleton.weights()[node.weights.clone()];
            let weights = if weights.iter().all(|&weight| weight == 0.0) { &[] } else { weights };
            node.parts.clone().map(move |part| {
                // A skin's joints alone say where it is.
                let skin = node.skin.filter(|_| !self.parts[part].influences.is_empty());
                Instance { part, place: skin.is_none().then(|| skeleton.place(index)), skin, weights }
            })
        });
        loose.map(|part| Instance { part, place: None, skin: None, weights: &[] }).chain(on_nodes)
    }

    /// All that the triangles of a recorded mesh depend on.
    pub(super) fn hash_parts<H: Hasher>(&self, state: &mut H) {
        let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
        for ModelPart { vertices, triangles, influences, offsets, image: _, material: _, survey: _ } in &self.parts {
            (triangles, influences, vertices.len(), offsets.len()).hash(state);
            for &ModelVertex { position, normal, uv, color } in vertices {
                ([position, normal, uv.extend(0.0)].map(bits), color).hash(state);
            }
            offsets.iter().for_each(|offset| [offset.position, offset.normal].map(bits).hash(state));
        }
    }
}
