//! The old play, laid out to be followed: its input and its paths by tick, and the gates that it went through.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3};

use super::gauge::Gauge;
use crate::input::{Input, PLAYERS, Switch};
use crate::physics::Aabb;
use crate::replay::{Condition, Outcome, Replay, When};
use crate::verify::guide::milestones::{History, amounts, is_counter};
use crate::verify::guide::{Guide, Landmark, Sighting};
use crate::verify::helm::Helm;
use crate::verify::state::{DIALOGUE, PLACES};

pub struct Course {
    /// By tick. The first stands for before tick 1.
    inputs: Vec<Input>,
    pub tracks: Vec<Track>,
    pub gates: Vec<Gate>,
    pub gauges: Vec<Gauge>,
    pub landmarks: BTreeMap<u64, Landmark>,
    pub sightings: BTreeMap<u64, Vec<Sighting>>,
    /// `None` if the guide does not say.
    dialogues: Option<History>,
    /// What the play presses that is no direction, the most used first.
    pub buttons: Vec<Switch>,
}

/// The path of one seat's player.
pub struct Track {
    pub helm: Helm,
    names: Vec<String>,
    /// By tick: which of the names it had, and where it was.
    spots: Vec<Option<(usize, DVec3)>>,
    /// The box round all of those.
    pub field: Aabb,
}

/// Something that came true in the old play. The new one does not go on past that point until it has come true again.
pub struct Gate {
    pub tick: u64,
    pub condition: Condition,
    /// The replay's outcome that it stands for. Any other gate can be given up.
    pub outcome: Option<usize>,
    /// Whether it came true on that very tick, so that the two plays are in step once it has.
    pub is_sharp: bool,
}

impl Course {
    pub fn new(replay: &Replay, guide: Option<&Guide>) -> Self {
        let inputs: Vec<Input> = (0..=replay.end).map(|tick| replay.input_at(tick)).collect();
        let tracks: Vec<Track> = (0..PLAYERS).filter_map(|seat| Track::new(replay, guide?, seat)).collect();
        let mut values = guide.map(Guide::values).unwrap_or_default();
        values.values_mut().for_each(|history| history.retain(|&(tick, _)| tick <= replay.end));
        let mut buttons = presses(&inputs);
        buttons.retain(|&switch| !tracks.iter().any(|track| track.helm.has(switch)));
        Self {
            gates: gates(replay, guide, &values),
            gauges: values.iter().filter_map(|(name, history)| Gauge::new(name, history, &replay.outcomes)).collect(),
            landmarks: guide.map(Guide::landmarks).unwrap_or_default(),
            sightings: guide.map(Guide::sightings).unwrap_or_default(),
            dialogues: values.remove(DIALOGUE),
            inputs,
            tracks,
            buttons,
        }
    }

    pub fn end(&self) -> u64 {
        self.inputs.len() as u64 - 1
    }

    pub fn input(&self, tick: u64) -> Input {
        self.inputs[tick.min(self.end()) as usize]
    }

    /// The buttons that the old play leans on about a tick, as a shooter does on its trigger.
    pub fn leaned_on(&self, tick: u64) -> impl Iterator<Item = Switch> {
        const REACH: u64 = 45;
        let around = move || (tick.saturating_sub(REACH)..tick + REACH).map(|tick| self.input(tick));
        self.buttons.iter().copied().filter(move |&switch| around().all(|input| input.holds(switch)))
    }

