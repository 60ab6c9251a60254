//! The voices, and their sum.

use std::sync::Arc;

use super::echo::Unit;
use super::source::Source;
use super::voice::Voice;
use super::{Effect, FRAMES_PER_TICK, Settings, Sound, Track};

pub const MAX_VOICES: usize = 64;

/// The track that is playing, and those still fading out under it.
const MAX_TRACKS: usize = 4;

/// To play a voice for a tick, and as much again for each multiple of its speed.
const WORK_PER_VOICE: usize = 1500;

/// Never used twice, so an id that outlives its sound names nothing.
pub type VoiceId = i64;

#[derive(Clone, Default)]
pub struct Mixer {
    /// Oldest first.
    voices: Vec<(VoiceId, Voice)>,
    music: Vec<Voice>,
    started: VoiceId,
    unit: Option<Unit>,
}

impl Mixer {
    /// With every voice busy, this takes the oldest one that is fading out, or else not looping, or else any.
    pub fn play(&mut self, sound: Arc<Sound>, settings: Settings, fade: u32) -> VoiceId {
        if self.voices.len() == MAX_VOICES {
            let worth = |index: &usize| (!self.voices[*index].1.stopping, self.voices[*index].1.settings().looping);
            self.voices.remove((0..MAX_VOICES).min_by_key(worth).unwrap_or(0));
        }
        self.started += 1;
        self.voices.push((self.started, Voice::new(Source::Sound(sound), settings, fade)));
        self.started
    }

    fn voice(&mut self, wanted: VoiceId) -> Option<&mut Voice> {
        self.voices.iter_mut().find(|(id, _)| *id == wanted).map(|(_, voice)| voice)
    }

    /// `None` once the sound has ended or been stopped.
    pub fn settings(&self, wanted: VoiceId) -> Option<Settings> {
        self.voices.iter().find(|(id, voice)| *id == wanted && !voice.stopping).map(|(_, voice)| voice.settings())
    }

    /// `None` once it has ended or been stopped.
    pub fn sound(&self, wanted: VoiceId) -> Option<&Arc<Sound>> {
        match &self.voices.iter().find(|(id, voice)| *id == wanted && !voice.stopping)?.1.source {
            Source::Sound(sound) => Some(sound),
            Source::Music(..) => None,
        }
    }

    pub fn change(&mut self, id: VoiceId, settings: Settings, fade: u32) {
        if let Some(voice) = self.voice(id).filter(|voice| !voice.stopping) {
            voice.change(settings, fade);
        }
    }

    /// `heard` is the share of the left and of the right that reaches the ear.
    pub fn place(&mut self, id: VoiceId, heard: [f64; 2]) {
        if let Some(voice) = self.voice(id).filter(|voice| !voice.stopping) {
            voice.place(heard);
        }
    }

    pub fn stop(&mut self, id: VoiceId, fade: u32) {
        if let Some(voice) = self.voice(id) {
            voice.stop(fade);
        }
    }

    pub fn stop_sounds(&mut self, doomed: impl Fn(&Arc<Sound>) -> bool, fade: u32) {
        for (_, voice) in &mut self.voices {
            if matches!(&voice.source, Source::Sound(sound) if doomed(sound)) {
                voice.stop(fade);
            }
        }
    }

    /// Fades from whatever is playing to `track`. If that is playing already, it goes on with the new settings.
    pub fn play_music(&mut self, track: Track, settings: Settings, fade: u32) {
        if self.music_name() == Some(&track.name) {
            self.music.last_mut().expect("music is playing").change(settings, fade);
            return;
        }
        self.stop_music(fade);
        if self.music.len() == MAX_TRACKS {
            self.music.remove(0);
        }
        self.music.push(Voice::new(Source::Music(track, Vec::new()), settings, fade));
    }

    pub fn stop_music(&mut self, fade: u32) {
        self.music.iter_mut().for_each(|voice| voice.stop(fade));
    }

