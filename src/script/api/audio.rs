//! `audio`: sounds and music.

use std::sync::Arc;

use super::arguments::{Finite, Ticks};
use crate::audio::{MAX_PITCH, MAX_VOLUME, Mixer, Settings, VoiceId};
use crate::console::{Library, Machine};
use crate::script::lua::{Lua, Native, Options, Reply, Result};
use crate::wording::unknown;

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

pub fn start(machine: &mut Machine, name: &str, (settings, fade): (Settings, u32)) -> Result<VoiceId> {
    let (owner, index) = machine.library.find_sound(name).map_err(|missing| {
        let is_music = machine.library.cartridge.track(name).is_some();
        if is_music { format!("\"{name}\" is in music/, so play it with audio.music") } else { missing }
    })?;
    let assets = machine.library.assets(owner).expect("it was just found there");
    machine.cues.add("play", name, [Settings::default(), settings], fade);
    Ok(machine.mixer.play(assets.sounds.at(index).1.clone(), settings, fade))
}

fn play(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.charge(64);
    lua.reply(start(machine, lua.arg(1)?, lua.options(2, |options| settings(options, Settings::default()))?)?)
}

fn sound_name<'a>(library: &'a Library, mixer: &Mixer, voice: VoiceId) -> Option<&'a str> {
    let (playing, mut sounds) = (mixer.sound(voice)?, library.loaded().flat_map(|(_, assets)| assets.sounds.iter()));
    sounds.find(|(_, sound)| Arc::ptr_eq(sound, playing)).map(|(name, _)| name)
}

fn set(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let voice = lua.arg(1)?;
    let before = machine.mixer.settings(voice).unwrap_or_default();
    let (settings, fade) = lua.options(2, |options| settings(options, before))?;
    if let Some(name) = sound_name(&machine.library, &machine.mixer, voice).filter(|_| settings != before) {
        machine.cues.add("set", name, [before, settings], fade);
    }
    lua.charge(64);
    machine.mixer.change(voice, settings, fade);
    Ok(Reply::NOTHING)
}

fn stop(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (voice, fade) = (lua.arg::<Option<VoiceId>>(1)?, lua.options(2, fade)?);
    let all = Some("*").filter(|_| machine.mixer.busy_voices() > 0);
    if let Some(name) = voice.map_or(all, |voice| sound_name(&machine.library, &machine.mixer, voice)) {
        machine.cues.add("stop", name, Default::default(), fade);
    }
    lua.charge(64);
    match voice {
        Some(voice) => machine.mixer.stop(voice, fade),
        None => machine.mixer.stop_sounds(|_| true, fade),
    }
    Ok(Reply::NOTHING)
}

fn playing(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.reply(machine.mixer.settings(lua.arg(1)?).is_some())
}

fn music(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let Some(name) = lua.arg(1)? else { return lua.reply(machine.mixer.music_name()) };
    let cartridge = &machine.library.cartridge;
    let track = cartridge.track(name).ok_or_else(|| match machine.library.find_sound(name) {
        Ok(_) => format!("\"{name}\" is in sounds/, so play it with audio.play, or move it to music/"),
        Err(_) => unknown("music", name, cartridge.music_names()),
    })?;
    let (settings, fade) =
        lua.options(2, |options| settings(options, Settings { looping: true, ..Settings::default() }))?;
    if (machine.mixer.music_name(), machine.mixer.music_settings()) != (Some(name), Some(settings)) {
        machine.cues.add("music", name, [Settings { looping: true, ..Settings::default() }, settings], fade);
    }
    lua.charge(64);
    machine.mixer.play_music(track, settings, fade);
    lua.reply(name)
}

fn stop_music(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let fade = lua.options(1, fade)?;
    if let Some(name) = machine.mixer.music_name() {
        machine.cues.add("stop music", name, Default::default(), fade);
    }
    machine.mixer.stop_music(fade);
    Ok(Reply::NOTHING)
}
