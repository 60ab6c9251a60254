//! Sounds and music. They are decoded here, once, because Vorbis and MP3 do not decode alike on every machine.

mod decode;
mod loop_tags;
mod resample;
mod tracker;
mod wav;

use std::ops::Range;
use std::path::Path;

use self::decode::Limit;
pub use self::tracker::KINDS as TRACKER_KINDS;
use super::config::{Entry, SoundFormat, SoundSettings};
use super::files::{Files, error_in, extension};
use super::{Result, tune};
use crate::audio::{Layout, SAMPLE_RATE, Sound, adpcm};

const SOUND_LIMIT: Limit =
    Limit { samples: 1 << 24, problem: "it is far too long for sound RAM. Move it to music/, which streams" };
/// That is of stereo at 48 kHz.
const MUSIC_LIMIT: Limit = Limit { samples: 1 << 27, problem: "it is longer than about 23 minutes. Split it" };

/// No ear could tell what is quieter than this, at -66 decibels, from silence.
const SILENCE: u16 = 16;

/// `usual` is the format of the sounds that give none.
pub fn read(
    files: &Files,
    path: &Path,
    entry: Option<Entry<SoundSettings>>,
    usual: Option<SoundFormat>,
) -> Result<Sound> {
    let is_packed = files.edition.packs_sounds();
    let settings = entry.as_ref().map(|entry| entry.settings);
    let format = settings.and_then(|settings| settings.format).or(usual);
    let trims = settings.and_then(|settings| settings.trim).unwrap_or(is_packed);
    let mut sound = import(files, path, entry, false)?;

    let channels = usize::from(sound.layout.channels);
    if trims {
        let heard = sound.samples.iter().rposition(|sample| sample.unsigned_abs() > SILENCE).map_or(0, |last| last + 1);
        sound.samples.truncate(heard.next_multiple_of(channels));
    }
    if format.map_or(is_packed, |format| format == SoundFormat::Adpcm) {
        sound = Sound::from_adpcm(sound.layout, adpcm::encode(&sound.samples, channels)).expect("its blocks are whole");
    }
    Ok(sound)
}

pub fn read_music(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>) -> Result<Sound> {
    if let Some(entry) = entry.as_ref().filter(|entry| entry.settings.format.is_some() || entry.settings.trim.is_some())
    {
        return Err(entry.error("`format` and `trim` are for sounds. Music has a codec of its own, and streams"));
    }
    import(files, path, entry, true)
}

fn import(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>, is_music: bool) -> Result<Sound> {
    let limit = if is_music { MUSIC_LIMIT } else { SOUND_LIMIT };
    let mut sound = match extension(path).as_str() {
        "tune" => tune::read(&files.read_text(path)?, is_music)?,
        kind if TRACKER_KINDS.contains(&kind) => {
            tracker::render(&files.read(path)?, kind, limit).map_err(|problem| error_in(path, problem))?
        }
        _ => read_recording(files, path, limit)?,
    };
    let layout = &mut sound.layout;
    if let Some(entry) = entry {
        let frame = |seconds: Option<f64>, otherwise| {
            seconds.map_or(otherwise, |at| (at * f64::from(layout.rate)).round() as u32)
        };
        let (start, end) =
            (frame(entry.settings.loop_start, layout.loop_start), frame(entry.settings.loop_end, layout.loop_end));
        if start >= end || end > layout.frames {
            return Err(
                entry.error(format_args!("the loop must start before it ends, within {:.3} seconds", layout.seconds()))
            );
        }
        (layout.loop_start, layout.loop_end) = (start, end);
    }
    Ok(if sound.layout.rate > SAMPLE_RATE { resample::downsampled(&sound) } else { sound })
}

/// With the loop that the file marks.
fn read_recording(files: &Files, path: &Path, limit: Limit) -> Result<Sound> {
    let mut bytes = files.read(path)?;
    let sampler_loop = wav::sampler_loop(files, path, &bytes);
    wav::mend_sizes(files, path, &mut bytes);
    wav::forget_speakers(&mut bytes).map_err(|problem| error_in(path, problem))?;
    let warn = |warning: &str| files.warn(path.display(), warning);
    let (mut sound, tags) = decode::decode(bytes, limit, &warn).map_err(|problem| error_in(path, problem))?;

    let Layout { rate, frames, .. } = sound.layout;
    if let Some(Range { start, end }) = sampler_loop.or_else(|| loop_tags::read(files, path, &tags, rate)) {
        if start < end.min(frames) {
            (sound.layout.loop_start, sound.layout.loop_end) = (start, end.min(frames));
        } else {
            warn(&format!("its loop starts at sample {start} of {frames}, and holds none. All of the sound loops"));
        }
        // Tools differ by one in whether the end is in the loop.
        if start < frames && (frames + 2..u32::MAX).contains(&end) {
            warn(&format!("its loop ends at sample {end}, and is cut short at the last, {frames}"));
        }
    }
    Ok(sound)
}
