//! The page on making a 3D game.

use serde_json::json;

use crate::common::Game;
use crate::common::gltf::Gltf;

const PAGE: &str = include_str!("../../../docs/bodies.md");

#[test]
fn its_game_passes_its_test() {
    let level = Gltf::of_cubes(json!([
        { "name": "floor", "mesh": 0, "translation": [0, -1, 0], "scale": [9, 1, 20] },
        { "name": "water", "mesh": 0, "translation": [0, -3, 0], "scale": [99, 1, 99] },
        { "name": "hero" },
        { "name": "guard", "translation": [2, 0, 5] },
        { "name": "torch", "translation": [-2, 2, 5] },
        { "name": "coin", "translation": [0, 1, 12] },
    ]));
    let game = Game::new("").in_edition_2().with("levels/keep.glb", level.glb());
    for (name, bundled) in [("hero", "ram"), ("guard", "crab"), ("coin", "clover")] {
        game.write(
            &format!("models/{name}.glb"),
            std::fs::read(format!("roms/bellwether/models/{bundled}.glb")).unwrap(),
        );
    }
    game.write("sounds/coin.tune", "voice a sine\na: c5");
    let files =
        PAGE.split("```lua\n-- ").skip(1).map(|block| block.split("```").next().unwrap().split_once('\n').unwrap());
    assert_eq!(files.map(|(name, code)| game.write(name, code)).count(), 2);
    game.command("test --update", 0);
}