    /// The kinds that moved near the old player in some ticks.
    pub fn kinds_sighted(&self, ticks: std::ops::Range<u64>) -> Vec<&str> {
        let sightings = self.sightings.range(ticks).flat_map(|(_, sightings)| sightings);
        sightings.map(|sighting| sighting.kind.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The first sighting of a kind from a tick on, with its own tick.
    pub fn next_sighting(&self, kind: &str, from: u64) -> Option<(u64, &Sighting)> {
        let of_kind = |sightings: &'_ [Sighting]| sightings.iter().position(|sighting| sighting.kind == kind);
        self.sightings.range(from..).find_map(|(&tick, sightings)| Some((tick, &sightings[of_kind(sightings)?])))
    }

    /// The ticks of the old play that lie between a gate and the one before it.
    pub fn leg(&self, gate: usize) -> std::ops::RangeInclusive<u64> {
        let start = gate.checked_sub(1).map_or(0, |before| self.gates[before].tick);
        start..=self.gates.get(gate).map_or(self.end(), |gate| gate.tick)
    }

    /// Whether the old play is known to have had no dialogue open after a tick.
    pub fn is_quiet(&self, tick: u64) -> bool {
        self.dialogues.as_ref().is_some_and(|history| value_at(history, tick).is_none_or(|value| value != "true"))
    }

    /// What set a gate off. A watched value may show a tick or two after its cause.
    pub fn landmark_of(&self, gate: &Gate) -> Option<&Landmark> {
        self.landmarks.range(gate.tick.saturating_sub(2)..=gate.tick).next().map(|(_, landmark)| landmark)
    }
}

pub fn value_at<T>(history: &[(u64, T)], tick: u64) -> Option<&T> {
    history[..history.partition_point(|&(from, _)| from <= tick)].last().map(|(_, value)| value)
}

fn presses(inputs: &[Input]) -> Vec<Switch> {
    let count = |switch| inputs.windows(2).filter(|pair| pair[1].holds(switch) && !pair[0].holds(switch)).count();
    let mut counted: Vec<(usize, Switch)> = Switch::all().map(|switch| (count(switch), switch)).collect();
    counted.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    counted.into_iter().take_while(|&(count, _)| count > 0).map(|(_, switch)| switch).collect()
}

impl Track {
    fn new(replay: &Replay, guide: &Guide, seat: usize) -> Option<Self> {
        let mut track = Self {
            helm: Helm::of_play(replay, seat)?,
            names: Vec::new(),
            spots: vec![None; replay.end as usize + 1],
            field: Aabb::EMPTY,
        };
        for (name, path) in guide.paths(seat) {
            let mut path = path.peekable();
            while let Some((from, position)) = path.next() {
                let until = path.peek().map_or(u64::MAX, |&(next, _)| next).min(replay.end + 1);
                if let Some((spots, position)) = track.spots.get_mut(from as usize..until as usize).zip(position) {
                    spots.fill(Some((track.names.len(), position)));
                    track.field = track.field.union(Aabb::around(position.truncate(), DVec2::ZERO));
                }
            }
            track.names.push(name.into());
        }
        (!track.names.is_empty()).then_some(track)
    }

    pub fn name(&self, tick: u64) -> Option<&str> {
        self.spots.get(tick as usize)?.map(|(name, _)| self.names[name].as_str())
    }

    /// With its height in space as z.
    pub fn point(&self, tick: u64) -> Option<DVec3> {
        self.spots[(tick as usize).min(self.spots.len() - 1)].map(|(_, point)| point)
    }

    pub fn position(&self, tick: u64) -> Option<DVec2> {
        self.point(tick).map(DVec3::truncate)
    }

    /// How far it moved in a tick. A jump across the map is no move.
    pub fn velocity(&self, tick: u64) -> DVec2 {
        const FASTEST: f64 = 32.0;
        let moved = self.position(tick).zip(self.position(tick.saturating_sub(1))).map(|(is, was)| is - was);
        moved.filter(|moved| moved.length() < FASTEST).unwrap_or_default()
    }
}

fn gates(replay: &Replay, guide: Option<&Guide>, values: &BTreeMap<String, History>) -> Vec<Gate> {
    let is_tally = |condition: &Condition| {
        let series = values.get(&condition.name).and_then(|history| amounts(&condition.name, history));
        series.is_some_and(|series| !is_counter(&series))
    };
    let mut gates = gates_of_outcomes(&replay.outcomes, values, replay.end, is_tally);

    let milestones = guide.map(Guide::milestones).unwrap_or_default().into_iter().map(|one| (one.tick, one.condition));
    let moves = PLACES.into_iter().filter_map(|name| Some((name, values.get(name)?))).flat_map(|(name, history)| {
        let is_news = move |(tick, value): &&(u64, String)| name != DIALOGUE || *tick > 1 || value == "true";
        history
            .iter()
            .filter(is_news)
            .filter_map(move |(tick, value)| Some((*tick, Condition::new(name, "==", value)?)))
    });
    for (tick, condition) in moves.chain(milestones) {
        let is_known = gates.iter().any(|gate| gate.tick == tick && gate.condition.name == condition.name);
        if !is_known && !is_tally(&condition) && tick <= replay.end {
            gates.push(Gate { tick, condition, outcome: None, is_sharp: true });
        }
    }
    gates.sort_by_key(|gate| gate.tick);
    gates
}

/// An outcome that the guide knows nothing of has no gate. It is still judged.
fn gates_of_outcomes(
    outcomes: &[Outcome],
    values: &BTreeMap<String, History>,
    end: u64,
    is_tally: impl Fn(&Condition) -> bool,
) -> Vec<Gate> {
    let mut gates: Vec<Gate> = Vec::new();
    let mut last_milestone = 0;
    // A tally has no moment of its own. It is due just before the next milestone that has one.
    let mut open_tallies = Vec::new();
    for (index, Outcome { condition, when }) in outcomes.iter().enumerate() {
        let Some(history) = values.get(&condition.name) else { continue };
        let holds = |(_, value): &&(u64, String)| condition.holds(Some(value));
        let since = if *when == When::Next { last_milestone } else { 0 };
        let change = match when {
            When::Next | When::By(_) => {
                let current = history.partition_point(|&(tick, _)| tick <= since).saturating_sub(1);
                history[current..].iter().find(holds)
            }
            When::AtTheEnd => history.iter().rev().take_while(holds).last(),
            When::At(_) | When::Always => None,
        };
        let Some(&(tick, _)) = change else { continue };
        let mut gate =
            Gate { tick: tick.max(since), condition: condition.clone(), outcome: Some(index), is_sharp: tick >= since };
        if is_tally(condition) {
            (gate.tick, gate.is_sharp) = (if let When::By(due) = when { *due } else { end }, false);
            open_tallies.extend((*when == When::Next).then_some(gates.len()));
        } else if *when == When::Next {
            last_milestone = gate.tick;
            open_tallies.drain(..).for_each(|tally: usize| gates[tally].tick = gate.tick);
        }
        gates.push(gate);
    }
    gates
}
