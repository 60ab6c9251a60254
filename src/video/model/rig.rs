//! A model's tree of nodes, and where they are at a moment of a clip.

use std::ops::Range;

use glam::{Affine3, DAffine3, DQuat, DVec3, Quat, Vec3};

use super::clip::rotation;
use super::{Clip, Joint, ModelPart, Property};
use crate::video::Sphere;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Debug)]
pub struct Node {
    pub name: String,
    /// It comes before this one.
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Of the model's parts, which other nodes may show too.
    pub parts: Range<usize>,
    pub skin: Option<usize>,
    /// Of the rig's weights.
    pub weights: Range<usize>,
}

/// Each joint's node, with what takes the mesh into that node's space.
#[derive(Debug)]
pub struct Skin(pub Vec<(usize, Affine3)>);

#[derive(Debug, Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    /// Of morph targets, at rest.
    pub weights: Vec<f32>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Copy)]
pub struct Playhead {
    pub clip: usize,
    pub seconds: f64,
}

impl Playhead {
    pub fn at(rig: &Rig, clip: usize, ticks: f64, loops: bool) -> Self {
        let (seconds, length) = (ticks / Clip::TICKS_PER_SECOND, f64::from(rig.clips[clip].seconds));
        // The very end of a clip is its last pose and not its first, even with the rounding of its length.
        let is_past = !(0.0..=length * (1.0 + 1e-6)).contains(&seconds);
        Self { clip, seconds: if loops && is_past && length > 0.0 { seconds.rem_euclid(length) } else { seconds } }
    }
}

/// `None` is at rest.
#[derive(Clone, Copy, Default)]
pub struct Posture {
    pub playing: Option<Playhead>,
    pub before: Option<Playhead>,
    /// How much of `before` is left, from 0 to 1.
    pub lingering: f64,
}

/// The nodes of one rig in one posture. It keeps its memory for the next.
#[derive(Default)]
pub struct Skeleton {
    now: Locals,
    before: Locals,
    /// Each takes its node's space to the model's.
    places: Vec<DAffine3>,
    hidden: Vec<bool>,
}

/// Each node within its parent.
#[derive(Default)]
struct Locals {
    transforms: Vec<(DVec3, DQuat, DVec3)>,
    weights: Vec<f32>,
}

impl Locals {
    fn play(&mut self, rig: &Rig, playhead: Option<Playhead>) {
        let widened =
            |Node { rest, .. }: &Node| (rest.scale.as_dvec3(), rest.rotation.as_dquat(), rest.translation.as_dvec3());
        self.transforms.clear();
        self.transforms.extend(rig.nodes.iter().map(widened));
        self.weights.clone_from(&rig.weights);
        let Some(Playhead { clip, seconds }) = playhead else { return };
        for channel in &rig.clips[clip].channels {
            let (moment, (scale, turn, translation)) = (channel.find(seconds), &mut self.transforms[channel.node]);
            match channel.property {
                Property::Translation => *translation = channel.sample(moment, 0).truncate(),
                Property::Rotation => *turn = rotation(channel.sample(moment, 0)),
                Property::Scale => *scale = channel.sample(moment, 0).truncate(),
                Property::Weights => {
                    for (four, first) in
                        self.weights[rig.nodes[channel.node].weights.clone()].chunks_mut(4).zip((0..).step_by(4))
                    {
                        four.copy_from_slice(&channel.sample(moment, first).as_vec4().to_array()[..four.len()]);
                    }
                }
            }
        }
    }

    fn mix(&mut self, other: &Self, share: f64) {
        for (own, other) in self.transforms.iter_mut().zip(&other.transforms) {
            *own = (own.0.lerp(other.0, share), own.1.slerp(other.1, share), own.2.lerp(other.2, share));
        }
        for (own, other) in self.weights.iter_mut().zip(&other.weights) {
            *own += (other - *own) * share as f32;
        }
    }
}

impl Skeleton {
    /// A node that `hides` takes all that hangs from it along.
    pub fn pose(&mut self, rig: &Rig, posture: Posture, hides: impl Fn(&Node) -> bool) {
        self.now.play(rig, posture.playing);
        if posture.lingering > 0.0 {
            self.before.play(rig, posture.before);
            self.now.mix(&self.before, posture.lingering);
        }
        self.places.clear();
        self.hidden.clear();
        for (node, &(scale, turn, translation)) in rig.nodes.iter().zip(&self.now.transforms) {
            let local = DAffine3::from_scale_rotation_translation(scale, turn, translation);
            self.places.push(node.parent.map_or(local, |parent| self.places[parent] * local));
            self.hidden.push(node.parent.is_some_and(|parent| self.hidden[parent]) || hides(node));
        }
    }

    pub fn place(&self, node: usize) -> DAffine3 {
        self.places[node]
    }

    pub fn is_hidden(&self, node: usize) -> bool {
        self.hidden[node]
    }

    pub(super) fn weights(&self) -> &[f32] {
        &self.now.weights
    }

    pub fn joints<'a>(&'a self, skin: &'a Skin) -> impl Iterator<Item = Joint> + 'a {
        skin.0.iter().map(|&(node, to_node)| Joint::new(self.places[node] * to_node.as_daffine3()))
    }
}

impl Rig {
    /// The units of CPU that posing it takes.
    pub fn work(&self, posture: Posture) -> usize {
        let played =
            |playhead: Option<Playhead>| 12 * playhead.map_or(0, |playhead| self.clips[playhead.clip].channels.len());
        let once = 6 * self.nodes.len() + 2 * self.weights.len();
        once + played(posture.playing) + if posture.lingering > 0.0 { 2 * once + played(posture.before) } else { 0 }
    }

