//! A real window with real events, on a virtual display. It needs Xvfb, xdotool, openbox, xprop and setxkbmap, so it
//! is run by asking:
//!
//!     cargo test --test suite -- --ignored

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::common::{Game, assert_has, png, rgba, wav};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Says what it hears. M captures the mouse, and N lets it go.
const ECHO: &str = r#"
print("ready")
local dx, dy = 0, 0
function update()
  for key in ("q w y z left_bracket e pad_7 right_alt"):gmatch("%S+") do
    if input.key_pressed(key) then print("key " .. key) end
  end
  if input.typed() ~= "" then print("typed " .. input.typed()) end
  for _, button in ipairs({ "left", "middle", "right" }) do
    if input.mouse_pressed(button) then print(("%s at %d,%d"):format(button, input.mouse())) end
    if input.mouse_released(button) then print(button .. " up") end
  end
  if input.wheel() ~= 0 then print("wheel " .. input.wheel()) end
  if input.key_pressed("m") then input.capture_mouse() end
  if input.key_pressed("n") then input.capture_mouse(false) end
  local x, y = input.mouse_motion()
  if x ~= 0 or y ~= 0 then dx, dy = dx + x, dy + y print(("moved %d,%d"):format(dx, dy)) end
end
"#;

const TAPS: &str = r#"
local taps, notches = 0, 0 print("ready")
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

/// 1400 by 1024.
struct Display {
    name: String,
    _server: Process,
}

