//! What users stored with each version of a format. The files in `tests/frozen` never change.

use dreamtick::{Cartridge, Console, Input, MemoryCard};

use crate::common::Game;

#[test]
fn a_version_1_cartridge_still_passes_its_version_1_replay() {
    for game in ["tests/frozen/1/game.cart", "tests/frozen/1"] {
        let output = Game::new("").dreamtick("test").arg(std::path::absolute(game).unwrap()).output().unwrap();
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
