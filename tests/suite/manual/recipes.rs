//! Each recipe does what its heading says.

use super::blocks;
use crate::common::Game;

/// x, y and the colour.
type Pixel = (u32, u32, u32);

/// By the start of its heading: a scripted test, and some pixels of the last frame.
const PROOFS: [(&str, &str, &[Pixel]); 7] = [
    (
        "A cave",
        "local open = 0 for row = 1, 7 do open = open + level.tile('tiles', 4, row) - 1 end assert(open > 0 and level.solid(9, 9))",
        &[],
    ),
    ("Chasers", "test.wait_until(function() return #world.in_circle(560, 100, 9, 'moth') == 3 end, 300)", &[]),
    ("A minimap", "test.wait()", &[(500, 50, 0x426152), (469, 50, 0), (500, 130, 0)]),
    ("An iris", "test.wait(61)", &[(320, 181, 0x3161bd), (320, 179, 0)]),
    ("A shop", "for _, key in ipairs({ 'a', 'down', 'a' }) do test.press(key) end test.equal(WATCHED, 7)", &[]),
    (
        "A player's",
        "test.wait() test.type('[A') test.press('key:enter') assert(save.get('name') == '[A' and ui.busy())",
        &[],
    ),
    ("In time", "test.wait(70) test.equal(WATCHED, 3)", &[]),
];

#[test]
fn every_recipe_works() {
    let page = std::fs::read_to_string("docs/recipes.md").unwrap();
    let recipes: Vec<&str> = page.split("\n## ").skip(1).collect();
    assert_eq!(recipes.len(), PROOFS.len());
    for (recipe, (heading, proof, pixels)) in recipes.into_iter().zip(PROOFS) {
        assert!(recipe.starts_with(heading));
        let game = Game::bundled("starter");
        game.write("cart.toml", game.read("cart.toml") + "[sprites.garden]\nframe = [64, 64]");
        for (before, language, code) in blocks(recipe) {
            game.write(if language == "lua" { "main.lua" } else { before.rsplit('`').nth(1).unwrap() }, code);
        }
        let spy = "local watch = test.watch function test.watch(name, value) WATCHED = value watch(name, value) end";
        game.write("tests/it.test.lua", format!("{spy} {proof} test.golden('end')"));
        game.command("test --update tests/it.test.lua", 0);
        let (width, frame) = crate::common::read_png(&game.path("tests/it.test.expected/end.png"));
        for &(x, y, color) in pixels {
            assert_eq!(frame[(y * width + x) as usize], crate::common::rgba(color), "{heading} at {x}, {y}");
        }
    }
}
