//! `audio`: sounds and music.

use super::arguments::{Finite, Ticks};
use crate::audio::{MAX_PITCH, MAX_VOLUME, Settings, VoiceId};
use crate::console::Machine;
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
    let (owner, index) = machine.library.find("sound", name, |assets| &assets.sounds)?;
    let assets = machine.library.assets(owner).expect("it was just found there");
    Ok(machine.mixer.play(assets.sounds.at(index).1.clone(), settings, fade))
}

fn play(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    lua.charge(64);
    lua.reply(start(machine, lua.arg(1)?, lua.options(2, |options| settings(options, Settings::default()))?)?)
}

fn set(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let voice = lua.arg(1)?;
    let before = machine.mixer.settings(voice).unwrap_or_default();
    let (settings, fade) = lua.options(2, |options| settings(options, before))?;
    machine.mixer.change(voice, settings, fade);
    Ok(Reply::NOTHING)
}

fn stop(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    match (lua.arg(1)?, lua.options(2, fade)?) {
        (Some(voice), fade) => machine.mixer.stop(voice, fade),
        (None, fade) => machine.mixer.stop_sounds(|_| true, fade),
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
    let track = cartridge.track(name).ok_or_else(|| unknown("music", name, cartridge.music_names()))?;
    let (settings, fade) =
        lua.options(2, |options| settings(options, Settings { looping: true, ..Settings::default() }))?;
    machine.mixer.play_music(track, settings, fade);
    lua.reply(name)
}

fn stop_music(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    machine.mixer.stop_music(lua.options(1, fade)?);
    Ok(Reply::NOTHING)
}
