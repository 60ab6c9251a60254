//! Plays as tests: keeping, checking, explaining, mending and exploring.

mod checks;
mod explore;
mod mend;
mod milestones;
mod scripted;
mod verdicts;

use std::fs::File;

use crate::common::Game;

/// Runs a command that reads answers from the terminal.
fn answer(game: &Game, arguments: &str, answers: &str, status: i32) -> String {
    game.write(".answers", answers);
    let output = game.dreamtick(arguments).stdin(File::open(game.path(".answers")).unwrap()).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

/// A play as a person makes it in a window: a menu by keys, a typed name with a slip, a talk, a key and a door.
const PLAY: &str = "dreamtick replay 1\nseed 7
24 down key:down\n29 -\n47 a key:x\n53 -
80 type=A key:a\n81 key:a\n85 -\n93 type=d key:d\n94 -\n102 type=s key:s\n104 -\n121 key:backspace\n125 -\n133 type=a key:a\n135 -
160 start key:enter\n166 -
190 right key:right\n265 -\n272 a key:x\n278 -\n330 a key:x\n336 -\n390 a key:x\n395 -
420 down key:down\n495 -\n505 right key:right\n605 -\n610 golden
620 up key:up\n750 -\n800 end\n";

fn quest() -> Game {
    Game::new(include_str!("quest.lua")).with(".play.replay", PLAY)
}

/// With that play as its one test.
fn kept_quest() -> Game {
    let game = quest();
    game.command("keep quest --from .play.replay", 0);
    game
}

fn add_a_logo(game: &Game) {
    let logo = r#"world.scene("logo", { enter = function() world.after(200, function() world.go("title") end) end })"#;
    game.edit(
        "main.lua",
        r#"function init() world.go("title")"#,
        &format!(r#"{logo} function init() world.go("logo")"#),
    );
}

fn expect_lines(game: &Game) -> Vec<String> {
    game.read("tests/quest.replay").lines().filter(|line| line.starts_with("expect")).map(String::from).collect()
}
