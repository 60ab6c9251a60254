//! The console's sound as a WAV file.

use std::io::{self, Seek, Write};
use std::path::Path;

use crate::audio::SAMPLE_RATE;
use crate::disk::{Replacement, cannot_write};

const BYTES_PER_FRAME: u32 = 4;
const HEADER_BYTES: u32 = 44;

pub struct WavFile<'a> {
    path: &'a Path,
    new: Replacement<'a>,
    bytes: u32,
}

impl<'a> WavFile<'a> {
    pub fn begin(path: &'a Path) -> Result<Self, String> {
        let begun = Replacement::begin(path).and_then(|mut new| new.file.write_all(&header(0)).map(|()| new));
        Ok(Self { path, new: begun.map_err(|error| cannot_write(path, &error))?, bytes: 0 })
    }

    pub fn append(&mut self, frames: &[[i16; 2]]) -> Result<(), String> {
        let total = self
            .bytes
            .checked_add(frames.len() as u32 * BYTES_PER_FRAME)
            .filter(|&total| total < u32::MAX - HEADER_BYTES);
        self.bytes = total.ok_or_else(|| format!("{}: a WAV file holds at most six hours", self.path.display()))?;
        let bytes: Vec<u8> = frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
        self.new.file.write_all(&bytes).map_err(|error| cannot_write(self.path, &error))
    }

    pub fn finish(self) -> Result<(), String> {
        let Self { path, mut new, bytes } = self;
        let finish = || -> io::Result<()> {
            new.file.rewind()?;
            new.file.write_all(&header(bytes))?;
            new.commit().map(drop)
        };
        finish().map_err(|error| cannot_write(path, &error))
    }
}

fn header(data_bytes: u32) -> Vec<u8> {
    let [pcm_stereo, frame_and_bits] = [1 | 2 << 16, BYTES_PER_FRAME | 16 << 16];
    let format = [16, pcm_stereo, SAMPLE_RATE, SAMPLE_RATE * BYTES_PER_FRAME, frame_and_bits].map(u32::to_le_bytes);
    let riff_bytes = data_bytes + HEADER_BYTES - 8;
    [b"RIFF", &riff_bytes.to_le_bytes()[..], b"WAVEfmt ", format.as_flattened(), b"data", &data_bytes.to_le_bytes()]
        .concat()
}
