//! The lines that a game's tests reach, for `test --coverage` and `explore --add-tests`.

use std::path::{Path, PathBuf};

use super::output::{say, warn};
use super::selection::tests_of;
use super::suite::side_by_side;
use super::{Failure, Outcome};
use crate::cart::Cartridge;
use crate::debug::{Coverage, Hits, Scripts};
use crate::disk;
use crate::error::LoadError;
use crate::replay::Replay;
use crate::verify::{self, Case, keeping};
use crate::wording::counted;

fn hits_of(cartridge: &Cartridge, plays: Vec<&Replay>) -> Vec<Hits> {
    let mut all = Vec::new();
    side_by_side(plays, |_, play| Hits::of_play(cartridge, play), |hits| all.push(hits));
    all
}

fn of_plays(cartridge: &Cartridge, plays: Vec<&Replay>) -> Result<Coverage, LoadError> {
    let mut coverage = Coverage::new(Scripts::of(cartridge)?);
    hits_of(cartridge, plays).iter().for_each(|hits| coverage.add(hits));
    Ok(coverage)
}

fn summary(coverage: &Coverage) -> String {
    let [reached, all] = coverage.totals();
    format!("{reached} of {}, or {:.1}%", counted(all, "line"), 100.0 * reached as f64 / all.max(1) as f64)
}

/// Plays each case again, and writes LCOV. Each comes with its game's folder, and those of one game are together.
pub fn write(path: &Path, cases: &[(&Path, &Case)]) -> Result<Vec<(PathBuf, Coverage)>, Failure> {
    let (mut games, mut text) = (Vec::new(), String::new());
    for cases in cases.chunk_by(|one, other| one.0 == other.0) {
        let (game, first) = cases[0];
        let coverage = of_plays(&first.cartridge, cases.iter().map(|(_, case)| &case.replay).collect())?;
        say(&format!("the tests of {} reach {}", game.display(), summary(&coverage)));
        text += &coverage.to_lcov(&std::path::absolute(game).unwrap_or_default());
        games.push((game.into(), coverage));
    }
    disk::write(path, text.as_bytes())?;
    Ok(games)
}

/// Makes tests of up to so many of some plays: each time, the one that adds most lines to what the tests reach.
pub fn add_tests(game: &Path, cartridge: &Cartridge, plays: &[Replay], most: usize) -> Outcome {
    let folder = tests_of(game);
    let files = if folder.is_dir() { verify::files_under(&folder)? } else { Vec::new() };
    let is_test = |path: &&PathBuf| verify::is_script(path) || path.extension().is_some_and(|kind| kind == "replay");
    let tests: Vec<Replay> =
        files.iter().filter(is_test).map(|path| verify::read_play(path, cartridge)).collect::<Result<_, _>>()?;
    let mut coverage = of_plays(cartridge, tests.iter().collect())?;
    say(&format!("the tests reach {}", summary(&coverage)));

    let candidates: Vec<(&Replay, Hits)> = plays.iter().zip(hits_of(cartridge, plays.iter().collect())).collect();
    let mut paths = (1..).map(|number| folder.join(format!("explored-{number}.replay"))).filter(|path| !path.exists());
    for _ in 0..most {
        let gains = candidates.iter().map(|(play, hits)| (coverage.gain(hits), play, hits));
        let best = gains.max_by_key(|&(gain, play, _)| (gain, std::cmp::Reverse(play.end)));
        let Some(((gain @ 1.., play, hits), path)) = best.zip(paths.next()) else { break };
        keeping::keep_play(&path, play, cartridge)?.update(&|_| (), &warn)?;
        coverage.add(hits);
        say(&format!("{} adds {}, in {}", path.display(), counted(gain, "line"), counted(play.end as usize, "tick")));
    }
    say(&format!("now they reach {}", summary(&coverage)));
    Ok(())
}
