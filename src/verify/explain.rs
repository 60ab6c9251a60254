//! Goes back over a failed replay, to find which pixels and entities have changed, and what drew them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::IVec2;

use super::builds;
use super::expected::{Change, Timeline};
use super::shot::Shot;
use super::state::{self, Section};
use crate::cart::Cartridge;
use crate::console::Console;
use crate::replay::Replay;
use crate::video::Rect;
use crate::wording::counted;

/// How many of the changed pixels are traced to their commands.
const SAMPLES: usize = 300;

/// A film strip reaches this many ticks to each side.
const FILM_REACH: u64 = 4;

/// How a frame differs.
pub struct Pixels {
    pub tick: u64,
    pub area: Rect,
    /// `None` if the expected frame is not known, so that the area is rough and the origins are a guess.
    pub count: Option<usize>,
    /// Each with its share of the pixels, the greatest first.
    pub origins: Vec<(String, f64)>,
    pub expected: Option<Shot>,
    pub actual: Shot,
    pub marked: Shot,
}

impl Pixels {
    pub fn place(&self) -> String {
        let area =
            format!("within {}x{} at {}, {}", self.area.width(), self.area.height(), self.area.left, self.area.top);
        let place =
            self.count.map_or(format!("somewhere {area}"), |count| format!("{} {area}", counted(count, "pixel")));
        match self.origins.first() {
            Some((origin, _)) => {
                format!("{place}, {}drawn by {origin}", if self.count.is_some() { "" } else { "probably " })
            }
            None => place,
        }
    }
}

/// One tick of a film strip, as PNGs.
pub struct Still {
    pub tick: u64,
    pub differs: bool,
    pub expected: Option<Vec<u8>>,
    pub actual: Vec<u8>,
}

pub struct Detective<'a> {
    replay: &'a Replay,
    expected: &'a Timeline,
    now: &'a Cartridge,
    /// The build that passed, if it is at hand.
    then: Option<Cartridge>,
}

impl<'a> Detective<'a> {
    pub fn new(cartridge: &'a Cartridge, replay: &'a Replay, expected: &'a Timeline) -> Self {
        Self { replay, expected, now: cartridge, then: builds::recall(replay, expected) }
    }

    /// Visits the console after each of some ticks, with its drawing traced, until it faults.
    fn revisit(
        &self,
        cartridge: &Cartridge,
        ticks: RangeInclusive<u64>,
        mut visit: impl FnMut(&mut Console),
    ) -> Console {
        let mut console = self.replay.console(cartridge);
        for tick in 1..=*ticks.end() {
            if tick == *ticks.start() {
                console.trace_drawing();
            }
            if console.tick(self.replay.input_at(tick)).is_err() {
                break;
            }
            if ticks.contains(&tick) {
                visit(&mut console);
            }
        }
        console
    }

    fn shot(&self, console: &mut Console) -> Shot {
        Shot::of(console.frame(), &self.replay.masks)
    }

    fn is_expected(&self, shot: &Shot, tick: u64) -> bool {
        self.expected.frames.get(tick as usize - 1).is_some_and(|signature| signature.matches(shot.frame()))
    }

    /// `golden` is the picture that is kept of that tick, if there is one.
    pub fn pixels(&self, tick: u64, golden: Option<Shot>) -> Pixels {
        let mut shots = Vec::new();
        let now = self.revisit(self.now, (tick - 1).max(1)..=tick, |console| shots.push(self.shot(console)));
        let (actual, previous) = (shots.pop().expect("the tick has run before"), shots.pop().unwrap_or_default());
        let then = self.then.as_ref().map(|then| self.revisit(then, tick..=tick, |_| ()));
        let then = then.map(|mut then| (self.shot(&mut then), then)).filter(|(shot, _)| self.is_expected(shot, tick));
        let (redrawn, then) = then.unzip();
        let expected = golden.or(redrawn);

        let (suspects, area) = match &expected {
            Some(expected) => {
                let changed = actual.pixels_unlike(expected);
                let area = changed.iter().fold(Rect::default(), |area, at| area.union(Rect::new(at.x, at.y, 1, 1)));
                (changed, area)
            }
            // The frame before was right, so what has changed since then is the likeliest to be wrong.
            None => {
                let area = self.expected.frames[tick as usize - 1].locate(actual.frame());
                let moved: Vec<IVec2> =
                    actual.pixels_unlike(&previous).into_iter().filter(|&at| area.contains(at)).collect();
                (if moved.is_empty() { area.points().collect() } else { moved }, area)
            }
        };
        let border = || area.points().filter(|&at| !area.grown(-2).contains(at)).collect::<Vec<_>>();
        let marked = if expected.is_some() { actual.marked(&suspects) } else { actual.marked(&border()) };
        let (count, origins) = (expected.is_some().then_some(suspects.len()), origins(&now, then.as_ref(), &suspects));
        Pixels { tick, area, count, origins, expected, actual, marked }
    }

