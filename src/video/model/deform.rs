//! Moves a part's vertices by its morph targets and its skin.

use std::hash::{Hash, Hasher};

use fearless_simd::{Level, dispatch, f32x4, f32x16, prelude::*};
use glam::{DAffine3, Vec3};

use super::{ModelPart, ModelVertex};

/// The joints that move a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Influence {
    /// Of its skin's. One that the skin lacks moves nothing.
    pub joints: [u16; 4],
    /// They add up to `u16::MAX`.
    pub weights: [u16; 4],
}

/// What a morph target adds to a vertex at full weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Offset {
    pub position: Vec3,
    pub normal: Vec3,
}

/// The four columns of what a joint does to its vertices, each padded to the width of a vector.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Joint([f32; 16]);

impl Joint {
    pub(super) fn new(transform: DAffine3) -> Self {
        Self(glam::DMat4::from(transform).as_mat4().to_cols_array())
    }
}

/// Moves a vertex by the weighted sum of its joints.
#[inline(always)]
fn skin<S: Simd>(simd: S, vertex: &mut ModelVertex, influence: &Influence, joints: &[Joint]) {
    let mut blend = f32x16::splat(simd, 0.0);
    for (&joint, &weight) in influence.joints.iter().zip(&influence.weights) {
        let joint = joints.get(usize::from(joint)).unwrap_or(&Joint([0.0; 16]));
        blend += f32x16::load_array_ref(simd, &joint.0) * (f32::from(weight) * (1.0 / f32::from(u16::MAX)));
    }
    let (first, second) = blend.split();
    let ((x, y), (z, origin)) = (first.split(), second.split());
    vertex.position = Vec3::from_slice(&(turned([x, y, z], vertex.position) + origin).to_array());
    vertex.normal = Vec3::from_slice(&turned([x, y, z], vertex.normal).to_array());
}

#[inline(always)]
fn turned<S: Simd>([x, y, z]: [f32x4<S>; 3], vector: Vec3) -> f32x4<S> {
    x * vector.x + y * vector.y + z * vector.z
}

impl Hash for Joint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.map(f32::to_bits).hash(state);
    }
}

impl ModelPart {
    /// The units of CPU that [`Self::deformed`] takes.
    pub fn deforming_work(&self, has_skin: bool, weights: &[f32]) -> usize {
        let targets = weights.iter().filter(|&&weight| weight != 0.0).count();
        weights.len() + self.vertices.len() * (2 * usize::from(has_skin) + targets)
    }

    /// Either of `joints` and `weights` may be empty. `scratch` is used unless both are.
    /// Without a `level`, it takes the instructions that every processor has.
    pub fn deformed<'a>(
        &'a self,
        level: Option<Level>,
        joints: &[Joint],
        weights: &[f32],
        scratch: &'a mut Vec<ModelVertex>,
    ) -> &'a [ModelVertex] {
        if joints.is_empty() && weights.is_empty() {
            return &self.vertices;
        }
        scratch.clone_from(&self.vertices);
        let targets = self.offsets.chunks(self.vertices.len().max(1)).zip(weights);
        for (offsets, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            for (vertex, offset) in scratch.iter_mut().zip(offsets) {
                vertex.position += offset.position * weight;
                vertex.normal += offset.normal * weight;
            }
        }
        let influences = if joints.is_empty() { &[] } else { &self.influences[..] };
        dispatch!(level.unwrap_or(Level::baseline()), simd => {
            for (vertex, influence) in scratch.iter_mut().zip(influences) {
                skin(simd, vertex, influence, joints);
            }
        });
        scratch
    }
}