    pub fn music_name(&self) -> Option<&str> {
        match self.music.last().filter(|voice| !voice.stopping).map(|voice| &voice.source) {
            Some(Source::Music(track, _)) => Some(&track.name),
            _ => None,
        }
    }

    pub fn music_settings(&self) -> Option<Settings> {
        self.music.last().filter(|voice| !voice.stopping).map(Voice::settings)
    }

    pub fn busy_voices(&self) -> usize {
        self.voices.len()
    }

    /// Seconds into the recording of a voice, or of the music, at the start of this tick.
    pub fn position(&self, wanted: Option<VoiceId>) -> Option<f64> {
        let voice = match wanted {
            Some(wanted) => self.voices.iter().find(|(id, _)| *id == wanted).map(|(_, voice)| voice),
            None => self.music.last(),
        };
        voice.filter(|voice| !voice.stopping).map(Voice::seconds)
    }

    pub fn effect(&self) -> Option<Effect> {
        self.unit.as_ref().map(|unit| unit.effect)
    }

    pub fn set_effect(&mut self, effect: Option<Effect>) {
        self.unit = effect.map(|effect| Unit::new(effect, self.unit.as_ref()));
    }

    fn all(&self) -> impl Iterator<Item = &Voice> {
        self.voices.iter().map(|(_, voice)| voice).chain(&self.music)
    }

    /// The CPU that the next [`Self::advance`] takes.
    pub fn work(&self) -> usize {
        let played = self.all().filter(|voice| voice.has_memory(self.unit.is_some()));
        let voices: usize = played.map(|voice| WORK_PER_VOICE * (1 + voice.settings().pitch as usize)).sum();
        voices + self.unit.as_ref().map_or(0, Unit::work)
    }

    /// Moves past the tick that has been played.
    pub fn advance(&mut self) {
        let has_unit = self.unit.is_some();
        if has_unit || self.all().any(|voice| voice.has_memory(false)) {
            let (mut sent, mut scratch) = ([[0; 2]; FRAMES_PER_TICK], Vec::new());
            let voices = self.voices.iter_mut().map(|(_, voice)| voice).chain(&mut self.music);
            voices.filter(|voice| voice.has_memory(has_unit)).for_each(|voice| voice.send(&mut sent, &mut scratch));
            if let Some(unit) = &mut self.unit {
                unit.advance(&sent);
            }
        }
        self.voices.retain_mut(|(_, voice)| voice.advance());
        self.music.retain_mut(Voice::advance);
    }

    /// Reads from the cartridge the music that this tick plays.
    pub fn fetch_music(&mut self) -> Result<(), String> {
        self.music.iter_mut().try_for_each(Voice::fetch)
    }

