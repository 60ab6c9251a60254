//! One primitive of a mesh, as a part of a model.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;

use super::accessor::Elements;
use super::document::Document;
use super::material::Look;
use crate::import::Result;
use crate::import::model::to_srgb;
use crate::video::{Influence, MAX_PRIMITIVES, ModelPart, ModelVertex, Offset};

pub const TOO_MANY_TRIANGLES: &str = "a model can have at most 131072 triangles. Decimate it";
const _: () = assert!(MAX_PRIMITIVES == 131_072);

pub const MAX_MORPH_TARGETS: usize = 256;

/// Sets of four joints that are read for a vertex. The four that weigh most are kept.
const MOST_JOINT_SETS: u32 = 4;

/// Each has an element for every vertex.
struct Attributes {
    positions: Elements,
    normals: Option<Elements>,
    uvs: Option<Elements>,
    colors: Option<Elements>,
    /// Joints, and their weights.
    skinning: Vec<(Elements, Elements)>,
    /// What each target adds to positions, and to normals.
    targets: Vec<[Option<Elements>; 2]>,
}

/// `None` if it has no triangles.
pub fn read(document: &Document, primitive: &Primitive, look: &Look) -> Result<Option<ModelPart>> {
    let Some(positions) = accessor(primitive, Semantic::Positions) else { return Ok(None) };
    let triangles = triangles(document, primitive, document.count_of(positions)?)?;
    if triangles.is_empty() {
        return Ok(None);
    }
    let attributes = Attributes::read(document, primitive, positions, look)?;
    if look.picture.is_some() && attributes.uvs.is_none() {
        document.omit("all but one texel of pictures on meshes that lack their UVs");
    }

    // Vertices go in the order of their first use, which keeps those of a cluster together, and drops the unused.
    let (mut part, mut sources, mut numbers) =
        (ModelPart { material: look.material, ..ModelPart::default() }, Vec::new(), FxHashMap::default());
    for corners in triangles {
        let flat = attributes.normals.is_none().then(|| attributes.face_normal(corners));
        let triangle = corners.map(|source| {
            *numbers.entry((source, flat.map(|normal| normal.to_array().map(f32::to_bits)))).or_insert_with(|| {
                sources.push(source);
                part.vertices.push(attributes.vertex(source, flat, look));
                sources.len() as u32 - 1
            })
        });
        part.triangles.push(triangle);
    }
    if !attributes.skinning.is_empty() {
        part.influences = sources.iter().map(|&source| attributes.influence(source)).collect();
    }
    document.admit((sources.len() * attributes.targets.len()) as u64)?;
    for target in &attributes.targets {
        part.offsets.extend(sources.iter().map(|&source| {
            let [position, normal] =
                target.each_ref().map(|added| added.as_ref().map_or(Vec3::ZERO, |added| added.at(source, 0.0).into()));
            Offset { position, normal }
        }));
    }
    Ok(Some(part))
}