    pub(super) fn video_bytes(&self) -> usize {
        let channels = self.clips.iter().flat_map(|clip| &clip.channels);
        let joints: usize = self.skins.iter().map(|skin| skin.0.len()).sum();
        64 * (self.nodes.len() + joints)
            + 4 * self.weights.len()
            + channels.map(|channel| 16 + 4 * (channel.times.len() + channel.values.len())).sum::<usize>()
    }

    pub(super) fn is_valid(&self, parts: &[ModelPart]) -> bool {
        let is_within = |range: &Range<usize>, length: usize| range.start <= range.end && range.end <= length;
        let node_is_valid = |(index, node): (usize, &Node)| {
            node.parent.is_none_or(|parent| parent < index)
                && node.skin.is_none_or(|skin| skin < self.skins.len())
                && is_within(&node.parts, parts.len())
                && is_within(&node.weights, self.weights.len())
        };
        let channel_is_valid = |channel: &super::Channel| {
            let Some(node) = self.nodes.get(channel.node) else { return false };
            let width = match channel.property {
                Property::Translation | Property::Scale => 3,
                Property::Rotation => 4,
                Property::Weights => node.weights.len(),
            };
            let wanted = channel.times.len() as u64 * (channel.interpolation.values_per_key() * width) as u64;
            !channel.times.is_empty() && channel.times.is_sorted() && channel.values.len() as u64 == wanted
        };
        // Each node's weights are its own, so that a clip's work on them is bounded.
        let animates_each_once =
            |clip: &Clip| clip.channels.is_sorted_by(|a, b| (a.node, a.property as u8) < (b.node, b.property as u8));
        let instance_count: usize = self.nodes.iter().map(|node| node.parts.len()).fold(0, usize::saturating_add);
        self.nodes.iter().enumerate().all(node_is_valid)
            && instance_count <= Self::MAX_INSTANCES
            && self.nodes.is_sorted_by(|a, b| a.weights.end <= b.weights.start)
            && self.skins.iter().flat_map(|skin| &skin.0).all(|&(node, _)| node < self.nodes.len())
            && self.clips.iter().all(|clip| {
                clip.seconds >= 0.0 && animates_each_once(clip) && clip.channels.iter().all(channel_is_valid)
            })
    }

    /// How many times the nodes may show a part, all together.
    pub const MAX_INSTANCES: usize = 1 << 14;

    /// How far from the origin a vertex can get, however the nodes turn.
    pub(super) fn reach(&self, parts: &[ModelPart]) -> f64 {
        let furthest = |sphere: Sphere| sphere.center.length() + sphere.radius;
        if self.nodes.is_empty() {
            return parts.iter().map(|part| furthest(part.survey().bounds)).fold(0.0, f64::max);
        }
        let Extremes { distances, scales, weight } = Extremes::of(self);
        let grown = |part: &ModelPart| {
            let longest = part.offsets.iter().map(|offset| offset.position.length()).fold(0.0, f32::max);
            let bounds = part.survey().bounds;
            Sphere { radius: bounds.radius + f64::from(longest) * weight * part.morph_count() as f64, ..bounds }
        };
        let bounds: Vec<Sphere> = parts.iter().map(grown).collect();

        let (mut reach, mut skinned) = (0.0_f64, vec![None::<f64>; self.skins.len()]);
        for (index, node) in self.nodes.iter().enumerate() {
            for part in node.parts.clone() {
                match node.skin.filter(|_| !parts[part].influences.is_empty()) {
                    Some(skin) => skinned[skin] = Some(skinned[skin].unwrap_or(0.0).max(furthest(bounds[part]))),
                    None => reach = reach.max(distances[index] + scales[index] * furthest(bounds[part])),
                }
            }
        }
        for (skin, radius) in self.skins.iter().zip(skinned).filter_map(|(skin, radius)| Some((skin, radius?))) {
            for &(node, to_node) in &skin.0 {
                let about_joint = Sphere { center: DVec3::ZERO, radius }.transformed(to_node.as_daffine3());
                reach = reach.max(distances[node] + scales[node] * furthest(about_joint));
            }
        }
        reach
    }
}

/// The most that any clip makes of each node, in the model's space, and of any morph target.
struct Extremes {
    distances: Vec<f64>,
    scales: Vec<f64>,
    weight: f64,
}

impl Extremes {
    fn of(rig: &Rig) -> Self {
        let mut distances: Vec<f64> = rig.nodes.iter().map(|node| node.rest.translation.length().into()).collect();
        let mut scales: Vec<f64> = rig.nodes.iter().map(|node| node.rest.scale.abs().max_element().into()).collect();
        let mut weight = rig.weights.iter().map(|weight| weight.abs().into()).fold(0.0, f64::max);
        for (clip, channel) in
            rig.clips.iter().flat_map(|clip| clip.channels.iter().map(move |channel| (clip, channel)))
        {
            let extreme = channel.extreme(clip.seconds);
            match channel.property {
                Property::Translation => {
                    distances[channel.node] = distances[channel.node].max(extreme * 3.0_f64.sqrt())
                }
                Property::Scale => scales[channel.node] = scales[channel.node].max(extreme),
                Property::Weights => weight = weight.max(extreme),
                Property::Rotation => {}
            }
        }
        for (index, parent) in rig.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.parent?))) {
            distances[index] = distances[parent] + scales[parent] * distances[index];
            scales[index] *= scales[parent];
        }
        Self { distances, scales, weight }
    }
}
