//! Sounds that have a place. The camera is the ear.

use glam::{DVec3, Vec3Swizzles};

use super::camera::Camera;
use crate::audio::{MAX_VOICES, VoiceId};
use crate::fuel::Fuel;
use crate::game::State;
use crate::physics::EntityRef;
use crate::space::Placed;

pub const USUAL_RANGE: f64 = 40.0;

/// Within this share of its range, a sound is at its loudest. That takes in a hero whom the camera follows.
const NEAR: f64 = 0.25;

/// Even what is right beside one ear is heard a little by the other.
const WIDEST_PAN: f64 = 0.8;

/// For a loop whose entity has gone.
const FADE_TICKS: u32 = 6;

const WORK_PER_EMITTER: usize = 16 + MAX_VOICES / 4;

#[derive(Clone)]
pub struct Emitter {
    pub voice: VoiceId,
    /// It goes with this.
    pub entity: Option<EntityRef>,
    pub position: DVec3,
    /// Where it can no longer be heard.
    pub range: f64,
}

impl Emitter {
    /// The share of its volume that reaches each side.
    fn heard_by(&self, ear: &Camera) -> [f64; 2] {
        let way = self.position - ear.eye;
        let distance = way.length();
        let nearness = ((1.0 - distance / self.range) / (1.0 - NEAR)).clamp(0.0, 1.0);
        // What is very near has no side, or it would jump from one to the other.
        let pan = WIDEST_PAN * way.xz().dot(ear.right()) / distance.max(1.0);
        [1.0 - pan, 1.0 + pan].map(|side| side.min(1.0) * nearness * nearness)
    }
}

/// For a sound that has just been started.
pub fn place(State { space, mixer, .. }: &mut State, emitter: Emitter) {
    mixer.place(emitter.voice, emitter.heard_by(&space.camera));
    if space.emitters.len() == 2 * MAX_VOICES {
        space.emitters.retain(|emitter| mixer.settings(emitter.voice).is_some());
    }
    space.emitters.push(emitter);
}

/// The same, for an entity's. One in the plane has no place to give it.
pub fn place_at_entity(state: &mut State, voice: VoiceId, entity: EntityRef, range: f64) {
    if let Some(position) = state.world[entity.slot].actor.in_space().map(|body| body.place.position) {
        place(state, Emitter { voice, entity: Some(entity), position, range });
    }
}

/// Once a tick, after the camera has moved.
pub(in crate::game) fn advance(State { space, mixer, world, .. }: &mut State, fuel: &Fuel) {
    fuel.charge(space.emitters.len() * WORK_PER_EMITTER);
    space.emitters.retain_mut(|emitter| {
        let Some(settings) = mixer.settings(emitter.voice) else { return false };
        match emitter.entity.map(|entity| world.get(entity)?.actor.in_space()) {
            Some(Some(body)) => emitter.position = body.place.position,
            Some(None) if settings.looping => mixer.stop(emitter.voice, FADE_TICKS),
            _ => {}
        }
        mixer.place(emitter.voice, emitter.heard_by(&space.camera));
        true
    });
}
