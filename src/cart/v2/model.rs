//! Models as they are stored, and the ways there and back.

use std::sync::{Arc, OnceLock};

use glam::{Affine3, Quat};
use serde::{Deserialize, Serialize};

use super::{Image, Records, Sheets, Vertex};
use crate::video;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    pub parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Node>,
    /// Each joint's node, and the columns of its inverse bind matrix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Records<(u32, [f32; 12])>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<Clip>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
    pub vertices: Records<Vertex>,
    pub triangles: Records<[u32; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub material: Material,
    /// Joints, and their weights.
    #[serde(default, skip_serializing_if = "Records::is_empty")]
    pub influences: Records<([u16; 4], [u16; 4])>,
    /// To a position, and to a normal.
    #[serde(default, skip_serializing_if = "Records::is_empty")]
    pub offsets: Records<([f32; 3], [f32; 3])>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Material {
    pub filter: Filter,
    pub wrap: [Wrap; 2],
    pub cutout: bool,
    pub double_sided: bool,
    pub unlit: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: [u32; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skin: Option<u32>,
    #[serde(default, skip_serializing_if = "Records::is_empty")]
    pub weights: Records<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub channels: Vec<Channel>,
}

#[derive(Serialize, Deserialize)]
pub struct Channel {
    pub node: u32,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Records<f32>,
    pub values: Records<f32>,
}

/// An enum that is stored by the names of its variants, which are today those of the one that runs.
/// The first is the default.
macro_rules! stored_enum {
    ($name:ident: $first:ident, $($other:ident),+) => {
        #[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            #[default]
            $first,
            $($other),+
        }

        impl From<video::$name> for $name {
            fn from(running: video::$name) -> Self {
                match running {
                    video::$name::$first => Self::$first,
                    $(video::$name::$other => Self::$other),+
                }
            }
        }

        impl From<$name> for video::$name {
            fn from(stored: $name) -> Self {
                match stored {
                    $name::$first => Self::$first,
                    $($name::$other => Self::$other),+
                }
            }
        }
    };
}

stored_enum!(Filter: Nearest, Bilinear, Mipmap, NearestMipmap);
stored_enum!(Wrap: AsNeeded, Repeat, Clamp, Mirror);
stored_enum!(Property: Translation, Rotation, Scale, Weights);
stored_enum!(Interpolation: Linear, Step, CubicSpline);

impl Model {
    pub fn store(model: &video::Model, sheets: &mut Sheets) -> Self {
        let rig = &model.rig;
        let node = |node: &video::Node| Node {
            name: node.name.clone(),
            parent: node.parent.map(|parent| parent as u32),
            translation: node.rest.translation.into(),
            rotation: node.rest.rotation.into(),
            scale: node.rest.scale.into(),
            parts: [node.parts.start as u32, node.parts.end as u32],
            skin: node.skin.map(|skin| skin as u32),
            weights: rig.weights[node.weights.clone()].iter().copied().collect(),
        };
        let skin =
            |skin: &video::Skin| skin.0.iter().map(|(node, to_node)| (*node as u32, to_node.to_cols_array())).collect();
        Self {
            parts: model.parts.iter().map(|part| Part::store(part, sheets)).collect(),
            nodes: rig.nodes.iter().map(node).collect(),
            skins: rig.skins.iter().map(skin).collect(),
            clips: rig.clips.iter().map(Clip::store).collect(),
        }
    }

    pub fn load_with(self, sheets: &mut Sheets) -> Option<Arc<video::Model>> {
        let mut rig = video::Rig::default();
        for node in self.nodes {
            let first_weight = rig.weights.len();
            rig.weights.extend(node.weights.unpack()?);
            rig.nodes.push(video::Node {
                name: node.name,
                parent: node.parent.map(|parent| parent as usize),
                rest: video::Transform {
                    translation: node.translation.into(),
                    rotation: Quat::from_array(node.rotation),
                    scale: node.scale.into(),
                },
                parts: node.parts[0] as usize..node.parts[1] as usize,
                skin: node.skin.map(|skin| skin as usize),
                weights: first_weight..rig.weights.len(),
            });
        }
        for joints in self.skins {
            rig.skins.push(video::Skin(
                joints.unpack()?.map(|(node, columns)| (node as usize, Affine3::from_cols_array(&columns))).collect(),
            ));
        }
        rig.clips = self.clips.into_iter().map(Clip::load).collect::<Option<_>>()?;
        let parts = self.parts.into_iter().map(|part| part.load_with(sheets)).collect::<Option<_>>()?;
        let model = video::Model::new(parts, rig);
        model.is_valid().then(|| Arc::new(model))
    }
}

impl Part {
    fn store(part: &video::ModelPart, sheets: &mut Sheets) -> Self {
        let video::Material { filter, wrap, is_cutout, is_double_sided, is_unlit } = part.material;
        Self {
            image: part.image.as_ref().map(|image| Image::store(image, sheets)),
            vertices: part.vertices.iter().map(Vertex::from).collect(),
            triangles: part.triangles.iter().copied().collect(),
            material: Material {
                filter: filter.into(),
                wrap: wrap.map(Into::into),
                cutout: is_cutout,
                double_sided: is_double_sided,
                unlit: is_unlit,
            },
            influences: part.influences.iter().map(|influence| (influence.joints, influence.weights)).collect(),
            offsets: part.offsets.iter().map(|offset| (offset.position.into(), offset.normal.into())).collect(),
        }
    }

    fn load_with(self, sheets: &mut Sheets) -> Option<video::ModelPart> {
        let Material { filter, wrap, cutout, double_sided, unlit } = self.material;
        Some(video::ModelPart {
            image: self.image.map_or(Some(None), |image| image.load_with(sheets).map(Some))?,
            material: video::Material {
                filter: filter.into(),
                wrap: wrap.map(Into::into),
                is_cutout: cutout,
                is_double_sided: double_sided,
                is_unlit: unlit,
            },
            vertices: self.vertices.unpack()?.map(Into::into).collect(),
            triangles: self.triangles.unpack()?.collect(),
            influences: self
                .influences
                .unpack()?
                .map(|(joints, weights)| video::Influence { joints, weights })
                .collect(),
            offsets: self
                .offsets
                .unpack()?
                .map(|(position, normal)| video::Offset { position: position.into(), normal: normal.into() })
                .collect(),
            survey: OnceLock::new(),
        })
    }
}

impl Clip {
    fn store(clip: &video::Clip) -> Self {
        let channel = |channel: &video::Channel| Channel {
            node: channel.node as u32,
            property: channel.property.into(),
            interpolation: channel.interpolation.into(),
            times: channel.times.iter().copied().collect(),
            values: channel.values.iter().copied().collect(),
        };
        Self { name: clip.name.clone(), seconds: clip.seconds, channels: clip.channels.iter().map(channel).collect() }
    }

    fn load(self) -> Option<video::Clip> {
        let channel = |channel: Channel| {
            Some(video::Channel {
                node: channel.node as usize,
                property: channel.property.into(),
                interpolation: channel.interpolation.into(),
                times: channel.times.unpack()?.collect(),
                values: channel.values.unpack()?.collect(),
            })
        };
        Some(video::Clip {
            name: self.name,
            seconds: self.seconds,
            channels: self.channels.into_iter().map(channel).collect::<Option<_>>()?,
        })
    }
}
