//! Ways in which a test could pass when it should not: by a slip of the author's, or through a cache.

use std::fs;

use super::{PLAY, kept_quest, quest};
use crate::common::{Game, assert_has, csv_layer, png, rgba, tmx, wav};

#[test]
fn an_outcome_that_tests_nothing_does_not_pass() {
    let game = quest();
    for (lines, wanted) in [
        ("expect hreo.count >= 0", "did you mean \"hero.count\""),
        ("expect quest.kyes ~= 5 always", "did you mean \"quest.keys\""),
        ("expect quest.kyes == nil", "did you mean \"quest.keys\""),
        ("expect hero.health ~= 0", "never has a value"),
        ("", "it checks only outcomes, and has none"),
    ] {
        game.write("tests/quest.replay", format!("{PLAY}checks outcomes\n{lines}"));
        assert_has(&game.command("test --update", 1), &[wanted]);
    }
    for (lines, wanted) in [
        ("checks state\nexpect quest.keys == 9", "its expect lines are not checked"),
        ("mask 0,0,640,300\nmask 0,300,640,180", "its masks cover the screen"),
    ] {
        game.write("tests/quest.replay", format!("{PLAY}{lines}"));
        assert_has(&game.command("test --update", 0), &[wanted]);
    }
}

#[test]
fn a_shard_with_no_tests_still_needs_a_game_that_starts() {
    let game = kept_quest();
    game.command("test . --shard 2/2 --junit .junit.xml", 0);
    let name = game.root().file_name().unwrap().display();
    assert_has(&game.read(".junit.xml"), &["<testsuite ", &format!("classname=\"{name}\"")]);
    game.command("test missing --shard 2/2", 2);
    game.write("main.lua", "function init(");
    assert_has(&game.command("test --shard 2/2", 1), &["main.lua:1"]);
}

#[test]
fn a_test_that_has_gone_or_is_misnamed_is_noticed() {
    let game = kept_quest().with("tests/door_test.lua", "assert(false)");
    fs::copy(game.path("tests/quest.replay"), game.path("tests/copy.replay.txt")).unwrap();
    assert_has(&game.command("test", 0), &["door_test.lua: this is not run", "copy.replay.txt: this is not run"]);
    fs::remove_file(game.path("tests/quest.replay")).unwrap();
    assert_has(&game.command("test --update", 1), &["quest.expected", "no test has these expectations"]);
}

#[cfg(unix)]
#[test]
fn tests_in_a_linked_folder_are_run_once() {
    let game = kept_quest().with(".more/fails.test.lua", "assert(false)");
    std::os::unix::fs::symlink("../.more", game.path("tests/more")).unwrap();
    std::os::unix::fs::symlink(".", game.path("tests/loop")).unwrap();
    assert_has(&game.command("test", 1), &["more/fails.test.lua", "1 passed, 1 failed"]);
}

/// Each kind of thing that a frame is made of, where a change of it leaves the script's calls the same.
fn gallery() -> Game {
    let main = r#"function init() level.load("room") end
function update()
  if sys.tick() == 4 then level.set_cell("floor", 1, 0, 2) end
  if sys.tick() == 6 then audio.play("tap") end
end
function draw()
  level.draw()
  if sys.tick() == 3 then gfx.sprite("dot", 100, 100) end
  if sys.tick() == 5 then gfx.text("Hello", 200, 100, 0xffffff) end
  if sys.tick() == 7 then
    gfx.light(300, 300, 50, 0xffffff)
    gfx.apply_lights(0x808080)
  end
  if sys.tick() == 4 then level.set_cell("floor", 2, 0, 1) end
  if sys.tick() == 8 then level.set_cell("floor", 2, 0, 0) level.set_cell("floor", 1, 0, 1) end
end"#;
    Game::new(main)
        .with("sprites/dot.png", png(2, 2, |_, _| rgba(0xff0000)))
        .with("sounds/tap.wav", wav(8000, &[5, 6]))
        .with("levels/tiles.png", tiles(0x0000ff))
        .with("levels/room.tmx", tmx((3, 1), 16, "", &csv_layer(r#"name="floor""#, [1, 1, 0])))
        .with("tests/look.replay", "dreamtick replay 1\nchecks frames\nmask 100,100,1,2\n1 a\n2 golden\n10 end\n")
}

/// The second tile is on the screen for some ticks in the middle.
fn tiles(second: u32) -> Vec<u8> {
    png(32, 16, |x, _| rgba(if x < 16 { 0x00ff00 } else { second }))
}

#[test]
fn a_warm_run_gives_the_verdict_of_a_cold_one() {
    type Change = fn(&Game);
    let changes: [(Change, i32); 11] = [
        (|game| game.write("sprites/dot.png", png(2, 2, |_, _| rgba(0xff8000))), 1),
        (|game| game.write("sprites/dot.png", png(2, 2, |x, _| rgba(0xff0000 >> (8 - x * 8)))), 0),
        (|game| game.write("levels/tiles.png", tiles(0x8000ff)), 1),
        (|game| game.edit("levels/room.tmx", "1,1,0", "1,2,0"), 1),
        (|game| game.edit("main.lua", "1, 0, 2)", "1, 0, 0)"), 1),
        (|game| game.edit("main.lua", "Hello", "Hallo"), 1),
        (|game| game.edit("main.lua", "0x808080", "0x909090"), 1),
        (|game| game.edit("main.lua", "function init", "-- A comment.\nfunction init"), 0),
        (|game| game.edit("tests/look.replay", "mask 100,100,1,2\n", ""), 1),
        (|game| game.write("tests/look.expected/2.png", png(640, 480, |_, _| rgba(0))), 1),
        (|game| fs::remove_file(game.path("tests/look.expected/10.png")).unwrap(), 1),
    ];
    for (number, (change, status)) in changes.into_iter().enumerate() {
        println!("change {number}");
        let game = gallery();
        game.command("test --update", 0);
        game.command("test", 0);
        change(&game);
        game.command("test", status);
        game.command("test", status);
        fs::remove_dir_all(game.path(".home")).unwrap();
        game.command("test", status);
    }
}

#[test]
fn a_file_that_changes_is_imported_again_though_its_size_and_time_do_not() {
    let song = |level: i16| wav(48_000, &vec![level; 200_000]);
    let game = Game::new("audio.music('song')").with("music/song.wav", song(1000));
    let heard = || {
        game.command("run . --headless --ticks 3 --wav .heard.wav", 0);
        fs::read(game.path(".heard.wav")).unwrap()
    };
    let (quiet, time) = (heard(), game.path("music/song.wav").metadata().unwrap().modified().unwrap());
    assert!(heard() == quiet);
    game.write("music/song.wav", song(9000));
    fs::File::options().write(true).open(game.path("music/song.wav")).unwrap().set_modified(time).unwrap();
    let loud = heard();
    fs::remove_dir_all(game.path(".home")).unwrap();
    assert!(loud != quiet && loud == heard());
}
