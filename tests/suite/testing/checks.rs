//! The four checks, and how their failures are told and reviewed.

use std::fs;

use super::answer;
use crate::common::{Game, assert_has, wav};
use crate::drawing::art;

const JUMPER: &str = r#"local Player = world.kind("player", { image = "dot", gravity = 0.5 })
local Bat = world.kind("bat", { vx = 1 })
local player, score = world.spawn(Player, { x = 100, y = 300 }), 0
for index = 1, 3 do world.spawn(Bat, { y = index }) end
function update()
  if player.y >= 300 then player.y, player.vy = 300, 0 end
  if input.pressed("a") then player.vy, score = -8, score + 10; audio.play("jump", { pitch = 1.25 }) end
  test.watch("score", score)
end
function draw()
  gfx.clear(0x000080)
  world.draw()
  gfx.text("Score " .. score, 8, 4, 0xffffff)
end"#;

const REPLAY: &str = "dreamtick replay 1\n20 a\n21 -\n60 a\n61 -\n100 end\n";

fn accepted(more: &str) -> Game {
    let game = Game::new(JUMPER).with("sprites/dot.png", art("rr rr")).with("sounds/jump.wav", wav(8000, &[5, 6]));
    game.write("tests/jump.replay", format!("{REPLAY}{more}"));
    game.command("test --update", 0);
    game
}

fn edit(game: &Game, from: &str, to: &str) {
    assert!(JUMPER.contains(from));
    game.write("main.lua", JUMPER.replace(from, to));
}

