//! Repairs of a play's input. `cargo bench --bench mend` has the long plays of the bundled games.

use std::fs;

use super::{PLAY, add_a_logo, expect_lines, kept_quest, quest};
use crate::common::{Game, assert_has};

/// Only a search that fails uses its time.
const MEND: &str = "mend --seconds 200";

/// As on another computer.
fn forget_the_old_build(game: &Game) {
    fs::remove_dir_all(game.path(".home")).unwrap();
}

#[test]
fn ordinary_changes_are_mended_with_no_cache_and_no_outcome_loosened() {
    let key_press = r#"world.scene("press", { update = function() if input.pressed("start") then world.go("title") end end })
        function init() world.go("press")"#;
    for (from, to) in [
        (r#"function init() world.go("title")"#, key_press),
        (r#""Credits", "#, r#""Credits", "Options", "#),
        ("SPEED = 2", "SPEED = 1.6"),
        ("SPEED = 2", "SPEED = 2.75"),
        ("x = 215, y = 100", "x = 260, y = 160"),
        ("x = 50, y = 100", "x = 120, y = 30"),
        ("x = 400, y = 20", "x = 320, y = 60"),
        ("x = 390 +", "x = 460 +"),
        ("  quest.asked = true", "  ui.say('Or the east.') ui.say('It was long ago.') quest.asked = true"),
    ] {
        let game = kept_quest();
        let outcomes = expect_lines(&game);
        forget_the_old_build(&game);
        game.edit("main.lua", from, to);
        assert_has(&game.command("test --update", 1), &["outcome "]);
        assert_has(&game.command(MEND, 0), &["1 mended"]);
        assert_eq!(expect_lines(&game), outcomes, "{to}");
        game.command("test --update", 0);
    }
}

#[test]
fn a_wait_is_all_that_a_logo_needs_and_the_rest_stays_as_recorded() {
    let game = kept_quest();
    game.edit("tests/quest.replay", "\n420 ", "\n# To the key.\n420 ");
    let inputs = || {
        let text = game.read("tests/quest.replay");
        let lines = text.lines().filter(|line| line.starts_with(|first: char| first == '#' || first.is_ascii_digit()));
        lines.map(|line| line.split_once(' ').unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    let before = inputs();
    add_a_logo(&game);
    assert_has(
        &game.command(MEND, 0),
        &["and had 800. 800 are as recorded", r#"to world.scene == "title": "#, "waits for"],
    );
    assert_eq!(inputs(), before);
    // It has accepted nothing.
    game.command("test", 1);
}

#[test]
fn a_button_that_the_recording_never_pressed_is_told_of() {
    let game = kept_quest();
    game.edit("main.lua", r#"is_near and input.pressed("a")"#, r#"is_near and input.pressed("y")"#);
    assert_has(&game.command(MEND, 0), &["y`, which the recording never did"]);
}

#[test]
fn the_same_input_gives_the_same_repair() {
    let repair = |seconds: u32, has_cache: bool| {
        let game = kept_quest();
        game.edit("main.lua", "x = 215, y = 100", "x = 300, y = 200");
        (!has_cache).then(|| forget_the_old_build(&game));
        game.command(&format!("mend --seconds {seconds}"), 0);
        game.read("tests/quest.replay")
    };
    assert_eq!(repair(200, true), repair(300, false));
}

#[test]
fn a_replay_of_release_1_is_mended_by_its_expectations_alone() {
    let game = quest().with("tests/quest.replay", format!("{PLAY}expect quest.keys == 1\n"));
    game.command("test --update", 0);
    fs::remove_file(game.path("tests/quest.expected/guide.txt")).unwrap();
    forget_the_old_build(&game);
    game.edit("main.lua", "SPEED = 2", "SPEED = 1.5");
    assert_has(&game.command(MEND, 0), &["1 mended"]);
    assert!(game.read("tests/quest.replay").starts_with("dreamtick replay 1\n"));
    game.command("test --update", 0);
}

#[test]
fn what_cannot_be_mended_is_left_alone_and_test_never_mends() {
    let game = kept_quest();
    let before = game.read("tests/quest.replay");
    assert_has(&game.command(MEND, 0), &["1 in no need"]);
    game.edit("main.lua", "quest.keys > 0", "quest.keys > 1");
    game.command("test", 1);
    game.command("test --update", 1);
    assert_has(&game.command("mend --seconds 3", 1), &["the last milestone that it reached is quest.keys >= 1"]);

    game.edit("main.lua", "  self:remove()", "  self:remvoe()");
    assert_has(&game.command(MEND, 1), &["remvoe", "other input would only hide that"]);
    add_a_logo(&game);
    assert_has(&game.command(MEND, 1), &["remvoe", "that is the recorded play", "dreamtick play "]);
    assert_eq!(game.read("tests/quest.replay"), before);
}
