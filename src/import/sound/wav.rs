//! What the decoder leaves to us in a WAV: its `smpl` loop, and fields that are wrong.

use std::ops::Range;
use std::path::Path;

use crate::edition::Edition;
use crate::import::files::Files;

/// Of the file, and of each chunk: a name and a size.
const HEADER: usize = 8;
const FIRST_CHUNK: usize = 12;
/// The decoder keeps a bit for each in a mask.
const MAX_CHANNELS: u32 = 31;
/// The format tag of a WAV that says which speaker each channel is for.
const EXTENSIBLE: u32 = 0xFFFE;

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Where the body of a chunk says that it is, which may be past the end of the file.
fn find_chunk(file: &[u8], name: &[u8; 4]) -> Option<Range<usize>> {
    let mut at = file.starts_with(b"RIFF").then_some(FIRST_CHUNK)?;
    loop {
        let body = at + HEADER..(at + HEADER).saturating_add(word(file, at + 4)? as usize);
        if file[at..].starts_with(name) {
            return Some(body);
        }
        at = Some(body.end).filter(|&end| end < file.len())?.next_multiple_of(2);
    }
}

fn starts_with_a_chunk(bytes: &[u8]) -> bool {
    let is_named = bytes.iter().take(4).all(|byte| byte.is_ascii_alphanumeric() || b" _".contains(byte));
    is_named && word(bytes, 4).is_none_or(|size| size as usize <= bytes.len())
}

/// A recorder fills in the sizes when it stops, so one that crashed or wrote to a pipe has left them wrong. Players
/// then take the sound to run to the end of the file.
pub fn mend_sizes(files: &Files, path: &Path, file: &mut [u8]) {
    let (Some(data), Some(stated)) = (find_chunk(file, b"data"), word(file, 4)) else { return };
    let is_cut_short = data.end > file.len();
    let is_unfinished = data.is_empty() && !starts_with_a_chunk(&file[data.start..]);
    let is_undecodable = stated != u32::MAX && data.end > HEADER + stated as usize;

    let needs_mending = match is_unfinished && !is_undecodable {
        true => files.follows(Edition::plays_unfinished_wavs, path, "a WAV that gives its size as 0 is silent"),
        false => is_undecodable || is_cut_short && files.edition.plays_unfinished_wavs(),
    };
    if !needs_mending {
        return;
    }
    let end = if is_cut_short || is_unfinished { file.len() } else { data.end };
    // This is how a writer says that it did not know the size, and so nothing is missing.
    if is_cut_short && word(file, data.start - 4) != Some(u32::MAX) {
        files.warn(path.display(), "the file ends early, so the sound is shorter than it says");
    }
    for (field, size) in [(4, end - HEADER), (data.start - 4, end - data.start)] {
        file[field..field + 4].copy_from_slice(&(size as u32).to_le_bytes());
    }
}

/// Speakers mean nothing to the console, and the decoder misreads a mask of them that does not fit the channels.
pub fn forget_speakers(file: &mut [u8]) -> Result<(), String> {
    let Some(format) = find_chunk(file, b"fmt ") else { return Ok(()) };
    let Some((tag, channels)) = word(file, format.start).map(|both| (both & 0xFFFF, both >> 16)) else { return Ok(()) };
    if channels > MAX_CHANNELS {
        return Err(format!("it says that it has {channels} channels. Export it as mono or stereo"));
    }
    if tag != EXTENSIBLE {
        return Ok(());
    }
    if let Some(mask) = file.get_mut(format.start + 20..format.end.min(format.start + 24)) {
        mask.fill(0);
    }
    Ok(())
}

/// The first loop of a `smpl` chunk, in frames.
pub fn sampler_loop(files: &Files, path: &Path, file: &[u8]) -> Option<Range<u32>> {
    let body = &file[find_chunk(file, b"smpl")?.start..];
    let [loop_count, direction, start, last] = [28, 40, 44, 48].map(|at| word(body, at));
    if loop_count? == 0 {
        return None;
    }
    if direction? != 0 {
        files.warn(path.display(), "its loop is marked to go backwards or to and fro, and only goes forwards here");
    }
    Some(start?..last?.saturating_add(1))
}
