//! A mesh and its textures.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Image;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelVertex {
    pub position: Vec3,
    /// Of length 1, or 0.
    pub normal: Vec3,
    /// From the texture's top left, 0, 0, to its bottom right, 1, 1.
    pub uv: Vec2,
    /// `0xRRGGBB`.
    pub color: u32,
}

/// The triangles that share a texture.
#[derive(Debug, Default)]
pub struct ModelPart {
    pub image: Option<Arc<Image>>,
    pub vertices: Vec<ModelVertex>,
    /// Each goes anticlockwise, seen from its front.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Debug, Default)]
pub struct Model {
    pub parts: Vec<ModelPart>,
}

impl Model {
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    pub fn vertex_count(&self) -> usize {
        self.parts.iter().map(|part| part.vertices.len()).sum()
    }

    pub fn images(&self) -> impl Iterator<Item = &Arc<Image>> {
        self.parts.iter().flat_map(|part| &part.image)
    }

    /// 32 bytes for each vertex and 12 for each triangle. Its pictures are counted apart, since models share them.
    pub fn video_bytes(&self) -> usize {
        32 * self.vertex_count() + 12 * self.triangle_count()
    }

    pub fn is_valid(&self) -> bool {
        self.parts.iter().all(|part| {
            part.image.iter().all(|image| image.is_valid() && !image.frames.is_empty())
                && part.triangles.as_flattened().iter().all(|&index| (index as usize) < part.vertices.len())
        })
    }
}
