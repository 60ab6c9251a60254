//! Every function pays for its work, so that no tick can outlast its budget by much.
//!
//! `calls.txt` has a costly call of each. The units that it is charged are held against the instructions that the
//! processor runs, which unlike a time are the same on a busy machine. That needs Valgrind, and lists every call:
//!
//! ```sh
//! cargo test --test work -- --ignored --nocapture
//! ```
//!
//! Instructions do not show a wait for memory. `cargo bench --bench work` gives the seconds.
#![allow(clippy::disallowed_methods, reason = "a host")]

mod callgrind;
mod calls;
#[path = "../common/mod.rs"]
mod common;
mod game;

use std::collections::BTreeSet;

use calls::Call;
use common::Game;
use dreamtick::{Cartridge, Console, Input};

/// A tick faults after 80 million units. At 150 instructions of a test build for each, a release build takes a little
/// over a second. The rest is room for another compiler or processor.
const MOST_INSTRUCTIONS_PER_UNIT: u64 = 175;

/// A call is repeated until it has cost this much, or for so many ticks, so that the rest of a tick hardly counts.
const ENOUGH_UNITS: u64 = 10_000;
const MOST_TICKS: u64 = 9;

/// All that a game can reach from its globals, and an entity's methods as the definitions name them.
fn functions() -> BTreeSet<String> {
    let lister = r#"
        for name, value in pairs(_G) do
          if type(value) == "function" then print(name) end
          for inner, member in pairs(type(value) == "table" and value ~= _G and value or {}) do
            if type(member) == "function" then print(name .. "." .. inner) end
          end
        end"#;
    let definitions = include_str!("../../src/api/dreamtick.lua").lines();
    let defined = definitions.filter_map(|line| line.strip_prefix("function ")?.split('(').next());
    Game::new(lister).in_edition_2().says(1).split(' ').chain(defined).map(String::from).collect()
}

/// A console that has made a call once, and so has filled its caches.
fn warmed_up(cartridge: &Cartridge, index: usize, call: &Call) -> Console {
    let mut console = Console::new(cartridge, index as u64);
    console.tick(Input::NONE).unwrap_or_else(|fault| panic!("{call}\n{fault}"));
    console
}

/// Repeats the call, and returns the units that it was charged.
fn repeat(console: &mut Console, call: &Call) -> u64 {
    let mut units = 0;
    while units < ENOUGH_UNITS && console.ticks() < MOST_TICKS {
        console.tick(Input::NONE).unwrap_or_else(|fault| panic!("{call}\n{fault}"));
        units += console.meters().cpu.used;
    }
    units
}

/// Gives the units of each call, and last those of a planted one that works without paying.
fn play(cartridge: &Cartridge, calls: &[Call]) -> Vec<u64> {
    let mut units = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let mut console = warmed_up(cartridge, index, call);
        units.push(callgrind::counted(|| repeat(&mut console, call)));
    }
    // Making pixels is real work, which the display list limits and the CPU does not.
    let index = calls.iter().position(|call| call.code.starts_with("gfx.apply_lights")).unwrap();
    let mut console = warmed_up(cartridge, index, &calls[index]);
    units.push(callgrind::counted(|| {
        console.tick(Input::NONE).unwrap();
        console.frame().hash();
        console.meters().cpu.used
    }));
    units
}

#[test]
fn every_function_has_a_costly_call() {
    let called: BTreeSet<&str> = calls::all().iter().filter_map(|call| call.code.split('(').next()).collect();
    let functions = functions();
    assert!(functions.contains("string.rep") && functions.contains("Entity:remove"));
    let missing: Vec<_> = functions.iter().filter(|name| !called.contains(name.as_str())).collect();
    assert!(missing.is_empty(), "give these a line in tests/work/calls.txt: {missing:?}");
}

#[test]
fn every_costly_call_runs() {
    let calls = calls::all();
    play(&game::with_calls(&calls).cartridge(), &calls);
}

#[test]
#[ignore = "needs valgrind"]
fn every_call_pays_for_its_instructions() {
    let calls = calls::all();
    if let Some(file) = callgrind::subject() {
        play(&Cartridge::open(file).unwrap(), &calls);
        return;
    }
    // Building under Valgrind would be slow.
    let game = game::with_calls(&calls);
    game.command("build . -o work.cart", 0);
    let file = game.path("work.cart");
    let units = play(&Cartridge::open(&file).unwrap(), &calls);
    let instructions = callgrind::run("every_call_pays_for_its_instructions", &file);
    assert_eq!(instructions.len(), units.len());

    let mut rates: Vec<u64> =
        instructions.iter().zip(units).map(|(instructions, units)| instructions / units).collect();
    let planted = rates.pop().unwrap();
    let mut too_cheap = String::new();
    for (call, rate) in calls.iter().zip(rates) {
        let line = format!("{rate:6} instructions a unit  {call}\n");
        print!("{line}");
        if rate > MOST_INSTRUCTIONS_PER_UNIT {
            too_cheap += &line;
        }
    }
    assert!(planted > MOST_INSTRUCTIONS_PER_UNIT, "the planted call got by, at {planted} instructions a unit");
    assert!(too_cheap.is_empty(), "these must be charged more:\n{too_cheap}");
}
