//! From a file's bytes to samples and tags.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::RawValue;

use crate::audio::{Layout, Sound};

const MAX_RATE: u32 = 384_000;

pub struct Limit {
    /// Of all channels together.
    pub samples: usize,
    pub problem: &'static str,
}

pub struct Tag {
    pub name: String,
    pub text: String,
}

fn tags_of(format: &mut dyn FormatReader) -> Vec<Tag> {
    let text_of = |value: &RawValue| match value {
        RawValue::String(text) => Some(text.to_string()),
        RawValue::StringList(texts) => texts.first().cloned(),
        _ => None,
    };
    let (mut log, mut tags) = (format.metadata(), Vec::new());
    while let Some(revision) = log.current() {
        let of_tracks = revision.per_track.iter().flat_map(|track| &track.metadata.tags);
        for raw in revision.media.tags.iter().chain(of_tracks).map(|tag| &tag.raw) {
            // ID3 keeps every tag that it has no name for in a TXXX frame, which says what it is.
            let description = raw.sub_fields.iter().flatten().next().filter(|_| raw.key == "TXXX");
            let name = description.and_then(|field| text_of(&field.value)).unwrap_or_else(|| raw.key.clone());
            tags.extend(text_of(&raw.value).map(|text| Tag { name, text }));
        }
        if log.pop().is_none() {
            break;
        }
    }
    tags
}

pub fn decode(bytes: Vec<u8>, limit: Limit, warn: &dyn Fn(&str)) -> Result<(Sound, Vec<Tag>), String> {
    let unreadable = |error: Error| {
        format!("this is not a WAV, Ogg Vorbis, FLAC or MP3 file that can be read ({error}). Export it as 16-bit WAV")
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
    let id = track.id;
    // The length of an MP3 may only be an estimate.
    let stated_frames = track.num_frames.filter(|&frames| frames > 0 && parameters.codec != CODEC_ID_MP3);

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
        if samples.len() > limit.samples {
            return Err(limit.problem.into());
        }
    }
    // An Ogg's last packet runs past the end of the recording, which would click in a loop.
    let frames = (samples.len() / channels).min(stated_frames.map_or(usize::MAX, |frames| frames as usize));
    if frames == 0 {
        warn("it holds no samples");
    }
    samples.resize(frames.max(1) * channels, 0);
    if channels == 2 && samples.chunks(2).all(|frame| frame[0] == frame[1]) {
        (samples, channels) = (samples.into_iter().step_by(2).collect(), 1);
    }
    let frames = frames.max(1) as u32;
    let layout = Layout { rate, channels: channels as u8, frames, loop_start: 0, loop_end: frames };
    Ok((Sound::new(layout, samples), tags_of(&mut *format)))
}
