//! Puts into words how a run differs from its expectations, and names the cause.

use std::collections::BTreeSet;

use super::findings::{Check, Findings};
use super::frames::MOST_COUNTED;
use crate::verify::explain::Pixels;
use crate::verify::state::FIELDS;
use crate::verify::timeline::{Change, MISSING, SOUND, Section, Timeline};
use crate::wording::counted;

/// How many changed values a failure lists, and how many it keeps for the long form.
const LISTED: usize = 6;
pub const KEPT: usize = 200;

/// How many ticks to each side of its change a value's history shows.
const HISTORY_REACH: u64 = 3;

impl Findings {
    pub(super) fn compare_state(&mut self, expected: &Timeline, actual: &Timeline) {
        let last = expected.ticks.min(actual.ticks);
        let mut changes = expected.changes(actual, last);

        // A kind's only entity goes by other names than one of several, which is no news beside the count.
        let counts = changes.iter().filter(|change| change.section == Section::Entity);
        let recounted: BTreeSet<(u64, String)> =
            counts.filter_map(|change| Some((change.tick, change.name.strip_suffix(".count")?.into()))).collect();
        changes.retain(|change| {
            let is_renamed = change.section == Section::Entity && [&change.was, &change.is].contains(&&MISSING.into());
            !is_renamed || change.name.ends_with(".count") || !recounted.contains(&(change.tick, owner(change).into()))
        });
        for count in
            changes.iter_mut().filter(|change| change.section == Section::Entity && change.name.ends_with(".count"))
        {
            for side in [&mut count.was, &mut count.is].into_iter().filter(|side| *side == MISSING) {
                *side = "0".into();
            }
        }

        if let Some(first) = changes.first().filter(|first| first.section != Section::Crowd) {
            let [mut was, mut is] = [expected, actual].map(|side| side.playhead(&(first.section, first.name.clone())));
            let ticks = first.tick.saturating_sub(HISTORY_REACH).max(1)..=(first.tick + HISTORY_REACH).min(last);
            self.history = ticks.map(|tick| (tick, was.at(tick).into(), is.at(tick).into())).collect();
        }
        self.set_changes(changes);
    }

    /// Takes the place of all that has been said of the state.
    pub(super) fn set_changes(&mut self, mut changes: Vec<Change>) {
        // A game may watch an entity's field under the name that it has anyway.
        let mut seen = BTreeSet::new();
        changes.retain(|change| seen.insert(change.name.clone()));
        changes.sort_by_key(|change| change.tick);

        self.reasons.retain(|reason| reason.check != Check::State);
        changes.iter().take(LISTED).for_each(|change| self.add(Check::State, change.tick, change.to_string()));
        if let Some(next) = changes.get(LISTED) {
            self.add(Check::State, next.tick, format!("and {}", counted(changes.len() - LISTED, "more value")));
        }
        changes.truncate(KEPT);
        self.changes = changes;
    }

    /// Returns the first sound that differs.
    pub(super) fn compare_sound(&mut self, expected: &Timeline, actual: &Timeline) -> Option<String> {
        let last = expected.ticks.min(actual.ticks);
        let mut sides = [expected, actual].map(|side| side.track(SOUND).peekable());
        let (mut first, mut count) = (None, 0);
        while let Some(tick) =
            sides.iter_mut().filter_map(|side| Some(side.peek()?.0)).min().filter(|&tick| tick <= last)
        {
            let [was, is] = sides.each_mut().map(|side| side.next_if(|&(at, _)| at == tick).map(|(_, cues)| cues));
            if was != is {
                count += 1;
                first.get_or_insert((tick, [was, is]));
            }
        }
        let (tick, cues) = first?;
        let [was, is] = cues.each_ref().map(|cues| cues.as_ref().map_or("nothing".into(), |cues| format!("`{cues}`")));
        self.add(
            Check::Sound,
            tick,
            format!("tick {tick}: it was {was} and is {is} ({} in all)", counted(count, "tick")),
        );

        let [was, is] =
            cues.each_ref().map(|cues| cues.iter().flat_map(|cues| cues.split("; ")).collect::<BTreeSet<_>>());
        Some(was.symmetric_difference(&is).next()?.split('"').nth(1).unwrap_or("music").into())
    }

