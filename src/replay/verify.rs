//! Runs a replay, and compares what it shows with what it showed when it was accepted.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Replay;
use super::expected::{Timeline, digest};
use crate::cart::{Cartridge, LoadError};
use crate::console::{Fault, FaultKind, Watches};
use crate::disk;
use crate::import::{Picture, read_file};
use crate::video::{Color, Frame, Rect};
use crate::wording::counted;

const TIMELINE: &str = "ticks.txt";

/// How many changed values a failure lists.
const LISTED: usize = 8;

pub enum Verdict {
    Passed,
    Updated,
    /// With a line for each reason, the earliest first.
    Failed(Vec<String>),
}

/// One replay of one game, with its expectations in the folder `NAME.expected` beside it.
pub struct Case {
    pub path: PathBuf,
    pub replay: Replay,
    cartridge: Cartridge,
}

#[derive(Clone, PartialEq)]
struct Shot {
    width: u32,
    pixels: Vec<u16>,
}

impl Shot {
    fn of(frame: Frame) -> Self {
        Self { width: frame.width(), pixels: frame.rgb565().into() }
    }

    /// `None` if the file is not the picture of any frame.
    fn read(path: &Path) -> Option<Self> {
        let picture = Picture::from_png(&read_file(path).ok()?).ok()?;
        let exact = |&[red, green, blue, _]: &[u8; 4]| {
            let color = Color::from_bytes([red, green, blue]);
            (color.to_hex() == u32::from_be_bytes([0, red, green, blue])).then_some(color.0)
        };
        Some(Self { width: picture.width, pixels: picture.pixels.iter().map(exact).collect::<Option<_>>()? })
    }

    fn write(&self, path: &Path) -> Result<(), LoadError> {
        disk::write_png(path, Frame::new(self.width, &self.pixels)).map_err(LoadError)
    }

    /// A dim grey copy with the pixels that differ in magenta, how many those are, and a box around them.
    fn difference(&self, expected: &Self) -> (Self, usize, Rect) {
        let (mut count, mut area, width) = (0, Rect::default(), self.width as usize);
        let mark = |(index, &pixel): (usize, &u16)| {
            if expected.width == self.width && expected.pixels.get(index) == Some(&pixel) {
                let gray = Color(pixel).channels().iter().sum::<u16>() / 12;
                return Color::from_channels([gray, gray * 2, gray]).0;
            }
            (count, area) = (count + 1, area.union(Rect::new((index % width) as i32, (index / width) as i32, 1, 1)));
            Color::from_hex(0xff00ff).0
        };
        let pixels = self.pixels.iter().enumerate().map(mark).collect();
        (Self { width: self.width, pixels }, count, area)
    }
}

/// What a replay has shown.
#[derive(Default)]
struct Run {
    timeline: Timeline,
    goldens: BTreeMap<u64, Shot>,
    /// The first frame that is not as expected.
    first_stray: Option<(u64, Shot)>,
    fault: Option<Fault>,
}

impl Case {
    pub fn open(path: &Path, cartridge: &Cartridge) -> Result<Self, LoadError> {
        Ok(Self { path: path.into(), replay: Replay::read(path)?, cartridge: cartridge.clone() })
    }

    fn expected(&self, file: &str) -> PathBuf {
        self.path.with_extension("expected").join(file)
    }

    fn golden(&self, tick: u64) -> PathBuf {
        self.expected(&format!("{tick}.png"))
    }

    fn failures(&self) -> PathBuf {
        self.path.with_file_name("failures").join(self.path.file_stem().unwrap_or_default())
    }

    fn run(&self, expected: &[u32], print: &dyn Fn(&str)) -> Result<Run, LoadError> {
        let (mut console, mut run, mut watches) =
            (self.replay.console(&self.cartridge), Run::default(), Watches::default());
        for tick in 1..=self.replay.end {
            run.fault = console.tick(self.replay.input_at(tick)).err();
            print(console.printed());
            match &run.fault {
                Some(fault) if fault.kind == FaultKind::Cartridge => return Err(LoadError(fault.message().into())),
                Some(_) => break,
                None => {}
            }
            if watches != *console.watches() {
                run.timeline.observe(tick, &watches, console.watches());
                watches = console.watches().clone();
            }
            let frame = console.frame();
            let hash = digest(frame);
            run.timeline.frames.push(hash);
            if run.first_stray.is_none() && expected.get(tick as usize - 1).is_some_and(|&expected| expected != hash) {
                run.first_stray = Some((tick, Shot::of(frame)));
            }
            if self.replay.goldens.contains(&tick) {
                run.goldens.insert(tick, Shot::of(frame));
            }
        }
        Ok(run)
    }

