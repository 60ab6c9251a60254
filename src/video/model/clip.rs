//! Animations: keys that move nodes, as glTF defines them.

use glam::{DQuat, DVec4};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// Of the node's morph targets.
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key is three values: the tangent before it, its own, and the tangent after it.
    CubicSpline,
}

#[derive(Debug)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node. Before the first and after the last, those hold.
#[derive(Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds and in order. There is at least one.
    pub times: Vec<f32>,
    /// The components of each value in turn.
    pub values: Vec<f32>,
}

/// Where a moment falls between two keys.
#[derive(Clone, Copy)]
pub struct Between {
    keys: [usize; 2],
    share: f64,
    seconds: f64,
}

impl Clip {
    pub const TICKS_PER_SECOND: f64 = 60.0;

    /// Its length. Seconds are stored in 32 bits, and a whole number of ticks should come back as one.
    pub fn ticks(&self) -> f64 {
        (f64::from(self.seconds) * Self::TICKS_PER_SECOND * 1000.0).round() / 1000.0
    }
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

impl Channel {
    /// How many components a value has.
    pub fn width(&self) -> usize {
        self.values.len() / (self.times.len() * self.interpolation.values_per_key())
    }

    pub(super) fn find(&self, seconds: f64) -> Between {
        // Times are stored in 32 bits, so a key at a whole tick is a little before or after it.
        let passed = self.times.partition_point(|&time| time <= seconds as f32);
        let keys = [passed.saturating_sub(1), passed.min(self.times.len() - 1)];
        let [start, end] = keys.map(|key| f64::from(self.times[key]));
        let is_held = end <= start || self.interpolation == Interpolation::Step;
        Between {
            keys,
            share: if is_held { 0.0 } else { ((seconds - start) / (end - start)).clamp(0.0, 1.0) },
            seconds: end - start,
        }
    }

    /// Four components of the value at a moment, from the one at `first`. Those past its width are 0.
    pub(super) fn sample(&self, Between { keys: [before, after], share, seconds }: Between, first: usize) -> DVec4 {
        let width = self.width();
        let value = |index: usize| {
            let components = &self.values[index * width..][first..width];
            DVec4::from(std::array::from_fn(|at| components.get(at).map_or(0.0, |&component| component.into())))
        };
        match self.interpolation {
            Interpolation::CubicSpline => {
                let (squared, cubed) = (share * share, share * share * share);
                let ends = value(3 * before + 1).lerp(value(3 * after + 1), 3.0 * squared - 2.0 * cubed);
                ends + (value(3 * before + 2) * (cubed - 2.0 * squared + share) + value(3 * after) * (cubed - squared))
                    * seconds
            }
            _ if share == 0.0 => value(before),
            _ if self.property == Property::Rotation => {
                rotation(value(before)).slerp(rotation(value(after)), share).into()
            }
            _ => value(before).lerp(value(after), share),
        }
    }

    /// No component is ever further from 0.
    pub(super) fn extreme(&self, clip_seconds: f32) -> f64 {
        let most = f64::from(self.values.iter().fold(0.0_f32, |most, value| most.max(value.abs())));
        // Each tangent adds at most 4/27 of itself for each second between two keys.
        if self.interpolation == Interpolation::CubicSpline {
            most * (1.0 + 0.3 * f64::from(clip_seconds))
        } else {
            most
        }
    }
}

/// Files round their quaternions, and a spline leaves the sphere.
pub fn rotation(components: DVec4) -> DQuat {
    DQuat::from_vec4(components.normalize_or(DVec4::W))
}
