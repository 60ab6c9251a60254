//! Plays as tests: keeping, checking, explaining, reviewing and exploring.

use std::fs;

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
    game.write("answers", "maybe\nr\na\n");
    let status = game.dreamtick("review").stdin(fs::File::open(game.path("answers")).unwrap()).output().unwrap().status;
    assert_eq!(status.code(), Some(1));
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

/// Random play would need about 9^9 tries.
const LOCK: &str = r#"local CODE, progress = { "up", "a", "a", "left", "y", "start", "down", "b", "up" }, 0
function update()
  for _, button in ipairs({ "up", "down", "left", "right", "a", "b", "x", "y", "start" }) do
    if input.pressed(button) then progress = button == CODE[progress + 1] and progress + 1 or 0 end
  end
  test.watch("progress", progress)
  test.watch("clock", sys.tick())
  test.never("opened", progress == #CODE)
end"#;

#[test]
fn explore_finds_a_fault_or_a_goal_and_shrinks_it() {
    let game = Game::new(LOCK);
    assert_has(&game.command("explore . --seconds 100 -o found.replay", 1), &["opened"]);
    assert_has(&game.command("shot . --tick 20 --replay found.replay -o x.png", 1), &["opened"]);
    game.command("explore . --seconds 100 --goal progress_>=_4 -o tests/goal.replay", 0);
    assert_has(&fs::read_to_string(game.path("tests/goal.replay")).unwrap(), &["expect progress >= 4 by "]);
    game.command("test --update", 0);
    game.write("main.lua", "function update() test.watch('held', input.down('a')) end");
    game.write("opening.replay", "dreamtick replay 1\n3 a\n5 -\n40 end");
    assert_has(&game.command("explore . --from opening.replay --goal held_==_true -o on.replay", 0), &["by 41"]);
    assert_has(&fs::read_to_string(game.path("on.replay")).unwrap(), &["3 a\n5 -\n41 a\n"]);
    assert_has(&game.command("explore . --seconds 1", 0), &["no fault was found"]);
    assert_has(&game.command("explore . --seconds 1 --goal hold_==_true", 1), &["did you mean \"held\""]);
}

#[test]
fn explore_finds_a_hole_that_is_planted_in_glimmerwoods_cave() {
    let (game, source) = (Game::new(""), std::path::Path::new("roms/glimmerwood"));
    let mut paths = vec![source.to_owned()];
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => {
                paths.extend(entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("tests")))
            }
            Err(_) => game.write(path.strip_prefix(source).unwrap().to_str().unwrap(), fs::read(&path).unwrap()),
        }
    }
    let open_cells = r#"<properties><property name="open_cells" value="37,16 37,17 37,18 37,19"/></properties>"#;
    let layer = r#"name="ground" width="84" height="20">"#;
    let map = fs::read_to_string(game.path("levels/cave/gallery.tmx")).unwrap();
    game.write("levels/cave/gallery.tmx", map.replace(layer, &format!("{layer}{open_cells}")));
    let scenes = fs::read_to_string(game.path("scenes.lua")).unwrap();
    game.write("scenes.lua", scenes.replace("journey_from(1)", "journey_from(3)"));
    assert_has(
        &game.command("explore . --seconds 200 -o hole.replay", 1),
        &["wick fell out of a level that has no pits"],
    );
}
