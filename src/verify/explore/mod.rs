//! Plays a game by itself, looking for a fault or a goal.
//!
//! It keeps the first play that reached each new value or place, goes back to those that it has tried least, and plays
//! on from there at random. So it gets past what random play from the start never would.

mod archive;
mod moves;
mod novelty;
mod shrink;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use self::archive::Archive;
use self::moves::Moves;
use self::novelty::Novelty;
use super::state;
use crate::cart::Cartridge;
use crate::console::{Console, Fault};
use crate::input::Input;
use crate::replay::{Condition, Replay};

pub struct Search<'a> {
    pub cartridge: &'a Cartridge,
    /// Exploring begins at its end, and a goal counts only after that.
    pub opening: &'a Replay,
    pub goal: Option<&'a Condition>,
    pub deadline: Instant,
}

#[derive(Clone)]
pub enum Ending {
    Fault(Fault),
    Goal,
}

#[derive(Clone)]
pub struct Find {
    pub ending: Ending,
    /// From tick 1.
    pub inputs: Vec<Input>,
}

#[derive(Default)]
pub struct Expedition {
    pub find: Option<Find>,
    pub ticks: u64,
    /// How many values and places it reached.
    pub novelties: usize,
    /// Of the values that it saw.
    pub names: Vec<String>,
}

impl Search<'_> {
    fn tick(&self, console: &mut Console, input: Input) -> Result<state::State, Ending> {
        console.tick(input).map_err(Ending::Fault)?;
        let state = state::observe(console);
        let goal = self.goal.filter(|_| console.ticks() > self.opening.end);
        let value = goal.and_then(|goal| state::look_up(console, &state, &goal.name));
        if goal.is_some_and(|goal| value.is_some() && goal.holds(value)) { Err(Ending::Goal) } else { Ok(state) }
    }

    /// Goes on until it finds something, the deadline passes or `stop` is set. `budget` is bytes of snapshots.
    pub fn explore(&self, seed: u64, budget: usize, stop: &AtomicBool) -> Expedition {
        let mut console = self.opening.console(self.cartridge);
        let opening: Vec<Input> = (1..=self.opening.end.max(1)).map(|tick| self.opening.input_at(tick)).collect();
        let (mut moves, mut novelty) = (Moves::new(seed, self.cartridge.manifest().screen), Novelty::new(seed));
        let mut expedition = Expedition::default();
        for (index, &input) in opening.iter().enumerate() {
            match self.tick(&mut console, input) {
                Ok(state) if index + 1 == opening.len() => _ = novelty.note(&console, &state, 0),
                Ok(_) => {}
                Err(ending) => {
                    return Expedition { find: Some(Find { ending, inputs: opening[..=index].into() }), ..expedition };
                }
            }
        }
        let mut archive = Archive::new(opening, console.snapshot(), budget);
        while expedition.find.is_none() && Instant::now() < self.deadline && !stop.load(Ordering::Relaxed) {
            let (mut node, mut inputs) = (novelty.choose(), Vec::new());
            expedition.ticks += archive.go_to(node, &mut console);
            for input in moves.plan(console.view().input()) {
                inputs.push(input);
                expedition.ticks += 1;
                match self.tick(&mut console, input) {
                    Ok(state) if novelty.note(&console, &state, archive.count()) => {
                        node = archive.add(node, std::mem::take(&mut inputs), &console);
                    }
                    Ok(_) if Instant::now() < self.deadline => {}
                    Ok(_) => break,
                    Err(ending) => {
                        expedition.find = Some(Find { ending, inputs: [archive.inputs_to(node), inputs].concat() });
                        stop.store(true, Ordering::Relaxed);
                        break;
                    }
                }
            }
            moves.learn(console.view().input_asked());
        }
        Expedition { novelties: novelty.count(), names: novelty.names(), ..expedition }
    }

    pub fn to_replay(&self, find: &Find) -> Replay {
        let mut replay = Replay::new(self.opening.seed, self.opening.card.clone());
        replay.start.clone_from(&self.opening.start);
        find.inputs.iter().for_each(|&input| replay.push(input));
        replay
    }
}
