//! Sounds and music that are written as text. `docs/assets.md` describes the notation.

mod synth;

use std::collections::BTreeMap;

use self::synth::{Instrument, Note, RATE, Wave};
use super::Result;
use super::text::Source;
use crate::audio::{Layout, Sound};
use crate::wording::{choose, shortened, unknown};

const VERSION: u32 = 1;
const USUAL_TEMPO: f64 = 120.0;
const STEPS_PER_BEAT: f64 = 4.0;
const MAX_SECONDS: f64 = 600.0;
const MAX_VOICES: usize = 16;

/// Of all notes together, with their releases.
const MAX_SOUNDING_SECONDS: f64 = 8000.0;

type Parsed<T> = std::result::Result<T, String>;

#[derive(Default)]
struct Voice {
    instrument: Instrument,
    notes: Vec<Note>,
    steps: u32,
}

struct Tune<'a> {
    tempo: Option<f64>,
    voices: BTreeMap<&'a str, Voice>,
}

/// The notes of a piece of music that ring past its end go on at its start, so that it loops cleanly.
pub fn read(source: &Source, loops: bool) -> Result<Sound> {
    let mut tune = Tune { tempo: None, voices: BTreeMap::new() };
    for line in source.text.lines() {
        // A # inside a word is a sharp, and so, misplaced, is one before a note.
        let is_comment =
            |word: &str| word.strip_prefix('#').is_some_and(|rest| rest.len() != 2 || pitch(rest).is_none());
        let words: Vec<&str> = line.split_whitespace().take_while(|word| !is_comment(word)).collect();
        tune.read_line(&words).map_err(|problem| source.syntax_error(source.offset_of(line), problem))?;
    }
    let samples = tune.render(loops).map_err(|problem| source.error(source.text.trim_end().len(), problem))?;
    let frames = samples.len() as u32;
    Ok(Sound::new(Layout { rate: RATE, channels: 1, frames, loop_start: 0, loop_end: frames }, samples))
}

fn number(name: &str, text: &str, (least, most): (f64, f64)) -> Parsed<f64> {
    let within = text.parse().ok().filter(|number| (least..=most).contains(number));
    within.ok_or_else(|| format!("{name} is a number from {least} to {most}, not \"{}\"", shortened(text)))
}

