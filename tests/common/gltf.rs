//! Small glTF files, made in a test.

use std::f32::consts::TAU;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub const BYTE: u32 = 5121;
pub const SHORT: u32 = 5123;
const WORD: u32 = 5125;
const FLOAT: u32 = 5126;

pub struct Gltf {
    pub root: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    /// A square from -1 to 1 that faces +z, on the node "square".
    pub fn square() -> Self {
        let mut gltf = Self::empty();
        let positions = gltf.floats("VEC3", &[-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.]);
        let uvs = gltf.floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
        let indices = gltf.accessor("SCALAR", BYTE, &[0, 1, 2, 0, 2, 3]);
        let attributes = json!({ "POSITION": positions, "TEXCOORD_0": uvs });
        gltf.root["meshes"] =
            json!([{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }]);
        gltf.root["materials"] = json!([{}]);
        gltf.root["nodes"] = json!([{ "name": "square", "mesh": 0 }]);
        gltf
    }

    /// A scene of these nodes.
    /// Mesh 0 is a cube from -1 to 1, and a node that is another's child is left out of the scene.
    pub fn of_cubes(nodes: Value) -> Self {
        let mut gltf = Self::empty();
        let corner = |bits: u8| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { -1.0 } else { 1.0 });
        let positions = gltf.floats("VEC3", &(0..8).flat_map(corner).collect::<Vec<_>>());
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let indices = gltf.accessor("SCALAR", BYTE, faces.map(|[a, b, c, d]| [a, b, c, a, c, d]).as_flattened());
        let all = nodes.as_array().unwrap();
        let children: Vec<&Value> = all.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
        let roots: Vec<usize> = (0..all.len()).filter(|&index| !children.contains(&&json!(index))).collect();
        let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": 0 });
        gltf.with("/meshes", json!([{ "primitives": [primitive] }]))
            .with("/materials", json!([{}]))
            .with("/scenes/0/nodes", json!(roots))
            .with("/nodes", nodes)
    }

    fn empty() -> Self {
        let root = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "accessors": [], "bufferViews": [], "animations": [],
        });
        Self { root, buffer: Vec::new() }
    }

    /// Sets the member that a JSON pointer names. Its parent must be there.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.root.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.root[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, bytes: &[u8]) -> usize {
        let width = [("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)].into_iter().find(|&(name, _)| name == kind);
        let size = [(BYTE, 1), (SHORT, 2)].into_iter().find(|&(code, _)| code == component);
        let count = bytes.len() / width.map_or(1, |(_, width)| width) / size.map_or(4, |(_, size)| size);
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }))
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        self.accessor(kind, FLOAT, bytemuck::cast_slice(numbers))
    }

    /// Gives the first material a picture.
    pub fn painted(mut self, png: &[u8], sampler: Value) -> Self {
        let view = self.view(png);
        self.with("/images", json!([{ "bufferView": view, "mimeType": "image/png" }]))
            .with("/samplers", json!([sampler]))
            .with("/textures", json!([{ "source": 0, "sampler": 0 }]))
            .with("/materials/0/pbrMetallicRoughness", json!({ "baseColorTexture": { "index": 0 } }))
    }

    /// Adds a clip of one second and two keys, which moves each of `nodes` alike.
    pub fn animated(mut self, name: &str, nodes: &[u32], path: &str, interpolation: &str, values: &[f32]) -> Self {
        let kind = [("rotation", "VEC4"), ("weights", "SCALAR")].into_iter().find(|&(other, _)| other == path);
        let (times, values) =
            (self.floats("SCALAR", &[0., 1.]), self.floats(kind.map_or("VEC3", |(_, kind)| kind), values));
        let channels: Vec<_> =
            nodes.iter().map(|node| json!({ "sampler": 0, "target": { "node": node, "path": path } })).collect();
        let sampler = json!({ "input": times, "output": values, "interpolation": interpolation });
        self.push("animations", json!({ "name": name, "samplers": [sampler], "channels": channels }));
        self
    }

    /// A `.gltf` with its buffer inside it.
    pub fn text(&self) -> String {
        let (mut root, uri) = (self.root.clone(), format!("data:;base64,{}", BASE64_STANDARD.encode(&self.buffer)));
        root["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        root.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut root = self.root.clone();
        root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunks =
            [&length(text.len())[..], b"JSON", &text, &length(self.buffer.len()), b"BIN\0", &self.buffer].concat();
        [&b"glTF\x02\0\0\0"[..], &length(12 + chunks.len()), &chunks].concat()
    }
}

