//! The codec of effects: the predictors of [`codec`](super::codec), with four bits to a sample.
//!
//! Each channel comes in turn, as blocks of 32 samples. A block is one byte, `predictor << 4 | shift`, and 16 bytes of
//! signed halves, the low one first. Each is what to add to the prediction, in steps of `1 << shift`.

use super::codec::{History, PREDICTORS};

const BLOCK: usize = 32;
const BLOCK_BYTES: usize = 1 + BLOCK / 2;

/// Of interleaved samples. The last block is filled with silence.
#[cfg(any(test, not(target_family = "wasm")))]
pub fn encode(samples: &[i16], channels: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for channel in 0..channels {
        let mut own: Vec<i16> = samples.iter().copied().skip(channel).step_by(channels).collect();
        own.resize(own.len().next_multiple_of(BLOCK), 0);
        let mut history = History([0; 2]);
        for block in own.as_chunks().0 {
            let tries = (0..PREDICTORS.len()).flat_map(|predictor| {
                let shift = history.shift_for(block, predictor, 7);
                [shift, shift.saturating_sub(1)].map(|shift| encode_block(block, history, predictor, shift))
            });
            let best = tries.min_by_key(|attempt| attempt.noise).expect("there are predictors");
            bytes.extend(best.bytes);
            history = best.history;
        }
    }
    bytes
}

#[cfg(any(test, not(target_family = "wasm")))]
struct Attempt {
    bytes: [u8; BLOCK_BYTES],
    history: History,
    noise: i64,
}

#[cfg(any(test, not(target_family = "wasm")))]
fn encode_block(block: &[i16; BLOCK], mut history: History, predictor: usize, shift: u8) -> Attempt {
    let mut bytes = [0; BLOCK_BYTES];
    let mut noise = 0;
    bytes[0] = (predictor as u8) << 4 | shift;
    for (index, &sample) in block.iter().enumerate() {
        let miss = i32::from(sample) - history.predict(predictor);
        let residual = ((miss + (1 << shift >> 1)) >> shift).clamp(-8, 7) as i8;
        noise += (i64::from(history.step(predictor, shift, residual)) - i64::from(sample)).pow(2);
        bytes[1 + index / 2] |= (residual as u8 & 15) << (index % 2 * 4);
    }
    Attempt { bytes, history, noise }
}

/// Interleaved samples, or `None` if the bytes are not whole blocks.
pub fn decode(bytes: &[u8], channels: usize) -> Option<Vec<i16>> {
    if !bytes.len().is_multiple_of(BLOCK_BYTES * channels) {
        return None;
    }
    let mut samples = vec![0; bytes.len() / BLOCK_BYTES * BLOCK];
    for (channel, own) in bytes.chunks((bytes.len() / channels).max(1)).enumerate() {
        let mut history = History([0; 2]);
        let mut out = samples.iter_mut().skip(channel).step_by(channels);
        for block in own.chunks(BLOCK_BYTES) {
            let (predictor, shift) = (usize::from(block[0] >> 4) % PREDICTORS.len(), block[0] & 15);
            let residuals = block[1..].iter().flat_map(|&pair| [(pair << 4) as i8 >> 4, pair as i8 >> 4]);
            for (residual, sample) in residuals.zip(&mut out) {
                *sample = history.step(predictor, shift, residual);
            }
        }
    }
    Some(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decibels(samples: &[i16]) -> f64 {
        let decoded = decode(&encode(samples, 2), 2).unwrap();
        let noise: f64 = samples
            .iter()
            .zip(decoded)
            .map(|(&a, b)| f64::from(i32::from(a) - i32::from(b)))
            .map(|miss| miss * miss)
            .sum();
        let signal: f64 = samples.iter().map(|&sample| f64::from(sample) * f64::from(sample)).sum();
        10.0 * libm::log10(signal / noise)
    }

    #[test]
    fn a_tone_keeps_fifty_decibels_and_even_noise_twenty() {
        let tone = |index: i32| (20_000.0 * libm::sin(f64::from(index / 2) / f64::from(9 + index % 2 * 8))) as i16;
        let mut rng = fastrand::Rng::with_seed(1);
        let noise: Vec<i16> = (0..40_002).map(|_| rng.i16(..)).collect();
        let [tone, noise] = [(0..40_000).map(tone).collect(), noise].map(|samples: Vec<i16>| decibels(&samples));
        assert!(tone > 50.0 && noise > 20.0, "{tone} and {noise}");
    }
}