    /// The values behind a changed digest. Empty without the build that passed.
    pub fn members(&self, crowd: &Change) -> Vec<Change> {
        let (tick, Some(then)) = (crowd.tick, &self.then) else { return Vec::new() };
        let [was, is] =
            [then, self.now].map(|build| state::members(&self.revisit(build, tick..=tick, |_| ()), &crowd.name));
        let was: BTreeMap<String, String> = was.into_iter().collect();
        let changed = |(name, is): (String, String)| {
            let was = was.get(&name).filter(|&was| *was != is)?.clone();
            Some(Change { tick, section: Section::Entity, name, was, is })
        };
        is.into_iter().filter_map(changed).collect()
    }

    pub fn film(&self, middle: u64) -> Vec<Still> {
        let ticks = middle.saturating_sub(FILM_REACH).max(1)..=(middle + FILM_REACH).min(self.replay.end);
        let mut stills = Vec::new();
        self.revisit(self.now, ticks.clone(), |console| {
            let (tick, shot) = (console.ticks(), self.shot(console));
            let (actual, differs) =
                (crate::disk::png(shot.frame()), !self.expected.frames.is_empty() && !self.is_expected(&shot, tick));
            stills.push(Still { tick, differs, expected: None, actual });
        });
        if let Some(then) = &self.then {
            self.revisit(then, ticks, |console| {
                let (tick, shot) = (console.ticks(), self.shot(console));
                if let Some(still) = stills.iter_mut().find(|still| still.tick == tick && still.differs) {
                    still.expected = self.is_expected(&shot, tick).then(|| crate::disk::png(shot.frame()));
                }
            });
        }
        stills
    }
}

/// What drew some pixels.
///
/// Where a thing has moved away, the pixel now shows the background, which is not to blame. So a pixel counts for
/// whichever build drew it later in its list, or without the old build, for more the later it is drawn.
fn origins(now: &Console, then: Option<&Console>, pixels: &[IVec2]) -> Vec<(String, f64)> {
    fn drawer(console: &Console, at: IVec2) -> Option<(f64, &str)> {
        console.view().origin_of(at).map(|pixel| (pixel.lateness, pixel.origin))
    }
    // By whether it is in the old build, and the origin.
    let mut weights: BTreeMap<(bool, &str), f64> = BTreeMap::new();
    for &at in pixels.iter().step_by(pixels.len().div_ceil(SAMPLES).max(1) | 1) {
        let (key, weight) = match (drawer(now, at), then.and_then(|then| drawer(then, at))) {
            (new, Some((old_height, old))) if new.is_none_or(|(height, new)| new != old && height < old_height) => {
                ((!now.view().has_drawn_from(old), old), 1.0)
            }
            (Some((height, new)), _) => ((false, new), if then.is_some() { 1.0 } else { height * height }),
            (None, _) => continue,
        };
        *weights.entry(key).or_default() += weight;
    }
    let total: f64 = weights.values().sum();
    let named = |((is_old, origin), weight): ((bool, &str), f64)| {
        (format!("{origin}{}", if is_old { ", in the accepted build" } else { "" }), weight / total)
    };
    let mut origins: Vec<_> = weights.into_iter().map(named).collect();
    origins.sort_by(|a, b| b.1.total_cmp(&a.1));
    origins
}
