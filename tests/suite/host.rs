//! What a game asks of its host, and the controls that came after release 1.

use crate::common::{Game, assert_has};

#[test]
fn the_right_stick_and_the_motion_of_the_mouse_reach_the_game() {
    let game = Game::new("function update() print(input.right_stick(2)) print(input.mouse_motion()) end");
    let mut console = game.console();
    console.tick("2:right_stick=-127,0 motion=3,-40".parse().unwrap()).unwrap();
    assert_eq!(console.printed(), "-1.0\t0.0\n3\t-40\n");
}

#[test]
fn after_quit_the_tick_ends_and_no_other_runs() {
    let game = Game::new("function update() print(sys.tick()) sys.quit() end function draw() gfx.clear(0xff0000) end");
    let (mut console, printed) = game.play(3);
    assert_eq!((printed.as_str(), console.ticks(), console.frame().pixel(0, 0)), ("1\n", 3, 0xff0000));
    game.command("run . --headless --ticks 500 --record quit.replay", 0);
    assert!(std::fs::read_to_string(game.path("quit.replay")).unwrap().ends_with("\n1 end\n"));
}

#[test]
fn a_replay_checks_rumble_capture_and_quit() {
    let source = |strength| {
        format!(
            "input.capture_mouse() world.after(2, function() input.rumble({strength}, 3, 2) end) world.after(9, sys.quit)"
        )
    };
    let expects = "expect input.rumble[2] > 0 at 4\nexpect input.rumble[2] == nil at 5\n\
        expect input.capture_mouse == true\nexpect sys.quit == true";
    let game = Game::new(&source(0.5)).with("tests/a.replay", format!("dreamtick replay 1\n{expects}\n9 end"));
    game.command("test . --update", 0);
    game.command("test . --heavy", 0);
    game.write("main.lua", source(0.25));
    assert_has(&game.command("test .", 1), &["input.rumble[2]", "0.25", "0.5"]);
}

#[test]
fn any_screen_size_is_drawn_to_its_last_pixel() {
    for (width, height) in [(640, 360), (320, 180), (160, 144), (333, 7), (1, 1)] {
        let source = "function draw() local w, h = gfx.size() if h > 1 then ui.say('Hello') end gfx.pixel(w - 1, h - 1, 0xffffff) end";
        let game = Game::new(source).with("cart.toml", format!("screen = '{width}x{height}'"));
        let (mut console, _) = game.play(20);
        let frame = console.frame();
        assert_eq!((frame.width(), frame.height(), frame.pixel(width - 1, height - 1)), (width, height, 0xffffff));

        game.write("tests/a.replay", "dreamtick replay 1\n2 golden\n5 end");
        game.command("test . --update", 0);
        game.write("main.lua", source.replace("0xffffff", "0xff0000"));
        assert_has(&game.command("test . --report report", 1), &["main.lua:1"]);
        game.command("gif tests/a.replay -o a.gif", 0);
    }
}
