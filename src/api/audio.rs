//! `audio`: sounds and music.

use std::sync::Arc;

use super::arguments::{Finite, Ticks, Within};
use super::{Lua, Native};
use crate::audio::{Effect, LEAST_CUTOFF, MAX_PITCH, MAX_VOLUME, OPEN_CUTOFF, Room, Settings, Sound, VoiceId};
use crate::error::{Error, Result};
use crate::game::sounds::{self, WORK_PER_CUE};
use crate::game::{Machine, State};
use crate::lua::{Options, Reply, Stack, Value};

pub const NATIVES: &[Native] = natives!("audio.": play, set, stop, playing, music, stop_music, position, echo, reverb);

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
    let cutoff = within("low_pass", before.cutoff, LEAST_CUTOFF, OPEN_CUTOFF)?;
    let send = within("send", before.send, 0.0, 1.0)?;
    let looping = options.get("loop")?.unwrap_or(before.looping);
    Ok((Settings { volume, pan, pitch, looping, cutoff, send }, fade(options)?))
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
    let (settings, fade) = lua.options(2, |options| settings(options, Settings::of_music()))?;
    if (machine.state.mixer.music_name(), machine.state.mixer.music_settings()) != (Some(name), Some(settings)) {
        machine.output.cues.add("music", name, [Settings::of_music(), settings], fade);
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

fn position(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.charge(16);
    lua.reply(machine.state.mixer.position(lua.arg(1)?))
}

fn share(options: &mut Options, name: &'static str, usual: f64, most: f64) -> Result<f64> {
    Ok(options.finite(name)?.map_or(usual, |share| share.clamp(0.0, most)))
}

/// Argument 1 is its options, or false for none.
fn set_effect(lua: &mut Lua, room: fn(&mut Options) -> Result<Room>) -> Result<Reply> {
    /// To clear or to copy the longest delay.
    const WORK: usize = 4000;
    let (lua, Machine { state, output, .. }) = lua.split();
    let read = |options: &mut Options| {
        Ok(Effect {
            room: room(options)?,
            volume: share(options, "volume", 0.4, 1.0)?,
            damping: share(options, "damping", 0.3, 1.0)?,
        })
    };
    let effect = if let Value::Bool(false) = lua.argument(1) { None } else { Some(lua.options(1, read)?) };
    if effect != state.mixer.effect() {
        lua.fuel().spend(1, WORK)?;
        output.cues.add_effect(effect);
        state.mixer.set_effect(effect);
    }
    Ok(Reply::NOTHING)
}

fn echo(lua: &mut Lua) -> Result<Reply> {
    set_effect(lua, |options| {
        let ticks = options.get::<Within<1, 60>>("delay")?.map_or(15, |ticks| ticks.0 as u32);
        Ok(Room::Echo { ticks, feedback: share(options, "feedback", 0.4, 0.95)? })
    })
}

fn reverb(lua: &mut Lua) -> Result<Reply> {
    set_effect(lua, |options| {
        Ok(Room::Reverb { ticks: options.get::<Within<6, 1200>>("length")?.map_or(90, |ticks| ticks.0 as u32) })
    })
}
