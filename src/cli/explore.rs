//! `dreamtick explore`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::output::{Progress, file_of_kind, say, warn};
use super::{Failure, Outcome, coverage, open, play_or_none};
use crate::console::TICKS_PER_SECOND;
use crate::disk;
use crate::replay::{self, Condition, When};
use crate::verify::explore::{Ending, Find, Search, Status};
use crate::verify::plays;
use crate::wording::counted;

/// What the snapshots of all threads may take.
const SNAPSHOT_BYTES: usize = 512 << 20;
const MOST_THREADS: usize = 8;

/// Where there is no terminal for a bar, a line tells of progress this often.
const NEWS_PERIOD: Duration = Duration::from_secs(10);

/// Let the console play a game by itself, looking for a fault or for a goal
///
/// It favours play that reaches new watched values, places and lines of code, and shrinks what it finds to a short
/// replay. The exit status is 1 for a fault, or for a goal that is not reached.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dreamtick explore my-game --seconds 60 -o found.replay\n  dreamtick explore my-game --goal 'hero.x >= 600' --goal 'hero.y <= 40'"
)]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// How long to search. Shrinking may take up to half as long again
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The replay to write, if anything is found [default: it becomes the last play]
    #[arg(short, long, value_name = "FILE.replay", value_parser = file_of_kind("replay"))]
    output: Option<PathBuf>,
    /// Look for this too, such as 'score >= 30' or 'level.area == "cave"'.
    /// If it is given more than once, all must hold together
    #[arg(long, value_name = "CONDITION")]
    goal: Vec<Condition>,
    /// Begin where this replay or scripted test ends
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Make tests of up to this many plays: those that reach most lines that no test does
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    add_tests: Option<u8>,
    /// Seeds the search, and not the game
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        let opening = play_or_none(self.from.as_deref(), &cartridge)?;
        let time = Duration::from_secs(self.seconds.into());
        let (status, is_over) = Default::default();
        let deadline = Instant::now() + time;
        let search = Search { cartridge: &cartridge, opening: &opening, goals: &self.goal, deadline, status, is_over };
        let find = self.search_on_each_core(&search);
        let status = std::mem::take(&mut *search.status.lock().expect("no search panics"));
        say(&news(&status));
        if let Some(most) = self.add_tests {
            let plays: Vec<_> = status.pioneers.iter().map(|inputs| search.to_replay(inputs)).collect();
            coverage::add_tests(&self.cart, &cartridge, &plays, most.into())?;
        }
        let goals = self.goal.iter().map(Condition::to_string).collect::<Vec<_>>().join(" and ");
        let Some(find) = find else {
            let Some(nearest) = status.nearest else {
                say("no fault was found");
                return Ok(());
            };
            return Err(Failure::Game(format!(
                "no fault was found, and {goals} was not reached. At the nearest, {}",
                nearest.text
            )));
        };

        let (length, find) =
            (find.inputs.len(), search.shrink(find, Instant::now() + (time / 2).max(Duration::from_secs(2))));
        let mut replay = search.to_replay(&find.inputs);
        if let Ending::Goal = find.ending {
            let outcomes =
                self.goal.iter().map(|goal| replay::Outcome { condition: goal.clone(), when: When::AtTheEnd });
            replay.outcomes = outcomes.collect();
        }
        let path = self.output.clone().or_else(|| plays::begin(&self.cart).ok()).unwrap_or("found.replay".into());
        if path.is_file() && path.with_extension("expected").is_dir() {
            let aside = disk::set_aside(&path, "before").map_err(|error| disk::cannot_write(&path, &error))?;
            warn(&format!("{} was a test, and that is now {}", path.display(), aside.display()));
        }
        disk::write(&path, replay.to_string().as_bytes())?;
        say(&format!("shrank {} to {}, in {}", counted(length, "tick"), replay.end, path.display()));
        match &find.ending {
            Ending::Fault(fault) => Err(Failure::of(fault, &self.cart)),
            Ending::Goal => {
                say(&format!("reached {goals} by {}", replay.end));
                Ok(())
            }
        }
    }

    /// Gives the shortest that any has found.
    fn search_on_each_core(&self, search: &Search) -> Option<Find> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let (progress, start) = (Progress::new(), Instant::now());
        std::thread::scope(|scope| {
            let begin = |index: usize| {
                scope.spawn(move || search.explore(self.seed ^ (index as u64) << 56, SNAPSHOT_BYTES / threads))
            };
            let searches: Vec<_> = (0..threads).map(begin).collect();
            let mut next_news = NEWS_PERIOD;
            while !searches.iter().all(|search| search.is_finished()) {
                let status = search.status.lock().expect("no search panics");
                let nearest = status.nearest.as_ref().map(|nearest| format!(". At the nearest, {}", nearest.text));
                let line = news(&status) + &nearest.unwrap_or_default();
                drop(status);
                progress.set(start.elapsed().as_secs() as usize, self.seconds as usize, &line);
                if start.elapsed() >= next_news && !std::io::stderr().is_terminal() {
                    say(&format!("{} s: {line}", next_news.as_secs()));
                    next_news += NEWS_PERIOD;
                }
                std::thread::sleep(Duration::from_millis(20));
            }
            let finds = searches.into_iter().filter_map(|search| search.join().expect("no search panics"));
            finds.min_by_key(|find| find.inputs.len())
        })
    }
}

fn news(&Status { ticks, novelties, .. }: &Status) -> String {
    let minutes = counted((ticks / u64::from(60 * TICKS_PER_SECOND)) as usize, "minute");
    format!("played {ticks} ticks, or {minutes}, and reached {novelties} values and places")
}