fn accessor(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

fn triangles(document: &Document, primitive: &Primitive, vertex_count: u64) -> Result<Vec<[usize; 3]>> {
    let mode = document.known(primitive.mode, "a primitive's mode")?;
    let count = primitive.indices.map_or(Ok(vertex_count), |indices| document.count_of(indices))?;
    let triangle_count = match mode {
        Mode::Triangles => count / 3,
        Mode::TriangleStrip | Mode::TriangleFan => count.saturating_sub(2),
        _ => {
            document.omit("points and lines");
            return Ok(Vec::new());
        }
    };
    if triangle_count > MAX_PRIMITIVES as u64 {
        return Err(document.error(TOO_MANY_TRIANGLES));
    }
    document.admit(3 * triangle_count)?;
    let indices: Vec<usize> = match primitive.indices {
        Some(indices) => document.elements(indices)?.numbers.into_iter().map(|index| index as usize).collect(),
        None => (0..count as usize).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as u64 >= vertex_count) {
        return Err(document.damaged(format_args!("a triangle has the vertex {index}, of {vertex_count}")));
    }
    let places = |number: usize| match mode {
        Mode::TriangleStrip => [number, number + 1 + number % 2, number + 2 - number % 2],
        Mode::TriangleFan => [number + 1, number + 2, 0],
        _ => [3 * number, 3 * number + 1, 3 * number + 2],
    };
    Ok((0..triangle_count as usize).map(|number| places(number).map(|place| indices[place])).collect())
}

impl Attributes {
    fn read(document: &Document, primitive: &Primitive, positions: Index<Accessor>, look: &Look) -> Result<Self> {
        let positions = document.finite_elements(positions)?;
        let beside = |index: Option<Index<Accessor>>| {
            let Some(mut elements) = index.map(|index| document.elements(index)).transpose()? else { return Ok(None) };
            if elements.count() < positions.count() {
                return Err(document.damaged("a mesh has fewer of some attribute than it has positions"));
            }
            // Exporters write NaN for the normals and UVs of faces that have no area.
            elements.numbers.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
            Ok(Some(elements))
        };
        let attribute = |semantic| beside(accessor(primitive, semantic));

        let mut skinning = Vec::new();
        for set in 0..MOST_JOINT_SETS {
            skinning.extend(attribute(Semantic::Joints(set))?.zip(attribute(Semantic::Weights(set))?));
        }
        let targets = primitive.targets.as_deref().unwrap_or_default();
        if targets.len() > MAX_MORPH_TARGETS {
            return Err(document.error(format_args!("a mesh can have at most {MAX_MORPH_TARGETS} morph targets")));
        }
        Ok(Self {
            normals: attribute(Semantic::Normals)?,
            uvs: attribute(Semantic::TexCoords(look.uv_set))?,
            colors: attribute(Semantic::Colors(0))?,
            skinning,
            targets: targets
                .iter()
                .map(|target| Ok([beside(target.positions)?, beside(target.normals)?]))
                .collect::<Result<_>>()?,
            positions,
        })
    }

    fn face_normal(&self, corners: [usize; 3]) -> Vec3 {
        let [a, b, c] = corners.map(|corner| Vec3::from(self.positions.at(corner, 0.0)).as_dvec3());
        (b - a).cross(c - a).normalize_or_zero().as_vec3()
    }

    fn vertex(&self, index: usize, flat: Option<Vec3>, look: &Look) -> ModelVertex {
        let normal = self.normals.as_ref().map(|normals| Vec3::from(normals.at(index, 0.0)).normalize_or_zero());
        let uv = self.uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs.at(index, 0.0).into());
        let linear = look.color * self.colors.as_ref().map_or(Vec4::ONE, |colors| colors.at(index, 1.0).into());
        let shares = linear.truncate().map(to_srgb).extend(if look.is_blended { linear.w } else { 1.0 });
        let [red, green, blue, alpha] = (shares * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        ModelVertex {
            position: self.positions.at(index, 0.0).into(),
            normal: normal.or(flat).unwrap_or_default(),
            uv: look.uv_transform.transform_point2(uv),
            color: u32::from_be_bytes([!alpha, red, green, blue]),
        }
    }

    fn influence(&self, index: usize) -> Influence {
        let sets =
            self.skinning.iter().map(|(joints, weights)| (joints.at::<4>(index, 0.0), weights.at::<4>(index, 0.0)));
        let mut pairs: Vec<(f32, f32)> = sets.flat_map(|(joints, weights)| joints.into_iter().zip(weights)).collect();
        pairs.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let weight = |place: usize| f64::from(pairs[place].1.max(0.0));
        let sum: f64 = (0..4).map(weight).sum();
        let mut weights: [u16; 4] = std::array::from_fn(|place| (weight(place) / sum * f64::from(u16::MAX)) as u16);
        // The heaviest takes what rounding has left, which for a vertex without weights is all.
        weights[0] = u16::MAX - weights[1..].iter().sum::<u16>();
        Influence { joints: std::array::from_fn(|place| pairs[place].0 as u16), weights }
    }
}
