//! The definition of a mesh: each of its triangles is lit, projected and set up on its own.

use fearless_simd::Level;
use glam::{DMat3, DVec2, DVec3};

use crate::video::list::Mesh;
use crate::video::setup::{Setup, Triangles};
use crate::video::{Corner, DisplayList, Lamp, ModelPart, ModelVertex, Rect, View, shares};

/// A mesh, with all that it names.
pub struct Job<'a> {
    pub mesh: &'a Mesh,
    pub part: &'a ModelPart,
    /// As its skin and its morph targets have left them.
    pub vertices: &'a [ModelVertex],
    pub view: &'a View,
    pub lamps: &'a [Lamp],
    pub setup: Setup,
    pub for_normals: DMat3,
    pub is_mirrored: bool,
}

impl<'a> Job<'a> {
    pub fn new(
        list: &'a DisplayList,
        mesh: &'a Mesh,
        clip: Rect,
        level: Option<Level>,
        scratch: &'a mut Vec<ModelVertex>,
    ) -> Self {
        let scene = &list.scene;
        let part = &scene.models.get(mesh.model).parts[mesh.part];
        let texture = list.shadings[mesh.shading as usize].texture;
        let texture_size = texture.map(|id| list.images.get(id.image).frames[id.frame as usize].size().as_dvec2());

        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = mesh.to_world.matrix3;
        let is_mirrored = x.cross(y).dot(z) < 0.0;
        Self {
            mesh,
            part,
            vertices: part.deformed(
                level,
                &scene.joints[mesh.joints.clone()],
                &scene.weights[mesh.weights.clone()],
                scratch,
            ),
            view: &scene.views[mesh.view],
            lamps: &scene.lamps[mesh.lamps.clone()],
            setup: Setup { finish: mesh.finish, texture_size, clip },
            // Unlike the inverse, this exists for a model that is squashed flat.
            for_normals: DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 },
            is_mirrored,
        }
    }

    /// In texels.
    #[inline(always)]
    pub fn uv(&self, vertex: &ModelVertex) -> DVec2 {
        (vertex.uv.as_dvec2() + self.mesh.scroll) * self.setup.texture_size.unwrap_or(DVec2::ONE)
    }

    /// Anticlockwise from the front, even in a mirror.
    #[inline(always)]
    pub fn wound(&self, [a, b, c]: [u32; 3]) -> [usize; 3] {
        if self.is_mirrored { [a as usize, c as usize, b as usize] } else { [a as usize, b as usize, c as usize] }
    }

    fn corner(&self, vertex: &ModelVertex) -> Corner {
        let point = self.mesh.to_world.transform_point3(vertex.position.as_dvec3());
        let light = match self.mesh.is_lit {
            true => self.view.light_on(point, self.for_normals * vertex.normal.as_dvec3(), self.lamps),
            false => DVec3::ONE,
        };
        let alpha = f64::from(!vertex.color >> 24) / 255.0;
        self.view.corner(point, self.uv(vertex), (shares(vertex.color) * light).extend(alpha))
    }

    #[inline(never)]
    pub fn add(&self, indices: [usize; 3], out: &mut Triangles) {
        self.setup.add(indices.map(|index| self.corner(&self.vertices[index])), out);
    }
}

pub fn transform(job: &Job, out: &mut Triangles) {
    for &triangle in &job.part.triangles {
        job.add(job.wound(triangle), out);
    }
}
