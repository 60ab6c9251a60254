//! The filter, the effects and the codec, by what they do to tones and clicks.

use std::f64::consts::TAU;

use dreamtick::Input;

use super::game;
use crate::common::{Game, assert_has, wav};

const RATE: usize = 48_000;

fn heard(game: &Game, ticks: usize) -> Vec<f64> {
    let mut console = game.console();
    let frames = (0..ticks).flat_map(|_| console.tick(Input::NONE).map(|()| console.samples()).unwrap());
    frames.map(|[left, _]| left.into()).collect()
}

fn tones(pitches: &[f64], seconds: usize) -> Vec<i16> {
    let sample =
        |at: usize| pitches.iter().map(|pitch| 4000.0 * (TAU * pitch * at as f64 / RATE as f64).sin()).sum::<f64>();
    (0..seconds * RATE).map(|at| sample(at) as i16).collect()
}

/// Of one pitch, beside the strength that `tones` gives it.
fn decibels(samples: &[f64], pitch: f64) -> f64 {
    let part = |wave: fn(f64) -> f64| {
        (0..).zip(samples).map(|(at, sample)| sample * wave(TAU * pitch * f64::from(at) / RATE as f64)).sum::<f64>()
    };
    20.0 * (2.0 * part(f64::sin).hypot(part(f64::cos)) / samples.len() as f64 / 4000.0).log10()
}

fn power(samples: &[f64]) -> f64 {
    10.0 * (samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64).log10()
}

fn exact(main: &str, samples: &[i16]) -> Game {
    let game = game(main).with("cart.toml", "edition = 2\nsound_format = \"pcm\"");
    game.with("sounds/s.wav", wav(RATE as u32, samples))
}

#[test]
fn the_filter_is_flat_below_its_cutoff_and_falls_by_12_decibels_an_octave() {
    let pitches = [100.0, 1000.0, 2000.0, 4000.0];
    for call in ["play", "music"] {
        let game = exact(&format!("audio.{call}('s', {{ low_pass = 1000 }})"), &tones(&pitches, 1));
        let samples = heard(&game.with("music/s.wav", wav(RATE as u32, &tones(&pitches, 1))), 60);
        for (pitch, wanted) in pitches.into_iter().zip([0.0, -3.0, -12.4, -24.5]) {
            let level = decibels(&samples[RATE / 2..], pitch);
            assert!((level - wanted).abs() < 0.3, "{call}: {level} dB at {pitch} Hz");
        }
    }
}

#[test]
fn an_echo_repeats_after_its_delay_and_a_dry_sound_has_none() {
    let main = |send| {
        format!(
            "audio.echo({{ delay = 6, feedback = 0.5, volume = 1, damping = 0 }}) audio.play('s', {{ send = {send} }})"
        )
    };
    let peaks = |send| {
        let samples = heard(&exact(&main(send), &[8000; 100]), 24);
        samples
            .chunks(800)
            .map(|tick| tick[50].round() as i32)
            .enumerate()
            .filter(|&(_, peak)| peak != 0)
            .collect::<Vec<_>>()
    };
    assert_eq!(peaks(1), [(0, 8000), (6, 8000), (12, 4000), (18, 2000)]);
    assert_eq!(peaks(0), [(0, 8000)]);
}

#[test]
fn a_reverb_dies_away_in_its_length_and_its_high_notes_sooner() {
    let mut rng = fastrand::Rng::with_seed(1);
    let burst: Vec<i16> = (0..2400).map(|_| rng.i16(-20_000..20_000)).collect();
    let tail = |damping| {
        heard(
            &exact(
                &format!("audio.reverb({{ length = 60, volume = 1, damping = {damping} }}) audio.play('s')"),
                &burst,
            ),
            180,
        )
    };
    let (bright, dull) = (tail(0.0), tail(0.8));
    let fall = power(&bright[9600..14_400]) - power(&bright[33_600..38_400]);
    assert!((fall - 30.0).abs() < 3.0, "it fell by {fall} dB in half its length");
    assert!(bright[170 * 800..].iter().all(|&sample| sample == 0.0));
    let band = |samples: &[f64], from: f64| {
        (0..40).map(|step| decibels(&samples[9600..19_200], from + 5.0 * f64::from(step))).sum::<f64>() / 40.0
    };
    let [low, high] = [100.0, 8000.0].map(|from| band(&bright, from) - band(&dull, from));
    assert!(low < 3.0 && high > 20.0, "damping took {low} dB and {high} dB");
}

#[test]
fn an_effect_takes_a_quarter_of_the_room_and_none_for_its_silent_tail() {
    let samples = [tones(&[440.0, 1300.0], 1), vec![3; RATE]].concat();
    let main = "local voice = audio.play('s') function update() assert(audio.playing(voice) or sys.tick() > 120) end";
    let packed = game(main).with("sounds/s.wav", wav(RATE as u32, &samples));
    assert_eq!(packed.play(130).0.meters().sound_ram.used, RATE as u64 * 17 / 32);
    let noise: Vec<f64> =
        heard(&packed, 60).iter().zip(&samples).map(|(heard, &sample)| heard - f64::from(sample)).collect();
    assert!(power(&heard(&packed, 60)) - power(&noise) > 45.0, "{} dB of noise", power(&noise));
    let whole = packed.with("cart.toml", "edition = 2\n[sounds.s]\nformat = \"pcm\"\ntrim = false");
    assert_eq!(whole.play(1).0.meters().sound_ram.used, RATE as u64 * 4);
}

#[test]
fn a_module_loops_where_it_jumps_back_and_tells_its_position() {
    // It has three patterns of 7.68 seconds, and goes back to the second.
    let main = "audio.music('march', { pitch = 16 })
      function update() if sys.tick() % 45 == 1 then print(('%.2f'):format(audio.position())) end end";
    let module = std::fs::read("roms/showcase/music/march.mod").unwrap();
    assert_eq!(game(main).with("music/march.mod", &module).says(91), "0.00 12.00 8.64");
    // The first row is held for two more rows' time.
    let mut delayed = module.clone();
    delayed[1084 + 14..][..2].copy_from_slice(&[0x0e, 0xe2]);
    assert_has(&game("").with("music/march.xm", delayed).command("info .", 0), &["from 7.92 to 23.28 s"]);
    assert_has(&game("").with("music/march.xm", &module[..999]).refusal(), &["march.xm", "OpenMPT"]);
}
