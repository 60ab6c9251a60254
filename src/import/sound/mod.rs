//! Sounds and music. They are decoded here, once, because Vorbis and MP3 do not decode alike on every machine.

mod decode;
mod loop_tags;
mod resample;
mod wav;

use std::ops::Range;
use std::path::Path;

use self::decode::Limit;
use super::config::{Entry, SoundSettings};
use super::files::{Files, error_in, extension};
use super::{Result, tune};
use crate::audio::{Layout, SAMPLE_RATE, Sound};

const SOUND_LIMIT: Limit =
    Limit { samples: 1 << 24, problem: "it is far too long for sound RAM. Move it to music/, which streams" };
/// That is of stereo at 48 kHz.
const MUSIC_LIMIT: Limit = Limit { samples: 1 << 27, problem: "it is longer than about 23 minutes. Split it" };

pub fn read(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>) -> Result<Sound> {
    import(files, path, entry, false)
}

pub fn read_music(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>) -> Result<Sound> {
    import(files, path, entry, true)
}

fn import(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>, is_music: bool) -> Result<Sound> {
    let mut sound = match extension(path).as_str() {
        "tune" => tune::read(&files.read_text(path)?, is_music)?,
        _ => read_recording(files, path, if is_music { MUSIC_LIMIT } else { SOUND_LIMIT })?,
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
