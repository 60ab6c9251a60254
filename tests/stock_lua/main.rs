//! Random programs must print the same on the console as on stock Lua.
//!
//! They keep clear of the differences that `docs/lua.md` lists. To go on for longer, from any seed:
//!
//! ```sh
//! DREAMTICK_LUA_MINUTES=60 DREAMTICK_LUA_SEED=1000 cargo test --test stock_lua agree -- --nocapture
//! ```
#![allow(clippy::disallowed_methods, reason = "a host")]

mod batch;
#[path = "../common/mod.rs"]
mod common;
mod generator;
mod stock;

use std::collections::BTreeSet;
use std::env;
use std::time::{Duration, Instant};

use batch::Batch;
use generator::Program;

/// How many programs share a console. The quick run is one such batch.
const BATCH: u64 = 300;

fn programs(first_seed: u64) -> Vec<Program> {
    (first_seed..first_seed + BATCH).map(Program::new).collect()
}

fn setting(name: &str) -> u64 {
    env::var(name).map_or(0, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

#[test]
fn the_console_and_stock_lua_agree() {
    let deadline = Instant::now() + Duration::from_secs(60 * setting("DREAMTICK_LUA_MINUTES"));
    let first_seed = setting("DREAMTICK_LUA_SEED");
    let mut count = 0;
    let mut lines = 0;
    let mut differences = 0;
    while count == 0 || Instant::now() < deadline {
        let programs = programs(first_seed + count);
        let batch = Batch::new(&programs);
        for difference in batch.differences() {
            println!("{difference}");
            differences += 1;
        }
        count += BATCH;
        lines += batch.stock_traces.iter().map(|trace| trace.lines().count()).sum::<usize>();
        // After each batch, so that a crash can be found again.
        println!("{count} programs from seed {first_seed}, {lines} lines printed, {differences} differences");
    }
    assert_eq!(differences, 0);
}

#[test]
fn a_planted_difference_is_found() {
    // Only stock Lua's collector counts.
    let source = "show(1) show(collectgarbage('count') > 0) show(3)".into();
    let programs = [Program::new(0), Program { seed: 77, source, choices: BTreeSet::new() }];
    let differences = Batch::new(&programs).differences();
    let report = differences.iter().find(|difference| difference.program.seed == 77).unwrap().to_string();
    common::assert_has(&report, &["Seed 77", "show(3)", "line 2 of", "stock: true", "ours:  false"]);
}

#[test]
fn the_quick_run_takes_every_choice_in_the_grammar() {
    let taken: BTreeSet<_> = programs(0).into_iter().flat_map(|program| program.choices).collect();
    let missed: Vec<_> = generator::all_choices().filter(|choice| !taken.contains(choice)).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn the_quick_run_holds_all_of_the_syntax() {
    let sources: String = programs(0).into_iter().map(|program| program.source).collect();
    let wanted = include_str!("syntax.txt").lines().filter(|line| !line.starts_with("# "));
    for text in wanted.flat_map(|line| line.split(", ")) {
        assert!(sources.contains(text), "no program has `{text}`");
    }
}

/// Programs that failed to compile, or stopped at once, would agree and prove nothing.
#[test]
fn the_quick_run_gets_through_its_programs() {
    let traces = Batch::new(&programs(0)).stock_traces;
    let stopped: Vec<_> = traces.iter().enumerate().filter(|(_, trace)| !trace.contains("true \"done\"")).collect();
    assert!(stopped.is_empty(), "{stopped:#?}");

    let lines = || traces.iter().flat_map(|trace| trace.lines());
    let errors = lines().filter(|line| line.starts_with("caught")).count();
    assert!(errors * 5 < lines().count(), "{errors} lines of {} are errors", lines().count());

    let events = "add sub mul div mod pow unm idiv band bor bxor shl shr bnot concat len eq lt le index newindex call \
                  close tostring pairs";
    for event in events.split_whitespace() {
        let line = format!("\"__{event}\"");
        assert!(lines().any(|printed| printed.starts_with(&line)), "__{event} never ran");
    }
}
