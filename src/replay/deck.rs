//! A console with its recording, which can be wound to any tick.

use glam::{IVec2, UVec2};

use super::{MAX_TICKS, Replay};
use crate::cart::Cartridge;
use crate::console::{Console, Fault, Snapshot, Swapped};
use crate::input::Input;

/// Going back one tick runs at most this many, near where the deck has lately been.
const TICKS_PER_SNAPSHOT: u64 = 12;

const MOST_SNAPSHOTS: usize = 256;

#[cfg_attr(not(feature = "desktop"), allow(dead_code, reason = "only a window reads its cartridge"))]
pub struct Deck {
    pub console: Console,
    pub cartridge: Cartridge,
    pub replay: Replay,
    /// In order of tick. The first is from before tick 1, or from the latest swap, and is never dropped.
    snapshots: Vec<(u64, Snapshot)>,
    /// The most bytes that the others may take.
    budget: usize,
}

#[cfg_attr(not(feature = "desktop"), allow(dead_code, reason = "only a window winds it"))]
impl Deck {
    pub fn new(cartridge: Cartridge, replay: Replay, budget: usize) -> Self {
        let console = replay.console(&cartridge);
        Self { snapshots: vec![(0, console.snapshot())], console, cartridge, replay, budget }
    }

    /// How many ticks of the recording have been run. One that faults counts.
    pub fn tick(&self) -> u64 {
        self.fault().map_or(self.console.ticks(), |fault| fault.tick().max(1))
    }

    pub fn screen(&self) -> IVec2 {
        UVec2::from(self.cartridge.manifest().screen).as_ivec2()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.console.fault()
    }

    /// Whether the game has failed or quit.
    pub fn is_over(&self) -> bool {
        self.fault().is_some() || self.console.view().has_quit()
    }

    /// Makes `input` the next tick's, and drops the rest of the recording. Returns whether there was a rest.
    pub fn record(&mut self, input: Input) -> bool {
        let (tick, had_more) = (self.tick(), self.tick() < self.replay.end);
        if had_more {
            self.replay.truncate(tick);
            self.snapshots.retain(|&(at, _)| at <= tick);
        }
        if tick < MAX_TICKS {
            self.replay.push(input);
        }
        had_more
    }

    /// Runs the next tick of the recording.
    pub fn advance(&mut self) -> Result<(), Fault> {
        self.step(TICKS_PER_SNAPSHOT)
    }

    fn step(&mut self, ticks_per_snapshot: u64) -> Result<(), Fault> {
        self.console.tick(self.replay.input_at(self.tick() + 1))?;
        let tick = self.tick();
        if self.budget > 0
            && tick.is_multiple_of(ticks_per_snapshot)
            && let Err(index) = self.snapshots.binary_search_by_key(&tick, |&(at, _)| at)
        {
            self.snapshots.insert(index, (tick, self.console.snapshot()));
            self.thin_out(tick);
        }
        Ok(())
    }

    /// Drops those whose loss leaves the least gap for their distance from now. So they lie further apart the further
    /// away they are, and any tick can still be reached.
    fn thin_out(&mut self, now: u64) {
        while self.snapshots.len() > MOST_SNAPSHOTS || self.snapshot_bytes() > self.budget {
            let loss = |&index: &usize| {
                let next = self.snapshots.get(index + 1).map_or(self.replay.end, |next| next.0);
                (next - self.snapshots[index - 1].0) * 1024 / (self.snapshots[index].0.abs_diff(now) + 1)
            };
            let Some(index) = (1..self.snapshots.len()).min_by_key(loss) else { return };
            self.snapshots.remove(index);
        }
    }

    fn snapshot_bytes(&self) -> usize {
        self.snapshots.iter().skip(1).map(|(_, snapshot)| snapshot.bytes()).sum()
    }

    /// Winds to a tick, or to a fault before it. Returns `false` if `is_late` stopped it first: then call it again.
    pub fn seek(&mut self, target: u64, mut is_late: impl FnMut() -> bool) -> bool {
        let target = target.min(self.replay.end).max(self.snapshots[0].0);
        let (at, snapshot) = &self.snapshots[self.snapshots.partition_point(|&(at, _)| at <= target) - 1];
        if !(*at..=target).contains(&self.tick()) {
            self.console.restore(snapshot);
        }
        while self.tick() < target && self.fault().is_none() {
            let is_near = target - self.tick() < 10 * TICKS_PER_SNAPSHOT;
            _ = self.step(if is_near { TICKS_PER_SNAPSHOT } else { 25 * TICKS_PER_SNAPSHOT });
            if is_late() {
                return self.tick() == target;
            }
        }
        true
    }

    /// Starts again from before tick 1, and returns the deck as it was.
    pub fn load(&mut self, cartridge: Cartridge, replay: Replay) -> Self {
        std::mem::replace(self, Self::new(cartridge, replay, self.budget))
    }

    /// It takes little memory, and going back takes longer.
    pub fn without_history(mut self) -> Self {
        self.snapshots.truncate(1);
        self
    }

    /// Goes on from here with another build, or from just before a fault.
    /// The ticks so far were another game's, so they can no longer be wound back to.
    pub fn swap(&mut self, cartridge: &Cartridge) -> Result<Swapped, String> {
        if self.fault().is_some() {
            self.seek(self.tick() - 1, || false);
        }
        let swapped = self.console.swap(cartridge)?;
        self.cartridge = cartridge.clone();
        self.snapshots = vec![(self.tick(), self.console.snapshot())];
        Ok(swapped)
    }

    /// Whether its recording alone would not give this run.
    pub fn has_swapped(&self) -> bool {
        self.snapshots[0].0 > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::Bot;

    #[test]
    fn any_tick_is_reached_within_the_budget_and_the_recording_follows() {
        let budget = 1 << 20;
        let mut deck = Deck::new(Cartridge::open("roms/starter").unwrap(), Replay::default(), budget);
        let (mut bot, mut rng, mut hashes) = (Bot::new(1), fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..20 {
            for _ in 0..rng.u32(1..200) {
                deck.record(bot.next_input());
                deck.advance().unwrap();
                hashes.truncate(deck.tick() as usize - 1);
                hashes.push(deck.console.frame().hash());
            }
            assert!(deck.snapshot_bytes() <= budget && deck.replay.end == hashes.len() as u64);
            for tick in [rng.usize(1..=hashes.len()), rng.usize(hashes.len().div_ceil(2)..=hashes.len())] {
                assert!(deck.seek(tick as u64, || false));
                assert_eq!(deck.console.frame().hash(), hashes[tick - 1]);
            }
        }
        deck.load(deck.cartridge.clone(), deck.replay.clone());
        deck.seek(u64::MAX, || false);
        assert_eq!(Some(&deck.console.frame().hash()), hashes.last());
    }
}
