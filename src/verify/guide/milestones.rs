//! Picks out what a play has achieved, from all that changed during it.
//!
//! A milestone must survive an honest change of the game. So what is brief, mere bookkeeping or a matter of luck is
//! left out, and a tally asks for less than the play got.

use std::collections::{BTreeMap, BTreeSet};

use crate::console::TICKS_PER_SECOND;
use crate::replay::Condition;
use crate::verify::state::{AREA, DIALOGUE, LEVEL, PLACES};
use crate::verify::timeline::MISSING;

/// Each change of a value, with its tick.
pub type History = Vec<(u64, String)>;

/// A change lasts if it holds for this many ticks, or to the end.
const LASTING: u64 = 30;

/// Changes that are this close came of one event.
const TOGETHER: u64 = 2;

/// A number that counts up from 0 or 1, this often or less, is a counter, and each step is a milestone.
/// Any other is a tally.
const MOST_STEPS: usize = 8;

/// The share of a tally's gain that a milestone asks for.
const SHARE: f64 = 2.0 / 3.0;

const LONGEST_ROW: usize = 30;

const MOST: usize = 100;

#[derive(Clone)]
pub struct Milestone {
    pub tick: u64,
    pub condition: Condition,
}

pub fn find(values: &BTreeMap<String, History>, end: u64) -> Vec<Milestone> {
    let area_changes = values.get(AREA).map_or(&[][..], Vec::as_slice);
    // A game's own name for a place comes first, and the console's is then not needed.
    let mut values: Vec<(&str, &History)> = values.iter().map(|(name, history)| (name.as_str(), history)).collect();
    values.retain(|&(name, _)| name != DIALOGUE && !name.starts_with("input."));
    values.sort_by_key(|(name, _)| PLACES.iter().position(|place| place == name));

    let (mut found, mut arrivals) = (Vec::new(), Vec::<(u64, &str)>::new());
    for &(name, history) in &values {
        for (tick, value) in lasting_words(name, history, end) {
            let is_told = |&(other, said): &(u64, &str)| other.abs_diff(tick) <= TOGETHER && said == value;
            let names_the_level = name == LEVEL && area_changes.iter().any(|&(other, _)| other == tick);
            if !(PLACES.contains(&name) && arrivals.iter().any(is_told) || names_the_level) {
                found.extend(milestone(tick, name, "==", value));
            }
            arrivals.extend(value.starts_with('"').then_some((tick, value)));
        }
    }
    let is_set_up = |tick: u64| tick <= 1 || arrivals.iter().any(|&(other, _)| other.abs_diff(tick) <= TOGETHER);
    let series: Vec<(&str, Vec<(u64, f64)>)> =
        values.iter().filter_map(|&(name, history)| Some((name, amounts(name, history)?))).collect();
    let gains = |(name, series): &(&str, Vec<(u64, f64)>)| gains(name, series, is_set_up(series[0].0), end);
    found.extend(series.iter().filter(|(_, series)| is_counter(series)).flat_map(gains));
    let last = found.iter().map(|milestone| milestone.tick).max().unwrap_or(0);
    found.extend(series.iter().filter(|(_, series)| !is_counter(series)).flat_map(gains));
    found.extend(series.iter().filter_map(|(name, series)| loss(name, series, last)));

    found.sort_by_key(|milestone| milestone.tick);
    let stride = found.len().div_ceil(MOST).max(1);
    found.into_iter().rev().step_by(stride).rev().collect()
}

fn milestone(tick: u64, name: &str, sign: &str, value: &str) -> Option<Milestone> {
    Some(Milestone { tick, condition: Condition::new(name, sign, value)? })
}

/// The changes to a string or a truth that say how far a play has come.
fn lasting_words<'a>(name: &str, history: &'a History, end: u64) -> Vec<(u64, &'a str)> {
    // One that goes to and fro, such as the way that the hero faces, says nothing of progress.
    let forms = history.iter().map(|(_, value)| value).collect::<BTreeSet<_>>().len();
    if !PLACES.contains(&name) && history.len() > 3 * forms + 2 {
        return Vec::new();
    }
    let mut words: Vec<(u64, &str)> = Vec::new();
    let mut settled = MISSING;
    for (index, (tick, value)) in history.iter().enumerate() {
        let next = history.get(index + 1);
        let is_lasting = next.map_or(end + LASTING, |(next, _)| *next) - tick >= LASTING;
        let is_being_typed = next.zip(value.strip_suffix('"')).is_some_and(|((_, next), start)| {
            !PLACES.contains(&name) && next.strip_prefix(start).is_some_and(|rest| rest.chars().count() == 2)
        });
        if *tick > 1 && (!is_lasting || is_being_typed) {
            continue;
        }
        // A flag that appears as false has only been set up.
        let is_cleared = value == "false" && settled != MISSING;
        let is_word = value.starts_with('"') && value != "\"\"" || value == "true" || is_cleared;
        if std::mem::replace(&mut settled, value) != value && is_word && *tick > 1 {
            words.push((*tick, value));
        }
    }
    words
}