/// The checks that fail, in order of name.
fn failed_checks(said: &str) -> String {
    let is_failed = |check: &&str| said.lines().any(|line| line.starts_with(&format!("    {check} ")));
    ["frames", "outcome", "sound", "state"].into_iter().filter(is_failed).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_kind_of_change_fails_its_own_check_and_says_what_changed() {
    let game = accepted("expect score >= 20 by 70");
    for (from, to, checks, wanted) in [
        ("1.25", "1.5", "sound", r#"tick 20: it was `play "jump" pitch=1.25` and is `play "jump" pitch=1.5`"#),
        ("vx = 1", "vx = 1.5", "state", "tick 1: `bat[1].x` was 1 and is 1.5"),
        ("-8", "-7.9", "frames state", "tick 20: `player.vy` was -7.5 and is -7.4"),
        ("-8", "-7.9", "frames state", "drawn by main.lua:12 (world.draw), for the player"),
        ("score + 10", "score + 5", "frames outcome state", "expected score >= 20 by 70, but at tick 70 it is 10"),
        ("8, 4, 0xffffff", "8, 4, 0xffff00", "frames", "drawn by main.lua:13 (gfx.text)"),
        (
            "world.draw()",
            "",
            "frames",
            "4 pixels within 2x2 at 99, 300, drawn by main.lua:12 (world.draw), for the player, in the accepted",
        ),
    ] {
        edit(&game, from, to);
        let said = game.command("test", 1);
        assert_eq!(failed_checks(&said), checks, "{said}");
        assert_has(&said, &[wanted]);
    }
    edit(&game, "local Bat", "local unused = world.kind('unused')\nlocal Bat");
    game.write("sounds/jump.wav", wav(8000, &[9, 9, 9]));
    game.command("test --heavy", 0);
    game.write("sprites/dot.png", art("gg gg"));
    assert_eq!(failed_checks(&game.command("test", 1)), "frames");
}

#[test]
fn a_failure_is_still_placed_without_the_build_that_passed() {
    let game = accepted("");
    fs::remove_dir_all(game.path(".home")).unwrap();
    edit(&game, "-8", "-7");
    assert_has(
        &game.command("test", 1),
        &["tick 20: the first frame", "somewhere within 80x80 at 80, 240, probably drawn by main.lua:12"],
    );
}

#[test]
fn a_replay_chooses_its_checks_and_masks() {
    let game = accepted("checks frames\nmask 0,0,200,24");
    edit(&game, "score + 10", "score + 5");
    game.command("test", 0);
    game.write("tests/jump.replay", format!("{REPLAY}checks frames state\nmask 0,0,200,24"));
    assert_has(&game.command("test", 1), &["nothing is expected of it yet"]);
    fs::remove_dir_all(game.path("tests/jump.expected")).unwrap();
    for (outcome, status, wanted) in [
        ("score == 5 at 20", 0, "1 passed"),
        ("player.y < 260 by tick 40", 0, "1 passed"),
        ("bat.count == 3 always", 0, "1 passed"),
        ("score < 10 always", 1, "at tick 60 it is 10"),
        ("scroe ~= 1", 1, "did you mean \"score\""),
    ] {
        game.write("tests/jump.replay", format!("{REPLAY}checks outcomes\nexpect {outcome}"));
        assert_has(&game.command("test", status), &[wanted]);
        game.command("test --update", status);
    }
}

#[test]
fn the_last_play_is_kept_as_a_test_and_nothing_is_overwritten() {
    let game = accepted("");
    assert_has(&game.command("keep first", 2), &["no play yet"]);
    game.command("run . --headless --ticks 30", 0);
    assert_has(&game.command("keep idle", 0), &["it has no input", "kept 30 ticks"]);
    game.command("run . --headless --ticks 700 --bot 3", 0);
    assert_has(&game.command("keep idle", 2), &["--force"]);
    assert_has(&game.command("keep ../out", 2), &["cannot name a test"]);
    assert_has(&game.command("keep bot", 0), &["kept 700 ticks"]);
    assert_has(&game.command("test", 0), &["3 passed"]);
    assert_has(&game.command("test --filter dl --filter bot", 0), &["2 passed"]);
    assert_has(&game.command("test --filter nothing", 2), &["no replay has"]);
    assert_has(&game.command("test --shard 1/2", 0), &["bot.replay", "jump.replay", "2 passed"]);
    assert_has(&game.command("test --shard 2/2", 0), &["idle.replay", "1 passed"]);
    game.command("test --shard 3/2", 2);
}

#[test]
fn a_fault_leaves_its_replay_and_the_store_stays_bounded() {
    let game = Game::new("function update() test.never('b', input.down('b')) end");
    (0..300).for_each(|old| game.write(&format!(".home/plays/old-{old}.replay"), ""));
    let said = game.command("run . --headless --ticks 999 --bot 1", 1);
    let replay = said.split_whitespace().find(|word| word.ends_with(".replay.")).unwrap().trim_end_matches('.');
    assert_has(&game.command(&format!("shot . --tick 999 -o x.png --replay {replay}"), 1), &["\"b\" happened"]);
    assert!(fs::read_dir(std::path::Path::new(replay).parent().unwrap()).unwrap().count() <= 202);
}

#[test]
fn why_gives_the_long_form_and_review_accepts_only_what_it_is_told() {
    let game = accepted("");
    game.write("tests/other.replay", REPLAY);
    game.command("test --update", 0);
    edit(&game, "-8", "-7");
    assert_has(
        &game.command("why tests/jump.replay", 1),
        &["20  a", "*       20  -7.5", "100%  main.lua:12", "          world.draw()"],
    );
    assert_has(&answer(&game, "review", "maybe\no\nr\na\n", 1), &["1 accepted, 1 still failing"]);
    assert_has(&game.command("test", 1), &["FAILED   ./tests/jump", "ok       ./tests/other"]);
}

#[test]
fn reports_keep_a_games_text_as_text() {
    let game = accepted("");
    edit(&game, "test.watch(", "test.watch('<script>&', ']]>\\27') gfx.clip() player.x = 99 test.watch(");
    game.command("test --report out --junit out/junit.xml", 1);
    let [html, xml] = ["out/index.html", "out/junit.xml"].map(|name| fs::read_to_string(game.path(name)).unwrap());
    assert_eq!((html.matches("<script>").count(), html.matches("class=\"expected\"").count()), (1, 2 + 5));
    assert_has(&xml, &["tests=\"1\" failures=\"1\"", "`&lt;script&gt;&amp;` was nil"]);
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
}

#[test]
fn one_cause_is_told_once_and_accepted_at_a_stroke() {
    let game = accepted("");
    game.write("tests/late.replay", "dreamtick replay 1\n40 a\n41 -\n70 end\n");
    game.write("tests/never.replay", "dreamtick replay 1\n5 b\n30 end\n");
    game.write("tests/nor.replay", "dreamtick replay 1\n9 b\n30 end\n");
    game.command("test --update", 0);
    edit(&game, "-8", "-7");
    game.edit("main.lua", "  world.draw()", "  world.draw() if input.down('b') then gfx.rect(0, 90, 9, 9, 255) end");
    let said = game.command("test", 1);
    assert_has(&said, &["late.replay, as ./tests/jump.replay did", "nor.replay, as ./tests/never.replay did"]);
    assert_has(
        &said,
        &["2 failures: `player.vy` differs first", "2 failures: what is drawn by main.lua:12 (gfx.rect)"],
    );
    assert_eq!(said.matches("`player.vy` was").count(), 1, "{said}");
    assert_has(&answer(&game, "review", "a\nr\n", 1), &["2 accepted, 2 still failing"]);
    assert_has(&game.command("test", 1), &["ok       ./tests/jump", "ok       ./tests/late", "2 passed, 2 failed"]);
}

#[test]
fn a_second_change_does_not_hide_behind_the_first_of_its_group() {
    let game = accepted("");
    game.write("tests/once.replay", "dreamtick replay 1\n20 a\n21 -\n50 b\n70 end\n");
    game.command("test --update", 0);
    edit(&game, "-8", "-7");
    game.edit("main.lua", "  test.watch(", "  if input.down('b') then score = 0 end test.watch(");
    let wanted = ["once.replay, as ./tests/jump.replay did, and also", "tick 50: `score` was 10 and is 0"];
    assert_has(&game.command("test --report .out", 1), &wanted);
    assert_has(&answer(&game, "review", "r\n", 1), &wanted);
    assert_has(&game.read(".out/index.html"), &wanted[1..]);
}

#[test]
fn an_entity_keeps_its_name_when_another_dies() {
    let main = r#"local Bat = world.kind("bat", { vx = 1 })
local bats = {}
for index = 1, 4 do bats[index] = world.spawn(Bat, { y = index * 10 }) end
function update()
  if sys.tick() == 5 then bats[1]:remove() end
  if sys.tick() == 20 then bats[3].vy = 1 end
end"#;
    let game = Game::new(main).with("tests/bats.replay", "dreamtick replay 1\n1 a\n30 end\n");
    game.command("test --update", 0);
    game.edit("main.lua", "vy = 1", "vy = 2");
    assert_has(&game.command("test", 1), &["`bat[3].vy` was 1 and is 2", "differs only in one entity, `bat[3]`"]);

    game.write("main.lua", main.replace("== 5", "== 9"));
    let said = game.command("why", 1);
    assert!(said.contains("bat[1]") && !["bat[2]", "bat[3]", "bat[4]"].iter().any(|bat| said.contains(bat)), "{said}");
}

#[test]
fn a_difference_that_stays_within_one_line_of_drawing_is_told_so() {
    let game = accepted("");
    edit(&game, "8, 4, 0xffffff", "8, 4, 0xffff00");
    assert_has(&game.command("test", 1), &["differs only in what is drawn by main.lua:13 (gfx.text)"]);
    game.write("sprites/dot.png", art("gg gg"));
    assert!(!game.command("test", 1).contains("differs only in"));
}
