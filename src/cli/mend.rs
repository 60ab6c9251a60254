//! `dreamtick mend`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{Progress, say, warn};
use super::selection::{Item, Selection, Subject};
use super::suite::{side_by_side, with_games};
use super::{Failure, Outcome};
use crate::cart::Cartridge;
use crate::disk;
use crate::error::LoadError;
use crate::replay::Replay;
use crate::verify::mend::{Listener, Repair, mend};
use crate::verify::{Case, plays};

/// Repair the input of replays that no longer meet their outcomes
///
/// It shifts the input, steers back to the old path, and then searches. No outcome is changed, and no picture is
/// accepted. The exit status is 1 if a replay stays broken, and its file is then left alone.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick mend my-game\n  dreamtick review my-game")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How long to search, for each replay. More time never changes a repair that was found in less
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let mut items = self.selection.items()?;
        items.retain(|item| !matches!(item.subject, Subject::Orphan(_)));
        let (jobs, progress) = (with_games(&items), Progress::new());
        let count = jobs.len();
        let work = |index, (item, cartridge): (&Item, Result<Cartridge, LoadError>)| {
            let repair = cartridge.and_then(|cartridge| {
                let Subject::Test(path) = &item.subject else {
                    return Err(LoadError::new("it has no replays to mend").in_file(&item.game));
                };
                let case = Case::open(path, &cartridge)?;
                let listener = Job { item, case: &case, progress: &progress, place: (index, count) };
                listener.progress(0);
                mend(&case, Duration::from_secs(self.seconds.into()), &listener)
            });
            (item.path().to_owned(), repair)
        };
        let mut repairs = Vec::new();
        side_by_side(jobs, work, |(path, repair)| {
            progress.around(|| announce(&path, &repair));
            repairs.push(repair);
        });
        drop(progress);

        let mended = repairs.iter().filter(|repair| matches!(repair, Ok(Repair::Made(_)))).count();
        let sound = repairs.iter().filter(|repair| matches!(repair, Ok(Repair::Needless))).count();
        let broken = repairs.len() - mended - sound;
        say(&format!("{mended} mended, {broken} still broken, {sound} in no need of it"));
        if mended > 0 {
            say(
                "A leg that takes longer than it did may be a bug. If none is, `dreamtick review` accepts the new pictures",
            );
        }
        match broken {
            0 => Ok(()),
            _ if repairs.iter().any(Result::is_err) => Err(Failure::Unusable(String::new())),
            _ => Err(Failure::Game(String::new())),
        }
    }
}

struct Job<'a> {
    item: &'a Item,
    case: &'a Case,
    progress: &'a Progress,
    /// Its number, and how many there are.
    place: (usize, usize),
}

impl Listener for Job<'_> {
    fn progress(&self, tick: u64) {
        let text = format!("{}: tick {tick} of {}", self.case.path.display(), self.case.replay.end);
        self.progress.set(self.place.0, self.place.1, &text);
    }

    fn keep(&self, play: &Replay) -> Option<PathBuf> {
        let path = plays::begin(&self.item.game).ok()?;
        disk::write(&path, play.to_string().as_bytes()).inspect_err(|problem| warn(problem)).ok().map(|()| path)
    }
}

fn announce(path: &Path, repair: &Result<Repair, LoadError>) {
    let path = path.display();
    let text = match repair {
        Ok(Repair::Needless) => format!("ok       {path}"),
        Ok(Repair::Made(lines)) => format!("mended   {path}\n{}", lines.join("\n")),
        Ok(Repair::Failed(findings, lines)) => format!("BROKEN   {path}\n{findings}\n{}", lines.join("\n")),
        Err(error) => return say(&format!("error: {error}")),
    };
    say(&text.replace('\n', "\n    "));
}
