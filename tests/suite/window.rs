//! A real window with real key events, on a virtual display. It needs Xvfb and xdotool, so it is run by asking:
//!
//!     cargo test --test suite -- --ignored

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::common::{Game, wav};

const MAIN: &str = r#"
local taps, notches = 0, 0
function init() audio.play("hum", { loop = true }) end
function update()
  if input.pressed("left") then taps = taps + 1 end
  if input.pressed("start") then error(("%d taps, %d notches"):format(taps, notches)) end
  notches = notches + input.wheel()
end
function draw() gfx.text(taps, 8, 8, 0xffffff) end
"#;

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn virtual_display() -> (Process, String) {
    let arguments = "-displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -noreset".split(' ');
    let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut server = Process(server.expect("Xvfb should be installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_play_in_the_window_loses_no_tap_and_its_recording_ends_in_the_same_fault() {
    let game = Game::new(MAIN).with("sounds/hum.wav", wav(48_000, &[1000; 480]));
    let (_server, display) = virtual_display();
    let mut run = Command::new(env!("CARGO_BIN_EXE_dreamtick"));
    run.args("run . --record live.replay --ticks 3600".split(' ')).current_dir(game.root());
    run.env_clear().env("HOME", game.path(".home")).env("DISPLAY", &display);
    let mut run = Process(run.stderr(Stdio::piped()).spawn().unwrap());
    let xdotool = |words: &str| {
        let mut command = Command::new("timeout");
        command.args(["30", "xdotool"]).args(words.split(' ')).env("DISPLAY", &display);
        assert!(command.output().unwrap().status.success(), "xdotool {words}");
    };

    xdotool("search --sync --onlyvisible --name . windowfocus --sync");
    (0..10).for_each(|_| xdotool("key --delay 0 Left"));
    xdotool("mousemove 640 512 click 4 sleep 1 key Return");
    let mut said = BufReader::new(run.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let fault = said.find(|line| line.contains("main.lua:6")).expect("the fault should be reported");
    assert!(fault.contains("10 taps, 1 notches"), "{fault}");
    xdotool("key Escape");
    assert_eq!(run.0.wait().unwrap().code(), Some(1));

    assert!(game.command("shot . --tick 3600 --replay live.replay -o end.png", 1).contains("10 taps"));
}
