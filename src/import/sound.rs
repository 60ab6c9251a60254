//! WAV and Ogg Vorbis. They are decoded here, once, because Vorbis does not decode alike on every machine.

use std::io::{Cursor, ErrorKind};
use std::path::Path;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::config::{Entry, SoundSettings};
use super::files::{Files, error_in, extension};
use super::{Result, tune};
use crate::audio::{Layout, SAMPLE_RATE, Sound, windowed_sinc};

const MAX_RATE: u32 = 384_000;

/// Samples of all channels together: for music, about 23 minutes of stereo at 48 kHz.
const MAX_SOUND_SAMPLES: usize = 1 << 24;
const MAX_MUSIC_SAMPLES: usize = 1 << 27;

pub fn read(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>) -> Result<Sound> {
    import(files, path, entry, false)
}

pub fn read_music(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>) -> Result<Sound> {
    import(files, path, entry, true)
}

fn import(files: &Files, path: &Path, entry: Option<Entry<SoundSettings>>, is_music: bool) -> Result<Sound> {
    let limit = match is_music {
        true => (MAX_MUSIC_SAMPLES, "it is longer than about 23 minutes. Split it"),
        false => (MAX_SOUND_SAMPLES, "it is far too long for sound RAM. Move it to music/, which streams"),
    };
    let (marked, mut sound) = if extension(path) == "tune" {
        (None, tune::read(&files.read_text(path)?, is_music)?)
    } else {
        let (bytes, warn) = (files.read(path)?, |warning: &str| files.warn(path.display(), warning));
        (marked_loop(&bytes), decode(bytes, limit, &warn).map_err(|problem| error_in(path, problem))?)
    };
    let layout = &mut sound.layout;
    if let Some((start, end)) =
        marked.map(|(start, end)| (start, end.min(layout.frames))).filter(|(start, end)| start < end)
    {
        (layout.loop_start, layout.loop_end) = (start, end);
    }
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
    Ok(if sound.layout.rate > SAMPLE_RATE { downsampled(&sound) } else { sound })
}

fn decode(bytes: Vec<u8>, (limit, too_long): (usize, &str), warn: &dyn Fn(&str)) -> std::result::Result<Sound, String> {
    let unreadable = |error: Error| {
        format!("this is not a WAV or Ogg Vorbis file that can be read ({error}). Export it as 16-bit WAV")
    };
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut format =
        probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(unreadable)?;
    let track = format.default_track(TrackType::Audio).ok_or("it holds no sound")?;
    let parameters =
        track.codec_params.as_ref().and_then(|parameters| parameters.audio()).ok_or("it holds no sound")?;
    let rate = parameters
        .sample_rate
        .filter(|rate| (1..=MAX_RATE).contains(rate))
        .ok_or("its sample rate is not from 1 Hz to 384 kHz")?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(unreadable)?;
    let (id, stated_frames) = (track.id, track.num_frames);

    let (mut samples, mut block, mut channels) = (Vec::new(), Vec::<f32>::new(), 1);
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && !samples.is_empty() => {
                warn("the file ends early, so the sound is shorter than it says");
                break;
            }
            Err(error) => return Err(unreadable(error)),
        };
        let decoded = decoder.decode(&packet).map_err(unreadable)?;
        decoded.copy_to_vec_interleaved(&mut block);
        if decoded.num_planes() > 2 {
            warn("it has more than two channels, which were mixed to mono");
            block = block
                .chunks(decoded.num_planes())
                .map(|frame| frame.iter().sum::<f32>() / frame.len() as f32)
                .collect();
        }
        channels = if decoded.num_planes() == 2 { 2 } else { 1 };
        samples.extend(block.iter().map(|sample| (sample * 32768.0).round() as i16));
        if samples.len() > limit {
            return Err(too_long.into());
        }
    }
    // An Ogg's last packet runs past the end of the recording, which would click in a loop.
    let frames = (samples.len() / channels)
        .min(stated_frames.filter(|&frames| frames > 0).map_or(usize::MAX, |frames| frames as usize));
    if frames == 0 {
        warn("it holds no samples");
    }
    samples.resize(frames.max(1) * channels, 0);
    if channels == 2 && samples.chunks(2).all(|frame| frame[0] == frame[1]) {
        (samples, channels) = (samples.into_iter().step_by(2).collect(), 1);
    }
    let frames = frames.max(1) as u32;
    Ok(Sound { layout: Layout { rate, channels: channels as u8, frames, loop_start: 0, loop_end: frames }, samples })
}

