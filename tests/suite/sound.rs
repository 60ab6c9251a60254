//! Sounds, from files to samples.

use dreamtick::Input;

use crate::common::{Game, assert_has, wav};

fn left(game: &Game, ticks: usize) -> Vec<f64> {
    let mut console = game.console();
    (0..ticks)
        .flat_map(|_| console.tick(Input::NONE).map(|()| console.samples()).unwrap())
        .map(|[left, _]| left.into())
        .collect()
}

#[test]
fn every_encoding_of_a_tone_plays_it_and_loops_cleanly() {
    let files: Vec<_> = std::fs::read_dir("tests/sounds").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 8);
    for (file, call) in files.iter().flat_map(|file| [(file, "play"), (file, "music")]) {
        let name =
            format!("{}/tone.{}", if call == "play" { "sounds" } else { "music" }, file.extension().unwrap().display());
        let heard = left(
            &Game::new(&format!("audio.{call}('tone', {{ loop = true }})"))
                .with(&name, std::fs::read(file).unwrap())
                .in_edition_2(),
            60,
        );
        let rises = heard.windows(2).filter(|pair| pair[0] < 4000.0 && pair[1] >= 4000.0).count();
        let steepest = heard.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
        assert!(
            rises == 440 && steepest < 1500.0,
            "{} as {call}: {rises} Hz, with a step of {steepest}",
            file.display()
        );
    }
}

#[test]
fn a_voice_can_be_changed_and_stopped() {
    let game = Game::new(
        "local voice = audio.play('level', { loop = true })
         function update()
           if sys.tick() == 2 then audio.set(voice, { volume = 0.5, pan = 0.5 }) elseif sys.tick() == 4 then audio.stop(voice) end
           assert(audio.playing(voice) == (sys.tick() < 4))
         end",
    );
    let heard = left(&game.with("sounds/level.wav", wav(48_000, &[8000; 50])), 5);
    assert_eq!([0, 1, 2, 3, 4].map(|tick| heard[tick * 800]), [8000.0, 8000.0, 2000.0, 2000.0, 0.0]);
}

#[test]
fn music_cross_fades_and_keeps_to_its_loop() {
    let intro_then_loop: Vec<i16> = [[1000; 4800], [2000; 4800]].concat();
    let game = Game::new(
        "audio.music('a') function update() if sys.tick() == 31 then audio.music('b', { fade = 10 }) end end",
    )
    .with("music/a.wav", wav(48_000, &intro_then_loop))
    .with("music/b.wav", wav(48_000, &[-2000; 999]))
    .with("cart.toml", "music.a.loop_start = 0.1");
    let heard = left(&game, 45);
    for (tick, wanted) in [(3, 1000.0), (9, 2000.0), (15, 2000.0), (27, 2000.0), (35, 0.0), (44, -2000.0)] {
        assert!((heard[tick * 800] - wanted).abs() < 20.0, "tick {tick} has {}", heard[tick * 800]);
    }
}

#[test]
fn a_file_that_is_not_a_sound_is_refused_by_name() {
    assert_has(&Game::new("").with("sounds/x.wav", "ID3 not a wave").refusal(), &["x.wav", "16-bit WAV"]);
    assert_has(&Game::new("").with("sounds/x.wav", wav(8000, &vec![1; 1_100_000])).refusal(), &["sound x", "music/"]);
}

/// As `dreamtick info` tells of it, with the warnings.
fn described(name: &str, bytes: impl AsRef<[u8]>, edition: u8) -> String {
    Game::new("")
        .with(&format!("music/{name}"), bytes)
        .with("cart.toml", format!("edition = {edition}"))
        .command("info .", 0)
}

/// Each is a second long, and its name says how it marks a loop from 0.25 to 0.75 seconds.
#[test]
fn loop_tags_count_in_any_spelling_and_unit_and_wherever_they_lie() {
    let files: Vec<_> = std::fs::read_dir("tests/loops").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 4);
    for file in files {
        let (name, bytes) = (file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
        assert_has(&described(name, &bytes, 2), &[LOOP]);
        assert_has(
            &described(name, &bytes, 1),
            &[if name.starts_with("after-a-cover") { LOOP } else { "in edition 1" }],
        );
    }
}

const LOOP: &str = "from 0.25 to 0.75";

#[test]
fn a_sampler_loop_that_cannot_be_kept_is_told_of() {
    let with = |direction: u32, start: u32, last: u32| {
        let body = [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, direction, start, last, 0, 0].map(u32::to_le_bytes).concat();
        described("a.wav", [&wav(8000, &[1; 8000])[..], b"smpl", &60_u32.to_le_bytes(), &body].concat(), 1)
    };
    assert!(with(0, 2000, 5999).contains(LOOP) && !with(0, 2000, 5999).contains("warning"));
    assert_has(&with(1, 2000, 5999), &[LOOP, "to and fro"]);
    assert_has(&with(0, 2000, 9000), &["cut short"]);
    assert_has(&with(0, 8500, 9000), &["All of the sound loops"]);
}

#[test]
fn a_wav_plays_whatever_its_size_fields_say() {
    let sized = |riff: u32, data: u32| {
        let mut file = wav(8000, &[1000; 4000]);
        file[4..8].copy_from_slice(&riff.to_le_bytes());
        file[40..44].copy_from_slice(&data.to_le_bytes());
        file
    };
    let heard = |file: Vec<u8>| left(&Game::new("audio.play('a')").with("sounds/a.wav", file).in_edition_2(), 35);
    let whole = heard(sized(8036, 8000));
    for (riff, data) in [
        (8036, 9000),
        (8036, u32::MAX),
        (u32::MAX, u32::MAX),
        (0, 0),
        (36, 0),
        (8036, 0),
        (8000, 8000),
        (1 << 30, 1 << 29),
    ] {
        assert!(heard(sized(riff, data)) == whole, "{riff} and {data}");
    }
    assert_has(&described("a.wav", sized(36, 0), 1), &["in edition 1", "silent"]);
}

#[test]
fn a_mask_of_speakers_that_does_not_fit_the_channels_is_passed_over() {
    let extensible = |channels: u32, mask: u32| {
        let format = [40, 0xFFFE | channels << 16, 48_000, 96_000 * channels, (2 * channels) | 16 << 16, 22 | 16 << 16];
        let pcm = [mask, 1, 0x0010_0000, 0xAA00_0080, 0x719B_3800];
        let [format, pcm] = [&format[..], &pcm].map(|words| words.iter().flat_map(|word| word.to_le_bytes()).collect());
        let samples: Vec<u8> = [1000i16; 1600].iter().flat_map(|sample| sample.to_le_bytes()).collect();
        let data = [&b"data"[..], &3200u32.to_le_bytes()].concat();
        let file = [b"RIFF".into(), 3260u32.to_le_bytes().into(), b"WAVEfmt ".into(), format, pcm, data, samples];
        Game::new("audio.play('level')").with("sounds/level.wav", file.concat())
    };
    assert_eq!(left(&extensible(2, 0x8000_0000), 1)[400], 1000.0);
    assert_has(&extensible(257, 1).refusal(), &["level.wav", "257 channels"]);
}

#[test]
fn a_plain_wav_with_too_many_channels_is_refused() {
    let mut file = wav(8000, &[1000; 4000]);
    file[22..24].copy_from_slice(&u16::MAX.to_le_bytes());
    assert_has(&Game::new("").with("sounds/a.wav", file).refusal(), &["a.wav", "65535 channels"]);
}
