//! Makes a guide, from a play or from what its expectations remember of one.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::movers::{CONVINCING, Casting, Mover, agreement, partner};
use super::{Guide, Landmark, MOST_CHANGES, place_text, player_key, point_text};
use crate::cart::Cartridge;
use crate::console::{Console, View};
use crate::game::Entity;
use crate::input::PLAYERS;
use crate::replay::{Checks, Replay};
use crate::verify::helm::Helm;
use crate::verify::state::{Observer, PLACES, look_up};
use crate::verify::timeline::{Key, Section, Timeline};

/// A landmark is within this many pixels of the player.
const NEAR: f64 = 48.0;

/// What moves within this many pixels of the player is noted, once in so many ticks.
const SIGHT: f64 = 112.0;
const SIGHTING_PERIOD: u64 = 10;

/// Of a kind that has more than this in sight, no one member matters.
const CROWD: usize = 3;

/// Values that are known to be restless, such as positions and clocks, change on most ticks.
#[derive(Default)]
struct Unrest {
    last_tick: u64,
    changes: usize,
    /// Of those, the ones that came on the tick after another.
    running: usize,
}

impl Unrest {
    /// Returns whether the change is an event, and not more of the same.
    fn note(&mut self, tick: u64) -> bool {
        let is_running = self.changes > 0 && tick == self.last_tick + 1;
        self.last_tick = tick;
        self.changes += 1;
        self.running += usize::from(is_running);
        !is_running && !self.is_restless()
    }

    fn is_restless(&self) -> bool {
        self.changes > MOST_CHANGES || self.changes > 16 && self.running * 4 > self.changes * 3
    }
}

/// Writes a value down only when it changes.
struct Pen {
    key: Key,
    value: Option<String>,
}

impl Pen {
    fn new(key: Key) -> Self {
        Self { key, value: None }
    }

    fn write(&mut self, timeline: &mut Timeline, tick: u64, value: Option<&str>) -> bool {
        let has_changed = self.value.as_deref() != value;
        if has_changed {
            timeline.note(tick, &self.key, value);
            self.value = value.map(String::from);
        }
        has_changed
    }

    /// Ends the track of one mover where that of another begins.
    fn write_player(&mut self, timeline: &mut Timeline, tick: u64, seat: usize, player: Option<Mover>) {
        if let Some(key) = player.map(|player| player_key(seat, player.name)).filter(|key| *key != self.key) {
            self.write(timeline, tick, None);
            self.key = key;
        }
        self.write(timeline, tick, player.map(|player| place_text(player.position, player.height)).as_deref());
    }
}

/// Makes a guide of a play, as that goes.
pub struct Recorder {
    timeline: Timeline,
    observer: Observer,
    casting: Casting,
    helms: [Option<Helm>; PLAYERS],
    places: [Pen; PLACES.len()],
    paths: [Pen; PLAYERS],
    unrests: BTreeMap<Key, Unrest>,
    /// From the tick before, since what is picked up has gone by the time that it shows.
    landmark: Option<Landmark>,
}

impl Recorder {
    pub fn new(replay: &Replay) -> Self {
        let mut timeline = Timeline::new(Checks::empty());
        timeline.ticks = replay.end;
        Self {
            timeline,
            observer: Observer::default(),
            casting: Casting::default(),
            helms: std::array::from_fn(|seat| Helm::of_play(replay, seat)),
            places: PLACES.map(|name| Pen::new((Section::Place, name.into()))),
            paths: std::array::from_fn(|seat| Pen::new(player_key(seat, ""))),
            unrests: BTreeMap::new(),
            landmark: None,
        }
    }

    /// After each tick.
    pub fn look(&mut self, console: &Console) {
        let (tick, view, timeline) = (console.ticks(), console.view(), &mut self.timeline);
        let mut is_eventful = false;
        self.observer.look_at_watches(view, |key, value| {
            let unrest = self.unrests.entry(key.clone()).or_default();
            is_eventful |= unrest.note(tick);
            if unrest.changes <= MOST_CHANGES {
                timeline.note(tick, key, value);
            }
        });
        for (name, pen) in PLACES.into_iter().zip(&mut self.places) {
            is_eventful |= pen.write(timeline, tick, look_up(view, name).as_deref());
        }
        if let Some(Landmark { kind, position }) = self.landmark.take().filter(|_| is_eventful) {
            timeline.note(tick, &(Section::Near, kind), Some(&point_text(position)));
        }
        let players = self.casting.players(view, self.helms.map(|helm| Some(helm?.seen_from(view).read(view.input()))));
        for (seat, pen) in self.paths.iter_mut().enumerate() {
            pen.write_player(timeline, tick, seat, players[seat]);
        }
        if let Some(player) = players[0].filter(|_| tick.is_multiple_of(SIGHTING_PERIOD)) {
            for entity in sighted_by(view, player) {
                let text = <[DVec3; 2]>::from(entity.marker())
                    .map(|vector| place_text(vector.truncate(), entity.plan().height.and(Some(vector.z))))
                    .join(",");
                timeline.note(tick, &(Section::Moving, kind_name(view, entity)), Some(&text));
            }
        }
        self.landmark = players[0].and_then(|player| nearest_to(view, player));
    }

