//! Starting a sound by its name.

use std::sync::Arc;

use super::Machine;
use crate::audio::{Settings, Sound, VoiceId};
use crate::error::Result;
use crate::fuel::Fuel;

/// To find a voice, and to write the cue that replays check.
pub const WORK_PER_CUE: usize = 100;

pub fn play(machine: &mut Machine, name: &str, settings: Settings, fade: u32, fuel: &Fuel) -> Result<VoiceId> {
    let Machine { state, output, .. } = machine;
    fuel.charge(WORK_PER_CUE);
    let library = &state.library;
    if library.get::<Arc<Sound>>(name).is_none() && library.cartridge.track(name).is_some() {
        return Err(format!("\"{name}\" is in music/, so play it with audio.music").into());
    }
    let (_, sound) = library.resolve::<Arc<Sound>>(library.find::<Arc<Sound>>(name)?)?;
    output.cues.add("play", name, [Settings::default(), settings], fade);
    Ok(state.mixer.play(sound.clone(), settings, fade))
}