/// The loop in a WAV's `smpl` chunk, or in an Ogg's `LOOPSTART` and `LOOPLENGTH` comments, in frames.
fn marked_loop(file: &[u8]) -> Option<(u32, u32)> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    if file.starts_with(b"OggS") {
        let number = |tag: &[u8]| {
            let at = file[..file.len().min(1 << 16)]
                .windows(tag.len())
                .position(|window| window.eq_ignore_ascii_case(tag))?;
            let comment = file.get(at..at + word(file, at.checked_sub(4)?)? as usize)?;
            str::from_utf8(comment.get(tag.len()..)?).ok()?.trim().parse::<u32>().ok()
        };
        let start = number(b"LOOPSTART=")?;
        let end = number(b"LOOPLENGTH=").map(|length| start.saturating_add(length)).or(number(b"LOOPEND="));
        return Some((start, end.unwrap_or(u32::MAX)));
    }
    let mut chunk = file.get(12..)?;
    while !chunk.starts_with(b"smpl") {
        chunk = chunk.get(8 + (word(chunk, 4)? as usize).next_multiple_of(2)..)?;
    }
    let (loops, start, last) = (word(chunk, 36)?, word(chunk, 52)?, word(chunk, 56)?);
    (loops > 0).then_some((start, last.saturating_add(1)))
}

/// To the console's rate, through a low-pass filter. The ends wrap around, so that a loop stays seamless.
fn downsampled(sound: &Sound) -> Sound {
    /// Zero crossings to each side, and table entries between two of them.
    const REACH: usize = 16;
    const STEPS: usize = 4096;
    const CUTOFF: f64 = 0.9;
    let kernel: Vec<f64> = (0..REACH * STEPS).map(|at| windowed_sinc(at as f64 / STEPS as f64, REACH as f64)).collect();
    let old = sound.layout;
    let scaled = |frame: u32| (f64::from(frame) * f64::from(SAMPLE_RATE) / f64::from(old.rate)).round() as u32;
    let (frames, channels) = (scaled(old.frames).max(1), usize::from(old.channels));
    let step = f64::from(old.frames) / f64::from(frames);
    let sample = |index: usize| {
        let (center, width) = ((index / channels) as f64 * step, step / CUTOFF);
        let reach = (REACH as f64 * width) as i64;
        let (sum, total) = (center as i64 - reach..=center as i64 + reach).fold((0.0, 0.0), |(sum, total), frame| {
            let weight = kernel.get(((frame as f64 - center).abs() / width * STEPS as f64) as usize).unwrap_or(&0.0);
            let source = sound.samples[frame.rem_euclid(old.frames.into()) as usize * channels + index % channels];
            (sum + f64::from(source) * weight, total + weight)
        });
        (sum / total).round() as i16
    };
    let loop_end = scaled(old.loop_end).clamp(1, frames);
    let layout =
        Layout { rate: SAMPLE_RATE, frames, loop_start: scaled(old.loop_start).min(loop_end - 1), loop_end, ..old };
    Sound { layout, samples: (0..frames as usize * channels).map(sample).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn downsampling_keeps_what_can_be_heard_and_removes_the_rest() {
        let peak_after = |hertz: f64| {
            let wave =
                |frame: u32| (10_000.0 * libm::sin(std::f64::consts::TAU * hertz * f64::from(frame) / 96_000.0)) as i16;
            let layout = Layout { rate: 96_000, channels: 1, frames: 960, loop_start: 0, loop_end: 960 };
            let sound = downsampled(&Sound { layout, samples: (0..960).map(wave).collect() });
            assert!(sound.is_valid() && sound.layout.frames == 480);
            sound.samples.into_iter().map(i16::abs).max().unwrap()
        };
        assert!((9950..10_050).contains(&peak_after(12_000.0)));
        assert!(peak_after(30_000.0) < 10);
    }
}