    /// Accepts what the replay shows now. Files that would not change are not touched.
    pub fn update(&self, print: &dyn Fn(&str)) -> Result<Verdict, LoadError> {
        let run = self.run(&[], print)?;
        if let Some(fault) = run.fault {
            return Ok(Verdict::Failed(vec![
                format!("fault {fault}"),
                "a replay that ends in a fault cannot be accepted".into(),
            ]));
        }
        let mut changed = false;
        for (&tick, shot) in
            run.goldens.iter().filter(|&(&tick, shot)| Shot::read(&self.golden(tick)).as_ref() != Some(shot))
        {
            shot.write(&self.golden(tick))?;
            changed = true;
        }
        if Timeline::read(&self.expected(TIMELINE)).as_ref() != Ok(&run.timeline) {
            disk::write(&self.expected(TIMELINE), run.timeline.to_string().as_bytes()).map_err(LoadError)?;
            changed = true;
        }
        let is_stale = |name: &str| {
            name.strip_suffix(".png")
                .and_then(|tick| tick.parse().ok())
                .is_some_and(|tick| !run.goldens.contains_key(&tick))
        };
        changed |= remove_files(&self.expected(""), is_stale);
        self.clear_failures();
        Ok(if changed { Verdict::Updated } else { Verdict::Passed })
    }

    fn clear_failures(&self) {
        remove_files(&self.failures(), |name| name.ends_with(".actual.png") || name.ends_with(".diff.png"));
        // These fail, as they should, unless the folders are empty.
        self.failures().ancestors().take(2).for_each(|folder| _ = fs::remove_dir(folder));
    }

    pub fn verify(&self, print: &dyn Fn(&str)) -> Result<Verdict, LoadError> {
        self.clear_failures();
        let is_new = !self.expected(TIMELINE).exists();
        let expected = if is_new { Timeline::default() } else { Timeline::read(&self.expected(TIMELINE))? };
        let run = self.run(&expected.frames, print)?;
        let mut reasons: Vec<(u64, String)> =
            Vec::from_iter(run.fault.iter().map(|fault| (fault.tick(), format!("fault {fault}"))));
        let (expected_end, end) = (expected.frames.len() as u64, self.replay.end);
        if is_new {
            reasons
                .push((end, "nothing is expected of it yet. `dreamtick test --update` accepts what it shows".into()));
        } else {
            let changes = expected.changes(&run.timeline, expected_end.min(run.timeline.frames.len() as u64));
            let listed = changes.iter().take(LISTED);
            reasons.extend(listed.map(|change| {
                (
                    change.tick,
                    format!("tick {}: `{}` was {} and is {}", change.tick, change.name, change.was, change.is),
                )
            }));
            reasons.extend(
                (changes.len() > LISTED)
                    .then(|| (end, format!("and {}", counted(changes.len() - LISTED, "more value")))),
            );
            reasons
                .extend((expected_end != end).then(|| {
                    (end, format!("the replay has {end} ticks, and had {expected_end} when it was accepted"))
                }));
            reasons.extend(self.compare_frames(&expected, &run));
        }
        reasons.sort_by_key(|&(tick, _)| tick);
        Ok(if reasons.is_empty() {
            Verdict::Passed
        } else {
            Verdict::Failed(reasons.into_iter().map(|(_, reason)| reason).collect())
        })
    }

    fn compare_frames(&self, expected: &Timeline, run: &Run) -> Vec<(u64, String)> {
        let keep = |shot: &Shot, tick: u64, kind: &str| {
            let path = self.failures().join(format!("{tick}.{kind}.png"));
            shot.write(&path)
                .map_or_else(|error| format!("\n  {error}"), |()| format!("\n  {kind}: {}", path.display()))
        };
        let mut reasons = Vec::new();
        if let Some((tick, shot)) = &run.first_stray {
            let count = expected
                .frames
                .iter()
                .zip(&run.timeline.frames)
                .filter(|(expected, actual)| expected != actual)
                .count();
            let picture = if run.goldens.contains_key(tick) { String::new() } else { keep(shot, *tick, "actual") };
            reasons.push((*tick, format!("tick {tick}: the first frame that differs, of {count}{picture}")));
        }
        for (&tick, shot) in &run.goldens {
            let reason = match Shot::read(&self.golden(tick)) {
                Some(golden) if golden == *shot => continue,
                Some(golden) => {
                    let (difference, count, area) = shot.difference(&golden);
                    let place = format!("{}x{} at {}, {}", area.width(), area.height(), area.left, area.top);
                    format!(
                        "{} off the golden frame, within {place}{}",
                        counted(count, "pixel"),
                        keep(&difference, tick, "diff")
                    )
                }
                None => format!("{} is missing or damaged", self.golden(tick).display()),
            };
            reasons.push((tick, format!("tick {tick}: {reason}{}", keep(shot, tick, "actual"))));
        }
        reasons
    }
}

/// Says whether it removed any.
fn remove_files(folder: &Path, doomed: impl Fn(&str) -> bool) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| doomed(&entry.file_name().to_string_lossy()) && fs::remove_file(entry.path()).is_ok())
        .count()
        > 0
}
