//! What users stored with each version of a format. The files in `tests/frozen` never change.

use dreamtick::{Cartridge, Console, Input, MemoryCard};
use twox_hash::XxHash3_64;

use crate::common::Game;

#[test]
fn a_version_1_cartridge_still_passes_its_version_1_replay() {
    for game in ["1/game.cart", "1", "1/variants/variants.cart", "1/variants"] {
        let game = std::path::absolute(format!("tests/frozen/{game}")).unwrap();
        let output = Game::new("").dreamtick("test").arg(game).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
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
    let mut console = Console::new(&Cartridge::open("tests/frozen/1/variants/variants.cart").unwrap(), 0);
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
