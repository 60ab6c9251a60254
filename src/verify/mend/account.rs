//! Says what a repair has changed, leg by leg. A leg that takes much longer than it did may be a bug in the game.

use std::collections::BTreeMap;

use super::course::Course;
use super::pilot::{Act, Step};
use crate::input::{Input, Switch};
use crate::verify::guide::Guide;
use crate::verify::guide::milestones::amounts;
use crate::verify::state::DIALOGUE;
use crate::wording::counted;

const MOST_LEGS: usize = 24;

pub fn account(course: &Course, steps: &[Step], new: &Guide) -> Vec<String> {
    let kept = steps.iter().filter(|step| step.act == Act::Kept).count().min(course.end() as usize);
    let mut lines =
        vec![format!("it has {}, and had {}. {kept} are as recorded", counted(steps.len(), "tick"), course.end())];

    let (mut legs, mut rest, mut old_start) = (Vec::new(), steps, 0);
    let ends = course.gates.iter().enumerate().filter(|(_, gate)| gate.is_sharp && gate.condition.name != DIALOGUE);
    for (index, gate) in ends {
        let Some(last) = rest.iter().position(|step| step.gate > index) else { break };
        if rest[last].gates_given_up > rest[last.saturating_sub(1)].gates_given_up {
            legs.push(format!("it no longer gets to {}", gate.condition));
        } else if gate.tick > old_start {
            legs.extend(leg(&gate.condition.to_string(), &rest[..=last], gate.tick - old_start));
            (rest, old_start) = (&rest[last + 1..], gate.tick);
        }
    }
    legs.extend(leg("the end", rest, course.end() - old_start));
    let more = legs.len().saturating_sub(MOST_LEGS);
    lines.extend(legs.into_iter().take(MOST_LEGS));
    lines.extend((more > 0).then(|| format!("and {}", counted(more, "more leg"))));

    let is_new = |&switch: &Switch| {
        steps.iter().any(|step| step.input.holds(switch))
            && !(1..=course.end()).any(|tick| course.input(tick).holds(switch))
    };
    let mut unused = Input::NONE;
    Switch::all().filter(is_new).for_each(|switch| unused.set(switch, true));
    lines.extend((unused != Input::NONE).then(|| format!("it presses `{unused}`, which the recording never did")));

    let values = new.values();
    for gauge in &course.gauges {
        let is = values.get(&gauge.name).and_then(|history| Some(amounts(&gauge.name, history)?.last()?.1));
        if let Some(is) = is.filter(|&is| is != gauge.last()) {
            lines.push(format!("`{}` ends at {is}, and did at {}", gauge.name, gauge.last()));
        }
    }
    lines
}

/// `None` if it is played as it was.
fn leg(end: &str, steps: &[Step], old_ticks: u64) -> Option<String> {
    let mut counts = BTreeMap::<Act, usize>::new();
    steps.iter().for_each(|step| *counts.entry(step.act).or_default() += 1);
    let deed = |(act, count)| match act {
        Act::Kept => None,
        Act::Waited => Some(format!("waits for {count}")),
        Act::Held => Some(format!("holds on for {count}")),
        Act::Tapped => Some(format!("presses on for {count}")),
        Act::Steered => Some(format!("steers for {count}")),
        Act::Dodged => Some(format!("dodges for {count}")),
        Act::Searched => Some(format!("leaves the recording for {count}")),
    };
    let deeds: Vec<String> = counts.into_iter().filter_map(deed).collect();
    let length = format!("to {end}: {}, and was {old_ticks}", counted(steps.len(), "tick"));
    if deeds.is_empty() {
        (steps.len() as u64 != old_ticks).then_some(length)
    } else {
        Some(format!("{length}. It {}", deeds.join(", ")))
    }
}
