//! Makes a guide, from a play or from what its expectations remember of one.

use glam::DVec2;

use super::movers::{CONVINCING, Casting, Mover, agreement, partner};
use super::{Guide, Landmark, MOST_CHANGES, player_key, point_text};
use crate::cart::Cartridge;
use crate::console::View;
use crate::game::Entity;
use crate::input::PLAYERS;
use crate::replay::{Checks, Replay};
use crate::verify::helm::Helm;
use crate::verify::state::{Observer, PLACES, look_up};
use crate::verify::timeline::{Key, Section, Timeline};

/// A landmark is within this many pixels of the player.
const NEAR: f64 = 48.0;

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
        self.write(timeline, tick, player.map(|player| point_text(player.position)).as_deref());
    }
}

impl Guide {
    /// Plays a replay to its end, or to a fault.
    pub fn record(cartridge: &Cartridge, replay: &Replay) -> Self {
        let (mut console, mut timeline) = (replay.console(cartridge), Timeline::new(Checks::empty()));
        let (mut observer, mut casting) = (Observer::default(), Casting::default());
        let helms: [Option<Helm>; PLAYERS] = std::array::from_fn(|seat| Helm::of_play(replay, seat));
        let mut places = PLACES.map(|name| Pen::new((Section::Place, name.into())));
        let mut paths: [Pen; PLAYERS] = std::array::from_fn(|seat| Pen::new(player_key(seat, "")));
        let mut unrests = std::collections::BTreeMap::<Key, Unrest>::new();
        // From the tick before, since what is picked up has gone by the time that it shows.
        let mut landmark: Option<Landmark> = None;

        timeline.ticks = replay.end;
        for tick in 1..=replay.end {
            let input = replay.input_at(tick);
            if console.tick(input).is_err() {
                break;
            }
            let (view, mut is_eventful) = (console.view(), false);
            observer.look_at_watches(view, |key, value| {
                let unrest = unrests.entry(key.clone()).or_default();
                is_eventful |= unrest.note(tick);
                if unrest.changes <= MOST_CHANGES {
                    timeline.note(tick, key, value);
                }
            });
            for (name, pen) in PLACES.into_iter().zip(&mut places) {
                is_eventful |= pen.write(&mut timeline, tick, look_up(view, name).as_deref());
            }
            if let Some(Landmark { kind, position }) = landmark.filter(|_| is_eventful) {
                timeline.note(tick, &(Section::Near, kind), Some(&point_text(position)));
            }
            let players = casting.players(view, helms.map(|helm| helm.map(|helm| helm.read(input))));
            for (seat, pen) in paths.iter_mut().enumerate() {
                pen.write_player(&mut timeline, tick, seat, players[seat]);
            }
            landmark = players[0].and_then(|player| nearest_to(view, player));
        }
        unrests.iter().filter(|(_, unrest)| unrest.is_restless()).for_each(|(key, _)| timeline.remove(key));
        Self(timeline)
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

fn nearest_to(view: View, player: Mover) -> Option<Landmark> {
    let distance = |entity: &Entity| {
        let way = player.position - entity.body.position;
        match entity.body.shapes {
            Some(_) => {
                let bounds = entity.body.bounds();
                way.distance(way.max(bounds.min).min(bounds.max))
            }
            // It cannot be touched, so one with a shape is the likelier cause.
            None => way.length() + NEAR / 2.0,
        }
    };
    let others = view.entities().filter(|entity| entity.id != player.id).map(|entity| (distance(entity), entity));
    let (_, entity) = others.filter(|&(distance, _)| distance <= NEAR).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Landmark { kind: view.kind_of(entity).replace(char::is_control, " "), position: entity.body.position })
}
