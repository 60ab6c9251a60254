//! `audio`: sounds and music.

use std::sync::Arc;

use super::arguments::{Finite, Ticks};
use super::{Lua, Native};
use crate::audio::{MAX_PITCH, MAX_VOLUME, Settings, Sound, VoiceId};
use crate::error::{Error, Result};
use crate::game::sounds::{self, WORK_PER_CUE};
use crate::game::{Machine, State};
use crate::lua::{Options, Reply, Stack};

pub const NATIVES: &[Native] = natives!("audio.": play, set, stop, playing, music, stop_music);

fn fade(options: &mut Options) -> Result<u32> {
    Ok(options.get::<Ticks>("fade")?.map_or(0, |ticks| ticks.0 as u32))
}

/// Values that a game computes may stray a little, so they are held in range and not refused.
pub fn settings(options: &mut Options, before: Settings) -> Result<(Settings, u32)> {
    let mut within = |name, before, min, max| -> Result<f64> {
        Ok(options.get::<Finite>(name)?.map_or(before, |value| value.0.clamp(min, max)))
    };
    let volume = within("volume", before.volume, 0.0, MAX_VOLUME)?;
    let pan = within("pan", before.pan, -1.0, 1.0)?;
    let pitch = within("pitch", before.pitch, 1.0 / 256.0, MAX_PITCH)?;
    Ok((Settings { volume, pan, pitch, looping: options.get("loop")?.unwrap_or(before.looping) }, fade(options)?))
}

fn play(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let name = lua.arg(1)?;
    let (settings, fade) = lua.options(2, |options| settings(options, Settings::default()))?;
    lua.reply(sounds::play(machine, name, settings, fade, lua.fuel())?)
}

/// `None` once it has ended, or been stopped.
fn sound_name<'a>(lua: &Stack, state: &'a State, voice: VoiceId) -> Option<&'a str> {
    let playing = state.mixer.sound(voice)?;
    let mut sounds = state.library.loaded().flat_map(|(_, assets)| assets.sounds.iter()).inspect(|_| lua.charge(1));
    sounds.find(|(_, sound)| Arc::ptr_eq(sound, playing)).map(|(name, _)| name)
}

fn set(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, output, .. }) = lua.split();
    let voice = lua.arg(1)?;
    let before = state.mixer.settings(voice).unwrap_or_default();
    let (settings, fade) = lua.options(2, |options| settings(options, before))?;
    lua.charge(WORK_PER_CUE);
    if settings != before
        && let Some(name) = sound_name(lua, state, voice)
    {
        output.cues.add("set", name, [before, settings], fade);
    }
    state.mixer.change(voice, settings, fade);
    Ok(Reply::NOTHING)
}

fn stop(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, output, .. }) = lua.split();
    let voice = lua.arg::<Option<VoiceId>>(1)?;
    let fade = lua.options(2, fade)?;
    lua.charge(WORK_PER_CUE);
    let name = match voice {
        Some(voice) => sound_name(lua, state, voice),
        None => (state.mixer.busy_voices() > 0).then_some("*"),
    };
    if let Some(name) = name {
        output.cues.add("stop", name, Default::default(), fade);
    }
    match voice {
        Some(voice) => state.mixer.stop(voice, fade),
        None => state.mixer.stop_sounds(|_| true, fade),
    }
    Ok(Reply::NOTHING)
}

fn playing(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.reply(machine.state.mixer.settings(lua.arg(1)?).is_some())
}

fn music(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let Some(name) = lua.arg(1)? else { return lua.reply(machine.state.mixer.music_name()) };
    let cartridge = &machine.state.library.cartridge;
    let track = cartridge.track(name).ok_or_else(|| match machine.state.library.get::<Arc<Sound>>(name) {
        Some(_) => format!("\"{name}\" is in sounds/, so play it with audio.play, or move it to music/").into(),
        None => Error::unknown("music", name, cartridge.music_names()),
    })?;
    let (settings, fade) =
        lua.options(2, |options| settings(options, Settings { looping: true, ..Settings::default() }))?;
    if (machine.state.mixer.music_name(), machine.state.mixer.music_settings()) != (Some(name), Some(settings)) {
        machine.output.cues.add("music", name, [Settings { looping: true, ..Settings::default() }, settings], fade);
    }
    lua.charge(WORK_PER_CUE);
    machine.state.mixer.play_music(track, settings, fade);
    lua.reply(name)
}

fn stop_music(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let fade = lua.options(1, fade)?;
    if let Some(name) = machine.state.mixer.music_name() {
        machine.output.cues.add("stop music", name, Default::default(), fade);
    }
    machine.state.mixer.stop_music(fade);
    Ok(Reply::NOTHING)
}
