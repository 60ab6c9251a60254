//! Runs tests side by side, and tells each cause of failure once.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use super::output::{Progress, say, warn};
use super::selection::{Item, Subject};
use super::{Failure, Outcome, open};
use crate::cart::Cartridge;
use crate::error::LoadError;
use crate::verify::report::Entry;
use crate::verify::{Case, Check, Detail, Findings, Verdict};
use crate::wording::counted;

/// Only the first causes get pictures, and fewer a film strip. That keeps a report small, however much has failed.
const MOST_PICTURED: usize = 10;
const MOST_FILMED: usize = 3;

/// Does some work on each core at a time, and gives the results to `done` in the order of the jobs.
pub fn side_by_side<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    work: impl Fn(usize, Job) -> Done + Sync,
    mut done: impl FnMut(Done),
) {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().expect("no test thread panics").next();
    let (sender, results) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                std::iter::from_fn(next).try_for_each(|(index, job)| sender.send((index, work(index, job))).ok())
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                done(result);
                due += 1;
            }
        }
    });
}

/// Each item with its game. Of a game that cannot be opened, only the first item is left, to tell of it.
pub fn with_games(items: &[Item]) -> Vec<(&Item, Result<Cartridge, LoadError>)> {
    let mut jobs = Vec::new();
    for items in items.chunk_by(|a, b| a.game == b.game) {
        let cartridge = open(&items[0].game);
        let count = if cartridge.is_ok() { items.len() } else { 1 };
        jobs.extend(items[..count].iter().map(|item| (item, cartridge.clone())));
    }
    jobs
}

/// `done` hears of each in order. The first failure of each cause has been explained by then, in this much `detail`.
pub fn run_all(
    items: &[Item],
    detail: Detail,
    run: &(dyn Fn(&Case, &Progress) -> Result<Verdict, LoadError> + Sync),
    done: &dyn Fn(&Entry),
) -> Vec<(Option<Case>, Entry)> {
    let jobs = with_games(items);
    let (count, progress) = (jobs.len(), Progress::new());
    let work = |index, (item, cartridge): (&Item, _)| {
        let (start, name) = (Instant::now(), item.path().display().to_string());
        progress.set(index, count, &name);
        let (case, result) = run_one(item, cartridge, &progress, run);
        (case, Entry { game: name_of(&item.game), name, time: start.elapsed(), result, leader: None, beyond: None })
    };
    let (mut results, mut leaders) = (Vec::<(Option<Case>, Entry)>::new(), Vec::<usize>::new());
    side_by_side(jobs, work, |(case, mut entry)| {
        let mut known = leaders.iter().map(|&leader| &results[leader].1);
        if let Some(leader) = known.find(|leader| leader.fails_like(&entry)) {
            entry.beyond = entry.findings().zip(leader.findings()).and_then(|(own, leaders)| own.beyond(leaders));
            entry.leader = Some(leader.name.clone());
        }
        if let (Ok(Verdict::Failed(findings)), None) = (&mut entry.result, &entry.leader) {
            let detail = if leaders.len() < MOST_FILMED { detail } else { Detail::Pictures };
            if let Some(Err(error)) =
                case.as_ref().filter(|_| leaders.len() < MOST_PICTURED).map(|case| case.explain(findings, detail))
            {
                progress.around(|| warn(&error.to_string()));
            }
            leaders.push(results.len());
        }
        progress.around(|| done(&entry));
        results.push((case, entry));
    });
    results
}

fn run_one(
    item: &Item,
    cartridge: Result<Cartridge, LoadError>,
    progress: &Progress,
    run: &dyn Fn(&Case, &Progress) -> Result<Verdict, LoadError>,
) -> (Option<Case>, Result<Verdict, LoadError>) {
    let failed = |text: String, cause| (None, Ok(Verdict::Failed(Findings::of(Check::Test, text, cause))));
    let opened = cartridge.and_then(|cartridge| match &item.subject {
        Subject::Test(path) => Case::open(path, &cartridge).map(Some),
        _ => Ok(None),
    });
    match (opened, &item.subject) {
        (Err(error), _) => (None, Err(error)),
        (Ok(Some(case)), _) => {
            case.warnings().iter().for_each(|warning| progress.around(|| warn(warning)));
            let result = run(&case, progress);
            (Some(case), result)
        }
        (Ok(None), Subject::Orphan(_)) => failed(
            "no test has these expectations. Put it back beside them, or delete the folder".into(),
            "a test has gone",
        ),
        (Ok(None), _) => {
            let remedy =
                format!("Play it with `dreamtick run {}`, and then `dreamtick keep NAME`", item.game.display());
            failed(format!("it has no replays. {remedy}"), "there are no tests")
        }
    }
}

/// As it was given, unless that is only dots.
pub fn name_of(game: &Path) -> String {
    let own = || Some(game.canonicalize().ok()?.file_name()?.display().to_string());
    game.file_name().is_none().then(own).flatten().unwrap_or_else(|| game.display().to_string())
}

pub fn announce(entry: &Entry) {
    say(&match (&entry.result, &entry.leader) {
        (Ok(Verdict::Passed), _) => format!("ok       {}", entry.name),
        (Ok(Verdict::Updated), _) => format!("updated  {}", entry.name),
        (Ok(Verdict::Failed(_)), Some(leader)) => {
            let beyond = entry.beyond.as_ref().map(|beyond| format!(", and also\n{beyond}").replace('\n', "\n    "));
            format!("FAILED   {}, as {leader} did{}", entry.name, beyond.unwrap_or_default())
        }
        (Ok(Verdict::Failed(findings)), None) => format!("FAILED   {}\n{findings}", entry.name).replace('\n', "\n    "),
        (Err(error), _) => format!("error: {error}"),
    });
}

/// Lists the causes of several failures, and says what to do next.
pub fn advise(entries: &[&Entry]) {
    let failures: Vec<(&Entry, &Findings)> =
        entries.iter().filter_map(|&entry| Some((entry, entry.findings()?))).collect();
    for (leader, findings) in failures.iter().filter(|(entry, _)| entry.leader.is_none() && failures.len() > 1) {
        let count = failures.iter().filter(|(entry, _)| entry.fails_like(leader)).count();
        let bar = if findings.can_be_accepted() { "" } else { ", which cannot be accepted" };
        say(&format!("  {}{bar}: {}", counted(count, "failure"), findings.cause));
    }
    if failures.iter().any(|(_, findings)| findings.can_be_accepted()) {
        say("`dreamtick why` says more, and `dreamtick review` accepts or rejects each change");
    }
    if failures.iter().any(|(_, findings)| findings.has(Check::Fault)) {
        say("A fault cannot be accepted: mend the game, or the test");
    }
    if failures.iter().any(|(_, findings)| findings.has(Check::Outcome) && !findings.has(Check::Fault)) {
        say("No update can accept a missed outcome. If the game is right, `dreamtick mend` repairs the input");
    }
}

/// For results that have been announced.
pub fn status<'a>(mut entries: impl Iterator<Item = &'a Entry> + Clone) -> Outcome {
    if entries.clone().any(|entry| entry.result.is_err()) {
        return Err(Failure::Unusable(String::new()));
    }
    if entries.any(Entry::has_failed) { Err(Failure::Game(String::new())) } else { Ok(()) }
}
