//! Where a play's CPU, drawing time and RAM go.

mod drawing;
mod flame;
mod report;
mod tree;

use std::ops::{ControlFlow, RangeInclusive};

use self::drawing::DrawingTimes;
pub use self::flame::flame_graph;
use self::tree::Tree;
use crate::cart::Cartridge;
use crate::console::{Fault, Interest};
use crate::replay::Replay;

pub struct Profile {
    tree: Tree,
    /// Each tick that was looked at, with its units. Start-up is tick 0.
    ticks: Vec<(u64, u64)>,
    /// What the CPU meter shows as 100%.
    units_per_tick: u64,
    drawing: DrawingTimes,
    /// At the end, the largest first.
    holders: Vec<(String, usize)>,
    pub fault: Option<Fault>,
}

impl Profile {
    /// Of some ticks of a play. It ends early at a fault.
    pub fn of(cartridge: &Cartridge, replay: &Replay, ticks: RangeInclusive<u64>) -> Self {
        let (mut console, mut tree, mut drawing) =
            (replay.console(cartridge), Tree::default(), DrawingTimes::default());
        let mut holders = Vec::new();
        console.trace_drawing(true);
        for tick in 1..=*ticks.end().max(&1) {
            if tick < *ticks.start() {
                _ = console.tick(replay.input_at(tick));
                continue;
            }
            let result = console.tick_probed(replay.input_at(tick), Interest::Everything, &mut |game, event| {
                if ticks.contains(&game.tick()) {
                    tree.note(game, event);
                }
                ControlFlow::Continue(())
            });
            if result.is_err() {
                break;
            }
            if ticks.contains(&tick) {
                drawing.add(console.view());
            }
        }
        holders.extend(console.inspect(|game| game.holders()).into_iter().flatten());
        holders.extend(console.view().holders_outside_lua().map(|(name, bytes)| (name.into(), bytes)));
        holders.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        let (units_per_tick, fault) = (console.meters().cpu.limit, console.fault().cloned());
        Self { ticks: std::mem::take(&mut tree.visits), tree, units_per_tick, drawing, holders, fault }
    }
}
