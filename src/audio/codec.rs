//! The codec of music: adaptive differential PCM, in integers, so that it decodes alike everywhere.
//!
//! Pages decode on their own. A page holds each channel in turn: its first sample as two little-endian bytes, then a
//! block for every 32 samples. A block is one byte, `predictor << 4 | shift`, and one signed byte for each sample:
//! what to add to the prediction, in steps of `1 << shift`. Those stay small, and the cartridge's compression packs
//! them into about five bits.

pub const PAGE_FRAMES: u32 = 16_384;

const BLOCK: usize = 32;
const MAX_RESIDUAL: i32 = 31;

/// Weights of the last sample and the one before it, in 64ths.
pub(super) const PREDICTORS: [[i32; 2]; 4] = [[0, 0], [62, 0], [104, -48], [126, -63]];

/// The last sample, and the one before it.
#[derive(Clone, Copy)]
pub(super) struct History(pub [i32; 2]);

impl History {
    pub fn predict(self, predictor: usize) -> i32 {
        (self.0[0] * PREDICTORS[predictor][0] + self.0[1] * PREDICTORS[predictor][1] + 32) >> 6
    }

    /// The most by which a predictor misses a block that follows, were it given each sample exactly.
    fn worst_miss(mut self, block: &[i16], predictor: usize) -> i32 {
        block.iter().fold(0, |worst, &sample| {
            let miss = i32::from(sample) - self.predict(predictor);
            self.0 = [sample.into(), self.0[0]];
            miss.abs().max(worst)
        })
    }

    /// The finest steps in which no residual of a block is greater than `most`.
    pub fn shift_for(self, block: &[i16], predictor: usize, most: i32) -> u8 {
        let largest = self.worst_miss(block, predictor);
        (0..15).find(|shift| largest >> shift <= most).unwrap_or(15)
    }

    pub fn step(&mut self, predictor: usize, shift: u8, residual: i8) -> i16 {
        let sample = (self.predict(predictor) + (i32::from(residual) << shift)).clamp(i16::MIN.into(), i16::MAX.into());
        self.0 = [sample, self.0[0]];
        sample as i16
    }
}

/// The pages of some interleaved samples.
pub fn encode(samples: &[i16], channels: usize) -> impl Iterator<Item = Vec<u8>> {
    samples.chunks(PAGE_FRAMES as usize * channels).map(move |page| {
        let mut bytes = Vec::new();
        for channel in 0..channels {
            let samples: Vec<i16> = page[channel..].iter().copied().step_by(channels).collect();
            bytes.extend(samples[0].to_le_bytes());
            let mut history = History([samples[0].into(); 2]);
            for block in samples.chunks(BLOCK) {
                encode_block(block, &mut history, &mut bytes);
            }
        }
        bytes
    })
}

/// Takes the predictor whose worst miss is least, since that allows the finest steps.
fn encode_block(block: &[i16], history: &mut History, bytes: &mut Vec<u8>) {
    let predictor = (0..PREDICTORS.len()).min_by_key(|&predictor| history.worst_miss(block, predictor)).unwrap_or(0);
    let shift = history.shift_for(block, predictor, MAX_RESIDUAL);
    bytes.push((predictor as u8) << 4 | shift);
    bytes.extend(block.iter().map(|&sample| {
        let miss = i32::from(sample) - history.predict(predictor);
        let residual = ((miss + (1 << shift >> 1)) >> shift).clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        history.step(predictor, shift, residual);
        residual as u8
    }));
}

/// Interleaved samples, or `None` if the page is not one of `frames` frames.
pub fn decode(page: &[u8], frames: usize, channels: usize) -> Option<Vec<i16>> {
    let channel_bytes = 2 + frames + frames.div_ceil(BLOCK);
    if page.len() != channel_bytes * channels {
        return None;
    }
    let mut samples = vec![0; frames * channels];
    for (channel, bytes) in page.chunks(channel_bytes).enumerate() {
        let mut history = History([i16::from_le_bytes([bytes[0], bytes[1]]).into(); 2]);
        let mut out = samples.iter_mut().skip(channel).step_by(channels);
        for block in bytes[2..].chunks(BLOCK + 1) {
            let (predictor, shift) = (usize::from(block[0] >> 4) % PREDICTORS.len(), block[0] & 15);
            for (&residual, sample) in block[1..].iter().zip(&mut out) {
                *sample = history.step(predictor, shift, residual as i8);
            }
        }
    }
    Some(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_full_scale_noise_keeps_thirty_decibels() {
        let mut rng = fastrand::Rng::with_seed(1);
        let samples: Vec<i16> = (0..2 * 1001).map(|_| rng.i16(..)).collect();
        let page = encode(&samples, 2).next().unwrap();
        let decoded = decode(&page, 1001, 2).unwrap();
        let noise: i64 = samples.iter().zip(decoded).map(|(&a, b)| (i64::from(a) - i64::from(b)).pow(2)).sum();
        let signal: i64 = samples.iter().map(|&sample| i64::from(sample).pow(2)).sum();
        assert!(signal > noise * 1000, "{signal} against {noise}");
        assert_eq!(decode(&page[1..], 1001, 2), None);
    }
}