impl<'a> Tune<'a> {
    fn read_line(&mut self, words: &[&'a str]) -> Parsed<()> {
        match *words {
            [] => {}
            ["version", version] if version.parse::<u32>().is_ok_and(|version| version > VERSION) => {
                return Err(format!(
                    "this is version {version}, and this release reads up to {VERSION}. Use a newer Dreamtick"
                ));
            }
            ["version", version] => _ = number("the version", version, (1.0, VERSION.into()))?,
            ["tempo" | "tempo:", _] if self.tempo.is_some() => {
                return Err("a tune has one tempo. Hold notes with - to slow down".into());
            }
            ["tempo" | "tempo:", tempo] => self.tempo = Some(number("the tempo", tempo, (10.0, 3000.0))?),
            ["voice", name, ..] if self.voices.contains_key(name) => {
                return Err(format!("there is a voice \"{}\" already", shortened(name)));
            }
            ["voice", ..] if self.voices.len() == MAX_VOICES => {
                return Err(format!("there can be at most {MAX_VOICES} voices"));
            }
            ["voice", name, wave, ref settings @ ..] => {
                let mut instrument =
                    Instrument { wave: choose("waveform", wave, &Wave::NAMES)?, ..Instrument::default() };
                settings.iter().try_for_each(|setting| adjust(&mut instrument, setting))?;
                self.voices.insert(name, Voice { instrument, ..Voice::default() });
            }
            [label, ref steps @ ..] if label.ends_with(':') => {
                let name = label.trim_end_matches(':');
                let missing = unknown("voice", name, self.voices.keys());
                let voice = self
                    .voices
                    .get_mut(name)
                    .ok_or(format!("{missing} (one is made by a line such as \"voice lead square\")"))?;
                steps.iter().filter(|&&step| step != "|").try_for_each(|step| voice.add(step))?;
            }
            [first, ..] if first.contains(':') => return Err("put a space after the colon".into()),
            _ => return Err("a line is like \"tempo 120\", \"voice lead square\" or \"lead: c4 e4 g4 -\"".into()),
        }
        Ok(())
    }

    /// Shorter voices repeat until the longest ends.
    fn render(&self, loops: bool) -> Parsed<Vec<i16>> {
        let (steps, step_time) = (
            self.voices.values().map(|voice| voice.steps).max().unwrap_or(0),
            60.0 / self.tempo.unwrap_or(USUAL_TEMPO) / STEPS_PER_BEAT,
        );
        let seconds = f64::from(steps) * step_time;
        if steps == 0 {
            return Err("it must have a line of notes, such as \"lead: c4 e4 g4 -\"".into());
        } else if seconds > MAX_SECONDS {
            return Err(format!("it lasts {seconds:.0} seconds, and the most is {MAX_SECONDS}"));
        }
        let played = || {
            self.voices.values().filter(|voice| !voice.notes.is_empty()).flat_map(move |voice| {
                let repeats = (0..steps).step_by(voice.steps as usize);
                let notes = repeats
                    .flat_map(|first| voice.notes.iter().map(move |note| Note { step: first + note.step, ..*note }));
                notes.filter(move |note| note.step < steps).map(|note| (&voice.instrument, note))
            })
        };
        let mut sounding = played().scan(0.0, |sum, (instrument, note)| {
            *sum += f64::from(note.steps) * step_time + instrument.release;
            Some(*sum)
        });
        if sounding.any(|sum| sum > MAX_SOUNDING_SECONDS) {
            return Err(format!(
                "its notes sound for over {MAX_SOUNDING_SECONDS} seconds in all. Use fewer, or shorter releases"
            ));
        }
        let (length, mut mix, mut made) = ((seconds * f64::from(RATE)).round() as usize, Vec::new(), BTreeMap::new());
        for (instrument, note) in played() {
            let key = (std::ptr::from_ref(instrument), note.pitch, note.steps);
            let samples =
                made.entry(key).or_insert_with(|| instrument.play(note.pitch, f64::from(note.steps) * step_time));
            let start = (f64::from(note.step) * step_time * f64::from(RATE)).round() as usize;
            mix.resize(mix.len().max(start + samples.len()), 0.0_f32);
            mix[start..].iter_mut().zip(samples.iter()).for_each(|(sum, sample)| *sum += sample);
        }
        mix.resize(mix.len().max(length), 0.0);
        if loops {
            let tail = mix.split_off(length);
            tail.into_iter().enumerate().for_each(|(index, sample)| mix[index % length] += sample);
        }
        Ok(mix.into_iter().map(|sample| (sample * 16_384.0) as i16).collect())
    }
}

fn adjust(instrument: &mut Instrument, setting: &str) -> Parsed<()> {
    let Instrument { volume, attack, decay, sustain, release, duty, slide, vibrato, .. } = instrument;
    let settings = [
        ("volume", volume, (0.0, 2.0)),
        ("attack", attack, (0.0, 10.0)),
        ("decay", decay, (0.0, 10.0)),
        ("sustain", sustain, (0.0, 1.0)),
        ("release", release, (0.0, 10.0)),
        ("duty", duty, (0.05, 0.95)),
        ("slide", slide, (-96.0, 96.0)),
        ("vibrato", vibrato, (0.0, 12.0)),
    ];
    let (name, value) = setting.split_once('=').ok_or("a setting is written without spaces, as in volume=0.5")?;
    let missing = unknown("setting", name, settings.iter().map(|setting| setting.0));
    let (_, field, range) = settings.into_iter().find(|setting| setting.0 == name).ok_or(missing)?;
    number(name, value, range).map(|value| *field = value)
}

impl Voice {
    fn add(&mut self, step: &str) -> Parsed<()> {
        match step {
            "." => {}
            "-" => self
                .notes
                .iter_mut()
                .rev()
                .take_while(|note| note.step + note.steps == self.steps)
                .for_each(|note| note.steps += 1),
            _ => {
                for name in step.split('+') {
                    let wrong = || {
                        format!(
                            "\"{}\" is not a note. Write c4, f#3, bb2, c4+e4, x for a beat, - to hold or . to rest",
                            shortened(step)
                        )
                    };
                    self.notes.push(Note {
                        pitch: pitch(&name.to_lowercase()).ok_or_else(wrong)?,
                        step: self.steps,
                        steps: 1,
                    });
                }
            }
        }
        self.steps += 1;
        Ok(())
    }
}

/// In semitones from the A of 440 Hz.
fn pitch(name: &str) -> Option<i32> {
    let (letter, accidental, octave) = match *name.as_bytes() {
        [b'x'] => return Some(0),
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let within = b"c d ef g a b".iter().position(|&other| other == letter)? as i32;
    Some(within + accidental + 12 * (char::from(octave).to_digit(9)? as i32 - 4) - 9)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound(text: &str, loops: bool) -> Result<Sound> {
        read(&Source { path: "a.tune".into(), text: text.into() }, loops)
    }

    #[test]
    fn each_waveform_plays_its_notes_at_their_pitch_and_time() {
        for wave in ["sine", "triangle", "saw", "square"] {
            let text = format!("tempo 30 # two steps a second\nvoice v {wave} release=0\nv: a4 - | . .\nv: Bb2 -");
            let samples = sound(&text, false).unwrap().samples;
            let rises = |second: &[i16]| second.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count() as i32;
            let hertz: Vec<i32> = samples.chunks_exact(RATE as usize).map(rises).collect();
            assert!(
                hertz.len() == 3 && hertz.iter().zip([440, 0, 117]).all(|(got, wanted)| (got - wanted).abs() <= 2),
                "{wave}: {hertz:?}"
            );
        }
    }

    #[test]
    fn a_short_voice_repeats_and_a_loop_carries_its_release_round() {
        let text = "tempo 15\nvoice a sine release=0.5\nvoice b sine\na: . c4\nb: . . . .";
        let heard = |loops| {
            sound(text, loops)
                .unwrap()
                .samples
                .chunks(RATE as usize)
                .map(|second| second[2000..2100] != [0; 100])
                .collect::<Vec<_>>()
        };
        assert_eq!((heard(false), heard(true)), (vec![false, true, true, true, true], vec![true; 4]));
    }

    #[test]
    fn a_mistake_is_refused_with_its_line() {
        for (text, wanted) in [
            ("voice a sqare", "a.tune:1: there is no waveform \"sqare\"; did you mean"),
            ("voice a saw\na: c4 h2", "a.tune:2: \"h2\" is not a note"),
            ("voice a saw volume=9", "volume is a number from 0 to 2"),
            ("lead: c4", "no voice \"lead\""),
            ("voice a saw\na: c4 #e4", "\"#e4\" is not a note"),
            ("tempo 90\ntempo 60", "a.tune:2: a tune has one tempo"),
            ("version 2", "newer"),
            ("voice a saw", "a line of notes"),
        ] {
            assert!(sound(text, false).unwrap_err().to_string().contains(wanted), "{text}");
        }
    }
}
