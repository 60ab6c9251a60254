//! The `dreamtick` command.

use std::fs;

use crate::common::{Game, assert_has, read_png, rgba, wav};
use crate::drawing::art;

const WALKER: &str = "
local x = 0
function update()
  x = x + (input.down('right') and SPEED or 0) + (input.pressed('a') and math.random(9) or 0)
  test.watch('x', x)
  if sys.tick() == 90 then print('at', x) end
end
function draw()
  gfx.rect(x, 0, 4, 4, 0xffffff)
  if sys.tick() == BLINK then gfx.pixel(639, 479, 0xff0000) end
end";

fn walker(speed: u32, blink: u32) -> String {
    format!("local SPEED, BLINK = {speed}, {blink} {WALKER}")
}

fn accepted_walker() -> Game {
    let game = Game::new(&walker(2, 0)).with("tests/walk.replay", "dreamtick replay 1\n10 right\n40 golden\n60 end");
    assert_has(&game.command("test .", 1), &["nothing is expected of it yet"]);
    assert_has(&game.command("test . --update", 0), &["1 updated"]);
    game
}

#[test]
fn a_recording_replays_to_the_same_result() {
    let game = Game::new(&walker(2, 0));
    let printed = game.command("run . --headless --ticks 700 --bot 7 --seed 3 --record tests/bot.replay", 0);
    assert!(printed.starts_with("at") && printed != game.command("run . --headless --ticks 90", 0));
    assert_eq!(game.command("shot . --tick 90 --replay tests/bot.replay -o out/shot.png", 0), printed);
    let x: usize = printed[3..].trim().parse().unwrap();
    assert_eq!(read_png(&game.path("out/shot.png")).1[x - 1..=x], [rgba(0), rgba(0xffffff)]);
}

#[test]
fn a_failed_replay_names_the_first_tick_and_leaves_pictures() {
    let game = accepted_walker();
    let expected = || fs::read(game.path("tests/walk.expected/ticks.txt")).unwrap();
    let before = expected();
    game.write("main.lua", walker(2, 37));
    assert_has(&game.command("test .", 1), &["tick 37: the first frame that differs, of 1", "37.actual.png"]);
    game.write("main.lua", walker(3, 0));
    assert_has(
        &game.command("test tests/walk.replay", 1),
        &[
            "tick 10: `x` was 2 and is 3",
            "8 pixels within 5x4 at 2, 0, drawn by main.lua:9",
            "32 pixels within 35x4 at 62, 0",
        ],
    );
    assert_eq!(read_png(&game.path("tests/failures/walk/40.diff.png")).1[61..=62], [rgba(0), rgba(0xff00ff)]);
    assert_eq!(expected(), before);
    game.write("main.lua", format!("local unused = {{ {{}} }} {}", walker(2, 0)));
    game.command("test .", 0);
    assert!(!game.path("tests/failures").exists());
}

#[test]
fn missing_or_outdated_expectations_never_pass() {
    assert_has(&Game::new("").command("test .", 1), &["it has no replays"]);
    let game = accepted_walker();
    fs::remove_file(game.path("tests/walk.expected/40.png")).unwrap();
    assert_has(&game.command("test .", 1), &["40.png is missing"]);
    game.write("tests/walk.replay", "\u{feff}dreamtick replay 1\r\n10 right\r\n50 end\r\n");
    assert_has(&game.command("test .", 1), &["has 50 ticks, and had 60"]);
    game.command("test . --update", 0);
    assert!(!game.path("tests/walk.expected/60.png").exists());
    game.write("tests/walk.replay", "dreamtick replay 1\n10 rihgt");
    assert_has(&game.command("test .", 2), &["walk.replay:2", "did you mean \"right\""]);
}

#[test]
fn the_replay_of_a_crash_survives_it_and_cannot_be_accepted() {
    let game = Game::new("function update() test.never('b', input.down('b')) end");
    let said = game.command("run . --headless --ticks 999 --bot 1 --record tests/crash.replay", 1);
    assert_has(
        &game.command("test . --update", 1),
        &[said.lines().next().unwrap().trim_start_matches("error: "), "cannot be accepted"],
    );
}

#[test]
fn a_new_game_passes_its_test_and_nothing_is_overwritten() {
    let home = Game::new("");
    home.command("new fresh", 0);
    assert_has(&home.command("test fresh", 0), &["1 passed, 0 failed"]);
    assert_has(&home.command("info fresh", 0), &["fresh\n640x480", "2 frames of 48x39"]);
    assert!(home.path("fresh/.luarc.json").exists() && home.path("fresh/.dreamtick/dreamtick.lua").exists());
    assert_has(&home.command("new fresh", 2), &["something here already"]);
}

