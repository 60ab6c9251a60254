//! Times a swap as an author waits for it: from saving a file, until the window says that the new code is in.
//!
//!     xvfb-run cargo bench --bench swap
//!
//! Each game is first played for twenty minutes. A figure is the median and the most of ten saves.
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use common::Game;

const TICKS: u64 = 20 * 60 * 60;

fn main() {
    println!("| Game | Median, s | Most, s |\n|---|---|---|");
    for (name, ticks) in [("bellwether", 3000), ("glimmerwood", 2000), ("saltlight", 2000), ("sunspear", 2000)] {
        let game = Game::bundled(name).with(".home/settings.toml", "version = 2\nswap = true");
        // It waits on the title screen, and then plays well into the game.
        let win = game.read("tests/win.replay");
        let inputs = win
            .lines()
            .filter_map(|line| line.split_once(' ').and_then(|(tick, rest)| Some((tick.parse::<u64>().ok()?, rest))));
        let later =
            inputs.filter(|&(tick, _)| tick < ticks).map(|(tick, rest)| format!("{} {rest}\n", tick + TICKS - ticks));
        game.write(".long.replay", format!("dreamtick replay 2\n{}{TICKS} end\n", later.collect::<String>()));
        let announce =
            format!("function update() if sys.tick() == {TICKS} + 30 then log.warn('ready') end local _ = 0 end\n");
        game.write("main.lua", announce + &game.read("main.lua"));

        let mut command = game.dreamtick("run . --from .long.replay");
        let mut window =
            command.env("DISPLAY", std::env::var("DISPLAY").unwrap()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(window.stderr.take().unwrap()).lines();
        let mut wait_for = |text| assert!(lines.any(|line| line.unwrap().contains(text)), "{name} has ended");
        wait_for("ready");
        let mut save = |count: usize| {
            std::thread::sleep(Duration::from_millis(300));
            let start = Instant::now();
            game.edit("main.lua", &format!("_ = {count} "), &format!("_ = {} ", count + 1));
            wait_for("swapped in 1 function");
            start.elapsed().as_secs_f64()
        };
        let mut times: Vec<f64> = (0..10).map(&mut save).collect();
        times.sort_by(f64::total_cmp);
        println!("| {name} | {:.2} | {:.2} |", times[5], times[9]);
        window.kill().and_then(|()| window.wait()).unwrap();
    }
}
