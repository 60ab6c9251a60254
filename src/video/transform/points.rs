//! Welds a part's vertices. Those that differ only in normal, texel or colour are one point, which is projected once.
//! A model with hard edges has about three vertices to a point.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::vectors::GROUP;
use crate::video::model::CLUSTER_TRIANGLES;
use crate::video::{ModelPart, ModelVertex};

/// The x of a group of points, their y, and their z.
pub type Positions = [[f32; GROUP]; 3];

/// They are numbered as the triangles first use them, so each cluster's are close together.
#[derive(Debug)]
pub struct Points {
    /// As the part is stored.
    pub positions: Vec<Positions>,
    /// The points of each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// The groups that hold the points of each cluster.
    pub clusters: Vec<Range<usize>>,
    /// A vertex at each point.
    vertices: Vec<u32>,
}

impl Points {
    #[cold]
    pub fn of(part: &ModelPart) -> Self {
        let (mut numbers, mut vertices) = (FxHashMap::default(), Vec::new());
        let mut point_of = |vertex: u32| {
            let position = part.vertices[vertex as usize].position.to_array().map(f32::to_bits);
            // A skin can pull two vertices apart only by their influences. A morph target can pull any apart.
            let motion = (part.influences.get(vertex as usize), (!part.offsets.is_empty()).then_some(vertex));
            *numbers.entry((position, motion)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let triangles: Vec<[u32; 3]> = part.triangles.iter().map(|triangle| triangle.map(&mut point_of)).collect();
        let groups = |cluster: &[[u32; 3]]| {
            let groups = cluster.as_flattened().iter().map(|&point| point as usize / GROUP);
            groups.clone().min().unwrap_or(0)..groups.max().map_or(0, |last| last + 1)
        };
        let clusters = triangles.chunks(CLUSTER_TRIANGLES).map(groups).collect();
        let mut points = Self { positions: Vec::new(), triangles, clusters, vertices };
        points.positions = points.positions_among(&part.vertices).collect();
        points
    }

    /// Where they are once the part's vertices have been moved to these. The last group is padded.
    pub fn positions_among(&self, vertices: &[ModelVertex]) -> impl Iterator<Item = Positions> {
        self.vertices.chunks(GROUP).map(|group| {
            let [mut x, mut y, mut z] = Positions::default();
            for (lane, &vertex) in group.iter().enumerate() {
                (x[lane], y[lane], z[lane]) = vertices[vertex as usize].position.into();
            }
            [x, y, z]
        })
    }
}