    /// This tick's samples.
    pub fn mix(&self) -> [[i16; 2]; FRAMES_PER_TICK] {
        let (mut sum, mut scratch) = ([[0; 2]; FRAMES_PER_TICK], Vec::new());
        for voice in self.all() {
            voice.mix(&mut sum, &mut scratch);
        }
        if let Some(unit) = &self.unit {
            unit.mix(&mut sum);
        }
        sum.map(|frame| frame.map(|sample| sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::audio::{Layout, codec};

    fn mono(rate: u32, samples: Vec<i16>) -> Arc<Sound> {
        let frames = samples.len() as u32;
        Arc::new(Sound::new(Layout { rate, channels: 1, frames, loop_start: 0, loop_end: frames }, samples))
    }

    fn tone(hertz: f64, rate: u32, frames: usize) -> impl Iterator<Item = f64> {
        (0..frames).map(move |frame| 10_000.0 * libm::sin(TAU * hertz * frame as f64 / f64::from(rate)))
    }

    fn listen(mixer: &mut Mixer, ticks: usize) -> Vec<[i16; 2]> {
        let tick = |_| {
            mixer.fetch_music().unwrap();
            let frames = mixer.mix();
            mixer.advance();
            frames
        };
        (0..ticks).flat_map(tick).collect()
    }

    /// The greatest error of the left side against a pure tone, after the filter has filled.
    fn distortion(heard: &[[i16; 2]], hertz: f64) -> f64 {
        let errors = heard.iter().zip(tone(hertz, 48_000, heard.len())).map(|(got, wanted)| f64::from(got[0]) - wanted);
        errors.skip(40).map(f64::abs).fold(0.0, f64::max)
    }

    #[test]
    fn a_sound_at_the_consoles_rate_passes_untouched_and_ends() {
        let mut mixer = Mixer::default();
        let id = mixer.play(mono(48_000, (1..=900).collect()), Settings::default(), 0);
        let wanted: Vec<_> = (1..=1600).map(|n| if n <= 900 { [n; 2] } else { [0; 2] }).collect();
        assert_eq!(listen(&mut mixer, 2), wanted);
        assert_eq!((mixer.settings(id), mixer.busy_voices()), (None, 0));
    }

    #[test]
    fn volume_and_pan_scale_each_side_and_the_sum_saturates() {
        let (mut mixer, level) = (Mixer::default(), mono(48_000, vec![20_000; 9000]));
        mixer.play(level.clone(), Settings { volume: 0.5, pan: 0.5, ..Settings::default() }, 0);
        assert_eq!(listen(&mut mixer, 1)[9], [5000, 10_000]);
        mixer.play(level, Settings { volume: 1.25, ..Settings::default() }, 0);
        assert_eq!(listen(&mut mixer, 1)[9], [30_000, i16::MAX]);
    }

    #[test]
    fn a_loop_at_another_rate_and_pitch_is_a_clean_tone() {
        let mut mixer = Mixer::default();
        let cycles = mono(11_025, tone(2205.0, 11_025, 35).map(|sample| sample.round() as i16).collect());
        mixer.play(cycles, Settings { looping: true, pitch: 1.5, ..Settings::default() }, 0);
        let error = distortion(&listen(&mut mixer, 20), 2205.0 * 1.5);
        assert!(error < 20.0, "off by {error} in 10,000");
    }

    #[test]
    fn stopping_glides_to_silence() {
        let mut mixer = Mixer::default();
        let id = mixer.play(mono(48_000, vec![8000; 100]), Settings { looping: true, ..Settings::default() }, 0);
        mixer.stop(id, 2);
        let heard = listen(&mut mixer, 3);
        assert_eq!([0, 800, 1600].map(|frame| heard[frame][0]), [8000, 4000, 0]);
        assert!(heard.windows(2).all(|pair| (0..=6).contains(&(pair[0][0] - pair[1][0]))));
    }

    #[test]
    fn the_sixty_fifth_sound_takes_the_oldest_voice_that_is_not_looping() {
        let (mut mixer, sound) = (Mixer::default(), mono(8000, vec![1; 10]));
        let mut play = |looping| mixer.play(sound.clone(), Settings { looping, ..Settings::default() }, 0);
        let ids: Vec<_> = (0..=MAX_VOICES).map(|index| play(index == 0)).collect();
        let silenced: Vec<_> = ids.iter().filter(|&&id| mixer.settings(id).is_none()).collect();
        assert_eq!(silenced, [&ids[1]]);
    }

    #[test]
    fn music_streams_across_pages_and_around_its_loop() {
        let samples: Vec<i16> = tone(441.0, 44_100, 20_000).map(|sample| sample.round() as i16).collect();
        let pages: Vec<_> = codec::encode(&samples, 1).collect();
        let layout = Layout { loop_start: 5000, ..mono(44_100, samples).layout };
        let track =
            Track { name: "tone".into(), layout, read_page: Arc::new(move |page| Ok(pages[page as usize].clone())) };
        let mut mixer = Mixer::default();
        mixer.play_music(track, Settings { looping: true, ..Settings::default() }, 0);
        let error = distortion(&listen(&mut mixer, 70), 441.0);
        assert!(error < 20.0, "off by {error} in 10,000");
    }
}