    pub fn finish(mut self) -> Guide {
        let restless = self.unrests.iter().filter(|(_, unrest)| unrest.is_restless());
        restless.for_each(|(key, _)| self.timeline.remove(key));
        Guide(self.timeline)
    }
}

impl Guide {
    /// Plays a replay to its end, or to a fault.
    pub fn record(cartridge: &Cartridge, replay: &Replay) -> Self {
        let (mut console, mut recorder) = (replay.console(cartridge), Recorder::new(replay));
        while console.ticks() < replay.end && console.tick(replay.input_at(console.ticks() + 1)).is_ok() {
            recorder.look(&console);
        }
        recorder.finish()
    }

    /// For a replay that was accepted without a guide. This has no places or landmarks, and only player 1.
    pub fn derive(expected: Timeline, replay: &Replay) -> Self {
        let mut timeline = Timeline::new(Checks::empty());
        timeline.ticks = expected.ticks;
        for key in expected.keys_of(Section::Watch) {
            let mut unrest = Unrest::default();
            expected.track(key).for_each(|(tick, _)| _ = unrest.note(tick));
            if !unrest.is_restless() {
                expected.track(key).for_each(|(tick, value)| _ = timeline.note(tick, key, Some(&value)));
            }
        }
        let Some(helm) = Helm::of_play(replay, 0) else { return Self(timeline) };
        let score = |x: &Key| {
            let mut before = None;
            let agreements = positions(&expected, x).map(|(tick, position)| {
                let moved = position.zip(std::mem::replace(&mut before, position)).map(|(is, was)| is - was);
                moved.map_or(0.0, |moved| agreement(helm.read(replay.input_at(tick)), moved))
            });
            agreements.sum::<f64>()
        };
        let xs = expected.keys().filter(|key| key.0 <= Section::Entity && partner(&key.1).is_some());
        let scored = xs.map(|x| (score(x), x)).filter(|&(score, _)| score >= CONVINCING);
        if let Some((_, x)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let name = x.1.strip_suffix(".x").filter(|_| x.0 == Section::Entity).unwrap_or(&x.1);
            let mut pen = Pen::new(player_key(0, name));
            for (tick, position) in positions(&expected, x) {
                pen.write(&mut timeline, tick, position.map(point_text).as_deref());
            }
        }
        Self(timeline)
    }
}

/// On each tick, from the value `x` and its partner.
fn positions(expected: &Timeline, x: &Key) -> impl Iterator<Item = (u64, Option<DVec2>)> {
    let y = (x.0, partner(&x.1).unwrap_or_default());
    let mut axes = [x, &y].map(|key| expected.playhead(key));
    (1..=expected.ticks).map(move |tick| {
        let [x, y] = axes.each_mut().map(|axis| axis.at(tick).parse::<f64>().ok());
        (tick, x.zip(y).map(DVec2::from))
    })
}

fn kind_name(view: View, entity: &Entity) -> String {
    view.kind_of(entity).replace(char::is_control, " ")
}

/// The nearest of each kind that moves, and that the player could meet.
fn sighted_by<'a>(view: View<'a>, player: Mover) -> Vec<&'a Entity> {
    let distance = |entity: &Entity| entity.plan().position.distance(player.position);
    let mut seen: Vec<&Entity> = view.meetable(player.id).filter(|entity| distance(entity) <= SIGHT).collect();
    seen.retain(|entity| entity.marker().1.length() >= 0.1);
    seen.sort_by(|a, b| a.actor.kind.cmp(&b.actor.kind).then(distance(a).total_cmp(&distance(b))));
    let kinds = seen.chunk_by(|a, b| a.actor.kind == b.actor.kind);
    kinds.filter(|members| members.len() <= CROWD).map(|members| members[0]).collect()
}

fn nearest_to(view: View, player: Mover) -> Option<Landmark> {
    let distance = |entity: &Entity| {
        let way = player.position - entity.plan().position;
        match entity.has_shape() {
            true => {
                let bounds = entity.extent();
                way.distance(way.max(bounds.min).min(bounds.max))
            }
            // It cannot be touched, so one with a shape is the likelier cause.
            false => way.length() + NEAR / 2.0,
        }
    };
    let others = view.entities().filter(|entity| entity.id != player.id).map(|entity| (distance(entity), entity));
    let (_, entity) = others.filter(|&(distance, _)| distance <= NEAR).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Landmark { kind: kind_name(view, entity), position: entity.plan().position })
}
