//! Plays a game by itself, looking for a fault or a goal.
//!
//! It keeps the first play that reached each new value or place, goes back to those that it has tried least, and plays
//! on from there at random. So it gets past what random play from the start never would. Where there is a map and a
//! player, half of its tries make for a place by the shortest way.

mod compass;
mod novelty;
mod shrink;

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use glam::DVec2;

use self::compass::{Aim, Compass, coordinates};
use self::novelty::Novelty;
use super::archive::Archive;
use super::guide::movers::{Mover, movers, repute};
use super::helm::Helm;
use super::moves::Moves;
use super::state::{self, look_up};
use crate::cart::Cartridge;
use crate::console::{Console, Fault, PIXELS_PER_UNIT, View};
use crate::debug::Hits;
use crate::input::Input;
use crate::random::Random;
use crate::replay::{Condition, Replay};
use crate::wording::unknown;

/// If nothing is known to be the player, the places of this many movers count.
const MOST_MOVERS: usize = 16;

/// An earlier play is mostly the start of a later one.
const MOST_PIONEERS: usize = 100;

pub struct Search<'a> {
    pub cartridge: &'a Cartridge,
    /// Exploring begins at its end, and a goal counts only after that.
    pub opening: &'a Replay,
    /// They must all hold on one tick.
    pub goals: &'a [Condition],
    pub deadline: Instant,
    /// Of all threads together.
    pub status: Mutex<Status>,
    pub is_over: AtomicBool,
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
pub struct Status {
    pub ticks: u64,
    /// How many values and places have been reached.
    pub novelties: usize,
    pub nearest: Option<Approach>,
    /// The latest of the plays that were the first of their thread to reach a line. Each is from tick 1.
    pub pioneers: VecDeque<Vec<Input>>,
}

/// How near a play has come to the goals.
#[derive(Clone)]
pub struct Approach {
    /// How many of their values do not exist, how many do not hold, and by how much. Less is nearer.
    gap: (usize, usize, f64),
    pub text: String,
}

/// The search of one thread.
struct Explorer<'a> {
    search: &'a Search<'a>,
    novelty: Novelty,
    compass: Compass,
    nearest: Option<Approach>,
}

impl Search<'_> {
    fn tick(&self, console: &mut Console, input: Input) -> Result<(), Ending> {
        self.judge(console.tick(input), console)
    }

    fn judge(&self, ticked: Result<(), Fault>, console: &Console) -> Result<(), Ending> {
        ticked.map_err(Ending::Fault)?;
        let holds =
            |goal: &Condition| look_up(console.view(), &goal.name).is_some_and(|value| goal.holds(Some(&value)));
        let is_there = !self.goals.is_empty() && console.ticks() > self.opening.end && self.goals.iter().all(holds);
        if is_there { Err(Ending::Goal) } else { Ok(()) }
    }

    fn goes_on(&self) -> bool {
        Instant::now() < self.deadline && !self.is_over.load(Ordering::Relaxed)
    }

    /// Goes on until a thread finds something, or the deadline passes. `budget` is bytes of snapshots.
    pub fn explore(&self, seed: u64, budget: usize) -> Option<Find> {
        let find = self.look_for_an_ending(seed, budget)?;
        self.is_over.store(true, Ordering::Relaxed);
        Some(find)
    }

    fn look_for_an_ending(&self, seed: u64, budget: usize) -> Option<Find> {
        let (mut console, mut hits) = (self.opening.console(self.cartridge), Hits::default());
        let opening: Vec<Input> = (1..=self.opening.end.max(1)).map(|tick| self.opening.input_at(tick)).collect();
        for (index, &input) in opening.iter().enumerate() {
            if let Err(ending) = self.judge(hits.tick(&mut console, input), &console) {
                return Some(Find { ending, inputs: opening[..=index].into() });
            }
        }
        let mut explorer =
            Explorer { search: self, novelty: Novelty::new(seed), compass: Compass::default(), nearest: None };
        explorer.note(console.view(), 0);
        let mut archive = Archive::new(opening, console.snapshot(), budget);
        let (mut moves, mut random) = (Moves::new(seed, self.cartridge.manifest().screen), Random::new(seed ^ 1));

        while self.goes_on() {
            let aimed = (random.below(2) == 0).then(|| explorer.compass.choose(&mut random)).flatten();
            let (mut node, aim) =
                aimed.map_or_else(|| (explorer.novelty.choose(), None), |(node, aim)| (node, Some(aim)));
            // A detour can be the only way, so some tries from there go at random too.
            let aim = aim.filter(|_| random.below(4) > 0);
            let (mut ticks, mut inputs) = (archive.go_to(node, &mut console), Vec::new());
            let mut player = explorer.player(console.view()).map(|player| player.position);
            for mut input in moves.plan(console.view().input()).into_iter().take_while(|_| self.goes_on()) {
                if let Some((aim, position)) = aim.zip(player) {
                    explorer.steer(&mut input, aim, console.view(), position);
                }
                inputs.push(input);
                ticks += 1;
                let reached = hits.reached;
                if let Err(ending) = self.judge(hits.tick(&mut console, input), &console) {
                    explorer.report(ticks);
                    return Some(Find { ending, inputs: [archive.steps_to(node), inputs].concat() });
                }
                let is_new;
                (is_new, player) = explorer.note(console.view(), archive.count());
                if hits.reached > reached {
                    explorer.novelty.note_lines(hits.reached, archive.count());
                    explorer.report_pioneer([&archive.steps_to(node)[..], &inputs].concat());
                }
                if is_new || hits.reached > reached {
                    node = archive.add(node, std::mem::take(&mut inputs), &console);
                }
            }
            moves.learn(console.view().input_asked());
            explorer.report(ticks);
        }
        None
    }

    pub fn to_replay(&self, inputs: &[Input]) -> Replay {
        let mut replay = self.opening.beginning();
        inputs.iter().for_each(|&input| replay.push(input));
        replay
    }
}

