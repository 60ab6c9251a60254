//! What users stored with each version of a format. The files in `tests/frozen` never change.

use dreamtick::{Cartridge, Console, Input, MemoryCard};
use twox_hash::XxHash3_64;

use crate::common::{Game, assert_has};

#[test]
fn a_version_1_cartridge_still_passes_its_version_1_replay() {
    for game in ["1/game.cart", "1", "1/variants/variants.cart", "1/variants"] {
        let game = std::path::absolute(format!("tests/frozen/{game}")).unwrap();
        let output = Game::new("").dreamtick("test").arg(game).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_version_2_cartridge_passes_the_same_replay_with_the_same_goldens() {
    let game = Game::new("").with("variants.cart", std::fs::read("tests/frozen/2/variants.cart").unwrap());
    for name in ["tour.replay", "tour.expected/ticks.txt", "tour.expected/4.png", "tour.expected/8.png"] {
        game.write(&format!("tests/{name}"), std::fs::read(format!("tests/frozen/1/variants/tests/{name}")).unwrap());
    }
    assert_has(&game.command("test variants.cart", 0), &["1 passed"]);
}

/// `kit` has data files, a font from a picture, a sound in ADPCM and a level in space.
#[test]
fn version_2_cartridges_of_each_new_kind_of_asset_keep_their_goldens() {
    for name in ["models", "kit"] {
        let game = std::path::absolute(format!("tests/frozen/2/{name}/{name}.cart")).unwrap();
        let output = Game::new("").dreamtick("test").arg(game).output().unwrap();
        assert_has(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), &["1 passed, 0 failed"]);
    }
}

#[test]
fn info_shows_the_version_and_edition_of_the_file() {
    for (path, wanted) in
        [("1/variants/variants.cart", "format 1, edition 1"), ("2/variants.cart", "format 2, edition 2")]
    {
        let game = Game::new("").with("x.cart", std::fs::read(format!("tests/frozen/{path}")).unwrap());
        assert_has(&game.command("info x.cart", 0), &[wanted]);
    }
}

#[test]
fn a_version_1_memory_card_still_opens() {
    let card = MemoryCard::from_bytes(&std::fs::read("tests/frozen/1/game.card").unwrap()).unwrap();
    let mut console = Console::with_card(&Cartridge::open("tests/frozen/1/game.cart").unwrap(), 0, card);
    console.tick(Input::NONE).unwrap();
    let fields = ["saved.runs", "saved.name", "saved.list.1", "saved.list.2"].map(|name| console.watched(name));
    assert_eq!(fields, ["1", "\"Wick\"", "0.5", "true"].map(Some));
}

#[test]
fn version_1_sounds_and_music_mix_to_the_same_samples() {
    assert_frozen_samples("tests/frozen/1/variants/variants.cart");
}

#[test]
fn version_2_sounds_and_music_mix_to_the_same_samples() {
    assert_frozen_samples("tests/frozen/2/variants.cart");
}

fn assert_frozen_samples(path: &str) {
    let mut console = Console::new(&Cartridge::open(path).unwrap(), 0);
    let hashes = include_str!("../frozen/1/variants/samples.txt").lines().filter(|line| !line.starts_with('#'));
    for (second, wanted) in hashes.enumerate() {
        let mut bytes = Vec::new();
        for _ in 0..60 {
            console.tick(Input::NONE).unwrap();
            bytes.extend(console.samples().as_flattened().iter().flat_map(|sample| sample.to_le_bytes()));
        }
        assert_eq!(format!("{:016x}", XxHash3_64::oneshot(&bytes)), wanted, "second {second}");
    }
    assert_eq!(console.ticks(), 420);
}
