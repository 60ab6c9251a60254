//! One playing sound.

use std::ops::Range;

use super::filter::LowPass;
use super::interpolation::{HISTORY, TAPS, resample};
use super::source::Source;
use super::{FRAMES_PER_TICK, OPEN_CUTOFF, SAMPLE_RATE, Sum};

pub const MAX_VOLUME: f64 = 4.0;
pub const MAX_PITCH: f64 = 16.0;

const GAIN_BITS: u32 = 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub volume: f64,
    /// From -1, left only, to 1. At 0 both sides have the full volume.
    pub pan: f64,
    /// A multiple of the recorded speed.
    pub pitch: f64,
    pub looping: bool,
    /// Of its low-pass filter, in hertz.
    pub cutoff: f64,
    /// The share of it that goes to the echo or the reverb.
    pub send: f64,
}

impl Settings {
    pub fn of_music() -> Self {
        Self { looping: true, send: 0.0, ..Self::default() }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { volume: 1.0, pan: 0.0, pitch: 1.0, looping: false, cutoff: OPEN_CUTOFF, send: 1.0 }
    }
}

#[derive(Clone)]
pub(super) struct Voice {
    pub source: Source,
    settings: Settings,
    /// In frames with 32 bits of fraction. A loop counts on past its end.
    position: u64,
    /// Left and right, at the start of this tick. They glide to `target` over `fade` ticks, so changes never click.
    gains: [i32; 2],
    target: [i32; 2],
    fade: u32,
    /// The share of each side that is left by where the sound is.
    heard: [f64; 2],
    /// In this tick. It glides to that of the settings over `sweep` ticks.
    cutoff: f64,
    sweep: u32,
    /// For each channel, while it is filtered.
    filters: [Option<LowPass>; 2],
    /// It has played no tick yet.
    is_new: bool,
    pub stopping: bool,
}

