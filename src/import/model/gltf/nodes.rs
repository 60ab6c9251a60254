//! The tree of the file's scene, with the meshes and skins that it uses.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Affine3, DMat4, Mat4, Quat, Vec3};
use gltf::json::{self, Index};

use super::document::Document;
use super::material::Materials;
use super::mesh;
use crate::import::Result;
use crate::video::{ModelPart, Node, Rig, Skin, Transform};

const MAX_NODES: usize = 1 << 14;

#[derive(Default)]
pub struct Tree {
    pub rig: Rig,
    /// Each with the recipe of its picture.
    pub parts: Vec<(ModelPart, Option<usize>)>,
    /// From the file's nodes to the rig's, in which a parent comes before its children.
    pub numbers: HashMap<usize, usize>,
    meshes: HashMap<usize, Range<usize>>,
    instance_count: usize,
}

/// The one that the file shows first.
pub fn scene<'a>(document: &'a Document) -> Result<Option<&'a json::Scene>> {
    let root = &document.root;
    Ok(root.scene.map(|scene| document.get(&root.scenes, scene, "scene")).transpose()?.or(root.scenes.first()))
}

/// The nodes at the top of the scene, and those that have no parent and may be outside it.
fn tops(document: &Document) -> Result<[Vec<Index<json::Node>>; 2]> {
    let root = &document.root;
    if root.nodes.len() > MAX_NODES {
        return Err(document.error(format_args!("a model can have at most {MAX_NODES} nodes. Join its objects")));
    }
    let mut parents = HashMap::new();
    for (index, node) in root.nodes.iter().enumerate() {
        parents.extend(node.children.iter().flatten().map(|child| (child.value(), index)));
    }
    let mut tops = (0..root.nodes.len())
        .filter(|index| !parents.contains_key(index))
        .map(|index| Index::new(index as u32))
        .collect();
    let shown = scene(document)?.map_or_else(|| std::mem::take(&mut tops), |scene| scene.nodes.clone());
    Ok([shown, tops])
}

/// The file's index of each of the scene's nodes, in the order that [`read`] gives them.
pub fn order(document: &Document) -> Result<Vec<usize>> {
    let [shown, _] = tops(document)?;
    let mut tree = Tree::default();
    tree.add_branches(document, shown, None)?;
    let mut order: Vec<usize> = tree.numbers.keys().copied().collect();
    order.sort_unstable_by_key(|index| tree.numbers[index]);
    Ok(order)
}

pub fn read(document: &Document, materials: &mut Materials) -> Result<Tree> {
    let root = &document.root;
    let [shown, mut tops] = tops(document)?;
    let mut tree = Tree::default();
    tree.add_branches(document, shown, Some(materials))?;
    // A skin's joints may lie outside the scene.
    if !root.skins.is_empty() {
        tops.retain(|top| !tree.numbers.contains_key(&top.value()));
        tree.add_branches(document, tops, None)?;
    }
    tree.rig.skins = root.skins.iter().map(|skin| tree.skin(document, skin)).collect::<Result<_>>()?;
    tree.check_joints(document)?;
    Ok(tree)
}

impl Tree {
    /// A vertex that followed a joint which its skin lacks would collapse to the origin.
    fn check_joints(&self, document: &Document) -> Result<()> {
        let highest = |(part, _): &(ModelPart, _)| {
            let pairs =
                part.influences.iter().flat_map(|influence| influence.joints.into_iter().zip(influence.weights));
            pairs.filter(|&(_, weight)| weight > 0).map(|(joint, _)| usize::from(joint)).max()
        };
        let highest: Vec<_> = self.parts.iter().map(highest).collect();
        for node in &self.rig.nodes {
            let count = node.skin.map(|skin| self.rig.skins[skin].0.len());
            if let Some((joint, count)) = highest[node.parts.clone()].iter().flatten().max().zip(count)
                && *joint >= count
            {
                return Err(document.damaged(format_args!("a vertex follows joint {joint}, and its skin has {count}")));
            }
        }
        Ok(())
    }

