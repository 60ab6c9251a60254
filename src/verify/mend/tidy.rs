//! Cuts out of a repair the waits in menus that it does not need.
//! The search takes the first wait that works, however long.

use std::ops::Range;

use super::pilot::{Act, Step};
use crate::cart::Cartridge;
use crate::replay::Replay;
use crate::verify::judge::Judge;

/// In ticks. No shorter cut is tried.
const LEAST_CUT: usize = 30;

/// All trials together may take this much of the console's CPU, which is about half a second. Unlike a time, it is the
/// same on every machine.
const BUDGET: u64 = 60_000_000;
const LEAST_PER_TICK: u64 = 2000;

pub fn tidy(cartridge: &Cartridge, replay: &Replay, mut steps: Vec<Step>) -> Vec<Step> {
    let mut budget = BUDGET;
    // From the last, so that a cut moves none of the others.
    for mut wait in waits(&steps).into_iter().rev() {
        let mut cut = wait.len();
        while cut >= LEAST_CUT {
            let shorter = [&steps[..wait.start], &steps[wait.start + cut..]].concat();
            if passes(cartridge, replay, &shorter, &mut budget) {
                (steps, wait.end) = (shorter, wait.end - cut);
            }
            cut = (cut / 2).min(wait.len());
        }
    }
    steps
}

fn waits(steps: &[Step]) -> Vec<Range<usize>> {
    let is_wait = |step: &Step| step.is_in_a_menu && step.act != Act::Kept;
    let (mut waits, mut start) = (Vec::new(), 0);
    for run in steps.chunk_by(|a, b| is_wait(a) == is_wait(b)) {
        waits.extend(is_wait(&run[0]).then_some(start..start + run.len()));
        start += run.len();
    }
    waits
}

fn passes(cartridge: &Cartridge, replay: &Replay, steps: &[Step], budget: &mut u64) -> bool {
    let (mut console, mut judge) = (replay.console(cartridge), Judge::new(replay));
    for step in steps {
        if *budget == 0 || console.tick(step.input).is_err() {
            return false;
        }
        *budget = budget.saturating_sub(LEAST_PER_TICK + console.meters().cpu.used);
        judge.look(console.view());
    }
    judge.is_content(console.view())
}
