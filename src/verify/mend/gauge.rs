//! An amount, such as lives or coins. Having less of it than the old play had bodes ill.

use super::course::value_at;
use crate::console::View;
use crate::replay::Outcome;
use crate::verify::guide::milestones::{History, amounts};

/// A gauge may lag or lead by this many ticks without that counting as a loss.
const SLACK: u64 = 20;

pub struct Gauge {
    pub name: String,
    series: Vec<(u64, f64)>,
    /// How much less is one loss.
    unit: f64,
    /// How much more the old play got than an outcome asks for. `None` if none asks.
    spare: Option<f64>,
    /// Whether it is something to win, such as a score, and not something to keep.
    is_prize: bool,
}

/// In steps of a gauge. A grave one may cost an outcome.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Losses {
    pub slight: f64,
    pub grave: f64,
}

impl Losses {
    pub fn all(self) -> f64 {
        self.slight + self.grave
    }
}

impl std::iter::Sum for Losses {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        losses.fold(Self::default(), |a, b| Self { slight: a.slight + b.slight, grave: a.grave + b.grave })
    }
}

impl Gauge {
    /// `None` if it is no amount, or the play is meant to lose some.
    pub fn new(name: &str, history: &History, outcomes: &[Outcome]) -> Option<Self> {
        let series = amounts(name, history)?;
        let conditions = outcomes.iter().map(|outcome| &outcome.condition).filter(|condition| condition.name == name);
        let ranges: Vec<[f64; 2]> = conditions.filter_map(|condition| condition.range()).collect();
        if ranges.iter().any(|&[_, most]| most < series[0].1) {
            return None;
        }
        let all = || series.iter().map(|&(_, amount)| amount);
        let (least, peak) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
        let steps = series.windows(2).map(|pair| pair[1].1 - pair[0].1);
        let smallest_step = steps.clone().map(f64::abs).filter(|&step| step > 0.0).reduce(f64::min).unwrap_or(1.0);
        let spare = ranges.iter().map(|&[asked, _]| (peak - asked).max(0.0)).reduce(f64::min);
        Some(Self {
            name: name.into(),
            unit: smallest_step.max(spare.unwrap_or(peak - least) / 4.0).max((peak - least) / 64.0),
            is_prize: peak > least && steps.clone().all(|step| step >= 0.0),
            spare,
            series,
        })
    }

    /// Against what the old play had about a tick.
    pub fn losses(&self, amount: f64, tick: u64) -> Losses {
        let [before, after] = [tick.saturating_sub(SLACK), tick + SLACK].map(|tick| value_at(&self.series, tick));
        let Some(had) = before.zip(after).map(|(before, after)| before.min(*after)) else { return Losses::default() };
        let whole = |shortfall: f64| (shortfall / self.unit).floor().max(0.0);
        let (first, all) = (self.series[0].1, whole(had - amount));
        let grave = match self.spare {
            // What can be spared must last the whole play, so only part of it may go early.
            Some(spare) if self.is_prize => {
                whole(had - amount - (spare * (had - first) / (self.last() - first)).ceil())
            }
            Some(spare) => whole(had - amount - spare),
            None if self.is_prize => 0.0,
            None => all,
        };
        Losses { slight: all - grave, grave }
    }

    pub fn read(&self, view: View) -> f64 {
        view.watches().get(&self.name).and_then(|value| value.parse().ok()).unwrap_or(0.0)
    }

    pub fn last(&self) -> f64 {
        self.series.last().expect("an amount has a value").1
    }
}
