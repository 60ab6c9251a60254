//! Goes back over a failed replay, to find which pixels and entities have changed, and what drew them.

mod members;

use std::collections::BTreeMap;
use std::path::Path;

use glam::IVec2;

use super::shot::{Shot, Signature};
use super::timeline::{FRAMES, Timeline};
use crate::cart::Cartridge;
use crate::console::Console;
use crate::disk::png;
use crate::replay::Replay;
use crate::video::Rect;
use crate::wording::counted;

/// Changed pixels are traced to their commands in each square of this side, so that no small difference is passed over.
const SQUARE: i32 = 24;

/// About this many are traced in all, unless there are more squares.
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
    pub pictures: Option<Pictures>,
}

/// As PNGs.
pub struct Pictures {
    pub expected: Option<Vec<u8>>,
    pub actual: Vec<u8>,
    pub marked: Vec<u8>,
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
    pub replay: &'a Replay,
    pub expected: &'a Timeline,
    pub now: &'a Cartridge,
    /// The build that passed, if it is at hand.
    pub then: Option<Cartridge>,
}

impl Detective<'_> {
    /// Runs on to a tick, whose drawing is traced. Returns `false` if a fault comes first.
    fn wind(&self, console: &mut Console, tick: u64) -> bool {
        (console.ticks() + 1..=tick).all(|next| {
            console.trace_drawing(next == tick);
            console.tick(self.replay.input_at(next)).is_ok()
        })
    }

    fn shot(&self, console: &mut Console) -> Shot {
        Shot::of(console.frame(), &self.replay.masks)
    }

    fn signature(&self, tick: u64) -> Option<Signature> {
        Signature::parse(self.expected.playhead(FRAMES).at(tick))
    }

    /// The frame that the accepted build shows at a tick, if that is the expected one.
    fn redraw(&self, then: &mut Console, tick: u64) -> Option<Shot> {
        let shot = self.wind(then, tick).then(|| self.shot(then))?;
        self.signature(tick)?.matches(shot.frame()).then_some(shot)
    }

    /// Each tick comes with the file of its golden, if it has one.
    pub fn pixels(&self, ticks: &BTreeMap<u64, Option<&Path>>, has_pictures: impl Fn(u64) -> bool) -> Vec<Pixels> {
        let mut now = self.replay.console(self.now);
        let mut then = self.then.as_ref().map(|then| self.replay.console(then));
        let mut traced = Vec::new();
        for (&tick, golden) in ticks {
            let redrawn = then.as_mut().and_then(|then| self.redraw(then, tick));
            let then = then.as_ref().filter(|_| redrawn.is_some());
            let expected = golden.and_then(Shot::read).or(redrawn);
            self.wind(&mut now, tick - 1);
            let previous = if expected.is_none() && tick > 1 { self.shot(&mut now) } else { Shot::default() };
            self.wind(&mut now, tick);
            let actual = self.shot(&mut now);

            let (suspects, area) = match &expected {
                Some(expected) => {
                    let changed = actual.pixels_unlike(expected);
                    let area = changed.iter().fold(Rect::default(), |area, at| area.union(Rect::new(at.x, at.y, 1, 1)));
                    (changed, area)
                }
                // The frame before was right, so what has changed since then is the likeliest to be wrong.
                None => {
                    let area =
                        self.signature(tick).map_or(actual.bounds(), |signature| signature.locate(actual.frame()));
                    let moved: Vec<IVec2> =
                        actual.pixels_unlike(&previous).into_iter().filter(|&at| area.contains(at)).collect();
                    (if moved.is_empty() { area.points().collect() } else { moved }, area)
                }
            };
            let pictures = has_pictures(tick).then(|| {
                let border = || area.points().filter(|&at| !area.grown(-2).contains(at)).collect::<Vec<_>>();
                let marked = if expected.is_some() { actual.marked(&suspects) } else { actual.marked(&border()) };
                let expected = expected.as_ref().map(|shot| png(shot.frame()));
                Pictures { expected, actual: png(actual.frame()), marked: png(marked.frame()) }
            });
            let count = expected.is_some().then_some(suspects.len());
            traced.push(Pixels { tick, area, count, origins: origins(&now, then, &suspects), pictures });
        }
        traced
    }

    pub fn film(&self, middle: u64) -> Vec<Still> {
        let mut now = self.replay.console(self.now);
        let mut then = self.then.as_ref().map(|then| self.replay.console(then));
        let still = |tick: u64| {
            let shot = self.wind(&mut now, tick).then(|| self.shot(&mut now))?;
            let differs = self.signature(tick).is_some_and(|signature| !signature.matches(shot.frame()));
            let expected = then.as_mut().filter(|_| differs).and_then(|then| self.redraw(then, tick));
            Some(Still { tick, differs, expected: expected.map(|shot| png(shot.frame())), actual: png(shot.frame()) })
        };
        (middle.saturating_sub(FILM_REACH).max(1)..=(middle + FILM_REACH).min(self.replay.end))
            .map_while(still)
            .collect()
    }
}

/// A few pixels of each square, each with how many it stands for.
fn samples(pixels: &[IVec2]) -> Vec<(IVec2, f64)> {
    let mut squares: BTreeMap<[i32; 2], Vec<IVec2>> = BTreeMap::new();
    for &at in pixels {
        squares.entry((at / SQUARE).to_array()).or_default().push(at);
    }
    let per_square = (SAMPLES / squares.len().max(1)).max(1);
    let runs = squares.values().flat_map(|square| square.chunks(square.len().div_ceil(per_square)));
    runs.map(|run| (run[run.len() / 2], run.len() as f64)).collect()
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
    for (at, count) in samples(pixels) {
        let (key, weight) = match (drawer(now, at), then.and_then(|then| drawer(then, at))) {
            (new, Some((old_height, old))) if new.is_none_or(|(height, new)| new != old && height < old_height) => {
                ((!now.view().has_drawn_from(old), old), 1.0)
            }
            (Some((height, new)), _) => ((false, new), if then.is_some() { 1.0 } else { height * height }),
            (None, _) => continue,
        };
        *weights.entry(key).or_default() += weight * count;
    }
    let total: f64 = weights.values().sum();
    let named = |((is_old, origin), weight): ((bool, &str), f64)| {
        (format!("{origin}{}", if is_old { ", in the accepted build" } else { "" }), weight / total)
    };
    let mut origins: Vec<_> = weights.into_iter().map(named).collect();
    origins.sort_by(|a, b| b.1.total_cmp(&a.1));
    origins
}
