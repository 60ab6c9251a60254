//! `dreamtick explore`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::output::{Progress, file_of_kind, say};
use super::{Failure, Outcome, open};
use crate::console::TICKS_PER_SECOND;
use crate::disk;
use crate::replay::{self, Condition, When};
use crate::verify::explore::{Ending, Expedition, Search};
use crate::verify::plays;
use crate::verify::read_replay;
use crate::wording::{counted, unknown};

/// What the snapshots of all threads may take.
const SNAPSHOT_BYTES: usize = 512 << 20;
const MOST_THREADS: usize = 8;

/// Let the console play a game by itself, looking for a fault or for a goal
///
/// It favours play that reaches new watched values and new places, and shrinks what it finds to a short replay. The
/// exit status is 1 for a fault, or for a goal that is not reached.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dreamtick explore my-game --seconds 60 -o found.replay\n  dreamtick explore my-game --goal 'score >= 30'"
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
    /// Look for this too, such as 'score >= 30' or 'scene == "ending"'
    #[arg(long, value_name = "CONDITION")]
    goal: Option<Condition>,
    /// Begin where this replay ends
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Seeds the search, and not the game
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let (cartridge, opening) =
            (open(&self.cart)?, self.from.as_deref().map(read_replay).transpose()?.unwrap_or_default());
        let time = Duration::from_secs(self.seconds.into());
        let search = Search {
            cartridge: &cartridge,
            opening: &opening,
            goal: self.goal.as_ref(),
            deadline: Instant::now() + time,
        };
        let mut expeditions = self.search_on_each_core(&search);
        let (ticks, reached) =
            expeditions.iter().fold((0, 0), |(ticks, most), one| (ticks + one.ticks, one.novelties.max(most)));
        say(&format!(
            "played {ticks} ticks, or {}, and reached {reached} values and places",
            counted((ticks / u64::from(60 * TICKS_PER_SECOND)) as usize, "minute")
        ));
        let Some(find) = expeditions.iter_mut().filter_map(|one| one.find.take()).min_by_key(|find| find.inputs.len())
        else {
            let (Some(goal), names) = (&self.goal, &expeditions[0].names) else {
                say("no fault was found");
                return Ok(());
            };
            let is_known = names.contains(&goal.name) || goal.name.contains('.');
            let hint =
                if is_known { String::new() } else { format!(": {}", unknown("watched value", &goal.name, names)) };
            return Err(Failure::Game(format!("no fault was found, and {goal} was not reached{hint}")));
        };

        let (length, find) =
            (find.inputs.len(), search.shrink(find, Instant::now() + (time / 2).max(Duration::from_secs(2))));
        let mut replay = search.to_replay(&find);
        if let (Ending::Goal, Some(condition)) = (&find.ending, self.goal.clone()) {
            replay.outcomes.push(replay::Outcome { condition, when: When::By(replay.end) });
        }
        let path = self.output.clone().or_else(|| plays::begin(&self.cart)).unwrap_or("found.replay".into());
        disk::write(&path, replay.to_string().as_bytes())?;
        say(&format!("shrank {} to {}, in {}", counted(length, "tick"), replay.end, path.display()));
        match &find.ending {
            Ending::Fault(fault) => Err(Failure::of(fault, &self.cart)),
            Ending::Goal => {
                say(&format!("reached {}", replay.outcomes[0]));
                Ok(())
            }
        }
    }

    fn search_on_each_core(&self, search: &Search) -> Vec<Expedition> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let (stop, progress, start) = (&AtomicBool::new(false), Progress::new(), Instant::now());
        std::thread::scope(|scope| {
            let begin = |index: usize| {
                scope.spawn(move || search.explore(self.seed ^ (index as u64) << 56, SNAPSHOT_BYTES / threads, stop))
            };
            let searches: Vec<_> = (0..threads).map(begin).collect();
            while !searches.iter().all(|search| search.is_finished()) {
                progress.set(start.elapsed().as_secs() as usize, self.seconds as usize, "exploring");
                std::thread::sleep(Duration::from_millis(20));
            }
            searches.into_iter().map(|search| search.join().expect("a search does not panic")).collect()
        })
    }
}
