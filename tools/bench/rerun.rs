//! Times what an author waits for after a small change, through the command itself. Each figure is the least of three.
//!
//!     cargo bench --bench rerun [-- FILE.ogg]
//!
//! Without a file, the music is ten minutes of WAV, which is more to read and less to decode than an Ogg.
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Game, wav};

/// Of a command, after a new comment in `main.lua`.
fn seconds_after_an_edit(game: &Game, command: &str, status: i32) -> f64 {
    let once = |_| {
        game.write("main.lua", format!("-- A comment.\n{}", game.read("main.lua")));
        seconds(game, command, status)
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn seconds(game: &Game, command: &str, status: i32) -> f64 {
    let start = Instant::now();
    game.command(command, status);
    start.elapsed().as_secs_f64()
}

fn main() {
    replays();
    music();
    report();
}

fn replays() {
    println!("| Game | Without frames, s | Cold, s | Again, s | Times without frames |\n|---|---|---|---|---|");
    for name in ["bellwether", "glimmerwood", "saltlight", "sunspear"] {
        let game = Game::bundled(name);
        let replay = game.read("tests/win.replay");
        let ticks = replay.lines().find_map(|line| line.strip_suffix(" end")).unwrap();
        let bare = seconds_after_an_edit(&game, &format!("shot . --tick {ticks} --replay tests/win.replay -o .png"), 0);
        let cold = seconds(&game, "test tests/win.replay", 0);
        let again = seconds_after_an_edit(&game, "test tests/win.replay", 0);
        println!("| {name} | {bare:.2} | {cold:.2} | {again:.2} | {:.2} |", again / bare);
    }
}

fn music() {
    let game = Game::new("audio.music('long')");
    match std::env::args().find(|argument| argument.ends_with(".ogg")) {
        Some(path) => game.write("music/long.ogg", std::fs::read(path).unwrap()),
        None => {
            let mut rng = fastrand::Rng::with_seed(1);
            game.write(
                "music/long.wav",
                wav(48_000, &(0..48_000 * 600).map(|_| rng.i16(-9000..9000)).collect::<Vec<_>>()),
            );
        }
    }
    let first = seconds(&game, "run . --headless --ticks 1", 0);
    let again = seconds_after_an_edit(&game, "run . --headless --ticks 1", 0);
    println!("\nWith long music, a game starts in {first:.2} s, and after an edit in {again:.2} s");
}

fn report() {
    let game = Game::bundled("starter");
    std::fs::remove_dir_all(game.path("tests")).unwrap();
    for seed in 0..200 {
        game.write(&format!("tests/{seed}.replay"), format!("dreamtick replay 1\nseed {seed}\n1 right\n300 end\n"));
    }
    game.command("test --update", 0);
    game.edit("main.lua", "0xffe98a", "0xff8080");
    let time = seconds(&game, "test --report .report", 1);
    let kib = game.read(".report/index.html").len() / 1024;
    println!("200 replays of five seconds fail in {time:.1} s, and their report is {kib} KiB");
}
