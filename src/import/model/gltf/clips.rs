//! Animations.

use std::collections::BTreeMap;

use gltf::json::validation::Checked;
use gltf::json::{Animation, animation};

use super::document::Document;
use super::nodes::Tree;
use crate::import::Result;
use crate::video::{Channel, Clip, Interpolation, Node, Property};

pub fn read(document: &Document, source: &Animation, tree: &Tree) -> Result<Clip> {
    let (mut seconds, mut channels) = (0.0_f32, BTreeMap::new());
    for animation::Channel { sampler, target, .. } in &source.channels {
        let sampler = document.get(&source.samplers, *sampler, "sampler")?;
        let times = document.finite_elements(sampler.input)?.numbers;
        if times.is_empty() || !times.is_sorted() {
            return Err(document.damaged("an animation's keys are not in order"));
        }
        seconds = seconds.max(times[times.len() - 1]);

        let Some(&node) = tree.numbers.get(&target.node.value()) else { continue };
        let (property, width) = match target.path {
            Checked::Valid(animation::Property::Translation) => (Property::Translation, 3),
            Checked::Valid(animation::Property::Rotation) => (Property::Rotation, 4),
            Checked::Valid(animation::Property::Scale) => (Property::Scale, 3),
            Checked::Valid(animation::Property::MorphTargetWeights) => {
                (Property::Weights, tree.rig.nodes[node].weights.len())
            }
            Checked::Invalid => continue,
        };
        let interpolation = match document.known(sampler.interpolation, "an interpolation")? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::CubicSpline,
        };
        if width == 0 {
            continue;
        }
        let values = document.finite_elements(sampler.output)?.numbers;
        if values.len() != times.len() * interpolation.values_per_key() * width {
            return Err(document.damaged("an animation's values do not match its keys"));
        }
        let channel = shortened(Channel { node, property, interpolation, times, values });
        if !is_at_rest(&channel, &tree.rig.nodes[node]) {
            channels.insert((node, property as u8), channel);
        }
    }
    Ok(Clip { name: source.name.clone().unwrap_or_default(), seconds, channels: channels.into_values().collect() })
}

/// Far below what shows, and above the noise that baking leaves.
const TOLERANCE: f32 = 1e-5;

fn is_close(a: &[f32], b: &[f32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TOLERANCE * a.abs().max(0.1))
}

/// Exporters bake a key for every bone at every frame, and most never change. Those keep one.
fn shortened(mut channel: Channel) -> Channel {
    let width = channel.width();
    let is_constant = channel.values.chunks(width).all(|value| is_close(value, &channel.values[..width]));
    if is_constant && channel.interpolation != Interpolation::CubicSpline {
        channel.times.truncate(1);
        channel.values.truncate(width);
    }
    channel
}

fn is_at_rest(channel: &Channel, Node { rest, .. }: &Node) -> bool {
    match channel.property {
        Property::Translation => is_close(&channel.values, &rest.translation.to_array()),
        Property::Rotation => is_close(&channel.values, &rest.rotation.to_array()),
        Property::Scale => is_close(&channel.values, &rest.scale.to_array()),
        Property::Weights => false,
    }
}