    /// Without `materials`, their meshes are left out.
    fn add_branches(
        &mut self,
        document: &Document,
        tops: Vec<Index<json::Node>>,
        mut materials: Option<&mut Materials>,
    ) -> Result<()> {
        let mut waiting: Vec<_> = tops.into_iter().rev().map(|top| (top, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let (source, number) = (document.get(&document.root.nodes, index, "node")?, self.rig.nodes.len());
            if self.numbers.insert(index.value(), number).is_some() {
                return Err(document.damaged(format_args!("node {} is in its scene twice", index.value())));
            }
            source.skin.map(|skin| document.get(&document.root.skins, skin, "skin")).transpose()?;
            let first_weight = self.rig.weights.len();
            let parts = match source.mesh.zip(materials.as_deref_mut()) {
                Some((mesh, materials)) => self.show(document, source, mesh, materials)?,
                None => 0..0,
            };
            self.rig.nodes.push(Node {
                name: source.name.clone().unwrap_or_default(),
                parent,
                rest: rest_of(source),
                parts,
                skin: source.skin.map(|skin| skin.value()),
                weights: first_weight..self.rig.weights.len(),
            });
            waiting.extend(source.children.iter().flatten().rev().map(|&child| (child, Some(number))));
        }
        Ok(())
    }

    /// Adds the weights of a node's morph targets, and returns the parts of its mesh.
    fn show(
        &mut self,
        document: &Document,
        node: &json::Node,
        index: Index<json::Mesh>,
        materials: &mut Materials,
    ) -> Result<Range<usize>> {
        let source = document.get(&document.root.meshes, index, "mesh")?;
        self.instance_count += source.primitives.len();
        if self.instance_count > Rig::MAX_INSTANCES {
            return Err(document
                .error(format_args!("a model can show at most {} meshes. Join its objects", Rig::MAX_INSTANCES)));
        }
        if !self.meshes.contains_key(&index.value()) {
            let first = self.parts.len();
            for primitive in &source.primitives {
                let look = materials.look(primitive.material)?;
                self.parts.extend(mesh::read(document, primitive, &look)?.map(|part| (part, look.picture)));
            }
            self.meshes.insert(index.value(), first..self.parts.len());
        }
        let parts = self.meshes[&index.value()].clone();
        let targets = self.parts[parts.clone()].iter().map(|(part, _)| part.morph_count()).max().unwrap_or(0);
        let given = node.weights.iter().chain(&source.weights).next().into_iter().flatten().copied();
        self.rig.weights.extend(given.chain(std::iter::repeat(0.0)).take(targets));
        Ok(parts)
    }

    fn skin(&self, document: &Document, skin: &json::Skin) -> Result<Skin> {
        let matrices = skin.inverse_bind_matrices.map(|matrices| document.finite_elements(matrices)).transpose()?;
        if matrices.as_ref().is_some_and(|matrices| matrices.count() < skin.joints.len()) {
            return Err(document.damaged("a skin has fewer matrices than joints"));
        }
        document.admit(skin.joints.len() as u64)?;
        let joint = |(place, node): (usize, &Index<json::Node>)| {
            let number = self
                .numbers
                .get(&node.value())
                .ok_or_else(|| document.damaged(format_args!("the joint {} is in no tree", node.value())))?;
            let matrix =
                matrices.as_ref().map_or(Mat4::IDENTITY, |matrices| Mat4::from_cols_array(&matrices.at(place, 0.0)));
            Ok((*number, Affine3::from_mat4(matrix)))
        };
        skin.joints.iter().enumerate().map(joint).collect::<Result<_>>().map(Skin)
    }
}

fn rest_of(node: &json::Node) -> Transform {
    let unit = |rotation: Quat| Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W));
    let Some(matrix) = node.matrix else {
        return Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: unit(Quat::from_array(node.rotation.unwrap_or_default().0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        };
    };
    // One that squashes its node flat has no rotation to find.
    let (scale, rotation, translation) = DMat4::from_cols_array(&matrix.map(f64::from)).to_scale_rotation_translation();
    Transform { translation: translation.as_vec3(), rotation: unit(rotation.as_quat()), scale: scale.as_vec3() }
}
