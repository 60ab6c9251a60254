//! Repeats each costly call of `tests/work` until its tick faults, and lists them by how long that took.
//!
//!     cargo bench --bench work [-- TEXT]
//!
//! With a text, it runs only the calls that have it.
#![allow(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/work/calls.rs"]
mod calls;
#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/work/game.rs"]
mod game;

use std::time::Instant;

use dreamtick::{Button, Console, Input};

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let calls = calls::all();
    let cartridge = game::with_calls(&calls).cartridge();
    let mut results = Vec::new();
    for (index, call) in calls.iter().enumerate().filter(|(_, call)| call.code.contains(&wanted)) {
        let mut console = Console::new(&cartridge, index as u64);
        console.tick(Input::NONE).unwrap();
        let start = Instant::now();
        console.tick(Input::NONE.with(1, Button::A)).expect_err("it loops for ever");
        results.push((start.elapsed(), call));
    }
    results.sort_by_key(|&(time, _)| time);
    for (time, call) in results {
        println!("{:6.2} s  {call}", time.as_secs_f64());
    }
}