#[test]
fn a_slip_of_an_argument_writes_over_nothing() {
    let game = Game::new("").with("tests/one.replay", "mine").with("kept/one.glb", "mine");
    assert_has(&game.command("test --coverage tests/one.replay", 2), &["write over a .replay"]);
    assert_has(&game.command("profile . --flame kept/one.glb", 2), &["write over a .glb"]);
    assert_eq!([game.read("tests/one.replay"), game.read("kept/one.glb")], ["mine"; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_written_is_an_error() {
    let game = Game::new("");
    let output = game.dreamtick("info .").stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_has(&String::from_utf8_lossy(&output.stderr), &["standard output could not be written"]);
}

#[test]
fn an_exported_game_is_one_executable() {
    let game =
        Game::new("function update() print(gfx.image('s').width, sys.tick()) end").with("sprites/s.png", art("rr"));
    game.command("export . -o out/game", 0);
    fs::remove_file(game.path("main.lua")).unwrap();
    let mut exported = std::process::Command::new(game.path("out/game"));
    let output =
        exported.args(["--headless", "--ticks", "2"]).env("DREAMTICK_HOME", game.path(".home")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "2\t1\n2\t2\n");
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let game = Game::new("");
    let (help, completions) = (game.command("--help", 0), game.command("completions bash", 0));
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|&name| name != "help").collect();
    assert!(commands.len() > 15);
    for name in commands {
        assert_has(&game.command(&format!("{name} --help"), 0), &["Example:", &format!("dreamtick {name} ")]);
        assert_has(&completions, &[name]);
    }
}

#[test]
fn the_log_nests_and_is_filtered_by_level() {
    let game =
        Game::new("log.push('level', 1) log.debug('fine') log.warn('odd', {} ~= nil) log.pop() log.error('a\\nb')");
    let warnings = "     1 warn    odd true\n     1 error a\n     1 error b\n";
    assert_eq!(game.command("run . --headless --ticks 2 --log out.log", 0), warnings);
    assert_eq!(
        fs::read_to_string(game.path("out.log")).unwrap(),
        format!("     1 info  level 1\n     1 debug   fine\n{warnings}")
    );
    assert_has(&Game::new("log.pop()").fault(), &["no section is open"]);
}

#[test]
fn a_gif_holds_the_frames_of_a_replay() {
    let game = accepted_walker();
    game.command("gif tests/walk.replay --from 9 --to 20 --scale 2 -o walk.gif", 0);
    let mut decoder = gif::Decoder::new(fs::File::open(game.path("walk.gif")).unwrap()).unwrap();
    let mut first_white_pixels = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let is_white = |&index: &u8| frame.palette.as_ref().unwrap()[usize::from(index) * 3] == 255;
        first_white_pixels.extend(frame.buffer.iter().position(is_white));
    }
    assert_eq!(first_white_pixels, [0, 8, 16, 24, 32, 40]);
}

#[test]
fn wav_holds_what_the_mixer_made() {
    let game = Game::new("audio.play('s', { pan = -1 })").with("sounds/s.wav", wav(48_000, &[258, 3]));
    game.command("run . --headless --ticks 3 --wav out.wav", 0);
    let file = fs::read(game.path("out.wav")).unwrap();
    assert_eq!((file.len(), &file[40..52]), (44 + 9600, &[128, 37, 0, 0, 2, 1, 0, 0, 3, 0, 0, 0][..]));
}

#[test]
fn bench_prints_only_json() {
    let times: serde_json::Value =
        serde_json::from_str(&Game::new("print(1)").command("bench . --ticks 5 --json", 0)).unwrap();
    assert!(["script_ms", "raster_ms", "tick_ms"].iter().all(|name| times[name].as_f64() > Some(0.0)));
}

#[test]
fn bench_lists_a_time_for_each_tick() {
    let lines = Game::new("print(1)").command("bench . --ticks 5 --each", 0);
    let times: Vec<f64> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(times.len(), 5);
    assert!(times.iter().all(|&time| time > 0.0));
}

#[test]
fn bad_calls_exit_with_2_and_a_remedy() {
    let game = Game::new("print('\\27[2J')").with("levels/x.txt", "");
    assert_has(&game.command("run . --headless", 2), &["--ticks"]);
    assert_has(&game.command("run nowhere --headless --ticks 1", 2), &["nowhere: there is no such file"]);
    assert_has(&game.command("info levels", 2), &["no main.lua"]);
    assert_has(&game.command("info main.lua", 2), &["not a Dreamtick cartridge"]);
    assert_eq!(game.command("run . --headless --ticks 1", 0), "\\u{1b}[2J\n");
    if cfg!(target_os = "linux") {
        assert_has(&game.command("run .", 2), &["--headless"]);
    }
}

#[test]
fn a_slip_in_an_outputs_name_does_not_destroy_a_source() {
    let game = Game::new("-- mine");
    for command in ["export . -o", "build . -o", "shot . --tick 1 -o", "run . --headless --ticks 1 --record"] {
        assert_has(&game.command(&format!("{command} main.lua"), 2), &["write over a .lua file"]);
    }
    assert_eq!(std::fs::read_to_string(game.path("main.lua")).unwrap(), "-- mine");
}