impl Voice {
    pub fn new(source: Source, settings: Settings, fade: u32) -> Self {
        let target = gains(settings, [1.0; 2]);
        let gains = if fade == 0 { target } else { [0; 2] };
        Self {
            source,
            settings,
            position: 0,
            gains,
            target,
            fade: fade.max(1),
            heard: [1.0; 2],
            cutoff: settings.cutoff,
            sweep: 0,
            filters: [None; 2],
            is_new: true,
            stopping: false,
        }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn change(&mut self, settings: Settings, fade: u32) {
        if self.settings.looping && !settings.looping {
            let frame = self.frame_at(self.position as i64 >> 32).unwrap_or(0);
            self.position = u64::from(frame) << 32 | self.position & u64::from(u32::MAX);
        }
        let target = gains(settings, self.heard);
        if target != self.target {
            (self.target, self.fade) = (target, fade.max(1));
        }
        if settings.cutoff != self.settings.cutoff {
            self.sweep = fade;
            self.cutoff = if fade == 0 { settings.cutoff } else { self.cutoff };
        }
        self.settings = settings;
    }

    pub fn place(&mut self, heard: [f64; 2]) {
        // A sound that starts far away must not be heard to glide there.
        let starts_at_once = self.is_new && self.gains == self.target && self.fade == 1;
        self.heard = heard;
        self.target = gains(self.settings, heard);
        if starts_at_once {
            self.gains = self.target;
        }
    }

    pub fn stop(&mut self, fade: u32) {
        let fade = if self.stopping { fade.min(self.fade) } else { fade };
        (self.target, self.fade, self.stopping) = ([0; 2], fade.max(1), true);
    }

    fn step(&self) -> u64 {
        let speed = self.settings.pitch * f64::from(self.source.layout().rate) / f64::from(SAMPLE_RATE);
        (speed * (1u64 << 32) as f64).round() as u64
    }

    fn gains_after_tick(&self) -> [i32; 2] {
        [0, 1].map(|side| self.gains[side] + (self.target[side] - self.gains[side]) / self.fade as i32)
    }

    /// Moves on by one tick, and says whether there is more to play.
    pub fn advance(&mut self) -> bool {
        let layout = self.source.layout();
        self.position += self.step() * FRAMES_PER_TICK as u64;
        self.gains = self.gains_after_tick();
        self.is_new = false;
        if self.sweep > 0 {
            // The ear hears pitch by ratios.
            let glided = self.cutoff * libm::pow(self.settings.cutoff / self.cutoff, 1.0 / f64::from(self.sweep));
            self.sweep -= 1;
            self.cutoff = if self.sweep == 0 { self.settings.cutoff } else { glided };
        }
        let faded_out = self.stopping && self.fade == 1;
        self.fade = (self.fade - 1).max(1);
        if self.settings.looping {
            // Staying a little past the end tells the filter that the loop's end, not the intro, came before.
            let past_end = (u64::from(layout.loop_end) + TAPS as u64) << 32;
            let excess = self.position.saturating_sub(past_end);
            self.position -= excess - excess % (u64::from(layout.loop_end - layout.loop_start) << 32);
        }
        !faded_out && (self.settings.looping || self.position >> 32 < u64::from(layout.frames))
    }

    /// The frame of the recording that plays at `index`, or `None` for silence.
    fn frame_at(&self, index: i64) -> Option<u32> {
        let layout = self.source.layout();
        let (start, end) = (i64::from(layout.loop_start), i64::from(layout.loop_end));
        let frame = if self.settings.looping && index >= end { start + (index - start) % (end - start) } else { index };
        u32::try_from(frame).ok().filter(|&frame| frame < layout.frames)
    }

    pub fn seconds(&self) -> f64 {
        let layout = self.source.layout();
        f64::from(self.frame_at(self.position as i64 >> 32).unwrap_or(layout.frames)) / f64::from(layout.rate)
    }

    /// Whether the next tick's samples depend on this one's, so that these must be made even if nobody listens.
    pub fn has_memory(&self, has_echo: bool) -> bool {
        self.cutoff < OPEN_CUTOFF || self.filters[0].is_some() || (has_echo && self.settings.send > 0.0)
    }

    /// The indices that this tick reads.
    fn window(&self) -> Range<i64> {
        let last = (self.position + self.step() * FRAMES_PER_TICK as u64) >> 32;
        (self.position >> 32) as i64 - HISTORY as i64..(last as usize + TAPS - HISTORY) as i64
    }

    pub fn fetch(&mut self) -> Result<(), String> {
        if let Source::Music(..) = self.source {
            let frames: Vec<u32> = self.window().filter_map(|index| self.frame_at(index)).collect();
            self.source.fetch(frames.into_iter())?;
        }
        Ok(())
    }

    /// Adds this tick's samples to `out`. `scratch` is for one channel's window.
    pub fn mix(&self, out: &mut Sum, scratch: &mut Vec<i16>) {
        self.play(out, scratch, 1.0);
    }

    /// Adds what goes to the echo, and keeps what its filters have heard.
    pub fn send(&mut self, out: &mut Sum, scratch: &mut Vec<i16>) {
        self.filters = self.play(out, scratch, self.settings.send);
    }

    /// Returns its filters as the tick leaves them.
    fn play(&self, out: &mut Sum, scratch: &mut Vec<i16>, share: f64) -> [Option<LowPass>; 2] {
        let mut filters = [None; 2];
        let (stereo, step, after) = (self.source.layout().channels == 2, self.step(), self.gains_after_tick());
        let [before, after] = [self.gains, after].map(|gains| gains.map(|gain| (f64::from(gain) * share) as i32));
        let mut resampled = [0; FRAMES_PER_TICK];
        for side in 0..2 {
            if side == 0 || stereo {
                scratch.clear();
                scratch.extend(self.window().map(|index| {
                    let samples = self.frame_at(index).map_or(&[][..], |frame| self.source.samples_from(frame));
                    samples.get(side).copied().unwrap_or(0)
                }));
                resample(scratch, self.position & u64::from(u32::MAX), step, &mut resampled);
                if self.cutoff < OPEN_CUTOFF {
                    let filter = self.filters[side].unwrap_or(LowPass::settled(resampled[0]));
                    filters[side].insert(filter).run(self.cutoff, &mut resampled);
                }
            }
            for (elapsed, (frame, &sample)) in (0..).zip(out.iter_mut().zip(&resampled)) {
                let gain = before[side] + (after[side] - before[side]) * elapsed / FRAMES_PER_TICK as i32;
                frame[side] += ((i64::from(sample) * i64::from(gain)) >> GAIN_BITS) as i32;
            }
        }
        filters
    }
}

fn gains(settings: Settings, heard: [f64; 2]) -> [i32; 2] {
    let sides = [1.0 - settings.pan, 1.0 + settings.pan];
    [0, 1].map(|side| (sides[side].min(1.0) * heard[side] * settings.volume * f64::from(1 << GAIN_BITS)).round() as i32)
}