impl Explorer<'_> {
    /// The one that a goal names, or else the likeliest.
    fn player_among<'v>(&self, view: View, movers: &[Mover<'v>]) -> Option<Mover<'v>> {
        let is_named = |mover: &&Mover| {
            let mut goals = self.search.goals.iter().filter(|goal| goal.name.ends_with(['x', 'y', 'z']));
            goals.any(|goal| coordinates(mover).contains(&goal.name))
        };
        let reputed = movers.iter().map(|mover| (repute(view, mover), mover)).filter(|&(repute, _)| repute > 0.0);
        let likeliest = reputed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mover)| mover);
        movers.iter().find(is_named).or(likeliest).copied()
    }

    fn player<'v>(&self, view: View<'v>) -> Option<Mover<'v>> {
        self.player_among(view, &movers(view))
    }

    /// Returns whether anything is new, and where the player is.
    fn note(&mut self, view: View, node: usize) -> (bool, Option<DVec2>) {
        let movers = movers(view);
        let player = self.player_among(view, &movers);
        let placed = if player.is_some() { player.as_slice() } else { &movers[..movers.len().min(MOST_MOVERS)] };
        let is_novel = self.novelty.note(view, placed, node);
        let is_new_spot = player
            .is_some_and(|player| self.compass.note(view, player, self.search.goals, self.novelty.switches, node));
        self.note_approach(view, player);
        (is_novel || is_new_spot, player.map(|player| player.position))
    }

    fn note_approach(&mut self, view: View, player: Option<Mover>) {
        let goals = self.search.goals;
        let values: Vec<_> = goals.iter().map(|goal| look_up(view, &goal.name)).collect();
        let known = || goals.iter().zip(&values).filter_map(|(goal, value)| Some((goal, value.as_deref()?)));
        let distance = player.and_then(|player| self.compass.distance(view, player));
        let gap = (
            goals.len() - known().count(),
            if distance.is_some() { 0 } else { known().filter(|(goal, value)| !goal.holds(Some(value))).count() },
            distance.unwrap_or_else(|| known().filter_map(|(goal, value)| goal.shortfall(value)).sum()),
        );
        if goals.is_empty() || self.nearest.as_ref().is_some_and(|nearest| nearest.gap <= gap) {
            return;
        }
        let told = goals.iter().zip(&values).map(|(goal, value)| match (value, state::names(view)) {
            (Some(value), _) => format!("`{}` was {value}", goal.name),
            (None, names) if names.contains(&goal.name) => format!("`{}` had no value", goal.name),
            (None, names) => unknown("value", &goal.name, names),
        });
        let is_in_space = player.is_some_and(|player| player.height.is_some());
        let (scale, unit) = if is_in_space { (PIXELS_PER_UNIT, "units") } else { (1.0, "pixels") };
        let way = distance.map(|distance| format!("that is about {:.0} {unit} away through the map", distance / scale));
        self.nearest = Some(Approach { gap, text: told.chain(way).collect::<Vec<_>>().join(", and ") });
    }

    /// Puts the way to the aim in place of the direction that chance gave.
    fn steer(&self, input: &mut Input, aim: Aim, view: View, position: DVec2) {
        let falls = view.followed().is_some_and(|player| player.plan().gravity > 0.0);
        if let Some((helm, heading)) = Helm::of_game(view.input_asked()).zip(self.compass.heading(aim, view, position))
        {
            let helm = helm.seen_from(view);
            helm.turn(input, if falls { heading.with_y(helm.read(*input).y) } else { heading });
        }
    }

    fn report_pioneer(&self, inputs: Vec<Input>) {
        let pioneers = &mut self.search.status.lock().expect("no search panics").pioneers;
        pioneers.retain(|other| !inputs.starts_with(other));
        pioneers.push_back(inputs);
        pioneers.drain(..pioneers.len().saturating_sub(MOST_PIONEERS));
    }

    fn report(&self, ticks: u64) {
        let mut status = self.search.status.lock().expect("no search panics");
        status.ticks += ticks;
        status.novelties = status.novelties.max(self.novelty.count());
        if let Some(nearest) =
            self.nearest.as_ref().filter(|own| status.nearest.as_ref().is_none_or(|best| own.gap < best.gap))
        {
            status.nearest = Some(nearest.clone());
        }
    }
}
