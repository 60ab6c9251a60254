//! Brings a recording down to the console's rate.

use crate::audio::{Layout, SAMPLE_RATE, Sound, windowed_sinc};

/// Through a low-pass filter. The ends wrap around, so that a loop stays seamless.
pub fn downsampled(sound: &Sound) -> Sound {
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
    Sound::new(layout, (0..frames as usize * channels).map(sample).collect())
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
            let sound = downsampled(&Sound::new(layout, (0..960).map(wave).collect()));
            assert!(sound.is_valid() && sound.layout.frames == 480);
            sound.samples.into_iter().map(i16::abs).max().unwrap()
        };
        assert!((9950..10_050).contains(&peak_after(12_000.0)));
        assert!(peak_after(30_000.0) < 10);
    }
}
