//! The best plays so far at each stretch of the course, and which to go on from.
//!
//! The one with the highest score is tried first, and each try lowers its stretch.
//! So the search backs away from a place where it is stuck, further and further, until it gets by.

use std::collections::BTreeMap;

use super::plight::spread;
use super::progress::{Prices, Progress, Score};
use crate::random::Random;

/// In ticks of the old play.
pub const STRETCH: u64 = 20;

const PLAYS_PER_STRETCH: usize = 5;

/// What each try takes from the score of a stretch.
const PER_TRY: f64 = 10.0;

/// A play that is this much better than a stretch's best gives it a new chance.
const NOTABLE: f64 = 10.0;

/// A search that stays stuck may be so for want of what it has lost, and the prices then rise.
const FIRST_PRICES: Prices = Prices { loss: 150.0, lateness: 0.4 };
const HIGHEST_PRICES: Prices = Prices { loss: 9600.0, lateness: 6.4 };

/// The next gate, and the reach in stretches.
pub type Place = (usize, u64);

#[derive(Clone)]
pub struct Play<'a> {
    pub node: usize,
    pub progress: Progress<'a>,
    pub score: Score,
    pub likeness: u64,
}

#[derive(Default)]
struct Stretch<'a> {
    plays: Vec<Play<'a>>,
    tries: u32,
}

pub struct Frontier<'a> {
    stretches: BTreeMap<Place, Stretch<'a>>,
    pub prices: Prices,
}

impl<'a> Stretch<'a> {
    fn best(&self, prices: Prices) -> &Play<'a> {
        let by_score = |a: &&Play, b: &&Play| a.score.total(prices).total_cmp(&b.score.total(prices));
        self.plays.iter().max_by(by_score).expect("a stretch is made for a play")
    }

    fn top(&self, prices: Prices) -> f64 {
        self.best(prices).score.total(prices)
    }
}

impl<'a> Frontier<'a> {
    pub fn new(root: Play<'a>) -> Self {
        Self { stretches: [((0, 0), Stretch { plays: vec![root], tries: 0 })].into(), prices: FIRST_PRICES }
    }

    /// Where in its stretch a play would go, if it is worth keeping.
    pub fn slot_for(&self, place: Place, score: Score, likeness: u64, random: &mut Random) -> Option<usize> {
        let Some(Stretch { plays, .. }) = self.stretches.get(&place) else { return Some(0) };
        let total = |slot: &usize| plays[*slot].score.total(self.prices);
        let worst = || {
            (0..plays.len()).min_by(|a, b| total(a).total_cmp(&total(b))).filter(|_| plays.len() == PLAYS_PER_STRETCH)
        };
        let Some(rival) = plays.iter().position(|play| play.likeness == likeness).or_else(worst) else {
            return Some(plays.len());
        };
        // Two that look alike may differ in what nobody watches, so now and then a newcomer wins a near tie.
        let favour = if random.below(4) == 0 { NOTABLE / 2.0 } else { 0.0 };
        (score.total(self.prices) + favour > total(&rival) && plays[rival].node > 0).then_some(rival)
    }

    pub fn put(&mut self, place: Place, slot: usize, play: Play<'a>) {
        let stretch = self.stretches.entry(place).or_default();
        if !stretch.plays.is_empty() && play.score.total(self.prices) > stretch.top(self.prices) + NOTABLE {
            stretch.tries = 0;
        }
        match stretch.plays.get_mut(slot) {
            Some(rival) => *rival = play,
            None => stretch.plays.push(play),
        }
    }

    fn highest(&self, per_try: f64) -> Place {
        let priority = |stretch: &Stretch| stretch.top(self.prices) - per_try * f64::from(stretch.tries);
        let priorities = self.stretches.iter().map(|(&place, stretch)| (priority(stretch), place));
        priorities.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the root is there").1
    }

    pub fn best(&self) -> &Play<'a> {
        self.stretches[&self.highest(0.0)].best(self.prices)
    }

    /// The best play from some ticks before the best of all, but not from before its last gate.
    pub fn run_up(&self, ticks: u64) -> &Play<'a> {
        let (gate, reach) = self.highest(0.0);
        let mut leg = self.stretches.range((gate, 0)..=(gate, reach));
        let earlier = leg.clone().rfind(|(place, _)| place.1 <= reach.saturating_sub(ticks / STRETCH));
        earlier.or(leg.next()).expect("the best is there").1.best(self.prices)
    }

    /// Now and then it leaps back by up to `leap` ticks, since a play may have been doomed long before it showed.
    pub fn choose(&mut self, random: &mut Random, leap: u64) -> &Play<'a> {
        let mut place = self.highest(PER_TRY);
        if random.below(5) == 0 {
            let back = spread(random, 1, leap / STRETCH) as usize;
            place = self.stretches.range(..=place).rev().take(back + 1).last().map_or(place, |(&place, _)| place);
        }
        let stretch = self.stretches.get_mut(&place).expect("it was just there");
        stretch.tries += 1;
        if random.below(2) == 0 { stretch.best(self.prices) } else { &stretch.plays[random.below(stretch.plays.len())] }
    }

    pub fn mind_losses_more(&mut self) {
        if self.prices.loss < HIGHEST_PRICES.loss && self.best().score.losses.grave > 0.0 {
            self.reprice(Prices { loss: self.prices.loss * 2.0, ..self.prices });
        }
    }

    /// Returns `false` if it could not be minded more.
    pub fn mind_lateness_more(&mut self) -> bool {
        let can = self.prices.lateness < HIGHEST_PRICES.lateness;
        if can {
            self.reprice(Prices { lateness: self.prices.lateness * 2.0, ..self.prices });
        }
        can
    }

    pub fn minds_lateness(&self) -> bool {
        self.prices.lateness > FIRST_PRICES.lateness
    }

    fn reprice(&mut self, prices: Prices) {
        self.prices = prices;
        self.stretches.values_mut().for_each(|stretch| stretch.tries = 0);
    }
}
