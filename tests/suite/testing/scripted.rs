//! Tests in Lua.

use std::fs;

use super::{add_a_logo, answer, quest};
use crate::common::{Game, assert_has};

const ELDER: &str = r#"local steps = require("tests.steps")
steps.begin_in("village")
test.hold("right")
test.wait_until(function() return world.first("hero").x >= 200 end)
test.hold()
test.golden("at the elder")
test.press("a")
test.wait_until(ui.busy, 5)
test.equal(world.first("key"), nil)
"#;

const STEPS: &str = r#"return {
  begin_in = function(scene)
    world.go(scene)
    test.wait_until(function() return world.first("hero") end)
  end,
}"#;

fn accepted() -> Game {
    let game = quest().with("tests/elder.test.lua", ELDER).with("tests/steps.lua", STEPS);
    assert_has(&game.command("test", 1), &["at the elder.png is missing"]);
    game.command("test --update", 0);
    game
}

#[test]
fn a_script_outlives_changes_that_its_goldens_and_assertions_do_not_see() {
    let game = accepted();
    add_a_logo(&game);
    game.edit("main.lua", "SPEED = 2", "SPEED = 1.5");
    game.command("test --heavy", 0);
    game.edit("main.lua", "0x80c0ff", "0xffc080");
    assert_has(
        &game.command("why", 1),
        &["elder.test.lua fails", "(gfx.rect)", "dreamtick play ./tests/elder.test.lua"],
    );
    game.command("test --report .out --junit .out/junit.xml", 1);
    assert_has(&game.read(".out/index.html"), &["elder.test.lua", "class=\"expected\""]);
    assert_has(&game.read(".out/junit.xml"), &["elder.test.lua", "failures=\"1\""]);
    answer(&game, "review", "a\n", 0);
    game.command("test", 0);
}

#[test]
fn a_failure_names_the_line_of_the_test_and_no_update_accepts_it() {
    let game = accepted();
    for (script, wanted) in [
        (
            "\ntest.wait_until(function() end, 30)",
            "elder.test.lua:2: test.wait_until: it did not come true in 30 ticks",
        ),
        ("test.wait(3)\nassert(false, 'no gold')", "elder.test.lua:2: no gold"),
        ("test.equal({ a = { 1, 2 } }, { a = { 1, 3 } })", r#"the value["a"][2] is 2, and should be 3"#),
        ("test.press('strat')", "did you mean \"start\""),
        ("test.press(", "elder.test.lua:1:"),
        ("world.run(function() test.press('a') end) test.wait(2)", "only a scripted test"),
        ("return { it_works = function() assert(false) end }", "elder.test.lua"),
        ("world.after(5, function() assert(false) end)", "has ended before a function that it gave"),
        ("sys.quit() test.wait(2) assert(false)", "the game has quit"),
    ] {
        game.write("tests/elder.test.lua", script);
        assert_has(&game.command("test", 1), &[wanted]);
        game.command("test --update", 1);
    }
}

#[test]
fn a_golden_that_the_script_no_longer_takes_fails_it() {
    let game = accepted();
    game.edit("tests/elder.test.lua", "test.golden(", "-- test.golden(");
    assert_has(&game.command("test", 1), &["does not take the golden"]);
    game.command("test --update", 0);
    assert!(!game.path("tests/elder.test.expected/at the elder.png").exists());
}

#[test]
fn a_module_is_tested_with_no_play_and_no_expectations() {
    let game = Game::new("").with("prices.lua", "return function(count) return count * 3 end");
    game.write("tests/prices.test.lua", "test.equal(require('prices')(4), 12)");
    assert_has(&game.command("test", 0), &["1 passed"]);
    game.edit("prices.lua", "* 3", "+ 3");
    assert_has(&game.command("test", 1), &["the value is 7, and should be 12"]);
}

#[test]
fn a_script_stays_out_of_the_cartridge_and_other_commands_take_it() {
    let game = accepted();
    game.command("build . -o with.cart", 0);
    assert_has(&game.command("test with.cart --shard 1/2", 0), &["elder.test.lua", "1 passed"]);
    assert!(!game.command("test --shard 2/2", 0).contains("elder"));

    game.command("run . --headless --from tests/elder.test.lua --ticks 200", 0);
    assert_has(&game.command("keep on", 0), &[r#"expect world.scene == "village" next"#]);
    fs::remove_file(game.path("tests/elder.test.lua")).unwrap();
    fs::remove_file(game.path("tests/steps.lua")).unwrap();
    game.command("test tests/on.replay", 0);
    game.command("build . -o without.cart", 0);
    assert!(fs::read(game.path("with.cart")).unwrap() == fs::read(game.path("without.cart")).unwrap());
}