/// An upright tube, 2 long and 0.25 in radius, skinned to a chain of nodes from `joint_0` up.
/// It has `2 * rings * sides` triangles. In the clip "curl" the joints turn about z, by a quarter of a turn in all.
pub fn worm(joints: u32, rings: u32, sides: u32) -> Gltf {
    let (mut gltf, step) = (Gltf::empty(), 2.0 / joints as f32);
    let (mut positions, mut normals, mut uvs, mut bones, mut weights) = (vec![], vec![], vec![], vec![], vec![]);
    for (ring, side) in (0..=rings).flat_map(|ring| (0..=sides).map(move |side| (ring, side))) {
        let (round, up) = (side as f32 / sides as f32, ring as f32 / rings as f32);
        let (sine, cosine) = (round * TAU).sin_cos();
        positions.extend([0.25 * sine, 2.0 * up, 0.25 * cosine]);
        normals.extend([sine, 0.0, cosine]);
        uvs.extend([round, up]);
        let along = up * (joints - 1) as f32;
        bones.extend([along.floor() as u16, along.ceil() as u16, 0, 0]);
        weights.extend([1.0 - along.fract(), along.fract(), 0.0, 0.0]);
    }
    let cells = (0..rings).flat_map(|ring| (0..sides).map(move |side| ring * (sides + 1) + side));
    let indices: Vec<u16> = cells
        .flat_map(|first| [0, 1, sides + 2, 0, sides + 2, sides + 1].map(|offset| (first + offset) as u16))
        .collect();
    let attributes = json!({
        "POSITION": gltf.floats("VEC3", &positions),
        "NORMAL": gltf.floats("VEC3", &normals),
        "TEXCOORD_0": gltf.floats("VEC2", &uvs),
        "JOINTS_0": gltf.accessor("VEC4", SHORT, bytemuck::cast_slice(&bones)),
        "WEIGHTS_0": gltf.floats("VEC4", &weights),
    });
    let indices = gltf.accessor("SCALAR", SHORT, bytemuck::cast_slice(&indices));

    let chain: Vec<u32> = (0..joints).collect();
    let node = |&joint: &u32| {
        let (rise, children) = (if joint == 0 { 0.0 } else { step }, chain.get(joint as usize + 1).copied());
        json!({ "name": format!("joint_{joint}"), "translation": [0, rise, 0], "children": children.as_slice() })
    };
    let nodes = chain.iter().map(node).chain([json!({ "name": "skin", "mesh": 0, "skin": 0 })]).collect();
    let unbind = |&joint: &u32| glam::Mat4::from_translation(glam::Vec3::NEG_Y * step * joint as f32).to_cols_array();
    let unbind = gltf.floats("MAT4", &chain.iter().flat_map(unbind).collect::<Vec<_>>());
    let (sine, cosine) = (TAU / 8.0 / joints as f32).sin_cos();
    gltf.with("/nodes", nodes)
        .with("/scenes/0/nodes", json!([0, joints]))
        .with("/meshes", json!([{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }]))
        .with("/materials", json!([{}]))
        .with("/skins", json!([{ "joints": chain, "inverseBindMatrices": unbind }]))
        .animated("curl", &chain, "rotation", "LINEAR", &[0., 0., 0., 1., 0., 0., sine, cosine])
}

/// Rolling ground of `2 * cells * cells` triangles, in a square about the origin that is `side` wide.
pub fn hills(cells: u32, side: f32) -> Gltf {
    let mut gltf = Gltf::empty();
    let point = |index: u32| {
        let [x, z] = [index % (cells + 1), index / (cells + 1)].map(|step| (step as f32 / cells as f32 - 0.5) * side);
        [x, (x / 3.0).sin() + (z / 5.0).cos() + 0.2 * (x + z).sin(), z]
    };
    let positions: Vec<f32> = (0..(cells + 1).pow(2)).flat_map(point).collect();
    let firsts = (0..cells).flat_map(|row| (0..cells).map(move |column| row * (cells + 1) + column));
    let indices: Vec<u32> =
        firsts.flat_map(|first| [0, cells + 1, cells + 2, 0, cells + 2, 1].map(|offset| first + offset)).collect();
    let positions = gltf.floats("VEC3", &positions);
    let indices = gltf.accessor("SCALAR", WORD, bytemuck::cast_slice(&indices));
    gltf.with("/meshes", json!([{ "primitives": [{ "attributes": { "POSITION": positions }, "indices": indices }] }]))
        .with("/nodes", json!([{ "name": "hills", "mesh": 0 }]))
}
