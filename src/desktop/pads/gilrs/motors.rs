//! Rumble through gilrs.

use std::collections::BTreeMap;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{GamepadId, Gilrs};

use super::super::RUMBLE_TIME;

/// `None` for a pad that cannot rumble.
pub struct Motors(BTreeMap<usize, Option<Effect>>);

impl Motors {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// To be called when a pad is used.
    pub fn meet(&mut self, gilrs: &mut Gilrs, pad: GamepadId) {
        self.0.entry(pad.into()).or_insert_with(|| {
            let time = Ticks::from_ms(RUMBLE_TIME.as_millis() as u32);
            let scheduling = Replay { play_for: time, ..Replay::default() };
            let mut builder = EffectBuilder::new();
            for kind in [BaseEffectType::Strong { magnitude: u16::MAX }, BaseEffectType::Weak { magnitude: u16::MAX }] {
                builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() });
            }
            builder.repeat(Repeat::For(time)).gamepads(&[pad]).finish(gilrs).ok()
        });
    }

    pub fn forget(&mut self, device: usize) {
        self.0.remove(&device);
    }

    pub fn rumble(&mut self, device: usize, strength: f32) {
        if let Some(Some(effect)) = self.0.get(&device) {
            _ = if strength > 0.0 { effect.set_gain(strength).and(effect.play()) } else { effect.stop() };
        }
    }
}