/// The numbers of a value that is an amount of something, and no position or clock. One that has gone counts as 0.
pub fn amounts(name: &str, history: &History) -> Option<Vec<(u64, f64)>> {
    let last_word = name.rsplit(['.', '_']).next().unwrap_or(name);
    let number = |value: &str| {
        if value == MISSING { Some(0.0) } else { value.parse().ok().filter(|number: &f64| number.is_finite()) }
    };
    let series: Vec<(u64, f64)> =
        history.iter().map(|(tick, value)| Some((*tick, number(value)?))).collect::<Option<_>>()?;

    let mut gaps = BTreeMap::<u64, usize>::new();
    series.windows(2).for_each(|pair| *gaps.entry(pair[1].0 - pair[0].0).or_default() += 1);
    let period = gaps.into_iter().find(|&(_, count)| series.len() > 4 && count * 3 >= (series.len() - 1) * 2);
    // A row of coins is regular too, but it is short, and is seldom a second apart.
    let is_clock =
        period.is_some_and(|(gap, count)| count > LONGEST_ROW || gap.is_multiple_of(TICKS_PER_SECOND.into()));
    let is_position = matches!(last_word, "x" | "y" | "z" | "vx" | "vy" | "vz" | "angle");
    (!is_clock && !is_position && !series.is_empty()).then_some(series)
}

/// Whether each of its steps is an event of its own, as a key is, and a point is not.
pub fn is_counter(series: &[(u64, f64)]) -> bool {
    let is_step = |pair: &[(u64, f64)]| pair[1].1 == pair[0].1 + 1.0 || pair[1].1 == 0.0;
    series.len() <= MOST_STEPS + 1 && series[0].1 <= 1.0 && series.windows(2).all(is_step)
}

/// A number that appears with a scene has been set up, and not won.
fn gains(name: &str, series: &[(u64, f64)], is_set_up: bool, end: u64) -> Vec<Milestone> {
    let start = if is_set_up { series[0].1 } else { 0.0 };
    let mut records: Vec<(u64, f64)> = Vec::new();
    for (index, &(tick, amount)) in series.iter().enumerate() {
        let fall =
            series[index..].iter().take_while(|(later, _)| *later < tick + LASTING).any(|&(_, later)| later < amount);
        if amount > records.last().map_or(start, |&(_, best)| best) && (!fall || tick == end) {
            records.push((tick, amount));
        }
    }
    let at_least = |tick, amount: f64| milestone(tick, name, ">=", &amount.to_string());
    let Some(&(peak_tick, peak)) = records.last() else { return Vec::new() };
    if is_counter(series) {
        return records.into_iter().filter_map(|(tick, amount)| at_least(tick, amount)).collect();
    }
    let share = Some(rounded_down(start + (peak - start) * SHARE)).filter(|&share| share > start);
    let enough = share.unwrap_or(records[0].1);
    // It is listed as late as it holds, so that it need not come before anything that it only happened to.
    let spent = series.iter().find(|&&(tick, amount)| tick > peak_tick && amount < enough);
    at_least(spent.map_or(end, |&(tick, _)| tick - 1), enough).into_iter().collect()
}

/// To a whole number with two digits that are not 0.
fn rounded_down(amount: f64) -> f64 {
    let mut unit = 1.0;
    while amount / unit >= 100.0 {
        unit *= 10.0;
    }
    (amount / unit).floor() * unit
}

/// Losing a heart on the way is luck. But a play that ends on a loss was made for it.
fn loss(name: &str, series: &[(u64, f64)], last_milestone: u64) -> Option<Milestone> {
    let [.., (_, before), (tick, amount)] = *series else { return None };
    let is_the_point = amount < before && amount < series[0].1 && tick + TOGETHER >= last_milestone;
    milestone(tick, name, "<=", &amount.to_string()).filter(|_| is_the_point)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each history is a name, and then ticks with their values.
    fn found(histories: &[&str]) -> String {
        let history = |text: &&str| {
            let (name, changes) = text.split_once(' ').unwrap();
            let changes = changes.split(' ').map(|change| change.split_once(':').unwrap());
            (
                name.to_string(),
                changes.map(|(tick, value)| (tick.parse().unwrap(), value.replace('\'', "\""))).collect(),
            )
        };
        let milestones = find(&histories.iter().map(history).collect(), 1000);
        milestones
            .iter()
            .map(|milestone| milestone.condition.to_string().replace('"', "'"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn what_lasts_is_a_milestone_in_its_order() {
        let scenes = "world.scene 1:'title' 50:'loading' 55:'cave' 900:'won'";
        assert_eq!(
            found(&[
                scenes,
                "has_key 200:false 400:true",
                "lives 56:3 500:2",
                "gems 300:1 350:2 600:nil",
                "area 56:'cave'"
            ]),
            "area == 'cave', gems >= 1, gems >= 2, has_key == true, world.scene == 'won'"
        );
        assert_eq!(found(&["score 1:0 100:150 230:1275 300:1500 710:1800"]), "score >= 1200");
        assert_eq!(found(&["score 1:0 100:10 116:20 132:30 148:40 164:50 180:60"]), "score >= 40");
        assert_eq!(found(&["name 1:'' 100:'A' 200:'Ad' 300:'Ada'"]), "name == 'Ada'");
        assert_eq!(found(&["hearts 1:3 100:2 250:1 990:0"]), "hearts <= 0");
    }

    #[test]
    fn positions_clocks_and_flickers_are_not() {
        let facing: String = (1..20).map(|turn| format!(" {}:'{}'", turn * 50, ["left", "right"][turn % 2])).collect();
        let clock = "seconds 1:0 60:1 120:2 180:3 240:4 300:5 360:6";
        assert_eq!(found(&["hero.x 1:0 100:5", clock, "hit 1:false 90:true 95:false", &format!("facing{facing}")]), "");
    }
}