impl Display {
    fn new() -> Self {
        let arguments = "-displayfd 1 -screen 0 1400x1024x24 -nolisten tcp -noreset".split(' ');
        let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb should be installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    /// Gives what the command says.
    fn run(&self, words: &str) -> String {
        let mut command = Command::new("timeout");
        let output = command.arg("60").args(words.split(' ')).env("DISPLAY", &self.name).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn xdotool(&self, words: &str) -> String {
        self.run(&format!("xdotool {words}"))
    }

    /// Runs a command until it says something.
    fn until(&self, words: &str, wanted: &str) {
        let start = Instant::now();
        while !self.run(words).contains(wanted) {
            assert!(start.elapsed() < PATIENCE, "wanted {wanted:?} from {words}, and got {}", self.run(words));
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn start_window_manager(&self) -> Process {
        let mut openbox = Command::new("openbox");
        let manager =
            Process(openbox.env("DISPLAY", &self.name).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        self.until("xprop -root", "_NET_CLIENT_LIST(");
        manager
    }

    /// Returns once the game has printed "ready", and has the focus.
    fn play(&self, game: &Game, variables: &[(&str, &str)]) -> Play {
        let mut command = game.dreamtick("run . --record live.replay");
        command.env("DISPLAY", &self.name).env_remove("XMODIFIERS").envs(variables.iter().copied());
        let mut process = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = mpsc::channel();
        forward(process.0.stdout.take().unwrap(), sender.clone());
        forward(process.0.stderr.take().unwrap(), sender);
        let play = Play { process, lines };
        play.until("ready");
        self.xdotool("search --sync --onlyvisible --name Dreamtick windowfocus --sync");
        play
    }
}

fn forward(stream: impl Read + Send + 'static, lines: Sender<String>) {
    thread::spawn(move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| lines.send(line)));
}

struct Play {
    process: Process,
    lines: Receiver<String>,
}

impl Play {
    /// All that it says, up to a line with some text in it.
    #[track_caller]
    fn until(&self, wanted: &str) -> String {
        let mut said = String::new();
        while !said.contains(wanted) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("wanted {wanted:?}, and got:\n{said}") };
            said += &(line + "\n");
        }
        said
    }
}

#[test]
#[ignore = "needs a virtual display"]
fn a_play_in_the_window_loses_no_tap_and_its_recording_ends_in_the_same_fault() {
    let game = Game::new(TAPS).with("sounds/hum.wav", wav(48_000, &[1000; 480]));
    let display = Display::new();
    let mut play = display.play(&game, &[]);
    (0..10).for_each(|_| _ = display.xdotool("key --delay 0 Left"));
    display.xdotool("mousemove 640 512 click 4 sleep 1 key Return");
    assert_has(&play.until("main.lua:6"), &["10 taps, 1 notches"]);
    display.xdotool("key Escape");
    assert_eq!(play.process.0.wait().unwrap().code(), Some(1));

    assert!(game.command("shot . --tick 36000 --replay live.replay -o end.png", 1).contains("10 taps"));
}

#[test]
#[ignore = "needs a virtual display"]
fn keys_go_by_place_and_text_by_layout_even_if_the_input_method_is_missing() {
    let game = Game::new(ECHO);
    let display = Display::new();
    let play = display.play(&game, &[("XMODIFIERS", "@im=absent")]);
    // The first key from xdotool changes keyboards, which would undo a layout.
    display.xdotool("key 79");
    play.until("key pad_7");
    // These are the codes of the keys that say Q, Y and [ in America.
    let strokes = [
        ("us", 24, "q", "q"),
        ("ru", 24, "q", "й"),
        ("de", 29, "y", "z"),
        ("fr", 24, "q", "a"),
        ("de", 34, "left_bracket", "ü"),
    ];
    for (layout, code, place, text) in strokes {
        display.run(&format!("setxkbmap {layout}"));
        display.xdotool(&format!("key {code}"));
        assert_has(&play.until(&format!("typed {text}")), &[&format!("key {place}")]);
    }
    // In France that is a dead key, and still a key.
    display.run("setxkbmap fr");
    display.xdotool("key 34 26");
    assert_has(&play.until("typed ê"), &["key left_bracket", "key e"]);
}

#[test]
#[ignore = "needs a virtual display"]
fn an_instant_click_is_heard_where_it_was() {
    let game = Game::new(ECHO);
    let display = Display::new();
    let play = display.play(&game, &[]);
    for (number, button) in (1..).zip(["left", "middle", "right"]) {
        display.xdotool(&format!("getwindowfocus mousemove --window %1 {number}00 40 click {number}"));
        assert_has(&play.until(&format!("{button} up")), &[&format!("{button} at {},20", number * 50)]);
    }
}

#[test]
#[ignore = "needs a virtual display"]
fn a_polled_mouse_gives_each_click_once() {
    let game = Game::new(ECHO);
    let display = Display::new();
    let play = display.play(&game, &[("DREAMTICK_POLL_MOUSE", "1")]);
    display.xdotool("getwindowfocus mousemove --window %1 100 40 key q");
    play.until("typed q");
    for (number, button) in (1..).zip(["left", "middle", "right"]) {
        display.xdotool(&format!("mousedown {number}"));
        play.until(&format!("{button} at 50,20"));
        display.xdotool(&format!("mouseup {number}"));
        assert_eq!(play.until("up"), format!("{button} up\n"));
    }
    display.xdotool("click 5");
    assert_eq!(play.until("wheel"), "wheel -1\n");
}

#[test]
#[ignore = "needs a virtual display"]
fn a_captured_mouse_moves_past_the_edge_and_is_let_go() {
    let game = Game::new(ECHO);
    let display = Display::new();
    let play = display.play(&game, &[]);
    display.xdotool("mousemove 9 99 key m");
    let middle = "x:700 y:512";
    display.until("xdotool getmouselocation", middle);
    for step in 1..=5 {
        display.xdotool("mousemove_relative -- 400 -7");
        play.until(&format!("moved {},{}", 400 * step, -7 * step));
        display.until("xdotool getmouselocation", middle);
    }
    display.xdotool("key n");
    // The window starts 32 pixels down, so only a free pointer gets here.
    display.until("xdotool mousemove 3 3 getmouselocation", "x:3 y:3");
}

#[test]
#[ignore = "needs a virtual display"]
fn a_game_starts_fullscreen_with_its_icon_and_alt_enter_goes_back_and_forth() {
    let settings = "fullscreen = true\nicon = 'icon.png'\nscreen = [320, 180]";
    let game = Game::new(ECHO).with("cart.toml", settings).with("icon.png", png(8, 8, |_, _| rgba(0x102030)));
    let display = Display::new();
    let _manager = display.start_window_manager();
    let _play = display.play(&game, &[]);
    let size = "xdotool getwindowfocus getwindowgeometry";
    for wanted in ["1400x1024", "1280x720", "1400x1024"] {
        display.until(size, wanted);
        display.xdotool("key alt+Return");
    }
    let window = display.xdotool("getwindowfocus");
    let icon = display.run(&format!("xprop -id {} -len 32 -f _NET_WM_ICON 32x _NET_WM_ICON", window.trim()));
    assert_has(&icon, &["0x100, 0x100, 0xff102030"]);
}