    /// Takes the place of all that has been said of frames that differ. `traced` may be empty.
    pub(super) fn tell_strays(&mut self, traced: &[Pixels]) {
        let strays = &self.strays;
        let mut told = Vec::new();
        if let Some(&tick) = strays.samples.first() {
            let count =
                if strays.count < MOST_COUNTED { strays.count.to_string() } else { format!("{MOST_COUNTED} or more") };
            told.push((tick, format!("the first frame that differs, of {count}")));
        }
        if let Some((tick, path)) = strays.goldens.first().filter(|(tick, _)| Some(tick) != strays.samples.first()) {
            let name = path.file_name().unwrap_or_default().display();
            told.push((*tick, format!("{name} is the first golden that differs, of {}", strays.goldens.len())));
        }
        self.reasons.retain(|reason| reason.check != Check::Frames);
        for (tick, mut text) in told {
            if let Some(pixels) = traced.iter().find(|pixels| pixels.tick == tick) {
                text += &format!(": {}", pixels.place());
            }
            self.add(Check::Frames, tick, format!("tick {tick}: {text}"));
        }
    }

    /// Whether the picture goes wrong before the state does, so that it has a cause of its own.
    pub(super) fn strays_first(&self) -> bool {
        self.comes_before_state(Check::Frames)
    }

    fn comes_before_state(&self, check: Check) -> bool {
        self.first_tick(check).is_some_and(|tick| self.first_tick(Check::State).is_none_or(|state| tick < state))
    }

    /// What differs first is the cause of an outcome that is missed later. A fault is its own.
    pub(super) fn name_cause(&mut self, sound: Option<String>, traced: &[Pixels]) {
        let mut parts = Vec::new();
        if self.strays_first() {
            let origins: Vec<&str> = drawers(traced).into_iter().take(LISTED).collect();
            parts.push(match origins[..] {
                [] => "the picture differs".into(),
                _ => format!("what is drawn by {} differs", origins.join(" and ")),
            });
        }
        parts.extend(
            sound.filter(|_| self.comes_before_state(Check::Sound)).map(|name| format!("the sound \"{name}\" differs")),
        );
        parts.extend(self.changes.first().map(|change| format!("`{}` differs first", change.name)));
        if self.has(Check::Machine) {
            self.cause = "the console does not repeat itself".into();
        } else if !parts.is_empty() && !self.has(Check::Fault) && !self.has(Check::Test) {
            self.cause = parts.join(", and ");
        } else if self.cause.is_empty() {
            self.cause = "the expectations are missing, or out of date".into();
        }
    }

    pub(super) fn tell_scopes(&mut self, traced: &[Pixels]) {
        let is_of_entity = |change: &Change| change.section == Section::Entity;
        let mut owners = self.changes.iter().filter(|change| !change.name.ends_with(".count")).map(owner);
        if let Some(first) = owners.next()
            && owners.all(|other| other == first)
            && self.changes.len() < KEPT
            && self.changes.iter().all(|change| is_of_entity(change) && first.starts_with(owner(change)))
        {
            self.scopes.push(format!("The state differs only in one entity, `{first}`"));
        }
        if let [origin] = drawers(traced).into_iter().collect::<Vec<_>>()[..]
            && traced.iter().all(|pixels| pixels.count.is_some())
        {
            let frames = if traced.len() == 1 { "the frame".into() } else { format!("all {} frames", traced.len()) };
            self.scopes.push(format!(
                "In {frames} that {} traced, the picture differs only in what is drawn by {origin}",
                if traced.len() == 1 { "was" } else { "were" }
            ));
        }
    }
}

/// The entity or the kind that a value is of.
fn owner(change: &Change) -> &str {
    let split = change.name.rsplit_once('.').filter(|(_, field)| *field == "count" || FIELDS.contains(field));
    split.map_or(&change.name, |(owner, _)| owner)
}

/// All that is known to have drawn a difference, or else the one best guess.
fn drawers(traced: &[Pixels]) -> BTreeSet<&str> {
    let known = traced.iter().filter(|pixels| pixels.count.is_some()).flat_map(|pixels| &pixels.origins);
    let guess = traced.first().and_then(|pixels| pixels.origins.first());
    known.chain(guess).map(|(origin, _)| origin.as_str()).collect()
}
