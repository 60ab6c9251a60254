//! Moves a part's vertices by its morph targets and its skin.

use std::hash::{Hash, Hasher};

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

    #[inline(always)]
    fn turn(&self, vector: Vec3) -> [f32; 4] {
        std::array::from_fn(|row| self.0[row] * vector.x + self.0[4 + row] * vector.y + self.0[8 + row] * vector.z)
    }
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
    #[inline(always)]
    pub fn deformed<'a>(
        &'a self,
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
        for (vertex, influence) in scratch.iter_mut().zip(influences) {
            let mut blend = Joint::default();
            for (joint, weight) in influence.joints.into_iter().zip(influence.weights) {
                let (joint, weight) = (
                    joints.get(usize::from(joint)).unwrap_or(&Joint([0.0; 16])),
                    f32::from(weight) * (1.0 / f32::from(u16::MAX)),
                );
                for (sum, part) in blend.0.iter_mut().zip(joint.0) {
                    *sum += part * weight;
                }
            }
            vertex.position = Vec3::from_slice(&blend.turn(vertex.position)) + Vec3::from_slice(&blend.0[12..]);
            vertex.normal = Vec3::from_slice(&blend.turn(vertex.normal));
        }
        scratch
    }
}
